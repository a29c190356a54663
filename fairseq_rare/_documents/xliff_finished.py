"""The units of an XLIFF file that a person has finished, as the pairs of a memory."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .._memory.pairs import MemoryPair
from .document import is_accepted_note
from .inline_codes import InlineCode, Part, with_short_tags
from .languages import Locales
from .line_numbers import LineNumbers
from .messages import MessageReader
from .passages import SHORT_TAG, Passage
from .source import Source
from .xliff_inline import InlineReader, local_name, text_with_tags, visible_text
from .xliff_units import MarkedSegment, TextPair, Unit, XliffFile, placeholders_of

_IDENTIFIER = re.compile(r"""<[^<>]*?\s(?:id|mid|startRef)\s*=\s*["']([^"']*)""")
_UNREAD_QUALIFIERS = ("mt-suggestion", "leveraged-mt", "tm-suggestion", "fuzzy-match")
_READ_STATES = ("signed-off", "reviewed", "final")
"""A target with such a qualifier was proposed by a tool. It counts only in one of these states."""
_UNFINISHED_IN_TRADOS = ("Draft", "RejectedTranslation", "RejectedSignOff")


def finished_pairs(file: XliffFile, locales: Locales) -> Iterator[MemoryPair]:
    units = [unit for unit in file.units if unit.is_translated and not _is_ours(file, unit)]
    if not units:
        return
    texts = (text_with_tags(pair.source) for unit in file.units for pair in unit.pairs)
    reader = MessageReader(texts, locales)
    lines = LineNumbers(file.source.text)
    for unit in units:
        for source, target in _translated_passages(file, unit):
            parts = _parts_of(source, file.source), _parts_of(target, file.source)
            origin = f"{file.source.path}:{lines.at(target.start)}"
            pair = MemoryPair(*with_short_tags(*parts), origin)
            yield from reader.segment_pairs(pair, placeholders_of(unit, pair.source))


def _is_ours(file: XliffFile, unit: Unit) -> bool:
    """Tell whether we wrote a unit as finished, and no person has signed it off since."""
    if any(map(_is_signed_off, unit.pairs)):
        return False
    return any(is_accepted_note(visible_text(note)) for note in file.notes_of(unit))


def _is_signed_off(pair: TextPair) -> bool:
    """XLIFF 1.2 has the state on the target, and XLIFF 2 on the segment around it."""
    states = {element.attributes.get("state") for element in (pair.target, pair.parent) if element}
    return pair.parent.attributes.get("approved") == "yes" or not states.isdisjoint(_READ_STATES)


def _is_finished(pair: TextPair) -> bool:
    if not pair.target or not pair.is_translated or pair.needs_review:
        return False
    qualifier = pair.target.attributes.get("state-qualifier", "")
    if qualifier in _UNREAD_QUALIFIERS or qualifier.startswith("rejected-"):
        return _is_signed_off(pair)
    for element in pair.parent.descendants():
        if local_name(element) == "seg" and element.attributes.get("conf") in _UNFINISHED_IN_TRADOS:
            return False
    return local_name(pair.parent) != "ignorable"


def _translated_passages(file: XliffFile, unit: Unit) -> Iterator[tuple[Passage, Passage]]:
    source_reader, target_reader = InlineReader(file.source), InlineReader(file.source)
    for pair in unit.pairs:
        settings = unit.settings.within(pair.parent).within(pair.source)
        keeps_space = settings.space == "preserve"
        # An unfinished pair is read too, for it may hold a marker that protects later text.
        for part in pair.segments or [MarkedSegment(pair.source, pair.target or pair.source)]:
            sources = source_reader.read(part.source, keeps_space, settings.is_wanted)
            targets = target_reader.read(part.target, keeps_space, settings.is_wanted)
            if len(sources) == len(targets) and _is_finished(pair):
                yield from zip(sources, targets, strict=True)


def _parts_of(passage: Passage, source: Source) -> list[Part]:
    parts: list[Part] = []
    for text in SHORT_TAG.split(passage.segment):
        code = passage.codes.get(text)
        if code is None:
            parts.append(text)
            continue
        markup = source.text[code.start : code.end]
        identifier = _IDENTIFIER.match(markup)
        parts.append(InlineCode(code.role, identifier[1] if identifier else markup))
    return parts
