// What the table shows in each phase of a generation. A phase is about one `group` of individuals.

const percent = (chance) => (chance > 0 && chance < 0.0005 ? "<0.1%" : `${(100 * chance).toFixed(1)}%`);
const plain = (texts) => texts.map((text) => chromosome(text));
const ifAny = (cells) => (cells.some((cell) => cell && cell !== "changed") ? cells : null);

// A longer x stands after its f, which it would push off the pane.
const SHORT_X = 16;

function measured(members, xName) {
  const f = members.f.map((text, row) => (members.number[row] === members.best ? `${text} \u2605` : text));
  const x = { [xName]: members.x }, values = { f, violation: members.violation };
  return members.x?.some((text) => text.length > SHORT_X) ? { ...values, ...x } : { ...x, ...values };
}

// A phase's `tours` are those to draw for a row, each with its heading. The last is the row's own.
const alone = (members, row) => [[`Individual ${members.number[row]}${members.number[row] === members.best ? " (the best)" : ""}, f = ${members.f[row]}`, members.tours[row]]];

function selection(frame, xName) {
  const { parents, wheel } = frame;
  return {
    name: "Select", group: "parents", status: frame.statusBefore, tours: (row) => alone(parents, row),
    caption: `Parents are picked from generation ${frame.number - 1}. ${frame.fitnessNote}`,
    // Fitness explains the chance, so it stands beside it, and then whatever it was made from.
    columns: () => ({
      [wheel.heading]: wheel.chances.map(percent), picked: wheel.copies.map(String), fitness: frame.fitness.fitness,
      ...(frame.fitness.fitness && { f: null, penalty: frame.fitness.penalty, violation: null }), ...measured(parents, xName), chromosome: plain(parents.text),
    }),
  };
}

function matingPool(frame) {
  return {
    name: "Pool", group: "children", isUnborn: true, caption: "The mating pool: a copy of each parent that was picked.",
    status: frame.statusBefore, tours: (row) => [[`Place ${row + 1}: a copy of parent ${frame.picks[row]}`, frame.poolTours[row]]],
    columns: () => ({ ...frame.draws, parent: frame.picks.map(String), chromosome: plain(frame.pool) }),
  };
}

function variation(frame, at, xName) {
  const stage = frame.stages[at], isLast = at === frame.stages.length - 1;
  const couples = stage.mates.map((mates, row) => (mates.length ? [frame.picks[row], ...mates].join(" \u00d7 ") : `${frame.picks[row]} alone`));
  const exchanges = stage.marks?.some((marks) => marks.includes("m"));
  const tours = (row) => {
    const [before, mate, after] = stage.tours.map((tours) => tours[row]);
    const parents = [[`Place ${row + 1} before ${stage.kind}`, before], ...(stage.mates[row].length ? [["Its mate", mate]] : [])];
    return [...parents, [`After ${stage.kind}${stage.notes[row] && `: ${stage.notes[row]}`}`, after]];
  };
  return {
    name: stage.name, group: "children", isUnborn: !isLast, caption: stage.caption + (isLast ? " The children are then evaluated." : ""),
    status: isLast ? frame.statusAtBirth : frame.statusBefore, tours, example: stage.marks?.findIndex((marks) => /[mn]/.test(marks)),
    columns: () => ({
      parents: stage.kind === "crossover" || stage.mates.some((mates) => mates.length) ? couples : null, draw: stage.draws,
      [`after ${stage.kind}`]: stage.after.map((symbols, row) => chromosome(symbols, stage.marks?.[row], exchanges ? "own" : "")),
      ...(isLast && measured(frame.children, xName)), choices: ifAny(stage.notes), before: stage.before && plain(stage.before),
    }),
  };
}

function replacement(frame, xName) {
  return {
    name: "Replace", group: "population", caption: `${frame.caption} Choose a number to see its ancestry.`,
    status: frame.status, tours: (row) => alone(frame.population, row),
    columns: () => ({ ...measured(frame.population, xName), origin: frame.origins, chromosome: plain(frame.population.text) }),
  };
}

function phasesOf(frame, xName) {
  if (!frame.parents) return [replacement(frame, xName)];
  return [selection(frame, xName), matingPool(frame), ...frame.stages.map((_, at) => variation(frame, at, xName)), replacement(frame, xName)];
}
