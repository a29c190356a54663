"""The units of an XLIFF file that want a translation."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from .passages import Passage
from .source import Source
from .tree import Element
from .xliff_inline import InlineReader, is_empty, segments_of

_UNTRANSLATED = ("new", "needs-translation", "initial")
_INHERITED = ("translate", "xml:space", "maxwidth", "size-unit")


@dataclass(frozen=True)
class Slot:
    """The place for one target: in a trans-unit of version 1.2, or a segment of version 2."""

    parent: Element
    source: Element
    """The seg-source if there is one, whose segments the target has to repeat."""
    target: Element | None
    passages: list[Passage]
    is_translated: bool
    is_wanted: bool
    """False under translate="no"."""
    gaps: list[tuple[Element, Element]]
    """The empty segments of a partly translated target, each after its source."""

    @property
    def is_open(self) -> bool:
        lacks_text = bool(self.gaps) or not self.is_translated
        return self.is_wanted and lacks_text and not is_empty(self.source)


@dataclass(frozen=True)
class Unit:
    element: Element
    slots: list[Slot]
    max_characters: int | None


def read_units(
    source: Source, parent: Element, prefix: str, inherited: Mapping[str, str]
) -> Iterator[Unit]:
    """`prefix` is that of XLIFF's own elements. Those of its modules have another."""
    settings = _inherit(parent, inherited)
    if parent.name not in (prefix + "trans-unit", prefix + "unit"):
        names = ("file", "body", "group", "trans-unit", "unit")
        for child in parent.elements(*(prefix + name for name in names)):
            yield from read_units(source, child, prefix, settings)
        return
    reader, slots = InlineReader(source), []
    is_version_2 = parent.name == prefix + "unit"
    holders = list(parent.elements(prefix + "segment", prefix + "ignorable"))
    for holder in holders if is_version_2 else [parent]:
        original, target = holder.find(prefix + "source"), holder.find(prefix + "target")
        if not original:
            raise source.error(holder.start, f"<{holder.name}> has no <source>; add one")
        text = holder.find(prefix + "seg-source") or original
        keeps_space = _inherit(original, settings).get("xml:space") == "preserve"
        is_translated = _is_translated(source, holder, text, target)
        gaps = _gaps(text, target) if target and is_translated else []
        parts = [segment for segment, _ in gaps] or [text]
        passages = [passage for part in parts for passage in reader.read(part, keeps_space)]
        if holder.name != prefix + "ignorable":
            wanted = settings.get("translate") != "no"
            slots.append(Slot(holder, text, target, passages, is_translated, wanted, gaps))
    width = settings.get("maxwidth", "").strip()
    is_limited = settings.get("size-unit") == "char" and width.isdecimal() and len(width) < 10
    yield Unit(parent, slots, int(width) if is_limited else None)


def _inherit(element: Element, inherited: Mapping[str, str]) -> dict[str, str]:
    own = {name: value for name in _INHERITED if (value := element.attributes.get(name))}
    return {**inherited, **own}


def _gaps(text: Element, target: Element) -> list[tuple[Element, Element]]:
    targets = segments_of(target)
    return [
        (segment, targets[mid])
        for mid, segment in segments_of(text).items()
        if mid in targets and is_empty(targets[mid]) and not is_empty(segment)
    ]


def _is_translated(source: Source, holder: Element, text: Element, target: Element | None) -> bool:
    if not target or is_empty(target):
        return False
    # Some tools fill each new target with a copy of its source, and say so in its state.
    state = target.attributes.get("state") or holder.attributes.get("state")
    contents = {
        source.text[element.content_start : element.content_end] for element in (text, target)
    }
    return state not in _UNTRANSLATED or len(contents) > 1
