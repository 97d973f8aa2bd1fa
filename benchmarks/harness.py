"""Running each side in a process of its own, and one line of results."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.workloads import ROOT

PEERS_PYTHON = os.environ.get("RULEKIT_PEERS", str(ROOT / ".venv-peers/bin/python"))
RULEKIT = str(Path(sys.executable).with_name("rulekit"))


class Measured(NamedTuple):
    seconds: float
    mebibytes: float
    """The process's peak resident memory."""
    result: Any


class Row(NamedTuple):
    work: str
    ours: str
    other: str
    ratio: float
    target: str = ""
    met: bool | None = None

    def __str__(self) -> str:
        verdict = {True: "met", False: "**missed**", None: ""}[self.met]
        ratio = f"{self.ratio:.2f}" if self.ratio < 3 else f"{self.ratio:.1f}"
        return f"| {self.work} | {self.ours} | {self.other} | {ratio} | {self.target} | {verdict} |"


def process(*command: Any) -> Measured:
    """One run, start-up included. The result is what it printed."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen([str(part) for part in command], stdout=output, stderr=errors, cwd=ROOT)
        _, status, usage = os.wait4(child.pid, 0)
        seconds, child.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if status:
            raise SystemExit(f"{command} failed:\n{errors.read()}")
        return Measured(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), output.read())


def best_of(repeats: int, *runs: Callable[[], Measured]) -> list[Measured]:
    """The quickest run of each. They take turns, so that a busy moment hits all alike."""
    rounds = [[run() for run in runs] for _ in range(repeats)]
    return [min(column, key=lambda measured: measured.seconds) for column in zip(*rounds, strict=True)]


def task(side: str, name: str, *arguments: Any) -> Measured:
    """A function of `benchmarks.ours` or `benchmarks.peers`, which times itself."""
    python = sys.executable if side == "ours" else PEERS_PYTHON
    run = process(python, "-m", f"benchmarks.{side}", name, *(json.dumps(value, default=str) for value in arguments))
    seconds, result = json.loads(run.result.splitlines()[-1])
    return Measured(seconds, run.mebibytes, result)


def speed_row(work: str, ours: Measured, peer: Measured, least: float | None = None) -> Row:
    """How many times faster we are, once both sides are seen to give the same result."""
    if ours.result != peer.result:
        raise SystemExit(f"{work}: the results differ ({ours.result} against {peer.result}).")
    ratio = peer.seconds / ours.seconds
    target = () if least is None else (f"≥ {least:g}", ratio >= least)
    return Row(work, f"{ours.seconds:.3f} s", f"{peer.seconds:.3f} s", ratio, *target)


def cost_row(work: str, ours: float, other: float, unit: str, most: float | None = None) -> Row:
    """Our time or memory as a multiple of another."""
    digits = 2 if unit == "s" else 0
    target = () if most is None else (f"≤ {most:.3g}", ours / other <= most)
    return Row(work, f"{ours:,.{digits}f} {unit}", f"{other:,.{digits}f} {unit}", ours / other, *target)
