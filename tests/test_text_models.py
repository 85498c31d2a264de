"""Text models against transformers: the same token ids, outputs and gradients. Also `scans ask`."""

import csv
import io
import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import torch
import transformers
from PIL import Image
from safetensors.torch import load_file
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoModelForQuestionAnswering as Answerer
from transformers import AutoModelForSequenceClassification as Classifier
from transformers import AutoTokenizer

ROOT = Path(__file__).resolve().parent.parent
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
PARAGRAPHS = [" ".join(p.split()) for p in (ROOT / "synth/corpus/sample.txt").read_text().split("\n\n")]
WORDS = [word for paragraph in PARAGRAPHS for word in paragraph.split() if word.isascii() and word.isalpha()]
FAMILIES = ["bert", "distilbert", "roberta"]
BUYERS = ["Anna Smith", "John Carter", "Mary Brown", "Peter Young"]


@pytest.fixture(scope="module")
def textmodel(tmp_path_factory):
    program = tmp_path_factory.mktemp("bin") / "textmodel"
    subprocess.run(["go", "build", "-ldflags=-s", "-o", program, "./tests/textmodel"], cwd=ROOT, check=True)
    return lambda *args, texts: json.loads(
        subprocess.check_output([program, *args], input=json.dumps(texts), text=True)
    )


@pytest.fixture(scope="module")
def minilm(hub_folder):
    return hub_folder(MINILM)


@pytest.fixture(scope="module")
def tiny(minilm, tmp_path_factory):
    """Gives the folder of a small model that transformers made, with no tensor left at 0 or 1."""
    pairs = ByteLevelBPETokenizer()
    pairs.train_from_iterator(PARAGRAPHS, 600, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"])
    model = json.loads(pairs.to_str())["model"]
    roberta = transformers.RobertaTokenizer(model["vocab"], [tuple(merge) for merge in model["merges"]])

    def make(family, head):
        tokenizer = roberta if family == "roberta" else AutoTokenizer.from_pretrained(minilm)
        sizes = {
            "hidden_size": 32,
            "num_hidden_layers": 2,
            "num_attention_heads": 2,
            "vocab_size": len(tokenizer),
        }
        sizes["hidden_dim" if family == "distilbert" else "intermediate_size"] = 48
        torch.manual_seed(0)
        network = head.from_config(transformers.AutoConfig.for_model(family, **sizes))
        with torch.no_grad():
            for weight in network.parameters():
                weight += 0.15 * torch.randn_like(weight)
        folder = tmp_path_factory.mktemp(family)
        network.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        return folder

    return make


@pytest.fixture(scope="module")
def data(run, tmp_path_factory):
    """Clean pairs of sentences, and lots with a question on who bought each."""
    folder, chance = tmp_path_factory.mktemp("data"), random.Random(0)

    def phrase():
        return " ".join(chance.choices(WORDS, k=chance.randint(2, 14)))

    (folder / "pairs").mkdir()
    (folder / "lots").mkdir()
    for split, count in {"train": 8, "dev": 6}.items():
        rows = "".join(f"{phrase()},{phrase()},{i % 2}\n" for i in range(count))
        (folder / f"pairs/{split}.csv").write_text("sentence1,sentence2,label\n" + rows)
        buyers = [BUYERS[i % len(BUYERS)] for i in range(count)]
        rows = "".join(f"{phrase()} sold to {name} for {phrase()},Who bought it?,{name}\n" for name in buyers)
        (folder / f"lots/{split}.csv").write_text("context,question,answer\n" + rows)
    run(
        "glueviz",
        "build",
        "--data",
        folder / "pairs",
        "--ocr",
        "--reader",
        "builtin",
        "--out",
        folder / "glue",
    )
    run("squadviz", "build", "--data", folder / "lots", "--out", folder / "squad")
    return folder


def predictions(run, model, dataset, out, *flags):
    scores = run("trainer", "eval", model, "--data", dataset, "--predictions", out, *flags).stdout
    return json.loads(scores), [json.loads(line) for line in out.read_text().splitlines()]


def load(head, folder):
    model, report = head.from_pretrained(folder, output_loading_info=True)
    assert not any(report.values()), report
    return model, AutoTokenizer.from_pretrained(folder)


def test_token_ids_are_those_of_transformers(textmodel, minilm):
    script = "import sys, huggingface_hub as h; print(h.hf_hub_download(sys.argv[1], 'tokenizer.json'))"
    unigram = subprocess.check_output(
        [sys.executable, "-c", script, "FacebookAI/xlm-roberta-base"], text=True
    )
    chance = random.Random(0)
    ranges = [(32, 127), (32, 33), (0, 0x3400), (0x4E00, 0x4E40), (0xFB00, 0xFFFF), (0x1F300, 0x1F400)]
    texts = ["".join(chr(chance.randrange(*chance.choice(ranges))) for _ in range(20)) for _ in range(2000)]
    texts += [*PARAGRAPHS, "", "Houſe ﬁne İ ǅ [SEP] <mask> a\0b  e\u0301\u0301 " + "a" * 120]
    for path in [minilm / "tokenizer.json", unigram.strip()]:
        theirs = transformers.PreTrainedTokenizerFast(tokenizer_file=str(path))
        assert textmodel("ids", path, texts=texts) == theirs(texts, padding=False, truncation=False).input_ids


def test_minilm_gives_the_vectors_of_sentence_transformers(textmodel, minilm):
    texts = ["", "sale of household furniture", "Zu verkaufen", PARAGRAPHS[0], " ".join(PARAGRAPHS[:9])]
    model, tokenizer = transformers.AutoModel.from_pretrained(minilm), AutoTokenizer.from_pretrained(minilm)
    assert len(tokenizer(texts[-1]).input_ids) > 256
    for text, ours in zip(texts, textmodel("embed", MINILM, texts=texts), strict=True):
        states = model(**tokenizer(text, truncation=True, max_length=256, return_tensors="pt"))[0][0]
        assert ours == pytest.approx(torch.nn.functional.normalize(states.mean(0), dim=0).tolist(), abs=1e-5)


@pytest.mark.parametrize(
    ("family", "device"), [(family, ["cpu"]) for family in FAMILIES] + [("bert", ["xla-cpu", "--devices", 2])]
)
def test_classes_and_gradients_agree(run, tiny, data, tmp_path, family, device):
    start, out, flags = tiny(family, Classifier), tmp_path / "run", ["--ocr-text", "--device", *device]
    _, rows = predictions(run, start, data / "glue", tmp_path / "rows.jsonl", "--split", "train", *flags)
    model, tokenizer = load(Classifier, start)
    batch = tokenizer(*zip(*(row["read"] for row in rows), strict=True), padding=True, return_tensors="pt")
    result = model(**batch, labels=torch.tensor([int(row["label"]) for row in rows]))
    assert (
        torch.tensor([row["probabilities"] for row in rows]) - result.logits.softmax(1)
    ).abs().max() < 1e-5

    flags += ["--steps", 1, "--batch", len(rows), "--dropout", 0]
    run("trainer", "finetune", "--init", start, "--data", data / "glue", "--out", out, *flags)
    model.get_input_embeddings().requires_grad_(False)
    result.loss.backward()
    torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
    state = load_file(out / "optimizer.safetensors")
    for name, weight in model.named_parameters():
        if weight.requires_grad:
            assert (state[f"first.{name}"] / 0.1 - weight.grad).norm() <= 1e-4 * weight.grad.norm() + 1e-7, (
                name
            )

    trained, own = load(Classifier, out)
    assert own("Houses, Lots")["input_ids"] == tokenizer("Houses, Lots")["input_ids"]
    assert torch.equal(trained.get_input_embeddings().weight, model.get_input_embeddings().weight)
    assert not torch.equal(trained(**batch).logits, result.logits)


def test_a_classifier_goes_on_at_half_the_rate(run, tiny, data, tmp_path):
    def rate(head, *flags):
        out = tmp_path / f"{head.__name__}{len(flags)}"
        flags = ["--data", data / "glue", "--ocr-text", "--steps", 1, "--out", out, *flags]
        run("trainer", "finetune", "--init", tiny("bert", head), *flags)
        return json.loads((out / "metrics.jsonl").read_text().splitlines()[0])["learning_rate"]

    assert rate(transformers.AutoModel) == pytest.approx(1e-4)
    assert rate(Classifier) == pytest.approx(5e-5)
    assert rate(Classifier, "--learning-rate", 1e-4) == pytest.approx(1e-4)


@pytest.mark.parametrize("family", FAMILIES)
def test_answers_agree(run, tiny, data, tmp_path, family):
    folder = tiny(family, Answerer)
    model, tokenizer = load(Answerer, folder)
    for row in predictions(run, folder, data / "squad", tmp_path / "rows.jsonl")[1]:
        batch = tokenizer(*row["read"], return_tensors="pt")
        places = [0] + [place for place, text in enumerate(batch.sequence_ids()) if text == 1]
        starts, ends = (logits[0, places].softmax(0)[1:] for logits in model(**batch)[:2])
        assert row["confidence"] == pytest.approx(starts.outer(ends).triu().tril(29).max().item(), rel=1e-4)


def test_the_sentences_come_from_the_pixels(run, tiny, data, tmp_path):
    _, rows = predictions(run, tiny("bert", Classifier), data / "glue", tmp_path / "rows.jsonl")
    truth = pq.read_table(data / "glue/validation-00000.parquet").to_pylist()
    same = [row["read"] == [own["sentence1"], own["sentence2"]] for row, own in zip(rows, truth, strict=True)]
    assert sum(same) >= len(same) - 1, rows


@pytest.fixture(scope="module")
def answerer(run, tiny, data):
    flags = ["--data", data / "squad", "--out", data / "run", "--batch", 8, "--learning-rate", 3e-3]
    run("trainer", "finetune", "--init", tiny("bert", Answerer), "--steps", 40, *flags)
    refusal = run("trainer", "finetune", "--steps", 80, "--reader", "tesseract", *flags, status=1).stderr
    assert "learnt from another reading" in refusal
    run("trainer", "finetune", "--steps", 120, *flags)
    return data / "run"


def test_a_model_learns_to_mark_the_patches_of_answers(run, answerer, data, tmp_path):
    scores, rows = predictions(run, answerer, data / "squad", tmp_path / "rows.jsonl", "--split", "train")
    assert [row["answer"] for row in rows] == BUYERS * 2
    assert scores["patch_accuracy"] > 0.7
    load(Answerer, answerer)


def test_ask_writes_a_table_and_pictures_and_resumes(run, answerer, data, tmp_path):
    rows = pq.read_table(data / "squad/train-00000.parquet").to_pylist()[:3]
    (tmp_path / "lots").mkdir()
    for number, row in enumerate(rows):
        image = Image.open(io.BytesIO(row["image"]["bytes"]))
        image.paste("white", (0, 0, image.width, row["strip_height"]))
        image.save(tmp_path / f"lots/{number}.png")
    (tmp_path / "lots/torn.png").write_bytes(b"\x89PNG")
    command = ["scans", "ask", "lots", "--model", answerer, "--out", "answers"]
    asked = ["--question", "Who bought it?", "--question", "=Who, then?"]
    assert "set aside torn.png" in run(*command, *asked, cwd=tmp_path, status=3).stderr
    table = (tmp_path / "answers/answers.csv").read_text()
    found = list(csv.DictReader(table.splitlines()))
    assert [row["question"] for row in found] == ["Who bought it?", "'=Who, then?"] * 3
    for number, (ours, row) in enumerate(zip(found[::2], rows, strict=True)):
        assert (ours["file"], ours["page"], ours["answer"]) == (f"lots/{number}.png", "1", row["answer"])
        for edge, pick in {"x0": min, "y0": min, "x1": max, "y1": max}.items():
            assert int(ours[edge]) == pytest.approx(pick(box[edge] for box in row["answer_boxes"]), abs=8)
        colours = Image.open(tmp_path / "answers" / ours["picture"]).convert("RGB").getcolors(1 << 16)
        assert any(red - blue > 60 for _, (red, _, blue) in colours), "the answer is not marked"

    assert "kept from an earlier run: 3" in run(*command, *asked, cwd=tmp_path, status=3).stderr
    assert "--overwrite" in run(*command, "--question", "Who?", cwd=tmp_path, status=3).stderr
    assert (tmp_path / "answers/answers.csv").read_text() == table


def test_mistakes_are_named(run, tiny, data, tmp_path):
    classifier, glue = tiny("bert", Classifier), ["--data", data / "glue"]
    ask = ["scans", "ask", data / "glue", "--question", "Who?", "--out", tmp_path / "out"]
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "cache")}
    assert "hf download deepset/tinyroberta-squad2" in run(*ask, env=offline, status=1).stderr
    shutil.copytree(classifier, tmp_path / "bare", ignore=shutil.ignore_patterns("tokenizer*", "vocab.txt"))
    for command, message in [
        ([*ask, "--model", classifier], "not for answering questions"),
        (["trainer", "eval", tmp_path / "bare", *glue], "tokenizer.json"),
        (["trainer", "eval", classifier, "--data", data / "squad"], "not for answering questions"),
        (["trainer", "pretrain", "--init", classifier, *glue, "--out", tmp_path / "a"], "trainer finetune"),
        (["trainer", "finetune", "--model", "bert", *glue, "--out", tmp_path / "b"], "give --init"),
        (
            ["trainer", "finetune", "--model", "phd-tiny", *glue, "--ocr-text", "-o", tmp_path / "c"],
            "a text model",
        ),
        (["trainer", "embed", classifier, *glue, "--out", tmp_path / "d"], "is a text model"),
    ]:
        assert message in run(*command, status=1).stderr
