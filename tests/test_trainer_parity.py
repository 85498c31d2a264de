"""The trainer against transformers and PyTorch: the same files, losses, gradients and steps."""

import io
import json
import math

import numpy as np
import pyarrow.parquet as pq
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file, save_file
from transformers import ViTImageProcessorPil, ViTMAEConfig, ViTMAEForPreTraining
from transformers.models.vit_mae.modeling_vit_mae import build_2d_sinusoidal_position_embedding

STEPS, BATCH, RATE, FINAL_RATE, WARMUP, DECAY, BETAS = 10, 4, 1e-3, 1e-5, 3, 0.05, (0.9, 0.95)
SIZES = {
    "hidden_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 3,
    "intermediate_size": 80,
    "decoder_hidden_size": 32,
    "decoder_num_hidden_layers": 2,
    "decoder_num_attention_heads": 2,
    "decoder_intermediate_size": 64,
}
NETWORK = SIZES | {"image_size": 368, "mask_ratio": 0.28, "norm_pix_loss": True}
BRIEF = ["--steps", 1, "--batch", 1]
BACKENDS = {
    "go": ["--device", "cpu"],
    "go, accumulating": ["--device", "cpu", "--accumulate", 2],
    "xla, two devices": ["--device", "xla-cpu", "--devices", 2],
}


@pytest.fixture(scope="module")
def setting(run, tmp_path_factory):
    """Pages, a model file, and a checkpoint that transformers made, with no tensor left at 0 or 1."""
    folder = tmp_path_factory.mktemp("parity")
    run("synth", "generate", "--recipe", "phd", "--count", 60, "--out", folder / "pages")
    plan = {"steps": STEPS, "batch": BATCH, "learning_rate": RATE, "final_rate": FINAL_RATE}
    plan |= {"weight_decay": DECAY, "beta2": BETAS[1], "clip": 0.1, "save_every": 100, "validation_rows": 4}
    (folder / "model.yaml").write_text(json.dumps({"network": NETWORK, "pretrain": plan}))
    torch.manual_seed(0)
    model = ViTMAEForPreTraining(ViTMAEConfig(**NETWORK))
    with torch.no_grad():
        for weight in model.parameters():
            weight += 0.05 * torch.randn_like(weight)
    model.save_pretrained(folder / "theirs")
    ViTImageProcessorPil(image_mean=[0.9, 0.8, 0.7], image_std=[0.3, 0.4, 0.5]).save_pretrained(
        folder / "theirs"
    )
    return folder


def train(run, setting, out, *flags):
    flags = [
        "--model",
        setting / "model.yaml",
        "--init",
        setting / "theirs",
        "--data",
        setting / "pages",
        *flags,
    ]
    run("trainer", "pretrain", *flags, "--log-every", 1, "--record-batches", "--out", out)
    return [json.loads(line) for line in (out / "metrics.jsonl").read_text().splitlines()]


def batches(setting, out):
    """Yields the pixels and masks that the trainer used, prepared as its checkpoint tells transformers to."""
    images = pq.read_table(setting / "pages/train-00000.parquet")["image"].to_pylist()
    processor = ViTImageProcessorPil.from_pretrained(out)
    for line in (out / "batches.jsonl").read_text().splitlines():
        rows = json.loads(line)["rows"]
        pages = [Image.open(io.BytesIO(images[row["index"]]["bytes"])).convert("RGB") for row in rows]
        noise = torch.zeros(len(rows), 529)  # the patches with the highest noise are masked
        for i, row in enumerate(rows):
            noise[i, row["masked"]] = 1
        yield {"pixel_values": processor(pages, return_tensors="pt").pixel_values, "noise": noise}


def load(folder):
    model, report = ViTMAEForPreTraining.from_pretrained(folder, output_loading_info=True)
    assert not any(report.values()), report
    for name, weight in model.named_parameters():
        weight.requires_grad = "pos" not in name
    return model


def stored_as_model(out, prefix, folder):
    """Gives one vector of the optimiser's state the names that transformers uses in memory."""
    state = load_file(out / "optimizer.safetensors")
    folder.mkdir()
    (folder / "config.json").write_bytes((out / "config.json").read_bytes())
    tensors = {name.removeprefix(prefix): t for name, t in state.items() if name.startswith(prefix)}
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})
    return load(folder).state_dict()


@pytest.mark.parametrize("backend", BACKENDS)
def test_loss_and_gradients_agree(run, setting, tmp_path, backend):
    out = tmp_path / "run"
    (line,) = train(run, setting, out, "--steps", 1, *BACKENDS[backend])
    model = load(setting / "theirs")
    loss = model(**next(batches(setting, out))).loss
    loss.backward()
    norm = torch.nn.utils.clip_grad_norm_(model.parameters(), 0.1)
    assert norm > 0.1, "the test should reach the clipping"
    assert line["loss"] == pytest.approx(loss.item(), rel=1e-5)
    assert line["gradient_norm"] == pytest.approx(norm.item(), rel=1e-4)

    moments = stored_as_model(out, "first.", tmp_path / "moments")
    for name, weight in model.named_parameters():
        ours = moments[name] / (1 - BETAS[0])
        theirs = weight.grad if weight.requires_grad else torch.zeros_like(weight)
        assert (ours - theirs).norm() <= 1e-4 * theirs.norm() + 1e-8, name  # a key's bias has no gradient


@pytest.mark.parametrize("backend", BACKENDS)
def test_ten_steps_track_pytorch(run, setting, tmp_path, backend):
    out = tmp_path / "run"
    lines = train(run, setting, out, "--warmup", WARMUP, *BACKENDS[backend])
    model, start = load(setting / "theirs"), load(setting / "theirs").state_dict()
    trained = [(name, weight) for name, weight in model.named_parameters() if weight.requires_grad]
    matrices = {name for name, weight in trained if weight.ndim > 1 and "token" not in name}
    groups = [
        {"params": [weight for name, weight in trained if name in matrices], "weight_decay": DECAY},
        {"params": [weight for name, weight in trained if name not in matrices], "weight_decay": 0},
    ]
    optimiser = torch.optim.AdamW(groups, betas=BETAS)
    losses = []
    for step, batch in enumerate(batches(setting, out)):
        cosine = (1 + math.cos(math.pi * (step - WARMUP) / (STEPS - WARMUP))) / 2
        for group in optimiser.param_groups:
            group["lr"] = (
                RATE * (step + 1) / WARMUP if step < WARMUP else FINAL_RATE + (RATE - FINAL_RATE) * cosine
            )
        loss = model(**batch).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 0.1)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
    assert len(losses) == STEPS
    np.testing.assert_allclose([line["loss"] for line in lines], losses, rtol=1e-5)

    ours = load(out).state_dict()
    for name, theirs in model.state_dict().items():
        if "k_proj.bias" not in name:  # PyTorch moves it by Adam's reading of rounding errors
            assert (ours[name] - theirs).norm() <= 2e-3 * (theirs - start[name]).norm(), name


def test_a_new_model_has_the_positions_of_mae(run, setting, tmp_path):
    run(
        "trainer",
        "pretrain",
        "--model",
        "phd-tiny",
        "--data",
        setting / "pages",
        "--steps",
        1,
        "--out",
        tmp_path / "run",
    )
    ours = load(tmp_path / "run")
    by_row = build_2d_sinusoidal_position_embedding(23, 23, ours.config.hidden_size, cls_token=True)
    theirs = by_row.roll(ours.config.hidden_size // 2, dims=1)[None]  # MAE puts the column first
    torch.testing.assert_close(ours.vit.embeddings.position_embeddings, theirs)
    torch.testing.assert_close(ours.decoder.decoder_pos_embed, theirs)


def test_the_head_for_letters_agrees(run, setting, tmp_path):
    """Works the cells out from the dataset's own columns, and the loss with transformers' encoder."""
    pages, warm, out = tmp_path / "pages", tmp_path / "warm", tmp_path / "run"
    run("synth", "generate", "--recipe", "phd", "--letters", "--count", 8, "--out", pages)
    flags = ["pretrain", "--model", setting / "model.yaml", "--data", pages, "--letters", "--steps", 1]
    run("trainer", *flags, "--no-patch-loss", "--out", warm)
    assert json.loads((warm / "config.json").read_text())["mask_ratio"] == 0
    run("trainer", *flags, "--init", warm, "--learning-rate", 1e-12, "--record-batches", "--out", out)

    model, report = ViTMAEForPreTraining.from_pretrained(out, output_loading_info=True)
    assert not report["missing_keys"]
    assert all(name.startswith("letter_head.") for name in report["unexpected_keys"])
    head = load_file(out / "model.safetensors")
    alphabet = "\0\1 " + json.loads((out / "config.json").read_text())["foxing"]["letters"]
    batch = next(batches(tmp_path, out))
    encoded = model.vit(**batch)

    def layer(name, x):
        return x @ head[f"letter_head.{name}.weight"].T + head[f"letter_head.{name}.bias"]

    cells = layer("cells", encoded.last_hidden_state[:, 1:]).unflatten(-1, (2, 4, -1))
    logits, losses = layer("classes", torch.nn.functional.gelu(cells)).log_softmax(-1), {}
    letters = pq.read_table(pages / "train-00000.parquet")["letters"].to_pylist()
    for i, row in enumerate(json.loads((out / "batches.jsonl").read_text())["rows"]):
        for box in letters[row["index"]]:
            for k, char in enumerate(box["text"]):
                x = box["x0"] + (box["x1"] - box["x0"]) * (2 * k + 1) // (2 * len(box["text"]))
                y = (box["y0"] + box["y1"]) // 2
                if (patch := y // 16 * 23 + x // 16) not in row["masked"]:
                    cell = i, int(encoded.ids_restore[i, patch]), y % 16 // 8, x % 16 // 4
                    losses.setdefault(cell, -logits[cell][alphabet.index(char)].item())
    assert len(losses) > 500
    logged = json.loads((out / "metrics.jsonl").read_text())["loss"]
    assert logged == pytest.approx(model(**batch).loss.item() + np.mean(list(losses.values())), rel=1e-5)

    scores = json.loads(run("trainer", "eval", out, "--data", pages, "--split", "train").stdout)
    assert 0 <= scores["letter_accuracy"] < scores["constant_letter_accuracy"] < 0.2
    # The next stage may have no letters.
    run(
        "trainer", "pretrain", "--init", warm, "--data", setting / "pages", *BRIEF, "--out", tmp_path / "next"
    )
    assert "letter_head.cells.weight" not in load_file(tmp_path / "next/model.safetensors")
    flags = ["--model", "phd-tiny", "--letters", "--data", setting / "pages", "--out", tmp_path / "none"]
    assert "no column of letters" in run("trainer", "pretrain", *flags, status=1).stderr
