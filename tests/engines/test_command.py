"""A shell command as an engine: hanging, failing, and what it says on standard error."""

import time

import psutil
import pytest

from fairseq_rare._engines.command import CommandEngine
from fairseq_rare._errors import RareError, UsageError

SOURCES = ["one", "two", "three", "four"]


def translate(engine, sources):
    return [hypotheses[0].text for hypotheses in engine.translate_texts(sources)]


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_command_that_hangs_is_killed_with_all_that_it_started(tmp_path):
    engine = CommandEngine(f"sleep 600 & echo $! > {tmp_path}/child; wait", timeout=2)
    with pytest.raises(RareError, match="stopped after 2 seconds .* 0 of 4.* --timeout"):
        translate(engine, SOURCES)
    child = int((tmp_path / "child").read_text())
    deadline = time.monotonic() + 60
    while is_running(child) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not is_running(child)


def test_a_slow_command_lives_as_long_as_its_lines_keep_coming():
    engine = CommandEngine('while read line; do sleep 0.2; echo "$line"; done', timeout=3)
    sources = [f"line {number}" for number in range(20)]
    assert translate(engine, sources) == sources


def test_messages_are_shown_while_the_command_still_runs(tmp_path, monkeypatch):
    # The command goes on only once its message has reached our standard error.
    shown = tmp_path / "shown"
    command = f"printf loading >&2; until grep -q loading {shown}; do sleep 0.05; done; cat"
    with shown.open("w") as file:
        monkeypatch.setattr("sys.stderr", file)
        assert translate(CommandEngine(command, timeout=60), SOURCES) == SOURCES
    assert shown.read_text() == "loading\n"


def test_the_lines_before_a_failure_are_answered_without_the_command(tmp_path):
    script = tmp_path / "translator"
    script.write_text('while read line; do [ $line = four ] && exit 1; echo "$line!"; done')
    engine = CommandEngine(f"sh {script}")
    with pytest.raises(RareError, match="status 1"):
        translate(engine, SOURCES)
    script.unlink()
    assert translate(engine, SOURCES[:3]) == ["one!", "two!", "three!"]
    with pytest.raises(RareError, match="status 1;"):
        translate(engine, SOURCES[2:])


@pytest.mark.parametrize(
    "command",
    [
        "echo no key; exit 1",
        "echo no key; echo try again; exit 1",
        "echo banner; head -n 2; exit 1",
        "grep -v two",
    ],
)
def test_a_banner_an_error_or_a_shifted_line_is_never_kept_as_a_translation(command):
    engine = CommandEngine(command)
    for sources in (SOURCES, SOURCES[:1], SOURCES[1:2]):
        with pytest.raises(RareError):
            translate(engine, sources)


def test_a_command_that_writes_without_end_is_stopped():
    with pytest.raises(RareError, match="given 4 lines and returned 5 or more"):
        translate(CommandEngine("yes"), SOURCES)


def test_more_text_than_a_pipe_holds_goes_through():
    sources = [f"{number} " + "word " * 50 for number in range(2000)]
    assert translate(CommandEngine("cat"), sources) == sources


def test_a_byte_order_mark_crlf_and_a_missing_last_newline_are_read():
    engine = CommandEngine(r"printf '\357\273\277eins\r\nzwei'")
    assert translate(engine, ["one", "two"]) == ["eins", "zwei"]


@pytest.mark.parametrize("timeout", [0, -1, float("nan")])
def test_a_timeout_must_be_positive(timeout):
    with pytest.raises(UsageError, match="more than 0"):
        CommandEngine("cat", timeout)
