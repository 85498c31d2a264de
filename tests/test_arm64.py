"""The release archive for Linux on arm64, under QEMU, beside this machine's own programs."""

import subprocess
import tarfile
from pathlib import Path

import pytest
from folders import digests, losses

pytestmark = pytest.mark.release

DIST = Path(__file__).resolve().parent.parent / "dist"


@pytest.fixture(scope="module")
def run_on_arm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arm64")
    with tarfile.open(next(DIST.glob("*-linux-arm64.tar.gz"))) as archive:
        archive.extractall(folder, filter="data")

    def run_program(name, *args):
        (program,) = folder.glob(f"*/bin/{name}")
        subprocess.run(["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", program, *map(str, args)], check=True)

    return run_program


def same_bytes(command, run, run_on_arm, folder):
    run(*command, "--out", folder / "here")
    run_on_arm(*command, "--out", folder / "arm64")
    return digests(folder / "arm64") == digests(folder / "here")


@pytest.mark.parametrize(
    ("recipe", "count"), {"phd": 200, "newsprint": 200, "broadsheet": 1, "pixel": 200}.items()
)
def test_pages_and_strips(recipe, count, run, run_on_arm, tmp_path):
    assert same_bytes(["synth", "generate", "--recipe", recipe, "--count", count], run, run_on_arm, tmp_path)


@pytest.mark.parametrize("name", ["glueviz", "squadviz"])
def test_tasks(name, commands, inputs, run, run_on_arm, tmp_path):
    assert same_bytes(commands(inputs)[name][0], run, run_on_arm, tmp_path)


def test_a_training_step(run, run_on_arm, tmp_path):
    """QEMU's matrix extension is not as wide as GoMLX assumes, so the trainer has to turn it off."""
    run("synth", "generate", "--count", 10, "--out", tmp_path / "pages")
    step = ["pretrain", "--model", "phd-tiny", "--data", tmp_path / "pages", "--steps", 1, "--batch", 1]
    run("trainer", *step, "--device", "cpu", "--out", tmp_path / "here")
    run_on_arm("trainer", *step, "--out", tmp_path / "arm64")
    assert losses(tmp_path / "arm64") == pytest.approx(losses(tmp_path / "here"), rel=1e-5)
