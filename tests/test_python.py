"""foxing.render, foxing.Degrade and foxing.read, and the streams beneath them."""

import os
import pickle
import random
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pyarrow as pa
import pytest
import torch
from folders import wait_for
from PIL import Image

import foxing

SENTENCE = "On Tuesday last arrived in this harbour the brig Patience with dry goods and nine passengers"


@pytest.fixture(scope="module")
def page():
    return foxing.render([f"{SENTENCE}. " * 8])[0]


def commands(word):
    return [
        child
        for child in psutil.Process().children()
        if child.status() != "zombie" and word in child.cmdline()
    ]


@pytest.mark.parametrize(("recipe", "channels"), [("pixel", 1), ("pixel", 3), ("newsprint", 3)])
def test_render_gives_the_rows_of_the_command(run, tmp_path, recipe, channels):
    rows = [{"text": " ".join([SENTENCE] * (i % 7 * 4)), "words": i, "id": f"{i}"} for i in range(20)]
    table = pa.Table.from_pylist(rows)
    with pa.ipc.new_stream(tmp_path / "rows.arrow", table.schema) as writer:
        writer.write_table(table)
    flags = ["--recipe", recipe, "--seed=3", "--overflow=continue", "--channels", channels]
    made = pa.ipc.open_stream(
        run("synth", "render", tmp_path / "rows.arrow", *flags, text=False).stdout
    ).read_all()
    options = {"recipe": recipe, "seed": 3, "overflow": "continue", "channels": channels}
    ours = foxing.render(rows[:5], **options) + foxing.render(table[5:], start=5, **options)
    pixels = np.stack([row.pop("pixels") for row in ours])
    assert (pixels == made["pixels"].combine_chunks().to_numpy_ndarray()).all()
    assert ours == made.drop(["pixels", "split"]).to_pylist()


def test_render_takes_texts_pairs_and_lists_together():
    texts = ["one text", ("a query", "a passage"), ["New York", "is"]] * 100
    rows = foxing.render(texts, recipe="pixel")
    assert [row["index"] for row in rows] == list(range(300))
    assert [row["text"] for row in rows] == texts
    assert [len(row["words"]) for row in rows] == [2, 4, 2] * 100
    assert rows[0]["pixels"].shape == (16, 8464, 1)
    assert list(foxing.render(["one"], columns=["pixels"])[0]) == ["index", "pixels", "text"]
    assert foxing.render([]) == []


def test_mistakes_raise_and_the_next_call_works(page):
    age = foxing.Degrade(seed=1)
    mistakes = [
        (lambda: foxing.render(["one", None]), TypeError, "row 1: the text is None"),
        (lambda: foxing.render("one"), TypeError, "a list of rows"),
        (lambda: foxing.render([{"body": "one"}]), KeyError, "text_column"),
        (lambda: foxing.render(["one", "\U000f0000"]), foxing.Error, "row 1: no font has U\\+F0000"),
        (lambda: foxing.render(["one"], columns=["pixel"]), ValueError, "no column 'pixel'"),
        (lambda: foxing.render(["one"], recipe="pixle"), foxing.Error, "pixle.*pixel"),
        (lambda: foxing.Degrade("newsprnt"), foxing.Error, "newsprnt.*newsprint"),
        (lambda: next(iter(foxing.pages(recipe="newsprnt"))), foxing.Error, "newsprnt.*newsprint"),
        (lambda: age("scan.png"), TypeError, "not a str"),
        (lambda: age(page["pixels"] / 255), TypeError, "uint8.*float64"),
        (lambda: age(Image.new("RGBA", (9, 9))), TypeError, "RGBA"),
        (lambda: age(np.zeros((0, 9), np.uint8)), foxing.Error, "shape is 0×9×1"),
        (lambda: foxing.read("absent.tif"), foxing.Error, "absent.tif"),
    ]
    aged = age(page["pixels"], index=0)
    for mistake, kind, message in mistakes:
        with pytest.raises(kind, match=message):
            mistake()
        assert (age(page["pixels"], index=0) == aged).all()
        assert foxing.render(["one"])[0]["drawn_text"] == "one"


def test_a_killed_command_raises_once(page):
    age = foxing.Degrade(severity=0.123)
    (command,) = commands("--severity=0.123")
    command.kill()
    with pytest.raises(foxing.Error, match="killed by SIGKILL"):
        age(page["pixels"])
    assert age(page["pixels"]).shape == page["pixels"].shape


def test_an_edited_recipe_is_read_again(tmp_path):
    for width in (96, 1200):
        (tmp_path / "mine.yaml").write_text(f"typesetting: {{width: {width}}}")
        assert foxing.render(["one"], recipe=tmp_path / "mine.yaml")[0]["pixels"].shape == (368, width, 3)


def test_degrade_keeps_the_type_and_the_shape(page):
    age, rgb = foxing.Degrade(severity=0.6), page["pixels"]
    before = rgb.copy()
    aged = age(rgb, index=5)
    assert aged.flags.writeable
    assert (aged != rgb).any()
    assert (rgb == before).all()
    assert (np.asarray(age(Image.fromarray(rgb), index=5)) == aged).all()
    assert (age(torch.tensor(rgb).permute(2, 0, 1), index=5).permute(1, 2, 0).numpy() == aged).all()
    assert age(rgb[::2, :99, 0]).shape == (184, 99)
    assert age(Image.fromarray(rgb).convert("1")).mode == "L"
    assert (foxing.Degrade(severity=0)(rgb) == rgb).all()
    with ThreadPoolExecutor(4) as threads:
        assert all((same == aged).all() for same in threads.map(lambda _: age(rgb, index=5), range(12)))


@pytest.mark.parametrize("seed", [None, 1])
def test_degrade_differs_among_calls_workers_and_epochs_but_not_runs(page, seed):
    def epochs():
        torch.manual_seed(0)
        random.seed(0)
        age = pickle.loads(pickle.dumps(foxing.Degrade(seed=seed)))
        first = age(page["pixels"]).tobytes()
        loader = torch.utils.data.DataLoader(
            [page["pixels"]] * 4, batch_size=None, num_workers=2, collate_fn=age
        )
        return [first, *(image.tobytes() for _ in range(2) for image in loader)]

    once = epochs()
    assert len(set(once)) == 9
    assert epochs() == once


def test_boxes_follow_the_ink(tmp_path):
    (tmp_path / "turn.yaml").write_text("degrade: [{effect: rotation, degrees: [20, 25]}]")
    image, boxes = np.full((200, 300), 255, np.uint8), [(60, 90, 100, 110), (0, 0, 6, 6), (200, 80, 230, 100)]
    for x0, y0, x1, y1 in boxes:
        image[y0:y1, x0:x1] = 0
    aged = foxing.Degrade(tmp_path / "turn.yaml").with_boxes(image, boxes)
    assert (aged.boxes[1].tolist(), aged.illegible.tolist()) == ([0] * 4, [False, True, False])
    assert [effect["name"] for effect in aged.effects] == ["rotation"]
    for box, half in ((aged.boxes[0], 0), (aged.boxes[2], 150)):
        rows, columns = np.nonzero(aged.image[:, half : half + 150] < 128)
        ink = [half + columns.min(), rows.min(), half + columns.max() + 1, rows.max() + 1]
        assert np.abs(box - ink).max() <= 2
    assert foxing.Degrade().with_boxes(image, []).boxes.shape == (0, 4)


def test_degrade_takes_the_stream_of_a_dataset(run):
    pages = run("synth", "generate", "--recipe=clean", "--count=10", "--start=4", text=False).stdout
    answers = pa.ipc.open_stream(
        run("synth", "degrade", "-", "--out=-", input=pages, text=False).stdout
    ).read_all()
    clean = pa.ipc.open_stream(pages).read_all()
    assert answers["index"].to_pylist() == list(range(4, 14))
    assert list(map(len, answers["boxes"])) == list(map(len, clean["words"]))
    assert {len(pixels) for pixels in answers["pixels"].to_pylist()} == {368 * 368 * 3}


def test_read_finds_the_words_where_they_were_drawn(tmp_path):
    drawn = foxing.render([SENTENCE], recipe="clean", page_size="400x200", fonts="Liberation Serif Regular")[
        0
    ]
    Image.fromarray(drawn["pixels"]).save(tmp_path / "scan.tif")
    words = foxing.read(tmp_path / "scan.tif")
    assert [word | {"source": ""} for word in words] == foxing.read(drawn["pixels"])
    assert sum(a["text"] == b for a, b in zip(words, SENTENCE.split(), strict=True)) >= 14
    for word, truth in zip(words, drawn["words"], strict=True):
        assert truth["x0"] < (word["x0"] + word["x1"]) / 2 < truth["x1"]
    assert foxing.read(np.full((300, 300), 255, np.uint8)) == []
    (tmp_path / "torn.tif").write_bytes((tmp_path / "scan.tif").read_bytes()[:999])
    with pytest.raises(foxing.Error, match="torn.tif"):
        foxing.read(tmp_path / "torn.tif")


def test_no_command_outlives_a_killed_owner(on_path):
    """Its forked child lives on, and torch is absent."""
    script = """
import os, sys, time
sys.modules["torch"] = None
import foxing
age, rows = foxing.Degrade(), iter(foxing.pages(recipe="clean"))
assert foxing.collate([next(rows)])["pixels"].shape == (1, 368, 368, 3)
if child := os.fork():
    print(child, flush=True)
time.sleep(600)
"""
    with subprocess.Popen([sys.executable, "-c", script], env=on_path, stdout=subprocess.PIPE) as owner:
        child = int(owner.stdout.readline())
        started = [process for process in psutil.Process(owner.pid).children() if process.pid != child]
        owner.kill()

    def ended(process):
        try:
            return process.status() == "zombie"
        except psutil.NoSuchProcess:
            return True

    try:
        assert len(started) == 2
        wait_for(lambda: all(map(ended, started)), seconds=60)
    finally:
        os.kill(child, signal.SIGKILL)
