"""What a server or a site generator takes out of a page: template code and front matter.

Such code may hold `<`, `>` and quotation marks, and may stand anywhere, even inside a tag. So it is
masked before the page is parsed, and is later copied from the unmasked text.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

import regex

from .passages import Code, Role
from .source import Source

MASK = "\ufdd0"
"""This is a noncharacter of Unicode, which means nothing to a parser of HTML."""

_LINE_END = r"(?>\r\n?|\n)"
_FRONT_MATTER = (
    rf"\A(?P<fence>---|\+\+\+)[ \t]*{_LINE_END}(?:[^\r\n]*+{_LINE_END})*?"
    r"(?P=fence)[ \t]*(?![^\r\n])"
)
_PHP_STRING_OR_COMMENT = (
    r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'|/\*.*?(?:\*/|\Z)|(?://|#)(?:(?!\?>)[^\r\n])*+"""
)
_PHP = rf"<\?(?:php\b|=|\s)(?:{_PHP_STRING_OR_COMMENT}|\\[\"']|(?!\?>).)*+(?:\?>|\Z)"
_ERB = r"<%(?:(?!<%|%>).)*+%>"
_BRACES = r"\{\{[^{}]*+\}\}|\{%[^{}]*%\}|\{#[^{}]*#\}"
_CODE = regex.compile(f"{_FRONT_MATTER}|{_PHP}|{_ERB}|{_BRACES}", regex.DOTALL)

_HARMLESS = regex.compile(r"""\{[{%](?:[^<>&"'\s]| (?! ))*+""")
"""HTML leaves such code as it is. It stays in the text, so that its name can tell what it holds."""
_PRINTS = regex.compile(r"<%[-=]|<\?=|<\?(?:php)?\s++(?:echo|print)\b|\{\{(?![#/^]|\s*else\b)")
_ONE_PHP_CALL = regex.compile(r"<\?php\s++(?!if|else|for|while|switch)\w++\([^{};]*\);?\s*\?>")


class Templates:
    """The template code of a page."""

    def __init__(self, source: Source) -> None:
        self._codes = list(_find_codes(source.text))
        pieces: list[str] = []
        copied_up_to = 0
        for code in self._codes:
            pieces += (source.text[copied_up_to : code.start], MASK * (code.end - code.start))
            copied_up_to = code.end
        pieces.append(source.text[copied_up_to:])
        self.masked = replace(source, text="".join(pieces))
        """This is the page at its own length, with the code masked."""

    def between(self, start: int, end: int) -> list[Code]:
        """Return the pieces of code that start in this range."""
        first = bisect_left(self._codes, start, key=lambda code: code.start)
        stop = bisect_left(self._codes, end, key=lambda code: code.start)
        return self._codes[first:stop]


def _find_codes(text: str) -> Iterator[Code]:
    for found in _CODE.finditer(text):
        if not _HARMLESS.fullmatch(found[0]) and not _only_mentions_php(found):
            yield Code(found.start(), found.end(), _role_of(found[0]))


def _only_mentions_php(found: regex.Match[str]) -> bool:
    """PHP may run on to the end of the file, but then it starts a line."""
    is_unclosed = found[0].startswith("<?") and not found[0].endswith("?>")
    return is_unclosed and found.start() > 0 and found.string[found.start() - 1] not in "\r\n"


def _role_of(code: str) -> Role:
    """Code that prints a value moves as a word does. No text may move past any other."""
    if _PRINTS.match(code) or _ONE_PHP_CALL.fullmatch(code):
        return Role.WORD
    if code.startswith("{#"):  # It is a comment.
        return Role.ANCHOR
    return Role.BREAK
