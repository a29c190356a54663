"""Whole words around a model's own segmentation."""

from __future__ import annotations

from collections.abc import Container, Sequence

SUBWORD_NMT = "subword_nmt"
SENTENCEPIECE = "sentencepiece"
SCHEMES = (SENTENCEPIECE, SUBWORD_NMT)

_GOES_ON = "@@"
_STARTS = "▁"
_LONGEST_PIECE = 32


def group(tokens: Sequence[str], scheme: str | None) -> tuple[list[str], list[range]]:
    """The words that `tokens` spell, and the tokens of each. No scheme means whole words."""
    if scheme is None:
        return list(tokens), [range(i, i + 1) for i in range(len(tokens))]
    words: list[str] = []
    spans: list[range] = []
    for i, token in enumerate(tokens):
        if scheme == SUBWORD_NMT:
            text, starts = token.removesuffix(_GOES_ON), not tokens[i - 1].endswith(_GOES_ON)
        else:
            text, starts = token.removeprefix(_STARTS), token.startswith(_STARTS)
        if not words or (starts and words[-1]):
            words.append(text)
            spans.append(range(i, i + 1))
        else:
            words[-1] += text
            spans[-1] = range(spans[-1].start, i + 1)
    if words and not words[-1]:  # a bare marker ends the line, and fairseq prints nothing for it
        del words[-1], spans[-1]
        spans[-1:] = [range(span.start, len(tokens)) for span in spans[-1:]]
    return words, spans


def split_into(word: str, pieces: Container[str], scheme: str) -> list[str]:
    """The longest `pieces` that spell `word`, from the left. An unknown character stands alone."""
    rest = _STARTS + word if scheme == SENTENCEPIECE else word
    found = []
    while rest:
        for size in range(min(len(rest), _LONGEST_PIECE), 0, -1):
            piece = rest[:size] + _GOES_ON * (scheme == SUBWORD_NMT and size < len(rest))
            if piece in pieces:
                break
        found.append(piece)
        rest = rest[size:]
    return found


def scheme_of(symbols: Sequence[str]) -> str | None:
    """The scheme whose marks a good part of `symbols` carry, if any."""
    enough = max(len(symbols) // 20, 1)
    if sum(len(s) > 2 and s.endswith(_GOES_ON) for s in symbols) > enough:
        return SUBWORD_NMT
    return SENTENCEPIECE if sum(s.startswith(_STARTS) for s in symbols) > enough else None


def is_segmented(tokens: Sequence[str], scheme: str) -> bool:
    if scheme == SUBWORD_NMT:
        return any(token.endswith(_GOES_ON) for token in tokens)
    return any(token.startswith(_STARTS) for token in tokens)
