"""The cases of all.py, a function for each group."""

import math
import os
import re
import shutil
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from unittest.mock import patch

import pyarrow.parquet as pq
from PIL import Image

from bench.data import ROOT, labelled_pages
from bench.speed.archives import archives
from bench.speed.inputs import TENTHS
from bench.speed.jobs import (
    API,
    BUILT,
    DRAIN,
    FONTS,
    SANS,
    SERIF,
    Bench,
    earlier,
    once,
    per_cpu_second,
    pyarrow_rate,
    rate_of,
    rows_in,
)
from bench.speed.table import Job, Peer, Result, figure, row
from bench.speed.timing import CPUS, Command, measure

# A page of each kind, its columns, which baseline.py must be told, and how many pages make a small run.
CROP_PAGES = {
    "grey JPEG": ("ndnp-ocr/omaha_daily_bee_1887-03-09.jpg", 7, 3),
    "bilevel PNG": ("ncse/NS2_1843-04-01_page_4.png", 6, 3),
    "bilevel TIFF": ("topaz-times/topaz_times_1944-12-13_p2.tif", 3, 10),
    "colour JPEG": ("ocr-d/clauren_mimil_1815_0023.jpg", 1, 10),
    "JPEG 2000": ("../formats/jp2/kant_1784_0020.jp2", 1, 2),
}
DETECTED_PAGES = {
    "colour JPEG": "pages/unlabelled/book_1555_003.jpg",
    "JPEG 2000": "formats/jp2/kant_1784_0020.jp2",
    "PDF": "formats/pdf/ndnp-jpeg-with-ocr-text.pdf",
}


def headline(b: Bench) -> None:
    """The default recipe and the hardest comparisons. Each alternates with its peer."""
    case, novel = b.table.case, b.data / "text/gutenberg/1342-0.txt"
    pillow = b.peer("Pillow", 1000, "pillow", "--text", b.wikitext, "--font", SERIF)
    case("`newsprint`, Parquet", b.generate("newsprint", *b.one_font), 500, "pages", pillow, repeat=True)
    clean = b.generate("clean", *b.one_font, "--channels", 1, pipe=True)
    case("`clean`, grey pipe", clean, 5000, "pages", b.skia("pages", b.wikitext, SERIF), repeat=True)
    pixel = b.generate("pixel", "--text", novel, "--fonts", SANS, "--channels", 1, pipe=True)
    case("`pixel`, grey pipe, a novel", pixel, 5000, "strips", b.skia("strips", novel, SANS), repeat=True)
    case("`broadsheet`, 3000×4000", b.generate("broadsheet", *b.books), 2, "pages", repeat=True)

    name, columns, count = CROP_PAGES["grey JPEG"]
    scan = b.data / "pages" / name
    flags = ["--layout", "files", "--channels=1"]
    crops = b.rows("scans", lambda n: ["crop", b.inputs.copies([scan], n), *flags], pipe=True)
    raw = opencv(b, "OpenCV, raw", scan, columns, "--raw")
    case("`scans crop`, grey JPEG with ALTO, grey pipe", crops, count, "pages", raw, repeat=True)

    latin = Peer("one Latin face", rate_of(b, b.generate("phd", *b.one_font), 10_000))
    chinese = b.generate("phd", "--text", b.data / "text/udhr/udhr_cmn_hans.txt")
    case("`phd`, Chinese", chinese, 500, "pages", latin, repeat=True)
    files = len(list(FONTS.glob("truetype/*/*.ttf")))
    many = b.generate("phd", *b.books, "--fonts", FONTS / "truetype")
    case(f"`phd`, {files} fonts", many, 400, "pages", latin, repeat=True)
    case(f"`phd`, {files} fonts, a long run", many, 100_000, "pages", latin, times=1)


def pages(b: Bench) -> None:
    case, same = b.table.case, ["--text", b.wikitext, "--font", SERIF]
    pillow, raw = (
        b.peer("Pillow", 1000, "pillow", *same),
        b.peer("Pillow, raw", 1000, "pillow", "--raw", *same),
    )
    weasyprint = once(b.peer("WeasyPrint", 60, "weasyprint", *same))
    augraphy = once(b.peer("Augraphy", 200, "augraphy", *same))

    def phd(*flags: object, pipe: bool = False) -> Job:
        return b.generate("phd", *b.one_font, *flags, pipe=pipe)

    parquet = case("`phd`, Parquet", phd(), 2500, "pages", pillow, weasyprint, augraphy, repeat=True)
    theirs = b.baseline(500, "pillow", *same)["png_bytes_per_sample"]
    png_size(b, theirs)
    case("`phd --small-png`, Parquet", phd("--small-png"), 300, "pages", pillow)
    png_size(b, theirs)
    grey = case("`phd`, grey pipe", phd("--channels", 1, pipe=True), 2500, "pages", raw, repeat=True)
    pillow, raw = once(pillow), once(raw)
    case("`phd`, RGB pipe", phd(pipe=True), 1500, "pages", raw)
    case("`phd`, Arrow files", phd("--format", "arrow"), 500, "pages", raw)
    case("`phd`, WebDataset", phd("--format", "webdataset"), 1000, "pages", pillow)
    case("`phd`, loose files", phd("--format", "files"), 500, "pages", pillow)

    def api(task: str, *folder: Path) -> Job:
        def job(count: int) -> Result:
            shutil.rmtree(b.out, ignore_errors=True)
            return per_cpu_second(count, measure([API, task, b.wikitext, SERIF, count, *folder]))

        return job

    case("`phd`, Go API, Parquet", api("generate", b.out), 1500, "pages", pillow)
    case("`phd`, Go API, in memory", api("pages"), 1500, "pages", raw)

    one_font = earlier("one font", parquet)
    case("`phd`, other books, built-in faces", b.generate("phd", *b.books), 2000, "pages", one_font)
    piped = b.generate("phd", *b.books, "--channels", 1, pipe=True)
    case("The same, grey pipe", piped, 2000, "pages", earlier("one font", grey))
    arabic = b.generate("phd", "--text", b.data / "text/udhr/udhr_arb.txt")
    case("`phd`, Arabic", arabic, 500, "pages", one_font)

    case(
        "`newsprint`, other books, its own fonts",
        b.generate("newsprint", *b.books),
        300,
        "pages",
        pillow,
        augraphy,
    )
    for export in ("page", "alto", "lines"):
        exported = b.generate("newsprint", *b.books, "--export", export, "--enlarge", "1")
        case(f"`newsprint --export {export} --enlarge 1`", exported, 100, "pages")
    case("`newsprint --letters`", b.generate("newsprint", *b.books, "--letters"), 300, "pages", pillow)
    case("`fraktur`, Parquet", b.generate("fraktur", *b.books), 300, "pages", pillow)
    case("`reading`, grey pipe", b.generate("reading", *b.books, "--channels=1", pipe=True), 300, "pages")


def png_size(b: Bench, theirs: float) -> None:
    shards = list(map(pq.read_metadata, b.out.glob("*.parquet")))
    groups = [shard.row_group(i) for shard in shards for i in range(shard.num_row_groups)]
    if groups:
        size = sum(g.column(1).total_compressed_size for g in groups) / sum(g.num_rows for g in groups)
        peer = f"Pillow: {theirs / 1000:.1f}"
        row("Its PNGs, kB each", "", f"{size / 1000:.1f}", "", "", "", peer, figure(size / theirs))


def strips(b: Bench) -> None:
    flags: Command = ["strip", "--engine=pango", "--text", b.wikitext, "--font", SANS]
    python = ROOT / ".tools/pango/bin/python"
    stored = b.peer("Pango", 1000, *flags, python=python)
    raw = b.peer("Pango, raw", 1000, *flags, "--raw", python=python)

    def job(recipe: str, channels: int, pipe: bool) -> Job:
        return b.generate(recipe, "--text", b.wikitext, "--fonts", SANS, "--channels", channels, pipe=pipe)

    for output, channels, pipe, peer in (("Parquet", 3, False, stored), ("grey pipe", 1, True, raw)):
        pixel = b.table.case(
            f"`pixel`, {output}", job("pixel", channels, pipe), 2000, "strips", peer, repeat=True
        )
        for recipe in ("ptp", "screenshot-lm"):
            job(recipe, 1, True)(1)  # downloads the tokenizer
            b.table.case(
                f"`{recipe}`, {output}",
                job(recipe, channels, pipe),
                2000,
                "strips",
                earlier("`pixel`", pixel),
            )
    b.table.case("`pixel`, RGB pipe", job("pixel", 3, True), 1500, "strips", raw)


def peer_crops(image: Path, columns: int, least: int) -> int:
    """Gives baseline.py whole pages to crop, so that it decodes none in vain."""
    side, stride = 368, 128
    width, height = Image.open(image).size
    each = (columns * round(height * side * columns / width) - side) // stride + 1
    return math.ceil(least / each) * each


def opencv(b: Bench, title: str, image: Path, columns: int, *flags: object) -> Peer:
    count = peer_crops(image, columns, least=400)
    return b.peer(title, count, "crops", "--image", image, "--columns", columns, *flags)


def scans(b: Bench) -> None:
    case, copies, pages = b.table.case, b.inputs.copies, b.data / "pages"

    def crop(image: Path, layout: str, *flags: object, pipe: bool = False) -> Job:
        return b.rows("scans", lambda n: ["crop", copies([image], n), "--layout", layout, *flags], pipe)

    def layout(images: list[Path], *flags: object) -> Job:
        return b.units("scans", lambda n: ["layout", copies(images, n), *flags])

    for kind, (name, columns, count) in CROP_PAGES.items():
        peer = opencv(b, "OpenCV", pages / name, columns)
        case(f"`scans crop`, layouts given, {kind}", crop(pages / name, "files"), count, "pages", peer)
    name, columns, count = CROP_PAGES["grey JPEG"]
    peer = opencv(b, "OpenCV, raw", pages / name, columns, "--raw")
    case("The grey JPEG, RGB pipe", crop(pages / name, "files", pipe=True), count, "pages", peer)
    api = b.rows(API, lambda n: ["crop", copies([pages / name], n)])
    case("The grey JPEG, Go API, Parquet", api, count, "pages", opencv(b, "OpenCV", pages / name, columns))
    for kind, name in DETECTED_PAGES.items():
        case(f"`scans crop`, layouts detected, {kind}", crop(b.data / name, "detect"), 1, "pages")
    case(
        "The same, a large folder of book pages",
        crop(pages / "unlabelled/lucasta_book_page.tif", "detect"),
        10,
        "pages",
        times=100,
    )
    largest = sorted(pages.glob("unlabelled/chicopee*"))
    case(
        "The same, a large folder of newspapers",
        crop(pages / CROP_PAGES["bilevel TIFF"][0], "detect"),
        10,
        "pages",
        times=100,
    )
    case("The same, 69 megapixels", crop(largest[0], "detect"), 2, "pages", times=1)

    labelled = labelled_pages(pages)
    case("`scans layout`, the pages with ground truth", layout(labelled), len(labelled), "pages", times=1)
    case("The same with `--overlay`", layout(labelled, "--overlay"), len(labelled), "pages", times=1)
    case("`scans layout`, 69 megapixels", layout(largest), 2, "pages", times=1)
    page = pages / "ncse/CLD_1855-08-18_page_7.png"
    tiled = b.units("scans", lambda n: ["layout", b.inputs.tiled(page, n)])
    case("`scans layout`, one sheet of copies, by the copy", tiled, 1, "copies")
    colour = pages / CROP_PAGES["colour JPEG"][0]
    case(
        "`synth degrade`, colour JPEG",
        b.units("synth", lambda n: ["degrade", copies([colour], n)]),
        2,
        "pages",
    )


def tasks(b: Bench) -> None:
    case = b.table.case

    def glue(*flags: object, pipe: bool = False) -> Job:
        return b.rows("glueviz", lambda n: ["build", "--task=qnli", "--data", b.inputs.qnli(n), *flags], pipe)

    def squad(*flags: object, pipe: bool = False, length: int = 1) -> Job:
        return b.rows("squadviz", lambda n: ["build", "--data", b.inputs.squad(n, length), *flags], pipe)

    for recipe, flags in (("clean", []), ("phd", ["--noisy"])):
        synth = once(Peer(f"`{recipe}`", rate_of(b, b.generate(recipe, "--text", b.wikitext), 10_000)))
        case(f"`{' '.join(['glueviz build', *flags])}`", glue(*flags), 1000, "rows", synth)
        case(f"`{' '.join(['squadviz build', *flags])}`", squad(*flags), 200, "contexts", synth)
    case(
        "`squadviz build --noisy`, contexts of 20 paragraphs",
        squad("--noisy", length=20),
        3,
        "contexts",
        synth,
    )
    case("`glueviz build --noisy`, RGB pipe", glue("--noisy", pipe=True), 1000, "rows")
    case("`squadviz build --noisy`, RGB pipe", squad("--noisy", pipe=True), 200, "contexts")
    case("`glueviz build --render strip`", glue("--render", "strip"), 1000, "rows")

    def render(*flags: object) -> Job:
        return b.rows("synth", lambda n: ["render", b.inputs.qnli(n), "--text-column=sentence", *flags])

    case("`synth render`", render(), 1000, "rows")
    case("`synth render --recipe newsprint`", render("--recipe=newsprint"), 300, "rows")
    case("`synth render --recipe pixel`", render("--recipe=pixel"), 1000, "rows")
    case("Noisy GLUE, Go API", b.rows(API, lambda n: ["glue", b.inputs.qnli(n)]), 1000, "rows", synth)
    case("Noisy SQuAD, Go API", b.rows(API, lambda n: ["squad", b.inputs.squad(n)]), 200, "contexts", synth)
    scan = b.data / "pages" / CROP_PAGES["colour JPEG"][0]
    scanned = b.rows("squadviz", lambda n: ["build", *b.inputs.questions_on(scan, n)])
    case("`squadviz build --scans`, colour JPEG with PAGE", scanned, 10, "scans")

    ocr: Command = ["glueviz", "build", "--task=qnli", "--ocr", "--data", b.inputs.qnli(b.table.scaled(40))]
    align: Command = ["squadviz", "build", "--align=tesseract", "--data", b.inputs.squad(b.table.scaled(40))]
    for title, (program, *arguments) in {
        "`glueviz build --ocr`": ocr,
        "`squadviz build --align tesseract`": align,
    }.items():
        cost = b.run(str(program), *arguments, cores=len(CPUS))
        title += f", with {cost.cpu / cost.wall:.2f} of {len(CPUS)} cores busy"
        title += f" and {cost.children / cost.cpu:.0%} of the time in Tesseract"
        row(title, f"{rows_in(cost)} images", figure(rows_in(cost) / cost.cpu), f"{cost.megabytes:.0f}")


def reading(b: Bench) -> None:
    def after(stored: Command, *command: object) -> Job:
        def job(count: int) -> Result:
            b.run("synth", "generate", "--recipe=phd", *b.books, *stored, "--count", count, cores=len(CPUS))
            return per_cpu_second(count, measure([*command, b.out]))

        return job

    pyarrow = Peer("pyarrow and OpenCV", lambda: pyarrow_rate(b.out))
    case = b.table.case
    case("Go API, reading Parquet", after([], API, "read"), 600, "pages", pyarrow)
    case("Go API, reading Arrow", after(["--format=arrow"], API, "stream"), 300, "pages")
    case("`synth verify`", after([], b.programs / "synth", "verify"), 1000, "pages")

    def preview(count: int) -> Result:
        command = [b.programs / "synth", "preview", "--count", count, "--out", b.inputs.scratch / "sheet.png"]
        return per_cpu_second(count, measure(command))

    case("`synth preview`", preview, 12, "pages")


def scale(b: Bench) -> None:
    """These rates are by the clock."""
    case, cores = b.table.case, min(2, len(CPUS))

    def one_worker() -> float:
        count = b.table.scaled(20_000)
        return count / b.run("synth", "generate", "--recipe=phd", *b.books, "--count", count).wall

    two = b.generate("phd", *b.books, cores=cores)
    title = f"{cores} workers, by the clock: `phd`"
    case(f"{title}, Parquet", two, 20_000, "pages", Peer("one worker", one_worker), times=1, repeat=True)
    case(f"{title}, a long run", two, 1000, "pages", times=200)
    case(f"{title}, RGB pipe", b.generate("phd", *b.books, pipe=True, cores=cores), 1000, "pages", times=50)
    first_page(b, "`phd`, other books", "--recipe=phd", *b.books)
    first_page(b, "no flags")


def first_page(b: Bench, title: str, *flags: object) -> None:
    """Times a whole run of one page, which is a little more than the wait for it."""
    costs = [b.run("synth", "generate", *flags, "--count=1", cores=len(CPUS), reader=DRAIN) for _ in range(5)]
    row(f"Seconds to a pipe's first page: {title}", "", f"{median(cost.wall for cost in costs):.2f}")


def corpus(b: Bench) -> None:
    shutil.rmtree(b.out, ignore_errors=True)
    megabytes = b.table.scaled(5000)
    text = b.inputs.corpus(b.wikitext, megabytes)
    cache_folder = b.inputs.scratch / "cache"
    with ExitStack() as cleanup, patch.dict(os.environ, XDG_CACHE_HOME=str(cache_folder)):
        cleanup.callback(text.unlink)
        cleanup.callback(shutil.rmtree, cache_folder, ignore_errors=True)
        indexing = b.units("synth", lambda _: ["generate", "--recipe=phd", "--text", text, "--count=1"])
        b.table.case("Indexing a large corpus, by the MB", indexing, 5000, "MB", times=1)
        first_page(b, "that corpus", "--recipe=phd", "--text", text)
        b.table.case("`phd` from that corpus", b.generate("phd", "--text", text), 1000, "pages")
        texts = pq.read_table(list(b.out.glob("*.parquet")), columns=["text"])["text"].to_pylist()
        drawn = sum(any(mark in text for text in texts) for mark in TENTHS)
        row("Tenths of that corpus that those pages draw on", "", drawn)


def copy_rows(title: str, command: Command, cores: int) -> None:
    said = measure(command, cores).said
    for line in [line for line in said.splitlines() if line.startswith("| ")][2:]:  # without the heading
        print(f"| {title}:", line.removeprefix("| "), flush=True)


def trainer(b: Bench) -> None:
    """inference.py needs PyTorch, which the tests' environment has."""
    script: Command = [ROOT / ".venv/bin/python", "-m", "bench.speed.inference"]
    flags: Command = ["--scale", b.table.scale, "--data", b.data, "--programs", b.programs]
    copy_rows("Trainer", [*script, *flags], len(CPUS))


def python(b: Bench) -> None:
    package = str(ROOT / "python")
    with_torch = os.pathsep.join([package, *map(str, ROOT.glob(".venv/lib/*/site-packages"))])
    for case, environment, path in (
        ("pages", ".venv", package),
        ("render", ".tools/pango", package),
        ("degrade", ".tools/bench", with_torch),
        ("read", ".venv", package),
    ):
        variables = ["env", f"PYTHONPATH={path}", f"FOXING_PROGRAM={b.programs.resolve() / 'foxing'}"]
        script: Command = [ROOT / environment / "bin/python", "-m", "bench.speed.package", case]
        flags: Command = ["--scale", b.table.scale, "--rounds", b.table.rounds]
        copy_rows("Python", [*variables, *script, *flags], len(CPUS))


def effects(b: Bench) -> None:
    """Go's benchmark times these by the clock, with measuring the type and moving and judging the labels."""
    rates: dict[str, list[str]] = {}
    for size, times in {"368x368": 1000, "3000x4000": 20}.items():
        flags = ["-test.run=^$", f"-test.bench=Degrade/{size}", f"-test.benchtime={b.table.scaled(times)}x"]
        said = measure([BUILT / "effects", *flags]).said
        for name, nanoseconds in re.findall(rf"/{size}/(\w+)\s+\d+\s+([\d.]+) ns/op", said):
            rates.setdefault(name, []).append(figure(1e9 / float(nanoseconds)))
    for name, (small, large) in rates.items():
        row(f"Degrading alone: `{name}`", "368×368; 3000×4000", small, "", large)


GROUPS = {
    group.__name__: group
    for group in (
        headline,
        pages,
        strips,
        scans,
        archives,
        tasks,
        reading,
        scale,
        corpus,
        trainer,
        python,
        effects,
    )
}
