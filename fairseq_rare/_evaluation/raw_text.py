"""Check and score translations that are raw text, for which no prepared folder is needed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .._checks.check import check_text, read_original
from .._checks.faults import Fault
from .._languages.codes import script_of_language
from .._languages.pair import Languages
from .._terms.glossary import Glossary
from .._terms.term import Term
from .checking import LineFault, count_wrong_lines, is_term, line_faults, share_kept

_BLEU_TOKENIZERS = {
    **dict.fromkeys(["Hans", "Hant"], "zh"),
    **dict.fromkeys(["Jpan", "Thai", "Laoo", "Khmr", "Mymr"], "char"),
}
"""sacrebleu's usual tokenizer would take a whole sentence in these scripts for one word."""


@dataclass(frozen=True)
class MissedTerm:
    line: int
    term: str
    """This is the term as the source has it."""
    targets: tuple[str, ...]
    forbidden: str | None
    """This is the word that the translation has in the term's place, if it is known."""

    def describe(self, system: str) -> str:
        """Return the line of output that tells of this miss in a system's translations."""
        text = f"{system}, line {self.line}: {self.term} → {' | '.join(self.targets)}"
        if self.forbidden:
            text += f", not {self.forbidden}"
        return text


@dataclass(frozen=True)
class RawScores:
    name: str
    used: int
    """The translations use this many of the source's terms."""
    of: int
    misses: list[MissedTerm]
    bleu: float | None
    chrf: float | None
    """This is chrF++. Like BLEU, it needs references."""
    wrong_lines: int
    faults: list[LineFault]
    """These are all the check's other faults, beside the missed terms."""


class RawTestSet:
    """A source text with its glossary and its references, of which there may be none."""

    def __init__(
        self,
        sources: Sequence[str],
        references: Sequence[Sequence[str]],
        languages: Languages,
        glossary: Glossary | None,
    ) -> None:
        self._sources = sources
        self._references = references
        self._languages = languages
        self._glossary = glossary
        self._originals = [read_original(source, languages, glossary) for source in sources]

    def score(self, name: str, outputs: Sequence[str]) -> RawScores:
        """Check a translation of each source line, and score them all."""
        faults_by_line = []
        for source, output in zip(self._sources, outputs, strict=True):
            faults_by_line.append(check_text(source, output, self._languages, self._glossary))

        misses = []
        other_faults = []
        for line, faults in enumerate(faults_by_line, 1):
            for fault in faults:
                if isinstance(fault.span, Term) and fault.certain:
                    misses.append(_missed_term(line, fault.span, fault, outputs[line - 1]))
                else:
                    other_faults += line_faults(line, [fault])

        terms = share_kept(self._originals, faults_by_line, is_term)
        bleu, chrf = self._against_references(outputs)
        wrong_lines = count_wrong_lines(faults_by_line)
        return RawScores(name, terms.found, terms.of, misses, bleu, chrf, wrong_lines, other_faults)

    def _against_references(self, outputs: Sequence[str]) -> tuple[float | None, float | None]:
        if not self._references:
            return None, None
        from sacrebleu.metrics import BLEU, CHRF

        tokenizer = _BLEU_TOKENIZERS.get(script_of_language(self._languages.target) or "", "13a")
        bleu = BLEU(tokenize=tokenizer)
        return (
            bleu.corpus_score(outputs, self._references).score,
            CHRF(word_order=2).corpus_score(outputs, self._references).score,
        )


def _missed_term(line: int, term: Term, fault: Fault, output: str) -> MissedTerm:
    written = None
    if fault.place:
        written = output[fault.place.start : fault.place.stop]
    return MissedTerm(line, term.text, term.targets, written)
