"""Raw text is cut into a model's words, but a name with an apostrophe stays whole."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from fairseq_rare._pipeline.segments import Sentence
from fairseq_rare._rare.tokenizer import Tokenizer
from fairseq_rare._rare.translating.words import WordCutter


def words_of(text, lang):
    style = SimpleNamespace(lang=lang, lowercased=False, escaped=False, split_hyphens=False)
    side = SimpleNamespace(style=style, known=set(), subwords=None)
    cutter = WordCutter(SimpleNamespace(source=side, target=side), Tokenizer(lang))
    sentence = replace(Sentence(0, text), spans=cutter.fragile_spans(text))
    return cutter.cut(sentence).words


@pytest.mark.parametrize(
    ("name", "lang"),
    [("O'Brien", "en"), ("O’Neill", "en"), ("D'Angelo", "en"), ("O'Brien", "fr")],
)
def test_a_name_with_an_apostrophe_stays_whole(name, lang):
    assert words_of(f"{name} paints.", lang) == [name, "paints", "."]


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("L'Europe", "fr", "L' Europe"),
        ("D'Allemagne", "fr", "D' Allemagne"),
        ("L'Italia", "it", "L' Italia"),
        ("L'Europa", "ca", "L ' Europa"),
        ("I'M", "en", "I 'M"),
        ("I'Ve", "en", "I 'Ve"),
        ("O'Brien's cat", "en", "O'Brien 's cat"),
    ],
)
def test_elisions_and_contractions_are_cut_as_in_the_training_text(text, lang, expected):
    assert words_of(text, lang) == expected.split()
