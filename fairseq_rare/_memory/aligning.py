"""Align a memory's words with eflomal, as `prepare` does, and cut its pairs into phrase pairs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .._text.word_links import STEM_LETTERS, Link, source_positions, symmetrised

SEED = 1
MAX_PHRASE_TOKENS = 4
MAX_TRANSLATION_TOKENS = 6


def align(sources: Sequence[Sequence[str]], targets: Sequence[Sequence[str]]) -> list[list[Link]]:
    """Return the links of each pair: both directions, joined by grow-diag-final-and."""
    if not sources:
        return []
    source_stems, target_stems = _numbered_stems(sources), _numbered_stems(targets)
    to_source = list(source_positions(source_stems, target_stems, SEED))
    to_target = list(source_positions(target_stems, source_stems, SEED))
    return list(map(symmetrised, to_source, to_target))


def translation_of(phrase: range, links: Sequence[Link]) -> range | None:
    """Return the tokens that translate a phrase and nothing else, if the links show such a run."""
    linked = [target for source, target in links if source in phrase]
    if not linked:
        return None
    run = range(min(linked), max(linked) + 1)
    if any(target in run and source not in phrase for source, target in links):
        return None
    return run


def phrases_of(length: int) -> Iterator[range]:
    """Yield each run of up to `MAX_PHRASE_TOKENS` in a text of `length` tokens."""
    for start in range(length):
        for stop in range(start + 1, min(start + MAX_PHRASE_TOKENS, length) + 1):
            yield range(start, stop)


def _numbered_stems(texts: Sequence[Sequence[str]]) -> list[list[str]]:
    """Numbers stand for the stems, since thot reserves some words for itself."""
    numbers: dict[str, str] = {}
    numbered = []
    for keys in texts:
        numbered.append([numbers.setdefault(key[:STEM_LETTERS], str(len(numbers))) for key in keys])
    return numbered
