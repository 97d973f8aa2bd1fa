// DU against evidence: every rule of the run as shaded cells, and the table's rules as marks.

const MARGIN = { top: 22, right: 12, bottom: 40, left: 46 };
const CROWD_SHADES = 6;
const REACH = 14;

/** Round values between two others. On a logarithmic axis the positions are powers of ten. */
function ticks(low, high, count, log) {
  const values = [];
  if (log && high - low > 0.7) {
    const multiples = high - low > 3 ? [1] : [1, 2, 5];
    for (let power = Math.floor(low); power <= high; power++)
      values.push(...multiples.map((each) => each * 10 ** power));
  } else {
    const [from, to] = log ? [10 ** low, 10 ** high] : [low, high];
    const unit = 10 ** Math.floor(Math.log10((to - from) / count));
    const step = unit * [1, 2, 5, 10].find((each) => (to - from) / (each * unit) <= count);
    for (let place = 0; place <= count; place++) values.push((Math.ceil(from / step) + place) * step + 0);
  }
  return values
    .map((value) => ({
      at: log ? Math.log10(value) : value,
      text: value.toLocaleString("en-US", { maximumSignificantDigits: 6 }),
    }))
    .filter(({ at }) => at >= low && at <= high);
}

function axis({ name, bins, log }, from, to) {
  let [low, high] = [bins[0][0], bins.at(-1)[1]];
  if (name === "du") low = Math.min(low, 0);
  const room = (high - low) * 0.015;
  [low, high] = [low - room, high + room];
  const count = Math.max(Math.floor(Math.abs(to - from) / 50), 3);
  return { place: (value) => from + ((value - low) / (high - low)) * (to - from), ticks: ticks(low, high, count, log) };
}

/** Within a band a rule's height comes from its id, so that it stays put. */
function position(rule, { name, log, banded, bins }) {
  const value = log ? Math.log10(score(rule, name)) : score(rule, name);
  if (!banded) return value;
  return value + (parseInt(rule.id.slice(0, 4), 16) / 0xffff - 0.5) * (bins[0][1] - bins[0][0]) * 0.9;
}

function crowdPaths(x, y) {
  const { cells } = data.plot;
  const top = Math.log(Math.max(...cells.map(([, , count]) => count)) + 1);
  const outlines = Array(CROWD_SHADES).fill("");
  for (const [column, row, count] of cells) {
    const [left, right] = data.plot.x.bins[column].map(x.place);
    const [bottom, upper] = data.plot.y.bins[row].map(y.place);
    outlines[Math.floor((CROWD_SHADES * Math.log(count)) / top)] += `M${left} ${bottom}H${right}V${upper}H${left}Z`;
  }
  return outlines.map((d, shade) => svg("path", { d, class: "crowd", "fill-opacity": 0.13 + 0.1 * shade }));
}

function frameNodes(plot, x, y, width, height) {
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const bar = data.plot.solidFrom === null ? NaN : x.place(data.plot.solidFrom);
  const titled = (text, { log }) => text + (log ? " (logarithmic)" : "");
  return [
    y.ticks.map(({ at, text }) => [
      svg("path", { d: `M${MARGIN.left} ${y.place(at)}H${right}`, class: "grid" }),
      svg("text", { x: MARGIN.left - 6, y: y.place(at) + 4, "text-anchor": "end" }, text),
    ]),
    x.ticks.map(({ at, text }) => [
      svg("path", { d: `M${x.place(at)} ${MARGIN.top}V${bottom + 4}`, class: "grid" }),
      svg("text", { x: x.place(at), y: bottom + 18, "text-anchor": "middle" }, text),
    ]),
    svg(
      "text",
      { x: right, y: height - 4, "text-anchor": "end", class: "title" },
      `${titled(plot.dataset.across, data.plot.x)} →`,
    ),
    svg("text", { x: 0, y: 12, class: "title" }, `↑ ${titled(plot.dataset.up, data.plot.y)}`),
    rules.length < data.total && crowdPaths(x, y),
    bar > MARGIN.left && bar < right && svg("path", { d: `M${bar} ${MARGIN.top}V${bottom}`, class: "bar" }),
  ];
}

function setUpPlot() {
  const plot = byId("plot");
  if (!plot) return;
  const [marks, ring] = [svg("g"), svg("circle", { r: 8, class: "ring" })];
  let pointOf, marked;

  function drawMarks() {
    if (marked === state.matching) return;
    marked = state.matching;
    const [size, outlines] = [marked.length > 500 ? 2 : 3.5, { solid: "", weak: "" }];
    for (const rule of marked.filter((each) => pointOf.has(each))) {
      const [x, y] = pointOf.get(rule);
      if (rule.solid) outlines.solid += `M${x - size} ${y}a${size} ${size} 0 1 0 0 -.01Z`;
      else outlines.weak += `M${x - size} ${y - size}l${2 * size} ${2 * size}m0 ${-2 * size}l${-2 * size} ${2 * size}`;
    }
    marks.classList.toggle("many", size === 2);
    marks.replaceChildren(
      ...["weak", "solid"].map((kind) => svg("path", { d: outlines[kind], class: `mark ${kind}` })),
    );
  }

  function drawRing() {
    const [cx, cy] = pointOf.get(state.selected) ?? [-99, -99];
    filled(ring, { cx, cy }, []);
  }

  function draw() {
    const width = plot.clientWidth;
    const height = Math.round(Math.min(Math.max(width * 0.68, 280), 420));
    const x = axis(data.plot.x, MARGIN.left, width - MARGIN.right);
    const y = axis(data.plot.y, height - MARGIN.bottom, MARGIN.top);
    const points = rules.map((rule) => [
      rule,
      [x.place(position(rule, data.plot.x)), y.place(position(rule, data.plot.y))],
    ]);
    pointOf = new Map(points.filter(([, point]) => point.every(Number.isFinite)));
    marked = null;
    plot.replaceChildren();
    filled(plot, { height }, [...frameNodes(plot, x, y, width, height), marks, ring]);
    drawMarks();
    drawRing();
  }

  function nearest({ clientX, clientY }) {
    const { left, top } = plot.getBoundingClientRect();
    let [best, least] = [null, REACH];
    for (const rule of state.matching) {
      const [x, y] = pointOf.get(rule) ?? [];
      const away = Math.hypot(left + x - clientX, top + y - clientY);
      if (away < least) [best, least] = [rule, away];
    }
    return best;
  }

  plot.addEventListener("pointermove", (event) => {
    const rule = nearest(event);
    plot.classList.toggle("pointing", Boolean(rule));
    byId("plot-hint").textContent = rule ? `${number(rule.rank)}. ${ruleText(rule)}` : "";
  });
  plot.addEventListener("click", (event) => nearest(event) && reveal(nearest(event)));
  onWidth(plot.parentElement, draw);
  on("list", drawMarks);
  on("selection", drawRing);
}
