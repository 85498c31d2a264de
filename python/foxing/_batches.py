"""Batches that tell their dataset when the training loop has read them.

A DataLoader fetches ahead in its workers, and tells a dataset nothing of what it has handed on.
"""

import threading
import weakref
from collections.abc import Iterator, Sequence
from typing import Any, Protocol

import numpy as np

try:
    import torch
except ImportError:
    torch = None  # type: ignore[assignment, unused-ignore]


class Owner(Protocol):
    def mark_seen(self, indices: Sequence[int]) -> None: ...


# Each dataset in the process that made it, by a name that its copies in workers share.
owners: weakref.WeakValueDictionary[str, Owner] = weakref.WeakValueDictionary()
# In a worker, the names of the datasets that it has iterated over.
iterated: set[str] = set()


class Batch(dict[str, Any]):
    """A dict, which reports its indices when the main thread first reads it."""

    def __init__(self, columns: dict[str, Any], owner: str = "", indices: Sequence[int] = ()) -> None:
        super().__init__(columns)
        self._owner, self._indices = owner, indices
        self._report(())

    def _report(self, indices: Sequence[int]) -> None:
        if (owner := owners.get(self._owner)) is not None and not iterated:
            owner.mark_seen(indices)

    def _read(self) -> None:
        # The thread that pins memory reads ahead too.
        if self._indices and not iterated and threading.current_thread() is threading.main_thread():
            self._report(self._indices)
            self._indices = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return Batch, (dict(super().items()), self._owner, self._indices)

    def __getitem__(self, name: str) -> Any:
        self._read()
        return super().__getitem__(name)

    def __iter__(self) -> Iterator[str]:
        self._read()
        return super().__iter__()

    def get(self, *arguments: Any) -> Any:
        self._read()
        return super().get(*arguments)

    def pop(self, *arguments: Any) -> Any:
        self._read()
        return super().pop(*arguments)

    def items(self) -> Any:
        self._read()
        return super().items()

    def values(self) -> Any:
        self._read()
        return super().values()


def collate(rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Makes a batch of rows. Arrays of one shape and numbers become tensors, and all else lists.

    Pixels stay uint8, and batch × height × width × channels. Without torch, tensors are NumPy's arrays.
    """
    columns = {name: _stacked([row[name] for row in rows]) for name in rows[0]}
    if len(iterated) != 1 or "index" not in columns:
        return columns
    return Batch(columns, min(iterated), [int(row["index"]) for row in rows])


def _stacked(values: list[Any]) -> Any:
    first = values[0]
    if all(isinstance(value, int | float | np.number | np.bool_) for value in values):
        return np.array(values) if torch is None else torch.from_numpy(np.array(values))
    if not hasattr(first, "shape") or any(getattr(value, "shape", None) != first.shape for value in values):
        return values
    if torch is None:
        return np.stack(values)
    if isinstance(first, np.ndarray) and first.dtype.kind not in "biuf":
        return values
    return torch.utils.data.default_collate(values)  # which in a worker stacks into shared memory
