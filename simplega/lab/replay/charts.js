// The landscape and the curves.

const BLUE = "#0072b2", RED = "#d55e00", GREY = "#8a8a8a";
// A chart has no room for more points than this along a curve.
const MOST_POINTS = 600;
// The height of the curves beside another panel, and alone.
const LOW_CURVES = 220, TALL_CURVES = 460;

const isDrawn = (value) => value !== null && value !== undefined;
const extent = (values) => values.filter(isDrawn).reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);

// A range with a margin; also for no values, and for equal ones.
function padded([low, high]) {
  if (low > high) return [0, 1];
  const margin = high / 20 - low / 20 || Math.abs(low) / 20 || 1;
  return [Math.max(low - margin, -Number.MAX_VALUE), Math.min(high + margin, Number.MAX_VALUE)];
}

// About `count` round numbers within a range.
function ticks([low, high], count, least = 0) {
  const rough = high / count - low / count, power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(power * [1, 2, 5, 10].find((each) => each * power >= rough), least), first = Math.ceil(low / step);
  return Array.from({ length: Math.min(Math.floor(high / step) - first + 1, 2 * count) || 0 }, (_, at) => +((first + at) * step).toPrecision(14));
}

// Axes in a box [left, top, right, bottom]. Returns what to draw, and the place of a value along each.
function axesIn([left, top, right, bottom], ranges, names, logs = [], leastStep = 0) {
  const marks = ranges.map((range, axis) => (logs[axis]
    ? ticks(range.map(Math.log10), 4, 1).map((power) => +`1e${power}`) : ticks(range, axis ? 5 : 6, axis ? 0 : leastStep)));
  const digits = (values) => [4, 7, 10, 14].find((most) => new Set(values.map((value) => shortNumber(value, most))).size === values.length) ?? 14;
  const texts = marks.map((values) => values.map((value) => shortNumber(value, digits(values))));
  left += 10.5 * Math.max(2, ...texts[1].map((text) => text.length));
  const [across, up] = [[left, right], [bottom, top]].map((to, axis) => (logs[axis]
    ? (value) => scale(ranges[axis].map(Math.log), to)(Math.log(value)) : scale(ranges[axis], to)));
  const nodes = [
    svg("path", { d: `M${left},${top} V${bottom} H${right}` + marks[0].map((x) => `M${across(x)},${bottom}v5`).join("") + marks[1].map((y) => `M${left},${up(y)}h-5`).join(""), fill: "none", stroke: "#595959" }),
    ...marks[0].map((x, at) => label(across(x), bottom + 22, "middle", texts[0][at])), ...marks[1].map((y, at) => label(left - 8, up(y) + 6, "end", texts[1][at])),
    label((left + right) / 2, bottom + 42, "middle", names[0]),
    svg("text", { transform: `translate(16 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, names[1]),
  ];
  return { nodes, across, up, box: [left, top, right, bottom] };
}

// A line that is broken wherever a value is missing.
function curve({ across, up }, xs, ys, style) {
  const d = ys.map((y, at) => (isDrawn(y) ? `${isDrawn(ys[at - 1]) ? "L" : "M"}${across(xs[at])},${up(y)}h0` : "")).join("");
  return svg("path", { d, fill: "none", "stroke-width": 2.5, "stroke-linecap": "round", "stroke-linejoin": "round", ...style });
}

// Darker is larger. What is infeasible is grey, and what is undefined is white.
function shade(ground, at) {
  const depth = ground.shades[at] / (ground.shadeCount - 1);
  if (depth < 0) return "#fff";
  return ground.feasible[at] ? `hsl(205 75% ${94 - 62 * depth}%)` : `hsl(0 0% ${88 - 38 * depth}%)`;
}

// A pixel for each point of the survey. A single row shows only where it is infeasible.
function groundImage(ground, { box: [left, top, right, bottom] }) {
  const [width, height = 1] = ground.counts, canvas = html("canvas", { width, height }), pen = canvas.getContext("2d");
  ground.feasible.forEach((isFeasible, at) => {
    pen.fillStyle = ground.shades ? shade(ground, at) : isFeasible ? "#fff" : "#d0d0d0";
    pen.fillRect(at % width, height - 1 - Math.floor(at / width), 1, 1);
  });
  // The outermost pixels have their centres on the bounds.
  const view = (count) => (count > 1 ? [0.5, count - 1] : [0, 1]), [x, across] = view(width), [y, down] = view(height);
  return svg("svg", { x: left, y: top, width: right - left, height: bottom - top, viewBox: `${x} ${y} ${across} ${down}`, preserveAspectRatio: "none" },
    svg("image", { href: canvas.toDataURL(), width, height, style: width < 60 ? "image-rendering: pixelated" : "" }));
}

let landscapeAxes;

function drawGround(ground) {
  const heights = padded(extent((ground.curve ?? ground.points ?? [])[1] ?? []));
  const axes = (landscapeAxes = axesIn([36, 16, 620, 290], [ground.ranges[0], ground.ranges[1] ?? heights], ground.names, ground.logs));
  const [xs, ys] = ground.points ?? [[]];
  const points = xs.flatMap((x, at) => (isDrawn(ys[at]) ? svg("circle", { cx: axes.across(x), cy: axes.up(ys[at]), r: 3, fill: ground.ranges[1] || !ground.feasible[at] ? shade(ground, at) : BLUE }) : []));
  byId("ground").replaceChildren(ground.counts ? groundImage(ground, axes) : "", ...axes.nodes, ...points, ground.curve ? curve(axes, ...ground.curve, { stroke: BLUE, "stroke-width": 2 }) : "");
  byId("key-ground").textContent = [
    ground.points && "small dots: points that were evaluated", ground.feasible.every(Boolean) || "grey: infeasible",
    ground.ranges[1] && `f runs from ${shortNumber(ground.heights[0], 3)} (light) to ${shortNumber(ground.heights[2], 3)} (dark)`,
  ].filter((words) => typeof words === "string").join("; ");
}

function star(x, y, radius) {
  const corner = (at) => [Math.sin((at * Math.PI) / 5), -Math.cos((at * Math.PI) / 5)].map((each) => each * radius * (at % 2 ? 0.45 : 1));
  return Array.from({ length: 10 }, (_, at) => `${x + corner(at)[0]},${y + corner(at)[1]}`).join(" ");
}

// `line` is an ancestry, as [frame, row]s.
function drawDots(members, line, chosen, choose) {
  const { across, up, box } = landscapeAxes;
  const place = (group, row) => (group.place[1][row] === null ? null : [across(group.place[0][row]), Math.max(Math.min(up(group.place[1][row]), box[3]), box[1])]);
  const trail = line.map(([frame, row]) => place(frame.population, row)).filter(Boolean).join(" ");
  const rows = members.number.map((_, row) => row).filter((row) => place(members, row));
  const marked = (row) => ({ class: isInfeasible(members, row) ? "infeasible" : "", onclick: () => choose(row) });
  byId("dots").replaceChildren(
    svg("polyline", { points: trail, fill: "none", stroke: RED, "stroke-width": 2.5 }),
    ...rows.map((row) => svg("circle", { cx: place(members, row)[0], cy: place(members, row)[1], r: 6.5, ...marked(row) })),
    ...rows.filter((row) => members.number[row] === members.best).map((row) => svg("polygon", { points: star(...place(members, row), 14), ...marked(row) })),
    ...rows.filter((row) => row === chosen).map((row) => svg("ellipse", { cx: place(members, row)[0], cy: place(members, row)[1], rx: 16, ry: 16 })),
  );
  byId("key-infeasible").hidden = !members.violation;
  byId("key-line").hidden = !line.length;
}

// Evenly spaced entries among the first `count` of each list, with the last of those.
function thinned(lists, count = lists.generation.length) {
  const most = Math.min(count, MOST_POINTS);
  const places = Array.from({ length: most }, (_, at) => Math.round((at * (count - 1)) / (most - 1 || 1)));
  return Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, places.map((at) => list[at])]));
}

// A band is the `low`, `best` and `high` of many runs. A lone run has only its `best`.
function bandAndLine(axes, { generation, low, best, high }, colour, kind) {
  const whole = low ? generation.map((_, at) => at).filter((at) => isDrawn(low[at]) && isDrawn(high[at])) : [];
  const edge = (values) => whole.map((at) => [axes.across(generation[at]), axes.up(values[at])]);
  return svg("g", { class: kind }, svg("polygon", { points: [...edge(low), ...edge(high).reverse()].join(" "), fill: colour, opacity: 0.22 }),
    curve(axes, generation, best, { stroke: colour, "stroke-width": 2, "stroke-dasharray": low ? "2 5" : "" }));
}

function changeMarks({ across, box: [left, top, right, bottom] }, changes) {
  const labelled = 3;
  return changes.map(([generation, words], at) => {
    const x = across(generation), isLeft = x < (left + right) / 2;
    const text = at < changes.length - labelled ? "" : label(x + (isLeft ? 5 : -5), bottom - 8 - 18 * (at % labelled), isLeft ? "start" : "end", words);
    return svg("g", { class: "change" }, svg("title", {}, words), svg("path", { d: `M${x},${top} V${bottom}` }), text);
  });
}

// The live lab adds runs that were `kept`, a `band` of seeds, and the `changes` of settings.
function drawCurves({ generation, best, mean, feasible }, now, { kept = [], band, changes = [] }) {
  const others = [...kept.flatMap((each) => each.curves), ...(band ? [thinned(band)] : [])];
  const [low, high] = extent([...best, ...others.flatMap((each) => [...each.best, ...(each.low ?? []), ...(each.high ?? [])])]);
  // One wild individual can take the mean so far that the best would be a flat line.
  const reach = 3 * Math.max(high - low, Math.abs(low), Math.abs(high)) || Infinity;
  const near = mean.map((value) => (low - reach <= value && value <= high + reach ? value : null));
  const last = Math.max(generation.at(-1), ...others.map((each) => each.generation.at(-1)), run.live ? 10 : 1);
  const bottom = byId("curves").viewBox.baseVal.height - 48;
  const axes = axesIn([36, 8, 615, bottom], [[generation[0], last], padded(extent([low, high, ...near].filter(Number.isFinite)))], ["generation", "f"], [], 1);
  const { across, up, box } = axes;
  const numbers = kept.map(({ curves: [own], name }) => (isDrawn(own.best.at(-1)) ? label(across(own.generation.at(-1)) + 3, up(own.best.at(-1)) + 5, "start", name, "font-size: 15px") : ""));
  byId("curves").replaceChildren(
    ...axes.nodes, ...others.map((each, at) => (band && at === others.length - 1 ? bandAndLine(axes, each, BLUE, "band") : bandAndLine(axes, each, GREY, "kept"))), ...numbers,
    curve(axes, generation, near, { stroke: RED, "stroke-dasharray": "7 6" }), curve(axes, generation, best.map((value, at) => (feasible[at] ? value : null)), { stroke: BLUE }),
    ...best.flatMap((value, at) => (value === null || feasible[at] ? [] : svg("circle", { cx: across(generation[at]), cy: up(value), r: 4, class: "infeasible" }))),
    ...changeMarks(axes, changes), svg("path", { d: `M${across(now)},${box[1]} V${box[3]}`, stroke: "#111", "stroke-width": 1.5 }),
  );
  byId("key-broken").hidden = feasible.every(Boolean);
  byId("key-mean").textContent = `mean f${run.frames[0].population.violation ? ", infeasible too" : ""}${near.some((value, at) => value !== mean[at]) ? ", where in range" : ""}`;
  byId("key-band").hidden = !band;
}
