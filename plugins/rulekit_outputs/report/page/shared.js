// The data, the page's state, and the helpers that the other scripts share. They all run as one module.
// Users' text only ever reaches the page as text nodes and attribute values.

const data = JSON.parse(document.getElementById("data").textContent);
const { items, pool, rules } = data;
const narrow = matchMedia("(max-width: 1000px)");

const state = {
  words: [],
  concept: "",
  verdict: "",
  solidOnly: false,
  fold: true,
  link: null, // a cell of the map: { from, to, count }
  sort: { key: "rank", descending: false },
  matching: rules, // all that pass the filters
  listed: rules, // the same in the table's order, without folded mirror images
  twoWay: new Set(), // listed rules that stand for their mirror image too
  page: 0,
  selected: null,
};

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en-US");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** NaN where undefined. Infinite scores arrive as text. */
const score = (rule, name) => Number(rule.scores[data.columns.indexOf(name)] ?? NaN);

const sideText = (side) => side.map((item) => items[item].label).join(", ") || "{}";
const ruleText = (rule) => `${sideText(rule.x)} → ${sideText(rule.y)}`;

/** Items are set apart by a sign of their own, because a label may hold a comma. */
function ruleNodes(rule, arrow = "→") {
  const side = (codes) =>
    codes.length
      ? codes.map((code, place) => [
          place > 0 && html("span", { class: "and" }, " + "),
          html("bdi", {}, items[code].label),
        ])
      : ["{}"];
  return [...side(rule.x), html("span", { class: "arrow" }, ` ${arrow}\u00a0`), ...side(rule.y)];
}

function badges(rule) {
  return [
    rule.solid && html("span", { class: "badge solid" }, "solid"),
    rule.verdict && html("span", { class: "badge verdict" }, rule.verdict),
  ];
}

const listeners = { list: [], selection: [] };
const on = (change, listener) => listeners[change].push(listener);
const announce = (change) => listeners[change].forEach((listener) => listener());

/** Calls `draw` now and whenever the element's width changes. */
function onWidth(element, draw) {
  let drawnAt = 0;
  new ResizeObserver(() => {
    if (element.clientWidth !== drawnAt) requestAnimationFrame(draw);
    drawnAt = element.clientWidth;
  }).observe(element);
  draw();
}
