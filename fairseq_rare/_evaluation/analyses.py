"""The paper's analyses: Figure 1, and what became of the rare words (§5)."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from .._pipeline.record import Record
from .._rare.methods.swaps import RestoreStatus
from .._rare.resources.resources import Resources
from .._text.kinds import UNK, is_punctuation
from .inputs import Sentences, System, TestSet
from .scores import bleu

MOST_RARE = 4


@dataclass(frozen=True)
class Curves:
    """Figure 1. Each list runs over 0 to `MOST_RARE` rare words in a sentence."""

    shortest: int
    longest: int
    sentences: list[int]
    mean_length: list[float | None]
    bleu: dict[str, list[float | None]]
    masked: list[float | None] | None
    """On the sentences that had no rare word, with that many of their words masked."""


def _groups(sources: Sentences, known: Collection[str]) -> tuple[range, list[list[int]]]:
    """Sentences by their rare words, within the n to 2n words that fill the groups most evenly."""
    rare = [sum(word not in known for word in words) for words in sources]

    def within(lengths: range) -> list[list[int]]:
        rows = [row for row, words in enumerate(sources) if len(words) in lengths]
        return [[row for row in rows if rare[row] == count] for count in range(MOST_RARE + 1)]

    windows = [range(n, 2 * n + 1) for n in range(MOST_RARE + 1, 31)]
    best = max(windows, key=lambda lengths: sorted(map(len, within(lengths))))
    return best, within(best)


def mask(sources: Sentences, known: Collection[str]) -> Sentences:
    """Figure 1's sentences without rare words, five times over: with 0 to 4 words as `<unk>`."""
    rows = _groups(sources, known)[1][0]
    masked = []
    for count in range(MOST_RARE + 1):
        for row in rows:
            words = sources[row]
            order = random.Random(row).sample(range(len(words)), len(words))
            order.sort(key=lambda i: is_punctuation(words[i]))  # noqa: B023
            masked.append([UNK if i in order[:count] else word for i, word in enumerate(words)])
    return masked


def curves(
    test: TestSet, systems: Sequence[System], known: Collection[str], masked: Sentences | None
) -> Curves:
    """`masked` translates what `mask` gives."""
    lengths, groups = _groups(test.sources, known)

    def score(outputs: Sentences, rows: list[int]) -> float | None:
        return bleu(outputs, [test.references[row] for row in rows]) if rows else None

    size = len(groups[0])
    return Curves(
        lengths[0],
        lengths[-1],
        [len(rows) for rows in groups],
        [sum(len(test.sources[r]) for r in rows) / len(rows) if rows else None for rows in groups],
        {s.name: [score([s.outputs[r] for r in rows], rows) for rows in groups] for s in systems},
        masked
        and [score(masked[k * size : (k + 1) * size], groups[0]) for k in range(MOST_RARE + 1)],  # type: ignore[arg-type]
    )


def showcase(test: TestSet, system: System) -> list[int]:
    """The short sentences whose rare words were all restored, in their order."""
    return [
        row
        for row, record in enumerate(system.records or ())
        if len(test.sources[row]) <= 12
        and {entry["restoration"] for entry in record["rare"]} == {RestoreStatus.RESTORED.value}
    ]


def input_statuses(records: Sequence[Record]) -> Counter[str]:
    """What became of the input's rare words."""
    statuses: Counter[str] = Counter()
    for entry in (entry for record in records for entry in record["rare"]):
        if entry["replacement"] != "guarded":
            unreplaced = entry["restoration"] == RestoreStatus.NOT_REPLACED.value
            statuses[entry["replacement" if unreplaced else "restoration"]] += 1
    return statuses


def missed_by_cause(test: TestSet, system: System, resources: Resources) -> Counter[str]:
    """Why each rare word of the references is not in the output."""
    causes: Counter[str] = Counter()
    for record, output, reference in zip(
        system.records or (), system.outputs, test.references, strict=False
    ):
        missed = Counter(w for w in reference if w not in resources.target.known) - Counter(output)
        for word, count in missed.items():
            causes[_cause(word, record, resources)] += count
    return causes


def _cause(word: str, record: Record, resources: Resources) -> str:
    origins = resources.lexicon.backward.translations(word)
    sources = [source for source in record["source"] if source in origins or source == word]
    if not sources:
        return "no entry under its sentence's words" if origins else "no entry at all"
    source = max(sources, key=lambda source: origins.get(source, 1.0))
    entries = [entry for entry in record["rare"] if entry["word"] == source]
    if not entries:
        return "a known word's rarer translation"
    if not any(entry["translation"] for entry in entries):
        return "a rare word that was not restored"
    return "a rare word, restored by another entry"
