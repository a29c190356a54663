"""Notice by its words that a memory is swapped or in other languages, where it names none."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import regex

from ..._errors import RareError
from ..._languages.codes import script_of_language
from ..._languages.lemmas import has_words, is_word
from ..._languages.pair import Languages
from ..._memory.pairs import MemoryPair, tokens_of

SAMPLED_PAIRS = 300
MIN_WORDS_TO_SEE_SWAP = 4
MIN_WORDS_TO_SEE_LANGUAGE = 40
"""Fewer different words than this may all be names, and prove nothing."""
MIN_SHARE_IN_LANGUAGE = 0.45
"""A side is in another language if less than this share of its words can be in the right one."""
MIN_GAIN_BY_SWAP = 0.25
"""The sides are swapped if each of them fits the other's language better by this share."""

_LATIN = regex.compile(r"\p{Latin}")


def checked_by_words(
    pairs: Iterable[MemoryPair], place: Path | str, languages: Languages, remedy: str
) -> Iterator[MemoryPair]:
    """Yield the pairs, unless the first of them are plainly not in these languages.

    `remedy` tells a user how to get a file accepted that is refused wrongly.
    """
    rest = iter(pairs)
    first = list(islice(rest, SAMPLED_PAIRS))
    source_words = _words_of(pair.source for pair in first)
    target_words = _words_of(pair.translation for pair in first)
    # Names and code are on both sides, and belong to neither language.
    sources, targets = sorted(source_words - target_words), sorted(target_words - source_words)
    problem = _find_problem(sources, targets, languages)
    if problem:
        raise RareError(f"{place}: {problem}; {remedy}")
    yield from first
    yield from rest


def _find_problem(
    sources: Sequence[str], targets: Sequence[str], languages: Languages
) -> str | None:
    source, target = languages.source, languages.target
    if min(len(sources), len(targets)) < MIN_WORDS_TO_SEE_SWAP:
        return None
    source_share, target_share = _share_in(sources, source), _share_in(targets, target)
    gains = _share_in(sources, target) - source_share, _share_in(targets, source) - target_share
    if min(gains) >= 0 and sum(gains) / 2 >= MIN_GAIN_BY_SWAP:
        return f"the two sides look swapped, with {target} first and {source} second"
    wanted = f"so this is no memory from {source} to {target}"
    if len(sources) >= MIN_WORDS_TO_SEE_LANGUAGE and source_share < MIN_SHARE_IN_LANGUAGE:
        return f"the sources do not read as {source}, {wanted}"
    if len(targets) >= MIN_WORDS_TO_SEE_LANGUAGE and target_share < MIN_SHARE_IN_LANGUAGE:
        return f"the translations do not read as {target}, {wanted}"
    return None


def _words_of(texts: Iterable[str]) -> set[str]:
    words: set[str] = set()
    for text in texts:
        words.update(token.key for token in tokens_of(text[:1000]) if token.is_word)
    return words


def _share_in(words: Sequence[str], lang: str) -> float:
    """Return the share of the words that can be the language's, by its word list or its script."""
    script = script_of_language(lang)
    if has_words(lang):
        fitting = sum(is_word(word, lang) for word in words)
    elif script is None:
        fitting = len(words)
    else:
        is_latin = script_of_language("en") == script
        fitting = sum(bool(_LATIN.match(word)) == is_latin for word in words)
    return fitting / len(words)
