"""What the engines for downloaded models have in common: prompts, batches and the length cap."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from .alphabet import UNK, UNKNOWN_CHARACTER, Alphabet
from .engine import Engine, Hypothesis, Request
from .families import CONTROL_TOKEN, Prompt

Tokens = list[str]
_Batch = TypeVar("_Batch")
_Done = TypeVar("_Done")


class SubwordTokenizer(ABC):
    """Text to the model's tokens and back, with no tags. A token that it lacks is `<unk>`."""

    @abstractmethod
    def encode_source(self, text: str) -> Tokens: ...

    @abstractmethod
    def encode_target(self, text: str) -> Tokens: ...

    @abstractmethod
    def decode(self, tokens: Tokens) -> str: ...


@dataclass(frozen=True)
class SearchResult:
    tokens: Tokens
    log_probability: float
    length: int
    """The steps that the search took, those for a forced tag and for `</s>` among them."""


class SubwordEngine(Engine):
    fingerprint: str
    """Differs between two engines if their translations may."""
    has_scores = True
    knows_alphabet = True
    lines_at_once = 512
    batch_tokens = 4096
    """The most tokens in a batch, with padding, and counting a source once for each beam."""
    batch_size: int | None = None
    workers = 1
    """How many batches the library can work on side by side."""

    def __init__(self, tokenizer: SubwordTokenizer, prompt: Prompt, beam: int, limit: int) -> None:
        """`limit` is the most tokens that the model takes on either side."""
        self.tokenizer, self.prompt, self.beam, self.limit = tokenizer, prompt, beam, limit
        self._source_alphabet = Alphabet(tokenizer.encode_source)
        self._target_alphabet = Alphabet(tokenizer.encode_target)

    @abstractmethod
    def _search(
        self, sources: list[Tokens], beam: int, max_length: int
    ) -> list[list[SearchResult]]:
        """One batch's beams, the best first."""

    @abstractmethod
    def _log_probabilities(self, sources: list[Tokens], targets: list[Tokens]) -> list[float]:
        """One batch's sums, over each target's tokens and the `</s>` after them."""

    def translate(self, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        sources = [request.text for request in requests]
        beams = [min(request.beam or self.beam, self.beam) for request in requests]
        asked = list(zip(sources, beams, strict=True))
        encoded = {source: self._encode(source) for source in dict.fromkeys(sources)}
        # The libraries take one beam and one cap for a batch.
        groups: dict[tuple[int, int], list[str]] = defaultdict(list)
        for source, beam in dict.fromkeys(asked):
            groups[beam, self._cap(len(encoded[source]))].append(source)
        batches = [
            ([texts[row] for row in rows], beam, cap)
            for (beam, cap), texts in sorted(groups.items(), reverse=True)
            for rows in self._batches([len(encoded[text]) * beam for text in texts])
        ]

        def search(batch: tuple[list[str], int, int]) -> list[list[SearchResult]]:
            texts, beam, cap = batch
            return self._search([self._truncate(encoded[text]) for text in texts], beam, cap)

        found = {}
        for (texts, beam, cap), results in zip(batches, self._map(search, batches), strict=True):
            for text, own in zip(texts, results, strict=True):
                truncated = len(encoded[text]) > self.limit
                found[text, beam] = [self._hypothesis(each, cap, truncated) for each in own]
        return [list(found[each]) for each in asked]

    def score(self, sources: Sequence[str], targets: Sequence[str]) -> list[float]:
        encoded = {source: self._truncate(self._encode(source)) for source in set(sources)}
        pairs = [
            (encoded[source], self._encode_target(target))
            for source, target in zip(sources, targets, strict=True)
        ]
        # The search counts a forced tag as a token of probability 1, and the two must agree.
        forced = self.prompt.target_tag is not None and not self.prompt.tag_starts_decoder
        scores = [0.0] * len(pairs)
        batches = list(self._batches([len(source) + len(target) for source, target in pairs]))

        def add_up(rows: list[int]) -> list[float]:
            return self._log_probabilities([pairs[r][0] for r in rows], [pairs[r][1] for r in rows])

        for rows, sums in zip(batches, self._map(add_up, batches), strict=True):
            for row, total in zip(rows, sums, strict=True):
                scores[row] = total / (forced + len(pairs[row][1]) + 1)
        return scores

    def fits(self, source: str) -> bool:
        return len(self._encode(source)) <= self.limit

    def unreadable(self, characters: str) -> str:
        return self._source_alphabet.missing(characters)

    def unwritable(self, characters: str) -> str:
        return self._target_alphabet.missing(characters)

    def _map(self, work: Callable[[_Batch], _Done], batches: list[_Batch]) -> list[_Done]:
        if self.workers == 1:
            return list(map(work, batches))
        with ThreadPoolExecutor(self.workers) as pool:
            return list(pool.map(work, batches))

    def _encode(self, source: str) -> Tokens:
        tokens = self.tokenizer.encode_source(self.prompt.text + source)
        return [*self.prompt.before, *tokens, *self.prompt.after]

    def _encode_target(self, target: str) -> Tokens:
        # Tokenised as a special token, <unk> would start a new word after itself.
        tokens = self.tokenizer.encode_target(target.replace(UNK, UNKNOWN_CHARACTER))
        return tokens[: self.limit - 2]

    def _truncate(self, tokens: Tokens) -> Tokens:
        if len(tokens) <= self.limit:
            return tokens
        return [*tokens[: self.limit - len(self.prompt.after)], *self.prompt.after]

    def _cap(self, source_length: int) -> int:
        """At least three times the source, in steps so coarse that batches stay full."""
        rounded = max(32, 1 << (source_length - 1).bit_length())
        return min(3 * rounded, self.limit - 1)

    def _batches(self, sizes: list[int]) -> Iterator[list[int]]:
        batch: list[int] = []
        most = min(self.batch_size or len(sizes), math.ceil(len(sizes) / self.workers))
        for row in sorted(range(len(sizes)), key=sizes.__getitem__):
            is_full = (len(batch) + 1) * sizes[row] > self.batch_tokens
            if batch and (is_full or len(batch) == most):
                yield batch
                batch = []
            batch.append(row)
        if batch:
            yield batch

    def _is_control(self, token: str) -> bool:
        return CONTROL_TOKEN.fullmatch(token) is not None

    def _hypothesis(self, result: SearchResult, cap: int, truncated: bool) -> Hypothesis:
        # Decoders drop <unk>, or put spaces around it, but leave a token that they do not know.
        tokens = [
            UNKNOWN_CHARACTER if token == UNK else token
            for token in result.tokens
            if not self._is_control(token)
        ]
        return Hypothesis(
            self.tokenizer.decode(tokens).replace(UNKNOWN_CHARACTER, UNK),
            result.log_probability / result.length,
            result.length,
            cut=truncated or result.length >= cap,
        )
