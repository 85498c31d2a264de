"""Scores `scans layout` on the tuning half of the pages, the held-out half and all, and prints JSON."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

from bench.data import ROOT, Record, labelled_pages


def summary(scores: list[Record]) -> Record:
    means = {k: round(mean(s[k] for s in scores if k in s), 3) for k in ("covered", "intact", "order")}
    return {"pages": len(scores), "least_intact": min(s["intact"] for s in scores)} | means


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=Path, default=ROOT.parent / "shared/data/pages")
    parser.add_argument("--program", type=Path, default=ROOT / "bin/scans")
    args = parser.parse_args()
    images = labelled_pages(args.pages)
    with tempfile.TemporaryDirectory() as found:
        subprocess.run([args.program, "layout", *images, "--out", found, "--quiet"], check=True)
        report = subprocess.check_output(
            [sys.executable, ROOT / "bench/references/layout_score.py", args.pages, found]
        )
    by_name = {s["page"]: s for s in map(json.loads, report.splitlines()[:-1])}
    scores = [by_name[image.stem] for image in images]
    halves = {"tuning": scores[0::2], "held_out": scores[1::2], "all": scores}
    print(json.dumps({name: summary(half) for name, half in halves.items()}, indent=2))


if __name__ == "__main__":
    main()
