"""fastBPE's codes, applied by subword-nmt: the same tokens, with nothing to compile."""

from __future__ import annotations

import io
from pathlib import Path

from subword_nmt.apply_bpe import BPE

from .._errors import error_at
from .._files.lines import read_lines


class FastBPE:
    """In place of fairseq's `--bpe fastbpe`."""

    def __init__(self, codes: Path) -> None:
        # fastBPE joins </w> to a word's last letter as version 0.2 does, and adds a count.
        merges = ["#version: 0.2"]
        for number, line in enumerate(read_lines(codes), 1):
            fields = line.strip(" \r").split(" ")
            if len(fields) != 3:
                raise error_at(codes, number, "is not two tokens and a count; copy the file again")
            merges.append(" ".join(fields[:2]))
        self._bpe = BPE(io.StringIO("\n".join(merges)))

    def encode(self, text: str) -> str:
        return str(self._bpe.segment(text))

    def decode(self, text: str) -> str:
        return f"{text} ".replace("@@ ", "").rstrip()
