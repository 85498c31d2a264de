"""The commands of the README and the guides, as a new user types them, and the manual's links."""

import os
import platform
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
GUIDES = sorted(f"docs/guides/{path.name}" for path in (ROOT / "docs/guides").iterdir())
RESULTS = {
    "README.md": ["sheet.png", "lines/train-00000/*.gt.txt", "answers/answers.csv", "run/model.safetensors"],
    "docs/guides/training-data.md": ["first.png", "ocr-pages/*/*.xml", "mine.ttc", "my-lines/*/*.gt.txt"],
    "docs/guides/scans.md": ["hits.html", "better-text/*/*.txt"],
    "docs/guides/pixel-model.md": ["pretrained/reconstructions.png", "ships-model/model.safetensors"],
}


def blocks(page, language):
    return re.findall(rf"^```({language})\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)


def follow(folder, page, env, leave_out="make test"):
    """Runs a page's code in one shell, and returns what it printed."""
    script = "".join(
        f"{sys.executable} - <<'PYTHON'\n{code}PYTHON\n" if language == "python" else code
        for language, code in blocks(folder / page, "sh|python")
    )
    script = re.sub(rf"^({leave_out})", "#", script, flags=re.MULTILINE)
    shell = ["bash", "-e", "-o", "pipefail", "-c", script]
    done = subprocess.run(shell, cwd=folder, env=env, capture_output=True, text=True, timeout=1200)
    assert done.returncode == 0, done.stderr[-3000:]
    assert [pattern for pattern in RESULTS[page] if not any(folder.glob(pattern))] == []
    return done.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A clone of the last commit, in which the README has been followed, and what that printed."""
    folder = tmp_path_factory.mktemp("manual") / "foxing"
    subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
    env = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "GOFLAGS"))}
    env |= {"HF_DATASETS_CACHE": str(folder.parent / "cache")}
    printed = follow(folder, "README.md", env)
    return folder, env | {"PATH": f"{folder / 'bin'}{os.pathsep}{env['PATH']}"}, printed


def test_the_readme(clone):
    folder, _, printed = clone
    assert (folder / "out/sheet.png").exists()
    assert "STRAYED" in next(line for line in printed.splitlines() if line.startswith('{"source"'))
    assert ",five pounds," in (folder / "answers/answers.csv").read_text()


@pytest.mark.parametrize("guide", GUIDES)
def test_a_guide(clone, guide):
    folder, env, _ = clone
    printed = follow(folder, guide, env)
    for _, shown in blocks(folder / guide, "text"):
        assert shown in printed
    if "pixel-model" in guide:
        assert float(re.search(r'"accuracy": ([\d.]+)', printed)[1]) > 0.9
        metrics = (folder / "pretrained/metrics.jsonl").read_text()
        assert float(re.findall(r'"validation_letter_accuracy":\s*([\d.]+)', metrics)[-1]) > 0.65


def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), ROOT / "bench/README.md"]:
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.relative_to(ROOT)}: {link}")
    assert broken == []


@pytest.mark.release
def test_a_release_archive(tmp_path):
    machine = {"x86_64": "amd64", "aarch64": "arm64"}.get(platform.machine(), platform.machine())
    (archive,) = (ROOT / "dist").glob(f"*-{platform.system().lower()}-{machine}.tar.gz")
    with tarfile.open(archive) as unpacked:
        unpacked.extractall(tmp_path, filter="data")
    (folder,) = tmp_path.iterdir()
    for family in ["dejavu", "latin-modern", "liberation", "stix"]:
        assert any((folder / "licenses/codeberg.org/go-fonts" / family).iterdir())
    assert all(any(package.glob("LICENSE*")) for package in (folder / "share/foxing/fonts").iterdir())
    env = os.environ | {"HOME": str(tmp_path / "home"), "PATH": f"{folder / 'bin'}{os.pathsep}{os.defpath}"}
    follow(folder, "README.md", env, leave_out="make")
    # The faces that npm has are installed in the real home, so these pages must do with the archive's.
    for recipe in ["newsprint", "broadsheet", "fraktur"]:
        command = [folder / "bin/synth", "generate", "--recipe", recipe, "--count=1", "--out=-"]
        carried = subprocess.check_output(command, env={"HOME": str(tmp_path / "home")})
        assert carried == subprocess.check_output([ROOT / "bin/synth", *command[1:]])
