"""Our commands never write over their input, work on pipes, and notice a wrong file."""

import errno
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from commands import ROOT, TOY, Result, contents, interactive, prepare, rare, toy

from fairseq_rare import RareError
from fairseq_rare._experiment.systems import recipe
from fairseq_rare._files.atomic import atomic_text, check_outputs, write_lines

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


def evaluate(data, *arguments, source=TOY / "test.xx", reference=TOY / "test.en"):
    texts = ["--source", source, "--reference", reference]
    return rare("evaluate", data, *texts, *arguments, check=False)


def test_evaluate_scores_a_run_with_a_tokenizer_as_one_without(data, model, tmp_path):
    for name, flags in (("plain", []), ("raw", ["--tokenizer", "moses", "-s", "xx", "-t", "en"])):
        flags += ["--restore-rare", "--rare-records", tmp_path / f"{name}.jsonl"]
        printed = interactive(data, model("zero"), toy("test.xx"), "--buffer-size", 99, *flags)
        (tmp_path / name).write_text(printed.out)
    assert printed.lines("D") != printed.lines("H")
    plain, raw = json.loads(evaluate(data, tmp_path / "plain", tmp_path / "raw", "--json").out)[
        "scores"
    ]
    assert raw["bleu"] == plain["bleu"] > 50
    for lang in ("xx", "en"):
        write_lines(tmp_path / lang, toy(f"train.{lang}")[: len(toy("test.xx"))])
    other = evaluate(data, tmp_path / "raw", source=tmp_path / "xx", reference=tmp_path / "en")
    assert "S- lines are not the text" in other.refusal
    assert "holds records" in evaluate(data, tmp_path / "raw.jsonl").refusal


def test_evaluate_reads_pipes_and_joins_the_subwords_of_any_text(data, shell):
    texts = "--source <(cat c.xx) --reference <(sed 's/\\bthe/th@@ e/' c.en)"
    result = shell(f"fairseq-rare evaluate '{data}' {texts} <(sed 's/^\\| / ▁/g' c.en) --json")
    assert json.loads(result.out)["scores"][0]["bleu"] == pytest.approx(100)


def test_evaluate_notices_a_wrong_file(data, tmp_path):
    swapped = evaluate(data, TOY / "test.en", source=TOY / "test.en", reference=TOY / "test.xx")
    assert "test.en: reads as en, but --source must be in xx" in swapped.refusal
    assert "a translation must be in en" in evaluate(data, TOY / "test.xx").refusal
    write_lines(tmp_path / "raw", [line.replace(" .", ".") for line in toy("test.en")])
    assert "raw: looks untokenised" in evaluate(data, tmp_path / "raw").refusal


def test_a_report_does_not_replace_what_it_is_made_from(data, tmp_path):
    folder = shutil.copytree(data, tmp_path / "data")
    output = shutil.copy(TOY / "test.en", tmp_path)
    before = contents(tmp_path)
    for report in (output, f"{output}.jsonl", folder / "dict.en.txt"):
        assert "is also an input" in evaluate(folder, output, "--report", report).refusal
    assert contents(tmp_path) == before


def test_prepare_refuses_a_pipe_and_an_input_that_it_would_remove(data, tmp_path):
    folder = shutil.copytree(data, tmp_path / "data")
    mono = shutil.copy(TOY / "test.en", folder / "rare")
    assert "which is replaced" in prepare(folder, "--tgt-mono", mono, check=False).refusal
    os.mkfifo(tmp_path / "pipe")
    assert "read twice" in prepare(folder, "--tgt-mono", tmp_path / "pipe", check=False).refusal


def test_preprocess_does_not_tokenise_the_raw_text_in_place(shell, tmp_path):
    shell("mkdir -p d/text; cp c.xx d/text/train.xx; cp c.en d/text/train.en; gzip d/text/*")
    result = shell(f"'{ROOT}/scripts/preprocess.sh' xx en d/text d")
    assert result.status == 2 and "would replace the raw text" in result.err


@pytest.mark.parametrize("name", ["unk", "no-rep", "bi-sim-unrestored", "bpe", "bpe+guided"])
def test_an_experiments_unrestored_system_does_not_get_the_default(name):
    assert "--no-restore-rare" in recipe(name).flags
