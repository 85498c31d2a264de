"""`scans` on real pages, checked by the PAGE schema, Tesseract, pyarrow and Hugging Face."""

import difflib
import io

import datasets
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from layout_checks import layout_scores, validate
from PIL import Image

from bench.references import tesseract


def rows_of(folder):
    return [row for shard in sorted(folder.glob("*.parquet")) for row in pq.read_table(shard).to_pylist()]


def read_with_tesseract(row):
    image = Image.open(io.BytesIO(row["image"]["bytes"])).convert("RGB")
    return tesseract.read([image.resize((1472, 1472), Image.Resampling.LANCZOS)], tesseract.BLOCK)[0]


def similarity(a, b):
    return difflib.SequenceMatcher(None, " ".join(a.split()), " ".join(b.split()), autojunk=False).ratio()


@pytest.fixture(scope="module")
def layouts(run, shared_data, tmp_path_factory):
    out = tmp_path_factory.mktemp("layouts")
    run("scans", "layout", shared_data("pages"), shared_data("formats/pdf"), "--out", out)
    return out


def test_layouts_score_well_against_ground_truth(layouts, shared_data):
    pages, means = layout_scores(shared_data("pages"), layouts)
    assert means["pages"] == 37
    assert means["covered"] >= 0.985
    assert means["intact"] >= 0.96
    assert means["order"] >= 0.94
    assert min(page["intact"] for page in pages) >= 0.8
    assert means["twice"] < 0.001
    assert min(means["lines_found"], means["lines_true"]) >= 0.98


def test_layouts_of_hard_pages_score_well(run, shared_data, tmp_path):
    truth = shared_data("hard-pages/cambridge")
    run("scans", "layout", truth, "--out", tmp_path)
    _, means = layout_scores(truth, tmp_path)
    assert means["intact"] >= 0.96
    assert means["steps"] >= 0.85
    assert means["pictures"] < 0.05
    assert means["twice"] < 0.001
    validate(sorted(tmp_path.glob("*.xml")), "page")


def test_layouts_are_valid_page(layouts):
    files = sorted(layouts.rglob("*.xml"))
    assert layouts / "four-orientations_0004.xml" in files
    validate(files, "page")


def test_crops_show_their_text(run, shared_data, tmp_path):
    page = shared_data("pages/ndnp-ocr/omaha_daily_bee_1887-03-09.jpg")
    run("scans", "crop", page, "--out", tmp_path)
    rows = rows_of(tmp_path)
    assert [row["offset"] for row in rows[:3]] == [0, 128, 256]
    for row in rows[10::40]:
        assert similarity(read_with_tesseract(row), row["text"]) > 0.7


def test_crops_of_a_page_that_foxing_made(run, tmp_path):
    page = ["--recipe", "clean", "--page-size", "500x900", "--count", 1, "--export", "page"]
    run("synth", "generate", *page, "--out", tmp_path / "made")
    for layout in ("files", "detect"):
        run("scans", "crop", tmp_path / "made", "--layout", layout, "--out", tmp_path / layout)
    given, detected = rows_of(tmp_path / "files"), rows_of(tmp_path / "detect")
    assert similarity(read_with_tesseract(given[1]), given[1]["text"]) > 0.9
    assert similarity(read_with_tesseract(detected[0]), given[0]["text"]) > 0.85


def test_a_page_gives_upright_crops_whichever_way_it_lies(run, shared_data, layouts, tmp_path):
    scan = shared_data("formats/pdf/four-orientations.pdf")
    run("scans", "crop", scan, "--layout", "files", "--layout-dir", layouts, "--out", tmp_path)
    upright, *turned = (read_with_tesseract(row) for row in rows_of(tmp_path) if row["offset"] == 0)
    assert "Sequencer" in upright
    assert len(turned) == 3
    assert all(similarity(upright, text) > 0.7 for text in turned)


def test_folder_parts_and_stream_hold_the_same_crops(run, shared_data, tmp_path):
    crop = ["scans", "crop", shared_data("pages/topaz-times"), "--layout", "detect", "--shard-size", 1]
    run(*crop, "--workers", 1, "--out", tmp_path / "whole")
    for part in ("1/2", "0/2"):
        run(*crop, "--workers", 3, "--part", part, "--out", tmp_path / "parts")
    rows = rows_of(tmp_path / "whole")
    assert rows == rows_of(tmp_path / "parts")
    assert len({row["index"] for row in rows}) == len(rows)

    streamed = pa.ipc.open_stream(run(*crop, text=False).stdout).read_all()
    loaded = datasets.load_dataset(str(tmp_path / "whole"), cache_dir=str(tmp_path / "cache"))
    last = loaded[streamed["split"][-1].as_py()][-1]
    assert last["image"].size == (368, 368)
    assert last["image"].tobytes() == bytes(streamed["pixels"][-1].as_py())
    assert last["regions"] == streamed["regions"][-1].as_py()


def test_exit_statuses(run, tmp_path):
    (tmp_path / "empty.tif").touch()
    for command in ("layout", "crop"):
        done = run("scans", command, tmp_path / "empty.tif", "--out", tmp_path / command, status=3)
        assert "empty.tif: the file is empty" in done.stderr
        run("scans", command, tmp_path / "absent", "--out", tmp_path / "out", status=1)
    for flag in ("--stride=0", "--stride=369", "--layout=page", "--validation=5", "--issue=folders"):
        done = run("scans", "crop", tmp_path, flag, "--out", tmp_path / "out", status=2)
        assert flag.split("=")[0] in done.stderr
