"""Finds the program, starts it, and reads its stream."""

import contextlib
import fcntl
import functools
import importlib.metadata
import io
import os
import shutil
import signal
import subprocess
import tempfile
import threading
import warnings
import weakref
from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Path = str | os.PathLike[str]
Paths = Path | Sequence[Path]
Pixels = NDArray[np.uint8]
Row = dict[str, Any]


class Error(Exception):
    """The program refused something, failed or was killed. The message is the program's own."""


@functools.cache
def program() -> str:
    if chosen := os.environ.get("FOXING_PROGRAM"):
        return chosen
    try:
        installed = importlib.metadata.files("foxing") or []
    except importlib.metadata.PackageNotFoundError:
        installed = []
    places = [str(file.locate()) for file in installed if file.name == "foxing"]
    # Where `pip install --target` puts it, and where a clone has it.
    places += [os.path.join(os.path.dirname(__file__), up, "bin/foxing") for up in ("..", "../..")]
    for place in [*places, "foxing"]:
        if found := shutil.which(place):
            return os.path.abspath(found)
    raise Error("the program foxing is missing: install the package again, or set FOXING_PROGRAM")


def flags(**values: object) -> tuple[str, ...]:
    """Spells keyword arguments as flags. A list repeats its flag; None and False leave it out."""
    spelt = []
    for name, value in values.items():
        flag = "--" + name.replace("_", "-")
        for one in value if isinstance(value, list | tuple) else [value]:
            if one is True:
                spelt.append(flag)
            elif one is not None and one is not False:
                spelt.append(f"{flag}={os.fspath(one) if isinstance(one, os.PathLike) else one}")
    return tuple(spelt)


def empty(size: int) -> Pixels:
    """Arrow's pool hands out large blocks again, where NumPy would have the system clear new pages."""
    return np.frombuffer(pa.allocate_buffer(size), np.uint8) if size > 1 << 16 else np.empty(size, np.uint8)


class Pipe:
    """Reads for pyarrow into arrays of our own, so that pixels can be written to without a copy."""

    closed = False

    def __init__(self, raw: Any) -> None:
        self.file = io.BufferedReader(raw)
        self.last: Pixels = np.empty(0, np.uint8)
        self.names: list[str] = []  # of the columns, which pyarrow is slow to tell

    def read(self, size: int) -> memoryview:
        self.last = empty(size)
        return self.last.data[: self.file.readinto(self.last.data)]

    def view(self, buffer: pa.Buffer) -> Pixels:
        """Returns a buffer of the batch last read."""
        start = buffer.address - self.last.ctypes.data if buffer.size else 0
        if start < 0 or start + buffer.size > len(self.last):  # pyarrow has moved it
            return np.frombuffer(buffer, np.uint8).copy()
        return self.last[start : start + buffer.size]


class Process:
    """A running command. It ends when it is closed, when it is dropped, and when this process ends."""

    def __init__(self, arguments: Sequence[str]) -> None:
        self._reader: pa.RecordBatchStreamReader | None = None
        self._heard = 0
        with _starting:
            self._log = tempfile.TemporaryFile()  # noqa: SIM115
            theirs, ours = os.pipe()
            with open(theirs, "rb", 0):
                lifeline = open(ours, "wb", 0)  # noqa: SIM115
                self._popen = subprocess.Popen(
                    [program(), *arguments],
                    bufsize=0,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=self._log,
                    pass_fds=[theirs],
                    env=os.environ | {"FOXING_OWNER_FD": str(theirs)},
                    start_new_session=True,  # Ctrl-C is for Python to handle
                )
            self._files: list[Any] = [self._popen.stdin, self._popen.stdout, lifeline, self._log]
            self.close = weakref.finalize(self, _stop, self._popen, self._files)
            _running.add(self)
        self.pipe = Pipe(self._popen.stdout)
        with contextlib.suppress(AttributeError, OSError):  # only Linux can make room for a whole image
            fcntl.fcntl(self._files[0], fcntl.F_SETPIPE_SZ, 1 << 20)

    @property
    def open(self) -> bool:
        return self.close.alive

    def send(self, message: pa.Buffer) -> None:
        left = memoryview(message)
        try:
            while left:
                left = left[os.write(self._files[0].fileno(), left) :]
        except BrokenPipeError:
            self._fail()

    def receive(self) -> pa.RecordBatch | None:
        """Returns the next batch, or None if the command has ended well."""
        try:
            if self._reader is None:
                self._reader = pa.ipc.open_stream(pa.PythonFile(self.pipe, mode="r"))
                self.pipe.names = self._reader.schema.names
                self._warn()
            return self._reader.read_next_batch()
        except StopIteration:  # which pyarrow also raises where a stream breaks off between batches
            if self._popen.wait() != 0:
                self._fail()
            return None
        except (pa.ArrowInvalid, OSError):
            self._fail()

    def _said(self) -> str:
        said = os.pread(self._log.fileno(), 1 << 16, self._heard)
        self._heard += len(said)
        return said.decode(errors="replace").strip()

    def _warn(self) -> None:
        for line in self._said().splitlines():
            warnings.warn(line, stacklevel=2)

    def _fail(self) -> NoReturn:
        self._files[1].close()  # or a command that is still writing would never end
        status, said = self._popen.wait(), self._said()
        self.close()
        if status < 0:
            said = f"foxing was killed by {signal.Signals(-status).name}\n{said}".strip()
        raise Error(said or f"foxing ended with status {status}") from None

    def _disown(self) -> None:
        if self.close.detach():
            self._popen.returncode = 0  # it is no child of this process
            for file in self._files:
                file.close()


def _stop(popen: subprocess.Popen[bytes], files: list[Any]) -> None:
    popen.kill()
    popen.wait()
    for file in files:
        with contextlib.suppress(OSError):
            file.close()


def _after_fork() -> None:
    """A forked child lets go of its parent's commands, which would otherwise outlive the parent."""
    _starting.release()
    for process in list(_running):
        process._disown()


_running: weakref.WeakSet[Process] = weakref.WeakSet()
_starting = threading.Lock()
os.register_at_fork(before=_starting.acquire, after_in_parent=_starting.release, after_in_child=_after_fork)
