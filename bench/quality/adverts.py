"""Draws adverts with `newsprint`, and prints how many of their rewards and ages `scans ask` finds.

An answer counts if it is at most 12 words long and has the number of an annotated span. A number in
figures must be read exactly, and one in words may have one wrong letter. The annotated adverts are the
test. --practice takes others, labelled by patterns, on which settings may be chosen.
"""

from __future__ import annotations

import argparse
import csv
import json
import random
import re
import subprocess
from difflib import SequenceMatcher
from pathlib import Path

import yaml

from bench.data import ROOT

SOURCE = ROOT.parent / "shared/data/historical-qa"
QUESTIONS = {"REWARD": "What reward is offered?", "AGE": "How old is the person?"}
NUMBER = r"\d+|(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twen|thir|fort|fif)[a-z]*"
PATTERNS = {
    "REWARD": rf"\b(?:{NUMBER})\W* (?:pounds?|shillings|dollars?|guineas?|pistoles?)",
    "AGE": rf"\b(?:{NUMBER})(?:[- ](?:or |to )?(?:{NUMBER}))? years (?:old|of age)"
    rf"|aged (?:about )?(?:{NUMBER})",
}
# Words without which an advert is taken to give no reward, or no age.
CUES = {
    "REWARD": r"reward|pound|shilling|dollar|guinea|pistole|£|satisf|paid|\dl",
    "AGE": r"\bage|old|year|young",
}

Advert = tuple[str, dict[str, list[str]]]  # its text, and the spans of each kind


def annotated() -> list[Advert]:
    entries = json.loads((SOURCE / "annotations.json").read_text())["annotations"]
    return [
        (text, {kind: [text[a:b] for a, b, own in found["entities"] if own == kind] for kind in QUESTIONS})
        for text, found in filter(None, entries)
    ]


def practice(count: int) -> list[Advert]:
    tested = [text for text, _ in annotated()]
    with (SOURCE / "adverts.csv").open(encoding="utf-8-sig", newline="") as file:
        texts = [" ".join(row["Content"].split()) for row in csv.DictReader(file)]
    texts = [t for t in texts if 200 < len(t) < 1000 and not any(t[40:80] in other for other in tested)]
    chosen = random.Random(0).sample(texts, count)
    return [(text, {kind: re.findall(PATTERNS[kind], text, re.I) for kind in QUESTIONS}) for text in chosen]


def is_right(answer: str, spans: list[str]) -> bool:
    words = re.findall(r"\d+|[a-z]+", answer.lower().replace("ſ", "s"))
    for span in spans:
        tidy = re.sub(r"\bf orty", "forty", span.lower())  # a slip of the transcription
        key = next(iter(re.findall(rf"\b(?:{NUMBER})", tidy)), max(tidy.split(), key=len))
        likeness = max((SequenceMatcher(None, key, word).ratio() for word in words), default=0)
        if len(words) <= 12 and likeness >= (1 if key.isdigit() else 1 - 1 / len(key)):
            return True
    return False


def draw(adverts: list[Advert], folder: Path, seed: int) -> dict[int, str]:
    """Returns the name of each advert's image. The page is tall enough for the type to keep its size."""
    recipe = yaml.safe_load(subprocess.check_output([ROOT / "bin/synth", "recipe", "show", "newsprint"]))
    recipe["typesetting"]["height"] = 800
    (folder / "recipe.yaml").write_text(yaml.safe_dump(recipe, sort_keys=False))
    with (folder / "adverts.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("text", "label"), *((text, i % 2) for i, (text, _) in enumerate(adverts))]
        )
    flags = ["--data", "adverts.csv", "--recipe", "recipe.yaml", "--seed", str(seed), "--format", "files"]
    subprocess.run([ROOT / "bin/glueviz", "build", *flags, "--out", "drawn", "-q"], cwd=folder, check=True)
    return {json.loads(path.read_text())["row"]: path.stem for path in folder.glob("drawn/train-*/*.json")}


def ask(folder: Path, model: str | None) -> dict[tuple[str, str], str]:
    """Returns the surest answer by image and question. An image that is set aside has none."""
    flags = [f"--question={question}" for question in QUESTIONS.values()] + (
        ["--model", model] if model else []
    )
    out = f"answers-{Path(model or 'default').name}"
    done = subprocess.run([ROOT / "bin/scans", "ask", "drawn", *flags, "--out", out], cwd=folder)
    if done.returncode != 3:
        done.check_returncode()
    with (folder / out / "answers.csv").open(newline="") as file:
        rows = reversed(list(csv.DictReader(file)))
        return {(Path(row["file"]).stem, row["question"]): row["answer"] for row in rows}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--work", type=Path, required=True, help="a folder for the images and the answers")
    parser.add_argument("--model")
    parser.add_argument("--seeds", type=int, default=3, help="how often each advert is drawn")
    parser.add_argument("--practice", type=int, metavar="N")
    args = parser.parse_args()
    adverts = practice(args.practice) if args.practice else annotated()
    found: dict[str, list[bool]] = {kind: [] for kind in QUESTIONS}
    silent: dict[str, list[bool]] = {kind: [] for kind in QUESTIONS}
    for seed in range(args.seeds):
        folder = args.work / f"{args.practice or 'annotated'}-{seed}"
        folder.mkdir(parents=True, exist_ok=True)
        images = draw(adverts, folder, seed)
        answers = ask(folder, args.model)
        for number, (text, spans) in enumerate(adverts):
            for kind, question in QUESTIONS.items():
                answer = answers.get((images.get(number, ""), question), "")
                if spans[kind]:
                    found[kind].append(is_right(answer, spans[kind]))
                    if not found[kind][-1]:
                        print(f"{folder.name} {images.get(number)}: {answer!r} is not {spans[kind]}")
                elif not args.practice or not re.search(CUES[kind], text, re.I):
                    silent[kind].append(not answer)
    for kind in QUESTIONS:
        right, none = found[kind], silent[kind]
        print(f"{kind}: {sum(right)} of {len(right)} found, {sum(right) / len(right):.1%};", end=" ")
        print(f"no answer to {sum(none)} of the {len(none)} that have none")


if __name__ == "__main__":
    main()
