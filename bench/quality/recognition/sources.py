"""The real lines that transfer is measured on, and the text and faces of the pages made for them."""

from __future__ import annotations

import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from bench.data import ROOT

from .lines import Line, line_image, real_lines

DATA = ROOT.parent / "shared/data"
AJAX = DATA / "transcribed/ajax-lines"


@dataclass(frozen=True)
class Collection:
    text: Callable[[], str]
    fonts: list[str]
    pages: list[str]  # those at even places are for fitting, and the others are scored
    lines: Callable[[str], list[Line]]  # of a page
    scan: Callable[[str, Path], Path]  # puts a page's image, and none of its labels, into a folder


def book(name: str, encoding: str) -> list[str]:
    text = (DATA / "text/gutenberg" / name).read_text(encoding)
    return re.split(r"\*\*\* ?(?:START|END) OF TH.*", text)[1].split("End of the Project")[0].split("\n\n")


def copy_of(paragraphs: list[str]) -> str:
    """Puts figures and hyphens into a text, so that no recipe gains by its typesetting."""
    text = "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs if len(paragraph) > 200)
    draw = random.Random(0)

    def gap(_: re.Match[str]) -> str:
        number = f" {draw.randrange(10 ** draw.randint(1, 4))}{draw.choice(['', '.'])} "
        return draw.choices([" ", "- ", number], [95, 3, 2])[0]

    return re.sub(r"(?<=\w) ", gap, text.replace("--", "—").replace("_", ""))


def german() -> str:
    """Kafka and the Declaration of Human Rights, spelt as Fraktur was set."""
    rights = (DATA / "text/udhr/udhr_deu_1996.txt").read_text("utf-8").splitlines()
    text = copy_of(book("22367-8.txt", "latin-1") + rights)
    return re.sub(r"s(?=[a-zäöü])", "ſ", text).replace("»", "„").replace("«", "“")


def english() -> str:
    """Sherlock Holmes, with a printer's apostrophes."""
    return copy_of(book("1661.txt", "ascii")).replace("'", "’")


def nzz_page(year: str) -> Path:
    return next(DATA.glob(f"pages/nzz/nzz_{year}*.tif"))


def nzz_scan(year: str, folder: Path) -> Path:
    (folder / f"{year}.tif").write_bytes(nzz_page(year).read_bytes())
    return folder / f"{year}.tif"


def ajax_images(page: str) -> list[Path]:
    return sorted(AJAX.glob(f"{page}_*.png"), key=lambda path: int(path.stem.rpartition("_")[2]))


def ajax_scan(page: str, folder: Path) -> Path:
    """Only the lines of these pages are published, so they are pasted together again."""
    lines, margin = [Image.open(path).convert("L") for path in ajax_images(page)], 100
    size = max(line.width for line in lines) + 2 * margin, sum(line.height for line in lines) + 2 * margin
    sheet, top = Image.new("L", size, 255), margin
    for line in lines:
        sheet.paste(line, (margin, top))
        top += line.height
    sheet.save(folder / f"{page}.png")
    return folder / f"{page}.png"


COLLECTIONS = {
    "fraktur": Collection(
        german,
        ["Blankenburg_UNZ1A", "UnifrakturMaguntia"],
        ["1780", "1810", "1840", "1853", "1871", "1895", "1943"],
        lambda year: list(real_lines(nzz_page(year))),
        nzz_scan,
    ),
    "english": Collection(
        english,
        [
            f"{family} Regular"
            for family in ["Latin Modern Roman", "Old Standard TT", "STIX Two Text", "Libre Caslon Text"]
        ],
        sorted({path.stem.rpartition("_")[0] for path in AJAX.glob("*.png")}),
        lambda page: [line_image(path) for path in ajax_images(page)],
        ajax_scan,
    ),
}
