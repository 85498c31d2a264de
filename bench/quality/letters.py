"""Shows what the head for letters adds to phd-tiny, and prints a Markdown table.

One model is pretrained with --letters, and one on the masked loss alone, with the same optimiser,
pages and CPU time. Each is then fine-tuned on Visual SST-2 with three seeds. The development rows
are scored once, after the last step, so they choose nothing.
"""

from __future__ import annotations

import argparse
import json
import statistics
import subprocess
from pathlib import Path

import yaml

from bench.data import ROOT
from bench.quality.learning import BOOKS, ENGLISH, call, cpu_minutes

SST2 = ROOT.parent / "shared/data/glue/SST-2"
SEEDS = (1, 2, 3)
TRIAL_STEPS = 100  # to see how many masked steps fit in the time


def pretrain(run: Path, recipe: str, *flags: object) -> tuple[float, dict[str, float]]:
    """Returns the CPU minutes of the pages and the training together, and the last validation."""
    books = [flag for name in ENGLISH for flag in ("--text", str(BOOKS / name))]
    letters = ["--letters"] * ("--letters" in flags)
    start = cpu_minutes()
    with subprocess.Popen(
        [ROOT / "bin/synth", "generate", "--quiet", "--recipe", recipe, *books, *letters],
        stdout=subprocess.PIPE,
    ) as pages:
        command = [str(ROOT / "bin/trainer"), "pretrain", "--quiet", "--out", str(run), *map(str, flags)]
        subprocess.run(command, stdin=pages.stdout, check=True)
        pages.terminate()
    return cpu_minutes() - start, json.loads((run / "metrics.jsonl").read_text().splitlines()[-1])


def sentiment(run: Path, data: Path, steps: int, seed: int) -> float:
    tuned = run.with_name(f"{run.name}-sst2-{seed}")
    flags = ["--data", data, "--seed", seed, "--steps", steps, "--save-every", steps, "--out", tuned]
    call("trainer", "finetune", "--model", "phd-tiny", "--init", run, *flags)
    return float(json.loads(call("trainer", "eval", tuned, "--data", data))["accuracy"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recipe", default="phd")
    parser.add_argument("--tuning-steps", type=int, default=1500)
    parser.add_argument("--out", type=Path, default=ROOT / "out/letters", help="a new folder for the runs")
    args = parser.parse_args()
    out: Path = args.out
    out.mkdir(parents=True)

    preset = yaml.safe_load(subprocess.check_output([ROOT / "bin/trainer", "preset", "phd-tiny"]))
    masked = out / "masked.yaml"
    masked.write_text(yaml.safe_dump({**preset, "pretrain": preset["letters"]}))
    runs = {"letters": pretrain(out / "letters", args.recipe, "--model", "phd-tiny", "--letters")}
    trial = pretrain(out / "trial", args.recipe, "--model", masked, "--steps", TRIAL_STEPS)[0]
    steps = round(TRIAL_STEPS * runs["letters"][0] / trial)
    runs["masked"] = pretrain(out / "masked", args.recipe, "--model", masked, "--steps", steps)

    call("glueviz", "build", "--task", "sst2", "--data", SST2, "--out", out / "sst2")
    print("| Pretraining | Steps | CPU minutes | Letters named | Masked loss | SST-2 | By seed |")
    print("| --- " * 7 + "|")
    for name, (minutes, last) in runs.items():
        scores = [100 * sentiment(out / name, out / "sst2", args.tuning_steps, seed) for seed in SEEDS]
        named = f"{last['validation_letter_accuracy']:.1%}" if name == "letters" else ""
        loss = last.get("validation_patch_loss", last["validation_loss"])
        print(
            f"| {name} | {last['step']:.0f} | {minutes:.1f} | {named} | {loss:.3f} against "
            f"{last['validation_patch_mean_loss']:.3f} | {statistics.mean(scores):.1f} | "
            f"{', '.join(f'{score:.1f}' for score in scores)} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
