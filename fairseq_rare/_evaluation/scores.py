"""The figures of each system on a tokenised test set."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.significance import PairedTest

from .._pipeline.record import Record
from .._rare.resources.resources import Resources
from .._terms.glossary import Glossary
from .._text.kinds import UNK
from .checking import LineFault, Share, TokenisedCheck
from .inputs import Sentences, System, TestSet


@dataclass(frozen=True)
class Scores:
    system: str
    bleu: float
    chrf: float
    bleu_p: float | None
    """This and `chrf_p` come from the paired bootstrap against the first system."""
    chrf_p: float | None
    rare_precision: float
    rare_recall: float
    rare_f1: float
    unk: int
    false_words: int | None
    """This counts the output words that come from a substitute alone. It takes records to know."""
    numbers: Share
    """This counts the source's numbers that the output says with the right value, and its URLs."""
    terms: Share | None
    """This counts the source's glossary terms whose translation is in the output."""
    wrong_lines: int
    faults: list[LineFault]


def score(
    test: TestSet, systems: Sequence[System], resources: Resources, glossary: Glossary | None
) -> tuple[list[Scores], dict[str, str]]:
    """Return the scores of each system, and sacrebleu's signatures."""
    rows = range(len(test.sources))
    metrics = {"BLEU": bleu_metric(test, rows), "chrF": CHRF(references=_streams(test, rows))}
    named: list[Any] = [(system.name, _lines(system.outputs)) for system in systems]
    signatures, results = PairedTest(named, metrics, None, test_type="bs")()
    bleu_results: list[Any] = results["BLEU"]
    chrf_results: list[Any] = results["chrF2"]
    styles = (resources.source.style, resources.target.style)
    check = TokenisedCheck(test.sources, styles, glossary)

    scores = []
    for system, bleu_result, chrf_result in zip(systems, bleu_results, chrf_results, strict=True):
        precision, recall = rare_word_matches(system.outputs, test, resources.target.known)
        checked = check.check_system(system.outputs)
        scores.append(
            Scores(
                system=system.name,
                bleu=bleu_result.score,
                chrf=chrf_result.score,
                bleu_p=_p_value(bleu_result, bleu_results[0]),
                chrf_p=_p_value(chrf_result, chrf_results[0]),
                rare_precision=precision.percent,
                rare_recall=recall.percent,
                rare_f1=_harmonic_mean(precision.percent, recall.percent),
                unk=sum(words.count(UNK) for words in system.outputs),
                false_words=_count_false_words(system.records) if system.records else None,
                numbers=checked.numbers,
                terms=checked.terms if glossary else None,
                wrong_lines=checked.wrong_lines,
                faults=checked.faults,
            )
        )
    return scores, {name: str(signature) for name, signature in signatures.items()}


def bleu_metric(test: TestSet, rows: Sequence[int]) -> BLEU:
    """Return BLEU against the references of some rows of a test set."""
    # The text is tokenised already, and cutting it again would turn `<unk>` into three words.
    return BLEU(tokenize="none", force=True, references=_streams(test, rows))


def corpus_bleu(metric: BLEU, outputs: Sentences) -> float:
    """Score one output for each of the rows that `bleu_metric` was given."""
    return float(metric.corpus_score(_lines(outputs), None).score)


def bleu(outputs: Sentences, references: Sentences) -> float:
    """Return the BLEU of tokenised outputs against one reference each."""
    test = TestSet("", outputs, [references])
    return corpus_bleu(bleu_metric(test, range(len(outputs))), outputs)


def _lines(sentences: Iterable[list[str]]) -> list[str]:
    return [" ".join(words) for words in sentences]


def _streams(test: TestSet, rows: Sequence[int]) -> list[list[Any]]:
    """Lay the references out for sacrebleu, which takes None where a sentence has fewer."""
    streams: list[list[Any]] = [[None] * len(rows) for _ in test.references]
    for position, row in enumerate(rows):
        for stream, line in zip(streams, _lines(test.references_of(row)), strict=False):
            stream[position] = line
    return streams


def _p_value(result: Any, baseline: Any) -> float | None:
    """sacrebleu gives its lowest p to a system that is the same as the baseline, and we give 1."""
    if result is baseline:
        return None
    if result.score == baseline.score:
        return 1.0
    return float(result.p_value)


def _harmonic_mean(first: float, second: float) -> float:
    if not first or not second:
        return 0.0
    return 2 * first * second / (first + second)


def _count_false_words(records: Sequence[Record]) -> int:
    count = 0
    for record in records:
        count += sum(1 for entry in record["rare"] if entry["false_word"])
    return count


def count_rare_words(words: Sequence[str], known: Collection[str]) -> Counter[str]:
    """Count the words of a sentence that are outside the vocabulary. `<unk>` is not a word."""
    return Counter(word for word in words if word not in known and word != UNK)


def rare_word_matches(
    outputs: Sentences, test: TestSet, known: Collection[str]
) -> tuple[Share, Share]:
    """Return the precision and the recall of rare words, with counts clipped by sentence.

    As in BLEU, a written word is right if any reference has it. Recall pools all the references.
    """
    right = written = recalled = wanted = 0
    for row, output in enumerate(outputs):
        in_output = count_rare_words(output, known)
        in_any_reference: Counter[str] = Counter()
        for reference in test.references_of(row):
            in_reference = count_rare_words(reference, known)
            in_any_reference |= in_reference
            recalled += (in_output & in_reference).total()
            wanted += in_reference.total()
        right += (in_output & in_any_reference).total()
        written += in_output.total()
    return Share(right, written), Share(recalled, wanted)
