"""A sentence beside its translation, and the phrases whose places in it are known so far.

A *phrase* is a range of the source's tokens, and a *run* is a range of the output's.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from ..._text.kinds import Kind
from ..._text.scripts import UNSPACED
from ..result import Piece
from .prices import with_or_without_sign
from .tokens import Tokens

_SHORT_WORD = regex.compile(rf"[\p{{Ll}}--[{UNSPACED}]]{{1,3}}", regex.V1)
"""Most such words are articles and the like, and mean something else in another language."""


@dataclass(frozen=True)
class Projection:
    """Where a part of the source lies in the output, and whether that is more than a guess."""

    output: range
    sure: bool = True


@dataclass(frozen=True)
class _Anchor:
    """A token of the source, and the token of the output that is known to stand for it."""

    source: int
    output: int


class Alignment:
    """Callers `ask` for phrases, and the search then `settle`s each of them."""

    def __init__(self, piece: Piece, tag_offsets: Collection[int]) -> None:
        """`tag_offsets` are where the segment's tags stood in its untagged text."""
        self.piece = piece
        placed = []
        for each in piece.candidate.placed if piece.candidate else ():
            if each.span.kind is Kind.NUMBER:
                each = with_or_without_sign(each, piece, tag_offsets)
            placed.append(each)
        solid = [each for each in placed if each.span.is_protected or each.span.kind is Kind.NUMBER]
        self.source = Tokens(piece.sentence.text, [each.span.place for each in solid])
        self.output = Tokens(piece.text, [each.output for each in solid])
        self.found: dict[range, Projection] = {}
        self._asked: dict[range, None] = {}
        self._owners: dict[int, list[range]] = defaultdict(list)
        """For each token of the output, these are the phrases that it surely translates."""
        for each in placed:
            run = self.output.over(each.output)
            if each.output and run:
                self.settle(self.source.over(each.span.place), run)

    def ask(self, phrase: range) -> None:
        self._asked[phrase] = None

    def unsettled(self) -> list[range]:
        """Return the phrases that were asked for and have no place yet."""
        return [phrase for phrase in self._asked if phrase not in self.found]

    def settle(self, phrase: range, run: range, sure: bool = True) -> None:
        self.found[phrase] = Projection(run, sure)
        if sure:
            for token in run:
                self._owners[token].append(phrase)

    def is_free(self, phrase: range, token: int) -> bool:
        """Tell whether an output token is not known to translate words outside the phrase."""
        owners = self._owners.get(token, ())
        return all(owner.start < phrase.stop and phrase.start < owner.stop for owner in owners)

    def match(self, phrase: range, keys: Sequence[str]) -> range | None:
        """Return the run with these keys, if it occurs as often as the phrase. They go in order."""
        like_phrases = self.source.find(self.source.keys_of(phrase))
        runs = self.output.find(keys)
        if len(like_phrases) != len(runs):
            return None
        run = runs[bisect_left(like_phrases, phrase.start, key=lambda each: each.start)]
        if all(self.is_free(phrase, token) for token in run):
            return run
        return None

    def copy_of(self, phrase: range) -> range | None:
        """Return the run that copies the phrase, as a translation does a name."""
        if _SHORT_WORD.fullmatch(self.source.spelling(phrase)):
            return None
        return self.match(phrase, self.source.keys_of(phrase))

    def has_extra_word(self, phrase: range, run: range) -> bool:
        """Tell whether the run may start with an article that the phrase lacks, as in *le chat*."""
        words = sum(self.output.is_word[run.start : run.stop])
        if words <= len(phrase) or self.output.keys[run[1]] == "-":
            return False
        run_starts_short = _SHORT_WORD.fullmatch(self.output.keys[run[0]])
        phrase_starts_short = _SHORT_WORD.fullmatch(self.source.keys[phrase[0]])
        return bool(run_starts_short) and not phrase_starts_short

    def is_repeated(self, phrase: range) -> bool:
        return len(self.source.find(self.source.keys_of(phrase))) > 1

    def guess(self, phrase: range) -> range:
        """Return where the phrase would be if it kept its place between the nearest anchors."""
        anchors = self._anchors
        left = anchors[bisect_left(anchors, phrase.start, key=lambda each: each.source) - 1]
        right = anchors[bisect_left(anchors, phrase.stop, key=lambda each: each.source)]
        scale = (right.output - left.output - 1) / (right.source - left.source - 1)
        if scale > 0:
            start = left.output + 1 + (phrase.start - left.source - 1) * scale
            stop = left.output + 1 + (phrase.stop - left.source - 1) * scale
        else:  # The anchors have changed places, so the phrase follows the nearer one.
            is_nearer_left = phrase.start - left.source <= right.source - phrase[-1]
            nearer = left if is_nearer_left else right
            start = nearer.output + phrase.start - nearer.source
            stop = nearer.output + phrase.stop - nearer.source
        first = min(max(round(start), 0), len(self.output) - 1)
        return range(first, min(max(round(stop), first + 1), len(self.output)))

    @cached_property
    def _anchors(self) -> list[_Anchor]:
        """Return the ends of the text, of sure phrases, and of copied words and punctuation."""
        output_tokens = {-1: -1, len(self.source): len(self.output)}
        for token in range(len(self.source)):
            if run := self.copy_of(range(token, token + 1)):
                output_tokens[token] = run.start
        for phrase, projection in self.found.items():
            if projection.sure:
                output_tokens[phrase[0]] = projection.output[0]
                output_tokens[phrase[-1]] = projection.output[-1]
        return [_Anchor(source, output) for source, output in sorted(output_tokens.items())]
