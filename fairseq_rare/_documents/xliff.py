"""XLIFF 1.2 and 2."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape, unescape
from pathlib import Path

from .document import Result, Results, reasons_of
from .languages import LanguagePair
from .messages import MessageReader
from .passages import rewrite
from .source import Edit, Source, in_order, insertion
from .tree import Element, set_attribute
from .xliff_inline import local_name
from .xliff_units import Slot, Unit, read_units
from .xml_tree import read_xml

AUTHOR = "fairseq-rare"

# Tags, and the native code that some inline elements hold.
_MARKUP = re.compile(r"<((?:\w+:)?(?:ph|bpt|ept|it))\b[^<>]*(?<!/)>.*?</\1\s*>|<[^<>]*>", re.S)


def read(path: Path, languages: LanguagePair) -> Xliff:
    return Xliff(*read_xml(path), languages)


class Xliff:
    def __init__(self, source: Source, root: Element, languages: LanguagePair) -> None:
        self._source, self._languages = source, languages
        version = root.attributes.get("version", "")
        if local_name(root) != "xliff" or not version.startswith(("1.", "2.")):
            message = "the root is not <xliff> with version 1.2 or 2; export the file as XLIFF"
            raise source.error(root.start, message)
        self._is_version_2 = version.startswith("2.")
        self._prefix = root.name.removesuffix("xliff")
        self._units = list(read_units(source, root, self._prefix, {}))
        slots = [slot for unit in self._units for slot in unit.slots]
        self._language_edits = list(self._check_languages(root, slots))
        reader = MessageReader((p.segment for slot in slots for p in slot.passages), languages)
        self._messages = {
            passage.segment: reader.read(passage.segment)
            for slot in slots
            if slot.is_open
            for passage in slot.passages
        }

    def segments(self) -> Iterator[str]:
        for message in self._messages.values():
            yield from message.segments

    def write(self, results: Results) -> bytes:
        edits = [edit for unit in self._units for edit in self._fill(unit, results)]
        return self._source.encode_markup(self._source.edited([*self._language_edits, *edits]))

    def _check_languages(self, root: Element, slots: list[Slot]) -> Iterator[Edit]:
        """Refuse a file for another pair, and name the target language where it is not named."""
        languages = self._languages
        names = ("srcLang", "trgLang")
        holders = [root]
        if not self._is_version_2:
            names = ("source-language", "target-language")
            holders = list(root.elements(self._prefix + "file"))
        is_template = not any(slot.is_translated for slot in slots)
        for holder in holders:
            source, target = (holder.attributes.get(name) for name in names)
            # Some tools give a template the source language for both.
            is_unnamed = not target or (is_template and languages.is_source(target))
            if (source and not languages.is_source(source)) or not (
                is_unnamed or languages.is_target(target or "")
            ):
                raise self._source.error(
                    holder.start,
                    f"the file is for {source or '?'} to {target or '?'}, not {languages.source} "
                    f"to {languages.target}; give its languages, or correct {' and '.join(names)}",
                )
            if not target or not languages.is_target(target):
                yield set_attribute(self._source, holder, names[1], languages.target_tag)

    def _fill(self, unit: Unit, results: Results) -> Iterator[Edit]:
        notes: list[str] = []
        for slot in (slot for slot in unit.slots if slot.is_open):
            done = []
            for passage in slot.passages:
                message = self._messages[passage.segment]
                done.append(passage.check(message.translated(results), message.segments, results))
            content = self._content(slot, done)
            limit = unit.max_characters
            if limit is not None and (length := len(unescape(_MARKUP.sub("", content)))) > limit:
                segments = (s for p in slot.passages for s in self._messages[p.segment].segments)
                reason = f"the target has {length} characters, but maxwidth is {limit}; shorten it"
                done.append(results.flag(Result(content), segments, reason))
            reasons = reasons_of(done)
            yield from self._target(slot, content, needs_review=bool(reasons))
            notes += reasons
        if notes:
            yield self._notes(unit, list(dict.fromkeys(notes)))

    def _content(self, slot: Slot, done: list[Result]) -> str:
        def inside(element: Element, edits: list[Edit]) -> str:
            return self._source.excerpt(element.content_start, element.content_end, edits)

        edits = rewrite(self._source, zip(slot.passages, (r.text for r in done), strict=True))
        if not (slot.target and slot.gaps):
            return inside(slot.source, edits)
        filled = (_set_content(gap, inside(segment, edits)) for segment, gap in slot.gaps)
        return inside(slot.target, in_order(filled))

    def _target(self, slot: Slot, content: str, needs_review: bool) -> Iterator[Edit]:
        source, target = self._source, slot.target
        attributes = {
            name: value
            for name, value in slot.source.attributes.items()
            if name == "xml:space" or name.startswith("xmlns")
        }
        if self._is_version_2:
            # Version 2 has no state for this. Tools show an initial segment as still to be done.
            state = "initial" if needs_review else "translated"
            detail = f"{AUTHOR}:needs-review" if needs_review else None
            yield set_attribute(source, slot.parent, "state", state)
            yield set_attribute(source, slot.parent, "subState", detail)
        elif needs_review or not (target and slot.gaps and _awaits_review(target)):
            attributes["state"] = "needs-review-translation" if needs_review else "translated"
        if not target:
            element = self._element("target", content, attributes)
            yield insertion(slot.source.end, self._line_break(slot.source) + element)
            return
        if not self._languages.is_target(target.attributes.get("xml:lang", self._languages.target)):
            attributes["xml:lang"] = self._languages.target_tag
        for name, value in attributes.items():
            yield set_attribute(source, target, name, value)
        yield _set_content(target, content)

    def _notes(self, unit: Unit, reasons: list[str]) -> Edit:
        author = {"category" if self._is_version_2 else "from": AUTHOR}
        notes = [
            self._element("note", escape(f"Review: {r}", quote=False), author) for r in reasons
        ]
        if not self._is_version_2:
            last: Element | None = unit.slots[0].target or unit.slots[0].source
        else:
            holder = unit.element.find(self._prefix + "notes")
            last = [None, *holder.elements()][-1] if holder else None
            if holder and not last:
                return _set_content(holder, "".join(notes))
        if last:
            return insertion(last.end, "".join(self._line_break(last) + note for note in notes))
        # The schema puts notes after the modules' elements, and before these.
        names = (self._prefix + name for name in ("originalData", "segment", "ignorable"))
        first = next(unit.element.elements(*names))
        block = self._element("notes", "".join(notes), {})
        return insertion(first.start, block + self._line_break(first))

    def _element(self, name: str, content: str, attributes: dict[str, str]) -> str:
        written = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
        return f"<{self._prefix}{name}{written}>{content}</{self._prefix}{name}>"

    def _line_break(self, element: Element) -> str:
        """The line end and indentation before an element; empty if it does not start a line."""
        text, start = self._source.text, element.start
        while text[start - 1] in " \t":
            start -= 1
        return (
            self._source.newline + text[start : element.start] if text[start - 1] in "\r\n" else ""
        )


def _awaits_review(target: Element) -> bool:
    state = target.attributes.get("state", "")
    return state.startswith("needs-") and state != "needs-translation"


def _set_content(element: Element, content: str) -> Edit:
    if element.has_end_tag:
        return Edit(element.content_start, element.content_end, content)
    return Edit(element.end - len("/>"), element.end, f">{content}</{element.name}>")
