"""Teaching a reader: against PyTorch, through the pipe, and on scans."""

import json
import shutil
import subprocess

import pyarrow.parquet as pq
import pytest
import torch
from rapidfuzz.distance import Levenshtein
from safetensors.torch import load_file

from bench.references import reader as twin

NETWORK = {"model_type": "reader", "frames": 64, "patch_features": 8, "stroke_features": 12}
NETWORK |= {"hidden_size": 24, "intermediate_size": 40, "num_hidden_layers": 4, "layer_norm_eps": 1e-5}
PLAN = {"steps": 4, "batch": 4, "optimiser": "muon", "learning_rate": 3e-3, "final_rate": 3e-3}
PLAN |= {"weight_decay": 0.05, "beta2": 0.99, "save_every": 100, "validation_rows": 4}
BACKENDS = {"go": ["--device", "cpu"], "xla, two devices": ["--device", "xla-cpu", "--devices", 2]}


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.fixture(scope="module")
def setting(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("reader")
    (folder / "model.yaml").write_text(json.dumps({"network": NETWORK, "pretrain": PLAN, "adapt": PLAN}))
    pages = ["--recipe", "reading", "--count", 40, "--validation", 0.2, "--channels", 1]
    run("synth", "generate", *pages, "--out", folder / "pages")
    train(run, folder, folder / "start")
    return folder


def train(run, setting, out, *flags):
    run(
        "trainer",
        "pretrain",
        "--model",
        setting / "model.yaml",
        "--data",
        setting / "pages",
        *flags,
        "--out",
        out,
    )


@pytest.mark.parametrize("backend", BACKENDS)
def test_losses_gradients_and_steps_agree_with_pytorch(run, setting, tmp_path, backend):
    flags = ["--init", setting / "start", "--log-every", 1, "--record-batches", *BACKENDS[backend]]
    train(run, setting, tmp_path / "one", *flags, "--steps", 1)
    train(run, setting, tmp_path / "all", *flags)
    learner = twin.Learner(load_file(setting / "start/model.safetensors"))
    moments = load_file(tmp_path / "one/optimizer.safetensors")
    logged = lines_of(tmp_path / "all/metrics.jsonl")
    for line, batch in zip(logged, lines_of(tmp_path / "all/batches.jsonl"), strict=True):
        loss, norm = learner.step(*twin.batch_of(batch["rows"]), rate=3e-3)
        assert (line["loss"], line["gradient_norm"]) == pytest.approx((loss, norm), rel=2e-3)
        if line["step"] == 1:  # the first moment is then a tenth of the gradient
            for name, weight in learner.weights.items():
                torch.testing.assert_close(10 * moments[f"first.{name}"], weight.grad, rtol=1e-3, atol=1e-5)
    for name, weight in load_file(tmp_path / "all/model.safetensors").items():
        torch.testing.assert_close(weight, learner.weights[name].detach(), rtol=0, atol=3e-4)


def test_a_resumed_run_is_the_unbroken_one(run, setting, tmp_path):
    train(run, setting, tmp_path, "--steps", 2)
    train(run, setting, tmp_path)
    for name in ("model.safetensors", "words.txt"):
        assert load_or_read(tmp_path / name) == load_or_read(setting / "start" / name)
    assert (tmp_path / "reading.png").stat().st_size > 10_000
    assert 0 < json.loads(run("trainer", "eval", tmp_path, "--data", setting / "pages").stdout)["cer"] < 2


def load_or_read(path):
    return path.read_text() if path.suffix == ".txt" else {k: v.tolist() for k, v in load_file(path).items()}


def test_a_reader_learns_hebrew_through_the_pipe(run, program, shared_data, tmp_path):
    pages = [
        "generate",
        "--recipe",
        "clean",
        "--letters",
        "--fonts",
        "Frank Ruehl CLM Medium",
        "--channels",
        "1",
    ]
    pages += ["--text", str(shared_data("text/udhr/udhr_heb.txt")), "--validation", "0.15"]
    with subprocess.Popen([program("synth"), *pages], stdout=subprocess.PIPE) as writer:
        flags = ["--model", "reader-tiny", "--steps", 150, "--out", tmp_path / "run"]
        run("trainer", "pretrain", *flags, stdin=writer.stdout)
    assert lines_of(tmp_path / "run/metrics.jsonl")[-1]["validation_cer"] < 0.08
    run("synth", *pages, "--count", 30, "--seed", 5, "--export", "lines", status=2)
    pages.remove("--letters")
    run("synth", *pages, "--count", 30, "--seed", 5, "--export", "lines", "--out", tmp_path / "lines")
    unseen = tmp_path / "lines/validation-00000"
    run(
        "scans",
        "read",
        unseen,
        "--lines",
        "--model",
        tmp_path / "run",
        "--out",
        tmp_path / "text",
        status=None,
    )
    truths = sorted(unseen.glob("*.gt.txt"))
    found = [tmp_path / "text" / path.name.replace(".gt", "") for path in truths]
    truth = "".join(path.read_text().strip() for path in truths)
    reading = "".join(path.read_text().strip() for path in found if path.exists())
    assert Levenshtein.distance(truth, reading) < 0.08 * len(truth)


def test_data_without_letters_is_refused_with_the_remedy(run, program, tmp_path):
    with subprocess.Popen(
        [program("synth"), "generate", "--recipe", "phd"], stdout=subprocess.PIPE
    ) as writer:
        done = run(
            "trainer", "pretrain", "--model", "reader", "--out", tmp_path / "a", stdin=writer.stdout, status=1
        )
    assert "--recipe reading" in done.stderr


@pytest.mark.parametrize("command", ["finetune --init builtin", "embed builtin"])
def test_a_reader_is_not_taken_for_a_model_of_pages(run, setting, tmp_path, command):
    done = run("trainer", *command.split(), "--data", setting / "pages", "--out", tmp_path / "out", status=1)
    assert "a reader" in done.stderr


def test_the_second_stage_learns_from_scans_lines_and_crops(run, tmp_path):
    (tmp_path / "text.txt").write_text(
        "The brig Señora arrived from Jamaica with sugar and coffee on Tuesday. " * 30
    )
    pages = [
        "--recipe",
        "clean",
        "--fonts",
        "Liberation Serif Regular",
        "--text",
        tmp_path / "text.txt",
        "--count",
        2,
    ]
    run("synth", "generate", *pages, "--export", "lines", "--out", tmp_path / "lines")
    run("synth", "generate", *pages, "--out", tmp_path / "crops")
    run("synth", "generate", *pages, "--export", "page", "--out", tmp_path / "made")
    shutil.copytree(
        tmp_path / "made/train-00000", tmp_path / "bare", ignore=shutil.ignore_patterns("*.xml", "*.json")
    )
    sources = ["lines/train-00000", "made/train-00000", "bare", "crops"]
    data = [word for source in sources for word in ("--data", tmp_path / source)]
    flags = ["--init", "builtin", *data, "--steps", 1, "--batch", 4, "--out", tmp_path / "run"]
    run("trainer", "pretrain", *flags)
    for number, transcribed in enumerate([True, True, False, False], 1):
        rows = pq.read_table(tmp_path / f"run/lessons/{number}/train-00000.parquet").to_pylist()
        words = {word["text"] for row in rows for word in row["words"]}
        assert {"Jamaica", "sugar"} <= words
        assert ("Señora" in words) == transcribed
        assert all(bool(row["issue"]) == transcribed for row in rows)  # only those can be validated on
    assert "ñ" in json.loads((tmp_path / "run/config.json").read_text())["alphabet"]
    assert "\nseñora\t" in (tmp_path / "run/words.txt").read_text()
    assert "is finished" in run("trainer", "pretrain", *flags).stderr
    next((tmp_path / "bare").iterdir()).unlink()
    run("trainer", "pretrain", *flags, status=1)
