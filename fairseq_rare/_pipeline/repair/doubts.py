"""Signs of a bad translation that no other wording would mend, so that they are only reported."""

from __future__ import annotations

import regex

from ..._languages.lemmas import has_words, is_word
from ..._numbers import find_numbers, locate_numbers

_COPIED_WORDS = 0.8
"""A translation that has this share of the source's words is suspect."""
_SENTENCE_WORDS = 4
_LOWER_CASE_WORD = regex.compile(r"\b\p{Ll}{2,}\b")
_WORD = regex.compile(r"\w+")
_DIGIT = regex.compile(r"\d")


def is_untranslated(prose: str, output: str, lang: str) -> bool:
    """Names are copied by right, and so are the few words of a label that both languages have."""
    words, written = _LOWER_CASE_WORD.findall(prose), set(_WORD.findall(output))
    copied = [word for word in words if word in written]
    if not copied or len(copied) < _COPIED_WORDS * len(words):
        return False
    foreign = (len(word) > 2 and not is_word(word, lang) for word in copied)
    return len(copied) >= _SENTENCE_WORDS or (has_words(lang) and any(foreign))


def invented_numbers(source: str, rest: str, source_lang: str, target_lang: str) -> list[str]:
    """The numbers in `rest`, an output without its spans, that `source` does not say in words."""
    if not _DIGIT.search(rest):
        return []
    written = find_numbers(rest, target_lang)
    return [n.text for n in written if not any(locate_numbers([n], source, source_lang))]
