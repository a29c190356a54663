"""gettext's PO and POT files."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from .._checks.faults import Fault, FaultKind
from .._memory.pairs import MemoryPair
from .._pipeline.translation import Input
from .._text.placeholders import Placeholders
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
    notes_for,
    reasons_of,
)
from .format_errors import find_format_error
from .languages import DEFAULT_SOURCE_LANG, Locales
from .line_numbers import LineNumbers
from .messages import Message, MessageReader, length_fault
from .plurals import PluralRule, parse_rule, rule_of
from .po_entries import (
    EXTRACTED,
    PREVIOUS,
    REFERENCE,
    WIDTH,
    PoEntry,
    flag_lines,
    format_field,
    quote,
    read_entries,
)
from .po_finished import checksum_of, finished_pairs, sources_by_keyword
from .po_header import Header, TargetHeader, declared_charset
from .po_update import update_catalogue
from .source import LINE_END, Source, SourceEdit, decode, read_bytes


def read(path: Path, languages: Locales, options: FillOptions) -> PoCatalogue:
    """Read a template or a catalogue, and what the output has translated already."""
    source, charset, entries = _read_to_fill(path, languages)
    finished = finished_pairs(source, entries, languages)
    newly_obsolete = 0
    if options.existing:
        existing, charset, old_entries = _read_to_fill(options.existing, languages)
        finished = chain(finished, finished_pairs(existing, old_entries, languages))
        updated = update_catalogue(existing, source)
        source, newly_obsolete = updated.source, updated.newly_obsolete
        entries = read_entries(source)
    catalogue = PoCatalogue(source, charset, entries, languages, options)
    catalogue.finished = finished
    catalogue.counts.obsolete = newly_obsolete
    return catalogue


def read_finished(path: Path, languages: Locales) -> FinishedPairs:
    source, _, entries = _read_to_fill(path, languages)
    header = Header(source, entries)
    source_lang = header.get("X-Source-Language")
    if source_lang and not languages.is_source(source_lang):
        message = f"the file is from {source_lang}, not {languages.source}; use another file"
        raise header.error("X-Source-Language", message)
    pairs = list(finished_pairs(source, entries, languages))
    is_source_known = bool(source_lang) or languages.is_source(DEFAULT_SOURCE_LANG)
    return FinishedPairs(pairs, names_languages=is_source_known and header.language is not None)


def _read_file(path: Path) -> tuple[Source, str | None, list[PoEntry]]:
    """Return a file's text, the charset that it declares, and its entries."""
    data = read_bytes(path)
    charset = declared_charset(data)
    source = decode(path, data, charset)
    entries = read_entries(source)
    if not entries:
        raise source.error(0, "the file has no entries; extract the messages again")
    for entry in entries:
        for field in entry.fields:
            source.check_length(field.start, field.value)
    return source, charset, entries


def _read_to_fill(path: Path, languages: Locales) -> tuple[Source, str | None, list[PoEntry]]:
    source, charset, entries = _read_file(path)
    Header(source, entries).check_language(languages)
    return source, charset, entries


@dataclass(frozen=True)
class OpenEntry:
    """An entry that is to be filled."""

    entry: PoEntry
    placeholders: Placeholders
    messages: dict[str, Message]
    """This holds the message to translate for each keyword, such as `msgstr[1]`."""

    @property
    def segments(self) -> Iterator[Input]:
        for message in self.messages.values():
            yield from message.segments


class PoCatalogue:
    def __init__(
        self,
        source: Source,
        charset: str | None,
        entries: list[PoEntry],
        languages: Locales,
        options: FillOptions,
    ) -> None:
        self._source = source
        self._charset = charset
        self._target_lang = languages.target_tag
        self._options = options
        self._header = TargetHeader(Header(source, entries), languages)
        self._wraps = _is_wrapped(source)
        self.counts = EntryCounts()
        self.finished: Iterator[MemoryPair] = iter(())
        self._open_entries: list[OpenEntry] = []
        reader = MessageReader((text for entry in entries for text in entry.sources), languages)
        for entry in entries:
            if not entry.is_header:
                self._read_entry(entry, reader)

    def segments(self) -> Iterator[Input]:
        for open_entry in self._open_entries:
            yield from open_entry.segments

    def write(self, translations: Translations) -> bytes:
        edits = []
        for open_entry in self._open_entries:
            if translations.has_all(open_entry.segments):
                edits.extend(self._fill(open_entry, translations))
                translations.filled += 1
        # A byte-order mark is not written back, for msgfmt refuses a file that has one.
        if self._charset and not self._source.byte_order_mark:
            text = self._source.edited([*self._header.edits(to_utf8=False), *edits])
            try:
                return text.encode(self._charset)
            except UnicodeEncodeError:
                pass  # PO has no way to write a character that its charset lacks.
        return self._source.edited([*self._header.edits(to_utf8=True), *edits]).encode()

    def _read_entry(self, entry: PoEntry, reader: MessageReader) -> None:
        """Count the entry, and note it as open if it has a form to fill."""
        placeholders = Placeholders(entry.formats, self._options.patterns, entry.is_plural)
        is_wanted = entry.is_message and "read-only" not in entry.flags
        is_redone = self._options.redo_fuzzy and entry.is_fuzzy
        messages = {}
        if is_wanted:
            for keyword, form in sources_by_keyword(entry, self._header.rule, placeholders).items():
                if is_redone or not entry.get(keyword):
                    comment = f"{entry.comment} {form.hint}".strip()
                    messages[keyword] = reader.read(
                        form.text, placeholders, form.context, comment, entry.max_length
                    )
        if messages:
            self.counts.filled += 1
            self._open_entries.append(OpenEntry(entry, placeholders, messages))
        elif not entry.is_translated:
            self.counts.skipped += 1
        else:
            self.counts.kept += 1
            if entry.is_fuzzy and is_wanted:
                self.counts.kept_fuzzy += 1

    def _fill(self, open_entry: OpenEntry, translations: Translations) -> list[SourceEdit]:
        targets = {}
        for keyword, message in open_entry.messages.items():
            targets[keyword] = _checked_target(open_entry, message, translations)
        plural_fault = self._plural_fault(open_entry)
        if plural_fault:
            last = list(targets)[-1]
            targets[last] = translations.flag(targets[last], plural_fault)
        entry = open_entry.entry
        return [self._write_comments(entry, targets), self._write_msgstrs(entry, targets)]

    def _plural_fault(self, open_entry: OpenEntry) -> Fault | None:
        entry, rule = open_entry.entry, self._header.rule
        if not rule or not entry.is_plural:
            return None
        if len(open_entry.messages) < len(rule.numbers):
            filled = ", ".join(open_entry.messages)
            reason = f"only {filled} had to be filled; make the plural forms agree"
            return Fault(FaultKind.FORMAT, reason, certain=False)
        singular, plural = entry.sources
        return rule.fault(singular, plural, open_entry.placeholders, self._target_lang)

    def _write_comments(self, entry: PoEntry, targets: dict[str, Target]) -> SourceEdit:
        """Say that a machine translated the entry, and mark it fuzzy unless it is accepted."""
        reasons = reasons_of(targets.values())
        is_accepted = self._options.accept and not reasons
        lines = []
        for line in entry.translator_comments:
            if not line.removeprefix("# ").startswith((*OWN_NOTES, REVIEW_PREFIX)):
                lines.append(line)
        for keyword, target in targets.items():
            replaced = entry.get(keyword)
            comment = f"# {REPLACED_PREFIX}{quote(replaced or '')}"
            if replaced and replaced != target.text and comment not in lines:
                lines.append(comment)
        for note in notes_for(targets.values(), is_accepted):
            if is_accepted:
                note += checksum_of(target.text for target in targets.values())
            lines.append(f"# {note}")
        lines.extend(entry.comment_lines(EXTRACTED, REFERENCE))

        flags = [flag for flag in entry.flags if flag != "fuzzy"]
        if not is_accepted:
            flags.insert(0, "fuzzy")
        lines.extend(flag_lines(flags))
        # The previous msgid explains an old translation, so it goes when that does.
        if any(msgstr.value and msgstr.keyword not in targets for msgstr in entry.msgstrs):
            lines.extend(entry.comment_lines(PREVIOUS))
        text = "".join(line + self._source.newline for line in lines)
        return SourceEdit(entry.start, entry.fields[0].start, text)

    def _write_msgstrs(self, entry: PoEntry, targets: dict[str, Target]) -> SourceEdit:
        written = {}
        for msgstr in entry.msgstrs:
            if msgstr.value:
                written[msgstr.keyword] = self._source.text[msgstr.start : msgstr.end]
        newline = self._source.newline
        wrap = self._wraps and "no-wrap" not in entry.flags
        for keyword, target in targets.items():
            written[keyword] = newline.join(format_field(keyword, target.text, wrap))
        # Sorting by length first puts msgstr[10] after msgstr[9].
        keywords = sorted(written, key=lambda keyword: (len(keyword), keyword))
        text = newline.join(written[keyword] for keyword in keywords)
        return SourceEdit(entry.msgstrs[0].start, entry.end, text)


def _is_wrapped(source: Source) -> bool:
    """Tell whether the file wraps its long strings, as it does unless `--no-wrap` made it."""
    for line in LINE_END.split(source.text):
        if line.startswith("msgid ") and len(line) > WIDTH + 1 and line.count(" ") > 1:
            return False
    return True


def _checked_target(open_entry: OpenEntry, message: Message, translations: Translations) -> Target:
    """Return the translation of one form, in a state that `msgfmt -c` accepts."""
    entry = open_entry.entry
    target = message.translated(translations)
    target = replace(target, text=_with_line_ends_of(entry.sources[0], target.text))
    format_error = find_format_error(message, target.text, open_entry.placeholders)
    if format_error:
        fault = Fault(FaultKind.FORMAT, f"{format_error}, so the source is kept")
        return translations.flag(replace(target, text=message.source), fault)
    too_long = length_fault(len(target.text), entry.max_length, "max-length")
    if too_long:
        return translations.flag(target, too_long)
    return target


def _with_line_ends_of(msgid: str, text: str) -> str:
    """msgfmt wants a translation to start and end with a line feed just where its msgid does."""
    if not msgid.startswith("\n"):
        text = text.lstrip("\n")
    elif not text.startswith("\n"):
        text = "\n" + text
    if not msgid.endswith("\n"):
        text = text.rstrip("\n")
    elif not text.endswith("\n"):
        text += "\n"
    return text


def read_translated(path: Path) -> TranslatedFile:
    """Read the translations that a catalogue holds, to check them."""
    source, _, entries = _read_file(path)
    header = Header(source, entries)
    rule = parse_rule(header.get("Plural-Forms")) or rule_of(header.language or "")
    lines = LineNumbers(source.text)
    translated: list[TranslatedEntry] = []
    for entry in entries:
        if entry.is_message and entry.is_translated:
            translated.extend(_translated_forms(entry, rule, lines))
    return TranslatedFile(header.get("X-Source-Language") or None, header.language, translated)


def _translated_forms(
    entry: PoEntry, rule: PluralRule | None, lines: LineNumbers
) -> Iterator[TranslatedEntry]:
    for form, msgstr in enumerate(entry.msgstrs):
        if not msgstr.value:
            continue
        only_number = None
        if rule and entry.is_plural and form < len(rule.numbers) and len(rule.numbers[form]) == 1:
            (only_number,) = rule.numbers[form]
        faults = []
        too_long = length_fault(len(msgstr.value), entry.max_length, "max-length")
        if too_long:
            faults.append(too_long)
        if _with_line_ends_of(entry.sources[0], msgstr.value) != msgstr.value:
            reason = "only one of the source and the translation starts or ends with a line feed"
            faults.append(Fault(FaultKind.FORMAT, reason))
        yield TranslatedEntry(
            lines.at(msgstr.start),
            tuple(entry.sources),
            msgstr.value,
            Placeholders(entry.formats, is_plural=entry.is_plural),
            only_number,
            entry.is_fuzzy,
            tuple(faults),
        )
