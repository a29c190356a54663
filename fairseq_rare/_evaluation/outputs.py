"""A system's translations: one on each line, or as `fairseq-generate` prints them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .._errors import RareError
from .._files.lines import read_lines, unequal_lengths
from .._rare.subwords import SENTENCEPIECE, SUBWORD_NMT, group, is_segmented

_PRINTED = re.compile(r"([SHD])-([0-9]{1,12})\t(.*)", re.DOTALL)
_RECORD = re.compile(r'\{"version": [0-9]+, "id": ')


@dataclass(frozen=True)
class SystemOutput:
    translations: list[list[str]]
    """In whole words, and in the order of the input. Of an n-best list, the first."""
    sources: dict[int, str]
    """By its number, each input sentence that fairseq printed beside its translation."""


def read_output(path: Path, count: int, source: object) -> SystemOutput:
    """`source` names the text that was translated, which has `count` sentences."""
    lines = list(read_lines(path))
    if lines and _RECORD.match(lines[0]):
        raise RareError(f"{path}: holds records; give the translations, and keep this beside them")
    printed: dict[str, dict[int, str]] = {letter: {} for letter in "SHD"}
    for match in filter(None, map(_PRINTED.fullmatch, lines)):
        text = match[3] if match[1] == "S" else match[3].partition("\t")[2]  # after the score
        printed[match[1]].setdefault(int(match[2]), text)
    # H- lines are the model's own tokens. With --tokenizer, D- lines are detokenised.
    letter = "H" if printed["H"] else "D"
    if printed[letter]:
        odd = printed[letter].keys() ^ range(count)
        if odd:
            raise RareError(
                f"{path}: does not match the {count:,} sentences of {source}, first at "
                f"{letter}-{min(odd)}; give the whole output for that text"
            )
        lines = [printed[letter][number] for number in range(count)]
    if len(lines) != count:
        raise unequal_lengths(source, count, path, len(lines))
    return SystemOutput(whole_words([line.split() for line in lines]), printed["S"])


def read_translations(path: Path, count: int, source: object) -> list[str]:
    return [" ".join(words) for words in read_output(path, count, source).translations]


def whole_words(sentences: Sequence[Sequence[str]]) -> list[list[str]]:
    """Join the subwords of a text that has their marks."""
    scheme = None
    if 2 * sum(is_segmented(s, SENTENCEPIECE) for s in sentences) > sum(map(bool, sentences)):
        scheme = SENTENCEPIECE
    elif any(is_segmented([t for t in s if t.strip("@")], SUBWORD_NMT) for s in sentences):
        scheme = SUBWORD_NMT
    return [group(tokens, scheme)[0] for tokens in sentences]
