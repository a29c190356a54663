"""Decide what a rare source word is: something to copy, a name, a compound or a word."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

from ...._languages.lemmas import lemmas
from ...._text.kinds import HAN, Kind, is_reserved, kind_of
from ...resources.resources import Resources
from .names import is_name, may_be_name, needs_no_translation, transliterate

_TRUSTED = 2
"""A word seen this often is translated by its own entry, not by its parts."""
_LONGEST_COMPOUND = 40
_SHORTEST_PART = 4


@dataclass(frozen=True)
class Reading:
    word: str
    kind: Kind = Kind.WORD
    translation: tuple[str, ...] | None = None
    """The fixed translation of a number, URL or name; None to look the word up."""
    like: Kind | None = None
    """The kind of its substitute, if that is not its own."""


class Reader:
    def __init__(self, resources: Resources, copies: bool = True, splits: bool = True) -> None:
        """`copies`: tell numbers, code and names from words. `splits`: take compounds apart."""
        self._resources = resources
        self._known = resources.source.known
        self._forward = resources.lexicon.forward
        self.copies = copies
        self._splits = splits
        self.read = lru_cache(maxsize=1 << 14)(self._read)

    def _read(self, word: str) -> tuple[Reading, ...]:
        """One reading, or one for each of the word's parts."""
        kind = (
            Kind.CODE if is_reserved(word) else kind_of(word, self._resources.source.style.script)
        )
        best = self._forward.best(word)
        if kind is not Kind.WORD and self.copies:
            return (self._read_symbol(word, kind, best),)
        if self.copies and is_name(word, best, self._resources):
            return (Reading(word, Kind.NAME) if best else self._read_new_name(word),)
        doubtful = best is None and self.copies and may_be_name(word, self._resources)
        if self._forward.count(word) < _TRUSTED and self._splits and not doubtful:
            parts = self._split(word, known_only=best is not None)
            if parts:
                return tuple(Reading(part) for part in parts)
        if best is None:
            return (self._read_unseen(word),)
        return (Reading(word),)

    def _read_symbol(self, word: str, kind: Kind, best: str | None) -> Reading:
        """Copy it, unless the training text has shown that it is written another way."""
        if kind is Kind.NUMBER:
            return Reading(word, kind, (word,))
        translated = (
            kind is not Kind.URL
            and best not in (None, word)
            and self._forward.count(word) >= _TRUSTED
            and self._forward.probability(word, best or "") > 0.5
        )
        if translated and best and word[0].isdigit():  # 4th must arrive, as any number must
            return Reading(word, kind, (best,))
        return Reading(word, kind, None if translated else (word,))

    def _read_new_name(self, word: str) -> Reading:
        """One that may need a translation counts as a word, so that it is marked for review."""
        kind = Kind.NAME if needs_no_translation(word, self._resources) else Kind.WORD
        return Reading(word, kind, transliterate(word, self._resources, name=True), like=Kind.NAME)

    def _read_unseen(self, word: str) -> Reading:
        relative = self._relative(word) if self._splits else None
        if relative:
            return Reading(relative)
        return Reading(word, translation=transliterate(word, self._resources))

    def _relative(self, word: str) -> str | None:
        """Another form of the same word that has an entry. *Planet* is no form of *plan*."""
        lower, lang = word.lower(), self._resources.source.style.lang
        if self._forward.best(lower):
            return lower
        own = lemmas(word, lang)
        near = (lower[:-1], lower[:-2], lower + "s")
        seen = (form for form in near if self._forward.count(form) >= _TRUSTED)
        forms = [*sorted(own), *(form for form in seen if own & lemmas(form, lang))]
        spellings = (w for form in forms for w in (form, form.capitalize()))
        return next((w for w in spellings if self._forward.best(w)), None)

    def _split(self, word: str, known_only: bool) -> list[str]:
        """The likeliest parts that spell `word`, or none."""
        if len(word) > _LONGEST_COMPOUND:
            return []
        shortest = 1 if HAN.fullmatch(word) else _SHORTEST_PART
        if known_only and len(word) == 2:  # two characters are more often a word than a compound
            return []
        best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
        for end in range(1, len(word) + 1):
            options = []
            for start, (score, parts) in best.items():
                part = word[start:end].strip("-")
                hyphenated = word[start - 1 : start] in ("", "-") and word[end : end + 1] in (
                    "",
                    "-",
                )
                if part == word or (len(part) < shortest and not hyphenated):
                    continue
                if part in self._known or (not known_only and self._forward.best(part)):
                    gain = math.log(self._forward.count(part) + 1) - 14
                    options.append((score + gain, [*parts, part]))
            if options:
                best[end] = max(options)
        return best.get(len(word), (0.0, []))[1]
