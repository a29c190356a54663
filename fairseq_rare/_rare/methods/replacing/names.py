"""Tell names from words, and write a word that has no translation."""

from __future__ import annotations

from ...._languages import chinese_names
from ...._languages.proper_nouns import is_proper_noun
from ...._text.kinds import HAN
from ...resources.resources import Resources


def is_name(word: str, translation: str | None, resources: Resources) -> bool:
    """Tell whether a word of the source script takes a name as its substitute.

    `translation` is the word's best translation, or None if the lexicon has no entry for it.
    """
    if HAN.fullmatch(word):
        return _is_name_in_characters(word, translation, resources)
    has_capital = word[0].isupper()
    if translation == word:
        return has_capital or resources.source.style.lowercased
    if not has_capital or resources.lexicon.forward.count(word.lower()) > 0:
        return False
    return translation is None or _always_has_capital(translation, resources)


def _is_name_in_characters(word: str, translation: str | None, resources: Resources) -> bool:
    if len(word) == 1:
        return False
    if translation is not None:
        return _always_has_capital(translation, resources) and chinese_names.is_tagged_as_name(word)
    return _is_chinese(word, resources) and chinese_names.looks_like_name(word)


def _always_has_capital(translation: str, resources: Resources) -> bool:
    """Tell whether the target side of the training text never has the word in lower case."""
    return translation[0].isupper() and resources.lexicon.backward.count(translation.lower()) == 0


def _is_chinese(word: str, resources: Resources) -> bool:
    return chinese_names.is_chinese_word(word, resources.source.style.lang)


def needs_no_translation(name: str, resources: Resources) -> bool:
    """Tell whether `transliterate` is sure to be right for a name that has no entry.

    Pinyin is wrong for 纽约 (New York), and a copy is wrong for an ordinary word with a capital.
    """
    if HAN.fullmatch(name):
        return chinese_names.surname_of(name) is not None
    source, target = resources.source.style, resources.target.style
    return source.script == target.script and is_proper_noun(name, source.lang)


def may_be_name(word: str, resources: Resources) -> bool:
    """Tell whether a word with no entry is too like a name for its characters to be translated."""
    return _is_chinese(word, resources) and chinese_names.may_be_person(word)


def transliterate(word: str, resources: Resources, as_name: bool = False) -> tuple[str, ...]:
    """Return pinyin for Chinese that goes into the Latin script. Any other word is copied."""
    target = resources.target.style
    if _is_chinese(word, resources) and target.script == "LATIN":
        parts = chinese_names.in_pinyin(word, as_name)
        if as_name and not target.lowercased:
            return tuple(map(str.capitalize, parts))
        return tuple(parts)
    if target.lowercased:
        return (word.lower(),)
    return (word,)
