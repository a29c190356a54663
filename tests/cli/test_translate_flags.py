"""What `translate` reads as lines, and the flags that it refuses."""

import gzip

import lxml.html
import pytest
from light_commands import run_rare

from fairseq_rare._checks.faults import Fault, FaultKind
from fairseq_rare._cli.main import build_parser
from fairseq_rare._cli.summary import Summary
from fairseq_rare._documents.formats import is_named_as_plain_text
from fairseq_rare._documents.languages import Locales
from fairseq_rare._documents.report import ReportPart, write_report
from fairseq_rare._pipeline.translation import Translation

UPPER = ["translate", "--command", "tr a-z A-Z", "-s", "en", "-t", "de"]


def test_only_a_name_that_says_plain_text_is_read_as_lines(tmp_path):
    for name in "in.txt IN.TXT in.txt.gz test.zh test.zh.xz test.zho_Hans input test.src".split():
        assert is_named_as_plain_text(tmp_path / name, "zh"), name
    for name in "a.md a.zh.md a.csv a.xcstrings a.srt a.ts a.cs a.json.gz a.unheard".split():
        assert not is_named_as_plain_text(tmp_path / name, "zh"), name


def test_another_file_is_refused_unless_the_user_names_its_format(tmp_path):
    (tmp_path / "a.srt").write_text("go\n")
    assert "--format lines" in run_rare(*UPPER, tmp_path / "a.srt", status=2).stderr
    assert run_rare(*UPPER, tmp_path / "a.srt", "--format", "lines").stdout == "GO\n"
    assert "is JSON" in run_rare(*UPPER, stdin='{\n  "key": "go"\n}\n', status=2).stderr


def test_a_format_can_be_named_for_standard_input_or_a_compressed_file(tmp_path):
    template = 'msgid "go"\nmsgstr ""\n'
    (tmp_path / "a.pot.gz").write_bytes(gzip.compress(template.encode()))
    for path in ("-", tmp_path / "a.pot.gz"):
        output = run_rare(*UPPER, path, "--format", "po", stdin=template).stdout
        assert output.endswith('#, fuzzy\nmsgid "go"\nmsgstr "GO"\n')


def test_glossaries_and_placeholders_may_be_repeated(tmp_path):
    (tmp_path / "a.csv").write_text("en,de\nfolder,Ablage\n")
    (tmp_path / "b.csv").write_text("en,de\nfile,Datei\n")
    flags = ["--glossary", tmp_path / "a.csv", "--glossary", tmp_path / "b.csv"]
    flags += ["--placeholder", "«[a-z]+»", "--placeholder", "§[a-z]+"]
    done = run_rare(*UPPER, *flags, stdin="Open the folder of «user».\nSend the file to §name.\n")
    assert done.stdout.casefold() == "open the ablage of «user».\nsend the datei to §name.\n"
    assert "«user»" in done.stdout and "§name" in done.stdout and "2 terms found" in done.stderr


def test_the_closing_line_says_that_a_glossary_matched_nothing(tmp_path):
    (tmp_path / "a.csv").write_text("en,de\nAblage,folder\n")
    done = run_rare(*UPPER, "--glossary", tmp_path / "a.csv", stdin="Open the folder.\n")
    assert "a.csv matched, and the columns look swapped" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("translate --model a -o b --output c", "--output was given twice"),
        ("translate --model a --model b", "--model was given twice"),
        ("check a --source b --source c", "--source was given twice"),
        ("prepare -s a -t b --trainpref c --trainpref d", "--trainpref was given twice"),
        ("prepare -s a -t b --trainpref c --lexicon d --lexicon e", "--lexicon was given twice"),
        ("translate --model a --placeholder (", "no regular expression"),
        ("translate --model a --placeholder x*", "matches the empty text"),
        ("translate --command a --timeout nan", "above 0"),
    ],
)
def test_a_bad_value_or_a_second_file_is_refused(capsys, arguments, message):
    with pytest.raises(SystemExit, match="2"):
        build_parser().parse_args(arguments.split())
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*UPPER, "--cpu"], "--cpu cannot reach"),
        ([*UPPER, "--accept"], "--accept is for PO and XLIFF"),
        (["translate", "--model", "./none", "--timeout", "5"], "--timeout is for a --command"),
    ],
)
def test_a_flag_that_could_have_no_effect_is_refused(arguments, message):
    assert message in run_rare(*arguments, status=2).stderr


def test_the_report_and_the_closing_line_give_the_worst_first(tmp_path):
    faults = [
        Fault(FaultKind.TERM, "doubt", certain=False),
        Fault(FaultKind.NUMBER, "number"),
        Fault(FaultKind.EMPTY, "nothing"),
    ]
    summary = Summary(is_document=False, glossaries=[], reasons_are_written=True)
    lines = []
    for number, fault in enumerate(faults):
        texts = {"id": number, "input": "a", "translation": "b", "marks": [], "rare": []}
        lines.append(Translation("b", {**texts, "faults": [], "score": None}))
        lines[-1].add_fault(fault)
        summary.add(lines[-1])
    assert str(summary).endswith("the worst first: line 3 (nothing), line 2, line 1")
    write_report(tmp_path / "report.html", [ReportPart(Locales("en", "de"), lines)])
    page = lxml.html.parse(tmp_path / "report.html")
    assert page.xpath("//li/text()") == ["nothing", "number", "doubt"]
