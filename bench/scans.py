"""Measures `scans layout` and `scans crop` through bin/scans, and prints JSON.

python bench/scans.py quality    layout_score.py on the tuning half, the held-out half and all pages
python bench/scans.py layout     CPU time for a page, and for one page at growing sizes
python bench/scans.py crops      CPU time for a crop with layouts given, beside baseline.py crops
python bench/scans.py memory     peak memory for the largest pages, and for 10 and 1,000 pages
"""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import pyarrow.parquet as pq
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
REPEATS = 3  # the fastest run counts, for both sides

# A page of each kind of file, and its number of columns, which baseline.py must be told.
CROP_PAGES = {
    "ndnp-ocr/omaha_daily_bee_1887-03-09.jpg": 7,
    "ndnp-ocr/evening_star_1865-10-02.jpg": 6,
    "ndnp-ocr/park_record_1935-08-02_1289.jpg": 6,
    "ncse/NS2_1843-04-01_page_4.png": 6,
    "ncse/CLD_1855-08-18_page_7.png": 3,
    "topaz-times/topaz_times_1944-12-13_p2.tif": 3,
    "ocr-d/clauren_mimil_1815_0023.jpg": 1,
}

# A child starts with its parent's peak memory on its account, so a small process runs the program.
METER = """
import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:]).pid, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)
sys.exit(os.waitstatus_to_exitcode(status))
"""

Record = dict[str, Any]


def output_of(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


@dataclass
class Bench:
    pages: Path
    program: Path
    scratch: Path

    @property
    def out(self) -> Path:
        return self.scratch / "out"

    def run(self, *args: object, repeats: int = 1) -> tuple[float, float]:
        """Returns the CPU seconds and peak megabytes of one worker."""
        command = [self.program, *args, "--out", self.out, "--overwrite", "--workers", 1, "--quiet"]
        runs = [output_of(sys.executable, "-c", METER, *command).split() for _ in range(repeats)]
        return min((float(seconds), float(megabytes)) for seconds, megabytes in runs)

    def labelled(self) -> list[Path]:
        """The pages with ground truth, by path. Those at even places were used for tuning."""
        images = (p for p in self.pages.glob("*/*") if p.suffix != ".xml" and p.with_suffix(".xml").exists())
        return sorted(p for p in images if p.parent.name != "ndnp-ocr")

    def copies(self, image: Path, count: int) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        for n in range(count):
            for file in (image, image.with_suffix(".xml")):
                (folder / f"{n}{file.suffix}").symlink_to(file)
        return folder

    def quality(self) -> Record:
        self.run("layout", *self.labelled())
        lines = output_of(sys.executable, ROOT / "bench" / "layout_score.py", self.pages, self.out)
        by_name = {s["page"]: s for s in map(json.loads, lines.splitlines()[:-1])}
        scores = [by_name[image.stem] for image in self.labelled()]
        return {
            name: {"pages": len(half), "least_intact": min(s["intact"] for s in half)}
            | {k: round(mean(s[k] for s in half if k in s), 3) for k in ("covered", "intact", "order")}
            for name, half in {"tuning": scores[0::2], "held_out": scores[1::2], "all": scores}.items()
        }

    def layout(self) -> Record:
        seconds, _ = self.run("layout", *self.labelled(), repeats=REPEATS)
        result: Record = {"cpu_s_per_page": round(seconds / len(self.labelled()), 3)}
        page = Image.open(self.pages / "ncse/CLD_1855-08-18_page_7.png")
        for side in (1, 2, 3, 4):  # more columns of the same type
            sheet = Image.new("1", (side * page.width, side * page.height))
            for n in range(side * side):
                sheet.paste(page, (n % side * page.width, n // side * page.height))
            sheet.save(self.scratch / "sheet.tif", compression="group4")
            seconds, _ = self.run("layout", self.copies(self.scratch / "sheet.tif", 4))
            megapixels = sheet.width * sheet.height / 1e6
            result[f"cpu_ms_per_megapixel_at_{megapixels:.0f}"] = round(250 * seconds / megapixels, 1)
        return result

    def crops(self) -> Record:
        result = {}
        for name, columns in CROP_PAGES.items():
            image = self.pages / name
            folder = self.copies(image, 20 if columns > 3 else 80)
            seconds, _ = self.run("crop", folder, "--layout", "files", repeats=REPEATS)
            count = sum(pq.read_metadata(shard).num_rows for shard in self.out.glob("*.parquet"))
            peer = [sys.executable, ROOT / "bench" / "baseline.py", "crops", "--image", image]
            peer += ["--columns", columns, "--count", min(count, 600)]
            theirs = min(json.loads(output_of(*peer))["cpu_ms_per_sample"] for _ in range(REPEATS))
            ours = 1000 * seconds / count
            result[name] = {"cpu_ms": round(ours, 3), "baseline_ms": theirs, "ratio": round(theirs / ours, 1)}
        return result

    def memory(self) -> Record:
        largest = sorted(self.pages.glob("unlabelled/chicopee*"))
        page = self.pages / "topaz-times/topaz_times_1944-12-13_p2.tif"
        inputs = {"69_megapixels": largest} | {f"{n}_pages": [self.copies(page, n)] for n in (10, 1000)}
        return {
            f"{command}_{name}_mb": round(self.run(command, *paths)[1])
            for command in ("layout", "crop")
            for name, paths in inputs.items()
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=("quality", "layout", "crops", "memory"))
    parser.add_argument("--pages", type=Path, default=ROOT.parent / "shared" / "data" / "pages")
    parser.add_argument("--program", type=Path, default=ROOT / "bin" / "scans")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.pages.resolve(), args.program, Path(scratch))
        print(json.dumps(getattr(bench, args.measure)(), indent=2))


if __name__ == "__main__":
    main()
