"""`zero`'s training pairs, in which every rare word on both sides is replaced.

As in the paper, `i` counts the source words and `j` the target words.
"""

from __future__ import annotations

from collections.abc import Sequence

from ...._languages.grammar import article_for, capitalised
from ...._text.kinds import Kind
from ...resources.corpus import Pair
from ...resources.lexicon import linked_run
from ..blanks import blank_for
from ..replacing.substitutes import UsedSubstitutes
from ..swaps import ReplacedPair, ReplaceStatus, Swap
from ..zero import Zero

_REMOVED = ""
"""This takes the place of a target word that is gone, so that the links stay right for now."""


def replace_every_word(zero: Zero, pair: Pair) -> ReplacedPair:
    """Give each rare source word a substitute, and make a blank of each other rare target word."""
    rewriter = _PairRewriter(zero, pair)
    source_statuses = []
    for i, word in enumerate(pair.source):
        if word not in zero.source.known:
            source_statuses.append(rewriter.replace_source_word(i))
    target_statuses = []
    for j, word in enumerate(pair.target):
        if word not in zero.target.known:
            target_statuses.append(rewriter.replace_target_word(j))
    return ReplacedPair(rewriter.result(), source_statuses, target_statuses)


class _PairRewriter:
    """One training pair while it is being replaced. Each word keeps its position to the end."""

    def __init__(self, zero: Zero, pair: Pair) -> None:
        self._zero = zero
        self._pair = pair
        self._used = UsedSubstitutes(pair.source, (), zero.resources)
        self._source = [[word] for word in pair.source]
        """This holds what the model reads for each source word, which may be several parts."""
        self._target = list(pair.target)
        self._replaced_targets: set[int] = set()
        """These target words have given way to the translation of a substitute."""

    def replace_source_word(self, i: int) -> ReplaceStatus:
        """Replace a rare source word, and the target words that it stands for."""
        zero, word = self._zero, self._pair.source[i]
        readings = zero.readings(word)
        if len(readings) != 1 or readings[0].word in zero.source.known:
            # The word is split, is a form of a known word, or is left to a subword model.
            swaps = zero.swaps_for(word, self._used)
            self._source[i] = [swap.substitute for swap in swaps]
            return swaps[0].status
        targets = [j for j in self._targets_of(i) if j not in self._replaced_targets]
        translation = " ".join(self._pair.target[j] for j in targets)
        swap = zero.substitute(readings[0], translation, self._used)
        self._source[i] = [swap.substitute]
        if targets and swap.status is ReplaceStatus.SUBSTITUTED:
            self._write_translation(swap, targets)
        return swap.status

    def replace_target_word(self, j: int) -> ReplaceStatus:
        """Replace a rare target word, once all the source words have been replaced."""
        if j in self._replaced_targets:
            return ReplaceStatus.SUBSTITUTED
        word = self._pair.target[j]
        if self._zero.blanks:
            self._target[j] = blank_for(word, self._zero.blanks)
            return ReplaceStatus.BLANK
        self._target[j] = self._zero.target.seen_as(word)
        return ReplaceStatus.LEFT

    def _targets_of(self, i: int) -> Sequence[int]:
        """Return the target words that source word `i` stands for. A copy outweighs any link."""
        pair, lexicon = self._pair, self._zero.lexicon
        copies = []
        for j, word in enumerate(pair.target):
            if word == pair.source[i] and j not in self._replaced_targets:
                copies.append(j)
        for j in copies:
            if (i, j) in pair.links:
                return [j]
        if copies:
            return copies[:1]
        run = linked_run(pair, i, lexicon.forward, lexicon.backward)
        if len(run) > self._zero.parts.longest_phrase:
            return []
        return run

    def _write_translation(self, swap: Swap, targets: list[int]) -> None:
        """Put the substitute's translation in place of `targets`, with its capital and article."""
        side = self._zero.target
        first = targets[0]
        word = self._zero.substitutes.translation(swap.substitute)
        needs_capital = swap.kind is Kind.WORD and self._target[first].istitle()
        if needs_capital and capitalised(word) in side.known:
            word = capitalised(word)
        self._target[first] = word
        for j in targets[1:]:
            self._target[j] = _REMOVED
        self._replaced_targets.update(targets)
        if first > 0 and self._target[first - 1] in side.known:
            article = article_for(self._target[first - 1], word, first == 1, side.style.lang)
            if article in side.known:
                self._target[first - 1] = article

    def result(self) -> Pair:
        """Close the gaps, and move each link to the part of a compound that it belongs to."""
        source: list[str] = []
        new_i = []
        for parts in self._source:
            new_i.append(len(source))
            source += parts
        target: list[str] = []
        new_j = {}
        for j, word in enumerate(self._target):
            if word != _REMOVED:
                new_j[j] = len(target)
                target.append(word)
        links = []
        for i, j in self._pair.links:
            if j in new_j:
                for part in self._likeliest_parts(self._source[i], self._target[j]):
                    links.append((new_i[i] + part, new_j[j]))
        return Pair(source, target, links)

    def _likeliest_parts(self, parts: list[str], target_word: str) -> list[int]:
        """Return the indices of the parts that the target word translates best."""
        if len(parts) == 1:
            return [0]
        forward = self._zero.lexicon.forward
        probabilities = [forward.probability(part, target_word) for part in parts]
        best = max(probabilities)
        return [index for index, probability in enumerate(probabilities) if probability == best]
