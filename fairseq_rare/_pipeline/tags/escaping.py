"""Write with entities what the source wrote so, and what would make its markup ill-formed."""

from __future__ import annotations

import regex

from ..._text.edits import Edit, Placed, masked
from ..._text.kinds import Kind
from ..result import Result, all_pairs

_SHOWS_MARKUP = regex.compile(r"</[\w:.-]++\s*+>|/>|&#?\w++;")
_SHORT_TAG = regex.compile(r'<g\d+>|<x\d+/>|<br id="\d+"/>')
"""These come from an HTML or XLIFF file, whose text is plain here and is escaped when written."""
_BARE_SIGN = regex.compile(r"<|&(?!(?:amp|lt|gt|quot|apos);)|>")
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def entities_in_words(result: Result) -> list[Edit]:
    """Spell a letter with an entity wherever the model wrote it, if the source spelt it so."""
    segment = result.segment
    entity_at = {}
    for pair in all_pairs(segment.pairs):
        if pair.is_entity:
            entity_at[pair.words.start] = pair.opening.text
    if not entity_at:
        return []

    source, output = _source_prose(result), _output_prose(result)
    entity_of = {segment.text[offset]: entity for offset, entity in entity_at.items()}
    edits = []
    for character, entity in entity_of.items():
        in_output = _offsets_of(character, output)
        spellings = [entity_at.get(offset, character) for offset in _offsets_of(character, source)]
        if len(spellings) != len(in_output):  # We cannot tell which is which.
            spellings = [entity] * len(in_output)
        for offset, spelling in zip(in_output, spellings, strict=True):
            edits.append(Edit(range(offset, offset + 1), spelling))
    return edits


def escapes(result: Result) -> list[Edit]:
    """Escape `&`, `<` and `>`, if the source is markup and has no bare `&` or `<` of its own."""
    if result.segment.tokenised or not _is_markup(result):
        return []
    bare_in_source = set(_BARE_SIGN.findall(_source_prose(result)))
    if "&" in bare_in_source or "<" in bare_in_source:
        return []
    edits = []
    for sign in _BARE_SIGN.finditer(_output_prose(result)):
        if sign[0] not in bare_in_source:
            edits.append(Edit(range(*sign.span()), _ESCAPES[sign[0]]))
    return edits


def _is_markup(result: Result) -> bool:
    markup = []
    for pair in all_pairs(result.segment.pairs):
        if not pair.is_word and not pair.is_placeholder:
            markup.append(pair.opening.text)
    for each in _copies(result):
        if each.span.kind is not Kind.URL and _SHOWS_MARKUP.search(each.span.text):
            markup.append(each.span.text)
    return not all(_SHORT_TAG.fullmatch(text) for text in markup)


def _copies(result: Result) -> list[Placed]:
    return [each for each in result.placed if each.span.is_protected]


def _source_prose(result: Result) -> str:
    return masked(result.segment.text, [each.span.place for each in _copies(result)])


def _output_prose(result: Result) -> str:
    return masked(result.text, [each.output for each in _copies(result)])


def _offsets_of(character: str, text: str) -> list[int]:
    return [offset for offset, each in enumerate(text) if each == character]
