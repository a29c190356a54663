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
from .._rare.resources.resources import Resources
from .._rare.resources.style import looks_untokenised
from .outputs import read_output, whole_words

Sentences = list[list[str]]

_NOT_SPELLING = re.compile(r"<+unk>+|&#?\w+;|[\W_]")
_SAMPLE = 500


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
    sources, references = (whole_words(list(read_sentences(p))) for p in (source, reference))
    if len(sources) != len(references):
        raise unequal_lengths(source, len(sources), reference, len(references))
    if not sources:
        raise RareError(f"{source}: is empty; give the text that was translated")
    return TestSet(str(source), sources, references)


def read_system(name: str, path: Path, test: TestSet) -> System:
    """With the records in PATH.jsonl, if there is such a file."""
    output = read_output(path, len(test.sources), test.name)
    if _is_other_text(output.sources, test.sources):
        raise RareError(
            f"{path}: its S- lines are not the text of {test.name}; give the output for that text"
        )
    outputs = output.translations
    beside = Path(f"{path}.jsonl")
    if not beside.exists():
        return System(name, outputs, None)
    records = sorted((record for record, _ in read_records(beside)), key=lambda r: r["id"])
    if [r.get("restored") for r in records] != outputs:
        raise RareError(
            f"{beside}: does not record the output in {path}; write it again or move it"
        )
    return System(name, outputs, records)


def _is_other_text(printed: Mapping[int, str], sources: Sentences) -> bool:
    """Whether the printed sentences are little more like their own sources than like others.

    They are compared by runs of letters, since fairseq prints them with other spaces and marks,
    and with `<unk>` or substitutes for rare words.
    """
    texts = [_trigrams(" ".join(words)) for words in sources[:_SAMPLE]]
    own, other = [], []
    for number, text in enumerate(texts):
        if runs := _trigrams(printed.get(number, "")):
            own.append(len(runs & text) / len(runs))
            other.append(len(runs & texts[number - len(texts) // 2]) / len(runs))
    return len(own) >= 20 and mean(own) < min(1 / 3, 2 * mean(other) + 0.01)


def _trigrams(text: str) -> set[str]:
    letters = _NOT_SPELLING.sub("", text.lower())
    return {letters[k : k + 3] for k in range(len(letters) - 2)}


def check_texts(
    test: TestSet, reference: Path, systems: Sequence[System], resources: Resources
) -> None:
    """Refuse a text in the other side's language, or one that is not tokenised as the rest."""
    source, target = resources.source, resources.target
    texts = [(test.name, test.sources, source, target, "--source")]
    texts += [(str(reference), test.references, target, source, "--reference")]
    texts += [(system.name, system.outputs, target, source, "a translation") for system in systems]
    for name, sentences, side, other, role in texts:
        words = [word for sentence in sentences[:_SAMPLE] for word in sentence]
        own = sum(word in side.known and word not in other.known for word in words)
        foreign = sum(word in other.known and word not in side.known for word in words)
        if foreign > 4 * own + 10:
            raise RareError(
                f"{name}: reads as {other.style.lang}, but {role} must be in {side.style.lang}; "
                "check which file goes where"
            )
    raw = [name for name, sentences, *_ in texts[1:] if looks_untokenised(sentences)]
    if 0 < len(raw) < len(texts[1:]):
        raise RareError(
            f"{raw[0]}: looks untokenised, unlike the text that it is compared with; run "
            "`fairseq-rare tokenize` on it"
        )
