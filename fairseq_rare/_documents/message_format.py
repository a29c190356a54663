"""Java's and ICU's MessageFormat, in which an apostrophe can quote what follows it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from .._text.icu import find_skeletons
from .plurals import categories_of

# An argument with a pattern is copied whole, so its apostrophes are not the model's.
_PATTERN = r"\{\s*+\w++\s*+,\s*+(?:date|time|number|choice)\s*+,(?:[^{}]|\{[^{}]*+\})*+\}"
_APOSTROPHES = regex.compile(rf"{_PATTERN}|(?P<run>'++)(?=(?P<syntax>[{{}}#])?)")
_CHOICE = regex.compile(r"\{\s*+\d++\s*+,\s*+choice\s*+,")


@dataclass(frozen=True)
class Quoting:
    doubles_all: bool
    """Java needs that. ICU needs it only before a brace or `#`, and allows it anywhere."""

    def read(self, text: str) -> str:
        def single(found: regex.Match[str]) -> str:
            return str(found[0].replace("''", "'") if found["run"] else found[0])

        return str(_APOSTROPHES.sub(single, text))

    def write(self, text: str) -> str:
        def doubled(found: regex.Match[str]) -> str:
            needed = found["run"] and (self.doubles_all or found["syntax"])
            return str(found[0] * (2 if needed else 1))

        return str(_APOSTROPHES.sub(doubled, text))


def quoting_of(text: str, is_java: bool) -> Quoting | None:
    """None for other messages, and where the source's own quoting has to stay as it is."""
    if not (is_java or find_skeletons(text)) or _quotes_syntax(text):
        return None
    return Quoting(is_java or "''" in text)


def review_reasons(text: str, is_java: bool, target: str) -> Iterator[str]:
    if (is_java or find_skeletons(text)) and _quotes_syntax(text):
        yield "an apostrophe in the source quotes a brace or #; double those that are text"
    if _CHOICE.search(text):
        yield "the texts of a choice are not translated"
    for kind, selectors in _selectors(text):
        missing = [
            category
            for category, numbers in categories_of(target, kind).items()
            if category not in selectors and not all(f"={n}" in selectors for n in numbers)
        ]
        if missing:
            yield f"the {kind} lacks categories that {target} has: {', '.join(missing)}"


def _quotes_syntax(text: str) -> bool:
    return any(found["syntax"] and len(found["run"]) % 2 for found in _APOSTROPHES.finditer(text))


def _selectors(text: str) -> Iterator[tuple[str, set[str]]]:
    """For each plural and selectordinal, which of the two it is, and the names of its branches."""
    opened: list[tuple[str, set[str]]] = []
    for span in find_skeletons(text):
        piece = text[span.start : span.end]
        words = regex.findall(r"=?[\w.-]+", piece)
        if piece.startswith("{"):
            opened.append((words[1], set()))
        if piece.endswith("{"):
            opened[-1][1].add(words[-1])
        elif piece.endswith("}") and (closed := opened.pop())[0] != "select":
            yield closed
