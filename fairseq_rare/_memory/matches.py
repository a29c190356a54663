"""Reuse a pair whose source is the same, or differs only in placeholders, numbers and terms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

import regex

from .._checks.check import check, check_text, read_original
from .._checks.comparison import Original
from .._checks.faults import WHOLE_TEXT_KINDS, Fault, FaultKind, quoted
from .._languages.morphology import morphology_of
from .._languages.plural_category import plural_category
from .._numbers import NumberSpan
from .._terms.glossary import Glossary
from .._terms.term import Term
from .._terms.writing import EngineWord, can_write, writings
from .._text.edits import MASK, Edit, Placed, apply_edits
from .._text.placeholders import Placeholders
from .._text.spans import Span
from .memory import Memory
from .pairs import VARIABLE, MemoryPair, tokens_of
from .placeholder_names import placeholder_name, placeholder_names
from .placeholder_order import swaps_values

FUZZY_MATCHES_FOR_TERMS = 3
"""This many of the nearest pairs are looked at for one that differs only in its terms."""
ANY_COUNT = Decimal(100)
"""A count that we cannot read is taken for this one, as a translator takes a placeholder."""

_ENDING = regex.compile(r"-?[\p{Latin}\p{Cyrillic}]")


@dataclass(frozen=True)
class Reuse:
    """A translation that is taken from the memory."""

    pair: MemoryPair
    text: str
    placed: Sequence[Placed]
    faults: Sequence[Fault]
    is_exact: bool


def find_reuse(
    memory: Memory, source: str, context: str, glossary: Glossary | None, placeholders: Placeholders
) -> Reuse | None:
    """Return the first of the memory's translations that fits `source` and passes the check."""
    pairs = list(_matching_pairs(memory, source, context, glossary, placeholders))
    if not pairs:
        return None
    original = read_original(source, memory.languages, glossary, placeholders)
    for pair in pairs:
        is_exact = pair.source.strip() == source.strip()
        text = pair.translation
        doubts_about_changes = []
        if not is_exact:
            old = read_original(pair.source, memory.languages, glossary, placeholders)
            rewritten = _with_new_spans(pair.translation, old, original)
            if rewritten is None:
                continue
            text = rewritten
            doubts_about_changes = _doubts_about_terms(old, original)
            doubts_about_changes += _doubts_about_placeholders(old, original)
        text = _with_white_space_of(source, text)
        faults = check_text(source, text, memory.languages, glossary, placeholders)
        if any(fault.certain for fault in faults):
            continue
        # A person has read this translation, so only what is new in it can be in doubt.
        doubts = [fault for fault in faults if fault.kind is FaultKind.TERM or not is_exact]
        doubts = [fault for fault in doubts if fault.kind not in WHOLE_TEXT_KINDS]
        doubts += doubts_about_changes
        doubts += _disagreement(pair, pairs)
        return Reuse(pair, text, check(original, text).placed, doubts, is_exact)
    return None


def _matching_pairs(
    memory: Memory, source: str, context: str, glossary: Glossary | None, placeholders: Placeholders
) -> Iterator[MemoryPair]:
    """Yield the pairs that may fit, the likeliest first."""
    tokens = tokens_of(source)
    if not any(token.is_word for token in tokens):
        return
    pairs = memory.matches(source, tokens)
    if glossary and glossary.find(source):
        pairs += [match.pair for match in memory.fuzzy_matches(tokens, FUZZY_MATCHES_FOR_TERMS)]
    for pair in _best_first(pairs, source, placeholders):
        # A context is there to say that the message means something else than its twin.
        if pair.context == context:
            yield pair


def _best_first(
    pairs: Sequence[MemoryPair], source: str, placeholders: Placeholders
) -> list[MemoryPair]:
    """Put first the pairs with this very source, then those with its placeholders' names."""
    names = placeholder_names(source, placeholders)
    exact = []
    with_same_names = []
    others = []
    for pair in pairs:
        if pair.source == source:
            exact.append(pair)
        elif placeholder_names(pair.source, placeholders) == names:
            with_same_names.append(pair)
        else:
            others.append(pair)
    # Of several that need new spans, the commonest is the least likely to hold a slip of the pen.
    shapes = Counter(_shape(pair) for pair in pairs)
    with_same_names.sort(key=lambda pair: -shapes[_shape(pair)])
    others.sort(key=lambda pair: -shapes[_shape(pair)])
    return exact + with_same_names + others


def _shape(pair: MemoryPair) -> str:
    """Return a translation with its variables masked, and with all else as it is typed."""
    variables = [token for token in tokens_of(pair.translation) if token.key == VARIABLE]
    return apply_edits(pair.translation, [Edit(range(v.start, v.end), MASK) for v in variables])[0]


def _disagreement(chosen: MemoryPair, pairs: Sequence[MemoryPair]) -> list[Fault]:
    for other in pairs:
        if other.source == chosen.source and other.translation != chosen.translation:
            message = f"the memory also translates this as {other.translation!r} ({other.origin})"
            return [Fault(FaultKind.MEMORY, message, certain=False)]
    return []


def _with_new_spans(translation: str, old: Original, new: Original) -> str | None:
    """Write the new source's spans over the old ones in a translation, if that is all it takes."""
    if _skeleton(old) != _skeleton(new) or len(old.spans) != len(new.spans):
        return None
    places = {each.span: each.output for each in check(old, translation).placed}
    edits = []
    terms = {}
    new_places = {}
    for old_span, new_span in zip(old.spans, new.spans, strict=True):
        if old_span in places:
            new_places[new_span] = places[old_span]
        if old_span.text == new_span.text:
            continue
        if old_span not in places or not _can_stand_for(new_span, old_span, new.languages.target):
            return None
        if isinstance(new_span, Term):
            word = EngineWord(places[old_span], old_span.target)
            if not can_write(
                new_span, word, translation, new.languages.source, new.languages.target
            ):
                return None
            terms[new_span] = word
        elif _has_ending(places[old_span], translation):
            return None
        else:
            edits.append(Edit(places[old_span], new_span.target, new_span))
    if _swaps_values(new_places, edits):
        return None
    term_places = [word.place for word in terms.values()]
    taken = [place for place in places.values() if place not in term_places]
    writing = writings(terms, translation, taken, new.languages.source, new.languages.target)[0]
    return apply_edits(translation, [*edits, *writing.edits])[0]


def _swaps_values(places: dict[Span, range], edits: Sequence[Edit]) -> bool:
    """Tell whether the edits put the new source's placeholders into an order that they forbid.

    If no placeholder is rewritten, their order is the translator's, who may have numbered them.
    """
    if not any(edit.span and edit.span.is_protected for edit in edits):
        return False
    return swaps_values({span: place.start for span, place in places.items()})


def _can_stand_for(new: Span, old: Span, lang: str) -> bool:
    if new.kind is not old.kind:
        return False
    if not isinstance(new, NumberSpan) or not isinstance(old, NumberSpan):
        return True
    # A number that has a value and one that has none are different kinds of thing.
    if (new.number.value is None) != (old.number.value is None):
        return False
    return new.can_write and _take_same_plural_form(new.number.value, old.number.value, lang)


def fits_in_place(variable: str, place: range, translation: str, lang: str) -> bool:
    """Tell whether the words around a number or placeholder also suit another one."""
    old = translation[place.start : place.stop]
    if old == variable:
        return True
    if _has_ending(place, translation):
        return False
    return _take_same_plural_form(_whole_number(variable), _whole_number(old), lang)


def _whole_number(text: str) -> Decimal | None:
    if text.isdecimal():
        return Decimal(text)
    return None


def _take_same_plural_form(new: Decimal | None, old: Decimal | None, lang: str) -> bool:
    """Russian says 2 файла but 5 файлов, though the English noun is the same after both."""
    if new is None:
        new = ANY_COUNT
    if old is None:
        old = ANY_COUNT
    return plural_category(new, lang) == plural_category(old, lang)


def _has_ending(place: range, translation: str) -> bool:
    """The ending of *1er* or *2nd* belongs to its own number."""
    ends_in_digit = translation[place.start : place.stop][-1:].isdecimal()
    return ends_in_digit and _ENDING.match(translation, place.stop) is not None


def _doubts_about_terms(old: Original, new: Original) -> list[Fault]:
    """Return a doubt for each new term with which the match's other words may not agree."""
    morphology = morphology_of(new.languages.target)
    doubts = []
    for old_span, new_span in zip(old.spans, new.spans, strict=True):
        is_new_term = isinstance(new_span, Term) and new_span.target != old_span.target
        if is_new_term and not morphology.mends_agreement(old_span.target, new_span.target):
            message = f"the words around {quoted(new_span.target)} were written for another term"
            doubts.append(Fault(FaultKind.TERM, message, certain=False, span=new_span))
    return doubts


def _doubts_about_placeholders(old: Original, new: Original) -> list[Fault]:
    """Return a doubt for each placeholder that has another name than the one that it replaces.

    It may hold another kind of thing: German posts *am* a date, but *auf* a site. A placeholder
    with no name gives no sign of that, just as it gives none in an exact match.
    """
    doubts = []
    for old_span, new_span in zip(old.spans, new.spans, strict=True):
        old_name, new_name = placeholder_name(old_span), placeholder_name(new_span)
        if old_name and new_name and old_name != new_name:
            message = (
                f"the words around {quoted(new_span.text)} were written for {quoted(old_span.text)}"
            )
            doubts.append(Fault(FaultKind.MEMORY, message, certain=False, span=new_span))
    return doubts


def _skeleton(original: Original) -> str:
    return str(regex.sub(f"{MASK}+", MASK, original.masked.strip()))


def _with_white_space_of(source: str, translation: str) -> str:
    leading = source.removesuffix(source.lstrip())
    trailing = source.removeprefix(source.rstrip())
    return leading + translation.strip() + trailing
