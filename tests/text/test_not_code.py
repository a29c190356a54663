"""Some prose looks like a tag, a placeholder or an identifier, and may be translated."""

import pytest
from functions import wrap

import fairseq_rare
from fairseq_rare._text.placeholders import Placeholders
from fairseq_rare._text.protected import find_protected


def certainties(source, translation, languages="en de"):
    source_lang, target_lang = languages.split()
    faults = fairseq_rare.check(
        source, translation, source_lang=source_lang, target_lang=target_lang
    )
    return {fault.certain for fault in faults}


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("<Untitled>", "<Unbenannt>"),
        ("<no name>", "<kein Name>"),
        ("Press <Enter> to go on.", "Drücken Sie die <Eingabetaste>, um fortzufahren."),
        ("%b %d, %I:%M %p", "%d. %b, %H:%M"),
        ("%B %d at %I:%M %p", "%d. %B um %H:%M Uhr"),
    ],
)
def test_translated_words_in_brackets_and_other_date_fields_are_only_unclear(source, translation):
    assert certainties(source, translation) == {False}


def test_a_german_noun_for_both_genders_may_be_translated():
    source = "Liebe Mitarbeiter_innen, willkommen."
    assert True not in certainties(source, "Dear staff, welcome.", "de en")


@pytest.mark.parametrize(
    "text",
    [
        *("<span>", "<Link> a </Link>", "<x1/>", "<x1>", "<user_name>", "<userName>", "<NAME>"),
        *("List<String>", "<bold>text", "<unk>", "%s at %H:%M", "Deleted on %d %B", "file_name"),
    ],
)
def test_what_a_program_is_likely_to_read_must_still_arrive(text):
    assert {span.strict for span in find_protected(text)} == {True}


@pytest.mark.parametrize(
    ("source", "expected"),
    [("<Untitled>", "<Unbenannt>"), ("<no name>", "<kein Name>"), ("<Untitled>:", "<Unbenannt>:")],
)
def test_the_engine_translates_the_words_and_never_sees_their_brackets(source, expected):
    translator = wrap(
        lambda text: text.replace("Untitled", "Unbenannt").replace("no name", "kein Name")
    )
    assert translator.translate(source) == expected
    assert not any("<" in text for text in translator.seen)


@pytest.mark.parametrize(
    ("lang", "text", "formats", "expected"),
    [
        ("tr", "Bugün %8 arttı.", (), []),
        ("tr-TR", "%1,5 ile %9 ya da %20", (), []),
        ("tr", "%1 içinde %2 dosya", (), ["%1", "%2"]),
        ("tr", "%2 dosya", ("qt",), ["%2"]),
        ("en", "One file in %2", (), ["%2"]),
    ],
)
def test_a_percentage_is_no_placeholder_where_the_sign_comes_first(lang, text, formats, expected):
    spans = find_protected(text, Placeholders(frozenset(formats)), lang)
    assert [span.text for span in spans] == expected
