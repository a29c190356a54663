"""The paper's Figure 1 (§2.2): how BLEU falls with the number of rare words in a sentence.

Sentences of like length are grouped by their number of rare words, which gives each system a curve.
The masked curve takes the baseline's translations of the group with none, and sets more and more of
their words to `<unk>`. It shows the cost of the missing words alone. A system that falls further
also pays for the ambiguity that `<unk>` brings to the rest of the sentence.
"""

from __future__ import annotations

import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import mean

from .._text.kinds import UNK, is_punctuation
from .inputs import Sentences, System, TestSet
from .scores import bleu_metric, corpus_bleu

MAX_RARE_WORDS = 4
RARE_WORD_COUNTS = range(MAX_RARE_WORDS + 1)
PAPER_LENGTHS = range(20, 31)
MIN_SENTENCES_IN_GROUP = 50
"""If the paper's lengths leave a group smaller than this, we look for lengths that fill them."""
MASKING_DRAWS = 10
"""The masked curve is the mean over this many random choices of the words to mask."""

Curve = list[float | None]
"""A curve has a value for each of `RARE_WORD_COUNTS`, or None where the group is empty."""


@dataclass(frozen=True)
class Curves:
    shortest: int
    longest: int
    sentences: list[int]
    mean_length: Curve
    bleu: dict[str, Curve]
    masked: Curve | None
    """This is the paper's masked curve, made from the first system's translations."""
    masked_source: Curve | None
    """This scores new translations of what `mask_sources` gives, if the user made any."""


def curves(
    test: TestSet,
    systems: Sequence[System],
    known: Collection[str],
    masked_source_outputs: Sentences | None = None,
) -> Curves:
    """Measure Figure 1. `known` is the source vocabulary, and the first system is the baseline."""
    lengths, groups = _choose_groups(test.sources, known)
    mean_lengths: Curve = []
    by_system: dict[str, Curve] = {system.name: [] for system in systems}
    for rows in groups:
        mean_lengths.append(mean(len(test.sources[row]) for row in rows) if rows else None)
        metric = bleu_metric(test, rows) if rows else None
        for system in systems:
            outputs = [system.outputs[row] for row in rows]
            by_system[system.name].append(corpus_bleu(metric, outputs) if metric else None)

    masked = masked_source = None
    if groups[0]:
        masked = _masked_curve(test, groups[0], systems[0])
        if masked_source_outputs:
            masked_source = _masked_source_curve(test, groups[0], masked_source_outputs)
    sizes = [len(rows) for rows in groups]
    return Curves(lengths[0], lengths[-1], sizes, mean_lengths, by_system, masked, masked_source)


def mask_sources(sources: Sentences, known: Collection[str]) -> Sentences:
    """Return the group that has no rare word five times over, with 0 to 4 words as `<unk>`.

    Translating these shows what unknown words cost one and the same set of sentences. Figure 1's
    groups cannot, since sentences with rare words may be harder in other ways too.
    """
    _, groups = _choose_groups(sources, known)
    masked = []
    for count in RARE_WORD_COUNTS:
        for row in groups[0]:
            masked.append(_mask_words(sources[row], count, seed=row))
    return masked


def _choose_groups(sources: Sentences, known: Collection[str]) -> tuple[range, list[list[int]]]:
    """Return the lengths that count, and the rows of each group.

    Where the paper's lengths will not do, take the n to 2n words whose smallest group is largest.
    """
    rare_counts = [sum(word not in known for word in words) for words in sources]

    def groups_within(lengths: range) -> list[list[int]]:
        groups: list[list[int]] = [[] for _ in RARE_WORD_COUNTS]
        for row, words in enumerate(sources):
            if len(words) in lengths and rare_counts[row] <= MAX_RARE_WORDS:
                groups[rare_counts[row]].append(row)
        return groups

    def sizes_from_smallest(lengths: range) -> list[int]:
        return sorted(len(rows) for rows in groups_within(lengths))

    best = PAPER_LENGTHS
    if sizes_from_smallest(best)[0] < MIN_SENTENCES_IN_GROUP:
        shortest = range(MAX_RARE_WORDS + 1, PAPER_LENGTHS.stop)
        best = max((range(n, 2 * n + 1) for n in shortest), key=sizes_from_smallest)
    return best, groups_within(best)


def _masked_curve(test: TestSet, rows: list[int], baseline: System) -> Curve:
    metric = bleu_metric(test, rows)
    curve: Curve = []
    for count in RARE_WORD_COUNTS:
        scores = []
        for draw in range(MASKING_DRAWS):
            outputs = []
            for row in rows:
                seed = draw * len(test.sources) + row
                outputs.append(_mask_words(baseline.outputs[row], count, seed))
            scores.append(corpus_bleu(metric, outputs))
        curve.append(mean(scores))
    return curve


def _masked_source_curve(test: TestSet, rows: list[int], outputs: Sentences) -> Curve:
    metric = bleu_metric(test, rows)
    curve: Curve = []
    for count in RARE_WORD_COUNTS:
        start = count * len(rows)
        curve.append(corpus_bleu(metric, outputs[start : start + len(rows)]))
    return curve


def _mask_words(words: list[str], count: int, seed: int) -> list[str]:
    """Set `count` more words to `<unk>`. With one seed, a higher count masks the same and more."""
    order = random.Random(seed).sample(range(len(words)), len(words))
    # Punctuation is never rare, so it is masked only when the words have run out.
    order.sort(key=lambda position: (words[position] == UNK, is_punctuation(words[position])))
    masked = list(words)
    for position in order[:count]:
        masked[position] = UNK
    return masked
