"""Times the Python package beside its peers, and prints rows of the table of all.py, which runs it.

A rate counts the CPU time of Python and of the program together, once both have started, and so does
the memory. Each case needs the environment that has its peer. Linux only.
"""

import argparse
import os
import subprocess
import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

import foxing
from bench.data import ROOT
from bench.speed import baseline
from bench.speed.table import Job, Peer, Result, Table
from bench.speed.timing import peak_megabytes

SANS = Path("/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf")
DATA = ROOT.parent / "shared/data"
SENTENCES = DATA / "glue/SST-2/dev.tsv", DATA / "glue/MRPC/dev.tsv"
BOOK_PAGE = DATA / "pages/unlabelled/lucasta_book_page.tif"


def family(pid: int) -> Iterator[int]:
    yield pid
    for task in Path(f"/proc/{pid}/task").iterdir():
        for child in (task / "children").read_text().split():
            yield from family(int(child))


def timed(count: int, work: Callable[[], object]) -> Result:
    """Rates some work by what this process and its descendants spend on it."""
    pids = list(family(os.getpid()))
    for pid in pids:
        Path(f"/proc/{pid}/clear_refs").write_text("5")  # forgets the peak so far
    clocks = [~pid << 3 | 2 for pid in pids]  # as clock_getcpuclockid gives them
    before = sum(map(time.clock_gettime, clocks))
    work()
    return Result(count / (sum(map(time.clock_gettime, clocks)) - before), sum(map(peak_megabytes, pids)))


def taking(start: Callable[[], Iterator[Any]], each: int = 1) -> Job:
    """Rates an endless iterator whose items hold that many images."""

    def job(count: int) -> Result:
        items, steps = start(), max(count // each, 1)
        deque(islice(items, steps // 4 + 1), maxlen=0)
        return timed(steps * each, lambda: deque(islice(items, steps), maxlen=0))

    return job


def bare_rate(recipe: str, channels: int, count: int) -> float:
    """That of `synth generate | cat`, counting both."""

    def seconds(pages: int) -> float:
        command = f"bin/synth generate -q --recipe {recipe} --channels {channels} --count {pages} | cat"
        shell = subprocess.Popen(command, shell=True, cwd=ROOT, stdout=subprocess.DEVNULL)
        _, shell.returncode, usage = os.wait4(shell.pid, 0)
        return usage.ru_utime + usage.ru_stime

    return count / (seconds(count + count // 4) - seconds(count // 4))


def pages(table: Table) -> None:
    def job(**options: Any) -> Job:
        return taking(lambda: iter(foxing.pages(**options)))

    for recipe, channels, count in (("newsprint", 3, 200), ("phd", 1, 600), ("pixel", 1, 1000)):
        pipe = Peer("the pipe into `cat`", partial(bare_rate, recipe, channels, 10 * count))
        title = f"`pages`, `{recipe}`, {'RGB' if channels == 3 else 'grey'}"
        table.case(title, job(recipe=recipe, channels=channels, columns=["pixels"]), count, "images", pipe)
        table.case(f"{title}, with all labels", job(recipe=recipe, channels=channels), count // 2, "images")


def render(table: Table) -> None:
    lines = (line.split("\t") for path in SENTENCES for line in path.read_text().splitlines()[1:])
    sentences = [max(cells, key=len) for cells in lines]
    pango, strips = baseline.pango_strip(SANS, "Noto Sans"), partial(foxing.render, recipe="pixel")

    def job(draw: Callable[[list[str]], object]) -> Job:
        def run(count: int) -> Result:
            texts = list(islice(cycle(sentences), count))
            draw(texts)
            return timed(count, lambda: draw(texts))

        return run

    peer = Peer("Pango, raw", lambda: job(lambda texts: list(map(pango, texts)))(1000).rate)
    cases: dict[str, Callable[[list[str]], object]] = {
        "in one call": strips,
        "with every word made a dict": lambda texts: [list(row["words"]) for row in strips(texts)],
        "a call for each": lambda texts: [strips([text]) for text in texts],
    }
    for name, draw in cases.items():
        table.case(f"`render`, `pixel`, {name}", job(draw), 100, "sentences", peer, repeat=True)


def degrade(table: Table) -> None:
    import torch

    batch, random = 8, np.random.default_rng(0)
    age, augraphy = foxing.Degrade("newsprint", 0.6), baseline.augraphy_degrader()
    grey = [row["pixels"][:, :, 0] for row in foxing.pages(recipe="clean", count=40, channels=1)]
    colour = [np.dstack([image, image, image // 8 * 7]) for image in grey]

    def loaded(images: list[Any], transform: Callable[[Any], Any]) -> Job:
        def collate(some: list[Any]) -> Any:
            aged = map(transform, some)  # Augraphy may change the number of channels
            return torch.utils.data.default_collate([np.atleast_3d(image)[:, :, 0].copy() for image in aged])

        loader = torch.utils.data.DataLoader(images * 100, batch, num_workers=2, collate_fn=collate)
        return taking(lambda: iter(loader), batch)

    def compare(kind: str, images: list[Any]) -> None:
        theirs = Peer("Augraphy", lambda: loaded(images, lambda image: augraphy(image, random))(128).rate)
        table.case(f"`Degrade`, {kind}", taking(lambda: map(age, cycle(images))), 80, "pages")
        table.case(f"`Degrade`, {kind}, in a `DataLoader`", loaded(images, age), 80, "pages", theirs)

    compare("grey", grey)
    compare("colour", colour)


def read(table: Table) -> None:
    table.case("`read`, a page of a book", taking(lambda: map(foxing.read, cycle([BOOK_PAGE]))), 3, "pages")
    made = [row["pixels"] for row in foxing.pages(count=20, channels=1)]
    table.case("`read`, 368×368 in memory", taking(lambda: map(foxing.read, cycle(made))), 20, "pages")


def main() -> None:
    cases = {case.__name__: case for case in (pages, render, degrade, read)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=cases)
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    table = Table(arguments.scale, arguments.rounds)
    cases[arguments.case](table)
    if table.failures:
        raise SystemExit("\n".join(table.failures))


if __name__ == "__main__":
    main()
