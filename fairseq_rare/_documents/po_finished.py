"""The entries of a PO file that a person has finished, as the pairs of a memory."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .._memory.pairs import MemoryPair
from .._text.placeholders import Placeholders
from .document import is_accepted_note
from .languages import Locales
from .line_numbers import LineNumbers
from .messages import MessageReader
from .plurals import PluralRule, parse_rule, rule_of
from .po_entries import PoEntry
from .po_header import Header
from .source import Source

_CHECKSUM = re.compile(r" \([0-9a-f]{8}\)$")


@dataclass(frozen=True)
class FormSource:
    """What is translated to fill one msgstr."""

    text: str
    context: str
    hint: str = ""
    """This tells an engine which form is wanted, where one text fills several."""


def sources_by_keyword(
    entry: PoEntry, rule: PluralRule | None, placeholders: Placeholders
) -> dict[str, FormSource]:
    """Return the source for each msgstr that the entry should have."""
    context = entry.get("msgctxt") or ""
    if not rule or not entry.is_plural:
        return {"msgstr": FormSource(entry.sources[0], context)}
    singular, plural = entry.sources
    texts = rule.sources(singular, plural, placeholders)
    sources = {}
    for form, text in enumerate(texts):
        keyword = f"msgstr[{form}]"
        # Where one text fills several forms, a memory's translation fits only one of them.
        if texts.count(text) > 1:
            sources[keyword] = FormSource(text, context + keyword, _hint_for(rule.numbers[form]))
        else:
            sources[keyword] = FormSource(text, context)
    return sources


def _hint_for(numbers: tuple[int, ...]) -> str:
    # Zero is a poor example, unless the form serves nothing else.
    examples = [number for number in numbers if number][:3] or numbers
    if not examples:
        return ""
    return f"Use the plural form for these counts: {', '.join(map(str, examples))}."


def finished_pairs(
    source: Source, entries: list[PoEntry], locales: Locales
) -> Iterator[MemoryPair]:
    finished = [entry for entry in entries if _is_finished_by_a_person(entry)]
    if not finished:
        return
    rule = parse_rule(Header(source, entries).get("Plural-Forms")) or rule_of(locales.target_tag)
    reader = MessageReader((text for entry in entries for text in entry.sources), locales)
    lines = LineNumbers(source.text)
    for entry in finished:
        placeholders = Placeholders(entry.formats, is_plural=entry.is_plural)
        sources = sources_by_keyword(entry, rule, placeholders)
        for msgstr in entry.msgstrs:
            form = sources.get(msgstr.keyword)
            if form:
                origin = f"{source.path}:{lines.at(msgstr.start)}"
                pair = MemoryPair(form.text, msgstr.value, origin, form.context)
                yield from reader.segment_pairs(pair, placeholders)


def checksum_of(translations: Iterable[str]) -> str:
    """Return the end of an accepted entry's comment, by which a later correction can be told."""
    content = "\0".join(translations).encode(errors="replace")
    return f" ({zlib.crc32(content):08x})"


def _is_finished_by_a_person(entry: PoEntry) -> bool:
    """Whoever takes the fuzzy flag off our entry has passed it, and so has whoever corrects it."""
    if not entry.is_message or not entry.is_translated or entry.is_fuzzy:
        return False
    for comment in filter(is_accepted_note, entry.translator_comments):
        written = _CHECKSUM.search(comment.rstrip())
        if not written or written[0] == checksum_of(msgstr.value for msgstr in entry.msgstrs):
            return False
    return True
