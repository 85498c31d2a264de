"""`synth fit` is given pages of a known recipe, and must find it again."""

import subprocess

import numpy as np
import pytest
import yaml
from folders import digests
from PIL import Image, ImageDraw, ImageFont

KNOWN = """
typesetting:
  width: 760
  height: 900
  fonts: [STIX Two Text Regular]
  size: [32, 32]
  margin: 40
  inset_chance: 0
  period: {leading: 1.25, hyphenation: 1}
degrade:
  - {effect: ink_spread, weight: 0.5}
  - {effect: paper_tone, darkness: 0.2, fading: 0.25, yellowing: 0}
  - {effect: film_grain, deviation: 4}
"""
FACES = ["Liberation Sans Regular", "DejaVu Serif", "STIX Two Text Regular", "Latin Modern Mono"]


def pages(run, recipe, count, out):
    flags = ["--count", count, "--format", "files", "--channels", 1]
    run("synth", "generate", "--recipe", recipe, *flags, "--out", out)
    return sorted(out.glob("*/*.png"))


@pytest.fixture(scope="module")
def fitted(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fit")
    (folder / "known.yaml").write_text(KNOWN)
    scans = pages(run, folder / "known.yaml", 2, folder / "scans")
    run("synth", "fit", *scans, *(f"--fonts={face}" for face in FACES), "--out", folder / "a: b/mine.yaml")
    return folder / "a: b/mine.yaml", scans


def test_the_face_the_size_and_the_pitch_are_found(fitted):
    setting = yaml.safe_load(fitted[0].read_text())["typesetting"]
    assert setting["cuts"][0]["from"] == "STIX Two Text Regular"
    assert setting["cuts"][0]["width"] == pytest.approx(1, abs=0.1)
    size = np.mean(setting["size"])
    assert size == pytest.approx(32, rel=0.1)
    assert size * np.mean(setting["period"]["leading"]) == pytest.approx(40, rel=0.05)
    assert setting["width"] - 2 * setting["margin"] == pytest.approx(680, rel=0.05)


def test_its_pages_have_the_paper_and_the_ink_of_the_scans(run, fitted, tmp_path):
    def look(images):
        levels = np.concatenate([np.asarray(Image.open(image))[60:-60, 60:-60].ravel() for image in images])
        ink, paper = np.percentile(levels, [1, 85])
        return paper, ink, 100 * np.mean(levels < (ink + paper) / 2)

    recipe, scans = fitted
    (paper, ink, share), real = look(pages(run, recipe, 12, tmp_path / "made")), look(scans)
    assert (paper, ink) == pytest.approx(real[:2], abs=15)
    assert share == pytest.approx(real[2], rel=0.2)
    assert Image.open(recipe.with_suffix(".png")).width > 1000


def test_tesseract_reads_what_freetype_sets_in_the_letters_of_the_scans(fitted, tmp_path):
    text = "the hills were covered with fine pale snow, and much of it lay by the road"
    image = Image.new("L", (1500, 90), 255)
    ImageDraw.Draw(image).text((20, 20), text, font=ImageFont.truetype(fitted[0].with_suffix(".ttc"), 40))
    image.save(tmp_path / "line.png")
    read = subprocess.check_output(["tesseract", tmp_path / "line.png", "-", "--psm", "7"], text=True)
    assert read.strip() == text


def test_workers_change_nothing_and_damaged_scans_are_set_aside(run, fitted, tmp_path):
    (tmp_path / "scans").mkdir()
    Image.open(fitted[1][0]).crop((0, 0, 760, 300)).save(tmp_path / "scans/page.png")
    (tmp_path / "scans/torn.png").write_bytes(fitted[1][0].read_bytes()[:999])
    for workers in (1, 3):
        flags = ["--fonts=DejaVu Serif", "--shape=page", "--workers", workers]
        done = run("synth", "fit", tmp_path / "scans", *flags, "-o", tmp_path / f"{workers}/a.yaml", status=3)
        assert "set aside torn.png" in done.stderr
    first, second = ({k: v for k, v in digests(tmp_path / n).items() if ".foxing" not in k} for n in "13")
    assert first == second
    assert "columns" in yaml.safe_load((tmp_path / "1/a.yaml").read_text())["typesetting"]


def test_scans_without_print_are_refused(run, tmp_path):
    Image.new("L", (500, 500), 255).save(tmp_path / "blank.png")
    done = run("synth", "fit", tmp_path / "blank.png", "--out", tmp_path / "out/mine.yaml", status=1)
    assert "blank.png: no page has print" in done.stderr
    assert not (tmp_path / "out").exists()
    assert ".yaml" in run("synth", "fit", tmp_path, "--out", tmp_path / "blank.png", status=2).stderr
