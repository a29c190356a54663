"""The systems that the paper compares itself with (§4.3, §4.4)."""

from __future__ import annotations

from collections.abc import Sequence

from .base import Method
from .restoring.draft import Draft

MAX_OFFSET = 7
"""`posunk` has a symbol for a link that spans up to this many positions, in either direction."""
OFFSETS = {f"<unk:{offset}>": offset for offset in range(-MAX_OFFSET, MAX_OFFSET + 1)}
NULL = "<unk:null>"
"""`posunk` writes this symbol for a rare word that has no link, or a longer one."""


class Unk(Method):
    """Nothing is replaced. Restoration looks up the source word that each `<unk>` attends to."""

    name = "unk"
    substitutes_in_training = False

    def _restore_rare(self, draft: Draft) -> None:
        self._look_up_unknown(draft)


class PosUnk(Method):
    """A rare target word j that is linked to source word i becomes `<unk:i−j>` (Luong et al. 2015).

    Restoration looks up the source word that the symbol points to.
    """

    name = "posunk"

    @property
    def symbols(self) -> Sequence[str]:
        return (*OFFSETS, NULL)

    def _restore_rare(self, draft: Draft) -> None:
        last_position = len(draft.replacement.words) - 1
        for slot in draft.open_slots():
            word = draft.words[slot]
            if word in OFFSETS:
                position = min(max(slot + OFFSETS[word], 0), last_position)
                self._look_up(draft, slot, position)
            elif word == NULL and self.options.lookup:
                self._look_up(draft, slot, draft.attended[slot])
            elif word == NULL:
                draft.put(slot, [])
