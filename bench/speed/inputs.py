"""Makes inputs of a given size for all.py, in a scratch folder, from the shared data."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image

from bench.data import Record, paragraphs_of

TENTHS = [f"Zq{letter}" for letter in "abcdefghij"]  # marks the parts of the large corpus


def joined(paragraphs: Sequence[Record]) -> Record:
    """Makes one context of several, with the first question of each."""
    context, questions = "", []
    for paragraph in paragraphs:
        question = paragraph["qas"][0]
        answers = [a | {"answer_start": a["answer_start"] + len(context)} for a in question["answers"]]
        questions.append(question | {"answers": answers})
        context += paragraph["context"] + " "
    return {"context": context, "qas": questions}


@dataclass
class Inputs:
    data: Path
    scratch: Path

    def copies(self, images: Sequence[Path], count: int) -> Path:
        """A folder of links to the images in turn, with their layout files."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        for n, image in enumerate(islice(cycle(images), count)):
            for file in (image, image.with_suffix(".xml")):
                if file.exists():
                    (folder / f"{n}{file.suffix}").symlink_to(file)
        return folder

    def tiled(self, image: Path, count: int) -> Path:
        """One bilevel page made of copies of another: more columns of the same type."""
        page, down = Image.open(image), 2 if count % 2 == 0 else 1
        sheet = Image.new("1", (count // down * page.width, down * page.height))
        for n in range(count):
            sheet.paste(page, (n // down * page.width, n % down * page.height))
        sheet.save(self.scratch / "sheet.tif", compression="group4")
        return self.scratch / "sheet.tif"

    def qnli(self, count: int) -> Path:
        header, *rows = (self.data / "glue/QNLI/dev.tsv").read_text().removesuffix("\n").split("\n")
        path = self.scratch / "train.tsv"
        path.write_text("\n".join([header, *islice(cycle(rows), count)]))
        return path

    def squad(self, count: int, length: int = 1) -> Path:
        """Contexts of that many paragraphs each."""
        source = cycle(paragraphs_of(self.data / "squad/dev-v1.1.json"))
        contexts = [
            joined(list(islice(source, length))) if length > 1 else next(source) for _ in range(count)
        ]
        path = self.scratch / "train.json"
        path.write_text(json.dumps({"data": [{"paragraphs": contexts}]}))
        return path

    def questions_on(self, image: Path, count: int) -> list[object]:
        """The flags of `squadviz` for copies of a scan, with three questions on each paragraph."""
        regions = ElementTree.parse(image.with_suffix(".xml")).iterfind(".//{*}TextRegion")
        texts = [region.findtext("{*}TextEquiv/{*}Unicode", "") for region in regions]
        rows = [
            {"scan": str(n), "context": text, "question": f"Which is word {at}?", "answer": text.split()[at]}
            for n in range(count)
            for text in texts
            if len(text.split()) > 20
            for at in (3, 10, 17)
        ]
        path = self.scratch / "train.jsonl"
        with path.open("w") as file:
            for n, row in enumerate(rows):
                answer = row.pop("answer")
                answers = {"text": [answer], "answer_start": [row["context"].index(answer)]}
                print(json.dumps({**row, "id": str(n), "answers": answers}), file=file)
        return ["--data", path, "--scans", self.copies([image], count)]

    def corpus(self, text: Path, megabytes: int) -> Path:
        """Repeats a text, with each paragraph naming the tenth of the file that it lies in."""
        paragraphs = [line for line in text.read_text("utf-8").splitlines() if len(line) > 200]
        path = self.scratch / "corpus.txt"
        with path.open("wb") as file:
            for i, mark in enumerate(TENTHS):
                block = "".join(f"{paragraph} {mark}\n\n" for paragraph in paragraphs).encode()
                while file.tell() < (i + 1) * megabytes * 1e5:
                    file.write(block)
        return path
