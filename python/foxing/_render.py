"""foxing.render."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import repeat
from typing import Any, Literal

import numpy as np
import pyarrow as pa

from . import _images
from ._labels import Words, chosen, rows_of
from ._program import Path, Paths, Pipe, Row, flags
from ._service import keeper

Text = str | tuple[str, str] | list[str]

_REQUEST = pa.schema(
    [
        ("seed", pa.uint64()),
        ("index", pa.int64()),
        ("text", pa.string()),
        ("second", pa.string()),
        ("words", pa.list_(pa.string())),
    ]
)
_TYPES = _REQUEST.types
_NO_LABELS = {"request", "error", "height", "width", "channels", "full_width"}
_REQUESTS_AT_ONCE = 4096
_service = keeper(_REQUEST)


def render(
    rows: Iterable[Text] | Iterable[Mapping[str, Any]] | pa.Table,
    *,
    recipe: Path | None = None,
    text_column: str | tuple[str, str] = "text",
    overflow: Literal["truncate", "continue"] = "truncate",
    seed: int = 0,
    start: int = 0,
    columns: Sequence[str] | None = None,
    channels: Literal[1, 3] | None = None,
    severity: float | None = None,
    fonts: Paths | None = None,
    page_size: str | None = None,
    patch_width: int | None = None,
    workers: int | None = None,
) -> list[Row]:
    """Draws each row, as `synth render` does, and returns a dict for each image.

    A row is a string, a tuple of two strings, a list of words, or a mapping that has one of those under
    text_column. A mapping's other entries are carried along. Rows are numbered from start, and that number
    and the seed decide how a row looks. columns chooses among Foxing's own; by default there are all.
    Pages have three channels and strips one, unless channels says otherwise.
    """
    names = (text_column,) if isinstance(text_column, str) else tuple(text_column)
    look = flags(recipe=recipe, severity=severity, fonts=fonts, page_size=page_size, patch_width=patch_width)
    output = flags(overflow=overflow, channels=channels, workers=workers)
    service = _service(("synth", "render", "--serve", *look, *output), recipe, fonts)

    def draw(sources: list[Any], first: int) -> list[Row]:
        return service.ask(
            _request(sources, names, seed, first),
            lambda batch, pipe: _carried(batch, pipe, _own(batch, pipe, columns), sources, names[0]),
            lambda request: f"row {first + request}: ",
        )

    listed, drawn = _listed(rows), []
    for at in range(0, len(listed), _REQUESTS_AT_ONCE):
        drawn += draw(listed[at : at + _REQUESTS_AT_ONCE], start + at)
    return drawn


def _listed(rows: Any) -> list[Any]:
    if isinstance(rows, str | bytes | Mapping):
        raise TypeError(f"render takes a list of rows, not one {type(rows).__name__}")
    if isinstance(rows, pa.Table | pa.RecordBatch):
        return list(rows.to_pylist())
    # A frame of pandas would yield the names of its columns.
    return list(rows.to_dict("records") if hasattr(rows, "itertuples") else rows)


def _request(sources: list[Any], names: tuple[str, ...], seed: int, first: int) -> list[pa.Array]:
    count, texts = len(sources), list(sources)
    seconds: list[str | None] = [None] * count
    words: list[list[str] | None] = [None] * count
    for i, source in enumerate(sources):
        if not isinstance(source, str):
            texts[i], seconds[i], words[i] = _parted(source, names, first + i)
    columns = [[seed] * count, list(range(first, first + count)), texts, seconds, words]
    return [pa.array(column, kind) for column, kind in zip(columns, _TYPES, strict=True)]


def _parted(text: Any, names: tuple[str, ...], row: int) -> tuple[str | None, str | None, list[str] | None]:
    """Returns a row's text, its second text and its words."""
    if isinstance(text, Mapping):
        if any(name not in text for name in names):
            raise KeyError(f"row {row} has the columns {list(text)}; name the text's with text_column")
        text = text[names[0]] if len(names) == 1 else tuple(text[name] for name in names)
    if isinstance(text, str):
        return text, None, None
    if isinstance(text, tuple) and len(text) == 2 and all(isinstance(half, str) for half in text):
        return text[0], text[1], None
    if isinstance(text, list | np.ndarray) and all(isinstance(word, str) for word in text):
        return None, None, list(text)
    raise TypeError(f"row {row}: the text is {text!r:.60}; it must be a string, a pair or a list of words")


def _own(batch: pa.RecordBatch, pipe: Pipe, wanted: Sequence[str] | None) -> list[Row]:
    def column(name: str) -> Iterable[Any]:
        if name == "pixels":
            return _images.widened(_images.from_answers(batch, pipe), batch.column("full_width")[0].as_py())
        if name == "words":
            return map(Words, repeat(batch.column(name)), range(len(batch)))
        return batch.column(name).to_pylist()  # type: ignore[no-any-return, unused-ignore]

    names = chosen([name for name in pipe.names if name not in _NO_LABELS], wanted)
    return rows_of(names, map(column, names))


def _carried(
    batch: pa.RecordBatch, pipe: Pipe, rows: list[Row], sources: list[Any], text_column: str
) -> list[Row]:
    taken = frozenset(pipe.names) - _NO_LABELS
    text_column = _free(text_column, taken, {})
    for row, request in zip(rows, batch.column("request").to_pylist(), strict=True):
        source = sources[request]
        if isinstance(source, str) or not isinstance(source, Mapping):
            row[text_column] = source
        else:
            row.update({_free(name, taken, source): value for name, value in source.items()})
    return rows


def _free(name: str, taken: frozenset[str], source: Mapping[str, Any]) -> str:
    free = name
    while free in taken or (free != name and free in source):
        free = "source_" + free
    return free
