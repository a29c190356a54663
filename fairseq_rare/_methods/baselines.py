"""The systems that the paper compares itself with (§4.3, §4.4)."""

from __future__ import annotations

from collections.abc import Sequence

from .._resources.corpus import Pair
from .base import Method
from .restoring.draft import Draft
from .swaps import ReplacedPair, ReplaceStatus


class Unk(Method):
    """No replacement. Restoration looks up the word that each `<unk>` attends to."""

    name = "unk"
    substitutes_in_training = False

    def replace_pair(self, pair: Pair) -> ReplacedPair:
        source = [self.source.seen_as(word) for word in pair.source]
        target = [self.target.seen_as(word) for word in pair.target]
        return ReplacedPair(
            Pair(source, target, pair.links),
            [ReplaceStatus.LEFT for word in pair.source if word not in self.source.known],
            [ReplaceStatus.LEFT for word in pair.target if word not in self.target.known],
        )

    def _restore_rare(self, draft: Draft) -> None:
        self._look_up_unknown(draft)


_OFFSETS = {f"<unk:{k}>": k for k in range(-7, 8)}
_NULL = "<unk:null>"


class PosUnk(Method):
    """Luong et al. 2015: a rare target word j that is linked to source word i becomes unk-(i−j)."""

    name = "posunk"

    @property
    def symbols(self) -> Sequence[str]:
        return (*_OFFSETS, _NULL)

    def replace_pair(self, pair: Pair) -> ReplacedPair:
        target = list(pair.target)
        statuses = []
        for j, word in enumerate(pair.target):
            if word not in self.target.known:
                sources = self.lexicon.backward.translations(word)
                linked = [i for i, other in pair.links if other == j]
                i = max(linked, key=lambda i: sources.get(pair.source[i], 0.0), default=None)
                symbol = _NULL if i is None else f"<unk:{i - j}>"
                target[j] = symbol if symbol in _OFFSETS else _NULL
                statuses.append(
                    ReplaceStatus.POSITION if symbol in _OFFSETS else ReplaceStatus.LEFT
                )
        return ReplacedPair(
            Pair([self.source.seen_as(word) for word in pair.source], target, pair.links),
            [ReplaceStatus.LEFT for word in pair.source if word not in self.source.known],
            statuses,
        )

    def _restore_rare(self, draft: Draft) -> None:
        last = len(draft.replacement.words) - 1
        for j in draft.open_slots():
            word = draft.words[j]
            if word in _OFFSETS:
                self._look_up(draft, j, min(max(j + _OFFSETS[word], 0), last))
            elif word == _NULL and self.options.lookup:
                self._look_up(draft, j, draft.attended[j])
            elif word == _NULL:
                draft.put(j, [])
