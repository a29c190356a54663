"""Plural forms between bars, as Symfony and vue-i18n write them: `One file|{n} files`."""

from __future__ import annotations

import re
from dataclasses import dataclass

MAX_LENGTH_RATIO = 3
"""Parts are not forms of one message if the longest is this many times as long as the shortest."""
LENGTH_ALLOWANCE = 10
"""The longest part may have this many characters more than that, since a form may be one word."""
STEM_LETTERS = 3
"""Two words count as the same if they start with this many equal letters."""
MIN_SHARED_STEMS = 1 / 3
"""Forms of one message share at least this part of the shortest one's stems."""

_BRACKETED = r"\{[^{}]*\}|<[^<>]*>|\([^()]*\)|\[[^\s\[\],]*\]"
_BAR = re.compile(rf"{_BRACKETED}|\|\|+|(?P<bar>\|)")
"""A bar between plural forms is single, and is not inside brackets of any kind."""
_BOUND = r"\s*(?:[-+]?Inf|\*|-?\d+(?:\.\d+)?)\s*"
_INTERVAL = re.compile(rf"\s*(?:\{{{_BOUND}(?:,{_BOUND})*\}}|[\[\]]{_BOUND},{_BOUND}[\[\]])\s*")
_LABEL = re.compile(r"\s*[a-z_]+: ")


@dataclass(frozen=True)
class BarForm:
    prefix: str
    """This is Symfony's `{0}`, `]1,Inf[` or `one:`, which is not translated."""
    text: str

    @property
    def has_interval(self) -> bool:
        return _INTERVAL.match(self.prefix) is not None


def find_forms(message: str) -> list[BarForm]:
    """Return the plural forms of a source message. Most messages are one form."""
    forms = split_at_bars(message)
    if len(forms) > 1:
        parts = [form.prefix + form.text for form in forms]
        if any(form.has_interval for form in forms) or _are_alike(parts):
            return forms
    return [BarForm("", message)]


def split_at_bars(message: str) -> list[BarForm]:
    """Split a message that is known to have plural forms."""
    parts = []
    start = 0
    for found in _BAR.finditer(message):
        if found["bar"]:
            parts.append(message[start : found.start()])
            start = found.end()
    parts.append(message[start:])

    prefix_pattern = _INTERVAL
    if all(map(_LABEL.match, parts)):
        prefix_pattern = _LABEL
    forms = []
    for part in parts:
        prefix = prefix_pattern.match(part)
        end = prefix.end() if prefix else 0
        forms.append(BarForm(part[:end], part[end:]))
    return forms


def _are_alike(parts: list[str]) -> bool:
    """Tell whether these read as forms of one message, and not as one sentence with a bar in it."""
    for part in parts:
        for opening, closing in ("()", "[]", "{}"):
            if part.count(opening) != part.count(closing):
                return False  # The bar is within nested brackets, as in a usage line.
    lengths = [len(part) for part in parts]
    if max(lengths) > MAX_LENGTH_RATIO * min(lengths) + LENGTH_ALLOWANCE:
        return False
    stems = [_stems_of(part) for part in parts]
    shared = set.intersection(*stems)
    return bool(shared) and len(shared) >= MIN_SHARED_STEMS * min(map(len, stems))


def _stems_of(text: str) -> set[str]:
    words = re.findall(r"\w+", text.lower())
    return {word[:STEM_LETTERS] for word in words if len(word) >= STEM_LETTERS}
