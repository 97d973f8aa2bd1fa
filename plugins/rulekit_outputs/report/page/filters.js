// Which rules the table lists, and in what order.

const MOST_SUGGESTIONS = 60;
const conceptNames = data.concepts.map((concept) => folded(concept.label));

function searchText(rule) {
  rule.searchText ??= folded(
    [...rule.x, ...rule.y].map((code) => `${items[code].label}\n${items[code].text}`).join("\n") +
      `\n${pool[rule.meet]}\n${rule.verdict ?? ""}`,
  );
  return rule.searchText;
}

/** For each item, whether it lies under the concept of that name, or else under one whose name holds the text. */
function itemsUnder(name) {
  const exact = conceptNames.includes(name);
  const under = [];
  data.concepts.forEach(({ parents }, place) => {
    const named = exact ? conceptNames[place] === name : conceptNames[place].includes(name);
    under.push(named || parents.some((parent) => under[parent]));
  });
  return items.map((item) => under[item.concept]);
}

function links(rule, { from, to }) {
  const touches = (side, branch) => side.some((code) => items[code].branches & (1 << branch));
  return (rule.solid || !data.map.solidOnly) && touches(rule.x, from) && touches(rule.y, to);
}

function matchingRules() {
  const wanted = state.concept && itemsUnder(state.concept);
  const found = (rule, word) => searchText(rule).includes(word) || (word.length >= 8 && rule.id.startsWith(word));
  return rules.filter(
    (rule) =>
      (!state.solidOnly || rule.solid) &&
      (!state.verdict || (rule.verdict ?? "none") === state.verdict) &&
      (!state.link || links(rule, state.link)) &&
      (!wanted || [...rule.x, ...rule.y].some((code) => wanted[code])) &&
      state.words.every((word) => found(rule, word)),
  );
}

/** Undefined values go last in both directions, and ties keep their ranks' order. */
function sorted(list) {
  const { key, descending } = state.sort;
  const sign = descending ? -1 : 1;
  if (key === "rule") {
    const { compare } = new Intl.Collator();
    return list
      .map((rule) => [ruleText(rule), rule])
      .sort(([a], [b]) => sign * compare(a, b))
      .map(([, rule]) => rule);
  }
  const value = key === "rank" ? (rule) => rule.rank : (rule) => score(rule, key.slice("score:".length));
  return list
    .map((rule) => [value(rule), rule])
    .sort(([a], [b]) => Number.isNaN(a) - Number.isNaN(b) || sign * ((a > b) - (a < b)))
    .map(([, rule]) => rule);
}

function refresh() {
  state.matching = matchingRules();
  const present = new Set(state.matching);
  state.listed = [];
  state.twoWay = new Set();
  const shown = new Set();
  for (const rule of sorted(state.matching)) {
    if (state.fold && present.has(rule.mirror) && shown.has(rule.mirror)) state.twoWay.add(rule.mirror);
    else shown.add(rule);
  }
  state.listed = [...shown];
  state.page = 0;
  // On a narrow screen the explanation opens inside the table, so it waits to be asked for.
  state.selected = narrow.matches ? null : (state.listed[0] ?? null);
  announce("list");
  announce("selection");
}

const isFiltered = () => Boolean(state.words.length || state.concept || state.verdict || state.solidOnly || state.link);

function clearFilters() {
  for (const id of ["search", "concept", "verdict"]) if (byId(id)) byId(id).value = "";
  if (byId("solid")) byId("solid").checked = false;
  state.link = null;
  readControls();
}

function readControls() {
  state.words = folded(byId("search").value).split(/\s+/).filter(Boolean);
  state.concept = folded(byId("concept")?.value.trim() ?? "");
  state.verdict = byId("verdict").value;
  state.solidOnly = byId("solid")?.checked ?? false;
  state.fold = byId("fold").checked;
  suggestConcepts();
  refresh();
}

/** The highest concepts that fit what was typed. */
function suggestConcepts() {
  const depths = [];
  for (const { parents } of data.concepts)
    depths.push(parents.length ? 1 + Math.min(...parents.map((parent) => depths[parent])) : 0);
  const fitting = [...depths.keys()].filter((place) => depths[place] && conceptNames[place].includes(state.concept));
  const labels = new Set(fitting.sort((a, b) => depths[a] - depths[b]).map((place) => data.concepts[place].label));
  byId("concepts")?.replaceChildren(
    ...[...labels].slice(0, MOST_SUGGESTIONS).map((value) => html("option", { value })),
  );
}

function setUpFilters() {
  for (const rule of rules.filter((each) => "mirrorOf" in each)) {
    rule.mirror = rules[rule.mirrorOf];
    rule.mirror.mirror = rule;
  }
  byId("fold-control").hidden = !rules.some((rule) => rule.mirror);
  byId("verdict-control").hidden = !rules.some((rule) => rule.verdict);
  for (const id of ["search", "concept", "verdict", "solid", "fold"]) byId(id)?.addEventListener("input", readControls);
  byId("clear").addEventListener("click", () => {
    clearFilters();
    byId("search").focus();
  });
}
