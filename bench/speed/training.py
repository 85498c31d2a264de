"""Times `trainer pretrain` beside PyTorch, in one run, and prints Markdown tables.

Both sides do the same work: the preset's network, batch and dropout, AdamW with clipping, and on a
GPU bf16 with f32 weights and fused attention. On a GPU it also checks Foxing's numerics against
the CPU's, and exits with status 1 if they are off.
"""

from __future__ import annotations

import argparse
import json
import queue
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import torch
import yaml
from safetensors.numpy import load_file
from transformers.models.llama import modeling_llama
from transformers.models.vit_mae import modeling_vit_mae

from bench.data import ROOT
from bench.references.peers import PHD, PTP, Batch, Screenshot, labels_of

# Under torch.compile, transformers builds attention masks that hide nothing more than the kernels
# do. They keep PyTorch from its flash kernels, and make the compiled model slower than the eager one.
modeling_vit_mae.create_bidirectional_mask = modeling_llama.create_causal_mask = lambda **_: None

BIN = ROOT / "bin"
WARM_UP = 10  # steps left out of every timing, in which the prefetched batches are used up
PERIOD = 10  # steps in each timed period; the median period counts
# The largest relative error of a gradient: f32 differs by its order of adding up, and bf16 has 8 bits.
TOLERANCE = {"f32": 1e-4, "bf16": 3e-2}

FAMILIES = {
    "vit_mae": ("phd", PHD),
    "ptp": ("ptp", PTP),
    "llama": ("screenshot-lm", Screenshot),
}  # recipe and peer


def synth(args: argparse.Namespace, *flags: object) -> list[str]:
    return [str(BIN / "synth"), "generate", "--quiet", *args.synth_flags, *map(str, flags)]


def pretrain(*flags: object) -> list[str]:
    return [str(BIN / "trainer"), "pretrain", "--quiet", *map(str, flags)]


def metrics(run: Path) -> list[dict[str, float]]:
    path = run / "metrics.jsonl"
    lines = path.read_text().splitlines(keepends=True) if path.exists() else []
    return [json.loads(line) for line in lines if line.endswith("\n")]


def first_step(model: str, data: Path, device: str, precision: str) -> tuple[float, Any]:
    """Returns the loss of one step and its clipped gradient, a tenth of which is Adam's first moment."""
    with tempfile.TemporaryDirectory() as folder:
        run = Path(folder, "run")
        flags = ["--model", model, "--data", data, "--steps", 1, "--batch", 2, "--out", run]
        subprocess.run(
            pretrain(*flags, "--device", device, "--devices", 1, "--precision", precision, "--accumulate", 1),
            check=True,
        )
        state = load_file(run / "optimizer.safetensors")
        moments = [state[name].ravel() for name in sorted(state) if name.startswith("first.")]
        return metrics(run)[0]["loss"], np.concatenate(moments).astype(np.float64)


def check_numerics(args: argparse.Namespace) -> tuple[list[str], bool]:
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        data = Path(folder, "pages")
        subprocess.run(synth(args, "--count", 20, "--out", data), check=True)
        on_gpu = {
            precision: pool.submit(first_step, args.model, data, "cuda", precision) for precision in TOLERANCE
        }
        loss, gradient = first_step(args.model, data, "cpu", "f32")
        table = [
            "| Against the CPU in f32 | Error of the loss | Error of the gradient | |",
            "| --- | --- | --- | --- |",
        ]
        passed = True
        for precision, result in on_gpu.items():
            other_loss, other_gradient = result.result()
            errors = (
                abs(other_loss / loss - 1),
                np.linalg.norm(other_gradient - gradient) / np.linalg.norm(gradient),
            )
            good = all(error <= TOLERANCE[precision] for error in errors)
            table.append(
                f"| GPU, {precision} | {errors[0]:.1e} | {errors[1]:.1e} | {'ok' if good else 'WRONG'} |"
            )
            passed = passed and good
    return table, passed


def time_foxing(args: argparse.Namespace, piped: bool) -> tuple[float, float]:
    """Returns samples a second and the share of time spent waiting, as the run's own log has them."""
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(synth(args), stdout=subprocess.PIPE) as source,
    ):
        run, steps = Path(folder, "run"), WARM_UP + args.periods * PERIOD
        flags = ["--model", args.model, "--batch", args.batch, "--device", args.device, "--devices", 1]
        flags += ["--log-every", PERIOD, "--save-every", 10 * steps, "--out", run]
        with subprocess.Popen(
            pretrain(*flags, *([] if piped else ["--repeat-batch"])), stdin=source.stdout
        ) as trainer:
            while not any(line["step"] >= steps for line in metrics(run)):
                if trainer.poll() is not None:
                    source.kill()
                    raise SystemExit("the trainer failed")
                time.sleep(0.2)
            trainer.kill()
        source.kill()
        lines = [line for line in metrics(run) if WARM_UP < line["step"] <= steps]
    return (
        statistics.median(line["samples_per_second"] for line in lines),
        statistics.mean(line["input_wait"] for line in lines),
    )


class Peer:
    """The model in PyTorch, set up as a careful user would."""

    def __init__(self, preset: dict[str, Any], peer: Any, args: argparse.Namespace) -> None:
        self.args, network, plan = args, preset["network"], preset["pretrain"]
        self.first, vocabulary = self.first_batch()
        network["vocab_size"] = vocabulary + 3 * (peer is Screenshot)
        if peer is Screenshot:
            network["compact"] = -(-(int(self.first["text_patches"].max()) + 256) // 64) * 64
        self.model = peer(network, plan.get("dropout", 0.0)).to(args.device).train()
        self.optimiser = torch.optim.AdamW(self.model.parameters(), lr=plan["learning_rate"], fused=True)

    def first_batch(self) -> tuple[Batch, int]:
        """Returns a batch on the device, and the size of its vocabulary."""
        rows = pa.ipc.open_stream(
            subprocess.check_output(synth(self.args, "--count", self.args.batch))
        ).read_all()
        batch = {"pixels": torch.tensor(rows["pixels"].combine_chunks().to_numpy_ndarray())}
        if "tokens" in rows.column_names:
            batch |= labels_of(rows.drop_columns("pixels").to_pydict())
        settings = next(json.loads(value) for value in rows.schema.metadata.values() if b"settings" in value)[
            "settings"
        ]
        return {name: tensor.to(self.args.device) for name, tensor in batch.items()}, settings.get(
            "vocabulary", 0
        )

    def loss(self, batch: Batch) -> Any:
        with torch.autocast(self.args.device, torch.bfloat16, enabled=self.args.device == "cuda"):
            return self.model(batch)

    def step(self, loss: Callable[[Batch], Any], batch: Batch) -> None:
        loss(batch).backward()
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        self.optimiser.step()
        self.optimiser.zero_grad()

    def settle(self) -> float:
        if self.args.device == "cuda":
            torch.cuda.synchronize()
        return time.perf_counter()

    def rate(self, loss: Callable[[Batch], Any], batches: Iterator[Batch]) -> float:
        rates = []
        for steps in [WARM_UP] + [PERIOD] * self.args.periods:
            start = self.settle()
            for _ in range(steps):
                self.step(loss, next(batches))
            rates.append(steps * self.args.batch / (self.settle() - start))
        return statistics.median(rates[1:])

    def piped(self) -> Iterator[Batch]:
        """Reads pages from the Arrow stream on a thread of its own, into pinned memory."""
        args, ready = self.args, queue.Queue[Any](4)
        batches = WARM_UP + args.periods * PERIOD

        def read() -> None:
            with subprocess.Popen(
                synth(args, "--count", batches * args.batch), stdout=subprocess.PIPE
            ) as source:
                pages = (
                    page
                    for rows in pa.ipc.open_stream(source.stdout)
                    for page in rows["pixels"].to_numpy_ndarray()
                )
                for _ in range(batches):
                    batch = torch.empty(
                        self.first["pixels"].shape, dtype=torch.uint8, pin_memory=args.device == "cuda"
                    )
                    for row, page in zip(batch.numpy(), pages, strict=False):
                        row[:] = page
                    ready.put(batch)

        threading.Thread(target=read, daemon=True).start()
        for _ in range(batches):
            yield {"pixels": ready.get().to(args.device, non_blocking=True)}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other flags, such as --tokenizer, go to synth generate."
    )
    parser.add_argument("--device", choices=("cuda", "cpu"), default="cpu")
    parser.add_argument(
        "--model", help="phd, ptp, screenshot-lm or a size of one (default: phd, or phd-tiny on the CPU)"
    )
    parser.add_argument("--batch", type=int, help="default: as much of the model's as a GPU takes at once")
    parser.add_argument("--periods", type=int, default=5, help=f"of {PERIOD} steps, for each timing")
    args, synth_flags = parser.parse_known_args()
    on_gpu = args.device == "cuda"
    args.model = args.model or ("phd" if on_gpu else "phd-tiny")
    preset = yaml.safe_load(subprocess.check_output([BIN / "trainer", "preset", args.model]))
    recipe, peer_model = FAMILIES[preset["network"].setdefault("model_type", "vit_mae")]
    args.synth_flags = ["--recipe", recipe, *synth_flags]
    args.batch = args.batch or preset["pretrain"].get("gpu_batch", preset["pretrain"]["batch"])

    foxing = [time_foxing(args, piped) for piped in (False, True)]
    machine = torch.cuda.get_device_name() if on_gpu else f"{torch.get_num_threads()} CPU threads"
    print(f"{args.model}, batch {args.batch}, on {machine}; PyTorch {torch.__version__}\n")
    print("| Samples a second | From memory | Through the pipe | Foxing's rate over this |")
    print("| --- | --- | --- | --- |")
    print(f"| Foxing | {foxing[0][0]:.1f} | {foxing[1][0]:.1f}, waiting {foxing[1][1]:.2%} | |", flush=True)

    peer = Peer(preset, peer_model, args)
    modes: dict[str, Callable[[Batch], Any]] = {"PyTorch, eager": peer.loss}
    checks: list[str] = []
    passed = True
    if on_gpu:
        modes["torch.compile"] = torch.compile(peer.loss)
        with ThreadPoolExecutor() as pool:  # neither is timed, and compiling takes a minute or two
            checking = pool.submit(check_numerics, args)
            peer.step(modes["torch.compile"], peer.first)
            checks, passed = checking.result()
    for name, loss in modes.items():
        rate = peer.rate(loss, repeat(peer.first))
        # Strips differ in length from batch to batch, which would time torch.compile's compiling.
        piped = f"{peer.rate(loss, peer.piped()):.1f}" if peer_model is PHD else ""
        print(f"| {name} | {rate:.1f} | {piped} | {foxing[0][0] / rate:.2f} |", flush=True)
    print("", *checks, sep="\n")
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
