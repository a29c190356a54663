"""The tokenizer of a CTranslate2 folder, from the files that lie in it or beside it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

import regex

from .._errors import RareError
from . import argos
from .families import CONTROL_TOKEN, EOS
from .model_files import (
    BPE_CODES,
    TOKENIZERS,
    first_file,
    holds_any,
    only_file,
    read_settings,
    reading,
)
from .splitters import JsonSplitter, MosesBpeSplitter, SentencePieceSplitter, Splitter
from .subword_engine import SubwordTokenizer
from .subwords import Tokens, belong_together, fit_to_vocabulary

_T5 = "google-t5/t5-small"
_T5_TOKENS = 32000
_T5_DIGEST = "c7a941962bfe1bd2cec73c6ea8b822bb331b128e2f5c12ab716630bc7eab98a2"
"""This is the SHA-256 of the first tokens of the vocabulary that all T5 and Flan-T5 share."""
_LEFT_BY_RECIPES = (
    "spm.128k.model",
    "mbart50.ft.*/sentence.bpe.model",
    "wmt16.en-de.joined-dict.transformer/bpecodes",
)
"""The recipes of CTranslate2's guide to fairseq leave these files beside the converted folder."""
_CLEANED_UP = regex.compile(r" (?=[.?!,]|n't|'(?:m|s|ve|re))| (') ")
"""This matches the spaces that transformers removes under `clean_up_tokenization_spaces`."""
_MIN_SHARE_OF_VOCABULARY = 1 / 20
"""A tokenizer with fewer pieces than this share is cut off. The start of its file still parses."""


class FolderTokenizer(SubwordTokenizer):
    """Its attributes tell the engine which family the model is of."""

    def __init__(self, name: str, folder: Path, source_lang: str, target_lang: str) -> None:
        self.settings = read_settings(folder / "tokenizer_config.json")
        self.argos_package = argos.find_package(folder)
        self.is_marian = (folder / "source.spm").is_file()

        source_tokens = _read_vocabulary(name, folder, "source")
        stored_target_tokens = source_tokens
        if not holds_any(folder, _vocabulary_files("shared")):
            stored_target_tokens = _read_vocabulary(name, folder, "target")
        target_tokens = self._true_target_tokens(name, folder, stored_target_tokens)
        self.source_vocabulary = frozenset(source_tokens)
        self._target_vocabulary = self.source_vocabulary
        if target_tokens is not source_tokens:
            self._target_vocabulary = frozenset(target_tokens)
        self._true_names: dict[str, str] = {}
        if target_tokens != stored_target_tokens:
            self._true_names = dict(zip(stored_target_tokens, target_tokens, strict=False))
        self._stored_names = {true: stored for stored, true in self._true_names.items()}
        digest = hashlib.sha256("\n".join(source_tokens[:_T5_TOKENS]).encode()).hexdigest()
        self.is_original_t5 = digest == _T5_DIGEST

        if self.is_marian:
            self.files = [folder / "source.spm", folder / "target.spm"]
        else:
            self.files = [self._find_file(name, folder, source_tokens)]
        self._source = self._open(self.files[0], source_lang, self.source_vocabulary)
        self._target = self._source
        if self.is_marian or isinstance(self._source, MosesBpeSplitter):
            self._target = self._open(self.files[-1], target_lang, self._target_vocabulary)
        self._check_files(name)
        asks_to_clean_up = self.settings.get("clean_up_tokenization_spaces", self.is_original_t5)
        self._cleans_up = asks_to_clean_up and self._target.may_clean_up

    def encode_source(self, text: str) -> Tokens:
        pieces = self._source.split(text)
        return fit_to_vocabulary(pieces, self.source_vocabulary, self._source.mark)

    def encode_target(self, text: str) -> Tokens:
        pieces = self._target.split(text)
        return fit_to_vocabulary(pieces, self._target_vocabulary, self._target.mark)

    def decode(self, tokens: Tokens) -> str:
        if not tokens:
            return ""
        text = self._target.join(tokens)
        if self._cleans_up:
            return str(_CLEANED_UP.sub(r"\1", text))
        return text

    def from_stored(self, tokens: Tokens) -> Tokens:
        """Give target tokens their true names, in place of those that the folder stores."""
        return [self._true_names.get(token, token) for token in tokens]

    def to_stored(self, tokens: Tokens) -> Tokens:
        """Give target tokens the names under which CTranslate2 knows them."""
        return [self._stored_names.get(token, token) for token in tokens]

    def _true_target_tokens(self, name: str, folder: Path, stored: Tokens) -> Tokens:
        """Undo a fault of `ct2-transformers-converter`.

        Of a Marian model with two vocabularies it stores the source's for both sides. The weights
        are right, so the original's target_vocab.json tells what each stored token stands for.
        """
        if not self.is_marian or not holds_any(folder, _vocabulary_files("shared")):
            return stored
        ids = read_settings(folder / "target_vocab.json")
        if not ids:
            if self.settings.get("separate_vocabs"):
                raise _lacks_target_vocabulary(name)
            return stored
        tokens = sorted(ids, key=ids.__getitem__)[: len(stored)]
        # The search ends at the stored </s>, whatever we call that token afterwards.
        if (stored.index(EOS), len(stored)) != (ids.get(EOS), len(tokens)):
            raise RareError(
                f"{name}: its target_vocab.json does not fit the converted model; "
                "convert the original with ct2-opus-mt-converter, or run it with transformers"
            )
        return tokens

    def _find_file(self, name: str, folder: Path, source_tokens: Tokens) -> Path:
        if self.argos_package is not None:
            names = [argos.SENTENCEPIECE_MODEL, argos.BPE_CODES]
            if found := first_file(self.argos_package, names):
                return found
            raise RareError(f"{name}: has no {' or '.join(names)}; download the package again")

        if found := first_file(folder, [*TOKENIZERS, *BPE_CODES]) or only_file(folder, "*.model"):
            return found
        for pattern in _LEFT_BY_RECIPES:
            for path in sorted(folder.absolute().parent.glob(pattern)):
                if _fits(path, self.source_vocabulary):
                    return path
        has_no_more = all(CONTROL_TOKEN.fullmatch(token) for token in source_tokens[_T5_TOKENS:])
        if self.is_original_t5 and has_no_more:
            # The converter copies no tokenizer unless asked, but T5's is public.
            with suppress(RareError):
                from . import hub

                return hub.cached_or_downloaded(_T5, "tokenizer.json")
        raise RareError(
            f"{name}: has no tokenizer; copy the original model's tokenizer_config.json into it, "
            "with its tokenizer.json, its sentencepiece .model, its bpecodes, or its source.spm "
            "and target.spm (the converter's --copy_files does so)"
        )

    def _open(self, path: Path, lang: str, vocabulary: Collection[str]) -> Splitter:
        is_argos = self.argos_package is not None
        if path.name in BPE_CODES or (is_argos and path.name == argos.BPE_CODES):
            return MosesBpeSplitter(path, lang, vocabulary, normalises=is_argos)
        if path.suffix == ".json":
            return JsonSplitter(path)
        return SentencePieceSplitter(path)

    def _check_files(self, name: str) -> None:
        if isinstance(self._source, MosesBpeSplitter):
            return
        if len(self._source.pieces) < len(self.source_vocabulary) * _MIN_SHARE_OF_VOCABULARY:
            raise RareError(f"{self.files[0]}: is cut off or damaged; copy it again")
        if not belong_together(self._source.pieces, self.source_vocabulary):
            raise RareError(f"{self.files[0]}: is another model's tokenizer; copy this model's own")
        if self.is_marian and not belong_together(self._target.pieces, self._target_vocabulary):
            raise _lacks_target_vocabulary(name)


def _lacks_target_vocabulary(name: str) -> RareError:
    return RareError(
        f"{name}: its vocabulary is not that of its target.spm, as happens when a model with two "
        "vocabularies is converted; copy the original's target_vocab.json into it"
    )


def _fits(path: Path, vocabulary: Collection[str]) -> bool:
    """Tell whether a file outside the model's folder is its tokenizer, and not a neighbour's."""
    if path.name in BPE_CODES:
        dictionary = path.with_name("dict.en.txt")
        if not dictionary.is_file():
            return False
        with reading(dictionary):
            lines = dictionary.read_text(encoding="utf-8").splitlines()
        return all(line.rpartition(" ")[0] in vocabulary for line in lines)
    return belong_together(SentencePieceSplitter(path).pieces, vocabulary)


def _vocabulary_files(side: str) -> list[str]:
    return [f"{side}_vocabulary.json", f"{side}_vocabulary.txt"]


def _read_vocabulary(name: str, folder: Path, side: str) -> Tokens:
    """Read the tokens of the "source" or the "target", in the order of their ids."""
    path = first_file(folder, [*_vocabulary_files("shared"), *_vocabulary_files(side)])
    if path is None:
        if holds_any(folder, ["vocabulary.json", "vocabulary.txt"]):
            raise RareError(
                f"{name}: is not a sequence-to-sequence model of text; give a translator"
            )
        raise RareError(f"{name}: has no shared_vocabulary.json; convert or copy the model again")
    with reading(path):
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".json":
            return [str(token) for token in json.loads(text)]
        return text.removesuffix("\n").split("\n")
