"""Notice by its shape, in any language, what a chat model has added to its translation.

These are no rules of the check, since a person may well add a sentence or a gloss on purpose.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import regex

from .._text.edits import MASK
from .._text.sentences import full_stops
from .comparison import Comparison
from .faults import Fault, FaultKind, quoted
from .whole_text import length_in_letters

MIN_SHARE = 0.9
"""A sentence's translation is taken to have this share of its length, and a half of it less."""

_COLON = regex.compile(r":\s+|：")
_BRACKETS = regex.compile(r"(?<!\w)[(\[][^()\[\]]+[)\]]|（[^（）]+）")
"""Brackets that are joined to a word, as in *auteur(e)*, only hold its ending."""
_ASIDE_MARK = regex.compile(r"[(\[（–—]|\s-\s")


@dataclass(frozen=True)
class _Suspect:
    """A part at one end of a translation, which may have been added."""

    part: range
    neighbour: range
    """The sentence of the translation that would be at that end without the part."""
    original: range
    """The sentence at that end of the source."""


def surplus_faults(comparison: Comparison, lines: int) -> Iterator[Fault]:
    """Yield a doubt for each thing that the source has no counterpart of.

    `lines` is the number of lines that the reply had, before they were joined.
    """
    source, translation = comparison.source.masked, comparison.masked
    in_source = _between(full_stops(source, set(), inside_words=True), source)
    if lines > len(in_source) + comparison.source.text.count("\n"):
        yield _doubt("the reply has more lines than the source has sentences")

    suspects = []
    sentences = _between(_sentence_starts(translation), translation)
    if len(sentences) > len(in_source):
        suspects.append(_Suspect(sentences[0], sentences[1], in_source[0]))
        suspects.append(_Suspect(sentences[-1], sentences[-2], in_source[-1]))
    colons = list(_COLON.finditer(translation))
    if len(colons) > source.count(":") + source.count("：") and colons[0].start() in sentences[0]:
        end = colons[0].end()
        suspects.append(_Suspect(range(end), range(end, sentences[0].stop), in_source[0]))
    for suspect in sorted(suspects, key=lambda suspect: len(suspect.part)):
        if _is_surplus(suspect, comparison):
            text = comparison.text_at(suspect.part)
            yield _doubt(f"{quoted(text)} may be no part of the translation")
            break

    if not _ASIDE_MARK.search(comparison.source.text):
        for brackets in _BRACKETS.finditer(translation):
            if MASK not in brackets[0]:
                yield _doubt(f"{quoted(brackets[0])} is in brackets, and the source has none")


def _sentence_starts(text: str) -> list[int]:
    """Return where each sentence but the first starts. An abbreviation's full stop starts none."""
    starts = []
    for offset in full_stops(text, set(), inside_words=True):
        last_word = text[:offset].rsplit(maxsplit=1)[-1]
        is_abbreviation = last_word.endswith(".") and len(last_word) <= len("Dr.")
        if not is_abbreviation and not text[offset].islower():
            starts.append(offset)
    return starts


def _between(starts: list[int], text: str) -> list[range]:
    return [range(start, stop) for start, stop in pairwise([0, *starts, len(text)])]


def _is_surplus(suspect: _Suspect, comparison: Comparison) -> bool:
    """Tell whether the neighbour is long enough to be the translation, and the part is not."""
    if MASK in comparison.masked[suspect.part.start : suspect.part.stop]:
        return False  # It holds something of the source.
    source = comparison.source.text
    original = source[suspect.original.start : suspect.original.stop]
    needed = MIN_SHARE * length_in_letters(original)
    if length_in_letters(comparison.text_at(suspect.neighbour)) < needed:
        return False
    # If the source has no other sentence, then no other can account for the part.
    return original == source or length_in_letters(comparison.text_at(suspect.part)) < needed


def _doubt(message: str) -> Fault:
    return Fault(FaultKind.COMMENTARY, message, certain=False)
