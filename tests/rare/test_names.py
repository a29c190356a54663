"""Names, unknown words, capitals and compounds, and the reasons to review a sentence."""

from dataclasses import replace

import pytest
from handmade import make_resources, output, style

from fairseq_rare._rare.methods.review import faults_of
from fairseq_rare._rare.methods.swaps import FixedWords
from fairseq_rare._rare.methods.zero import Zero
from fairseq_rare._rare.tokenizer import Tokenizer
from fairseq_rare._text.kinds import Kind


def run(method, source, written, attended, fixed=()):
    """`{0}` in `written` is the translation of the first word that the model read."""
    replacement = method.replace(source.split(), fixed)
    literal = [method.lexicon.forward.best(word) for word in replacement.words]
    model = output(written.format(*literal), attended, len(replacement.words))
    restoration = method.restore(replacement, model)
    review = [fault.message for fault in faults_of(replacement, restoration)]
    return " ".join(restoration.words), review, restoration


def han(lang="zh"):
    known = ["柏林|Berlin", "看见|sees", "狗|dog", "张|sheet", "量|amount", "看|look"]
    words = " ".join(known).replace("|", " ")
    return Zero(make_resources(dict.fromkeys(known, 30), words, source_style=style(lang, "CJK")))


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("曾国藩", "Zeng Guofan"),
        ("司马光", "Sima Guang"),
        ("单田芳", "Shan Tianfang"),
        ("李娜", "Li Na"),
    ],
)
def test_a_chinese_person_gets_the_surnames_own_reading(name, written):
    assert run(han(), name, "{0}", [0])[:2] == (written, [])


@pytest.mark.parametrize(
    ("word", "written"),
    [
        ("张量", "zhangliang"),
        ("张力", "zhangli"),
        ("黄金周", "huangjinzhou"),
        ("克林顿", "Kelindun"),
        ("马克思", "makesi"),
        ("纽约", "Niuyue"),
    ],
)
def test_any_other_unknown_word_is_one_word_of_pinyin_and_is_reviewed(word, written):
    text, review, _ = run(han(), f"看见 {word}", "sees {1}", [0, 1])
    assert text.lower() == f"sees {written.lower()}"
    assert review == [f"'{word}' has no known translation and was written in pinyin"]


def test_japanese_is_not_written_in_pinyin():
    assert run(han("ja"), "東京", "{0}", [0])[:2] == (
        "東京",
        ["'東京' has no known translation and was copied"],
    )


def test_a_word_that_is_translated_by_its_characters_is_reviewed():
    assert run(han(), "看狗", "{0} {1}", [0, 1])[1] == [
        "'看狗' was translated character by character"
    ]


ENTRIES = {
    **dict.fromkeys(["open|öffnen", "the|die", "plan|Plan", "Berlin|Berlin", "all|alle"], 30),
    **dict.fromkeys(["save|speichern", "changes|Änderungen", "file|Datei", "new|neue"], 30),
    **dict.fromkeys(["printer|Drucker", "settings|Einstellungen", "default|Standard"], 30),
    "settings|Druckereinstellungen": 4,
    "default|Standarddrucker": 4,
    "owl|Eule": 3,
}
KNOWN = " ".join(entry for entry, count in ENTRIES.items() if count > 3).replace("|", " ")


@pytest.fixture(scope="module")
def resources():
    made = make_resources(ENTRIES, KNOWN, {}, blanks=["<rare:*>"], source_style=style("en"))
    return replace(made, target=replace(made.target, style=style("de")))


@pytest.fixture(scope="module")
def zero(resources):
    return Zero(resources)


def test_an_unseen_word_borrows_only_from_its_own_forms(zero):
    assert zero.replace(["plans"]).words == ["plan"]
    assert run(zero, "the planet", "die {1}", [0, 1])[:2] == (
        "die planet",
        ["'planet' has no known translation and was copied"],
    )


def test_a_copied_name_is_sound_but_a_copied_word_with_a_capital_is_not(zero):
    assert run(zero, "open Kowalczyk", "öffnen {1}", [0, 1])[:2] == ("öffnen Kowalczyk", [])
    assert run(zero, "open Planet", "öffnen {1}", [0, 1])[1] == [
        "'Planet' has no known translation and was copied"
    ]


def test_a_dropped_name_is_put_back_and_a_dropped_word_is_reviewed(zero):
    assert run(zero, "open Kowalczyk", "öffnen", [0])[:2] == (
        "öffnen Kowalczyk",
        ["'Kowalczyk' was put in by force"],
    )
    assert run(zero, "open owl", "öffnen", [0])[1] == ["'owl' was dropped by the model"]


def test_a_dropped_name_is_put_back_even_if_the_lexicon_knows_it():
    entries = {"Archive|Archiv": 30, "Berlin|Berlin": 30, "ISO|ISO": 3, "Geneva|Genf": 3}
    entries |= {"Gotham|New York": 3, "Turner|Sänger": 1}
    zero = Zero(make_resources(entries, "Archive Archiv Berlin", source_style=style("en")))
    assert run(zero, "Archive ISO", "Archiv", [0])[:2] == (
        "Archiv ISO",
        ["'ISO' was put in by force"],
    )
    assert run(zero, "Archive Geneva", "Archiv", [0])[0] == "Archiv Genf"
    assert run(zero, "Archive Gotham", "Archiv", [0])[0] == "Archiv New York"
    # One link may be wrong, so this name is only reported.
    assert run(zero, "Archive Turner", "Archiv", [0])[:2] == (
        "Archiv",
        ["'Turner' was dropped by the model"],
    )
    replacement = zero.replace(["Archive", "Geneva"])
    assert len(zero.hints(replacement, insist=True).once) == 1


def test_a_name_that_is_in_the_output_already_is_not_put_in_again():
    entries = {"Swiss|Genf": 30, "Berlin|Berlin": 30, "Geneva|Genf": 3}
    zero = Zero(make_resources(entries, "Swiss Genf Berlin", source_style=style("en")))
    assert run(zero, "Swiss Geneva", "Genf", [0])[:2] == ("Genf", [])


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("３．７５", "3.75"),
        ("3．75", "3.75"),
        ("１，２３４．５", "1,234.5"),
        ("－３", "-3"),
    ],
)
def test_a_number_with_full_width_marks_is_one_number(typed, expected):
    entries = dict.fromkeys(["高度|height", "为|is", "。|.", "2|2", "3|3"], 30)
    known = "高度 为 。 2 3 height is ."
    zero = Zero(make_resources(entries, known, source_style=style("zh", "CJK")))
    source = " ".join(Tokenizer("zh").tokenize(f"高度为{typed}。"))
    text, review, _ = run(zero, source, "height is {2} .", [0, 1, 2, 3])
    assert (text, review) == (f"height is {expected} .", [])


def test_a_full_width_copy_gets_the_usual_width_in_the_latin_script():
    assert han().readings("ＰＤＦ")[0].translation == ("PDF",)
    assert han().readings("％")[0].translation == ("%",)


def test_capitals_follow_the_rules_of_the_language():
    entries = dict.fromkeys(["open|ilk", "all|ileti", "now|şimdi"], 30)
    made = make_resources(entries, "open all now ilk ileti şimdi", source_style=style("en"))
    zero = Zero(replace(made, target=replace(made.target, style=style("tr"))))
    assert run(zero, "OPEN ALL NOW", "{0} {1} {2}", [0, 1, 2])[0] == "İLK İLETİ ŞİMDİ"


def test_text_in_capitals_is_translated_as_words_and_comes_out_in_capitals(zero):
    assert zero.replace(["SAVE", "ALL", "CHANGES"]).words == ["save", "all", "changes"]
    text, review, _ = run(zero, "SAVE ALL CHANGES", "{1} {2} {0}", [1, 2, 0])
    assert (text, review) == ("ALLE ÄNDERUNGEN SPEICHERN", [])
    assert run(zero, "open NEW FILE", "{0} {1} {2}", [0, 1, 2])[0] == "öffnen NEUE DATEI"


@pytest.mark.parametrize(
    ("source", "written", "attended", "expected"),
    [
        ("printer settings", "Druckereinstellungen", [0], "Plotter-Einstellungen"),
        ("printer settings", "Druckereinstellungen", [1], "Plotter-Einstellungen"),
        ("printer settings", "<rare:*>", [0], "Plotter-Einstellungen"),
        ("default printer", "Standarddrucker", [1], "Standard-Plotter"),
        ("printer settings", "Einstellungen die Drucker", [1, 1, 0], "Einstellungen die Plotter"),
    ],
)
def test_a_term_replaces_only_its_own_part_of_a_compound(zero, source, written, attended, expected):
    position = source.split().index("printer")
    term = FixedWords(range(position, position + 1), Kind.TERM, ("Plotter",))
    text, review, restoration = run(zero, source, written, attended, [term])
    assert (text, review) == (expected, [])
    assert restoration.outcomes[position].translation == (expected.split()[-1],)


def test_a_blank_beside_a_term_is_not_filled_with_the_terms_usual_translation(zero):
    term = FixedWords(range(1), Kind.TERM, ("Plotter",))
    assert run(zero, "printer", "Drucker <rare:*>", [0, 0], [term])[0] == "Plotter"


def test_a_word_that_only_the_substitute_brought_in_counts_as_false(zero):
    text, review, restoration = run(zero, "the owl", "die Berlin {1}", [0, 1, 1])
    assert (text, restoration.outcomes[1].false_word) == ("die Berlin Eule", "Berlin")
    assert review == ["'Berlin' may be false: it comes from the substitute for 'owl'"]
