"""What a researcher needs to write a method of their own; docs/own-method.md has an example.

fairseq takes only one `--user-dir`. So that it can be the researcher's, importing this module under
fairseq also registers our task and our models.
"""

from __future__ import annotations

import importlib
import sys

from ._rare.methods.paper import BiLm, BiSim, Neighbour, PaperMethod, Simple, Spot
from ._rare.methods.registry import register_method

__all__ = ["BiLm", "BiSim", "Neighbour", "PaperMethod", "Simple", "Spot", "register_method"]

# Without fairseq there is nothing to register with, and importing it would load torch.
if "fairseq" in sys.modules:
    importlib.import_module("fairseq_rare.tasks.rare_translation")
    importlib.import_module("fairseq_rare.models.rare_lstm")
