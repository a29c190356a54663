"""The pipeline's logic and invariants, through functions in a model's place."""

import re
import subprocess
import sys

import pytest
from functions import careless, chaotic, identity, silent, table, wrap
from hypothesis import given, settings
from hypothesis import strategies as st
from protected_examples import CASES

import fairseq_rare
from fairseq_rare import RareError
from fairseq_rare._text.protected import find_protected

WORDS = "Open the file and Save it now , . ? 插入 表格 。 naïve 42".split()
SPACES = st.sampled_from([" ", " ", " ", "  ", "\t", "\n", "\r\n", "\xa0"])
SPANS = st.sampled_from([text for _, text in CASES] + ["</b>", "<i>", "</i>"])
messages = st.lists(st.tuples(st.sampled_from(WORDS) | SPANS, SPACES), max_size=12).map(
    lambda pairs: "".join(word + space for word, space in pairs)
)
texts = messages | st.lists(st.text(max_size=6) | SPANS, max_size=6).map("".join)


@settings(max_examples=300)
@given(texts)
def test_an_engine_that_returns_its_input_gives_back_the_text(text):
    assert wrap(identity, "en", "en").translate(text) == text.lstrip("\ufeff")


@pytest.mark.parametrize("engine", [careless, chaotic, silent, str.upper])
@settings(max_examples=150)
@given(messages)
def test_each_protected_span_comes_out_as_often_as_it_went_in(engine, text):
    def protected(text):
        return sorted(span.text for span in find_protected(text) if span.strict)

    (found,) = wrap(engine).translate_with_records(text)
    for span in protected(text):
        assert found.text.count(span) >= protected(text).count(span)
        assert protected(found.text).count(span) <= protected(text).count(span)


@pytest.mark.parametrize("engine", [identity, chaotic, silent, lambda s: f"{s}\nand\r\nmore\n"])
@given(st.lists(texts, max_size=4))
def test_there_is_one_line_out_for_each_line_in(engine, lines):
    lines = [line.replace("\n", " ").replace("\r", " ") for line in lines]
    outputs = wrap(engine).translate(lines)
    assert len(outputs) == len(lines) and not {"\n", "\r"} & set("".join(outputs))


@given(messages, st.sampled_from([careless, chaotic, identity]))
def test_a_record_marks_each_span_on_both_sides(text, engine):
    record = wrap(engine).translate_with_records(text)[0].record
    for mark in record["marks"]:
        source, target = (record[side][slice(*mark[side])] for side in ("input", "translation"))
        assert source == target or mark["kind"] == "number"
    assert len(record["spans"]) == len(record["replaced"])
    assert all(record["replaced"][e["position"]] == e["substitute"] for e in record["rare"])


@given(st.lists(messages, min_size=2, max_size=4))
def test_a_translation_does_not_depend_on_its_neighbours(lines):
    translator = wrap(chaotic)
    assert translator.translate(lines) == [translator.translate(line) for line in lines]


def test_a_sentence_that_passes_the_check_is_the_models_own_and_is_asked_for_once():
    translator = wrap(table({"Open %s in 2 days.": "In zwei  Tagen %s öffnen !"}))
    (found,) = translator.translate_with_records("Open %s in 2 days.")
    assert (found.text, found.review) == ("In zwei  Tagen %s öffnen !", [])
    assert len(translator.seen) == 1


def test_a_second_try_mends_what_the_first_damaged():
    known = {"Delete {name} now.": "Name jetzt löschen.", "Delete X1 now.": "X1 jetzt löschen."}
    translator = wrap(table(known))
    (found,) = translator.translate_with_records("Delete {name} now.")
    assert (found.text, found.review) == ("{name} jetzt löschen.", [])
    assert translator.seen == list(known)
    (entry,) = found.record["rare"]
    assert (entry["substitute"], entry["restoration"]) == ("X1", "restored")


def test_a_substitute_is_of_its_spans_own_kind():
    translator = wrap(lambda sentence: re.sub("[Ł{}]", "", sentence).replace("sent", "gab"))
    found = translator.translate("Łukasz sent {count} files to {folder}.")
    assert found == "Łukasz gab {count} files to {folder}."
    name, _, count, _, _, folder = translator.seen[-1].rstrip(".").split()
    assert name.isalpha() and count.isdigit() and not folder.isalpha()


def test_what_cannot_be_placed_is_forced_in_and_marked():
    (found,) = wrap(lambda _: "Die Datei fehlt.").translate_with_records("The file %s is missing.")
    assert (found.text, found.review) == ("Die Datei %s fehlt.", ["'%s' was put in by force"])
    assert found.record["rare"][0]["restoration"].startswith("inserted")


@pytest.mark.parametrize(
    ("source", "written", "expected"),
    [
        ("Go to %(folder)s now.", "Jetzt zu %(Ordner)s gehen.", "Jetzt zu %(folder)s gehen."),
        ("Edit ~/my_dir/a.txt now.", "Nun /my_dir/a.txt ändern.", "Nun ~/my_dir/a.txt ändern."),
        ("Open %s now.", "Nun %s %s öffnen.", "Nun %s öffnen."),
        ("Open it now.", "%s Nun öffnen.", "Nun öffnen."),
        ("Open it now.", "Nun<br>öffnen.", "Nun öffnen."),
        ("Copy {} to {} now.", "Nach {1} nun {}.", "Nach {1} nun {0}."),
        ("Hello {name}, hello.", "Hallo {name}}, hallo.", "Hallo {name}, hallo."),
        ("Open it now.", "Nun %s öffnen.", "Nun öffnen."),
        ("%s has %d files.", "%d Dateien hat %s.", "%s Dateien hat %d."),
    ],
)
def test_a_damaged_copy_is_overwritten_and_the_line_marked(source, written, expected):
    (found,) = wrap(lambda _: written).translate_with_records(source)
    assert found.text == expected and found.review


@pytest.mark.parametrize(
    ("source", "written", "expected"),
    [
        ("It costs $1,299.99 now.", "Es kostet 1.299,99 € jetzt.", "Es kostet 1.299,99 $ jetzt."),
        ("It costs -$45.20 now.", "Es kostet 45,20 $ jetzt.", "Es kostet -45,20 $ jetzt."),
        ("It costs £40 now.", "Es kostet 40 Pfund jetzt.", "Es kostet 40 Pfund jetzt."),
        ("It costs -$45.20 now.", "Es kostet -45,20 Dollar.", "Es kostet -45,20 Dollar."),
    ],
)
def test_a_price_keeps_its_currency_and_its_sign(source, written, expected):
    model = table({source: written, "It costs X1 now.": "Es kostet X1 jetzt."})
    (found,) = wrap(model).translate_with_records(source)
    assert (found.text, found.review) == (expected, [])


def test_a_number_that_the_source_does_not_say_is_marked():
    def review(source):
        return (
            wrap(lambda _: "Warte 5 Tage und 7 Stunden.").translate_with_records(source)[0].review
        )

    assert "'7', which the source does not say" in review("Wait 5 days.")[0]
    assert review("Wait 5 days and seven hours.") == []


def test_a_name_that_starts_with_a_dot_keeps_the_space_before_it():
    text = "We use .NET and the .env file."
    assert wrap(lambda sentence: sentence.replace(" .", ".")).translate(text) == text


def test_a_long_sentence_that_the_model_breaks_off_is_translated_in_parts():
    text = "first do this thing, " * 20 + "and never delete the backup."
    (found,) = wrap(lambda sentence: sentence[:300].upper()).translate_with_records(text)
    assert found.text == text.upper() and "in parts" in found.review[0]


def test_a_language_must_be_given_by_its_code(caplog):
    with pytest.raises(RareError, match="'German' is no language code"):
        wrap(identity, "en", "German")
    wrap(identity, "en", "ge")
    assert "'ge' is no known language" in caplog.text


def test_numbered_placeholders_may_change_places():
    translator = wrap(lambda _: "%2$d Dateien hat %1$s.")
    (found,) = translator.translate_with_records("%1$s has %2$d files.")
    assert (found.text, found.review) == ("%2$d Dateien hat %1$s.", [])


def test_a_span_keeps_the_spacing_around_it():
    spaced = wrap(lambda s: careless(s).replace("(", "( ").replace(")", " )"))
    assert spaced.translate("It was {w}px by ({h}).") == "It saw {w}px by ({h})."


def test_a_paragraph_goes_in_by_sentences_and_keeps_its_white_space():
    translator = wrap(str.upper)
    text = "\ufeff  Ms. Lee left.  He ran!\r\n\r\n\tWait... why?\n"
    assert translator.translate(text) == "  MS. LEE LEFT.  HE RAN!\r\n\r\n\tWAIT... WHY?\n"
    assert translator.seen == ["Ms. Lee left.", "He ran!", "Wait... why?"]


def test_chinese_sentences_get_spaces_between_their_translations():
    translator = wrap(table({"插入表格。": "Insert a table."}), "zh", "en")
    assert translator.translate("插入表格。" * 1401) == " ".join(["Insert a table."] * 1401)


def test_an_endless_sentence_is_translated_in_parts_and_marked():
    translator = wrap(str.upper)
    text = "one word, " * 1000 + "see https://example.org/End"
    (found,) = translator.translate_with_records(text)
    assert found.text == "ONE WORD, " * 1000 + "SEE https://example.org/End"
    assert max(map(len, translator.seen)) <= 4000 and "in parts" in found.review[0]


def test_an_icu_message_has_its_branches_translated():
    text = "{n, plural, one {# file} other {# files}} left"
    assert wrap(careless).translate(text) == "{n, plural, one {# elif} other {# selif}} tfel"


def test_what_has_no_words_is_not_sent_to_the_model():
    translator = wrap(lambda _: "invented")
    assert translator.translate(["%s: %d", "", "👍🏽", "1,000.5"]) == [
        "%s: %d",
        "",
        "👍🏽",
        "1.000,5",
    ]
    assert translator.seen == []


def test_an_empty_translation_is_replaced_by_the_source_and_marked():
    (found,) = wrap(silent).translate_with_records("Good morning.")
    assert found.text == "Good morning." and "no translation" in found.review[0]


@pytest.mark.parametrize("target", ["C++", "AT&T", "TCP/IP"])
def test_a_term_is_written_as_the_glossary_has_it(target):
    assert wrap(identity).translate("Use it.", glossary={"it": target}) == f"Use {target}."


def test_a_glossary_does_not_fire_inside_a_span_but_may_hold_a_whole_name():
    terms = {"folder": "Ablage", "config.yaml": "konfig.yaml"}
    text = "{folder} /my/folder folder_name <folder/> Open config.yaml."
    assert wrap(identity).translate(text, glossary=terms) == text.replace("config", "konfig")


def test_each_sentence_may_have_a_glossary_of_its_own():
    found = wrap(identity).translate(["A bank."] * 3, glossary=[{"bank": "Ufer"}, {}, None])
    assert found == ["A Ufer.", "A bank.", "A bank."]


@pytest.mark.parametrize(
    ("source", "written", "expected"),
    [
        ("Meet Żółć today.", "Heute <unk>ó<unk> treffen.", "Heute Żółć treffen."),
        ("Open it.", "<unk>ffnen Sie es.", "Öffnen Sie es."),
        ("Open it.", "ffnen Sie es.", "Öffnen Sie es."),
        ("The size is fine.", "Die Gr<unk>ße ist gut.", "Die Größe ist gut."),
    ],
)
def test_an_unk_is_filled_from_the_source_or_from_the_language(source, written, expected):
    (found,) = wrap(lambda _: written).translate_with_records(source)
    assert (found.text, found.review) == (expected, [])


def test_an_unk_that_nothing_explains_stays_and_is_marked():
    (found,) = wrap(lambda _: "Ein <unk> kam.").translate_with_records("A wombat came.")
    assert (found.text, found.review) == ("Ein <unk> kam.", ["the model wrote <unk>"])


def test_plain_is_the_functions_own_output():
    translator = wrap(careless, restore_rare=False)
    assert translator.translate("Open {x}. Now.") == careless("Open {x}. Now.")
    with pytest.raises(RareError, match="cannot go with restore_rare=False"):
        translator.translate("a", glossary={"a": "b"})


@pytest.mark.parametrize(
    ("sentences", "glossary", "message"),
    [
        (None, None, "not NoneType"),
        (b"Open.", None, "not bytes"),
        (["a", 3], None, "sentence 2 is a int"),
        ("\ud800", None, "not valid Unicode"),
        ("a" * (2**20 + 1), None, "over 1,048,576 bytes"),
        (["a", "b"], [{}], "2 sentences but 1 glossaries"),
        ("a", {"a": 1}, "must be strings"),
        ("a", 7, "give a file or a mapping"),
    ],
    ids=lambda value: str(value)[:20].encode("ascii", "replace").decode(),
)
def test_bad_arguments_are_refused(sentences, glossary, message):
    with pytest.raises(RareError, match=message):
        wrap(identity).translate(sentences, glossary=glossary)


@pytest.mark.parametrize(
    ("function", "message"),
    [(lambda s: s[:-1], "given 2 sentences and returned 1"), (lambda s: "ab", "list of strings")],
)
def test_a_function_that_returns_the_wrong_thing_is_refused(function, message):
    with pytest.raises(RareError, match=message):
        fairseq_rare.from_function(function, "en", "de").translate(["One.", "Two."])


def test_wrapping_a_function_imports_no_model_library():
    script = (
        "import sys, fairseq_rare; fairseq_rare.from_function(list, 'en', 'de').translate('A b.');"
        "print({'torch', 'fairseq', 'transformers', 'kenlm', 'gensim', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_a_foreign_word_that_leaves_a_gap_is_tried_again_but_not_one_that_was_transcribed():
    def engine(text):
        return text.replace("Open", "Öffne").replace(" now", " jetzt").replace("北京", "Peking")

    dropping = wrap(lambda text: engine(text).replace("東京", ""))
    assert dropping.translate("Open 東京 now.") == "Öffne 東京 jetzt."
    assert dropping.translate("Open 北京 now.") == "Öffne Peking jetzt."
