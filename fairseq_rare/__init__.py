"""A fairseq plugin that translates the words a model does not know.

The Python API is the names in `__all__`, and those of `fairseq_rare.methods`. The rest is private.
"""

from __future__ import annotations

import importlib
import os
import sys
from typing import TYPE_CHECKING, Any

from ._errors import RareError

if TYPE_CHECKING:
    from ._api.checking import check
    from ._api.translator import Translator, from_function, from_pretrained
    from ._checks.faults import Fault
    from ._pipeline.translation import Translation

__version__ = "0.3.0"
__all__ = [
    "Fault",
    "RareError",
    "Translation",
    "Translator",
    "check",
    "from_function",
    "from_pretrained",
]

_HOMES = {
    "Fault": "._checks.faults",
    "Translation": "._pipeline.translation",
    "Translator": "._api.translator",
    "check": "._api.checking",
    "from_function": "._api.translator",
    "from_pretrained": "._api.translator",
}


class _PackagePath(list[str]):
    """Registers our task and models when fairseq is given this folder as `--user-dir`.

    fairseq imports them by itself only if the package is new to it. Otherwise it just asks whether
    the folder is `in` the package's path. To import them here and now would import torch.
    """

    def __contains__(self, folder: object) -> bool:
        if not (
            isinstance(folder, str) and os.path.realpath(folder) in map(os.path.realpath, self)
        ):
            return False
        if "fairseq" in sys.modules:
            for module in (".tasks.rare_translation", ".models.rare_lstm"):
                importlib.import_module(module, __name__)
        return True


__path__ = _PackagePath(__path__)


def __getattr__(name: str) -> Any:
    """Load the API on first use, so that importing the package does not import torch."""
    if name in _HOMES:
        globals()[name] = getattr(importlib.import_module(_HOMES[name], __name__), name)
        return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
