"""PTP and the screenshot model against PyTorch and transformers."""

import io
import json
import math

import numpy as np
import pyarrow.parquet as pq
import pytest
import torch
import yaml
from PIL import Image
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import LlamaConfig, LlamaForCausalLM

from bench.references import peers

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
BACKENDS = {"go": ["--device", "cpu"], "xla": ["--device", "xla-cpu"]}
PLAN = {"steps": 1, "batch": 3, "learning_rate": 1e-3, "clip": 0, "save_every": 9, "validation_rows": 3}
SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 48}
PTP = (
    {"model_type": "ptp", "mask_ratio": 0.25, "norm_pix_loss": True}
    | SIZES
    | {"decoder_" + key: value for key, value in (SIZES | {"hidden_size": 16}).items()}
    | {"text_" + key: value for key, value in SIZES.items() if key != "hidden_size"}
)
LLAMA = SIZES | {"model_type": "llama", "num_attention_heads": 4, "num_key_value_heads": 2}
LLAMA |= {"layer_norm_eps": 1e-5, "norm_pix_loss": True, "tie_word_embeddings": False}


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    """A small byte-level vocabulary, with RoBERTa's special tokens."""
    trained = Tokenizer(models.BPE())
    trained.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    trained.decoder = decoders.ByteLevel()
    specials = ["<s>", "<pad>", "</s>", "<mask>"]
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    text = ["the packet sailed for the islands with the mails, and the weather was fair"] * 2
    trained.train_from_iterator(text, trainers.BpeTrainer(special_tokens=specials, initial_alphabet=alphabet))
    path = tmp_path_factory.mktemp("tokenizer") / "tokenizer.json"
    trained.save(str(path))
    return path


@pytest.fixture(scope="module")
def strips(run, tokenizer, tmp_path_factory):
    """Makes short strips of a recipe, which end in padding of various lengths."""

    def make(name, patch_width=16):
        folder = tmp_path_factory.mktemp(name)
        recipe = yaml.safe_load(run("synth", "recipe", "show", name).stdout)
        recipe["strip"] |= {"width": 1024, "patch_width": patch_width}
        recipe["strip"]["tokens"] |= {"drawn": 40} | ({"following": 20} if name != "ptp" else {})
        (folder / "recipe.yaml").write_text(json.dumps(recipe))
        flags = ["--recipe", folder / "recipe.yaml", "--tokenizer", tokenizer, "--count", 30]
        run("synth", "generate", *flags, "--out", folder / "data")
        return folder / "data"

    return make


def test_a_stream_hides_where_its_tokenizer_is_and_the_trainer_finds_it(run, tokenizer, tmp_path):
    flags = ["--recipe", "ptp", "--tokenizer", tokenizer, "--count", 2, "--channels", 1]
    stream = run("synth", "generate", *flags, text=False).stdout
    assert bytes(tokenizer.parent) not in stream
    flags = ["--model", "ptp-tiny", "--steps", 1, "--batch", 1, "--out", tmp_path]
    run("trainer", "pretrain", *flags, input=stream, text=False)
    assert (tmp_path / "tokenizer.json").read_bytes() == tokenizer.read_bytes()


def batch_of(data, rows):
    table = pq.read_table(data / "train-00000.parquet").take([row["index"] for row in rows])
    images = [Image.open(io.BytesIO(image["bytes"])).convert("RGB") for image in table["image"].to_pylist()]
    batch = peers.labels_of(table.to_pydict()) | {"pixels": torch.tensor(np.stack(images))}
    assert batch["text_patches"].max() < 64, "the test should meet padding"
    return batch


def jolt(model):
    """Leaves no tensor at 0 or 1, where a mistake would not show."""
    torch.manual_seed(0)
    with torch.no_grad():
        for weight in model.parameters():
            weight.copy_(0.3 * weight + 0.1 * torch.randn_like(weight))
    return model


def publish(model, config, folder):
    """Writes a checkpoint as the authors' code would."""
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(config))
    save_file(model.state_dict(), folder / "model.safetensors", {"format": "pt"})
    return folder


def one_step(run, network, data, out, *flags):
    """Returns the loss, the rows and the gradients, by the trainer's names, of one step."""
    model = out.with_suffix(".yaml")
    model.write_text(json.dumps({"network": network, "pretrain": PLAN}))
    run("trainer", "pretrain", "--model", model, "--data", data, "--record-batches", "--out", out, *flags)
    state = load_file(out / "optimizer.safetensors")
    gradients = {name[6:]: 10 * moment for name, moment in state.items() if name.startswith("first.")}
    loss = json.loads((out / "metrics.jsonl").read_text())["loss"]
    return loss, json.loads((out / "batches.jsonl").read_text())["rows"], gradients


def assert_agree(loss, gradients, model, batch):
    theirs = model(batch)
    theirs.backward()
    assert loss == pytest.approx(theirs.item(), rel=1e-5)
    assert gradients.keys() == model.state_dict().keys()
    for name, weight in model.named_parameters():
        expected = torch.zeros_like(weight) if weight.grad is None else weight.grad
        assert (gradients[name] - expected).norm() <= 1e-4 * expected.norm() + 1e-7, name


def published_names(gradients):
    prefixes = {"vit": "encoder", "decoder": "mae_decoder", "text_decoder": "decoder"}
    parts = [(name.partition("."), tensor) for name, tensor in gradients.items()]
    return {prefixes.get(first, first) + dot + rest: tensor for (first, dot, rest), tensor in parts}


@pytest.mark.parametrize(
    ("backend", "changes", "flags"),
    [
        ("go", {}, []),
        ("xla", {}, []),
        ("go", {"embedding_layernorm": True, "patch_width": 32}, ["--masking", "uniform"]),
        ("go", {"text_loss": False}, ["--no-text-loss"]),
        ("go", {"patch_loss": False}, ["--no-patch-loss"]),
        ("go", {"patch_loss": False, "mask_ratio": 0}, ["--no-patch-loss", "--mask-ratio", 0]),
    ],
)
def test_ptp_loads_by_its_published_names_and_agrees(
    run, strips, tokenizer, tmp_path, backend, changes, flags
):
    width, vocabulary = changes.get("patch_width", 16), Tokenizer.from_file(str(tokenizer)).get_vocab_size()
    network, data = PTP | changes | {"vocab_size": vocabulary}, strips("ptp", width)
    model = jolt(peers.PTP(network, 0))
    text = {"num_layers": 2, "num_heads": 2, "d_ff": 48, "vocab_size": vocabulary}
    config = {
        "model_type": "ptp",
        "vision_config": network | {"patch_size": [16, width]},
        "text_config": text,
    }
    theirs = publish(model, config, tmp_path / "theirs")
    loss, rows, gradients = one_step(
        run, PTP, data, tmp_path / "run", "--init", theirs, *flags, *BACKENDS[backend]
    )

    batch = batch_of(data, rows) | {"noise": torch.zeros(len(rows), 1024 // width)}
    for i, row in enumerate(rows):
        batch["noise"][i, row.get("masked", [])] = 1
    assert_agree(loss, published_names(gradients), model, batch)
    assert load_file(tmp_path / "run/model.safetensors").keys() == model.state_dict().keys()


def test_the_text_only_comparison_agrees(run, strips, tokenizer, tmp_path):
    data = strips("ptp")
    one_step(run, PTP, data, tmp_path / "start", "--text-only")
    loss, rows, gradients = one_step(run, PTP, data, tmp_path / "run", "--init", tmp_path / "start")
    model = peers.PTP(
        PTP | {"text_only": True, "vocab_size": Tokenizer.from_file(str(tokenizer)).get_vocab_size()}, 0
    )
    model.load_state_dict(load_file(tmp_path / "start/model.safetensors"))
    assert_agree(loss, published_names(gradients), model, batch_of(data, rows))


@pytest.fixture(scope="module")
def screenshot(tokenizer, tmp_path_factory):
    """A screenshot model in PyTorch, and its checkpoint."""
    vocabulary = Tokenizer.from_file(str(tokenizer))
    ids = {
        "vocab_size": vocabulary.get_vocab_size() + 3,
        "begin": 0,
        "newline": vocabulary.encode("\n").ids[0],
    }
    model = jolt(peers.Screenshot(LLAMA | ids, 0))
    folder = publish(model, model.config.to_dict(), tmp_path_factory.mktemp("screenshot") / "theirs")
    (folder / "tokenizer.json").write_bytes(tokenizer.read_bytes())
    return model, folder


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_screenshot_model_agrees(run, strips, screenshot, tmp_path, backend):
    (model, theirs), data = screenshot, strips("screenshot-lm")
    loss, rows, gradients = one_step(run, LLAMA, data, tmp_path / "run", "--init", theirs, *BACKENDS[backend])
    model.zero_grad()
    assert_agree(loss, gradients, model, batch_of(data, rows))


def test_perplexity_in_three_contexts(run, strips, screenshot):
    (model, theirs), data = screenshot, strips("screenshot-lm")
    scores = json.loads(run("trainer", "eval", theirs, "--data", data).stdout)
    rows = pq.read_table(data / "train-00000.parquet").to_pylist()

    def perplexity(context):
        losses = []
        for row in rows:
            ids = torch.tensor([[0, *context(row), *row["tokens"]]])
            logits = LlamaForCausalLM.forward(model, ids).logits[0, -21:-1]
            losses.append(torch.nn.functional.cross_entropy(logits, ids[0, -20:]).item())
        return math.exp(np.mean(losses))

    assert scores["perplexity_text"] == pytest.approx(perplexity(lambda row: row["context_tokens"]), rel=1e-4)
    assert scores["perplexity_none"] == pytest.approx(perplexity(lambda row: []), rel=1e-4)
    assert len({scores["perplexity_" + context] for context in ("screenshot", "text", "none")}) == 3


def test_a_screenshot_is_continued_as_without_a_cache(run, strips, screenshot, tmp_path):
    model, theirs = screenshot
    row = pq.read_table(strips("screenshot-lm") / "train-00000.parquet").to_pylist()[0]
    (tmp_path / "line.png").write_bytes(row["image"]["bytes"])
    run(
        "trainer",
        "generate",
        theirs,
        tmp_path / "line.png",
        "--max-tokens",
        6,
        "--logits",
        tmp_path / "logits",
    )
    ours = load_file(tmp_path / "logits")["logits"]

    pixels = torch.tensor(np.array(Image.open(tmp_path / "line.png").convert("RGB")))[None]
    patches, image = peers.patches_of(pixels, 16)[0, : row["text_patches"]], model.config.vocab_size - 3
    after = [model.network["newline"], image + 1, *ours[:-1, :image].argmax(1).tolist()]
    embed = model.model.embed_tokens
    x = torch.cat(
        [embed(torch.tensor([0, image])), model.model.patch_projection(patches), embed(torch.tensor(after))]
    )
    positions = torch.tensor([[*range(2 + len(patches)), *range(514, 514 + len(after))]])
    mask = torch.ones_like(positions)
    logits = LlamaForCausalLM.forward(
        model, inputs_embeds=x[None], position_ids=positions, attention_mask=mask
    ).logits
    torch.testing.assert_close(ours, logits[0, -len(ours) :], atol=1e-4, rtol=0)


def assert_continues_alike(run, name, model, vocabulary, text, tmp_path):
    done = run(
        "trainer", "generate", name, "--text", text, "--max-tokens", 12, "--logits", tmp_path / "logits"
    )
    ours, ids = load_file(tmp_path / "logits")["logits"], torch.tensor([vocabulary.encode(text).ids])
    theirs = model.generate(
        ids, do_sample=False, max_new_tokens=12, output_logits=True, return_dict_in_generate=True
    )
    torch.testing.assert_close(ours, torch.cat(theirs.logits), atol=1e-3, rtol=0)
    assert done.stdout == vocabulary.decode(theirs.sequences[0, ids.shape[1] :].tolist()) + "\n"


def test_smollm2_gives_the_logits_and_text_of_transformers(run, hub_folder, tmp_path):
    folder = hub_folder(SMOL)
    model = LlamaForCausalLM.from_pretrained(folder, dtype=torch.float32)
    vocabulary = Tokenizer.from_file(str(folder / "tokenizer.json"))
    assert_continues_alike(
        run, SMOL, model, vocabulary, "The first newspaper in Jamaica was printed in", tmp_path
    )
    chat = "<|im_start|>user\nWhat is 2+2?<|im_end|>\n<|im_start|>assistant\nThe answer is"
    assert_continues_alike(run, SMOL, model, vocabulary, chat, tmp_path)  # which ends at its eos_token_id


def test_any_llama_is_a_start(run, strips, tokenizer, tmp_path):
    """In shards, with tied embeddings, heads of their own size and LLaMA 3's frequencies."""
    vocabulary = Tokenizer.from_file(str(tokenizer))
    rotary = {
        "rope_type": "llama3",
        "rope_theta": 500.0,
        "factor": 8.0,
        "original_max_position_embeddings": 32,
    }
    rotary |= {"low_freq_factor": 1.0, "high_freq_factor": 4.0}
    sizes = SIZES | {"vocab_size": vocabulary.get_vocab_size(), "head_dim": 24, "num_key_value_heads": 1}
    model = jolt(LlamaForCausalLM(LlamaConfig(**sizes, tie_word_embeddings=True, rope_parameters=rotary)))
    model.save_pretrained(tmp_path / "theirs", max_shard_size="30KB")
    vocabulary.save(str(tmp_path / "theirs/tokenizer.json"))
    assert_continues_alike(run, tmp_path / "theirs", model, vocabulary, "the packet sailed", tmp_path)

    data, start = strips("screenshot-lm"), ["--init", tmp_path / "theirs"]
    one_step(run, LLAMA, data, tmp_path / "run", *start)
    grown = load_file(tmp_path / "run/model.safetensors")["model.embed_tokens.weight"]
    torch.testing.assert_close(grown[:-3], model.model.embed_tokens.weight, atol=2e-3, rtol=0)

    one_step(run, LLAMA, data, tmp_path / "baseline", *start, "--text-only")
    baseline, report = LlamaForCausalLM.from_pretrained(tmp_path / "baseline", output_loading_info=True)
    assert not any(report.values())
    assert baseline.config.rope_parameters["rope_type"] == "llama3"
