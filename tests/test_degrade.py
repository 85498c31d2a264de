"""`synth degrade` and --severity, checked by Pillow, an XML parser, the PAGE schema and Tesseract."""

import json
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ElementTree

import numpy as np
import pyarrow.parquet as pq
import pytest
from layout_checks import validate
from PIL import Image, ImageDraw

from bench.data import ROOT

WORDS = [(40 + 110 * column, 30 + 60 * row) for column in range(5) for row in range(6)]
WARPS = "degrade: [{effect: wavy_lines}, {effect: perspective, degrees: 3}, {effect: gutter, darkness: 0}]"


@pytest.fixture
def scans(tmp_path):
    """A folder with a page of black bars, and its ALTO in units of half a pixel."""
    folder = tmp_path / "scans"
    folder.mkdir()
    image = Image.new("L", (620, 400), 255)
    for x, y in WORDS:
        ImageDraw.Draw(image).rectangle((x, y, x + 69, y + 19), fill=0)
    image.save(folder / "page.png")
    strings = "".join(
        f'<String CONTENT="w{i}" HPOS="{2 * x}" VPOS="{2 * y}" WIDTH="140" HEIGHT="40"/>'
        for i, (x, y) in enumerate(WORDS)
    )
    block = (
        f'<TextBlock HPOS="0" VPOS="0" WIDTH="1240" HEIGHT="800"><TextLine>{strings}</TextLine></TextBlock>'
    )
    (folder / "page.xml").write_text(f'<alto><Page WIDTH="1240" HEIGHT="800">{block}</Page></alto>')
    return folder


def contents(folder):
    found = {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    return {name: data for name, data in found.items() if ".foxing" not in name}


def test_alto_moves_with_the_pixels(run, scans, tmp_path):
    (tmp_path / "warps.yaml").write_text(WARPS)
    flags = ["--recipe", tmp_path / "warps.yaml", "--copies", 3]
    run("synth", "degrade", scans, *flags, "--out", tmp_path / "aged")
    for copy in (1, 2, 3):
        ink = np.asarray(Image.open(tmp_path / f"aged/page-{copy}.png")) < 128
        strings = ElementTree.parse(tmp_path / f"aged/page-{copy}.xml").findall(".//String")
        assert len(strings) == len(WORDS)
        for string in strings:
            x, y, width, height = (int(string.get(name)) // 2 for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
            rows, columns = np.nonzero(ink[y - 8 : y + height + 8, x - 8 : x + width + 8])
            found = columns.min() - 8, rows.min() - 8, columns.max() - 7, rows.max() - 7
            assert np.abs(np.subtract(found, (0, 0, width, height))).max() <= 2


def test_severity_zero_changes_nothing(run, scans, tmp_path):
    (scans / "page.gt.txt").write_text("truth\n")
    run("synth", "degrade", scans, "--severity", 0, "--out", tmp_path / "aged")
    assert Image.open(tmp_path / "aged/page.png").tobytes() == Image.open(scans / "page.png").tobytes()
    for name in ("page.xml", "page.gt.txt"):
        assert (tmp_path / "aged" / name).read_bytes() == (scans / name).read_bytes()


@pytest.mark.parametrize("ending", [".png", ".bin.png", ".nrm.png", ".raw.tif"])
def test_each_copy_of_a_line_has_its_transcription(run, scans, tmp_path, ending):
    Image.open(scans / "page.png").save(scans / f"line{ending}")
    (scans / "line.gt.txt").write_text("truth\n")
    run("synth", "degrade", scans / f"line{ending}", "--copies", 2, "--out", tmp_path / "aged")
    images = sorted((tmp_path / "aged").glob("*.png"))
    assert [image.name.split(".")[0] for image in images] == ["line-1", "line-2"]
    assert all(
        image.with_name(image.name.split(".")[0] + ".gt.txt").read_text() == "truth\n" for image in images
    )


def test_a_fax_keeps_the_shape_of_its_pixels(run, scans, tmp_path):
    Image.open(scans / "page.png").save(scans / "page.png", dpi=(204, 98))
    run("synth", "degrade", scans, "--out", tmp_path / "aged")
    aged = Image.open(tmp_path / "aged/page.png")
    across, down = aged.info["dpi"]
    assert aged.size == (620, 400)
    assert across / down == pytest.approx(204 / 98, rel=0.01)


def test_a_copy_depends_on_its_own_page_alone(run, scans, tmp_path):
    run("synth", "degrade", scans, "--copies", 2, "--workers", 1, "--out", tmp_path / "one")
    shutil.copy(scans / "page.png", scans / "another.png")
    run("synth", "degrade", scans, "--copies", 3, "--workers", 2, "--out", tmp_path / "two")
    one, two = contents(tmp_path / "one"), contents(tmp_path / "two")
    assert one.items() < two.items()
    assert len({data for name, data in two.items() if name.endswith(".png")}) == 6


def test_nothing_is_lost(run, scans):
    originals, aged = contents(scans), scans / "aged"
    refused = run("synth", "degrade", scans, "--out", scans, "--overwrite", status=1)
    assert "a folder of their own" in refused.stderr
    assert contents(scans) == originals

    run("synth", "degrade", scans, "--out", aged)
    first = contents(aged)
    run("synth", "degrade", scans, "--out", aged)  # does not age its own results
    assert "--overwrite" in run("synth", "degrade", scans, "--seed", 1, "--out", aged, status=3).stderr
    assert contents(aged) == first

    (scans / "page.xml").write_text("<alto>\n<Page>")
    assert "page.xml: line 2" in run("synth", "degrade", scans, "--out", aged, status=3).stderr


def test_real_page_files_stay_valid_and_destroyed_words_are_listed(run, shared_data, tmp_path):
    (tmp_path / "torn.yaml").write_text(
        "degrade: [{effect: tears, gap: 10, length: 1, count: 3}, {effect: gutter}]"
    )
    scan = shared_data("pages/ocr-d/clauren_mimil_1815_0023.jpg")
    run("synth", "degrade", scan, "--recipe", tmp_path / "torn.yaml", "--out", tmp_path)
    xml = tmp_path / f"{scan.stem}.xml"
    validate([xml], "page")
    record = json.loads(xml.with_suffix(".json").read_text())
    assert [effect["name"] for effect in record["effects"]] == ["tears", "gutter"]
    assert record["illegible"]
    assert all(word["text"] in xml.read_text() for word in record["illegible"])


@pytest.mark.parametrize("severity", ["-0.1", "50", "nan"])
def test_a_wrong_severity_is_refused(run, tmp_path, severity):
    done = run("synth", "generate", f"--severity={severity}", "--out", tmp_path, status=2)
    assert "from 0 to 1" in done.stderr


def test_visual_glue_takes_a_severity(run, tmp_path):
    (tmp_path / "rows.csv").write_text(
        "text,label\n" + "".join(f"Row number {i},{i % 2}\n" for i in range(20))
    )

    def images(severity):
        out = tmp_path / f"out-{severity}"
        flags = ["--recipe", "newsprint", "--severity", severity, "--out", out]
        run("glueviz", "build", "--data", tmp_path / "rows.csv", *flags)
        return [image["bytes"] for image in pq.read_table(out / "train-00000.parquet")["image"].to_pylist()]

    assert all(len(clean) < len(aged) for clean, aged in zip(images(0), images(1), strict=True))


def test_tesseract_errs_more_with_severity(shared_data):
    text = shared_data("text/gutenberg/84-0.txt")
    flags = ["--text", text, "--pages=8", "--severities", "0", "0.7", "1"]
    command = [sys.executable, "-m", "bench.quality.severity", *flags]
    table = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()[2:]
    clean, middling, worst = (float(row.split("|")[2].strip(" %")) for row in table)
    assert clean < 2 < middling < 30 < worst


def test_lines_are_cut_from_the_aged_page_with_their_text(run, tmp_path):
    page = ["--recipe", "clean", "--page-size", "368x120", "--enlarge", 2.5, "--count", 1, "--export", "page"]
    run("synth", "generate", *page, "--out", tmp_path / "made")
    truth = tmp_path / "made/train-00000"
    lines = json.loads((truth / "000000000000.json").read_text("utf-8"))["lines"]
    Image.new("L", (300, 40), 255).save(truth / "no-text.png")
    (tmp_path / "warps.yaml").write_text("degrade: [{effect: wavy_lines}, {effect: perspective, degrees: 3}]")
    flags = ["--recipe", tmp_path / "warps.yaml", "--copies", 2, "--export", "lines"]
    done = run("synth", "degrade", truth, *flags, "--out", tmp_path / "aged", status=3)
    assert "set aside no-text.png: it has no layout file" in done.stderr
    images = sorted((tmp_path / "aged/000000000000-2").glob("*.png"))
    texts = [image.with_suffix(".gt.txt").read_text("utf-8").strip() for image in images]
    assert texts == [line["text"] for line in lines if not line["cut"]]
    assert all(Image.open(image).height < 90 for image in images)  # turned lines have come out level
    (tmp_path / "list.txt").write_text("\n".join(map(str, images)))
    read = subprocess.check_output(["tesseract", tmp_path / "list.txt", "-", "--psm", "7"], text=True)
    words = " ".join(texts).split()
    assert sum(word in read.split() for word in words) > 0.85 * len(words)
