"""No command changes a file that it did not write, whatever that is called and wherever it lies."""

import random
import re
import shutil
import subprocess

import pytest
from folders import digests
from transformers import BertConfig, BertModel

PAGES = "synth generate --recipe clean --count 3 --shard-size 2 --text in/book.txt"
TRAINING = "--steps 1 --batch 2 --device cpu --out OUT"
COMMANDS = {
    "generate": f"{PAGES} --out OUT",
    "generate arrow": f"{PAGES} --format arrow --out OUT",
    "generate webdataset": f"{PAGES} --format webdataset --out OUT",
    "generate files": f"{PAGES} --export page --out OUT",
    "degrade": "synth degrade in/scan.png --out OUT",
    "fit": "synth fit in/scan.png --fonts=DejaVuSerif --out OUT/mine.yaml",
    "render": "synth render in/table.csv --out OUT",
    "preview": "synth preview --recipe clean --count 1 --text in/book.txt --out OUT/sheet.png",
    "profile": "synth recipe list --cpu-profile OUT/cpu.prof",
    "layout": "scans layout in/scan.png --overlay --out OUT",
    "read": "scans read in/scan.png --out OUT",
    "reader": f"trainer pretrain --model reader-tiny --data MADE/lettered {TRAINING}",
    "index": "scans index in/scan.png --model none --out OUT",
    "hits": "scans search MADE/passages the --out OUT/hits.html",
    "crop": "scans crop in/scan.png --out OUT",
    "glue": "glueviz build --data in/table.csv --out OUT",
    "squad": "squadviz build --data in/questions.csv --out OUT",
    "pretrain": f"trainer pretrain --model MADE/micro.yaml --data MADE/pages {TRAINING}",
    "finetune": f"trainer finetune --init MADE/run --data MADE/sst2 {TRAINING}",
    "predictions": "trainer eval MADE/classifier --data MADE/sst2 --predictions OUT/predictions.jsonl",
    "submission": "trainer eval MADE/classifier --data MADE/sst2 --submission OUT",
    "complete": "trainer complete MADE/run in/scan.png --out OUT/sheet.png",
    "answer": "trainer answer MADE/answerer in/scan.png --question Who? --out OUT",
    "text": f"trainer finetune --init MADE/bert --data MADE/squad {TRAINING}",
    "ask": "scans ask in/scan.png --model MADE/text-run --question Who? --out OUT",
    "embed": "trainer embed MADE/run --data MADE/pages --out OUT",
    "search": "trainer search MADE/index --like in/scan.png --out OUT/hits.png",
    "map": "trainer map MADE/index --out OUT/map.html",
}
# Names that only resemble what some command writes.
DECOYS = [
    "README.md",
    "wikipedia-20231101.parquet",
    "test-20240101.tar",
    "train-00007/000000000001.png",
    "embeddings-20240101.parquet",
    "step-1/config.json",
    ".foxing/notes.txt",
]


def save_small_bert(folder):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "who", "lot"]
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertModel(BertConfig(vocab_size=len(words), **sizes)).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(words))


@pytest.fixture(scope="module")
def made(run, inputs, tmp_path_factory):
    """The datasets and the models that the commands read, and in in/ their other inputs."""
    folder = tmp_path_factory.mktemp("made")
    (folder / "in").mkdir()
    run("synth", "generate", "--recipe", "clean", "--letters", "--count", 2, "--out", folder / "lettered")
    shutil.copy(inputs / "books/a book.txt", folder / "in/book.txt")
    rows = "".join(f"Sold at {i} pounds,{i % 2}\n" for i in range(8))
    (folder / "in/table.csv").write_text("text,label\n" + rows)
    questions = "".join(f"Lot {i} went to Anna Smith.,Who?,Anna Smith\n" for i in range(4))
    (folder / "in/questions.csv").write_text("context,question,answer\n" + questions)
    (folder / "SST-2").mkdir()
    for split in ("train", "dev"):
        (folder / f"SST-2/{split}.tsv").write_text("sentence\tlabel\n" + rows.replace(",", f" {split}\t"))
    (folder / "SST-2/test.tsv").write_text("index\tsentence\n0\tSold\n1\tNot sold\n")
    preset = run("trainer", "preset", "phd-tiny").stdout
    preset = re.sub(r"((?:hidden|intermediate)_size:) \d+", r"\1 16", preset)
    (folder / "micro.yaml").write_text(re.sub(r"((?:layers|heads):) \d+", r"\1 1", preset))
    save_small_bert(folder / "bert")
    training = TRAINING.removesuffix("OUT")
    for command in [
        "synth generate --recipe clean --count 1 --export page --out scan",
        "synth generate --recipe clean --count 4 --out pages",
        "glueviz build --data SST-2 --out sst2",
        "squadviz build --data in/questions.csv --out squad",
        f"trainer pretrain --model micro.yaml --data pages {training} run",
        f"trainer finetune --init run --data sst2 {training} classifier",
        f"trainer finetune --init run --data squad {training} answerer",
        f"trainer finetune --init bert --data squad {training} text-run",
        "trainer embed run --data pages --out index",
        "scans index scan/train-00000 --model none --out passages",
    ]:
        run(*command.split(), cwd=folder)
    for extension in ("png", "xml"):
        shutil.copy(folder / f"scan/train-00000/000000000000.{extension}", folder / f"in/scan.{extension}")
    return folder


@pytest.mark.parametrize("name", COMMANDS)
def test_foreign_files_are_left_as_they_are(name, made, run, on_path, tmp_path):
    chance = random.Random(name)
    overwrites = "--overwrite" in run(*COMMANDS[name].split()[:2], "--help").stdout

    def place(label):
        (tmp_path / label / "out").mkdir(parents=True)
        shutil.copytree(made / "in", tmp_path / label / "in")
        return tmp_path / label

    def command(out):
        return [word.replace("MADE", str(made)).replace("OUT", out) for word in COMMANDS[name].split()]

    def plant(folder, names):
        for path in (folder / name for name in names):
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(f"mine {chance.random()}\n")

    def assert_spared(folder, out, ours=()):
        theirs = {path: digest for path, digest in digests(folder).items() if path not in ours}
        for flags in [[], ["--overwrite"]] if overwrites else [[]]:
            done = subprocess.run([*command(out), *flags], cwd=folder, env=on_path, capture_output=True)
            assert b"goroutine " not in done.stderr
            after = digests(folder)
            assert [path for path in theirs if after.get(path) != theirs[path]] == []

    read_before = digests(made)
    first = place("first")
    run(*command("out"), cwd=first)
    written = digests(first / "out")
    visible = sorted(path for path in written if ".foxing" not in path)
    assert visible

    # One refusal would hide the next, so each kind of name gets a run of its own.
    kinds = {re.sub(r"\d+", "0", path): path for path in chance.sample(visible, len(visible))}
    for number, path in enumerate(kinds.values()):
        folder = place(str(number))
        plant(folder / "out", [path])
        assert_spared(folder, "out")

    among = place("among")
    plant(among / "in", chance.sample(DECOYS, 3))
    assert_spared(among, "in")

    run(*command("out"), cwd=first)  # its own output is never in its way
    plant(first / "in", visible + DECOYS)
    ours = {f"out/{path}" for path in digests(first / "out")}
    plant(first / "out", DECOYS)
    assert_spared(first, "out", ours)
    assert digests(made) == read_before
