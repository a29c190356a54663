"""Notice a brace that keeps an ICU message from being parsed, and so breaks a program's build."""

from __future__ import annotations

import regex

from .._text.edits import masked
from .._text.icu import find_skeletons
from .apostrophes import Quoting, quoting_of

_ICU_FORMATS = frozenset({"arb", "icu-message"})
_ARGUMENT = regex.compile(r"\{\s*+\w++\s*+(?:,\s*+\w++\s*+(?:,[^{}]*+)?)?\}")
_QUOTED = regex.compile(r"''|'[{}][^']*+'")


def find_brace_error(source: str, translation: str, formats: frozenset[str]) -> str | None:
    """Say what is wrong with a translation's braces, if its source is a sound ICU message."""
    if _ICU_FORMATS.isdisjoint(formats) and not find_skeletons(source):
        return None
    if quoting_of(source, formats) is not Quoting.UNKNOWN:
        source, translation = _QUOTED.sub("", source), _QUOTED.sub("", translation)
    if _has_stray_brace(translation) and not _has_stray_brace(source):
        return "a brace in the translation belongs to no argument or branch"
    return None


def _has_stray_brace(text: str) -> bool:
    prose = _ARGUMENT.sub("", masked(text, [span.place for span in find_skeletons(text)]))
    return "{" in prose or "}" in prose or text.count("{") != text.count("}")
