"""The conventions of a tokenised text."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    """How one side of the training text is written."""

    lang: str
    script: str
    lowercased: bool
    escaped: bool
    """Whether the text has Moses's escapes, such as `&apos;`."""
    split_hyphens: bool
    """Whether a hyphen inside a word is a token of its own, written `@-@` as by Moses."""
