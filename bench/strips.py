#!/usr/bin/env python3
"""Times the strip recipes beside PangoCairo, by the method of synth.py, and prints Markdown tables."""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from synth import ROOT, TEXTS, heading, medians, on_cores, row, synth

FONT = Path("/usr/share/fonts/truetype/noto/NotoSans-Regular.ttf")
RECIPES = ["pixel", "ptp", "screenshot-lm"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", type=Path, default=TEXTS / "wikitext-2/valid.txt")
    parser.add_argument("--font", type=Path, default=FONT)
    parser.add_argument("--python", type=Path, default=ROOT / ".tools/pango/bin/python", help="with Pango")
    parser.add_argument("--strips", type=int, default=30_000, help="per timing of Foxing")
    parser.add_argument("--peer-strips", type=int, default=2000, help="per timing of Pango")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    for path in (args.text, args.font, args.python):
        if not path.exists():
            parser.error(f"{path} does not exist: run `make bench`, or see --help")

    def pango(*flags: str) -> Callable[[], float]:
        line = [args.python, ROOT / "bench/baseline.py", "strip", "--engine=pango", *flags]
        line += [f"--text={args.text}", f"--font={args.font}", f"--count={args.peer_strips}"]
        return lambda: (
            1000 * json.loads(subprocess.check_output(line, preexec_fn=on_cores(1)))["cpu_ms_per_sample"]
        )

    def foxing(recipe: str, channels: int, folder: Path | None) -> Callable[[], float]:
        flags = ["--recipe", recipe, "--text", args.text, "--fonts", args.font, "--channels", channels]
        synth([*flags, "--count", 1])  # downloads the tokenizer
        return lambda: 1e6 * synth([*flags, "--count", args.strips], folder=folder).cpu / args.strips

    with tempfile.TemporaryDirectory() as scratch:
        outputs = {"Grey stream": (1, None), "RGB stream": (3, None), "Parquet": (3, Path(scratch, "strips"))}
        ours = {f"{recipe} {name}": foxing(recipe, *outputs[name]) for name in outputs for recipe in RECIPES}
        cost = medians(args.rounds, raw=pango("--raw"), stored=pango(), **ours)

    heading("CPU µs a strip, one core", "Pango", "`pixel`", "Times as fast")
    for name, peer in [*((name, "raw") for name in outputs), ("Parquet", "stored")]:
        theirs, pixel = cost[peer], cost[f"pixel {name}"]
        title = f"{name}; Pango {'raw' if peer == 'raw' else 'into Parquet'}"
        row(title, f"{theirs:,.0f}", f"{pixel:.0f}", f"{theirs / pixel:.1f}")
    heading("CPU µs a strip, and times `pixel`'s", *(f"`{recipe}`" for recipe in RECIPES[1:]))
    for name in outputs:
        costs = [cost[f"{recipe} {name}"] for recipe in RECIPES]
        row(name, *(f"{each:.0f} ({each / costs[0]:.2f})" for each in costs[1:]))


if __name__ == "__main__":
    main()
