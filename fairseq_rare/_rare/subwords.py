"""Whole words around a model's own segmentation."""

from __future__ import annotations

from collections.abc import Container, Sequence

SUBWORD_NMT = "subword_nmt"
SENTENCEPIECE = "sentencepiece"
SCHEMES = (SENTENCEPIECE, SUBWORD_NMT)

_GOES_ON = "@@"
"""subword-nmt ends a piece with this if the word goes on."""
_STARTS = "▁"
"""SentencePiece starts a word's first piece with this."""
_MAX_PIECE_LETTERS = 32
_SYMBOLS_FOR_ONE_MARK = 20
"""A dictionary holds pieces if more than one symbol in this many has a scheme's mark."""


def group(tokens: Sequence[str], scheme: str | None) -> tuple[list[str], list[range]]:
    """Return the words that `tokens` spell, and the tokens of each. No scheme means whole words."""
    if scheme is None:
        return list(tokens), [range(i, i + 1) for i in range(len(tokens))]
    words: list[str] = []
    spans: list[range] = []
    for i, token in enumerate(tokens):
        if scheme == SUBWORD_NMT:
            text = token.removesuffix(_GOES_ON)
            starts_word = not tokens[i - 1].endswith(_GOES_ON)
        else:
            text = token.removeprefix(_STARTS)
            starts_word = token.startswith(_STARTS)
        if not words or (starts_word and words[-1]):
            words.append(text)
            spans.append(range(i, i + 1))
        else:
            words[-1] += text
            spans[-1] = range(spans[-1].start, i + 1)
    if words and not words[-1]:
        # A bare mark ends the line. fairseq prints nothing for it, so it joins the word before.
        del words[-1], spans[-1]
        if spans:
            spans[-1] = range(spans[-1].start, len(tokens))
    return words, spans


def split_into(word: str, pieces: Container[str], scheme: str) -> list[str]:
    """Spell `word` in the longest `pieces`, from the left. An unknown character stands alone."""
    rest = word
    if scheme == SENTENCEPIECE:
        rest = _STARTS + word
    found = []
    while rest:
        for size in range(min(len(rest), _MAX_PIECE_LETTERS), 0, -1):
            piece = rest[:size]
            if scheme == SUBWORD_NMT and size < len(rest):
                piece += _GOES_ON
            if piece in pieces:
                break
        found.append(piece)
        rest = rest[size:]
    return found


def scheme_of(symbols: Sequence[str]) -> str | None:
    """Return the scheme whose marks a good part of `symbols` carry, if there is one."""
    by_chance = max(len(symbols) // _SYMBOLS_FOR_ONE_MARK, 1)
    if sum(symbol != _GOES_ON and symbol.endswith(_GOES_ON) for symbol in symbols) > by_chance:
        return SUBWORD_NMT
    if sum(symbol.startswith(_STARTS) for symbol in symbols) > by_chance:
        return SENTENCEPIECE
    return None


def is_segmented(tokens: Sequence[str], scheme: str) -> bool:
    if scheme == SUBWORD_NMT:
        return any(token.endswith(_GOES_ON) for token in tokens)
    return any(token.startswith(_STARTS) for token in tokens)
