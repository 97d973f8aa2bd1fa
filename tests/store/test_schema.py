import os
import shutil
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from rulekit.store import StoreError, open_store, schema, tables
from rulekit.store.location import connect
from tests.store.rankings import assert_same, made_up
from tests.store.sql import query, rows_in

REBUILD = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "next", "{last}"

def upgrade():
    for table in ("rulekit_runs", "rulekit_rule_sets", "rulekit_rules"):
        options = {{"sqlite_autoincrement": table != "rulekit_rules"}}
        recreate = "always" if op.get_context().dialect.name == "sqlite" else "auto"
        with op.batch_alter_table(table, recreate=recreate, table_kwargs=options) as batch:
            batch.add_column(sa.Column("added", sa.Text))
    {then}
"""


@pytest.fixture
def filled(store):
    store.publish(store.save(made_up(extra=range(50))), "shop")
    store.review(1, "known", run=1)
    store.prune([store.save(made_up(seed=1))])
    return store


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """Add a migration that rebuilds tables which other tables and the views refer to."""

    def release(then=""):
        folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "100% migrations")
        (folder / "versions" / "next.py").write_text(REBUILD.format(last=schema.VERSIONS[-1], then=then))
        monkeypatch.setattr(schema, "MIGRATIONS", folder)
        monkeypatch.setattr(schema, "VERSIONS", (*schema.VERSIONS, "next"))

    return release


def row_counts(db):
    return {
        name: rows_in(db, name.removeprefix("rulekit_")) for name in (*tables.metadata.tables, "rulekit_rule_scores")
    }


def test_the_listed_versions_are_the_migrations():
    revisions = [script.revision for script in ScriptDirectory(str(schema.MIGRATIONS)).walk_revisions()]
    assert tuple(reversed(revisions)) == schema.VERSIONS


def test_tables_and_migrations_agree(store, db):
    database = connect(db, create=False)
    with database.transaction("read") as connection:
        context = MigrationContext.configure(connection, opts={"version_table": schema.VERSION_TABLE})
        assert compare_metadata(context, tables.metadata) == []
        inspector = sa.inspect(connection)
        for name, table in tables.metadata.tables.items():
            assert inspector.get_pk_constraint(name)["constrained_columns"] == table.primary_key.columns.keys()
        assert all(name.startswith("rulekit_") for name in inspector.get_table_names() + inspector.get_view_names())
    database.close()


def test_an_upgrade_that_rebuilds_tables_loses_no_row(filled, db, next_release, cli):
    before, old = row_counts(db), schema.VERSIONS[-1]
    next_release()
    assert cli("db", "info", "--db", db, "--format", "json").json()["schema"] == old
    assert f"from schema {old} to next" in cli("db", "upgrade", "--db", db).out
    assert "up to date" in cli("db", "upgrade", "--db", db).out
    assert row_counts(db) == before
    assert query(db, "SELECT added FROM rulekit_runs") == [(None,)]
    assert_same(filled.load("shop"), made_up(extra=range(50)))
    assert filled.save(made_up(seed=2)).id == 3


def test_a_migration_that_fails_changes_nothing(filled, db, next_release, cli):
    before, old = query(db, "SELECT * FROM rulekit_rules"), schema.VERSIONS[-1]
    next_release(then="op.execute('SELECT * FROM nowhere')")
    assert cli("db", "upgrade", "--db", db).status == 1
    assert (query(db, "SELECT * FROM rulekit_rules"), query(db, "SELECT * FROM rulekit_version")) == (before, [(old,)])


def test_a_migration_that_loses_rows_of_a_file_is_undone(local, next_release, cli):
    local.publish(local.save(made_up()), "shop")
    next_release(then="op.execute('DELETE FROM rulekit_runs')")
    assert "would have lost rows" in cli("db", "upgrade").err
    assert rows_in(local.url, "ranked_rules") == 50


def test_an_old_file_is_backed_up_and_upgraded_on_opening(local, next_release):
    local.save(made_up())
    old = schema.VERSIONS[-1]
    next_release()
    with open_store() as store:
        assert store.info()["schema"] == "next"
    (backup,) = Path().glob("rulekit.db.*.bak")
    assert (query(backup, "SELECT * FROM rulekit_version"), rows_in(backup, "ranked_rules")) == ([(old,)], 50)


def test_an_old_server_waits_for_db_upgrade(postgres, next_release, cli):
    assert "Built a store" in cli("db", "upgrade", "--db", postgres).out
    old = schema.VERSIONS[-1]
    next_release()
    with pytest.raises(StoreError, match="rulekit db upgrade"):
        open_store(postgres, create=True)
    assert query(postgres, "SELECT * FROM rulekit_version") == [(old,)]


def test_a_newer_store_is_refused_untouched(filled, db, cli):
    query(db, "UPDATE rulekit_version SET version_num = '9999'")
    before = row_counts(db), {name: Path(name).read_bytes() for name in os.listdir()}
    for command in (["runs"], ["db", "upgrade"], ["db", "info"], ["db", "prune", "--yes"], ["publish", 1, "x"]):
        outcome = cli(*command, "--db", db)
        assert outcome.status == 1 and "newer rulekit" in outcome.err
    with pytest.raises(StoreError, match="newer rulekit"):
        filled.save(made_up())
    assert (row_counts(db), {name: Path(name).read_bytes() for name in os.listdir()}) == before


def test_info_counts_what_the_store_holds(filled, db, cli):
    info = cli("db", "info", "--db", db, "--format", "json").json()
    counted = [info[key] for key in ("runs", "rule_sets", "rules", "ontologies", "published", "reviews")]
    assert (info["schema"], counted) == (schema.VERSIONS[-1], [1, 1, 50, 1, 1, 1])
    assert info["bytes"] > 10_000
