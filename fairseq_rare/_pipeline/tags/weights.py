"""The weights with which tag projection ranks the runs that may translate a phrase."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class ProjectionWeights:
    """They were chosen with t5-small, on the lines that `benchmarks/tags.py --odd` takes.

    A run's score is its likeness to each hint, from 0 to 1, times that hint's weight, less the
    penalties.
    """

    translated_alone: float = 0.7
    """This weighs the spelling of the phrase's translation by itself."""
    copied: float = 0.3
    """This weighs the spelling of the phrase in the source."""
    between_marks: float = 1.0
    """This weighs the spelling of what the marks enclose when the sentence has marks added."""
    place_of_marks: float = 0.6
    """This weighs the place of those marks."""
    attention: float = 1.0
    """This weighs the place of the words that the model's attention links to the phrase."""

    distance_penalty: float = 0.5
    """A run loses this much if it lies a whole sentence away from where the phrase is expected."""
    taken_penalty: float = 1.0
    """A run loses this much if all its words are known to translate other words."""
    length_penalty: float = 0.3
    """A run loses this much if it is e times as long, or as short, as expected."""
    article_penalty: float = 0.8
    """A run loses this much if it holds what may be an article that the phrase lacks."""

    model_score: float = 0.3
    """In rescoring, this weighs the model's log probability of the marks around a run."""


WEIGHTS = ProjectionWeights()
