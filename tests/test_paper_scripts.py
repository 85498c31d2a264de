"""The scripts of the two papers' experiments, from raw files to their tables, on a few rows."""

import csv
import json
import subprocess
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
PORTS = ["Bristol", "Kingston", "Halifax", "Lisbon", "Boston", "Cork"]


@pytest.fixture
def script(on_path, tmp_path):
    def call(name, *arguments, **variables):
        done = subprocess.run(
            [EXAMPLES / name, *arguments],
            cwd=tmp_path,
            env=on_path | variables,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    (tmp_path / "glue/SST-2").mkdir(parents=True)
    for split, end in {"train": ".", "dev": ","}.items():
        rows = "".join(f"The packet sailed for {port}{end}\t{i % 2}\n" for i, port in enumerate(PORTS))
        (tmp_path / f"glue/SST-2/{split}.tsv").write_text("sentence\tlabel\n" + rows)
    return call


def write_squad(folder):
    def paragraph(port):
        context = f"{port} is where the packet sailed on Monday."
        where = {"id": port, "question": "Where did it sail?", "answers": [{"text": port, "answer_start": 0}]}
        who = {"id": port + "?", "question": "Who was its master?", "answers": [], "is_impossible": True}
        return {"context": context, "qas": [where, who]}

    folder.mkdir()
    # Both have Lisbon, which training sets aside. The script must go on.
    for split, ports in {"train": PORTS[:4], "dev": PORTS[3:]}.items():
        articles = [{"title": split, "paragraphs": [paragraph(port) for port in ports]}]
        (folder / f"{split}-v2.0.json").write_text(json.dumps({"version": "v2.0", "data": articles}))


def write_adverts(run, folder):
    run("synth", "generate", "--recipe=clean", "--count=16", "--export=page", "--out", folder / "adverts")
    with (folder / "adverts.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["id", "transcription", "word", "reward"])
        for labels in sorted((folder / "adverts/train-00000").glob("*.json")):
            if text := json.loads(labels.read_text())["text"]:
                table.writerow([labels.stem, text, max(text.split()[:9], key=len), ""])


def test_phd_from_raw_data_to_its_tables(run, script, tmp_path):
    (tmp_path / "text.txt").write_text(
        "".join(f"The packet sailed for {port} on Monday.\n\n" for port in PORTS)
    )
    write_squad(tmp_path / "squad")
    write_adverts(run, tmp_path)
    inputs = {"TEXT": "text.txt", "GLUE": "glue", "SQUAD": "squad", "ADVERTS": "adverts.csv"}
    inputs |= dict.fromkeys(["SCANS", "ADVERT_SCANS"], "adverts/train-00000")
    brief = dict.fromkeys(["PRETRAIN_FLAGS", "SECOND_STAGE_FLAGS", "FINETUNE_FLAGS"], "--steps 2 --batch 2")
    tables = script("phd-paper.sh", MODEL="phd-tiny", TASKS="sst2", **inputs, **brief)

    cells = [[cell.strip() for cell in line.strip("|").split("|")] for line in tables.splitlines() if line]
    scores = {name: list(map(float, rest)) for name, *rest in cells if name[0].islower()}
    assert list(scores) == ["clean", "noisy", "squad-clean", "squad-noisy", "adverts"]
    accuracy = json.loads((tmp_path / "phd-paper/runs/sst2-noisy/scores.json").read_text())["accuracy"]
    assert scores["noisy"] == [round(100 * accuracy, 1)]
    assert script("phd-paper.sh", MODEL="phd-tiny", TASKS="sst2", **inputs, **brief) == tables


def test_the_grid_picks_the_best_mean(run, script, tmp_path):
    run("synth", "generate", "--recipe=pixel", "--count=4", "--out", tmp_path / "strips")
    flags = ["--model=pixel-tiny", "--steps=1", "--batch=1", "--data", tmp_path / "strips"]
    run("trainer", "pretrain", *flags, "--out", tmp_path / "run")
    grid = {"TASKS": "sst2", "RATES": "1e-9 1e-3", "BATCHES": "6", "STEPS": "40", "SEEDS": "1 2"}
    best = json.loads(script("ptp-grid.sh", "run", "glue", RECIPE="pixel", **grid))
    assert best == {"task": "sst2", "setting": "rate 1e-3, batch 6, 40 steps", "score": 1}
