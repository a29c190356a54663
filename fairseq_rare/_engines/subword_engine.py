"""What the engines for downloaded models have in common: prompts, batches and the length cap."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from .._text.kinds import UNK
from .alphabet import UNKNOWN_CHARACTER, Alphabet
from .engine import Engine, Hypothesis, Request
from .families import CONTROL_TOKEN, Prompt
from .subwords import Tokens

LOGITS_AT_ONCE = 2**26
"""Logits are what fills the memory in scoring: NLLB has 256,000 of them for each token."""

CPU_SCORE_BATCH_TOKENS = 512
"""A CPU scores batches of this size a third faster than large ones, whose logits miss its cache."""

_MAX_GROWTH = 3
"""A translation may have at least this many times the tokens of its source."""
_MIN_ROUNDED_LENGTH = 32
"""For the length cap, a shorter source counts as having this many tokens."""

_Search = tuple[str, int]
"""This is a text, and the beam to search it with."""

_Item = TypeVar("_Item")
_Done = TypeVar("_Done")


class SubwordTokenizer(ABC):
    """Turns text into the model's tokens and back, with no tags. What it lacks is `<unk>`."""

    @abstractmethod
    def encode_source(self, text: str) -> Tokens: ...

    @abstractmethod
    def encode_target(self, text: str) -> Tokens: ...

    @abstractmethod
    def decode(self, tokens: Tokens) -> str: ...


@dataclass(frozen=True)
class SearchResult:
    """One hypothesis as a library returns it, still in tokens."""

    tokens: Tokens
    log_probability: float
    length: int
    """This counts the steps of the search, those for a forced tag and for `</s>` among them."""


@dataclass(frozen=True)
class _SearchBatch:
    """Texts that are searched together. The libraries take one beam for a batch."""

    texts: list[str]
    beam: int


class SubwordEngine(Engine):
    """A subclass gives the library's search and its scorer, each for one batch of tokens."""

    fingerprint: str
    has_scores = True
    knows_alphabet = True
    lines_at_once = 512
    batch_tokens = 4096
    """A batch has at most this many tokens, with padding. A source counts once for each beam."""
    score_batch_tokens = 4096
    """This is the same for scoring, where a pair counts its source's tokens and its target's."""
    batch_size: int | None = None
    """A batch has at most this many sentences, if it is set."""
    workers = 1
    """The library can work on this many batches side by side."""
    shares_encoder = False
    """Whether the scorer encodes a source once for all the targets that it has in a batch."""

    def __init__(self, tokenizer: SubwordTokenizer, prompt: Prompt, beam: int, limit: int) -> None:
        """`limit` is the most tokens that the model takes on either side."""
        self.tokenizer = tokenizer
        self.prompt = prompt
        self.beam = beam
        self.limit = limit
        self._source_alphabet = Alphabet(tokenizer.encode_source)
        self._target_alphabet = Alphabet(tokenizer.encode_target)

    @abstractmethod
    def _search(
        self, sources: list[Tokens], beam: int, max_length: int
    ) -> list[list[SearchResult]]:
        """Return the n-best list of each source in one batch, with the best first."""

    @abstractmethod
    def _log_probabilities(self, sources: list[Tokens], targets: list[Tokens]) -> list[float]:
        """Return the sum over each target's tokens and the `</s>` after them, for one batch."""

    def translate(self, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        encoded = self._encode_each(request.text for request in requests)
        wanted = dict.fromkeys((request.text, self._beam_for(request)) for request in requests)
        found = self._search_all(list(wanted), encoded, mixes_caps=True)

        # A text that ran past its own cap did so thanks to a longer one in its batch. It is
        # searched again, so that its result does not depend on the other requests.
        overrun = []
        for (text, beam), results in found.items():
            if max(each.length for each in results) > self._cap(len(encoded[text])):
                overrun.append((text, beam))
        found.update(self._search_all(overrun, encoded, mixes_caps=False))

        beams = []
        for request in requests:
            results = found[request.text, self._beam_for(request)]
            beams.append([self._hypothesis(each, encoded[request.text]) for each in results])
        return beams

    def score(self, sources: Sequence[str], targets: Sequence[str]) -> list[float]:
        encoded = self._encode_each(sources)
        source_tokens = [self._truncate(encoded[source]) for source in sources]
        target_tokens = [self._encode_target(target) for target in targets]

        def add_up(rows: list[int]) -> list[float]:
            return self._log_probabilities(
                [source_tokens[row] for row in rows], [target_tokens[row] for row in rows]
            )

        # </s> is a step of the search, and so is a forced tag, whose probability counts as 1.
        extra_steps = 1
        if self.prompt.target_tag is not None and not self.prompt.tag_starts_decoder:
            extra_steps += 1
        batches = self._score_batches(source_tokens, target_tokens)
        scores = [0.0] * len(sources)
        for rows, sums in zip(batches, self._map(add_up, batches), strict=True):
            for row, total in zip(rows, sums, strict=True):
                scores[row] = total / (len(target_tokens[row]) + extra_steps)
        return scores

    def fits(self, source: str) -> bool:
        return len(self._encode(source)) <= self.limit

    def unreadable(self, characters: str) -> str:
        return self._source_alphabet.missing(characters)

    def unwritable(self, characters: str) -> str:
        return self._target_alphabet.missing(characters)

    def _encode_each(self, sources: Iterable[str]) -> dict[str, Tokens]:
        return {source: self._encode(source) for source in dict.fromkeys(sources)}

    def _encode(self, source: str) -> Tokens:
        tokens = self.tokenizer.encode_source(self.prompt.text + source)
        return [*self.prompt.before, *tokens, *self.prompt.after]

    def _encode_target(self, target: str) -> Tokens:
        # Tokenised as a special token, <unk> would start a new word after itself.
        tokens = self.tokenizer.encode_target(target.replace(UNK, UNKNOWN_CHARACTER))
        # Two positions are left for the decoder's start and a tag.
        return tokens[: self.limit - 2]

    def _truncate(self, tokens: Tokens) -> Tokens:
        if len(tokens) <= self.limit:
            return tokens
        return [*tokens[: self.limit - len(self.prompt.after)], *self.prompt.after]

    def _beam_for(self, request: Request) -> int:
        return min(request.beam or self.beam, self.beam)

    def _cap(self, source_length: int) -> int:
        """Return the most steps of a search, in sizes so coarse that many sources share one."""
        rounded = _MIN_ROUNDED_LENGTH
        while rounded < source_length:
            rounded *= 2
        return min(_MAX_GROWTH * rounded, self.limit - 1)

    def _search_all(
        self, searches: Sequence[_Search], encoded: dict[str, Tokens], mixes_caps: bool
    ) -> dict[_Search, list[SearchResult]]:
        """Return the n-best list of each search. A batch has the cap of its longest source."""

        def search(batch: _SearchBatch) -> list[list[SearchResult]]:
            sources = [self._truncate(encoded[text]) for text in batch.texts]
            cap = max(self._cap(len(encoded[text])) for text in batch.texts)
            return self._search(sources, batch.beam, cap)

        batches = self._search_batches(searches, encoded, mixes_caps)
        found = {}
        for batch, beams in zip(batches, self._map(search, batches), strict=True):
            for text, results in zip(batch.texts, beams, strict=True):
                found[text, batch.beam] = results
        return found

    def _search_batches(
        self, searches: Sequence[_Search], encoded: dict[str, Tokens], mixes_caps: bool
    ) -> list[_SearchBatch]:
        """Batch the searches, with the widest and longest first.

        Each step of a batch reads all the weights, so a step for one sentence costs a tenth as much
        as one for thirty. In this order, the batch that is not full has the fewest steps.
        """
        groups: dict[tuple[int, int], list[str]] = defaultdict(list)
        for text, beam in searches:
            cap = 0 if mixes_caps else self._cap(len(encoded[text]))
            groups[beam, cap].append(text)

        batches = []
        for (beam, _), group in sorted(groups.items(), reverse=True):
            sizes = {text: len(encoded[text]) * beam for text in group}
            longest_first = sorted(sizes, key=sizes.__getitem__, reverse=True)
            for texts in self._fill_batches(longest_first, sizes, self.batch_tokens):
                batches.append(_SearchBatch(texts, beam))
        return batches

    def _score_batches(self, sources: list[Tokens], targets: list[Tokens]) -> list[list[int]]:
        """Batch the pairs to be scored, and return the row numbers of each batch."""
        sizes = {}
        for row, (source, target) in enumerate(zip(sources, targets, strict=True)):
            sizes[row] = len(source) + len(target)
        rows = sorted(sizes, key=sizes.__getitem__)
        if self.shares_encoder:
            # A source's targets go side by side, so that they fall into one batch.
            rows.sort(key=lambda row: (len(sources[row]), sources[row]))
        return self._fill_batches(rows, sizes, min(self.batch_tokens, self.score_batch_tokens))

    def _fill_batches(
        self, items: list[_Item], sizes: dict[_Item, int], most_tokens: int
    ) -> list[list[_Item]]:
        """Cut `items` into batches, in their order. `sizes` has the tokens of each."""
        most_items = math.ceil(len(items) / self.workers)
        if self.batch_size:
            most_items = min(most_items, self.batch_size)
        batches = []
        batch: list[_Item] = []
        widest = 0
        for item in items:
            widest = max(widest, sizes[item])
            is_full = (len(batch) + 1) * widest > most_tokens or len(batch) == most_items
            if batch and is_full:
                batches.append(batch)
                batch = []
                widest = sizes[item]
            batch.append(item)
        if batch:
            batches.append(batch)
        return batches

    def _map(self, work: Callable[[_Item], _Done], batches: list[_Item]) -> list[_Done]:
        if self.workers == 1:
            return list(map(work, batches))
        with ThreadPoolExecutor(self.workers) as pool:
            return list(pool.map(work, batches))

    def _is_control(self, token: str) -> bool:
        return CONTROL_TOKEN.fullmatch(token) is not None

    def _hypothesis(self, result: SearchResult, source: Tokens) -> Hypothesis:
        tokens = []
        for token in result.tokens:
            if token == UNK:
                # Decoders drop <unk>, or put spaces around it, but leave a token that is strange.
                tokens.append(UNKNOWN_CHARACTER)
            elif not self._is_control(token):
                tokens.append(token)
        return Hypothesis(
            self.tokenizer.decode(tokens).replace(UNKNOWN_CHARACTER, UNK),
            result.log_probability / result.length,
            result.length,
            cut=len(source) > self.limit or result.length >= self._cap(len(source)),
        )


def distinct_sources(sources: list[Tokens]) -> tuple[list[Tokens], list[int]]:
    """Return each source once, and for each of `sources` its place in that list."""
    places: dict[tuple[str, ...], int] = {}
    rows = []
    for source in sources:
        rows.append(places.setdefault(tuple(source), len(places)))
    return [list(source) for source in places], rows
