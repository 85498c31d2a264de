"""Times every command and format, and prints one Markdown table. `make bench` builds what it runs.

A rate is images (or the unit that the case names) per CPU second on one core, for the whole process,
with its start-up and system time. A Python peer runs on the same core, and its imports and warm-up
are not counted. Most cases run at two sizes, and the ratio is the larger one's rate to the peer's.
The headline cases alternate with their peers for --rounds, and the median counts.
The trainer's rows are those of inference.py, which says how it times them.
"""

import argparse
import os
import re
import sys
import tempfile
import time
from pathlib import Path

from bench.data import ROOT
from bench.speed.cases import GROUPS
from bench.speed.inputs import Inputs
from bench.speed.jobs import Bench
from bench.speed.table import Table
from bench.speed.timing import CPUS


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data")
    parser.add_argument("--programs", type=Path, default=ROOT / "bin")
    args = parser.parse_args()
    if not args.data.is_dir():
        parser.error(f"{args.data} does not exist: name the shared data with --data")

    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"{model[1] if model else os.uname().machine}, {len(CPUS)} cores\n")
    table = Table(args.scale, args.rounds)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(table, Inputs(args.data.resolve(), Path(scratch)), args.programs)
        for name in args.only:
            start = time.monotonic()
            try:
                GROUPS[name](bench)
            except (RuntimeError, OSError) as error:
                table.failures.append(f"{name}: {error}")
            print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    if table.failures:
        sys.exit("\n".join(table.failures))


if __name__ == "__main__":
    main()
