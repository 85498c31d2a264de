"""Times `scans index` beside Tesseract and sentence-transformers, or `scans search` on a large index.

The first needs `.venv/bin/pip install sentence-transformers==6.3.0`.
"""

import argparse
import re
import shutil
import subprocess
import time
from pathlib import Path

from bench.data import ROOT
from bench.reader.score import DATA, images_in, tesseract
from bench.speed.timing import measure

SCANS = ROOT / "bin/scans"
QUERIES = [
    ["shipwreck"],
    ["sale of household furniture"],
    ["it was in the"],
    ["What did the traveller say to the captain when the ship was driven upon the rocks in the night?"],
    ["--exact", "a truth universally acknowledged"],
    ["--exact", "to be or not to be"],
    ["--exact", "that the the that"],
    ["--exact", "the"],
]


def embedding_seconds(texts: list[str]) -> float:
    """The CPU time of sentence-transformers, without starting it or loading its model."""
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    start = time.process_time()
    model.encode(texts)
    return time.process_time() - start


def indexing(work: Path) -> None:
    images = images_in("transcribed/loc-books", "transcribed/loc-periodicals")
    for made in ("index", "tesseract"):
        shutil.rmtree(work / made, ignore_errors=True)
    ours = measure([SCANS, "index", *images, "--out", work / "index"]).cpu
    reading = tesseract(images, [], work / "tesseract")
    texts = (
        re.sub(r"-\n+", "", (work / f"tesseract/{image.stem}.txt").read_text()).split() for image in images
    )
    embedding = embedding_seconds(
        [" ".join(words[at : at + 120]) for words in texts for at in range(0, len(words), 120)]
    )
    print(f"scans index {ours:.1f} s, Tesseract {reading:.1f} s, embedding {embedding:.1f} s")
    print(f"a share of {ours / (reading + embedding):.2f}")


def searching(work: Path, pages: int) -> None:
    index = work / f"index-{pages}"
    if not index.exists():
        subprocess.run(
            ["go", "build", "-o", work / "bigindex", "./bench/speed/bigindex"], cwd=ROOT, check=True
        )
        books = sorted([*DATA.glob("period-text/*/*.txt"), *DATA.glob("text/gutenberg/*-0.txt")])
        cost = measure([work / "bigindex", pages, index, *books], cores=2)
        size = (index / "passages.sqlite").stat().st_size / 1e6
        print(f"written in {cost.cpu:.0f} s of CPU and {cost.megabytes:.0f} MB, to a file of {size:.0f} MB")
    for query in QUERIES:
        costs = [measure([SCANS, "search", index, *query], cores=2) for _ in range(3)]
        cost = sorted(costs, key=lambda cost: cost.cpu)[1]
        print(f"{cost.cpu:.2f} s of CPU, {cost.wall:.2f} s in all, {cost.megabytes:.0f} MB: {query}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=["indexing", "searching"])
    parser.add_argument("--work", type=Path, required=True, help="a folder for the indexes, which are kept")
    parser.add_argument("--pages", type=int, default=100_000, help="of the large index")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    if options.study == "indexing":
        indexing(options.work.resolve())
    else:
        searching(options.work.resolve(), options.pages)


if __name__ == "__main__":
    main()
