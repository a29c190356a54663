"""Tag projection: put each pair of tags around the translation of the words that it held.

`edges` turns the pairs into phrases to look for, and `search` finds each phrase's translation.
`offsets` then places each tag beside it, `nesting` settles overlaps, and `writing` writes the tags.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ..._engines.engine import Engine
from ..result import Result, all_pairs
from .alignment import Alignment
from .edges import Edges
from .markdown import with_markdown_checked
from .nesting import Nesting
from .search import Translate, find_phrases
from .writing import write_tags


def put_tags_back(results: Sequence[Result], translate: Translate, engine: Engine) -> list[Result]:
    """Return the results with the tags that were taken out of their sources.

    `translate` is the pipeline itself, which is asked for phrases and for sentences with marks.
    `engine` rescores the likeliest places, if it has scores.
    """
    results = list(map(_without_pairs_that_are_there, results))
    edges_by_result = [Edges(result) for result in results]
    alignments: list[Alignment] = []
    for edges in edges_by_result:
        alignments += edges.alignments.values()
    find_phrases(alignments, translate, engine)

    tagged = []
    for result, edges in zip(results, edges_by_result, strict=True):
        tagged.append(with_markdown_checked(write_tags(result, Nesting(result, edges))))
    return tagged


def _without_pairs_that_are_there(result: Result) -> Result:
    """An engine may write brackets or emphasis by itself. A second set would spoil them."""
    segment = result.segment
    signs: Counter[str] = Counter()
    words = []
    for pair in all_pairs(segment.pairs):
        if pair.is_word:
            words.append(pair)
        elif pair.closing is None or pair.opening.text.strip("*_~<"):
            return result
        else:
            signs.update((pair.opening.text, pair.closing.text))
    for sign, count in signs.items():
        if result.text.count(sign) != segment.text.count(sign) + count:
            return result
    return replace(result, segment=replace(segment, pairs=words)) if signs else result
