"""Trains reader-tiny from nothing through the pipe, in three scripts, and scores it on what it never saw."""

import argparse
import json
import resource
import subprocess
import tempfile
import time
from pathlib import Path

from bench.data import ROOT
from bench.reader.score import DATA, gather, images_in
from bench.references.reading_score import score

TEXTS = {
    "english": DATA / "period-text/english",
    "russian": DATA / "text/udhr/udhr_rus.txt",
    "hebrew": DATA / "text/udhr/udhr_heb.txt",
}
SYNTH, TRAINER, SCANS = (str(ROOT / "bin" / name) for name in ("synth", "trainer", "scans"))


def train(text: Path, out: Path) -> str:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    pages = [SYNTH, "generate", "--recipe", "reading", "--text", str(text), "--quiet"]
    with subprocess.Popen(pages, stdout=subprocess.PIPE) as writer:
        command = [TRAINER, "pretrain", "--model", "reader-tiny", "--out", str(out), "--quiet"]
        subprocess.run(command, stdin=writer.stdout, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return f"{cpu:.0f} s of CPU, {time.perf_counter() - start:.0f} s in all"


def read(truth: Path, run: Path, *flags: str) -> str:
    out = truth.with_name(f"{truth.name}-read")
    command = [SCANS, "read", str(truth), *flags, "--model", str(run), "--out", str(out), "--quiet"]
    subprocess.run(command, check=False, stderr=subprocess.DEVNULL)  # what it sets aside counts as wrong
    return f"CER {score(truth, out)['cer']:.2%}"


def draw_unseen(text: Path, recipe: str, truth: Path) -> None:
    """Draws lines of the text that training held out, at the share that a stream without end holds out."""
    made = truth.with_name(f"{truth.name}-made")
    flags = ["--validation", "0.05", "--seed", "1", "--count", "1200", "--channels", "1", "--quiet"]
    command = [SYNTH, "generate", "--recipe", recipe, "--text", str(text), "--export", "lines", *flags]
    subprocess.run([*command, "--out", str(made)], check=True)
    gather(sorted(made.glob("validation-*/*.png")), truth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--languages", nargs="+", choices=TEXTS, default=list(TEXTS))
    for language in parser.parse_args().languages:
        with tempfile.TemporaryDirectory() as temporary:
            work, text = Path(temporary), TEXTS[language]
            cost = train(text, work / "run")
            last = json.loads((work / "run/metrics.jsonl").read_text().splitlines()[-1])
            print(f"{language}: {cost}; validation, by the letters alone: CER {last['validation_cer']:.2%}")
            for recipe in ("reading", "newsprint"):
                draw_unseen(text, recipe, work / recipe)
                print(f"unseen lines of {recipe}:", read(work / recipe, work / "run", "--lines"))
            if language == "english":
                gather(images_in("transcribed/ajax-lines"), work / "ajax")
                print("ajax-lines:", read(work / "ajax", work / "run", "--lines"))


if __name__ == "__main__":
    main()
