"""What is evaluated, and whether the files given belong together."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from .._errors import RareError
from .._files.lines import read_sentences, unequal_lengths
from .._pipeline.record import Record
from .._rare.formats.records import read_records
from .._rare.resources.resources import Resources, Side
from .._rare.resources.style import looks_untokenised
from .outputs import read_output, whole_words

Sentences = list[list[str]]

SAMPLE_SENTENCES = 500
"""This many sentences are enough to tell which text, and which language, a file holds."""
MIN_SENTENCES_TO_COMPARE = 20
"""With fewer, an output may resemble other sentences than its own by chance."""

_NOT_SPELLING = re.compile(r"<+unk>+|&#?\w+;|[\W_]")


@dataclass(frozen=True)
class TestSet:
    name: str
    sources: Sentences
    references: list[Sentences]
    """Each item is one whole translation of the sources."""

    def references_of(self, row: int) -> Sentences:
        """Return a sentence's references. An empty line is none, unless all are empty."""
        references = [reference[row] for reference in self.references]
        return [words for words in references if words] or references[:1]


@dataclass(frozen=True)
class System:
    name: str
    outputs: Sentences
    records: list[Record] | None


def read_test_set(source: Path, references: Sequence[Path]) -> TestSet:
    sources = whole_words(list(read_sentences(source)))
    test = TestSet(str(source), sources, read_references(references, source, len(sources)))
    if not sources:
        raise RareError(f"{source}: is empty; give the text that was translated")
    if len(references) > 1:
        for row, words in enumerate(sources):
            if words and not any(test.references_of(row)):
                raise RareError(
                    f"{references[0]}:{row + 1}: is empty in every reference, so any translation "
                    "would count as wrong; fill the line, or take it out of all the files"
                )
    return test


def read_references(paths: Sequence[Path], source: object, count: int) -> list[Sentences]:
    """Read tokenised references for the `count` sentences of the text that `source` names."""
    references = []
    for path in paths:
        sentences = whole_words(list(read_sentences(path)))
        if len(sentences) != count:
            raise unequal_lengths(source, count, path, len(sentences))
        references.append(sentences)
    return references


def read_system(name: str, path: Path, test: TestSet) -> System:
    """Read a system's translations, and its records from PATH.jsonl if there is such a file."""
    output = read_output(path, len(test.sources), test.name)
    if _is_other_text(output.sources, test.sources):
        raise RareError(
            f"{path}: its S- lines are not the text of {test.name}; give the output for that text"
        )
    records_path = Path(f"{path}.jsonl")
    if not records_path.exists():
        return System(name, output.translations, None)

    records = [record for record, _ in read_records(records_path)]
    records.sort(key=lambda record: record["id"])
    if [record.get("restored") for record in records] != output.translations:
        raise RareError(
            f"{records_path}: does not record the output in {path}; write it again or move it"
        )
    return System(name, output.translations, records)


def _is_other_text(printed: Mapping[int, str], sources: Sentences) -> bool:
    """Tell whether the printed sentences are little more like their own sources than like others.

    They are compared by runs of letters, since fairseq prints them with other spaces and marks,
    and with `<unk>` or substitutes for rare words.
    """
    sample = [_trigrams(" ".join(words)) for words in sources[:SAMPLE_SENTENCES]]
    shared_with_own = []
    shared_with_other = []
    for number, own in enumerate(sample):
        trigrams = _trigrams(printed.get(number, ""))
        if trigrams:
            other = sample[number - len(sample) // 2]
            shared_with_own.append(len(trigrams & own) / len(trigrams))
            shared_with_other.append(len(trigrams & other) / len(trigrams))
    if len(shared_with_own) < MIN_SENTENCES_TO_COMPARE:
        return False
    twice_chance = 2 * mean(shared_with_other) + 0.01
    return mean(shared_with_own) < min(1 / 3, twice_chance)


def _trigrams(text: str) -> set[str]:
    letters = _NOT_SPELLING.sub("", text.lower())
    return {letters[start : start + 3] for start in range(len(letters) - 2)}


def check_texts(
    test: TestSet, reference_paths: Sequence[Path], systems: Sequence[System], resources: Resources
) -> None:
    """Refuse a text in the other side's language, or one that is not tokenised as the rest is."""
    source, target = resources.source, resources.target
    _check_language(test.name, "--source", test.sources, source, target)
    translations = {}
    for path, sentences in zip(reference_paths, test.references, strict=True):
        _check_language(str(path), "--reference", sentences, target, source)
        translations[str(path)] = sentences
    for system in systems:
        _check_language(system.name, "a translation", system.outputs, target, source)
        translations[system.name] = system.outputs

    raw = [name for name, sentences in translations.items() if looks_untokenised(sentences)]
    if 0 < len(raw) < len(translations):
        raise RareError(
            f"{raw[0]}: looks untokenised, unlike the text that it is compared with; run "
            "`fairseq-rare tokenize` on it"
        )


def _check_language(name: str, role: str, sentences: Sentences, side: Side, other: Side) -> None:
    """Refuse a text that has many times more words of the `other` side than of its own."""
    own_words = 0
    foreign_words = 0
    for words in sentences[:SAMPLE_SENTENCES]:
        for word in words:
            if word in side.known and word not in other.known:
                own_words += 1
            elif word in other.known and word not in side.known:
                foreign_words += 1
    if foreign_words > 4 * own_words + 10:
        raise RareError(
            f"{name}: reads as {other.style.lang}, but {role} must be in {side.style.lang}; "
            "check which file goes where"
        )
