"""The rules for what must be copied: placeholders, tags, URLs, code and symbols."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

import regex

from .._languages.lemmas import lemmas
from .._text.edits import MASK, Placed, masked
from .._text.kinds import Kind, is_reserved
from .._text.pairing import placeholder_pairs
from .._text.protected import find_protected, is_count, is_positional, tag_name
from .._text.spans import Span
from .comparison import Comparison, Rule
from .faults import Fault, FaultKind, quoted
from .locating import occurrences

MIN_LIKENESS = 0.6
"""A word is a damaged copy of a span if it has kept this share of the span's characters."""

_FAULT_KINDS = {
    Kind.PLACEHOLDER: FaultKind.PLACEHOLDER,
    Kind.TAG: FaultKind.TAG,
    Kind.URL: FaultKind.URL,
    Kind.CODE: FaultKind.CODE,
    Kind.SYMBOL: FaultKind.SYMBOL,
}
_MARKUP = (Kind.PLACEHOLDER, Kind.TAG, Kind.URL)
"""A translation may not add a span of these kinds, and one may stand where another should."""

_MAY_HOLD_MARKUP = regex.compile(r"[%{<$@~\[]|://|www\.")
_WORD = regex.compile(r"""[^\s"'„“”«»\0]*[^\s"'„“”«».,;:!?\0]""")
_NEXT_WORD = regex.compile(r" (\p{L}+)")
_TEXT_ATTRIBUTE = regex.compile(
    r"""\b(alt|title|placeholder|aria-label|label|value|lang|dir)\s*=\s*("[^"]*"|'[^']*')"""
)


def copies_arrive(comparison: Comparison) -> Iterator[Fault]:
    """Each span that is to be copied is there as often as in the source, and no other is.

    False alarms: a link that was changed on purpose, to a page in the target language.
    """
    strays = _strays(comparison)
    rest = masked(comparison.masked, [stray.place for stray in strays])
    for span in comparison.missing:
        stray = _stray_for(span, strays)
        if stray is not None:
            strays.remove(stray)
            if not _is_same_tag(span, stray, comparison):
                yield _changed(span, stray.place, span.strict, comparison)
        elif remnant := _damaged_copy(span, rest, comparison):
            rest = masked(rest, [remnant])
            yield _changed(span, remnant, True, comparison)
        else:
            yield _missing(span, comparison)
    for stray in strays:
        yield _one_too_many(stray, comparison)


def placeholders_keep_their_order(comparison: Comparison) -> Iterator[Fault]:
    """A program fills `%s` and `%d` by their order, and would crash or lie if they swapped."""
    placed = unnumbered_placeholders(comparison.translation, comparison.placed)
    if placed and renumbered_placeholders(comparison.translation, comparison.placed):
        message = f"{quoted(placed[0].span.text)} has no number, though another placeholder has one"
        yield Fault(FaultKind.ORDER, message, span=placed[0].span, place=placed[0].output)
        return
    in_source_order = sorted(placed, key=lambda each: each.span.start)
    for found, wanted in zip(placed, in_source_order, strict=True):
        if found.span != wanted.span:
            message = (
                f"{quoted(found.span.text)} stands before {quoted(wanted.span.text)}, but a "
                "program fills them in the source's order"
            )
            yield Fault(FaultKind.ORDER, message, span=wanted.span, place=found.output)
            return


def tags_are_nested(comparison: Comparison) -> Iterator[Fault]:
    """Tags that open and close properly in the source do so in the translation too."""
    tags = [each.span for each in comparison.placed if each.span.kind is Kind.TAG]
    is_complete = not any(span.kind is Kind.TAG for span in comparison.missing)
    if len(tags) < 2 or not is_complete:
        return
    in_source_order = sorted(tags, key=lambda tag: tag.start)
    misplaced = _first_misplaced(tags)
    if misplaced is not None and _first_misplaced(in_source_order) is None:
        message = f"{quoted(misplaced.text)} does not close the tag that is open before it"
        yield Fault(FaultKind.TAG, message)


def pairs_hold_words(comparison: Comparison) -> Iterator[Fault]:
    """A link that held words must still do so, be it made of tags or of `%1$s` and `%2$s`."""
    source = comparison.source
    if len(source.spans) < 2:
        return
    places = {each.span: each.output for each in comparison.placed}
    for opening, closing in _pairs(source.text, source.spans):
        if (
            opening in places
            and closing in places
            and source.text[opening.end : closing.start].strip()
        ):
            start, stop = places[opening].stop, places[closing].start
            if not comparison.translation[start:stop].strip():
                message = f"{quoted(opening.text)} and {quoted(closing.text)} enclose no words"
                yield Fault(FaultKind.TAG, message, certain=False)


def counts_stay_counts(comparison: Comparison) -> Iterator[Fault]:
    """In *%d-Dateien* for *%d files*, the engine has taken a count for a name."""
    source = comparison.source
    for each in comparison.placed:
        is_joined = comparison.translation.startswith("-", each.output.stop)
        if is_joined and counts_a_noun(each.span, source.text, source.languages.source):
            message = f"{quoted(each.span.text)} is a count, but was joined to the next word"
            yield Fault(FaultKind.PLACEHOLDER, message, span=each.span)


RULES: list[Rule] = [
    copies_arrive,
    placeholders_keep_their_order,
    tags_are_nested,
    pairs_hold_words,
    counts_stay_counts,
]


def unnumbered_placeholders(translation: str, placed: Sequence[Placed]) -> list[Placed]:
    """Return the placeholders that a program will fill by their order in the translation."""
    found = []
    for each in sorted(placed, key=lambda each: each.output.start):
        is_unchanged = translation[each.output.start : each.output.stop] == each.span.text
        if is_positional(each.span) and is_unchanged:
            found.append(each)
    return found


def renumbered_placeholders(translation: str, placed: Sequence[Placed]) -> list[Placed]:
    """Return those that have a number in the translation, but none in the source."""
    unnumbered = unnumbered_placeholders(translation, placed)
    return [each for each in placed if is_positional(each.span) and each not in unnumbered]


def counts_a_noun(span: Span, text: str, lang: str) -> bool:
    """Tell whether a span holds a count and an inflected word follows it, as in *%d files*."""
    next_word = _NEXT_WORD.match(text, span.end)
    if not is_count(span) or next_word is None:
        return False
    return any(len(lemma) < len(next_word[1]) for lemma in lemmas(next_word[1], lang))


def _pairs(text: str, spans: Sequence[Span]) -> list[tuple[Span, Span]]:
    """Return the paired placeholders, and each opening tag that the very next tag closes."""
    pairs = [(spans[first], spans[last]) for first, last in placeholder_pairs(text, spans).items()]
    tags = [span for span in spans if span.kind is Kind.TAG]
    for tag, following in pairwise(tags):
        closes = following.text.startswith("</") and tag_name(following.text) == tag_name(tag.text)
        if closes and not tag.text.startswith("</"):
            pairs.append((tag, following))
    return pairs


def _kind_of(span: Span) -> FaultKind:
    return _FAULT_KINDS.get(span.kind, FaultKind.NAME)


def _changed(span: Span, place: range, certain: bool, comparison: Comparison) -> Fault:
    message = f"{quoted(span.text)} has become {quoted(comparison.text_at(place))}"
    return Fault(_kind_of(span), message, certain, span, place)


def _missing(span: Span, comparison: Comparison) -> Fault:
    if any(each.span.text == span.text for each in comparison.placed):
        message = f"{quoted(span.text)} is there less often than in the source"
        return Fault(_kind_of(span), message, _count_matters(span, comparison), span)
    return Fault(_kind_of(span), f"{quoted(span.text)} is missing", span.strict, span)


def _one_too_many(stray: Span, comparison: Comparison) -> Fault:
    if any(span.text == stray.text for span in comparison.source.spans):
        message = f"{quoted(stray.text)} is there more often than in the source"
        return Fault(_kind_of(stray), message, _count_matters(stray, comparison), place=stray.place)
    message = f"{quoted(stray.text)} is not in the source"
    return Fault(_kind_of(stray), message, stray.strict, place=stray.place)


def _count_matters(span: Span, comparison: Comparison) -> bool:
    """A person may repeat a named placeholder or a file's name, and no program suffers."""
    must_match = span.kind is Kind.TAG or is_positional(span)
    return span.strict and (must_match or not comparison.source.may_repeat_names)


def _strays(comparison: Comparison) -> list[Span]:
    """Return the markup of the translation that stands for none of the source's, as its spans."""
    source, rest = comparison.source, comparison.masked
    strays: list[Span] = []
    if _MAY_HOLD_MARKUP.search(rest) or source.placeholders.patterns:
        for span in find_protected(rest, source.placeholders):
            if span.kind in _MARKUP and _is_invented(span, source.masked):
                strays.append(span)
        rest = masked(rest, [stray.place for stray in strays])
    for text, span in {span.text: span for span in source.spans}.items():
        if span.is_protected and span.strict and text not in source.masked:
            for place in occurrences(text, rest):
                strays.append(Span(place.start, place.stop, span.kind, text, strict=span.strict))
                rest = masked(rest, [place])
    # What is spelt as a missing span lies in a damaged copy of it, such as {name}} for {name}.
    missing = {span.text for span in comparison.missing}
    strays = [stray for stray in strays if stray.text not in missing]
    return sorted(strays, key=lambda stray: stray.start)


def _is_invented(span: Span, source_prose: str) -> bool:
    if MASK in span.text or span.text in source_prose or is_reserved(span.text):
        return False
    # A price can look like a shell's argument, and a Turkish percentage like Qt's placeholder.
    return not span.text[1:].isdigit()


def _stray_for(span: Span, strays: Sequence[Span]) -> Span | None:
    """Return the stray that is most like a missing span, if there is one of its kind."""
    alike = [stray for stray in strays if stray.kind is span.kind]
    return max(alike, key=lambda stray: _likeness(span.text, stray.text), default=None)


def _is_same_tag(tag: Span, other: Span, comparison: Comparison) -> bool:
    """Tell whether two tags differ only in their spacing, or in text such as a `title`."""
    if tag.kind is not Kind.TAG:
        return False

    def without_text(attribute: regex.Match[str]) -> str:
        spans = find_protected(attribute[2], comparison.source.placeholders)
        return str(attribute[1]) + "".join(s.text for s in spans if s.kind is Kind.PLACEHOLDER)

    def essence(text: str) -> str:
        text = _TEXT_ATTRIBUTE.sub(without_text, text).replace("'", '"')
        return "".join(text.split()).replace("/>", ">")

    return essence(tag.text) == essence(other.text)


def _damaged_copy(span: Span, translation: str, comparison: Comparison) -> range | None:
    """Return the word of the translation that is most like the span, if it is like enough."""
    # Tokenizers read m² as m2, and lose the ampersand of an entity.
    for spelling in (unicodedata.normalize("NFKC", span.text), span.text.removeprefix("&")):
        if span.kind is Kind.SYMBOL and spelling and spelling != span.text:
            for place in occurrences(spelling, translation):
                return place
    best_place, best_likeness = None, MIN_LIKENESS
    for word in _WORD.finditer(translation):
        # A word that only looks like code may have been translated, but not lost a digit or sign.
        if not span.strict and word[0].replace("-", "").isalpha():
            continue
        likeness = _likeness(span.text, word[0], at_least=best_likeness)
        is_better = likeness > best_likeness or (likeness == MIN_LIKENESS and best_place is None)
        if is_better and word[0] not in comparison.source.masked:
            best_place, best_likeness = range(*word.span()), likeness
    return best_place


def _likeness(text: str, other: str, at_least: float = 0.0) -> float:
    """Return the share of characters that two texts have in common, or 0 if it is too low."""
    matcher = SequenceMatcher(None, other.lower(), text.lower(), autojunk=False)
    if matcher.real_quick_ratio() < at_least or matcher.quick_ratio() < at_least:
        return 0.0
    return matcher.ratio()


def _first_misplaced(tags: Sequence[Span]) -> Span | None:
    """Return the first closing tag that does not close the innermost open pair."""
    closed_names = {tag_name(tag.text) for tag in tags if tag.text.startswith("</")}
    opened: list[str] = []
    for tag in tags:
        name = tag_name(tag.text)
        if name not in closed_names or tag.text.endswith("/>"):
            continue
        if not tag.text.startswith("</"):
            opened.append(name)
        elif not opened or opened.pop() != name:
            return tag
    return None
