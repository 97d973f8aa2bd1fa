"""Made-up rankings that need no pipeline, and what it means for two rankings to be the same."""

from dataclasses import replace

import numpy as np

from rulekit.model.arrays import Ragged
from rulekit.model.grounding import Grounding
from rulekit.model.ontology import Ontology
from rulekit.model.ratios import RATIOS, ratio
from rulekit.model.rule_ids import id_text
from rulekit.model.rules import RuleSet
from rulekit.model.statistics import Counts, GivenStatistics, WeakestLinks
from rulekit.results.ranking import Ranking
from rulekit.results.run import STANDARD_COLUMNS, Run

ITEMS = 1000


def shelves(items, weight=1.0):
    """shop → even, odd → the items in turn."""
    names = ["shop", "even", "odd", *items]
    parents = Ragged.of([[], [0], [0], *([1 + code % 2] for code in range(len(items)))])
    ontology = Ontology(names, names, parents, np.full(len(names), weight), np.ones(len(parents.codes)), False)
    return Grounding(ontology, np.arange(3, len(names), dtype=np.int32))


def mined_rules(count, seed=0):
    """Distinct rules of two items against one, about five to an antecedent."""
    random = np.random.default_rng(seed)
    pairs = random.choice((ITEMS // 2 - 50) ** 2, min(count // 5 + 1, 200_000), replace=False)
    first, second = np.divmod(pairs, ITEMS // 2 - 50)
    singles = Ragged(np.arange(101), np.arange(100))
    doubles = Ragged(2 * np.arange(len(pairs) + 1), np.stack([first + 100, second + 550], 1).ravel())
    sets = Ragged.concatenate([singles, doubles])
    x, y = np.divmod(random.choice(len(pairs) * 100, count, replace=False).astype(np.int32), 100)
    x += 100
    held = random.integers(50, 900, len(sets)).astype(float)
    counts = Counts(np.full(count, 9000.0), held[x], held[y], random.integers(5, 50, count).astype(float))
    items, figures = sets.codes[sets.offsets[x]], random.integers(1, 900, (2, count), np.int32)
    links = WeakestLinks(random.normal(3, 2, count), items, *figures)
    names = [f"item {code}" for code in range(ITEMS)]
    return RuleSet("items", names, sets, x, y, GivenStatistics(counts, links=links), searched=ITEMS)


def ranked(rules, *, name=None, weight=1.0, by=None, key="", rules_key="", **further):
    """In the default order, or by a further score. `weight=None` gives a run without an ontology."""
    links = rules.statistics.weakest_links(rules)
    evidence = links.z if links else np.full(len(rules), np.nan)
    distance = (rules.ids % 3 + 1) * (weight or np.nan)
    scores = {
        "count": rules.counts.n_xy,
        **{each: ratio(each, rules.counts, rules.statistics.reported) for each in RATIOS},
        "distance": distance,
        "du": distance / 3 / (weight or 1),
        "evidence": evidence,
        "solid": np.where(np.isnan(evidence), np.nan, evidence > 4),
        **{each: np.asarray(values, float) for each, values in further.items()},
    }
    order = np.lexsort([-scores[each] for each in ("evidence", "du", "solid", *filter(None, [by]))])
    columns = {each: {"higher_is_better": True, "summary": ""} for each in (*STANDARD_COLUMNS, *further)}
    run = Run(name=name, key=key, rules_key=rules_key, kind=rules.kind, rule_count=len(rules), columns=columns)
    grounding = weight and shelves(rules.items, weight)
    return Ranking(rules, scores, order, np.arange(1, len(rules) + 1), run, grounding=lambda: grounding)


def made_up(count=50, seed=0, **options):
    return ranked(mined_rules(count, seed), **options)


def id_at(ranking, rank):
    return id_text(ranking.ranked_rules().ids[rank - 1])


def assert_same(found, expected):
    """Rank by rank: sides, ids, counts, links and every score, bit for bit."""
    a, b = found.ranked_rules(), expected.ranked_rules()
    assert (a.kind, list(a.items), a.searched, a.in_file_order) == (b.kind, list(b.items), b.searched, b.in_file_order)
    assert a.sides() == b.sides()
    np.testing.assert_array_equal(a.ids, b.ids)
    np.testing.assert_array_equal(found.ranks, expected.ranks)
    np.testing.assert_array_equal(a.counts, b.counts)
    np.testing.assert_equal(a.statistics.weakest_links(a), b.statistics.weakest_links(b))
    assert list(found.scores) == list(expected.scores)
    for name in expected.scores:
        np.testing.assert_array_equal(found.column(name), expected.column(name), name)
    stamps = {"id": None, "created": None, "author": ""}
    assert replace(found.run, **stamps) == replace(expected.run, **stamps)
