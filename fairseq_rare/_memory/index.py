"""A memory's pairs and phrases in SQLite, so that a large one need not fit in RAM."""

from __future__ import annotations

import hashlib
import json
import math
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .._languages.pair import Languages
from .._text.word_links import Link
from .aligning import MAX_TRANSLATION_TOKENS, align, phrases_of, translation_of
from .pairs import MemoryPair, Token, keys_of, sentence_pairs, tokens_of

INDEX_VERSION = 4
"""A cached index of another version is built anew.

Raise this whenever the tokens change, or the order in which a file's pairs are read.
"""
MAX_ALIGNED_PAIRS = 30_000
"""Of a larger memory, an even sample of this size gives the lexicon and the fuzzy matches."""
MAX_ALIGNED_TOKENS = 60
"""A longer pair is only ever reused whole."""
MAX_MATCHES = 20
MAX_PAIRS_FOR_A_WORD = 100
"""These bound the time of a look-up, however large the memory is."""

_TABLES = """
CREATE TABLE pairs (
    id INTEGER PRIMARY KEY, keys_digest INTEGER, source_digest INTEGER,
    source TEXT, translation TEXT, origin TEXT, context TEXT
);
CREATE TABLE sentences (
    id INTEGER PRIMARY KEY, source TEXT, translation TEXT, origin TEXT, links TEXT
);
CREATE TABLE words (word TEXT, sentence INTEGER, PRIMARY KEY (word, sentence)) WITHOUT ROWID;
CREATE TABLE phrases (
    source TEXT, target TEXT, spelling TEXT, starts_text INTEGER, count INTEGER, example INTEGER,
    PRIMARY KEY (source, target, spelling, starts_text)
) WITHOUT ROWID;
"""
_ADD_PHRASE = (
    "INSERT INTO phrases VALUES (?, ?, ?, ?, 1, ?) "
    "ON CONFLICT (source, target, spelling, starts_text) DO UPDATE SET count = count + 1"
)
_PAIR_COLUMNS = "source, translation, origin, context"


@dataclass(frozen=True)
class AlignedPair:
    """A sentence of the memory with its translation, both without their tags."""

    pair: MemoryPair
    links: Sequence[Link]


@dataclass(frozen=True)
class PhraseCount:
    """How often a source phrase has one translation."""

    target: str
    """The keys of the translation's tokens. It is empty where the links show no translation."""
    spelling: str
    """The translation as it is written."""
    starts_text: bool
    """Whether it stands first in its text, where a capital says nothing about the word."""
    count: int
    example: int


class Index:
    def __init__(
        self, connection: sqlite3.Connection, languages: Languages, origin_prefix: str = ""
    ) -> None:
        self._origin_prefix = origin_prefix
        self._languages = languages
        self._database = connection

    @classmethod
    def build(
        cls, pairs: Iterable[MemoryPair], languages: Languages, file: str = ":memory:"
    ) -> Index:
        """Store the pairs. They are aligned only when the lexicon is first asked for."""
        database = sqlite3.connect(file, check_same_thread=False)
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;" + _TABLES)
        database.executemany("INSERT INTO pairs VALUES (NULL, ?, ?, ?, ?, ?, ?)", map(_row, pairs))
        database.execute("CREATE INDEX pairs_by_keys ON pairs (keys_digest)")
        database.execute("CREATE INDEX pairs_by_source ON pairs (source_digest)")
        database.commit()
        return cls(database, languages)

    @classmethod
    def open(cls, file: Path, languages: Languages, origin_prefix: str) -> Index:
        """Open an index that is aligned already. `origin_prefix` is put before each origin."""
        address = file.absolute().as_uri() + "?mode=ro&immutable=1"
        database = sqlite3.connect(address, uri=True, check_same_thread=False)
        return cls(database, languages, origin_prefix)

    def __len__(self) -> int:
        return int(self._database.execute("SELECT max(id) FROM pairs").fetchone()[0] or 0)

    def close(self) -> None:
        self._database.close()

    def pairs(self) -> Iterator[MemoryPair]:
        for row in self._database.execute(f"SELECT {_PAIR_COLUMNS} FROM pairs"):
            yield self._pair(*row)

    def sentence(self, number: int) -> AlignedPair:
        query = "SELECT source, translation, origin, links FROM sentences WHERE id = ?"
        *texts, links = self._database.execute(query, [number]).fetchone()
        return AlignedPair(self._pair(*texts), [tuple(link) for link in json.loads(links)])

    def sentences(self) -> Iterator[MemoryPair]:
        """Yield the sentences from which the lexicon was aligned."""
        for row in self.aligned.execute("SELECT source, translation, origin FROM sentences"):
            yield self._pair(*row)

    def matches(self, source: str, keys: Sequence[str]) -> list[MemoryPair]:
        """Return the pairs that have these keys: those equal to `source`, and then the latest."""
        # Each query reads only the rows that it returns, however many pairs share a digest.
        found: dict[int, MemoryPair] = {}
        for column, text in (("source_digest", source), ("keys_digest", " ".join(keys))):
            query = (
                f"SELECT id, {_PAIR_COLUMNS} FROM pairs WHERE {column} = ? ORDER BY id DESC LIMIT ?"
            )
            for number, *row in self._database.execute(query, [_digest(text), MAX_MATCHES]):
                found.setdefault(number, self._pair(*row))
        return list(found.values())[:MAX_MATCHES]

    def neighbours(self, words: Iterable[str], count: int) -> list[AlignedPair]:
        """Return up to `count` sentences that share the most of these words, by their rarity."""
        database = self.aligned
        weights: dict[int, float] = {}
        for word in words:
            query = "SELECT sentence FROM words WHERE word = ? ORDER BY sentence DESC LIMIT ?"
            rows = database.execute(query, [word, MAX_PAIRS_FOR_A_WORD]).fetchall()
            for (number,) in rows:
                weights[number] = weights.get(number, 0.0) + len(rows) ** -0.25
        ranked = sorted(weights, key=lambda number: (-weights[number], -number))
        return [self.sentence(number) for number in ranked[:count]]

    def translations(self, phrase: str) -> list[PhraseCount]:
        query = "SELECT target, spelling, starts_text, count, example FROM phrases WHERE source = ?"
        return [PhraseCount(*row) for row in self.aligned.execute(query, [phrase])]

    def phrase_counts(self, min_count: int) -> Counter[str]:
        """Return each source phrase that occurs at least this often, with its count."""
        query = "SELECT source, sum(count) FROM phrases GROUP BY source HAVING sum(count) >= ?"
        return Counter(dict(self.aligned.execute(query, [min_count])))

    @cached_property
    def aligned(self) -> sqlite3.Connection:
        """Return the database, once its tables of links, words and phrases are filled."""
        self.align()
        return self._database

    def align(self) -> None:
        """Fill the tables of links, words and phrases, unless that has been done."""
        database = self._database
        if database.execute("PRAGMA user_version").fetchone()[0] != INDEX_VERSION:
            self._align_sample()
            database.execute(f"PRAGMA user_version = {INDEX_VERSION}")
            database.commit()

    def _pair(self, source: str, translation: str, origin: str, context: str = "") -> MemoryPair:
        return MemoryPair(source, translation, self._origin_prefix + origin, context)

    def _align_sample(self) -> None:
        step = max(1, math.ceil(len(self) / MAX_ALIGNED_PAIRS))
        query = f"SELECT {_PAIR_COLUMNS} FROM pairs WHERE id % ? = 0"
        sample: list[_Tokenised] = []
        for row in self._database.execute(query, [step]).fetchall():
            for pair in sentence_pairs(MemoryPair(*row), self._languages):
                source, target = tokens_of(pair.source), tokens_of(pair.translation)
                if source and target and max(len(source), len(target)) <= MAX_ALIGNED_TOKENS:
                    sample.append(_Tokenised(len(sample) + 1, pair, keys_of(source), target))
        sources = [each.source_keys for each in sample]
        targets = [keys_of(each.target) for each in sample]
        for each, links in zip(sample, align(sources, targets), strict=True):
            pair = each.pair
            row = (each.id, pair.source, pair.translation, pair.origin, json.dumps(links))
            self._database.execute("INSERT INTO sentences VALUES (?, ?, ?, ?, ?)", row)
            words = [(word, each.id) for word in set(each.source_keys) if word[0].isalpha()]
            self._database.executemany("INSERT INTO words VALUES (?, ?)", words)
            self._database.executemany(_ADD_PHRASE, _phrase_rows(each, links))


@dataclass(frozen=True)
class _Tokenised:
    id: int
    pair: MemoryPair
    source_keys: list[str]
    target: list[Token]


def _row(pair: MemoryPair) -> tuple[object, ...]:
    keys = " ".join(keys_of(tokens_of(pair.source)))
    digests = _digest(keys), _digest(pair.source)
    return *digests, pair.source, pair.translation, pair.origin, pair.context


def _digest(text: str) -> int:
    """Return a number that stands for a text in SQLite's indexes, which it keeps small."""
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)


def _phrase_rows(pair: _Tokenised, links: Sequence[Link]) -> Iterator[tuple[object, ...]]:
    """Yield each source phrase with its translation, or with none if the links show none."""
    for phrase in phrases_of(len(pair.source_keys)):
        source = " ".join(pair.source_keys[phrase.start : phrase.stop])
        run = translation_of(phrase, links)
        if run is None or len(run) > MAX_TRANSLATION_TOKENS:
            yield source, "", "", False, pair.id
            continue
        tokens = pair.target[run.start : run.stop]
        spelling = pair.pair.translation[tokens[0].start : tokens[-1].end]
        yield source, " ".join(keys_of(tokens)), spelling, run.start == 0, pair.id
