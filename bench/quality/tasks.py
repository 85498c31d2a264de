"""Measures the accuracy of Visual SQuAD through bin/squadviz, and prints JSON.

python -m bench.quality.tasks located      answers that exact alignment keeps, of all in squad/
python -m bench.quality.tasks read-back    answers that Tesseract reads in their boxes alone
python -m bench.quality.tasks tesseract    --align tesseract beside exact: loss and overlap
python -m bench.quality.tasks scans        answers on the right line of real Fraktur regions
"""

import argparse
import io
import json
import random
import subprocess
import tempfile
import unicodedata
import xml.etree.ElementTree as ET
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image, ImageOps

from bench.data import ROOT, Record, paragraphs_of
from bench.references.errors import edits
from bench.references.tesseract import LINE, read
from bench.speed.timing import CPUS, measure

LOOKS = {"clean": [], "noisy": ["--noisy"]}

Box = tuple[int, int, int, int]


@dataclass
class Bench:
    data: Path
    programs: Path
    scratch: Path
    sample: int
    seed: int

    def build(self, *args: object, images: bool = False) -> list[Record]:
        with tempfile.TemporaryDirectory(dir=self.scratch) as out:
            measure([self.programs / "squadviz", "build", *args, "--out", out], len(CPUS))
            rows = []
            for shard in sorted(Path(out).glob("*.parquet")):
                columns = [name for name in pq.read_schema(shard).names if images or name != "image"]
                rows += pq.read_table(shard, columns=columns).to_pylist()
            return rows

    def write(self, paragraphs: list[Record]) -> Path:
        path = self.scratch / "sample.json"
        path.write_text(json.dumps({"data": [{"paragraphs": paragraphs}]}))
        return path

    def sampled(self) -> list[Record]:
        contexts = [
            p for name in ("dev-v1.1", "train-v2.0") for p in paragraphs_of(self.data / f"squad/{name}.json")
        ]
        return random.Random(self.seed).sample(contexts, self.sample)


def valid_answers(paragraphs: list[Record]) -> dict[str, str]:
    """Gives each question's first answer that is where its offset says."""
    return {
        question["id"]: unicodedata.normalize("NFC", answer["text"].strip())
        for paragraph in paragraphs
        for question in paragraph["qas"]
        for answer in reversed(question["answers"])
        if paragraph["context"].startswith(answer["text"], answer["answer_start"])
    }


def whole_answers(rows: list[Record]) -> dict[str, Record]:
    return {row["id"]: row for row in rows if row["answer_whole"] and row["answer_patches"]}


def located(bench: Bench) -> Record:
    result = {}
    for look, flags in LOOKS.items():
        answers = found = 0
        for path in sorted(bench.data.glob("squad/*.json")):
            command = [bench.programs / "squadviz", "build", "--data", path, "--channels", "1", "-q", *flags]
            with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE) as process:
                batches = pa.ipc.open_stream(process.stdout)
                rows = whole_answers(
                    [row for batch in batches for row in batch.drop_columns("pixels").to_pylist()]
                )
            wanted = valid_answers(paragraphs_of(path))
            answers += len(wanted)
            found += sum(rows.get(key, {}).get("answer") == text for key, text in wanted.items())
        result[look] = {"answers": answers, "located": found}
    return result


def similarity(a: str, b: str) -> float:
    """One less Levenshtein's distance as a share of the longer text."""
    return 1 - int(edits(a, b)[-1]) / max(len(a), len(b))


def read_back(bench: Bench) -> Record:
    rows = bench.build("--data", bench.write(bench.sampled()), images=True)
    answers = list(whole_answers(rows).values())
    boxes = []
    for row in answers:
        image = Image.open(io.BytesIO(row["image"]["bytes"])).convert("L")
        for box in row["answer_boxes"]:
            line = ImageOps.expand(image.crop((box["x0"], box["y0"], box["x1"], box["y1"])), 8, 255)
            boxes.append(ImageOps.scale(line, 3, Image.Resampling.LANCZOS))
    lines = iter(read(boxes, LINE))
    readings = [" ".join(" ".join(next(lines) for _ in row["answer_boxes"]).split()) for row in answers]
    scores = [
        similarity(text, " ".join(row["answer"].split())) for text, row in zip(readings, answers, strict=True)
    ]
    return {
        "contexts": bench.sample,
        "answers": len(answers),
        "recovered": mean(score >= 0.8 for score in scores),
    }


def tesseract(bench: Bench) -> Record:
    paragraphs = bench.sampled()
    path, answers = bench.write(paragraphs), valid_answers(paragraphs)
    result: Record = {"contexts": bench.sample, "answers": len(answers)}
    for look, flags in LOOKS.items():
        exact = bench.build("--data", path, *flags)
        aligned = bench.build("--data", path, "--align", "tesseract", *flags)
        truth = {(row["id"], row["window_top"]): set(row["answer_patches"]) for row in exact}
        pairs = [
            (truth.get((row["id"], row["window_top"]), set()), set(row["answer_patches"])) for row in aligned
        ]
        result[look] = {
            "lost": 1 - len(whole_answers(aligned)) / len(answers),
            "mean_iou": mean(len(a & b) / len(a | b) for a, b in pairs if a | b),
            "images_without_overlap": sum(not a & b for a, b in pairs if a | b),
        }
    return result


def box_of(element: ET.Element) -> Box:
    points = [point.split(",") for point in element.findall("{*}Coords")[0].attrib["points"].split()]
    xs, ys = ([int(point[axis]) for point in points] for axis in (0, 1))
    return min(xs), min(ys), max(xs), max(ys)


def regions(folder: Path) -> Iterator[tuple[Path, Box, list[tuple[str, Box]]]]:
    """Yields the transcribed regions of three lines or more, with the text and box of each line."""
    for path in sorted(folder.glob("*.xml")):
        for region in ET.parse(path).iterfind(".//{*}TextRegion"):
            lines = [
                (e.findtext("{*}TextEquiv/{*}Unicode", ""), box_of(e)) for e in region.iterfind("{*}TextLine")
            ]
            lines = [(" ".join(text.split()), box) for text, box in lines if text.strip()]
            if len(lines) >= 3:
                yield path.with_suffix(".tif"), box_of(region), lines


def scans(bench: Bench) -> Record:
    chance, folder = random.Random(bench.seed), bench.scratch / "scans"
    folder.mkdir()
    every = list(regions(bench.data / "pages/nzz"))
    paragraphs, places = [], {}
    for number, (image, box, lines) in enumerate(chance.sample(every, min(bench.sample, len(every)))):
        Image.open(image).crop(box).save(folder / f"{number}.png", compress_level=1)
        texts, questions = [text for text, _ in lines], []
        for n in range(5):  # spans of one to four words
            line = chance.randrange(len(lines))
            words = texts[line].split()
            first = chance.randrange(len(words))
            start = sum(len(text) + 1 for text in texts[:line] + words[:first])
            answer = {"text": " ".join(words[first : first + chance.randint(1, 4)]), "answer_start": start}
            questions.append({"id": f"{number}-{n}", "question": "Wo steht es?", "answers": [answer]})
            places[f"{number}-{n}"] = box, [line_box for _, line_box in lines], line
        paragraphs.append({"scan": str(number), "context": "\n".join(texts), "qas": questions})
    rows = bench.build(
        "--data", bench.write(paragraphs), "--scans", folder, "--align", "tesseract", "--language", "frk"
    )
    found, right = whole_answers(rows), 0
    for key, row in found.items():
        region, boxes, line = places[key]
        shift, scale = row["window_top"] - row["strip_height"], (region[2] - region[0]) / 368
        middles = [region[1] + ((b["y0"] + b["y1"]) / 2 + shift) * scale for b in row["answer_boxes"]]
        # Boxes of neighbouring lines overlap, so no line of the same column may be nearer.
        own = boxes[line]
        rivals = [box for box in boxes if box[0] < own[2] and own[0] < box[2]]
        right += all(
            own[1] <= y <= own[3]
            and abs(own[1] + own[3] - 2 * y) <= min(abs(b[1] + b[3] - 2 * y) for b in rivals)
            for y in middles
        )
    return {
        "regions": len(paragraphs),
        "answers": len(places),
        "right_line": right / len(places),
        "set_aside": len(places) - len(found),
        "wrong_line": len(found) - right,
    }


def main() -> None:
    measures: dict[str, Callable[[Bench], Record]] = {
        each.__name__.replace("_", "-"): each for each in (located, read_back, tesseract, scans)
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared/data")
    parser.add_argument("--programs", type=Path, default=ROOT / "bin")
    parser.add_argument("--sample", type=int, default=200, help="contexts or regions that Tesseract reads")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.data, args.programs, Path(scratch), args.sample, args.seed)
        print(json.dumps(measures[args.measure](bench), indent=2))


if __name__ == "__main__":
    main()
