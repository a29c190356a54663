"""XLIFF 1.2 and 2."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape
from itertools import chain
from pathlib import Path

from .._memory.pairs import MemoryPair
from .._pipeline.translation import Input
from .document import (
    OWN_NOTES,
    REPLACED_PREFIX,
    REVIEW_PREFIX,
    EntryCounts,
    FillOptions,
    FinishedPairs,
    Target,
    TranslatedEntry,
    TranslatedFile,
    Translations,
    joined,
    notes_for,
    on_one_line,
    reasons_of,
)
from .languages import Locales, is_same_locale
from .line_numbers import LineNumbers
from .messages import Message, MessageReader, length_fault
from .passages import Passage, rewrite
from .source import SourceEdit, in_order, insertion
from .tree import Element, line_break_before, set_attribute, set_content
from .xliff_finished import finished_pairs
from .xliff_inline import InlineReader, is_empty, local_name, text_with_tags, visible_text
from .xliff_units import (
    AUTHOR,
    NEEDS_REVIEW,
    MarkedSegment,
    TextPair,
    Unit,
    XliffFile,
    lacks_text,
    placeholders_of,
)
from .xliff_update import update_xliff
from .xml_tree import parse_xml, read_xml


def read(path: Path, languages: Locales, options: FillOptions) -> XliffCatalogue:
    """Read a file, and what the output has translated already."""
    file = XliffFile(read_xml(path))
    finished = finished_pairs(file, languages)
    newly_obsolete = 0
    if options.existing:
        existing = XliffFile(read_xml(options.existing))
        file.check_languages(languages)
        existing.check_languages(languages)
        finished = chain(finished, finished_pairs(existing, languages))
        updated = update_xliff(existing, file, languages)
        file, newly_obsolete = updated.file, updated.newly_obsolete
    catalogue = XliffCatalogue(file, languages, options)
    catalogue.counts.obsolete = newly_obsolete
    catalogue.finished = finished
    return catalogue


def read_finished(path: Path, languages: Locales) -> FinishedPairs:
    file = XliffFile(read_xml(path))
    missing_names = file.check_languages(languages)
    return FinishedPairs(list(finished_pairs(file, languages)), names_languages=not missing_names)


@dataclass(frozen=True)
class OpenPair:
    """A source whose target is to be written."""

    pair: TextPair
    gaps: list[MarkedSegment]
    """If there are any, only these segments of the target are written."""
    passages: list[Passage]
    messages: list[Message]
    """There is one message for each passage."""

    @property
    def segments(self) -> Iterator[Input]:
        for message in self.messages:
            yield from message.segments


@dataclass(frozen=True)
class OpenUnit:
    unit: Unit
    pairs: list[OpenPair]

    @property
    def segments(self) -> Iterator[Input]:
        for pair in self.pairs:
            yield from pair.segments


class XliffCatalogue:
    def __init__(self, file: XliffFile, languages: Locales, options: FillOptions) -> None:
        self._file = file
        self._source = file.source
        self._languages = languages
        self._options = options
        self._language_edits = file.check_languages(languages)
        texts = (text_with_tags(pair.source) for unit in file.units for pair in unit.pairs)
        self._message_reader = MessageReader(texts, languages)
        self.counts = EntryCounts()
        self.finished: Iterator[MemoryPair] = iter(())
        self._open_units = [self._read_unit(unit) for unit in file.units]

    def segments(self) -> Iterator[Input]:
        for open_unit in self._open_units:
            yield from open_unit.segments

    def write(self, translations: Translations) -> bytes:
        edits = list(self._language_edits)
        for open_unit in self._open_units:
            if open_unit.pairs and translations.has_all(open_unit.segments):
                edits.extend(self._fill(open_unit, translations))
                translations.filled += len(open_unit.pairs)
        return self._source.encode_markup(self._source.edited(edits))

    def _read_unit(self, unit: Unit) -> OpenUnit:
        """Count the unit's targets, and find those that are to be written."""
        inline_reader = InlineReader(self._source)
        open_pairs = []
        for pair in unit.pairs:
            # An ignorable is read too, for it may hold a marker that protects later text.
            open_pair = self._read_pair(unit, pair, inline_reader)
            if local_name(pair.parent) == "ignorable":
                continue
            is_wanted = bool(open_pair.passages) or unit.settings.is_wanted
            is_open = open_pair.gaps or not pair.is_translated or self._is_redone(pair)
            if is_wanted and is_open and not is_empty(pair.source):
                self.counts.filled += 1
                open_pairs.append(open_pair)
            elif not pair.is_translated:
                self.counts.skipped += 1
            else:
                self.counts.kept += 1
                if is_wanted and pair.needs_review:
                    self.counts.kept_fuzzy += 1
        return OpenUnit(unit, open_pairs)

    def _is_redone(self, pair: TextPair) -> bool:
        return self._options.redo_fuzzy and pair.needs_review

    def _read_pair(self, unit: Unit, pair: TextPair, reader: InlineReader) -> OpenPair:
        gaps = [] if self._is_redone(pair) else pair.gaps
        settings = unit.settings.within(pair.parent).within(pair.source)
        passages = []
        for part in [gap.source for gap in gaps] or [pair.source]:
            passages.extend(reader.read(part, settings.space == "preserve", settings.is_wanted))
        messages = []
        if gaps or not pair.is_translated or self._is_redone(pair):
            for passage in passages:
                placeholders = placeholders_of(unit, passage.segment, self._options.patterns)
                message = self._message_reader.read(
                    passage.segment,
                    placeholders,
                    comment=self._comment_on(unit),
                    max_length=unit.settings.max_characters,
                )
                messages.append(message)
        return OpenPair(pair, gaps, passages, messages)

    def _comment_on(self, unit: Unit) -> str:
        """Return what the unit's notes say, apart from those that we wrote."""
        ours = (*OWN_NOTES, REVIEW_PREFIX, REPLACED_PREFIX)
        notes = [on_one_line(visible_text(note)) for note in self._file.notes_of(unit)]
        return " ".join(note for note in notes if not note.startswith(ours))

    def _fill(self, open_unit: OpenUnit, translations: Translations) -> list[SourceEdit]:
        unit = open_unit.unit
        edits = []
        notes = []
        for open_pair in open_unit.pairs:
            target = self._translate(open_pair, unit, translations)
            reasons = reasons_of([target])
            # A source of tags or signs alone is copied, and no machine had a part in that.
            is_finished = not reasons and (self._options.accept or not target.segments)
            edits.extend(self._write_target(open_pair, target.text, is_finished))
            old_target = open_pair.pair.target
            is_redone = self._is_redone(open_pair.pair)
            if is_redone and old_target and self._file.content_of(old_target) != target.text:
                notes.append(REPLACED_PREFIX + on_one_line(text_with_tags(old_target)))
            if target.segments or reasons:
                notes.extend(notes_for([target], is_finished))
        if unit.element.attributes.get("approved") == "yes":
            edits.append(set_attribute(self._source, unit.element, "approved", "no"))
        edits.extend(self._write_notes(open_unit, list(dict.fromkeys(notes))))
        return edits

    def _translate(self, open_pair: OpenPair, unit: Unit, translations: Translations) -> Target:
        """Return the whole content of the target element, as markup."""
        parts = []
        for passage, message in zip(open_pair.passages, open_pair.messages, strict=True):
            parts.append(passage.checked(message.translated(translations), translations))
        texts = [part.text for part in parts]
        edits = rewrite(self._source, zip(open_pair.passages, texts, strict=True))

        pair = open_pair.pair
        if pair.target and open_pair.gaps:
            filled = [set_content(g.target, self._inside(g.source, edits)) for g in open_pair.gaps]
            target = joined(self._inside(pair.target, in_order(filled)), parts)
        else:
            target = joined(self._inside(pair.source, edits), parts)

        limit = unit.settings.max_characters
        if limit is not None:
            too_long = length_fault(self._visible_length(target.text), limit, "maxwidth")
            if too_long:
                return translations.flag(target, too_long)
        return target

    def _inside(self, element: Element, edits: list[SourceEdit]) -> str:
        return self._source.excerpt(element.content_start, element.content_end, edits)

    def _visible_length(self, content: str) -> int:
        # The file's prologue may declare a DTD, without which an entity would be an error.
        prologue = self._source.text[: self._file.root.start]
        fragment = replace(self._source, text=f"{prologue}<target>{content}</target>")
        return len(visible_text(parse_xml(fragment)))

    def _write_target(
        self, open_pair: OpenPair, content: str, is_finished: bool
    ) -> list[SourceEdit]:
        source, pair = self._source, open_pair.pair
        edits = []
        attributes = {}
        for name, value in pair.source.attributes.items():
            if name == "xml:space" or name.startswith("xmlns"):
                attributes[name] = value

        if self._file.is_version_2:
            # Tools show an initial segment as one that is still to be done.
            state, sub_state = ("translated", None) if is_finished else ("initial", NEEDS_REVIEW)
            edits.append(set_attribute(source, pair.parent, "state", state))
            edits.append(set_attribute(source, pair.parent, "subState", sub_state))
        elif not is_finished:
            attributes["state"] = "needs-review-translation"
        elif not (open_pair.gaps and _was_sent_to_review(pair)):
            attributes["state"] = "translated"

        if not pair.target:
            line_break = line_break_before(source, pair.source)
            element = self._new_element("target", content, attributes)
            return [*edits, insertion(pair.source.end, line_break + element)]
        language = pair.target.attributes.get("xml:lang")
        if language is not None and not self._languages.is_target(language):
            attributes["xml:lang"] = self._languages.target_tag
        for name, value in attributes.items():
            edits.append(set_attribute(source, pair.target, name, value))
        return [*edits, set_content(pair.target, content)]

    def _write_notes(self, open_unit: OpenUnit, texts: list[str]) -> list[SourceEdit]:
        """Add our notes to a unit. Those of an earlier run go, if its translation has gone."""
        if not texts:
            return []
        keeps_old_text = any(open_pair.gaps for open_pair in open_unit.pairs)
        written = {open_pair.pair.parent for open_pair in open_unit.pairs}
        for pair in open_unit.unit.pairs:
            if pair.is_translated and pair.parent not in written:
                keeps_old_text = True

        author_attribute = "category" if self._file.is_version_2 else "from"
        edits = []
        missing = list(texts)
        for note in self._file.notes_of(open_unit.unit):
            text = visible_text(note)
            if note.attributes.get(author_attribute) != AUTHOR:
                continue
            if text in missing:
                missing.remove(text)
            elif not keeps_old_text and text.startswith((*OWN_NOTES, REVIEW_PREFIX)):
                start = note.start - len(line_break_before(self._source, note))
                edits.append(SourceEdit(start, note.end, ""))
        notes = []
        for text in missing:
            content = escape(text, quote=False)
            notes.append(self._new_element("note", content, {author_attribute: AUTHOR}))
        return [*edits, self._insert_notes(open_unit.unit, notes)]

    def _insert_notes(self, unit: Unit, notes: list[str]) -> SourceEdit:
        if not self._file.is_version_2:
            return self._insert_after(unit.pairs[0].target or unit.pairs[0].source, notes)
        holder = self._file.child(unit.element, "notes")
        if holder:
            present = list(holder.elements())
            if present:
                return self._insert_after(present[-1], notes)
            return set_content(holder, "".join(notes))
        # The schema puts notes after the modules' elements, and before these.
        following = next(self._file.children(unit.element, "originalData", "segment", "ignorable"))
        block = self._new_element("notes", "".join(notes), {})
        return insertion(following.start, block + line_break_before(self._source, following))

    def _insert_after(self, element: Element, new_elements: list[str]) -> SourceEdit:
        line_break = line_break_before(self._source, element)
        return insertion(element.end, "".join(line_break + new for new in new_elements))

    def _new_element(self, name: str, content: str, attributes: dict[str, str]) -> str:
        name = self._file.prefix + name
        written = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
        return f"<{name}{written}>{content}</{name}>"


def _was_sent_to_review(pair: TextPair) -> bool:
    state = pair.target.attributes.get("state", "") if pair.target else ""
    return state.startswith("needs-") and state != "needs-translation"


def read_translated(path: Path) -> TranslatedFile:
    """Read the translations that a file holds, to check them."""
    file = XliffFile(read_xml(path))
    lines = LineNumbers(file.source.text)
    entries: list[TranslatedEntry] = []
    for unit in file.units:
        for pair in unit.pairs:
            if unit.settings.is_wanted and local_name(pair.parent) != "ignorable":
                entries.extend(_translated_parts(file, unit, pair, lines))
    source_name, target_name = file.language_attributes
    source_lang = _only_language(file, source_name)
    return TranslatedFile(source_lang, _only_language(file, target_name), entries)


def _only_language(file: XliffFile, attribute: str) -> str | None:
    first = None
    for holder in file.language_holders:
        language = holder.attributes.get(attribute)
        if first and language and not is_same_locale(first, language):
            message = f"{attribute} is {language} here and {first} above; split it by language"
            raise file.source.error(holder.start, message)
        first = first or language
    return first or None


def _translated_parts(
    file: XliffFile, unit: Unit, pair: TextPair, lines: LineNumbers
) -> Iterator[TranslatedEntry]:
    """Yield the whole target, or its translated segments if some are still empty."""
    if not pair.target or not pair.is_translated:
        return
    parts = [MarkedSegment(pair.source, pair.target)]
    if pair.gaps:
        parts = [part for part in pair.segments if not lacks_text(part.source, part.target)]
    length = len(visible_text(pair.target))
    too_long = length_fault(length, unit.settings.max_characters, "maxwidth")
    for part in parts:
        source, translation = text_with_tags(part.source), text_with_tags(part.target)
        file.source.check_length(part.source.start, source)
        file.source.check_length(part.target.start, translation)
        yield TranslatedEntry(
            lines.at(part.target.start),
            (source,),
            translation,
            placeholders_of(unit, source),
            is_fuzzy=pair.needs_review,
            faults=(too_long,) if too_long else (),
        )
