"""How much the lexicon must say before a method believes it."""

from __future__ import annotations

from itertools import islice

from ..resources.lexicon import Table

MIN_TRUSTED_COUNT = 2
"""The entry of a word that the training text has less often may rest on one wrong link."""
_MIN_TRUSTED_PROBABILITY = 0.5
MIN_TRANSLATION_PROBABILITY = 0.1
"""From this probability on, a target word counts as a translation of a source word."""


def usual_translations(word: str, table: Table, limit: int | None = None) -> list[str]:
    """Return those of a word's first `limit` entries that count as translations, the best first."""
    translations = []
    for translation, probability in islice(table.translations(word).items(), limit):
        if probability >= MIN_TRANSLATION_PROBABILITY:
            translations.append(translation)
    return translations


def has_trusted_entry(word: str, table: Table) -> bool:
    """Tell whether a word's best translation is a copy, or was seen more than once and mostly."""
    translation = table.best(word)
    if translation is None:
        return False
    if translation == word:
        return True
    is_usual = table.probability(word, translation) > _MIN_TRUSTED_PROBABILITY
    return is_usual and table.count(word) >= MIN_TRUSTED_COUNT
