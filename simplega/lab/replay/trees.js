// Programs as trees. `nodes` are [label, arity] in prefix order, and `marks` has a letter for each.

const NODE_KINDS = { m: "from-mate", n: "new", l: "lost" };
const LEVEL = 34, CHARACTER = 8.5;

// Each subtree gets a strip as wide as it needs, and its root stands over its arguments.
function layOut(nodes) {
  const placed = [];
  function place(left, depth) {
    const [label, arity] = nodes[placed.length];
    const node = { label, depth, width: Math.max(label.length * CHARACTER + 10, 22), children: [] };
    placed.push(node);
    node.right = left;
    for (let argument = 0; argument < arity; argument++) {
      node.children.push(place(node.right, depth + 1));
      node.right = node.children.at(-1).right;
    }
    const middle = arity ? (node.children[0].x + node.children.at(-1).x) / 2 : left;
    node.x = Math.max(middle, left + node.width / 2 + 3);
    node.right = Math.max(node.right, node.x + node.width / 2 + 3);
    return node;
  }
  place(0, 0);
  return placed;
}

function treePicture(nodes, marks) {
  const placed = layOut(nodes), y = (node) => 14 + LEVEL * node.depth;
  const width = placed[0].right, height = Math.max(...placed.map(y)) + 14;
  const edges = placed.flatMap((node) => node.children.map((child) => svg("line", { x1: node.x, y1: y(node), x2: child.x, y2: y(child) })));
  const boxes = placed.map((node, at) => svg("g", { class: `node ${NODE_KINDS[marks[at]] ?? ""}` },
    svg("rect", { x: node.x - node.width / 2, y: y(node) - 11, width: node.width, height: 22, rx: marks[at] === "m" ? 0 : 9 }),
    svg("text", { x: node.x, y: y(node) }, node.label)));
  // It shrinks to fit while it can still be read, and scrolls after that.
  const style = `min-width: ${0.62 * width}px; min-height: ${0.62 * height}px; max-width: ${1.5 * width}px; max-height: ${1.5 * height}px`;
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, class: "tree", role: "img", "aria-label": "The program as a tree", style }, ...edges, ...boxes);
}

// `family` is an individual, and then its parents if it was bred in this generation.
function drawFamily(frame, family, name) {
  const [own, ...parents] = family;
  const panes = [...parents, own].map(({ program, marks, parent }) => {
    const { text, size, nodes } = frame.programs[program];
    const heading = `${parent ? `Parent ${parent}` : name}, ${size} ${size === 1 ? "node" : "nodes"}`;
    return html("figure", {}, html("figcaption", {}, heading),
      html("div", { class: "scroller", tabindex: 0, role: "region", "aria-label": heading },
        nodes ? treePicture(nodes, marks) : html("p", {}, "It is too large to draw."), html("code", {}, text)));
  });
  byId("family").replaceChildren(...panes);
  panes.flatMap((pane) => pane.querySelector(".from-mate, .lost, .new") ?? []).forEach(reveal);
  byId("family-key").hidden = !parents.length;
}
