"""Scores `scans layout` on a folder of pages with ground truth, and prints the means as JSON."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.data import ROOT, labelled_pages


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
    *pages, means = map(json.loads, report.splitlines())
    print(json.dumps(means | {"least_intact": min(page["intact"] for page in pages)}, indent=2))


if __name__ == "__main__":
    main()
