"""Which languages write a compound as one word, and what may stand between its parts."""

from __future__ import annotations

from .codes import language_of

_WITH_CLOSED_COMPOUNDS = ("de", "nl", "sv", "da", "no", "nb", "nn", "is", "fi", "et", "hu", "af")

LINKING_ELEMENTS = ("", "s", "n", "en", "es", "e")
"""These letters may stand between two parts, as the s does in *Sicherheit-s-kopie*."""


def has_closed_compounds(lang: str) -> bool:
    """Tell whether the language writes a compound as one word."""
    return language_of(lang) in _WITH_CLOSED_COMPOUNDS
