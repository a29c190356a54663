"""The units of an XLIFF file that want a translation."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from .passages import Passage
from .source import Source
from .tree import Element
from .xliff_inline import InlineReader, is_empty

_UNTRANSLATED = ("new", "needs-translation", "initial")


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


@dataclass(frozen=True)
class Unit:
    element: Element
    slots: list[Slot]


def read_units(
    source: Source, parent: Element, prefix: str, wanted: bool = True, keeps_space: bool = False
) -> Iterator[Unit]:
    """`prefix` is that of XLIFF's own elements. Those of its modules have another."""
    wanted, keeps_space = _inherit(parent, wanted, keeps_space)
    if parent.name not in (prefix + "trans-unit", prefix + "unit"):
        names = ("file", "body", "group", "trans-unit", "unit")
        for child in parent.elements(*(prefix + name for name in names)):
            yield from read_units(source, child, prefix, wanted, keeps_space)
        return
    reader, slots = InlineReader(source), []
    is_version_2 = parent.name == prefix + "unit"
    holders = list(parent.elements(prefix + "segment", prefix + "ignorable"))
    for holder in holders if is_version_2 else [parent]:
        original, target = holder.find(prefix + "source"), holder.find(prefix + "target")
        if not original:
            raise source.error(holder.start, f"<{holder.name}> has no <source>; add one")
        text = holder.find(prefix + "seg-source") or original
        passages = reader.read(text, _inherit(original, wanted, keeps_space)[1])
        if holder.name != prefix + "ignorable":
            is_translated = _is_translated(source, holder, text, target)
            slots.append(Slot(holder, text, target, passages, is_translated, wanted))
    yield Unit(parent, slots)


def _inherit(element: Element, wanted: bool, keeps_space: bool) -> tuple[bool, bool]:
    translate, space = (element.attributes.get(name) for name in ("translate", "xml:space"))
    return translate != "no" if translate else wanted, space == "preserve" if space else keeps_space


def _is_translated(source: Source, holder: Element, text: Element, target: Element | None) -> bool:
    if not target or is_empty(target):
        return False
    # Some tools fill each new target with a copy of its source, and say so in its state.
    state = target.attributes.get("state") or holder.attributes.get("state")
    contents = {
        source.text[element.content_start : element.content_end] for element in (text, target)
    }
    return state not in _UNTRANSLATED or len(contents) > 1
