"""A sentence in which some spans have stand-ins, and the way back from its translation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..._engines.engine import Hypothesis
from ..._numbers import Number
from ..._rare.formats.records import Record, untouched_record
from ..._rare.methods.swaps import ReplaceStatus, RestoreStatus
from ..._text.edits import masked
from ..._text.kinds import UNK
from ..._text.scripts import LETTER
from ..._text.spans import Span
from ..segments import Sentence
from ..splice import forced_reason, splice
from ..wording import Candidate, Wording
from .alphabet import SourceAlphabet
from .check import Findings, find_spans
from .doubts import invented_numbers, is_untranslated
from .stand_ins import LEFT_OUT
from .unknown import UnknownFiller

_RUNAWAY = 4
_FAULT = 100.0
"""What a fault costs a hypothesis: more than the scores of a beam ever differ."""
_MISNAMED = 0.1
"""The same for a wrong term in plain sight, so that a much worse hypothesis does not win."""


@dataclass(frozen=True)
class Checked(Candidate):
    wording: StandInWording
    failed: Sequence[Span]
    output: str
    """The hypothesis as it was searched for the spans."""
    found: Findings


@dataclass(frozen=True)
class Model:
    """What restoring needs to know of the model."""

    alphabet: SourceAlphabet
    filler: UnknownFiller
    target_lang: str
    scores: bool


class StandInWording(Wording):
    def __init__(
        self,
        model: Model,
        sentence: Sentence,
        numbers: Mapping[Span, Number],
        stand_ins: Mapping[Span, str],
    ) -> None:
        self.stand_ins = stand_ins
        self._model = model
        self._sentence = sentence
        self._numbers = numbers
        self.text, follows_stand_in = "", False
        for gap, span in zip(sentence.gaps, [None, *sentence.spans], strict=True):
            prose = model.alphabet.respell(sentence.text[gap.start : gap.stop])
            if span and stand_ins.get(span) == LEFT_OUT:
                self.text = self.text.rstrip()
            elif span:
                self._add(
                    stand_ins.get(span, span.text), apart=span in stand_ins or follows_stand_in
                )
            self._add(prose, apart=span in stand_ins)
            follows_stand_in = span in stand_ins and not prose
        self.text = self.text.strip()

    def _add(self, text: str, apart: bool) -> None:
        """A stand-in that ran into a word could not be found again."""
        touches = apart and LETTER.match(self.text[-1:]) and LETTER.match(text[:1])
        self.text += " " + text if touches else text

    def restore(self, hypothesis: Hypothesis) -> Checked:
        if hypothesis.cut and len(hypothesis.text) > _RUNAWAY * (len(self.text) + 10):
            hypothesis = replace(hypothesis, text="")  # a loop, which is worse than the source
        output = self._model.filler.fill(one_line(hypothesis.text, self.text), self.text)
        output = self._model.alphabet.spell_back(output, self._sentence.prose) or self.text
        return self.checked(hypothesis, output, self.find(output))

    def find(self, output: str) -> Findings:
        lang = self._model.target_lang
        return find_spans(self._sentence, self.stand_ins, self._numbers, output, lang)

    def checked(self, hypothesis: Hypothesis, output: str, found: Findings) -> Checked:
        model, sentence = self._model, self._sentence
        review = []
        if not hypothesis.text.strip():
            review.append("the model gave no translation, so the source was copied")
        spliced = splice(sentence, output, found.edits, found.wrong_numbers)
        damaged = list(model.alphabet.damaged(sentence, spliced.text))
        review += spliced.review
        review += map(forced_reason, found.forced)
        review += [f"'{span.text}' came out twice, and one was removed" for span in found.repeated]
        review += [f"'{span.text}' has lost characters" for span in damaged]
        if spliced.text.count(UNK) > sentence.text.count(UNK):
            review.append(f"the model wrote {UNK}")
        faults = len(review)
        # A function may pass text through on purpose. A model that does so has failed.
        if model.scores and is_untranslated(sentence.prose, output, model.target_lang):
            review.append("the model left it untranslated")
        rest = masked(spliced.text, [placed.output for placed in spliced.placed])
        invented = invented_numbers(sentence.text, rest, model.alphabet.lang, model.target_lang)
        review += [f"the model wrote '{n}', which the source does not say" for n in invented]
        failed = [*spliced.failed, *found.forced, *found.repeated, *damaged]
        score = hypothesis.score - _FAULT * (faults - found.misnamed) - _MISNAMED * found.misnamed
        return Checked(
            self,
            hypothesis,
            spliced.text,
            spliced.placed,
            faults,
            review,
            score,
            failed,
            output,
            found,
        )

    def record(self, candidate: Candidate) -> Record:
        assert isinstance(candidate, Checked)
        sentence = self._sentence
        record = untouched_record([], candidate.text.split())
        source: list[str] = []
        replaced: list[str] = []
        for gap, span in zip(sentence.gaps, [*sentence.spans, None], strict=True):
            for word in sentence.text[gap.start : gap.stop].split():
                record["spans"].append([len(source), len(source) + 1])
                source.append(word)
                replaced.append(word)
            if span:
                record["rare"].append(self._entry(span, len(replaced), candidate))
                record["spans"].append([len(source), len(source) + len(span.text.split())])
                source += span.text.split()
                replaced.append(record["rare"][-1]["substitute"])
        output = candidate.hypothesis.text.split()
        return {**record, "source": source, "replaced": replaced, "output": output}

    def _entry(self, span: Span, position: int, candidate: Checked) -> Record:
        place = next(placed.output for placed in candidate.placed if placed.span == span)
        replaced = span in self.stand_ins
        restored = replaced or span in candidate.found.rewritten
        status = RestoreStatus.RESTORED if restored else RestoreStatus.TRANSLATED
        forced = forced_reason(span) in candidate.review
        return {
            "word": span.text,
            "position": position,
            "kind": span.kind.value,
            "substitute": self.stand_ins.get(span) or span.text,
            "replacement": (ReplaceStatus.SUBSTITUTED if replaced else ReplaceStatus.GUARDED).value,
            "candidates": [],
            "required": span.target.split(),
            "restoration": (RestoreStatus.INSERTED if forced else status).value,
            "output_position": len(candidate.text[: place.start + 1].split()) - 1,
            "translation": candidate.text[place.start : place.stop].split(),
            "false_word": None,
        }


class PlainWording(Wording):
    """The sentence as it is, and the model's own output, as its library would print it."""

    def __init__(self, sentence: Sentence) -> None:
        self.text = sentence.text

    def restore(self, hypothesis: Hypothesis) -> Candidate:
        text = one_line(hypothesis.text, self.text)
        lost = UNK in text and UNK not in self.text
        text, review = (
            (text.replace(UNK, "").strip(), [f"the model wrote {UNK}"]) if lost else (text, [])
        )
        return Candidate(self, hypothesis, text, [], 0, review, hypothesis.score)

    def record(self, candidate: Candidate) -> Record:
        return untouched_record(self.text.split(), candidate.text.split())


def one_line(output: str, source: str) -> str:
    """An engine must not add a line, which would shift all that follow."""
    breaks = (mark for mark in "\r\n" if mark not in source)
    return output.translate({ord(mark): " " for mark in breaks}).strip()
