"""The programs on s3:// and gs://, checked with other people's servers and clients."""

import subprocess

import pytest
import servers
from folders import digests, losses, wait_for


def serve(kind, inputs, tmp_path_factory):
    server = kind(tmp_path_factory.mktemp(kind.scheme))
    try:
        server.start()
        server.upload(inputs, "in")
        yield server
    finally:
        server.kill()


@pytest.fixture(scope="module")
def s3(inputs, tmp_path_factory):
    if not servers.WEED.exists():
        pytest.skip("SeaweedFS is absent; `make test` installs it where there is micromamba")
    yield from serve(servers.S3, inputs, tmp_path_factory)


@pytest.fixture(scope="module")
def gs(inputs, tmp_path_factory):
    yield from serve(servers.Google, inputs, tmp_path_factory)


@pytest.fixture(params=["s3", "gs"])
def server(request):
    return request.getfixturevalue(request.param)


def shards(found):
    return {name: digest for name, digest in found.items() if ".foxing" not in name}


LONGER = [pytest.param(name, marks=pytest.mark.cluster) for name in ["glueviz", "squadviz"]]


@pytest.mark.parametrize("name", ["synth", "scans", *LONGER])
def test_from_a_bucket_into_a_bucket(server, run, commands, inputs, tmp_path, name):
    command, status = commands(inputs)[name]
    run(*command, "--out", tmp_path, status=status)
    command, _ = commands(f"{server.url}/in")[name]
    run(*command, "--out", f"{server.url}/{name}/", status=status, env=server.env)
    made, wanted = server.digests(name), digests(tmp_path)
    assert made.keys() == wanted.keys()
    # Scans in a bucket are known by its own hashes of them, so their manifest differs.
    assert shards(made) == shards(wanted) if name == "scans" else made == wanted


def test_reading_mending_and_replacing_a_dataset(server, run, tmp_path):
    url, pages = (
        f"{server.url}/mended",
        ["synth", "generate", "--recipe", "phd", "--shard-size", 5, "--count"],
    )
    run(*pages, 20, "--out", tmp_path / "local")
    server.upload(tmp_path / "local", "mended")
    run("synth", "preview", url, "--out", tmp_path / "remote.png", env=server.env)
    run("synth", "preview", tmp_path / "local", "--out", tmp_path / "local.png")
    assert (tmp_path / "remote.png").read_bytes() == (tmp_path / "local.png").read_bytes()

    server.put("mended/train-00002.parquet", server.get("mended/train-00002.parquet")[::-1])
    assert "train-00002.parquet is damaged" in run("synth", "verify", url, status=1, env=server.env).stderr
    assert "earlier run: 3 of 4" in run(*pages, 20, "--out", url, env=server.env).stderr
    assert server.digests("mended") == digests(tmp_path / "local")

    assert "count was 20 and is now 5" in run(*pages, 5, "--out", url, status=1, env=server.env).stderr
    run(*pages, 5, "--out", url, "--overwrite", env=server.env)
    run(*pages, 5, "--out", tmp_path / "local", "--overwrite")
    assert server.digests("mended") == digests(tmp_path / "local")


def test_files_for_each_scan(s3, run, inputs, tmp_path):
    run("synth", "degrade", inputs / "scans", "--out", tmp_path, status=3)
    run("synth", "degrade", f"{s3.url}/in/scans", "--out", f"{s3.url}/aged", status=3, env=s3.env)
    assert shards(s3.digests("aged")) == shards(digests(tmp_path))


@pytest.mark.cluster
def test_the_trainer_reads_a_bucket(s3, run, tmp_path):
    run("synth", "generate", "--count", 400, "--out", tmp_path / "pages")
    s3.upload(tmp_path / "pages", "training")
    for data, out in [(tmp_path / "pages", "local"), (f"{s3.url}/training", "remote")]:
        flags = ["--model", "phd-tiny", "--steps", 2, "--batch", 4, "--device", "cpu"]
        run("trainer", "pretrain", *flags, "--data", data, "--out", tmp_path / out, env=s3.env)
    assert losses(tmp_path / "remote") == losses(tmp_path / "local")


def test_refusals_name_the_cause_and_no_credential(s3, run, tmp_path):
    wrong, none = {"AWS_SECRET_ACCESS_KEY": "another-made-up-secret"}, {"AWS_ACCESS_KEY_ID": ""}
    out = ["synth", "generate", "--count", 1, "--out"]
    for command, change, status, cause in [
        ([*out, f"{s3.url}/x"], wrong, 1, "check the AWS credentials"),
        ([*out, f"{s3.url}/x"], none, 1, "no AWS credentials were found"),
        ([*out, f"{s3.url}/x", "--format", "files"], {}, 1, "--format webdataset"),
        ([*out, f"s3://{servers.KEY_ID}:{servers.SECRET}@foxing/x"], {}, 2, "come from the environment"),
        ([*out, "x", "--text", f"{s3.url}/absent"], {}, 1, f"{s3.url}/absent: file does not exist"),
        (["synth", "verify", "s3://absent/x"], {}, 1, "there is no such bucket"),
        (["trainer", "pretrain", "--model", "phd", "--out", f"{s3.url}/run"], {}, 2, "must be a local path"),
    ]:
        message = run(*command, status=status, env=s3.env | change, cwd=tmp_path).stderr
        assert cause in message
        assert servers.KEY_ID not in message
        assert "made-up" not in message
    assert not any(tmp_path.iterdir())


@pytest.mark.cluster
def test_four_parts_outlast_a_kill_and_a_restart_of_the_server(s3, run, program, inputs, tmp_path):
    # Shards of 20 MB go up in several pieces.
    flags = ["generate", "--recipe", "phd", "--count", "9600", "--shard-size", "400"]
    run("synth", *flags, "--text", inputs / "books", "--out", tmp_path)

    def start(part):
        where = ["--text", f"{s3.url}/in/books", "--out", f"{s3.url}/array", "--part", f"{part}/4"]
        return subprocess.Popen(
            [program("synth"), *flags, *where], env=s3.env, stderr=subprocess.PIPE, text=True
        )

    parts = [start(part) for part in range(4)]
    try:
        wait_for(lambda: "array/.foxing/receipts/00001.json" in s3.keys("array"))
        parts[1].kill()
        assert parts[1].wait() < 0
        parts[1] = start(1)
        wait_for(lambda: len(s3.keys("array/.foxing/receipts")) >= 8)
        s3.kill()
        assert "trying again" in next(part for part in parts if part.poll() is None).stderr.readline()
        s3.start()
        for part in parts:
            assert part.wait(600) == 0, part.stderr.read()
    finally:
        for part in parts:
            part.kill()
    assert s3.digests("array") == digests(tmp_path)
    run("synth", "verify", f"{s3.url}/array", env=s3.env)
