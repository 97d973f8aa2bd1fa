// A study's best rules, followed through its runs: as lines, and as a table of ranks.

const SWEEP = { height: 340, top: 46, left: 56, lane: 34, leastStep: 54 };

function sweepLeaders() {
  const { leaders, ranks } = data.sweep;
  const typical = (id) => ranks[id].reduce((sum, rank) => sum + Math.log(rank || 1e8), 0);
  return Object.keys(leaders).sort((a, b) => typical(a) - typical(b));
}

/** Returns each rule's line by id. Ranks are on a logarithmic scale, above a lane for runs that lack the rule. */
function drawSweepChart(chart, ids) {
  const { runs, ranks, lead, leaders } = data.sweep;
  const width = Math.max(chart.parentElement.clientWidth, SWEEP.left + runs.length * SWEEP.leastStep);
  const worst = ids.reduce((most, id) => Math.max(most, ...ranks[id]), lead);
  const floor = SWEEP.height - 10;
  const x = (run) => SWEEP.left + ((run + 0.5) * (width - SWEEP.left)) / runs.length;
  const y = (rank) =>
    rank ? SWEEP.top + (Math.log(rank) / Math.log(worst)) * (floor - SWEEP.lane - SWEEP.top) : floor;
  const levels = [...ticks(0, Math.log10(worst), 6, true).map(({ at, text }) => [10 ** at, text]), [0, "absent"]];
  const lines = new Map(
    ids.map((id) => [
      id,
      svg(
        "g",
        { class: "course" },
        svg("title", {}, leaders[id]),
        svg("polyline", { points: ranks[id].map((rank, run) => `${x(run)},${y(rank)}`).join(" ") }),
        ranks[id].map((rank, run) => svg("circle", { cx: x(run), cy: y(rank), r: 3 })),
      ),
    ]),
  );
  chart.replaceChildren();
  filled(chart, { width, height: SWEEP.height }, [
    levels.map(([rank, text]) => [
      svg("path", { d: `M${SWEEP.left} ${y(rank)}H${width}`, class: "grid" }),
      svg("text", { x: SWEEP.left - 8, y: y(rank) + 4, "text-anchor": "end" }, text),
    ]),
    svg("text", { x: SWEEP.left - 8, y: 14, "text-anchor": "end", class: "title" }, "Rank"),
    runs.map((run, place) => svg("text", { x: x(place), y: 14, "text-anchor": "middle", class: "title" }, run.name)),
    runs.map((run, place) => {
      const text = Object.values(run.settings).join(" · ");
      return text.length * 7 < x(1) - x(0) && svg("text", { x: x(place), y: 30, "text-anchor": "middle" }, text);
    }),
    [...lines.values()],
  ]);
  return lines;
}

/** A measure's name with its parameters is one long word. */
const breakable = (text) => text.split(/(?<=[:,])/).map((part) => [part, html("wbr")]);

function sweepRow(id, rule) {
  const { leaders, ranks, lead } = data.sweep;
  const name = rule
    ? html("button", { type: "button", class: "link" }, leaders[id])
    : html("span", { tabindex: 0 }, leaders[id]);
  if (rule) name.addEventListener("click", () => reveal(rule));
  const cell = (rank) =>
    html("td", { class: rank && rank <= lead ? "number leading" : "number" }, rank ? number(rank) : "absent");
  return html("tr", {}, html("th", { scope: "row" }, name), ranks[id].map(cell));
}

function setUpSweep() {
  if (!data.sweep) return;
  const [chart, ids] = [byId("sweep-chart"), sweepLeaders()];
  const held = new Map(rules.map((rule) => [rule.id, rule]));
  const rows = new Map(ids.map((id) => [id, sweepRow(id, held.get(id))]));
  let lines,
    lit = ids[0];

  function light(id) {
    lit = id;
    for (const group of [lines, rows]) for (const [each, node] of group) node.classList.toggle("lit", each === id);
    if (lines.has(id)) chart.append(lines.get(id));
  }

  const heading = (run) =>
    html(
      "th",
      { scope: "col", class: "number" },
      run.name,
      Object.entries(run.settings).map(([name, value]) => html("small", {}, breakable(`${name}: ${value}`))),
    );
  byId("sweep").append(
    html("thead", {}, html("tr", {}, html("th", { scope: "col" }, "Rule"), data.sweep.runs.map(heading))),
    html("tbody", {}, [...rows.values()]),
  );
  for (const [id, row] of rows)
    for (const event of ["pointerenter", "focusin"]) row.addEventListener(event, () => light(id));
  onWidth(chart.parentElement, () => {
    lines = drawSweepChart(chart, ids);
    light(lit);
  });
  on("selection", () => rows.has(state.selected?.id) && light(state.selected.id));
}
