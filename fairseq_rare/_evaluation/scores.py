"""One row of figures for each system."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.significance import PairedTest, Result

from .._numbers import find_numbers, locate_numbers
from .._rare.resources.resources import Resources
from .._rare.tokenizer import Tokenizer
from .._terms.glossary import Glossary
from .._terms.term import places_of
from .._text.edits import masked
from .._text.kinds import UNK, Kind, kind_of
from .._text.style import Style
from .inputs import Sentences, System, TestSet


@dataclass(frozen=True)
class Share:
    found: int
    of: int

    @property
    def percent(self) -> float:
        return 100 * self.found / self.of if self.of else 0.0


@dataclass(frozen=True)
class Scores:
    system: str
    bleu: float
    chrf: float
    bleu_p: float | None
    """Of the paired bootstrap against the first system."""
    chrf_p: float | None
    rare_precision: float
    rare_recall: float
    rare_f1: float
    unk: int
    false_words: int | None
    """Output words that come from a substitute alone. It takes records to know."""
    numbers: Share
    """The source's numbers that the output says with the right value, and its URLs."""
    terms: Share | None
    """The glossary terms that are in the output exactly as often as in the source."""


def _lines(sentences: Sentences) -> list[str]:
    return [" ".join(words) for words in sentences]


def _bleu_metric(references: Sentences | None = None) -> BLEU:
    """The text is tokenised already, and cutting it again would turn `<unk>` into three words."""
    return BLEU(tokenize="none", force=True, references=references and [_lines(references)])


def bleu(outputs: Sentences, references: Sentences) -> float:
    return float(_bleu_metric(references).corpus_score(_lines(outputs), None).score)


def score(
    test: TestSet, systems: Sequence[System], resources: Resources, glossary: Glossary | None
) -> tuple[list[Scores], dict[str, str]]:
    """The scores, and sacrebleu's signatures."""
    known, styles = resources.target.known, (resources.source.style, resources.target.style)
    metrics = {
        "BLEU": _bleu_metric(test.references),
        "chrF": CHRF(references=[_lines(test.references)]),
    }
    named: list[tuple[str, Sequence[str]]] = [
        (system.name, _lines(system.outputs)) for system in systems
    ]
    signatures, results = PairedTest(named, metrics, None, test_type="bs")()
    columns: dict[str, Any] = results
    rows = []
    for system, b, c in zip(systems, columns["BLEU"], columns["chrF2"], strict=True):
        precision, recall = rare_word_matches(system.outputs, test.references, known)
        total = precision.of + recall.of
        records = system.records
        rows.append(
            Scores(
                system.name,
                b.score,
                c.score,
                _p_value(b, columns["BLEU"][0]),
                _p_value(c, columns["chrF2"][0]),
                precision.percent,
                recall.percent,
                200 * precision.found / total if total else 0.0,
                sum(words.count(UNK) for words in system.outputs),
                sum(bool(e["false_word"]) for r in records for e in r["rare"]) if records else None,
                numbers_kept(test.sources, system.outputs, styles[0].lang, styles[1].lang),
                terms_kept(test.sources, system.outputs, glossary, styles) if glossary else None,
            )
        )
    return rows, {name: str(signature) for name, signature in signatures.items()}


def _p_value(result: Result, baseline: Result) -> float | None:
    """sacrebleu gives its lowest p to a system that is the same as the baseline."""
    return 1.0 if result is not baseline and result.score == baseline.score else result.p_value


def rare_word_matches(
    outputs: Sentences, references: Sentences, known: Collection[str]
) -> tuple[Share, Share]:
    """Precision and recall, with counts clipped by sentence. `<unk>` is not a word."""
    matched = written = wanted = 0
    for output, reference in zip(outputs, references, strict=True):
        found, expected = (
            Counter(word for word in words if word not in known and word != UNK)
            for words in (output, reference)
        )
        matched += (found & expected).total()
        written += found.total()
        wanted += expected.total()
    return Share(matched, written), Share(matched, wanted)


def numbers_kept(
    sources: Sentences, outputs: Sentences, source_lang: str, target_lang: str
) -> Share:
    """Numbers count by their value in each language, and URLs letter for letter."""
    kept = total = 0
    for source, output in zip(sources, outputs, strict=True):
        (text, urls), (written, written_urls) = _without_urls(source), _without_urls(output)
        places = locate_numbers(find_numbers(text, source_lang), written, target_lang)
        kept += sum(place is not None for place in places) + (urls & written_urls).total()
        total += len(places) + urls.total()
    return Share(kept, total)


def _without_urls(words: Sequence[str]) -> tuple[str, Counter[str]]:
    urls = Counter(word for word in words if kind_of(word, "") is Kind.URL)
    return " ".join("_" if word in urls else word for word in words), urls


def terms_kept(
    sources: Sentences, outputs: Sentences, glossary: Glossary, styles: tuple[Style, Style]
) -> Share:
    """`styles` are the source's and the target's."""
    tokenizer = Tokenizer.of(styles[1])
    kept = total = 0
    for source, output in zip(sources, outputs, strict=True):
        terms = glossary.find(" ".join(source), any_case=styles[0].lowercased)
        wanted = Counter(replace(term, start=0, end=0, text="", lemma="") for term in terms)
        text = " ".join(output)
        # A term may lie inside a longer one.
        for term in sorted(wanted, key=lambda term: -len(term.target)):
            count = 0
            for target in (" ".join(tokenizer.tokenize(each)) for each in term.targets):
                places = places_of(term, target, text, styles[1].lang)
                places = places or places_of(term, target.lower(), text.lower(), styles[1].lang)
                text, count = masked(text, places), count + len(places)
            kept += wanted[term] * (count == wanted[term])
            total += wanted[term]
    return Share(kept, total)
