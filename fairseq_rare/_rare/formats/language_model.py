"""ARPA and kenlm binary models, queried through kenlm."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from ..._errors import RareError
from ..._files.lines import read_blocks
from .kenlm_binary import vocabulary_size

_IMPOSSIBLE = -99
"""ARPA files give this log10 for a probability of 0. kenlm gives -100 to a missing <unk>."""
_ONE_IN_TEN = -1.0
"""A word gets this log10 probability if the model offers nothing better to go by."""
_TOKENS_FOR_EACH_WORD = 10
"""A model's text is taken to have had this many tokens for each distinct word."""
_ARPA_START = re.compile(rb"(?m)^\\data\\")
_BYTES_BEFORE_ARPA_START = 1 << 16
_SHOWN_ERROR_CHARACTERS = 160


def copy_model(given: Path, copy: Path) -> None:
    """Take over a user's model, once kenlm has shown that it can load it."""
    with open(copy, "wb") as stream:
        stream.writelines(read_blocks(given))
    if unigrams := _arpa_unigrams(copy):
        # IRSTLM leaves out </s> if the text has no sentence marks, and kenlm refuses that. SRILM
        # leaves out <unk> by default. A unigram is as likely after every word, so it favours none.
        missing = {}
        if b"</s>" not in unigrams:
            missing[b"</s>"] = _ONE_IN_TEN
        if b"<unk>" not in unigrams:
            missing[b"<unk>"] = _rarest(unigrams)
        if missing:
            _add_unigrams(copy, missing)
    _open(copy, given)


def _arpa_unigrams(path: Path) -> dict[bytes, float]:
    """Return an ARPA file's words with their log10 probabilities. Any other file has none."""
    with open(path, "rb") as stream:
        if vocabulary_size(path) or not _ARPA_START.search(stream.read(_BYTES_BEFORE_ARPA_START)):
            return {}
        stream.seek(0)
        for line in stream:
            if line.startswith(b"\\1-grams:"):
                break
        unigrams = {}
        for line in stream:
            if line.startswith(b"\\"):
                break
            if fields := line.split():
                try:
                    unigrams[fields[1].replace(b"<UNK>", b"<unk>")] = float(fields[0])
                except (ValueError, IndexError):
                    return {}  # kenlm will say what is wrong.
    return unigrams


def _rarest(unigrams: dict[bytes, float]) -> float:
    possible = [value for value in unigrams.values() if value > _IMPOSSIBLE]
    return min(possible, default=_ONE_IN_TEN)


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
        reason = " ".join(str(error).split())[-_SHOWN_ERROR_CHARACTERS:]
        raise RareError(
            f"{name or path}: kenlm cannot load it (… {reason}); give an ARPA or kenlm binary model"
        ) from None


class KenLm:
    """A language model that is loaded when it is first asked, since most methods never ask."""

    def __init__(self, locate: Callable[[], Path]) -> None:
        self._locate = locate

    @cached_property
    def _model(self) -> Any:
        return _open(self._locate())

    @cached_property
    def _unknown_bonus(self) -> float:
        """If the model holds new words impossible, this makes one as likely as its rarest."""
        given: float = self._model.score("<unk>", False, False)
        if given > _IMPOSSIBLE:
            return 0.0
        size = vocabulary_size(self._locate())
        if not size:
            return _rarest(_arpa_unigrams(self._locate())) - given
        # A binary file does not list its words, so we take the probability of a word seen once.
        return -math.log10(_TOKENS_FOR_EACH_WORD * size) - given

    def score(self, history: Sequence[str], words: Sequence[str], end: bool = False) -> float:
        model = self._model
        start = len(history) < model.order - 1
        context = " ".join(history[1 - model.order :])
        whole: float = model.score(f"{context} {' '.join(words)}", start, end)
        if self._unknown_bonus:
            whole += self._unknown_bonus * sum(word not in model for word in words)
        return whole - float(model.score(context, start, False))
