"""Bring a memory's pairs into the form in which a document gives its segments to the pipeline."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ..._memory.pairs import MemoryPair
from ..._text.placeholders import Placeholders
from ..languages import Locales
from ..messages import MessageReader

SAMPLED_PAIRS = 10_000
"""This many pairs at the start of a memory show which accelerator marks it uses."""

_SIGN_OF_MESSAGE = re.compile(r"[&_~|{]")
"""A text with none of these has no accelerator, plural forms or quoted apostrophes."""


def as_segments(pairs: Iterable[MemoryPair], locales: Locales) -> Iterator[MemoryPair]:
    """Yield the pairs without their accelerators, and leave out those with an empty side."""
    filled = (pair for pair in pairs if pair.source.strip() and pair.translation.strip())
    first = list(islice(filled, SAMPLED_PAIRS))
    reader = MessageReader((pair.source for pair in first), locales)
    for pair in chain(first, filled):
        if _SIGN_OF_MESSAGE.search(pair.source):
            yield from reader.segment_pairs(pair, Placeholders())
        else:
            yield pair
