"""The engine is given what it can translate, and its answer is laid out as the source was."""

import pytest
from functions import table, wrap


def test_a_sentence_that_was_wrapped_by_hand_goes_in_whole_and_comes_out_wrapped():
    known = {"The changes to %s have not been saved.": "Die Änderungen an %s sind nicht gesichert."}
    (found,) = wrap(table(known)).translate_with_records(
        "The changes to %s have not\nbeen saved.\n"
    )
    assert found.text == "Die Änderungen an %s sind nicht\ngesichert.\n"
    (mark,) = found.record["marks"]
    assert found.text[slice(*mark["translation"])] == "%s"


@pytest.mark.parametrize("hyphen", ["\xad", "&shy;", "&#173;"])
def test_soft_hyphens_do_not_reach_the_engine(hyphen):
    translator = wrap(table({"The government fell.": "Die Regierung stürzte."}))
    assert translator.translate(f"The govern{hyphen}ment fell.") == "Die Regierung stürzte."


def test_a_soft_hyphen_in_code_is_copied():
    assert "`a\xadb`" in wrap(lambda text: text.replace("Run", "Starte")).translate("Run `a\xadb`.")


@pytest.mark.parametrize(
    ("target", "source", "request_text", "answer", "expected"),
    [
        ("de", "ADD TO CART", "Add to cart", "In den Korb", "IN DEN KORB"),
        ("de", "CLOSE THE PDF %s", "Close the PDF %s", "PDF %s schließen", "PDF %s SCHLIESSEN"),
        ("de", "DO <b>NOT</b>", "Do not", "Do nicht", "DO <b>NICHT</b>"),
        ("tr", "DELETE FILE", "Delete file", "Dosyayı sil", "DOSYAYI SİL"),
        ("ja", "OPEN THE APP", "Open the app", "App を開く", "App を開く"),
        ("de", "USB", "USB", "USB-Anschluss", "USB-Anschluss"),
    ],
)
def test_capitals_go_in_as_sentence_case(target, source, request_text, answer, expected):
    translator = wrap(table({request_text: answer}), target=target)
    assert translator.translate(source) == expected and translator.seen[0] == request_text


def test_an_engine_that_knows_only_the_capitals_is_given_them():
    assert wrap(table({"GOOD LUCK": "Viel Glück"})).translate("GOOD LUCK") == "Viel Glück"


def test_a_term_in_capitals_gets_them_too():
    translator = wrap(table({"New folder": "Neuer Ordner", "folder": "Ordner"}))
    assert translator.translate("NEW FOLDER", glossary={"folder": "Bereich"}) == "NEUER BEREICH"
    assert translator.translate("FOLDER", glossary={"folder": "Bereich"}) == "BEREICH"
