"""foxing.pages."""

import copy
import math
import multiprocessing
import multiprocessing.context
import operator
import os
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from . import _batches
from ._batches import collate, torch
from ._labels import chosen, rows_of
from ._program import Error, Path, Paths, Process, Row, flags
from ._progress import Progress

if TYPE_CHECKING:
    import datasets

__all__ = ["Pages", "collate", "pages"]

_Dataset: Any = object if torch is None else torch.utils.data.IterableDataset
_ENDLESS_EPOCH = 1 << 40  # indices, which leaves room for 8,192 epochs
# What workers that persist must learn from their parent, and it from them.
_EPOCH, _RESUMING, _PASSES = range(3)


def pages(
    text: Paths | None = None,
    *,
    recipe: Path = "newsprint",
    seed: int = 0,
    count: int | None = None,
    start: int = 0,
    columns: Sequence[str] | None = None,
    rank: int | None = None,
    world_size: int | None = None,
    channels: Literal[1, 3] = 3,
    severity: float | None = None,
    fonts: Paths | None = None,
    page_size: str | None = None,
    text_column: str | None = None,
    encoding: str | None = None,
    validation: float = 0,
    letters: bool = False,
    tokenizer: Path | None = None,
    text_mask: float | None = None,
    patch_width: int | None = None,
    workers: int | None = None,
) -> "Pages":
    """Returns the pages of `synth generate` as an iterable of dicts, without end unless there is a count.

    count is over all ranks. columns chooses among the columns; by default there are all. rank and world_size
    are by default those of torch.distributed, or else the variables RANK and WORLD_SIZE. The other arguments
    are the command's flags.
    """
    arguments = (
        *flags(text=text, text_column=text_column, encoding=encoding, validation=validation, seed=seed),
        *flags(recipe=recipe, severity=severity, fonts=fonts, page_size=page_size, letters=letters),
        *flags(tokenizer=tokenizer, text_mask=text_mask, patch_width=patch_width, channels=channels),
    )
    return Pages(arguments, start, count, columns, rank, world_size, workers)


class Pages(_Dataset):  # type: ignore[misc, unused-ignore]
    """What foxing.pages returns. With torch installed it is an IterableDataset.

    A rank has every world_size-th index of the epoch, and a worker every so many of its rank's.
    """

    def __init__(
        self,
        arguments: Sequence[str],
        start: int,
        count: int | None,
        columns: Sequence[str] | None,
        rank: int | None,
        world_size: int | None,
        workers: int | None,
    ) -> None:
        if start < 0 or (count is not None and count < 0):
            raise ValueError(f"start and count cannot be negative; they are {start} and {count}")
        if (rank is None) != (world_size is None) or not 0 <= (rank or 0) < (
            1 if rank is None else world_size or 0
        ):
            raise ValueError(f"rank must be from 0 to world_size - 1; they are {rank} and {world_size}")
        self._arguments, self._columns, self._workers = arguments, columns, workers
        self._start, self._count = start, count
        self._ranks = None if rank is None or world_size is None else (rank, world_size)
        self._shared: Any = multiprocessing.RawArray("q", 3)
        self._resume, self._resume_id = Progress(), 0
        self._seen, self._pass, self._heard = Progress(), 0, True
        self._name = secrets.token_hex(8)
        _batches.owners[self._name] = self

    def __iter__(self) -> Iterator[Row]:
        worker = None if torch is None else torch.utils.data.get_worker_info()
        if worker is None:
            self._seen, self._pass, self._heard = self._beginning(), self._shared[_PASSES], True
            return self._own_rows()
        _batches.iterated.add(self._name)
        if worker.id == 0:
            self._shared[_PASSES] += 1
        self._seen = self._beginning()
        return self._worker_rows(worker.id, worker.num_workers)

    def __len__(self) -> int:
        """The number of this rank's pages in a whole epoch."""
        if self._count is None:
            raise TypeError("pages without a count have no length")
        rank, world_size = self._rank()
        return len(range(rank, self._count, world_size))

    def __bool__(self) -> bool:
        return True

    def set_epoch(self, epoch: int) -> None:
        """Moves on to the pages of an epoch, which no other has. A state loaded for that epoch is kept."""
        if epoch < 0:
            raise ValueError(f"the epoch is {epoch}; it cannot be negative")
        if epoch != self._shared[_EPOCH]:
            self._shared[_EPOCH], self._shared[_RESUMING] = epoch, 0
            self._seen, self._pass, self._heard = Progress(), self._shared[_PASSES], True

    def mark_seen(self, indices: Iterable[int]) -> None:
        """Counts pages for state_dict. Only a DataLoader with workers and without foxing.collate needs it."""
        self._follow_workers()
        self._heard = True
        places = [divmod(operator.index(index) - self._first(), self._rank()[1]) for index in indices]
        self._seen.add(place for place, other_rank in places if not other_rank)
        if self._count is not None and self._seen.next >= len(self):
            self._shared[_RESUMING] = 0  # the next pass is a whole one

    def state_dict(self) -> dict[str, Any]:
        """Returns the epoch and the pages of it that have been seen, as plain numbers and lists."""
        self._follow_workers()
        if not self._heard:
            raise Error(
                "nothing has said which of the workers' pages were used: give the DataLoader "
                "collate_fn=foxing.collate, or call pages.mark_seen(batch['index']) for each batch"
            )
        seen = {"next": self._seen.next, "later": sorted(self._seen.later)}
        return {"epoch": self._shared[_EPOCH], **seen, **self._numbering()}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Makes the next pass leave out what had been seen. It may have any number of workers."""
        for name, value in self._numbering().items():
            if state[name] != value:
                raise ValueError(f"the state was saved with {name}={state[name]}, and now it is {value}")
        self._resume = Progress(state["next"], set(state["later"]))
        self._resume_id = 1 if _in_worker() else self._resume_id + 1
        self._shared[_EPOCH], self._shared[_RESUMING] = state["epoch"], self._resume_id
        self._seen, self._pass, self._heard = self._resume.copy(), self._shared[_PASSES], True

    def to_hugging_face(self, num_shards: int = 1) -> "datasets.IterableDataset":
        """Returns this rank's pages of the epoch. A DataLoader can use a worker for each shard."""
        import datasets

        self._ranks = self._rank()
        shards = [(shard, num_shards) for shard in range(num_shards)]
        return datasets.IterableDataset.from_generator(
            _shard_rows, gen_kwargs={"of": copy.copy(self), "shards": shards}
        )

    def __getstate__(self) -> dict[str, Any]:
        if multiprocessing.context.get_spawning_popen() is None:
            return self.__dict__ | {"_shared": list(self._shared)}
        return self.__dict__ | {"_ranks": self._rank()}  # a spawned worker has no process group

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if isinstance(self._shared, list):  # a copy, which goes its own way
            self._shared, self._name = multiprocessing.RawArray("q", self._shared), secrets.token_hex(8)
            self._seen = self._seen.copy()
            _batches.owners[self._name] = self

    def _rank(self) -> tuple[int, int]:
        if self._ranks:
            return self._ranks
        if torch is not None and torch.distributed.is_available() and torch.distributed.is_initialized():
            return torch.distributed.get_rank(), torch.distributed.get_world_size()
        if "RANK" in os.environ and "WORLD_SIZE" in os.environ:
            return int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
        return 0, 1

    def _numbering(self) -> dict[str, int | None]:
        return {"start": self._start, "count": self._count, "world_size": self._rank()[1]}

    def _first(self) -> int:
        """The index of this rank's first page in the epoch."""
        epoch: int = self._shared[_EPOCH]
        return (
            self._start + epoch * (_ENDLESS_EPOCH if self._count is None else self._count) + self._rank()[0]
        )

    def _beginning(self) -> Progress:
        if self._shared[_RESUMING] not in (0, self._resume_id):
            raise Error(
                "the state was loaded after the persistent workers had started: make a new DataLoader"
            )
        return self._resume.copy() if self._shared[_RESUMING] else Progress()

    def _follow_workers(self) -> None:
        if self._pass != self._shared[_PASSES] and not _in_worker():
            self._seen, self._pass, self._heard = self._beginning(), self._shared[_PASSES], False

    def _own_rows(self) -> Iterator[Row]:
        seen = self._seen
        for place, row in self._rows(seen.copy(), 0, 1):
            seen.add([place])
            yield row
        self.mark_seen([])

    def _worker_rows(self, worker: int, workers: int) -> Iterator[Row]:
        # A worker's own state is for loaders that save one for each, as torchdata's does.
        for place, row in self._rows(self._seen.copy(), worker, workers):
            self._seen.next = place + 1
            yield row

    def _rows(self, seen: Progress, worker: int, workers: int) -> Iterator[tuple[int, Row]]:
        """Yields a worker's pages that have not been seen, each with its place in the rank's share."""
        world_size, place = self._rank()[1], seen.next + (worker - seen.next) % workers
        left = None if self._count is None else len(range(place, len(self), workers))
        if left == 0:
            return
        share = flags(start=self._first() + place * world_size, step=workers * world_size, count=left)
        threads = flags(workers=self._workers or (1 if workers > 1 else None))
        process = Process(["synth", "generate", *self._arguments, *share, *threads, "--out=-", "--quiet"])
        try:
            for row in _received(process, self._columns):
                if place not in seen.later:
                    yield place, row
                place += workers
            if self._count is None or place < len(self):
                raise Error("foxing ended before the last page")
        finally:
            process.close()


def _in_worker() -> bool:
    return torch is not None and torch.utils.data.get_worker_info() is not None


def _shard_rows(of: Pages, shards: list[tuple[int, int]]) -> Iterator[Row]:
    for shard in shards:
        for _, row in of._rows(of._beginning(), *shard):
            yield row


def _received(process: Process, wanted: Sequence[str] | None) -> Iterator[Row]:
    def column(batch: Any, name: str) -> Any:
        if name == "pixels":
            return process.pipe.view(batch.column(name).buffers()[2])[: len(batch) * size].reshape(-1, *shape)
        return batch.column(name).to_pylist()

    names: list[str] = []
    while (batch := process.receive()) is not None:
        if not names:
            names, shape = chosen(process.pipe.names, wanted), batch.schema.field("pixels").type.shape
            size = math.prod(shape)
        yield from rows_of(names, (column(batch, name) for name in names))
