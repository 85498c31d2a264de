"""Tesseract as an independent reader."""

import os
import subprocess


def read(image, page_mode, stdin=None):
    """Returns the text of an image file, of a file that lists some, or with "-" of the bytes given."""
    alone = os.environ | {"OMP_THREAD_LIMIT": "1"}  # its threads only slow it down
    command = ["tesseract", image, "-", "--psm", str(page_mode)]
    return subprocess.run(command, input=stdin, capture_output=True, check=True, env=alone).stdout.decode()
