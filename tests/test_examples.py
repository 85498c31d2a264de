"""The notebooks and the job files in examples/."""

import os
import signal
import subprocess
from pathlib import Path

import kubernetes_validate
import nbclient
import nbformat
import pytest
import yaml
from folders import digests, losses, wait_for

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
ARRAY, PRETRAIN = EXAMPLES / "slurm/array.sbatch", EXAMPLES / "slurm/pretrain.sbatch"


@pytest.mark.parametrize(
    "name", ["browse", "stream", "visual_squad", pytest.param("tagger", marks=pytest.mark.release)]
)
def test_a_notebook_runs_and_ends_with_a_picture(name, on_path, tmp_path):
    notebook = nbformat.read(EXAMPLES / f"notebooks/{name}.ipynb", as_version=4)
    client = nbclient.NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}})
    settings = {"HF_DATASETS_CACHE": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1"}
    client.execute(env=on_path | settings)
    assert "image/png" in notebook.cells[-1].outputs[-1].data


@pytest.fixture
def job():
    return yaml.safe_load((EXAMPLES / "kubernetes/job.yaml").read_text())


def test_the_kubernetes_job_fits_the_schema(job):
    kubernetes_validate.validate(job, "1.33", strict=True)
    job["spec"]["completionsMode"] = "Indexed"
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(job, "1.33", strict=True)


def test_a_crash_does_not_end_the_kubernetes_job(job):
    rules = job["spec"]["podFailurePolicy"]["rules"]
    assert not [rule for rule in rules if 2 in rule.get("onExitCodes", {}).get("values", [])]
    assert job["spec"]["maxFailedIndexes"] < job["spec"]["parallelism"]  # wrong usage still ends it


def test_the_kubernetes_command_makes_its_part(job, on_path, inputs, tmp_path):
    (container,) = job["spec"]["template"]["spec"]["containers"]
    parts = next(variable["value"] for variable in container["env"] if variable["name"] == "PARTS")
    assert int(parts) == job["spec"]["completions"]
    local = [arg for arg in container["args"] if "://" not in arg]
    small = [f"--text={inputs}/books", f"--out={tmp_path}", "--count=70", "--shard-size=1"]
    env = on_path | {"PARTS": parts, "JOB_COMPLETION_INDEX": "5"}
    subprocess.run([*container["command"], *local, *small], env=env, check=True)
    assert sorted(path.stem for path in tmp_path.glob("*.parquet")) == ["train-00005", "train-00069"]


def test_the_array_script_without_slurm(on_path, commands, inputs, tmp_path):
    (tmp_path / "scontrol").write_text('#!/bin/sh\necho "$@"\n')
    (tmp_path / "scontrol").chmod(0o755)
    env = on_path | {
        "PATH": f"{tmp_path}:{on_path['PATH']}",
        "SLURM_ARRAY_JOB_ID": "9",
        "SLURM_ARRAY_TASK_ID": "2",
    }

    def task(*command):
        done = subprocess.run([ARRAY, "4", *command], env=env, stdout=subprocess.PIPE, text=True)
        return done.returncode, done.stdout

    assert task(*commands(inputs)["scans"][0], "--out", tmp_path / "crops") == (0, "")
    assert sorted(path.stem for path in (tmp_path / "crops/.foxing/receipts").iterdir()) == ["00002", "00006"]
    assert task("sh", "-c", "kill -KILL $$") == (1, "requeue 9_2\n")
    assert task("synth", "generate", "--no-such-flag") == (2, "")


@pytest.fixture
def slurm(on_path, tmp_path):
    """Runs a command of the Slurm that scripts/local-slurm has started, and gives its output."""
    if "ClusterName=foxing" not in Path(os.environ.get("SLURM_CONF", os.devnull)).read_text():
        pytest.fail("run this under scripts/local-slurm, as `make test-cluster` does")
    return lambda *command: subprocess.check_output(command, env=on_path, cwd=tmp_path, text=True).strip()


def outcome(slurm, job):
    wait_for(lambda: not slurm("squeue", "--noheader"), seconds=600)
    fields = dict(word.partition("=")[::2] for word in slurm("scontrol", "show", "job", job).split())
    return fields["JobState"], int(fields["Restarts"])


@pytest.mark.cluster
def test_a_slurm_array_with_a_task_killed(slurm, run, tmp_path):
    command = ["synth", "generate", "--recipe", "phd", "--count", "12000", "--shard-size", "250"]
    run(*command, "--out", tmp_path / "single")
    array = slurm("sbatch", "--parsable", "--array=0-3", ARRAY, "4", *command, "--out", "array")
    wait_for((tmp_path / "array/.foxing/receipts/00002.json").exists)
    task = slurm("squeue", "--noheader", "--format=%A", f"--job={array}_2")
    pids = [line.split()[0] for line in slurm("scontrol", "listpids", task).splitlines()[1:]]
    (synth,) = (pid for pid in pids if Path(f"/proc/{pid}/comm").read_text() == "synth\n")
    os.kill(int(synth), signal.SIGKILL)

    assert [outcome(slurm, f"{array}_{i}") for i in range(4)] == [
        ("COMPLETED", int(i == 2)) for i in range(4)
    ]
    assert "shards kept from an earlier run" in (tmp_path / f"slurm-{array}_2.out").read_text()
    assert digests(tmp_path / "array") == digests(tmp_path / "single")


@pytest.mark.cluster
def test_the_trainer_outlasts_a_time_limit_and_a_pre_emption(slurm, on_path, tmp_path):
    flags = ["--recipe", "phd", "--validation", "0.2", "--", "--model", "phd-tiny", "--device", "cpu"]
    flags += ["--steps", "60", "--batch", "2", "--log-every", "1"]
    subprocess.run([PRETRAIN, "unbroken", *flags], env=on_path, cwd=tmp_path, check=True)
    job = slurm("sbatch", "--parsable", PRETRAIN, "run", *flags)
    metrics = tmp_path / "run/metrics.jsonl"

    def steps():
        return metrics.read_text().count("\n") if metrics.exists() else 0

    wait_for(lambda: steps() >= 3)
    slurm("scancel", "--batch", "--signal=USR1", job)
    wait_for(lambda: slurm("squeue", "--noheader", "--format=%T") == "PENDING")
    saved = steps()
    wait_for(lambda: steps() >= saved + 3)
    slurm("scontrol", "requeue", job)

    assert outcome(slurm, job) == ("COMPLETED", 2)
    assert (tmp_path / f"slurm-{job}.out").read_text().count("saved step") == 3
    assert losses(tmp_path / "run") == losses(tmp_path / "unbroken")
