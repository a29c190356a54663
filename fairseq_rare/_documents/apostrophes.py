"""Apostrophes in Java's and ICU's MessageFormat, where one can hide the argument after it."""

from __future__ import annotations

from enum import Enum, auto

import regex

from .._checks.faults import Fault, FaultKind
from .._text.icu import find_skeletons

_ARGUMENT_WITH_PATTERN = (
    r"\{\s*+\w++\s*+,\s*+(?:date|time|number|choice)\s*+,(?:[^{}]|\{[^{}]*+\})*+\}"
)
"""An argument such as `{0,time,H'h'}` is copied whole, so its apostrophes are left alone."""
_APOSTROPHES = regex.compile(rf"{_ARGUMENT_WITH_PATTERN}|(?P<run>'++)(?=(?P<syntax>[{{}}#])?)")
_ELISION_BEFORE_BRACE = regex.compile(r"(?<=\p{L})'(?=\{)")
_ELISION = regex.compile(r"(?<=\p{L})'(?=[\p{L}{])")
_NUMBERED_ARGUMENT = regex.compile(r"\{\d++[,}]")


class Quoting(Enum):
    """What has to be done about the apostrophes of one message."""

    NONE = auto()
    """They mean nothing in its format."""
    DOUBLE_ALL = auto()
    """Java needs each to be doubled, and ICU allows that."""
    DOUBLE_BEFORE_SYNTAX = auto()
    """ICU needs one to be doubled only before a brace or `#`."""
    BY_HAND = auto()
    """The source itself quotes a brace, so we cannot tell which apostrophes are text."""
    UNKNOWN = auto()
    """The message has braces and declares no format, so doubling might show in the program."""

    @property
    def doubles(self) -> bool:
        return self in (Quoting.DOUBLE_ALL, Quoting.DOUBLE_BEFORE_SYNTAX)


def quoting_of(source: str, formats: frozenset[str]) -> Quoting:
    """Tell how a message quotes, by the formats that it declares or else by its text."""
    if "arb" in formats and "''" not in source:
        # Flutter shows each apostrophe as it is, unless a project turns its `use-escaping` on.
        return Quoting.NONE if _quotes_syntax(source) else Quoting.UNKNOWN
    is_java = "java" in formats
    if is_java or "icu-message" in formats or find_skeletons(source):
        if _quotes_syntax(source):
            return Quoting.BY_HAND
        if is_java or "''" in source:
            return Quoting.DOUBLE_ALL
        return Quoting.DOUBLE_BEFORE_SYNTAX
    declares_format = any(not name.startswith("no-") for name in formats)
    if "{" in source and not declares_format and not _quotes_syntax(source):
        return Quoting.UNKNOWN
    return Quoting.NONE


def unquote(text: str, quoting: Quoting) -> str:
    """Return the text as a reader sees it, with one apostrophe for each doubled one."""

    def make_single(found: regex.Match[str]) -> str:
        if found["run"]:
            return str(found[0].replace("''", "'"))
        return str(found[0])

    if not quoting.doubles:
        return text
    return str(_APOSTROPHES.sub(make_single, text))


def quote(translation: str, source: str, quoting: Quoting) -> str:
    """Write a translation so that none of its apostrophes hides an argument."""

    def double(found: regex.Match[str]) -> str:
        if found["run"] and (quoting is Quoting.DOUBLE_ALL or found["syntax"]):
            return str(found[0] + found[0])
        return str(found[0])

    if quoting.doubles:
        return str(_APOSTROPHES.sub(double, translation))
    if quoting is not Quoting.UNKNOWN:
        return translation
    # The typographic apostrophe is right in any format, and has no meaning in MessageFormat.
    may_be_java = _NUMBERED_ARGUMENT.search(source) and not _ELISION.search(source)
    if may_be_java:
        return str(_ELISION.sub("’", translation))
    return str(_ELISION_BEFORE_BRACE.sub("’", translation))


def find_quoting_fault(translation: str, quoting: Quoting, is_java: bool) -> Fault | None:
    """Return a fault if an apostrophe in a written translation hides an argument, or may."""
    if quoting in (Quoting.NONE, Quoting.BY_HAND):
        return None
    if quoting is Quoting.UNKNOWN:
        if not _quotes_syntax(translation, "{"):
            return None
        message = "if this is an ICU or Java message, an apostrophe hides the argument after it"
        return Fault(FaultKind.FORMAT, message, certain=False)
    if _quotes_syntax(translation):
        return Fault(FaultKind.FORMAT, "an apostrophe hides the brace or # after it; double it")
    if is_java and any(len(found["run"] or "") % 2 for found in _APOSTROPHES.finditer(translation)):
        return Fault(FaultKind.FORMAT, "Java reads a single apostrophe as a quote; double it")
    return None


def _quotes_syntax(text: str, signs: str = "{}#") -> bool:
    """Tell whether an apostrophe that is not doubled stands before one of the signs."""
    for found in _APOSTROPHES.finditer(text):
        if found["syntax"] and found["syntax"] in signs and len(found["run"]) % 2:
            return True
    return False
