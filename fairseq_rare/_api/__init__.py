"""Translate from Python."""

from .._pipeline.translation import Translation
from .translator import Translator, from_function, from_pretrained

__all__ = ["Translation", "Translator", "from_function", "from_pretrained"]
