"""Does all the work that needs a GPU, most important first, in calls of under ten minutes.

Call it again until it says that all is done. Each job's result is added to results.jsonl in --out,
beside the end of its log, and a job that has a result is not run again. Training that a call cannot
finish is saved, and goes on in the next. A job that fails is recorded too, and the others go on.

  1. SQuAD fine-tuning, with and without cuDNN's padded kernels and XLA's command buffers: does it crash?
  2. Each model's rate beside PyTorch's, and its numerics beside the CPU's.
  3. phd pretrained with and without --letters, and each then fine-tuned on SST-2 and SQuAD.

It needs bin/, PyTorch, transformers and a PJRT plugin, but no Go and no network. --trial runs the
same jobs with tiny models on xla-cpu.
"""

from __future__ import annotations

import argparse
import json
import os
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from bench.data import ROOT

SECONDS_TO_SAVE = 40
LOG_TAIL = 3000  # characters


@dataclass(frozen=True)
class Job:
    name: str
    script: str  # for bash, in the work folder
    minutes: float = 1  # that must be left for it to start; more for one that cannot go on later


def write_model(work: Path, tiny: bool, padded_flash: bool) -> str:
    """Writes phd's file. Both pretrainings get Muon, with which phd-tiny leaves its plateau sooner."""
    printed = subprocess.check_output([ROOT / "bin/trainer", "preset", "phd-tiny" if tiny else "phd"])
    model, name = yaml.safe_load(printed), "padded.yaml" if padded_flash else "plain.yaml"
    model["network"]["padded_flash"] = padded_flash
    model["pretrain"] |= {"optimiser": "muon", "learning_rate": 1e-3, "beta2": 0.95}
    model.pop("letters", None)
    (work / name).write_text(yaml.safe_dump(model))
    return f"./{name}"


def jobs(args: argparse.Namespace) -> Iterator[Job]:
    def sized(full: object, trial: object) -> object:
        return trial if args.trial else full

    device = f"--device {sized('cuda', 'xla-cpu')}"
    train = f"{device} {sized('', '--batch 2')}"
    models = {padded: write_model(args.work, args.trial, padded) for padded in (True, False)}
    data, text = shlex.quote(str(args.data)), shlex.quote(str(args.data / "text/wikitext-2/valid.txt"))
    sst2 = f"glueviz build -q --task sst2 --data {data}/glue/SST-2 --out sst2"
    if args.trial:
        sst2 = f"for split in train dev; do head -n 40 {data}/glue/SST-2/$split.tsv >$split.tsv; done\n"
        sst2 += "glueviz build -q --task sst2 --data train.tsv dev.tsv --out sst2"
    questions = f"{data}/squad/train-v2.0.json {data}/squad/dev-v2.0.json"
    if args.trial:
        questions = "train.json dev.json"
        for split in ("train", "dev"):
            articles = json.loads((args.data / f"squad/{split}-v2.0.json").read_text())["data"]
            mixed = [
                p
                for a in articles
                for p in a["paragraphs"]
                if len({q["is_impossible"] for q in p["qas"]}) > 1
            ]
            (args.work / f"{split}.json").write_text(json.dumps({"data": [{"paragraphs": mixed[:3]}]}))
    squad = f"squadviz build -q --noisy --balance --data {questions} --out squad"

    for padded, buffers in ((True, True), (True, False), (False, True), (False, False)):
        name = f"crash-{'padded' if padded else 'plain'}-{'buffers' if buffers else 'launches'}"
        flags = "" if buffers else "XLA_FLAGS=--xla_gpu_enable_command_buffer="
        steps = sized(2000, 2)
        yield Job(
            name,
            f"{squad}\nrm -rf {name}\n{flags} TF_CPP_MIN_LOG_LEVEL=0 CUDA_ENABLE_COREDUMP_ON_EXCEPTION=1 "
            f"trainer finetune --model {models[padded]} --data squad {train} --steps {steps} "
            f"--save-every {steps} --out {name}\ntail -n 1 {name}/metrics.jsonl",
            minutes=7,
        )

    for model in ("phd", "ptp", "screenshot-lm"):
        flags = f"--device {sized('cuda', 'cpu --periods 1 --batch 1')} --model {model}{sized('', '-tiny')}"
        if args.tokenizer and model != "phd":
            flags += f" --tokenizer {shlex.quote(str(args.tokenizer.resolve()))}"
        script = f"cd {shlex.quote(str(ROOT))}\n{sys.executable} -m bench.speed.training {flags}"
        yield Job(f"rate-{model}", script, minutes=6)
    yield Job(
        "rate-reader",
        f"{{ synth generate -q --recipe reading --text {text} || true; }} | trainer pretrain --model reader "
        f"{train} --steps {sized(300, 2)} --out reader\ntail -n 1 reader/metrics.jsonl",
        minutes=3,
    )

    for run, flag in (("letters", "--letters"), ("masked", "")):
        steps = sized(5600, 2)  # 15 minutes, at 1,100 pages a second
        pages = f"synth generate -q --recipe phd --text {text} {flag} --start $(trainer position {run})"
        yield Job(
            f"pretrain-{run}",
            f"{{ {pages} || true; }} | trainer pretrain --model {models[False]} {flag} {train} "
            f"--steps {steps} --save-every {sized(700, 2)} --out {run}\ntail -n 1 {run}/metrics.jsonl",
            minutes=2,
        )
    for task, build in (("sst2", sst2), ("squad", squad)):
        for run in ("letters", "masked"):
            yield Job(
                f"{task}-{run}",
                f"{build}\ntrainer finetune --model {models[False]} --init {run} --data {task} {train} "
                f"--steps {sized(1000, 2)} --learning-rate 5e-5 --out {task}-{run}\n"
                f"trainer eval {task}-{run} --data {task} {device}",
                minutes=2,
            )


def attempt(job: Job, work: Path, seconds: float) -> int | None:
    """Returns the job's exit status, or None if it was stopped for time."""
    environment = os.environ | {"PATH": f"{ROOT / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    with (work / f"{job.name}.log").open("a") as log:
        command = ["bash", "-e", "-o", "pipefail", "-c", f"trap 'exit 143' TERM\n{job.script}"]
        process = subprocess.Popen(
            command, cwd=work, env=environment, stdout=log, stderr=log, start_new_session=True
        )
        with suppress(subprocess.TimeoutExpired):
            return process.wait(seconds - SECONDS_TO_SAVE)
        os.killpg(process.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(SECONDS_TO_SAVE)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        return None


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("only", nargs="*", help="run only the jobs whose names start so, such as rate")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data")
    parser.add_argument("--tokenizer", type=Path, help="a tokenizer.json, where the hub cannot be reached")
    parser.add_argument("--work", type=Path, default=ROOT / "out/gpu", help="for datasets, runs and logs")
    parser.add_argument("--out", type=Path, help="for results.jsonl (default: --work)")
    parser.add_argument("--minutes", type=float, default=9.5, help="the most that this call takes")
    parser.add_argument("--trial", action="store_true")
    args = parser.parse_args()
    end = time.monotonic() + 60 * args.minutes
    args.data, results = args.data.resolve(), (args.out or args.work) / "results.jsonl"
    for folder in (args.work, results.parent):
        folder.mkdir(parents=True, exist_ok=True)
    results.touch()
    done = {json.loads(line)["job"] for line in results.read_text().splitlines()}

    for job in jobs(args):
        if job.name in done or not job.name.startswith(tuple(args.only) or ""):
            continue
        start = time.monotonic()
        fits = end - start >= 60 * (1 if args.trial else job.minutes)
        status = attempt(job, args.work, end - start) if fits else None
        if status is None:
            print(f"{job.name} needs another call")
            return
        log = (args.work / f"{job.name}.log").read_text(errors="replace")[-LOG_TAIL:]
        result = {"job": job.name, "status": status, "seconds": round(time.monotonic() - start), "log": log}
        with results.open("a") as file:
            print(json.dumps(result), file=file)
        print(f"## {job.name}: exit status {status}\n{log}", flush=True)
    print("all is done")


if __name__ == "__main__":
    main()
