"""A Markdown file beside its translation: checking it, updating it, and learning from it."""

from pathlib import Path

import pytest
from projects import Project

from fairseq_rare._documents.formats import FORMATS
from fairseq_rare._documents.languages import Locales

SOURCE = """\
# The guide

Open **the folder** with `ls` and read [the terms](terms.md).

It has 40 files.

## The end

| key | use |
|-----|-----|
| `a` | Add a file |
| `b` | Go back |

```sh
make all
```
"""
GERMAN = """\
# Die Anleitung

Lies [die Regeln](terms.md) und öffne
__den Ordner__ mit `ls`.

Er hat 40 Dateien.

## Das Ende

| Taste | Zweck |
|-----|-----|
| `a` | Eine Datei hinzufügen |
| `b` | Zurück gehen |

```sh
make all
```
"""
CHECK = "check --source a.md a.de.md -s en -t de"
TRANSLATE = "a.md -o a.de.md -s en -t de"


@pytest.fixture
def project(tmp_path, monkeypatch, capfd):
    project = Project(tmp_path, monkeypatch, capfd)
    project.write("a.md", SOURCE)
    return project


def memory():
    finished = FORMATS["markdown"].read_finished_pair(
        Path("a.md"), Path("a.de.md"), Locales("en", "de")
    )
    return {pair.source: pair.translation for pair in finished.pairs}


def test_a_good_translation_passes(project):
    project.write("a.de.md", GERMAN)
    project.run(CHECK)
    assert "a.de.md:" not in project.out


@pytest.mark.parametrize(
    ("old", "new", "status", "line", "message"),
    [
        ("](terms", "] (terms", 1, 3, "the link to 'terms.md' is broken or missing"),
        ("terms.md", "regeln.md", 1, 3, "the link to 'terms.md' leads to 'regeln.md'"),
        ("terms.md", "terms.de.md", 0, 3, "leads to 'terms.de.md'"),
        ("`ls`", "`dir`", 1, 3, "'`ls`' is missing"),
        ("Ordner__", "Ordner", 1, 3, "a '__' has lost its partner"),
        ("__den Ordner__", "den Ordner", 0, 3, "an emphasis with '**' is missing"),
        ("40", "50", 1, 6, "40"),
        ("make all", "make alles", 0, 15, "the code block differs"),
        ("Er hat 40 Dateien.\n\n", "", 0, 3, "nothing translates line 5 of the source"),
        ("## Das", "##Das", 0, 6, "differ from those of lines 5 to 9 of the source"),
    ],
)
def test_the_check_names_the_line_and_the_markup(project, old, new, status, line, message):
    project.write("a.de.md", GERMAN.replace(old, new))
    project.run(CHECK, status)
    lines = [each for each in project.out.splitlines() if message in each]
    assert lines, project.out
    assert lines[0].startswith(f"a.de.md:{line}:")


def test_a_memory_gives_its_words_to_a_paragraph_with_other_code_and_targets(project):
    project.write("a.de.md", GERMAN)
    project.write("b.md", "Open *the folder* with `cd` and read\n[the terms](other.md).\n")
    project.translate("b.md -o b.de.md -s en -t de --memory a.de.md")
    assert (
        project.read("b.de.md") == "Lies [die Regeln](other.md) und öffne *den Ordner* mit `cd`.\n"
    )


def test_a_translators_note_costs_only_the_pairs_of_its_own_section(project):
    project.write("a.de.md", GERMAN.replace("Er hat", "Eine Anmerkung.\n\nEr hat"))
    pairs = memory()
    assert "It has 40 files." not in pairs
    assert pairs["The end"] == "Das Ende"
    assert pairs["Go back"] == "Zurück gehen"


def test_rows_that_a_translator_sorted_are_not_paired_by_their_place(project):
    rows = "| `a` | Eine Datei hinzufügen |\n", "| `b` | Zurück gehen |\n"
    project.write("a.de.md", GERMAN.replace("".join(rows), "".join(reversed(rows))))
    pairs = memory()
    assert pairs.get("Add a file") in (None, "Eine Datei hinzufügen")
    assert pairs.get("Go back") in (None, "Zurück gehen")
    assert pairs["The guide"] == "Die Anleitung"


def test_a_correction_outlasts_a_changed_source_and_only_it_is_a_persons_work(project):
    project.translate(TRANSLATE)
    before = project.snapshot()
    project.translate(TRANSLATE)
    assert project.snapshot() == before
    assert memory() == {}

    project.edit("a.de.md", "GO BACK", "Zurück gehen")
    project.edit("a.de.md", "WITH `ls`", "WITH\n`ls`")  # A formatter has wrapped it.
    assert memory() == {"Go back": "Zurück gehen"}

    project.edit("a.md", "It has 40 files.", "It is empty.")
    project.translate(TRANSLATE)
    assert "IT IS EMPTY." in project.read("a.de.md")
    assert "| `b` | Zurück gehen |" in project.read("a.de.md")
    assert memory() == {"Go back": "Zurück gehen"}
