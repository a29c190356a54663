"""Open a prepared data folder, or a shard of one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from ..._errors import RareError, UsageError
from ..._terms.files import read_glossary
from ..._terms.glossary import Glossary
from ..._text.kinds import is_reserved
from ..._text.style import Style
from ..formats.language_model import KenLm
from ..methods.registry import METHODS
from ..methods.training.bitext import Changes
from ..resources.corpus import Array, Bitext, Ragged, Text, Words
from ..resources.lexicon import Lexicon
from ..resources.merging import merge_resources
from ..resources.resources import Neighbours, Pool, Resources, Side
from ..resources.vectors import Vectors
from .dictionary import Entries, read_dictionary, vocabulary_fingerprint
from .manifest import (
    MANIFEST,
    SHARD_FILE,
    Manifest,
    Shard,
    checksum_of,
    damaged,
    read_manifest,
    read_shard,
)
from .method_code import code_fingerprint
from .values import VALUE, load_value

T = TypeVar("T")

RARE = "rare"
COMMITTING = ".rare-commit"
"""A finished result has this name while it is being moved into place."""
MODEL = "model"
"""A step that makes a language model gives the file this name."""
SOURCE, TARGET = "source", "target"
DEFAULT_THRESHOLD = 30
"""For a subword model, a word is rare if the training text has it fewer times than this."""


def dictionary_name(lang: str) -> str:
    return f"dict.{lang}.txt"


def changes_step(method: str) -> str:
    return f"changes.{method}"


class Folder:
    """A prepared folder. Each file is checked against the manifest when it is first opened.

    A shard has all the text and resources of the folder that holds it. It differs only in its
    `training_rows`.
    """

    def __init__(self, path: Path, manifest: Manifest, shard: Shard | None = None) -> None:
        self.path = path
        self.manifest = manifest
        self.shard = shard
        self.home = path.resolve().parent if shard else path
        """This folder's `rare/` has the manifest and the resources."""
        self.langs = (manifest.source.lang, manifest.target.lang)
        self.companions: Sequence[Folder] = ()
        """These folders were prepared apart, and are named in the same data path."""
        self._checked: set[Path] = set()

    @classmethod
    def open(cls, path: Path) -> Folder:
        if (path / RARE / SHARD_FILE).exists():
            return cls._open_shard(path)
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

    @classmethod
    def _open_shard(cls, path: Path) -> Folder:
        shard = read_shard(path / RARE / SHARD_FILE)
        home = path.resolve().parent
        if (home / RARE / MANIFEST).exists() or (home / COMMITTING).exists():
            manifest = cls.open(home).manifest
            if manifest.shards == shard.count:
                return cls(path, manifest, shard)
        raise RareError(
            f"{path}: is a shard, and has left the folder that holds its text and resources; "
            "copy or move the whole --destdir of `fairseq-rare prepare`"
        )

    def shares_resources_with(self, other: Folder) -> bool:
        return self.home.samefile(other.home)

    def wrote(self, file: Path) -> bool:
        """Tell whether `prepare` wrote a file that lies directly in this folder."""
        name = f"{self.shard.name}/{file.name}" if self.shard else file.name
        return name in self.manifest.own_files

    def training_rows(self, pairs: int) -> Array | None:
        """Return a shard's rows of a training text of so many pairs. None stands for all rows."""
        if self.shard is None:
            return None
        return self.shard.rows(pairs)

    def count_pairs(self, split: str) -> int:
        """Count a split's pairs. Of the training text, a shard counts only its own."""
        pairs = len(self.text(split, SOURCE))
        if self.shard and split == "train":
            return len(self.shard.rows(pairs))
        return pairs

    @cached_property
    def dictionaries(self) -> list[Entries]:
        """These are the source dictionary and the target dictionary."""
        found = []
        for lang, expected in zip(self.langs, self.manifest.vocabularies, strict=True):
            path = self.path / dictionary_name(lang)
            entries = read_dictionary(path)
            if vocabulary_fingerprint(entries) != expected:
                raise RareError(
                    f"{path}: is not the vocabulary that {RARE}/ was made for; restore it, or run "
                    "`fairseq-rare prepare` again with --srcdict and --tgtdict"
                )
            found.append(entries)
        return found

    def has(self, step: str) -> bool:
        return step in self.manifest.steps

    def file(self, step: str, name: str) -> Path:
        """Return the path of a step's file, once it is known to be whole."""
        if not self.has(step):
            raise RareError(
                f"{self.home}: was prepared with --skip-bi-lm; prepare it again without that"
            )
        path = self.home / RARE / step / name
        if path not in self._checked:
            if not path.is_file() or checksum_of(path) != self.manifest.steps[step].files.get(name):
                raise damaged(path)
            self._checked.add(path)
        return path

    def load(self, step: str, kind: type[T]) -> T:
        """Load the result of a step, which is of the type `kind`."""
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
        """Return what `method` makes of the training text, if today's code has stored that."""
        step = changes_step(method)
        if not self.has(step):
            return None
        changes = self.load(step, Changes)
        if code_fingerprint(METHODS[method]) not in changes.made_by:
            return None
        return changes

    def glossary(self, paths: Path | Sequence[Path]) -> Glossary:
        """Read a user's glossary for this folder's languages."""
        lexicon = self.load("lexicon", Lexicon)
        words = (lexicon.forward.words, lexicon.backward.words)
        return read_glossary(paths, *self.langs, words)

    def known(self, side: str, threshold: int | None = None) -> frozenset[str]:
        """Return the model's vocabulary.

        For a subword model, it is the words that were seen `threshold` times or more.
        """
        if self.manifest.subwords is None:
            entries = self.dictionaries[(SOURCE, TARGET).index(side)]
            words = [symbol for symbol, _ in entries]
        else:
            if threshold is None:
                threshold = DEFAULT_THRESHOLD
            text = self.text("train", side)
            words = text.words.take(np.flatnonzero(text.counts >= threshold))
        return frozenset(word for word in words if not is_reserved(word))

    def check_threshold(self, threshold: int | None) -> None:
        """Refuse a --rare-threshold that could have no effect."""
        if threshold is not None and not self.manifest.subwords:
            raise UsageError(
                f"--rare-threshold is for subword models, and in {self.path} a word is rare if it "
                "is outside the vocabulary; leave it out, or prepare with --thresholdsrc"
            )

    def resources(self, threshold: int | None = None) -> Resources:
        """Return the resources to translate with, which include those of the `companions`."""
        own = self.own_resources(threshold)
        if not self.companions:
            return own
        return merge_resources(own, [other.own_resources(threshold) for other in self.companions])

    def own_resources(self, threshold: int | None = None) -> Resources:
        """Return the resources that were learnt from this folder's training text."""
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
