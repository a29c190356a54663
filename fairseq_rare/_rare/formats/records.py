"""Write what a method did into a record, and read it back for `restore`. See docs/files.md."""

from __future__ import annotations

import json
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from ..._errors import error_at
from ..._files.lines import read_lines
from ..._pipeline.record import RECORD_VERSION, Record
from ..._text.kinds import Kind
from ..methods.swaps import Output, Replacement, ReplaceStatus, Restoration, Swap

_MAX_LINE_LENGTH = 1 << 26
_GIVEN_KINDS = (Kind.TERM, Kind.PLACEHOLDER, Kind.TAG)
"""A swap of one of these kinds stood for `FixedWords`."""


def replacement_record(replacement: Replacement) -> Record:
    """Return the keys of a sentence that come of replacing. `join_records` adds the others."""
    return {
        "source": replacement.source,
        "replaced": replacement.words,
        "spans": [[span.start, span.stop] for span in replacement.spans],
        "rare": [_entry_of(position, swap) for position, swap in replacement.swaps.items()],
    }


def _entry_of(position: int, swap: Swap) -> Record:
    required = None
    if swap.translation is not None:
        required = list(swap.translation)
    return {
        "word": swap.word,
        "position": position,
        "kind": swap.kind.value,
        "substitute": swap.substitute,
        "replacement": swap.status.value,
        "candidates": [[word, round(score, 4)] for word, score in swap.candidates],
        "required": required,
    }


def restoration_record(record: Record, output: Output, restoration: Restoration) -> Record:
    """Return `record` with the model's output, and with what became of each rare word."""
    output_positions = restoration.positions()
    rare = []
    for entry in record["rare"]:
        outcome = restoration.outcomes[entry["position"]]
        rare.append(
            {
                **entry,
                "restoration": outcome.status.value,
                "output_position": output_positions.get(entry["position"]),
                "translation": list(outcome.translation),
                "false_word": outcome.false_word,
            }
        )
    slot_starts = list(accumulate(map(len, restoration.slots), initial=0))
    filled = [slot_starts[slot] for slot in restoration.filled if restoration.slots[slot]]
    attention = None
    if output.attention is not None:
        attention = output.attention.astype(float).round(2).tolist()
    return {
        **record,
        "rare": rare,
        "output": output.words,
        "restored": restoration.words,
        "filled": filled,
        "attention": attention,
    }


def read_records(path: Path) -> Iterator[tuple[Record, Replacement]]:
    """Yield each record of a file, with the replacement that it describes."""
    for number, line in enumerate(read_lines(path, limit=_MAX_LINE_LENGTH), start=1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            if record["version"] > RECORD_VERSION:
                raise error_at(path, number, "is from a newer fairseq-rare; upgrade")
            replacement = _read_replacement(record)
        except (ValueError, KeyError, TypeError, IndexError, RecursionError):
            raise error_at(
                path, number, "is not a whole record; give the file that fairseq-rare wrote"
            ) from None
        yield record, replacement


def can_be_restored(replacement: Replacement) -> bool:
    """Tell whether a record leads back from each replaced word to a word of its source."""
    if len(replacement.spans) != len(replacement.words):
        return False
    return all(0 <= span.start < len(replacement.source) for span in replacement.spans)


def _read_replacement(record: Record) -> Replacement:
    """Raise one of Python's own errors for a key that is missing, or holds something else."""
    if not isinstance(record["id"], int):
        raise TypeError
    _checked_word(record["method"])
    source = _checked_words(record["source"])
    words = _checked_words(record["replaced"])
    spans = [range(start, stop) for start, stop in record["spans"]]
    swaps = {}
    for entry in record["rare"]:
        position = entry["position"]
        if not isinstance(position, int) or not 0 <= position < len(words):
            raise IndexError
        swaps[position] = _read_swap(entry)
    return Replacement(source, words, spans, swaps)


def _read_swap(entry: Record) -> Swap:
    kind = Kind(entry["kind"])
    translation = None
    if entry["required"] is not None:
        translation = tuple(_checked_words(entry["required"]))
    return Swap(
        _checked_word(entry["word"]),
        _checked_word(entry["substitute"]),
        ReplaceStatus(entry["replacement"]),
        kind,
        [(candidate, score) for candidate, score in entry["candidates"]],
        translation,
        given=kind in _GIVEN_KINDS,
    )


def _checked_word(value: Any) -> str:
    if not isinstance(value, str) or not value:
        raise TypeError
    return value


def _checked_words(values: Any) -> list[str]:
    if not isinstance(values, list):
        raise TypeError
    return list(map(_checked_word, values))
