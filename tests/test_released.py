"""What earlier releases wrote still opens, verifies, scores as recorded, and resumes."""

import json
import shutil
from pathlib import Path

import pytest
from folders import digests, losses

RELEASED = Path(__file__).resolve().parents[2] / "shared" / "released"
RELEASES = sorted(path for path in RELEASED.glob("*") if path.is_dir())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def release(request, tmp_path):
    """A copy of one release's samples. With none, as in a clone without ../shared, the tests skip."""
    copy = shutil.copytree(request.param, tmp_path / "release", copy_function=shutil.copyfile)
    for folder in [copy, *(path for path in copy.rglob("*") if path.is_dir())]:
        folder.chmod(0o755)
    return copy


def recorded_rows(dataset):
    receipts = [json.loads(path.read_text()) for path in dataset.glob(".foxing/receipts/*.json")]
    return sum(file["rows"] for receipt in receipts for file in receipt["files"] if file["split"] == "train")


def test_every_dataset_verifies_and_opens_whole(release, run, tmp_path):
    datasets = [path.parents[1] for path in release.glob("*/.foxing/manifest.json")]
    assert len(datasets) >= 8
    before = digests(release)
    for dataset in datasets:
        rows = recorded_rows(dataset)
        assert f" {rows} train" in run("synth", "verify", dataset).stdout
        sheet = tmp_path / f"{dataset.name}.png"
        shown = run("synth", "preview", dataset, "--split", "train", "--count", rows, "--out", sheet).stderr
        assert f": {rows} " in shown
    assert digests(release) == before


def test_the_classifier_scores_as_recorded(release, run):
    recorded = json.loads((release / "classifier.json").read_text())
    scores = json.loads(run("trainer", "eval", "classifier", "--data", "glue", cwd=release).stdout)
    assert {name: scores[name] for name in recorded} == pytest.approx(recorded, abs=1e-4)


def test_the_index_finds_what_was_recorded(release, run):
    recorded = [json.loads(line) for line in (release / "hits.jsonl").read_text().splitlines()]
    search = ["trainer", "search", "index", "--like-index", 0, "--separate", "--top", 3]
    hits = [json.loads(line) for line in run(*search, cwd=release).stdout.splitlines()]
    for hit, expected in zip(hits, recorded, strict=True):
        assert hit["score"] == pytest.approx(expected.pop("score"), abs=1e-5)
        assert {name: hit[name] for name in expected} == expected


def test_the_run_resumes(release, run):
    before = losses(release / "run")
    flags = ["--model", "micro.yaml", "--data", "pages", "--steps", 6, "--batch", 2, "--out", "run"]
    assert "from step 4 to 6" in run("trainer", "pretrain", *flags, cwd=release).stderr
    after = losses(release / "run")
    assert len(after) > len(before)
    assert after[: len(before)] == before
