"""Shows that fine-tuning learns, on two tasks that a tiny model can do, and prints a Markdown table.

One is to tell English sentences from German, the other to find the one number in a paragraph.
Each is trained with its true labels and with shuffled ones, and scored on test rows whose text
neither training nor early stopping has seen.
"""

from __future__ import annotations

import argparse
import csv
import json
import random
import re
import resource
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from bench.data import ROOT

BOOKS = ROOT.parent / "shared/data/text/gutenberg"
ENGLISH = ["1342-0.txt", "84-0.txt", "521-0.txt", "1661.txt"]
GERMAN = ["22367-8.txt"]
TRAINING_ROWS = 20_000

Table = list[dict[str, object]]


def paragraphs(names: list[str]) -> list[str]:
    """Returns the books' paragraphs without Project Gutenberg's header and licence."""
    found = []
    for name in names:
        text = (BOOKS / name).read_text("latin-1" if name.endswith("-8.txt") else "utf-8-sig")
        body = re.split(r"\*\*\* ?(?:START|END) OF TH.*\n", text)[1]
        found += [" ".join(part.split()) for part in body.split("\n\n")]
    return found


def three_ways(items: list[str], rng: random.Random) -> dict[str, list[str]]:
    items = sorted(set(items))
    rng.shuffle(items)
    tenth = len(items) // 10
    return {"test": items[: 2 * tenth], "dev": items[2 * tenth : 3 * tenth], "train": items[3 * tenth :]}


def sentences(names: list[str]) -> list[str]:
    """Quotation marks are dropped, since each language's own would give it away."""
    text = re.sub('["“”»«_]', "", " ".join(paragraphs(names)))
    return [s for s in re.split(r"(?<=[.!?;])\s+", text) if 40 <= len(s) <= 250]


def rotated(words: list[str], first: int) -> list[str]:
    return words[first:] + words[:first]


def languages(rng: random.Random, shuffled: bool) -> dict[str, Table]:
    """Pairs each German sentence with an English one of like length."""
    german, english = three_ways(sentences(GERMAN), rng), three_ways(sentences(ENGLISH), rng)
    tables: dict[str, Table] = {}
    for split, pool in english.items():
        rows = []
        for sentence in german[split]:
            match = min(pool, key=lambda other: abs(len(other) - len(sentence)))
            pool.remove(match)
            rows += [(sentence, "German"), (match, "English")]
        if shuffled and split != "test":
            rows = list(
                zip(
                    [text for text, _ in rows],
                    rng.sample([label for _, label in rows], len(rows)),
                    strict=True,
                )
            )
        if split == "train":
            # There is one short German book. Starting a sentence at another word moves all its letters.
            turned = [(text.split(), label) for text, label in rng.choices(rows, k=TRAINING_ROWS)]
            rows = [(" ".join(rotated(words, rng.randrange(len(words)))), label) for words, label in turned]
        tables[split] = [{"text": text, "label": label} for text, label in rows]
    return tables


def numbers(rng: random.Random, shuffled: bool) -> dict[str, Table]:
    """Puts a number at a random place in each paragraph. A shuffled label is on a random word."""
    texts = [p for p in paragraphs(ENGLISH) if 150 <= len(p) <= 350 and not re.search(r"\d", p)]
    tables: dict[str, Table] = {}
    for split, pool in three_ways(texts, rng).items():
        tables[split] = []
        for text in rng.choices(pool, k=TRAINING_ROWS) if split == "train" else pool:
            words = text.split()
            words.insert(at := rng.randrange(len(words)), str(rng.randrange(10, 10_000)))
            if shuffled and split != "test":
                at = rng.randrange(len(words))
            start = sum(len(word) + 1 for word in words[:at])
            row = {"context": " ".join(words), "question": "What is the number?", "answer": words[at]}
            tables[split].append({**row, "answer_start": start})
    return tables


TASKS: dict[str, tuple[Callable[[random.Random, bool], dict[str, Table]], str, str]] = {
    "languages": (languages, "glueviz", "accuracy"),
    "numbers": (numbers, "squadviz", "one_overlap"),
}


def call(program: str, *flags: object) -> str:
    return subprocess.check_output([ROOT / "bin" / program, *map(str, flags), "--quiet"], text=True)


def cpu_minutes() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (usage.ru_utime + usage.ru_stime) / 60


def write_tables(task: str, shuffled: bool, folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    files = []
    for split, rows in TASKS[task][0](random.Random(0), shuffled).items():
        files.append(folder / f"{split}.csv")
        with files[-1].open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
    return files


def measure(task: str, shuffled: bool, out: Path, flags: Sequence[str]) -> str:
    _, builder, metric = TASKS[task]
    folder = out / (task + "-shuffled" * shuffled)
    call(builder, "build", "--data", *write_tables(task, shuffled, folder), "--out", folder / "data")
    start = cpu_minutes()
    call(
        "trainer",
        "finetune",
        "--model",
        "phd-tiny",
        "--data",
        folder / "data",
        "--out",
        folder / "run",
        *flags,
    )
    minutes = cpu_minutes() - start
    scores = json.loads(call("trainer", "eval", folder / "run", "--data", folder / "data", "--split", "test"))
    steps = json.loads((folder / "run/metrics.jsonl").read_text().splitlines()[-1])["step"]
    labels = "shuffled" if shuffled else "true"
    return (
        f"| {task} | {labels} | {steps} | {minutes:.1f} | {scores['rows']} | {metric} {scores[metric]:.3f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other flags, such as --init, go to trainer finetune."
    )
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--labels", nargs="+", choices=("true", "shuffled"), default=["true", "shuffled"])
    parser.add_argument(
        "--out", type=Path, default=ROOT / "out/learning", help="where the datasets and runs stay"
    )
    args, flags = parser.parse_known_args()
    print(
        "| Task | Labels | Steps | CPU minutes | Test rows | Score |\n| --- | --- | --- | --- | --- | --- |"
    )
    for task in args.tasks:
        for labels in args.labels:
            print(measure(task, labels == "shuffled", args.out, flags), flush=True)


if __name__ == "__main__":
    main()
