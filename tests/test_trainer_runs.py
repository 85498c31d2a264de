"""Training runs as a shell sees them: pipes, signals, and datasets that other programs wrote."""

import io
import json
import signal
import subprocess
import time

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

SIZES = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
NETWORK = SIZES | {"decoder_" + key: value for key, value in SIZES.items()} | {"norm_pix_loss": True}
PLAN = {
    "steps": 40,
    "batch": 2,
    "learning_rate": 0.003,
    "dropout": 0.1,
    "save_every": 5,
    "validation_rows": 2,
}


@pytest.fixture
def model(tmp_path):
    (tmp_path / "model.yaml").write_text(json.dumps({"network": NETWORK, "pretrain": PLAN}))
    return ["--model", tmp_path / "model.yaml", "--device", "cpu", "--log-every", 1]


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines(keepends=True) if line.endswith("\n")]


def wait_for_step(process, out, step):
    while not (out / "metrics.jsonl").exists() or len(lines(out / "metrics.jsonl")) < step:
        assert process.poll() is None, "the trainer ended too soon"
        time.sleep(0.002)


def test_sigkill_changes_no_weight(run, program, model, tmp_path):
    run("synth", "generate", "--count", 30, "--validation", 0.2, "--out", tmp_path / "pages")
    flags = ["pretrain", *model, "--data", tmp_path / "pages", "--out"]
    run("trainer", *flags, tmp_path / "whole")
    broken, began = tmp_path / "broken", time.time()
    for step in (2, 10, 17, 25):  # before any checkpoint, while one is written, and between two
        with subprocess.Popen([program("trainer"), *map(str, flags), broken, "--quiet"]) as trainer:
            wait_for_step(trainer, broken, step)
            trainer.kill()
    run("trainer", *flags, broken)

    assert (broken / "model.safetensors").read_bytes() == (tmp_path / "whole/model.safetensors").read_bytes()
    ours, theirs = lines(broken / "metrics.jsonl"), lines(tmp_path / "whole/metrics.jsonl")
    assert [(line["step"], line["loss"]) for line in ours] == [
        (line["step"], line["loss"]) for line in theirs
    ]
    assert {"samples_per_second", "input_wait", "validation_loss"} <= ours[-1].keys()
    assert [line["seconds"] for line in ours] == sorted(line["seconds"] for line in ours)
    assert 0 < ours[-1]["seconds"] < time.time() - began
    assert began < ours[0]["time"] < ours[-1]["time"] < time.time()
    assert 20e6 < ours[-1]["peak_memory"] < 4e9
    board = EventAccumulator(str(broken)).Reload()
    for tag, name in {"train/loss": "loss", "validation/loss": "validation_loss"}.items():
        assert [(event.step, event.wall_time, event.value) for event in board.Scalars(tag)] == [
            (line["step"], line["time"], pytest.approx(line[name])) for line in ours if name in line
        ]
    for picture in ("loss.png", "reconstructions.png"):
        assert np.ptp(Image.open(broken / picture)) > 200


def test_sigterm_saves_and_the_pipe_goes_on(run, program, model, tmp_path):
    out = tmp_path / "run"
    flags = [*map(str, ["pretrain", *model, "--save-every", 1000, "--record-batches", "--out", out])]

    def pages():
        start = run("trainer", "position", out).stdout.strip()
        return subprocess.Popen(
            [program("synth"), "generate", "--quiet", "--start", start], stdout=subprocess.PIPE
        )

    with pages() as synth, subprocess.Popen([program("trainer"), *flags], stdin=synth.stdout) as trainer:
        wait_for_step(trainer, out, 3)
        run("trainer", *flags, stdin=subprocess.DEVNULL, status=1)  # the folder is taken
        trainer.send_signal(signal.SIGTERM)
    assert (out / "model.safetensors").exists()
    with pages() as synth:
        run("trainer", *flags, stdin=synth.stdout)
    seen = [row["index"] for line in lines(out / "batches.jsonl") for row in line["rows"]]
    assert seen == sorted(set(seen))
    assert len(seen) == 80
    assert lines(out / "metrics.jsonl")[-1]["validation_loss"] > 0  # on text that the pipe holds out


def test_a_foreign_dataset_is_read(run, model, tmp_path):
    def jpeg(level):
        file = io.BytesIO()
        Image.new("RGB", (368, 368), (level, 200, 180)).save(file, "JPEG")
        return {"bytes": file.getvalue(), "path": "scan.jpg"}

    (tmp_path / "data").mkdir()
    for split, count in {"train": 6, "test": 3}.items():
        table = pa.table({"scan": [jpeg(10 * i) for i in range(count)], "label": ["advert"] * count})
        pq.write_table(table, tmp_path / f"data/{split}-00000-of-00001.parquet")
    run(
        "trainer",
        "pretrain",
        *model,
        "--data",
        tmp_path / "data",
        "--steps",
        5,
        "--record-batches",
        "--out",
        tmp_path / "run",
    )
    rows = [row for line in lines(tmp_path / "run/batches.jsonl") for row in line["rows"]]
    assert {(row["origin"].rsplit("/")[-1][:5], row["index"]) for row in rows} == {
        ("train", i) for i in range(6)
    }
    assert "validation_loss" not in lines(tmp_path / "run/metrics.jsonl")[-1]  # its images may overlap
