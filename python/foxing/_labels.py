"""Arrow's columns as Python's values."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any

import pyarrow as pa

from ._program import Row


def chosen(names: Sequence[str], wanted: Sequence[str] | None) -> list[str]:
    """Returns the columns that were asked for, and index, which every row has."""
    if wanted is None:
        return list(names)
    wanted = [wanted] if isinstance(wanted, str) else wanted
    if unknown := [name for name in wanted if name not in names]:
        raise ValueError(f"there is no column {unknown[0]!r}; there are {', '.join(names)}")
    return [name for name in names if name == "index" or name in wanted]


def rows_of(names: Sequence[str], columns: Iterable[Iterable[Any]]) -> list[Row]:
    return list(map(dict, map(zip, repeat(names), zip(*columns, strict=True))))


class Words(Sequence[Row]):
    """A row's words. They become dicts when first looked at, which takes longer than drawing them did."""

    __slots__ = ("_column", "_list", "_row")

    def __init__(self, column: pa.Array, row: int) -> None:
        self._column, self._row = column, row
        self._list: list[Row] | None = None

    def _words(self) -> list[Row]:
        if self._list is None:
            words = self._column[self._row].values
            # Column by column, since pyarrow 25 takes twice as long over whole structs.
            members = (member.to_pylist() for member in words.flatten())
            self._list = rows_of([field.name for field in words.type], members)
        return self._list

    def __getitem__(self, at: Any) -> Any:
        return self._words()[at]

    def __iter__(self) -> Iterator[Row]:
        return iter(self._words())

    def __len__(self) -> int:
        return len(self._words())

    def __eq__(self, other: object) -> bool:
        return self._words() == other

    def __repr__(self) -> str:
        return repr(self._words())

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (self._words(),)
