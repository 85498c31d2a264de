"""Measures how often `scans search` finds the right page.

pages: four-word runs and queries by subject, among all the shared pages, beside Tesseract with word BM25.
questions: SQuAD's questions, among their paragraphs as `newsprint` draws them.
"""

import argparse
import csv
import html
import json
import math
import random
import re
import sqlite3
import subprocess
import unicodedata
import urllib.parse
import urllib.request
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rapidfuzz import fuzz

from bench.data import ROOT, paragraphs_of
from bench.reader.score import DATA, images_in, tesseract

TRANSCRIBED = ("transcribed/loc-books", "transcribed/loc-periodicals")
# The queries are model-labelled. Each names a page, and the word of its transcription where the subject is.
SUBJECTS = Path(__file__).with_name("search_subjects.tsv")
RARE = 0.01  # a rare word is in a smaller share of the passages

Search = Callable[[str], list[tuple[str, str]]]  # the source and text of the ten best hits


def foxing(*args: object) -> None:
    status = subprocess.run([ROOT / "bin/foxing", *map(str, args)]).returncode
    assert status in (0, 3)


@contextmanager
def served(index: Path) -> Iterator[Search]:
    """Asks the server, which loads its model once."""
    with subprocess.Popen([ROOT / "bin/scans", "search", index, "--serve"], stdout=subprocess.PIPE) as server:
        assert server.stdout
        url = re.findall(r"http://\S+", server.stdout.readline().decode())[0]

        def search(query: str) -> list[tuple[str, str]]:
            page = urllib.request.urlopen(f"{url}?{urllib.parse.urlencode({'q': query})}").read().decode()
            hits = re.findall(
                r'<h2><a [^>]*>(.*?), page \d+</a>.*?<p class="text"[^>]*>(.*?)</p>', page, re.S
            )
            return [(html.unescape(name), html.unescape(re.sub("</?mark>", "", text))) for name, text in hits]

        try:
            yield search
        finally:
            server.terminate()


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower())


def word_bm25(passages: list[tuple[str, str]]) -> Search:
    counts = [Counter(words_of(text)) for _, text in passages]
    having = Counter(word for count in counts for word in count)
    lengths = [count.total() for count in counts]
    usual = sum(lengths) / len(lengths)

    def search(query: str) -> list[tuple[str, str]]:
        rarity = {
            w: math.log(1 + (len(counts) - having[w] + 0.5) / (having[w] + 0.5)) for w in words_of(query)
        }
        scores = [
            sum(
                r * count[w] / (count[w] + 1.2 * (0.25 + 0.75 * length / usual))
                for w, r in rarity.items()
                if w in count
            )
            for count, length in zip(counts, lengths, strict=True)
        ]
        return [passages[i] for i in sorted(range(len(scores)), key=lambda i: -scores[i])[:10]]

    return search


def passages_of(index: Path) -> list[tuple[str, str]]:
    query = "SELECT source, text FROM passages JOIN pages ON pages.id = page JOIN scans ON scans.id = scan"
    return list(sqlite3.connect(index / "passages.sqlite").execute(query))


def with_tesseract(passages: list[tuple[str, str]], images: list[Path], work: Path) -> list[tuple[str, str]]:
    """Puts Tesseract's reading in place of that of the images, in passages of 120 words."""
    if not (work / "tesseract").exists():
        print(f"Tesseract took {tesseract(images, [], work / 'tesseract'):.1f} s of CPU")
    kept = [p for p in passages if Path(p[0]).name not in {image.name for image in images}]
    for image in images:
        words = re.sub(r"-\n+", "", (work / "tesseract" / f"{image.stem}.txt").read_text()).split()
        kept += [(image.name, " ".join(words[at : at + 120])) for at in range(0, len(words), 120)]
    return kept


def score_runs(search: Search, truth: dict[str, list[str]], seed: int) -> str:
    """A trial picks a page, and four words in a row of its transcription."""
    chance, missed = random.Random(seed), Counter[str]()
    for _ in range(300):
        page = chance.choice(sorted(truth))
        words = [word for word in truth[page] if words_of(word)]
        at = chance.randrange(len(words) - 3)
        hits = search(" ".join(words[at : at + 4]))
        if not hits or Path(hits[0][0]).stem != page:
            missed[page] += 1
    return f"{1 - missed.total() / 300:.1%} of four-word runs find their page first; missed: {dict(missed)}"


def subjects(passages: list[tuple[str, str]], truth: dict[str, list[str]]) -> Iterator[tuple[str, str, str]]:
    """Yields each query with its page and the words at its subject. It warns of a shared rare word."""
    having = Counter(word for _, text in passages for word in set(words_of(text)))
    for row in csv.DictReader(SUBJECTS.read_text().splitlines(), delimiter="\t"):
        words, at = truth[row["page"]], int(row["word"])
        shared = set(words_of(row["query"])) & set(words_of(" ".join(words[max(0, at - 80) : at + 80])))
        if rare := [word for word in shared if having[word] < RARE * len(passages)]:
            print(f"{row['query']!r} shares {rare} with its passage")
        yield row["query"], row["page"], " ".join(words[at : at + 6])


def score_subjects(search: Search, queries: list[tuple[str, str, str]]) -> str:
    page_first = first = among_ten = 0
    for query, page, words in queries:
        hits = search(query)
        on_page = [Path(source).stem == page for source, _ in hits]
        right = [
            on and fuzz.partial_ratio(words, text) >= 75 for on, (_, text) in zip(on_page, hits, strict=True)
        ]
        page_first, first, among_ten = (
            page_first + any(on_page[:1]),
            first + any(right[:1]),
            among_ten + any(right),
        )
    return f"of {len(queries)} subjects: page first {page_first}, passage first {first}, in ten {among_ten}"


def pages(work: Path, seed: int) -> None:
    foxing(
        "scans",
        "index",
        *(DATA / name for name in ("transcribed", "pages", "hard-pages", "formats")),
        "--out",
        work / "pages",
    )
    images, passages = images_in(*TRANSCRIBED), passages_of(work / "pages")
    truth = {image.stem: image.with_suffix(".gt.txt").read_text().split() for image in images}
    queries = list(subjects(passages, truth))
    with served(work / "pages") as ours:
        peer = word_bm25(with_tesseract(passages, images, work))
        for name, search in {"Foxing": ours, "Tesseract and word BM25": peer}.items():
            print(f"{name}:\n  {score_runs(search, truth, seed)}\n  {score_subjects(search, queries)}")


def questions(work: Path, seed: int, squad: str) -> None:
    paragraphs = random.Random(seed).sample(paragraphs_of(DATA / "squad" / squad), 300)
    table, drawn, index = (work / f"{squad}-{seed}.{ending}" for ending in ("csv", "drawn", "index"))
    with table.open("w", newline="") as file:
        csv.writer(file).writerows(
            [("text", "label"), *((p["context"], i % 2) for i, p in enumerate(paragraphs))]
        )
    if not drawn.exists():
        look = ["--recipe", "newsprint", "--seed", seed]
        foxing("glueviz", "build", "--data", table, *look, "--format", "files", "--out", drawn)
    foxing("scans", "index", drawn, "--out", index)
    images = {json.loads(path.read_text())["row"]: path.stem for path in drawn.glob("*-00*/*.json")}
    asked = [
        (qa["question"], images[i])
        for i, p in enumerate(paragraphs)
        for qa in p["qas"]
        if not qa.get("is_impossible")
    ]
    with served(index) as search:
        right = sum(Path(search(question)[0][0]).stem == image for question, image in asked)
    print(f"{right / len(asked):.1%} of {len(asked)} questions find their paragraph first")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("study", choices=["pages", "questions"])
    parser.add_argument("--work", type=Path, required=True, help="a folder for the indexes, which are kept")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--squad", default="dev-v1.1.json", help="the weights were chosen on train-v2.0.json")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    if options.study == "pages":
        pages(options.work, options.seed)
    else:
        questions(options.work, options.seed, options.squad)


if __name__ == "__main__":
    main()
