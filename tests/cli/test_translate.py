"""`fairseq-rare translate`, around shell commands."""

import gzip
import json
import os
import pty
import select
import subprocess

import pytest
from commands import rare

LANGS = ["-s", "en", "-t", "de"]
UPPER = ["--command", "tr a-z A-Z", *LANGS]


def translate(*flags, **options):
    return rare("translate", *flags, **options)


def test_lines_go_in_and_only_their_translations_come_out():
    result = translate(*UPPER, stdin="\ufeffOpen {name} now.\r\n\r\n  See www.example.org/a\ttoo")
    assert result.out == "OPEN {name} NOW.\n\n  SEE www.example.org/a\tTOO\n"
    assert result.err == "2 filled, 0 kept, 1 skipped; 0 of 3 lines to review\n"


def test_files_a_glossary_and_records(tmp_path):
    (tmp_path / "in.txt").write_text("Open the folder.\nSend %s.\n")
    (tmp_path / "terms.csv").write_text("English,German\nfolder,Ablage\n")
    flags = ["--glossary", tmp_path / "terms.csv", "--records", tmp_path / "records.jsonl"]
    command = ["--command", "sed 's/Send.*/Senden./'", *LANGS]
    result = translate(*command, *flags, tmp_path / "in.txt", "-o", tmp_path / "out.txt")
    assert (result.out, (tmp_path / "out.txt").read_text()) == (
        "",
        "Open the Ablage.\nSenden %s.\n",
    )
    records = [json.loads(line) for line in (tmp_path / "records.jsonl").read_text().splitlines()]
    assert [(r["id"], r["review"]) for r in records] == [(0, []), (1, ["'%s' was put in by force"])]
    assert result.err.startswith(
        "2 filled, 0 kept, 0 skipped; 1 term found; 1 of 2 lines to review, the worst first: "
        "line 2 ('%s' was put in by force"
    )


def test_plain_leaves_the_command_to_itself():
    assert translate(*UPPER, "--plain", stdin="Open {name}.\n").out == "OPEN {NAME}.\n"


def test_a_catalogue_is_told_by_its_suffix(tmp_path):
    (tmp_path / "in.pot").write_text('msgid "Open %(name)s"\nmsgstr ""\n')
    result = translate(*UPPER, tmp_path / "in.pot", "--report", tmp_path / "report.html")
    assert 'msgid "Open %(name)s"\nmsgstr "OPEN %(name)s"\n' in result.out
    assert "OPEN" in (tmp_path / "report.html").read_text()


def test_the_first_lines_come_out_before_the_last_go_in():
    command = ["fairseq-rare", "translate", "--command", "cat", *LANGS]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, **pipes) as process:
        print("Go.\n" * 2001, end="", file=process.stdin, flush=True)
        assert select.select([process.stdout], [], [], 300)[0]
        assert process.stdout.readline() == "Go.\n"
        process.stdin.close()
        assert process.stdout.read().count("\n") == 2000


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    command = (
        "stty cols 80 rows 24 <&2; echo Go. | fairseq-rare translate --command cat -s en -t de"
    )
    assert subprocess.check_output(command, shell=True, stderr=theirs) == b"Go.\n"
    assert b"lines/s" in os.read(ours, 4096)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("echo out of memory >&2; exit 3", "ended with status 3 (out of memory)"),
        ("no-such-translator", "ended with status 127"),
        ("head -n 1", "was given 2 lines and returned 1"),
        ("cat; echo done", "was given 2 lines and returned 3"),
        (r"printf '\377\n\377\n'", "other than UTF-8"),
    ],
)
def test_a_command_that_fails_leaves_the_earlier_output(tmp_path, command, message):
    (tmp_path / "out").write_text("earlier\n")
    flags = ["--command", command, *LANGS, "-o", tmp_path / "out", "--records", tmp_path / "r"]
    assert message in translate(*flags, stdin="One.\nTwo.\n", check=False).refusal
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "earlier\n")]


def test_the_text_never_reaches_the_shell(tmp_path):
    line = f"Run $(touch {tmp_path}/made); `touch {tmp_path}/made` now.\n"
    assert translate("--command", "cat", *LANGS, stdin=line).out == line
    assert not list(tmp_path.iterdir())


def test_mistakes_get_one_line(tmp_path):
    def refusal(*flags, stdin=""):
        return translate(*flags, stdin=stdin, check=False).refusal

    text = tmp_path / "in.txt"
    text.write_text("Keep me.\n")
    assert "is also an input" in refusal(*UPPER, text, "-o", text)
    assert "is also an input" in refusal(*UPPER, text, "--records", text)
    assert text.read_text() == "Keep me.\n"
    assert "missing.txt: cannot be read" in refusal(*UPPER, tmp_path / "missing.txt")
    assert "cannot be read" in refusal(*UPPER, "--glossary", tmp_path / "missing.csv")
    assert "would not be compressed" in refusal(*UPPER, "-o", tmp_path / "out.gz")
    assert "needs -s and -t" in refusal("--command", "cat")
    assert "--beam cannot reach" in refusal(*UPPER, "--beam", 2)
    assert "cannot go with --plain" in refusal(*UPPER, "--plain", "--glossary", text)
    assert "line 2: byte 1 is not UTF-8" in refusal(*UPPER, stdin=b"Fine.\n\xc4rger\n")
    assert "-s and -t" in refusal("--model", "google-t5/t5-small")


@pytest.mark.parametrize(
    ("name", "content", "suffix"),
    [
        (None, '# A title\r\nmsgid ""\r\n"Open"\r\nmsgstr ""\r\n', ".po"),
        ("in.pot.gz", 'msgid "a"\nmsgid_plural "b"\nmsgstr[0] ""\n', ".po"),
        ("in.txt", '<?xml version="1.0"?><xliff\n version="1.2">', ".xlf"),
        (None, "\ufeff<!DOCTYPE HTML>\n<p>Go.", ".html"),
    ],
)
def test_a_document_is_not_translated_as_lines(tmp_path, name, content, suffix):
    if name:
        pack = gzip.compress if name.endswith(".gz") else bytes
        (tmp_path / name).write_bytes(pack(content.encode()))
    result = translate(*UPPER, tmp_path / name if name else "-", stdin=content, check=False)
    assert f"name ends in {suffix}" in result.refusal and not result.out


def test_prose_about_documents_is_translated():
    text = 'Start with <!doctype html> or <xliff version="2.0">.\nmsgid "a" is a key.\n'
    assert translate("--command", "cat", *LANGS, stdin=text).out == text


@pytest.mark.parametrize(
    ("names", "message"),
    [("a.pot b.xlf", "not converted"), ("a.po b.mo", "not converted"), ("a.txt b.po", "as lines")],
)
def test_an_output_named_for_another_format_is_refused(tmp_path, names, message):
    source, output = (tmp_path / name for name in names.split())
    source.write_text("")
    assert message in translate(*UPPER, source, "-o", output, check=False).refusal


def test_a_line_typed_at_a_terminal_is_answered_at_once():
    ours, theirs = pty.openpty()
    command = ["fairseq-rare", "translate", *UPPER]
    with subprocess.Popen(command, stdin=theirs, stdout=subprocess.PIPE) as process:
        os.write(ours, b"Go.\n")
        answered = select.select([process.stdout], [], [], 300)[0]
        os.write(ours, b"\x04")
        assert answered and process.stdout.readline() == b"GO.\n"
