"""Times the Python package beside its peers, in CPU time over all the processes involved. Linux only.

Each case needs its peer, so after `make bench-tools`:

    export PYTHONPATH=python
    .venv/bin/python -m bench.speed.package pages
    .tools/pango/bin/python -m bench.speed.package render
    PYTHONPATH=python:$(echo .venv/lib/*/site-packages) .tools/bench/bin/python -m bench.speed.package degrade
"""

import argparse
import os
import subprocess
import time
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

import foxing
from bench.data import ROOT
from bench.speed import baseline

SANS = Path("/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf")
SENTENCES = ROOT.parent / "shared/data/glue/SST-2/dev.tsv", ROOT.parent / "shared/data/glue/MRPC/dev.tsv"


def family(pid: int) -> Iterator[int]:
    yield pid
    for task in Path(f"/proc/{pid}/task").iterdir():
        for child in (task / "children").read_text().split():
            yield from family(int(child))


def cost(work: Callable[[], object]) -> float:
    """The CPU seconds that this process and its descendants spend during some work."""
    clocks = [~pid << 3 | 2 for pid in family(os.getpid())]  # as clock_getcpuclockid gives them
    before = sum(map(time.clock_gettime, clocks))
    work()
    return sum(map(time.clock_gettime, clocks)) - before


def rate(items: Iterator[Any], count: int) -> float:
    deque(islice(items, count // 4), maxlen=0)
    return count / cost(lambda: deque(islice(items, count), maxlen=0))


def bare_rate(recipe: str, channels: int, count: int) -> float:
    """That of `synth generate | cat`, counting both."""

    def seconds(pages: int) -> float:
        command = (
            f"{ROOT}/bin/synth generate -q --recipe {recipe} --channels {channels} --count {pages} | cat"
        )
        shell = subprocess.Popen(command, shell=True, stdout=subprocess.DEVNULL)
        _, shell.returncode, usage = os.wait4(shell.pid, 0)
        return usage.ru_utime + usage.ru_stime

    return count / (seconds(count + count // 4) - seconds(count // 4))


def pages(rounds: int) -> None:
    for recipe, channels, count in (
        ("newsprint", 3, 600),
        ("phd", 3, 2000),
        ("phd", 1, 3000),
        ("pixel", 1, 6000),
    ):
        options: dict[str, Any] = {"recipe": recipe, "channels": channels}
        rates = [
            (
                bare_rate(recipe, channels, count),
                rate(iter(foxing.pages(columns=["pixels"], **options)), count),
            )
            for _ in range(rounds)
        ]
        bare, ours = map(median, zip(*rates, strict=True))
        labelled = rate(iter(foxing.pages(**options)), count // 2)
        print(
            f"{recipe}, {channels}: pipe {bare:.0f}/s, pixels {ours:.0f}/s ({ours / bare:.0%}), "
            f"all columns {labelled:.0f}/s"
        )


def render(rounds: int) -> None:
    lines = (line.split("\t") for path in SENTENCES for line in path.read_text().splitlines()[1:])
    texts = [max(cells, key=len) for cells in islice(lines, 1000)]
    pango = baseline.pango_strip(SANS, "Noto Sans")
    cases: dict[str, Callable[[], object]] = {
        "PangoCairo": lambda: [pango(text) for text in texts],
        "render": lambda: foxing.render(texts, recipe="pixel"),
        "render, pixels alone": lambda: foxing.render(texts, recipe="pixel", columns=["pixels"]),
        "render, with every word made a dict": lambda: [
            list(row["words"]) for row in foxing.render(texts, recipe="pixel")
        ],
        "render, a call for each": lambda: [foxing.render([text], recipe="pixel") for text in texts],
    }
    for work in cases.values():
        work()
    times = [[cost(work) for work in cases.values()] for _ in range(rounds)]
    medians = list(map(median, zip(*times, strict=True)))
    print(f"{len(texts)} sentences of {np.mean([len(text.split()) for text in texts]):.1f} words")
    for name, seconds in zip(cases, medians, strict=True):
        print(f"{name}: {1000 * seconds:.1f} ms, {medians[0] / seconds:.2f} times PangoCairo's rate")


def degrade(rounds: int) -> None:
    import torch

    batch, random = 8, np.random.default_rng(0)
    age, augraphy = foxing.Degrade("newsprint", 0.6), baseline.augraphy_degrader()
    grey = [row["pixels"][:, :, 0] for row in foxing.pages(recipe="clean", count=40, channels=1)]
    kinds = {
        "grey": grey,
        "grey as RGB": [np.dstack([image] * 3) for image in grey],
        "colour": [np.dstack([image, image, image // 8 * 7]) for image in grey],
    }

    def loaded(images: list[Any], transform: Callable[[Any], Any], batches: int) -> float:
        def collate(some: list[Any]) -> Any:
            aged = map(transform, some)  # Augraphy may change the number of channels
            return torch.utils.data.default_collate([np.atleast_3d(image)[:, :, 0].copy() for image in aged])

        loader = torch.utils.data.DataLoader(images * 100, batch, num_workers=2, collate_fn=collate)
        return 1000 / batch / rate(iter(loader), batches)

    for kind, images in kinds.items():
        alone = median(1000 / rate(map(age, images * 10), 160) for _ in range(rounds))
        ours, theirs = loaded(images, age, 60), loaded(images, lambda image: augraphy(image, random), 16)
        print(f"{kind}: a call {alone:.2f} ms; in a DataLoader {ours:.2f} ms, Augraphy {theirs:.1f} ms")


def main() -> None:
    cases = {"pages": pages, "render": render, "degrade": degrade}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("case", choices=cases)
    parser.add_argument("--rounds", type=int, default=3, help="whose median is taken")
    arguments = parser.parse_args()
    cases[arguments.case](arguments.rounds)


if __name__ == "__main__":
    main()
