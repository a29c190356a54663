"""The systems that an experiment can name."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from .._errors import UsageError
from .._rare.methods.parts import PARTS

WORDS, FEWER_WORDS, ALL_WORDS, BPE = "words", "fewer-words", "all-words", "bpe"
"""The data folders. `FEWER_WORDS` leaves room for the blanks, so `zero` has no more symbols."""
PHRASE_BASED = "phrase-based"


@dataclass(frozen=True)
class Model:
    name: str
    folder: str
    flags: tuple[str, ...]
    start: Model | None = None
    """Whose weights it starts from. That model's updates count towards its budget."""
    share: float = 1.0
    """Of the budget of updates."""


@dataclass(frozen=True)
class Recipe:
    name: str
    model: Model | None
    """None is the phrase-based system."""
    flags: tuple[str, ...] = ()
    """For translating. Each says whether it restores, so that no default decides a comparison."""


def _model(method: str) -> Model:
    return Model(method, FEWER_WORDS if method == "zero" else WORDS, ("--rare-method", method))


_RESTORE = "--restore-rare"
UNRESTORED = "--no-restore-rare"
_WRAPPED = (_RESTORE, "--rare-method", "zero")
_LARGE = Model("large", ALL_WORDS, ("--rare-method", "unk"))
_TRANSFORMER = (
    "--arch transformer --encoder-layers 2 --decoder-layers 2 --encoder-embed-dim 128 "
    "--encoder-ffn-embed-dim 256 --encoder-attention-heads 4 --decoder-attention-heads 4 "
    "--encoder-normalize-before --decoder-normalize-before --share-decoder-input-output-embed"
)
_FIXED = [
    Recipe("unk", _model("unk"), (UNRESTORED,)),
    Recipe("unk+lookup", _model("unk"), (_RESTORE,)),
    Recipe("unk+zero", _model("unk"), _WRAPPED),
    Recipe("large", _LARGE, (UNRESTORED,)),
    Recipe("large+lookup", _LARGE, (_RESTORE,)),
    Recipe("no-rep", _model("bi-sim"), (UNRESTORED, "--rare-keep-source")),
    Recipe("bi-sim-unrestored", _model("bi-sim"), (UNRESTORED,)),
    Recipe("bi-sim+lookup", _model("bi-sim"), (_RESTORE, "--rare-lookup")),
    Recipe(PHRASE_BASED, None),
    *(Recipe(m, _model(m), (_RESTORE,)) for m in ("posunk", "simple", "bi-lm", "bi-sim", "zero")),
]
PAPER = (
    "unk,unk+lookup,posunk,no-rep,simple,bi-lm,bi-sim,bi-sim+lookup,bi-sim+warm,phrase-based,"
    "bpe,zero"
)
NAMES = (
    f"{', '.join(recipe.name for recipe in _FIXED)}; "
    "METHOD+warm (half of the updates as unk, then half as METHOD); "
    "bpe, or bpeN for N symbols a side; bpe+guided; bpe+zero (wrapped) and zero-on-bpe (trained); "
    "transformer or transformerN, on BPE, and transformer+zero; "
    "zero-no-PART (trained without it) and zero-off-PART (translating without it)"
)


def recipe(name: str) -> Recipe:
    fixed = {known.name: known for known in _FIXED}
    if name in fixed:
        return fixed[name]
    if match := re.fullmatch(r"(unk|posunk|simple|bi-lm|bi-sim|zero)\+warm", name):
        start = replace(_model("unk"), name="unk-half", share=0.5)
        model = Model(name, WORDS, ("--rare-method", match[1]), start, share=0.5)
        return Recipe(name, model, (_RESTORE,))
    if match := re.fullmatch(r"(bpe|transformer)([0-9]{0,6})(\+zero)?", name):
        network = () if match[1] == BPE else _TRANSFORMER.split()
        model = Model(match[1] + match[2], BPE + match[2], ("--rare-method", "unk", *network))
        return Recipe(name, model, _WRAPPED if match[3] else (UNRESTORED,))
    if match := re.fullmatch(r"(bpe[0-9]{0,6})\+guided", name):
        # With no word rare, guidance is all that is left of `zero`.
        model = Model(name, match[1], ("--rare-method", "zero", "--rare-threshold", "0"))
        return Recipe(name, model, (UNRESTORED, "--rare-keep-source"))
    if match := re.fullmatch(r"zero-on-(bpe[0-9]{0,6})", name):
        return Recipe(name, Model(name, match[1], ("--rare-method", "zero")), (_RESTORE,))
    if match := re.fullmatch(rf"zero-(no|off)-({'|'.join(PARTS)})", name):
        without = ("--rare-without", match[2])
        if match[1] == "off":
            return Recipe(name, _model("zero"), (_RESTORE, *without))
        folder = WORDS if match[2] == "blanks" else FEWER_WORDS
        return Recipe(name, Model(name, folder, ("--rare-method", "zero", *without)), (_RESTORE,))
    raise UsageError(f"there is no system {name!r}; choose from {NAMES}")
