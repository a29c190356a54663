"""A sentence and its translation as tokens, and the phrases whose places are known so far."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

from ..._text.edits import Placed
from ..._text.kinds import Kind
from ..._text.scripts import UNSPACED
from ..result import Piece

_TOKEN = regex.compile(rf"[{UNSPACED}]\p{{M}}*+|\d++|[\w--[\d{UNSPACED}]]++|(?!\s)\X", regex.V1)
_SAME_MARK = str.maketrans("“”„«»「」『』‘’‚‹›。、–—【】", '"' * 9 + "'" * 5 + ".,--[]")
_SHORT = regex.compile(rf"[\p{{Ll}}--[{UNSPACED}]]{{1,3}}", regex.V1)
"""Most such words are articles and the like, and mean something else in another language."""


@dataclass(frozen=True)
class Place:
    output: range
    sure: bool = True


class Tokens:
    def __init__(self, text: str, whole: Iterable[range] = ()) -> None:
        """Each range in `whole` is one token, and counts as a word."""
        self.text = text
        self.ranges: list[range] = []
        self.is_word: list[bool] = []
        end = 0
        for span in [*sorted(filter(None, whole), key=lambda span: span.start), None]:
            for match in _TOKEN.finditer(text, end, span.start if span else len(text)):
                self.ranges.append(range(*match.span()))
                self.is_word.append(match[0][0].isalnum())
            if span:
                self.ranges.append(span)
                self.is_word.append(True)
                end = span.stop
        spelt = (unicodedata.normalize("NFKC", text[r.start : r.stop]) for r in self.ranges)
        self.keys = [token.casefold().translate(_SAME_MARK) for token in spelt]
        self._found: dict[tuple[str, ...], list[range]] = {}

    def __len__(self) -> int:
        return len(self.ranges)

    def over(self, characters: range) -> range:
        """The tokens that have any of these characters."""
        first = bisect_right(self.ranges, characters.start, key=lambda token: token.stop)
        stop = bisect_left(self.ranges, characters.stop, key=lambda token: token.start)
        return range(first, max(first, stop))

    def characters(self, run: range) -> range:
        return range(self.ranges[run[0]].start, self.ranges[run[-1]].stop)

    def spelling(self, run: range) -> str:
        return self.text[self.ranges[run[0]].start : self.ranges[run[-1]].stop]

    def core(self, run: range | None = None) -> range:
        """Without the punctuation at its ends, unless that is all there is."""
        run = range(len(self)) if run is None else run
        first = next((k for k in run if self.is_word[k]), None)
        if first is None:
            return run
        return range(first, next(k for k in reversed(run) if self.is_word[k]) + 1)

    def find(self, keys: Sequence[str]) -> list[range]:
        wanted = list(keys)
        if wanted and tuple(keys) not in self._found:
            runs = (range(k, k + len(wanted)) for k in self._positions.get(wanted[0], ()))
            self._found[tuple(keys)] = [r for r in runs if self.keys[r.start : r.stop] == wanted]
        return self._found.get(tuple(keys), [])

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions = defaultdict(list)
        for k, key in enumerate(self.keys):
            positions[key].append(k)
        return positions


class Alignment:
    """A *phrase* is a range of the source's tokens, and a *run* is a range of the output's."""

    def __init__(self, piece: Piece, placed: Sequence[Placed]) -> None:
        """`placed` has the offsets of the sentence and of its translation."""
        self.piece = piece
        solid = [p for p in placed if p.span.is_protected or p.span.kind is Kind.NUMBER]
        self.source = Tokens(piece.sentence.text, (range(p.span.start, p.span.end) for p in solid))
        self.output = Tokens(piece.text, (p.output for p in solid))
        self.wanted: dict[range, None] = {}
        self.found: dict[range, Place] = {}
        self._owners: dict[int, list[range]] = defaultdict(list)
        for each in placed:
            phrase = self.source.over(range(each.span.start, each.span.end))
            if each.output and (run := self.output.over(each.output)):
                self.settle(phrase, run)

    @property
    def open(self) -> list[range]:
        return [phrase for phrase in self.wanted if phrase not in self.found]

    def settle(self, phrase: range, run: range, sure: bool = True) -> None:
        self.found[phrase] = Place(run, sure)
        for k in run if sure else ():
            self._owners[k].append(phrase)

    def is_free(self, phrase: range, token: int) -> bool:
        """Whether an output token is not known to translate words outside the phrase."""
        owners = self._owners.get(token, ())
        return all(other.start < phrase.stop and phrase.start < other.stop for other in owners)

    def match(self, phrase: range, keys: Sequence[str]) -> range | None:
        """The run that is spelt so, if both sides have theirs equally often. They go in order."""
        own = self.source.find(self.source.keys[phrase.start : phrase.stop])
        runs = self.output.find(keys)
        if len(own) != len(runs):
            return None
        run = runs[bisect_left(own, phrase.start, key=lambda each: each.start)]
        return run if all(self.is_free(phrase, k) for k in run) else None

    def copy_of(self, phrase: range) -> range | None:
        if _SHORT.fullmatch(self.source.spelling(phrase)):
            return None
        return self.match(phrase, self.source.keys[phrase.start : phrase.stop])

    def has_extra_word(self, phrase: range, run: range) -> bool:
        """Whether the run may start with an article that the phrase lacks, as *le gouvernement*."""
        ours, theirs = self.source.keys[phrase[0]], self.output.keys[run[0]]
        words = sum(self.output.is_word[run.start : run.stop])
        if words <= len(phrase) or self.output.keys[run[1]] == "-":
            return False
        return bool(_SHORT.fullmatch(theirs)) and not _SHORT.fullmatch(ours)

    def is_repeated(self, phrase: range) -> bool:
        return len(self.source.find(self.source.keys[phrase.start : phrase.stop])) > 1

    def guess(self, phrase: range) -> range:
        """Where the phrase would be if it kept its place between the nearest anchors."""
        anchors = self._anchors
        left = anchors[bisect_left(anchors, (phrase.start,)) - 1]
        right = anchors[bisect_left(anchors, (phrase.stop,))]
        scale = (right[1] - left[1] - 1) / (right[0] - left[0] - 1)
        if scale > 0:
            edges = [left[1] + 1 + (k - left[0] - 1) * scale for k in (phrase.start, phrase.stop)]
        else:  # the anchors have changed places
            near = left if phrase.start - left[0] <= right[0] - phrase[-1] else right
            edges = [near[1] + k - near[0] for k in (phrase.start, phrase.stop)]
        first = min(max(round(edges[0]), 0), len(self.output) - 1)
        return range(first, min(max(round(edges[1]), first + 1), len(self.output)))

    @cached_property
    def _anchors(self) -> list[tuple[int, int]]:
        """Source tokens with their output tokens: spans, and copied words and punctuation."""
        tokens = (range(k, k + 1) for k in range(len(self.source)))
        anchors = {token.start: run.start for token in tokens if (run := self.copy_of(token))}
        for phrase, place in self.found.items():
            if place.sure:
                anchors |= {phrase[0]: place.output[0], phrase[-1]: place.output[-1]}
        return [(-1, -1), *sorted(anchors.items()), (len(self.source), len(self.output))]
