"""Commands that stay open and answer requests."""

import functools
import os
import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

import pyarrow as pa

from ._program import Error, Pipe, Process

T = TypeVar("T")


class Service:
    """One command. It starts when it is first asked, and again after a fork or a failure."""

    def __init__(self, arguments: Sequence[str], schema: pa.Schema) -> None:
        self._arguments, self._schema = (*arguments, "-", "--out=-", "--quiet"), schema
        self._process: Process | None = None
        self._lock, self._pid = threading.Lock(), os.getpid()

    def ask(
        self,
        columns: Sequence[pa.Array] | None,
        convert: Callable[[pa.RecordBatch, Pipe], list[T]],
        name: Callable[[int], str] = lambda request: "",
    ) -> list[T]:
        """Returns the converted answers to some requests. With None, it only sees that the command starts."""
        message = columns and pa.RecordBatch.from_arrays(columns, schema=self._schema).serialize()
        if self._pid != os.getpid():  # a thread of the parent may have held the lock
            self._lock, self._pid = threading.Lock(), os.getpid()
        answers: list[T] = []
        refusal = None
        with self._lock:
            try:
                process = self._started()
                if not message:
                    return answers
                process.send(message)
                while batch := _next(process):
                    if refusal is None and batch.column("error").null_count < len(batch):
                        refusal = batch.select(["request", "error"]).drop_null().to_pylist()[0]
                    if refusal is None:
                        answers += convert(batch, process.pipe)
            except BaseException:  # what is left in the pipe would pass for the next answer
                if self._process:
                    self._process.close()
                raise
        if refusal:
            raise Error(name(refusal["request"]) + refusal["error"])
        return answers

    def _started(self) -> Process:
        if self._process is None or not self._process.open:
            self._process = Process(self._arguments)
            _next(self._process)
            self._process.send(self._schema.serialize())
        return self._process


def _next(process: Process) -> pa.RecordBatch:
    if (batch := process.receive()) is None:
        raise Error("foxing ended without answering")
    return batch


def keeper(schema: pa.Schema) -> Callable[..., Service]:
    """Returns a function that gives the command for some arguments, and keeps the last few open.

    After the arguments come any files that the command reads at its start, which must not have changed.
    """

    @functools.lru_cache(maxsize=8)
    def kept(arguments: tuple[str, ...], *stamps: object) -> Service:
        return Service(arguments, schema)

    return lambda arguments, *files: kept(arguments, *map(_stamp, files))


def _stamp(file: object) -> object:
    if not isinstance(file, str | os.PathLike) or not os.path.exists(file):
        return None
    status = os.stat(file)
    return status.st_dev, status.st_ino, status.st_mtime_ns, status.st_size
