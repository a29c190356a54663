"""Cut text into the subwords that a model's vocabulary really has."""

from __future__ import annotations

import io
from collections.abc import Collection, Container, Iterable
from pathlib import Path
from typing import Any

from .._errors import RareError, error_at
from .._files.lines import read_lines
from .._text.kinds import UNK

Tokens = list[str]

BPE_MARK = "@@"
"""subword-nmt and fastBPE put this at the end of each token that does not end its word."""
_MAX_TOKEN_CHARACTERS = 32
"""No longer token is looked for. sentencepiece makes none of over 16 characters by default."""
_MIN_SHARE_KNOWN = 1 / 2
"""A model knows at least this share of its own tokenizer's pieces, and less of another's."""


def fit_to_vocabulary(tokens: Iterable[str], vocabulary: Container[str], mark: str = "") -> Tokens:
    """Spell each token that the vocabulary lacks in smaller ones, or else make it `<unk>`.

    A vocabulary that was counted from a corpus lacks some of its tokenizer's pieces: M2M-100 has
    no `▁perhaps`. `mark` is what ends a token within a word, and is empty for sentencepiece.
    """
    fitted = []
    for token in tokens:
        if token in vocabulary:
            fitted.append(token)
        else:
            fitted.extend(_respell(token, vocabulary, mark))
    return fitted


def _respell(token: str, vocabulary: Container[str], mark: str) -> Tokens:
    """Find the fewest tokens of the vocabulary that spell `token`."""
    text = token.removesuffix(mark)
    last_mark = token[len(text) :]
    # This maps a length to the shortest spelling of that much of the text.
    spellings: dict[int, Tokens] = {0: []}
    for start in range(len(text)):
        if start not in spellings:
            continue
        for end in range(start + 1, min(start + _MAX_TOKEN_CHARACTERS, len(text)) + 1):
            part = text[start:end] + (last_mark if end == len(text) else mark)
            is_shorter = end not in spellings or len(spellings[start]) + 1 <= len(spellings[end])
            if part in vocabulary and is_shorter:
                spellings[end] = [*spellings[start], part]
    return spellings.get(len(text)) or [UNK]


def belong_together(pieces: Collection[str], vocabulary: Collection[str]) -> bool:
    """Tell whether a tokenizer with these `pieces` can be the one that made `vocabulary`."""
    known = sum(piece in vocabulary for piece in pieces)
    return known >= _MIN_SHARE_KNOWN * min(len(pieces), len(vocabulary))


def open_bpe(codes: Path) -> Any:
    """Open the codes of subword-nmt or of fastBPE, as a `BPE` object of subword-nmt's."""
    from subword_nmt.apply_bpe import BPE

    lines = [line.strip(" \r") for line in read_lines(codes)]
    while lines and not lines[-1]:
        lines.pop()
    if not lines:
        raise RareError(f"{codes}: is empty; copy the file again")
    has_counts = lines[0].count(" ") == 2
    merges = []
    if has_counts:
        # fastBPE joins </w> to a word's last letter, as version 0.2 of subword-nmt does.
        merges.append("#version: 0.2")
    for number, line in enumerate(lines, 1):
        fields = line.split(" ")
        if has_counts and len(fields) != 3:
            raise error_at(codes, number, "is not two tokens and a count; copy the file again")
        if not has_counts and len(fields) != 2:
            raise error_at(codes, number, "is not two tokens; copy the file again")
        merges.append(" ".join(fields[:2]))
    return BPE(io.StringIO("\n".join(merges)))


def join_bpe(text: str) -> str:
    """Put the words of a text together again from its BPE tokens."""
    return f"{text} ".replace(f"{BPE_MARK} ", "").rstrip()


def moses_splits_hyphens(vocabulary: Container[str]) -> bool:
    """Tell from a model's vocabulary whether Moses split its training text at hyphens."""
    return "@-@" in vocabulary


def moses_escapes(vocabulary: Container[str]) -> bool:
    """Tell from a model's vocabulary whether Moses escaped the quotes in its training text."""
    return any(entity in vocabulary for entity in ("&quot;", "&apos;", "&amp;"))
