"""What a format provides, and the translations that it is given."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Protocol

from .._pipeline.translation import Translation

_CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NO_BREAK = "\xa0\u2007\u202f"
_WORD_AND_SPACE = re.compile(rf"((?<!\w)\w+[^\w\s]*|(?<!\S)[^\w\s]+)([ {_NO_BREAK}])(?=(\w+|.?))")


@dataclass(frozen=True)
class Result:
    """The translation of one entry, or of a part of one."""

    text: str
    review: tuple[str, ...] = ()


def reasons_of(results: Iterable[Result]) -> list[str]:
    """The distinct reasons for review, each on one line and fit to write into any format."""
    reasons = (reason for result in results for reason in result.review)
    return list(dict.fromkeys(" ".join(_CONTROLS.sub(" ", reason).split()) for reason in reasons))


def _with_no_break_spaces(source: str, translation: str) -> str:
    """Tokenizers read them as plain spaces. Each goes back after the word that it followed."""
    if not any(space in source for space in _NO_BREAK):
        return translation
    found = _WORD_AND_SPACE.findall(source)
    # A repeated word is told by the word after it, or else by its order.
    between = {(word, after): space for word, space, after in found}
    kept = {(word, after) for word, _, after in _WORD_AND_SPACE.findall(translation)}
    others: dict[str, deque[str]] = defaultdict(deque)
    for word, space, after in found:
        if (word, after) not in kept:
            others[word].append(space)

    def restore(match: re.Match[str]) -> str:
        word, own, after = match.groups()
        space = between.get((word, after)) or (others[word].popleft() if others[word] else own)
        return word + (space if own == " " else own)

    return _WORD_AND_SPACE.sub(restore, translation)


class Results:
    """The translations of a document's segments."""

    def __init__(self, translations: Mapping[str, Translation]) -> None:
        self._translations = translations
        self._flagged: list[tuple[str, str]] = []

    def __getitem__(self, segment: str) -> Result:
        """Control characters that the model made up are dropped: XML and gettext forbid some."""
        translation = self._translations[segment]
        text = _CONTROLS.sub(lambda found: found[0] * (found[0] in segment), translation.text)
        if not text.strip():
            empty = Result(segment, tuple(translation.review))
            return self.flag(empty, [segment], "the translation was empty, so the source is kept")
        return Result(_with_no_break_spaces(segment, text), tuple(translation.review))

    def flag(self, result: Result, segments: Iterable[str], reason: str) -> Result:
        """`result`, which was made from `segments`, with one more reason for review."""
        self._flagged += [(segment, reason) for segment in segments]
        return Result(result.text, (*result.review, reason))

    def update_records(self) -> None:
        """Done last, or one entry's reason would reach the others that share its segment."""
        for segment, reason in self._flagged:
            translation = self._translations[segment]
            if reason not in translation.review:
                translation.record["review"] = [*translation.review, reason]


class Document(Protocol):
    def segments(self) -> Iterable[str]:
        """The texts to translate, in the file's order."""

    def write(self, results: Results) -> bytes:
        """The file with the translations in it."""
