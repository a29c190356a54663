"""fairseq's `dict.LANG.txt`, without fairseq."""

from __future__ import annotations

from pathlib import Path

from ..._errors import RareError, error_at
from ..._files.lines import read_lines
from ..._text.kinds import SPECIALS, is_reserved
from ..resources.corpus import Text
from .manifest import fingerprint

_OVERWRITE = " #fairseq:overwrite"
_PADDING = 8


def read_dictionary(path: Path) -> list[tuple[str, int]]:
    """The symbols after fairseq's own four, in the order of their ids, with their counts."""
    entries: list[tuple[str, int]] = []
    seen = set(SPECIALS)
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        symbol, _, count = line.rstrip().removesuffix(_OVERWRITE).rpartition(" ")
        if not symbol or not count.isascii() or not count.isdigit() or len(count) > 30:
            raise error_at(path, number, "is not `SYMBOL COUNT`; give a fairseq dictionary")
        if symbol in seen and not line.rstrip().endswith(_OVERWRITE):
            raise error_at(path, number, f"{symbol!r} comes twice; give the model's own dictionary")
        seen.add(symbol)
        entries.append((symbol, int(count)))
    if not entries:
        raise RareError(f"{path}: is empty; give a fairseq dictionary")
    return entries


def dictionary_text(entries: list[tuple[str, int]]) -> str:
    seen = set(SPECIALS)
    lines = []
    for symbol, count in entries:
        lines.append(f"{symbol} {count}{_OVERWRITE if symbol in seen else ''}\n")
        seen.add(symbol)
    return "".join(lines)


def build_dictionary(text: Text, size: int) -> list[tuple[str, int]]:
    """As `fairseq-preprocess` does: `size` counts the four special symbols; below 1 is no limit."""
    counts: dict[str, int] = {}
    for spelling, count in zip(text.spellings or text.words, text.counts.tolist(), strict=True):
        for token in spelling.split():
            if not is_reserved(token):
                counts[token] = counts.get(token, 0) + count
    entries = sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))
    if size > 0:
        entries = entries[: max(size - len(SPECIALS), 0)]
    padding = -(len(entries) + len(SPECIALS)) % _PADDING
    return entries + [(f"madeupword{i:04d}", 0) for i in range(padding)]


def vocabulary_fingerprint(entries: list[tuple[str, int]]) -> str:
    return fingerprint([symbol for symbol, _ in entries])
