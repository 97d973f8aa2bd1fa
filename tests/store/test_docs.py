"""The commands, queries and grants in docs/team.md and docs/store.md work as printed."""

import re
import shlex
from uuid import uuid4

from rulekit.store import open_store, schema, tables
from tests.postgres import execute
from tests.store.sql import query
from tests.support import ROOT

TEAM, STORE = ((ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("team.md", "store.md"))


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def follow_the_team_page(cli, monkeypatch, team):
    """Lines under a command are lines of its output, with … for what is left out."""
    for step in "".join(blocks(TEAM, "console")).split("$ ")[1:]:
        command, *expected = step.splitlines()
        program, *words = (team if word == "$TEAM" else word for word in shlex.split(command))
        if program == "export":
            for word in words:
                monkeypatch.setenv(*word.split("="))
            continue
        outcome = cli(*words)
        assert outcome.status == 0, (command, outcome.err)
        for line in expected:
            pattern = ".*".join(re.escape(part.strip()) for part in line.split("…"))
            assert re.search(f"^{pattern}$", outcome.out, re.MULTILINE), (command, line, outcome.out)
        assert "--hide" not in words or "nappies ⇄ lager" not in outcome.out


def test_two_analysts_can_follow_the_team_page_and_query_the_result(db, cli, monkeypatch):
    follow_the_team_page(cli, monkeypatch, db)
    exec(blocks(TEAM, "python")[0], {})
    with open_store("mail.db") as mailed:
        assert len(mailed.review_history()) == 4

    # The example of a further measure needs a run that has one.
    measured = cli("rank", "--rules", "shop@1", "--measure", "conviction", "--db", db)
    assert measured.status == 0, measured.err
    other = "-- SQLite" if db.startswith("postgres") else "-- PostgreSQL"
    examples = [sql for sql in blocks(STORE, "sql") if not sql.startswith((other, "-- Grants"))]
    assert len(examples) == 5
    for sql in examples:
        assert query(db, sql.replace("run = 1", "run = 3") if "conviction" in sql else sql), sql


def test_the_grants_let_a_writer_add_but_not_remove(postgres, cli, monkeypatch):
    assert cli("db", "upgrade", "--db", postgres).status == 0
    unique = f"team_{uuid4().hex}_"
    (grants,) = (sql for sql in blocks(STORE, "sql") if sql.startswith("-- Grants"))
    execute(postgres, grants.replace("rulekit_", unique))
    execute(postgres, f"CREATE ROLE {unique}analyst LOGIN PASSWORD 'write' IN ROLE {unique}writer")
    writer = f"postgresql://{unique}analyst:write@{postgres.rpartition('@')[2]}"
    follow_the_team_page(cli, monkeypatch, writer)
    assert cli("rank", "--rules", "shop@2", "--measure", "conviction", "--db", writer).status == 0
    assert cli("review", 9, "--run", "shop", "--as", "known", "--db", writer).status == 0
    assert "permission denied" in cli("db", "prune", "--yes", "--db", writer).err


def test_a_schema_of_its_own_works_as_described(postgres):
    execute(postgres, "CREATE SCHEMA myschema")
    with open_store(postgres + re.search(r"`(\?options=.*?)`", STORE)[1], create=True) as store:
        assert store.info()["runs"] == 0
    assert query(postgres, "SELECT DISTINCT schemaname FROM pg_tables WHERE tablename LIKE 'rulekit%'") == [
        ("myschema",)
    ]


def test_every_table_and_view_column_is_described(local):
    columns = query(local.url, "SELECT name FROM pragma_table_info('rulekit_ranked_rules')")
    for name in (*tables.metadata.tables, schema.VERSION_TABLE, *(name for (name,) in columns)):
        assert f"`{name}`" in STORE
