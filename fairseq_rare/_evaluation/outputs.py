"""Read a system's translations: one on each line, or as `fairseq-generate` prints them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .._errors import RareError
from .._files.lines import read_lines, unequal_lengths
from .._rare.subwords import SENTENCEPIECE, SUBWORD_NMT, group, is_segmented

_PRINTED_LINE = re.compile(r"([SHD])-([0-9]{1,12})\t(.*)", re.DOTALL)
_START_OF_RECORD = re.compile(r'\{"version": [0-9]+, "id": ')


@dataclass(frozen=True)
class SystemOutput:
    translations: list[list[str]]
    """They are whole words, in the order of the input. Of an n-best list, the first counts."""
    sources: dict[int, str]
    """These are the input sentences that fairseq printed, each under its number."""


def read_output(path: Path, count: int, source: object) -> SystemOutput:
    """Read tokenised translations of the `count` sentences of the text that `source` names."""
    lines, sources = _read(path, count, source, letters="HD")
    return SystemOutput(whole_words([line.split() for line in lines]), sources)


def read_translations(path: Path, count: int, source: object) -> list[str]:
    """Read as `read_output` does, and return each translation as one line."""
    return [" ".join(words) for words in read_output(path, count, source).translations]


def read_raw_translations(path: Path, count: int, source: object) -> list[str]:
    """Read translations that are raw text, and leave them letter for letter as they are."""
    lines, _ = _read(path, count, source, letters="DH")
    return lines


def _read(path: Path, count: int, source: object, letters: str) -> tuple[list[str], dict[int, str]]:
    """Return the translations, and any source sentences that fairseq printed.

    `letters` says which of fairseq's lines to prefer. `H-` lines hold the model's own tokens, and
    `D-` lines are detokenised under --tokenizer.
    """
    lines = list(read_lines(path))
    if lines and _START_OF_RECORD.match(lines[0]):
        raise RareError(f"{path}: holds records; give the translations, and keep this beside them")
    printed = _printed_by_fairseq(lines)
    for letter in letters:
        if not printed[letter]:
            continue
        unmatched = printed[letter].keys() ^ range(count)
        if unmatched:
            raise RareError(
                f"{path}: does not match the {count:,} sentences of {source}, first at "
                f"{letter}-{min(unmatched)}; give the whole output for that text"
            )
        return [printed[letter][number] for number in range(count)], printed["S"]
    if len(lines) != count:
        raise unequal_lengths(source, count, path, len(lines))
    return lines, printed["S"]


def _printed_by_fairseq(lines: list[str]) -> dict[str, dict[int, str]]:
    """Return the text of the first `S-`, `H-` and `D-` line of each number."""
    printed: dict[str, dict[int, str]] = {"S": {}, "H": {}, "D": {}}
    for line in lines:
        match = _PRINTED_LINE.fullmatch(line)
        if match is None:
            continue
        letter, number, text = match.groups()
        if letter != "S":
            _score, _, text = text.partition("\t")
        printed[letter].setdefault(int(number), text)
    return printed


def whole_words(sentences: Sequence[Sequence[str]]) -> list[list[str]]:
    """Join the subwords of a text that has their marks."""
    scheme = _subword_scheme(sentences)
    return [group(tokens, scheme)[0] for tokens in sentences]


def _subword_scheme(sentences: Sequence[Sequence[str]]) -> str | None:
    """sentencepiece marks nearly every sentence, and subword-nmt only those with a cut word."""
    not_empty = [tokens for tokens in sentences if tokens]
    marked = [tokens for tokens in not_empty if is_segmented(tokens, SENTENCEPIECE)]
    if 2 * len(marked) > len(not_empty):
        return SENTENCEPIECE
    for tokens in not_empty:
        # A token of nothing but @ is the text's own, and no mark.
        if is_segmented([token for token in tokens if token.strip("@")], SUBWORD_NMT):
            return SUBWORD_NMT
    return None
