"""What site generators add to Markdown: template tags, attributes, admonitions and the like.

The parser knows none of it. So it is masked before a text is parsed, and is later copied from the
unmasked text. A mask inside a code block does no harm, since all of that is copied.
"""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache

import regex

from ..passages import Role

FILLER = "%"
"""It means nothing in Markdown, and is punctuation, as both ends of all that is masked are."""


@dataclass(frozen=True)
class Extension:
    name: str
    role: Role
    pattern: str


@dataclass(frozen=True)
class Mask:
    start: int
    end: int
    role: Role


def _between(opening: str, closing: str) -> str:
    """Return a pattern for a template tag. None holds a backtick or a blank line."""
    return rf"{opening}(?:(?!{opening}|{closing}|\n[ \t\r]*+\n)[^`])*+{closing}"


def _verbatim_block(opening: str, closing: str) -> str:
    return rf"{opening}(?:(?!{opening}|{closing}|```|~~~)[\s\S])*+{closing}"


_LINE_START = r"(?<=^[ \t>]{0,40})"
_AT_LINE_END = r"(?=[ \t]{0,40}\r?$)"
_VERBATIM = "(?:highlight|comment|mermaid|katex|capture)"
_SHORTCODE = _between(r"\{\{[<%]", r"[>%]\}\}")
_PRINTED_VALUE = _between(r"\{\{", r"\}\}") + r"\}?|" + _between("<%[-=]", "%>")
_ADMONITIONS = "(?:note|tip|info|important|warning|caution|danger|details)"

EXTENSIONS = (
    Extension(
        "code between two tags of Jekyll",
        Role.BREAK,
        _verbatim_block(rf"\{{%-? ?{_VERBATIM}\b", rf"\{{%-? ?end{_VERBATIM} ?-?%\}}"),
    ),
    Extension(
        "code between two shortcodes of Hugo",
        Role.BREAK,
        _verbatim_block(rf"\{{\{{< ?{_VERBATIM}\b", rf"\{{\{{< ?/ ?{_VERBATIM} ?>\}}\}}"),
    ),
    Extension(
        "tag on its own line", Role.BREAK, rf"{_LINE_START}(?:{_PRINTED_VALUE}){_AT_LINE_END}"
    ),
    Extension("shortcode of Hugo", Role.ANCHOR, _SHORTCODE),
    Extension("template tag that prints a value", Role.WORD, _PRINTED_VALUE),
    Extension(
        "template statement", Role.BREAK, _between(r"\{%", r"%\}") + "|" + _between("<%", "%>")
    ),
    Extension("attributes", Role.BREAK, r"\{(?:[#:]| ?[#.][\w-]| ?[a-z-]++=)[^{}`\n]*+\}"),
    Extension("kind of an alert", Role.BREAK, rf"{_LINE_START}\[![\w-]++\](?![(\[])[+-]?"),
    Extension("table of contents", Role.BREAK, r"^\[\[?_?(?i:toc)_?\]\]?" + _AT_LINE_END),
    Extension("included file", Role.BREAK, _LINE_START + r"-+8<-+[^\r\n]*+"),
    Extension("start of a definition", Role.BREAK, r"(?<=^ {0,3}):(?=[ \t]++[^-\s])"),
    Extension(
        "fence of a container, up to its title",
        Role.BREAK,
        rf"{_LINE_START}:{{3,}}+(?: ?{_ADMONITIONS}(?= ++[^{{\s]|\[)\[?|[^\r\n]*+)",
    ),
    Extension(
        "admonition or tab of MkDocs, up to its title",
        Role.BREAK,
        rf"""{_LINE_START}(?:(?:!!!|\?\?\?\+?) [\w-][\w -]*+"?|===[+!]? ")""",
    ),
    Extension("link of a wiki", Role.WORD, r"!?\[\[[^\[\]`\n]++\]\](?![(\[])"),
    Extension("footnote", Role.ANCHOR, r"(?<!^[ \t>]{0,40})\[\^[^\[\]\s]++\]"),
    Extension("emoji", Role.ANCHOR, r"(?<![\w:/]):(?:[a-z][a-z0-9_+-]*+|[+-]1|100):(?![\w/])"),
)
"""Where two start at one place, the earlier row wins."""

_INDENTS_ITS_TEXT = ("!!!", "???", "===")
_HAS_TITLE = (*_INDENTS_ITS_TEXT, ":::", "[!")
_REST_OF_LINE = regex.compile(r"[^\r\n]*+")
_PRICE = regex.compile(r"(?<=[\p{L}\d/–-])\$(?=\d)")
"""The second dollar of `$5-$10` ends no formula."""
_LIST_ITEM = "-   "
"""MkDocs indents an admonition's text by four, which is code to the parser unless a list has it."""


class MaskedText:
    """A text at its own length, without what the parser would misread."""

    def __init__(self, text: str, body_start: int = 0) -> None:
        """What lies before `body_start`, such as front matter, is left out."""
        self.title_ends: set[int] = set()
        """An admonition's title ends at each of these line ends, and runs into no text below."""
        self._masks: list[Mask] = []
        self._pieces = ["\n" * body_start]
        self._length = body_start
        self._original = _PRICE.sub(FILLER, text)
        for found in _any_extension().finditer(text, body_start):
            if found.start() >= self._length:
                self._mask_extension(found)
        self.text = "".join(self._pieces) + self._original[self._length :]

    def masks_between(self, start: int, end: int) -> list[Mask]:
        """Return the masks that start in this range."""
        first = bisect_left(self._masks, start, key=lambda mask: mask.start)
        stop = bisect_left(self._masks, end, key=lambda mask: mask.start)
        return self._masks[first:stop]

    def _mask_extension(self, found: regex.Match[str]) -> None:
        start, end = found.span()
        role = EXTENSIONS[found.lastindex - 1].role
        if found[0].startswith(_INDENTS_ITS_TEXT):
            self._write(start, _LIST_ITEM)
            start += len(_LIST_ITEM)
        self._mask(start, end, role)
        if found[0].startswith(_HAS_TITLE):
            title = _REST_OF_LINE.match(found.string, end)
            self.title_ends.add(title.end())
            words = title[0].rstrip()
            if found[0][-1] + words[-1:] in ('""', "[]"):
                self._mask(end + len(words) - 1, end + len(words), role)

    def _mask(self, start: int, end: int, role: Role) -> None:
        self._masks.append(Mask(start, end, role))
        self._write(start, FILLER * (end - start))

    def _write(self, start: int, text: str) -> None:
        self._pieces += (self._original[self._length : start], text)
        self._length = start + len(text)


@cache
def _any_extension() -> regex.Pattern[str]:
    """Return one pattern with a group for each of the `EXTENSIONS`."""
    groups = "|".join(f"({extension.pattern})" for extension in EXTENSIONS)
    return regex.compile(rf"(?=[-{{<\[!?=:])(?:{groups})", regex.MULTILINE)
