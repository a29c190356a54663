"""The tries for a sentence's terms: what to doubt, what to ask next, and when to stop."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ...._engines.engine import Engine
from ...._languages.morphology import morphology_of
from ...._numbers import Number
from ...._rare.methods.swaps import Hints
from ...._terms.term import Term, places_of
from ...._text.edits import masked
from ...._text.spans import Span
from ...segments import Sentence
from ...wording import Candidate, passed_or_least_faulty
from ..stand_ins import choose_stand_ins, neutral_stand_ins
from ..wording import Checked, Model, StandInWording
from .choice import TermStandIns
from .common_words import CommonWords
from .finding import TermStandIn, terms_of
from .own_words import OwnWords
from .wording import TermModel, TermWording

Tries = Sequence[Sequence[Candidate]]

_NARROW = Hints(beam=2)
"""For a term's second try, which seldom needs the rest of the beam. A third gets all of it."""
_HOPELESS = 2.5
"""With a greater penalty, a form wins once in a hundred times, and is not worth scoring."""


class TermRepair:
    def __init__(self, engine: Engine, model: Model, source_lang: str) -> None:
        self._lang = model.target_lang
        self._own_words = OwnWords(engine, self._lang)
        self._model = TermModel(**vars(model), own_words=self._own_words, source_lang=source_lang)
        common = CommonWords(engine, source_lang, self._lang)
        self._stand_ins = TermStandIns(common, model.alphabet.can_read, source_lang, self._lang)

    def prepare(self, sentences: Sequence[Sentence]) -> None:
        terms = ((term, sentence) for sentence in sentences for term in terms_of(sentence.spans))
        self._own_words.look_up(term for term, sentence in terms if sentence.has_words)

    def wording(
        self,
        sentence: Sentence,
        numbers: Mapping[Span, Number],
        plan: Mapping[Span, int],
        earlier: Sequence[Checked],
    ) -> StandInWording:
        """`plan` has each span that is to get a stand-in, and how many it has had."""
        others = choose_stand_ins(
            sentence, {s: n for s, n in plan.items() if not isinstance(s, Term)}
        )
        if not terms_of(sentence.spans):
            return StandInWording(self._model, sentence, numbers, others)
        first = earlier[0] if earlier else None
        refuted = first.wording.refuted if first and isinstance(first.wording, TermWording) else ()
        targets = (target for span in sentence.spans for target in span.targets)
        taken = " ".join([*others.values(), *targets, first.output if first else ""])
        tries = {span: count for span, count in plan.items() if isinstance(span, Term)}
        terms = self._stand_ins.choose(sentence, tries, refuted, taken)
        wording = TermWording(self._model, sentence, numbers, others, terms, refuted)
        if len(earlier) == 1 and all(isinstance(span, Term) for span in earlier[0].failed):
            wording.hints = _NARROW
        return wording

    def contrast(self, tries: Tries) -> TermWording | None:
        """After the first try, the sentence without the terms that may have passed by chance.

        If a term's translation is in that one's output too, it translates another word.
        """
        first = tries[0][0] if len(tries) == 1 else None
        if not isinstance(first, Checked) or not isinstance(first.wording, TermWording):
            return None
        codes: dict[Term, TermStandIn] = {}
        for term in self._doubted(first):
            taken = " ".join([first.wording.text, *(code.text for code in codes.values())])
            codes[term] = TermStandIn(neutral_stand_ins(taken)[0])
        if not codes:
            return None
        contrast = first.wording.with_terms(codes, is_contrast=True)
        contrast.hints = _NARROW
        return contrast

    def standing(self, tries: Tries) -> list[Checked]:
        """The candidates so far, the first of them checked again in the light of its contrast."""
        candidates = [c for row in tries for c in row if isinstance(c, Checked)]
        if len(candidates) < 2:
            return candidates
        first, second, *rest = candidates
        wording, contrast = first.wording, second.wording
        if not isinstance(contrast, TermWording) or not contrast.is_contrast:
            return candidates
        assert isinstance(wording, TermWording)
        doubted = [term for term in contrast.terms if term not in wording.terms]
        refuted = [
            term
            for term in doubted
            if self._count(term, second.output) >= self._count(term, first.output)
        ]
        if refuted:
            first = wording.with_terms({}, refuted).restore(first.hypothesis)
        return [first, *rest]

    def is_done(self, tries: Tries) -> bool:
        if self.contrast(tries):
            return False
        candidates = self.standing(tries)
        return any(not c.faults for c in candidates) or self._needs_no_search(candidates[0])

    def finalists(self, tries: Tries) -> list[Candidate]:
        """What passed as it was comes first, since the model wrote its grammar."""
        candidates = sorted(self.standing(tries), key=lambda candidate: candidate.faults)
        finalists = passed_or_least_faulty(
            [
                variant
                for c in candidates
                for variant in (
                    c.wording.variants(c) if isinstance(c.wording, TermWording) else [c]
                )
            ]
        )
        least = min(finalist.penalty for finalist in finalists)
        return [finalist for finalist in finalists if finalist.penalty - least <= _HOPELESS]

    def _doubted(self, first: Checked) -> list[Term]:
        """The terms that passed, though the model has another word for them."""
        kept = [
            placed.span
            for placed in first.placed
            if isinstance(placed.span, Term)
            and placed.span not in (*first.failed, *first.wording.stand_ins)
        ]
        rest = masked(first.text, [placed.output for placed in first.placed])
        return [
            term
            for term in kept
            if term.text.lower() not in map(str.lower, term.targets)
            and (not self._own_words.is_usual(term) or self._own_words.sightings(term, rest))
        ]

    def _count(self, term: Term, output: str) -> int:
        places = (places_of(term, target, output, self._lang) for target in term.targets)
        return len({place.start for own in places for place in own})

    def _needs_no_search(self, first: Checked) -> bool:
        """Whether each fault is a wrong noun in plain sight, with the gender of the right one."""
        if not isinstance(first.wording, TermWording):
            return False
        terms, analyse = (
            first.wording.find_apart(first.output)[1],
            morphology_of(self._lang).analyse,
        )
        pairs = [(analyse(terms.sighted[t].lemma), analyse(t.target)) for t in terms.forced]
        are_alike = all(own == wanted and own.gender for own, wanted in pairs)
        return are_alike and not terms.guessed and first.faults == len(terms.forced)
