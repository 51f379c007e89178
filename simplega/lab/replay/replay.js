// Stepping through the run. `chosen` is a row of the present phase's table.

const state = { frame: 0, phase: 0, chosen: null, timer: null };
let run, markGeneration;

const phases = (at = state.frame) => phasesOf(run.frames[at], run.xName);
const currentPhase = () => phases()[state.phase];
const currentMembers = () => run.frames[state.frame][currentPhase().group];
const bestRow = (members) => (members.best ? members.number.indexOf(members.best) : null);

// The chosen individual and its forebears, latest first, each as [frame, row]; and why the line ends.
function ancestry() {
  const line = [];
  for (let at = state.frame, row = state.chosen; ; at--) {
    const frame = run.frames[at], number = frame.line[row];
    if (!frame.isCutShort) line.push([frame, row]);
    if (!at) return [line, frame.number ? "The replay begins here." : "The line begins in the first population."];
    if (number === 0) return [line, "The line begins with an individual that an improver put in."];
    row = run.frames[at - 1].population.number.indexOf(number);
    if (row < 0) return [line, "The line goes on through an individual that this thinned page does not hold."];
  }
}

function drawAncestry(line, ending) {
  byId("ancestry-panel").hidden = !line.length;
  if (!line.length) return;
  const cells = (name) => line[0][0].population[name] && line.map(([frame, row]) => frame.population[name][row]);
  const skips = line.some(([frame], at) => at && line[at - 1][0].number > frame.number + 1);
  byId("ancestry-caption").textContent = `Ancestry of ${cells("number")[0]}, through each first parent`;
  byId("ancestry-ending").textContent = ending + (skips ? " Generations that the page leaves out are skipped." : "");
  drawTable(byId("ancestry"), {
    generation: line.map(([frame]) => String(frame.number)), "#": cells("number").map(String), [run.xName]: cells("x"), f: cells("f"),
    feasible: cells("violation")?.map((violation) => (violation === "0" ? "yes" : "no")),
    origin: line.map(([frame, row]) => frame.origins?.[row] ?? ""), chromosome: plain(cells("text")),
  });
}

function drawMembers(phase, members) {
  const numbers = members.number.map((number, row) => html("button", {
    "data-row": row, tabindex: row === (state.chosen ?? 0) ? 0 : -1, "aria-pressed": row === state.chosen, onclick: () => choose(row),
  }, String(number)));
  const hadFocus = byId("members").contains(document.activeElement);
  const rowClass = (row) => (phase.isUnborn ? "" : `${row === bestRow(members) ? "best" : ""} ${isInfeasible(members, row) ? "infeasible" : ""}`);
  drawTable(byId("members"), { "#": numbers, ...phase.columns() }, rowClass);
  if (hadFocus) numbers[state.chosen ?? 0].focus({ preventScroll: true });
}

function drawControls(frame, all) {
  const hadFocus = byId("phases").contains(document.activeElement);
  const buttons = all.map((phase, at) => html("button", { "aria-pressed": at === state.phase, onclick: () => go(state.frame, at) }, phase.name));
  byId("phases").replaceChildren(...buttons);
  if (hadFocus) buttons[state.phase].focus();
  byId("status").textContent = `Generation ${frame.number} \u00b7 ${frame.status}`;
  byId("scrub").value = state.frame;
}

function draw() {
  const frame = run.frames[state.frame], all = phases(), phase = all[state.phase], members = frame[phase.group];
  const [line, ending] = phase.group === "population" && state.chosen !== null ? ancestry() : [[]];
  drawControls(frame, all);
  byId("caption").textContent = phase.caption;
  byId("best").disabled = !members.best || Boolean(phase.isUnborn);
  drawMembers(phase, members);
  drawAncestry(line, ending);
  byId("wheel-panel").hidden = phase.group !== "parents";
  if (phase.group === "parents") drawWheel(frame);
  byId("curves-panel").hidden = Boolean(line.length || phase.group === "parents") && Boolean(run.picture || run.cities || frame.programs);
  if (run.picture && phase.isUnborn) drawLandscape(run.picture, frame.parents, [], null, () => {});
  else if (run.picture) drawLandscape(run.picture, members, line, state.chosen, choose);
  byId("key-group").textContent = phase.isUnborn ? "parents" : phase.group;
  byId("tour-panel").hidden = !run.cities || phase.group === "parents";
  if (run.cities) drawTour(run.cities, frame, phase.group === "population" ? members.number[state.chosen] : null);
  if (frame.programs) {
    const row = state.chosen ?? bestRow(members) ?? 0, best = row === bestRow(members) ? " (the best)" : "";
    drawFamily(frame, frame.families[phase.group][row], `${phase.group === "children" ? "Finished child" : "Individual"} ${members.number[row]}${best}`);
  }
  markGeneration(frame.number);
  fillPane(byId("members"));
}

// With no phase named, the one of the same name as now.
function go(frame, phase) {
  const name = currentPhase().name;
  state.frame = Math.max(0, Math.min(frame, run.frames.length - 1));
  const names = phases().map((each) => each.name);
  state.phase = phase ?? (names[state.phase] === name ? state.phase : names.indexOf(names.includes(name) ? name : "Replace"));
  state.chosen = null;
  draw();
}

function step(by) {
  if (phases()[state.phase + by]) go(state.frame, state.phase + by);
  else if (run.frames[state.frame + by]) go(state.frame + by, by > 0 ? 0 : phases(state.frame - 1).length - 1);
}

// Closing an ancestry gives the focus back to its individual.
function choose(row) {
  const focused = row ?? state.chosen;
  state.chosen = row;
  draw();
  const button = document.querySelector(`[data-row="${focused}"]`);
  button?.focus({ preventScroll: true });
  if (button) reveal(button);
}

const findBest = () => byId("best").disabled || choose(bestRow(currentMembers()));

function findBestEver() {
  go(run.bestFrame, phases(run.bestFrame).length - 1);
  findBest();
}

function togglePlay() {
  const atEnd = () => state.frame === run.frames.length - 1;
  if (!state.timer && atEnd()) go(0);
  state.timer = state.timer ? clearInterval(state.timer) : setInterval(() => (atEnd() ? togglePlay() : go(state.frame + 1)), 300);
  byId("play").textContent = state.timer ? "Pause" : "Play";
}

function onKey(event) {
  const count = currentMembers().number.length;
  const moveChoice = (by) => () => choose(state.chosen === null ? 0 : (state.chosen + by + count) % count);
  const action = {
    ArrowRight: () => step(1), ArrowLeft: () => step(-1), ArrowDown: moveChoice(1), ArrowUp: moveChoice(-1),
    PageDown: () => go(state.frame + 1), PageUp: () => go(state.frame - 1), Home: () => go(0), End: () => go(Infinity),
    p: togglePlay, P: togglePlay, b: findBest, B: findBest, Escape: () => choose(null),
  }[event.key];
  // A pane that was reached by Tab scrolls with the arrows, and so does the slider.
  const ownsArrows = event.target === byId("scrub") || event.target.matches(".scroller:focus-visible:not(.clicked)");
  if (!action || (ownsArrows && event.key.startsWith("Arrow")) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

function listen() {
  const clicks = { back: () => step(-1), forward: () => step(1), play: togglePlay, forget: () => choose(null), best: findBest, "best-ever": findBestEver };
  for (const [id, action] of Object.entries(clicks)) byId(id).onclick = action;
  fill(byId("scrub"), { max: run.frames.length - 1, oninput: (event) => go(+event.target.value) }, []);
  document.onkeydown = onKey;
  document.onpointerdown = (event) => event.target.closest(".scroller")?.classList.add("clicked");
  document.addEventListener("keyup", (event) => event.key === "Tab" && event.target.classList.remove("clicked"));
  window.onresize = () => fillPane(byId("members"));
}

async function start() {
  const bytes = Uint8Array.from(atob(byId("data").textContent), (character) => character.charCodeAt(0));
  run = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  document.title = byId("title").textContent = run.title;
  byId("algorithm").textContent = run.algorithm;
  Object.assign(byId("notice"), { textContent: run.notice, hidden: !run.notice });
  byId("best-ever").hidden = run.bestFrame === null;
  byId("family-panel").hidden = !run.frames[0].programs;
  document.body.classList.toggle("programs", Boolean(run.frames[0].programs));
  if (run.picture) {
    byId("landscape-panel").hidden = false;
    byId("landscape").append(svg("image", { href: run.picture.source, width: 640, height: 360 }), svg("g", { id: "dots" }));
  }
  listen();
  markGeneration = drawCurves(run.curves);
  go(0);
}

start().catch((error) => (byId("title").textContent = `This page could not be shown: ${error.message}`));
