"""Read the splits and the monolingual text into arrays."""

from __future__ import annotations

import io
import itertools
import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..._errors import RareError
from ..._files.lines import find_text, open_bytes, read_lines, read_sentences, unequal_lengths
from ..formats.links import read_links
from ..resources.corpus import Array, Ragged, Text, TextBuilder, Words, offsets_of, stacked
from ..resources.style import looks_untokenised
from ..subwords import SENTENCEPIECE, group, is_segmented
from .settings import Settings

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Split:
    source: Text
    target: Text | None
    """A test set may come without references."""
    links: Ragged | None = None
    """The user's own."""


class TextReader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._segment = _segmenter(settings)

    def text(self, path: Path, mono: bool = False) -> Text:
        """Monolingual text may be in whole words even when the splits are not."""
        scheme = self._settings.subwords
        builder = TextBuilder()
        for tokens in read_sentences(path):
            if scheme is None:
                builder.add(tokens)
                continue
            if self._segment and not is_segmented(tokens, scheme):
                tokens = self._segment(" ".join(tokens))
            words, spans = group(
                tokens, None if mono and not is_segmented(tokens, scheme) else scheme
            )
            builder.add(words, [" ".join(tokens[span.start : span.stop]) for span in spans])
        text = builder.build()
        if looks_untokenised(list(itertools.islice(text, 2000))):
            logger.warning("%s looks untokenised; see `fairseq-rare tokenize`", path)
        return text

    def split(self, prefix: str, needs_target: bool) -> Split:
        source, target = split_files(self._settings, prefix, needs_target)
        split = Split(self.text(source), self.text(target) if target else None)
        if not len(split.source):
            raise RareError(f"{source}: is empty; give a file with one sentence on each line")
        if split.target is not None and len(split.source) != len(split.target):
            raise unequal_lengths(source, len(split.source), target, len(split.target))
        return split

    def training_split(self) -> Split:
        """Without the pairs that are too long or have an empty side, which are counted."""
        settings = self._settings
        whole = self.split(settings.trainpref, needs_target=True)
        source, target = whole.source, whole.target
        assert target is not None
        links = read_links(settings.alignments, source, target) if settings.alignments else None
        lengths = np.stack([source.sentences.lengths, target.sentences.lengths])
        empty = lengths.min(axis=0) == 0
        long = (lengths.max(axis=0) > settings.max_words) & ~empty
        keep = ~(empty | long)
        logger.info(
            "training pairs: %d kept, %d dropped for having over %d words, %d for an empty side",
            *(keep.sum(), long.sum(), settings.max_words, empty.sum()),
        )
        if not keep.any():
            raise RareError(
                f"{settings.trainpref}: no pair has 1 to {settings.max_words} words on each side; "
                "put one sentence on each line, or raise --max-words"
            )
        kept_links = None if links is None else _select(links, keep)
        return Split(_select_text(source, keep), _select_text(target, keep), kept_links)


def split_files(settings: Settings, prefix: str, needs_target: bool) -> tuple[Path, Path | None]:
    source, target = (find_text(prefix, side.lang) for side in (settings.source, settings.target))
    if source is None or (target is None and needs_target):
        lang = (settings.source if source is None else settings.target).lang
        raise RareError(f"{prefix}.{lang}: no such file; give the prefix without `.{lang}`")
    return source, target


def _segmenter(settings: Settings) -> Callable[[str], list[str]] | None:
    path = settings.subword_model
    if path is None:
        return None
    try:
        if settings.subwords == SENTENCEPIECE:
            from sentencepiece import SentencePieceProcessor

            with open_bytes(path) as stream:
                model = SentencePieceProcessor(model_proto=stream.read())
            model.encode("")
            return lambda line: list(model.encode(line, out_type=str))
        from subword_nmt.apply_bpe import BPE

        codes = BPE(io.StringIO("".join(line + "\n" for line in read_lines(path))))
        return lambda line: list(codes.process_line(line).split())
    except (RuntimeError, ValueError, SystemExit):
        raise RareError(f"{path}: is not a {settings.subwords} model; check --bpe") from None


def _select(rows: Ragged, keep: Array) -> Ragged:
    """As `rows.take`, in a byte for each value where that needs sixteen."""
    return Ragged(rows.values[np.repeat(keep, rows.lengths)], offsets_of(rows.lengths[keep]))


def _select_text(text: Text, keep: Array) -> Text:
    rows = _select(text.sentences, keep)
    used = np.bincount(rows.values, minlength=len(text.words)) > 0
    renumbered = (np.cumsum(used) - 1).astype(np.int32)[rows.values]
    ids = np.flatnonzero(used)
    spellings = Words(text.spellings.take(ids) if text.spellings else ())
    return Text(Words(text.words.take(ids)), Ragged(renumbered, rows.offsets), spellings)


def concatenate(first: Text, second: Text) -> Text:
    index = dict(first.words.index)
    ids = np.array([index.setdefault(word, len(index)) for word in second.words], dtype=np.int32)
    later = Ragged(ids[second.sentences.values], second.sentences.offsets)
    return Text(Words(index), stacked([first.sentences, later]), Words())
