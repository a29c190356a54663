"""A fairseq plugin that translates the words a model does not know.

The names in `__all__` are the whole Python API. Everything else is private.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

from ._errors import RareError

if TYPE_CHECKING:
    from ._api import Translation, Translator, from_function, from_pretrained

__version__ = "0.2.0"
__all__ = ["RareError", "Translation", "Translator", "from_function", "from_pretrained"]


def __getattr__(name: str) -> Any:
    """Load the API on first use, so that importing the package does not import torch."""
    if name in __all__:
        return getattr(importlib.import_module("._api", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
