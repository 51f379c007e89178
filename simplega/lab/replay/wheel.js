// The wheel of chances.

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
