"""What other processes do in the tests of concurrency and crashes."""

import multiprocessing
import resource
import signal

from rulekit.store import StoreError, open_store
from tests.store.rankings import id_at, made_up

processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload(["rulekit.store.store", "alembic.command", "psycopg"])


def start(function, *arguments):
    process = processes.Process(target=function, args=arguments, daemon=True)
    process.start()
    return process


def finish(workers):
    for worker in workers:
        worker.join(300)
    assert [worker.exitcode for worker in workers] == [0] * len(workers)


def save_publish_and_review(db, number, barrier):
    ranking = made_up(500, seed=number % 4, name=f"writer {number}")
    barrier.wait(120)
    with open_store(db, create=True) as store:
        run = store.save(ranking)
        store.publish(run, "shop", str(number))
        store.add_ontology(ranking.grounding().ontology, "shelves")
        store.review(id_at(ranking, 1), "known", str(number))


def push(source, target, barrier):
    barrier.wait(120)
    with open_store(source) as store:
        store.push("shop", target)


def large(seed):
    return made_up(60_000, seed, name=str(seed), extra=range(60_000))


def save_large(db, seed, pipe):
    ranking = large(seed)
    with open_store(db) as store:
        pipe.send("saving")
        store.save(ranking)
        pipe.send("saved")


def save_with_little_room(db, room, pipe):
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    try:
        save_large(db, 1, pipe)
    except StoreError as error:
        pipe.send(str(error))
