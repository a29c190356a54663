"""A sentence in which some spans have substitutes, and the way back from its translation."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from .._checks.faults import Fault, FaultKind, quoted
from .._engines.engine import Hypothesis
from .._languages.pair import Languages
from .._terms.term import Term
from .._text.edits import Edit, Placed, apply_edits, masked
from .._text.scripts import LETTER
from .._text.spans import Span
from .alphabet import SourceAlphabet
from .forcing import CLOSING_MARKS, removal
from .job import Candidate, Job, Proposal
from .record import Record, untouched_record
from .segments import Sentence
from .spacing import one_line, spaced_as_in_source, with_links_joined, with_space_before_dot_names
from .substitutes import LEFT_OUT, SEPARATORS, substitute_places
from .terms.restoring import find_term_substitutes, term_writings
from .terms.substitutes import TermSubstitute
from .unknown import UnknownFiller

MAX_LOOP_GROWTH = 4
"""A hypothesis that hit the length cap at this many times its source's length is a loop."""
EXCHANGE_PENALTY = 1.5
"""This is the penalty, in log probability, of a sentence that was written around another word."""


@dataclass(frozen=True)
class ModelProfile:
    """What substituting and restoring need to know of a model."""

    languages: Languages
    alphabet: SourceAlphabet
    filler: UnknownFiller
    has_scores: bool


@dataclass
class _Restoring:
    """The edits and faults that are gathered while one output is restored."""

    output: str
    edits: list[Edit] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    @property
    def rest(self) -> str:
        """Return the output with all that is already spoken for masked."""
        return masked(self.output, [edit.old for edit in self.edits])

    def remove_repeats(self, span: Span, places: Sequence[range]) -> None:
        for place in places:
            self.edits.append(removal(place, self.output))
            message = f"{quoted(span.text)} came out twice, and one was removed"
            self.faults.append(Fault(FaultKind.FORCED, message, False, span))


class Substitution(Proposal):
    """With no substitutes at all, this is the sentence as it is."""

    def __init__(
        self,
        model: ModelProfile,
        job: Job,
        sentence: Sentence,
        substitutes: Mapping[Span, str],
        term_substitutes: Mapping[Term, TermSubstitute],
        beam: int | None = None,
    ) -> None:
        """`sentence` is the job's, perhaps with more spans that the check has found damaged."""
        self._model = model
        self.sentence = sentence
        self.copy_substitutes = substitutes
        self.term_substitutes = term_substitutes
        self.substitutes = dict(substitutes)
        for term, substitute in term_substitutes.items():
            self.substitutes[term] = substitute.text
        self.text = self._substituted_text()
        self.request = job.request(self.text, beam)

    def _substituted_text(self) -> str:
        sentence, respell = self.sentence, self._model.alphabet.respell
        first_gap, *later_gaps = sentence.gaps
        text = respell(sentence.text[: first_gap.stop])
        ends_in_substitute = False
        for span, gap in zip(sentence.spans, later_gaps, strict=True):
            is_substituted = span in self.substitutes
            if self.substitutes.get(span) == LEFT_OUT:
                text = text.rstrip()
            else:
                word = self.substitutes.get(span, span.text)
                text = _joined(text, word, keep_apart=is_substituted or ends_in_substitute)
            prose = respell(sentence.text[gap.start : gap.stop])
            text = _joined(text, prose, keep_apart=is_substituted)
            ends_in_substitute = is_substituted and not prose
        return text.strip()

    def restore(self, beam: Sequence[Hypothesis], count: int) -> Iterator[Candidate]:
        for hypothesis in beam:
            yield self._restore_one(hypothesis)

    def _restore_one(self, hypothesis: Hypothesis) -> Candidate:
        """Write each span in the place of its substitute, and each term in its likely forms."""
        restoring = self._cleaned(hypothesis)
        self._put_back_copies(restoring)
        languages = self._model.languages
        found = find_term_substitutes(
            self.term_substitutes, restoring.rest, languages, self._model.has_scores
        )
        restoring.faults += found.faults
        for term, places in found.repeats.items():
            restoring.remove_repeats(term, places)

        penalty = 0.0
        if any(not self.term_substitutes[term].is_target for term in found.words):
            penalty = EXCHANGE_PENALTY
        taken = [edit.old for edit in restoring.edits]
        is_untranslated = restoring.output == self.text
        variants = []
        for writing in term_writings(
            found.words, restoring.output, taken, languages, is_untranslated
        ):
            text, written = apply_edits(restoring.output, [*restoring.edits, *writing.edits])
            variants.append(
                Candidate(
                    proposal=self,
                    hypothesis=hypothesis,
                    text=text,
                    score=hypothesis.score,
                    written=written,
                    faults=restoring.faults,
                    penalty=penalty + writing.penalty,
                )
            )
        return replace(variants[0], variants=variants[1:])

    def _cleaned(self, hypothesis: Hypothesis) -> _Restoring:
        """Undo what the model's alphabet and its decoder did to the text."""
        is_loop = hypothesis.cut and len(hypothesis.text) > MAX_LOOP_GROWTH * (len(self.text) + 10)
        output = one_line(hypothesis.text, self.text)
        if is_loop or not output:
            message = "the model gave no translation, so the source was copied"
            return _Restoring(self.text, faults=[Fault(FaultKind.EMPTY, message)])
        if self.sentence.was_in_capitals and output == self.text:
            faults = [Fault(FaultKind.UNTRANSLATED, "the text was left untranslated")]
            return _Restoring(output, faults=[] if self._model.languages.are_the_same else faults)
        output = self._model.filler.fill(output, self.text)
        output = self._model.alphabet.spell_back(output, self.sentence.prose)
        output = with_links_joined(output, self.text)
        return _Restoring(with_space_before_dot_names(output, self.sentence))

    def _put_back_copies(self, restoring: _Restoring) -> None:
        """Restore the spans other than terms. The check reports one whose substitute is lost."""
        for span, substitute in self.copy_substitutes.items():
            if substitute == LEFT_OUT:
                restoring.edits.append(_at_edge(span, self.sentence, restoring.output))
                continue
            places = substitute_places(substitute, restoring.rest)
            if places and substitute in SEPARATORS:
                restoring.edits.append(Edit(places[0], span.target, span, before=" ", after=" "))
            elif places:
                edit = Edit(places[0], span.target, span)
                restoring.edits.append(
                    spaced_as_in_source(edit, self.sentence.text, restoring.output)
                )
                restoring.remove_repeats(span, places[1:])

    def record(self, candidate: Candidate) -> Record:
        sentence = self.sentence
        record = untouched_record([], candidate.text.split())
        source: list[str] = []
        replaced: list[str] = []
        for gap, span in zip(sentence.gaps, [*sentence.spans, None], strict=True):
            for word in sentence.text[gap.start : gap.stop].split():
                record["spans"].append([len(source), len(source) + 1])
                source.append(word)
                replaced.append(word)
            if span:
                entry = _record_entry(span, self.substitutes.get(span), len(replaced), candidate)
                record["rare"].append(entry)
                record["spans"].append([len(source), len(source) + len(span.text.split())])
                source += span.text.split()
                replaced.append(entry["substitute"])
        output = candidate.hypothesis.text.split()
        return {**record, "source": source, "replaced": replaced, "output": output}


def _joined(left: str, right: str, keep_apart: bool) -> str:
    """Join two texts. A substitute is kept apart, as it could not be found again inside a word."""
    if keep_apart and LETTER.match(left[-1:]) and LETTER.match(right[:1]):
        return f"{left} {right}"
    return left + right


def _at_edge(span: Span, sentence: Sentence, output: str) -> Edit:
    """Put a sign that was left out back at its edge of the sentence, with its white space."""
    before, after = sentence.text[: span.start], sentence.text[span.end :]
    if not any(map(str.isalnum, before)):
        space = after.removesuffix(after.lstrip())
        return Edit(range(0), span.target, span, after=space)
    place = len(output)
    if after and (closing := CLOSING_MARKS.search(output)):
        place = closing.start()
    return Edit(range(place, place), span.target, span, before=before.removeprefix(before.rstrip()))


def _record_entry(
    span: Span, substitute: str | None, position: int, candidate: Candidate
) -> Record:
    entry: Record = {
        "word": span.text,
        "position": position,
        "kind": span.kind.value,
        "substitute": substitute or span.text,
        "replacement": "guarded" if substitute is None else "substituted",
        "candidates": [],
        "required": span.target.split(),
        "restoration": "not restored: it was not found in the translation",
        "output_position": None,
        "translation": [],
        "false_word": None,
    }
    for placed in candidate.placed:
        if placed.span == span:
            place = placed.output
            entry["restoration"] = _how_it_arrived(placed, substitute is not None, candidate)
            entry["output_position"] = len(candidate.text[: place.start + 1].split()) - 1
            entry["translation"] = candidate.text[place.start : place.stop].split()
    return entry


def _how_it_arrived(placed: Placed, was_substituted: bool, candidate: Candidate) -> str:
    if candidate.has_written(placed.span):
        return "restored"
    if any(f.kind is FaultKind.FORCED and f.span == placed.span for f in candidate.faults):
        return "inserted: the substitute was not translated"
    return "restored" if was_substituted else "translated by the model"
