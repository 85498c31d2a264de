"""Times a reader's training step on one core, beside the same step in PyTorch."""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import torch
from safetensors.torch import load_file

from bench.data import ROOT
from bench.references.reader import Learner, batch_of
from bench.speed.timing import measure

FEW, MANY = 2, 22


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="reader")
    args = parser.parse_args()
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        pages = ["generate", "--recipe", "reading", "--count", "64", "--channels", "1", "--quiet"]
        subprocess.run([ROOT / "bin/synth", *pages, "--out", work / "pages"], check=True)
        train = [
            ROOT / "bin/trainer",
            "pretrain",
            "--model",
            args.model,
            "--data",
            work / "pages",
            "--repeat-batch",
        ]
        seconds = [measure([*train, "--steps", n, "--out", work / str(n)]).cpu for n in (FEW, MANY)]
        measure([*train, "--steps", 1, "--record-batches", "--out", work / "recorded"])
        batch = batch_of(json.loads((work / "recorded/batches.jsonl").read_text())["rows"])
        twin = Learner(load_file(work / "recorded/model.safetensors"))
    for step in range(MANY):
        if step == FEW:
            start = time.process_time()
        twin.step(*batch, rate=1e-3)
    ours, theirs = (seconds[1] - seconds[0]) / (MANY - FEW), (time.process_time() - start) / (MANY - FEW)
    print(f"a step takes {ours:.3f} s in Foxing and {theirs:.3f} s in PyTorch: {ours / theirs:.2f} times")


if __name__ == "__main__":
    main()
