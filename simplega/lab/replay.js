"use strict";
// This script only displays what Python recorded. All text goes in as text, never as markup.

const byId = (id) => document.getElementById(id);
const state = { frame: 0, phase: 0, chosen: null, timer: null };
let run, phases;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS(byId("wheel").namespaceURI, tag), attributes, children);
const shown = (number) => (number === null ? "undefined" : String(number));
const scale = (from, to) => (value) => to[0] + ((value - from[0]) / (from[1] - from[0] || 1)) * (to[1] - to[0]);

// A chromosome, with one class where the marks have a 1 and another where they have a 0.
function chromosome(text, marks = "", marked = "", unmarked = "") {
  const node = html("code", {});
  let at = 0;
  for (const stretch of marks.match(/0+|1+/g) ?? []) {
    node.append(html("span", { class: stretch[0] === "1" ? marked : unmarked }, text.slice(at, (at += stretch.length))));
  }
  node.append(text.slice(at));
  return node;
}

function drawTable(table, columns) {
  const names = Object.keys(columns);
  const rows = columns[names[0]].map((_, row) => html("tr", {}, ...names.map((name) => html("td", {}, columns[name][row]))));
  table.replaceChildren(html("thead", {}, html("tr", {}, ...names.map((name) => html("th", {}, name)))), html("tbody", {}, ...rows));
}

function measured(members) {
  const columns = {};
  if (members.x) columns.x = members.f.map((_, row) => members.x.map((axis) => axis[row]).join(", "));
  columns.f = members.f.map(shown);
  if (members.violation) columns.violation = members.violation.map(shown);
  return columns;
}

const numbered = (rows) => rows.map((_, row) => String(row + 1));
const plain = (texts) => texts.map((text) => chromosome(text));

function originText(origin) {
  if (origin === undefined) return "";
  if (origin === null) return "put in by the improver";
  if (origin.kept) return `survivor, was ${origin.kept}`;
  return origin[1] ? `child of ${origin[0]} and ${origin[1]}` : `child of ${origin[0]}`;
}

const SELECT = {
  name: "Select",
  members: (frame) => frame.parents,
  caption: (frame) => `Parents are picked from generation ${frame.number - 1}.`,
  columns: (frame) => ({
    "#": numbered(frame.parents.f), chance: frame.chances.map((chance) => `${(100 * chance).toFixed(1)}%`),
    picked: frame.copies.map(String), ...measured(frame.parents), chromosome: plain(frame.parents.text),
  }),
};
const CROSS = {
  name: "Cross",
  members: (frame) => frame.parents,
  caption: () => "Each string keeps the blue bits of its parent, and takes the underlined orange bits from its mate.",
  columns: (frame) => ({
    parents: frame.couples.map(([own, mate]) => (mate ? `${own} \u00d7 ${mate}` : `${own} alone`)),
    "after crossover": frame.crossed.map((text, row) => chromosome(text, frame.exchanged[row], "mate", "own")),
    before: plain(frame.pool),
  }),
};
const MUTATE = {
  name: "Mutate",
  members: (frame) => frame.children,
  caption: () => "The bits in black have flipped. The children are then evaluated.",
  columns: (frame) => ({
    child: numbered(frame.pool),
    "after mutation": frame.children.text.map((text, row) => chromosome(text, frame.flipped[row], "flip")),
    ...measured(frame.children),
  }),
};
const VARY = {
  name: "Vary",
  members: (frame) => frame.children,
  caption: () => "The operators turn the mating pool into children, which are then evaluated.",
  columns: (frame) => ({
    parents: frame.couples.map((couple) => couple.filter(Boolean).join(" \u00d7 ")), child: plain(frame.children.text),
    ...measured(frame.children), choices: frame.notes, before: plain(frame.pool),
  }),
};
const REPLACE = {
  name: "Replace",
  members: (frame) => frame.population,
  caption: (frame) => (frame.number ? `Generation ${frame.number}.` : "The first population.") + " Choose a number to see its ancestry.",
  columns: ({ population, origins }) => ({
    "#": population.f.map((_, row) => html("button", { "data-row": row, tabindex: row === (state.chosen ?? 0) ? 0 : -1,
      "aria-pressed": row === state.chosen, onclick: () => choose(row) }, String(row + 1))),
    ...measured(population), ...(origins && { origin: origins.map(originText) }), chromosome: plain(population.text),
  }),
};

function drawWheel(frame) {
  const point = (turns, radius) => [radius * Math.sin(2 * Math.PI * turns), -radius * Math.cos(2 * Math.PI * turns)];
  const parts = [svg("circle", { r: 92, fill: "#fff", stroke: "#595959" })];
  let start = 0;
  frame.chances.forEach((chance, row) => {
    const end = Math.min(start + chance, 0.99999), middle = (start + end) / 2;
    const d = `M0,0 L${point(start, 92)} A92,92 0 ${+(chance > 0.5)} 1 ${point(end, 92)} Z`;
    parts.push(svg("path", { d, fill: frame.copies[row] ? "#56b4e9" : "#e4e4e4", stroke: "#fff", "stroke-width": 0.8 }));
    if (chance > 0.022) parts.push(svg("text", { x: point(middle, 103)[0], y: point(middle, 103)[1] }, String(row + 1)));
    for (let copy = 0; copy < Math.min(frame.copies[row], 10); copy++) {
      const [cx, cy] = point(middle, 84 - 7 * copy);
      parts.push(svg("circle", { cx, cy, r: Math.min(3, 1.2 + 60 * chance), fill: "#111" }));
    }
    start = end;
  });
  byId("wheel").replaceChildren(...parts);
  byId("wheel-caption").textContent = `Each slice is a ${frame.wheel}; each dot, a pick.`;
}

// The chosen individual and its forebears, latest first, each as [frame, row].
function ancestors() {
  const line = [];
  for (let at = state.frame, row = state.chosen; at >= 0 && run.frames[at].population.text[row] !== undefined; at--) {
    line.push([run.frames[at], row]);
    row = run.frames[at].line[row];
  }
  return line;
}

function drawAncestry(line) {
  byId("ancestry-panel").hidden = !line.length;
  if (!line.length) return;
  byId("ancestry-caption").textContent = `Ancestry of ${state.chosen + 1}, through each first parent`;
  drawTable(byId("ancestry"), {
    generation: line.map(([frame]) => String(frame.number)),
    "#": line.map(([, row]) => String(row + 1)),
    f: line.map(([frame, row]) => shown(frame.population.f[row])),
    origin: line.map(([frame, row]) => originText(frame.origins?.[row])),
    chromosome: line.map(([frame, row]) => chromosome(frame.population.text[row])),
  });
}

function drawLandscape(members, line, choosable) {
  const { box, x, y, logs } = run.picture;
  const axis = (log, from, to) => (log ? (value) => scale(from.map(Math.log), to)(Math.log(value)) : scale(from, to));
  const across = axis(logs[0], x, [640 * box[0], 640 * box[2]]), up = axis(logs[1], y, [420 * (1 - box[1]), 420 * (1 - box[3])]);
  const place = (group, row) => [across(group.x[0][row]), up((group.x[1] ?? group.f)[row])];
  const trail = line.map(([frame, row]) => place(frame.population, row)).join(" ");
  const dots = members.f.flatMap((value, row) => {
    const [cx, cy] = place(members, row);
    const kind = choosable && row === state.chosen ? "chosen" : members.violation?.[row] ? "infeasible" : "";
    return value === null && !members.x[1] ? [] : svg("circle", { cx, cy, r: 6.5, class: kind, onclick: () => choosable && choose(row) });
  });
  byId("dots").replaceChildren(svg("polyline", { points: trail, fill: "none", stroke: "#d55e00", "stroke-width": 2.5 }), ...dots);
}

// The chosen individual's tour, or else the generation's best. Both axes have one scale.
function drawTour(frame) {
  const row = frame.tours[state.chosen] ? state.chosen : frame.leader;
  const [xs, ys] = [0, 1].map((axis) => run.cities.map((city) => city[axis]));
  const extent = (values) => Math.max(...values) - Math.min(...values), middle = (values) => Math.min(...values) + extent(values) / 2;
  const zoom = 1 / (Math.max(extent(xs) / 610, extent(ys) / 350) || 1), centre = [middle(xs), middle(ys)];
  const places = run.cities.map(([x, y]) => [320 + zoom * (x - centre[0]), 190 - zoom * (y - centre[1])]);
  const points = frame.tours[row].map((city) => places[city]).join(" ");
  byId("tour").replaceChildren(
    svg("polygon", { points, fill: "none", stroke: "#0072b2", "stroke-width": 2 }),
    ...places.map(([cx, cy]) => svg("circle", { cx, cy, r: places.length < 100 ? 4.5 : 2.5, fill: "#e69f00", stroke: "#111" })),
  );
  const best = row === frame.leader ? ", the best" : "";
  byId("tour-caption").textContent = `The tour of individual ${row + 1}${best} in generation ${frame.number}.`;
}

// Returns a function that moves the marker to a generation.
function drawCurves() {
  const { generation, best, mean } = run.curves;
  const values = [...best, ...mean].filter((value) => value !== null);
  const low = values.length ? Math.min(...values) : 0, high = values.length ? Math.max(...values) : 0;
  const across = scale([generation[0], generation.at(-1)], [105, 625]), up = scale([low, high], [195, 35]);
  const points = (curve) => curve.flatMap((value, at) => (value === null ? [] : `${across(generation[at])},${up(value)}`)).join(" ");
  const label = (x, y, anchor, text, style = "") => svg("text", { x, y, "text-anchor": anchor, style }, text);
  const marker = svg("line", { y1: 30, y2: 200, stroke: "#111", "stroke-width": 2 });
  byId("curves").replaceChildren(
    svg("path", { d: "M105,30 V200 H625", fill: "none", stroke: "#595959" }),
    svg("polyline", { points: points(mean), fill: "none", stroke: "#d55e00", "stroke-width": 2.5, "stroke-dasharray": "7 4" }),
    svg("polyline", { points: points(best), fill: "none", stroke: "#0072b2", "stroke-width": 2.5 }),
    label(98, 41, "end", String(+high.toPrecision(4))), label(98, 200, "end", String(+low.toPrecision(4))),
    label(105, 222, "middle", String(generation[0])), label(365, 222, "middle", "generation"), label(635, 222, "end", String(generation.at(-1))),
    label(250, 20, "middle", "\u2501\u2501 best f", "fill: #0072b2"), label(420, 20, "middle", "\u254d\u254d mean f", "fill: #b34700"), marker,
  );
  return (number) => fill(marker, { x1: across(number), x2: across(number) }, []);
}

function draw() {
  const frame = run.frames[state.frame], phase = phases[state.phase];
  const line = phase === REPLACE && state.chosen !== null ? ancestors() : [];
  byId("status").textContent = `Generation ${frame.number} \u00b7 ${frame.evaluations} evaluations \u00b7 best ever ${shown(frame.best)}`;
  byId("scrub").value = state.frame;
  [...byId("phases").children].forEach((button, at) => {
    button.setAttribute("aria-pressed", at === state.phase);
    button.disabled = !frame.parents && phases[at] !== REPLACE;
  });
  byId("caption").textContent = phase.caption(frame);
  drawTable(byId("members"), phase.columns(frame));
  byId("wheel-panel").hidden = phase !== SELECT;
  if (phase === SELECT) drawWheel(frame);
  drawAncestry(line);
  if (run.picture) drawLandscape(phase.members(frame), line, phase === REPLACE);
  byId("tour-panel").hidden = !run.cities || phase === SELECT;
  if (run.cities) drawTour(frame);
  state.mark(frame.number);
}

function go(frame, phase = state.phase) {
  state.frame = Math.max(0, Math.min(frame, run.frames.length - 1));
  state.phase = run.frames[state.frame].parents ? phase : phases.length - 1;
  state.chosen = null;
  draw();
}

function step(by) {
  const phase = state.phase + by;
  if (run.frames[state.frame].parents && phases[phase]) go(state.frame, phase);
  else if (run.frames[state.frame + by]) go(state.frame + by, by > 0 ? 0 : phases.length - 1);
}

function choose(row) {
  state.chosen = row;
  draw();
  if (row !== null) document.querySelector(`[data-row="${row}"]`).focus();
}

function togglePlay() {
  const atEnd = () => state.frame === run.frames.length - 1;
  if (!state.timer && atEnd()) go(0);
  state.timer = state.timer ? clearInterval(state.timer) : setInterval(() => (atEnd() ? togglePlay() : go(state.frame + 1)), 300);
  byId("play").textContent = state.timer ? "Pause" : "Play";
}

function onKey(event) {
  const moveChoice = (by) => () => {
    const count = run.frames[state.frame].population.f.length;
    if (phases[state.phase] === REPLACE) choose(state.chosen === null ? 0 : (state.chosen + by + count) % count);
  };
  const action = {
    ArrowRight: () => step(1), ArrowLeft: () => step(-1), ArrowDown: moveChoice(1), ArrowUp: moveChoice(-1),
    PageDown: () => go(state.frame + 1), PageUp: () => go(state.frame - 1), Home: () => go(0), End: () => go(Infinity),
    p: togglePlay, P: togglePlay, Escape: () => choose(null),
  }[event.key];
  const onSlider = event.target === byId("scrub") && event.key.startsWith("Arrow");
  if (!action || onSlider || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

async function start() {
  const bytes = Uint8Array.from(atob(byId("data").textContent), (character) => character.charCodeAt(0));
  run = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  phases = run.bits ? [SELECT, CROSS, MUTATE, REPLACE] : [SELECT, VARY, REPLACE];
  document.title = byId("title").textContent = run.title;
  byId("algorithm").textContent = run.algorithm;
  Object.assign(byId("notice"), { textContent: run.notice, hidden: !run.notice });
  byId("phases").append(...phases.map((phase, at) => html("button", { onclick: () => go(state.frame, at) }, `${at + 1} ${phase.name}`)));
  fill(byId("scrub"), { max: run.frames.length - 1, oninput: (event) => go(+event.target.value) }, []);
  const clicks = { back: () => step(-1), forward: () => step(1), play: togglePlay, forget: () => choose(null) };
  for (const [id, action] of Object.entries(clicks)) byId(id).onclick = action;
  document.onkeydown = onKey;
  if (run.picture) {
    byId("landscape-panel").hidden = false;
    byId("landscape").append(svg("image", { href: run.picture.source, width: 640, height: 420 }), svg("g", { id: "dots" }));
  }
  state.mark = drawCurves();
  go(0);
}

start().catch((error) => (byId("title").textContent = `This page could not be shown: ${error.message}`));
