"""Scores the reader with a text model on noisy Visual GLUE and Visual SQuAD, and prints the figures.

Each step keeps its result in --work, so a run that is stopped goes on where it was. No checkpoint is
chosen by the rows that are scored: each run validates once, when it is over.
"""

from __future__ import annotations

import argparse
import json
import random
import resource
import subprocess
from pathlib import Path

import yaml

from bench.data import ROOT, Record, paragraphs_of

DATA = ROOT.parent / "shared/data"
# PHD's and OCR+BERT's scores on noisy images, from Table 2 of the paper.
PUBLISHED = {
    "cola": (15.1, 39.7),
    "mrpc": (83.6, 86.9),
    "sst2": (83.9, 85.5),
    "stsb": (80.4, 68.4),
    "rte": (58.5, 58.8),
}
# Fewer than the plan's, to save time.
STEPS = {"sst2": 800, "stsb": 360}
# RTE has too few rows to teach a small model to compare two sentences, so it goes on from a run that can.
STARTS_FROM = {"rte": "stsb"}
SEEDS = {"rte": 3}  # whose score depends much on the seed


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def once(result: Path, *command: object) -> Record:
    """Runs a command unless it has finished before, and returns its output and its CPU seconds."""
    if not result.exists():
        before = children_seconds()
        output = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout
        result.write_text(json.dumps({"output": output, "seconds": children_seconds() - before}))
    kept: Record = json.loads(result.read_text())
    return kept


def glue(args: argparse.Namespace) -> None:
    work, trainer = args.work, args.bin / "trainer"
    plans = yaml.safe_load(subprocess.check_output([trainer, "preset", "bert"]))
    plans["classify"] |= {"save_every": 1_000_000, "validation_rows": 32}
    (work / "plans.yaml").write_text(yaml.safe_dump(plans))
    print("| Task | Rows | Score | PHD | OCR+BERT | CPU minutes to train |\n" + "| --- " * 6 + "|")
    scores = []
    for task in args.tasks:
        data, name = work / task, Path(args.init).name
        build = ["build", "--task", task, "--data", DATA / "glue", "--noisy", "--out", data]
        once(work / f"{task}.json", args.bin / "glueviz", *build)
        init = work / f"{STARTS_FROM[task]}-{name}" if task in STARTS_FROM else args.init
        train = ["finetune", "--init", init, "--model", work / "plans.yaml", "--data", data]
        train += ["--precision", args.precision, *(["--steps", STEPS[task]] if task in STEPS else [])]
        by_seed = []
        for seed in range(SEEDS.get(task, 1)):
            run = work / f"{task}-{name}{f'-{seed}' if seed else ''}"
            trained = once(Path(f"{run}-trained.json"), trainer, *train, "--seed", seed, "--out", run)
            scored = json.loads(
                once(Path(f"{run}-scored.json"), trainer, "eval", run, "--data", data)["output"]
            )
            by_seed.append(100 * scored["score"])
        scores.append(sum(by_seed) / len(by_seed))
        shown = ", ".join(f"{score:.1f}" for score in by_seed)
        cells = [task, scored["rows"], shown, *PUBLISHED[task], f"{trained['seconds'] / 60:.1f}"]
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    print(f"\nThe mean is {sum(scores) / len(scores):.1f}.")


def squad(args: argparse.Namespace) -> None:
    questions = [
        {"context": paragraph["context"], "qas": [question]}
        for paragraph in paragraphs_of(args.source)
        for question in paragraph["qas"]
    ]
    chosen = random.Random(1).sample(questions, min(args.questions, len(questions)))
    data = args.work / f"squad-{args.source.stem}-{len(chosen)}"
    data.mkdir(exist_ok=True)
    (data / "dev.json").write_text(json.dumps({"data": [{"title": "sample", "paragraphs": chosen}]}))
    build = ["build", "--data", data / "dev.json", "--noisy", "--out", data / "images"]
    once(data / "built.json", args.bin / "squadviz", *build)
    name = Path(args.model).name
    score = ["eval", args.model, "--data", data / "images", "--predictions", data / f"{name}.jsonl"]
    result = once(data / f"{name}.json", args.bin / "trainer", *score)
    print(result["output"], f"It took {result['seconds'] / 60:.1f} CPU minutes.", sep="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, required=True, help="the folder for datasets, runs and results")
    parser.add_argument("--bin", type=Path, default=ROOT / "bin", help="the folder of the programs")
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("glue", help="fine-tune on five tasks, and score their development sets")
    command.add_argument("--init", default="sentence-transformers/all-MiniLM-L6-v2")
    command.add_argument("--tasks", nargs="+", choices=PUBLISHED, default=list(PUBLISHED))
    command.add_argument("--precision", default="f32", help="bf16 is faster on a CPU with AVX-512 BF16")
    command.set_defaults(run=glue)
    command = commands.add_parser("squad", help="score a published model on a sample of questions")
    command.add_argument("--model", default="distilbert/distilbert-base-cased-distilled-squad")
    command.add_argument("--source", type=Path, default=DATA / "squad/dev-v1.1.json")
    command.add_argument("--questions", type=int, default=1000)
    command.set_defaults(run=squad)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    args.run(args)


if __name__ == "__main__":
    main()
