"""Find a term in any of its forms, and write it in the form that a sentence needs."""

from __future__ import annotations

from functools import lru_cache

from ..codes import language_of
from .analysis import Analysis, FormChoice, Gender, Joined, PartOfSpeech, SourceForm
from .english import English
from .french import French
from .general import Morphology
from .german import German

__all__ = [
    "Analysis",
    "FormChoice",
    "Gender",
    "Joined",
    "Morphology",
    "PartOfSpeech",
    "SourceForm",
    "morphology_of",
]

_WITH_GRAMMAR: dict[str, type[Morphology]] = {"de": German, "en": English, "fr": French}


@lru_cache(maxsize=64)
def morphology_of(lang: str) -> Morphology:
    """Return what we know of the language's word forms. Its tables load when first used."""
    language = language_of(lang)
    morphology_class = _WITH_GRAMMAR.get(language, Morphology)
    return morphology_class(language)
