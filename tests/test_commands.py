"""Our commands never write over their input, work on pipes, and notice a wrong file."""

import errno
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from commands import Result, contents, toy

from fairseq_rare import RareError
from fairseq_rare._formats.atomic import atomic_text, check_outputs, write_lines

SPLIT = "fairseq-rare split -s xx -t en"


@pytest.fixture
def shell(tmp_path):
    """Runs a line of bash in a folder that holds a corpus, c.xx and c.en."""
    for lang in ("xx", "en"):
        write_lines(tmp_path / f"c.{lang}", toy(f"train.{lang}")[:100])

    def run(command):
        done = subprocess.run(["bash", "-c", command], cwd=tmp_path, capture_output=True, text=True)
        return Result(done.returncode, done.stdout, done.stderr)

    return run


def test_split_gives_the_same_from_pipes_and_may_replace_an_earlier_split(shell, tmp_path):
    assert shell(f"{SPLIT} c.xx c.en --destdir d").status == 0
    first = contents(tmp_path / "d")
    assert [first[f"{s}.en"].count(b"\n") for s in ("train", "valid", "test")] == [90, 5, 5]
    assert first["valid.xx"].decode().splitlines() == toy("train.xx")[10:100:20]
    assert shell(f"{SPLIT} <(head -40 c.xx) <(head -40 c.en) --destdir d").status == 0
    assert (tmp_path / "d/test.en").read_text().splitlines() == toy("train.en")[19:40:20]
    assert shell(f"{SPLIT} <(cat c.xx) <(cat c.en) --destdir d").status == 0
    assert contents(tmp_path / "d") == first


@pytest.mark.parametrize(
    ("before", "command", "message"),
    [
        (f"{SPLIT} c.xx c.en --destdir d", f"{SPLIT} d/train.{{xx,en}} --destdir d", "an input"),
        ("mkdir d; ln c.xx d/test.xx", f"{SPLIT} c.xx c.en --destdir d", "an input (c.xx)"),
        ("cp c.xx valid.xx", f"{SPLIT} c.xx c.en --destdir .", "valid.xx: would be replaced"),
        (
            "cp c.xx train.xx; cp c.en train.en",
            f"{SPLIT} <(cat train.xx) <(cat train.en) --destdir .",
            "train.xx: would be replaced",
        ),
        (f"{SPLIT} c.xx c.en --destdir d", f"{SPLIT} c.xx <(head c.en) --destdir d", "has 10,"),
        ("", f"{SPLIT} c.en c.xx --destdir d", "give the source first"),
        ("", f"{SPLIT} c.xx ./c.xx --destdir d", "given twice"),
        ("", f"{SPLIT} c.xx c.en --destdir c.xx", "c.xx: cannot be written"),
        ("", "fairseq-rare tokenize --lang en --output c.en < c.en", "(standard input)"),
        ("", "fairseq-rare tokenize --lang en --input c.en >> c.en", "standard output: is also"),
        ("ln -s c.en l", "fairseq-rare tokenize --lang en --input c.en --output l", "(c.en)"),
        ("", "fairseq-rare tokenize --lang en --input c.en --output no/../c.en", "(c.en)"),
    ],
)
def test_a_command_that_would_lose_text_is_refused(shell, tmp_path, before, command, message):
    assert shell(before).status == 0
    files = contents(tmp_path)
    assert message in shell(command).refusal
    assert contents(tmp_path) == files


def test_two_outputs_may_share_a_device_but_not_a_file(tmp_path):
    check_outputs([None, Path(os.devnull)], [Path(os.devnull), Path(os.devnull), None])
    (tmp_path / "link").symlink_to("new")
    with pytest.raises(RareError, match="link: is the same file as .*new"):
        check_outputs([], [tmp_path / "new", tmp_path / "link"])


def test_an_output_named_as_standard_output_is_appended_to(shell, tmp_path):
    shell("echo first > o; echo b | fairseq-rare tokenize --lang en --output /dev/stdout >> o")
    assert (tmp_path / "o").read_text() == "first\nb\n"


def test_an_output_is_blamed_for_its_own_failures_only(tmp_path):
    with pytest.raises(OSError, match="another stream"), atomic_text(tmp_path / "f") as stream:
        stream.write("text")
        raise OSError(errno.ENOSPC, "another stream")
    assert not list(tmp_path.iterdir())
    if Path("/dev/full").exists():
        with pytest.raises(RareError, match="/dev/full: cannot be written"):
            write_lines(Path("/dev/full"), ["text"])


def test_a_private_file_stays_private_when_it_is_written_again(tmp_path):
    (tmp_path / "f").touch(0o600)
    write_lines(tmp_path / "f", ["text"])
    assert (tmp_path / "f").stat().st_mode & 0o777 == 0o600


def test_a_terminated_command_leaves_no_partial_file(tmp_path):
    command = ["fairseq-rare", "tokenize", "--lang", "en", "--output", tmp_path / "out"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while not list(tmp_path.iterdir()) and process.poll() is None:
            time.sleep(0.02)
        process.terminate()
        assert process.stderr.read() == b""
    assert process.returncode == 128 + signal.SIGTERM and not list(tmp_path.iterdir())
