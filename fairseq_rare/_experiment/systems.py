"""The systems that an experiment can name, and how each is trained and used."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from .._errors import UsageError
from .._rare.methods.parts import PARTS
from .._rare.methods.registry import BUILT_IN_METHODS, METHODS

# These are the names of the prepared folders that models are trained on.
WORDS = "words"
FEWER_WORDS = "fewer-words"
"""This target vocabulary leaves room for the blanks, so that `zero` has no more symbols."""
ALL_WORDS = "all-words"
BPE = "bpe"
"""The number of symbols may follow this name."""

PHRASE_BASED = "phrase-based"


@dataclass(frozen=True)
class Training:
    """How one model is trained. Several systems may use the same model."""

    name: str
    folder: str
    method: str
    more_flags: tuple[str, ...] = ()
    start: Training | None = None
    """The model starts from this one's weights, whose updates count towards its budget."""
    share: float = 1.0
    """The model gets this share of the budget of updates."""

    @property
    def flags(self) -> tuple[str, ...]:
        return ("--rare-method", self.method, *self.more_flags)

    @property
    def has_own_method(self) -> bool:
        """The method comes from the researcher's --user-dir."""
        return METHODS[self.method] not in BUILT_IN_METHODS


@dataclass(frozen=True)
class Recipe:
    """A system is a model, and a way to translate with it."""

    name: str
    training: Training | None
    """The phrase-based system has none."""
    flags: tuple[str, ...] = ()
    """These are for translating. They always say whether to restore, so that no default does."""


def _trained_with(method: str) -> Training:
    folder = FEWER_WORDS if method == "zero" else WORDS
    return Training(method, folder, method)


_RESTORE = "--restore-rare"
_DO_NOT_RESTORE = "--no-restore-rare"
_WRAP_WITH_ZERO = (_RESTORE, "--rare-method", "zero")
_LARGE = Training("large", ALL_WORDS, "unk")
_TRANSFORMER = (
    "--arch transformer --encoder-layers 2 --decoder-layers 2 --encoder-embed-dim 128 "
    "--encoder-ffn-embed-dim 256 --encoder-attention-heads 4 --decoder-attention-heads 4 "
    "--encoder-normalize-before --decoder-normalize-before --share-decoder-input-output-embed"
)
_NAMED_RECIPES = [
    Recipe("unk", _trained_with("unk"), (_DO_NOT_RESTORE,)),
    Recipe("unk+lookup", _trained_with("unk"), (_RESTORE,)),
    Recipe("unk+zero", _trained_with("unk"), _WRAP_WITH_ZERO),
    Recipe("large", _LARGE, (_DO_NOT_RESTORE,)),
    Recipe("large+lookup", _LARGE, (_RESTORE,)),
    Recipe("posunk", _trained_with("posunk"), (_RESTORE,)),
    Recipe("no-rep", _trained_with("bi-sim"), (_DO_NOT_RESTORE, "--rare-keep-source")),
    Recipe("simple", _trained_with("simple"), (_RESTORE,)),
    Recipe("bi-lm", _trained_with("bi-lm"), (_RESTORE,)),
    Recipe("bi-sim", _trained_with("bi-sim"), (_RESTORE,)),
    Recipe("bi-sim-unrestored", _trained_with("bi-sim"), (_DO_NOT_RESTORE,)),
    Recipe("bi-sim+lookup", _trained_with("bi-sim"), (_RESTORE, "--rare-lookup")),
    Recipe(PHRASE_BASED, None),
    Recipe("zero", _trained_with("zero"), (_RESTORE,)),
]
DEFAULT_SYSTEMS = (
    "unk,unk+lookup,posunk,no-rep,simple,bi-lm,bi-sim,bi-sim+lookup,bi-sim+warm,phrase-based,"
    "bpe,zero"
)
SYSTEM_NAMES = (
    f"{', '.join(recipe.name for recipe in _NAMED_RECIPES)}; "
    "a method that your --user-dir registers; "
    "METHOD+warm (half of the updates as unk, then half as METHOD); "
    "bpe, or bpeN for N symbols a side; bpe+guided; bpe+zero (wrapped) and zero-on-bpe (trained); "
    "transformer or transformerN, on BPE, and transformer+zero; "
    "zero-no-PART (trained without it) and zero-off-PART (translating without it)"
)


def recipe(name: str) -> Recipe:
    """Return the recipe of a system that --systems names."""
    ours = _named_recipe(name) or _warm_recipe(name) or _subword_recipe(name) or _ablation(name)
    is_own_method = name in METHODS and _trained_with(name).has_own_method
    if ours and is_own_method:
        raise UsageError(f"{name!r} names a system already; register your method by another name")
    if is_own_method:
        return Recipe(name, _trained_with(name), (_RESTORE,))
    if ours is None:
        raise UsageError(f"there is no system {name!r}; choose from {SYSTEM_NAMES}")
    return ours


def _named_recipe(name: str) -> Recipe | None:
    for known in _NAMED_RECIPES:
        if known.name == name:
            return known
    return None


def _warm_recipe(name: str) -> Recipe | None:
    method, _, suffix = name.partition("+")
    if suffix != "warm" or method not in METHODS:
        return None
    first_half = replace(_trained_with("unk"), name="unk-half", share=0.5)
    return Recipe(name, Training(name, WORDS, method, start=first_half, share=0.5), (_RESTORE,))


def _subword_recipe(name: str) -> Recipe | None:
    if match := re.fullmatch(r"(bpe|transformer)([0-9]{0,6})(\+zero)?", name):
        network, size, wrapped = match.groups()
        network_flags = tuple(_TRANSFORMER.split()) if network == "transformer" else ()
        training = Training(network + size, BPE + size, "unk", network_flags)
        return Recipe(name, training, _WRAP_WITH_ZERO if wrapped else (_DO_NOT_RESTORE,))
    if match := re.fullmatch(r"(bpe[0-9]{0,6})\+guided", name):
        # With no word rare, guidance is all that is left of `zero`.
        training = Training(name, match[1], "zero", ("--rare-threshold", "0"))
        return Recipe(name, training, (_DO_NOT_RESTORE, "--rare-keep-source"))
    if match := re.fullmatch(r"zero-on-(bpe[0-9]{0,6})", name):
        return Recipe(name, Training(name, match[1], "zero"), (_RESTORE,))
    return None


def _ablation(name: str) -> Recipe | None:
    match = re.fullmatch(r"zero-(no|off)-(.+)", name)
    if match is None or match[2] not in PARTS:
        return None
    kind, part = match.groups()
    without = ("--rare-without", part)
    if kind == "off":
        return Recipe(name, _trained_with("zero"), (_RESTORE, *without))
    folder = WORDS if part == "blanks" else FEWER_WORDS
    return Recipe(name, Training(name, folder, "zero", without), (_RESTORE,))
