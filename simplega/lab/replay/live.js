// The live lab's controls. Python breeds every generation: on the lecturer's computer, or in this browser.

// The page forgets older frames and kept runs, so that its memory is bounded.
const MOST_FRAMES = 100, MOST_KEPT = 5;
const lab = { kept: [], keptCount: 0, band: null, changes: [], settings: {}, controls: [] };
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

// The form is made again only if it has other fields, so that the keyboard keeps its place.
function drawSettings({ controls, settings }) {
  const form = byId("settings"), focused = form.contains(document.activeElement) && document.activeElement.name;
  if (JSON.stringify(controls) !== JSON.stringify(lab.controls)) form.replaceChildren(...controls.map(field));
  for (const [name, value] of Object.entries(settings)) if (value !== lab.settings[name] || !form.elements[name].dataset.set) form.elements[name].value = form.elements[name].dataset.set = value;
  if (focused) form.elements[focused]?.focus();
  Object.assign(lab, { controls, settings });
  history.replaceState(null, "", `#${new URLSearchParams(settings)}`);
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
    const { leader } = run.frames.splice(state.frame ? 0 : 1, 1)[0];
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
  drawKept();
  draw();
}

function keep() {
  const { generation, best, feasible } = run.curves;
  const own = thinned({ generation, best: best.map((value, at) => (feasible[at] ? value : null)) });
  const curves = lab.band ? [thinned(lab.band), own] : [own];
  lab.kept = [...lab.kept, { name: String(++lab.keptCount), curves, settings: lab.settings, wasChanged: lab.changes.length > 0 }].slice(-MOST_KEPT);
  drawKept();
  draw();
}

async function copyCode() {
  const { code } = await ask("code");
  byId("code").textContent = code;
  byId("copied").textContent = await Promise.resolve().then(() => navigator.clipboard.writeText(code)).then(() => "Copied.", () => "Select it, and copy it.");
  byId("code-dialog").showModal();
}

// Another problem begins from its own settings.
async function onSetting({ target }) {
  const all = Object.fromEntries(new FormData(byId("settings")));
  inTurn(async () => adopt(await ask("change", { settings: target.name === "problem" ? { problem: all.problem, seed: lab.settings.seed } : all })));
}

async function restart(settings) {
  const reply = await ask("start", { settings });
  byId("settings").querySelectorAll("[name]").forEach((input) => delete input.dataset.set);
  adopt(reply);
}

const linked = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// With a `runtime`, this is a static site.
async function openLab({ runtime, settings }) {
  document.body.classList.add("live");
  byId("title").textContent = runtime ? "Starting Python in your browser. This takes a few seconds." : "Starting the lab";
  send = runtime ? toWorker(runtime) : toServer();
  await restart(location.hash.length > 1 ? linked() : settings).catch(async (error) => {
    await restart(settings);
    tell(`The settings in this link cannot be used. ${error.message}`);
  });
  const clicks = {
    reset: () => restart(lab.settings), keep, copy: copyCode, seeds: () => void drawSeeds(),
    clear: () => [Object.assign(lab, { kept: [], band: null }), drawKept(), draw()],
  };
  for (const [id, action] of Object.entries(clicks)) byId(id).onclick = () => inTurn(action);
  Object.assign(byId("settings"), { onchange: onSetting, onsubmit: (event) => event.preventDefault() });
  window.onhashchange = () => inTurn(() => restart(linked()));
}
