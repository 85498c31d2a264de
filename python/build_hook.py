"""Puts the program, the period faces and the licences into the wheel.

They come from the release archive that FOXING_ARCHIVE names, or else are built and fetched here.
"""

import os
import platform
import re
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# A wheel holds no links.
SHORT_NAME = '#!/bin/sh\nexec "${{0%/*}}/foxing" {} "$@"\n'
OLDEST_GLIBC, OLDEST_MACOS = 17, 13


class ProgramHook(BuildHookInterface):  # type: ignore[misc, type-arg, unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.work = tempfile.TemporaryDirectory()
        folder, system, machine = Path(self.work.name), platform.system().lower(), platform.machine()
        if archive := os.environ.get("FOXING_ARCHIVE"):
            with tarfile.open(archive) as packed:
                packed.extractall(folder, filter="data")
            (folder,) = folder.iterdir()
            system, machine = folder.name.split("-")[-2:]
        else:
            self.build(folder)
        for path in (folder / "bin").iterdir():
            if path.is_symlink():
                path.unlink()
                path.write_text(SHORT_NAME.format(path.name))
                path.chmod(0o755)
            build_data["shared_scripts"][str(path)] = path.name
        for source, place in {"share": "share", "licenses": "share/foxing/licenses"}.items():
            if (folder / source).is_dir():
                build_data["shared_data"][str(folder / source)] = place
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + platform_tag(system, machine, folder / "bin/foxing")

    def build(self, folder: Path) -> None:
        if not shutil.which("go"):
            raise RuntimeError("building Foxing needs Go 1.19 or later on the PATH; a wheel needs none")
        options: dict[str, Any] = {"cwd": self.root, "env": os.environ | {"FOXING_INSTALL_NOTHING": "1"}}
        subprocess.run(["make", "build", f"BIN={folder}/bin"], check=True, **options)
        if subprocess.run(["scripts/install-fonts", folder / "share/foxing/fonts"], **options).returncode:
            self.app.display_warning("not all the period faces could be fetched, which needs apt-get and npm")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.work.cleanup()


def platform_tag(system: str, machine: str, program: Path) -> str:
    machine = {"amd64": "x86_64"}.get(machine, machine)
    if system == "darwin":
        return f"macosx_{OLDEST_MACOS}_0_{machine}"
    needed = map(int, re.findall(rb"\0GLIBC_2\.(\d+)", program.read_bytes()))
    return f"manylinux_2_{max([OLDEST_GLIBC, *needed])}_{'aarch64' if machine == 'arm64' else machine}"
