"""Find each span of a sentence in a model's output: as itself, or by its stand-in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import regex

from ..._text.kinds import Kind
from ..._text.morphology import morphology_of
from ..._text.numbers import Number, locate_numbers, stray_numbers
from ..._text.protected import is_count
from ..._text.spans import Span
from ..segments import Sentence
from ..splice import LETTER, Edit, masked, occurrences, spaced_as_in_source
from .stand_ins import LEFT_OUT

_CLOSING = regex.compile(r"(?r)[\s.!?。！？]*$")


@dataclass(frozen=True)
class Findings:
    edits: list[Edit]
    """One for each span that has a place, and one that removes each repeat of a stand-in."""
    wrong_numbers: list[range]
    repeated: list[Span]
    """The spans whose stand-ins came out more than once."""


def find_spans(
    sentence: Sentence,
    stand_ins: Mapping[Span, str],
    numbers: Mapping[Span, Number],
    output: str,
    lang: str,
) -> Findings:
    """`numbers` gives the value of each span that is a number, and `lang` is the output's."""
    edits: list[Edit] = []
    repeated, rest = [], output
    replaced = {span: text for span, text in stand_ins.items() if text not in span.targets}
    # The longest first, since one span may be a part of another.
    others = sorted(set(sentence.spans) - {*replaced}, key=lambda s: (-len(s.target), s.start))
    for span, text in replaced.items():
        if text == LEFT_OUT:
            edits.append(_at_edge(span, sentence, output))
        elif places := _stand_in_places(text, rest):
            edit = Edit(places[0], span.target, span)
            edits += [spaced_as_in_source(edit, sentence, output), *map(_removal, places[1:])]
            repeated += [span] * (len(places) > 1)
            rest = masked(rest, places)
    for span in (span for span in others if span not in numbers):
        if place := next(_own_places(span, sentence, rest, lang), None):
            edits.append(Edit(place, output[place.start : place.stop], span))
            rest = masked(rest, [place])
    spans = sorted((span for span in others if span in numbers), key=lambda span: span.start)
    values = [numbers[span] for span in spans]
    located = locate_numbers(values, rest, lang) if values else []
    for span, place in zip(spans, located, strict=True):
        if place:
            edits.append(Edit(place, output[place.start : place.stop], span))
    missing = set(numbers) - {edit.span for edit in edits}
    return Findings(edits, stray_numbers(values, rest, lang) if missing else [], repeated)


def _stand_in_places(text: str, output: str) -> list[range]:
    """A name may have taken a genitive -s, and a number may have run into its unit."""
    if text.isdigit():
        pattern = rf"(?<![\dA-Za-z]|\d[.,]){text}(?![.,]?\d)"
    else:
        end = r"(?!\d)" if text[-1].isdigit() else r"(?=s?(?!\p{Latin}))"
        pattern = rf"(?<!\p{{Latin}})(?i:{regex.escape(text)}){end}"
    return [range(*match.span()) for match in regex.finditer(pattern, output)]


def _removal(place: range) -> Edit:
    return Edit(range(max(place.start - 1, 0), place.stop), "")


def _own_places(span: Span, sentence: Sentence, output: str, lang: str) -> Iterator[range]:
    if span.kind is not Kind.TERM:
        before, after = sentence.text[: span.start][-1:], sentence.text[span.end :][:1]
        inflects = span.kind in (Kind.NAME, Kind.CODE) and f"{span.target}s" in output
        glued = (bool(LETTER.match(before)), bool(LETTER.match(after)) or inflects)
        places = occurrences(span.target, output, glued)
        # In "%d-Dateien" for "%d files", the model has taken a count for a name.
        misread = is_count(span) and after == " "
        yield from (p for p in places if not (misread and output[p.stop : p.stop + 1] == "-"))
    elif not _holds_any(span.forbidden, span.targets, output, lang):
        for target in span.targets:
            yield from occurrences(target, output)
        for target in span.targets:
            yield from morphology_of(lang).find(target, output)


def _holds_any(forbidden: Sequence[str], allowed: Sequence[str], output: str, lang: str) -> bool:
    """A forbidden translation may be a part of an allowed one, and does not count there."""
    find = morphology_of(lang).find
    for target in allowed if forbidden else ():
        output = masked(output, find(target, output))
    return any(find(term, output) for term in forbidden)


def _at_edge(span: Span, sentence: Sentence, output: str) -> Edit:
    before, after = sentence.text[: span.start], sentence.text[span.end :]
    if not any(map(str.isalnum, before)):
        return Edit(range(0), span.target, span, after=after[: len(after) - len(after.lstrip())])
    closing = _CLOSING.search(output)
    place = closing.start() if closing and after else len(output)
    return Edit(range(place, place), span.target, span, before=before[len(before.rstrip()) :])
