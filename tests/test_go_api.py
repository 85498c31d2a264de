"""Builds a module outside the checkout from the very code and commands of docs/go.md."""

import io
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs/go.md").read_text(), re.M | re.S)


@pytest.mark.parametrize("way", ["-replace", "go work"])
def test_an_outside_module_makes_a_dataset_with_its_own_effect(run, tmp_path, way):
    (program,) = blocks("go")
    (commands,) = [block for block in blocks("sh") if way in block]
    (tmp_path / "main.go").write_text(program)
    # Go's build cache goes by a package's path on disk, so a link to the checkout would miss it.
    commands = commands.replace("../foxing", '"$CLONE"')
    subprocess.run(["sh", "-ec", commands], cwd=tmp_path, env=os.environ | {"CLONE": str(ROOT)}, check=True)

    folder = tmp_path / "creased"
    run("foxing", "synth", "verify", folder)
    run("foxing", "synth", "preview", folder, "--out", tmp_path / "sheet.png")
    rows = pq.read_table(sorted(folder.glob("*.parquet"))).to_pylist()
    assert len(rows) == 100
    for row in rows:
        crease = row["effects"][-1]
        (darkness,) = [value["number"] for value in crease["values"]]
        assert crease["name"] == "crease"
        assert 0.4 <= darkness <= 0.7
        pixels = np.array(Image.open(io.BytesIO(row["image"]["bytes"])).convert("L"))
        darkest_row = pixels.max(axis=1).min()
        assert darkest_row == pytest.approx(255 * (1 - darkness), abs=1)
        assert row["words"]
    assert 25 < sum(effect["name"] == "rotation" for row in rows for effect in row["effects"]) < 75
