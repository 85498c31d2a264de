"""Holds the tokenizer to Python's `tokenizers`, and strips to it and to Tesseract."""

import difflib
import hashlib
import io
import json
import random
import re
import subprocess
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from PIL import Image
from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, trainers

from bench.references import tesseract

ROOT = Path(__file__).resolve().parent.parent
ROBERTA, SMOLLM = "FacebookAI/roberta-base", "HuggingFaceTB/SmolLM2-135M-Instruct"
PREFIX = "Beginning of the sequence: "
LLAMA3 = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
AWKWARD = [
    *" \t\r\n\x00\x04\x1c\x85\xa0\u2003\u3000\u200d\u0301▁'.<é中٣½😀\U000e0067",
    *["  ", "'s", "'LL", "'re", "the", "A", "12345", "<s>", "</s>", "<mask>", "<unk>", "<|im_end|>", "aaaaa"],
]


@pytest.fixture(scope="module")
def tokenize(tmp_path_factory):
    """Gives what Foxing's tokenizer makes of some texts, and Python's tokenizer from the same file."""
    program = tmp_path_factory.mktemp("bin") / "tokenize"
    subprocess.run(["go", "build", "-o", program, "./tests/tokenize"], cwd=ROOT, check=True)

    def run_both(name, texts=()):
        done = subprocess.run([program, name], input=json.dumps(texts), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        ours = json.loads(done.stdout)
        return ours, Tokenizer.from_str(ours["file"])

    return run_both


@pytest.fixture(scope="module")
def paragraphs(shared_data):
    """Every paragraph of the shared texts, with its own line ends."""
    found = []
    for path in sorted(shared_data("text").rglob("*.txt")):
        text = path.read_bytes().decode("latin1" if path.stem.endswith("-8") else "utf-8")
        found += re.split(r"\r?\n\r?\n" if path.parent.name == "gutenberg" else r"\n", text)
    assert len(found) > 10_000
    return found


@pytest.fixture(scope="module")
def awkward():
    chance = random.Random(0)
    return ["".join(chance.choices(AWKWARD, k=chance.randrange(12))) for _ in range(5000)]


def train_llama(texts, across_words=False):
    """Lays a vocabulary out as LLaMA's file does. Rare characters are left to the byte tokens."""
    tokenizer = Tokenizer(models.BPE(unk_token="<unk>", fuse_unk=True, byte_fallback=True))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(split=not across_words)
    reserved = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
    trainer = trainers.BpeTrainer(vocab_size=4000, special_tokens=reserved, limit_alphabet=200)
    tokenizer.train_from_iterator(texts, trainer)
    layout = json.loads(tokenizer.to_str())
    layout["added_tokens"], layout["pre_tokenizer"] = layout["added_tokens"][:3], None
    tokenizer = Tokenizer.from_str(json.dumps(layout))
    tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    steps = [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", 1)]
    tokenizer.decoder = decoders.Sequence(steps)
    return tokenizer


@pytest.fixture(scope="module")
def llama(paragraphs, tmp_path_factory):
    path = tmp_path_factory.mktemp("llama") / "tokenizer.json"
    train_llama(paragraphs[::5]).save(str(path))
    return path


def compare(tokenize, name, texts, decoding=True):
    ours, python = tokenize(name, texts)
    assert ours["size"] == python.get_vocab_size()
    theirs = [encoding.ids for encoding in python.encode_batch_fast(texts, add_special_tokens=False)]
    for text, our_ids, their_ids in zip(texts, ours["ids"], theirs, strict=True):
        assert our_ids == their_ids, text
    if decoding:
        for our_text, text in zip(ours["decoded"], python.decode_batch(theirs, False), strict=True):
            assert our_text == text or "\ufffd" in text  # a broken character may get more than one mark
    return theirs


@pytest.mark.parametrize("name", [ROBERTA, SMOLLM])
def test_byte_level_ids_equal_pythons(tokenize, name, paragraphs, awkward):
    compare(tokenize, name, paragraphs + awkward)


def test_llama_ids_equal_pythons(tokenize, llama, paragraphs, awkward):
    ids = compare(tokenize, llama.parent, paragraphs + awkward)
    assert sum(3 <= id_ < 259 for text in ids for id_ in text) > 10_000  # the fallback was used


@pytest.mark.parametrize(
    "form", ["first", "always", "never", "across words", "no fallback", "normalised", "llama 3", "qwen"]
)
def test_other_forms_equal_pythons(tokenize, form, llama, paragraphs, awkward, tmp_path):
    tokenizer = Tokenizer.from_file(str(llama))
    if form == "across words":
        tokenizer = train_llama(paragraphs[::100], across_words=True)
    elif form == "no fallback":
        tokenizer.model.byte_fallback = False
    elif form == "normalised":
        tokenizer.add_special_tokens([AddedToken("<mask>", normalized=True, rstrip=True)])
    elif form in ("llama 3", "qwen"):
        _, tokenizer = tokenize(SMOLLM)
        pattern = LLAMA3
        if form == "qwen":
            tokenizer.normalizer, pattern = normalizers.NFC(), LLAMA3.replace("{1,3}", "")
        tokenizer.model.ignore_merges = form == "llama 3"
        bytewise = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
        split = pre_tokenizers.Split(Regex(pattern), "isolated")
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([split, bytewise])
    else:
        tokenizer.normalizer = normalizers.Sequence([])
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme=form, split=form == "always")
    tokenizer.save(str(tmp_path / "t.json"))
    compare(tokenize, tmp_path / "t.json", paragraphs[::40] + awkward, decoding=False)


@pytest.fixture
def generate(run, shared_data, tmp_path):
    """Gives the rows and the settings of 200 strips of a novel."""

    def make(*flags):
        book, out = shared_data("text/gutenberg/84-0.txt"), tmp_path / "strips"
        run("synth", "generate", "--text", book, "-n", 200, "--channels", 1, "--out", out, *flags)
        manifest = json.loads((out / ".foxing/manifest.json").read_text())
        assert manifest["kind"] == "text strips"
        return pq.read_table(out / "train-00000.parquet").to_pylist(), manifest["settings"]

    return make


def pixels(row):
    return np.asarray(Image.open(io.BytesIO(row["image"]["bytes"])).convert("L"))


def assert_ends_in_a_black_patch(row, patch):
    image, end = pixels(row), row["text_patches"] * patch
    assert image[:, end - patch : end].max() == 0
    assert (image[:, end:] == 255).all()
    assert image[:, end - 2 * patch - 2 : end - patch].min() < 255


@pytest.mark.parametrize(("patch", "width"), [(16, 8176), (32, 8160), (64, 8128)])
def test_ptp_draws_its_masked_tokens(generate, tokenize, patch, width):
    rows, settings = generate("--recipe", "ptp", "--patch-width", patch)
    ours, python = tokenize(ROBERTA)
    assert settings["tokenizer_sha256"] == hashlib.sha256(ours["file"].encode()).hexdigest()
    wanted = {"patch_width": patch, "vocabulary": 50265, "begin_id": 0, "pad_id": 1, "mask_id": 50264}
    assert wanted.items() <= settings.items()
    for row in rows:
        assert pixels(row).shape == (16, width)
        assert_ends_in_a_black_patch(row, patch)
        shown = python.decode(row["input_tokens"], skip_special_tokens=False).replace("\n", "//")
        assert row["text"] == PREFIX + shown.strip() or "\ufffd" in shown
        pattern = "".join("(\\d+,)+" if id_ == 50264 else f"{id_}," for id_ in row["input_tokens"])
        assert re.fullmatch(pattern, "".join(f"{id_}," for id_ in row["tokens"]))
    kept = sum(id_ != 50264 for row in rows for id_ in row["input_tokens"])
    assert kept / sum(len(row["tokens"]) for row in rows) == pytest.approx(0.75, abs=0.01)
    assert max(len(row["tokens"]) for row in rows) == 256


@pytest.mark.parametrize("own", [False, True])
def test_screenshot_lm_goes_on_where_the_strip_ends(generate, tokenize, llama, own):
    rows, settings = generate("--recipe", "screenshot-lm", *(["--tokenizer", llama] if own else []))
    _, python = tokenize(llama if own else settings["tokenizer"])
    for row in rows:
        assert len(row["tokens"]) == 256 >= len(row["context_tokens"])
        assert row["text"] == python.decode(row["context_tokens"]).replace("\n", "//").strip()
        ids = row["context_tokens"] + row["tokens"]
        assert python.encode(python.decode(ids), add_special_tokens=False).ids[:-8] == ids[:-8]
        assert np.flatnonzero(pixels(row).min(axis=0) < 255)[-1] // 16 + 1 == row["text_patches"]


@pytest.mark.parametrize("recipe", ["pixel", "ptp"])
def test_tesseract_reads_the_text(generate, recipe):
    rows, _ = generate("--recipe", recipe)
    for row in rows[:2]:
        assert_ends_in_a_black_patch(row, 16)
        line = np.pad(pixels(row)[:, : (row["text_patches"] - 1) * 16], 8, constant_values=255)
        enlarged = Image.fromarray(line).resize((3 * line.shape[1], 96), Image.LANCZOS)
        read = tesseract.read([enlarged], tesseract.LINE)[0].strip()
        assert difflib.SequenceMatcher(None, row["text"], read, autojunk=False).ratio() > 0.98
        assert read[-3:] == row["text"][-3:]


@pytest.mark.parametrize(
    ("task", "flags", "width", "black"),
    [("rte", [], 8192, 1), ("mrpc", [], 4096, 1), ("mrpc", ["--recipe", "pixel"], 4096, 2)],
)
def test_glue_on_strips(run, shared_data, tmp_path, task, flags, width, black):
    data = shared_data("glue") / task.upper()
    run("glueviz", "build", "--task", task, "--data", data, "--render", "strip", *flags, "--out", tmp_path)
    for row in pq.read_table(next(tmp_path.glob("validation-*"))).slice(0, 100).to_pylist():
        assert pixels(row).shape == (16, width)
        assert_ends_in_a_black_patch(row, 16)
        assert (pixels(row).reshape(16, -1, 16).max(axis=(0, 2)) == 0).sum() == black
        assert not row["truncated"] or len(row["sentence1"] + row["sentence2"]) > width / 8


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (["--text-mask", "0.1"], 2, "strip recipe"),
        (["--recipe", "pixel", "--tokenizer", "x"], 2, "has no tokens"),
        (["--recipe", "ptp", "--text-mask", "25"], 2, "from 0 to 1"),
        (["--recipe", "ptp", "--patch-width", "20"], 2, "16, 32 or 64"),
        (["--recipe", "screenshot-lm", "--text-mask", "0.1"], 2, "masked only where"),
        (["--recipe", "ptp", "--tokenizer", "./absent.json"], 1, "absent.json: no such file"),
    ],
)
def test_wrong_flags_are_explained(run, tmp_path, flags, status, message):
    assert message in run("synth", "generate", *flags, "--out", tmp_path / "out", status=status).stderr
    assert not (tmp_path / "out").exists()
