"""Placeholders that a program fills with tags are taken out of a sentence, as tags are."""

import pytest

from fairseq_rare._text.protected import find_protected
from fairseq_rare._text.tags import take_out_pairs


@pytest.mark.parametrize(
    ("source", "untagged", "enclosed"),
    [
        ("See our %1$sterms of use%2$s.", "See our terms of use.", ["terms of use"]),
        ("Read %sthis%s and %sthat.%s", "Read this and that.", ["this", "that."]),
        ("{linkStart}View {n} items{linkEnd} now", "View {n} items now", ["View {n} items"]),
        ("[b]Note:[/b] it is <i>off</i>", "Note: it is off", ["Note:", "off"]),
    ],
)
def test_placeholders_around_words_are_a_pair(source, untagged, enclosed):
    text, _, pairs = take_out_pairs(source, find_protected(source))
    assert text == untagged
    assert [text[pair.words.start : pair.words.stop] for pair in pairs] == enclosed


@pytest.mark.parametrize(
    "source",
    [
        "From {start} to {end}",
        "%1$sx%2$s pixels",
        "It took %dms for the file%s",
        "{start}至{end}",
        "%s wants %syour help%s",
    ],
)
def test_other_placeholders_stay_in_the_sentence(source):
    text, _, pairs = take_out_pairs(source, find_protected(source))
    assert (text, pairs) == (source, [])
