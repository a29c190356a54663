"""The rules for names and signs, which are prose until an engine damages them."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import get_close_matches

import regex

from .._languages.lemmas import has_words, is_word
from .._languages.letter_case import capitals_mark_names
from .._text.kinds import UNK, Kind
from .._text.spans import Span
from .comparison import Comparison, Rule
from .faults import Fault, FaultKind, quoted

MIN_NAME_LIKENESS = 0.7
"""A word of the translation that has this share of a name's letters is taken to spell it."""
MIN_WORDS_AROUND_NAME = 3
"""In a shorter text, such as a label, a capital is no sign of a name."""

_ACCENTED_WORD = r"(?=\p{L}*?[\p{Latin}--\p{ASCII}])\p{Lu}\p{Latin}++"
_ACCENTED_NAME = regex.compile(rf"\b{_ACCENTED_WORD}(?: {_ACCENTED_WORD})*+", regex.V1)
_RARE_SIGNS = regex.compile(r"[<>{}^~\\`]+")
_GAP = regex.compile(r"\S [ .,]")
_DEBRIS = regex.compile(r"\ufffd|Ã[\xa1-\xbf\x80-\x9f]|â€|</s>|<pad>|(?<=\w)&#\d+;(?=\w)")
_CAPITALISED = regex.compile(r"\b\p{Lu}\p{Ll}{2,}\b")
_TWO_NAMES = regex.compile(r"(?<![\w-]|\p{Lu}\w* )(\p{Lu}\p{Ll}+) (\p{Lu}\p{Ll}+)\b(?! \p{Lu})")


def names_keep_their_letters(comparison: Comparison) -> Iterator[Fault]:
    """*ukasz* for *Łukasz* is damage. *Krakau* for *Kraków* is a translation."""
    source = comparison.source.masked
    if source.isascii():
        return
    for name in _ACCENTED_NAME.finditer(source):
        if any(_has_lost_letters(word, source, comparison.masked) for word in name[0].split()):
            span = Span(name.start(), name.end(), Kind.NAME, name[0])
            yield Fault(FaultKind.NAME, f"{quoted(span.text)} has lost letters", span=span)


def rare_signs_arrive(comparison: Comparison) -> Iterator[Fault]:
    """Many models have no symbol for signs such as `<` and `~`, and leave a gap for them.

    A translator may write *ca.* for `~`, so the loss is certain only if the gap shows.
    """
    source, translation = comparison.source.masked, comparison.masked
    leaves_a_gap = "  " in translation and "  " not in source
    for sign in _RARE_SIGNS.finditer(source):
        if translation.count(sign[0]) < source.count(sign[0]):
            span = Span(sign.start(), sign.end(), Kind.SYMBOL, sign[0])
            yield Fault(FaultKind.SYMBOL, f"{quoted(span.text)} is missing", leaves_a_gap, span)


def foreign_words_leave_no_gap(comparison: Comparison) -> Iterator[Fault]:
    """A word in another script may be transcribed, but a gap shows that it is lost."""
    translation = comparison.translation
    if not _GAP.search(translation) or _GAP.search(comparison.source.text):
        return
    for span in comparison.source.spans:
        if span.kind is Kind.FOREIGN and not span.strict and span.text not in translation:
            yield Fault(FaultKind.NAME, f"{quoted(span.text)} has left only a gap", span=span)


def names_keep_their_spelling(comparison: Comparison) -> Iterator[Fault]:
    """A name that neither language lists should not come back as *Zorbatec* for *Zorvatek*.

    False alarms: a name from another script, which each language transcribes in its own way.
    """
    languages = comparison.languages
    if (
        not _can_tell_names(comparison)
        or len(comparison.source.text.split()) < MIN_WORDS_AROUND_NAME
    ):
        return
    lost = [name for name in _names(comparison.source.masked) if not _has(comparison, name)]
    if not lost:
        return
    written = _CAPITALISED.findall(comparison.masked)
    for name in lost:
        rivals = [word for word in written if abs(len(word) - len(name)) <= 1]
        for word in get_close_matches(name, rivals, 1, MIN_NAME_LIKENESS):
            if not is_word(name, languages.source) and not is_word(word, languages.target):
                message = f"the name {quoted(name)} is spelt {quoted(word)}"
                yield Fault(FaultKind.NAME, message, certain=False)


def surnames_are_not_translated(comparison: Comparison) -> Iterator[Fault]:
    """If a first name was copied, the surname after it should be: *Rose Panadero* is no person.

    False alarms: a brand and a noun in a title, such as *Google Settings*.
    """
    if not _can_tell_names(comparison):
        return
    for name in _TWO_NAMES.finditer(comparison.source.masked):
        first, last = name.groups()
        start = comparison.masked.find(first + " ")
        if start < 0 or _has(comparison, last):
            continue
        if written := _CAPITALISED.match(comparison.masked, start + len(first) + 1):
            message = f"the name {quoted(name[0])} has become {quoted(f'{first} {written[0]}')}"
            yield Fault(FaultKind.NAME, message, certain=False)


def no_word_is_unknown(comparison: Comparison) -> Iterator[Fault]:
    """A model writes `<unk>` for a word or letter that its vocabulary lacks."""
    if comparison.translation.count(UNK) > comparison.source.text.count(UNK):
        yield Fault(FaultKind.UNKNOWN_WORD, f"the model wrote {UNK}")


def no_debris_is_left(comparison: Comparison) -> Iterator[Fault]:
    """Text that was decoded wrongly, or not at all, shows it: *GrÃ¶ÃŸe*, `<pad>`, *l&#39;eau*."""
    debris = _DEBRIS.search(comparison.masked)
    if debris and not _DEBRIS.search(comparison.source.text):
        # In markup, an entity is a right way to write an apostrophe.
        certain = not debris[0].startswith("&")
        yield Fault(FaultKind.UNKNOWN_WORD, f"{quoted(debris[0])} is a decoding error", certain)


RULES: list[Rule] = [
    names_keep_their_letters,
    rare_signs_arrive,
    foreign_words_leave_no_gap,
    names_keep_their_spelling,
    surnames_are_not_translated,
    no_word_is_unknown,
    no_debris_is_left,
]


def _has_lost_letters(word: str, source: str, translation: str) -> bool:
    if word in translation:
        return False
    pattern = ""
    for letter in word:
        pattern += letter if letter.isascii() else f"{letter}?"
    for remnant in regex.findall(rf"\b{pattern}\b", translation):
        if remnant and not regex.search(rf"\b{remnant}\b", source):
            return True
    return False


def _can_tell_names(comparison: Comparison) -> bool:
    languages = comparison.languages
    has_word_lists = has_words(languages.source) and has_words(languages.target)
    return capitals_mark_names(languages.source) and languages.share_a_script and has_word_lists


def _names(text: str) -> list[str]:
    """Return the distinct capitalised words that are long enough to be told from each other."""
    return [word for word in dict.fromkeys(_CAPITALISED.findall(text)) if len(word) >= 5]


def _has(comparison: Comparison, name: str) -> bool:
    """Tell whether the translation has a name, perhaps with another last vowel for its case."""
    return name.rstrip("aeiouy") in comparison.masked
