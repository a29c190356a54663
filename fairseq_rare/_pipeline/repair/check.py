"""Find each span of a sentence in a model's output: as itself, or by its stand-in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..._numbers import Number, locate_numbers, says_currency, stray_numbers
from ..._text.edits import Edit, masked
from ..._text.kinds import Kind
from ..._text.protected import is_count
from ..._text.scripts import LETTER
from ..._text.spans import Span
from ..segments import Sentence
from ..splice import CLOSING, occurrences, spaced_as_in_source
from .stand_ins import LEFT_OUT, stand_in_places


@dataclass(frozen=True)
class Findings:
    edits: list[Edit]
    """One for each span that has a place, and one that removes each repeat of a stand-in."""
    wrong_numbers: list[range]
    repeated: list[Span]
    """The spans whose stand-ins came out more than once."""
    forced: Sequence[Span] = ()
    """Those that are written over words which the model chose itself."""
    misnamed: int = 0
    """How many of `forced` are terms that take the place of the one wrong translation."""
    rewritten: Sequence[Span] = ()
    """The terms that take the place of another word."""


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
        elif places := stand_in_places(text, rest):
            edit = Edit(places[0], span.target, span)
            edits += [spaced_as_in_source(edit, sentence, output), *map(removal, places[1:])]
            repeated += [span] * (len(places) > 1)
            rest = masked(rest, places)
    for span in (span for span in others if span not in numbers):
        if place := next(_own_places(span, sentence, rest), None):
            # Decoders take away the space before a full stop, that of .NET and .env too.
            glued = span.text[0] == "." and LETTER.match(output[: place.start][-1:])
            space = " " * bool(glued and sentence.text[: span.start].endswith(" "))
            edits.append(Edit(place, output[place.start : place.stop], span, before=space))
            rest = masked(rest, [place])
    spans = sorted((span for span in others if span in numbers), key=lambda span: span.start)
    values = [numbers[span] for span in spans]
    located = locate_numbers(values, rest, lang) if values else []
    wrong = []
    for span, place in zip(spans, located, strict=True):
        if place and says_currency(span.text, rest, place, lang):
            edits.append(Edit(place, output[place.start : place.stop], span))
        elif place:
            wrong.append(place)
    missing = set(numbers) - {edit.span for edit in edits}
    return Findings(edits, wrong + stray_numbers(values, rest, lang) if missing else [], repeated)


def removal(place: range) -> Edit:
    return Edit(range(max(place.start - 1, 0), place.stop), "")


def _own_places(span: Span, sentence: Sentence, output: str) -> Iterator[range]:
    before, after = sentence.text[: span.start][-1:], sentence.text[span.end :][:1]
    inflects = span.kind in (Kind.NAME, Kind.CODE) and f"{span.target}s" in output
    glued = (bool(LETTER.match(before)), bool(LETTER.match(after)) or inflects)
    places = occurrences(span.target, output, glued)
    # In "%d-Dateien" for "%d files", the model has taken a count for a name.
    misread = is_count(span) and after == " "
    return (p for p in places if not (misread and output[p.stop : p.stop + 1] == "-"))


def _at_edge(span: Span, sentence: Sentence, output: str) -> Edit:
    before, after = sentence.text[: span.start], sentence.text[span.end :]
    if not any(map(str.isalnum, before)):
        return Edit(range(0), span.target, span, after=after[: len(after) - len(after.lstrip())])
    closing = CLOSING.search(output)
    place = closing.start() if closing and after else len(output)
    return Edit(range(place, place), span.target, span, before=before[len(before.rstrip()) :])
