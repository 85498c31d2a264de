"""The one way in which the benchmarks time a process. Linux only."""

import os
import select
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

CPUS = sorted(os.sched_getaffinity(0))
SET_ASIDE = 3  # the exit status of a run that rejected some of its input
POLL_SECONDS = 0.01

Command = Sequence[object]


@dataclass(frozen=True)
class Cost:
    cpu: float  # seconds, user and system, of the process and its children
    children: float  # their part of that
    wall: float
    megabytes: float  # peak resident, without children
    said: str  # on stderr, and on stdout unless that had a reader


def measure(command: Command, cores: int = 1, reader: Command | None = None) -> Cost:
    """Runs a command on that many cores. A reader takes its stdout through a pipe, and is not counted."""
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=subprocess.PIPE if reader else log,
            stderr=log,
            preexec_fn=lambda: os.sched_setaffinity(0, CPUS[-cores:]),
        )
        draining = None
        if reader and process.stdout:
            with process.stdout as pipe:
                draining = subprocess.Popen(list(map(str, reader)), stdin=pipe, stdout=subprocess.DEVNULL)
        megabytes = watch(process.pid)
        wall = time.perf_counter() - start
        ticks = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()[13:15]
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        said = log.read()
    if (draining and draining.wait()) or process.returncode not in (0, SET_ASIDE):
        raise RuntimeError(f"{' '.join(map(str, command))} failed: {said[-500:]}")
    children = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    return Cost(usage.ru_utime + usage.ru_stime, children, wall, megabytes, said)


def watch(pid: int) -> float:
    """Waits for a process's end and returns its peak megabytes. ru_maxrss would count our own too."""
    peak = 0.0
    with open(os.pidfd_open(pid), "rb") as ended:
        while not select.select([ended], [], [], POLL_SECONDS)[0]:
            peak = peak_megabytes(pid) or peak
    return peak


def peak_megabytes(pid: int) -> float:
    """Returns 0 for a process that is ending."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return sum(int(line.split()[1]) * 1024 / 1e6 for line in lines if line.startswith("VmHWM:"))
