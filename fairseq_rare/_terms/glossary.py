"""Find a glossary's terms in a text, raw or tokenised."""

from __future__ import annotations

import html
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import regex

from .._errors import RareError, error_at
from .._languages.chinese_words import stands_alone
from .._languages.codes import language_of
from .._languages.lemmas import lemmas, listed_lemma
from .._text.kinds import Kind
from .._text.scripts import UNSPACED
from .._text.spans import Span
from .term import Term, is_code_like

MAX_TERM_ATOMS = 100

# Tokenisers differ in where they put spaces, never in these: a character of a script without
# spaces, a run of other letters and digits, or one mark.
_PLAIN_ATOM = rf"[{UNSPACED}]|[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]+|\S"
_MOSES_ESCAPE = r"@-@|&(?:amp|lt|gt|quot|apos|#\d{2,3});"
_ATOM = regex.compile(f"{_MOSES_ESCAPE}|{_PLAIN_ATOM}", regex.V1)
_CAPITALISE_NOUNS = ("de", "lb")

Atoms = tuple[str, ...]


@dataclass(frozen=True)
class Entry:
    """A line of a glossary, as raw text."""

    source: str
    targets: tuple[str, ...]
    """The translations that it allows, the preferred first. With none, the term is copied."""
    line: int
    forbidden: tuple[str, ...] = ()


def _normal(atom: str) -> str:
    if atom.isascii() and atom.isalnum():
        return atom
    plain = "-" if atom == "@-@" else html.unescape(atom)
    return unicodedata.normalize("NFKC", plain).replace("’", "'")


class Glossary:
    """An entry in lower case matches any case and inflection. One with capitals matches exactly.

    In German, whose nouns all have capitals, those inflect too.
    """

    def __init__(self, entries: Iterable[Entry], name: str, source_lang: str) -> None:
        """`name` is what errors call it, such as its file."""
        self._lang = language_of(source_lang)
        self._entries: dict[Atoms, dict[Atoms, Entry]] = {}
        """By their atoms in lower case, and then by their own atoms."""
        self._inflecting: dict[Atoms, list[tuple[Atoms, Entry]]] = {}
        """Those that may be inflected, by their lemmas."""
        self._starts: set[Atoms] = set()
        """Each beginning of a key, so that a search ends where no entry goes on."""
        for entry in entries:
            atoms = tuple(map(_normal, _ATOM.findall(entry.source)))
            if not 0 < len(atoms) <= MAX_TERM_ATOMS:
                raise error_at(
                    name,
                    entry.line,
                    f"a term must have 1 to {MAX_TERM_ATOMS} words or Chinese characters; mend or "
                    "remove the entry",
                )
            key = tuple(atom.lower() for atom in atoms)
            first = self._entries.setdefault(key, {}).setdefault(atoms, entry)
            if _targets(first) != _targets(entry):
                raise RareError(
                    f"{name}, lines {first.line} and {entry.line}: {entry.source!r} is translated "
                    f"as {_targets(first)[0]!r} and as {_targets(entry)[0]!r}; keep one of them"
                )
            keys = self._lemma_keys(entry, atoms, key) if first is entry else set()
            for each in keys:
                self._inflecting.setdefault(each, []).append((atoms, entry))
            self._starts.update(each[:k] for each in {key, *keys} for k in range(1, len(key)))

    def __len__(self) -> int:
        return sum(map(len, self._entries.values()))

    def __bool__(self) -> bool:
        return bool(self._entries)

    def find(self, text: str, protected: Sequence[Span] = (), any_case: bool = False) -> list[Term]:
        """The terms of `text`, in order. Where two overlap, the longer wins.

        A term may hold the whole of a name or identifier among `protected`, but never a part of
        one, nor a placeholder or tag. `any_case` is for a text that has been lower-cased.
        """
        found = list(_ATOM.finditer(text))
        exact = [_normal(atom[0]) for atom in found]
        inside = {k for span in protected for k in range(span.start + 1, span.end)}
        closed = {span.start for span in protected if span.kind in (Kind.PLACEHOLDER, Kind.TAG)}
        readings = [
            [] if match.start() in closed else self._readings(atom)
            for match, atom in zip(found, exact, strict=True)
        ]
        matches = []
        for first in (k for k, atom in enumerate(found) if atom.start() not in inside):
            for stop, keys in self._keys(readings, first):
                start, end = found[first].start(), found[stop - 1].end()
                atoms = tuple(exact[first:stop])
                spelt = self._spelt(atoms, any_case)
                entry = spelt or self._inflected(atoms, keys, any_case)
                if not entry or end in inside:
                    continue
                if self._lang != "zh" or stands_alone(text, start, end):
                    term = _term(entry, text, start, end, "" if spelt else entry.source)
                    matches.append((first, stop, term))
        terms = []
        claimed: set[int] = set()
        for first, stop, term in sorted(matches, key=lambda m: (m[0] - m[1], m[0])):
            if claimed.isdisjoint(range(first, stop)):
                claimed.update(range(first, stop))
                terms.append(term)
        return sorted(terms, key=lambda term: term.start)

    def _lemma_keys(self, entry: Entry, atoms: Atoms, key: Atoms) -> set[Atoms]:
        """What an inflection of the entry is looked up by; nothing if it has none."""
        is_name = atoms != key and self._lang not in _CAPITALISE_NOUNS
        if is_name or not entry.targets or self._lang == "zh" or is_code_like(entry.source):
            return set()
        if len(key) == 1 or self._lang == "en":
            return {key}
        # A phrase's adjective is listed in agreement, and not as a lemma: cuenta bancaria.
        listed = (listed_lemma(atom, self._lang) if atom.islower() else None for atom in atoms)
        return {key, tuple((lemma or own).lower() for lemma, own in zip(listed, key, strict=True))}

    def _readings(self, atom: str) -> list[str]:
        """The atom in lower case, and then its lemmas. *AIDS* and *iOS* are no plurals."""
        lower = atom.lower()
        is_plain = atom[1:] == lower[1:] or (atom.isupper() and len(atom) > 4)
        if not (self._inflecting and atom.isalpha() and is_plain):
            return [lower]
        return [lower, *sorted(lemmas(atom, self._lang) - {lower})]

    def _keys(self, readings: list[list[str]], first: int) -> Iterator[tuple[int, list[Atoms]]]:
        """For each place where a term from `first` could stop, the ways to read it so far."""
        starts: list[Atoms] = [()]
        for last in range(first, len(readings)):
            keys = [(*start, reading) for start in starts for reading in readings[last]]
            if keys:
                yield last + 1, keys
            if not (starts := [key for key in keys if key in self._starts]):
                return

    def _spelt(self, atoms: Atoms, any_case: bool) -> Entry | None:
        lower = tuple(atom.lower() for atom in atoms)
        spellings = self._entries.get(lower, {})
        other = next(iter(spellings.values()), None) if any_case else None
        return spellings.get(atoms) or spellings.get(lower) or other

    def _inflected(self, atoms: Atoms, keys: list[Atoms], any_case: bool) -> Entry | None:
        for own, entry in (each for key in keys for each in self._inflecting.get(key, ())):
            pairs = list(zip(own, atoms, strict=True))
            has_capitals = any_case or all(b[0].isupper() for a, b in pairs if a[0].isupper())
            changes = sum(a.lower() != b.lower() for a, b in pairs)
            # Nothing agrees in English, so "ended users" is no form of "end user".
            if has_capitals and (changes == 1 or self._lang != "en"):
                return entry
        return None


def _term(entry: Entry, text: str, start: int, end: int, lemma: str) -> Term:
    return Term(
        *(start, end, Kind.TERM, text[start:end], _targets(entry), entry.forbidden),
        lemma=lemma,
        copied=not entry.targets,
    )


def _targets(entry: Entry) -> tuple[str, ...]:
    return entry.targets or (entry.source,)
