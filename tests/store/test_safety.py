"""Many writers, crashes and failures leave only whole runs."""

import os
import signal
import sqlite3
import threading
import time
from contextlib import closing, contextmanager, nullcontext

import numpy as np
import pytest

from rulekit.base.notices import progress_display
from rulekit.store import StoreError, open_store
from tests.postgres import execute, running_server
from tests.store import workers
from tests.store.rankings import assert_same, id_at, made_up
from tests.store.sql import query, rows_in
from tests.store.workers import finish, processes, start

LARGE_TABLES = ("runs", "rule_sets", "rules", "sides", "stretches", "series", "scores", "ontologies")


def contents(db):
    return [rows_in(db, table) for table in LARGE_TABLES]


def assert_works(db):
    with open_store(db, create=True) as store:
        assert_same(store.load(store.save(made_up(seed=99))), made_up(seed=99))


@contextmanager
def midway(action):
    """Do something once the first batch of rules has been written."""
    batches = []

    def advance(amount):
        batches.append(amount)
        if len(batches) == 2:
            action()

    token = progress_display.set(lambda *_: nullcontext(advance))
    try:
        yield
    finally:
        progress_display.reset(token)


def test_sixteen_writers_to_a_new_store_and_one_name_lose_nothing(db):
    barrier = processes.Barrier(16)
    finish([start(workers.save_publish_and_review, db, number, barrier) for number in range(16)])
    with open_store(db) as store:
        entries = store.entries("shop")
        assert [entry.version for entry in entries] == list(range(1, 17))
        assert [entry.version for entry in store.entries("shelves")] == list(range(1, 17))
        assert sorted(int(entry.description) for entry in entries) == list(range(16))
        for entry in entries:
            number = int(entry.description)
            assert_same(store.load(str(entry)), made_up(500, seed=number % 4, name=f"writer {number}"))
        assert sorted(int(review.comment) for review in store.review_history()) == list(range(16))
    assert (rows_in(db, "rule_sets"), rows_in(db, "ontologies")) == (4, 1)


def test_the_same_push_from_several_processes_arrives_once(db, local):
    for seed in range(2):
        local.publish(local.save(made_up(2000, seed)), "shop")
    local.review(1, "known", run="shop")
    barrier = processes.Barrier(6)
    finish([start(workers.push, local.url, db, barrier) for _ in range(6)])
    assert [rows_in(db, table) for table in ("runs", "names", "reviews")] == [2, 2, 1]


def test_a_kill_at_any_of_twenty_moments_leaves_only_whole_runs(store, db):
    def saving(seed):
        ours, theirs = processes.Pipe()
        worker = start(workers.save_large, db, seed, theirs)
        assert ours.poll(120) and ours.recv() == "saving"
        return worker, ours

    worker, pipe = saving(100)
    started = time.monotonic()
    assert pipe.poll(120)
    duration = time.monotonic() - started
    finish([worker])
    for moment in range(20):
        worker, _ = saving(moment)
        time.sleep(duration * moment / 18)
        worker.kill()
        worker.join()
        assert store.runs()

    store.prune([])  # waits for any server process that is still finishing
    runs = store.runs()
    assert len(runs) < 21
    assert rows_in(db, "rules") == rows_in(db, "scores") == 60_000 * len(runs)
    for run in runs:
        loaded, expected = store.load(run), workers.large(int(run.name))
        np.testing.assert_array_equal(loaded.ranked_rules().ids, expected.ranked_rules().ids)
        np.testing.assert_equal(*({name: each.column(name) for name in each.scores} for each in (loaded, expected)))
    assert_works(db)


def test_a_full_disk_under_sqlite_changes_nothing(local):
    local.save(made_up())
    before, (ours, theirs) = contents(local.url), processes.Pipe()
    finish([start(workers.save_with_little_room, local.url, os.path.getsize(local.url) + 500_000, theirs)])
    assert ours.recv() == "saving"
    assert "disk" in ours.recv()
    assert contents(local.url) == before
    assert query(local.url, "PRAGMA integrity_check") == [("ok",)]
    assert_works(local.url)


def test_a_full_disk_under_postgresql_changes_nothing():
    with running_server(largest_file=4 << 20) as server, open_store(server.new_database(), create=True) as store:
        store.save(made_up())
        before = contents(store.url)
        with pytest.raises(StoreError, match="could not extend file"):
            store.save(workers.large(1))
        assert contents(store.url) == before
        execute(store.url, "VACUUM")
        assert_works(store.url)


def test_a_dropped_connection_changes_nothing_and_the_store_reconnects(postgres):
    def drop():
        ours = "application_name = 'rulekit' AND datname = current_database()"
        assert execute(postgres, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {ours}")

    with open_store(postgres, create=True) as store:
        store.save(made_up())
        before = contents(postgres)
        with midway(drop), pytest.raises(StoreError, match="connection"):
            store.save(workers.large(1))
        assert contents(postgres) == before
        assert len(store.runs()) == 1
        drop()  # while idle, as during a long mining step
        assert store.save(made_up(seed=1)).id


def test_ctrl_c_during_a_save_leaves_nothing(store, db):
    before = contents(db)
    with midway(lambda: signal.raise_signal(signal.SIGINT)), pytest.raises(KeyboardInterrupt):
        store.save(workers.large(1))
    assert contents(db) == before
    assert_works(db)


def test_a_locked_file_is_waited_for(local):
    ranking = made_up()
    local.save(ranking)
    with closing(sqlite3.connect(local.url, isolation_level=None, check_same_thread=False)) as other:
        other.execute("BEGIN EXCLUSIVE")
        release = threading.Timer(1.2, other.rollback)
        release.start()
        assert local.review(id_at(ranking, 1), "known").verdict == "known"
        release.join()
