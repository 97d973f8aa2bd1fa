"""The tables as they are today. The migrations build them; docs/store.md describes every column."""

from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

KEY_STRIDE = 1 << 32
"""A row of a large table has the key `owner's id * KEY_STRIDE + position`, so its rows lie together and in order."""


class Words(sa.TypeDecorator[str]):
    """Free text. NUL and bytes that were not UTF-8, which a database would refuse, are spelt out."""

    impl = sa.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> str | None:
        return value and value.encode(errors="backslashreplace").decode().replace("\0", "\\x00")


class Moment(sa.TypeDecorator[datetime]):
    """A time in UTC. SQLite keeps no zone."""

    impl = sa.DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=value.tzinfo or UTC).astimezone(UTC)


metadata = sa.MetaData()


def _numbered(name: str, *columns: Any) -> sa.Table:
    """A table whose ids are never given out twice."""
    return sa.Table(name, metadata, sa.Column("id", sa.Integer, primary_key=True), *columns, sqlite_autoincrement=True)


def _large(name: str, *columns: Any) -> sa.Table:
    """A table without indexes or foreign keys, which would each slow a save. On SQLite the key is the row id."""
    key = sa.Column("key", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=False)
    return sa.Table(name, metadata, key, *columns)


def _required(name: str, kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def _reference(name: str, table: sa.Table, **options: Any) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, sa.ForeignKey(table.c.id), **options)


ontologies = _numbered(
    "rulekit_ontologies",
    _required("digest", sa.Text, unique=True),
    _required("content", sa.LargeBinary),
)

rule_sets = _numbered(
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

sides = _large("rulekit_sides", _required("items", sa.Text), sa.Column("count", sa.BigInteger))

rules = _large(
    "rulekit_rules",
    _required("id", sa.BigInteger),
    _required("antecedent", sa.Integer),
    _required("consequent", sa.Integer),
    sa.Column("count", sa.BigInteger),
    sa.Column("evidence", sa.Double),
    sa.Column("link_item", sa.Integer),
    sa.Column("link_held", sa.Integer),
    sa.Column("link_held_other", sa.Integer),
    # Only rule files need the rest: their figures may be partly unknown, or differ from rule to rule.
    sa.Column("records", sa.BigInteger),
    sa.Column("antecedent_count", sa.BigInteger),
    sa.Column("consequent_count", sa.BigInteger),
    sa.Column("support", sa.Double),
    sa.Column("confidence", sa.Double),
    sa.Column("lift", sa.Double),
)

runs = _numbered(
    "rulekit_runs",
    _required("uuid", sa.Text, unique=True),
    sa.Column("name", Words),
    _required("created", Moment),
    _required("author", Words),
    _required("key", sa.Text),
    _required("rules_key", sa.Text),
    _reference("rule_set_id", rule_sets, nullable=False),
    _reference("ontology_id", ontologies),
    _required("stretch_count", sa.Integer),
    _required("settings", sa.JSON),
    _required("record", sa.JSON),
    sa.Column("concepts", sa.JSON(none_as_null=True)),
)

stretches = _large(
    "rulekit_stretches",
    _required("rank", sa.Integer),
    _required("rule", sa.Integer),
    _required("length", sa.Integer),
    sa.Column("distance", sa.Double),
    sa.Column("du", sa.Double),
    sa.Column("solid", sa.Boolean),
)

series = _numbered("rulekit_series", _required("digest", sa.Text))

scores = _large("rulekit_scores", sa.Column("value", sa.Double))

measures = sa.Table(
    "rulekit_measures",
    metadata,
    _reference("run_id", runs, primary_key=True),
    sa.Column("name", Words, primary_key=True),
    _reference("series_id", series, nullable=False),
)

names = sa.Table(
    "rulekit_names",
    metadata,
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("name", Words, primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True),
    _reference("run_id", runs),
    _reference("ontology_id", ontologies),
    _required("size", sa.Integer),
    _required("author", Words),
    _required("created", Moment),
    _required("description", Words),
)

reviews = _numbered(
    "rulekit_reviews",
    _required("uuid", sa.Text, unique=True),
    _required("rule_id", sa.BigInteger, index=True),
    _required("antecedent", sa.JSON),
    _required("consequent", sa.JSON),
    _required("verdict", sa.Text),
    _required("comment", Words),
    _required("author", Words),
    _required("created", Moment),
)

reviewed_runs = sa.Table("rulekit_reviewed_runs", metadata, _reference("run_id", runs, primary_key=True))

studies = _numbered("rulekit_studies", _required("name", Words), _required("run_ids", sa.JSON))
