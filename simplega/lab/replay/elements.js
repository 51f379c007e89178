"use strict";
// Making elements. All text goes in as text, never as markup.

const byId = (id) => document.getElementById(id);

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
// Halves cannot overflow when they are subtracted.
const scale = (from, to) => (value) => to[0] + ((value / 2 - from[0] / 2) / (from[1] / 2 - from[0] / 2 || 1)) * (to[1] - to[0]);

const MARKS = { m: "mate", n: "flip", s: "shifted" };

// `symbols` is a string, or a list of words, and `marks` has a letter for each. What has no mark is `unmarked`.
function chromosome(symbols, marks = "", unmarked = "") {
  const node = html("code", {}), gap = Array.isArray(symbols) ? " " : "", all = [...symbols];
  let at = 0;
  for (const stretch of marks.match(/(.)\1*/g) ?? []) {
    const kind = stretch[0] === "-" ? unmarked : MARKS[stretch[0]] ?? "";
    node.append(at ? gap : "", html("span", { class: kind }, all.slice(at, (at += stretch.length)).join(gap)));
  }
  node.append(all.slice(at).join(gap));
  return node;
}

const shortNumber = (value, digits = 4) => String(+value.toPrecision(digits)).replace(/^(-?\d{7,})$/, () => value.toExponential(digits - 1));
const label = (x, y, anchor, text, style = "") => svg("text", { x, y, "text-anchor": anchor, style }, text);

function drawTable(table, columns, rowClass = () => "") {
  const names = Object.keys(columns).filter((name) => columns[name]);
  const cell = (name, row) => html("td", { "data-column": name }, columns[name][row]);
  const rows = columns[names[0]].map((_, row) => html("tr", { class: rowClass(row) }, ...names.map((name) => cell(name, row))));
  table.replaceChildren(html("thead", {}, html("tr", {}, ...names.map((name) => html("th", { scope: "col" }, name)))), html("tbody", {}, ...rows));
}

// A few short strings grow to fill their pane, so that they can be read from the back of a room.
function fillPane(table) {
  const pane = table.parentElement;
  table.style.fontSize = "";
  const room = Math.min((pane.clientWidth - 24) / table.offsetWidth, (pane.clientHeight - 24) / table.offsetHeight);
  if (room > 1) table.style.fontSize = `${Math.min(room, 2.6)}em`;
}

const isInfeasible = (members, row) => Boolean(members.violation) && members.violation[row] !== "0";

// Scrolls the node's own pane, and not the page, if the node is out of sight.
function reveal(node) {
  const pane = node.closest(".scroller"), outer = pane.getBoundingClientRect(), inner = node.getBoundingClientRect();
  if (inner.top < outer.top + inner.height || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 2;
  if (inner.left < outer.left || inner.right > outer.right) pane.scrollLeft += inner.left - outer.left - outer.width / 2;
}
