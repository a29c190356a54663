"""Read a placeholder's name, which is all that a message says about what will fill it."""

from __future__ import annotations

import regex

from .._text.kinds import Kind
from .._text.placeholders import Placeholders
from .._text.protected import find_protected
from .._text.spans import Span
from .._text.syntaxes import C_CONVERSION

_CONVERSION = regex.compile(rf"[%~\\]\W*(?:{C_CONVERSION}|L?\w)")
"""The letters of `%s`, `%lld`, `%L1` and `~a` say how a value is written, and are no name."""
_NAME = regex.compile(r":?[^\w:!]*(?P<name>[^\W\d][\w. -]*)")
"""A name follows the opening signs. After `{:` or `{!` comes a format instead."""


def placeholder_name(span: Span) -> str:
    """Return a placeholder's name, or an empty string if it has none, as `%s` and `{0}` do.

    The syntax and the style of spelling do not count, so `%(page_title)s` and `{pageTitle}` have
    the same name.
    """
    if span.kind is not Kind.PLACEHOLDER or _CONVERSION.fullmatch(span.text):
        return ""
    match = _NAME.match(span.text)
    if match is None:
        return ""
    return "".join(filter(str.isalnum, match["name"])).lower()


def placeholder_names(text: str, placeholders: Placeholders) -> list[str]:
    """Return the names of a text's placeholders, in their order."""
    names = []
    for span in find_protected(text, placeholders):
        name = placeholder_name(span)
        if name:
            names.append(name)
    return names
