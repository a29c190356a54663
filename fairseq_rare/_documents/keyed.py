"""Fill, check and learn from a translation whose texts lie under the same keys as its source's."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Protocol

from .._checks.faults import Fault, FaultKind
from .._errors import NoPairsError
from .._memory.pairs import MemoryPair
from .._pipeline.translation import Input
from .._text.placeholders import Placeholders
from .document import (
    EntryCounts,
    FillOptions,
    FinishedPairs,
    TranslatedEntry,
    TranslatedFile,
    Translations,
    on_one_line,
)
from .format_errors import find_format_error
from .inline_codes import with_short_tags
from .keyed_merging import KeyPair, MergedTree
from .keyed_tree import Indentation, KeyedValue, Resource, line_break_of
from .languages import Locales
from .ledger import (
    Author,
    EntryState,
    LedgerEntry,
    digest,
    entries_of,
    entry_for,
    entry_of_kept,
    ledger_path,
)
from .left_keys import settle_left_keys
from .line_numbers import LineNumbers
from .messages import Message, MessageReader
from .plurals import placeholders_in
from .source import Source


class KeyedSyntax(Protocol):
    """What is particular to one format."""

    separator: str
    """This stands between two children of a resource."""

    def decode(self, path: Path) -> Source: ...

    def parse(self, source: Source) -> Resource:
        """Return a file's tree. One that is not of this format is refused."""

    def check_language(self, source: Source, root: Resource, lang: str, is_source: bool) -> None:
        """Refuse a file that says that it is in another language."""

    def make_template(self, root: Resource, languages: Locales, output: Path | None) -> None:
        """Mark what is no text in a source's tree, and give it the target's plural forms."""

    def completed(self, root: Resource, template: Resource) -> Resource:
        """Return a tree with whatever the resources need that it has got from `template`."""

    def encode(self, source: Source) -> bytes: ...


def check_named_language(source: Source, at: int, named: str, lang: str, is_source: bool) -> None:
    """Refuse a file that names another language than `lang`."""
    both = Locales(lang, lang)
    if not (both.is_source(named) if is_source else both.is_target(named)):
        error = source.error(at, f"the file is in {named}, not {lang}; give that, or another file")
        raise NoPairsError(str(error))


class KeyedFiles:
    """A source and, if there is one, its translation."""

    def __init__(
        self,
        syntax: KeyedSyntax,
        path: Path,
        translation: Path | None,
        languages: Locales,
        output: Path | None = None,
    ) -> None:
        source = syntax.decode(path)
        self.template = syntax.parse(source)
        syntax.check_language(source, self.template, languages.source, is_source=True)
        syntax.make_template(self.template, languages, output)
        self.source = source
        self.base = source
        """This is the file whose layout the output has."""
        existing = None
        if translation:
            self.base = syntax.decode(translation)
            existing = syntax.parse(self.base)
            syntax.check_language(self.base, existing, languages.target, is_source=False)
            if existing.shape is not self.template.shape:
                raise self.base.error(0, f"has another structure than {path}; name another file")
        laid_out = existing if existing and existing.children else self.template
        indentation = Indentation(self.base.newline, _unit_of(laid_out))
        entries = entries_of(translation, languages)
        self.tree = MergedTree(self.template, existing, entries, indentation)
        self.lines = LineNumbers(self.base.text)
        self._languages = languages

    @cached_property
    def reader(self) -> MessageReader:
        values = (_value_of(pair.template) for pair in self.tree.pairs.values())
        return MessageReader((value.text for value in values if value.is_text), self._languages)

    def finished_pairs(self) -> Iterator[MemoryPair]:
        """Yield what a person has translated from the source as it is now."""
        for pair in self.tree.pairs.values():
            source, form = _value_of(pair.template), pair.template.form
            if not pair.existing or not source.is_text or pair.state is not EntryState.FINISHED:
                continue
            if form and not form.numbers:
                continue  # The form for fractions or millions would pass for the plain plural.
            texts = with_short_tags(source.parts, _value_of(pair.existing).parts)
            origin = f"{self.base.path}:{self.lines.at(pair.existing.start)}"
            found = MemoryPair(*texts, origin, form.context if form else "")
            yield from self.reader.segment_pairs(found, _placeholders_of(pair.template))


def _unit_of(root: Resource) -> str:
    if not root.children:
        return ""
    return line_break_of(root.children[0].lead).lstrip("\r\n")


def _value_of(resource: Resource) -> KeyedValue:
    assert resource.value
    return resource.value


def _placeholders_of(template: Resource, patterns: tuple[str, ...] = ()) -> Placeholders:
    return Placeholders(_value_of(template).formats, patterns, template.form is not None)


def _shown(key: str) -> str:
    return on_one_line(key.removeprefix("/").replace("~1", "/").replace("~0", "~"))


def _outdated_reason(translation: Path) -> str:
    return (
        "was translated by a person, and its source has changed since; update it, or delete its "
        f"line from {ledger_path(translation).name} if it is still right"
    )


@dataclass(frozen=True)
class OpenKey:
    """A value that is to be filled. One with no message is copied from the source."""

    pair: KeyPair
    message: Message | None
    placeholders: Placeholders


class KeyedCatalogue:
    def __init__(
        self, syntax: KeyedSyntax, path: Path, languages: Locales, options: FillOptions
    ) -> None:
        self._syntax = syntax
        self._options = options
        self._files = KeyedFiles(syntax, path, options.existing, languages, options.output)
        self._open: dict[Resource, OpenKey] = {}
        self._entries: dict[str, LedgerEntry] = {}
        self.counts = EntryCounts()
        self.finished = self._files.finished_pairs()
        self.warnings: list[str] = []
        settle_left_keys(self._files.tree)
        for resource, pair in self._files.tree.pairs.items():
            self._read_pair(resource, pair)

    def _read_pair(self, resource: Resource, pair: KeyPair) -> None:
        """Count a value, and note it as open if it has to be written."""
        value, state = _value_of(pair.template), pair.state
        placeholders = _placeholders_of(pair.template, self._options.patterns)
        is_open = state in (None, EntryState.STALE)
        if not value.is_text:
            if not pair.template.is_optional:
                self.counts.skipped += 1
            if is_open or state is EntryState.FUZZY:
                self._open[resource] = OpenKey(pair, None, placeholders)
        elif is_open or (state is EntryState.FUZZY and self._options.redo_fuzzy):
            self.counts.filled += 1
            self._files.source.check_length(pair.template.start, value.message)
            context = pair.template.form.context if pair.template.form else ""
            comment = f"{_shown(pair.key)}: {value.comment}" if value.comment else _shown(pair.key)
            message = self._files.reader.read(value.message, placeholders, context, comment)
            self._open[resource] = OpenKey(pair, message, placeholders)
        else:
            self.counts.kept += 1
            if state is EntryState.FUZZY:
                self.counts.kept_fuzzy += 1

    def segments(self) -> Iterator[Input]:
        for open_key in self._open.values():
            if open_key.message:
                yield from open_key.message.segments

    def ledger_entries(self) -> Mapping[str, LedgerEntry]:
        return self._entries

    def write(self, translations: Translations) -> bytes:
        files = self._files
        authors: dict[Resource, Author] = {}
        root = self._filled(files.tree.root, translations, authors)
        root = self._syntax.completed(root, files.template)
        written = replace(files.base, text=root.written(self._syntax.separator))
        self._describe(written, authors)
        return self._syntax.encode(written)

    def _filled(
        self, resource: Resource, translations: Translations, authors: dict[Resource, Author]
    ) -> Resource:
        """Return a copy of a resource with its open values filled, and note who filled each."""
        open_key = self._open.get(resource)
        if open_key is None:
            children = [self._filled(child, translations, authors) for child in resource.children]
            return replace(resource, children=children)
        template = open_key.pair.template
        copy = replace(template, lead=resource.lead, trail=resource.trail)
        message = open_key.message
        if message is None:
            authors[resource] = Author.ACCEPTED
            return copy
        if not translations.has_all(message.segments):
            # The job was interrupted. Until it is resumed the program shows the source.
            return resource if open_key.pair.state else copy

        translations.filled += 1
        value = _value_of(template)
        target = value.checked(message.translated(translations), translations)
        if template.form and template.form.fault:
            target = translations.flag(target, template.form.fault)
        keeps_source = all(
            translations.target_of(segment).text == segment.text for segment in message.segments
        )
        format_error = find_format_error(message, target.text, open_key.placeholders)
        if format_error and not keeps_source:
            fault = Fault(FaultKind.FORMAT, f"{format_error}, so the source is kept")
            target = translations.flag(target, fault)
            keeps_source = True
        is_accepted = self._options.accept and not target.faults
        authors[resource] = Author.ACCEPTED if is_accepted else Author.MACHINE
        return copy if keeps_source else value.written_into(resource, target.text)

    def _describe(self, written: Source, authors: Mapping[Resource, Author]) -> None:
        """Make the ledger's entries and the warnings, for the file as the next run reads it."""
        tree = self._files.tree
        lines = LineNumbers(written.text)
        self._entries, self.warnings = {}, []
        read_again = self._syntax.parse(written)
        for (key, resource), (_, now) in zip(tree.root.walk(), read_again.walk(), strict=True):
            pair = tree.pairs.get(resource)
            if pair:
                self._entries[key] = _next_entry(pair, _value_of(now).text, authors.get(resource))
            elif resource in tree.old_entries:
                self._entries[key] = tree.old_entries[resource]
            problem = tree.problems.get(resource)
            if pair and pair.state is EntryState.OUTDATED and not pair.template.is_optional:
                problem = _outdated_reason(written.path)
            if problem:
                place = f"{written.path}:{lines.at(now.start)}"
                self.warnings.append(f"{place}: '{_shown(key)}' {problem}")


def _next_entry(pair: KeyPair, translation: str, author: Author | None) -> LedgerEntry:
    """Return a value's entry in the new ledger. `author` is None if it was not written now."""
    source = _value_of(pair.template)
    if author:
        return entry_for(source.text, translation, author)
    if pair.state is None:
        # No source has this digest, so the next run finds the entry stale, and fills it.
        return LedgerEntry("", digest(translation), Author.MACHINE)
    if not source.is_text and translation == source.text:
        # Whoever made the copy, it is to follow its source.
        return entry_for(source.text, translation, Author.ACCEPTED)
    return entry_of_kept(pair.entry, source.text, translation)


def read_finished_keys(
    syntax: KeyedSyntax, source: Path, translation: Path, languages: Locales
) -> FinishedPairs:
    files = KeyedFiles(syntax, source, translation, languages)
    names_languages = bool(files.tree.old_entries)
    return FinishedPairs(list(files.finished_pairs()), names_languages)


def read_translated_keys(
    syntax: KeyedSyntax, source: Path, translation: Path, languages: Locales
) -> TranslatedFile:
    """Return the translations to check. A key that has none is left out, as in a catalogue."""
    files = KeyedFiles(syntax, source, translation, languages)
    lacking = _lacking_forms(files.tree)
    entries = []
    for pair in files.tree.pairs.values():
        if pair.existing and pair.state and _is_checked(pair.template):
            files.source.check_length(pair.template.start, _value_of(pair.template).text)
            files.base.check_length(pair.existing.start, _value_of(pair.existing).text)
            entries.append(_translated_entry(files, pair, lacking.pop(_plural_of(pair), [])))
    for resource, problem in files.tree.problems.items():
        fault = Fault(FaultKind.FORMAT, f"this {problem}", certain=False)
        entries.append(TranslatedEntry(files.lines.at(resource.start), ("",), "", faults=(fault,)))
    shares_a_key = any(pair.existing for pair in files.tree.pairs.values())
    if not entries and not shares_a_key and _has_strangers(files.tree):
        raise files.base.error(0, f"has no key of {source}; give the file that it translates")
    entries.sort(key=lambda entry: entry.line)
    return TranslatedFile(languages.source, languages.target, entries)


def _has_strangers(tree: MergedTree) -> bool:
    """Tell whether the translation has values under keys that the source lacks."""
    return any(each.value and each not in tree.pairs for _, each in tree.root.walk())


def _is_checked(template: Resource) -> bool:
    """A message with no words is checked too, if a translator could break its placeholders."""
    value = _value_of(template)
    if value.is_text:
        return True
    placeholders = placeholders_in(value.text, _placeholders_of(template))
    return bool(placeholders) and not template.is_optional


def _plural_of(pair: KeyPair) -> tuple[str, str] | None:
    """Return a value that is the same for all the forms of one plural."""
    if not pair.template.form:
        return None
    return pair.key.rpartition("/")[0], pair.template.form.plural


def _lacking_forms(tree: MergedTree) -> dict[tuple[str, str] | None, list[str]]:
    """Return the names of the forms in common use that each plural's translation lacks."""
    lacking: dict[tuple[str, str] | None, list[str]] = {}
    for pair in tree.pairs.values():
        if pair.template.form and pair.template.form.numbers and not pair.state:
            lacking.setdefault(_plural_of(pair), []).append(pair.template.name)
    return lacking


def _translated_entry(files: KeyedFiles, pair: KeyPair, lacking: list[str]) -> TranslatedEntry:
    assert pair.existing
    translation, form, state = _value_of(pair.existing), pair.template.form, pair.state
    faults = list(translation.faults)
    if state is EntryState.STALE:
        reason = "the source has changed since a machine translated it; run translate again"
        faults.append(Fault(FaultKind.FORMAT, reason))
    elif state is EntryState.OUTDATED:
        reason = f"this {_outdated_reason(files.base.path)}"
        faults.append(Fault(FaultKind.FORMAT, reason, certain=False))
    if lacking:
        reason = f"the plural lacks forms that the language has: {', '.join(lacking)}"
        faults.append(Fault(FaultKind.FORMAT, reason, certain=False))
    return TranslatedEntry(
        files.lines.at(pair.existing.start),
        form.sources if form else (_value_of(pair.template).text,),
        translation.text,
        _placeholders_of(pair.template),
        only_number=form.numbers[0] if form and len(form.numbers) == 1 else None,
        is_fuzzy=state is EntryState.FUZZY,
        faults=tuple(faults),
    )
