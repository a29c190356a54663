"""Find a term in any of its forms, and write it in the form that a sentence needs."""

from __future__ import annotations

from functools import lru_cache

from ..codes import language_of
from .analysis import Analysis, Gender, Joined, PartOfSpeech
from .french import French
from .general import Morphology
from .german import German

__all__ = ["Analysis", "Gender", "Joined", "Morphology", "PartOfSpeech", "morphology_of"]


@lru_cache(maxsize=64)
def morphology_of(lang: str) -> Morphology:
    """What we know of the language's word forms. Its tables load when they are first used."""
    language = language_of(lang)
    return {"de": German, "fr": French}.get(language, Morphology)(language)
