"""Before any try: take a segment's translation from the memory, if that has a match."""

from __future__ import annotations

from .result import Piece, Result
from .segments import Segment, Sentence
from .translation import Input


def reuse_from_memory(given: Input, method: str) -> Result | None:
    """Return the result that the input's memory gives, or None if the engine is needed."""
    if given.memory is None:
        return None
    from .._memory.matches import find_reuse

    source = given.text
    reuse = find_reuse(given.memory, source, given.context, given.glossary, given.placeholders)
    if reuse is None:
        return None
    sentence = Sentence(0, source)
    piece = Piece(sentence, None, reuse.text, range(len(reuse.text)))
    pair = reuse.pair
    match = {
        "source": pair.source,
        "translation": pair.translation,
        "origin": pair.origin,
        "exact": reuse.is_exact,
    }
    segment = Segment(source, source, [sentence])
    return Result(segment, reuse.text, [piece], reuse.placed, reuse.faults, method, match)
