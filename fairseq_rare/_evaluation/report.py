"""One self-contained page."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from sacrebleu.metrics import CHRF

from .._files.atomic import write_lines
from .._pipeline.record import Record
from .._rare.folder.folder import Folder
from .._rare.methods.registry import METHODS
from .._rare.methods.training.bitext import find_changes
from .._text.kinds import Kind
from .evaluation import Evaluation, count_table, curve_table, score_table
from .figures import rare_word_curves, strategy_bars
from .inputs import System, TestSet

EXAMPLES = 8


@dataclass(frozen=True)
class Token:
    text: str
    mark: str = ""
    """The CSS class."""
    note: str = ""


@dataclass(frozen=True)
class Example:
    line: int
    gap: float
    rows: list[tuple[str, list[Token]]]


def write_report(
    path: Path, folder: Folder, test: TestSet, systems: Sequence[System], evaluation: Evaluation
) -> None:
    """The examples and heat maps set the last system beside the first."""
    pair = [systems[0], systems[-1]] if len(systems) > 1 else []
    attending = [s for s in systems if s.records and any(r["attention"] for r in s.records)]
    attending = attending[:1] + attending[1:][-1:]
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    page = environment.get_template("report.html").render(
        test=test,
        evaluation=evaluation,
        scores=score_table(evaluation.scores),
        curves=curve_table(evaluation.by_rare_words),
        figure1=rare_word_curves(evaluation.by_rare_words),
        figure3=strategy_bars(evaluation.scores),
        heat_maps=_heat_maps(test, attending),
        training=count_table(
            "rare training tokens, both sides", _training_statuses(folder, systems)
        ),
        statuses=count_table("the input's rare words", evaluation.rare_words),
        missed=count_table("the references' rare words that were missed", evaluation.missed),
        pair=pair,
        examples=_examples(test, pair) if pair else [],
        zip=zip,
    )
    write_lines(path, [page])


def _training_statuses(folder: Folder, systems: Sequence[System]) -> dict[str, dict[str, int]]:
    """For the methods that the systems used, and always the paper's best."""
    used = {system.records[0]["method"] for system in systems if system.records}
    bitext, resources = folder.bitext("train"), folder.resources()
    names = [name for name in ("posunk", "bi-sim", "zero") if name == "bi-sim" or name in used]
    tallies = (
        (folder.changes(name) or find_changes(bitext, METHODS[name](resources))).tally(name)
        for name in names
    )
    return {
        t.method: {status: source + target for status, source, target in t.rows()} for t in tallies
    }


def _gaps(test: TestSet, first: System, second: System) -> list[float]:
    """For each sentence, the second system's chrF less the first's."""
    chrf = CHRF()

    def score(system: System, row: int) -> float:
        reference = " ".join(test.references[row])
        return float(chrf.sentence_score(" ".join(system.outputs[row]), [reference]).score)

    return [score(second, row) - score(first, row) for row in range(len(test.sources))]


def _heat_maps(test: TestSet, systems: list[System]) -> list[tuple[str, Record]]:
    """Figure 4: a sentence of a size to read, with rare words, that the second system gains on."""
    if not systems:
        return []
    records = [system.records or [] for system in systems]
    gaps = _gaps(test, systems[0], systems[-1])

    def merit(row: int) -> tuple[bool, bool, bool, float]:
        shown = all(found[row]["attention"] for found in records)
        words = sum(entry["kind"] == Kind.WORD.value for entry in records[-1][row]["rare"])
        return shown, 8 <= len(test.sources[row]) <= 14, words > 1, gaps[row]

    row = max(range(len(test.sources)), key=merit)
    return [(s.name, r[row]) for s, r in zip(systems, records, strict=True) if r[row]["attention"]]


def _examples(test: TestSet, pair: list[System]) -> list[Example]:
    """Where each of the two is furthest ahead. A long sentence's gap counts for more."""
    gaps = _gaps(test, *pair)
    order = sorted(range(len(gaps)), key=lambda r: -gaps[r] * min(len(test.references[r]), 12))
    rows = [r for r in order[:EXAMPLES] if gaps[r] > 0] + [
        r for r in order[::-1][:EXAMPLES] if gaps[r] < 0
    ]
    return [
        Example(
            row + 1,
            gaps[row],
            [
                ("source", _source_tokens(test.sources[row], pair[1], row)),
                ("reference", [Token(word) for word in test.references[row]]),
                *((system.name, _output_tokens(system, row)) for system in pair),
            ],
        )
        for row in rows
    ]


def _source_tokens(words: list[str], system: System, row: int) -> list[Token]:
    notes: dict[int, list[str]] = {}
    if system.records:
        record = system.records[row]
        for entry in record["rare"]:
            if entry["replacement"] != "guarded":
                notes.setdefault(record["spans"][entry["position"]][0], []).append(
                    entry["substitute"]
                )
    return [
        Token(w, "rare", " ".join(notes[i])) if i in notes else Token(w)
        for i, w in enumerate(words)
    ]


def _output_tokens(system: System, row: int) -> list[Token]:
    words = system.outputs[row]
    tokens = [Token(word) for word in words]
    if not system.records:
        return tokens
    record = system.records[row]
    for j in record["filled"]:
        tokens[j] = Token(words[j], "filled")
    for entry in record["rare"]:
        start = entry["output_position"] or 0
        for j in range(start, start + len(entry["translation"])):
            tokens[j] = Token(words[j], "restored", entry["word"] if j == start else "")
        if entry["false_word"] in words:
            tokens[words.index(entry["false_word"])] = Token(
                entry["false_word"], "false", entry["word"]
            )
    return tokens
