"""Scores a reader beside Tesseract on the shared real pages, with the CPU time of each on one core."""

import argparse
import os
import tempfile
import xml.etree.ElementTree as ET
from pathlib import Path

from bench.data import ROOT
from bench.references.reading_score import score
from bench.speed.timing import measure

DATA = ROOT.parent / "shared/data"
# The folders of each set, and Tesseract's flags for it.
SETS = {
    "loc-books": (["transcribed/loc-books"], []),
    "loc-periodicals": (["transcribed/loc-periodicals"], []),
    "ajax-lines": (["transcribed/ajax-lines"], ["--psm", "7"]),
    "fraktur": (["pages/nzz", "pages/austrian", "pages/ocr-d"], ["-l", "frk"]),
}


def text_of(page: Path) -> str:
    """The lines of a PAGE file, with its regions in reading order."""
    root = ET.parse(page).getroot()
    places = {
        ref.get("regionRef"): int(ref.get("index", 0)) for ref in root.iterfind(".//{*}RegionRefIndexed")
    }
    regions = sorted(
        root.iterfind(".//{*}TextRegion"), key=lambda region: places.get(region.get("id"), len(places))
    )
    lines = (line for region in regions for line in region.iterfind("{*}TextLine"))
    return "\n".join(line.findtext("{*}TextEquiv/{*}Unicode") or "" for line in lines)


def gather(images: list[Path], into: Path) -> None:
    """Links the images into a folder with their texts, but not their layout files."""
    into.mkdir(parents=True)
    for image in images:
        (into / image.name).symlink_to(image)
        plain = image.with_suffix(".gt.txt")
        (into / plain.name).write_text(
            plain.read_text() if plain.exists() else text_of(image.with_suffix(".xml"))
        )


def images_in(*folders: str) -> list[Path]:
    return sorted(
        p for folder in folders for p in (DATA / folder).iterdir() if p.suffix in (".jpg", ".png", ".tif")
    )


def tesseract(images: list[Path], flags: list[str], out: Path) -> float:
    """Reads all in one process, so that it loads its model once. Returns the CPU seconds."""
    out.mkdir()
    (out / "list").write_text("".join(f"{image}\n" for image in images))
    os.environ["OMP_THREAD_LIMIT"] = "1"
    cost = measure(["tesseract", out / "list", out / "all", *flags])
    for image, text in zip(images, (out / "all.txt").read_text().split("\f"), strict=False):
        (out / f"{image.stem}.txt").write_text(text)
    return cost.cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="builtin")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--alone", action="store_true", help="leave Tesseract out")
    args = parser.parse_args()
    print("| Set | Reader | Recall | Precision | CER | CPU seconds |\n| --- | --- | --- | --- | --- | --- |")
    for name in args.sets:
        folders, flags = SETS[name]
        with tempfile.TemporaryDirectory() as temporary:
            work, images = Path(temporary), images_in(*folders)
            gather(images, work / "truth")
            lines = ["--lines"] if name.endswith("lines") else []
            read = [ROOT / "bin/scans", "read", work / "truth", "--model", args.model, *lines]
            seconds = {"Foxing": measure([*read, "--out", work / "Foxing"]).cpu}
            if not args.alone:
                seconds["Tesseract"] = tesseract(images, flags, work / "Tesseract")
            for reader, cpu in seconds.items():
                found = score(work / "truth", work / reader)
                figures = f"{found['recall']:.3f} | {found['precision']:.3f} | {found['cer']:.2%}"
                print(f"| {name} | {reader} | {figures} | {cpu:.1f} |", flush=True)


if __name__ == "__main__":
    main()
