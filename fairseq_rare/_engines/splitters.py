"""The three kinds of tokenizer file that come with a CTranslate2 model."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection
from pathlib import Path

import sentencepiece
import tokenizers

from .._languages.codes import language_of
from .model_files import reading
from .subwords import BPE_MARK, Tokens, join_bpe, moses_escapes, moses_splits_hyphens, open_bpe


class Splitter(ABC):
    """Cuts one language's text into subwords, and puts them together again."""

    pieces: Collection[str] = ()
    """These are all the subwords that it can make. The list is empty if its file has none."""
    mark = ""
    """This ends each subword that does not end its word."""
    may_clean_up = True
    """Whether transformers would apply `clean_up_tokenization_spaces` to what it decodes."""

    @abstractmethod
    def split(self, text: str) -> Tokens: ...

    @abstractmethod
    def join(self, tokens: Tokens) -> str: ...


class JsonSplitter(Splitter):
    """A tokenizer.json of Hugging Face's."""

    def __init__(self, path: Path) -> None:
        with reading(path):
            self._library = tokenizers.Tokenizer.from_file(str(path))
        self._library.no_truncation()
        self._library.no_padding()
        self.pieces = list(self._library.get_vocab())
        self.may_clean_up = not isinstance(self._library.model, tokenizers.models.BPE)

    def split(self, text: str) -> Tokens:
        return list(self._library.encode(text, add_special_tokens=False).tokens)

    def join(self, tokens: Tokens) -> str:
        return str(self._library.decoder.decode(tokens))


class SentencePieceSplitter(Splitter):
    """A sentencepiece model."""

    def __init__(self, path: Path) -> None:
        with reading(path):
            self._library = sentencepiece.SentencePieceProcessor(str(path))
            self.pieces = self._library.id_to_piece(list(range(len(self._library))))

    def split(self, text: str) -> Tokens:
        return list(self._library.encode(text, out_type=str))

    def join(self, tokens: Tokens) -> str:
        # Marian's vocabulary has tokens that only its source model knows, which keep their mark.
        return str(self._library.decode_pieces(tokens)).replace("▁", " ").strip()


class MosesBpeSplitter(Splitter):
    """Moses' tokeniser for one language, followed by the codes of subword-nmt or fastBPE."""

    mark = BPE_MARK

    def __init__(
        self, codes: Path, lang: str, vocabulary: Collection[str], normalises: bool
    ) -> None:
        """`normalises` says whether the model learnt from text with normalised punctuation."""
        import sacremoses

        language = language_of(lang)
        with reading(codes):
            self._bpe = open_bpe(codes)
        self._normaliser = sacremoses.MosesPunctNormalizer(language) if normalises else None
        self._tokenizer = sacremoses.MosesTokenizer(language)
        self._detokenizer = sacremoses.MosesDetokenizer(language)
        self._splits_hyphens = moses_splits_hyphens(vocabulary)
        self._escapes = moses_escapes(vocabulary)

    def split(self, text: str) -> Tokens:
        if self._normaliser is not None:
            text = self._normaliser.normalize(text)
        words = self._tokenizer.tokenize(
            text, aggressive_dash_splits=self._splits_hyphens, escape=self._escapes
        )
        return list(self._bpe.segment_tokens(words))

    def join(self, tokens: Tokens) -> str:
        return str(self._detokenizer.detokenize(join_bpe(" ".join(tokens)).split()))
