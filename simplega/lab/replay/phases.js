// What the table shows in each phase of a generation. A phase is about one `group` of individuals.

const percent = (chance) => (chance > 0 && chance < 0.0005 ? "<0.1%" : `${(100 * chance).toFixed(1)}%`);
const plain = (texts) => texts.map((text) => chromosome(text));
const ifAny = (cells) => (cells.some((cell) => cell && cell !== "changed") ? cells : null);

function measured(members, xName) {
  const f = members.f.map((text, row) => (members.number[row] === members.best ? `${text} \u2605` : text));
  return { [xName]: members.x, f, violation: members.violation };
}

function selection(frame, xName) {
  const { parents, wheel } = frame;
  return {
    name: "Select", group: "parents", caption: `Parents are picked from generation ${frame.number - 1}.`,
    columns: () => ({
      [wheel.heading]: wheel.chances.map(percent), picked: wheel.copies.map(String), ...measured(parents, xName), chromosome: plain(parents.text),
    }),
  };
}

function matingPool(frame) {
  return {
    name: "Pool", group: "children", isUnborn: true, caption: "The mating pool: a copy of each parent that was picked.",
    columns: () => ({ ...frame.draws, parent: frame.picks.map(String), chromosome: plain(frame.pool) }),
  };
}

function variation(frame, at, xName) {
  const stage = frame.stages[at], isLast = at === frame.stages.length - 1;
  const classes = stage.exchanges ? ["mate", "own"] : ["flip"];
  const couples = stage.mates.map((mate, row) => (mate ? `${frame.picks[row]} \u00d7 ${mate}` : `${frame.picks[row]} alone`));
  return {
    name: stage.name, group: "children", isUnborn: !isLast, caption: stage.caption + (isLast ? " The children are then evaluated." : ""),
    columns: () => ({
      parents: stage.kind === "crossover" || stage.mates.some(Boolean) ? couples : null, draw: stage.draws,
      [`after ${stage.kind}`]: stage.after.map((text, row) => chromosome(text, stage.marks?.[row], ...classes)),
      ...(isLast && measured(frame.children, xName)), choices: ifAny(stage.notes),
      before: stage.kind === "mutation" && stage.marks ? null : plain(at ? frame.stages[at - 1].after : frame.pool),
    }),
  };
}

function replacement(frame, xName) {
  return {
    name: "Replace", group: "population", caption: `${frame.caption} Choose a number to see its ancestry.`,
    columns: () => ({ ...measured(frame.population, xName), origin: frame.origins, chromosome: plain(frame.population.text) }),
  };
}

function phasesOf(frame, xName) {
  if (!frame.parents) return [replacement(frame, xName)];
  return [selection(frame, xName), matingPool(frame), ...frame.stages.map((_, at) => variation(frame, at, xName)), replacement(frame, xName)];
}
