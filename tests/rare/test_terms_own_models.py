"""Terms in the German output of a model that has a prepared folder."""

from dataclasses import replace

import pytest
from handmade import make_resources, style

from fairseq_rare._pipeline.translation import Input
from fairseq_rare._rare.methods.registry import METHODS
from fairseq_rare._rare.methods.swaps import Output
from fairseq_rare._rare.translating.lexical import replace_line
from fairseq_rare._rare.translating.reader import FolderReader
from fairseq_rare._terms.glossary import Entry, Glossary

WORDS = {
    "folder": "Ordner",
    "list": "Liste",
    "document": "Dokument",
    "select": "Wählen",
    "open": "Öffnen",
    "the": "den",
    "name": "Name",
}


@pytest.fixture(scope="module")
def method():
    words = [*WORDS, *WORDS.values()]
    entries = {f"{source}|{target}": 20 for source, target in WORDS.items()}
    angles = {word: 20 * k for k, word in enumerate(words)}
    made = make_resources(entries, " ".join(words), angles, source_style=style("en"))
    return METHODS["unk"](replace(made, target=replace(made.target, style=style("de"))))


def replaced(method, source, entry):
    line = Input(source, Glossary([entry], "terms", "en"))
    return replace_line(FolderReader(method, None), line).replacement


@pytest.mark.parametrize(
    ("source", "term", "targets", "output", "expected"),
    [
        ("open the folder", "folder", ["Ablage"], "Öffnen Sie die Liste", "Öffnen Sie die Ablage"),
        ("name the account", "account", ["Konto"], "Name des Dokument", "Name des Kontos"),
        ("the folder", "folder", ["Ablage", "Ordner"], "den Ordner", "den Ordner"),
        ("select it", "select", ["markieren"], "Wählen Sie es aus .", "Markieren Sie es ."),
        ("open it", "open", ["aufrufen"], "Öffnen Sie es .", "Rufen Sie es auf ."),
        ("the folder", "folder", ["iCloud"], "den Ordner", "den iCloud"),
    ],
)
def test_a_term_takes_the_form_of_its_substitute(method, source, term, targets, output, expected):
    replacement = replaced(method, source, Entry(term, tuple(targets), 1))
    assert method.restore(replacement, Output(output.split(), None)).words == expected.split()


@pytest.mark.parametrize(("target", "substitute"), [("Ablage", "list"), ("Behälter", "folder")])
def test_a_terms_substitute_has_its_gender(method, target, substitute):
    assert replaced(method, "the folder", Entry("folder", (target,), 1)).words[1] == substitute


def test_an_entry_for_a_noun_leaves_the_verb_to_the_model(method):
    replacement = replaced(method, "the ordered list", Entry("order", ("Auftrag",), 1))
    assert not any(swap.given for swap in replacement.swaps.values())
