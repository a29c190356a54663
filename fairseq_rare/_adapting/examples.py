"""Turn a memory's pairs into the texts that a model will really be given, and should write."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .._checks.check import check
from .._engines.engine import Engine
from .._languages.pair import Languages
from .._memory.pairs import MemoryPair, keys_of, sentence_pairs, tokens_of
from .._pipeline.pipeline import Pipeline
from .._pipeline.strategies import repairing_pipeline
from .._pipeline.substitution import Substitution
from .._pipeline.translation import Input
from .._text.edits import Edit, apply_edits

HELD_OUT_SHARE = 0.05
MIN_HELD_OUT = 20
MAX_HELD_OUT = 200
"""More would tell little else, and they are translated twice and scored after every round."""


@dataclass(frozen=True)
class Example:
    """One sentence as the first try sends it, and the answer from which its translation is made."""

    source: str
    target: str


@dataclass(frozen=True)
class Split:
    training: list[Example]
    held_out: list[Example]


def examples_of(pairs: Iterable[MemoryPair], engine: Engine, languages: Languages) -> list[Example]:
    """Return the distinct examples that the pairs give. The engine is asked only its alphabet."""
    pipeline = repairing_pipeline(engine, languages)
    examples: dict[Example, None] = {}
    for pair in pairs:
        for sentence_pair in sentence_pairs(pair, languages):
            example = _example_of(sentence_pair, pipeline)
            if example is not None:
                examples[example] = None
    return list(examples)


def _example_of(pair: MemoryPair, pipeline: Pipeline) -> Example | None:
    """Return None for a pair that the model would not be asked, or that would teach it a fault."""
    segment = pipeline.reader.parse(Input(pair.source))
    if len(segment.sentences) != 1 or not pair.translation:
        return None
    job = pipeline.reader.start_job(segment, segment.sentences[0])
    if job.original is None or not job.sentence.has_words or job.sentence.was_in_capitals:
        return None
    checked = check(job.original, pair.translation)
    if any(fault.certain for fault in checked.faults):
        return None

    (first_try,) = pipeline.strategies[0].propose(job)
    assert isinstance(first_try, Substitution)
    places = {placed.span: placed.output for placed in checked.placed}
    edits = []
    for span, substitute in first_try.substitutes.items():
        if span not in places:
            return None
        edits.append(Edit(places[span], substitute))
    target, _ = apply_edits(pair.translation, edits)
    return Example(first_try.text, " ".join(target.split()))


def hold_out(examples: Sequence[Example]) -> Split:
    """Set some examples aside. Those whose sources have the same words stay on one side."""
    groups: dict[str, list[Example]] = {}
    for example in examples:
        words = [token for token in tokens_of(example.source) if token.is_word]
        groups.setdefault(" ".join(keys_of(words)), []).append(example)

    wanted = min(max(round(len(examples) * HELD_OUT_SHARE), MIN_HELD_OUT), MAX_HELD_OUT)
    split = Split([], [])
    for key in sorted(groups, key=lambda key: hashlib.sha256(key.encode()).digest()):
        if len(split.held_out) < wanted and len(groups[key]) <= wanted:
            split.held_out.extend(groups[key])
        else:
            split.training.extend(groups[key])
    return split
