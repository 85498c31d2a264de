"""Visual GLUE and Visual SQuAD against their sources, Hugging Face, pyarrow and Tesseract."""

import bz2
import csv
import json
import lzma
import subprocess
import sys
import unicodedata

import datasets
import pyarrow.parquet as pq
import pytest

from bench.data import ROOT

ENTAILMENT = ["entailment", "not_entailment"]

# For each task: its folder, the positions of its texts and label, and the label's words.
GLUE = {
    "cola": ("CoLA", [3], 1, None),
    "sst2": ("SST-2", [0], 1, None),
    "mrpc": ("MRPC", [3, 4], 0, None),
    "stsb": ("STS-B", [7, 8], 9, None),
    "qqp": ("QQP", [3, 4], 5, None),
    "mnli": ("MNLI", [8, 9], -1, ["entailment", "neutral", "contradiction"]),
    "qnli": ("QNLI", [1, 2], 3, ENTAILMENT),
    "rte": ("RTE", [1, 2], 3, ENTAILMENT),
    "wnli": ("WNLI", [1, 2], 3, None),
}


def fields_of(path):
    # This copy of QQP was saved with quoting, which GLUE's own files lack.
    quoting = csv.QUOTE_MINIMAL if path.parent.name == "QQP" else csv.QUOTE_NONE
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter="\t", quoting=quoting))


def rows_of(folder, split, columns=None):
    shards = sorted(folder.glob(f"{split}-*.parquet"))
    return [row for shard in shards for row in pq.read_table(shard, columns=columns).to_pylist()]


def test_every_glue_task_has_the_rows_and_labels_of_its_source(run, shared_data, tmp_path):
    run("glueviz", "build", "--task", "all", "--data", shared_data("glue"), "--out", tmp_path)
    assert sorted(folder.name for folder in tmp_path.iterdir()) == sorted(GLUE)
    for task, (name, texts, label, words) in GLUE.items():
        for path in shared_data(f"glue/{name}").glob("*.tsv"):
            source = fields_of(path)[task != "cola" :]
            split = path.stem.replace("dev", "validation")
            rows = rows_of(tmp_path / task, split, ["row", "label", "sentence1", "sentence2"])
            labels = [words.index(fields[label]) if words else float(fields[label]) for fields in source]
            assert [row["row"] for row in rows] == list(range(len(source)))
            assert [row["label"] for row in rows] == pytest.approx(labels)
            assert 0 in labels
            for column, position in zip(["sentence1", "sentence2"], texts, strict=False):
                composed = [unicodedata.normalize("NFC", fields[position].strip()) for fields in source]
                assert [row[column] for row in rows] == composed
        for shard in (tmp_path / task).glob("*.parquet"):
            shard.unlink()  # a gigabyte in all


def test_hugging_face_glue_goes_in_and_comes_out(run, tmp_path):
    names = ["entailment", "neutral", "contradiction"]
    for split, labels in {"train": [0, 2], "validation_matched": [1, 0], "test_mismatched": [-1, -1]}.items():
        premises = [f"It rained on {split}.", f"He left {split}."]
        source = {"premise": premises, "hypothesis": ["It was wet.", ""], "label": labels}
        table = datasets.Dataset.from_dict(source).cast_column("label", datasets.ClassLabel(names=names))
        table.to_parquet(tmp_path / "glue" / "mnli" / f"{split}-00000-of-00001.parquet")
    for task in ("mnli", "mine"):  # a user's own table keeps its class names too
        out = tmp_path / task
        run("glueviz", "build", "--task", task, "--data", tmp_path / "glue/mnli", "--noisy", "--out", out)
        loaded = datasets.load_dataset(str(out), cache_dir=str(tmp_path / "cache"))
        assert {split: list(rows["label"]) for split, rows in loaded.items()} == {
            "train": [0, 2],
            "validation_matched": [1, 0],
            "test_mismatched": [None, None],
        }
        assert loaded["train"].features["label"].names == names
        assert loaded["train"][0]["image"].size == (368, 368)


def test_a_save_to_disk_folder_is_a_task_and_a_corpus(run, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    features = datasets.Features(
        {"text": datasets.Value("string"), "label": datasets.ClassLabel(names=["z", "a"])}
    )
    source = {
        split: datasets.Dataset.from_dict({"text": [f"{word} one", f"{word} two"], "label": [1, 0]}, features)
        for split, word in {"train": "trained", "test": "secret"}.items()
    }
    saved = tmp_path / "saved"
    datasets.DatasetDict(source).save_to_disk(saved, num_shards={"train": 2, "test": 1})
    datasets.load_from_disk(saved).map(lambda row: {"text": "cached"})  # leaves its result in the folder
    run("glueviz", "build", "--data", saved, "--out", tmp_path / "task")
    loaded = datasets.load_dataset(str(tmp_path / "task"), cache_dir=str(tmp_path / "cache"))
    assert loaded["train"].features["label"].names == ["z", "a"]
    for split, rows in source.items():
        assert list(loaded[split]["sentence1"]) == list(rows["text"])
        assert list(loaded[split]["label"]) == [1, 0]
    run("synth", "generate", "--text", saved, "--recipe", "clean", "--count", 1, "--out", tmp_path / "pages")
    [page] = rows_of(tmp_path / "pages", "train", ["text"])
    assert {"trained", "one", "two"} == set(page["text"].split())


@pytest.mark.parametrize(("suffix", "compress"), [("xz", lzma.compress), ("bz2", bz2.compress)])
def test_compressed_files_of_several_streams_are_read_to_the_end(
    run, tmp_path, monkeypatch, suffix, compress
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    table = tmp_path / f"train.csv.{suffix}"
    table.write_bytes(compress(b"text,label\none,0\n") + compress(b"two,1\n"))
    run("glueviz", "build", "--data", table, "--out", tmp_path / "task")
    assert [row["sentence1"] for row in rows_of(tmp_path / "task", "train")] == ["one", "two"]
    run("synth", "generate", "--text", table, "--recipe", "clean", "--count", 1, "--out", tmp_path / "pages")
    assert set(rows_of(tmp_path / "pages", "train", ["text"])[0]["text"].split()) == {"one", "two"}


@pytest.mark.parametrize(("delimiter", "suffix"), [(";", "csv"), (",", "csv"), ("\t", "txt")])
def test_a_spreadsheet_copy_gives_the_same_dataset(run, shared_data, tmp_path, delimiter, suffix):
    original = shared_data("glue/MRPC/dev.tsv")
    header, *rows = fields_of(original)
    copy, blank = tmp_path / f"dev.{suffix}", [""] * len(header)
    with open(copy, "w", encoding="utf-8-sig", newline="") as file:
        above = [["Paraphrases, 2005", *blank[1:]], blank, [name.upper() for name in header]]
        csv.writer(file, delimiter=delimiter).writerows([*above, *rows[:9], blank, [], *rows[9:], blank])
    for name, path in {"a": original, "b": copy}.items():
        run("glueviz", "build", "--task", "mrpc", "--data", path, "--noisy", "--out", tmp_path / name)
    assert rows_of(tmp_path / "a", "validation") == rows_of(tmp_path / "b", "validation")


def test_flat_squad_and_any_workers_or_parts_give_the_same_rows(run, shared_data, tmp_path):
    article = json.loads(shared_data("squad/dev-v2.0.json").read_text())["data"][0]
    (tmp_path / "dev.json").write_text(json.dumps({"data": [article]}))
    flat = datasets.Dataset.from_list(
        [
            {
                "id": question["id"],
                "context": paragraph["context"],
                "question": question["question"],
                "answers": {key: [a[key] for a in question["answers"]] for key in ("text", "answer_start")},
            }
            for paragraph in article["paragraphs"]
            for question in paragraph["qas"]
        ]
    )
    flat.to_parquet(tmp_path / "validation.parquet")
    flat.to_json(tmp_path / "validation.jsonl")
    datasets.DatasetDict(validation=flat).save_to_disk(tmp_path / "saved")

    def build(name, out, *flags):
        flags = ["--recipe", "newsprint", "--shard-size", 10, "--out", tmp_path / out, *flags]
        run("squadviz", "build", "--data", tmp_path / name, *flags)
        return rows_of(tmp_path / out, "validation")

    nested = build("dev.json", "nested", "--workers", 1)
    assert {row["id"] for row in nested} == set(flat["id"])
    assert build("validation.parquet", "parquet", "--workers", 3) == nested
    assert build("saved", "arrow") == nested
    build("validation.jsonl", "parts", "--part", "1/2")
    assert build("validation.jsonl", "parts", "--part", "0/2") == nested
    loaded = datasets.load_dataset(str(tmp_path / "nested"), cache_dir=str(tmp_path / "cache"))["validation"]
    assert loaded[0]["answer"] == "France"


def test_a_wrong_offset_is_listed_and_the_rest_is_built(run, tmp_path):
    table = tmp_path / "a.csv"
    table.write_text("context,question,answer,answer_start\nab cd,Q?,cd,2\nab cd,Q?,cd,3\n")
    run("squadviz", "build", "--data", table, "--out", tmp_path / "out", status=3)
    [reject] = map(json.loads, (tmp_path / "out/.foxing/rejects.jsonl").read_text().splitlines())
    assert reject["source"].endswith("a.csv line 2")
    assert [row["answer"] for row in rows_of(tmp_path / "out", "train")] == ["cd"]


@pytest.mark.parametrize(
    "command",
    [
        "glueviz --copies 2",
        "glueviz --task all --out -",
        "glueviz --noisy --recipe clean",
        "squadviz --align fuzzy",
        "squadviz --scans . --noisy",
        "squadviz --test 0.1",
    ],
)
def test_wrong_usage(run, tmp_path, command):
    name, *flags = command.split()
    assert run(name, "build", "--data", tmp_path, *flags, status=2).stderr


@pytest.fixture
def measure(program, shared_data):
    def run_bench(*args):
        folders = ["--data", shared_data(""), "--programs", program("squadviz").parent]
        command = [sys.executable, "-m", "bench.quality.tasks", *args, *folders]
        return json.loads(subprocess.check_output(command, cwd=ROOT, text=True))

    return run_bench


def test_exact_alignment_locates_every_answer(measure):
    for look in measure("located").values():
        assert look["located"] == look["answers"] > 15_000


def test_tesseract_reads_the_answers_in_their_boxes(measure):
    assert measure("read-back", "--sample", "8")["recovered"] >= 0.9


def test_tesseract_alignment_agrees_with_exact(measure):
    result = measure("tesseract", "--sample", "8")
    for look, limit in {"clean": 0.03, "noisy": 0.05}.items():
        assert result[look]["lost"] <= limit
        assert result[look]["mean_iou"] >= 0.9


def test_answers_on_real_fraktur_are_on_the_right_line(measure):
    assert measure("scans", "--sample", "6")["right_line"] >= 0.9
