"""Fixtures for the tests that drive the programs in bin/, which `make build` puts there."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

# Hugging Face's libraries read this when they are imported.
os.environ["HF_HUB_OFFLINE"] = "1"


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
    """Runs a program, checks its exit status, and returns it with stdout and stderr as text."""

    def run_program(name, *args, status=0, **options):
        options = {"capture_output": True, "text": True, "timeout": 600} | options
        done = subprocess.run([program(name), *map(str, args)], **options)
        assert done.returncode == status, done.stderr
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
