"""synth render, against its source as pyarrow reads that, and against the ink itself."""

import datetime
import decimal
import io
import json
import random
import re
import subprocess

import datasets
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

WORDS = {
    "left to right": "The brig Patience , well-known in Élancourt , sailed ( jiffy ) with 1,204 naïve "
    "passengers and / or antidisestablishmentarians . Příliš žluťoučký кириллица fjord",
    "right to left": "وصلت السفينة إلى الميناء في سنة 1848 ، محملة بالسكر والقهوة . "
    "הספינה הגיעה לנמל ( Patience )",
}
NARROW = (
    "strip: {width: 512, patch_width: %d, font: Noto Sans Regular, em: 13.3333, baseline: 11, margin: 2, "
)
NARROW += 'newline: "//", end_patch: true, pair_patch: true}'
PERIOD = (
    "typesetting: {width: 208, height: 112, period: {leading: [1.2, 1.3], indent: [1, 2], hyphenation: 1}}"
)


@pytest.fixture
def render(program, tmp_path):
    """Renders a table through a pipe. A recipe may be given as its text."""

    def through_pipe(table, recipe, *flags):
        if ":" in recipe:
            (tmp_path / "recipe.yaml").write_text(recipe)
            recipe = tmp_path / "recipe.yaml"
        command = [program("synth"), "render", "-", "--recipe", recipe, "--channels=1", *flags]
        made = pa.ipc.open_stream(subprocess.check_output([*command, "-q"], input=stream(table))).read_all()
        pixels = made["pixels"].combine_chunks().to_numpy_ndarray()[..., 0]
        rows = made.drop(["pixels"]).to_pylist()
        return [row | {"pixels": image} for row, image in zip(rows, pixels, strict=True)]

    return through_pipe


def stream(table):
    sink = io.BytesIO()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table, max_chunksize=7)
    return sink.getvalue()


def word_lists(direction, count=40):
    chance = random.Random(direction)
    return [chance.choices(WORDS[direction].split(), k=chance.randint(1, 60)) for _ in range(count)]


def covered(row, words, patch_width):
    """The pixels in the boxes of some words, and those in their patches."""
    boxes, patches = np.zeros((2, *row["pixels"].shape), bool)
    for word in words:
        boxes[word["y0"] : word["y1"], word["x0"] : word["x1"]] = True
        for patch in word["patches"]:
            y, x = divmod(patch, boxes.shape[1] // patch_width)
            patches[16 * y : 16 * y + 16, patch_width * x : patch_width * (x + 1)] = True
    return boxes, patches


@pytest.mark.parametrize("direction", WORDS)
@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize(("recipe", "patch"), [(NARROW % 16, 16), (NARROW % 32, 32), (PERIOD, 16)])
def test_every_word_is_drawn_once_with_its_ink_in_its_patches(render, direction, listed, recipe, patch):
    lists = word_lists(direction)
    texts = lists if listed else [" ".join(words) for words in lists]
    rows = render(pa.table({"text": texts}), recipe, "--overflow=continue")
    spelt = [[""] * len(words) for words in lists]
    for row in rows:
        assert (row["text"], row["index"]) == (texts[row["row"]], 100_000 * row["row"] + row["part"])
        assert not row["truncated"]
        ink = row["pixels"] < 255
        if "strip" in recipe:
            end = slice((row["text_patches"] - 1) * patch, row["text_patches"] * patch)
            assert not row["pixels"][:, end].any()
            ink[:, end] = False
        assert not (ink & ~covered(row, row["words"], patch)[0]).any()
        for word in row["words"]:
            box, patches = covered(row, [word], patch)
            assert (ink & box).any()
            assert not (box & ~patches).any() or len(word["text"]) > 20  # which may take two lines
            spelt[row["row"]][word["word"]] += word["text"]
    assert len(rows) > 1.5 * len(lists)
    for found, words in zip(spelt, lists, strict=True):
        assert [word.replace("-", "") for word in found] == [word.replace("-", "") for word in words]


@pytest.mark.parametrize("direction", WORDS)
def test_the_patches_of_a_listed_word_show_that_word_alone(render, direction):
    vocabulary = sorted(set(WORDS[direction].split()))
    alone = {}
    for row in render(pa.table({"text": [[word] for word in vocabulary]}), "pixel"):
        alone[row["text"][0]] = row["pixels"][:, : 16 * (row["text_patches"] - 1)]
    for row in render(pa.table({"text": word_lists(direction, 10)}), "pixel"):
        assert [word["text"] for word in row["words"]] == row["text"]
        patches = [patch for word in row["words"] for patch in word["patches"]]
        assert patches == sorted(set(patches))
        for word in row["words"]:
            own = row["pixels"][:, 16 * word["patches"][0] : 16 * (word["patches"][-1] + 1)]
            assert (own == alone[word["text"]][:, : own.shape[1]]).all()
            assert (alone[word["text"]][:, own.shape[1] :] == 255).all()


@pytest.mark.parametrize("direction", WORDS)
@pytest.mark.parametrize("recipe", [NARROW % 16, "typesetting: {width: 600, height: 96, justify: false}"])
def test_a_word_that_is_added_has_its_ink_in_its_patches(render, direction, recipe):
    """On a strip, a word from right to left pushes the others along, so there it must be the leftmost."""
    lists = [words[:4] for words in word_lists(direction) if len(words) >= 4]
    if direction == "right to left":
        lists = [
            [word for word in words if word.isalpha() and not word.isascii()] + ["השנה"] for words in lists
        ]
    tallest = "Él" if direction == "left to right" else "لآلئ"  # which decides where the line stands
    lists = [[tallest, *words] for words in lists]
    before, after = (
        render(pa.table({"text": [" ".join(w[:end]) for w in lists]}), recipe) for end in (-1, 9)
    )
    for shorter, row in zip(before, after, strict=True):
        added = row["words"][-1]
        if "strip" in recipe and direction == "right to left":
            assert added["x0"] == min(word["x0"] for word in row["words"])
            continue
        ink, old_ink = row["pixels"] < 255, shorter["pixels"] < 255
        if "strip" in recipe:
            ink[:, 16 * (row["text_patches"] - 1) :] = old_ink[:, 16 * (shorter["text_patches"] - 1) :] = (
                False
            )
        new_ink = ink & ~old_ink
        assert new_ink.any()
        assert not (new_ink & ~covered(row, [added], 16)[1]).any()


@pytest.mark.parametrize("recipe", [NARROW % 16, PERIOD])
def test_a_long_pair_is_marked_or_goes_on(render, recipe):
    firsts = [" ".join(f"a{i}" for i in range(count)) for count in range(0, 120, 3)]
    table = pa.table({"one": firsts, "two": ["b0 b1\nb2"] * len(firsts)})
    pair = ["--text-column=one", "--text-column=two"]
    cut = render(table, recipe, *pair)
    assert [row["index"] for row in cut] == list(range(len(firsts)))
    for row in cut:
        words = [*row["one"].split(), "b0", "b1", "b2"]
        assert all(word["text"] == words[word["word"]] for word in row["words"])
        assert row["truncated"] == (len(row["words"]) < len(words))
        assert "b0" in row["drawn_text"]
    assert {row["truncated"] for row in cut} == {True, False}
    whole = [
        word["text"] for row in render(table, recipe, *pair, "--overflow=continue") for word in row["words"]
    ]
    assert whole == [word for first in firsts for word in [*first.split(), "b0", "b1", "b2"]]


@pytest.mark.parametrize("recipe", ["pixel", "ptp"])
def test_strips_are_those_of_glueviz(render, run, tmp_path, recipe):
    lists = word_lists("left to right", 12)
    firsts = [" ".join(words * (1 + i % 2 * 9)) for i, words in enumerate(lists)]
    table = pa.table({"sentence1": firsts, "sentence2": firsts[::-1], "label": [0, 1] * 6})
    pq.write_table(table, tmp_path / "train.parquet")
    flags = ["--data", tmp_path / "train.parquet", "--render=strip", "--recipe", recipe, "--channels=1"]
    theirs = pa.ipc.open_stream(run("glueviz", "build", *flags, text=False).stdout).read_all()
    as_wide = re.sub(r" width: \d+", " width: 8192", run("synth", "recipe", "show", recipe).stdout)
    ours = render(table, as_wide, "--text-column=sentence1", "--text-column=sentence2")
    pixels = theirs["pixels"].combine_chunks().to_numpy_ndarray()[..., 0]
    assert (np.stack([row["pixels"] for row in ours]) == pixels).all()


def test_a_list_keeps_its_empty_and_its_lost_words(render):
    words = ["", "New York", "\u200b", "x" * 90, "\U000f0000", ""]
    for recipe in ("pixel", "newsprint"):
        (row,) = render(pa.table({"text": [words]}), recipe)
        assert [word["word"] for word in row["words"]] == list(range(6))
        assert [bool(word["patches"]) for word in row["words"]] == [False, True, False, True, True, False]
        assert row["words"][4]["text"] == "\ufffd"


def random_table(count=150):
    chance = random.Random(21)
    moment = datetime.datetime(1848, 3, 18, 14, 30, 5)
    scalars = {
        pa.bool_(): lambda: chance.random() < 0.5,
        pa.int8(): lambda: chance.randint(-128, 127),
        pa.uint32(): lambda: chance.getrandbits(32),
        pa.int64(): lambda: chance.getrandbits(64) - 2**63,
        pa.uint64(): lambda: chance.getrandbits(64),
        pa.float32(): chance.random,
        pa.float64(): chance.random,
        pa.string(): lambda: chance.choice(["", " e\u0301 ", "null", '"']),
        pa.large_string(): lambda: "long",
        pa.binary(): lambda: chance.randbytes(3),
        pa.date32(): lambda: moment.date() + datetime.timedelta(chance.randint(0, 90_000)),
        pa.timestamp("s"): lambda: moment + datetime.timedelta(seconds=chance.getrandbits(32)),
        pa.timestamp("us", "Europe/Berlin"): lambda: moment.replace(year=2001, tzinfo=datetime.UTC),
        pa.null(): lambda: None,
    }

    def kind(depth):
        if depth == 0 or chance.random() < 0.2:
            return chance.choice(list(scalars))
        members = [(name, kind(depth - 1)) for name in "ab"]
        return chance.choice([pa.list_(members[0][1]), pa.large_list(members[0][1]), pa.struct(members)])

    def value(of):
        if chance.random() < 0.15:
            return None
        if of in scalars:
            return scalars[of]()
        if pa.types.is_struct(of):
            return {field.name: value(field.type) for field in of}
        return [value(of.value_type) for _ in range(chance.randint(0, 3))]

    kinds = [*scalars, *(kind(3) for _ in range(20))]
    columns = {f"c{i}": pa.array([value(of) for _ in range(count)], of) for i, of in enumerate(kinds)}
    return pa.table({"text": [f"row {i}" for i in range(count)]} | columns)


@pytest.mark.parametrize(
    ("source", "output"), [("parquet", "parquet"), ("parquet", "arrow"), ("-", "parquet")]
)
def test_every_carried_column_equals_its_source(run, tmp_path, source, output):
    table = random_table()
    pq.write_table(table, tmp_path / "rows.parquet", row_group_size=40)
    flags = ["--recipe=clean", "--page-size=96x48", "--format", output, "--out", tmp_path / "out"]
    given = "-" if source == "-" else tmp_path / "rows.parquet"
    run("synth", "render", given, *flags, input=stream(table), text=False)
    run("synth", "verify", tmp_path / "out")
    shard = tmp_path / f"out/train-00000.{output}"
    made = pq.read_table(shard) if output == "parquet" else pa.ipc.open_stream(shard).read_all()
    made.validate(full=True)
    for name in table.column_names:
        assert made[name].to_pylist() == table[name].to_pylist(), table[name].type


def test_names_classes_and_splits_reach_hugging_face(run, tmp_path):
    tags = datasets.List(datasets.ClassLabel(names=["O", "B-SHIP"]))
    rows = {"words": [["The", "Patience"]], "tags": [[0, 1]], "index": [7], "source_index": ["mine"]}
    source = datasets.Dataset.from_dict(rows).cast_column("tags", tags)
    source = source.add_column("price", pa.array([decimal.Decimal("-1.50")]))
    for split in ("train", "dev"):
        source.to_parquet(tmp_path / f"conll/{split}.parquet")
    run("synth", "render", tmp_path / "conll", "--text-column=words", "--out", tmp_path / "out")
    run("synth", "preview", tmp_path / "out", "--labels", "--out", tmp_path / "sheet.png")
    made = datasets.load_dataset(str(tmp_path / "out"), cache_dir=tmp_path / "cache")
    assert made["validation"].features["tags"] == tags
    (row,) = made["validation"]
    assert isinstance(row["image"], Image.Image)
    assert (row["row"], row["source_words"], row["price"]) == (0, ["The", "Patience"], "-1.50")
    assert (row["source_source_index"], row["source_index"]) == (7, "mine")


def test_tables_without_types_get_them_from_their_values(run, tmp_path):
    (tmp_path / "rows.csv").write_text(",text,id,label,score\n0,1848,007,1,0.5\n1,,8,,2\n")
    records = [{"text": "a", "n": 1, "any": 1, "meta": {"x": [1]}}, {"text": None}]
    records += [{"text": "", "n": 2.5, "any": "two", "meta": {"y": True}}]
    (tmp_path / "rows.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))

    run("synth", "render", tmp_path / "rows.csv", "--out", tmp_path / "csv")
    names = ["column_1", "text", "id", "label", "score"]
    found = pq.read_table(tmp_path / "csv/train-00000.parquet", columns=names).to_pylist()
    assert [list(row.values()) for row in found] == [[0, "1848", "007", 1, 0.5], [1, "", "8", None, 2.0]]

    done = run(
        "synth", "render", tmp_path / "rows.jsonl", "--format=files", "--out", tmp_path / "json", status=3
    )
    assert "rows.jsonl line 2: the text is null" in done.stderr
    found = [json.loads(path.read_text()) for path in sorted(tmp_path.glob("json/train-00000/0*.json"))]
    assert [[row[name] for name in ("row", "n", "any", "meta")] for row in found] == [
        [0, 1.0, "1", {"x": [1], "y": None}],
        [2, 2.5, "two", {"x": None, "y": True}],
    ]


def test_other_rows_on_stdin_do_not_pass_for_those_of_a_folder(run, tmp_path):
    def build(data, status):
        return run("synth", "render", "-", "--out", tmp_path / "out", input=data, text=False, status=status)

    first = stream(pa.table({"text": ["one"]}))
    assert b"cut short" in build(first[:-8], 1).stderr
    build(first, 0)
    assert b"kept from an earlier run" in build(first, 0).stderr
    assert b"stdin (SHA-256" in build(stream(pa.table({"text": ["two"]})), 1).stderr
    assert b"--text-column" in build(stream(pa.table({"body": ["two"]})), 1).stderr
    assert b"not an Arrow stream" in build(b'{"text": "one"}\n', 1).stderr
