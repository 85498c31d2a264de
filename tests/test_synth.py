"""Other people's readers on what `synth generate` writes, and ours on what they write."""

import hashlib
import io
import json
import subprocess

import datasets
import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

COUNT = 330
PAGES = ["--recipe", "phd", "--count", COUNT, "--shard-size", 250, "--validation", 0.2, "--seed", 7]
LABELS = ["text", "words", "lines", "fonts", "effects"]
END_MARKER = b"\xff\xff\xff\xff\0\0\0\0"


@pytest.fixture(scope="module")
def folder(run, tmp_path_factory):
    path = tmp_path_factory.mktemp("pages") / "parquet"
    run("synth", "generate", *PAGES, "--out", path)
    return path


@pytest.fixture(scope="module")
def table(folder):
    return pa.concat_tables(pq.read_table(path) for path in folder.glob("*.parquet")).sort_by("index")


@pytest.fixture(scope="module")
def stream(run):
    return run("synth", "generate", *PAGES, text=False).stdout


def decode(image, mode):
    return np.asarray(Image.open(io.BytesIO(image["bytes"])).convert(mode))


def test_pyarrow_reads_the_folder(table):
    table.validate(full=True)
    assert table.column_names == ["index", "image", *LABELS]
    assert table["index"].to_pylist() == list(range(COUNT))
    for row in table.to_pylist():
        assert row["text"] == "\n".join(line["text"] for line in row["lines"])
        assert row["text"].split() == [word["text"] for word in row["words"]]
        for word in row["words"]:
            assert 0 <= word["x0"] < word["x1"] <= 368
            assert 0 <= word["y0"] < word["y1"] <= 368
            assert word["text"] in row["lines"][word["line"]]["text"]


def test_receipts_describe_the_files(folder):
    receipts = [json.loads(path.read_text()) for path in (folder / ".foxing/receipts").iterdir()]
    files = [file for receipt in receipts for file in receipt["files"]]
    assert sorted(file["name"] for file in files) == sorted(path.name for path in folder.glob("*.parquet"))
    for file in files:
        path = folder / file["name"]
        assert hashlib.sha256(path.read_bytes()).hexdigest() == file["sha256"]
        metadata = pq.read_metadata(path)
        assert metadata.num_rows == file["rows"]
        assert metadata.row_group(0).num_rows == min(100, file["rows"])
        assert metadata.row_group(0).column(1).has_offset_index


@pytest.mark.parametrize("streaming", [False, True])
def test_datasets_loads_the_folder(folder, tmp_path, streaming):
    splits = datasets.load_dataset(str(folder), cache_dir=str(tmp_path), streaming=streaming)
    assert sorted(splits) == ["train", "validation"]
    assert splits["train"].features["image"] == datasets.Image(mode="RGB")
    rows = [row for split in splits.values() for row in split]
    assert sorted(row["index"] for row in rows) == list(range(COUNT))
    assert {np.asarray(row["image"]).shape for row in rows} == {(368, 368, 3)}
    assert rows[0]["words"][0]["text"] == rows[0]["text"].split()[0]


def test_datasets_yields_grey_for_one_channel(run, tmp_path):
    run("synth", "generate", "--count", 60, "--channels", 1, "--out", tmp_path / "grey")
    rows = datasets.load_dataset(str(tmp_path / "grey"), cache_dir=str(tmp_path / "cache"), split="train")
    assert {np.asarray(row["image"]).shape for row in rows} == {(368, 368)}


def test_duckdb_and_pandas_read_the_folder(folder, table):
    shards = duckdb.read_parquet(str(folder / "*.parquet"))
    assert shards.order("index").select(*LABELS).fetchall() == [
        tuple(row.values()) for row in table.select(LABELS).to_pylist()
    ]
    # These two are answered from the statistics.
    assert shards.filter("index = 123").count("*").fetchall() == [(1,)]
    assert shards.filter("image.path IS NULL").count("*").fetchall() == [(COUNT,)]
    assert sum(len(pd.read_parquet(path)) for path in folder.glob("*.parquet")) == COUNT


def test_the_stream_holds_what_the_folder_holds(folder, table, stream):
    assert stream.endswith(END_MARKER)
    streamed = pa.ipc.open_stream(stream).read_all()
    streamed.validate(full=True)
    assert streamed.schema.field("pixels").type == pa.fixed_shape_tensor(pa.uint8(), [368, 368, 3])
    assert streamed.select(["index", *LABELS]).to_pylist() == table.select(["index", *LABELS]).to_pylist()

    pixels = streamed["pixels"].combine_chunks().to_numpy_ndarray()
    assert np.array_equal(pixels, [decode(image, "RGB") for image in table["image"].to_pylist()])
    assert (pixels[..., 0] != pixels[..., 2]).any(), "no page has colour, so this proves little"

    held_out = {i for path in folder.glob("validation-*") for i in pq.read_table(path)["index"].to_pylist()}
    assert streamed["split"].to_pylist() == ["validation" if i in held_out else "train" for i in range(COUNT)]

    manifest = json.loads((folder / ".foxing/manifest.json").read_text())
    assert json.loads(streamed.schema.metadata[b"foxing.manifest"]) == manifest | {"format": "arrow"}


def test_arrow_shards_hold_what_the_stream_holds(run, stream, tmp_path):
    run("synth", "generate", *PAGES, "--format", "arrow", "--out", tmp_path)
    shards = [pa.ipc.open_stream(path).read_all() for path in tmp_path.glob("*.arrow")]
    assert len(shards) == 4
    assert pa.concat_tables(shards).sort_by("index").equals(pa.ipc.open_stream(stream).read_all())


def test_an_endless_stream_ends_quietly_with_its_reader(program):
    command = [program("synth"), "generate", "--start", "5000", "--channels", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as writer:
        reader = pa.ipc.open_stream(writer.stdout)
        indices = [i for _ in range(150) for i in reader.read_next_batch()["index"].to_pylist()]
        writer.stdout.close()
        assert writer.wait(timeout=60) == 0
        assert writer.stderr.read() == b""
    assert indices == list(range(5000, 5000 + len(indices)))
    assert len(indices) > 1000


@pytest.mark.parametrize(("kind", "compression"), [("PNG", "snappy"), ("JPEG", "zstd")])
def test_preview_reads_a_foreign_dataset(run, tmp_path, kind, compression):
    colours = [(200, 30, 30), (30, 200, 30), (30, 30, 200)]
    images = []
    for colour in colours:
        Image.new("RGB", (64, 48), colour).save(data := io.BytesIO(), kind)
        images.append({"bytes": data.getvalue(), "path": None})
    (tmp_path / "data").mkdir()
    rows = pa.table({"scan": images, "label": ["a", "b", "c"]})
    pq.write_table(rows, tmp_path / "data/dev-00000.parquet", compression=compression, row_group_size=2)

    run("synth", "preview", tmp_path, "--split", "validation", "--out", tmp_path / "sheet.png")
    sheet = np.asarray(Image.open(tmp_path / "sheet.png").convert("RGB"))
    for i, colour in enumerate(colours):
        assert np.abs(sheet[30, 40 + 72 * i].astype(int) - colour).max() <= 3


def test_an_endless_stream_validates_on_text_that_it_never_trains_on(program):
    phrases = {"train": set(), "validation": set()}
    command = [program("synth"), "generate", "--recipe", "clean", "--channels", "1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as writer:
        reader = pa.ipc.open_stream(writer.stdout)
        assert json.loads(reader.schema.metadata[b"foxing.manifest"])["settings"]["validation"] > 0
        for _ in range(40):
            for row in reader.read_next_batch().select(["split", "text"]).to_pylist():
                words = row["text"].split()
                phrases[row["split"]] |= {tuple(words[i : i + 8]) for i in range(len(words) - 7)}
    assert len(phrases["validation"]) > 100
    assert not phrases["train"] & phrases["validation"]


def test_a_dataset_is_not_its_own_text(run, inputs, tmp_path):
    (tmp_path / "book.txt").write_text((inputs / "books/a book.txt").read_text())
    command = ["synth", "generate", "--text", ".", "--count", 2, "--out", "pages"]
    run(*command, cwd=tmp_path)
    assert "kept from an earlier run: 1 of 1" in run(*command, cwd=tmp_path).stderr
