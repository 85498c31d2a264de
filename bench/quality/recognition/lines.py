"""Cuts lines of one height from synthetic and real pages, by the same code."""

from __future__ import annotations

import unicodedata
import xml.etree.ElementTree as ElementTree
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[Any]

HEIGHT = 32
BODY = 12  # rows that the small letters take
PIECE = 192  # columns of a training sample: three or four words
# The ground truth writes s for the long s, and a not sign for the hyphen that ends a line.
SPELLING = str.maketrans(
    {"ſ": "s", "¬": "-", "⸗": "-", "“": '"', "”": '"', "’": "'", "‘": "'", "\u0364": "\u0308"}
)


@dataclass(frozen=True)
class Line:
    pixels: Array  # HEIGHT rows of uint8, with paper 0 and ink 255
    text: str


def spelt(text: str) -> str:
    return unicodedata.normalize("NFC", text.translate(SPELLING))


def follow(page: Array, baseline: Array, xs: Array, rises: Array) -> Array:
    """Samples the page at the columns xs, at these distances below the baseline."""
    ys = np.interp(xs, baseline[:, 0], baseline[:, 1]) + rises[:, None]
    grid = np.broadcast_to(xs, ys.shape).astype(np.float32), ys.astype(np.float32)
    return cv2.remap(page, grid[0] - 0.5, grid[1] - 0.5, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def straighten(page: Array, baseline: Array, height: float) -> tuple[Array, Array]:
    """Returns a line, scaled by its small letters and stretched in contrast, and its columns' places."""
    baseline = baseline[np.argsort(baseline[:, 0])]
    left, right = baseline[0, 0], baseline[-1, 0]
    rises = np.linspace(-0.85 * height, 0.2 * height, 64)
    rough = follow(page, baseline, np.arange(left, right + 1), rises)
    black, white = np.percentile(rough[::2, ::2], [2, 80])
    profile = np.maximum(white - rough.mean(axis=1), 1e-3)
    dense = np.flatnonzero(profile > 0.55 * np.percentile(profile, 85))
    band = max(np.split(dense, np.flatnonzero(np.diff(dense) > 3) + 1), key=len)
    top, bottom = rises[band[0]], rises[band[-1]]
    step = np.clip(bottom - top, 0.35 * height, 0.7 * height) / BODY
    # Two samples a pixel each way, averaged, so that large type is not aliased.
    xs = left + (np.arange(2 * int((right - left) / step + 8)) / 2 - 4) * step
    fine = follow(page, baseline, xs, (top + bottom) / 2 + (np.arange(2 * HEIGHT) / 2 - HEIGHT / 2) * step)
    line = cv2.resize(fine, (len(xs) // 2, HEIGHT), interpolation=cv2.INTER_AREA).astype(np.float32)
    return np.clip((white - line) * (255 / max(white - black, 16)), 0, 255).astype(np.uint8), xs[::2]


def points(path: list[dict[str, float]]) -> Array:
    return np.array([(point["x"], point["y"]) for point in path])


def pieces(page: Array, row: dict[str, Any]) -> Iterator[Line]:
    """Cuts the whole lines of a synthetic page between words."""
    for number, line in enumerate(row["lines"]):
        words = [word for word in row["words"] if word["line"] == number]
        if len(words) < 3 or sum(word["cut"] for word in words) > 1:
            continue
        baseline, polygon = points(line["baseline"]), points(line["polygon"])
        height = cv2.contourArea(polygon.astype(np.float32)) / max(np.ptp(baseline[:, 0]), 1)
        pixels, xs = straighten(page, baseline, height)
        spans = np.searchsorted(xs, [(word["x0"], word["x1"]) for word in words])
        gaps = [0, *((spans[:-1, 1] + spans[1:, 0]) // 2), len(xs)]
        first = 0
        while first < len(words):
            end = max(first + 1, int(np.searchsorted(gaps, gaps[first] + PIECE, "right")) - 1)
            run = words[first:end]
            usable = not any(word["cut"] or word.get("illegible") for word in run)
            if usable and PIECE // 4 < gaps[end] - gaps[first] <= PIECE:
                text = " ".join(word["text"] for word in run)
                yield Line(pixels[:, gaps[first] : gaps[end]], spelt(text))
            first = end


def real_lines(image: Path) -> Iterator[Line]:
    """Yields every line of a scan that has a baseline and text in the PAGE file beside it."""
    page = np.asarray(Image.open(image).convert("L"))  # OpenCV does not read TIFF of four bits
    for line in ElementTree.parse(image.with_suffix(".xml")).iterfind(".//{*}TextLine"):
        text = " ".join((line.findtext("{*}TextEquiv/{*}Unicode") or "").split())
        paths = [line.find(name) for name in ("{*}Baseline", "{*}Coords")]
        found = [path.attrib["points"].split() for path in paths if path is not None]
        if text and len(found) == 2:
            baseline, polygon = (np.array([p.split(",") for p in path], np.float32) for path in found)
            height = cv2.contourArea(polygon) / max(float(np.ptp(polygon[:, 0])), 1)
            yield Line(straighten(page, baseline, max(height, 8))[0], spelt(text))


def line_image(image: Path) -> Line:
    """Reads an image of one line, and its text from the .gt.txt beside it."""
    line = np.asarray(Image.open(image).convert("L"))
    height, width = line.shape
    baseline = np.array([(0, 0.75 * height), (width, 0.75 * height)]) + height
    text = " ".join(image.with_suffix(".gt.txt").read_text("utf-8").split())
    pixels, _ = straighten(np.pad(line, height, constant_values=255), baseline, height)
    return Line(pixels, spelt(text))
