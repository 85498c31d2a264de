"""Tesseract as an independent reader."""

import os
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from PIL import Image

BLOCK, LINE = 6, 7  # its page segmentation modes


def read(images: Iterable[Image.Image], page_mode: int, *settings: str) -> list[str]:
    """Returns the text of each image. One process reads them all, with settings such as "name=0"."""
    with tempfile.TemporaryDirectory() as folder:
        paths: list[str] = []
        for image in images:
            paths.append(f"{folder}/{len(paths)}.pnm")
            image.save(paths[-1], "PPM")
        Path(folder, "list").write_text("\n".join(paths))
        command = ["tesseract", f"{folder}/list", "-", "--psm", str(page_mode)]
        command += [word for setting in settings for word in ("-c", setting)]
        alone = os.environ | {"OMP_THREAD_LIMIT": "1"}  # its threads only slow it down
        done = subprocess.run(command, capture_output=True, text=True, check=True, env=alone)
    return done.stdout.split("\f")[: len(paths)]
