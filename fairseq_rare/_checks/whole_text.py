"""The rules that notice a translation which is plainly broken as a whole."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

import regex

from .._languages.codes import language_of
from .._languages.commentary import (
    APOLOGISING,
    ENGLISH_FUNCTION_WORDS,
    ERROR_MESSAGE,
    REFUSALS_LANGUAGE,
    TRANSLATING,
)
from .._languages.lemmas import has_words, is_word
from .._languages.own_script import own_letter
from .._text.scripts import UNSPACED
from .comparison import Comparison, Rule
from .faults import Fault, FaultKind, quoted

# The limits on length were set on people's translations of WMT24 into German, Czech, Hindi and
# Japanese, and of Wagtail's messages. A length is counted in Latin letters.
MIN_LENGTH_TO_COMPARE = 24
"""The translation of a shorter text may be of any length, as *Ja* is for *That is correct*."""
DOUBTFUL_SHORTNESS = 0.5
CERTAIN_SHORTNESS = 0.3
"""A translation with less than these shares of its source's length has lost a part."""
UNFINISHED_SHORTNESS = 0.75
"""So has one with less than this share, if it also ends in the middle of a sentence."""
LONG_TEXT = 250
LONG_TEXT_SHORTNESS = 0.6
"""The length of a long text's translation varies less, so this share is too little for it."""
DOUBTFUL_GROWTH = 2.0
CERTAIN_GROWTH = 3.0
"""A translation that is this many times as long as its source, and more, says something else."""
GROWTH_ALLOWANCE = 25
"""Any translation may be this much longer, since a label can need several words."""

MIN_COPIED_SHARE = 0.8
"""A translation that has this share of its source's lower-case words is untranslated."""
MIN_WORDS_IN_SENTENCE = 4
"""Fewer words than this may be the same in both languages, as *Status* and *open source* are."""
MIN_LETTERS_IN_SENTENCE = 10
"""The same holds for fewer letters of a caseless script, as Chinese and Japanese share words."""

MIN_REPEATS_IN_LOOP = 4
MAX_LOOP_WORDS = 12

_LETTER = regex.compile(r"\p{L}")
_WORD = regex.compile(r"\w+(?:['’]\w+)?")
_LOWER_CASE_WORD = regex.compile(r"\b\p{Ll}{2,}\b")
_TOKEN = regex.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
_NOT_LATIN_LETTER = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
_CASELESS_LETTER = regex.compile(r"\p{Lo}")
_HAN = regex.compile(r"\p{Han}")
_SYLLABLE = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Hangul}\p{Ethiopic}]")
_FULL_STOP = regex.compile(r"""(?r)[.!?。！？]["'”’»)]*\s*\Z""")
_OPEN_END = regex.compile(r"(?r)[\p{Latin}\p{Cyrillic}\p{Greek},]\s*\Z")
_CLOSING_MARKS = {"colon": (":", "："), "ellipsis": ("…", "...", "。。。", "・・・", "⋯")}


def says_something(comparison: Comparison) -> Iterator[Fault]:
    """A source with words has a translation with words, so *%d* is none of *Tray %d*.

    A single short word may become a sign, as in *%d/%d* for *%d of %d*, and a word that stands
    alone may become a number, as *noon* does.
    """
    source = comparison.source
    if not comparison.translation.strip():
        if source.text.strip():
            yield Fault(FaultKind.EMPTY, "the translation is empty")
    elif not _LETTER.search(comparison.prose) and not _has_translated_span(comparison):
        is_lone_word = source.text.isalpha()
        if len(_LETTER.findall(source.prose)) > 3:
            message = "the translation has none of the source's words"
            yield Fault(FaultKind.INCOMPLETE, message, certain=not is_lone_word)


def is_translated(comparison: Comparison) -> Iterator[Fault]:
    """The source must not come back as it went in. Names may, and so may a label's few words."""
    if comparison.languages.are_the_same:
        return
    source = comparison.source.prose
    is_copy = comparison.prose == source
    message = "the text was left untranslated"
    # In a script without capitals, the words in Latin letters are the ones that should be copied.
    if caseless := _CASELESS_LETTER.findall(source):
        if is_copy and not comparison.languages.share_a_script:
            yield Fault(FaultKind.UNTRANSLATED, message, len(caseless) >= MIN_LETTERS_IN_SENTENCE)
        return

    words = _LOWER_CASE_WORD.findall(source)
    written = set(_WORD.findall(comparison.prose))
    copied = [word for word in words if word in written]
    if len(copied) < MIN_COPIED_SHARE * len(words):
        return
    if len(copied) >= MIN_WORDS_IN_SENTENCE:
        yield Fault(FaultKind.UNTRANSLATED, message)
        return
    suspects = written if is_copy else copied
    has_foreign_word = bool(copied) and _has_foreign_word(suspects, comparison.languages.target)
    if has_foreign_word or (is_copy and _is_foreign_heading(comparison)):
        yield Fault(FaultKind.UNTRANSLATED, message, certain=False)


def is_in_the_target_script(comparison: Comparison) -> Iterator[Fault]:
    """Chinese is no translation into German, and neither is an English error one into Japanese."""
    letter = own_letter(comparison.languages.target)
    if letter is None or letter.search(comparison.prose):
        return
    source = comparison.source.text.lower()
    new_words = [word for word in _WORD.findall(comparison.prose) if word.lower() not in source]
    if length_in_letters("".join(filter(str.isalpha, new_words))) >= MIN_LETTERS_IN_SENTENCE:
        message = f"the translation is not in the script of {comparison.languages.target}"
        may_be_a_name = len(new_words) <= 2 and comparison.prose.isascii()
        yield Fault(FaultKind.UNTRANSLATED, message, certain=not may_be_a_name)


def is_not_commentary(comparison: Comparison) -> Iterator[Fault]:
    """A chat model may refuse, or explain its translation, in place of giving it.

    False alarms: a text about localisation whose translation calls that translating.
    """
    source, translation = comparison.source.text.lower(), comparison.translation.lower()
    if "```" in translation and "```" not in source:
        yield Fault(FaultKind.COMMENTARY, "the translation has a code fence that the source lacks")
    elif _has_english_of_its_own(comparison):
        message = "the translation has English of its own, and may be a refusal"
        yield Fault(FaultKind.COMMENTARY, message)
    elif ERROR_MESSAGE.match(translation) and ":" not in source:
        yield Fault(
            FaultKind.COMMENTARY, "the translation reads as an error message", certain=False
        )
    elif TRANSLATING.search(translation) and not TRANSLATING.search(source):
        message = "the translation speaks of translating, which the source does not"
        yield Fault(FaultKind.COMMENTARY, message, certain=_growth(comparison) > 1.5)
    elif APOLOGISING.search(translation, 0, 30) and not APOLOGISING.search(source):
        message = "the translation starts with an apology, and may be a refusal"
        yield Fault(FaultKind.COMMENTARY, message, certain=False)


def does_not_loop(comparison: Comparison) -> Iterator[Fault]:
    """A model that has lost its way writes the same words over and over."""
    tokens = _TOKEN.findall(comparison.prose.lower().replace(",", " "))
    if len(tokens) < MIN_REPEATS_IN_LOOP or len(set(tokens)) > 0.75 * len(tokens):
        return
    repeats, phrase = _longest_repetition(tokens)
    if repeats >= MIN_REPEATS_IN_LOOP and _LETTER.search(phrase):
        source_tokens = _WORD.findall(comparison.source.prose.lower())
        if repeats > 2 * _longest_repetition(source_tokens)[0]:
            message = f"the translation repeats {quoted(phrase)} {repeats} times"
            yield Fault(FaultKind.LOOP, message, certain=len(phrase) > 1 or repeats > 9)


def is_complete(comparison: Comparison) -> Iterator[Fault]:
    """A translation is not much shorter than its source, and does not break off."""
    if length_in_letters(comparison.source.prose) < MIN_LENGTH_TO_COMPARE:
        return
    if not _LETTER.search(comparison.prose) and not _has_translated_span(comparison):
        return  # `says_something` reports this.
    share = _growth(comparison)
    is_unfinished = _OPEN_END.search(comparison.masked) and _FULL_STOP.search(
        comparison.source.text
    )
    is_long = len(comparison.source.prose) >= LONG_TEXT
    if is_unfinished and share < (1.0 if is_long else UNFINISHED_SHORTNESS):
        yield Fault(FaultKind.INCOMPLETE, "the translation breaks off before the source's end")
    elif share < (LONG_TEXT_SHORTNESS if is_long else DOUBTFUL_SHORTNESS):
        message = "the translation is much shorter than the source"
        yield Fault(FaultKind.INCOMPLETE, message, is_long or share < CERTAIN_SHORTNESS)


def adds_nothing(comparison: Comparison) -> Iterator[Fault]:
    """A translation is not much longer than its source."""
    allowed = length_in_letters(comparison.source.text)
    length = length_in_letters(comparison.translation) - GROWTH_ALLOWANCE
    if length > DOUBTFUL_GROWTH * allowed:
        message = "the translation is much longer than the source"
        yield Fault(FaultKind.ADDITION, message, certain=length > CERTAIN_GROWTH * allowed)


def closing_mark_is_kept(comparison: Comparison) -> Iterator[Fault]:
    """A label's colon leads to its value, and a menu item's ellipsis promises a dialogue."""
    source = comparison.source.masked.rstrip()
    for name, spellings in _CLOSING_MARKS.items():
        is_kept = any(mark in comparison.masked for mark in spellings)
        if source.endswith(spellings) and not is_kept and comparison.translation.strip():
            message = f"the {name} at the end of the source is missing"
            yield Fault(FaultKind.PUNCTUATION, message, certain=False)


RULES: list[Rule] = [
    says_something,
    is_translated,
    is_in_the_target_script,
    is_not_commentary,
    does_not_loop,
    is_complete,
    adds_nothing,
    closing_mark_is_kept,
]


def length_in_letters(text: str) -> float:
    """Return about how many Latin letters it would take to say as much."""
    if text.isascii():
        return len(text)
    return len(text) + 2.0 * len(_HAN.findall(text)) + 0.7 * len(_SYLLABLE.findall(text))


def _growth(comparison: Comparison) -> float:
    """Return how many times as long as the source the translation is."""
    return length_in_letters(comparison.translation) / max(
        length_in_letters(comparison.source.text), 1
    )


def _has_translated_span(comparison: Comparison) -> bool:
    """Tell whether a term or number has words, in which those around it may have merged."""
    for each in comparison.placed:
        if not each.span.is_protected and _LETTER.search(comparison.text_at(each.output)):
            return True
    return False


def _has_foreign_word(words: Iterable[str], lang: str) -> bool:
    return has_words(lang) and any(len(word) > 2 and not is_word(word, lang) for word in words)


def _is_foreign_heading(comparison: Comparison) -> bool:
    """Tell whether a text without lower-case words, such as a heading, needed translating."""
    languages, prose = comparison.languages, comparison.source.prose
    if _NOT_LATIN_LETTER.search(prose):
        return not languages.share_a_script
    words = [word for word in _WORD.findall(prose) if len(word) > 2]
    are_ordinary = len(words) > 1 and all(is_word(word, languages.source) for word in words)
    return are_ordinary and _has_foreign_word(words, languages.target)


def _has_english_of_its_own(comparison: Comparison) -> bool:
    """Tell whether the translation has several English words that it did not copy."""
    if language_of(comparison.languages.target) == REFUSALS_LANGUAGE:
        return False
    found = ENGLISH_FUNCTION_WORDS.intersection(comparison.prose.lower().split())
    if len(found) < 2:
        return False
    source_words = _WORD.findall(comparison.source.text.lower().replace("’", "'"))
    return len(found.difference(source_words)) >= 2


def _longest_repetition(tokens: Sequence[str]) -> tuple[int, str]:
    """Return how often the most repeated phrase stands in a row, and the phrase."""
    most_repeats, phrase = 1, ""
    for size in range(1, min(MAX_LOOP_WORDS, len(tokens) // 2) + 1):
        run = 0
        for index in range(size, len(tokens)):
            run = run + 1 if tokens[index] == tokens[index - size] else 0
            if run // size + 1 > most_repeats:
                most_repeats = run // size + 1
                phrase = " ".join(tokens[index + 1 - size : index + 1])
    return most_repeats, phrase
