// The live lab's controls. Python breeds every generation: on the lecturer's computer, or in this browser.

// The page forgets older frames and kept runs, so that its memory is bounded.
const MOST_FRAMES = 100, MOST_KEPT = 5;
// `edits` are the settings that were typed and refused. They are tried again with the next, which may be what they lacked.
const lab = { kept: [], keptCount: 0, band: null, changes: [], settings: {}, edits: {}, controls: [] };
let send;

function toServer() {
  const tab = crypto.getRandomValues(new Uint32Array(2)).join("-");
  const lost = () => Promise.reject(new Error("The lab's server does not answer. Start it again, and press Reset."));
  return (body) => fetch(`ask/${tab}`, { method: "POST", headers: { "Content-Type": "application/json" }, body }).then((reply) => reply.json(), lost);
}

// Python runs in a worker, so that the page never waits for it. There is one question at a time.
function toWorker(runtime) {
  if (location.protocol === "file:") throw new Error("it needs a web host. To try it here, run `python -m http.server` in its folder.");
  const worker = new Worker("simplega-worker.js", { type: "module" });
  const broken = new Promise((_, fail) => (worker.onerror = () => fail(new Error("The lab's worker did not load."))));
  return (body) => Promise.race([broken, new Promise((done) => {
    worker.onmessage = (event) => done(JSON.parse(event.data));
    worker.postMessage({ runtime, body });
  })]);
}

async function ask(action, details) {
  const reply = await send(JSON.stringify({ action, ...details }));
  if (reply.error) throw new Error(reply.error);
  return reply;
}

function field({ name, label: words, options, limits }) {
  const attributes = limits ? { type: "number", min: limits[0], max: limits[1], step: limits[2] } : { type: "text", spellcheck: false, autocapitalize: "off" };
  const input = options ? html("select", { name }, ...Object.entries(options).map(([value, text]) => html("option", { value }, text))) : html("input", { name, ...attributes });
  return html("label", {}, words, input);
}

// The form is made again only if it has other fields, and only what changed is written, so that typing is not disturbed.
function drawSettings({ controls, settings }) {
  const form = byId("settings"), focused = form.contains(document.activeElement) && document.activeElement.name;
  const isNew = JSON.stringify(controls) !== JSON.stringify(lab.controls);
  if (isNew) form.replaceChildren(...controls.map(field));
  for (const [name, value] of Object.entries(settings)) {
    if (isNew || value !== lab.settings[name]) form.elements[name].value = value;
  }
  if (focused) form.elements[focused]?.focus();
  Object.assign(lab, { controls, settings, edits: {} });
  const link = String(new URLSearchParams(settings)).replaceAll("+", "%20");
  history.replaceState(null, "", `${location.pathname}#${link}`);
}

function drawKept() {
  const differences = (settings) => lab.controls.filter(({ name }) => name in settings && settings[name] !== lab.settings[name]).map(({ name, label: words }) => `${words.toLowerCase()} ${settings[name]}`);
  const words = ({ settings, wasChanged }) => (differences(settings).join(", ") || "the same settings") + (wasChanged ? ", changed on the way" : "");
  byId("kept").textContent = lab.kept.map((each) => `Grey ${each.name}: ${words(each)}.`).join(" ");
  byId("clear").hidden = !lab.kept.length && !lab.band;
}

// A reply has a `scene` if the run begins again, and a `ground` only if the problem is another.
function adopt(reply) {
  if (reply.isNewProblem) Object.assign(lab, { kept: [], keptCount: 0 });
  Object.assign(lab, { band: null, changes: reply.changes });
  drawSettings(reply);
  drawKept();
  tell("");
  byId("algorithm").textContent = reply.algorithm;
  if (!reply.scene) return draw();
  const { frame, curves, picture } = reply, ground = reply.isNewProblem ? reply.ground : run.ground;
  show({ ...reply.scene, algorithm: reply.algorithm, live: lab, frames: [frame], ground, curves, pictures: picture ? { [frame.leader]: picture } : {} });
}

async function breed(generations) {
  const { frame, curves, picture } = await ask("advance", { generations });
  for (const [name, values] of Object.entries(curves)) run.curves[name].push(...values);
  if (picture) run.pictures[frame.leader] = picture;
  if (run.frames.push(frame) > MOST_FRAMES) {
    const { leader } = run.frames.shift();
    if (!run.frames.some((each) => each.leader === leader)) delete run.pictures[leader];
    state.frame = Math.max(state.frame - 1, 0);
  }
  return true;
}

// The lab works on the seeds a moment at a time, and everything else gets its turn between.
async function drawSeeds() {
  const settings = lab.settings, button = byId("seeds"), words = button.textContent;
  button.disabled = true;
  for (let isFirst = true; ; isFirst = false) {
    const reply = await inTurn(() => lab.settings === settings && ask("band", { isFirst }));
    if (reply?.band) lab.band = reply.band;
    if (!reply || reply.band) break;
    button.textContent = `${reply.done} of ${words}`;
  }
  Object.assign(button, { disabled: false, textContent: words });
  if (lab.band) showCurves();
}

// The wheel or an ancestry may have taken their place.
function showCurves() {
  drawKept();
  if (byId("curves-panel").hidden) showMember(state.frame, null);
  else draw();
}

function keep() {
  const { generation, best, feasible } = run.curves;
  const own = thinned({ generation, best: best.map((value, at) => (feasible[at] ? value : null)) });
  const curves = lab.band ? [thinned(lab.band), own] : [own];
  lab.kept = [...lab.kept, { name: String(++lab.keptCount), curves, settings: lab.settings, wasChanged: lab.changes.length > 0 }].slice(-MOST_KEPT);
  showCurves();
}

function clear() {
  Object.assign(lab, { kept: [], band: null });
  showCurves();
}

async function copyCode() {
  const { code } = await ask("code");
  byId("code").textContent = code;
  try {
    await navigator.clipboard.writeText(code);
    byId("copied").textContent = "Copied.";
  } catch {
    byId("copied").textContent = "Select it, and copy it.";
  }
  byId("code-dialog").showModal();
}

// Another problem begins from its own settings.
async function change(name, value) {
  if (name === "problem") return restart({ problem: value, seed: lab.settings.seed });
  lab.edits[name] = value;
  adopt(await ask("change", { settings: { ...lab.settings, ...lab.edits } }));
}

async function restart(settings) {
  const reply = await ask("start", { settings });
  lab.settings = {}; // So that every field is written again.
  adopt(reply);
}

// A link's settings follow a # or a ?. Its + is a plus, as in a formula, and a formula needs no problem to be named.
async function followLink(usual) {
  const link = (location.hash || location.search).slice(1).replaceAll("+", "%2B");
  const given = Object.fromEntries(new URLSearchParams(link));
  if (!link) return restart(usual);
  if ("formula" in given) given.problem ??= "formula";
  try {
    await restart(given.problem ? given : { ...usual, ...given });
  } catch (error) {
    if (!run) await restart(usual);
    return tell(`The settings in this link cannot be used. ${error.message}`);
  }
  const unused = Object.keys(given).filter((name) => !(name in lab.settings));
  if (unused.length) tell(`Left out of this link: ${unused.join(", ")}. This problem has ${Object.keys(lab.settings).join(", ")}.`);
}

// With a `runtime`, this is a static site.
async function openLab({ runtime, settings }) {
  document.body.classList.add("live");
  byId("title").textContent = runtime ? "Starting Python in your browser. This takes a few seconds." : "Starting the lab";
  send = runtime ? toWorker(runtime) : toServer();
  await followLink(settings);
  const clicks = { reset: () => restart(lab.settings), keep, clear, copy: copyCode, seeds: () => void drawSeeds() };
  for (const [id, action] of Object.entries(clicks)) byId(id).onclick = () => inTurn(action);
  byId("settings").onchange = ({ target: { name, value } }) => inTurn(() => change(name, value));
  byId("settings").onsubmit = (event) => event.preventDefault();
  window.onhashchange = () => inTurn(() => followLink(settings));
}
