// Stepping through the run.

// `thread` is the chosen individual in each group of the frame, as a row of that group's table: parent, child, member.
const state = { frame: 0, phase: 0, thread: {}, isPlaying: false };
let run;

const phases = (at = state.frame) => phasesOf(run.frames[at], run.xName);
const currentFrame = () => run.frames[state.frame];
const currentPhase = () => phases()[state.phase];
const currentMembers = () => currentFrame()[currentPhase().group];
const chosenRow = () => state.thread[currentPhase().group] ?? null;
const rowOf = (members, number) => (members.number.includes(number) ? members.number.indexOf(number) : null);
const rowButton = (row) => document.querySelector(`[data-row="${row}"]`);
const bestRow = (members) => rowOf(members, members.best);

// From a row of one group: the parent that it began as, its child, and its place in the new population.
function threadOf(frame, group, row) {
  if (row === null || !frame.parents) return { [group]: row };
  const number = frame[group].number[row], place = (found) => (found < 0 ? null : found);
  if (group === "population") return { parents: rowOf(frame.parents, frame.threads[row][0]), children: rowOf(frame.children, frame.threads[row][1]), population: row };
  const child = group === "children" ? row : place(frame.picks.indexOf(number));
  const isHeir = ([parent, own]) => (child === null ? parent === number : own === frame.children.number[child]);
  return { parents: group === "parents" ? row : rowOf(frame.parents, frame.picks[row]), children: child, population: place(frame.threads.findIndex(isHeir)) };
}

// The chosen individual and its forebears, latest first, each as [frame, row]; and why the line ends.
function ancestry() {
  const line = [];
  for (let at = state.frame, row = chosenRow(); ; at--) {
    const frame = run.frames[at], number = frame.line[row];
    if (!frame.isCutShort) line.push([frame, row]);
    if (!at) return [line, frame.number ? "The page holds no earlier generation." : "The line begins in the first population."];
    if (number === 0) return [line, "The line begins with a newcomer, who had no parent."];
    row = rowOf(run.frames[at - 1].population, number);
    if (row === null) return [line, "The line goes on through an individual that this thinned page does not hold."];
  }
}

function drawAncestry(line, ending) {
  byId("ancestry-panel").hidden = !line.length;
  if (!line.length) return;
  const cells = (name) => line[0][0].population[name] && line.map(([frame, row]) => frame.population[name][row]);
  const skips = line.some(([frame], at) => at && line[at - 1][0].number > frame.number + 1);
  const visit = ([frame, row]) => html("button", {
    "aria-label": `Go to individual ${frame.population.number[row]} of generation ${frame.number}`, onclick: () => showMember(run.frames.indexOf(frame), row),
  }, String(frame.population.number[row]));
  byId("ancestry-caption").textContent = `Ancestry of ${cells("number")[0]}, through each first parent`;
  byId("ancestry-ending").textContent = ending + (skips ? " Generations that the page leaves out are skipped." : "");
  drawTable(byId("ancestry"), {
    "gen.": line.map(([frame]) => String(frame.number)), "#": line.map(visit), f: cells("f"),
    feasible: cells("violation")?.map((violation) => (violation === "0" ? "yes" : "no")),
    [run.xName]: cells("x"), chromosome: !cells("x") && plain(cells("text")),
  });
}

function drawMembers(phase, members, chosen) {
  const numbers = members.number.map((number, row) => html("button", {
    "data-row": row, tabindex: row === (chosen ?? 0) ? 0 : -1, "aria-pressed": row === chosen, onclick: () => choose(row),
  }, String(number)));
  const hadFocus = byId("members").contains(document.activeElement);
  const rowClass = (row) => (phase.isUnborn ? "" : `${row === bestRow(members) ? "best" : ""} ${isInfeasible(members, row) ? "infeasible" : ""}`);
  drawTable(byId("members"), { "#": numbers, ...phase.columns() }, rowClass);
  if (hadFocus) numbers[chosen ?? 0].focus({ preventScroll: true });
}

const bestEverFrame = () => run.frames.findIndex((frame) => frame.leader !== null && frame.leader === run.frames.at(-1).bestEver);

function drawControls(frame, all) {
  const hadFocus = byId("phases").contains(document.activeElement), latest = run.frames.at(-1);
  const buttons = all.map((phase, at) => html("button", { "aria-pressed": at === state.phase, onclick: () => go(state.frame, at) }, phase.name));
  byId("phases").replaceChildren(...buttons);
  if (hadFocus) buttons[state.phase].focus();
  byId("status").textContent = `Generation ${frame.number} \u00b7 ${all[state.phase].status}`;
  Object.assign(byId("scrub"), { max: run.frames.length - 1, value: state.frame });
  byId("best-ever").disabled = bestEverFrame() < 0;
  const absence = bestEverFrame() < 0 && latest.bestEverText ? `The best ever, ${latest.bestEverText}, is in no population that this page holds.` : "";
  const notice = [run.notice, absence].filter(Boolean).join(" ");
  Object.assign(byId("notice"), { textContent: notice, hidden: !notice });
}

// The user's own picture of this generation's best; or else the latest that there is.
function drawPicture(isBorn) {
  const frame = run.frames.slice(0, Math.max(state.frame + isBorn, 1)).findLast((each) => run.pictures[each.leader]);
  byId("picture-panel").hidden = !frame;
  if (!frame) return;
  byId("picture").src = run.pictures[frame.leader];
  byId("picture-caption").textContent = byId("picture").alt = `The best of generation ${frame.number}`;
}

function drawAside(frame, phase, members, chosen) {
  const [line, ending] = phase.group === "population" && chosen !== null ? ancestry() : [[]];
  drawAncestry(line, ending);
  byId("wheel-panel").hidden = phase.group !== "parents";
  if (phase.group === "parents") drawWheel(frame);
  drawPicture(phase.group === "population");
  byId("landscape-panel").hidden = !run.ground || !byId("picture-panel").hidden;
  if (run.ground && phase.isUnborn) drawDots(frame.parents, [], state.thread.parents, () => {});
  else if (run.ground) drawDots(members, line, chosen, choose);
  byId("key-group").textContent = phase.isUnborn ? "parents" : phase.group;
  // Where there is no room for all, the curves give way to the wheel or an ancestry.
  const anyShown = (...names) => names.some((name) => !byId(`${name}-panel`).hidden);
  const hasScenery = anyShown("landscape", "picture", "family"), hasGuest = anyShown("wheel", "ancestry");
  byId("curves-panel").hidden = hasScenery && hasGuest;
  byId("curves").viewBox.baseVal.height = hasScenery || hasGuest ? LOW_CURVES : TALL_CURVES;
  const isUnfinished = phase.group !== "population", hidesLast = Boolean(run.live) && isUnfinished && frame === run.frames.at(-1);
  drawCurves(thinned(run.curves, run.curves.generation.length - hidesLast), frame.number - isUnfinished, run.live ?? {});
}

function draw() {
  const frame = currentFrame(), all = phases(), phase = all[state.phase], members = frame[phase.group], chosen = chosenRow();
  drawControls(frame, all);
  byId("caption").textContent = phase.caption;
  byId("best").disabled = !members.best || Boolean(phase.isUnborn);
  drawMembers(phase, members, chosen);
  drawAside(frame, phase, members, chosen);
  if (run.cities) drawTours(phase.tours(chosen ?? Math.max(phase.example ?? (phase.isUnborn ? 0 : bestRow(members)), 0)));
  if (frame.programs) {
    const row = chosen ?? (phase.isUnborn ? null : bestRow(members)) ?? 0, best = !phase.isUnborn && row === bestRow(members) ? " (the best)" : "";
    drawFamily(frame, frame.families[phase.group][row], `${phase.group === "children" ? "Finished child" : "Individual"} ${members.number[row]}${best}`);
  }
  fillPane(byId("members"));
  if (chosen !== null) reveal(rowButton(chosen));
}

// With no phase named, the one of the same name as now. One generation's members are the next one's parents.
function go(to, phase) {
  const name = currentPhase().name, from = currentFrame();
  state.frame = Math.max(0, Math.min(to, run.frames.length - 1));
  const frame = currentFrame(), names = phases().map((each) => each.name), { parents = null, population = null } = state.thread;
  state.phase = phase ?? (names[state.phase] === name ? state.phase : names.indexOf(names.includes(name) ? name : "Replace"));
  if (frame !== from) state.thread = {};
  if (phase !== undefined && frame.number === from.number + 1 && population !== null) state.thread = threadOf(frame, "parents", rowOf(frame.parents, from.population.number[population]));
  if (phase !== undefined && frame.number === from.number - 1 && parents !== null) state.thread = threadOf(frame, "population", rowOf(frame.population, from.parents.number[parents]));
  draw();
}

// Whether there is a next frame. The live lab breeds one, so many generations on.
const hasNext = async (generations = 1) => state.frame < run.frames.length - 1 || (Boolean(run.live) && breed(generations));

async function step(by) {
  if (phases()[state.phase + by]) go(state.frame, state.phase + by);
  else if (by < 0 && state.frame) go(state.frame - 1, phases(state.frame - 1).length - 1);
  else if (by > 0 && (await hasNext())) go(state.frame + 1, 0);
}

async function nextGeneration(generations = 1) {
  const found = await hasNext(generations);
  if (found) go(state.frame + 1);
  return found;
}

// Whatever may wait for the lab takes its turn, so that quick presses act in order.
let turns = Promise.resolve();
const inTurn = (action) => (turns = turns.then(action).catch((error) => tell(error.message)));

function tell(message) {
  Object.assign(byId("message"), { textContent: message, hidden: !message });
}

// Closing an ancestry gives the focus back to its individual.
function choose(row) {
  const focused = row ?? chosenRow();
  state.thread = threadOf(currentFrame(), currentPhase().group, row);
  draw();
  rowButton(focused)?.focus({ preventScroll: true });
}

function showMember(frame, row) {
  go(frame, phases(frame).length - 1);
  choose(row);
}

const findBest = () => byId("best").disabled || choose(bestRow(currentMembers()));
const findBestEver = () => showMember(bestEverFrame(), bestRow(run.frames[bestEverFrame()].population));

function setPlaying(isPlaying) {
  state.isPlaying = isPlaying;
  byId("play").textContent = isPlaying ? "Pause" : run.live ? "Run" : "Play";
}

async function togglePlay() {
  if (!state.isPlaying && !run.live && state.frame === run.frames.length - 1) go(0);
  const turn = !state.isPlaying && Symbol();
  setPlaying(turn);
  while (turn && state.isPlaying === turn) {
    const [pause, generations] = byId("speed").value.split(" ").map(Number), due = new Promise((done) => setTimeout(done, pause));
    if (!(await inTurn(() => state.isPlaying !== turn || nextGeneration(generations)))) setPlaying(false);
    await due;
  }
}

function onKey(event) {
  const count = currentMembers().number.length;
  const moveChoice = (by) => () => choose(chosenRow() === null ? 0 : (chosenRow() + by + count) % count);
  const action = {
    ArrowRight: () => step(1), ArrowLeft: () => step(-1), ArrowDown: moveChoice(1), ArrowUp: moveChoice(-1),
    PageDown: () => nextGeneration(), PageUp: () => go(state.frame - 1), Home: () => go(0), End: () => go(Infinity),
    p: () => void togglePlay(), b: findBest, Escape: () => choose(null),
  }[event.key.length > 1 ? event.key : event.key.toLowerCase()];
  // A pane that was reached by Tab scrolls with the arrows, and so does the slider. A field has all the keys.
  const ownsArrows = event.target === byId("scrub") || event.target.matches(".scroller:focus-visible:not(.clicked)");
  const isInField = event.target.closest("select, dialog, #settings input") && !event.key.startsWith("Page");
  if (!action || isInField || (ownsArrows && event.key.startsWith("Arrow")) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  // Leaving a field enters what was typed in it, which the next generation must use.
  if (event.target.matches("#settings input")) {
    event.target.blur();
    event.target.focus();
  }
  inTurn(action);
}

function listen() {
  const clicks = {
    back: () => step(-1), forward: () => step(1), generation: () => nextGeneration(), play: () => void togglePlay(),
    forget: () => choose(null), best: findBest, "best-ever": findBestEver,
  };
  for (const [id, action] of Object.entries(clicks)) byId(id).onclick = () => inTurn(action);
  byId("scrub").oninput = (event) => go(+event.target.value);
  document.onkeydown = onKey;
  document.onpointerdown = (event) => event.target.closest(".scroller")?.classList.add("clicked");
  document.addEventListener("keyup", (event) => event.key === "Tab" && event.target.classList.remove("clicked"));
  window.onresize = () => fillPane(byId("members"));
}

// A recording, or the beginning of a live run.
function show(given) {
  const hasNewGround = given.ground && given.ground !== run?.ground;
  run = given;
  document.title = byId("title").textContent = run.title;
  byId("algorithm").textContent = run.algorithm;
  byId("family-panel").hidden = !run.frames[0].programs && !run.cities;
  byId("tour-key").hidden = !run.cities;
  document.body.classList.toggle("programs", Boolean(run.frames[0].programs));
  document.body.classList.toggle("genes", run.xName === "expression");
  document.body.classList.toggle("families", !byId("family-panel").hidden);
  if (hasNewGround) drawGround(run.ground);
  Object.assign(state, { frame: 0, phase: 0, thread: {} });
  setPlaying(false);
  listen();
  draw();
}

async function start() {
  const bytes = Uint8Array.from(atob(byId("data").textContent), (character) => character.charCodeAt(0));
  const data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  return data.frames ? show(data) : openLab(data);
}

start().catch((error) => tell(`This page could not be shown: ${error.message}`));
