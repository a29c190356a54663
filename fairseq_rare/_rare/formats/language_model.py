"""ARPA and kenlm binary models, queried through kenlm."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import dropwhile, islice, takewhile
from pathlib import Path
from typing import Any

from ..._errors import RareError
from ..._files.lines import read_blocks
from .kenlm_binary import vocabulary_size

_IMPOSSIBLE = -99
"""The log10 that ARPA files give for a probability of 0. kenlm gives -100 to a missing <unk>."""


def copy_model(given: Path, copy: Path) -> None:
    """Take over a user's model, once kenlm has shown that it can load it."""
    with open(copy, "wb") as stream:
        stream.writelines(read_blocks(given))
    if unigrams := _unigrams(copy):
        # IRSTLM leaves out </s> if the text has no sentence marks, and kenlm refuses that. SRILM
        # leaves out <unk> by default. A unigram is as likely after every word, so it favours none.
        needed = {b"</s>": -1.0, b"<unk>": _rarest(unigrams)}
        if missing := {word: value for word, value in needed.items() if word not in unigrams}:
            _add_unigrams(copy, missing)
    _open(copy, given)


def _unigrams(path: Path) -> dict[bytes, float]:
    """An ARPA file's words with their log10 probabilities. Of any other file, none."""
    with open(path, "rb") as stream:
        if vocabulary_size(path) or not re.search(rb"(?m)^\\data\\", stream.read(1 << 16)):
            return {}
        stream.seek(0)
        after = islice(dropwhile(lambda line: not line.startswith(b"\\1-grams:"), stream), 1, None)
        rows = map(bytes.split, takewhile(lambda line: not line.startswith(b"\\"), after))
        try:
            return {row[1].replace(b"<UNK>", b"<unk>"): float(row[0]) for row in rows if row}
        except (ValueError, IndexError):
            return {}  # kenlm will say what is wrong


def _rarest(unigrams: dict[bytes, float]) -> float:
    return min((value for value in unigrams.values() if value > _IMPOSSIBLE), default=-1.0)


def _add_unigrams(path: Path, unigrams: dict[bytes, float]) -> None:
    longer = path.with_suffix(".longer")
    with open(path, "rb") as lines, open(longer, "wb") as stream:
        for line in lines:
            if count := re.fullmatch(rb"ngram\s+1=\s*([0-9]{1,12})\s*", line):
                line = b"ngram 1=%d\n" % (int(count[1]) + len(unigrams))
            stream.write(line)
            if line.startswith(b"\\1-grams:"):
                stream.writelines(b"%f\t%s\n" % (value, word) for word, value in unigrams.items())
                stream.writelines(lines)
    longer.replace(path)


def _open(path: Path, name: Path | None = None) -> Any:
    """`name` is the file to blame, if `path` is a copy of it."""
    import kenlm

    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    try:
        return kenlm.Model(str(path), config)
    except (OSError, UnicodeDecodeError) as error:
        reason = " ".join(str(error).split())[-160:]
        raise RareError(
            f"{name or path}: kenlm cannot load it (… {reason}); give an ARPA or kenlm binary model"
        ) from None


class KenLm:
    """Loads when it is first asked, since most methods never ask."""

    def __init__(self, locate: Callable[[], Path]) -> None:
        self._locate = locate

    @cached_property
    def _model(self) -> Any:
        return _open(self._locate())

    @cached_property
    def _unknown_bonus(self) -> float:
        """For a model that holds new words impossible: what makes one as likely as its rarest."""
        given: float = self._model.score("<unk>", False, False)
        if given > _IMPOSSIBLE:
            return 0.0
        # A binary file does not list its words. In a text of ten tokens for each distinct word,
        # this is the probability of a word seen once.
        size = vocabulary_size(self._locate())
        return (-math.log10(10 * size) if size else _rarest(_unigrams(self._locate()))) - given

    def score(self, history: Sequence[str], words: Sequence[str], end: bool = False) -> float:
        model = self._model
        start = len(history) < model.order - 1
        context = " ".join(history[1 - model.order :])
        whole: float = model.score(f"{context} {' '.join(words)}", start, end)
        if self._unknown_bonus:
            whole += self._unknown_bonus * sum(word not in model for word in words)
        return whole - float(model.score(context, start, False))
