"""The methods that `--rare-method` can name: our own, and those that a researcher registers."""

from __future__ import annotations

import importlib
import inspect
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from ..._errors import RareError, UsageError
from .base import Method
from .baselines import PosUnk, Unk
from .paper import BiLm, BiSim, Simple
from .zero import Zero

MethodClass = TypeVar("MethodClass", bound=type[Method])

BUILT_IN_METHODS: tuple[type[Method], ...] = (Unk, PosUnk, Simple, BiLm, BiSim, Zero)
METHODS: dict[str, type[Method]] = {method.name: method for method in BUILT_IN_METHODS}
DEFAULT_METHOD = Zero.name

_VALID_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
"""A method's name becomes a flag's value, an item of a comma list and a part of file names."""


def register_method(name: str) -> Callable[[MethodClass], MethodClass]:
    """Return a class decorator that makes a method available as `--rare-method NAME`."""
    if not isinstance(name, str) or not _VALID_NAME.fullmatch(name):
        raise UsageError(
            f"{name!r} cannot name a method; write @register_method('my-name'), with letters, "
            "digits, - and _"
        )

    def register(method: MethodClass) -> MethodClass:
        if name in METHODS:
            raise UsageError(f"there is a method {name!r} already; register yours by another name")
        if not issubclass(method, Method) or inspect.isabstract(method):
            raise UsageError(
                f"{method.__name__} is no method yet; derive it from PaperMethod and define `score`"
            )
        method.name = name
        # `prepare` never sees this class, so its training text is replaced when training starts.
        method.stored = False
        METHODS[name] = method
        return method

    return register


def method_named(name: str) -> type[Method]:
    """Return the method of this name, or refuse the name with a list of the choices."""
    if name not in METHODS:
        raise UsageError(
            f"there is no method {name!r}; choose from {', '.join(METHODS)}, or give the "
            "--user-dir that registers it"
        )
    return METHODS[name]


def import_user_dir(path: Path) -> None:
    """Import a researcher's package as fairseq's `--user-dir` does, which registers its methods."""
    folder = path.resolve()
    if not (folder / "__init__.py").is_file():
        raise RareError(f"{path}: has no __init__.py; give --user-dir the folder of your package")
    sys.path.insert(0, str(folder.parent))
    try:
        package = importlib.import_module(folder.name)
    finally:
        sys.path.remove(str(folder.parent))
    imported_from = [Path(entry).resolve() for entry in getattr(package, "__path__", [])]
    if folder not in imported_from:
        raise RareError(f"{path}: Python has another module of that name; rename the folder")
