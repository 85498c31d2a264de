"""What all groups of commands have in common."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ["synth", "scans", "glueviz", "squadviz", "trainer"]


@pytest.mark.parametrize("command", ["scans --help", "synth recipe show phd", "trainer preset phd"])
def test_a_reader_that_has_left_is_no_error(command, on_path):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        done = subprocess.run(command.split(), env=on_path, stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_version_and_an_example_in_every_help(run, name):
    version = re.search(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)[1]
    assert run(name, "--version").stdout == f"{name} (Foxing) {version}\n"
    commands = run(name, "__complete", "").stdout.split()
    assert len(commands) > 1
    for command in [[], *([command] for command in commands)]:
        assert name in run(name, *command, "--help").stdout.partition("Examples:")[2], command


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_group_is_the_same_under_both_names(run, name):
    short, long = (run(*words, "--help").stdout for words in ([name], ["foxing", name]))
    assert long.replace(f"foxing {name}", name).split() == short.split()
    assert f"foxing {name} --help" in run("foxing", name, "--unknown", status=2).stderr


def test_the_first_help_shows_only_commands_and_flags_that_exist(run):
    examples = re.findall(r"(?:  |\| )foxing (\w+) (\w+)([^|\n]*)", run("foxing", "--help").stdout)
    assert {group for group, _, _ in examples} == set(PROGRAMS)
    for group, command, rest in examples:
        assert command in run(group, "__complete", "").stdout.split()
        flags = run(group, "__complete", command, "--").stdout.split()
        assert set(re.findall(r"--[\w-]+", rest)) <= set(flags)


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("foxing s", ["scans", "squadviz", "synth"]),
        (
            "foxing synth ",
            ["completion", "degrade", "fit", "generate", "preview", "recipe", "render", "verify"],
        ),
        ("foxing trainer pretrain --device c", ["cpu", "cuda"]),
        ("synth ge", ["generate"]),
        ("synth generate --rec", ["--recipe"]),
        ("synth generate --quiet --recipe new", ["newsprint"]),
        ("synth generate --export = a", ["alto"]),
        ("synth generate --text ", []),
        ("synth recipe show cl", ["clean"]),
        ("scans crop --layout ", ["auto", "detect", "files"]),
        ("glueviz build --task m", ["mnli", "mrpc"]),
        ("squadviz completion ", ["bash", "fish", "zsh"]),
        ("trainer pretrain --device c", ["cpu", "cuda"]),
    ],
)
@pytest.mark.parametrize("script_of", ["$1", "foxing"])
def test_bash_completes(on_path, script_of, line, offers):
    script = f'eval "$({script_of} completion bash)"; '
    script += """COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        $(complete -p $1 | awk '{print $(NF-1)}'); echo "${COMPREPLY[@]}" """
    found = subprocess.check_output(["bash", "-c", script, "bash", *line.split(" ")], env=on_path, text=True)
    assert sorted(found.split()) == offers


GENERATE = ["synth", "generate", "--out", "out"]
RECIPE = [*GENERATE, "--recipe", "input.yaml"]
LAUGHS = "".join(f"a{i}: &a{i} [{f'*a{i - 1}, ' * 9 if i else 0}]\n" for i in range(12))
LIMITS = {
    "longer than 64 MB": ([*GENERATE, "--text", "input.jsonl"], lambda: "x" * (65 << 20)),
    "longer than 4 MB": (
        ["glueviz", "build", "--out", "out", "--data", "input.csv"],
        lambda: "x" * (5 << 20),
    ),
    "max depth": (["squadviz", "build", "--out", "out", "--data", "input.json"], lambda: "[" * 20_000),
    "32": (RECIPE, lambda: "degrade: " + "[" * 40 + "]" * 40),
    "100000": (RECIPE, lambda: LAUGHS),
    "line 1: probability": (RECIPE, lambda: "degrade: [{effect: blur, probability: 2}]"),
    "to 512": (RECIPE, lambda: "typesetting: {size: [9, 9000]}"),
    "to 16384": ([*GENERATE, "--page-size", "99999x99999"], None),
    "raise --shard-size": ([*GENERATE, "--count", 10**12], None),
    "to 4096": ([*GENERATE, "--workers", 10**6], None),
    "--workers is 5000": (["scans", "layout", ".", "--out", "out", "--workers", 5000], None),
}


@pytest.mark.parametrize("cause", LIMITS)
def test_input_past_a_limit_is_refused(on_path, tmp_path, cause):
    command, contents = LIMITS[cause]
    if contents:
        (tmp_path / command[-1]).write_text(contents())
    done = subprocess.run(
        map(str, command), env=on_path, cwd=tmp_path, capture_output=True, text=True, timeout=60
    )
    assert done.returncode in (1, 2)
    assert cause in done.stderr
    assert not (tmp_path / "out").exists()
