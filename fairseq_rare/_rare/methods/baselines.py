"""The systems that the paper compares itself with (§4.3, §4.4)."""

from __future__ import annotations

from collections.abc import Sequence

from .base import Method
from .restoring.draft import Draft


class Unk(Method):
    """No replacement. Restoration looks up the word that each `<unk>` attends to."""

    name = "unk"
    substitutes_in_training = False

    def _restore_rare(self, draft: Draft) -> None:
        self._look_up_unknown(draft)


OFFSETS = {f"<unk:{k}>": k for k in range(-7, 8)}
NULL = "<unk:null>"


class PosUnk(Method):
    """Luong et al. 2015: a rare target word j that is linked to source word i becomes unk-(i−j)."""

    name = "posunk"

    @property
    def symbols(self) -> Sequence[str]:
        return (*OFFSETS, NULL)

    def _restore_rare(self, draft: Draft) -> None:
        last = len(draft.replacement.words) - 1
        for j in draft.open_slots():
            word = draft.words[j]
            if word in OFFSETS:
                self._look_up(draft, j, min(max(j + OFFSETS[word], 0), last))
            elif word == NULL and self.options.lookup:
                self._look_up(draft, j, draft.attended[j])
            elif word == NULL:
                draft.put(j, [])
