"""gettext's PO and POT files."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from .document import Result, Results, reasons_of
from .languages import LanguagePair
from .messages import MessageReader
from .po_entries import WIDTH, Entry, format_field, read_entries
from .po_header import Header, declared_charset
from .source import LINE_END, Edit, Source, decode, insertion, read_bytes

_BRACE_FORMATS = ("python-brace", "perl-brace", "csharp", "java", "rust", "c++")
# GNOME and KDE show these entries' translations as the translators' names.
_CREDITS = ("translator-credits", "translator_credits")
_CREDIT_CONTEXTS = ("NAME OF TRANSLATORS", "EMAIL OF TRANSLATORS")


def read(path: Path, languages: LanguagePair) -> Catalogue:
    data = read_bytes(path)
    charset = declared_charset(data)
    return Catalogue(decode(path, data, charset), charset, languages)


class Catalogue:
    def __init__(self, source: Source, charset: str | None, languages: LanguagePair) -> None:
        self._source, self._charset, self._target = source, charset, languages.target_tag
        entries = list(read_entries(source))
        if not entries:
            raise source.error(0, "the file has no entries; extract the messages again")
        self._header = Header(source, entries, languages)
        self._entries = [e for e in entries if _is_message(e) and self._empty_forms(e)]
        reader = MessageReader((text for entry in entries for text in entry.sources), languages)
        self._messages = {}
        for entry in self._entries:
            for text in self._empty_forms(entry).values():
                source.check_length(entry.fields[0].start, text)
                self._messages[text, _is_java(entry)] = reader.read(text, _is_java(entry))
        self._wraps = not any(
            len(line) > WIDTH + 1 and line.startswith("msgid ") and " " in line[6:]
            for line in LINE_END.split(source.text)
        )

    def segments(self) -> Iterator[str]:
        for message in self._messages.values():
            yield from message.segments

    def write(self, results: Results) -> bytes:
        edits = [edit for entry in self._entries for edit in self._fill(entry, results)]
        # A byte-order mark is not written back, for msgfmt refuses a file that has one.
        if self._charset and not self._source.byte_order_mark:
            text = self._source.edited([*self._header.edits(to_utf8=False), *edits])
            try:
                return text.encode(self._charset)
            except UnicodeEncodeError:
                pass  # PO has no way to write a character that its charset lacks
        return self._source.edited([*self._header.edits(to_utf8=True), *edits]).encode()

    def _empty_forms(self, entry: Entry) -> dict[str, str]:
        """The text to translate for each msgstr that has none, by its keyword."""
        forms = {"msgstr": entry.sources[0]}
        if (rule := self._header.rule) and len(entry.sources) > 1:
            forms = {f"msgstr[{k}]": text for k, text in enumerate(rule.sources(*entry.sources))}
        return {keyword: text for keyword, text in forms.items() if not entry.get(keyword)}

    def _fill(self, entry: Entry, results: Results) -> Iterator[Edit]:
        texts = self._empty_forms(entry)
        forms = {key: self._translate(entry, text, results) for key, text in texts.items()}
        if reason := self._plural_reason(entry):
            last = list(texts)[-1]
            segments = self._messages[texts[last], _is_java(entry)].segments
            forms[last] = results.flag(forms[last], segments, reason)
        if reasons := reasons_of(forms.values()):
            yield from self._mark(entry, reasons)
        wrap = self._wraps and "no-wrap" not in entry.flags
        source, old = self._source, entry.msgstrs
        fields = {part.keyword: [source.text[part.start : part.end]] for part in old if part.value}
        fields |= {key: format_field(key, form.text, wrap) for key, form in forms.items()}
        keywords = sorted(fields, key=lambda key: (len(key), key))
        lines = [line for key in keywords for line in fields[key]]
        yield Edit(old[0].start, old[-1].end, source.newline.join(lines))

    def _plural_reason(self, entry: Entry) -> str | None:
        rule = self._header.rule
        if not rule or len(entry.sources) < 2:
            return None
        if entry.is_translated:
            filled = ", ".join(self._empty_forms(entry))
            return f"only {filled} had to be filled; make the plural forms agree"
        singular, plural = entry.sources
        return rule.review_reason(singular, plural, self._target)

    def _translate(self, entry: Entry, text: str, results: Results) -> Result:
        message = self._messages[text, _is_java(entry)]
        result = message.translated(results)
        for sign in _format_signs(entry):
            # A sign that the model adds, such as % for "per cent", would crash the program.
            if result.text.count(sign) != text.count(sign):
                reason = f"the translation had a {sign} too many or too few, so the source is kept"
                return results.flag(Result(text, result.review), message.segments, reason)
        return result

    def _mark(self, entry: Entry, reasons: list[str]) -> Iterator[Edit]:
        """Add the reasons and the fuzzy flag, each where gettext's order of comments has it."""

        def before(*kinds: str) -> int:
            later = (comment for comment in entry.comments if comment.value.startswith(kinds))
            return next(later, entry.fields[0]).start

        newline, present = self._source.newline, {comment.value for comment in entry.comments}
        for reason in reasons:
            if (line := f"# Review: {reason}") not in present:
                yield insertion(before("#.", "#:", "#,", "#|"), line + newline)
        if not entry.flag_lines:
            yield insertion(before("#|"), "#, fuzzy" + newline)
        elif "fuzzy" not in entry.flags:
            yield insertion(entry.flag_lines[-1].start + len("#,"), " fuzzy,")


def _is_message(entry: Entry) -> bool:
    return entry.sources[0] not in ("", *_CREDITS) and entry.get("msgctxt") not in _CREDIT_CONTEXTS


def _is_java(entry: Entry) -> bool:
    return "java-format" in entry.flags


def _format_signs(entry: Entry) -> str:
    """The characters that start or end a placeholder, by the entry's `…-format` flags."""
    formats = (flag.removesuffix("-format") for flag in entry.flags if flag.endswith("-format"))
    return "".join("{}" if f in _BRACE_FORMATS else "%" for f in formats if not f.startswith("no-"))
