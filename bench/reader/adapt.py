"""Adapts a reader to unlabelled pages of the Neue Zürcher Zeitung, and scores it on other pages of it."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from bench.data import ROOT
from bench.reader.score import gather, images_in
from bench.references.reading_score import score


def adapt(start: str, unlabelled: list[Path], scored: list[Path], flags: list[str]) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        gather(scored, work / "truth")
        (work / "unlabelled").mkdir()
        for page in unlabelled:
            (work / "unlabelled" / page.name).symlink_to(page)
        train = ["pretrain", "--init", start, "--data", f"{work}/unlabelled", "--out", f"{work}/adapted"]
        subprocess.run([ROOT / "bin/trainer", *train, "--quiet", *flags], check=True)
        for name, model in {"before": start, "after": f"{work}/adapted"}.items():
            read = ["read", f"{work}/truth", "--model", model, "--out", f"{work}/{name}", "--quiet"]
            subprocess.run([ROOT / "bin/scans", *read], check=True)
            print(name, score(work / "truth", work / name))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="builtin")
    args, flags = parser.parse_known_args()  # the rest are for the trainer
    pages = sorted(images_in("pages/nzz", "hard-pages/nzz"), key=lambda page: page.name)
    even, odd = pages[0::2], pages[1::2]  # by date, so both halves span the paper's 160 years
    adapt(args.model, even, odd, flags)
    adapt(args.model, odd, even, flags)


if __name__ == "__main__":
    main()
