"""Trains one line recogniser on each kind of synthetic page, and scores it on real Fraktur.

Every model gets the same text, fonts, number of pages and steps. Models are kept in --work, and one
that is there is not trained again. Prints character error rates as a Markdown table.
"""

from __future__ import annotations

import argparse
import random
import re
import subprocess
import tempfile
from pathlib import Path

import cv2
import numpy as np
import pyarrow as pa
import torch

from bench.data import ROOT
from bench.quality.recognition import recogniser
from bench.quality.recognition.lines import Line, pieces, real_lines
from bench.references.errors import edits

DATA = ROOT.parent / "shared/data"
# Every other page by date. Effects may be fitted to the first four only.
YEARS = {"tuning": [1780, 1840, 1871, 1943], "held-out": [1810, 1853, 1895]}
AUGRAPHY = "augraphy"
# The kinds that are not recipes. The second tells newsprint's typesetting from its effects.
CONTROLS = {AUGRAPHY: ["--recipe=clean"], "newsprint-at-0": ["--recipe=newsprint", "--severity=0"]}


def german_text() -> str:
    """Kafka and the Declaration of Human Rights, spelt as Fraktur was set.

    The long s, figures and hyphens are put into the text, so that no recipe gains by its typesetting.
    """
    book = (DATA / "text/gutenberg/22367-8.txt").read_text("latin-1")
    story = re.split(r"\*\*\* ?(?:START|END) OF TH.*", book)[1].split("End of the Project")[0]
    paragraphs = story.split("\n\n") + (DATA / "text/udhr/udhr_deu_1996.txt").read_text("utf-8").splitlines()
    text = "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs if len(paragraph) > 200)
    text = re.sub(r"s(?=[a-zäöü])", "ſ", text).replace("--", "—").replace("»", "„").replace("«", "“")
    draw = random.Random(0)

    def gap(_: re.Match[str]) -> str:
        number = f" {draw.randrange(10 ** draw.randint(1, 4))}{draw.choice(['', '.'])} "
        return draw.choices([" ", "- ", number], [95, 3, 2])[0]

    return re.sub(r"(?<=\w) ", gap, text)


def synthetic_lines(kind: str, args: argparse.Namespace) -> list[Line]:
    with tempfile.TemporaryDirectory() as scratch:
        text, stack = Path(scratch, "german.txt"), Path(scratch, "pages.npy")
        text.write_text(german_text(), "utf-8")
        command = [args.synth, "generate", "--quiet", "--channels=1", "--workers=1", "--out=-"]
        command += [*CONTROLS.get(kind, [f"--recipe={kind}"]), f"--count={args.pages}"]
        command += [f"--text={text}", f"--seed={args.seed}", *(f"--fonts={font}" for font in args.fonts)]
        table = pa.ipc.open_stream(subprocess.check_output(command)).read_all()
        pages = table["pixels"].combine_chunks().to_numpy_ndarray()[..., 0]
        if kind == AUGRAPHY:
            np.save(stack, pages)
            subprocess.run(
                [args.augraphy_python, ROOT / "bench/quality/recognition/augment.py", stack], check=True
            )
            pages = np.load(stack)
    rows = (row for batch in table.select(["words", "lines"]).to_batches() for row in batch.to_pylist())
    return [line for page, row in zip(pages, rows, strict=True) for line in pieces(page, row)]


def model_for(kind: str, args: argparse.Namespace) -> recogniser.Recogniser:
    path = args.work / f"{Path(kind).stem}-{args.pages}-{args.steps}-{args.seed}.pt"
    if not path.exists():
        torch.save(recogniser.train(synthetic_lines(kind, args), args.steps, args.seed).state_dict(), path)
    model = recogniser.Recogniser()
    model.load_state_dict(torch.load(path))
    return model.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=["clean", "phd", *CONTROLS, "newsprint"], help="recipes")
    parser.add_argument("--fonts", action="append", required=True, help="Fraktur, as for synth generate")
    parser.add_argument("--score", choices=YEARS, default="tuning")
    parser.add_argument("--pages", type=int, default=1500)
    parser.add_argument("--steps", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--work", type=Path, default=ROOT / "out/transfer")
    parser.add_argument("--synth", type=Path, default=ROOT / "bin/synth")
    parser.add_argument("--augraphy-python", type=Path, default=ROOT / ".tools/bench/bin/python")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    cv2.setNumThreads(1)

    years = YEARS[args.score]
    scans = [list(real_lines(next(DATA.glob(f"pages/nzz/nzz_{year}*.tif")))) for year in years]
    lengths = np.array([sum(len(line.text) for line in lines) for lines in scans])
    print(f"{sum(map(len, scans))} lines, {lengths.sum()} characters\n")
    print("| Trained on |", " | ".join(map(str, years)), "| All |\n" + "| --- " * (len(years) + 2) + "|")
    for kind in args.kinds:
        model = model_for(kind, args)
        wrong = [sum(edits(line.text, recogniser.read(model, line))[-1] for line in lines) for lines in scans]
        rates = [*(wrong / lengths), sum(wrong) / lengths.sum()]
        print(f"| {kind} |", " | ".join(f"{rate:.1%}" for rate in rates), "|", flush=True)


if __name__ == "__main__":
    main()
