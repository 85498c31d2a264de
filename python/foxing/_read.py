"""foxing.read."""

import os
from typing import Any, Literal, TypedDict

import pyarrow as pa

from . import _images
from ._program import Path, Pipe, flags
from ._service import keeper

_service = keeper(pa.schema([("path", pa.string()), *_images.FIELDS]))


class Word(TypedDict):
    """A word that was read. x1 and y1 are exclusive; regions and lines are counted from 0 on each page."""

    text: str
    x0: int
    y0: int
    x1: int
    y1: int
    confidence: float
    region: int
    line: int
    page: int  # from 1
    source: str  # the scan's name, or "" for an image in memory


def read(
    scan: Path | Any,
    *,
    model: Path | None = None,
    layout: Literal["auto", "detect", "files"] = "auto",
    lines: bool = False,
    right_to_left: bool = False,
    max_megapixels: float | None = None,
) -> list[Word]:
    """Reads the words of a file, a folder or an image, in reading order, as `scans read` does."""
    if isinstance(scan, str | os.PathLike):
        path = os.fspath(scan)
        request = [pa.array([path if "://" in path else os.path.abspath(path)])]
        request += [pa.nulls(1, kind) for _, kind in _images.FIELDS]
    else:
        request = [pa.nulls(1, pa.string()), *_images.to_columns(_images.to_pixels(scan)[0])]
    options = flags(
        model=model, layout=layout, lines=lines, right_to_left=right_to_left, max_megapixels=max_megapixels
    )
    return _service(("scans", "read", *options), model).ask(request, _words)


def _words(batch: pa.RecordBatch, pipe: Pipe) -> list[Word]:
    pages = batch.to_pylist()
    return [
        word | {"page": page["page"], "source": page["source"]} for page in pages for word in page["words"]
    ]
