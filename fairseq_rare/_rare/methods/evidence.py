"""How much the lexicon must say before a method believes it."""

from __future__ import annotations

from itertools import islice

from ..resources.lexicon import Table

MIN_TRUSTED_COUNT = 2
"""The entry of a word that the training text has less often may rest on one wrong link."""
MIN_TRANSLATION_PROBABILITY = 0.1
"""From this probability on, a target word counts as a translation of a source word."""


def usual_translations(word: str, table: Table, limit: int | None = None) -> list[str]:
    """Return those of a word's first `limit` entries that count as translations, the best first."""
    translations = []
    for translation, probability in islice(table.translations(word).items(), limit):
        if probability >= MIN_TRANSLATION_PROBABILITY:
            translations.append(translation)
    return translations
