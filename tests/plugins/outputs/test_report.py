"""The report, used in headless Chromium. Any request or console message fails a test."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import rulekit
from rulekit_outputs import report
from tests.support import CONFIG, skip_unless

FOOD = CONFIG / "food.yaml"
MEAT = {"Beef", "Mutton", "Turkey", "Chicken"}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    skip_unless(program, "Chromium is not on PATH")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser):
    """`visit(ranking)` writes and opens its report; `visit()` opens report.html."""
    contexts, trouble = [], []

    def open_page(ranking=None, width=1300, format=None, **options):
        if ranking is not None:
            rulekit.write(ranking, "report.html", format)
        contexts.append(browser.new_context(viewport={"width": width, "height": 900}, offline=True, **options))
        page, address = contexts[-1].new_page(), Path("report.html").resolve().as_uri()
        page.on("request", lambda request: request.url == address or trouble.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda happened: trouble.append(str(happened)))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert trouble == []


def listed(page):
    """The ids on all pages of the table."""
    return page.evaluate("""() => {
        const ids = [], next = document.getElementById("next");
        for (;; next.click()) {
            ids.push(...[...document.querySelectorAll("tr.rule")].map((row) => row.dataset.id));
            if (next.ariaDisabled === "true") return ids;
        }
    }""")


def embedded():
    return json.loads(re.search(r'type="application/json">(.*?)</script>', Path("report.html").read_text("utf-8"))[1])


def holding(frame, wanted, sides=("antecedent", "consequent")):
    return frame[[any(wanted & set(row[side]) for side in sides) for _, row in frame.iterrows()]]


def test_search_and_filters_list_exactly_the_rules_that_fit(visit, food):
    page, frame = visit(food), food.to_pandas()
    assert len(listed(page)) < len(frame)
    page.uncheck("#fold")
    assert listed(page) == list(frame.id)
    page.fill("#search", "KIWI  bee")
    assert listed(page) == list(holding(holding(frame, {"Kiwi"}), {"Beef"}).id)
    page.fill("#search", frame.id[30][:8])
    assert listed(page) == [frame.id[30]]
    page.fill("#search", "no such thing")
    expect(page.locator("#table")).to_contain_text("No rule in this file matches")
    page.click("#clear")
    page.fill("#concept", "meat")
    assert listed(page) == list(holding(frame, MEAT).id)
    page.check("#solid")
    assert listed(page) == list(holding(frame[frame.solid], MEAT).id)


def test_sorting_goes_both_ways_with_undefined_values_last(visit, food):
    scores = food.scores["conviction"].copy()
    scores[food.order[[5, 9]]] = np.nan, np.inf
    ranking = replace(food, scores={**food.scores, "conviction": scores})
    page, by_id = visit(ranking), ranking.to_pandas().set_index("id").conviction
    page.uncheck("#fold")
    for ascending in (False, True):
        page.get_by_role("button", name="conviction").click()
        np.testing.assert_allclose(by_id[listed(page)], by_id.sort_values(ascending=ascending), rtol=1e-8)


def test_selecting_a_rule_shows_what_explain_says(visit, food):
    page = visit(food)
    row = page.locator("tr.rule").nth(6)
    row.click()
    explanation = food.explain(row.get_attribute("data-id")).to_dict()
    for sentences in explanation["sentences"].values():
        for sentence in sentences:
            expect(page.locator("#explanation")).to_contain_text(sentence)
    assert sorted(page.locator(".tree bdi").all_inner_texts()) == sorted(step["label"] for step in explanation["path"])


def test_the_map_counts_the_whole_run_and_a_click_filters(visit, food):
    solid = food.to_pandas().query("solid")
    page = visit(food, format="html:rules=2")
    assert len(embedded()["rules"]) == 2
    expected = holding(holding(solid, {"Kiwi", "Apple"}, ["antecedent"]), MEAT, ["consequent"])
    assert page.get_by_title("Fruit → Meat").inner_text() == str(len(expected))
    assert sum(map(int, page.locator("#map button").all_inner_texts())) >= len(solid)
    page = visit(food)
    page.get_by_title("Fruit → Meat").click()
    assert listed(page) == list(expected.id)


def test_a_click_on_the_plot_selects_its_rule(visit, food):
    page = visit(food)
    first = {axis: float(page.locator(".ring").get_attribute(f"c{axis}")) for axis in "xy"}
    page.locator("tr.rule").nth(5).click()
    expect(page.locator("#explanation")).not_to_contain_text(food.to_pandas().id[0])
    page.locator("#plot").click(position=first)
    expect(page.locator("#explanation")).to_contain_text(food.to_pandas().id[0])


def test_the_keyboard_alone_searches_selects_sorts_and_uses_the_map(visit, food):
    page = visit(food)

    def tab_to(selector):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        raise AssertionError(f"Tab never reaches {selector}")

    page.keyboard.type("/kiwi")
    expect(page.locator("#search")).to_have_value("kiwi")
    tab_to("[data-key='score:count'] button")
    page.keyboard.press("Enter")
    expect(page.locator("[data-key='score:count']")).to_have_attribute("aria-sort", "descending")
    tab_to("tr.rule button")
    for key in ("ArrowDown", "PageDown"):
        page.keyboard.press(key)
    expect(page.locator("#page")).to_contain_text("Page 2")
    expect(page.locator("#explanation")).to_contain_text(page.locator("tr.rule").nth(1).get_attribute("data-id"))
    tab_to("#map button")
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#map button").nth(1)).to_have_attribute("aria-pressed", "true")


def test_on_a_phone_nothing_overflows_and_the_explanation_opens_under_its_rule(visit, food, awkward):
    for ranking in (food, awkward):
        page = visit(ranking, width=360, color_scheme="dark")
        page.locator("tr.rule").nth(2).click()
        expect(page.locator("tr.selected + tr #explanation")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        page.select_option("#sort", "score:count")
        assert ranking.to_pandas().set_index("id")["count"][listed(page)].is_monotonic_decreasing


def test_markup_in_items_and_comments_is_text(visit, awkward, awkward_items):
    page = visit(awkward)
    assert set(page.locator("tr.rule button bdi").all_text_contents()) == {*awkward_items, "plain"}
    expect(page.locator("#explanation")).to_contain_text('=cmd|"<img src=x>" </script>')
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    page.select_option("#verdict", "known")
    assert len(listed(page)) == 1


def test_markup_in_labels_names_and_unmatched_items_is_text(visit, write):
    labels = {"r": "<i>top</i>", "a": "</script><img src=a>", "b": "'><img src=b>"}
    terms = (f"[Term]\nid: X:{key}\nname: {name}\n" + "is_a: X:r\n" * (key != "r") for key, name in labels.items())
    ontology = write("o.obo", "format-version: 1.2\n\n" + "\n".join(terms))
    baskets = [["X:a", "X:b", "<img src=c>"]] * 30 + [["other"]] * 30
    page = visit(rulekit.rank(baskets, ontology=ontology, min_support=2, name="<img src=d>"))
    for place, text in [
        ("h1", "<img src=d>"),
        ("#unmatched", "<img src=c>"),
        ("#map", labels["b"]),
        (".tree", labels["r"]),
    ]:
        expect(page.locator(place)).to_contain_text(text)
    assert page.locator("img").count() == 0


def test_runs_with_little_to_show_still_open(visit, food, write):
    table = pd.DataFrame({"a": list("xyxyxyzz") * 9, "b": list("ppqqppqq") * 9, "c": list("xyxyxyzz") * 9})
    rankings = [
        food.head(0),
        food.head(1),
        rulekit.rank(rules=CONFIG / "food-rules.txt", ontology=FOOD),
        rulekit.rank(rules=write("bare.txt", "a -> b\n{} => {b}\n")),
        rulekit.rank(table, source="attributes", by="mutual-information"),
        rulekit.rank(table, layout="table", min_support=2, max_length=2),
    ]
    for ranking in rankings:
        page = visit(ranking)
        expect(page.locator("#status")).to_contain_text(f"{len(ranking)} rule")
        expect(page.locator("#settings")).to_be_visible()
    expect(page.locator("#map-title")).to_contain_text("Which columns")


def test_without_scripts_the_best_rules_are_still_there(visit, food):
    assert "⇄" in visit(food, java_script_enabled=False).locator("pre").inner_text()


def test_a_study_shows_each_leaders_rank_in_every_run(visit, cli, baskets):
    settings = [{"by": "lift", "min_support": 8}, {"by": "count", "min_support": 8}, {"by": "lift", "min_support": 60}]
    frames = [rulekit.rank(baskets, ontology=FOOD, db="rulekit.db", **each).to_pandas() for each in settings]
    assert cli("report", 1, 2, 3, "--output", "report.html").status == 0
    page, ranks = visit(), [dict(zip(frame.id, map(str, frame["rank"]), strict=True)) for frame in frames]
    leaders = {rule for frame in frames for rule in frame.id[:10]}
    shown = [row.split("\t")[1:] for row in page.locator("#sweep tbody tr").all_inner_texts()]
    assert sorted(shown) == sorted([run.get(rule, "absent") for run in ranks] for rule in leaders)
    assert page.locator(".course").count() == len(leaders)
    expect(page.locator("#sweep thead")).to_contain_text("min_support: 60")
    page.locator("#sweep button").last.click()
    expect(page.locator("#explanation")).to_contain_text("Across the study")


def test_a_million_rules_stay_under_ten_megabytes_and_it_says_which_it_holds(visit):
    items = [f"an item with a long name, number {number}" for number in range(17)]
    ranking = rulekit.rank([items, items[:9], items[5:]], min_support=1)
    assert len(ranking) > 1_000_000
    page = visit(ranking)
    assert Path("report.html").stat().st_size < 10_000_000
    held = len(embedded()["rules"])
    expect(page.locator("#holds")).to_contain_text(f"holds {held:,} of the {len(ranking):,} rules: the first")
    assert sum(count for *_, count in embedded()["plot"]["cells"]) == len(ranking)
    page.fill("#search", "number 16")
    assert page.locator("tr.rule").count() == 15


def test_a_partial_report_keeps_reviewed_rules_and_each_items_best(cli, baskets):
    frame = rulekit.rank(baskets, ontology=FOOD, min_support=8, db="rulekit.db").to_pandas()
    with rulekit.open_store("rulekit.db") as store:
        store.review(len(frame), "spurious", run="latest")
    rulekit.write(rulekit.show(), "report.html", "html:rules=24")
    held = [rule["id"] for rule in embedded()["rules"]]
    best_of_items = {holding(frame, {item}).id.iloc[0] for basket in baskets[:50] for item in basket}
    assert len(held) == 24
    assert {*frame.id[:12], frame.id.iloc[-1], *best_of_items} <= set(held)


def test_it_holds_fewer_rules_rather_than_grow_past_its_limit(food, monkeypatch):
    monkeypatch.setattr(report, "MAX_BYTES", 100_000)
    rulekit.write(food, "report.html")
    assert Path("report.html").stat().st_size <= 100_000
    assert 10 < len(embedded()["rules"]) < len(food)


def test_the_command_takes_shows_filters_and_leaks_no_folder(cli, write, baskets, tmp_path):
    data = write("baskets.csv", "\n".join(map(",".join, baskets)))
    assert cli("rank", data, "--layout", "basket", "--ontology", FOOD, "--min-support", 8).status == 0
    filters = ["--consequent", "Meat", "--by", "lift"]
    assert cli("report", "latest", *filters, "--output", "report.html").status == 0
    expected = cli("show", *filters, "--all", "--format", "json").json()
    assert [(rule["rank"], rule["id"]) for rule in embedded()["rules"]] == [
        (row["rank"], row["id"]) for row in expected
    ]
    page = Path("report.html").read_text("utf-8")
    assert "selected from the run" in page
    assert str(tmp_path) not in page
    assert cli("report", "latest", "--output", "report.csv").status == 2
