"""Put each pair of tags around the translation of the words that it held."""

from __future__ import annotations

from collections.abc import Sequence

from ..._engines.engine import Engine
from ..result import Result
from .edges import Edges
from .nesting import nest
from .search import Translate, find_phrases
from .writing import write


def put_tags_back(results: Sequence[Result], translate: Translate, engine: Engine) -> list[Result]:
    """`translate` is the pipeline itself, for what it takes to find a phrase's translation."""
    edges = [Edges(result) for result in results]
    find_phrases([each for own in edges for each in own.alignments.values()], translate, engine)
    return [write(result, *nest(result, own)) for result, own in zip(results, edges, strict=True)]
