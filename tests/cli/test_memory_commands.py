"""`translate --memory`, `check --memory` and `terms`."""

import csv
import json

import polib
import pytest
from light_commands import run_rare
from memories import PROJECT

from fairseq_rare._terms.files import read_entries

TRANSLATE = ["translate", "--command", "tr a-z A-Z", "-s", "en", "-t", "de"]
HEADER = 'msgid ""\nmsgstr "Language: de\\nContent-Type: text/plain; charset=UTF-8\\n"\n\n'


@pytest.fixture
def memory(tmp_path):
    path = tmp_path / "old.tsv"
    pairs = [("Save", "Sichern"), ("Close", "Schließen"), *PROJECT]
    path.write_text("".join(f"{source}\t{translation}\n" for source, translation in pairs))
    return path


def test_a_reused_line_is_named_in_the_records_the_report_and_the_closing_line(memory, tmp_path):
    records, report = tmp_path / "records", tmp_path / "report.html"
    flags = ["--memory", memory, "--records", records, "--report", report]
    done = run_rare(*TRANSLATE, *flags, stdin="Close\nhello\n")
    assert done.stdout == "Schließen\nHELLO\n"
    assert "1 reused from the memory" in done.stderr
    assert json.loads(records.read_text().splitlines()[0])["match"]["origin"] == f"{memory}:2"
    assert "Reused from old.tsv:2" in report.read_text()


def test_the_outputs_finished_entries_outrank_a_memory_even_as_they_become_obsolete(
    memory, tmp_path
):
    template, output = tmp_path / "messages.pot", tmp_path / "de.po"
    template.write_text(
        'msgid "Save"\nmsgstr ""\n\nmsgctxt "near"\nmsgid "Close"\nmsgstr ""\n\n'
        'msgid "Delete %(page)s"\nmsgstr ""\n\nmsgid "The page is empty"\nmsgstr ""\n'
    )
    output.write_text(
        f'{HEADER}msgid "Delete %(title)s"\nmsgstr "%(title)s löschen"\n\n'
        'msgid "The page is empty\\n"\nmsgstr "Die Seite hat keinen Inhalt\\n"\n'
    )
    memory.write_text("Save\tSichern\nClose\tSchließen\nDelete %(name)s\t%(name)s entfernen\n")
    run_rare(*TRANSLATE, template, "-o", output, "--memory", memory, "--accept")
    save, close, delete, empty = polib.pofile(str(output))[:4]
    assert save.msgstr == "Sichern"
    assert save.tcomment.startswith("Reused by fairseq-rare from old.tsv:1, accepted unread (")
    assert close.tcomment.startswith("Machine translation")
    assert delete.msgstr == "%(page)s löschen"
    assert delete.fuzzy  # Its placeholder has another name than the match's, so a person must look.
    assert 'de.po:5, which translates "Delete %(title)s"' in " ".join(delete.tcomment.split())
    assert empty.msgstr == "Die Seite hat keinen Inhalt"


def test_each_russian_plural_form_is_reused_in_its_own_place(tmp_path):
    entry = 'msgid "%d file"\nmsgid_plural "%d files"\n'
    forms = ["%d файл", "%d файла", "%d файлов"]
    filled = "".join(f'msgstr[{number}] "{form}"\n' for number, form in enumerate(forms))
    (tmp_path / "old.po").write_text(HEADER.replace(": de", ": ru") + entry + filled)
    (tmp_path / "new.pot").write_text(entry + 'msgstr[0] ""\nmsgstr[1] ""\n')
    done = run_rare(*TRANSLATE[:-1], "ru", tmp_path / "new.pot", "--memory", tmp_path / "old.po")
    assert list(polib.pofile(done.stdout)[0].msgstr_plural.values()) == forms


def test_a_memory_is_not_read_when_there_is_nothing_to_translate(tmp_path):
    (tmp_path / "de.po").write_text(HEADER + 'msgid "Yes"\nmsgstr "Ja"\n')
    (tmp_path / "broken.tmx").write_text("<tmx")
    done = run_rare(*TRANSLATE, tmp_path / "de.po", "--memory", tmp_path / "broken.tmx")
    assert "0 filled, 1 kept" in done.stderr


def test_a_memory_is_refused_with_plain_and_as_an_output(memory):
    assert (
        "--memory cannot go" in run_rare(*TRANSLATE, "--memory", memory, "--plain", status=2).stderr
    )
    done = run_rare(*TRANSLATE, "--memory", memory, "-o", memory, status=2)
    assert "is also an input" in done.stderr


@pytest.mark.parametrize("flag", ["--records", "--report"])
def test_records_and_reports_never_replace_a_catalogue_or_a_memory(flag, memory, tmp_path):
    before = memory.read_text()
    for path in (memory, tmp_path / "reviewed.po"):
        assert "is named as a document" in run_rare(*TRANSLATE, flag, path, status=2).stderr
    assert memory.read_text() == before


def test_check_calls_a_word_unclear_that_the_memory_translates_otherwise(memory, tmp_path):
    path = tmp_path / "de.po"
    path.write_text(HEADER + 'msgid "Copy the snippet"\nmsgstr "Den Ausschnitt kopieren"\n')
    (line,) = run_rare("check", path, "--memory", memory).stdout.splitlines()
    assert line.startswith(f"{path}:5: unclear: ")
    assert "Schnipsel" in line


def test_terms_writes_a_glossary_that_reads_back_and_holds_no_formula(memory, tmp_path):
    with memory.open("a") as stream:
        stream.write("Delete the pages\tDie Seiten löschen\nThe pages\tDie Seiten\n")
        stream.write("=A1;+B2 is the only snippet\t=A1;+B2 ist der einzige Schnipsel\n")
    output = tmp_path / "terms.csv"
    arguments = ["terms", "--memory", memory, "-s", "en", "-t", "de", "-o", output]
    assert "--glossary, which asks for each one" in run_rare(*arguments).stderr
    entries = {each.source: list(each.targets) for each in read_entries(output, "en", "de")}
    assert entries["snippet"] == ["Schnipsel"]
    assert entries["page"] == ["Seite"]
    assert not {"the", "was", "pages"} & set(entries)
    rows = {row[0]: row for row in csv.reader(output.read_text("utf-8-sig").splitlines())}
    assert rows["snippet"][2:4] == ["7", "'=A1;'+B2 is the only snippet"]

    output.write_text("snippet,Baustein\n")
    assert "someone's edits" in run_rare(*arguments, status=1).stderr
    assert output.read_text() == "snippet,Baustein\n"
