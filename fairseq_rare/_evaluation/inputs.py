"""What is evaluated."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from .._errors import RareError
from .._formats.lines import read_sentences, unequal_lengths
from .._formats.outputs import read_translations
from .._formats.records import Record, read_records

Sentences = list[list[str]]


@dataclass(frozen=True)
class TestSet:
    name: str
    sources: Sentences
    references: Sentences


@dataclass(frozen=True)
class System:
    name: str
    outputs: Sentences
    records: list[Record] | None


def read_test_set(source: Path, reference: Path) -> TestSet:
    sources, references = list(read_sentences(source)), list(read_sentences(reference))
    if len(sources) != len(references):
        raise unequal_lengths(source, len(sources), reference, len(references))
    if not sources:
        raise RareError(f"{source}: is empty; give the text that was translated")
    return TestSet(str(source), sources, references)


def read_system(name: str, path: Path, test: TestSet) -> System:
    """With the records in PATH.jsonl, if there is such a file."""
    outputs = [line.split() for line in read_translations(path, len(test.sources), test.name)]
    beside = Path(f"{path}.jsonl")
    if not beside.exists():
        return System(name, outputs, None)
    records = sorted((record for record, _ in read_records(beside)), key=lambda r: r["id"])
    if [r.get("restored") for r in records] != outputs:
        raise RareError(
            f"{beside}: does not record the output in {path}; write it again or move it"
        )
    return System(name, outputs, records)
