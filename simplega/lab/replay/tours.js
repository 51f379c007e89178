// Tours on their map, side by side.

const MOST_LABELS = 40, MAP = [420, 290];

// Both axes have one scale.
function placesOn(cities) {
  const ranges = [0, 1].map((axis) => extent(cities.map((city) => city[axis])));
  const zoom = 1 / (Math.max(...ranges.map(([low, high], axis) => (high - low) / (MAP[axis] - 56))) || 1);
  return cities.map((city) => city.map((value, axis) => MAP[axis] / 2 + (axis ? -zoom : zoom) * (value - (ranges[axis][0] + ranges[axis][1]) / 2)));
}

const joinsOf = (tour) => tour.map((city, at) => [city, tour[(at + 1) % tour.length]]);
const joinName = (join) => String([...join].sort());

function arrow([x1, y1], [x2, y2]) {
  const transform = `translate(${(x1 + x2) / 2} ${(y1 + y2) / 2}) rotate(${(Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI})`;
  return svg("path", { d: "M6,0 L-5,5 L-5,-5 Z", transform });
}

// A label stands on the side away from the city's nearest neighbour.
function cityLabel(places, city, text) {
  const [x, y] = places[city], distance = (other) => Math.hypot(other[0] - x, other[1] - y) || Infinity;
  const nearest = places.reduce((one, other) => (distance(other) < distance(one) ? other : one));
  const away = [(x - nearest[0]) / distance(nearest), (y - nearest[1]) / distance(nearest)];
  return svg("text", { x: x + 17 * away[0], y: y + 15 * away[1] }, text);
}

// `kindOf` gives the class of a join.
function tourPicture(tour, kindOf) {
  const places = placesOn(run.cities), isFew = places.length <= MOST_LABELS;
  const joins = joinsOf(tour).map((join, at) => {
    const [from, to] = join.map((city) => places[city]);
    return svg("g", { class: `join ${kindOf(joinName(join))}`, "data-join": join },
      svg("line", { x1: from[0], y1: from[1], x2: to[0], y2: to[1] }), isFew || !at ? arrow(from, to) : "");
  });
  const [x, y] = places[tour[0]], name = (city) => (run.cityNames ? `${city} ${run.cityNames[city]}` : String(city));
  return svg("svg", { viewBox: `0 0 ${MAP.join(" ")}`, class: "tour", role: "img", "aria-label": `The tour ${tour.join(" ")}` }, ...joins,
    ...places.map(([cx, cy]) => svg("circle", { cx, cy, r: isFew ? 4.5 : 2.5 })), svg("rect", { x: x - 7, y: y - 7, width: 14, height: 14 }),
    ...(isFew ? places.map((_, city) => cityLabel(places, city, name(city))) : []));
}

// `tours` are [heading, order]s: one alone; or one before an operator, any mate, and the outcome.
function drawTours(tours) {
  const joins = tours.map(([, tour]) => new Set(joinsOf(tour ?? []).map(joinName))), last = tours.length - 1;
  const kinds = (at) => (join) => {
    if (at === last) return joins[0].has(join) ? "" : last > 1 && joins[1].has(join) ? "from-mate" : "new";
    return at ? (joins[last].has(join) && !joins[0].has(join) ? "from-mate" : "") : joins[last].has(join) ? "" : "lost";
  };
  byId("family").replaceChildren(...tours.map(([heading, tour], at) => html("figure", {}, html("figcaption", {}, heading),
    tour ? tourPicture(tour, kinds(at)) : html("p", {}, "The page holds only the first tours of so large a table."))));
  byId("family-key").hidden = !last;
}
