import pytest

JSON = ("--format", "json", "--all")
TABLE = "a,b,c\n" + "x,p,u\nx,p,v\ny,q,u\ny,p,v\nx,q,\n" * 7 + "y,q,u\n"


@pytest.mark.parametrize(
    "options",
    [
        ["--by", "lift"],
        ["--by", "du", "--reverse"],
        ["--reverse"],
        ["--by", "conviction", "--measure", "general:alpha=2"],
        ["--measure", "improvement"],
    ],
)
def test_show_scores_and_orders_as_rank_would(cli, shop, options):
    mining = [*shop, "--min-support", "5", "--exclude", "i8", "--holdout", "0.2"]
    expected = cli("rank", *mining, *options, "--no-save", *JSON).json()
    assert cli("rank", *mining).status == 0
    assert cli("show", "latest", *options, *JSON).json() == expected


@pytest.mark.parametrize(
    "options", [["--antecedent", "A"], ["--consequent", "i4", "--consequent", "A1"], ["--involving", "B1"]]
)
def test_filtered_rules_keep_their_ranks(cli, shop, options):
    wanted = {row["id"] for row in cli("rank", *shop, "--min-support", "5", *options, *JSON).json()}
    everything = cli("rank", *shop, "--min-support", "5", *JSON).json()
    assert 0 < len(wanted) < len(everything)
    assert cli("show", "latest", *options, *JSON).json() == [row for row in everything if row["id"] in wanted]


def test_hidden_rules_make_room_for_the_next_ones(cli, shop):
    rows = cli("rank", *shop, *JSON).json()
    assert cli("review", rows[0]["id"], "--as", "known").status == 0
    for command in (["show", "latest"], ["rank", *shop], ["rank", *shop, "--no-save"]):
        assert [row["rank"] for row in cli(*command, "--hide", "known", "--top", "2", "--format", "json").json()] == [
            2,
            3,
        ]


def test_attribute_rules_are_scored_on_their_own_data_or_say_what_they_need(cli, write):
    data, measure = write("table.csv", TABLE), ["--measure", "mutual-information"]
    ranked = [data, "--layout", "table", "--source", "attributes"]
    expected = cli("rank", *ranked, *measure, "--no-save", *JSON).json()
    assert cli("rank", *ranked).status == 0
    assert cli("show", "latest", *measure, *JSON).json() == expected

    write("table.csv", TABLE + "x,x,x\n")
    status, _, message = cli("show", "latest", *measure)
    assert status == 2
    assert "table.csv" in message
    assert "--data" in message
    assert cli("show", "latest", *measure, "--data", data).status == 2
    assert cli("show", "latest", *measure, "--data", write("moved.csv", TABLE), *JSON).json() == expected


def test_a_measure_asked_for_again_is_computed_again_once_its_plugin_has_changed(cli, shop, write):
    plugin = """
from rulekit.api import Measure, hookimpl

@hookimpl
def rulekit_measures():
    yield Measure("mine", lambda rules: rules.counts.n_xy * {})
"""
    asked = ["--plugin", write("mine.py", plugin.format(2)), "--measure", "mine"]
    assert cli("rank", *shop, *asked).status == 0
    write("mine.py", plugin.format(3))
    assert {row["mine"] / row["count"] for row in cli("show", "latest", *JSON).json()} == {2}
    assert {row["mine"] / row["count"] for row in cli("show", "latest", *asked, *JSON).json()} == {3}


def test_a_measure_is_computed_again_once_its_phi_has_changed(cli, shop, write):
    plugin = """
from rulekit.api import Phi, hookimpl

@hookimpl
def rulekit_measures():
    yield Phi("mine", lambda t: {} * (t - 1) ** 2)
"""
    name = "csiszar:phi=mine"
    asked = ["--plugin", write("mine.py", plugin.format(1)), "--by", name, *JSON]
    before = cli("rank", *shop, *asked).json()[0][name]
    write("mine.py", plugin.format(3))
    assert cli("show", "latest", *asked).json()[0][name] == pytest.approx(3 * before)


@pytest.mark.parametrize("command", ["show", "runs", "rank"])
def test_a_url_in_the_wrong_place_keeps_its_password(cli, shop, command):
    cli("rank", *shop)
    status, out, err = cli(command, "postgresql://me:hunter2@db.invalid/rules")
    assert status and "db.invalid" in err and "hunter2" not in out + err
