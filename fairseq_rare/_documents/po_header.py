"""A PO file's header: its language, plural rule and charset."""

from __future__ import annotations

import re

from .languages import Locales
from .plurals import PluralRule, parse_rule, rule_of
from .po_entries import FLAGS, PoEntry, flags_in, format_field, quote
from .source import Source, SourceEdit, insertion

_CHARSET = re.compile(rb'^[^#\r\n]{0,80}Content-Type:[^"\r\n]{0,80}charset=([\w.:-]+)', re.M | re.I)
_MSGID = re.compile(rb"^\s?msgid\b", re.M)
_UTF8 = "text/plain; charset=UTF-8"


def declared_charset(data: bytes) -> str | None:
    """Return None for a template's `CHARSET`, and for ASCII, of which UTF-8 is a superset."""
    found = _CHARSET.search(data)
    if not found:
        return None
    is_in_first_entry = len(_MSGID.findall(data, 0, found.start())) < 2
    name = found[1].decode()
    if not is_in_first_entry or name.upper() in ("CHARSET", "ASCII", "US-ASCII"):
        return None
    return name


class Header:
    """What a file's header says. A file may have none, and then every field is empty."""

    def __init__(self, source: Source, entries: list[PoEntry]) -> None:
        self.source = source
        self.entry = next((entry for entry in entries if entry.is_header), None)
        self.text = self.entry.msgstrs[0].value if self.entry else ""
        messages = [entry for entry in entries if not entry.is_header]
        self.has_translations = any(entry.is_translated for entry in messages)
        self.has_plurals = any(entry.is_plural for entry in messages)

    def get(self, name: str) -> str:
        found = _field_pattern(name).search(self.text)
        return found[1].strip() if found else ""

    @property
    def language(self) -> str | None:
        language = self.get("Language")
        if language in ("", "LANGUAGE"):
            return None
        return language

    def check_language(self, languages: Locales) -> None:
        """Refuse a file that is for another language than the target."""
        if self.language is None or languages.is_target(self.language):
            return
        # Some projects keep their template as the source language's own, empty catalogue.
        if not self.has_translations and languages.is_source(self.language):
            return
        raise self.error(
            "Language",
            f"the file is for {self.language}, not {languages.target}; "
            "give that as the target language, or use another file",
        )

    def error(self, name: str, message: str) -> Exception:
        """Return an error at the line of the field `name`."""
        if not self.entry:
            return self.source.error(0, message)
        msgstr = self.entry.msgstrs[0]
        offset = self.source.text.find(f'"{name}:', msgstr.start, msgstr.end)
        return self.source.error(max(msgstr.start, offset), message)


class TargetHeader:
    """The header that a file needs once it holds translations into the target language."""

    def __init__(self, header: Header, languages: Locales) -> None:
        self._header = header
        self._source = header.source
        self._changes: dict[str, str] = {}
        is_for_target = languages.is_target(header.language or "")
        if not is_for_target:
            self._changes["Language"] = languages.target_locale
        self._is_template = not header.has_translations and not is_for_target
        self.rule = self._choose_rule(languages)

    def edits(self, to_utf8: bool) -> list[SourceEdit]:
        changes = dict(self._changes)
        charset = self._header.get("Content-Type").lower().partition("charset=")[2]
        if charset != "utf-8" and to_utf8:
            changes["Content-Type"] = _UTF8
        entry = self._header.entry
        if not entry:
            fields = {"MIME-Version": "1.0", "Content-Transfer-Encoding": "8bit", **changes}
            lines = format_field("msgstr", _with_fields("", fields), wrap=False)
            return [insertion(0, self._source.newline.join(['msgid ""', *lines, "", ""]))]
        edits = []
        if self._is_template:
            edits.extend(self._unmark_fuzzy(entry))
        if changes:
            edits.append(self._change_fields(entry, changes))
        return edits

    def _choose_rule(self, languages: Locales) -> PluralRule | None:
        """Take the file's own rule, unless it is a template, whose rule is the source's."""
        stated = self._header.get("Plural-Forms")
        own_rule = parse_rule(stated)
        known_rule = rule_of(languages.target_tag)
        if own_rule and not (self._is_template and known_rule):
            return own_rule
        if not self._header.has_plurals and not self._is_template:
            return None
        is_broken = stated and "INTEGER" not in stated and not self._is_template
        if is_broken or (self._header.has_plurals and not known_rule):
            raise self._header.error(
                "Plural-Forms",
                f"the header has no valid plural rule for {languages.target}; write one such as "
                '"Plural-Forms: nplurals=2; plural=(n != 1);\\n"',
            )
        if known_rule:
            self._changes["Plural-Forms"] = known_rule.header
        return known_rule

    def _change_fields(self, entry: PoEntry, changes: dict[str, str]) -> SourceEdit:
        """Rewrite the header's msgstr. Each field that stays the same keeps its wrapping."""
        msgstr = entry.msgstrs[0]
        strings = self._source.text[msgstr.start : msgstr.end].partition('""')[2].strip()
        as_written = {}
        for wrapped_field in re.split(r'(?<=\\n")\s+', strings):
            as_written[re.sub(r'"\s+"', "", wrapped_field)] = wrapped_field
        lines = ['msgstr ""']
        for field in _with_fields(self._header.text, changes).split("\n")[:-1]:
            line = quote(field + "\n")
            lines.append(as_written.get(line, line))
        return SourceEdit(msgstr.start, msgstr.end, self._source.newline.join(lines))

    def _unmark_fuzzy(self, entry: PoEntry) -> list[SourceEdit]:
        """A template's header is fuzzy, and Babel refuses to compile a catalogue with that mark."""
        newline = self._source.newline
        edits = []
        for comment in entry.comments:
            is_mark = comment.value.startswith(FLAGS) and flags_in(comment.value) == ["fuzzy"]
            if is_mark and self._source.text.startswith(newline, comment.end):
                edits.append(SourceEdit(comment.start, comment.end + len(newline), ""))
        return edits


def _field_pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"^{name}:(.*)", re.M | re.I)


def _with_fields(header: str, fields: dict[str, str]) -> str:
    """Return the header's text with these fields changed, or added at its end."""
    if header and not header.endswith("\n"):
        header += "\n"
    for name, value in fields.items():
        line = f"{name}: {value}"
        found = _field_pattern(name).search(header)
        if found:
            header = header[: found.start()] + line + header[found.end() :]
        else:
            header += line + "\n"
    return header
