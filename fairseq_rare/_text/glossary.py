"""Find a glossary's terms in a sentence, however the sentence was tokenised."""

from __future__ import annotations

import html
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import regex

from .._errors import RareError
from .style import Style
from .tokenizer import Tokenizer

MAX_TERM_ATOMS = 100

# Tokenisers differ in where they put spaces, never in these: a character of a script without
# spaces, a run of other letters and digits, or one mark.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_ATOM = regex.compile(rf"[{_UNSPACED}]|[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]+|\S", regex.V1)
_IS_UNSPACED = regex.compile(f"[{_UNSPACED}]")
_ESCAPE = regex.compile(r"&(?:amp|lt|gt|quot|apos|#\d{2,3});")


@dataclass(frozen=True)
class Entry:
    """A line of a glossary, as raw text."""

    source: str
    target: str | None
    """None means: do not translate."""
    line: int


@dataclass(frozen=True)
class Term:
    """An entry where it was found."""

    source: str
    target: tuple[str, ...]
    """Tokenised and cased as the model's text is."""


@dataclass(frozen=True)
class _Atom:
    text: str
    word: int
    start: int
    """Its offset in the word, if the word can be cut before it; or else -1."""


def _normal(atom: str) -> str:
    return unicodedata.normalize("NFKC", atom).replace("’", "'")


def _atoms(text: str) -> tuple[str, ...]:
    return tuple(_ATOM.findall(_normal(text)))


@lru_cache(maxsize=1 << 14)
def _word_atoms(word: str) -> tuple[tuple[str, int], ...]:
    """A token's atoms with their offsets. It can be cut only beside a Chinese character."""
    plain = "-" if word == "@-@" else _ESCAPE.sub(lambda match: html.unescape(match[0]), word)
    atoms = []
    for match in _ATOM.finditer(plain):
        start = match.start()
        cuttable = start == 0 or (
            plain == word and _IS_UNSPACED.search(word[start - 1 : start + 1])
        )
        for k, text in enumerate(_atoms(match[0])):
            atoms.append((text, start if cuttable and k == 0 else -1))
    return tuple(atoms)


class Glossary:
    """An entry in lower case matches any case. One with capitals matches them only."""

    def __init__(self, entries: Iterable[Entry], name: str, source: Style, target: Style) -> None:
        self._tokenizer = Tokenizer.of(target)
        self._entries: dict[tuple[str, ...], Entry] = {}
        self._longest: dict[str, int] = {}
        for entry in entries:
            key = _atoms(entry.source.lower() if source.lowercased else entry.source)
            if not 0 < len(key) <= MAX_TERM_ATOMS:
                raise RareError(
                    f"{name}, line {entry.line}: a term must have 1 to {MAX_TERM_ATOMS} words or "
                    "Chinese characters; mend or remove the entry"
                )
            first = self._entries.setdefault(key, entry)
            if first is not entry and self._target(first) != self._target(entry):
                raise RareError(
                    f"{name}, lines {first.line} and {entry.line}: {entry.source!r} is translated "
                    f"as {first.target or first.source!r} and as {entry.target or entry.source!r}; "
                    "keep one of them"
                )
            start = key[0].lower()
            self._longest[start] = max(self._longest.get(start, 0), len(key))

    def __len__(self) -> int:
        return len(self._entries)

    def _target(self, entry: Entry) -> tuple[str, ...]:
        return tuple(self._tokenizer.tokenize(entry.target or entry.source))

    def cut(self, words: Sequence[str]) -> list[tuple[range, str | Term]]:
        """The sentence as terms and the words between them, each with the words it comes from."""
        atoms = [
            _Atom(text, i, start)
            for i, word in enumerate(words)
            for text, start in _word_atoms(word)
        ]
        atoms.append(_Atom("", len(words), 0))
        units: list[tuple[range, str | Term]] = []
        after = _Atom("", 0, 0)
        for start, end, entry in self._longest_matches(atoms):
            units += _between(words, after, atoms[start])
            inside = _between(words, atoms[start], atoms[end])
            term = Term(" ".join(text for _, text in inside), self._target(entry))
            units.append((range(inside[0][0].start, inside[-1][0].stop), term))
            after = atoms[end]
        return [*units, *_between(words, after, atoms[-1])]

    def _longest_matches(self, atoms: list[_Atom]) -> list[tuple[int, int, Entry]]:
        exact = [atom.text for atom in atoms]
        lower = [text.lower() for text in exact]
        matches = []
        for start, atom in enumerate(atoms):
            longest = self._longest.get(lower[start], 0) if atom.start >= 0 else 0
            for end in range(start + 1, min(start + longest + 1, len(atoms))):
                entry = self._entries.get(tuple(exact[start:end]))
                entry = entry or self._entries.get(tuple(lower[start:end]))
                if entry and atoms[end].start >= 0:
                    matches.append((start, end, entry))
        chosen = []
        used: set[int] = set()
        for start, end, entry in sorted(matches, key=lambda m: (m[0] - m[1], m[0])):
            if used.isdisjoint(range(start, end)):
                used.update(range(start, end))
                chosen.append((start, end, entry))
        return sorted(chosen, key=lambda match: match[0])


def _between(words: Sequence[str], first: _Atom, stop: _Atom) -> list[tuple[range, str]]:
    """The words, or parts of words, from the atom `first` up to the atom `stop`."""
    parts = []
    for i in range(first.word, min(stop.word + 1, len(words))):
        start = first.start if i == first.word else 0
        part = words[i][start : stop.start] if i == stop.word else words[i][start:]
        if part:
            parts.append((range(i, i + 1), part))
    return parts
