// The explanation of the selected rule. Its sentences are those of `rulekit explain`.

const panel = byId("explanation");

function branchNodes(branch, side) {
  if (!branch.length) return null;
  const [[label, note], ...below] = branch;
  const node = html(
    "span",
    { class: below.length ? "node" : "node end" },
    html("bdi", {}, label),
    note && html("small", {}, ` (${note})`),
    !below.length && sideTag(side),
  );
  return html("li", {}, node, below.length > 0 && html("ul", {}, branchNodes(below, side)));
}

const sideTag = (side) => html("span", { class: "badge side" }, side);

function treeNodes([top, antecedent, consequent]) {
  const tags = [!antecedent.length && sideTag("if"), !consequent.length && sideTag("then")];
  return html(
    "div",
    { class: "tree" },
    html("span", { class: "node top" }, html("bdi", {}, top), tags),
    html("ul", {}, branchNodes(antecedent, "if"), branchNodes(consequent, "then")),
  );
}

function barNodes([observed, expected]) {
  const bar = (name, value) => {
    const fill = html("i", { class: name.toLowerCase() });
    fill.style.setProperty("--share", value / Math.max(observed, expected, 1e-9));
    const shown = value.toLocaleString(
      "en-US",
      value < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 },
    );
    return [html("span", {}, name), html("span", {}, fill, shown)];
  };
  return html("div", { class: "bars", "aria-hidden": "true" }, bar("Observed", observed), bar("Expected", expected));
}

function sectionNodes(rule, [heading, ...sentences]) {
  const [topic, title] = pool[heading];
  const [first, ...others] = sentences.map((sentence) => html("p", {}, pool[sentence]));
  const figure =
    (topic === "distance" && "tree" in rule && treeNodes(pool[rule.tree])) ||
    (topic === "counts" && rule.bars && barNodes(rule.bars));
  return html("section", { class: topic }, html("h3", {}, title), first, figure, others);
}

function studyNodes(rule) {
  const ranks = data.sweep?.ranks[rule.id];
  if (!ranks) return null;
  const lines = data.sweep.runs.map((run, place) => [
    html("dt", {}, ranks[place] ? `rank ${number(ranks[place])}` : "absent"),
    html("dd", {}, [run.name, ...Object.values(run.settings)].join(" · ")),
  ]);
  return html("section", {}, html("h3", {}, "Across the study"), html("dl", { class: "facts" }, lines));
}

function mirrorButton(rule) {
  const button = html("button", { type: "button", class: "link", id: "mirror" }, "⇄ other direction");
  button.addEventListener("click", () => {
    if (state.matching.includes(rule.mirror)) select(rule.mirror);
    else reveal(rule.mirror);
    byId("mirror").focus();
  });
  return button;
}

function drawExplanation() {
  const rule = state.selected;
  const holder = panel.closest("tr");
  const row = narrow.matches && selectedRow();
  if (row) row.after(html("tr", { class: "detail" }, html("td", { colspan: headers.length }, panel)));
  else byId("workbench").append(panel);
  holder?.remove();
  panel.hidden = narrow.matches && !row;
  if (!rule)
    return panel.replaceChildren(html("p", { class: "note" }, "Select a rule to see why it stands where it does."));
  panel.replaceChildren();
  filled(panel, {}, [
    html("h2", {}, ruleNodes(rule)),
    html(
      "p",
      { class: "about" },
      badges(rule),
      `Rank ${number(rule.rank)}`,
      html("code", {}, rule.id),
      rule.mirror && mirrorButton(rule),
    ),
    rule.why.map((section) => sectionNodes(rule, section)),
    studyNodes(rule),
  ]);
}

function setUpExplanation() {
  on("selection", drawExplanation);
  new ResizeObserver(() => panel.style.setProperty("--height", `${panel.offsetHeight}px`)).observe(panel);
  narrow.addEventListener("change", drawExplanation);
}
