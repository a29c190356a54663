"""Bring a PO file up to date with its template, as `msgmerge --no-fuzzy-matching` does.

The template gives the messages, their order, their references and their formats. The catalogue
gives the header, the translations and the translators' comments.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from .._text.placeholders import Placeholders
from .document import REPLACED_PREFIX, is_own_note
from .plurals import have_same_placeholders
from .po_entries import (
    EXTRACTED,
    FLAGS,
    PREVIOUS,
    REFERENCE,
    TOOL_COMMENTS,
    MessageKey,
    PoEntry,
    PoField,
    flag_lines,
    format_field,
    quote,
    read_entries,
)
from .source import LINE_END, Source

_OBSOLETE_PREVIOUS = re.compile(r"(?:^|(?<=\r))[ \t]*#~\|", re.M)
_OBSOLETE_MARK = re.compile(r'(?:^|(?<=\r))[ \t]*#~[ \t]*(?=msg(?:id|str|ctxt)|")', re.M)
_OBSOLETE_REMARK = re.compile(r"(?:^|(?<=\r))[ \t]*#~", re.M)


@dataclass(frozen=True)
class FileEntry:
    """An entry together with the file that it came from."""

    entry: PoEntry
    source: Source
    is_obsolete: bool

    def lines(self, start: int, end: int) -> list[str]:
        return LINE_END.split(self.source.text[start:end])

    def lines_of(self, fields: list[PoField]) -> list[str]:
        return self.lines(fields[0].start, fields[-1].end)


@dataclass(frozen=True)
class UpdatedCatalogue:
    source: Source
    newly_obsolete: int
    """This many translated messages have just left the template."""


def update_catalogue(catalogue: Source, template: Source) -> UpdatedCatalogue:
    """Return the catalogue with the template's messages, and with the rest as obsolete entries."""
    old_entries, closing_comments = _read_all(catalogue)
    new_entries, _ = _read_all(template)
    blocks = []
    header = old_entries.pop((None, ""), None)
    template_header = new_entries.pop((None, ""), None)
    header = header or template_header
    if header:
        blocks.append(header.lines(header.entry.start, header.entry.end))

    for key, new in new_entries.items():
        if new.is_obsolete:
            old_entries.setdefault(key, new)
        elif key in old_entries:
            blocks.append(_merged(old_entries.pop(key), new))
        else:
            blocks.append(new.lines(new.entry.start, new.entry.end))

    newly_obsolete = 0
    for old in old_entries.values():
        if old.entry.is_translated and not old.is_obsolete:
            newly_obsolete += 1
        if old.is_obsolete or old.entry.is_translated or old.entry.translator_comments:
            blocks.append(_as_obsolete(old))
    if closing_comments:
        blocks.append(LINE_END.split(closing_comments))

    newline = catalogue.newline
    text = newline.join(newline.join(block) + newline for block in blocks)
    return UpdatedCatalogue(replace(catalogue, text=text), newly_obsolete)


def _read_all(source: Source) -> tuple[dict[MessageKey, FileEntry], str]:
    """Read the entries, the obsolete ones too, and the comments after the last of them."""
    current_keys = {entry.key for entry in read_entries(source)}
    text = _OBSOLETE_PREVIOUS.sub(PREVIOUS, source.text)
    text = _OBSOLETE_MARK.sub("", text)
    text = _OBSOLETE_REMARK.sub("#", text)
    revived = replace(source, text=text)
    entries: dict[MessageKey, FileEntry] = {}
    end = 0
    for entry in read_entries(revived):
        end = entry.end
        earlier = entries.get(entry.key)
        if earlier is None or not earlier.entry.is_translated:
            entries[entry.key] = FileEntry(entry, revived, entry.key not in current_keys)
        elif entry.is_translated and _values(entry) != _values(earlier.entry):
            raise revived.error(
                entry.fields[0].start,
                "this message has another translation further up; remove one of the two",
            )
    return entries, text[end:].strip()


def _values(entry: PoEntry) -> list[str]:
    return [msgstr.value for msgstr in entry.msgstrs]


def _merged(old: FileEntry, new: FileEntry) -> list[str]:
    """Return the lines of a message that both files have."""
    translated = new if _takes_precedence(new.entry, old.entry) else old
    kept = translated.entry
    if translated is old and _says_the_same(old.entry, new.entry):
        return old.lines(old.entry.start, old.entry.end)

    comments = list(kept.translator_comments)
    for line in [*old.entry.translator_comments, *new.entry.translator_comments]:
        if line not in comments and not is_own_note(line):
            comments.append(line)

    flags = []
    if kept.is_fuzzy or _is_outdated(kept, new.entry):
        flags.append("fuzzy")
    flags.extend(flag for flag in new.entry.flags if flag != "fuzzy")
    flags.extend(flag for flag in old.entry.flags if _is_translators_flag(flag, new.entry))

    msgstr_lines = translated.lines_of(kept.msgstrs)
    if kept.is_plural != new.entry.is_plural:
        keyword = "msgstr[0]" if new.entry.is_plural else "msgstr"
        msgstr_lines = format_field(keyword, kept.msgstrs[0].value, wrap=True)
        for value in filter(None, _values(kept)[1:]):
            comments.append(f"# {REPLACED_PREFIX}{quote(value)}")

    msgid_fields = list(new.entry.fields[: -len(new.entry.msgstrs)])
    return [
        *comments,
        *new.entry.comment_lines(EXTRACTED, REFERENCE),
        *flag_lines(flags),
        *kept.comment_lines(PREVIOUS),
        *new.lines_of(msgid_fields),
        *msgstr_lines,
    ]


def _takes_precedence(new: PoEntry, old: PoEntry) -> bool:
    """The input's translation only replaces none, or a machine's that no one has reviewed."""
    if not new.is_translated:
        return False
    is_unreviewed = old.is_fuzzy and any(map(is_own_note, old.translator_comments))
    return not old.is_translated or (is_unreviewed and not new.is_fuzzy)


def _says_the_same(old: PoEntry, new: PoEntry) -> bool:
    """Tell whether the template has nothing new to say of a message, so that its lines can stay."""
    return (
        old.sources == new.sources
        and old.formats == new.formats
        and set(new.flags) - {"fuzzy"} <= set(old.flags)
        and all(_is_translators_flag(flag, new) for flag in set(old.flags) - {"fuzzy", *new.flags})
        and set(new.translator_comments) <= set(old.translator_comments)
        and old.comment_lines(EXTRACTED, REFERENCE) == new.comment_lines(EXTRACTED, REFERENCE)
    )


def _is_translators_flag(flag: str, new: PoEntry) -> bool:
    """Tell whether a flag is one that a person may have added, and that the template leaves be."""
    name = flag.partition(":")[0]
    if name == "fuzzy" or name.endswith("-format"):
        return False
    return all(other.partition(":")[0] != name for other in new.flags)


def _is_outdated(kept: PoEntry, new: PoEntry) -> bool:
    """Tell whether a translation may no longer fit, because the plural or the format changed."""
    if not kept.is_translated:
        return False
    if kept.sources != new.sources:
        return True
    if not new.formats - kept.formats:
        return False
    placeholders = Placeholders(new.formats)
    for value in _values(kept):
        if not any(have_same_placeholders(text, value, placeholders) for text in new.sources):
            return True
    return False


def _as_obsolete(old: FileEntry) -> list[str]:
    lines = []
    for comment in old.entry.comments:
        line = comment.value
        if line.startswith(PREVIOUS):
            lines.append("#~|" + line.removeprefix(PREVIOUS))
        elif old.is_obsolete or line.startswith(FLAGS) or not line.startswith(TOOL_COMMENTS):
            lines.append(line)
    for line in old.lines_of(list(old.entry.fields)):
        if line.strip():
            lines.append(f"#~ {line.strip()}")
    return lines
