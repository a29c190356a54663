"""Compare the markup of a block with that of its translation."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from ..._checks.faults import Fault, FaultKind, quoted
from ..._checks.markdown import emphasis_fault
from ..._text.protected import tag_name
from ..passages import Role
from .runs import InlineMarkup, Run

_DELIMITERS = {"Emphasis": "*", "Strong": "**", "Strikethrough": "~~"}
_EMPHASIS_OF_TAG = {"em": "Emphasis", "strong": "Strong", "del": "Strikethrough"}
_LOOSE_DELIMITER = re.compile(r"\*+|~~|(?<![a-zA-Z0-9_])_+|(?<!_)_+(?![a-zA-Z0-9_])")
_TAG_TARGET = re.compile(r"""\s(?:href|src)=["']?([^"'\s>]*)""")


def markup_faults(source: Run, translation: Run) -> list[Fault]:
    """Return what the translation has lost or changed."""
    if source.element == "CodeBlock":
        if source.markup[0].identity == translation.markup[0].identity:
            return []
        # A translator may well translate the comments of an example.
        return [Fault(FaultKind.CODE, "the code block differs from the source's", certain=False)]
    return [
        *_link_faults(source, translation),
        *_copy_faults(source, translation),
        *_emphasis_faults(source, translation),
    ]


def _elements(run: Run) -> list[InlineMarkup]:
    return [markup for markup in run.markup if markup.role is not Role.CLOSE]


def _targets(run: Run) -> Counter[str]:
    targets: Counter[str] = Counter()
    for markup in _elements(run):
        if markup.element in ("Link", "Image"):
            targets[markup.identity] += 1
        elif markup.element == "InlineHtml":
            targets.update(_TAG_TARGET.findall(markup.identity))
    return targets


def _link_faults(source: Run, translation: Run) -> Iterator[Fault]:
    wanted, found = _targets(source), _targets(translation)
    others = list((found - wanted).elements())[::-1]
    for target in (wanted - found).elements():
        if not others:
            message = f"the link to {quoted(target)} is broken or missing"
            yield Fault(FaultKind.TAG, message, certain=target not in found)
            continue
        other = others.pop()
        # An anchor is made from a heading, and so changes with its translation.
        is_same_page = "#" in other and other.partition("#")[0] == target.partition("#")[0]
        is_translated_page = _without_languages(other) == _without_languages(target)
        if not is_same_page:
            message = f"the link to {quoted(target)} leads to {quoted(other)}"
            yield Fault(FaultKind.URL, message, certain=not is_translated_page)


def _without_languages(target: str) -> list[str]:
    """Return a target's parts, but for those that may name a language, as in `guide.zh-CN.md`."""
    parts = re.findall(r"[^\W_]+", target)
    return [part for part in parts if len(part) != 2 or not part.isalpha()]


def _copies(run: Run) -> dict[str, FaultKind]:
    """Return what must be copied letter for letter. A tag's attributes may hold text."""
    copies = {}
    for markup in run.markup:
        if markup.element == "InlineHtml":
            name = tag_name(markup.identity)
            slash = "/" if markup.identity.startswith("</") else ""
            if name and name != "br":
                copies[f"<{slash}{name}>"] = FaultKind.TAG
        elif markup.element == "Extension":
            copies[markup.identity] = FaultKind.PLACEHOLDER
        elif markup.element in ("Code", "InlineMath", "DisplayMath"):
            copies[markup.identity] = FaultKind.CODE
    return copies


def _copy_faults(source: Run, translation: Run) -> Iterator[Fault]:
    found = _copies(translation)
    for text, kind in _copies(source).items():
        if text not in found:
            is_emoji = text.startswith(":")
            yield Fault(kind, f"{quoted(text)} is missing", certain=not is_emoji)


def _emphases(run: Run) -> Counter[str]:
    counts: Counter[str] = Counter()
    for markup in _elements(run):
        if markup.element in _DELIMITERS:
            counts[markup.element] += 1
        elif markup.element == "InlineHtml" and markup.identity[1:-1] in _EMPHASIS_OF_TAG:
            counts[_EMPHASIS_OF_TAG[markup.identity[1:-1]]] += 1
    return counts


def _emphasis_faults(source: Run, translation: Run) -> Iterator[Fault]:
    loose = _LOOSE_DELIMITER.findall(translation.prose)
    del loose[: len(_LOOSE_DELIMITER.findall(source.prose))]
    for element in _emphases(source) - _emphases(translation):
        fault = emphasis_fault(loose[0] if loose else _DELIMITERS[element], len(loose))
        # Unlike a message, this text is surely Markdown, so a loose delimiter is surely wrong.
        yield Fault(fault.kind, fault.message, certain=bool(loose))
