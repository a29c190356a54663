"""A PO file's header: its language, plural rule and charset."""

from __future__ import annotations

import re

from .languages import LanguagePair
from .plurals import PluralRule, parse_rule, rule_of
from .po_entries import Entry, format_field, quote
from .source import Edit, Source, insertion

_CHARSET = re.compile(rb'^[^#\r\n]{0,80}Content-Type:[^"\r\n]{0,80}charset=([\w.:-]+)', re.M | re.I)
_UTF8 = "text/plain; charset=UTF-8"


def declared_charset(data: bytes) -> str | None:
    """None for a template's `CHARSET`, and for ASCII, of which UTF-8 is a superset."""
    found = _CHARSET.search(data)
    is_in_header = found and len(re.findall(rb"(?m)^\s?msgid\b", data[: found.start()])) < 2
    name = found[1].decode() if found and is_in_header else "CHARSET"
    return None if name.upper() in ("CHARSET", "ASCII", "US-ASCII") else name


class Header:
    def __init__(self, source: Source, entries: list[Entry], languages: LanguagePair) -> None:
        self._source = source
        self._entry = next((entry for entry in entries if entry.is_header), None)
        self._text = self._entry.msgstrs[0].value if self._entry else ""
        self._changes: dict[str, str] = {}
        messages = [entry for entry in entries if not entry.is_header]
        language = self._get("Language")
        is_for_target = languages.is_target(language)
        is_empty = not any(entry.is_translated for entry in messages)
        # Some projects keep their template as the source language's own, empty catalogue.
        is_for_nobody = language in ("", "LANGUAGE") or (is_empty and languages.is_source(language))
        if not is_for_target:
            if not is_for_nobody:
                raise source.error(
                    self._offset("Language"),
                    f"the file is for {language}, not {languages.target}; "
                    "give that as the target language, or start from the POT file",
                )
            self._changes["Language"] = languages.target_tag.replace("-", "_")
        self._is_template = is_empty and not is_for_target
        self.rule = self._choose_rule(messages, languages)

    def edits(self, to_utf8: bool) -> list[Edit]:
        changes = dict(self._changes)
        charset = self._get("Content-Type").lower().partition("charset=")[2]
        if charset != "utf-8" and to_utf8:
            changes["Content-Type"] = _UTF8
        newline = self._source.newline
        if not self._entry:
            fields = {"MIME-Version": "1.0", "Content-Transfer-Encoding": "8bit", **changes}
            lines = format_field("msgstr", _with_fields("", fields), wrap=False)
            return [insertion(0, newline.join(['msgid ""', *lines, "", ""]))]
        edits = self._unmark_fuzzy(self._entry) if self._is_template else []
        if changes:
            msgstr = self._entry.msgstrs[0]
            edits.append(Edit(msgstr.start, msgstr.end, self._changed(self._entry, changes)))
        return edits

    def _choose_rule(self, messages: list[Entry], languages: LanguagePair) -> PluralRule | None:
        """The file's own rule, unless it is a template, whose rule is the source language's."""
        stated = self._get("Plural-Forms")
        own, known = parse_rule(stated), rule_of(languages.target_tag)
        if own and not (self._is_template and known):
            return own
        plurals = [entry for entry in messages if len(entry.sources) > 1]
        if not plurals and not self._is_template:
            return None
        is_broken = stated and "INTEGER" not in stated and not self._is_template
        if is_broken or (plurals and not known):
            raise self._source.error(
                self._offset("Plural-Forms"),
                f"the header has no valid plural rule for {languages.target}; write one such as "
                '"Plural-Forms: nplurals=2; plural=(n != 1);\\n"',
            )
        if known:
            self._changes["Plural-Forms"] = known.header
        return known

    def _changed(self, entry: Entry, changes: dict[str, str]) -> str:
        """The header's msgstr, in which each field that stays the same keeps its wrapping."""
        msgstr = entry.msgstrs[0]
        written = self._source.text[msgstr.start : msgstr.end]
        wrapped = re.split(r'(?<=\\n")\s+', written.partition('""')[2].strip())
        as_written = {re.sub(r'"\s+"', "", field): field for field in wrapped}
        lines = [quote(f"{line}\n") for line in _with_fields(self._text, changes).split("\n")[:-1]]
        return self._source.newline.join(['msgstr ""', *(as_written.get(x, x) for x in lines)])

    def _unmark_fuzzy(self, entry: Entry) -> list[Edit]:
        """A template's header is fuzzy, and Babel refuses to compile a catalogue with that mark."""
        return [
            Edit(line.start, line.end + len(self._source.newline), "")
            for line in entry.flag_lines
            if line.value[2:].strip() == "fuzzy"
            and self._source.text.startswith(self._source.newline, line.end)
        ]

    def _get(self, name: str) -> str:
        found = _field(name).search(self._text)
        return found[1].strip() if found else ""

    def _offset(self, name: str) -> int:
        if not self._entry:
            return 0
        msgstr = self._entry.msgstrs[0]
        return max(msgstr.start, self._source.text.find(f'"{name}:', msgstr.start, msgstr.end))


def _field(name: str) -> re.Pattern[str]:
    return re.compile(rf"^{name}:(.*)", re.M | re.I)


def _with_fields(header: str, fields: dict[str, str]) -> str:
    if header and not header.endswith("\n"):
        header += "\n"
    for name, value in fields.items():
        found = _field(name).search(header)
        start, end = (found.start(), found.end() + 1) if found else (len(header), len(header))
        header = f"{header[:start]}{name}: {value}\n{header[end:]}"
    return header
