"""The Python package, installed into new environments, runs the first example of its manual."""

import os
import platform
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from PIL import Image

import foxing

pytestmark = pytest.mark.release
ROOT = Path(__file__).resolve().parent.parent
SYSTEM = {"Linux": "manylinux", "Darwin": "macosx"}[platform.system()]
CHECKS = """
assert next(iter(loader))["pixels"].shape == (64, 368, 368, 3)
assert [row["drawn_text"] for row in rows] == ["one text", "another"]
assert age(rows[0]["pixels"]).shape == rows[0]["pixels"].shape
assert "harbour" in [word["text"] for word in words]
assert foxing.__file__.startswith(sys.prefix)
"""


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_the_commands_and_the_example(source, inputs, tmp_path):
    environment = tmp_path / "environment"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    bare = {"HOME": str(tmp_path), "PATH": f"{environment}/bin"}
    if source == "wheel":
        (wheel,) = (ROOT / "dist").glob(f"*-{SYSTEM}*{platform.machine()}.whl")
        subprocess.run([environment / "bin/pip", "install", wheel], env=os.environ | bare, check=True)
    else:
        subprocess.run([environment / "bin/pip", "install", f"git+{ROOT.as_uri()}"], check=True)

    # The loader stops at an empty library, as if the system had no libvips.
    (tmp_path / "libvips.so.42").touch()
    bare["LD_LIBRARY_PATH"] = str(tmp_path)

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, env=bare, check=True, stdout=subprocess.PIPE, text=True)

    run("synth", "generate", "--out", "parquet")
    for name in ("foxing", "scans", "glueviz", "squadviz", "trainer"):
        assert run(name, "--version").stdout.startswith("foxing")
    run("python", "-c", "import foxing; next(iter(foxing.pages()))")
    assert any(environment.glob("share/foxing/fonts/*/NotoSans-Regular.ttf"))

    # Borrowing this environment's torch saves a download of gigabytes.
    (packages,) = environment.glob("lib/python*/site-packages")
    (packages / "torch.pth").write_text(sysconfig.get_path("purelib"))
    (tmp_path / "books").symlink_to(inputs / "books")
    (scan,) = foxing.render(["On Tuesday last arrived in this harbour the brig Patience. " * 4])
    Image.fromarray(scan["pixels"]).save(tmp_path / "scan.tif")
    example = re.search(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.S)[1]
    run("python", "-c", f"import sys\n{example}{CHECKS}")
