"""Times the trainer's commands on the CPU, beside their Python peers, and prints one Markdown table.

Foxing is timed as a whole command, by the clock, on all cores. A peer has the same cores, and its
model or its vectors already in memory. Exits with status 1 if Foxing's results are not its peer's.
It needs Go, bin/synth, bin/squadviz and bin/trainer.
"""

from __future__ import annotations

import argparse
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cached_property
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import torch
import yaml
from PIL import Image
from sklearn.manifold import TSNE
from transformers import AutoModelForCausalLM, AutoTokenizer, logging

from bench.data import ROOT
from bench.references.peers import PHD
from bench.speed.inputs import Inputs
from bench.speed.jobs import pyarrow_rate
from bench.speed.table import Job, Peer, Result, Table
from bench.speed.timing import CPUS, Command, Cost, measure

BATCH = 8
FILE_ROWS, GROUP_ROWS, WIDTH = 1 << 14, 1 << 10, 768  # of an index
LANGUAGE_MODEL, PROMPT = "HuggingFaceTB/SmolLM2-135M-Instruct", "1, 2, 3, 4, 5,"  # it counts on for ever
PAGE = "pages/ndnp-ocr/omaha_daily_bee_1887-03-09.jpg"


class Bench:
    def __init__(self, table: Table, inputs: Inputs, programs: Path) -> None:
        self.table, self.inputs, self.programs = table, inputs, programs
        self.scratch = inputs.scratch
        self.out = self.scratch / "out"
        self.last: Cost  # of the newest command
        # Starting a command from this process would count the time to fork its models and vectors.
        self.launcher = ProcessPoolExecutor(1, get_context("fork"))
        self.run("trainer", "--version")

    def run(self, program: str, *flags: object) -> Cost:
        self.last = self.launcher.submit(measure, [self.programs / program, *flags], len(CPUS)).result()
        return self.last

    def job(self, flags: Callable[[int], Command]) -> Job:
        """Rates a command of the trainer by its size."""

        def job(size: int) -> Result:
            shutil.rmtree(self.out, ignore_errors=True)
            cost = self.run("trainer", *flags(size))
            return Result(size / cost.wall, cost.megabytes)

        return job

    def pages(self, count: int) -> Path:
        folder = self.scratch / f"pages-{count}"
        self.run("synth", "generate", "--recipe", "phd", "--count", count, "--out", folder)
        return folder

    def questions(self, contexts: int) -> Path:
        folder = self.scratch / f"squad-{contexts}"
        if not folder.exists():
            self.run("squadviz", "build", "--data", self.inputs.squad(contexts), "--out", folder)
        return folder

    def column(self, height: int) -> Path:
        """A real column of 1,000 pixels' width, repeated to a height."""
        page = Image.open(self.inputs.data / PAGE)
        column = page.crop((page.width * 3 // 7, 0, page.width * 4 // 7, page.height))
        levels = np.array(column.resize((1000, 1000 * column.height // column.width)))
        path = self.scratch / f"column-{height}.png"
        Image.fromarray(np.resize(levels, (height, *levels.shape[1:]))).save(path, compress_level=1)
        return path

    def network(self, name: str, **changes: object) -> Any:
        """Returns transformers' model of a preset, with new weights."""
        network = yaml.safe_load(self.run("trainer", "preset", name).said)["network"]
        return PHD(network | {"model_type": "vit_mae"} | changes, 0.0).model

    def saved(self, name: str, model: Any) -> Path:
        model.save_pretrained(self.scratch / name)
        return self.scratch / name

    @cached_property
    def phd(self) -> tuple[Any, Path]:
        model = self.network("phd").eval()
        return model, self.saved("phd", model)

    @cached_property
    def answerer(self) -> Path:
        run = self.scratch / "answerer"
        self.run("trainer", *tuning(self.questions(10), 1, run))
        return run


def tuning(data: Path, steps: int, out: Path) -> Command:
    return [
        "finetune",
        "--model",
        "phd-tiny",
        "--data",
        data,
        "--steps",
        steps,
        "--batch",
        BATCH,
        "--out",
        out,
    ]


def rate(count: int, work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return count / (time.perf_counter() - start)


def require(agreed: object, what: str) -> None:
    if not agreed:
        raise RuntimeError(what)


def batches(folder: Path, count: int) -> Iterator[torch.Tensor]:
    """Yields the first pages of a dataset as transformers takes them."""
    shard = pq.ParquetFile(folder / "train-00000.parquet")
    require(shard.metadata.num_rows >= count, f"{folder} is too short")
    for rows in islice(shard.iter_batches(BATCH, columns=["image"]), count // BATCH):
        pages = [Image.open(io.BytesIO(row["bytes"])).convert("RGB") for row in rows["image"].to_pylist()]
        yield torch.tensor(np.array(pages)).permute(0, 3, 1, 2) / 255


@torch.inference_mode()
def forward_rate(model: Any, folder: Path, count: int) -> float:
    return rate(count, lambda: all(model(pixels) for pixels in batches(folder, count)))


def vectors(index: Path) -> np.ndarray:
    column = pq.read_table(index)["embedding"].combine_chunks()
    return column.flatten().to_numpy().reshape(len(column), -1)


def feed(b: Bench) -> None:
    program = b.scratch / "feed"
    subprocess.run(["go", "build", "-o", program, "./trainer/internal/bench/feed"], cwd=ROOT, check=True)

    def job(count: int) -> Result:
        cost = measure([program, b.pages(count), count])
        return Result(int(cost.said) / cost.cpu, cost.megabytes)

    pyarrow = Peer("pyarrow and OpenCV, decoding only", lambda: pyarrow_rate(b.pages(2000)))
    title = "Parquet into shuffled, masked batches; per CPU second on one core"
    b.table.case(title, job, 2000, "pages", pyarrow)


def finetune(b: Bench) -> None:
    def pytorch() -> float:
        encoder = b.network("phd-tiny", mask_ratio=0.0).vit
        head = torch.nn.Linear(encoder.config.hidden_size, 2)
        weights = [*encoder.parameters(), *head.parameters()]
        optimiser = torch.optim.AdamW(weights, fused=True)

        def train(count: int) -> None:
            for pixels in batches(b.questions(50), count):
                logits = head(encoder(pixels).last_hidden_state[:, 1:]).flatten(0, 1)
                torch.nn.functional.cross_entropy(
                    logits, torch.zeros(len(logits), dtype=torch.long)
                ).backward()
                torch.nn.utils.clip_grad_norm_(weights, 1.0)
                optimiser.step()
                optimiser.zero_grad()

        train(BATCH)
        return rate(20 * BATCH, lambda: train(20 * BATCH))

    job = b.job(lambda rows: tuning(b.questions(max(rows // 10, 1)), max(rows // BATCH, 1), b.out))
    b.table.case("`finetune`, `phd-tiny`, SQuAD", job, 15 * BATCH, "rows", Peer("PyTorch", pytorch))


def evaluate(b: Bench) -> None:
    model, folder = b.phd
    peer = Peer("transformers", lambda: forward_rate(model, b.pages(2 * BATCH), 2 * BATCH))
    job = b.job(lambda count: ["eval", folder, "--data", b.pages(count), "--split", "train"])
    b.table.case("`eval`, `phd`, masked pages", job, 4, "pages", peer)

    def answers(contexts: int) -> Result:
        flags = ["--data", b.questions(contexts), "--split", "train", "--quiet"]
        cost = b.run("trainer", "eval", b.answerer, *flags)
        return Result(json.loads(cost.said)["rows"] / cost.wall, cost.megabytes)

    tiny = b.network("phd-tiny", mask_ratio=0.0).vit.eval()
    peer = Peer("transformers", lambda: forward_rate(tiny, b.questions(50), 25 * BATCH))
    b.table.case("`eval`, `phd-tiny`, SQuAD, in rows", answers, 10, "contexts", peer)


def answer(b: Bench) -> None:
    def job(scans: Callable[[int], Path]) -> Job:
        return b.job(lambda size: ["answer", b.answerer, scans(size), "--question", "Who?", "--out", b.out])

    b.table.case(
        "`answer`, `phd-tiny`, adverts", job(lambda n: b.inputs.copies([b.column(1000)], n)), 10, "scans"
    )
    b.table.case("`answer`, `phd-tiny`, one column", job(lambda n: b.column(1000 * n)), 6, "megapixels")


def complete(b: Bench) -> None:
    def job(megapixels: int) -> Result:
        cost = b.run(
            "trainer", "complete", b.phd[1], b.column(1000 * megapixels), "--out", b.scratch / "sheet.png"
        )
        return Result(1 / cost.wall, cost.megabytes)

    b.table.case("`complete`, `phd`, in scans", job, 1, "megapixels")


def generate(b: Bench) -> None:
    tokenizer = AutoTokenizer.from_pretrained(LANGUAGE_MODEL)
    model: Any = AutoModelForCausalLM.from_pretrained(LANGUAGE_MODEL, dtype=torch.float32)

    def transformers() -> float:
        count, prompt = b.table.scaled(250), tokenizer(PROMPT, return_tensors="pt")
        start = time.perf_counter()
        ids = model.generate(**prompt, max_new_tokens=count, do_sample=False)[0, prompt.input_ids.shape[1] :]
        seconds = time.perf_counter() - start
        require(len(ids) == count and b.last.said == f"{tokenizer.decode(ids)}\n", "the texts differ")
        return count / seconds

    job = b.job(lambda count: ["generate", LANGUAGE_MODEL, "--text", PROMPT, "--max-tokens", count])
    b.table.case("`generate`, SmolLM2-135M", job, 25, "tokens", Peer("transformers", transformers))


def embed(b: Bench) -> None:
    model = b.network("phd", mask_ratio=0.0).eval()
    folder = b.saved("encoder", model)

    @torch.inference_mode()
    def transformers() -> float:
        pages, start = b.pages(BATCH), time.perf_counter()
        states = model.vit(next(batches(pages, BATCH))).last_hidden_state
        seconds, ours = time.perf_counter() - start, vectors(b.out)[:BATCH]
        error = np.abs(ours - states[: len(ours), 1:].mean(1).numpy()).max()
        require(error < 1e-4, f"the embeddings are {error:.0e} apart")
        return BATCH / seconds

    job = b.job(lambda count: ["embed", folder, "--data", b.pages(count), "--out", b.out])
    b.table.case("`embed`, `phd`", job, 4, "pages", Peer("transformers", transformers))


def search(b: Bench) -> None:
    index = b.scratch / "index"
    b.run("trainer", "embed", b.phd[1], "--data", b.pages(1), "--out", index)
    schema, description = pq.read_schema(index / "embeddings-00000.parquet"), index / ".foxing/index.json"
    stored = np.random.default_rng(0).standard_normal((b.table.scaled(1_000_000), WIDTH), np.float32)

    def rows() -> int:
        return json.loads(description.read_text())["rows"]

    def job(**layout: Any) -> Job:
        """Searches random vectors, which lie in the page cache."""

        def job(count: int) -> Result:
            for first in range(0, count, FILE_ROWS):
                block = stored[first : min(first + FILE_ROWS, count)]
                n = len(block)
                embeddings = pa.ListArray.from_arrays(np.arange(n + 1) * WIDTH, block.ravel())
                columns = [range(first, first + n), [""] * n, [0] * n, [0] * n, [[]] * n, embeddings]
                path = index / f"embeddings-{first // FILE_ROWS:05}.parquet"
                pq.write_table(pa.table(columns, schema=schema), path, **layout)
            description.write_text(json.dumps(json.loads(description.read_text()) | {"rows": count}))
            costs = [b.run("trainer", "search", index, "--like-index", count // 2) for _ in range(3)]
            return Result(count / min(cost.wall for cost in costs), costs[-1].megabytes)

        return job

    def numpy() -> float:
        among, start = stored[: rows()], time.perf_counter()
        cosines = among @ among[len(among) // 2] / np.sqrt(np.einsum("ij,ij->i", among, among))
        best = np.argpartition(-cosines, 10)[:10]
        seconds, found = time.perf_counter() - start, map(json.loads, b.last.said.splitlines())
        require(
            [hit["index"] for hit in found] == best[np.argsort(-cosines[best])].tolist(), "the hits differ"
        )
        return len(among) / seconds

    as_written = job(
        row_group_size=GROUP_ROWS, compression="none", use_dictionary=False, write_page_index=True
    )
    b.table.case("`search`, 768 values", as_written, 100_000, "rows", Peer("NumPy", numpy))
    b.table.case("`search`, saved again by pyarrow", job(), 20_000, "rows", Peer("NumPy", numpy))
    shutil.rmtree(index)


def draw_map(b: Bench) -> None:
    index, count = b.scratch / "mapped", b.table.scaled(5000)
    model = b.saved("shallow", b.network("phd-tiny", num_hidden_layers=1))
    b.run("trainer", "embed", model, "--data", b.pages(count), "--out", index)
    embeddings, tsne = vectors(index), TSNE(metric="cosine", init="random", max_iter=750, n_jobs=-1)
    peer = Peer("scikit-learn's t-SNE alone", lambda: rate(count, lambda: tsne.fit(embeddings)))
    job = b.job(lambda n: ["map", index, "--count", n, "--out", b.scratch / "map.html"])
    b.table.case("`map`, 128 values", job, 500, "images", peer)


GROUPS = {
    "feed": feed,
    "finetune": finetune,
    "eval": evaluate,
    "answer": answer,
    "complete": complete,
    "generate": generate,
    "embed": embed,
    "search": search,
    "map": draw_map,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data")
    parser.add_argument("--programs", type=Path, default=ROOT / "bin")
    args = parser.parse_args()
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    logging.disable_progress_bar()
    table = Table(args.scale, rounds=1)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(table, Inputs(args.data.resolve(), Path(scratch)), args.programs)
        for name in args.only:
            start = time.monotonic()
            GROUPS[name](bench)
            print(f"{name} took {time.monotonic() - start:.0f} s", file=sys.stderr)
    if table.failures:
        sys.exit("\n".join(table.failures))


if __name__ == "__main__":
    main()
