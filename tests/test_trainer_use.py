"""Fine-tuning, evaluation, and the commands that put a model to use."""

import csv
import html
import io
import json
import os
import random
import re
import shutil
import subprocess

import numpy as np
import pyarrow.parquet as pq
import pytest
import torch
from PIL import Image
from safetensors.torch import load_file
from sklearn.metrics import accuracy_score, matthews_corrcoef
from transformers import ViTImageProcessorPil, ViTMAEConfig, ViTMAEForPreTraining, ViTMAEModel

SIZES = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}
SIZES |= {"decoder_" + key: value for key, value in SIZES.items()}
NETWORK = SIZES | {"norm_pix_loss": True, "image_mean": [0.875] * 3, "image_std": [0.25] * 3}
TEXT = {
    "model_type": "ptp",
    "text_num_hidden_layers": 1,
    "text_num_attention_heads": 2,
    "text_intermediate_size": 32,
}
PLAN = {"steps": 60, "batch": 8, "learning_rate": 0.005, "save_every": 20, "validation_rows": 40}
BAR = "\N{BLACK SQUARE}" * 4  # an answer that a very small model can learn to find in seconds
HOSTILE = '"><img src=x onerror=document.title=1>&amp;<script>document.title=2<\\script>'


def model_file(folder, network=NETWORK):
    plans = dict.fromkeys(("pretrain", "classify", "answer"), PLAN) | {"answer_again": PLAN | {"steps": 2}}
    (folder / "model.yaml").write_text(json.dumps({"network": network} | plans))
    return folder / "model.yaml"


def write_tables(folder, make_row):
    rng = random.Random(0)
    for split, count in {"train": 300, "dev": 40, "test": 40}.items():
        rows = [make_row(rng) for _ in range(count)]
        with (folder / f"{split}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
    return sorted(folder.glob("*.csv"))


def words(rng, letters, count):
    return ["".join(rng.choices(letters, k=rng.randint(2, 6))) for _ in range(count)]


def letter_case(rng):
    label = rng.choice(["lower", "upper"])
    return {"text": " ".join(words(rng, "aceos" if label == "lower" else "HMNEB", 6)), "label": label}


def hidden_bar(rng):
    text = words(rng, "aceos", 14)
    text.insert(rng.randrange(len(text)), BAR)
    return {"context": " ".join(text), "question": "Where?", "answer": BAR}


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def image_of(row):
    return Image.open(io.BytesIO(row["image"]["bytes"])).convert("RGB")


@pytest.fixture(scope="module")
def work(run, tmp_path_factory):
    """Pages, a pretrained model, and that model fine-tuned for two tasks."""
    folder = tmp_path_factory.mktemp("use")
    model = model_file(folder)
    run("synth", "generate", "--recipe", "clean", "--count", 11, "--out", folder / "pages")
    run(
        "trainer",
        "pretrain",
        "--model",
        model,
        "--data",
        folder / "pages",
        "--steps",
        2,
        "--out",
        folder / "pretrained",
    )
    for task, builder, make_row in (("case", "glueviz", letter_case), ("bar", "squadviz", hidden_bar)):
        (folder / task).mkdir()
        run(
            builder,
            "build",
            "--data",
            *write_tables(folder / task, make_row),
            "--out",
            folder / task / "data",
        )
        flags = ["--model", model, "--init", folder / "pretrained", "--data", folder / task / "data"]
        run("trainer", "finetune", *flags, "--out", folder / task / "run")
    return folder


def evaluate(run, folder, *flags):
    return json.loads(run("trainer", "eval", folder / "run", "--data", folder / "data", *flags).stdout)


def test_a_classifier_learns_and_its_scores_follow_from_its_predictions(run, work, tmp_path):
    scores = evaluate(
        run, work / "case", "--split", "test", "--predictions", tmp_path / "rows.jsonl", "--batch", 7
    )
    labels, predictions = zip(
        *((row["label"], row["prediction"]) for row in lines(tmp_path / "rows.jsonl")), strict=True
    )
    assert scores["accuracy"] == accuracy_score(labels, predictions) >= 0.9
    assert scores["matthews_correlation"] == pytest.approx(matthews_corrcoef(labels, predictions))
    assert list(labels) == pq.read_table(work / "case/data/test-00000.parquet")["label"].to_pylist()


def test_the_best_model_is_kept_and_a_run_stops_early(run, work, tmp_path):
    shutil.copytree(work / "case", tmp_path / "case")
    flags = ["--model", work / "model.yaml", "--data", tmp_path / "case/data", "--out", tmp_path / "case/run"]
    done = run(
        "trainer",
        "finetune",
        *flags,
        "--steps",
        500,
        "--learning-rate",
        3,
        "--save-every",
        2,
        "--patience",
        2,
    )
    validations = [line for line in lines(tmp_path / "case/run/metrics.jsonl") if "validation_score" in line]
    best = max(validations, key=lambda line: (line["validation_score"], -line["validation_loss"]))
    assert "stopping early" in done.stderr
    assert best["step"] < validations[-1]["step"] < 500
    assert evaluate(run, tmp_path / "case")["loss"] == pytest.approx(best["validation_loss"], rel=1e-4)


@pytest.mark.parametrize("flags", [[], ["--s2s"]])
def test_ptp_learns_a_task_on_strips(run, work, tmp_path, flags):
    tables = sorted((work / "case").glob("*.csv"))
    run(
        "glueviz",
        "build",
        "--data",
        *tables,
        "--render",
        "strip",
        "--strip-width",
        512,
        "--out",
        tmp_path / "data",
    )
    model = ["--model", model_file(tmp_path, NETWORK | TEXT), "--tokenizer", "FacebookAI/roberta-base"]
    run(
        "trainer",
        "finetune",
        *model,
        "--data",
        tmp_path / "data",
        "--steps",
        120,
        "--out",
        tmp_path / "run",
        *flags,
    )
    assert evaluate(run, tmp_path, "--split", "test")["accuracy"] >= 0.9


@pytest.mark.parametrize(
    ("task", "name", "pattern"), [("rte", "RTE", "(not_)?entailment"), ("stsb", "STS-B", r"[0-5]\.\d{3}")]
)
def test_submission_files(run, work, tmp_path, task, name, pattern):
    label = ["entailment", "not_entailment"] if task == "rte" else [1.2, 4.8]
    header = "index\tsentence1\tsentence2"
    (tmp_path / "train.tsv").write_text(
        header + "\tlabel\n" + "".join(f"{i}\ta\tb\t{label[i % 2]}\n" for i in range(20))
    )
    (tmp_path / "test.tsv").write_text(header + "\n" + "".join(f"{i}\tc\td\n" for i in range(5)))
    run("glueviz", "build", "--task", task, "--data", *tmp_path.glob("*.tsv"), "--out", tmp_path / "data")
    flags = ["--model", work / "model.yaml", "--data", tmp_path / "data", "--steps", 2]
    run("trainer", "finetune", *flags, "--out", tmp_path / "run")
    evaluate(run, tmp_path, "--submission", tmp_path / "submission")
    rows = "".join(f"{i}\t{pattern}\n" for i in range(5))
    assert re.fullmatch("index\tprediction\n" + rows, (tmp_path / f"submission/{name}.tsv").read_text())


def test_an_mnli_submission_has_the_diagnostic_set_and_every_row(run, work, tmp_path):
    classes = ["entailment", "neutral", "contradiction"]
    header = "index\tsentence1\tsentence2"
    rows = "".join(f"{i}\ta{i}\tb{i}\t{classes[i % 3]}\n" for i in range(12))
    tables = {"MNLI/train.tsv": f"{header}\tgold_label\n{rows}"}
    sizes = {"MNLI/test_matched.tsv": 3, "MNLI/test_mismatched.tsv": 4, "diagnostic/diagnostic.tsv": 5}
    for name, size in sizes.items():  # the last row of each lacks a column, and is set aside
        rows = "".join(f"{i}\tc\td\n" for i in range(size - 1))
        tables[name] = f"{header}\n{rows}{size - 1}\tc\n"
    for name, table in tables.items():
        (tmp_path / "glue" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "glue" / name).write_text(table)
    run("glueviz", "build", "--task", "mnli", "--data", "glue", "--out", "data", cwd=tmp_path, status=3)
    flags = ["--model", work / "model.yaml", "--data", tmp_path / "data", "--steps", 1]
    run("trainer", "finetune", *flags, "--out", tmp_path / "run")
    evaluate(run, tmp_path, "--submission", tmp_path / "submission")
    for name, size in zip(["MNLI-m", "MNLI-mm", "AX"], sizes.values(), strict=True):
        rows = "".join(f"{i}\t({'|'.join(classes)})\n" for i in range(size))
        assert re.fullmatch("index\tprediction\n" + rows, (tmp_path / f"submission/{name}.tsv").read_text())


def test_answers_are_found_in_datasets_and_on_tall_scans(run, work, tmp_path):
    scores = evaluate(run, work / "bar", "--split", "test")
    assert min(scores["one_overlap"], scores["per_question"]["one_overlap"]) >= 0.8

    # A context, twice as large, far down a scan.
    row = pq.read_table(work / "bar/data/test-00000.parquet").to_pylist()[0]
    context = image_of(row).crop((0, row["strip_height"], 368, 120))
    scan = Image.new("L", (736, 2400), 255)
    scan.paste(context.resize((736, 2 * context.height), Image.LANCZOS), (0, 1700))
    (tmp_path / "scans/1789").mkdir(parents=True)
    scan.save(tmp_path / "scans/1789/advert, torn.png")
    Image.new("L", (500, 100), 255).save(tmp_path / "scans/blank.png")
    (tmp_path / "scans/broken.png").write_bytes(b"not an image")
    flags = ["--question", "Where?", "--out", tmp_path / "answers"]
    assert (
        "broken.png"
        in run("trainer", "answer", work / "bar/run", tmp_path / "scans", *flags, status=3).stderr
    )

    with (tmp_path / "answers/answers.csv").open() as file:
        found, *_, blank = csv.DictReader(file)
    box = row["answer_boxes"][0]
    x, y = box["x0"] + box["x1"], 1700 + box["y0"] + box["y1"] - 2 * row["strip_height"]
    assert int(found["x0"]) <= x <= int(found["x1"])
    assert int(found["y0"]) <= y <= int(found["y1"]) < int(found["y0"]) + 100
    assert (blank["has_answer"], blank["x0"]) == ("false", "")
    saliency = Image.open(tmp_path / "answers/1789/advert, torn.answer.png").convert("RGB")
    assert saliency.size == scan.size
    red, _, blue = saliency.getpixel((x, y))
    assert red > blue + 40


def test_answering_is_chained_with_its_head(run, work, tmp_path):
    flags = ["--model", work / "model.yaml", "--init", work / "bar/run", "--data", work / "bar/data"]
    run("trainer", "finetune", *flags, "--learning-rate", 1e-5, "--out", tmp_path / "run")
    last = lines(tmp_path / "run/metrics.jsonl")[-1]
    assert last["step"] == 2
    assert last["validation_one_overlap"] >= 0.8


def test_the_wrong_head_is_refused(run, work, tmp_path):
    image_of(pq.read_table(work / "pages/train-00000.parquet").to_pylist()[0]).save(
        page := tmp_path / "page.png"
    )
    for flags, reason in [
        (["eval", work / "case/run", "--data", work / "bar/data"], "not for answering questions"),
        (["eval", work / "pretrained", "--data", work / "case/data"], "trainer finetune"),
        (["answer", work / "case/run", page, "--question", "Who?", "--out", tmp_path], "for classifying"),
        (["complete", work / "bar/run", page, "--out", tmp_path / "sheet.png"], "trainer pretrain"),
        (["generate", work / "pretrained", "--text", "The"], "only screenshot-lm"),
        (
            ["finetune", "--init", work / "pretrained", "--data", work / "pages", "--out", tmp_path / "run"],
            "no labels",
        ),
    ]:
        assert reason in run("trainer", *flags, status=1).stderr


def test_a_word_is_hidden_where_it_is(run, work, tmp_path):
    row = pq.read_table(work / "pages/train-00000.parquet").to_pylist()[0]
    word = max(row["words"][10:-10], key=lambda word: word["text"].isalpha() * len(word["text"]))
    image_of(row).save(tmp_path / "page.png")
    box = ",".join(str(word[key]) for key in ("x0", "y0", "x1", "y1"))
    for flags in (["--word", word["text"]], ["--box", box]):
        run(
            "trainer",
            "complete",
            work / "pretrained",
            tmp_path / "page.png",
            *flags,
            "--out",
            tmp_path / "sheet.png",
        )
        sheet = np.array(Image.open(tmp_path / "sheet.png").convert("RGB"))
        changed = (sheet[8:376, 8:376] != sheet[8:376, 384:752]).any(axis=2)
        assert changed[word["y0"] + 1 : word["y1"] - 1, word["x0"] + 1 : word["x1"] - 1].all()
        assert changed.mean() < 0.05


def embeddings(folder):
    return np.array(pq.read_table(folder, columns=["embedding"])["embedding"].to_pylist(), np.float32)


def expected_embeddings(folder, data, processor):
    pages = [image_of(row) for row in pq.read_table(data / "train-00000.parquet").to_pylist()]
    pixels = torch.tensor(np.stack(pages)).permute(0, 3, 1, 2) / 255
    if processor:
        pixels = ViTImageProcessorPil.from_pretrained(folder, do_resize=False)(
            pages, return_tensors="pt"
        ).pixel_values
    with torch.no_grad():
        states = ViTMAEModel.from_pretrained(folder, mask_ratio=0.0)(pixels, interpolate_pos_encoding=True)
    return states.last_hidden_state[:, 1:].mean(1).numpy()


def test_embeddings_equal_transformers_at_any_batch_size(run, work, tmp_path):
    expected = expected_embeddings(work / "pretrained", work / "pages", processor=True)
    for flags in (["--batch", 1], ["--batch", 4], ["--batch", 4, "--device", "xla-cpu"]):
        out = tmp_path / str(len(list(tmp_path.iterdir())))
        run("trainer", "embed", work / "pretrained", "--data", work / "pages", *flags, "--out", out)
        np.testing.assert_allclose(embeddings(out), expected, atol=1e-5)


def test_vit_mae_base_loads_by_name_with_its_positions_interpolated(run, hub_folder, tmp_path):
    run("synth", "generate", "--count", 1, "--out", tmp_path / "pages")
    folder = hub_folder("facebook/vit-mae-base")
    run(
        "trainer", "embed", "facebook/vit-mae-base", "--data", tmp_path / "pages", "--out", tmp_path / "index"
    )
    expected = expected_embeddings(folder, tmp_path / "pages", processor=True)
    np.testing.assert_allclose(embeddings(tmp_path / "index"), expected, atol=1e-4)


def test_a_checkpoint_in_pixels_layout_loads(run, work, tmp_path):
    """As Team-PIXEL/pixel-base is published: a pickle, and the size of a strip in its configuration."""
    model = ViTMAEForPreTraining(ViTMAEConfig(**SIZES, image_size=368))
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.1)
    model.save_pretrained(tmp_path / "theirs")
    expected = expected_embeddings(tmp_path / "theirs", work / "pages", processor=False)
    tensors = load_file(tmp_path / "theirs/model.safetensors")
    (pixel := tmp_path / "pixel").mkdir()
    torch.save(
        {k.replace("_encoder.layer", "_layers"): t for k, t in tensors.items()}, pixel / "pytorch_model.bin"
    )
    (pixel / "config.json").write_text(json.dumps(SIZES | {"model_type": "pixel", "image_size": [16, 8464]}))
    run("trainer", "embed", pixel, "--data", work / "pages", "--out", tmp_path / "index")
    np.testing.assert_allclose(embeddings(tmp_path / "index"), expected, atol=1e-5)
    run("synth", "generate", "--recipe", "pixel", "--count", 3, "--out", tmp_path / "strips")
    assert json.loads(run("trainer", "eval", pixel, "--data", tmp_path / "strips").stdout)["loss"] > 0


@pytest.fixture(scope="module")
def index(run, work, tmp_path_factory):
    """An index of the crops of two tall pages, one of which has a hostile name."""
    folder = tmp_path_factory.mktemp("index")
    pages = ["--recipe", "clean", "--page-size", "400x1500", "--count", 2, "--export", "page"]
    run("synth", "generate", *pages, "--out", folder / "made")
    for path in (folder / "made/train-00000").glob("*1.*"):
        path.rename(path.with_stem(HOSTILE))
    run("scans", "crop", folder / "made/train-00000", "--validation", 0, "--out", folder / "crops")
    run("trainer", "embed", work / "pretrained", "--data", folder / "crops", "--out", folder / "index")
    return folder


def test_search_returns_what_numpy_does(run, index, tmp_path):
    crops, vectors = (
        pq.read_table(index / "crops/train-00000.parquet").to_pylist(),
        embeddings(index / "index"),
    )
    image_of(crops[3]).save(tmp_path / "query.png")
    units = vectors / np.linalg.norm(vectors.astype(np.float64), axis=1, keepdims=True)
    cosines = units @ units[3]

    def search(folder, *flags):
        found = run("trainer", "search", folder, "--like", tmp_path / "query.png", *flags).stdout
        return [json.loads(line) for line in found.splitlines()]

    shutil.copytree(index / "index", tmp_path / "rewritten")  # compressed, as pyarrow writes it
    pq.write_table(pq.read_table(index / "index"), tmp_path / "rewritten/embeddings-00000.parquet")
    for folder in (index / "index", tmp_path / "rewritten"):
        hits = search(folder, "--separate", "--top", 6)
        assert [hit["index"] for hit in hits] == [crops[i]["index"] for i in np.argsort(-cosines)[:6]]
        np.testing.assert_allclose([hit["score"] for hit in hits], np.sort(cosines)[::-1][:6], atol=1e-6)

    hits = search(index / "index", "--top", 100, "--out", tmp_path / "hits.png")
    assert (hits[0]["source"], hits[0]["page"]) == (crops[3]["source"], 1)
    assert sorted(hits[0]["merged"]) == [crops[i]["index"] for i in (1, 2, 4, 5)]
    assert sum(1 + len(hit.get("merged", [])) for hit in hits) == len(crops)
    assert Image.open(tmp_path / "hits.png").width > 368


def test_an_index_of_another_model_is_refused(run, work, index, tmp_path):
    Image.new("L", (368, 368), 255).save(tmp_path / "query.png")
    other = work / "case/run"
    for flags in (
        ["search", index / "index", "--like", tmp_path / "query.png", "--checkpoint", other],
        ["embed", other, "--data", index / "crops", "--out", index / "index"],
    ):
        assert "made by another model" in run("trainer", *flags, status=1).stderr


def test_the_map_works_in_chromium_and_names_stay_text(run, index, tmp_path):
    run("trainer", "map", index / "index", "--out", tmp_path / "map.html")
    probe = """<script>addEventListener("load", () => {
        const hostile = marks.find((mark) => mark.alt.includes("onerror"));
        hostile.dispatchEvent(new PointerEvent("pointerover", { bubbles: true }));
        const places = () => marks.map((mark) => mark.style.left + mark.style.top), before = places();
        map.dispatchEvent(new WheelEvent("wheel", { deltaY: -300 }));
        document.body.dataset.report = JSON.stringify({
            drawn: marks.filter((mark) => mark.naturalWidth > 0).length, places: new Set(before).size,
            zoomed: places()[0] !== before[0], caption: byId("caption").textContent, title: document.title,
            images: document.images.length, requests: performance.getEntriesByType("resource").length,
        });
    })</script>"""
    (tmp_path / "probed.html").write_text((tmp_path / "map.html").read_text() + probe)
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
    ]
    flags += ["--disable-component-update", "--disable-sync", f"--user-data-dir={tmp_path / 'profile'}"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)  # it will not start as root with one
    command = ["chromium", *flags, "--dump-dom", (tmp_path / "probed.html").as_uri()]
    page = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    report = json.loads(html.unescape(re.search('data-report="([^"]*)"', page)[1]))
    count = len(embeddings(index / "index"))
    assert HOSTILE in report.pop("caption")
    assert report == {
        "drawn": count,
        "places": count,
        "zoomed": True,
        "title": f"{count} of {count} images in crops",
        "images": count + 1,
        "requests": 0,
    }
