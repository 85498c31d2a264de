"""Fixtures for the tests that drive the programs in bin/, which `make build` puts there."""

import json
import os
import subprocess
import sys
from pathlib import Path

import huggingface_hub.constants
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROOT = Path(__file__).resolve().parent.parent

# Hugging Face's libraries stay offline in this process. Our programs obey the same variable, so it
# is not set for them.
huggingface_hub.constants.HF_HUB_OFFLINE = True
# No S3 client may ask a metadata address who it is.
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"


@pytest.fixture(scope="session")
def program():
    """Gives the path of a program in bin/."""

    def find(name):
        path = ROOT / "bin" / name
        assert path.is_file(), f"{path} is missing: run `make build`"
        return path

    return find


@pytest.fixture(scope="session")
def run(program):
    """Runs a program, checks its exit status, and returns it with stdout and stderr as text.

    A status of None allows inputs to be set aside.
    """

    def run_program(name, *args, status=0, **options):
        options = {"capture_output": True, "text": True, "timeout": 600} | options
        done = subprocess.run([program(name), *map(str, args)], **options)
        assert done.returncode in ((0, 3) if status is None else (status,)), done.stderr
        return done

    return run_program


@pytest.fixture(scope="session")
def shared_data():
    """Gives a path under ../shared/data, and skips the test where that folder is absent."""

    def find(path):
        folder = ROOT.parent / "shared" / "data"
        if not folder.is_dir():
            pytest.skip("../shared/data is absent")
        return folder / path

    return find


@pytest.fixture(scope="session")
def on_path():
    """An environment in which the programs are found by name, and so is the Python package."""
    path = f"{ROOT / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PATH": path, "PYTHONPATH": str(ROOT / "python")}


@pytest.fixture(scope="session")
def inputs(run, tmp_path_factory):
    """A folder of small inputs for every dataset command, among them a scan that cannot be read."""
    folder = tmp_path_factory.mktemp("inputs")
    text = (ROOT / "synth/corpus/sample.txt").read_text()
    paragraphs = [" ".join(paragraph.split()) for paragraph in text.split("\n\n")]
    (folder / "books").mkdir()
    (folder / "books/a book.txt").write_text(text)
    pq.write_table(pa.table({"text": paragraphs}), folder / "books/rows.parquet")
    rows = [f"{paragraph[:200]}\t{i % 2}\n" for i, paragraph in enumerate(paragraphs * 8)]
    (folder / "SST-2").mkdir()
    for name, some in {"train": rows, "dev": rows[:20]}.items():
        (folder / f"SST-2/{name}.tsv").write_text("sentence\tlabel\n" + "".join(some))
    questions = [
        {
            "context": context,
            "question": f"Which is word {i}?",
            "answer": " ".join(context.split()[i : i + 3]),
        }
        for context in paragraphs
        for i in range(6)
    ]
    (folder / "questions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in questions))
    pages = ["--recipe", "clean", "--page-size", "500x900", "--count", 12, "--export", "page"]
    run("synth", "generate", *pages, "--out", folder / "made")
    (folder / "made/train-00000").rename(folder / "scans")
    (folder / "scans/000000000003.xml").unlink()
    (folder / "scans/torn.png").write_bytes((folder / "scans/000000000000.png").read_bytes()[:999])
    return folder


@pytest.fixture(scope="session")
def commands():
    """Gives each dataset command, with its exit status, for the inputs at a path or URL."""

    def for_inputs(at):
        pages = ["synth", "generate", "--recipe", "phd", "--text", f"{at}/books", "--validation", "0.2"]
        pages += ["--count", "240", "--shard-size", "30"]
        noisy = ["build", "--noisy", "--data"]
        return {
            "synth": (pages, 0),
            "scans": (["scans", "crop", f"{at}/scans", "--validation", "0.3", "--shard-size", "2"], 3),
            "glueviz": (["glueviz", *noisy, f"{at}/SST-2", "--shard-size", "30"], 0),
            "squadviz": (["squadviz", *noisy, f"{at}/questions.jsonl", "--shard-size", "3"], 0),
            "arrow": ([*pages, "--format", "arrow", "--channels", "1"], 0),
            "webdataset": ([*pages, "--format", "webdataset"], 0),
            "files": ([*pages, "--format", "files"], 0),
        }

    return for_inputs


@pytest.fixture(scope="session")
def hub_folder():
    """Downloads a model from the Hugging Face hub, in a process that is not kept offline."""

    def download(name):
        script = "import sys, huggingface_hub as h\n"
        script += "print(h.snapshot_download(sys.argv[1], allow_patterns=sys.argv[2:]))"
        files = ["*config.json", "model.safetensors", "tokenizer.json"]
        return Path(subprocess.check_output([sys.executable, "-c", script, name, *files], text=True).strip())

    return download
