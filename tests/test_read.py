"""`scans read`, and the built-in reader in Tesseract's place."""

import json
import shutil
import xml.etree.ElementTree as ET

import numpy as np
import pyarrow.parquet as pq
import pytest
import skimage.data
from PIL import Image
from rapidfuzz.distance import Levenshtein

from bench.reader.score import gather, images_in
from bench.references.reading_score import plain, score


@pytest.fixture(scope="module")
def page(run, tmp_path_factory):
    """A bare scan of three columns, beside its truth in ../made."""
    folder = tmp_path_factory.mktemp("read")
    flags = [
        "--recipe",
        "broadsheet",
        "--page-size",
        "1500x1100",
        "--severity",
        0.3,
        "--count",
        1,
        "--channels",
        1,
    ]
    run("synth", "generate", *flags, "--export", "page", "--out", folder / "made")
    (folder / "scans").mkdir()
    return shutil.copy(folder / "made/train-00000/000000000000.png", folder / "scans/page.png")


def labels_of(page):
    return json.loads((page.parent.parent / "made/train-00000/000000000000.json").read_text())


def error_rate(truth, text):
    return Levenshtein.distance(plain(truth), plain(text)) / len(truth)


def box_of(element):
    points = np.array([p.split(",") for p in element.find("{*}Coords").get("points").split()], int)
    return [*points.min(0), *points.max(0)]


def test_a_page_gives_its_text_and_its_words_where_they_are(run, page, tmp_path):
    run("scans", "read", page.parent, "--out", tmp_path)
    labels = labels_of(page)
    assert error_rate(labels["text"], (tmp_path / "page.txt").read_text()) < 0.03
    root = ET.parse(tmp_path / "page.xml").getroot()
    assert (tmp_path / root.find("{*}Page").get("imageFilename")).samefile(page)
    assert all(line.find("{*}Baseline") is not None for line in root.iterfind(".//{*}TextLine"))
    found = {}
    for word in root.iterfind(".//{*}Word"):
        assert 0 < float(word.find("{*}TextEquiv").get("conf")) <= 1
        found.setdefault(word.findtext("{*}TextEquiv/{*}Unicode"), []).append(box_of(word))
    offsets = [
        np.abs(np.array(found[word["text"]]) - [word[side] for side in ("x0", "y0", "x1", "y1")]).max(1).min()
        for word in labels["words"]
        if word["text"] in found
    ]
    assert np.quantile(offsets, 0.9) <= 5
    assert "kept from an earlier run: 1" in run("scans", "read", page.parent, "--out", tmp_path).stderr


@pytest.mark.parametrize(
    "change",
    [
        lambda image: image.resize((3 * image.width, 3 * image.height), Image.BICUBIC),
        lambda image: image.rotate(3, Image.BICUBIC, expand=True, fillcolor=image.getpixel((2, 2))),
        lambda image: image.rotate(90, expand=True),
        lambda image: image.point(lambda level: 150 + level // 4),
    ],
    ids=["large", "skewed", "sideways", "pale"],
)
def test_a_changed_scan_reads_the_same(run, page, tmp_path, change):
    change(Image.open(page)).save(tmp_path / "page.tif")
    run("scans", "read", tmp_path / "page.tif", "--out", tmp_path / "text")
    assert error_rate(labels_of(page)["text"], (tmp_path / "text/page.txt").read_text()) < 0.04


def test_a_layout_file_gives_the_lines_but_not_the_text(run, page, tmp_path):
    shutil.copy(page, tmp_path)
    tree = ET.parse(page.parent.parent / "made/train-00000/000000000000.xml")
    for text in tree.iterfind(".//{*}Unicode"):
        text.text = "stale"
    tree.write(tmp_path / "page.xml")
    run("scans", "read", tmp_path / "page.png", "--export", "alto", "--out", tmp_path / "text")
    assert error_rate(labels_of(page)["text"], (tmp_path / "text/page.txt").read_text()) < 0.02
    alto = ET.parse(tmp_path / "text/page.xml")
    assert len(alto.findall(".//{*}TextLine")) == len(tree.findall(".//{*}TextLine"))
    assert "stale" not in (tmp_path / "text/page.xml").read_text()
    assert "of their own" in run("scans", "read", tmp_path / "page.png", "--out", tmp_path, status=1).stderr


def test_exported_lines_read_as_they_did_on_the_page(run, page, tmp_path):
    run("scans", "read", page, "--export", "lines", "--out", tmp_path / "lines")
    run("scans", "read", tmp_path / "lines/page", "--lines", "--out", tmp_path / "again", status=None)
    assert score(tmp_path / "lines/page", tmp_path / "again")["cer"] < 0.015
    assert "no single line" in run("scans", "read", page, "--lines", "--out", tmp_path / "c", status=3).stderr


def test_what_is_no_known_print_gives_no_text(run, shared_data, tmp_path):
    scans = tmp_path / "scans"
    scans.mkdir()
    Image.new("L", (900, 1200), 230).save(scans / "blank.png")
    Image.fromarray(np.random.default_rng(0).normal(200, 25, (900, 900)).clip(0, 255).astype("u1")).save(
        scans / "grain.png"
    )
    for name in ("camera", "astronaut", "brick", "grass", "coins"):
        Image.fromarray(getattr(skimage.data, name)()).resize((1024, 1024)).save(scans / f"{name}.png")
    for script in ("arb", "heb", "cmn_hans", "hin", "tha", "rus", "ell_monotonic"):
        text = shared_data(f"text/udhr/udhr_{script}.txt")
        flags = ["--text", text, "--count", 1, "--page-size", "700x500", "--format", "files"]
        run("synth", "generate", *flags, "--out", tmp_path / script)
        shutil.copy(tmp_path / script / "train-00000/000000000000.png", scans / f"{script}.png")
    run("scans", "read", scans, "--out", tmp_path / "text", status=3)
    assert {path.name: path.read_text() for path in (tmp_path / "text").glob("*.txt")} == {}


def test_the_built_in_reader_on_real_print(run, shared_data, tmp_path):
    shared_data("")
    for name, flags, least in [
        ("loc-books", [], 0.93),
        ("loc-periodicals", [], 0.88),
        ("ajax-lines", ["--lines"], 0.93),
    ]:
        gather(images_in(f"transcribed/{name}"), tmp_path / name)
        run("scans", "read", tmp_path / name, *flags, "--out", tmp_path / "text")
        found = score(tmp_path / name, tmp_path / "text")
        assert min(found["recall"], found["precision"]) >= least, name
    assert found["cer"] <= 0.02


def test_crops_of_bare_scans_get_their_text(run, page, tmp_path):
    run("scans", "crop", page, "--ocr", "--validation", 0, "--out", tmp_path)
    texts = pq.read_table(tmp_path / "train-00000.parquet")["text"].to_pylist()
    words = [word for text in texts for word in text.split()]
    true = set(labels_of(page)["text"].split())
    assert sum(word in true for word in words) > 0.9 * len(words) > 500


def test_tasks_are_read_without_tesseract(run, inputs, tmp_path):
    bare = {"env": {"PATH": str(tmp_path)}}
    run(
        "glueviz",
        "build",
        "--data",
        inputs / "SST-2/dev.tsv",
        "--reader",
        "builtin",
        "--out",
        tmp_path / "glue",
        **bare,
    )
    rows = pq.read_table(tmp_path / "glue/validation-00000.parquet").to_pylist()
    assert np.mean([error_rate("Sentence 1: " + row["sentence1"], row["ocr_text"]) for row in rows]) < 0.02
    patches = {}
    for align in ("exact", "reader"):
        run(
            "squadviz",
            "build",
            "--data",
            inputs / "questions.jsonl",
            "--align",
            align,
            "--out",
            tmp_path / align,
            status=None,
            **bare,
        )
        table = pq.read_table(tmp_path / align / "train-00000.parquet").to_pylist()
        patches[align] = {(row["index"], patch) for row in table for patch in row["answer_patches"]}
    assert len(patches["exact"] & patches["reader"]) > 0.8 * len(patches["exact"] | patches["reader"])
