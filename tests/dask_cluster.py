"""A real Dask scheduler and workers, each a process of its own on loopback."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from distributed import Client

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder: Path, workers=2):
        self.folder, self.workers = folder, []
        card = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", *LOOPBACK, "--port", "0", "--scheduler-file", card)
        deadline = time.monotonic() + 60
        while not (card.exists() and card.read_text().endswith("}")):
            assert time.monotonic() < deadline, "the scheduler did not start"
            time.sleep(0.05)
        self.address = json.loads(card.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)
        self.add_workers(workers)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()
        for process in (*self.workers, self.scheduler):
            process.kill()
            process.wait()

    def add_workers(self, count, **environment):
        options = [*LOOPBACK, "--no-nanny", "--nthreads", "1", "--local-directory", self.folder]
        self.workers += [self._start("worker", self.address, *options, **environment) for _ in range(count)]
        self._wait()

    def kill(self, worker):
        worker.kill()
        worker.wait()
        self.workers.remove(worker)
        self._wait()

    def _wait(self):
        deadline = time.monotonic() + 90
        while len(self.client.nthreads()) != len(self.workers):
            assert time.monotonic() < deadline, "the workers did not come or go"
            time.sleep(0.05)

    def _start(self, *arguments, **environment):
        with (self.folder / "log").open("a") as log:
            command = [sys.executable, "-m", "dask", *map(str, arguments)]
            return subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, env=os.environ | environment)
