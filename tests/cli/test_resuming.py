"""`translate` loses no work: not a person's, and not its own when it is interrupted."""

import json
import shlex
import signal
import subprocess
import sys

import polib
import pytest
from light_commands import COMMAND, ROOT, run_rare

ENGINE = """
import os, sys, time
from pathlib import Path

folder = Path(__file__).parent
for line in sys.stdin:
    if "stumble" in line and (folder / "fail").exists():
        sys.exit(3)
    if "stumble" in line and (folder / "hang").exists():
        print("hanging", file=sys.stderr, flush=True)
        while (folder / "hang").exists():
            time.sleep(0.1)
    if "stumble" in line and (folder / "edit").exists():
        (folder / "edit").replace(folder.parent / "job" / "de.po")
    with (folder / "seen").open("a") as seen:
        seen.write(line)
    print(line.upper(), end="", flush=True)
"""
WORDS = [f"{a}{b}{c}" for a in "bdfgklm" for b in "aeiou" for c in "klmnprstv"]
LINES = [*WORDS[:300], "stumble", *WORDS[300:]]
"""The first batch of a job has 250 of these lines, so it is finished before the engine stumbles."""


class Engine:
    """A command that writes capitals and notes what it finished. A file makes it fail or hang."""

    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        (folder / "engine.py").write_text(ENGINE)
        command = shlex.join([sys.executable, str(folder / "engine.py")])
        self.arguments = ["translate", "--command", command, "-s", "en", "-t", "de"]

    def take_seen(self):
        seen = self.folder / "seen"
        lines = seen.read_text().splitlines() if seen.exists() else []
        seen.unlink(missing_ok=True)
        return lines

    def run(self, *flags, status=0):
        return run_rare(*self.arguments, *flags, status=status)

    def fail_once(self, *flags):
        (self.folder / "fail").touch()
        done = self.run(*flags, status=1)
        (self.folder / "fail").unlink()
        self.take_seen()
        return done


@pytest.fixture
def engine(tmp_path):
    return Engine(tmp_path / "engine")


@pytest.fixture
def job(tmp_path):
    folder = tmp_path / "job"
    folder.mkdir()
    (folder / "in.txt").write_text("".join(line + "\n" for line in LINES))
    (folder / "in.pot").write_text("".join(f'msgid "{line}"\nmsgstr ""\n\n' for line in LINES))
    return folder


def names_in(folder):
    return {path.name for path in folder.iterdir()} - {"in.txt", "in.pot"}


def test_lines_go_on_from_where_the_engine_failed(engine, job):
    flags = [job / "in.txt", "-o", job / "out.txt", "--records", job / "records"]
    (job / "out.txt").write_text("earlier\n")
    assert "the same command goes on" in engine.fail_once(*flags).stderr
    assert (job / "out.txt").read_text() == "earlier\n"

    assert engine.run(*flags).stderr.startswith("16 filled, 300 kept, 0 skipped")
    assert engine.take_seen() == LINES[300:]
    assert (job / "out.txt").read_text().split() == [line.upper() for line in LINES]
    records = [json.loads(line) for line in (job / "records").read_text().splitlines()]
    assert [(record["id"], record["input"]) for record in records] == list(enumerate(LINES))
    assert names_in(job) == {"out.txt", "records"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_job_that_a_signal_ends_keeps_its_finished_batches(engine, job, number):
    flags = [job / "in.txt", "-o", job / "out.txt"]
    (engine.folder / "hang").touch()
    # A shell's background jobs ignore SIGINT, and their children would inherit that.
    with subprocess.Popen(
        [*COMMAND, *engine.arguments, *flags],
        stderr=subprocess.PIPE,
        cwd=ROOT,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stderr.readline() == b"hanging\n"
        process.send_signal(number)
        assert process.wait() in (128 + number, -number)
    (engine.folder / "hang").unlink()

    assert engine.run(*flags).stderr.startswith("66 filled, 250 kept")
    assert (job / "out.txt").read_text().split() == [line.upper() for line in LINES]
    assert names_in(job) == {"out.txt"}


def test_the_lines_before_a_bad_byte_are_not_translated_twice(engine, job):
    flags = [job / "in.txt", "-o", job / "out.txt"]
    (job / "in.txt").write_bytes(b"bak\nbal\n\xe4\nbam\n")
    assert "line 3" in engine.run(*flags, status=1).stderr
    (job / "in.txt").write_text("new\nbak\nbal\nä\nbam\n", encoding="utf-8")
    engine.run(*flags)
    assert engine.take_seen() == ["bak", "bal", "new", "ä", "bam"]
    assert (job / "out.txt").read_text(encoding="utf-8") == "NEW\nBAK\nBAL\nÄ\nBAM\n"


def test_work_that_was_done_with_another_glossary_is_not_used(engine, job):
    flags = [job / "in.txt", "-o", job / "out.txt", "--glossary", job / "terms.csv"]
    (job / "terms.csv").write_text("en,de\nfolder,Ablage\n")
    engine.fail_once(*flags)
    (job / "terms.csv").write_text("en,de\nfolder,Verzeichnis\n")
    summary = engine.run(*flags).stderr
    assert summary.startswith("316 filled, 0 kept") and "nothing in" in summary


def test_work_that_was_done_with_another_memory_is_not_used(engine, job):
    flags = [job / "in.txt", "-o", job / "out.txt", "--memory", job / "old"]
    (job / "old.en").write_text("bak\n")
    (job / "old.de").write_text("Ablage\n")
    engine.fail_once(*flags)
    (job / "old.de").write_text("Verzeichnis\n")
    assert engine.run(*flags).stderr.startswith("316 filled, 0 kept")
    assert (job / "out.txt").read_text().startswith("Verzeichnis\n")


def test_an_interrupted_catalogue_holds_what_was_finished(engine, job):
    flags = [job / "in.pot", "-o", job / "de.po"]
    engine.fail_once(*flags)
    translations = [entry.msgstr for entry in polib.pofile(str(job / "de.po"))]
    assert translations == [line.upper() for line in LINES[:300]] + [""] * 16

    summary = engine.run(*flags).stderr
    assert "16 filled (as fuzzy), 300 kept (300 of them fuzzy, which --redo-fuzzy" in summary
    assert engine.take_seen() == LINES[300:]
    assert names_in(job) == {"de.po"}


def test_a_catalogue_can_be_filled_in_place(engine, job):
    (job / "de.po").write_text('msgid "bak"\nmsgstr "Mein"\n\nmsgid "bal"\nmsgstr ""\n')
    engine.run(job / "de.po", "-o", job / "de.po", "--accept")
    entries = polib.pofile(str(job / "de.po")).translated_entries()
    assert [entry.msgstr for entry in entries] == ["Mein", "BAL"]


def test_what_a_person_saves_while_the_job_runs_is_not_overwritten(engine, job):
    flags = [job / "in.pot", "-o", job / "de.po"]
    (engine.folder / "edit").write_text('msgid "bak"\nmsgstr "Mein"\n')
    assert "was changed while the job ran" in engine.run(*flags, status=1).stderr
    engine.take_seen()
    engine.run(*flags)
    assert not engine.take_seen()
    assert [entry.msgstr for entry in polib.pofile(str(job / "de.po"))][:2] == ["Mein", "BAL"]


@pytest.mark.parametrize("flag", ["-o", "--records", "--report"])
def test_an_output_that_cannot_be_written_is_refused_before_any_work(engine, job, flag):
    done = engine.run(job / "in.pot", flag, job / "in.txt" / "out", status=1)
    assert "cannot be written" in done.stderr and not engine.take_seen()


def test_an_output_that_cannot_be_read_as_a_catalogue_is_left_alone(engine, job):
    (job / "de.po").write_text('<<<<<<< HEAD\nmsgid "bak"\nmsgstr "Mein"\n')
    assert "de.po, line 1" in engine.run(job / "in.pot", "-o", job / "de.po", status=1).stderr
    assert (job / "de.po").read_text().startswith("<<<") and not engine.take_seen()
