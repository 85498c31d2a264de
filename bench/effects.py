#!/usr/bin/env python3
"""Times the recipe newsprint beside its Python peers, then each effect alone, as Markdown tables.

The recipes are timed as in synth.py. The effects are timed by Go's benchmark, on the clock, so they
need a quiet machine; each figure includes measuring the type, and moving and judging the labels.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from synth import FONT, ROOT, SLOW_PEER_PAGES, TEXTS, heading, medians, peer, row, synth

SIZES = {"368x368": "300x", "3000x4000": "8x"}  # how often an effect is timed at each


def recipes(args: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:

        def foxing(recipe: str, *fonts: object) -> Callable[[], float]:
            flags = ["--recipe", recipe, "--text", args.text, "--count", args.pages, *fonts]
            return lambda: 1e6 * synth(flags, folder=Path(scratch, "pages")).cpu / args.pages

        def python(name: str, pages: int) -> Callable[[], float]:
            return lambda: 1000 * peer(name, args, pages)["cpu_ms_per_sample"]

        cost = medians(
            args.rounds,
            pillow=python("pillow", 10 * SLOW_PEER_PAGES),
            augraphy=python("augraphy", 2 * SLOW_PEER_PAGES),
            phd=foxing("phd", "--fonts", args.font),
            newsprint=foxing("newsprint", "--fonts", args.font),
            own=foxing("newsprint"),
        )
    heading("Into Parquet, one core", "CPU µs a page", "Times as fast as Pillow", "As Augraphy")
    titles = {"pillow": "Pillow and OpenCV", "augraphy": "Augraphy", "own": "`newsprint` with its own fonts"}
    for name, value in cost.items():
        ratios = (f"{cost[other] / value:.1f}" for other in ("pillow", "augraphy"))
        row(titles.get(name, f"`{name}`"), f"{value:,.0f}", *ratios)


def effects(_: argparse.Namespace) -> None:
    costs: dict[str, list[float]] = {}
    for size, times in SIZES.items():
        command = ["go", "test", "./datasets/recipe", "-run=^$", "-cpu=1", f"-benchtime={times}"]
        report = subprocess.check_output([*command, f"-bench=Degrade/{size}"], cwd=ROOT, text=True)
        for name, nanoseconds in re.findall(rf"/{size}/(\w+)\s+\d+\s+([\d.]+) ns/op", report):
            costs.setdefault(name, []).append(float(nanoseconds))
    heading("Recipe or effect", "368×368, µs", "3000×4000, ms")
    for name, (small, large) in costs.items():
        row(f"`{name}`", f"{small / 1e3:.0f}", f"{large / 1e6:.1f}")


def main() -> None:
    sections = {"recipes": recipes, "effects": effects}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=sections, default=list(sections))
    parser.add_argument("--text", type=Path, default=TEXTS / "wikitext-2/valid.txt")
    parser.add_argument("--font", type=Path, default=FONT)
    parser.add_argument("--pages", type=int, default=8000, help="per timing of Foxing")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    for name in args.only:
        sections[name](args)


if __name__ == "__main__":
    main()
