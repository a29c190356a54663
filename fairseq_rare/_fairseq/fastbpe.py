"""fastBPE's codes, applied by subword-nmt: the same tokens, with nothing to compile."""

from __future__ import annotations

from pathlib import Path

from .._engines.subwords import join_bpe, open_bpe


class FastBPE:
    """This takes the place of fairseq's `--bpe fastbpe`."""

    def __init__(self, codes: Path) -> None:
        self._bpe = open_bpe(codes)

    def encode(self, text: str) -> str:
        return str(self._bpe.segment(text))

    def decode(self, text: str) -> str:
        return join_bpe(text)
