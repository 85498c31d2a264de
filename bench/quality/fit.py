"""Fits a recipe to every other page of a collection, and judges it by the pages between.

The measure is likeness.py's mean distance. Neither side has layout files. The last column is how far
the pages that were fitted to lie from the others, which is about as near as a recipe can come.
"""

from __future__ import annotations

import argparse
import resource
import shutil
import subprocess
import tempfile
from pathlib import Path

from bench.data import ROOT
from bench.quality.likeness import PAGES, dataset, distance, mean_distance, measure, real_crops, spread

# All that have four pages or more of one title or series.
COLLECTIONS = [
    "pages/ncse",
    "pages/nzz",
    "pages/topaz-times",
    "hard-pages/beaver",
    "hard-pages/gbn-kolonie",
    "hard-pages/gbn-pionier",
]


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collections", nargs="*", default=COLLECTIONS)
    parser.add_argument("--tuning", action="store_true", help="judge by the pages that were fitted to")
    parser.add_argument("--pages", type=int, default=200)
    parser.add_argument("--work", type=Path, default=ROOT / "out/fit")
    parser.add_argument("--bin", type=Path, default=ROOT / "bin")
    args = parser.parse_args()
    generate = [args.bin / "synth", "generate", f"--count={args.pages}", "--recipe"]
    newsprint = measure(dataset([*generate, "newsprint"], ["image"]))

    print("| Collection | Pages | CPU seconds | `newsprint` | Fitted | Ratio | Fitted pages |")
    print("| --- " * 7 + "|")
    for name in args.collections:
        images = sorted(path for path in (PAGES.parent / name).iterdir() if path.suffix != ".xml")
        recipe = args.work / f"{Path(name).name}.yaml"
        with tempfile.TemporaryDirectory() as folder:
            bare = [Path(shutil.copy(image, folder)) for image in images]
            seen, start = bare[::2], cpu_seconds()
            subprocess.run([args.bin / "synth", "fit", *seen, "--shape=crop", "-q", "-o", recipe], check=True)
            seconds = cpu_seconds() - start
            own = real_crops(args.bin, [seen])
            real, weights = own if args.tuning else real_crops(args.bin, [bare[1::2]])
        fitted = measure(dataset([*generate, recipe], ["image"]))
        before, after, floor = (mean_distance(real, weights, made) for made in (newsprint, fitted, own[0]))
        cells = f"{seconds:.0f} | {before:.2f} | {after:.2f} | {after / before:.2f} | {floor:.2f}"
        print(f"| {recipe.stem} | {len(seen)} and {len(images) - len(seen)} | {cells} |", flush=True)
        for statistic, values in real.items() if args.tuning else ():
            apart = distance(values, weights, fitted[statistic])
            print(
                f"    {statistic}: {spread(values, weights)}, made {spread(fitted[statistic])}, {apart:.2f}"
            )


if __name__ == "__main__":
    main()
