"""The report: one self-contained page with the paper's table and figures, and examples."""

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
from .analyses import rare_entries
from .evaluation import Evaluation
from .figures import attention_maps, rare_word_curves, strategy_bars
from .inputs import System, TestSet
from .tables import count_table, curve_table, fault_table, score_table

EXAMPLES_FOR_EACH_SYSTEM = 8
FULL_WEIGHT_WORDS = 12
"""A sentence's gap in chrF is weighted by its length up to this, since short ones swing widely."""
HEAT_MAP_LENGTHS = range(8, 15)
"""A sentence of this many words makes a heat map that can be read."""

_PAPERS_BEST = "bi-sim"


@dataclass(frozen=True)
class MarkedWord:
    text: str
    css_class: str = ""
    note: str = ""
    """The page shows this in small print above the word."""


@dataclass(frozen=True)
class ExampleSentence:
    line: int
    gap: float
    """The last system's chrF is this much higher than the first's."""
    rows: list[tuple[str, list[MarkedWord]]]


def write_report(
    path: Path, folder: Folder, test: TestSet, systems: Sequence[System], evaluation: Evaluation
) -> None:
    """Write the page. Its examples set the last system beside the first."""
    first, last = systems[0], systems[-1]
    training_statuses = _training_statuses(folder, systems)
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    page = environment.get_template("report.html").render(
        test=test,
        evaluation=evaluation,
        first=first,
        last=last,
        scores=score_table(evaluation.scores),
        faults=fault_table(evaluation.scores),
        curves=curve_table(evaluation.by_rare_words),
        figure1=rare_word_curves(evaluation.by_rare_words),
        figure3=strategy_bars(evaluation.scores),
        heat_maps=_heat_map_records(test, systems),
        training=count_table("rare training tokens, both sides", training_statuses),
        statuses=count_table("the input's rare words", evaluation.rare_words),
        missed=count_table("the references' rare words that were missed", evaluation.missed),
        examples=_examples(test, first, last),
        zip=zip,
    )
    write_lines(path, [page])


def write_figures(
    prefix: Path, test: TestSet, systems: Sequence[System], evaluation: Evaluation
) -> None:
    """Write PREFIX.figure1.svg, and the same for Figures 3 and 4. They hold no corpus text."""
    write_lines(Path(f"{prefix}.figure1.svg"), [rare_word_curves(evaluation.by_rare_words)])
    write_lines(Path(f"{prefix}.figure3.svg"), [strategy_bars(evaluation.scores)])
    figure4 = Path(f"{prefix}.figure4.svg")
    records = _heat_map_records(test, systems)
    if records:
        write_lines(figure4, [attention_maps(records)])
    else:
        figure4.unlink(missing_ok=True)  # It would show the systems of an earlier run.


def _training_statuses(folder: Folder, systems: Sequence[System]) -> dict[str, dict[str, int]]:
    """Count the rare training tokens by status, for the paper's best method and its rivals here.

    `simple` and `bi-lm` reach the same tokens as `bi-sim`, and `unk` reaches none.
    """
    used = {_PAPERS_BEST}
    for system in systems:
        if system.records:
            used.add(system.records[0]["method"])
    statuses = {}
    for name in ("posunk", _PAPERS_BEST, "zero"):
        if name not in used:
            continue
        changes = folder.changes(name)
        if changes is None:
            changes = find_changes(folder.bitext("train"), METHODS[name](folder.resources()))
        rows = changes.tally(name).rows()
        statuses[name] = {status: source + target for status, source, target in rows}
    return statuses


def _chrf_gaps(test: TestSet, first: System, second: System) -> list[float]:
    """Return for each sentence the second system's chrF less the first's."""
    chrf = CHRF()
    gaps = []
    for row in range(len(test.sources)):
        references = [" ".join(words) for words in test.references_of(row)]
        first_score = chrf.sentence_score(" ".join(first.outputs[row]), references).score
        second_score = chrf.sentence_score(" ".join(second.outputs[row]), references).score
        gaps.append(float(second_score - first_score))
    return gaps


def _heat_map_records(test: TestSet, systems: Sequence[System]) -> dict[str, Record]:
    """Choose the sentence for Figure 4, and return the records of it that show attention.

    They are those of the first system, the last, and the paper's best. The sentence is of a size to
    read, has rare words, and is one on which the second of these gains on the first.
    """
    attending = [system for system in systems if _shows_attention(system)]
    shown = []
    for system in attending:
        if system is attending[0] or system is attending[-1] or system.name == _PAPERS_BEST:
            shown.append(system)
    if not shown:
        return {}
    compared = shown[:2][-1]
    gaps = _chrf_gaps(test, shown[0], compared)
    records = {system.name: system.records or [] for system in shown}

    def merit(row: int) -> tuple[bool, bool, bool, float]:
        all_have_attention = all(each[row]["attention"] for each in records.values())
        kinds = [entry["kind"] for entry in records[compared.name][row]["rare"]]
        has_rare_words = kinds.count(Kind.WORD.value) > 1
        is_readable = len(test.sources[row]) in HEAT_MAP_LENGTHS
        return all_have_attention, is_readable, has_rare_words, gaps[row]

    best = max(range(len(test.sources)), key=merit)
    return {name: each[best] for name, each in records.items() if each[best]["attention"]}


def _shows_attention(system: System) -> bool:
    return any(record["attention"] for record in system.records or ())


def _examples(test: TestSet, first: System, last: System) -> list[ExampleSentence]:
    """Return the sentences on which each of the two systems is furthest ahead."""
    if first is last:
        return []
    gaps = _chrf_gaps(test, first, last)

    def weighted_gap(row: int) -> float:
        return gaps[row] * min(len(test.references_of(row)[0]), FULL_WEIGHT_WORDS)

    order = sorted(range(len(gaps)), key=weighted_gap, reverse=True)
    gains = [row for row in order if gaps[row] > 0]
    losses = [row for row in reversed(order) if gaps[row] < 0]
    examples = []
    for row in gains[:EXAMPLES_FOR_EACH_SYSTEM] + losses[:EXAMPLES_FOR_EACH_SYSTEM]:
        rows = [("source", _marked_source(test.sources[row], last, row))]
        for reference in test.references_of(row):
            rows.append(("reference", [MarkedWord(word) for word in reference]))
        for system in (first, last):
            rows.append((system.name, _marked_output(system, row)))
        examples.append(ExampleSentence(row + 1, gaps[row], rows))
    return examples


def _marked_source(words: list[str], system: System, row: int) -> list[MarkedWord]:
    """Mark each rare word, with its substitutes as the note."""
    substitutes: dict[int, list[str]] = {}
    if system.records:
        record = system.records[row]
        for entry in rare_entries(record):
            position, _ = record["spans"][entry["position"]]
            substitutes.setdefault(position, []).append(entry["substitute"])
    marked = []
    for position, word in enumerate(words):
        if position in substitutes:
            marked.append(MarkedWord(word, "rare", " ".join(substitutes[position])))
        else:
            marked.append(MarkedWord(word))
    return marked


def _marked_output(system: System, row: int) -> list[MarkedWord]:
    """Mark the filled blanks, the restored words and the false ones."""
    words = system.outputs[row]
    marked = [MarkedWord(word) for word in words]
    if not system.records:
        return marked
    record = system.records[row]
    for position in record["filled"]:
        marked[position] = MarkedWord(words[position], "filled")
    for entry in record["rare"]:
        start = entry["output_position"] or 0
        for position in range(start, start + len(entry["translation"])):
            note = entry["word"] if position == start else ""
            marked[position] = MarkedWord(words[position], "restored", note)
        false_word = entry["false_word"]
        if false_word in words:
            marked[words.index(false_word)] = MarkedWord(false_word, "false", entry["word"])
    return marked
