"""A system's translations: one on each line, or as `fairseq-generate` prints them."""

from __future__ import annotations

import re
from pathlib import Path

from .._errors import RareError
from .lines import read_lines, unequal_lengths

_PRINTED = re.compile(r"D-([0-9]{1,12})\t[^\t]*\t?(.*)", re.DOTALL)


def read_translations(path: Path, count: int, source: object) -> list[str]:
    """`count` translations of `source`, in its order. Of an n-best list, the first."""
    lines = list(read_lines(path))
    printed: dict[int, str] = {}
    for match in filter(None, map(_PRINTED.fullmatch, lines)):
        printed.setdefault(int(match[1]), match[2])
    if printed:
        odd = printed.keys() ^ range(count)
        if odd:
            raise RareError(
                f"{path}: does not match the {count:,} sentences of {source}, first at "
                f"D-{min(odd)}; give the whole output for that text"
            )
        lines = [printed[number] for number in range(count)]
    if len(lines) != count:
        raise unequal_lengths(source, count, path, len(lines))
    return [" ".join(line.split()) for line in lines]
