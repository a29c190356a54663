"""Glossary entries whose translation is an abbreviation."""

import pytest
from functions import phrasebook, wrap

import fairseq_rare

TAXES = phrasebook({"Pay the": "Zahle die", "sales tax": "Umsatzsteuer"})


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Pay the sales tax (USt.).", "Zahle die Umsatzsteuer (USt.)."),
        ("Pay the sales tax (VAT).", "Zahle die Umsatzsteuer (VAT)."),
        ("Pay the VAT (sales tax).", "Zahle die VAT (Umsatzsteuer)."),
        ("Pay the sales tax (Form B).", "Zahle die USt. (Form B)."),
        ("Pay the sales tax.", "Zahle die USt."),
        ("Pay the sales tax...", "Zahle die USt...."),
    ],
)
def test_an_abbreviation_doubles_neither_itself_nor_a_full_stop(source, expected):
    (found,) = wrap(TAXES).translate_with_records(source, glossary={"sales tax": "USt."})
    assert (found.text, found.review) == (expected, [])


def test_an_abbreviation_that_is_copied_from_its_brackets_does_not_stand_for_a_later_term():
    (fault,) = fairseq_rare.check(
        "Pay the sales tax (USt.), since the sales tax is due.",
        "Zahle die Umsatzsteuer (USt.), da die Umsatzsteuer fällig ist.",
        source_lang="en",
        target_lang="de",
        glossary={"sales tax": "USt."},
    )
    assert fault.certain and "'sales tax' is not translated as 'USt.'" in fault.message


@pytest.mark.parametrize(("target", "written"), [("MwSt.", "MwSt"), ("AGB", "AGBs")])
def test_an_abbreviation_without_its_full_stop_or_with_an_s_is_only_unclear(target, written):
    (fault,) = fairseq_rare.check(
        "Read the small print now",
        f"Lies jetzt die {written}",
        source_lang="en",
        target_lang="de",
        glossary={"small print": target},
    )
    assert not fault.certain
