"""A memory's words are preferred, never forced, and outranked by a glossary."""

import pytest
from functions import ScoredEngine, careless, chaotic, table, translator_of, wrap
from hypothesis import given, settings
from hypothesis import strategies as st
from memories import PROJECT

import fairseq_rare

SOURCE = "Please open the snippet"
OWN = "Bitte den Ausschnitt öffnen"
PREFERRED = "Bitte den Schnipsel öffnen"
BEAMS = {SOURCE: [(OWN, -0.3)], "snippet": [("Ausschnitt", -0.3)]}


def test_the_memorys_word_takes_the_place_of_the_models():
    engine = ScoredEngine(BEAMS, {OWN: -0.3, PREFERRED: -0.4})
    (found,) = translator_of(engine).translate_with_records(SOURCE, memory=PROJECT)
    assert (found.text, found.review) == (PREFERRED, [])
    assert found.record["tries"][-1]["chosen"] and engine.seen.count(SOURCE) == 1


def test_the_model_can_refuse_the_memorys_word():
    engine = ScoredEngine(BEAMS, {OWN: -0.3, PREFERRED: -3.0})
    assert translator_of(engine).translate(SOURCE, memory=PROJECT) == OWN


def test_a_hypothesis_lower_in_the_beam_wins_if_it_has_the_memorys_word():
    engine = ScoredEngine({SOURCE: [(OWN, -0.3), (PREFERRED, -0.35)]})
    assert translator_of(engine).translate(SOURCE, memory=PROJECT) == PREFERRED


def test_a_glossary_outranks_the_memory():
    engine = ScoredEngine(BEAMS, {OWN: -0.3, PREFERRED: -0.1})
    found = translator_of(engine).translate(
        SOURCE, memory=PROJECT, glossary={"snippet": "Ausschnitt"}
    )
    assert found == OWN


def test_a_fuzzy_match_is_repaired_for_an_engine_that_has_no_scores():
    translator = wrap(table({"The group was published": "Fraktion publiziert"}))
    found = translator.translate("The group was published", memory=PROJECT)
    assert found == "Die Gruppe wurde veröffentlicht"


def test_text_of_another_subject_is_left_alone():
    source, own = "Heavy rain fell overnight.", "Über Nacht fiel starker Regen."
    engine = ScoredEngine({source: [(own, -0.3), ("Es regnete.", -0.31)]})
    assert translator_of(engine).translate(source, memory=PROJECT) == own
    assert engine.seen == [source] and not engine.scored


TRANSLATORS = [wrap(careless), wrap(chaotic)]
WORDS = "The Delete the page snippet was locked is empty %s {name} <b> </b> 42 .".split()


@settings(max_examples=40)
@given(st.lists(st.sampled_from(WORDS), max_size=7), st.sampled_from(TRANSLATORS))
def test_a_memory_never_loses_a_placeholder_or_a_tag(words, translator):
    found = translator.translate(" ".join(words), memory=PROJECT)
    assert all(found.count(word) == words.count(word) for word in ("%s", "{name}", "<b>", "</b>"))


@pytest.mark.parametrize(
    ("translation", "glossary", "kinds"),
    [
        (OWN, None, [("memory", False)]),
        (PREFERRED, None, []),
        ("Bitte die Schnipselansicht öffnen", None, []),
        (OWN, {"snippet": "Ausschnitt"}, []),
    ],
)
def test_the_check_doubts_a_word_that_the_memory_translates_otherwise(translation, glossary, kinds):
    faults = fairseq_rare.check(SOURCE, translation, "en", "de", glossary, memory=PROJECT)
    assert [(fault.kind, fault.certain) for fault in faults] == kinds


SHOWING = [("Show", "Anzeigen"), ("Hide", "Verbergen")] * 4


@pytest.mark.parametrize(
    ("translation", "kinds"),
    [
        ("Zeigen Sie das Bild an.", []),
        ("Das Bild wird angezeigt.", []),
        ("Klicken Sie, um das Bild anzuzeigen.", []),
        ("Zeigen Sie das Bild.", ["memory"]),
        ("Zeigen Sie das Bild vor.", ["memory"]),
        ("Zeigen Sie das Bild an der Wand.", ["memory"]),
    ],
)
def test_the_check_finds_the_memorys_verb_where_it_is_parted_from_its_particle(translation, kinds):
    faults = fairseq_rare.check("Show the image.", translation, "en", "de", memory=SHOWING)
    assert [fault.kind for fault in faults] == kinds


NEGATIVE = [
    ("Do not show hidden files", "Versteckte Dateien nicht anzeigen"),
    ("Do not overwrite existing files", "Vorhandene Dateien nicht überschreiben"),
    ("Do not strip leading slashes from the file names", "Führende Striche im Namen erhalten"),
    ("Send usage data to the makers", "Nutzungsdaten an die Hersteller senden"),
]


@pytest.mark.parametrize(
    ("source", "own", "memory"),
    [
        ("Show hidden files", "Verborgene Akten zeigen", NEGATIVE),
        ("Strip leading slashes from the file names", "Erste Zeichen entfernen", NEGATIVE),
        ("Send no usage data to the makers", "Keine Daten an die Macher schicken", NEGATIVE),
        ("Sign out", "Ausloggen", [("Sign out now", "Jetzt abmelden"), ("Help", "Hilfe")]),
        ("US", "USA", [("us", "uns")]),
        ("7 selected", "7 markiert", [("1 selected", "1 Element ausgewählt")]),
        ("%(n)d selected", "%(n)d markiert", [("1 selected", "1 Element ausgewählt")]),
    ],
)
def test_a_like_pair_that_says_something_else_does_not_win(source, own, memory):
    """The model would let any rival pass."""
    engine = ScoredEngine({source: [(own, -5.0)]})
    assert translator_of(engine).translate(source, memory=memory) == own
