#!/usr/bin/env python3
"""Times `synth generate --recipe phd` beside its Python peers, in one run, as a Markdown table.

Foxing's CPU time is that of the whole process, start-up and system time included. The peers' is
what baseline.py reports, which leaves out imports and warm-up. Both run on the same one core, in
alternating rounds, and the median counts. Linux only; `make bench` installs the peers.
"""

from __future__ import annotations

import argparse
import json
import os
import platform
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

ROOT = Path(__file__).resolve().parent.parent
TEXTS = ROOT.parent / "shared/data/text"
FONT = Path("/usr/share/fonts/truetype/liberation/LiberationSerif-Regular.ttf")
BOOKS = ["1342-0.txt", "84-0.txt", "521-0.txt", "1661.txt"]  # English, in UTF-8
CPUS = sorted(os.sched_getaffinity(0))
SLOW_PEER_PAGES = 100  # WeasyPrint and Augraphy take some 50 ms a page
TENTHS = [f"Zq{letter}" for letter in "abcdefghij"]  # marks the parts of the large corpus

Flags = Sequence[object]


@dataclass(frozen=True)
class Cost:
    cpu: float  # seconds
    wall: float
    megabytes: float  # peak resident


def on_cores(count: int) -> Callable[[], None]:
    return lambda: os.sched_setaffinity(0, CPUS[-count:])


def command(flags: Flags) -> list[str]:
    recipe = [] if "--recipe" in flags else ["--recipe", "phd"]  # the pages that the peers make
    return [str(ROOT / "bin/synth"), "generate", "--quiet", *recipe, *map(str, flags)]


def peak_megabytes(pid: int) -> float:
    # Not ru_maxrss, which counts this script's own memory from before the exec.
    for line in Path(f"/proc/{pid}/status").read_text().splitlines():
        if line.startswith("VmHWM:"):
            return int(line.split()[1]) * 1024 / 1e6
    return 0


def synth(flags: Flags, cores: int = 1, folder: Path | None = None) -> Cost:
    """Generates into a new folder, or else into a pipe that another process empties."""
    if folder:
        shutil.rmtree(folder, ignore_errors=True)
    start = time.perf_counter()
    process = subprocess.Popen(
        command([*flags, "--out", folder or "-"]), stdout=subprocess.PIPE, preexec_fn=on_cores(cores)
    )
    with subprocess.Popen(["cat"], stdin=process.stdout, stdout=subprocess.DEVNULL):
        peak = 0.0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            peak = max(peak, peak_megabytes(process.pid))
            time.sleep(0.005)
        wall = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(ended[1])
    if process.returncode:
        raise SystemExit(f"synth failed: {command(flags)}")
    return Cost(ended[2].ru_utime + ended[2].ru_stime, wall, peak)


def peer(name: str, args: argparse.Namespace, pages: int, *flags: str) -> dict[str, float]:
    line = [sys.executable, f"{ROOT}/bench/baseline.py", name, f"--text={args.text}", f"--font={args.font}"]
    done = subprocess.run(
        [*line, "--count", str(pages), *flags], stdout=subprocess.PIPE, check=True, preexec_fn=on_cores(1)
    )
    return json.loads(done.stdout)


def png_bytes(folder: Path) -> float:
    sizes = [
        group.column(1).total_compressed_size / group.num_rows  # image.bytes
        for metadata in map(pq.read_metadata, folder.glob("*.parquet"))
        for group in map(metadata.row_group, range(metadata.num_row_groups))
    ]
    return statistics.mean(sizes)


def first_page_seconds(flags: Flags) -> float:
    start = time.perf_counter()
    with subprocess.Popen(command([*flags, "--out", "-"]), stdout=subprocess.PIPE) as process:
        pa.ipc.open_stream(process.stdout).read_next_batch()
        return time.perf_counter() - start


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def medians(rounds: int, **measures: Callable[[], float]) -> dict[str, float]:
    results = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    return {name: statistics.median(result[name] for result in results) for name in measures}


def speed(args: argparse.Namespace, folder: Path) -> None:
    same = ["--text", args.text, "--fonts", args.font, "--count", args.pages]
    varied = [*args.book_flags, "--count", args.pages]
    sizes = {}

    def pillow() -> float:
        result = peer("pillow", args, args.peer_pages)
        sizes["peer"] = result["png_bytes_per_sample"]
        return 1000 * result["cpu_ms_per_sample"]

    def foxing(flags: Flags, into: Path | None = None) -> Callable[[], float]:
        return lambda: 1e6 * synth(flags, folder=into).cpu / args.pages

    cost = medians(
        args.rounds,
        varied=foxing(varied, folder),
        varied_stream=foxing([*varied, "--channels", 1]),
        pillow=pillow,
        parquet=foxing(same, folder),
        raw=lambda: 1000 * peer("pillow", args, args.peer_pages, "--raw")["cpu_ms_per_sample"],
        stream=foxing([*same, "--channels", 1]),
        rgb=foxing(same),
    )
    sizes["foxing"] = png_bytes(folder)
    for name in args.slow_peers:
        cost[name] = 1000 * peer(name, args, SLOW_PEER_PAGES)["cpu_ms_per_sample"]

    heading("CPU µs a page, one core", "Peer", "Foxing", "Times as fast")
    for title, theirs, ours in [
        ("Parquet; Pillow and OpenCV", "pillow", "parquet"),
        ("Grey stream; Pillow and OpenCV, raw", "raw", "stream"),
        ("RGB stream; Pillow and OpenCV, raw", "raw", "rgb"),
        *[(f"Parquet; {name}", name, "parquet") for name in args.slow_peers],
    ]:
        row(title, f"{cost[theirs]:,.0f}", f"{cost[ours]:.0f}", f"{cost[theirs] / cost[ours]:.1f}")
    heading("Measure", "Value", "Ratio")
    ratio = f"{sizes['foxing'] / sizes['peer']:.2f} of Pillow and OpenCV's"
    row("PNG size", f"{sizes['foxing'] / 1000:.1f} KB", ratio)
    for title, name, base in [("Parquet", "varied", "parquet"), ("grey stream", "varied_stream", "stream")]:
        ratio = f"{cost[name] / cost[base]:.2f} of one font's"
        row(f"All built-in faces on books, {title}", f"{cost[name]:.0f} µs", ratio)


def scaling(args: argparse.Namespace, folder: Path) -> None:
    flags = [*args.book_flags, "--count", args.pages]

    def rate(workers: int) -> Callable[[], float]:
        return lambda: args.pages / synth([*flags, "--workers", workers], workers, folder).wall

    counts = sorted({1, min(2, len(CPUS)), len(CPUS)})
    rates = medians(args.rounds, **{str(count): rate(count) for count in counts})
    heading("Workers, a core each", "Pages a second into Parquet, wall clock", "Times one")
    for count, value in rates.items():
        row(count, f"{value:,.0f}", f"{value / rates['1']:.2f}")


def large_corpus(path: Path, text: Path, gigabytes: float) -> None:
    """Repeats the text, with each paragraph naming the tenth of the file that it lies in."""
    paragraphs = [line for line in text.read_text("utf-8").splitlines() if len(line) > 200]
    with path.open("wb") as file:
        for i, mark in enumerate(TENTHS):
            block = "".join(f"{paragraph} {mark}\n\n" for paragraph in paragraphs).encode()
            while file.tell() < (i + 1) * gigabytes * 1e8:
                file.write(block)


def memory(args: argparse.Namespace, folder: Path) -> None:
    def report(title: str, flags: Flags, pages: int, into: Path | None) -> None:
        cost = synth([*flags, "--count", pages], len(CPUS), into)
        first = statistics.median(first_page_seconds(flags) for _ in range(args.rounds))
        row(title, f"{pages:,}", f"{cost.megabytes:.0f}", f"{cost.wall:.1f}", f"{first:.2f}")

    heading(f"On {len(CPUS)} cores", "Pages", "Peak MB", "Seconds", "Seconds to a stream's first page")
    report("Built-in text, Parquet", [], 1000, folder)
    for pages in (1000, args.long_run):
        report("Books, Parquet", args.book_flags, pages, folder)
        report("Books, RGB stream", args.book_flags, pages, None)
    if args.corpus_gb:
        corpus = folder.with_name("large.txt")
        large_corpus(corpus, args.text, args.corpus_gb)
        report(f"{args.corpus_gb:g} GB of text, indexing", ["--text", corpus], 1000, folder)
        report(f"{args.corpus_gb:g} GB of text, indexed", ["--text", corpus], args.pages, folder)
        texts = pq.read_table(list(folder.glob("*.parquet")), columns=["text"])["text"].to_pylist()
        drawn = Counter(mark for text in texts for mark in TENTHS if mark in text)
        print("\nPages that draw on each tenth of that text:", *(drawn[mark] for mark in TENTHS))


def main() -> None:
    sections = {"speed": speed, "scaling": scaling, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=sections, default=list(sections))
    parser.add_argument(
        "--text", type=Path, default=TEXTS / "wikitext-2/valid.txt", help="a paragraph a line"
    )
    parser.add_argument("--font", type=Path, default=FONT)
    parser.add_argument("--books", type=Path, nargs="+", default=[TEXTS / "gutenberg" / b for b in BOOKS])
    parser.add_argument("--pages", type=int, default=30_000, help="per timing of Foxing")
    parser.add_argument("--peer-pages", type=int, default=1000, help="per timing of Pillow")
    parser.add_argument("--slow-peers", nargs="*", default=["weasyprint", "augraphy"])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--long-run", type=int, default=200_000, help="pages; they take 60 KB of disk each")
    parser.add_argument("--corpus-gb", type=float, default=5, help="0 leaves the large corpus out")
    args = parser.parse_args()
    for path in (args.text, args.font, *args.books):
        if not path.exists():
            parser.error(f"{path} does not exist: name your own with --text, --font and --books")
    args.book_flags = [flag for book in args.books for flag in ("--text", book)]

    models = [line for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line]
    print(f"{models[0].split(': ')[1] if models else platform.machine()}, {len(CPUS)} cores")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch  # where the large corpus is indexed
        for name in args.only:
            sections[name](args, Path(scratch, "pages"))


if __name__ == "__main__":
    main()
