"""Tell whether a method's code is still the code that made the stored changes."""

from __future__ import annotations

import hashlib
import inspect
from functools import cache
from pathlib import Path

from ..methods.base import Method
from .manifest import fingerprint

_PACKAGE = Path(__file__).parents[2]
_METHOD_CODE = (
    "_rare/methods/**/*.py",
    "_rare/resources/*.py",
    "_rare/formats/language_model.py",
    "_numbers/**/*.py",
    "_languages/**/*.py",
    "_text/*.py",
)
"""These files hold all our code that has a say in how a training pair is replaced."""


def code_fingerprint(method: type[Method]) -> str:
    """Return a fingerprint of the method's class and of our code that it can call.

    Each function is named with the place where it was defined. So a user's subclass has another
    fingerprint than its base, even under the same name, and so has a class that was patched.
    """
    names = [f"{method.__module__}.{method.__qualname__}"]
    for name, function in inspect.getmembers(method, inspect.isfunction):
        names.append(f"{name}={function.__module__}.{function.__qualname__}")
    return fingerprint(names, _source_digest())


@cache
def _source_digest() -> str:
    digest = hashlib.sha256()
    for pattern in _METHOD_CODE:
        for path in sorted(_PACKAGE.glob(pattern)):
            digest.update(path.read_bytes())
    return digest.hexdigest()
