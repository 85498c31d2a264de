"""Measures Visual GLUE and Visual SQuAD through the programs in bin/, and prints JSON.

python bench/tasks.py located      answers that exact alignment keeps, of all in squad/
python bench/tasks.py read-back    answers that Tesseract reads in their boxes alone
python bench/tasks.py tesseract    --align tesseract beside exact: loss, overlap, use of the cores
python bench/tasks.py scans        answers on the right line of real Fraktur regions
python bench/tasks.py cost         CPU time for an image, beside `synth generate`
python bench/tasks.py memory       peak memory for few rows and for many
"""

import argparse
import io
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import xml.etree.ElementTree as ET
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image, ImageOps

ROOT = Path(__file__).resolve().parent.parent
LOOKS = {"clean": [], "noisy": ["--noisy"]}
SET_ASIDE = 3  # the exit status of a build that rejected some input

Record = dict[str, Any]
Box = tuple[int, int, int, int]


@dataclass
class Usage:
    wall: float
    own: float  # CPU seconds of the program
    children: float  # and of the Tesseracts that it ran
    megabytes: float


@dataclass
class Bench:
    data: Path
    programs: Path
    scratch: Path
    sample: int
    seed: int

    def run(self, program: str, *args: object) -> Usage:
        start, peak = time.monotonic(), 0
        process = subprocess.Popen(
            [self.programs / program, *map(str, args), "-q"], stdout=subprocess.DEVNULL
        )
        # /proc keeps a process's time apart from its children's, and its memory apart from ours.
        while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
            status = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            peak = max([peak] + [int(line.split()[1]) for line in status if line.startswith("VmHWM")])
            time.sleep(0.02)
        ticks = [int(n) for n in Path(f"/proc/{process.pid}/stat").read_text().split()[13:17]]
        if process.wait() not in (0, SET_ASIDE):
            sys.exit(f"{program} failed")
        own, children = (sum(pair) / os.sysconf("SC_CLK_TCK") for pair in (ticks[:2], ticks[2:]))
        return Usage(time.monotonic() - start, own, children, peak / 1024)

    def build(self, *args: object, images: bool = False) -> tuple[list[Record], Usage]:
        with tempfile.TemporaryDirectory(dir=self.scratch) as out:
            usage = self.run("squadviz", "build", *args, "--out", out)
            rows = []
            for shard in sorted(Path(out).glob("*.parquet")):
                columns = [name for name in pq.read_schema(shard).names if images or name != "image"]
                rows += pq.read_table(shard, columns=columns).to_pylist()
            return rows, usage

    def write(self, paragraphs: list[Record]) -> Path:
        path = self.scratch / "sample.json"
        path.write_text(json.dumps({"data": [{"paragraphs": paragraphs}]}))
        return path

    def sampled(self) -> list[Record]:
        contexts = [
            p for name in ("dev-v1.1", "train-v2.0") for p in paragraphs_of(self.data / f"squad/{name}.json")
        ]
        return random.Random(self.seed).sample(contexts, self.sample)


def paragraphs_of(path: Path) -> list[Record]:
    return [
        paragraph for article in json.loads(path.read_text())["data"] for paragraph in article["paragraphs"]
    ]


def valid_answers(paragraphs: list[Record]) -> dict[str, str]:
    """Gives each question's first answer that is where its offset says."""
    return {
        question["id"]: answer["text"]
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
    row = list(range(len(b) + 1))
    for i, x in enumerate(a):
        above, row = row, [i + 1]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[j] + 1))
    return 1 - row[-1] / max(len(a), len(b))


def read_back(bench: Bench) -> Record:
    rows, _ = bench.build("--data", bench.write(bench.sampled()), images=True)
    answers = list(whole_answers(rows).values())
    names: list[Path] = []
    for row in answers:
        image = Image.open(io.BytesIO(row["image"]["bytes"])).convert("L")
        for box in row["answer_boxes"]:
            line = ImageOps.expand(image.crop((box["x0"], box["y0"], box["x1"], box["y1"])), 8, 255)
            names.append(bench.scratch / f"{len(names)}.png")
            ImageOps.scale(line, 3, Image.Resampling.LANCZOS).save(names[-1])
    listing = bench.scratch / "boxes.txt"
    listing.write_text("".join(f"{name}\n" for name in names))
    command = ["tesseract", str(listing), "stdout", "--psm", "7"]
    done = subprocess.run(
        command, capture_output=True, text=True, check=True, env=os.environ | {"OMP_THREAD_LIMIT": "1"}
    )
    lines = iter(done.stdout.split("\f"))
    readings = [" ".join(" ".join(next(lines) for _ in row["answer_boxes"]).split()) for row in answers]
    scores = [
        similarity(read, " ".join(row["answer"].split())) for read, row in zip(readings, answers, strict=True)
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
        exact, _ = bench.build("--data", path, *flags)
        aligned, usage = bench.build("--data", path, "--align", "tesseract", *flags)
        truth = {(row["id"], row["window_top"]): set(row["answer_patches"]) for row in exact}
        pairs = [
            (truth.get((row["id"], row["window_top"]), set()), set(row["answer_patches"])) for row in aligned
        ]
        result[look] = {
            "lost": 1 - len(whole_answers(aligned)) / len(answers),
            "mean_iou": mean(len(a & b) / len(a | b) for a, b in pairs if a | b),
            "images_without_overlap": sum(not a & b for a, b in pairs if a | b),
            "share_in_tesseract": usage.children / (usage.own + usage.children),
            "cores_busy": (usage.own + usage.children) / usage.wall,
            "cpu_seconds_per_context": (usage.own + usage.children) / bench.sample,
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
    rows, _ = bench.build(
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


def cost(bench: Bench) -> Record:
    def microseconds(*command: Any) -> float:
        with tempfile.TemporaryDirectory(dir=bench.scratch) as out:
            usage = bench.run(*command, "--workers", 1, "--out", out)
            return (
                1e6
                * usage.own
                / sum(pq.read_metadata(shard).num_rows for shard in Path(out).glob("*.parquet"))
            )

    result = {}
    for look, recipe in (("clean", "clean"), ("noisy", "phd")):
        commands: dict[str, list[Any]] = {
            "synth": [
                "generate",
                "--text",
                bench.data / "text/wikitext-2",
                "--recipe",
                recipe,
                "--count",
                10_000,
            ],
            "glueviz": ["build", "--data", bench.data / "glue/QNLI", bench.data / "glue/QNLI", *LOOKS[look]],
            "squadviz": ["build", "--data", bench.data / "squad/dev-v1.1.json", *LOOKS[look]],
        }
        rounds = [{name: microseconds(name, *args) for name, args in commands.items()} for _ in range(3)]
        times = {name: median(times[name] for times in rounds) for name in commands}
        result[look] = {name: {"microseconds": t, "ratio": t / times["synth"]} for name, t in times.items()}
    return result


def memory(bench: Bench) -> Record:
    header, *rows = (bench.data / "glue/QNLI/dev.tsv").read_text().removesuffix("\n").split("\n")
    paragraphs = paragraphs_of(bench.data / "squad/dev-v1.1.json")
    result = {}
    for times in (1, 10, 40):
        table = bench.scratch / "train.tsv"
        table.write_text("\n".join([header, *rows * times]))
        commands: dict[str, list[Any]] = {
            f"{len(rows) * times} rows": ["glueviz", "build", "--task", "qnli", "--data", table],
            f"{len(paragraphs) * times} contexts": [
                "squadviz",
                "build",
                "--data",
                bench.write(paragraphs * times),
            ],
        }
        for size, command in commands.items():
            result[f"{command[0]}, {size}, MB"] = {
                look: bench.run(*command, *flags, "--out", "-").megabytes for look, flags in LOOKS.items()
            }
    return result


def main() -> None:
    measures: dict[str, Callable[[Bench], Record]] = {
        measure.__name__.replace("_", "-"): measure
        for measure in (located, read_back, tesseract, scans, cost, memory)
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
