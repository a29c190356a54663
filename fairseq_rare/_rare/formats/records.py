"""The per-sentence record, one JSON object a line."""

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


def replacement_record(replacement: Replacement) -> Record:
    """The keys of one sentence that come of replacing. `join_records` makes a whole record."""
    return {
        "source": replacement.source,
        "replaced": replacement.words,
        "spans": [[span.start, span.stop] for span in replacement.spans],
        "rare": [
            {
                "word": swap.word,
                "position": position,
                "kind": swap.kind.value,
                "substitute": swap.substitute,
                "replacement": swap.status.value,
                "candidates": [[word, round(score, 4)] for word, score in swap.candidates],
                "required": None if swap.translation is None else list(swap.translation),
            }
            for position, swap in replacement.swaps.items()
        ],
    }


def restoration_record(record: Record, output: Output, restoration: Restoration) -> Record:
    """`record`, with what became of each of its rare words."""
    starts = list(accumulate(map(len, restoration.slots), initial=0))
    positions = restoration.positions()
    rare = []
    for entry in record["rare"]:
        outcome = restoration.outcomes[entry["position"]]
        rare.append(
            {
                **entry,
                "restoration": outcome.status.value,
                "output_position": positions.get(entry["position"]),
                "translation": list(outcome.translation),
                "false_word": outcome.false_word,
            }
        )
    attention = output.attention
    return {
        **record,
        "rare": rare,
        "output": output.words,
        "restored": restoration.words,
        "filled": [starts[slot] for slot in restoration.filled if restoration.slots[slot]],
        "attention": None if attention is None else attention.astype(float).round(2).tolist(),
    }


def read_records(path: Path) -> Iterator[tuple[Record, Replacement]]:
    for number, line in enumerate(read_lines(path, limit=1 << 26), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
            if record["version"] > RECORD_VERSION:
                raise error_at(path, number, "is from a newer fairseq-rare; upgrade")
            replacement = _replacement(record)
        except (ValueError, KeyError, TypeError, IndexError, RecursionError):
            raise error_at(
                path, number, "is not a whole record; give the file that fairseq-rare wrote"
            ) from None
        yield record, replacement


def _strings(values: Any) -> list[str]:
    if not isinstance(values, list) or not all(isinstance(v, str) and v for v in values):
        raise TypeError
    return values


def _replacement(record: Record) -> Replacement:
    words = _strings(record["replaced"])
    _strings([record["method"], str(range(record["id"]))])
    swaps = {}
    for entry in record["rare"]:
        word, substitute = _strings([entry["word"], entry["substitute"]])
        swaps[range(len(words)).index(entry["position"])] = Swap(
            word,
            substitute,
            ReplaceStatus(entry["replacement"]),
            Kind(entry["kind"]),
            [(candidate, score) for candidate, score in entry["candidates"]],
            None if entry["required"] is None else tuple(_strings(entry["required"])),
            given=Kind(entry["kind"]) in (Kind.TERM, Kind.PLACEHOLDER, Kind.TAG),
        )
    spans = [range(start, stop) for start, stop in record["spans"]]
    return Replacement(_strings(record["source"]), words, spans, swaps)
