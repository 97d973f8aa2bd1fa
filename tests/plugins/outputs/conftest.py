import random

import pytest

import rulekit
from tests.support import CONFIG

LEAVES = ["Apple", "Kiwi", "Carrots", "Pepper", "Tomato", "Beef", "Mutton", "Turkey", "Chicken"]


@pytest.fixture(scope="session")
def baskets():
    """Over the food ontology. Kiwi brings Beef, Carrots bring Pepper, and the rest is chance."""
    draw, made = random.Random(7), []
    for _ in range(600):
        basket = {item for item in LEAVES if draw.random() < 0.25}
        basket |= {
            then for if_, then in [("Kiwi", "Beef"), ("Carrots", "Pepper")] if if_ in basket and draw.random() < 0.7
        }
        made.append(sorted(basket or {"Tomato"}))
    return made


@pytest.fixture(scope="session")
def food(baskets):
    return rulekit.rank(
        baskets, ontology=CONFIG / "food.yaml", min_support=8, max_consequent=2, measures=["conviction"]
    )


@pytest.fixture(scope="session")
def awkward_items():
    return [
        "[organic] milk",
        "dose [/day]",
        "<b>x</b>",
        "=1+1",
        "007",
        "7",
        'say "hi", twice',
        "</script><script>document.title='run'</script>",
        "<!-- a",
        "_x0041_ & co",
        "red\x1b[31m",
        "two\nlines",
        "牛奶",
        "$a$",
    ]


@pytest.fixture
def awkward(awkward_items):
    """Stored, with each awkward item in a rule with `plain`, and a review of the first rule."""
    baskets = [[item, "plain"] for item in awkward_items for _ in range(3)]
    rulekit.rank(baskets, min_support=2, min_confidence=0.5, measures=["conviction"], db="rulekit.db")
    with rulekit.open_store("rulekit.db") as store:
        store.review(1, "known", '=cmd|"<img src=x>" </script>\nsecond line', run="latest")
    return rulekit.show()
