// The wheel, the landscape, the tour and the curves.

function drawWheel({ wheel, parents }) {
  const RADIUS = 92;
  const point = (turns, radius) => [radius * Math.sin(2 * Math.PI * turns), -radius * Math.cos(2 * Math.PI * turns)];
  const slices = wheel.chances.map((chance, row) => ({ chance, copies: wheel.copies[row], label: String(parents.number[row]) }));
  const others = parents.size - slices.length;
  if (others) {
    const chance = Math.max(1 - wheel.chances.reduce((sum, each) => sum + each), 0);
    slices.push({ chance, copies: 0, label: `the other ${others}`, isRest: true });
  }
  const shapes = [], marks = [];
  let start = 0;
  for (const { chance, copies, label, isRest } of slices) {
    const middle = start + chance / 2, end = start + chance;
    // Two arcs, since one whose ends meet is drawn as nothing, or as everything.
    const arc = (to) => `A${RADIUS},${RADIUS} 0 0 1 ${point(to, RADIUS)}`;
    const d = `M0,0 L${point(start, RADIUS)} ${arc(middle)} ${arc(end)} Z`;
    const fill = isRest ? "#fbe7bd" : copies ? "#56b4e9" : "#d8d8d8";
    if (chance > 1e-5) shapes.push(svg("path", { d, fill, stroke: "#fff", "stroke-width": Math.min(0.8, 60 * chance) }));
    if (chance > 0.022 || isRest) {
      const [x, y] = point(middle, RADIUS + 11);
      const style = isRest ? `text-anchor: ${x < 0 ? "end" : "start"}` : "";
      marks.push(svg("text", { x, y, style }, label), isRest ? svg("text", { x, y: y + 16, style }, `${wheel.otherCopies} picks`) : "");
    }
    for (let copy = 0; copy < copies; copy++) {
      const [cx, cy] = point(middle, RADIUS - 8 - copy * Math.min(7, 78 / copies));
      marks.push(svg("circle", { cx, cy, r: Math.min(3, 1.2 + 60 * chance, 39 / copies), fill: "#111" }));
    }
    start = end;
  }
  byId("wheel").replaceChildren(...shapes, ...marks);
  byId("wheel-caption").textContent = wheel.caption;
}

function star(x, y, radius) {
  const corner = (at) => [Math.sin((at * Math.PI) / 5), -Math.cos((at * Math.PI) / 5)].map((each) => each * radius * (at % 2 ? 0.45 : 1));
  return Array.from({ length: 10 }, (_, at) => `${x + corner(at)[0]},${y + corner(at)[1]}`).join(" ");
}

// `line` is an ancestry, as [frame, row]s.
function drawLandscape(picture, members, line, chosen, choose) {
  const { box, x, y, logs } = picture;
  const axis = (log, from, to) => (log ? (value) => scale(from.map(Math.log), to)(Math.log(value)) : scale(from, to));
  const across = axis(logs[0], x, [640 * box[0], 640 * box[2]]), up = axis(logs[1], y, [360 * (1 - box[1]), 360 * (1 - box[3])]);
  const place = (group, row) => (group.place[1][row] === null ? null : [across(group.place[0][row]), up(group.place[1][row])]);
  const trail = line.map(([frame, row]) => place(frame.population, row)).filter(Boolean).join(" ");
  const rows = members.number.map((_, row) => row).filter((row) => place(members, row));
  const dots = rows.map((row) => {
    const [cx, cy] = place(members, row);
    return svg("circle", { cx, cy, r: 6.5, class: isInfeasible(members, row) ? "infeasible" : "", onclick: () => choose(row) });
  });
  const best = rows.filter((row) => members.number[row] === members.best);
  byId("dots").replaceChildren(
    svg("polyline", { points: trail, fill: "none", stroke: "#d55e00", "stroke-width": 2.5 }), ...dots,
    ...best.map((row) => svg("polygon", { points: star(...place(members, row), 14), class: isInfeasible(members, row) ? "infeasible" : "", onclick: () => choose(row) })),
    ...rows.filter((row) => row === chosen).map((row) => svg("ellipse", { cx: place(members, row)[0], cy: place(members, row)[1], rx: 16, ry: 16 })),
  );
  byId("key-infeasible").hidden = !members.violation;
  byId("key-line").hidden = !line.length;
}

// The chosen individual's tour, or else the generation's best. Both axes have one scale.
function drawTour(cities, frame, chosen) {
  const best = frame.population.best ?? 1, number = frame.tours[chosen] ? chosen : best;
  const [xs, ys] = [0, 1].map((axis) => cities.map((city) => city[axis]));
  const extent = (values) => Math.max(...values) - Math.min(...values), middle = (values) => Math.min(...values) + extent(values) / 2;
  const zoom = 1 / (Math.max(extent(xs) / 610, extent(ys) / 350) || 1), centre = [middle(xs), middle(ys)];
  const places = cities.map(([x, y]) => [320 + zoom * (x - centre[0]), 190 - zoom * (y - centre[1])]);
  const points = frame.tours[number].map((city) => places[city]).join(" ");
  byId("tour").replaceChildren(
    svg("polygon", { points, fill: "none", stroke: "#0072b2", "stroke-width": 2 }),
    ...places.map(([cx, cy]) => svg("circle", { cx, cy, r: places.length < 100 ? 4.5 : 2.5, fill: "#e69f00", stroke: "#111" })),
  );
  byId("tour-caption").textContent = `The tour of individual ${number}${number === best ? ", the best" : ""} in generation ${frame.number}.`;
}

// Heights run from 0 to 1. Returns a function that moves the marker to a generation.
function drawCurves({ generation, best, mean, feasible, ends }) {
  const left = 22 + 10.5 * Math.max(...ends.map((text) => text.length));
  const across = scale([generation[0], generation.at(-1)], [left, 625]), up = scale([0, 1], [150, 40]);
  const line = (curve, style, wanted = () => true) => {
    const isDrawn = (at) => curve[at] !== null && curve[at] !== undefined && wanted(at);
    const d = curve.map((height, at) => (isDrawn(at) ? `${isDrawn(at - 1) ? "L" : "M"}${across(generation[at])},${up(height)}h0` : "")).join("");
    return svg("path", { d, fill: "none", "stroke-width": 2.5, "stroke-linecap": "round", ...style });
  };
  const label = (x, y, anchor, text, style = "") => svg("text", { x, y, "text-anchor": anchor, style }, text);
  const broken = best.flatMap((height, at) => (height === null || feasible[at] ? [] : svg("circle", { cx: across(generation[at]), cy: up(height), r: 4, class: "infeasible" })));
  const marker = svg("line", { y1: 32, y2: 157, stroke: "#111", "stroke-width": 2 });
  byId("curves").replaceChildren(
    svg("path", { d: `M${left},32 V157 H625`, fill: "none", stroke: "#595959" }),
    line(mean, { stroke: "#d55e00", "stroke-dasharray": "7 6" }), line(best, { stroke: "#0072b2" }, (at) => feasible[at]), ...broken,
    label(left - 8, 46, "end", ends[1]), label(left - 8, 156, "end", ends[0]),
    label(left, 180, "middle", String(generation[0])), label(365, 180, "middle", "generation"), label(635, 180, "end", String(generation.at(-1))),
    label(110, 20, "start", "\u2501\u2501 best f", "fill: #0072b2"), label(240, 20, "start", "\u254d\u254d mean f", "fill: #b34700"),
    label(380, 20, "start", broken.length ? "\u25cb best f, but infeasible" : "", "fill: #0072b2"), marker,
  );
  return (number) => fill(marker, { x1: across(number), x2: across(number) }, []);
}
