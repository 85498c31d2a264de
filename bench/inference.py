#!/usr/bin/env python3
"""Times `trainer embed` beside transformers, and `trainer search` beside NumPy, on the CPU.

Exits with status 1 if either gives other results than its peer.
"""

from __future__ import annotations

import argparse
import io
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import torch
from PIL import Image
from transformers import ViTMAEConfig, ViTMAEForPreTraining

BIN = Path(__file__).resolve().parent.parent / "bin"
BATCH = 8
FILE_ROWS, GROUP_ROWS, WIDTH = 1 << 14, 1 << 10, 768  # of an index


def timed(program: str, *flags: object) -> tuple[float, str]:
    start = time.perf_counter()
    output = subprocess.check_output([BIN / program, *map(str, flags), "--quiet"], text=True)
    return time.perf_counter() - start, output


def report(case: str, ours: float, theirs: float, results: str) -> None:
    print(f"| {case} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.2f} | {results} |")


def vectors(table: pa.Table) -> np.ndarray:
    return table["embedding"].combine_chunks().flatten().to_numpy().reshape(-1, WIDTH)


def embed(folder: Path, count: int) -> bool:
    """Foxing is timed as a whole command; PyTorch without its start or its loading of the model."""
    model = ViTMAEForPreTraining(ViTMAEConfig(image_size=368, mask_ratio=0.0)).eval()
    model.save_pretrained(folder / "model")
    timed("synth", "generate", "--count", count, "--out", folder / "pages")
    flags = ["--data", folder / "pages", "--device", "cpu", "--out", folder / "index"]
    ours, _ = timed("trainer", "embed", folder / "model", *flags)

    expected: list[np.ndarray] = []
    start = time.perf_counter()
    for rows in pq.ParquetFile(folder / "pages/train-00000.parquet").iter_batches(BATCH, columns=["image"]):
        pages = [Image.open(io.BytesIO(row["bytes"])).convert("RGB") for row in rows["image"].to_pylist()]
        with torch.inference_mode():
            states = model.vit(torch.tensor(np.array(pages)).permute(0, 3, 1, 2) / 255).last_hidden_state
        expected.append(states[:, 1:].mean(1).numpy())
    theirs = time.perf_counter() - start

    error = np.abs(vectors(pq.read_table(folder / "index")) - np.concatenate(expected)).max()
    report(f"`embed`, {count} pages", ours, theirs, f"within {error:.0e}")
    return bool(error < 1e-4)


def search(folder: Path, count: int) -> bool:
    """Fills the index with random vectors, laid out as `embed` writes them.

    NumPy has them in memory, and Foxing in the page cache.
    """
    index, rng = folder / "index", np.random.default_rng(0)
    schema = pq.read_schema(index / "embeddings-00000.parquet")
    stored = rng.standard_normal((count, WIDTH), np.float32)
    for first in range(0, count, FILE_ROWS):
        block = stored[first : first + FILE_ROWS]
        rows = len(block)
        columns = [range(first, first + rows), [""] * rows, [0] * rows, [0] * rows, [[]] * rows]
        embeddings = pa.ListArray.from_arrays(np.arange(rows + 1) * WIDTH, block.ravel())
        table = pa.table([*columns, embeddings], schema=schema)
        path = index / f"embeddings-{first // FILE_ROWS:05}.parquet"
        pq.write_table(
            table, path, GROUP_ROWS, compression="none", use_dictionary=False, write_page_index=True
        )
    description = index / ".foxing/index.json"
    description.write_text(json.dumps(json.loads(description.read_text()) | {"rows": count}))

    query = count // 2
    ours, output = min(timed("trainer", "search", index, "--like-index", query) for _ in range(3))
    start = time.perf_counter()
    cosines = stored @ stored[query] / np.sqrt(np.einsum("ij,ij->i", stored, stored))
    best = np.argpartition(-cosines, 11)[:11]
    theirs = time.perf_counter() - start
    expected = best[np.argsort(-cosines[best])].tolist()

    found = [json.loads(line)["index"] for line in output.splitlines()]
    same = found in (expected[:10], expected[1:])
    report(f"`search`, {count:,} rows", ours, theirs, "the same hits" if same else "OTHER hits")
    return same


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=48)
    parser.add_argument("--rows", type=int, default=1_000_000)
    args = parser.parse_args()
    print(
        "| | Foxing, s | Peer, s | Foxing's time over the peer's | Results |\n| --- | --- | --- | --- | --- |"
    )
    with tempfile.TemporaryDirectory() as folder:
        agreed = [embed(Path(folder), args.pages), search(Path(folder), args.rows)]
    sys.exit(0 if all(agreed) else 1)


if __name__ == "__main__":
    main()
