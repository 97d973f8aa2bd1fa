import re
from html.parser import HTMLParser

import pytest
from rich.cells import cell_len

import rulekit
from rulekit.results.text_table import ranking_lines
from tests.support import CONFIG

FOOD = CONFIG / "food.yaml"
OBO = "".join(
    f"[Term]\nid: X:{number}\nname: {name}\n" + (f"is_a: X:{parent}\n\n" if parent else "\n")
    for number, name, parent in [(1, "Sign", 0), (2, "Fever", 1), (3, "Rash", 1), (4, "Other", 2), (5, "Other", 3)]
)


def table(ranking, width=120):
    return "\n".join(ranking_lines(ranking, width))


def test_the_papers_example_names_where_the_sides_meet(cli):
    lines = cli("rank", "--rules", CONFIG / "food-rules.txt", "--ontology", FOOD).out.splitlines()
    assert lines[0].split() == ["rank", "id", "rule", "meet", "at", "distance", "du"]
    assert [re.split(r"\s{2,}", line.strip())[2:] for line in lines[2:5]] == [
        ["Carrots, Pepper → Chicken, Turkey", "Food", "6", "1.00"],
        ["Apple → Carrots", "Vegetable-dishes", "4", "0.67"],
        ["Apple → Kiwi", "Fruit", "2", "0.33"],
    ]


def test_an_equally_ranked_mirror_image_is_shown_once(food):
    text = table(food.head(2))
    assert (text.count("Kiwi ⇄ Beef"), text.count("Beef")) == (1, 1)
    assert "→" not in text
    assert "⇄" not in table(food.head(1))


def test_mirror_images_stay_apart_where_the_order_or_a_review_tells_them_apart(cli, baskets):
    rulekit.rank(baskets, ontology=FOOD, min_support=100, db="rulekit.db")
    assert "⇄" not in cli("show", "--by", "confidence").out
    with rulekit.open_store("rulekit.db") as store:
        store.review(2, "spurious", run="latest")
    lines = cli("show", "--top", 2).out.splitlines()
    assert [("→" in line, "spurious" in line) for line in lines[2:4]] == [(True, False), (True, True)]


@pytest.mark.parametrize("width", [40, 60, 80, 100])
def test_it_fits_with_every_column_that_was_asked_for(baskets, awkward, width):
    measures = ["conviction", "general:alpha=2,a=0", "odds-ratio", "support"]
    ranking = rulekit.rank(baskets, ontology=FOOD, min_support=8, measures=measures, by="kulczynski")
    text = table(ranking.head(40), width)
    assert all(name in text for name in [*measures, "kulczynski", "du", "evidence"])
    assert max(map(cell_len, (text + "\n" + table(awkward, width)).splitlines())) <= width


def test_a_pipe_gets_one_line_for_each_rule(cli, write, monkeypatch):
    monkeypatch.delenv("COLUMNS")
    rule = ", ".join(f"item number {number}" for number in range(9)) + " → last"
    assert rule in cli("rank", "--rules", write("rules.txt", rule)).out


def test_items_are_literal_and_cannot_steer_the_terminal(cli, awkward):
    text = cli("show").out
    assert all(
        item in text for item in ["[organic] milk", "dose [/day]", "<b>x</b>", "=1+1", "red\\x1b[31m", "two\\nlines"]
    )
    assert "\x1b" not in text


def test_a_tables_items_keep_their_column(cli, write):
    ontology = write("o.yaml", "People:\n  age: [young, old]\n  sex: [f, m]\n")
    rules = write("r.txt", "age=young -> sex=f\n")
    assert "age=young → sex=f" in cli("rank", "--rules", rules, "--ontology", ontology).out


def test_labels_take_the_place_of_ids_also_beyond_the_recorded_rows(cli, write):
    ontology = write("signs.obo", "format-version: 1.2\n\n" + OBO)
    ranking = rulekit.rank(rules=write("r.txt", "X:2 -> X:3\nX:4 -> X:5\n"), ontology=ontology, db="rulekit.db")
    recorded = table(ranking)
    assert "Fever → Rash" in recorded
    assert "Other (X:4) → Other (X:5)" in recorded
    assert "meet at “Sign”" in recorded
    stored = rulekit.show()
    stored.run.meets.clear()
    stored.run.labels.clear()
    assert table(stored) == recorded
    assert cli("show", "--format", "json").json()[1]["antecedent"] == ["X:2"]


def test_no_rules_give_a_header(food):
    assert table(food.head(0)).splitlines()[0].split() == ["rank", "id", "rule"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def test_a_notebook_gets_a_table_in_which_markup_is_text(awkward, food):
    page = Page(awkward._repr_html_())
    assert page.tags <= {"div", "table", "thead", "tbody", "tr", "th", "td", "p", "span"}
    assert all(text in page.text for text in ["<b>x</b> → plain", "$a$", "known", "14 rules"])
    explained = Page(awkward.explain(1)._repr_html_())
    assert "<img src=x>" in explained.text
    assert not {"img", "script"} & explained.tags
    assert f"{len(food)} rules, the first 20 shown" in repr(food)
    assert "⇄" in repr(food)
