"""Writes copies of the pages with ground truth, changed as archives change them. The truth moves to match.

Each change gets a folder that `python -m bench.quality.layout --pages` can score.
"""

import argparse
import shutil
import xml.etree.ElementTree as ET
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bench.data import ROOT, labelled_pages
from bench.references.layout_score import read_layout

Pixels = NDArray[np.uint8]
Copy = tuple[Pixels, NDArray[np.float64]]  # the new pixels, and the 2×3 matrix that leads to them


def scaled(grey: Pixels, factor: float) -> Copy:
    how = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(grey, None, fx=factor, fy=factor, interpolation=how)), factor * np.eye(2, 3)


def binarised(grey: Pixels, random: np.random.Generator) -> Copy:
    """As a bilevel scanner would: blurred, noisy, and cut too light, so that thin strokes break."""
    seen = cv2.GaussianBlur(grey, (0, 0), 0.7) + random.normal(0, 6, grey.shape)
    ink, paper = np.percentile(seen, [2, 70])
    return np.where(seen < ink + 0.45 * (paper - ink), 0, 255).astype(np.uint8), np.eye(2, 3)


def laid(grey: Pixels, degrees: float, margin: float, ground: float) -> Copy:
    """Turned, on a ground that is larger all round by that share of the page's height."""
    height, width = grey.shape
    pad = round(margin * height)
    matrix = np.asarray(cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1), dtype=np.float64)
    matrix[:, 2] += pad
    size = (width + 2 * pad, height + 2 * pad)
    return np.asarray(cv2.warpAffine(grey, matrix, size, borderValue=(ground,))), matrix


CHANGES: dict[str, Callable[[Pixels, np.random.Generator], Copy]] = {
    "half": lambda grey, _: scaled(grey, 0.5),
    "double": lambda grey, _: scaled(grey, 2),
    "binarised": binarised,
    "skewed": lambda grey, r: laid(grey, r.choice([-1, 1]) * r.uniform(1, 3), 0.03, float(np.median(grey))),
    "border": lambda grey, r: laid(grey, r.uniform(-0.5, 0.5), 0.08, 20),
    "pale": lambda grey, _: (192 + grey // 4, np.eye(2, 3)),
    "negative": lambda grey, _: (255 - grey, np.eye(2, 3)),
    "jpeg": lambda grey, _: (grey, np.eye(2, 3)),
}


def write_truth(path: Path, polygons: list[NDArray[np.float64]], width: int, height: int) -> None:
    root = ET.Element("PcGts")
    page = ET.SubElement(root, "Page", imageWidth=str(width), imageHeight=str(height))
    for i, polygon in enumerate(polygons):
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in polygon)
        ET.SubElement(ET.SubElement(page, "TextRegion", id=f"r{i}"), "Coords", points=points)
    ET.ElementTree(root).write(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--pages", type=Path, default=ROOT.parent / "shared/data/pages")
    args = parser.parse_args()
    for number, image in enumerate(labelled_pages(args.pages)):
        grey = np.asarray(Image.open(image).convert("L"))
        regions = [
            np.array(region) * grey.shape[::-1] for region in read_layout(image.with_suffix(".xml")).regions
        ]
        for name, change in CHANGES.items():
            pixels, matrix = change(grey, np.random.default_rng(number))
            copy = args.out / name / image.parent.name / (image.stem + (".jpg" if name == "jpeg" else ".png"))
            copy.parent.mkdir(parents=True, exist_ok=True)
            Image.fromarray(pixels).save(copy, quality=10, compress_level=1)
            moved = [region @ matrix[:, :2].T + matrix[:, 2] for region in regions]
            write_truth(copy.with_suffix(".xml"), moved, pixels.shape[1], pixels.shape[0])
    for name in CHANGES:
        shutil.copyfile(args.pages / "unordered.txt", args.out / name / "unordered.txt")


if __name__ == "__main__":
    main()
