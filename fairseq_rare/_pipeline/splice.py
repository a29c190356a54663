"""Write the spans into a model's output: each once, in a safe order, if need be by force."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

import regex

from .._text.edits import Edit, Placed, apply_edits, masked
from .._text.kinds import UNK, Kind
from .._text.protected import find_protected, is_positional
from .._text.scripts import LETTER, WIDE
from .._text.spans import Span
from .segments import Sentence

_REMNANT = regex.compile(r"""[^\s"'„“”«»\0]*[^\s"'„“”«».,;:!?\0]""")
CLOSING = regex.compile(r"""(?r)[\s.!?:…。！？]*$""")
_ALIKE = 0.6
"""The share of its characters that a damaged copy of a span must have kept."""


@dataclass(frozen=True)
class Spliced:
    text: str
    placed: Sequence[Placed]
    failed: Sequence[Span]
    """Those that were forced in, repeated or out of order."""
    review: Sequence[str]
    """One reason for each fault."""


def occurrences(
    wanted: str, text: str, glued: tuple[bool, bool] = (False, False)
) -> Iterator[range]:
    """Of `wanted` in `text`, but not inside a word, unless it may be `glued` on that side."""
    start = text.find(wanted)
    while start >= 0:
        end = start + len(wanted)
        left = start and LETTER.match(wanted[0]) and LETTER.match(text[start - 1])
        right = LETTER.match(wanted[-1]) and LETTER.match(text[end : end + 1])
        whole = (glued[0] or not left) and (glued[1] or not right)
        if whole:
            yield range(start, end)
        start = text.find(wanted, end if whole else start + 1)


def spaced_as_in_source(edit: Edit, sentence: Sentence, output: str) -> Edit:
    """Keep the space, or the lack of one, between a span and a neighbour that came through too."""
    span = edit.span
    assert span
    start, before = _spacing(sentence.text[: span.start][::-1], output[: edit.old.start][::-1])
    end, after = _spacing(sentence.text[span.end :], output[edit.old.stop :])
    old = range(edit.old.start - start, edit.old.stop + end)
    return replace(edit, old=old, before=before[::-1], after=after)


def _spacing(source: str, output: str) -> tuple[int, str]:
    """Both run away from the span. How much of the output's white space goes, and for what."""
    wanted, written = source.lstrip()[:1], output.lstrip()[:1]
    space, found = source[: len(source) - len(source.lstrip())], len(output) - len(output.lstrip())
    if not wanted or not written or WIDE.match(wanted):
        return 0, ""
    if not space and LETTER.match(wanted) and LETTER.match(written):
        return found, ""
    return (found, space) if wanted == written and not LETTER.match(wanted) else (0, "")


def splice(
    sentence: Sentence, output: str, found: Sequence[Edit], wrong: Sequence[range] = ()
) -> Spliced:
    """`found` are the edits for the spans that have a place; `wrong` are numbers to overwrite."""
    edits, failed, review = list(found), [], []
    rest = masked(output, [edit.old for edit in edits])
    strays = _strays(sentence, rest)
    numbers = list(wrong)
    have = {edit.span for edit in edits}
    for span in (span for span in sentence.spans if span not in have):
        spare = numbers if span.kind is Kind.NUMBER else strays if _is_markup(span) else []
        old = spare.pop(0) if spare else _remnant(span, masked(rest, strays))
        if old and "\0" not in rest[old.start : old.stop]:
            edits.append(Edit(old, span.target, span))
            rest = masked(rest, [old])
        else:
            edits.append(_insertion(span, sentence, rest))
        failed.append(span)
        review.append(forced_reason(span))
    for stray in (each for each in strays if "\0" not in rest[each.start : each.stop]):
        spaces = rest[stray.start - 1 : stray.start] == " " and not LETTER.match(rest, stray.stop)
        edits.append(Edit(range(stray.start - spaces, stray.stop), ""))
        review.append(f"'{output[stray.start : stray.stop]}' was one too many, and was removed")
        failed += [span for span in sentence.spans if span.text == output[stray.start : stray.stop]]
    ordered = _in_source_order(edits)
    if ordered != edits:
        failed += [e.span for e in ordered if e.span and e not in edits]
        review.append("placeholders that have no numbers were put back in their order")
    return Spliced(*apply_edits(output, ordered), failed, review)


def forced_reason(span: Span) -> str:
    return f"'{span.text}' was put in by force"


def _is_markup(span: Span) -> bool:
    return span.kind in (Kind.PLACEHOLDER, Kind.TAG)


def _strays(sentence: Sentence, rest: str) -> list[range]:
    """Further copies of a protected span, and placeholders or tags that the model made up."""
    prose = sentence.prose
    copied = {span.text for span in sentence.spans if span.is_protected and span.text not in prose}
    invented = {
        span.text
        for span in (find_protected(rest) if any(map(rest.__contains__, "%{<$")) else ())
        if _is_markup(span) and span.text not in prose and "\0" not in span.text
        # Prices can look like a shell's arguments, and Turkish percentages like Qt's.
        if span.text != UNK and not span.text[1:].isdigit()
    }
    strays: list[range] = []
    for text in sorted(copied | invented, key=lambda text: (-len(text), text)):
        found = list(occurrences(text, rest, (False, not text[0].isalnum())))
        strays += found
        rest = masked(rest, found)
    return sorted(strays, key=lambda stray: stray.start)


def _remnant(span: Span, rest: str) -> range | None:
    """The word of the output that is a damaged copy of the span, if there is one."""
    if span.kind in (Kind.TERM, Kind.NUMBER):
        return None
    matcher = SequenceMatcher(b=span.text.lower(), autojunk=False)

    def likeness(word: regex.Match[str]) -> float:
        matcher.set_seq1(word[0].lower())
        return matcher.ratio() if matcher.quick_ratio() >= _ALIKE else 0.0

    best = max(_REMNANT.finditer(rest), key=likeness, default=None)
    return range(*best.span()) if best and likeness(best) >= _ALIKE else None


def _insertion(span: Span, sentence: Sentence, rest: str) -> Edit:
    """Between two words, as far into the output as the span is into the source."""
    closing = CLOSING.search(rest)
    end = closing.start() if closing and sentence.text[span.end :] else len(rest)
    before = len(sentence.text[: span.start].strip())
    after = len(sentence.text[span.end :].strip(" .!?:…。！？"))
    aim = end * before / max(before + after, 1)
    places = [k for k in range(1, end) if rest[k] == " " or WIDE.match(rest[k])]
    place = min([0, end, *places], key=lambda k: abs(k - aim))
    if place == 0:
        return Edit(range(0), span.target, span, after=" " * (end > 0))
    return Edit(range(place, place), span.target, span, before=" ")


def _in_source_order(edits: list[Edit]) -> list[Edit]:
    """A program fills `%s` and `%d` by their order, and would crash or lie if they swapped."""
    rows = [k for k, edit in enumerate(edits) if edit.span and is_positional(edit.span)]
    rows.sort(key=lambda k: (edits[k].old.start, edits[k].old.stop))
    spans = sorted((span for k in rows if (span := edits[k].span)), key=lambda span: span.start)
    ordered = list(edits)
    for row, span in zip(rows, spans, strict=True):
        if edits[row].span != span:
            ordered[row] = replace(edits[row], text=span.text, span=span)
    return ordered
