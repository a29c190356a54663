"""Find which tags, and which placeholders, open and close a pair."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from .kinds import Kind
from .protected import is_count, is_positional, tag_name
from .scripts import LETTER
from .spans import Span

MAX_NESTING = 100
"""A pair that lies deeper counts as two lone tags."""

_TWO_LETTERS = regex.compile(rf"{LETTER.pattern}{{2}}", regex.V1)
_END_OF_WORDS = regex.compile(rf"(?<={LETTER.pattern}[.!?]?)", regex.V1)
_CLOSING_PLACEHOLDERS = ("[/", "{/")


@dataclass(frozen=True)
class Pairing:
    """The pairs among a text's spans. Each number is an index of those spans."""

    closing_of: dict[int, int]
    """For each span that opens a well-nested pair, this gives the span that closes it."""
    too_deep: set[int]
    """These spans would be pairs, but for `MAX_NESTING`."""


def is_inline_tag(span: Span) -> bool:
    return span.kind is Kind.TAG and not span.breaks


def placeholder_pairs(source: str, spans: Sequence[Span]) -> dict[int, int]:
    """Return the placeholders that a program fills with tags, as in `%1$sterms of use%2$s`.

    The first of such a pair touches the word after it, and the second the word before it. The
    result gives the index of the closing span for that of each opening one.
    """
    pairs = {}
    opened: list[int] = []
    for index, span in enumerate(spans):
        if span.kind is not Kind.PLACEHOLDER or span.breaks or not _may_be_a_tag(span):
            continue
        if opened and _closes_words(source, span):
            pairs[opened.pop()] = index
        elif _opens_words(source, span):
            opened.append(index)
    if not pairs:
        return pairs

    # Tags move freely, which would upset the order of other placeholders without numbers.
    paired = {*pairs, *pairs.values()}
    for index, span in enumerate(spans):
        if index not in paired and is_positional(span):
            return {first: last for first, last in pairs.items() if not is_positional(spans[first])}
    return pairs


def pair_tags(spans: Sequence[Span], placeholders: dict[int, int]) -> Pairing:
    """Pair each closing tag with the last open one of its name, and drop those left open inside.

    `placeholders` are the `placeholder_pairs`, which must nest with the tags.
    """
    placeholder_names = {}
    for first, last in placeholders.items():
        placeholder_names[first] = placeholder_names[last] = f"placeholder {first}"

    closing_of = {}
    opened: list[tuple[str, int]] = []
    depths_by_name: dict[str, list[int]] = defaultdict(list)
    for index, span in enumerate(spans):
        if index in placeholder_names:
            name, opens = placeholder_names[index], index in placeholders
        elif is_inline_tag(span) and tag_name(span.text) and not span.text.endswith("/>"):
            name, opens = tag_name(span.text), not span.text.startswith("</")
        else:
            continue
        if opens:
            depths_by_name[name].append(len(opened))
            opened.append((name, index))
        elif depths_by_name[name]:
            depth = depths_by_name[name][-1]
            _, opening = opened[depth]
            closing_of[opening] = index
            for open_name, _ in opened[depth:]:
                depths_by_name[open_name].pop()
            del opened[depth:]
    return _within_nesting_limit(closing_of)


def _may_be_a_tag(span: Span) -> bool:
    return span.strict and span.text != "%%" and not is_count(span)


def _opens_words(source: str, span: Span) -> bool:
    follows_a_word = span.start > 0 and LETTER.match(source, span.start - 1)
    return not follows_a_word and bool(_TWO_LETTERS.match(source, span.end))


def _closes_words(source: str, span: Span) -> bool:
    if span.text.startswith(_CLOSING_PLACEHOLDERS):
        return True
    return bool(_END_OF_WORDS.match(source, span.start)) and not LETTER.match(source, span.end)


def _within_nesting_limit(closing_of: dict[int, int]) -> Pairing:
    kept = {}
    too_deep: set[int] = set()
    enclosing_ends: list[int] = []
    for first, last in sorted(closing_of.items()):
        while enclosing_ends and enclosing_ends[-1] < first:
            enclosing_ends.pop()
        enclosing_ends.append(last)
        if len(enclosing_ends) > MAX_NESTING:
            too_deep.update((first, last))
        else:
            kept[first] = last
    return Pairing(kept, too_deep)
