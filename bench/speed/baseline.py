#!/usr/bin/env python3
"""Single-threaded Python baselines for making pixel language model data.

Every subcommand prints one JSON line of milliseconds per sample, warm-up excluded.
The text file holds one paragraph per line; those of 200 characters or fewer are skipped.

    pip install numpy pillow opencv-python-headless pyarrow
    pip install weasyprint pypdfium2    # weasyprint (needs the system's Pango)
    pip install augraphy                # augraphy
    pip install pycairo pygobject       # strip --engine pango (needs Pango 1.56 or later)
"""

from __future__ import annotations

import os

# The numeric libraries read these once, when they are imported.
for _pool in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
    os.environ[f"{_pool}_NUM_THREADS"] = "1"

import argparse
import html
import json
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Pixels = NDArray[Any]  # uint8: rows x columns, or rows x columns x 3
Rng = np.random.Generator

SIDE = 368
STRIDE = 128
STRIP_HEIGHT, STRIP_WIDTH, STRIP_BASELINE = 16, 8192, 12
STRIP_EM = 10 * 100 / 72  # PTP draws 10 pt at 100 dpi
BASE_SIZE = 20
MIN_PARAGRAPH = 200
MAX_PARAGRAPH = 1500  # more than a page holds at the smallest size
MAX_BLANK_ROWS = SIDE // 10
ROW_GROUP = 256
WARM_UP = 20


class Stages:
    """Adds up CPU seconds (user and system) by stage."""

    def __init__(self) -> None:
        self.seconds: defaultdict[str, float] = defaultdict(float)

    @contextmanager
    def __call__(self, name: str) -> Iterator[None]:
        start = time.process_time()
        yield
        self.seconds[name] += time.process_time() - start


def between(rng: Rng, low: int, high: int) -> int:
    """Draws an integer, both ends included."""
    return int(rng.integers(low, high + 1))


# Text


@dataclass(frozen=True)
class Paragraph:
    text: str
    size: int
    left: int
    right: int


# Draws a paragraph on a white band SIDE wide, given how many rows are still free.
Typesetter = Callable[[Paragraph, int], Pixels]


def read_paragraphs(path: Path) -> list[str]:
    lines = (" ".join(line.split()) for line in path.read_text("utf-8").splitlines())
    paragraphs = [line for line in lines if len(line) > MIN_PARAGRAPH]
    if not paragraphs:
        raise SystemExit(f"{path}: no line is longer than {MIN_PARAGRAPH} characters")
    return paragraphs


def page_paragraphs(corpus: list[str], rng: Rng) -> Iterator[Paragraph]:
    """Yields the paragraphs of one page by PHD's rules."""
    index = between(rng, 0, len(corpus) - 1)
    start = between(rng, 0, len(corpus[index]) - MIN_PARAGRAPH - 1)
    size = 0
    while True:
        if not size or rng.random() < 0.2:
            size = int(BASE_SIZE * rng.uniform(0.65, 1.15))
        left = right = 8
        if rng.random() < 0.4:
            left, right = left + between(rng, 0, 14), right + between(rng, 0, 14)
        yield Paragraph(corpus[index][start : start + MAX_PARAGRAPH], size, left, right)
        step = 1 if rng.random() < 0.8 else between(rng, 1, len(corpus))
        index, start = (index + step) % len(corpus), 0


def fill_page(paragraphs: Iterator[Paragraph], typeset: Typesetter) -> Pixels:
    """Stacks paragraphs, trimmed to their ink, until the page is nearly full."""
    page = np.full((SIDE, SIDE), 255, np.uint8)
    top = 2
    while SIDE - top > MAX_BLANK_ROWS:
        band = typeset(next(paragraphs), SIDE - top)
        inked = np.flatnonzero(band.min(axis=1) < 255)
        if not inked.size:
            raise SystemExit("the font drew nothing for this text")
        band = band[inked[0] : inked[-1] + 1][: SIDE - top]
        page[top : top + len(band)] = band
        top += len(band) + 2
    return page


class Face:
    """A Pillow font at one size, with remembered word widths."""

    def __init__(self, path: Path, size: float) -> None:
        self.font = ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)
        self.width: Callable[[str], float] = cache(self.font.getlength)

    def draw(self, draw: ImageDraw.ImageDraw, x: float, baseline: int, text: str) -> None:
        draw.text((round(x), baseline), text, fill=0, font=self.font, anchor="ls")


class CachedFace(Face):
    """Rasterises each glyph once and stamps it afterwards, without kerning."""

    def __init__(self, path: Path, size: float) -> None:
        super().__init__(path, size)
        self.glyph = cache(self._rasterise)
        self.width = cache(lambda text: sum(self.glyph(char)[3] for char in text))

    def _rasterise(self, char: str) -> tuple[Image.Image, int, int, float]:
        left, top, right, bottom = map(int, self.font.getbbox(char, anchor="ls"))
        mask = Image.new("L", (right - left, bottom - top))
        ImageDraw.Draw(mask).text((-left, -top), char, fill=255, font=self.font, anchor="ls")
        return mask, left, top, self.font.getlength(char)

    def draw(self, draw: ImageDraw.ImageDraw, x: float, baseline: int, text: str) -> None:
        for char in text:
            mask, left, top, advance = self.glyph(char)
            if char != " ":
                draw.bitmap((round(x) + left, baseline + top), mask, fill=0)
            x += advance


def wrap(text: str, face: Face, measure: int) -> Iterator[tuple[list[str], float]]:
    """Yields each line's words and the gap between them that justifies it."""
    space = face.width(" ")
    line: list[str] = []
    used = 0.0
    for word in text.split():
        if line and used + face.width(word) + space * len(line) > measure:
            yield line, (measure - used) / max(1, len(line) - 1)
            line, used = [], 0.0
        line.append(word)
        used += face.width(word)
    yield line, space


def pillow_typesetter(font: Path, glyph_cache: bool) -> Typesetter:
    @cache
    def face_at(size: int) -> Face:
        return CachedFace(font, size) if glyph_cache else Face(font, size)

    def typeset(paragraph: Paragraph, rows: int) -> Pixels:
        face = face_at(paragraph.size)
        ascent, descent = face.font.getmetrics()
        band = Image.new("L", (SIDE, rows + ascent), 255)
        draw = ImageDraw.Draw(band)
        lines = wrap(paragraph.text, face, SIDE - paragraph.left - paragraph.right)
        for top, (words, gap) in zip(range(0, rows, ascent + descent), lines, strict=False):
            x = float(paragraph.left)
            for word in words:
                face.draw(draw, x, top + ascent, word)
                x += face.width(word) + gap
        return np.asarray(band)

    return typeset


def weasyprint_typesetter(font: Path, stage: Stages) -> Typesetter:
    """One HTML document per paragraph, as in PHD.

    WeasyPrint lost its raster output in version 53, so the page goes through PDF and PDFium.
    The "render.layout" stage is the part that any version has to pay.
    """
    import pypdfium2
    from weasyprint import CSS, HTML
    from weasyprint.text.fonts import FontConfiguration

    fonts = FontConfiguration()
    sheet = CSS(
        string=f"""
        @font-face {{ font-family: Sample; src: url("{font.resolve().as_uri()}") }}
        @page {{ size: {SIDE}px {SIDE + BASE_SIZE}px; margin: 0 }}
        body {{ margin: 0; font-family: Sample; text-align: justify; orphans: 1; widows: 1 }}
        """,
        font_config=fonts,
    )

    def typeset(paragraph: Paragraph, rows: int) -> Pixels:
        style = f"font-size:{paragraph.size}px;margin:0 {paragraph.right}px 0 {paragraph.left}px"
        source = f'<p style="{style}">{html.escape(paragraph.text)}</p>'
        with stage("render.layout"):
            document = HTML(string=source).render(stylesheets=[sheet], font_config=fonts)
        with stage("render.pdf"):
            data = document.copy(document.pages[:1]).write_pdf(uncompressed_pdf=True)
        with stage("render.raster"), pypdfium2.PdfDocument(data) as pdf:
            bitmap = pdf[0].render(scale=96 / 72, grayscale=True)
            return np.array(bitmap.to_pil())[:, :SIDE]

    return typeset


# Degradations


def horizontal_rules(page: Pixels, rng: Rng) -> Pixels:
    blank = np.flatnonzero(page.min(axis=1) == 255)
    for y in rng.permutation(blank)[: between(rng, 1, 2)]:
        inset = (SIDE - between(rng, 50, SIDE - 1)) // 2 if rng.random() < 0.5 else 0
        page[y : y + between(rng, 2, 4), inset : SIDE - inset] = 0
    return page


def vertical_rules(page: Pixels, rng: Rng) -> Pixels:
    thickness = between(rng, 2, 4)
    length = between(rng, 250, SIDE - 1) if rng.random() < 0.5 else SIDE
    top = between(rng, 0, SIDE - length)
    blank = np.flatnonzero(page.min(axis=0) == 255)
    near_edge = blank[np.minimum(blank, SIDE - blank) < 15 - thickness]
    for x in rng.permutation(near_edge)[: between(rng, 1, 2)]:
        page[top : top + length, x : x + thickness] = 0
    return page


def bleed_through(page: Pixels, rng: Rng) -> Pixels:
    dx, dy = between(rng, 0, 9), between(rng, 0, 9)
    ghost = np.full_like(page, 255)
    ghost[dy:, dx:] = cv2.flip(page, 1)[: SIDE - dy, : SIDE - dx]
    weight = min(1.0, rng.normal(0.86, 0.05))
    return cv2.addWeighted(page, weight, ghost, 1 - weight, 0)


def salt_and_pepper(page: Pixels, rng: Rng) -> Pixels:
    rate = rng.uniform(0, 0.01)
    for level in (255, 0):
        page.flat[rng.integers(page.size, size=rng.binomial(page.size, rate))] = level
    return page


def cluster(rng: Rng, box: int, reach: int, spread: float, points: int) -> Pixels:
    """Returns a square that is 255 at points scattered around one to five centres."""
    centres = rng.uniform(-reach, reach, (2, between(rng, 1, 5), 1)).astype(np.float32)
    scatter = rng.standard_normal((2, centres.shape[1], points // centres.shape[1]), np.float32)
    y, x = (scatter * spread + (centres + box / 2 + 0.5)).clip(0, box - 1).astype(np.intp)
    mask = np.zeros((box, box), np.uint8)
    mask[y, x] = 255
    return mask


def random_square(page: Pixels, rng: Rng, side: int) -> Pixels:
    y, x = rng.integers(SIDE - side, size=2)
    return page[y : y + side, x : x + side]


def water_stains(page: Pixels, rng: Rng) -> Pixels:
    for _ in range(between(rng, 1, 3)):
        side, points = between(rng, 180, 299), between(rng, 10_000, 99_999)
        mask = cluster(rng, 100, between(rng, 10, 24), rng.uniform(2, 10), points)
        mask = cv2.resize(mask, (side, side), interpolation=cv2.INTER_CUBIC)
        square = random_square(page, rng, side)
        darker = cv2.convertScaleAbs(square, alpha=1 - rng.uniform(0.03, 0.1))
        np.copyto(square, darker, where=mask > 0)
    return page


def blacken(page: Pixels, rng: Rng, box: int, exponent: float, points: int) -> None:
    mask = cluster(rng, box, between(rng, 1, box // 2 - 1), rng.uniform(1, box**exponent), points)
    random_square(page, rng, box)[mask > 0] = 0


def holes(page: Pixels, rng: Rng) -> Pixels:
    for _ in range(between(rng, 1, 3)):
        blacken(page, rng, between(rng, 10, 99), 0.3, between(rng, 500, 4999))
    return page


def pepper_spots(page: Pixels, rng: Rng) -> Pixels:
    for _ in range(between(rng, 1, 3)):
        blacken(page, rng, between(rng, 20, 199), 0.5, between(rng, 10, 59))
    return page


def blur(page: Pixels, rng: Rng) -> Pixels:
    return cv2.GaussianBlur(page, (3, 3), 0)


def rotate(page: Pixels, rng: Rng) -> Pixels:
    matrix = cv2.getRotationMatrix2D(((SIDE - 1) / 2, (SIDE - 1) / 2), rng.uniform(-5, 5), 1)
    return cv2.warpAffine(page, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT_101)


def colour_jitter(page: Pixels, rng: Rng) -> Pixels:
    levels = np.arange(256)[:, None] + rng.normal(0, 0.03 * 255, 3)
    if rng.random() < 0.5:
        levels = levels * rng.uniform(0.8, 1.2) + rng.uniform(-0.2, 0.2) * 255
    table = levels.clip(0, 255).astype(np.uint8)[:, None, :]
    return cv2.LUT(cv2.cvtColor(page, cv2.COLOR_GRAY2BGR), table)


# The order and probabilities of PHD's pretraining data, less the Gaussian noise that is too weak to see.
DEGRADATIONS: list[tuple[float, Callable[[Pixels, Rng], Pixels]]] = [
    (0.10, horizontal_rules),
    (0.10, vertical_rules),
    (0.06, bleed_through),
    (0.20, salt_and_pepper),
    (0.30, water_stains),
    (0.20, salt_and_pepper),
    (0.10, holes),
    (0.20, salt_and_pepper),
    (0.30, pepper_spots),
    (0.20, blur),
    (0.05, rotate),
    (0.05, colour_jitter),
]

Degrader = Callable[[Pixels, Rng], Pixels]


def degrade(page: Pixels, rng: Rng) -> Pixels:
    for probability, effect in DEGRADATIONS:
        if rng.random() < probability:
            page = effect(page, rng)
    return page


def augraphy_degrader() -> Degrader:
    """The nearest Augraphy effects, which are richer than PHD's, at PHD's probabilities.

    They are called directly because AugraphyPipeline also saves every input to a disk cache.
    """
    import augraphy as ag

    def rules(direction: int) -> Any:
        return ag.NoisyLines(
            noisy_lines_direction=direction,
            noisy_lines_number_range=(1, 2),
            noisy_lines_thickness_range=(2, 4),
        )

    effects = [
        (0.10, rules(0)),
        (0.10, rules(1)),
        (0.06, ag.BleedThrough(alpha=0.14, offsets=(5, 5))),
        (1 - 0.8**3, ag.SubtleNoise()),  # one pass in place of three chances of specks
        (0.30, ag.Stains()),
        (0.10, ag.BadPhotoCopy(noise_type=1, blur_noise=0, wave_pattern=0, edge_effect=0)),
        (0.20, ag.DepthSimulatedBlur(blur_iteration_range=(1, 1))),
        (0.05, ag.Geometric(rotate_range=(-5, 5))),
        (0.05, ag.ColorPaper()),
    ]
    for _, effect in effects * WARM_UP:  # Numba compiles on first use
        effect(np.random.default_rng(0).integers(256, size=(SIDE, SIDE), dtype=np.uint8))

    def apply(page: Pixels, rng: Rng) -> Pixels:
        for probability, effect in effects:
            if rng.random() < probability:
                page = effect(page)
        return page if page.shape[:2] == (SIDE, SIDE) else cv2.resize(page, (SIDE, SIDE))

    return apply


# Sample sources


def scans(
    corpus: list[str], typeset: Typesetter, degrader: Degrader, seed: int, stage: Stages
) -> Iterator[Pixels]:
    # Separate streams, so that the effects drawn do not depend on the typesetter.
    text_rng, noise_rng = np.random.default_rng(seed).spawn(2)
    while True:
        with stage("render"):
            page = fill_page(page_paragraphs(corpus, text_rng), typeset)
        with stage("degrade"):
            page = degrader(page, noise_rng)
        yield page


def pillow_strip(face: Face) -> Callable[[str], Pixels]:
    def render(text: str) -> Pixels:
        strip = Image.new("L", (STRIP_WIDTH, STRIP_HEIGHT), 255)
        face.draw(ImageDraw.Draw(strip), 0, STRIP_BASELINE, text)
        return np.asarray(strip)

    return render


def pango_strip(font: Path, family: str | None) -> Callable[[str], Pixels]:
    import cairo
    import gi

    gi.require_version("Pango", "1.0")
    gi.require_version("PangoCairo", "1.0")
    from gi.repository import Pango, PangoCairo

    font_map = PangoCairo.FontMap.get_default()
    font_map.add_font_file(str(font.resolve()))
    layout = Pango.Layout(font_map.create_context())
    layout.set_font_description(Pango.FontDescription.from_string(f"{family}, {STRIP_EM}px"))

    def render(text: str) -> Pixels:
        ink = np.zeros((STRIP_HEIGHT, STRIP_WIDTH), np.uint8)
        surface = cairo.ImageSurface.create_for_data(ink.data, cairo.FORMAT_A8, STRIP_WIDTH, STRIP_HEIGHT)
        context = cairo.Context(surface)
        layout.set_text(text, -1)
        context.move_to(0, STRIP_BASELINE)
        PangoCairo.show_layout_line(context, layout.get_line_readonly(0))
        surface.finish()
        return ~ink

    return render


def strips(args: argparse.Namespace, stage: Stages) -> Iterator[Pixels]:
    face = (CachedFace if args.glyph_cache else Face)(args.font, STRIP_EM)
    use_pango = args.engine == "pango"
    render = pango_strip(args.font, face.font.getname()[0]) if use_pango else pillow_strip(face)
    text = "//".join(read_paragraphs(args.text))
    probe = text[:20_000]
    length = int(STRIP_WIDTH * len(probe) / face.width(probe))  # fills a strip, on average
    text *= length // len(text) + 1
    rng = np.random.default_rng(args.seed)
    while True:
        start = between(rng, 0, len(text) - length)
        with stage("render"):
            strip = render(text[start : start + length])
        yield strip


def crops(image: Path, columns: int, stage: Stages) -> Iterator[Pixels]:
    """Cuts a page into equal columns, joins them end to end and slides a window down."""
    while True:
        with stage("decode"):
            page = cv2.imread(str(image), cv2.IMREAD_ANYCOLOR)
        if page is None:
            raise SystemExit(f"{image}: not a readable image")
        with stage("resize"):
            size = (SIDE, round(len(page) * SIDE * columns / page.shape[1]))
            parts = np.array_split(page, columns, axis=1)
            ribbon = np.vstack([cv2.resize(p, size, interpolation=cv2.INTER_AREA) for p in parts])
        if len(ribbon) < SIDE:
            raise SystemExit(f"{image}: too short for one window")
        for top in range(0, len(ribbon) - SIDE + 1, STRIDE):
            yield ribbon[top : top + SIDE]


def open_source(args: argparse.Namespace, stage: Stages) -> Iterator[Pixels]:
    if args.command == "crops":
        return crops(args.image, args.columns, stage)
    if args.command == "strip":
        return strips(args, stage)
    if args.command == "weasyprint":
        typeset = weasyprint_typesetter(args.font, stage)
    else:
        typeset = pillow_typesetter(args.font, args.glyph_cache)
    degrader = augraphy_degrader() if args.command == "augraphy" else degrade
    return scans(read_paragraphs(args.text), typeset, degrader, args.seed, stage)


# Output


def store(samples: Iterator[Pixels], count: int, path: Path, stage: Stages) -> int:
    """Writes samples to Parquet as PNG and returns the total size of the PNGs."""
    schema = pa.schema([("image", pa.struct([("bytes", pa.binary()), ("path", pa.string())]))])
    total = 0
    with pq.ParquetWriter(
        path, schema, compression="none", use_dictionary=False, write_statistics=False
    ) as writer:
        for done in range(0, count, ROW_GROUP):
            rows = []
            for sample in islice(samples, min(ROW_GROUP, count - done)):
                with stage("png"):
                    png = cv2.imencode(".png", sample)[1].tobytes()  # the default favours speed
                rows.append({"bytes": png})
                total += len(png)
            with stage("parquet"):
                writer.write_table(pa.table({"image": rows}, schema))
    return total


def save_sheet(samples: list[Pixels], path: Path) -> None:
    height, width = (extent + 4 for extent in samples[0].shape[:2])
    across = 4 if width < STRIP_WIDTH else 1
    sheet = Image.new("RGB", (across * width, -(-len(samples) // across) * height), "steelblue")
    for i, sample in enumerate(samples):
        tile = Image.fromarray(sample if sample.ndim == 2 else sample[..., ::-1])
        sheet.paste(tile, (i % across * width + 2, i // across * height + 2))
    sheet.save(path)


def positive(value: str) -> int:
    if int(value) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(value)


def existing_file(value: str) -> Path:
    if not Path(value).is_file():
        raise argparse.ArgumentTypeError(f"no such file: {value}")
    return Path(value)


def parse_args() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary in {
        "weasyprint": "368x368 scans by PHD's method: HTML, WeasyPrint, OpenCV",
        "pillow": "368x368 scans by Pillow and OpenCV",
        "augraphy": "368x368 scans by Pillow and Augraphy",
        "strip": "16x8192 text strips",
        "crops": "368x368 windows over the columns of a scanned page",
    }.items():
        command = commands.add_parser(name, help=summary)
        command.add_argument("--text", type=existing_file, required=name != "crops")
        command.add_argument("--font", type=existing_file, required=name != "crops")
        command.add_argument("--count", type=positive, default=200, help="samples to time")
        command.add_argument("--seed", type=int, default=0)
        command.add_argument("--raw", action="store_true", help="skip PNG and Parquet")
        command.add_argument("--sheet", type=Path, help="also save a picture of 12 samples")
        if name in ("pillow", "augraphy", "strip"):
            command.add_argument(
                "--glyph-cache",
                action=argparse.BooleanOptionalAction,
                default=True,
                help="reuse glyph bitmaps; without it Pillow rasterises every glyph every time",
            )
        if name == "strip":
            command.add_argument("--engine", choices=("pillow", "pango"), default="pillow")
        if name == "crops":
            command.add_argument("--image", type=existing_file, required=True)
            command.add_argument("--columns", type=positive, default=5)
    return parser.parse_args()


def main() -> None:
    args = parse_args()
    cv2.setNumThreads(1)
    pa.set_cpu_count(1)
    cv2.setRNGSeed(args.seed)
    random.seed(args.seed)
    np.random.seed(args.seed)

    stage = Stages()
    samples = open_source(args, stage)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "samples.parquet")
        store(samples, WARM_UP, path, stage)
        if args.command == "crops":
            samples = open_source(args, stage)  # so that the first page's decoding is timed
        stage.seconds.clear()

        png_bytes = 0
        cpu, wall = time.process_time(), time.perf_counter()
        if args.raw:
            for _ in islice(samples, args.count):
                pass
        else:
            png_bytes = store(samples, args.count, path, stage)
        cpu, wall = time.process_time() - cpu, time.perf_counter() - wall

    def per_sample(seconds: float) -> float:
        return round(1000 * seconds / int(args.count), 3)

    result = {
        "baseline": args.command,
        "options": {k: v for k, v in vars(args).items() if k in ("raw", "glyph_cache", "engine")},
        "count": args.count,
        "cpu_ms_per_sample": per_sample(cpu),
        "wall_ms_per_sample": per_sample(wall),
        "cpu_ms_by_stage": {name: per_sample(s) for name, s in sorted(stage.seconds.items())},
        "png_bytes_per_sample": None if args.raw else png_bytes // args.count,
    }
    print(json.dumps(result))
    if args.sheet:
        save_sheet(list(islice(samples, 12)), args.sheet)


if __name__ == "__main__":
    main()
