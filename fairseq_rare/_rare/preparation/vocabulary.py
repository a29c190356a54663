"""Choose the two dictionaries, and with them which words are rare."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..._errors import RareError
from ..._text.kinds import SPECIALS, is_reserved
from ..folder.dictionary import Entries, padded, read_dictionary
from ..resources.corpus import Text
from ..subwords import scheme_of
from .settings import Settings, SideSettings

logger = logging.getLogger(__name__)

PAPER_SIZE = 30_000
"""The paper's vocabularies have this size (§4.1). `prepare` never chooses a larger one."""
PAPER_PAIRS = 500_000
"""A corpus of this many pairs is about as large as the paper's, and gets its size."""
MIN_KNOWN_COUNT = 25
"""In a smaller corpus, a word that is seen less often is rare. docs/prepare.md has the trial."""
MIN_RARE_SHARE = 0.005
"""At least this share of the tokens is left rare, so that the model has some to learn from."""
MAX_RARE_SHARE = 0.1
"""If more of a tiny corpus would be rare, more words are known, but none seen only once."""


def choose_dictionaries(settings: Settings, source: Text, target: Text) -> list[Entries]:
    """Return the source and the target dictionary: the user's own, or built from the text."""
    if settings.joined_dictionary:
        side = settings.target if settings.target.dictionary else settings.source
        joined = _dictionary(settings, side, [source, target], "joined")
        return [joined, joined]
    return [
        _dictionary(settings, settings.source, [source], settings.source.lang),
        _dictionary(settings, settings.target, [target], settings.target.lang),
    ]


def _dictionary(
    settings: Settings, side: SideSettings, texts: Sequence[Text], name: str
) -> Entries:
    if side.dictionary:
        entries = read_dictionary(side.dictionary)
    else:
        ranked = _ranked_tokens(texts)
        counts = [count for _, count in ranked]
        if side.nwords is not None or side.threshold is not None:
            kept = _count_within_limits(counts, side)
        elif settings.subwords:
            kept = len(counts)  # The segmentation has already set the size.
        else:
            kept = choose_known_words(counts, len(texts[0]))
        if counts and not kept:
            raise RareError(
                f"{settings.trainpref}: has no {name} word that is seen {side.threshold:,} times; "
                "lower the threshold"
            )
        entries = padded(ranked[:kept])
        rare_share = sum(counts[kept:]) / max(sum(counts), 1)
        logger.info(
            f"{name} vocabulary: {kept + len(SPECIALS):,} symbols, which leave "
            f"{len(counts) - kept:,} words and {rare_share:.1%} of the training tokens rare"
        )
    _check_pieces(entries, settings, side, texts)
    return entries


def _ranked_tokens(texts: Sequence[Text]) -> Entries:
    """Count the words, or a subword model's pieces, and sort them as `fairseq-preprocess` does."""
    counts: Counter[str] = Counter()
    for text in texts:
        for spelling, count in zip(text.spellings or text.words, text.counts.tolist(), strict=True):
            for token in spelling.split():
                if not is_reserved(token):
                    counts[token] += count
    return sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))


def _count_within_limits(counts: Sequence[int], side: SideSettings) -> int:
    kept = len(counts)
    if side.threshold is not None:
        kept = sum(count >= side.threshold for count in counts)
    if side.nwords is not None and side.nwords > 0:
        kept = min(kept, side.nwords - len(SPECIALS))
    return kept


def choose_known_words(counts: Sequence[int], pairs: int) -> int:
    """Return how many words to keep, given each one's count, the most frequent first."""
    most = PAPER_SIZE - len(SPECIALS)
    if pairs >= PAPER_PAIRS and len(counts) > most:
        return most
    ranked = np.array(counts)
    covered_share = np.cumsum(ranked) / max(ranked.sum(), 1)

    def words_within(share: float) -> int:
        return int((covered_share <= share).sum())

    frequent = int((ranked >= MIN_KNOWN_COUNT).sum())
    repeated = int((ranked >= 2).sum())
    kept = max(frequent, min(repeated, words_within(1 - MAX_RARE_SHARE)))
    kept = min(kept, words_within(1 - MIN_RARE_SHARE), most)
    return min(max(kept, 1), len(counts))


def _check_pieces(
    entries: Entries, settings: Settings, side: SideSettings, texts: Sequence[Text]
) -> None:
    """A dictionary of subword pieces needs --bpe, and text that is cut into those pieces."""
    scheme = scheme_of([symbol for symbol, _ in entries])
    if scheme is None:
        return
    training_file = f"{settings.trainpref}.{side.lang}"
    origin = side.dictionary or training_file
    if scheme != settings.subwords:
        raise RareError(f"{origin}: holds subword pieces; add --bpe {scheme}")
    for text in texts:
        if any(" " in spelling for spelling in text.spellings):
            return
    raise RareError(
        f"{training_file}: is not cut into the pieces of {origin}; give the segmented text, or "
        "add --sentencepiece-model or --bpe-codes"
    )
