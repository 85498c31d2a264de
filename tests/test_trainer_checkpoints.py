"""Checkpoints mean the same to the trainer and to transformers, and using one harms no file."""

import io
import json
import shutil

import numpy as np
import pyarrow.parquet as pq
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import (
    AutoModel,
    AutoModelForCausalLM,
    MistralConfig,
    MistralForCausalLM,
    ViTImageProcessorPil,
    ViTMAEConfig,
    ViTMAEForPreTraining,
    ViTMAEModel,
)

ENCODER = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
SIZES = ENCODER | {"decoder_" + key: value for key, value in ENCODER.items()}


def jolt(model):
    torch.manual_seed(0)
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.2)
    return model.eval()


@pytest.fixture(scope="module")
def work(run, tmp_path_factory):
    """Two shards of one page each, the first of those as a file, and a model that transformers saved."""
    folder = tmp_path_factory.mktemp("checkpoints")
    run("synth", "generate", "--recipe", "clean", "--count", 2, "--shard-size", 1, "--out", folder / "pages")
    image = pq.read_table(folder / "pages/train-00000.parquet")["image"][0]["bytes"].as_py()
    Image.open(io.BytesIO(image)).convert("RGB").save(folder / "page.png")
    jolt(ViTMAEForPreTraining(ViTMAEConfig(**SIZES, image_size=368))).save_pretrained(folder / "theirs")
    run("trainer", "embed", folder / "theirs", "--data", folder / "pages", "--out", folder / "index")
    return folder


@pytest.fixture(scope="module")
def mistral(work):
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    vocabulary = Tokenizer(models.BPE({letter: i for i, letter in enumerate(alphabet)}, []))
    vocabulary.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    vocabulary.decoder = decoders.ByteLevel()
    vocabulary.add_special_tokens(["<s>", "</s>"])
    config = MistralConfig(**ENCODER, vocab_size=258, num_key_value_heads=1, sliding_window=5)
    jolt(MistralForCausalLM(config)).save_pretrained(work / "mistral")
    vocabulary.save(str(work / "mistral/tokenizer.json"))
    return work / "mistral"


@pytest.fixture(scope="module")
def answerer(run, work):
    rows = [
        {"context": f"A reward of {n} dollars.", "question": "How much?", "answer": str(n)} for n in range(9)
    ]
    (work / "questions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    run("squadviz", "build", "--data", work / "questions.jsonl", "--out", work / "questions")
    flags = ["--data", work / "questions", "--steps", 1, "--batch", 2, "--out", work / "answerer"]
    run("trainer", "finetune", "--init", work / "theirs", *flags)
    return work / "answerer"


def first_embedding(run, checkpoint, work, out):
    run("trainer", "embed", checkpoint, "--data", work / "pages", "--out", out)
    return np.array(pq.read_table(out)["embedding"][0].as_py())


def pixels_for(checkpoint, work):
    processor = ViTImageProcessorPil.from_pretrained(checkpoint, do_resize=False)
    return processor(Image.open(work / "page.png"), return_tensors="pt").pixel_values.float()


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"image_std": [0.2, 0.3, 0.4]},
        {"image_mean": 0.9, "image_std": 0.2},
        {"do_rescale": False, "image_mean": [200, 210, 220], "image_std": [50, 60, 70]},
        {"rescale_factor": 1 / 127.5, "do_normalize": False},
    ],
    ids=str,
)
def test_images_are_prepared_as_the_preprocessor_says(run, work, tmp_path, settings):
    theirs = shutil.copytree(work / "theirs", tmp_path / "theirs")
    (theirs / "preprocessor_config.json").write_text(json.dumps(settings))
    states = ViTMAEModel.from_pretrained(theirs, mask_ratio=0.0)(pixels_for(theirs, work)).last_hidden_state
    ours = first_embedding(run, theirs, work, tmp_path / "index")
    np.testing.assert_allclose(ours, states[0, 1:].mean(0).detach(), atol=1e-4)


def test_automodel_reads_all_of_an_image_with_a_fine_tuned_model(run, work, answerer, tmp_path):
    model, pixels = AutoModel.from_pretrained(answerer), pixels_for(answerer, work)
    first, second = (model(pixels).last_hidden_state.detach() for _ in range(2))
    assert torch.equal(first, second)
    ours = first_embedding(run, answerer, work, tmp_path / "index")
    np.testing.assert_allclose(ours, first[0, 1:].mean(0), atol=1e-4)
    by_name = ViTMAEModel.from_pretrained(answerer)(pixels).last_hidden_state.detach()
    np.testing.assert_allclose(ours, by_name[0, 1:].mean(0), atol=1e-4)


@pytest.mark.parametrize("zipped", [True, False])
def test_pickles_may_hold_parameters_doubles_and_transposes(run, work, tmp_path, zipped):
    tensors = {}
    for i, (name, tensor) in enumerate(load_file(work / "theirs/model.safetensors").items()):
        stored = tensor.double() if i % 3 == 0 else tensor
        tensors[name] = torch.nn.Parameter(stored.transpose(0, -1).contiguous().transpose(0, -1))
    torch.save(tensors, tmp_path / "pytorch_model.bin", _use_new_zipfile_serialization=zipped)
    shutil.copy(work / "theirs/config.json", tmp_path)
    ours = first_embedding(run, tmp_path, work, tmp_path / "index")
    np.testing.assert_array_equal(ours, pq.read_table(work / "index")["embedding"][0].as_py())


@pytest.mark.parametrize("text", ["Rum", "The packet sailed"])
def test_mistral_looks_back_over_its_window(run, mistral, tmp_path, text):
    run("trainer", "generate", mistral, "--text", text, "--max-tokens", 8, "--logits", tmp_path / "logits")
    ours = load_file(tmp_path / "logits")["logits"]
    ids = Tokenizer.from_file(str(mistral / "tokenizer.json")).encode(text).ids
    theirs = AutoModelForCausalLM.from_pretrained(mistral)(torch.tensor([ids + ours[:-1].argmax(1).tolist()]))
    assert len(ids) + len(ours) > 8
    torch.testing.assert_close(ours, theirs.logits[0, -len(ours) :], atol=1e-4, rtol=0)


def test_a_model_trained_from_mistral_keeps_the_window(run, mistral, tmp_path):
    strips = ["--recipe", "screenshot-lm", "--tokenizer", mistral, "--count", 4, "--out", tmp_path / "strips"]
    run("synth", "generate", *strips)
    flags = ["--data", tmp_path / "strips", "--text-only", "--steps", 1, "--batch", 2]
    run("trainer", "pretrain", "--init", mistral, *flags, "--out", tmp_path / "run")
    model = AutoModelForCausalLM.from_pretrained(tmp_path / "run")
    assert isinstance(model, MistralForCausalLM)
    assert model.config.sliding_window == 5


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"model_type": "diffllama"}, "model_type"),
        ({"layer_types": ["full_attention"]}, "layer_types"),
        ({"quantization_config": {"bits": 4}}, "quantization_config"),
        ({"rope_parameters": {"rope_type": "dynamic", "factor": 2}, "max_position_embeddings": 8}, "dynamic"),
    ],
)
def test_settings_that_would_be_ignored_are_refused(run, mistral, tmp_path, change, named):
    config = shutil.copytree(mistral, tmp_path / "changed") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    assert named in run("trainer", "generate", config.parent, "--text", "Rum", status=1).stderr


def test_an_unfinished_dataset_is_not_indexed(run, work, tmp_path):
    pages = [
        "--recipe",
        "clean",
        "--count",
        2,
        "--shard-size",
        1,
        "--part",
        "1/2",
        "--out",
        tmp_path / "half",
    ]
    run("synth", "generate", *pages)
    flags = ["--data", tmp_path / "half", "--out", tmp_path / "index"]
    assert "unfinished" in run("trainer", "embed", work / "theirs", *flags, status=1).stderr


def test_only_our_own_outputs_are_replaced(run, work, mistral, answerer, tmp_path):
    page = work / "page.png"
    ask = ["answer", answerer, page, "--question", "How much?", "--out", "."]
    for name, command in {
        "map.html": ["map", work / "index", "--out", "map.html"],
        "hits.png": ["search", work / "index", "--like", page, "--out", "hits.png"],
        "sheet.png": ["complete", work / "theirs", page, "--out", "sheet.png"],
        "logits": ["generate", mistral, "--text", "Rum", "--max-tokens", 2, "--logits", "logits"],
        "answers.csv": ask,
        "page.answer.png": ask,
    }.items():
        (folder := tmp_path / name).mkdir()
        (folder / name).write_text("mine")
        assert f"{name} is in the way" in run("trainer", *command, cwd=folder, status=1).stderr
        assert [(path.name, path.read_text()) for path in folder.iterdir()] == [(name, "mine")]
        (folder / name).unlink()
        for _ in range(2):
            run("trainer", *command, cwd=folder)
    assert str(work) not in (tmp_path / "answers.csv/answers.csv").read_text()
    sheet = tmp_path / "sheet.png/sheet.png"
    assert "an input" in run("trainer", "complete", work / "theirs", sheet, "--out", sheet, status=1).stderr
