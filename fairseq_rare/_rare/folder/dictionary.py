"""fairseq's `dict.LANG.txt`, without fairseq."""

from __future__ import annotations

from pathlib import Path

from ..._errors import RareError, error_at
from ..._files.lines import read_lines
from ..._text.kinds import SPECIALS
from .manifest import fingerprint

Entries = list[tuple[str, int]]
"""A dictionary lists the symbols after fairseq's own four, in id order, with their counts."""

_OVERWRITE = " #fairseq:overwrite"
_SIZE_MULTIPLE = 8
_MAX_COUNT_DIGITS = 30


def read_dictionary(path: Path) -> Entries:
    entries: Entries = []
    seen = set(SPECIALS)
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        symbol, _, count = line.rstrip().removesuffix(_OVERWRITE).rpartition(" ")
        is_count = count.isascii() and count.isdigit() and len(count) <= _MAX_COUNT_DIGITS
        if not symbol or not is_count:
            raise error_at(path, number, "is not `SYMBOL COUNT`; give a fairseq dictionary")
        if symbol in seen and not line.rstrip().endswith(_OVERWRITE):
            raise error_at(path, number, f"{symbol!r} comes twice; give the model's own dictionary")
        seen.add(symbol)
        entries.append((symbol, int(count)))
    if not entries:
        raise RareError(f"{path}: is empty; give a fairseq dictionary")
    return entries


def dictionary_text(entries: Entries) -> str:
    seen = set(SPECIALS)
    lines = []
    for symbol, count in entries:
        line = f"{symbol} {count}"
        if symbol in seen:
            line += _OVERWRITE
        lines.append(line + "\n")
        seen.add(symbol)
    return "".join(lines)


def padded(entries: Entries) -> Entries:
    """Fill a dictionary up with made-up words, as `fairseq-preprocess` does."""
    missing = -(len(entries) + len(SPECIALS)) % _SIZE_MULTIPLE
    return entries + [(f"madeupword{number:04d}", 0) for number in range(missing)]


def vocabulary_fingerprint(entries: Entries) -> str:
    return fingerprint([symbol for symbol, _ in entries])
