import os
import sys
import traceback
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

import pytest

from rulekit.base.errors import RulekitError
from rulekit.store import NoStore, StoreError, exists, open_store
from tests.postgres import PASSWORD, execute
from tests.store.rankings import assert_same, made_up
from tests.store.sql import query


def new_role(url, password):
    role = f"role_{uuid4().hex}"
    execute(url, f"CREATE ROLE {role} LOGIN PASSWORD '{password}'")
    return role


@pytest.mark.parametrize("name", ["100%.db", "a%20b.db", "what?.db", "#1 März.db", "file:x.db", "me@work.db"])
def test_any_file_name_works_as_a_path_or_url(name):
    with open_store(name, create=True) as store:
        store.save(made_up())
    assert os.listdir() == [name]
    for spelling in (Path(name), f"sqlite:///{name}", f"sqlite:///{Path(name).absolute()}", store.url):
        with open_store(spelling) as store:
            assert len(store.runs()) == 1


def test_the_default_comes_from_the_environment(db, monkeypatch, cli):
    monkeypatch.setenv("RULEKIT_DB", db.replace("postgresql://", "postgres://"))
    with open_store(create=True) as store:
        store.save(made_up(name="march"))
    assert [run["name"] for run in cli("runs", "--format", "json").json()] == ["march"]
    assert not Path("rulekit.db").exists()


def test_reading_builds_nothing(db, cli):
    with pytest.raises(NoStore):
        open_store(db)
    assert cli("runs", "--format", "json").json() == cli("repo", "list", "--format", "json").json() == []
    assert cli("runs", "--db", db).status == cli("db", "info", "--db", db).status == 1
    assert not exists(db) and not os.listdir()
    with open_store(db, create=True):
        assert exists(db)


@pytest.mark.parametrize(
    ("db", "cause"),
    [
        (".", "is a folder"),
        ("nowhere/x.db", "folder does not exist"),
        ("baskets.csv", "not a SQLite database"),
        ("mysql://me:hunter2@127.0.0.1/x", "mysql is not supported"),
        ("host=127.0.0.1 password=hunter2", "by a URL"),
        ("me:hunter2@127.0.0.1/x", "by a URL"),
        ("postgresql//me:hunter2@127.0.0.1/x", "by a URL"),
        ("postgresql://me:hunter2/x", "cannot be read"),
        ("sqlite://x.db", "sqlite:///relative.db"),
        ("sqlite:///:memory:", "not memory"),
    ],
)
def test_what_cannot_be_a_store_is_refused_at_once(write, db, cause):
    baskets = write("baskets.csv", "milk,bread\n" * 100)
    with pytest.raises(RulekitError, match=cause) as refused:
        open_store(db, create=True)
    assert "hunter2" not in str(refused.value)
    assert (os.listdir(), baskets.read_text()) == (["baskets.csv"], "milk,bread\n" * 100)


def test_a_file_cut_short_is_reported(local, write):
    local.save(made_up(20_000))
    content = Path(local.url).read_bytes()
    with pytest.raises(StoreError, match="damaged"), open_store(write("cut.db", content[: len(content) // 2])) as store:
        store.load(1)


def test_another_programs_tables_are_left_alone(db):
    for table in ("alembic_version", "runs"):
        query(db, f"CREATE TABLE {table} (version_num TEXT)")
        query(db, f"INSERT INTO {table} VALUES ('theirs')")
    with open_store(db, create=True) as store:
        store.prune([store.save(made_up())])
    assert query(db, "SELECT * FROM alembic_version UNION ALL SELECT * FROM runs") == [("theirs",)] * 2


@pytest.mark.parametrize("password", ["p@ss%1", "se/cr:et#x?y"])
def test_an_awkward_password_works_and_is_never_shown(postgres, cli, password):
    role, place = new_role(postgres, password), postgres.rpartition("@")[2]
    execute(postgres, f"GRANT ALL ON SCHEMA public TO {role}")
    escaped = quote(password, safe="")
    users = [f"{role}:{password}@{place}", f"{role}:{escaped}@{place}", f"{role}@{place}?password={escaped}"]
    for url in (f"postgresql://{user}" for user in users):
        with open_store(url, create=True) as store:
            store.save(made_up())
        wrong = url.replace(role, "stranger")
        with pytest.raises(StoreError, match="authentication failed") as refused:
            open_store(wrong)
        said = [repr(store), *traceback.format_exception(refused.value)]
        for command in (["db", "info", "--db", url], ["publish", 99, "x", "--db", url], ["runs", "--db", wrong]):
            said += cli(*command, "--debug")[1:]
        assert not any(secret in "".join(said) for secret in (password, escaped, password[2:]))


def test_a_missing_driver_is_explained(postgres_server, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(StoreError, match=r"pip install .psycopg") as refused:
        open_store(postgres_server.url("postgres"))
    assert PASSWORD not in str(refused.value)


def test_a_read_only_role_can_list_show_search_and_pull_but_not_write(postgres, cli):
    ranking = made_up(extra=range(50))
    with open_store(postgres, create=True) as store:
        store.publish(store.save(ranking), "shop")
        store.review(1, "known", run="shop")
        store.save(made_up(seed=1))
    role = new_role(postgres, "read")
    execute(postgres, f"GRANT SELECT ON ALL TABLES IN SCHEMA public TO {role}")
    reader = f"postgresql://{role}:read@{postgres.rpartition('@')[2]}"
    for command in (
        ["runs"],
        ["repo", "list"],
        ["show", "shop"],
        ["repo", "search", "odd"],
        ["review"],
        ["db", "info"],
    ):
        assert cli(*command, "--db", reader, "--format", "json").json()
    assert cli("pull", "shop", "--from", reader).status == 0
    with open_store() as local:
        assert_same(local.load("shop"), ranking)
    for command in (["publish", 1, "x"], ["review", 1, "--run", 1, "--as", "known"], ["db", "prune", "--yes"]):
        outcome = cli(*command, "--db", reader)
        assert outcome.status == 1 and "This role may not do that" in outcome.err
    with pytest.raises(StoreError, match="permission denied"):
        open_store(reader, create=True)
