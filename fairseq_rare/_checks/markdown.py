"""The rule for Markdown's emphasis and links inside a message."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

import regex

from .._text.edits import masked
from .._text.inline_markdown import MarkdownPair, find_markdown, parse_pairs
from .._text.placeholders import Placeholders
from .._text.protected import find_protected
from .._text.spans import Span
from .comparison import Comparison, Rule
from .faults import Fault, FaultKind, quoted

_DELIMITERS = regex.compile(r"\*++|_++|~~++")


def markdown_is_kept(comparison: Comparison) -> Iterator[Fault]:
    """Each emphasis and link of the source is one in the translation too.

    False alarms: a plain text that shouts with `**`, and a link that was changed on purpose.
    """
    source = comparison.source
    yield from markdown_faults(source.text, comparison.translation, source.placeholders)


RULES: list[Rule] = [markdown_is_kept]


def markdown_faults(source: str, translation: str, placeholders: Placeholders) -> list[Fault]:
    """Return a fault for each kind of emphasis, and each link, that no longer renders."""
    if not parse_pairs(source, ()):
        return []  # This spares most texts the search for their spans.
    source_spans = find_protected(source, placeholders)
    wanted = find_markdown(source, source_spans)
    if not wanted:
        return []
    spans = find_protected(translation, placeholders)
    found = parse_pairs(translation, spans)
    faults = list(_link_faults(wanted, found))

    loose = _loose_delimiters(translation, spans, found)
    loose -= _loose_delimiters(source, source_spans, parse_pairs(source, source_spans))
    lost = Counter(map(_style, wanted)) - Counter(map(_style, found))
    for delimiter in dict.fromkeys(pair.opening.text for pair in wanted if not pair.is_link):
        if lost[delimiter.replace("_", "*")]:
            faults.append(emphasis_fault(delimiter, loose[delimiter[0]]))
    return faults


def emphasis_fault(delimiter: str, loose_delimiters: int) -> Fault:
    """Describe a lost emphasis, by the number of its delimiters that the reader would see."""
    if not loose_delimiters:
        return Fault(FaultKind.TAG, f"an emphasis with {quoted(delimiter)} is missing", False)
    if loose_delimiters % 2:
        return Fault(FaultKind.TAG, f"a {quoted(delimiter)} has lost its partner")
    message = (
        f"{quoted(delimiter)} is shown as it is, since a space, a letter or a punctuation mark "
        "beside it keeps it from being emphasis"
    )
    # Plain text has *this* and _this_ too, and there it does no harm.
    return Fault(FaultKind.TAG, message, certain=len(delimiter) > 1)


def _link_faults(wanted: Sequence[MarkdownPair], found: Sequence[MarkdownPair]) -> Iterator[Fault]:
    targets = Counter(pair.target for pair in wanted if pair.is_link)
    found_targets = Counter(pair.target for pair in found if pair.is_link)
    others = list((found_targets - targets).elements())
    for target in (targets - found_targets).elements():
        if others:
            message = f"the link to {quoted(target)} leads to {quoted(others.pop(0))}"
            # An anchor is made from a heading, and changes with its translation.
            yield Fault(FaultKind.URL, message, certain="#" not in target)
        else:
            yield Fault(FaultKind.TAG, f"the link to {quoted(target)} is broken or missing")


def _style(pair: MarkdownPair) -> str:
    """Asterisks and underscores give the same emphasis."""
    return pair.opening.text.replace("_", "*")


def _loose_delimiters(
    text: str, spans: Sequence[Span], pairs: Sequence[MarkdownPair]
) -> Counter[str]:
    """Count the runs of each delimiter that belong to no pair and no span."""
    text = masked(text, [span.place for span in spans])
    for_pairs = [half.place for pair in pairs for half in (pair.opening, pair.closing)]
    return Counter(run[0] for run in _DELIMITERS.findall(masked(text, for_pairs)))
