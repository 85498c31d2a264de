"""Compares the statistics of synthetic pages with those of crops of real scans.

Each collection of scans weighs the same, and so does each page within it. The three pages of nzz
that transfer.py holds out are left out. Prints a Markdown table of medians with the 10th and 90th
percentiles, and the Kolmogorov-Smirnov distance of each recipe from the crops: 0 is alike, 1 apart.
"""

from __future__ import annotations

import argparse
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray

from bench.data import ROOT

Array = NDArray[Any]

PAGES = ROOT.parent / "shared/data/pages"
COLLECTIONS = ["austrian", "ncse", "ndnp-ocr", "ocr-d", "topaz-times"]
NZZ_YEARS = [1780, 1840, 1871, 1943]
CROPS_PER_PAGE = 12


def statistics(png: bytes) -> dict[str, float]:
    colour = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR)
    assert colour is not None
    grey = cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY)
    inked = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    bare = cv2.dilate(inked, np.ones((5, 5), np.uint8)) == 0
    paper, ink = np.percentile(grey, [85, 1])
    # Levels of 1 for paper and 0 for ink, so that the rest does not depend on the contrast.
    levels = (grey - ink) / max(paper - ink, 1)
    edges = inked[:, 1:] != inked[:, :-1]
    areas = cv2.connectedComponentsWithStats(inked)[2][1:, cv2.CC_STAT_AREA]
    rows = inked.mean(axis=1) - inked.mean()
    spectrum = np.abs(np.fft.rfft(rows, 4096))
    longest, shortest = 4096 // 45, 4096 // 9  # line pitches of 45 to 9 px
    return {
        "Level of the paper": paper,
        "Level of the ink": ink,
        "Deviation of bare paper": grey[bare].std() if bare.any() else 0,
        "Ink, % of the page": 100 * inked.mean(),
        "Stroke width, px": 2 * inked.sum() / max(edges.sum(), 1),
        "Step at an edge, %": 100 * np.abs(np.diff(levels))[edges].mean(),
        "Specks, % of marks": 100 * np.mean(areas <= 3),
        "Area of a mark, px": np.median(areas),
        "Line pitch, px": 4096 / (longest + spectrum[longest:shortest].argmax()),
    }


def measure(rows: list[dict[str, Any]]) -> dict[str, Array]:
    each = [statistics(row["image"]["bytes"]) for row in rows]
    return {name: np.array([values[name] for values in each]) for name in each[0]}


def dataset(command: list[Any], columns: list[str]) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*command, "--quiet", "--out", folder], check=True)
        return pq.read_table(sorted(Path(folder).glob("*.parquet")), columns=columns).to_pylist()


def real_crops(programs: Path, groups: list[list[Path]]) -> tuple[dict[str, Array], Array]:
    rows, weights = [], []
    for paths in groups:
        crops = dataset([programs / "scans", "crop", *paths], ["image", "source"])
        pages = Counter(crop["source"] for crop in crops)
        for source, count in pages.items():
            own = [crop for crop in crops if crop["source"] == source][:: -(-count // CROPS_PER_PAGE)]
            rows += own
            weights += [1 / len(own) / len(pages) / len(groups)] * len(own)
    return measure(rows), np.array(weights)


def spread(values: Array, weights: Array | None = None) -> str:
    low, median, high = np.percentile(values, [10, 50, 90], weights=weights, method="inverted_cdf")
    return f"{median:.3g} ({low:.3g} to {high:.3g})"


def distance(real: Array, weights: Array, made: Array) -> float:
    steps = np.concatenate([real, made])[:, None]
    return float(np.abs((real <= steps) @ weights - (made <= steps).mean(axis=1)).max())


def mean_distance(real: dict[str, Array], weights: Array, made: dict[str, Array]) -> float:
    return float(np.mean([distance(real[name], weights, made[name]) for name in real]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipes", nargs="*", default=["phd", "newsprint"])
    parser.add_argument("--pages", type=int, default=400)
    parser.add_argument("--bin", type=Path, default=ROOT / "bin")
    args = parser.parse_args()
    groups = [[PAGES / name] for name in COLLECTIONS]
    groups.append([next(PAGES.glob(f"nzz/nzz_{year}*.tif")) for year in NZZ_YEARS])
    real, weights = real_crops(args.bin, groups)
    generate = [args.bin / "synth", "generate", f"--count={args.pages}", "--recipe"]
    made = [measure(dataset([*generate, recipe], ["image"])) for recipe in args.recipes]

    print(f"| | {len(weights)} real crops |", *(f"`{recipe}` | Distance |" for recipe in args.recipes))
    print("| --- " * (2 + 2 * len(made)) + "|")
    for name, values in real.items():
        cells = (f"{spread(m[name])} | {distance(values, weights, m[name]):.2f} |" for m in made)
        print(f"| {name} | {spread(values, weights)} |", *cells)
    means = (mean_distance(real, weights, m) for m in made)
    print("| Mean | |", *(f"| {mean:.2f} |" for mean in means))


if __name__ == "__main__":
    main()
