"""ARPA and kenlm binary models, queried through kenlm."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any

from .._errors import RareError
from .lines import open_bytes, read_blocks


def copy_model(given: Path, copy: Path) -> None:
    """Take over a user's model, once kenlm has shown that it can load it."""
    with open(copy, "wb") as stream:
        stream.writelines(read_blocks(given))
    if _lacks_sentence_end(copy):
        _add_sentence_end(given, copy)
    _open(copy, given)


def _lacks_sentence_end(path: Path) -> bool:
    """IRSTLM writes such ARPA files from text without sentence marks, and kenlm refuses them."""
    with open(path, "rb") as lines:
        if not re.search(rb"^\\data\\", lines.read(4096), re.MULTILINE):
            return False
        lines.seek(0)
        unigrams = takewhile(lambda line: not line.startswith(b"\\2-grams:"), lines)
        return not any(line.split()[1:2] == [b"</s>"] for line in unigrams)


def _add_sentence_end(given: Path, copy: Path) -> None:
    """Its probability is the same after every word, so it favours none."""
    with open_bytes(given) as lines, open(copy, "wb") as stream:
        for line in lines:
            if count := re.fullmatch(rb"ngram\s+1=\s*([0-9]{1,12})\s*", line):
                line = b"ngram 1=%d\n" % (int(count[1]) + 1)
            stream.write(line)
            if line.startswith(b"\\1-grams:"):
                stream.write(b"-1\t</s>\n")
                stream.writelines(lines)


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

    def score(self, history: Sequence[str], words: Sequence[str], end: bool = False) -> float:
        model = self._model
        start = len(history) < model.order - 1
        context = " ".join(history[1 - model.order :])
        whole: float = model.score(f"{context} {' '.join(words)}", start, end)
        return whole - float(model.score(context, start, False))
