"""The entries of a PO file, with the place of each part in its text.

polib and Babel give no such places, and both read a string that lacks its closing quote as if its
last letter were the quote.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .source import Source

WIDTH = 79
"""gettext's own tools wrap their lines at this column."""
COMMENT = "#"
"""A comment line is given this in place of a keyword."""
EXTRACTED, REFERENCE, FLAGS, PREVIOUS = "#.", "#:", "#,", "#|"
TOOL_COMMENTS = (EXTRACTED, REFERENCE, FLAGS, PREVIOUS)
"""Comments that tools write start with these, and stand in this order after the translator's."""

_STRING = re.compile(r'"([^"\\\r\n]*(?:\\.[^"\\\r\n]*)*)"')
_TOKEN = re.compile(
    r"(?P<comment>#[^\r\n]*)"
    r"|(?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*\d{1,9}\s*\])?)"
    rf"(?P<strings>(?:\s*{_STRING.pattern})+)"
    r"|(?P<stray>\S)"
)
_ESCAPE = re.compile(r"(?P<bytes>(?:\\[0-3]?[0-7]{1,2}|\\x[0-9A-Fa-f]{1,2})+)|\\(?P<letter>.)")
_CHARACTER_OF_ESCAPE = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))
_ESCAPES = str.maketrans(
    {chr(code): f"\\{code:03o}" for code in range(32)}
    | {character: "\\" + letter for letter, character in _CHARACTER_OF_ESCAPE.items()}
)
_NEXT_KEYWORDS = {
    "msgctxt": ("msgid",),
    "msgid": ("msgstr", "msgid_plural"),
    "msgid_plural": ("msgstr[0]",),
    "msgstr": (),
}
_MAX_LENGTH = re.compile(r"max-length:\s*(\d{1,9})")

_CREDIT_MSGIDS = ("translator-credits", "translator_credits")
_CREDIT_CONTEXTS = ("NAME OF TRANSLATORS", "EMAIL OF TRANSLATORS")
"""GNOME and KDE show the translations of these entries as the translators' names."""

MessageKey = tuple[str | None, str]
"""gettext tells messages apart by their context and their msgid."""


@dataclass(frozen=True)
class PoField:
    """A comment line, or a keyword with its string."""

    keyword: str
    value: str
    start: int
    end: int


@dataclass(frozen=True)
class PoEntry:
    comments: tuple[PoField, ...]
    fields: tuple[PoField, ...]

    def get(self, keyword: str) -> str | None:
        for field in self.fields:
            if field.keyword == keyword:
                return field.value
        return None

    @property
    def start(self) -> int:
        return (self.comments or self.fields)[0].start

    @property
    def end(self) -> int:
        return self.fields[-1].end

    @property
    def key(self) -> MessageKey:
        return self.get("msgctxt"), self.sources[0]

    @property
    def sources(self) -> list[str]:
        """Return the msgid, and the msgid_plural if there is one."""
        return [field.value for field in self.fields if field.keyword.startswith("msgid")]

    @property
    def msgstrs(self) -> list[PoField]:
        return [field for field in self.fields if field.keyword.startswith("msgstr")]

    @property
    def is_header(self) -> bool:
        return self.key == (None, "")

    @property
    def is_message(self) -> bool:
        """Tell whether its msgstr translates its msgid, as a header's or a credit's does not."""
        context, msgid = self.key
        return msgid not in ("", *_CREDIT_MSGIDS) and context not in _CREDIT_CONTEXTS

    @property
    def is_plural(self) -> bool:
        return self.get("msgid_plural") is not None

    @property
    def is_translated(self) -> bool:
        return any(field.value for field in self.msgstrs)

    @property
    def is_fuzzy(self) -> bool:
        return "fuzzy" in self.flags

    def comment_lines(self, *starts: str) -> list[str]:
        """Return the comments of the given kinds, such as `REFERENCE`."""
        return [comment.value for comment in self.comments if comment.value.startswith(starts)]

    @property
    def comment(self) -> str:
        """Return what the programmer has written for the message's translators."""
        lines = [line.removeprefix(EXTRACTED).strip() for line in self.comment_lines(EXTRACTED)]
        return " ".join(lines)

    @property
    def translator_comments(self) -> list[str]:
        lines = [comment.value for comment in self.comments]
        return [line for line in lines if not line.startswith(TOOL_COMMENTS)]

    @property
    def flags(self) -> list[str]:
        flags = []
        for line in self.comment_lines(FLAGS):
            flags.extend(flags_in(line))
        return flags

    @property
    def formats(self) -> frozenset[str]:
        """Return the formats that its flags declare, such as `c` for `c-format`."""
        declared = [flag for flag in self.flags if flag.endswith("-format")]
        return frozenset(flag.removesuffix("-format") for flag in declared)

    @property
    def max_length(self) -> int | None:
        """Return the limit that Weblate's flag `max-length:N` sets, if the entry has it."""
        for flag in self.flags:
            found = _MAX_LENGTH.fullmatch(flag)
            if found:
                return int(found[1])
        return None


def flags_in(line: str) -> list[str]:
    flags = map(str.strip, line.removeprefix(FLAGS).split(","))
    return [flag for flag in flags if flag]


def flag_lines(flags: Iterable[str]) -> list[str]:
    """Return the comment line that holds these flags, or no line if there are none."""
    listed = ", ".join(dict.fromkeys(flags))
    if not listed:
        return []
    return [f"{FLAGS} {listed}"]


def read_entries(source: Source) -> list[PoEntry]:
    """Read all but the obsolete entries."""
    entries = []
    comments: list[PoField] = []
    fields: list[PoField] = []
    for field in _read_fields(source):
        if _is_complete(fields) and field.keyword not in _may_follow(fields):
            entries.append(PoEntry(tuple(comments), tuple(fields)))
            comments, fields = [], []
        if field.keyword in _may_follow(fields):
            fields.append(field)
        elif fields:
            raise _incomplete(source, fields)
        elif field.keyword != COMMENT:
            message = f"{field.keyword} is out of place; correct or remove it"
            raise source.error(field.start, message)
        elif field.value.startswith("#~"):
            comments = []  # They were the obsolete entry's.
        else:
            comments.append(field)
    if _is_complete(fields):
        entries.append(PoEntry(tuple(comments), tuple(fields)))
    elif fields:
        raise _incomplete(source, fields)
    return entries


def _is_complete(fields: list[PoField]) -> bool:
    return bool(fields) and fields[-1].keyword.startswith("msgstr")


def _incomplete(source: Source, fields: list[PoField]) -> Exception:
    message = f"{fields[-1].keyword} has no {_may_follow(fields)[0]} after it; add one"
    return source.error(fields[-1].start, message)


def _may_follow(fields: list[PoField]) -> tuple[str, ...]:
    """Return the keywords that can come next in an entry that starts with these fields."""
    if not fields:
        return ("msgid", "msgctxt")
    last = fields[-1].keyword
    if last.startswith("msgstr["):
        form = int(last.removeprefix("msgstr[").removesuffix("]"))
        return (f"msgstr[{form + 1}]",)
    return _NEXT_KEYWORDS[last]


def _read_fields(source: Source) -> Iterator[PoField]:
    tokens = []
    # Stray text is looked for first: it is the cause, where a keyword then seems to be missing.
    for token in _TOKEN.finditer(source.text):
        if token["stray"]:
            raise source.error(
                token.start(),
                "this is no comment, keyword or whole quoted string; check its quotes and spelling",
            )
        tokens.append(token)
    for token in tokens:
        if token["comment"]:
            yield PoField(COMMENT, token[0], token.start(), token.end())
            continue
        keyword = "".join(token["keyword"].split())
        strings = _STRING.finditer(source.text, token.start("strings"), token.end("strings"))
        value = "".join(_unescape(source, string) for string in strings)
        yield PoField(keyword, value, token.start(), token.end())


def _unescape(source: Source, string: re.Match[str]) -> str:
    def characters_of(escape: re.Match[str]) -> str:
        if escape["letter"]:
            return _CHARACTER_OF_ESCAPE[escape["letter"]]
        data = bytearray()
        for code in escape["bytes"].split("\\")[1:]:
            if code.startswith("x"):
                data.append(int(code[1:], 16))
            else:
                data.append(int(code, 8))
        return data.decode(source.encoding)

    try:
        return _ESCAPE.sub(characters_of, string[1])
    except (KeyError, UnicodeError):
        message = r"a backslash starts no known escape; write \\ for a backslash"
        raise source.error(string.start(), message) from None


def quote(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


def format_field(keyword: str, value: str, wrap: bool) -> list[str]:
    """Return the lines of a field, laid out as gettext does."""
    lines = [line.translate(_ESCAPES) for line in re.findall(r"[^\n]*\n|[^\n]+", value)]
    on_one_line = f"{keyword} {quote(value)}"
    if len(lines) < 2 and (not wrap or len(on_one_line) <= WIDTH):
        return [on_one_line]
    wrapper = textwrap.TextWrapper(
        WIDTH - len('""'), drop_whitespace=False, break_long_words=False, break_on_hyphens=False
    )
    written = [f'{keyword} ""']
    for line in lines:
        parts = wrapper.wrap(line) if wrap else [line]
        written.extend(f'"{part}"' for part in parts)
    return written
