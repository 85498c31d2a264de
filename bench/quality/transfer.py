"""Trains one line recogniser on each kind of synthetic page, and scores it on real lines.

Every kind gets the same text, faces, number of samples and steps. Samples and models are kept in
--work, and those that are there are not made again. Prints character error rates as a Markdown table.
"""

from __future__ import annotations

import argparse
import itertools
import pickle
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pyarrow as pa
import torch

from bench.data import ROOT
from bench.quality.recognition import recogniser
from bench.quality.recognition.lines import Array, Line, pieces
from bench.quality.recognition.sources import COLLECTIONS, Collection
from bench.references.errors import edits

AUGRAPHY, REAL = "augraphy", "real"
SET_ASIDE = 3  # an exit status
# What synth fit is given. Any other kind is a recipe.
FITTED = {"fitted-faces": ["--no-letters"], "fitted": []}


class Experiment:
    def __init__(self, collection: Collection, args: argparse.Namespace) -> None:
        self.collection, self.args = collection, args
        self.fonts = [f"--fonts={font}" for font in collection.fonts]
        self.seen, self.scored = collection.pages[::2], collection.pages[1::2]
        self.work: Path = args.work / args.collection
        if args.tuning:
            self.seen, self.scored = self.seen[::2], self.seen[1::2]
        self.work.mkdir(parents=True, exist_ok=True)

    def path(self, kind: str, suffix: str) -> Path:
        tuning = self.args.tuning and kind in (REAL, *FITTED)
        return self.work / f"{Path(kind).stem}{'-tuning' * tuning}{suffix}"

    def recipe(self, kind: str) -> list[str]:
        """Returns the flags of synth generate. A fitted recipe names its own choice of the faces."""
        if kind not in FITTED:
            return [f"--recipe={'clean' if kind == AUGRAPHY else kind}", *self.fonts]
        out = self.path(kind, ".yaml")
        if not out.exists():
            with tempfile.TemporaryDirectory() as folder:
                scans = [self.collection.scan(page, Path(folder)) for page in self.seen]
                command = [self.args.synth, "fit", *scans, *self.fonts, *FITTED[kind], "--quiet"]
                done = subprocess.run([*command, "--out", out])
                if done.returncode != SET_ASIDE:  # as a page of one line is
                    done.check_returncode()
        return [f"--recipe={out}"]

    def pages(self, kind: str) -> Iterator[tuple[Array, dict[str, Any]]]:
        text = self.work / "text.txt"
        text.write_text(self.collection.text(), "utf-8")
        command = [self.args.synth, "generate", "--quiet", "--channels=1", "--workers=1", "--out=-"]
        command += [*self.recipe(kind), f"--count={self.args.pages}", f"--text={text}"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as synth:
            batches = pa.ipc.open_stream(synth.stdout)
            for batch in batches.read_all().combine_chunks().to_batches() if kind == AUGRAPHY else batches:
                pixels = batch["pixels"].to_numpy_ndarray()[..., 0]
                if kind == AUGRAPHY:
                    pixels = self.augraphy(pixels)
                yield from zip(pixels, batch.select(["words", "lines"]).to_pylist(), strict=True)

    def augraphy(self, pixels: Array) -> Array:
        with tempfile.NamedTemporaryFile(suffix=".npy") as stack:
            np.save(stack.name, pixels)
            script = ROOT / "bench/quality/recognition/augment.py"
            subprocess.run([self.args.augraphy_python, script, stack.name], check=True)
            return np.asarray(np.load(stack.name))

    def samples(self, kind: str) -> list[Line]:
        if kind == REAL:
            return [line for page in self.seen for line in self.collection.lines(page)]
        path = self.path(kind, f"-{self.args.samples}.pickle")
        if not path.exists():
            cut = (line for page, row in self.pages(kind) for line in pieces(page, row))
            lines = list(itertools.islice(cut, self.args.samples))
            if len(lines) < self.args.samples:
                raise SystemExit(f"the pages of {kind} give only {len(lines)} samples; raise --pages")
            path.write_bytes(pickle.dumps(lines))
        return list(pickle.loads(path.read_bytes()))

    def model(self, kind: str, seed: int) -> recogniser.Recogniser:
        path = self.path(kind, f"-{self.args.samples}-{self.args.steps}-{seed}.pt")
        if not path.exists():
            torch.save(recogniser.train(self.samples(kind), self.args.steps, seed).state_dict(), path)
        model = recogniser.Recogniser()
        model.load_state_dict(torch.load(path))
        return model.eval()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collection", choices=COLLECTIONS)
    parser.add_argument("kinds", nargs="*", default=[AUGRAPHY, "newsprint", *FITTED, REAL])
    parser.add_argument("--tuning", action="store_true", help="fit on and score halves of the fitting pages")
    parser.add_argument("--pages", type=int, default=600, help="the most that samples are cut from")
    parser.add_argument("--samples", type=int, default=14000)
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--work", type=Path, default=ROOT / "out/transfer")
    parser.add_argument("--synth", type=Path, default=ROOT / "bin/synth")
    parser.add_argument("--augraphy-python", type=Path, default=ROOT / ".tools/bench/bin/python")
    args = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)

    experiment = Experiment(COLLECTIONS[args.collection], args)
    lines = [line for page in experiment.scored for line in experiment.collection.lines(page)]
    length = sum(len(line.text) for line in lines)
    print(f"{len(lines)} lines, {length} characters\n")
    print("| Trained on |", *(f"Seed {seed} |" for seed in range(args.seeds)), "Mean |")
    print("| --- " * (args.seeds + 2) + "|")
    for kind in args.kinds:
        models = (experiment.model(kind, seed) for seed in range(args.seeds))
        rates = [
            sum(edits(line.text, recogniser.read(m, line))[-1] for line in lines) / length for m in models
        ]
        print(f"| {kind} |", *(f"{rate:.2%} |" for rate in [*rates, np.mean(rates)]), flush=True)


if __name__ == "__main__":
    main()
