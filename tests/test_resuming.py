"""Every dataset command ends with the same bytes: in parts, after kills, and on a disk that filled."""

import random
import shutil
import subprocess
import time
from types import SimpleNamespace

import pytest
from folders import digests

FORMATS = [pytest.param(name, marks=pytest.mark.cluster) for name in ["arrow", "webdataset", "files"]]


@pytest.fixture(scope="module", params=["synth", "scans", "glueviz", "squadviz", *FORMATS])
def job(request, run, program, commands, inputs, tmp_path_factory):
    """A command, and what one unbroken run of it makes."""
    command, status = commands(inputs)[request.param]
    folder = tmp_path_factory.mktemp("whole")
    began = time.monotonic()
    run(*command, "--out", folder, status=status)
    seconds = time.monotonic() - began

    def start(out, *flags):
        whole = [program(command[0]), *command[1:], "--quiet", "--out", out, *flags]
        return subprocess.Popen(whole, stderr=subprocess.DEVNULL)

    return SimpleNamespace(
        command=command, status=status, folder=folder, whole=digests(folder), seconds=seconds, start=start
    )


def assert_no_partial_shard(folder, whole):
    seen = {name: digest for name, digest in digests(folder).items() if name.startswith(("train", "val"))}
    shards = {name.split("/")[0] for name in seen}
    assert seen == {name: digest for name, digest in whole.items() if name.split("/")[0] in shards}


def test_no_file_tells_where_the_inputs_were(job, inputs):
    assert [name for name in job.whole if bytes(inputs.parent) in (job.folder / name).read_bytes()] == []


def test_parts_at_once_and_one_of_them_twice(job, tmp_path):
    parts = [job.start(tmp_path, "--part", f"{i}/3") for i in (2, 0, 1, 1)]
    assert {part.wait() for part in parts} <= {0, job.status}
    assert digests(tmp_path) == job.whole


def test_verify_names_the_parts_that_mend_the_folder(job, run, tmp_path):
    shutil.copytree(job.folder, tmp_path, dirs_exist_ok=True)
    damaged, lost = (tmp_path / next(name for name in job.whole if f"-0000{n}" in name) for n in (1, 5))
    damaged.write_bytes(damaged.read_bytes()[::-1])
    lost.unlink()
    assert "parts again: 1,2\n" in run("synth", "verify", tmp_path, "--parts", 3, status=1).stderr
    assert "seed was 0 and is now 1" in run(*job.command, "--out", tmp_path, "--seed", 1, status=1).stderr
    kept = {path: path.stat().st_mtime_ns for path in tmp_path.glob("*-00004*")}
    for part in ("1/3", "2/3"):
        job.start(tmp_path, "--part", part).wait()
    assert digests(tmp_path) == job.whole
    assert kept
    assert kept == {path: path.stat().st_mtime_ns for path in kept}


@pytest.mark.parametrize("kills", [2, pytest.param(20, marks=pytest.mark.cluster)])
def test_kills_at_random_moments(job, tmp_path, kills):
    chance, out, landed = random.Random(kills), tmp_path / "out", 0
    while landed < kills:
        process = job.start(out)
        try:
            process.wait(chance.uniform(0, job.seconds))
        except subprocess.TimeoutExpired:
            process.kill()
        if process.wait() < 0:
            landed += 1
            assert_no_partial_shard(out, job.whole)
        else:
            assert digests(out) == job.whole
            shutil.rmtree(out)
    assert job.start(out).wait() == job.status
    assert digests(out) == job.whole


ON_A_SMALL_DISK = """
size=$1; shift
mkdir disk && mount -t tmpfs -o "size=$size" small disk || exit 77
"$@" --out disk/out; echo $?
cp -R disk/out full
mount -o remount,size=1g disk
"$@" --out disk/out; echo $?
cp -R disk/out resumed
"""


def test_a_full_disk(job, on_path, tmp_path):
    half = sum(path.stat().st_size for path in job.folder.rglob("*")) // 2
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", ON_A_SMALL_DISK, "sh", str(half)]
    done = subprocess.run([*command, *job.command], cwd=tmp_path, env=on_path, capture_output=True, text=True)
    if done.returncode == 77 or done.stderr.startswith("unshare:"):
        pytest.skip("this machine lets no process mount a file system of its own")
    assert done.stdout.split() == ["1", str(job.status)], done.stderr
    assert "no space left on device; free some space" in done.stderr
    assert "shards kept from an earlier run" in done.stderr
    assert_no_partial_shard(tmp_path / "full", job.whole)
    assert digests(tmp_path / "resumed") == job.whole
