"""Find a glossary's terms in a text, raw or tokenised."""

from __future__ import annotations

import html
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import regex

from .._errors import RareError, error_at
from .kinds import Kind
from .languages import UNSPACED
from .spans import Span

MAX_TERM_ATOMS = 100

# Tokenisers differ in where they put spaces, never in these: a character of a script without
# spaces, a run of other letters and digits, or one mark.
_PLAIN_ATOM = rf"[{UNSPACED}]|[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]+|\S"
_MOSES_ESCAPE = r"@-@|&(?:amp|lt|gt|quot|apos|#\d{2,3});"
_ATOM = regex.compile(f"{_MOSES_ESCAPE}|{_PLAIN_ATOM}", regex.V1)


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
    """An entry in lower case matches any case. One with capitals matches them only."""

    def __init__(self, entries: Iterable[Entry], name: str, source_lang: str) -> None:
        """`name` is what errors call it, such as its file."""
        self._lang = source_lang
        self._entries: dict[tuple[str, ...], list[tuple[tuple[str, ...], Entry]]] = {}
        """By their atoms in lower case, each with its own atoms."""
        self._longest: dict[str, int] = {}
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
            spellings = self._entries.setdefault(key, [])
            first = dict(spellings).get(atoms)
            if first is None:
                spellings.append((atoms, entry))
            elif _targets(first) != _targets(entry):
                raise RareError(
                    f"{name}, lines {first.line} and {entry.line}: {entry.source!r} is translated "
                    f"as {_targets(first)[0]!r} and as {_targets(entry)[0]!r}; keep one of them"
                )
            self._longest[key[0]] = max(self._longest.get(key[0], 0), len(key))

    def __len__(self) -> int:
        return sum(map(len, self._entries.values()))

    def find(self, text: str, protected: Sequence[Span] = (), any_case: bool = False) -> list[Span]:
        """The terms of `text`, in order. Where two overlap, the longer wins.

        A term may hold the whole of a name or identifier among `protected`, but never a part of
        one, nor a placeholder or tag. `any_case` is for a text that has been lower-cased.
        """
        found = list(_ATOM.finditer(text))
        exact = [_normal(atom[0]) for atom in found]
        lower = [atom.lower() for atom in exact]
        inside = {k for span in protected for k in range(span.start + 1, span.end)}
        closed = {span.start for span in protected if span.kind in (Kind.PLACEHOLDER, Kind.TAG)}
        matches = []
        for first, atom in enumerate(found):
            longest = 0 if atom.start() in inside else self._longest.get(lower[first], 0)
            for stop in range(first + 1, min(first + longest, len(found)) + 1):
                if found[stop - 1].start() in closed:
                    break
                entry = self._entry(tuple(exact[first:stop]), tuple(lower[first:stop]), any_case)
                if entry and found[stop - 1].end() not in inside:
                    matches.append((first, stop, entry))
        terms = []
        claimed: set[int] = set()
        for first, stop, entry in sorted(matches, key=lambda m: (m[0] - m[1], m[0])):
            if claimed.isdisjoint(range(first, stop)):
                claimed.update(range(first, stop))
                start, end = found[first].start(), found[stop - 1].end()
                targets = _targets(entry)
                terms.append(Span(start, end, Kind.TERM, text[start:end], targets, entry.forbidden))
        return sorted(terms, key=lambda term: term.start)

    def _entry(
        self, exact: tuple[str, ...], lower: tuple[str, ...], any_case: bool
    ) -> Entry | None:
        spellings = dict(self._entries.get(lower, ()))
        other = next(iter(spellings.values()), None) if any_case else None
        return spellings.get(exact) or spellings.get(lower) or other


def _targets(entry: Entry) -> tuple[str, ...]:
    return entry.targets or (entry.source,)
