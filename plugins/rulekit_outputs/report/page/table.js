// The ranked table, a page at a time.

const PAGE_ROWS = 15;
const table = byId("table");
const headers = [...table.tHead.rows[0].cells];
const rowOf = new Map();

function scoreCell(rule, header) {
  const name = header.dataset.key.slice("score:".length);
  const text = pool[rule.shown[data.columns.indexOf(name)]];
  const cell = html("td", { class: "number", "data-label": header.textContent.trim() }, text || "–");
  if (name === "du" && text) {
    cell.classList.add("meter");
    cell.style.setProperty("--share", score(rule, name));
  }
  return cell;
}

/** A root that was only added above the real ones has no name worth showing, so the two branches stand for it. */
function meetNode(rule) {
  const [, [from] = [], [to] = []] = pool[rule.tree] ?? [];
  if (pool[rule.meet] !== data.addedRoot)
    return pool[rule.meet] && html("span", {}, "meet at ", html("bdi", {}, pool[rule.meet]));
  return html(
    "span",
    {},
    from && to ? [html("bdi", {}, from[0]), " ↔ ", html("bdi", {}, to[0])] : "meet only at the top",
  );
}

function ruleRow(rule) {
  const name = ruleNodes(rule, state.twoWay.has(rule) ? "⇄" : "→");
  const row = html(
    "tr",
    { class: "rule", "data-id": rule.id },
    html("td", { class: "number rank" }, number(rule.rank)),
    html(
      "td",
      { class: "sides" },
      html("button", { type: "button" }, name),
      html("small", {}, badges(rule), meetNode(rule)),
    ),
    headers.slice(2).map((header) => scoreCell(rule, header)),
  );
  row.addEventListener("click", () => {
    select(narrow.matches && state.selected === rule ? null : rule);
    row.scrollIntoView({ block: "nearest" }); // an explanation that closed above it may have pulled it out of sight
  });
  row.style.setProperty("--rank-length", number(rule.rank).length);
  rowOf.set(rule, row);
  return row;
}

function statusText() {
  const { matching, listed, link } = state;
  const partial = rules.length < data.total;
  const whole = partial ? `the ${number(rules.length)} rules in this file` : plural(rules.length, "rule");
  let text = `${number(matching.length)} of ${whole}`;
  if (!isFiltered()) text = partial ? `${number(rules.length)} of the ${number(data.total)} rules` : whole;
  if (link) {
    const noun = data.map.solidOnly ? "solid rule" : "rule";
    text = `${data.map.names[link.from]} → ${data.map.names[link.to]}: ${number(matching.length)} of its ${plural(link.count, noun)}`;
  }
  return text + (listed.length < matching.length ? `, on ${plural(listed.length, "line")}` : "");
}

function drawTable() {
  const { listed, page, sort } = state;
  const pages = Math.max(Math.ceil(listed.length / PAGE_ROWS), 1);
  const nothing = rules.length ? "No rule in this file matches." : "There are no rules.";
  rowOf.clear();
  table.tBodies[0].replaceChildren(...listed.slice(page * PAGE_ROWS, (page + 1) * PAGE_ROWS).map(ruleRow));
  if (!listed.length)
    table.tBodies[0].append(html("tr", {}, html("td", { class: "empty", colspan: headers.length }, nothing)));
  for (const header of headers) {
    if (header.dataset.key === sort.key) header.setAttribute("aria-sort", sort.descending ? "descending" : "ascending");
    else header.removeAttribute("aria-sort");
  }
  byId("sort").value = sort.key;
  byId("status").textContent = statusText();
  byId("clear").hidden = !isFiltered();
  byId("page").textContent = `Page ${number(page + 1)} of ${number(pages)}`;
  // Not `disabled`, which would drop the keyboard's focus.
  byId("previous").setAttribute("aria-disabled", page === 0);
  byId("next").setAttribute("aria-disabled", page === pages - 1);
}

/** Only one row is a tab stop; the arrow keys do the rest. */
function markSelection() {
  const current = selectedRow();
  const stop = current ?? table.tBodies[0].rows[0];
  for (const row of rowOf.values()) {
    row.classList.toggle("selected", row === current);
    row.querySelector("button").setAttribute("aria-pressed", row === current);
    row.querySelector("button").tabIndex = row === stop ? 0 : -1;
  }
}

const selectedRow = () => rowOf.get(state.selected) ?? rowOf.get(state.selected?.mirror);

function turnTo(page) {
  if (page < 0 || page * PAGE_ROWS >= state.listed.length || page === state.page) return;
  state.page = page;
  announce("list");
}

function select(rule) {
  state.selected = rule;
  const line = state.listed.includes(rule) ? rule : rule?.mirror;
  turnTo(Math.floor(state.listed.indexOf(line) / PAGE_ROWS));
  announce("selection");
}

/** For a rule that was picked outside the table. */
function reveal(rule) {
  if (!state.matching.includes(rule)) clearFilters();
  select(rule);
  selectedRow().querySelector("button").focus({ preventScroll: true });
  selectedRow().scrollIntoView({ block: narrow.matches ? "start" : "center" });
}

function sortBy(header, again) {
  const descending = again ? !state.sort.descending : "highFirst" in header.dataset;
  state.sort = { key: header.dataset.key, descending };
  refresh();
}

function moveSelection(event) {
  const place = state.listed.findIndex((rule) => rowOf.get(rule)?.contains(event.target));
  const last = state.listed.length - 1;
  const moves = { ArrowDown: 1, ArrowUp: -1, PageDown: PAGE_ROWS, PageUp: -PAGE_ROWS, Home: -last, End: last };
  if (place < 0 || !(event.key in moves)) return;
  event.preventDefault();
  select(state.listed[Math.min(Math.max(place + moves[event.key], 0), last)]);
  selectedRow().querySelector("button").focus();
}

function setUpTable() {
  on("list", drawTable);
  on("selection", markSelection);
  for (const header of headers)
    header.addEventListener("click", () => sortBy(header, state.sort.key === header.dataset.key));
  byId("sort").addEventListener("input", ({ target }) =>
    sortBy(headers.find((each) => each.dataset.key === target.value)),
  );
  for (const [id, step] of [
    ["previous", -1],
    ["next", 1],
  ]) {
    byId(id).addEventListener("click", () => {
      turnTo(state.page + step);
      select(narrow.matches ? null : (state.listed[state.page * PAGE_ROWS] ?? null));
      table.scrollIntoView({ block: narrow.matches ? "start" : "nearest" });
    });
  }
  table.addEventListener("keydown", moveSelection);
}
