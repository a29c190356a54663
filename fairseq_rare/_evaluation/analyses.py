"""What became of the rare words (§5), as a system's records tell it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from .._pipeline.record import Record
from .._rare.methods.swaps import ReplaceStatus, RestoreStatus
from .._rare.resources.resources import Resources
from .inputs import System, TestSet
from .scores import count_rare_words

MAX_SHOWCASE_WORDS = 12


def rare_entries(record: Record) -> list[Record]:
    """Return a record's entries for rare words, without those for known numbers that it follows."""
    guarded = ReplaceStatus.GUARDED.value
    return [entry for entry in record["rare"] if entry["replacement"] != guarded]


def showcase(test: TestSet, system: System) -> list[int]:
    """Return the rows of the short sentences that have rare words, all of which were restored."""
    rows = []
    for row, record in enumerate(system.records or ()):
        statuses = {entry["restoration"] for entry in record["rare"]}
        is_short = len(test.sources[row]) <= MAX_SHOWCASE_WORDS
        if is_short and statuses == {RestoreStatus.RESTORED.value}:
            rows.append(row)
    return rows


def input_statuses(records: Sequence[Record]) -> Counter[str]:
    """Count the input's rare words by what became of them."""
    statuses: Counter[str] = Counter()
    for record in records:
        for entry in rare_entries(record):
            if entry["restoration"] == RestoreStatus.NOT_REPLACED.value:
                statuses[entry["replacement"]] += 1  # This says why it had no substitute.
            else:
                statuses[entry["restoration"]] += 1
    return statuses


def missed_by_cause(test: TestSet, system: System, resources: Resources) -> Counter[str]:
    """Count the rare words of all the references that are not in the output, by the reason."""
    causes: Counter[str] = Counter()
    for row, record in enumerate(system.records or ()):
        written = Counter(system.outputs[row])
        for reference in test.references_of(row):
            missed = count_rare_words(reference, resources.target.known) - written
            for word, count in missed.items():
                causes[_why_missed(word, record, resources)] += count
    return causes


def _why_missed(word: str, record: Record, resources: Resources) -> str:
    origins = resources.lexicon.backward.translations(word)
    in_sentence = [source for source in record["source"] if source in origins or source == word]
    if not in_sentence:
        return "no entry under its sentence's words" if origins else "no entry at all"

    # A source word that is spelt the same is the surest origin, though it has no entry.
    origin = max(in_sentence, key=lambda source: origins.get(source, 1.0))
    entries = [entry for entry in record["rare"] if entry["word"] == origin]
    if not entries:
        return "a known word's rarer translation"
    if not any(entry["translation"] for entry in entries):
        return "a rare word that was not restored"
    return "a rare word, restored by another entry"
