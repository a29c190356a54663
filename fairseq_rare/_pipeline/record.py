"""The record of a line: one JSON object that tells what became of its words. See docs/files.md."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

RECORD_VERSION = 1
Record = dict[str, Any]

_WORD_LISTS = ("source", "replaced", "output", "restored")


def untouched_record(source: list[str], restored: list[str]) -> Record:
    """Return the keys for a sentence in which nothing was replaced."""
    return {
        "source": source,
        "replaced": source,
        "output": restored,
        "restored": restored,
        "spans": [[position, position + 1] for position in range(len(source))],
        "rare": [],
        "filled": [],
        "attention": None,
    }


def join_records(number: int, method: str, sentences: Sequence[Record]) -> Record:
    """Return the record of a line. If the line has several sentences, it shows no attention."""
    head = {"version": RECORD_VERSION, "id": number, "method": method}
    if len(sentences) == 1:
        return {**head, **sentences[0]}
    whole: Record = {**head, **untouched_record([], [])}
    for key in _WORD_LISTS:
        whole[key] = []
    for sentence in sentences:
        _append(whole, sentence)
    return whole


def dump_record(record: Record) -> str:
    return json.dumps(record, ensure_ascii=False)


def _append(whole: Record, sentence: Record) -> None:
    """Add a sentence's words to a line's, with their positions counted from the line's start."""
    source_words = len(whole["source"])
    replaced_words = len(whole["replaced"])
    restored_words = len(whole["restored"])
    for start, stop in sentence["spans"]:
        whole["spans"].append([start + source_words, stop + source_words])
    for position in sentence["filled"]:
        whole["filled"].append(position + restored_words)
    for entry in sentence["rare"]:
        moved = {**entry, "position": entry["position"] + replaced_words}
        if entry["output_position"] is not None:
            moved["output_position"] += restored_words
        whole["rare"].append(moved)
    for key in _WORD_LISTS:
        whole[key] += sentence[key]
