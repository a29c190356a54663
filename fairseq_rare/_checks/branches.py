"""Check an ICU message, whose translation may have other branches than its source.

Russian has four plural forms for the two of English, so neither the skeleton of such a message nor
the number of times that a placeholder occurs in it can be compared.
"""

from __future__ import annotations

import regex

from .._text.edits import masked
from .._text.icu import find_skeletons
from .._text.kinds import Kind
from .._text.placeholders import Placeholders
from .._text.protected import find_protected
from .faults import Fault, FaultKind, quoted

CHANGED_BY_BRANCHES = (
    FaultKind.PLACEHOLDER,
    FaultKind.ORDER,
    FaultKind.TAG,
    FaultKind.URL,
    FaultKind.LOOP,
    FaultKind.ADDITION,
    FaultKind.INCOMPLETE,
)
"""The ordinary rules of these kinds count or measure, and are misled by a branch more or less."""

_OTHER_BRANCH = regex.compile(r"\bother\s*\{")
_ARGUMENT = regex.compile(r"\{\s*(\w+)\s*,\s*(plural|selectordinal|select)\b")
_FAULT_KINDS = {
    Kind.PLACEHOLDER: FaultKind.PLACEHOLDER,
    Kind.TAG: FaultKind.TAG,
    Kind.URL: FaultKind.URL,
}


def has_branches(text: str) -> bool:
    return "{" in text and _ARGUMENT.search(text) is not None


def check_branches(source: str, translation: str, placeholders: Placeholders) -> list[Fault]:
    """Return the faults of a translation if either it or its source has branches."""
    if translation.count("{") - translation.count("}") != source.count("{") - source.count("}"):
        return [Fault(FaultKind.PLACEHOLDER, "the braces of the ICU message do not match")]
    if len(_OTHER_BRANCH.findall(translation)) < len(_ARGUMENT.findall(translation)):
        return [Fault(FaultKind.PLACEHOLDER, "the ICU message lacks its branch 'other'")]
    wanted = _markup(source, placeholders)
    found = _markup(translation, placeholders)
    faults = []
    for text, kind in wanted.items():
        if text not in found and not (text == "#" and _names_its_count(translation)):
            faults.append(Fault(kind, f"{quoted(text)} is missing"))
    for text, kind in found.items():
        # A language may need the count, as #, where the source does without it.
        if text not in wanted and text != "#":
            faults.append(Fault(kind, f"{quoted(text)} is not in the source"))
    return faults


def without_skeleton(text: str) -> str:
    """Return the message with all but the text of its branches masked."""
    return masked(text, [span.place for span in find_skeletons(text)])


def _names_its_count(text: str) -> bool:
    """Tell whether a plural writes its count as `{n}`, which does the same as `#`."""
    return any(f"{{{argument[1]}}}" in text for argument in _ARGUMENT.finditer(text))


def _markup(text: str, placeholders: Placeholders) -> dict[str, FaultKind]:
    """Return the distinct arguments, placeholders, tags and URLs of a message."""
    found = {}
    for argument in _ARGUMENT.finditer(text):
        found[f"{{{argument[1]}}}"] = FaultKind.PLACEHOLDER
    if any(span.text == "#" for span in find_skeletons(text)):
        found["#"] = FaultKind.PLACEHOLDER
    for span in find_protected(without_skeleton(text), placeholders):
        if span.kind in _FAULT_KINDS:
            found[span.text] = _FAULT_KINDS[span.kind]
    return found
