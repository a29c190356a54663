"""Notice a glossary's wrong layout by the words that a model knows of each language."""

from __future__ import annotations

import logging
from collections.abc import Container, Sequence
from pathlib import Path

from ..._errors import error_at
from ..glossary import Entry
from .language_names import LanguagePair

logger = logging.getLogger(__name__)

SAMPLED_ENTRIES = 1000
"""Only this many entries at the start of a file are looked at."""


def check_against_words(
    entries: Sequence[Entry],
    path: Path,
    pair: LanguagePair,
    source_words: Container[str],
    target_words: Container[str],
) -> None:
    """Refuse pairs that were read as one term, and warn of columns that look swapped."""
    sample = entries[:SAMPLED_ENTRIES]
    _check_one_column(sample, path, source_words, target_words)
    as_given = _count_fitting_words(sample, source_words, target_words)
    as_swapped = _count_fitting_words(sample, target_words, source_words)
    if as_swapped > 2 * as_given:
        logger.warning(
            "%s: the columns look swapped; put %s first, or name them in a first row (%s, %s)",
            path,
            pair.source,
            pair.target,
            pair.source,
        )


def _check_one_column(
    entries: Sequence[Entry], path: Path, source_words: Container[str], target_words: Container[str]
) -> None:
    """Refuse terms to copy that are really pairs, with only a space between the two languages."""
    if any(entry.targets or " " not in entry.source for entry in entries):
        return
    for entry in entries:
        first, *_, last = entry.source.split()
        starts_as_source = _belongs(first, source_words, target_words)
        if starts_as_source and _belongs(last, target_words, source_words):
            raise error_at(
                path,
                entry.line,
                f"{entry.source!r} reads as a term and its translation; put a tab or a comma "
                "between the two, or write a term to copy in both columns",
            )
    logger.warning("%s: gives no translations, so each row is one term to copy", path)


def _count_fitting_words(
    entries: Sequence[Entry], first_words: Container[str], second_words: Container[str]
) -> int:
    """Count the words of each column that belong to its language, and not to the other's."""
    count = 0
    for entry in entries:
        for target in entry.targets:
            count += sum(_belongs(word, first_words, second_words) for word in entry.source.split())
            count += sum(_belongs(word, second_words, first_words) for word in target.split())
    return count


def _belongs(word: str, own: Container[str], other: Container[str]) -> bool:
    return any(spelling in own and spelling not in other for spelling in (word, word.lower()))
