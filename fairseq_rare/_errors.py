"""The one family of errors that users see."""

from __future__ import annotations

import os


class RareError(Exception):
    """Bad data. The message is one line: the file, the place, the cause and the remedy."""


class UsageError(RareError):
    """Options that do not go together."""


class NoPairsError(RareError):
    """A memory or a glossary is sound, but has nothing for the two languages."""


def error_at(path: str | os.PathLike[str], line: int, message: str) -> RareError:
    return RareError(f"{path}, line {line}: {message}")
