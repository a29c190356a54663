"""The entries of a PO file, with the place of each part in its text.

polib and Babel give no such places, and both read a string that lacks its closing quote as if its
last letter were the quote.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from .source import Source

WIDTH = 79
"""Where gettext's own tools wrap."""

_STRING = re.compile(r'"([^"\\\r\n]*(?:\\.[^"\\\r\n]*)*)"')
_TOKEN = re.compile(
    r"(?P<comment>#[^\r\n]*)"
    r"|(?P<keyword>msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*\d{1,9}\s*\])?)"
    rf"(?P<strings>(?:\s*{_STRING.pattern})+)"
    r"|\S"
)
_ESCAPE = re.compile(r"((?:\\[0-3]?[0-7]{1,2}|\\x[0-9A-Fa-f]{1,2})+)|\\(.)")
_ESCAPED = dict(zip('abfnrtv"\\', '\a\b\f\n\r\t\v"\\', strict=True))
_ESCAPES = str.maketrans(
    {chr(code): f"\\{code:03o}" for code in range(32)}
    | {character: "\\" + letter for letter, character in _ESCAPED.items()}
)


@dataclass(frozen=True)
class Part:
    """A comment line, or a keyword with its string."""

    keyword: str
    """`#` for a comment."""
    value: str
    start: int
    end: int


@dataclass(frozen=True)
class Entry:
    comments: tuple[Part, ...]
    fields: tuple[Part, ...]

    def get(self, keyword: str) -> str | None:
        return next((field.value for field in self.fields if field.keyword == keyword), None)

    @property
    def sources(self) -> list[str]:
        """The msgid, and the msgid_plural if there is one."""
        return [field.value for field in self.fields if field.keyword.startswith("msgid")]

    @property
    def msgstrs(self) -> list[Part]:
        return [field for field in self.fields if field.keyword.startswith("msgstr")]

    @property
    def is_header(self) -> bool:
        return self.sources == [""] and self.get("msgctxt") is None

    @property
    def is_translated(self) -> bool:
        return any(field.value for field in self.msgstrs)

    @property
    def flag_lines(self) -> list[Part]:
        return [comment for comment in self.comments if comment.value.startswith("#,")]

    @property
    def flags(self) -> list[str]:
        return [flag.strip() for line in self.flag_lines for flag in line.value[2:].split(",")]


def read_entries(source: Source) -> Iterator[Entry]:
    """All but the obsolete entries."""
    comments: list[Part] = []
    fields: list[Part] = []
    for part in chain(_parts(source), [Part("the end", "", len(source.text), len(source.text))]):
        expected = _may_follow(fields)
        if fields and fields[-1].keyword.startswith("msgstr") and part.keyword not in expected:
            yield Entry(tuple(comments), tuple(fields))
            comments, fields, expected = [], [], _may_follow([])
        if part.keyword in expected:
            fields.append(part)
        elif fields:
            last = fields[-1]
            raise source.error(last.start, f"{last.keyword} has no {expected[0]} after it; add one")
        elif part.keyword == "#" and part.value.startswith("#~"):
            comments = []  # they were the obsolete entry's
        elif part.keyword == "#":
            comments.append(part)
        elif part.keyword != "the end":
            raise source.error(part.start, f"{part.keyword} is out of place; correct or remove it")


def _may_follow(fields: list[Part]) -> tuple[str, ...]:
    last = fields[-1].keyword if fields else ""
    if last.startswith("msgstr["):
        return (f"msgstr[{int(last[7:-1]) + 1}]",)
    return {
        "": ("msgid", "msgctxt"),
        "msgctxt": ("msgid",),
        "msgid": ("msgstr", "msgid_plural"),
        "msgid_plural": ("msgstr[0]",),
        "msgstr": (),
    }[last]


def _parts(source: Source) -> Iterator[Part]:
    matches = []
    # Stray text is looked for first: it is the cause, where a keyword then seems to be missing.
    for found in _TOKEN.finditer(source.text):
        if not found["comment"] and not found["keyword"]:
            raise source.error(
                found.start(),
                "this is no comment, keyword or whole quoted string; check its quotes and spelling",
            )
        matches.append(found)
    for found in matches:
        if found["comment"]:
            yield Part("#", found[0], *found.span())
        else:
            strings = _STRING.finditer(source.text, *found.span("strings"))
            value = "".join(_unescape(source, string) for string in strings)
            yield Part("".join(found["keyword"].split()), value, *found.span())


def _unescape(source: Source, string: re.Match[str]) -> str:
    def character(escape: re.Match[str]) -> str:
        if escape[2]:
            return _ESCAPED[escape[2]]
        codes = escape[1].split("\\")[1:]
        data = bytes(int(code[1:], 16) if code[0] == "x" else int(code, 8) for code in codes)
        return data.decode(source.encoding)

    try:
        return _ESCAPE.sub(character, string[1])
    except (KeyError, UnicodeError):
        message = r"a backslash starts no known escape; write \\ for a backslash"
        raise source.error(string.start(), message) from None


def quote(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


def format_field(keyword: str, value: str, wrap: bool) -> list[str]:
    """The lines of a field, laid out as gettext does."""
    lines = [line.translate(_ESCAPES) for line in re.findall(r"[^\n]*\n|[^\n]+", value)]
    if len(lines) < 2 and (not wrap or len(keyword) + 1 + len(quote(value)) <= WIDTH):
        return [f"{keyword} {quote(value)}"]
    if wrap:
        wrapper = textwrap.TextWrapper(
            WIDTH - 2, drop_whitespace=False, break_long_words=False, break_on_hyphens=False
        )
        lines = [part for line in lines for part in wrapper.wrap(line)]
    return [f'{keyword} ""', *(f'"{line}"' for line in lines)]
