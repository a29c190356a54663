"""How many of a glossary's terms a translation uses, in raw text and with no prepared folder."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .._languages.codes import language_of
from .._pipeline.segments import parse_raw
from .._terms.glossary import Glossary
from .._terms.term import Term, forbidden_places, places_of
from .._text.edits import masked


@dataclass(frozen=True)
class Miss:
    line: int
    term: str
    """As the source has it."""
    targets: tuple[str, ...]
    forbidden: str | None
    """The forbidden translation that the output has, if any."""


@dataclass(frozen=True)
class TermUse:
    name: str
    used: int
    of: int
    misses: list[Miss]
    bleu: float | None
    chrf: float | None
    """chrF++. Both need references."""


def source_terms(line: str, glossary: Glossary, source_lang: str, target_lang: str) -> list[Term]:
    """Those that `translate` would hold a model to."""
    sentences = parse_raw(line, source_lang, glossary).sentences
    return [
        span
        for sentence in sentences
        for span in sentence.spans
        if isinstance(span, Term) and span.applies(sentence.text, source_lang, target_lang)
    ]


def term_use(
    name: str,
    terms: Sequence[Sequence[Term]],
    outputs: Sequence[str],
    references: Sequence[str] | None,
    lang: str,
) -> TermUse:
    """`terms` are those of each line, and `lang` is the language of the outputs."""
    misses = [
        miss
        for number, (own, output) in enumerate(zip(terms, outputs, strict=True), 1)
        for miss in _misses(number, own, output, lang)
    ]
    bleu = chrf = None
    if references:
        import sacrebleu

        metric = sacrebleu.BLEU(tokenize="zh" if language_of(lang) == "zh" else None)
        bleu = metric.corpus_score(outputs, [references]).score
        chrf = sacrebleu.CHRF(word_order=2).corpus_score(outputs, [references]).score
    total = sum(map(len, terms))
    return TermUse(name, total - len(misses), total, misses, bleu, chrf)


def _misses(line: int, terms: Sequence[Term], output: str, lang: str) -> Iterator[Miss]:
    """A term that the source has twice is due twice. Longer translations are counted first."""
    groups: dict[object, list[Term]] = {}
    for term in sorted(terms, key=lambda term: -len(term.target)):
        groups.setdefault((term.targets, term.forbidden), []).append(term)
    for group in groups.values():
        term, used = group[0], 0
        banned = forbidden_places(term, output, lang)
        forbidden = output[banned[0].start : banned[0].stop] if banned else None
        for target in sorted(term.targets, key=len, reverse=True):
            places = places_of(term, target, output, lang)[: len(group) - used]
            output, used = masked(output, places), used + len(places)
        missing = max(len(group) - used, min(len(banned), len(group)))
        yield from (Miss(line, t.text, t.targets, forbidden) for t in group[len(group) - missing :])
