"""Decide what a rare source word is: something to copy, a name, a compound or a word."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache

from ...._languages.lemmas import lemmas
from ...._text.kinds import HAN, Kind, is_reserved, kind_of
from ...resources.resources import Resources
from ..evidence import MIN_TRUSTED_COUNT, has_trusted_entry
from .names import is_name, may_be_name, needs_no_translation, transliterate

_MAX_COMPOUND_LENGTH = 40
"""A word of more characters is not split, since the search is quadratic in its length."""
_MIN_PART_LENGTH = 4
"""A part has this many letters, unless it is Chinese or hyphens set it apart."""
_PART_PENALTY = 14
"""Each part costs this much beside the log of its count, so a split into few parts wins."""
_TO_USUAL_WIDTH = dict(
    zip(range(ord("！"), ord("～") + 1), range(ord("!"), ord("~") + 1), strict=True)
)
"""Unicode has the full-width forms of ASCII in the same order as ASCII itself."""


@dataclass(frozen=True)
class WordReading:
    """What a rare word, or one part of it, is taken to be."""

    word: str
    kind: Kind = Kind.WORD
    translation: tuple[str, ...] | None = None
    """A number, URL or name has a fixed translation. With None, the word is looked up."""
    like: Kind | None = None
    """The substitute is of this kind, if that is not the word's own."""


@dataclass(frozen=True, order=True)
class _Split:
    """One way to cut the start of a compound into parts."""

    score: float
    parts: tuple[str, ...]


class WordReader:
    """`read(word)` gives one reading of a rare word, or one for each of its parts."""

    def __init__(self, resources: Resources, copies: bool = True, splits: bool = True) -> None:
        """`copies` tells numbers, code and names from words, and `splits` takes compounds apart."""
        self._resources = resources
        self._known = resources.source.known
        self._forward = resources.lexicon.forward
        self.copies = copies
        self._splits = splits
        self.read = lru_cache(maxsize=1 << 14)(self._read)

    def _read(self, word: str) -> tuple[WordReading, ...]:
        translation = self._forward.best(word)
        if self.copies:
            kind = self._kind_of(word)
            if kind is not Kind.WORD:
                return (self._read_symbol(word, kind, translation),)
            if is_name(word, translation, self._resources):
                return (self._read_name(word, translation),)
        if self._should_split(word, translation):
            parts = self._split(word, known_only=translation is not None)
            if parts:
                return tuple(map(WordReading, parts))
        if translation is None:
            return (self._read_unseen(word),)
        return (WordReading(word),)

    def _kind_of(self, word: str) -> Kind:
        if is_reserved(word):
            return Kind.CODE
        return kind_of(word, self._resources.source.style.script)

    def _read_symbol(self, word: str, kind: Kind, translation: str | None) -> WordReading:
        """Copy the word, unless the training text has shown that it is written another way."""
        copy = WordReading(word, kind, (self._copy_of(word),))
        if kind in (Kind.NUMBER, Kind.URL) or translation is None or translation == word:
            return copy
        if not has_trusted_entry(word, self._forward):
            return copy
        if word[0].isdigit():  # *4th* must arrive, as any number must.
            return WordReading(word, kind, (translation,))
        return WordReading(word, kind)

    def _copy_of(self, word: str) -> str:
        """Write ％ and ＰＤＦ at their usual width, unless the target's script is wide too."""
        if self._resources.target.style.script == "CJK":
            return word
        return word.translate(_TO_USUAL_WIDTH)

    def _read_name(self, name: str, translation: str | None) -> WordReading:
        if translation:
            return WordReading(name, Kind.NAME)
        # A name that may need a translation counts as a word, so that it is marked for review.
        kind = Kind.NAME if needs_no_translation(name, self._resources) else Kind.WORD
        written = transliterate(name, self._resources, as_name=True)
        return WordReading(name, kind, written, like=Kind.NAME)

    def _read_unseen(self, word: str) -> WordReading:
        if self._splits and (other_form := self._form_with_entry(word)):
            return WordReading(other_form)
        return WordReading(word, translation=transliterate(word, self._resources))

    def _form_with_entry(self, word: str) -> str | None:
        """Return another form of the word that has an entry. *Planet* is no form of *plan*."""
        lower = word.lower()
        if self._forward.best(lower):
            return lower
        lang = self._resources.source.style.lang
        own_lemmas = lemmas(word, lang)
        forms = sorted(own_lemmas)
        for form in (lower[:-1], lower[:-2], lower + "s"):
            if self._forward.count(form) >= MIN_TRUSTED_COUNT and own_lemmas & lemmas(form, lang):
                forms.append(form)
        for form in forms:
            for spelling in (form, form.capitalize()):
                if self._forward.best(spelling):
                    return spelling
        return None

    def _should_split(self, word: str, translation: str | None) -> bool:
        if not self._splits or len(word) > _MAX_COMPOUND_LENGTH:
            return False
        if self._forward.count(word) >= MIN_TRUSTED_COUNT:
            return False
        if translation is not None:
            return len(word) != 2  # Two characters are more often a word than a compound.
        return not (self.copies and may_be_name(word, self._resources))

    def _split(self, word: str, known_only: bool) -> tuple[str, ...]:
        """Return the likeliest parts that spell `word`, or none.

        A part is a known word, or, without `known_only`, any word that has an entry.
        """
        best_up_to = {0: _Split(0.0, ())}
        for end in range(1, len(word) + 1):
            splits = []
            for start, earlier in best_up_to.items():
                part = word[start:end].strip("-")
                if part == word or not _is_long_enough(part, word, start, end):
                    continue
                if part in self._known or (not known_only and self._forward.best(part)):
                    gain = math.log(self._forward.count(part) + 1) - _PART_PENALTY
                    splits.append(_Split(earlier.score + gain, (*earlier.parts, part)))
            if splits:
                best_up_to[end] = max(splits)
        if len(word) not in best_up_to:
            return ()
        return best_up_to[len(word)].parts


def _is_long_enough(part: str, word: str, start: int, end: int) -> bool:
    """Tell whether `part`, which lies at `word[start:end]`, is too long to be there by chance."""
    if len(part) >= _MIN_PART_LENGTH or HAN.fullmatch(word):
        return True
    starts_freely = start == 0 or word[start - 1] == "-"
    ends_freely = end == len(word) or word[end] == "-"
    return starts_freely and ends_freely
