"""The libraries that are installed only on request."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ._errors import RareError


@contextmanager
def needs(extra: str) -> Iterator[None]:
    """Around imports: if one fails, say which extra of `setup.py` brings the library."""
    try:
        yield
    except ImportError as error:
        library = (error.name or extra).partition(".")[0]
        raise RareError(
            f"this needs {library}, which cannot be imported; "
            f"run pip install '.[{extra}]' in a clone of fairseq-rare"
        ) from error
