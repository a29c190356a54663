"""A wording of a sentence that has terms."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import islice

from ...._numbers import Number
from ...._terms.term import Term
from ...._terms.writing import Writing, writings
from ...._text.edits import Edit, masked
from ...._text.spans import Span
from ...segments import Sentence
from ..check import Findings, find_spans, removal
from ..wording import Checked, Model, StandInWording
from .finding import TermFindings, TermStandIn, find_terms
from .own_words import OwnWords

_EXCHANGED = 1.5
"""The penalty of a sentence that the model wrote around another word than the term."""


@dataclass(frozen=True)
class TermModel(Model):
    own_words: OwnWords
    source_lang: str


class TermWording(StandInWording):
    def __init__(
        self,
        model: TermModel,
        sentence: Sentence,
        numbers: Mapping[Span, Number],
        stand_ins: Mapping[Span, str],
        terms: Mapping[Term, TermStandIn],
        refuted: Collection[Term] = (),
        is_contrast: bool = False,
    ) -> None:
        """`terms` are the terms' stand-ins, and `stand_ins` those of the other spans."""
        texts: dict[Span, str] = {term: stand_in.text for term, stand_in in terms.items()}
        super().__init__(model, sentence, numbers, {**stand_ins, **texts})
        self.terms, self.others = terms, stand_ins
        self._term_model = model
        self.refuted, self.is_contrast = refuted, is_contrast

    def with_terms(
        self,
        terms: Mapping[Term, TermStandIn],
        refuted: Collection[Term] = (),
        is_contrast: bool = False,
    ) -> TermWording:
        model, terms = self._term_model, {**self.terms, **terms}
        return TermWording(
            model, self._sentence, self._numbers, self.others, terms, refuted, is_contrast
        )

    def find(self, output: str) -> Findings:
        others, terms = self.find_apart(output)
        return self._with(output, others, terms, self._writings(output, others, terms)[0])

    def find_apart(self, output: str) -> tuple[Findings, TermFindings]:
        """The other spans and the terms. A number in a term's translation is the term's."""
        model, sentence = self._term_model, self._sentence
        spans = [span for span in sentence.spans if not isinstance(span, Term)]

        def find(numbers: Mapping[Span, Number], text: str) -> Findings:
            own = [span for span in spans if span in numbers or span not in self._numbers]
            rest = replace(sentence, spans=own)
            return find_spans(rest, self.others, numbers, text, model.target_lang)

        rest = masked(output, [edit.old for edit in find({}, output).edits if edit.old])
        terms = find_terms(
            sentence, self.terms, self.refuted, rest, model.own_words, model.target_lang
        )
        return find(self._numbers, masked(output, terms.places)), terms

    def variants(self, candidate: Checked) -> list[Checked]:
        """The candidate with each likely form of its terms.

        A term that has taken the place of the one wrong translation counts as found.
        """
        output = candidate.output
        others, terms = self.find_apart(output)
        terms.forced = terms.guessed
        given = [term for term, stand_in in self.terms.items() if stand_in.is_target]
        is_exchanged = any(term not in given for term in terms.sighted)
        return [
            replace(
                self.checked(
                    candidate.hypothesis, output, self._with(output, others, terms, writing)
                ),
                penalty=writing.penalty + _EXCHANGED * is_exchanged,
            )
            for writing in islice(
                self._writings(output, others, terms), None if self._model.scores else 1
            )
        ]

    def _writings(self, output: str, others: Findings, terms: TermFindings) -> list[Writing]:
        model = self._term_model
        taken = [*(edit.old for edit in others.edits), *terms.kept.values()]
        found = writings(terms.sighted, output, taken, model.source_lang, model.target_lang)
        if output == self.text:  # there is no grammar of the target language to mend
            return [Writing([edit for edit in found[0].edits if edit.span])]
        return found

    def _with(
        self, output: str, others: Findings, terms: TermFindings, writing: Writing
    ) -> Findings:
        edits = [Edit(at, output[at.start : at.stop], term) for term, at in terms.kept.items()]
        edits += [*writing.edits, *(removal(at) for own in terms.repeats.values() for at in own)]
        return replace(
            others,
            edits=[*others.edits, *edits],
            repeated=[*others.repeated, *terms.repeats],
            forced=terms.forced,
            misnamed=len(terms.forced) - len(terms.guessed),
            rewritten=list(terms.sighted),
        )
