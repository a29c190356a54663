"""ARPA and kenlm binary models, queried through kenlm."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from .._errors import RareError


def open_kenlm(path: Path, name: Path | None = None) -> Any:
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
        return open_kenlm(self._locate())

    def score(self, history: Sequence[str], words: Sequence[str], end: bool = False) -> float:
        model = self._model
        start = len(history) < model.order - 1
        context = " ".join(history[1 - model.order :])
        whole: float = model.score(f"{context} {' '.join(words)}", start, end)
        return whole - float(model.score(context, start, False))
