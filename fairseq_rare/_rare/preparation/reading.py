"""Read a file of tokenised text into arrays on disk, a block of lines at a time."""

from __future__ import annotations

import io
import itertools
import logging
from collections.abc import Callable, Iterator
from pathlib import Path

from ..._errors import RareError
from ..._files.lines import open_bytes, read_lines, read_sentences
from ..._languages.tokenizing import SpacingCheck, segmenting_advice
from ..folder.values import VALUE, save_rows, save_value
from ..resources.corpus import BLOCK_ROWS, Ragged, TextBuilder
from ..resources.style import SAMPLE_SENTENCES, looks_untokenised
from ..subwords import SENTENCEPIECE, group, is_segmented
from .settings import Settings

logger = logging.getLogger(__name__)

Segmenter = Callable[[str], list[str]]


def read_text(settings: Settings, path: Path, lang: str, folder: Path, mono: bool = False) -> None:
    """Store the file in `folder`, as a `Text`.

    Monolingual text may be in whole words even when the splits are in subword pieces.
    """
    sentences = _words_and_spellings(settings, path, mono)
    start = list(itertools.islice(sentences, SAMPLE_SENTENCES))
    _check_tokenisation([words for words, _ in start], settings, path, lang)
    builder = TextBuilder()

    def blocks() -> Iterator[Ragged]:
        for number, (words, spellings) in enumerate(itertools.chain(start, sentences), 1):
            builder.add(words, spellings)
            if number % BLOCK_ROWS == 0:
                yield builder.take_sentences()
        yield builder.take_sentences()

    save_rows(folder / f"{VALUE}.sentences", blocks())
    text = builder.build()
    save_value(folder / f"{VALUE}.words", text.words)
    save_value(folder / f"{VALUE}.spellings", text.spellings)


def _check_tokenisation(start: list[list[str]], settings: Settings, path: Path, lang: str) -> None:
    spacing = SpacingCheck()
    for words in start:
        spacing.add(words)
    # A subword model may well have been trained on text that was never cut into words.
    if spacing.lacks_spaces() and settings.subwords is None:
        raise RareError(f"{path}: {segmenting_advice(lang)}")
    if looks_untokenised(start):
        logger.warning("%s looks untokenised; see `fairseq-rare tokenize`", path)


def _words_and_spellings(
    settings: Settings, path: Path, mono: bool
) -> Iterator[tuple[list[str], list[str]]]:
    """Yield each line's whole words and, for a subword model, the pieces of each."""
    scheme = settings.subwords
    if scheme is None:
        for tokens in read_sentences(path):
            yield tokens, []
        return
    segment = _load_segmenter(settings)
    for tokens in read_sentences(path):
        if segment and not is_segmented(tokens, scheme):
            tokens = segment(" ".join(tokens))
        if mono and not is_segmented(tokens, scheme):
            yield tokens, tokens
            continue
        words, spans = group(tokens, scheme)
        yield words, [" ".join(tokens[span.start : span.stop]) for span in spans]


def _load_segmenter(settings: Settings) -> Segmenter | None:
    path = settings.subword_model
    if path is None:
        return None
    try:
        if settings.subwords == SENTENCEPIECE:
            return _load_sentencepiece(path)
        return _load_bpe_codes(path)
    except (RuntimeError, ValueError, SystemExit):
        raise RareError(f"{path}: is not a {settings.subwords} model; check --bpe") from None


def _load_sentencepiece(path: Path) -> Segmenter:
    from sentencepiece import SentencePieceProcessor

    with open_bytes(path) as stream:
        model = SentencePieceProcessor(model_proto=stream.read())
    model.encode("")  # An empty file loads, and fails only here.
    return lambda line: list(model.encode(line, out_type=str))


def _load_bpe_codes(path: Path) -> Segmenter:
    from subword_nmt.apply_bpe import BPE

    codes = BPE(io.StringIO("".join(line + "\n" for line in read_lines(path))))
    return lambda line: list(codes.process_line(line).split())
