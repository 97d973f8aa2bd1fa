import hashlib

import pytest

import rulekit


@pytest.fixture
def again(cli, write, whole):
    """The latest run's study file, once running it from elsewhere has given the same ranking."""

    def check(db="again.db"):
        text, expected = cli("spec", "latest").out, whole("latest")
        (row,) = cli("run", write("elsewhere/again.yaml", text), "--db", db, "--format", "json").json()
        assert whole(row["run"], "--db", db) == expected != []
        return text

    return check


def test_chosen_values_are_pinned_and_inputs_have_their_digests(cli, shop, again):
    cli("rank", "shop/baskets.csv", "--ontology", "shop/taxonomy.csv", "--min-confidence", 0.6)
    text = again()
    assert f"min_support: {rulekit.show().run.chosen['min_support']}\n" in text
    assert hashlib.sha256((shop / "baskets.csv").read_bytes()).hexdigest() in text


def test_every_kind_of_value_survives(cli, shop, again):
    options = "--min-support 1/70 --min-confidence 1/3 --weight gin=2.5 --holdout 0.25 --seed 4 --reverse --name 010x"
    options += (
        " --exclude Fruit --plugin shop/spy.py --by smoothed:prior=3 --measure general:alpha=2,a=0 --non-redundant"
    )
    assert cli("rank", "shop/baskets.csv", "--ontology", "shop/taxonomy.csv", *options.split()).status == 0
    again()


def test_bins_that_were_chosen_join_those_that_were_typed(cli, write, again):
    write(
        "t\n# x: y.tsv", "age\tpay\tno\n" + "".join(f"{n}\t{n * n}\t{'null' if n % 3 else 'on'}\n" for n in range(90))
    )
    cli("rank", "t\n# x: y.tsv", "--layout", "table", "--bins", "age=30", "--missing", "null", "--min-support", "5")
    assert "pay:" in again()


def test_a_stored_name_is_pinned_to_the_version_that_was_used(cli, shop, write, again):
    for support, ontology in ((0.02, shop / "taxonomy.csv"), (0.03, write("other.yaml", "Shop: [milk, eggs]"))):
        cli("rank", shop / "baskets.csv", "--min-support", support, "--name", "mined")
        cli("publish", "mined", "monthly")
        cli("ontology", "add", ontology, "products")
        if support == 0.02:
            cli("rank", "--rules", "monthly", "--ontology", "products", "--name", "named")
    text = cli("spec", "named").out
    assert "rules: monthly@1\n" in text
    assert "ontology: [products@1]\n" in text


def test_data_from_memory_is_pointed_out(cli):
    rulekit.rank([["a", "b"]], min_support=1, db="rulekit.db")
    assert "took data from memory" in cli("spec").err
