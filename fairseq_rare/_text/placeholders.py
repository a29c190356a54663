"""What a user or a file says about the placeholders of a text."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Placeholders:
    """With nothing said, every common syntax is looked for."""

    formats: frozenset[str] = frozenset()
    """The formats that the message declares, by gettext's names: c, python, python-brace, no-c."""
    patterns: tuple[str, ...] = ()
    """The user's own regular expressions. What they match is a placeholder."""
    is_plural: bool = False
    """Whether the message has plural forms, so that one of its placeholders holds a count."""
    is_message: bool = False
    """Whether a program shows the text. In other prose, `*sighs*` need not be emphasis."""
