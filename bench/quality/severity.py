"""Measures Tesseract's character error rate at each --severity, and prints a Markdown table.

Pages are enlarged twice and read as one block. A last line that the page's edge cuts is not scored.
The columns on words count those of five letters or more, as read if they occur in the page's text.
"""

from __future__ import annotations

import argparse
import subprocess
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pyarrow as pa
from PIL import Image

from bench.data import ROOT
from bench.references import tesseract
from bench.references.errors import edits

LONG_WORD = 5  # letters; a shorter word may well be read elsewhere on its page
PLAIN_QUOTES = str.maketrans("“”‘’", "\"\"''")


def plain(text: str) -> str:
    return " ".join(text.translate(PLAIN_QUOTES).split())


def read(pages: Any) -> list[str]:
    enlarged = (cv2.resize(page, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC) for page in pages)
    return tesseract.read(map(Image.fromarray, enlarged), tesseract.BLOCK, "tessedit_do_invert=0")


def errors(lines: list[dict[str, Any]], text: str) -> tuple[int, int]:
    cut = lines[-1]["cut"]
    truth = plain(" ".join(line["text"] for line in (lines[:-1] if cut else lines)))
    distances = edits(truth, plain(text))
    return distances.min() if cut else distances[-1], len(truth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recipe", default="newsprint")
    parser.add_argument("--severities", type=float, nargs="+", default=[0, 0.25, 0.5, 0.625, 0.75, 0.875, 1])
    parser.add_argument("--text", type=Path, default=ROOT.parent / "shared/data/text/gutenberg/84-0.txt")
    parser.add_argument("--pages", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--synth", type=Path, default=ROOT / "bin/synth")
    args = parser.parse_args()
    print("| `--severity` | Characters wrong | Median page | Words flagged | Those read | Others read |")
    print("| --- " * 6 + "|")
    for severity in args.severities:
        command = [args.synth, "generate", "--quiet", "--channels=1", "--out=-", f"--severity={severity}"]
        command += [f"--{name}={vars(args)[name]}" for name in ("recipe", "text", "seed")]
        table = pa.ipc.open_stream(subprocess.check_output([*command, f"--count={args.pages}"])).read_all()
        texts = read(table["pixels"].combine_chunks().to_numpy_ndarray())
        wrong, length = np.array(list(map(errors, table["lines"].to_pylist(), texts))).T
        pages = zip(table["words"].to_pylist(), map(plain, texts), strict=True)
        words = [(word, text) for page, text in pages for word in page if len(word["text"]) >= LONG_WORD]
        flagged = np.array([word["illegible"] for word, _ in words])
        found = np.array([plain(word["text"]) in text for word, text in words])
        cells = [
            f"{rate:.1%}" for rate in (wrong.sum() / length.sum(), np.median(wrong / length), flagged.mean())
        ]
        cells += [f"{found[flagged].sum()} of {flagged.sum()}", f"{found[~flagged].mean():.0%}"]
        print(f"| {severity:g} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
