"""Markdown's delimiters, unlike tags, work only beside certain characters."""

from __future__ import annotations

from dataclasses import replace

from ..._checks.markdown import markdown_faults
from ..._text.edits import Edit, apply_edits
from ..._text.kinds import Kind
from ..result import Result


def with_markdown_checked(result: Result) -> Result:
    """Check the emphasis and links that were put back, and mend what asterisks can mend."""
    delimiters = []
    for each in result.placed:
        if each.span.kind is Kind.TAG and each.span.text[0] in "*_~[!":
            delimiters.append(each)
    if not delimiters:
        return result
    source, placeholders = result.segment.source, result.segment.placeholders
    faults = markdown_faults(source, result.text, placeholders)
    if not faults:
        return result

    # Underscores do not work inside a word, and so not between two Chinese characters either.
    edits = []
    for each in delimiters:
        if each.span.text[0] == "_":
            edits.append(Edit(each.output, "*" * len(each.output)))
    with_asterisks = apply_edits(result.text, edits)[0]
    if not markdown_faults(source, with_asterisks, placeholders):
        return replace(result, text=with_asterisks)
    return replace(result, faults=[*result.faults, *faults])
