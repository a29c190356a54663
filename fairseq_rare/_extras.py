"""The libraries that are installed only on request."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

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


def require_training_libraries() -> None:
    """Those that a prepared folder needs. They are imported only in the middle of the work."""
    with needs("train"):
        for library in ("kenlm", "pypinyin", "scipy"):
            if find_spec(library) is None:
                raise ImportError(name=library)
