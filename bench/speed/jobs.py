"""Runs Foxing's programs and their Python peers as the jobs that the table times."""

import json
import re
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from bench.data import ROOT
from bench.speed.inputs import Inputs
from bench.speed.table import Job, Peer, Result, Table
from bench.speed.timing import Command, Cost, measure

FONTS = Path("/usr/share/fonts")
SERIF = FONTS / "truetype/liberation/LiberationSerif-Regular.ttf"
SANS = FONTS / "truetype/noto/NotoSans-Regular.ttf"
BOOKS = ["11-0.txt", "147-0.txt", "22367-8.txt", "4650-8.txt"]  # two of them are in Latin-1
BUILT = ROOT / ".tools/bench"
API = BUILT / "api"
DRAIN = ["cat"]


def rows_in(cost: Cost) -> int:
    return sum(map(int, re.findall(r"(\d+) (?:train|validation|test)\b", cost.said)))


def earlier(name: str, rate: float) -> Peer:
    return Peer(name, lambda: rate)


@dataclass
class Bench:
    table: Table
    inputs: Inputs
    programs: Path

    def __post_init__(self) -> None:
        self.data = self.inputs.data
        self.out = self.inputs.scratch / "out"  # holds the last run's output
        self.wikitext = self.data / "text/wikitext-2/valid.txt"
        self.one_font: Command = ["--text", self.wikitext, "--fonts", SERIF]  # what the peers draw
        books = [flag for book in BOOKS for flag in ("--text", self.data / "text/gutenberg" / book)]
        self.books: Command = [*books, "--encoding", "latin1"]

    def run(self, program: str | Path, *flags: object, cores: int = 1, reader: Command | None = None) -> Cost:
        """Runs a program into an empty folder, or into a pipe."""
        shutil.rmtree(self.out, ignore_errors=True)
        return measure([self.programs / program, *flags, "--out", "-" if reader else self.out], cores, reader)

    def rows(
        self, program: str | Path, flags: Callable[[int], Command], pipe: bool = False, cores: int = 1
    ) -> Job:
        """Rates a dataset command by its rows: per CPU second on one core, and by the clock on more."""

        def job(size: int) -> Result:
            cost = self.run(program, *flags(size), cores=cores, reader=DRAIN if pipe else None)
            return Result(rows_in(cost) / (cost.cpu if cores == 1 else cost.wall), cost.megabytes)

        return job

    def units(self, program: str, flags: Callable[[int], Command]) -> Job:
        """Rates a command by its size."""
        return lambda size: per_cpu_second(size, self.run(program, *flags(size)))

    def generate(self, recipe: str, *flags: object, pipe: bool = False, cores: int = 1) -> Job:
        return self.rows(
            "synth", lambda n: ["generate", "--recipe", recipe, *flags, "--count", n], pipe, cores
        )

    def baseline(self, count: int, *flags: object, python: object = sys.executable) -> dict[str, Any]:
        command = [python, ROOT / "bench/speed/baseline.py", *flags, "--count", self.table.scaled(count)]
        return report_of(measure(command))

    def peer(self, name: str, count: int, *flags: object, python: object = sys.executable) -> Peer:
        return Peer(name, lambda: 1000 / self.baseline(count, *flags, python=python)["cpu_ms_per_sample"])

    def skia(self, unit: str, text: Path, font: Path) -> Peer:
        command = [sys.executable, ROOT / "bench/speed/skia_baseline.py", text, font]
        return Peer("Skia", lambda: report_of(measure(command))[unit])


def report_of(cost: Cost) -> dict[str, Any]:
    return json.loads(next(line for line in cost.said.splitlines() if line.startswith("{")))


def pyarrow_rate(folder: Path) -> float:
    """The images that pyarrow and OpenCV decode from a Parquet folder in a CPU second."""
    cost = measure([sys.executable, ROOT / "bench/speed/baseline_read.py", folder])
    return 1000 / report_of(cost)["cpu_ms_per_sample"]


def per_cpu_second(count: float, cost: Cost) -> Result:
    return Result(count / cost.cpu, cost.megabytes)


def once(peer: Peer) -> Peer:
    return Peer(peer.name, cache(peer.rate))


def rate_of(b: Bench, job: Job, size: int) -> Callable[[], float]:
    return lambda: job(b.table.scaled(size)).rate
