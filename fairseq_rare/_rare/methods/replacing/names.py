"""Tell names from words, and write a word that has no translation."""

from __future__ import annotations

from ...._languages.codes import language_of
from ...._languages.lemmas import listed_lemma
from ...._text.kinds import HAN
from ...resources.resources import Resources
from .chinese_names import SURNAMES, person_in_pinyin, pinyin, sounds_foreign, surname_of, tag_of

_NAME_TAGS = ("nr", "nrfg", "nrt", "ns")
_GERMAN_PLURALS = ("e", "en", "n", "er")


def is_name(word: str, translation: str | None, resources: Resources) -> bool:
    """Whether a word of the source script takes a name as its substitute.

    `translation` is its best, if it has one.
    """
    if HAN.fullmatch(word):
        if len(word) == 1:
            return False
        if translation is not None:
            return _is_proper(translation, resources) and tag_of(word) in _NAME_TAGS
        if not _is_chinese(resources):
            return False
        tag = tag_of(word)
        foreign = tag in (None, *_NAME_TAGS) and sounds_foreign(word)
        return tag == "ns" or foreign or surname_of(word) is not None
    if translation is not None and translation == word:
        return word[0].isupper() or resources.source.style.lowercased
    capitalised = word[0].isupper() and resources.lexicon.forward.count(word.lower()) == 0
    return capitalised and (translation is None or _is_proper(translation, resources))


def _is_proper(translation: str, resources: Resources) -> bool:
    """Whether the target text only ever has the word with a capital."""
    return translation[0].isupper() and resources.lexicon.backward.count(translation.lower()) == 0


def _is_chinese(resources: Resources) -> bool:
    return language_of(resources.source.style.lang) == "zh"


def needs_no_translation(name: str, resources: Resources) -> bool:
    """Whether `transliterate` is sure to be right for a name with no entry.

    Pinyin is not for 纽约 (New York), nor a copy for an ordinary word that has a capital.
    """
    source = resources.source.style
    if HAN.fullmatch(name):
        return surname_of(name) is not None
    if source.script != resources.target.style.script:
        return False
    if language_of(source.lang) != "de":
        return listed_lemma(name.lower(), source.lang) is None
    lemma = listed_lemma(name, "de")  # every noun has a capital, but a name has no plural
    plural = any(listed_lemma(name + ending, "de") == name for ending in _GERMAN_PLURALS)
    return not plural and lemma in (None, name, name.removesuffix("s"))


def may_be_name(word: str, resources: Resources) -> bool:
    """Whether a word with no entry is too like a name for its characters to be translated."""
    if not (HAN.fullmatch(word) and _is_chinese(resources)):
        return False
    return word[0] in SURNAMES and tag_of(word) in _NAME_TAGS


def transliterate(word: str, resources: Resources, name: bool = False) -> tuple[str, ...]:
    """Pinyin for Chinese going into the Latin script. Anything else is copied."""
    style = resources.target.style
    if not (HAN.fullmatch(word) and _is_chinese(resources) and style.script == "LATIN"):
        return (word.lower() if style.lowercased else word,)
    surname = surname_of(word) if name else None
    parts = person_in_pinyin(word, surname) if surname else (pinyin(word),)
    return tuple(part.capitalize() if name and not style.lowercased else part for part in parts)
