"""The tokenizer of a CTranslate2 folder, from the files that were copied into it."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import regex
import sentencepiece
import tokenizers

from .._errors import RareError
from .alphabet import UNK
from .families import CONTROL_TOKEN
from .model_files import TOKENIZERS, holds_any, read_settings, reading
from .subword_engine import SubwordTokenizer, Tokens

_T5 = "google-t5/t5-small"
_T5_TOKENS = 32000
_T5_DIGEST = "c7a941962bfe1bd2cec73c6ea8b822bb331b128e2f5c12ab716630bc7eab98a2"
"""SHA-256 of the first tokens of the vocabulary that all sizes of T5 and Flan-T5 share."""
_CLEANED_UP = regex.compile(r" (?=[.?!,]|n't|'(?:m|s|ve|re))| (') ")
"""The spaces that transformers removes under `clean_up_tokenization_spaces`."""


class FolderTokenizer(SubwordTokenizer):
    def __init__(self, name: str, folder: Path) -> None:
        source_tokens = _read_vocabulary(name, folder, "source")
        self.source_vocabulary = frozenset(source_tokens)
        self._target_vocabulary = frozenset(_read_vocabulary(name, folder, "target"))
        digest = hashlib.sha256("\n".join(source_tokens[:_T5_TOKENS]).encode()).hexdigest()
        self.is_original_t5 = digest == _T5_DIGEST
        self.is_marian = (folder / "source.spm").is_file()
        self.settings = read_settings(folder / "tokenizer_config.json")

        if self.is_marian:
            source, target = folder / "source.spm", folder / "target.spm"
        elif holds_any(folder, TOKENIZERS):
            source = target = next(folder / f for f in TOKENIZERS if (folder / f).is_file())
        else:
            has_no_more = all(map(CONTROL_TOKEN.fullmatch, source_tokens[_T5_TOKENS:]))
            source = target = _borrowed(name, is_t5=self.is_original_t5 and has_no_more)
        self._source = _Splitter(source)
        self._target = self._source if target == source else _Splitter(target)
        self._cleans_up = not self._target.is_bpe and self.settings.get(
            "clean_up_tokenization_spaces", self.is_original_t5
        )
        known = sum(token in self.source_vocabulary for token in self._source.tokens)
        if len(self._source.tokens) < len(source_tokens) / 20:  # the start of one still parses
            raise RareError(f"{source}: is cut off or damaged; copy it again")
        if known < min(len(self._source.tokens), len(source_tokens)) / 2:
            raise RareError(f"{source}: is another model's tokenizer; copy this model's own")

    def encode_source(self, text: str) -> Tokens:
        return [t if t in self.source_vocabulary else UNK for t in self._source.split(text)]

    def encode_target(self, text: str) -> Tokens:
        return [t if t in self._target_vocabulary else UNK for t in self._target.split(text)]

    def decode(self, tokens: Tokens) -> str:
        text = self._target.join(tokens) if tokens else ""
        return str(_CLEANED_UP.sub(r"\1", text)) if self._cleans_up else text


class _Splitter:
    """A tokenizer.json or a sentencepiece model."""

    split: Callable[[str], Tokens]
    join: Callable[[Tokens], str]

    def __init__(self, path: Path) -> None:
        with reading(path):
            if path.suffix == ".json":
                self._open_json(tokenizers.Tokenizer.from_file(str(path)))
            else:
                self._open_sentencepiece(sentencepiece.SentencePieceProcessor(str(path)))

    def _open_json(self, library: tokenizers.Tokenizer) -> None:
        library.no_truncation()
        library.no_padding()
        self.tokens = list(library.get_vocab())
        self.is_bpe = isinstance(library.model, tokenizers.models.BPE)
        self.split = lambda text: library.encode(text, add_special_tokens=False).tokens
        self.join = library.decoder.decode

    def _open_sentencepiece(self, library: sentencepiece.SentencePieceProcessor) -> None:
        self.tokens = library.id_to_piece(list(range(len(library))))
        self.is_bpe = False
        self.split = lambda text: library.encode(text, out_type=str)
        # Marian's vocabulary has tokens that only its source model knows, which keep their mark.
        self.join = lambda tokens: library.decode_pieces(tokens).replace("▁", " ").strip()


def _borrowed(name: str, is_t5: bool) -> Path:
    """The converter copies no tokenizer unless asked, but T5's is public."""
    if is_t5:
        with suppress(RareError):
            from . import hub

            return hub.cached_or_downloaded(_T5, "tokenizer.json")
    raise RareError(
        f"{name}: has no tokenizer; copy the original model's tokenizer_config.json into it, "
        "with its tokenizer.json, spiece.model, sentencepiece.bpe.model, or source.spm and "
        "target.spm (the converter's --copy_files does so)"
    )


def _read_vocabulary(name: str, folder: Path, side: str) -> list[str]:
    for stem in ("shared", side):
        for path in (folder / f"{stem}_vocabulary{suffix}" for suffix in (".json", ".txt")):
            if path.is_file():
                with reading(path):
                    text = path.read_text(encoding="utf-8")
                    tokens = json.loads(text) if path.suffix == ".json" else text.split("\n")
                    return list(map(str, tokens))
    if holds_any(folder, ["vocabulary.json", "vocabulary.txt"]):
        raise RareError(f"{name}: is not a sequence-to-sequence model of text; give a translator")
    raise RareError(f"{name}: has no shared_vocabulary.json; convert or copy the model again")
