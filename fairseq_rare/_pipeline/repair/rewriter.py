"""First the sentence as it is, unless that is sure to fail; then stand-ins for what failed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from ..._engines.engine import Engine
from ..._numbers import Number, find_numbers, with_currency, write_number, write_price
from ..._rare.resources.lexicon import Lexicon
from ..._terms.glossary import Glossary
from ..._text.kinds import Kind
from ..._text.spans import Span
from ..segments import Segment, Sentence, parse_plain, parse_raw, with_spans
from ..terms import with_terms_settled
from ..wording import Candidate, Rewriter, Wording
from .alphabet import SourceAlphabet
from .terms.repair import TermRepair
from .unknown import UnknownFiller
from .wording import Model, PlainWording

MAX_WORDINGS = 5
"""Of one sentence, the first included."""


class RepairingRewriter(Rewriter):
    name = "repair"

    def __init__(
        self, engine: Engine, source_lang: str, target_lang: str, lexicon: Lexicon | None = None
    ) -> None:
        self._engine = engine
        self._source_lang, self._target_lang = source_lang, target_lang
        self._alphabet = SourceAlphabet(engine, source_lang, lexicon)
        filler = UnknownFiller(engine, target_lang, lexicon)
        self._model = Model(self._alphabet, filler, target_lang, engine.has_scores)
        self._terms = TermRepair(engine, self._model, source_lang)
        self._numbers = lru_cache(maxsize=1)(self._find_numbers)  # `wordings` follows `annotate`

    def parse(self, text: str, glossary: Glossary | None) -> Segment:
        return parse_raw(text, glossary, self._source_lang)

    def prepare(self, sentences: Sequence[Sentence]) -> None:
        self._terms.prepare(sentences)

    def annotate(self, sentence: Sentence) -> Sentence:
        numbers = with_spans(sentence.spans, self._numbers(sentence.text))
        sentence = replace(sentence, spans=numbers)
        sentence = replace(sentence, spans=with_spans(numbers, self._alphabet.spans(sentence)))
        return with_terms_settled(sentence, self._source_lang, self._target_lang)

    def wordings(self, sentence: Sentence, tries: Sequence[Sequence[Candidate]]) -> list[Wording]:
        if contrast := self._terms.contrast(tries):
            return [contrast]
        earlier = self._terms.standing(tries)
        failed = {span for candidate in earlier for span in candidate.failed}
        if len(earlier) >= MAX_WORDINGS or (earlier and not failed):
            return []
        sentence = replace(sentence, spans=with_spans(sentence.spans, failed - {*sentence.spans}))
        doomed = {span for span in sentence.spans if self._is_sure_to_fail(span)}
        # A stand-in that came through is kept, and one that did not gives way to the next family.
        families = {
            span: sum(span in c.failed and span in c.wording.stand_ins for c in earlier)
            for span in failed | doomed
        }
        plans = [families]
        if earlier and self._model.scores:  # a rival, so that the score has a choice
            plans.append({span: count + (span in failed) for span, count in families.items()})
        has_numbers = any(span.kind is Kind.NUMBER for span in sentence.spans)
        found = self._numbers(sentence.text) if has_numbers else {}
        numbers = {span: number for span, number in found.items() if span in sentence.spans}
        wordings = (self._terms.wording(sentence, numbers, plan, earlier) for plan in plans)
        tried = {candidate.wording.text for candidate in earlier}
        return list({w.text: w for w in wordings if w.text not in tried}.values())

    def is_done(self, tries: Sequence[Sequence[Candidate]]) -> bool:
        return self._terms.is_done(tries)

    def finalists(self, tries: Sequence[Sequence[Candidate]]) -> list[Candidate]:
        return self._terms.finalists(tries)

    def _find_numbers(self, text: str) -> dict[Span, Number]:
        found, lang, end = {}, self._target_lang, 0
        for number in find_numbers(text, self._source_lang):
            price = with_currency(text, number)
            start, end = max(price.start, end), price.end
            written = write_price(text[start:end], write_number(number, lang), lang)
            found[Span(start, end, Kind.NUMBER, text[start:end], (written,))] = price
        return found

    def _is_sure_to_fail(self, span: Span) -> bool:
        writable = any(not self._engine.unwritable(text) for text in span.targets or [span.text])
        # An <unk> in a term can be filled, and a number can be written in other ways.
        fillable = span.kind is Kind.NUMBER or (span.kind is Kind.TERM and span.target.isalpha())
        return not self._alphabet.can_read(span.text) or not (writable or fillable)


class PlainRewriter(Rewriter):
    """Leaves the model to itself, for comparison."""

    name = "plain"
    restores = False

    def parse(self, text: str, glossary: Glossary | None) -> Segment:
        return parse_plain(text)

    def wordings(self, sentence: Sentence, tries: Sequence[Sequence[Candidate]]) -> list[Wording]:
        return [PlainWording(sentence)]
