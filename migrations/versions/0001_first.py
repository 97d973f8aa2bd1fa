"""The first schema."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

RANKED_RULES = """
CREATE VIEW rulekit_ranked_rules AS
SELECT run, run_name, rank, id, antecedent, consequent, records, antecedent_count, consequent_count, count,
    coalesce(CAST(count AS DOUBLE PRECISION) / nullif(records, 0), support) AS support,
    coalesce(CAST(count AS DOUBLE PRECISION) / nullif(antecedent_count, 0), confidence) AS confidence,
    coalesce(
        CAST(records AS DOUBLE PRECISION) * count
        / nullif(CAST(antecedent_count AS DOUBLE PRECISION) * consequent_count, 0),
        lift
    ) AS lift,
    distance, du, evidence, solid,
    (
        SELECT verdict FROM rulekit_reviews review WHERE review.rule_id = joined.rule_id
        ORDER BY review.created DESC, review.uuid DESC LIMIT 1
    ) AS verdict,
    position
FROM (
    SELECT {distinct} run.id AS run, run.name AS run_name,
        stretch.rank + rule.key % 4294967296 - stretch.rule AS rank,
        {rule_id} AS id, rule.id AS rule_id, rule.key % 4294967296 AS position,
        x.items AS antecedent, y.items AS consequent,
        coalesce(rule.records, rule_set.records) AS records,
        coalesce(rule.antecedent_count, x.count) AS antecedent_count,
        coalesce(rule.consequent_count, y.count) AS consequent_count,
        rule.count, rule.support, rule.confidence, rule.lift, rule.evidence,
        stretch.distance, stretch.du, stretch.solid
    FROM rulekit_runs run
    JOIN rulekit_rule_sets rule_set ON rule_set.id = run.rule_set_id
    CROSS JOIN rulekit_stretches stretch
    CROSS JOIN rulekit_rules rule
    LEFT JOIN rulekit_sides x ON x.key = run.rule_set_id * 4294967296 + rule.antecedent
    LEFT JOIN rulekit_sides y ON y.key = run.rule_set_id * 4294967296 + rule.consequent
    WHERE stretch.key >= run.id * 4294967296 AND stretch.key < (run.id + 1) * 4294967296
        AND rule.key >= run.rule_set_id * 4294967296 + stretch.rule
        AND rule.key < run.rule_set_id * 4294967296 + stretch.rule + stretch.length
) joined
"""

RULE_SCORES = """
CREATE VIEW rulekit_rule_scores AS
SELECT {distinct} ranked.run, ranked.rank, ranked.id, ranked.antecedent, ranked.consequent,
    measure.name AS measure, score.value
FROM rulekit_measures measure
CROSS JOIN rulekit_ranked_rules ranked
LEFT JOIN rulekit_scores score ON score.key = measure.series_id * 4294967296 + ranked.position
WHERE ranked.run = measure.run_id
"""

# Rows are distinct anyway. Saying so makes SQLite index a view that is joined, where it would scan it for each row.
DIALECTS = {
    "sqlite": {"rule_id": "printf('%016x', rule.id)", "distinct": "DISTINCT"},
    "postgresql": {"rule_id": "lpad(to_hex(rule.id), 16, '0')", "distinct": ""},
}


def upgrade() -> None:
    _create_rules()
    _create_runs()
    _create_repository()
    for view in (RANKED_RULES, RULE_SCORES):
        op.execute(view.format(**DIALECTS[op.get_context().dialect.name]))


def _create_rules() -> None:
    _create_numbered(
        "rulekit_rule_sets",
        _required("digest", sa.Text),
        _required("kind", sa.Text),
        _required("rule_count", sa.Integer),
        _required("side_count", sa.Integer),
        sa.Column("records", sa.BigInteger),
        sa.Column("searched", sa.Integer),
        _required("in_file_order", sa.Boolean),
        _required("has_links", sa.Boolean),
        _required("filled", sa.JSON),
        _required("items", sa.JSON),
    )
    _create_large("rulekit_sides", _required("items", sa.Text), sa.Column("count", sa.BigInteger))
    _create_large(
        "rulekit_rules",
        _required("id", sa.BigInteger),
        _required("antecedent", sa.Integer),
        _required("consequent", sa.Integer),
        sa.Column("count", sa.BigInteger),
        sa.Column("evidence", sa.Double),
        *(sa.Column(name, sa.Integer) for name in ("link_item", "link_held", "link_held_other")),
        *(sa.Column(name, sa.BigInteger) for name in ("records", "antecedent_count", "consequent_count")),
        *(sa.Column(name, sa.Double) for name in ("support", "confidence", "lift")),
    )


def _create_runs() -> None:
    _create_numbered(
        "rulekit_ontologies", _required("digest", sa.Text, unique=True), _required("content", sa.LargeBinary)
    )
    _create_numbered(
        "rulekit_runs",
        _required("uuid", sa.Text, unique=True),
        sa.Column("name", sa.Text),
        _required("created", sa.DateTime(timezone=True)),
        _required("author", sa.Text),
        _required("key", sa.Text),
        _required("rules_key", sa.Text),
        _reference("rule_set_id", "rulekit_rule_sets", nullable=False),
        _reference("ontology_id", "rulekit_ontologies"),
        _required("stretch_count", sa.Integer),
        _required("settings", sa.JSON),
        _required("record", sa.JSON),
        sa.Column("concepts", sa.JSON),
    )
    _create_large(
        "rulekit_stretches",
        _required("rank", sa.Integer),
        _required("rule", sa.Integer),
        _required("length", sa.Integer),
        sa.Column("distance", sa.Double),
        sa.Column("du", sa.Double),
        sa.Column("solid", sa.Boolean),
    )
    _create_numbered("rulekit_series", _required("digest", sa.Text))
    _create_large("rulekit_scores", sa.Column("value", sa.Double))
    op.create_table(
        "rulekit_measures",
        _reference("run_id", "rulekit_runs", primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        _reference("series_id", "rulekit_series", nullable=False),
    )
    _create_numbered("rulekit_studies", _required("name", sa.Text), _required("run_ids", sa.JSON))


def _create_repository() -> None:
    op.create_table(
        "rulekit_names",
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("version", sa.Integer, primary_key=True),
        _reference("run_id", "rulekit_runs"),
        _reference("ontology_id", "rulekit_ontologies"),
        _required("size", sa.Integer),
        _required("author", sa.Text),
        _required("created", sa.DateTime(timezone=True)),
        _required("description", sa.Text),
    )
    _create_numbered(
        "rulekit_reviews",
        _required("uuid", sa.Text, unique=True),
        _required("rule_id", sa.BigInteger, index=True),
        _required("antecedent", sa.JSON),
        _required("consequent", sa.JSON),
        _required("verdict", sa.Text),
        _required("comment", sa.Text),
        _required("author", sa.Text),
        _required("created", sa.DateTime(timezone=True)),
    )
    op.create_table("rulekit_reviewed_runs", _reference("run_id", "rulekit_runs", primary_key=True))


def _create_numbered(name: str, *columns: sa.Column[Any]) -> None:
    op.create_table(name, sa.Column("id", sa.Integer, primary_key=True), *columns, sqlite_autoincrement=True)


def _create_large(name: str, *columns: sa.Column[Any]) -> None:
    key = sa.Column("key", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=False)
    op.create_table(name, key, *columns)


def _required(name: str, kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def _reference(name: str, table: str, **options: Any) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, sa.ForeignKey(f"{table}.id"), **options)
