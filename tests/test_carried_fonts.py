"""The faces that a release keeps in share/foxing/fonts."""

import json
import shutil
import subprocess
from pathlib import Path

FONTS = Path("/usr/share/fonts/truetype/fonts-oldstandard")


def test_faces_beside_the_program_are_found_through_a_link_and_come_first(program, tmp_path):
    release = tmp_path / "a release"
    (release / "bin").mkdir(parents=True)
    shutil.copy(program("foxing"), release / "bin")
    (tmp_path / "synth").symlink_to(release / "bin/foxing")

    def hashes(out):
        command = ["./synth", "generate", "--count=1", "--recipe=clean", "--fonts=Old Standard TT Regular"]
        subprocess.run([*command, "--out", out], cwd=tmp_path, check=True)
        fonts = json.loads((tmp_path / out / ".foxing/manifest.json").read_text())["fonts"]
        return [font["sha256"] for font in fonts if font["name"] == "Old Standard TT Regular"]

    installed = hashes("before")
    carried = release / "share/foxing/fonts/old"
    carried.mkdir(parents=True)
    (carried / "cut.ttf").write_bytes((FONTS / "OldStandard-Regular.ttf").read_bytes() + bytes(4))
    assert len(installed) == 1
    assert hashes("after") not in ([], installed)
