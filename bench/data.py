"""Finds the checkout, and reads the data that benchmarks of both speed and quality use."""

import json
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent

Record = dict[str, Any]


def paragraphs_of(path: Path) -> list[Record]:
    return [
        paragraph for article in json.loads(path.read_text())["data"] for paragraph in article["paragraphs"]
    ]


def labelled_pages(pages: Path) -> list[Path]:
    """The pages with ground truth, by path."""
    images = (
        p for p in pages.glob("*/*") if p.suffix not in (".xml", ".json") and p.with_suffix(".xml").exists()
    )
    return sorted(p for p in images if p.parent.name != "ndnp-ocr")
