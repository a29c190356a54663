"""Open a prepared data folder."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from ..._errors import RareError
from ..._terms.files import read_glossary
from ..._terms.glossary import Glossary
from ..._text.kinds import is_reserved
from ..._text.style import Style
from ..formats.language_model import KenLm
from ..methods.training.bitext import Changes
from ..resources.corpus import Bitext, Ragged, Text, Words
from ..resources.lexicon import Lexicon
from ..resources.resources import Neighbours, Pool, Resources, Side
from ..resources.vectors import Vectors
from .dictionary import read_dictionary, vocabulary_fingerprint
from .manifest import MANIFEST, Manifest, checksum_of, damaged, read_manifest
from .values import load_value

T = TypeVar("T")

RARE = "rare"
COMMITTING = ".rare-commit"
"""A finished result that is being moved into place."""
VALUE = "value"
MODEL = "model"
SOURCE, TARGET = "source", "target"
DEFAULT_THRESHOLD = 30
"""For a subword model, a word is rare if the training text has it fewer times than this."""


def dictionary_name(lang: str) -> str:
    return f"dict.{lang}.txt"


def changes_step(method: str) -> str:
    return f"changes.{method}"


class Folder:
    """Each file is checked against the manifest when it is first opened."""

    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.path = path
        self.manifest = manifest
        self.langs = (manifest.source.lang, manifest.target.lang)
        self._checked: set[Path] = set()

    @classmethod
    def open(cls, path: Path) -> Folder:
        if (path / COMMITTING).exists():
            raise RareError(
                f"{path}: `fairseq-rare prepare` stopped while moving its result into place; "
                "run it again"
            )
        if not path.is_dir():
            raise RareError(f"{path}: no such folder; give the --destdir of `fairseq-rare prepare`")
        if not (path / RARE).is_dir():
            raise RareError(
                f"{path}: has no {RARE}/ folder; run `fairseq-rare prepare --destdir {path}`, with "
                "--srcdict and --tgtdict if a model already uses its dictionaries"
            )
        return cls(path, read_manifest(path / RARE / MANIFEST))

    @cached_property
    def dictionaries(self) -> list[list[tuple[str, int]]]:
        found = []
        for lang, expected in zip(self.langs, self.manifest.vocabularies, strict=True):
            path = self.path / dictionary_name(lang)
            found.append(read_dictionary(path))
            if vocabulary_fingerprint(found[-1]) != expected:
                raise RareError(
                    f"{path}: is not the vocabulary that {RARE}/ was made for; restore it, or run "
                    "`fairseq-rare prepare` again with --srcdict and --tgtdict"
                )
        return found

    def has(self, step: str) -> bool:
        return step in self.manifest.steps

    def file(self, step: str, name: str) -> Path:
        if not self.has(step):
            raise RareError(
                f"{self.path}: was prepared with --skip-bi-lm; prepare it again without that"
            )
        path = self.path / RARE / step / name
        if path not in self._checked:
            if not path.is_file() or checksum_of(path) != self.manifest.steps[step].files.get(name):
                raise damaged(path)
            self._checked.add(path)
        return path

    def load(self, step: str, kind: type[T]) -> T:
        stored = self.manifest.steps[step].files if self.has(step) else ()
        return load_value(VALUE, kind, partial(self.file, step), stored)

    def text(self, split: str, side: str) -> Text:
        if not self.has(f"{split}.{side}"):
            raise RareError(
                f"{self.path}: {RARE}/ has no {side} text for the split {split!r}; run "
                "`fairseq-rare prepare` again with its --validpref or --testpref"
            )
        return self.load(f"{split}.{side}", Text)

    def bitext(self, split: str) -> Bitext:
        source, target = self.text(split, SOURCE), self.text(split, TARGET)
        return Bitext(source, target, self.load(f"{split}.links", Ragged))

    def changes(self, method: str) -> Changes | None:
        """What `method` makes of the training text, if `prepare` has stored that."""
        step = changes_step(method)
        return self.load(step, Changes) if self.has(step) else None

    def glossary(self, path: Path | Sequence[Path]) -> Glossary:
        """A user's, for this folder's languages."""
        lexicon = self.load("lexicon", Lexicon)
        words = (lexicon.forward.words, lexicon.backward.words)
        return read_glossary(path, *self.langs, words)

    def known(self, side: str, threshold: int | None = None) -> frozenset[str]:
        """The model's vocabulary; for a subword model, the words seen `threshold` times or more."""
        if self.manifest.subwords is None:
            words = [symbol for symbol, _ in self.dictionaries[side == TARGET]]
        else:
            text = self.text("train", side)
            least = DEFAULT_THRESHOLD if threshold is None else threshold
            words = text.words.take(np.flatnonzero(text.counts >= least))
        return frozenset(word for word in words if not is_reserved(word))

    def resources(self, threshold: int | None = None) -> Resources:
        return Resources(
            self._side(SOURCE, self.manifest.source, threshold),
            self._side(TARGET, self.manifest.target, threshold),
            self.load("lexicon", Lexicon),
            self.load("neighbours", Neighbours),
            self.load("pool", Pool),
            self.load("blanks", Words),
        )

    def _side(self, side: str, style: Style, threshold: int | None) -> Side:
        return Side(
            style,
            self.known(side, threshold),
            self.manifest.subwords,
            self.load(f"vectors.{side}", Vectors),
            KenLm(partial(self.file, f"lm.{side}.forward", MODEL)),
            KenLm(partial(self.file, f"lm.{side}.backward", MODEL)),
        )
