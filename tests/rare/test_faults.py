"""Killed runs, full disks, damaged folders and closed pipes."""

import errno
import json
import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from commands import TOY, contents, prepare, prepare_arguments, rare

from fairseq_rare import RareError
from fairseq_rare._cli.main import main
from fairseq_rare._rare.folder.folder import Folder
from fairseq_rare._rare.folder.staging import staging

AGAIN = ["--seed", 2, "--nwordssrc", 48, "--lm-order", 2]
"""Settings under which every step has to run again."""


@pytest.fixture
def folder(data, tmp_path):
    return Path(shutil.copytree(data, tmp_path / "data"))


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    path = tmp_path_factory.mktemp("unbroken")
    prepare(path, *AGAIN)
    return contents(path)


def settled(folder):
    return {name: content for name, content in contents(folder).items() if not name.startswith(".")}


def test_prepare_stopped_at_every_step_leaves_the_folder_whole(data, folder, unbroken):
    """What a kill would leave is what a stopped process has left. The last stop is a real kill."""
    command = ["fairseq-rare", *map(str, prepare_arguments(folder, *AGAIN))]
    steps = []
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        for line in process.stderr:
            process.send_signal(signal.SIGSTOP)
            steps.append(line)
            assert settled(folder) == contents(data)
            if line.startswith("changes.zero.chunk1"):
                process.kill()
                break
            process.send_signal(signal.SIGCONT)
    assert len(steps) > 15 and contents(folder) != contents(data)
    assert "train.links: kept from the run that was stopped" in prepare(folder, *AGAIN).err
    assert contents(folder) == unbroken


@pytest.mark.parametrize("moved", [0, 8])
def test_prepare_cut_off_while_moving_in_is_refused_and_then_finished(
    folder, unbroken, monkeypatch, moved
):
    replace, calls = os.replace, iter(range(moved))

    def dying(source, target):
        if next(calls, None) is None:
            raise KeyboardInterrupt
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", dying)
        assert main(list(map(str, prepare_arguments(folder, *AGAIN)))) == 130
    with pytest.raises(RareError, match="stopped while moving"):
        Folder.open(folder)
    prepare(folder, *AGAIN)
    assert contents(folder) == unbroken


def test_a_write_that_fails_leaves_the_folder_whole(data, folder):
    result = subprocess.run(
        ["fairseq-rare", *map(str, prepare_arguments(folder, *AGAIN))],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000)),
    )
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert f"{folder}: cannot be written" in result.stderr
    assert contents(folder) == contents(data)


@pytest.mark.parametrize("room", [0.1, 0.9])
def test_a_disk_that_fills_leaves_the_folder_whole(data, tmp_path, unbroken, room):
    """On a real file system, with room for a share of the new result. It is then made larger."""
    private = ["unshare", "--user", "--map-root-user", "--mount"]
    trial = [*private, "mount", "-t", "tmpfs", "none", tmp_path]
    if not shutil.which("unshare") or subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("needs to mount a tmpfs in a namespace of its own")
    (tmp_path / "disk").mkdir()
    blocks = sum(-(-len(content) // 4096) for content in contents(data).values())
    script = f"""set -e
        mount -t tmpfs -o size={int(blocks * (1 + 0.8 * room)) * 4096} none disk
        cp -r "$0" disk/data
        "$@" 2>errors || echo $? >status
        cp -r disk/data after
        mount -o remount,size=100m disk
        "$@" 2>/dev/null
        cp -r disk/data finished"""
    command = ["fairseq-rare", *map(str, prepare_arguments("disk/data", *AGAIN))]
    subprocess.run([*private, "bash", "-c", script, data, *command], cwd=tmp_path, check=True)
    errors = (tmp_path / "errors").read_text()
    assert (tmp_path / "status").read_text() == "1\n" and "Traceback" not in errors
    assert "disk/data: cannot be written" in errors
    assert contents(tmp_path / "after") == contents(data)
    assert contents(tmp_path / "finished") == unbroken


def test_two_runs_into_one_folder_do_not_mix(folder):
    with staging(folder):
        assert (
            "another `fairseq-rare prepare` is writing here" in prepare(folder, check=False).refusal
        )


@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b[:-3] + bytes([b[-3] ^ 1]) + b[-2:]]
)
def test_any_damaged_file_is_refused_by_name(folder, damage):
    def read_everything():
        opened = Folder.open(folder)
        resources = opened.resources()
        for side in (resources.source, resources.target):
            side.lm.score([], ["a"]), side.reverse_lm.score([], ["a"])
        for split in ("train", "valid", "test"):
            opened.bitext(split)
        for method in ("bi-lm", "bi-sim", "zero"):
            opened.changes(method)

    files = [
        path for path in (folder / "rare").rglob("*") if path.is_file() and path.stat().st_size
    ]
    assert len(files) > 50
    for path in files:
        whole = path.read_bytes()
        path.write_bytes(damage(whole))
        with pytest.raises(RareError, match=f"{path}: is missing, cut off or altered"):
            read_everything()
        path.write_bytes(whole)


def test_prepare_mends_a_damaged_folder(data, folder):
    (folder / "rare/pool/value.words.txt").write_text("")
    prepare(folder)
    assert contents(folder) == contents(data)


def test_a_newer_format_is_neither_read_nor_overwritten(folder):
    manifest = folder / "rare/manifest.json"
    manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "format_version": 3}))
    for result in (rare("replace", folder, check=False), prepare(folder, check=False)):
        assert "has format version 3" in result.refusal


def test_a_changed_dictionary_is_refused(folder):
    (folder / "dict.en.txt").write_text("other 1\n")
    assert "dict.en.txt: is not the vocabulary" in rare("replace", folder, check=False).refusal


def test_a_closed_pipe_ends_quietly(data):
    command = f"cat '{TOY}'/train.xx{{,,,,,,,}} | fairseq-rare replace '{data}' | head -n 1"
    result = subprocess.run(["bash", "-c", command], capture_output=True, text=True)
    assert result.stderr == "" and result.stdout.count("\n") == 1


def test_a_full_disk_on_standard_output_gets_one_line():
    if not Path("/dev/full").exists():
        pytest.skip("needs /dev/full")
    with open("/dev/full", "w") as full:
        result = subprocess.run(
            ["fairseq-rare", "user-dir"], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert result.stderr == f"fairseq-rare: standard output: {os.strerror(errno.ENOSPC)}\n"


def test_ctrl_c_ends_quietly_and_leaves_only_its_finished_steps(tmp_path):
    command = ["fairseq-rare", *map(str, prepare_arguments(tmp_path / "data"))]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert {path.name for path in tmp_path.glob("*/*")} <= {".rare-staging"}


def test_an_endless_line_is_refused_under_a_cap_on_memory_and_time():
    command = "ulimit -v 1500000 -t 20; tr '\\0' a < /dev/zero | fairseq-rare tokenize --lang en"
    result = subprocess.run(["bash", "-c", command], capture_output=True, text=True)
    assert result.returncode == 1 and "line 1: over 1,048,576 bytes" in result.stderr
