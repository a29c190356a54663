"""The prepared folders of an experiment: one for each vocabulary that its systems need."""

from __future__ import annotations

import io
import shutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from .. import __version__
from .._errors import RareError
from .._files.atomic import write_lines
from .._files.lines import find_text, read_sentences
from .._rare.folder.folder import SOURCE, TARGET, Folder
from .._rare.folder.manifest import sha256_of
from .._rare.resources.corpus import Text, Words
from .._text.kinds import SPECIALS
from .commands import CommandRunner, Marker
from .systems import ALL_WORDS, BPE, FEWER_WORDS, WORDS

_EVERY_WORD = (-1, -1)
_SIZE_FLAGS = ("--nwordssrc", "--nwordstgt")
_VOCABULARY_FLAGS = ("--srcdict", "--tgtdict", "--thresholdsrc", "--thresholdtgt", *_SIZE_FLAGS)


@dataclass(frozen=True)
class Corpus:
    """The text of an experiment, and how `prepare` is to treat it."""

    langs: tuple[str, str]
    prefixes: Sequence[str]
    """The training text comes first, then the validation text, and then each test set."""
    sizes: tuple[int | None, int | None]
    """These are the sizes of the two vocabularies. With None, `prepare` chooses."""
    flags: Sequence[str]
    """These are further flags for `prepare`, such as those for monolingual text."""

    def files(self, langs: Sequence[str]) -> list[Path]:
        """Return the files in these languages. A test set need not have a target side."""
        files = []
        for prefix in self.prefixes:
            for lang in langs:
                if file := find_text(prefix, lang):
                    files.append(file)
        return files


class Folders:
    """All hold the same pairs. Each starts as a copy of the first, so none aligns them again."""

    def __init__(self, corpus: Corpus, work: Path, runner: CommandRunner, workers: int) -> None:
        self._corpus = corpus
        self._work = work
        self._runner = runner
        self._workers = workers
        self.words = self._prepare(WORDS, corpus)

    def get(self, name: str) -> Folder:
        """Return the folder of this name, which is prepared first if need be."""
        if name == WORDS:
            return self.words
        if not (self._work / name).exists():
            partial = self._work / "partial"
            shutil.copytree(self.words.path, partial, dirs_exist_ok=True)
            partial.rename(self._work / name)

        corpus = self._corpus
        if name == FEWER_WORDS:
            size = self._size_without_blanks()
            sizes: tuple[int | None, int | None] = (corpus.sizes[0], size)
            if "--joined-dictionary" in corpus.flags:
                sizes = (size, None)  # The one dictionary goes by the source's size.
            flags = [*corpus.flags, "--skip-bi-lm"]
            return self._prepare(name, replace(corpus, sizes=sizes, flags=flags))
        flags = [*_without_vocabulary_limits(corpus.flags), "--skip-bi-lm"]
        if name == ALL_WORDS:
            return self._prepare(name, replace(corpus, sizes=_EVERY_WORD, flags=flags))
        flags += ["--bpe", "sentencepiece"]
        return self._prepare(name, Corpus(corpus.langs, self._segment(name), _EVERY_WORD, flags))

    def _size_without_blanks(self) -> int:
        """Return the size of a target vocabulary that the blanks fill up to that of `words`."""
        _, entries = self.words.dictionaries
        blanks = self.words.load("blanks", Words)
        return len(SPECIALS) + max(len(entries) - len(blanks), 1)

    def _prepare(self, name: str, corpus: Corpus) -> Folder:
        source_lang, target_lang = corpus.langs
        train, valid, *tests = corpus.prefixes
        arguments: list[object] = ["prepare", "-s", source_lang, "-t", target_lang]
        arguments += ["--trainpref", train, "--validpref", valid, "--testpref", ",".join(tests)]
        for flag, size in zip(_SIZE_FLAGS, corpus.sizes, strict=True):
            if size is not None:
                arguments += [flag, size]
        arguments += ["--destdir", self._work / name, "--workers", self._workers, *corpus.flags]

        # Any value of a flag may name a file, whose contents then count among the inputs.
        named_by_flags = [Path(flag.rpartition("=")[2]) for flag in corpus.flags]
        checksums = _checksums([*corpus.files(corpus.langs), *named_by_flags])
        inputs = [__version__, *corpus.langs, *corpus.sizes, *corpus.flags, *checksums]
        marker = Marker(self._work / f"{name}.done", inputs)
        if not (marker.current and (self._work / name).exists()):
            self._runner.run("fairseq_rare", arguments, self._work / f"{name}.log")
            marker.write()
        return Folder.open(self._work / name)

    def _segment(self, name: str) -> list[str]:
        """Cut the corpus into the subwords that `name` asks for, and return the new prefixes."""
        corpus = self._corpus
        home = self._work / f"{name}-text"
        prefixes = [f"{home}/{number}" for number in range(len(corpus.prefixes))]
        given_size = name.removeprefix(BPE)
        sides = zip((SOURCE, TARGET), corpus.langs, self.words.dictionaries, strict=True)
        for side, lang, entries in sides:
            size = int(given_size) if given_size else len(entries) + len(SPECIALS)
            inputs = [__version__, size, *corpus.flags, *_checksums(corpus.files([lang]))]
            marker = Marker(home / f"done.{lang}", inputs)
            if marker.current:
                continue
            cut = _learn_bpe(self.words.text("train", side), size, lang)
            for old_prefix, new_prefix in zip(corpus.prefixes, prefixes, strict=True):
                if file := find_text(old_prefix, lang):
                    lines = (" ".join(map(cut, words)) for words in read_sentences(file))
                    write_lines(Path(f"{new_prefix}.{lang}"), lines)
            marker.write()
        return prefixes


def _checksums(paths: Iterable[Path]) -> list[str]:
    return [sha256_of(path) for path in paths if path.is_file()]


def _without_vocabulary_limits(flags: Sequence[str]) -> list[str]:
    """Leave out the flags that limit a vocabulary, with their values."""
    kept = []
    remaining = iter(flags)
    for flag in remaining:
        if flag in _VOCABULARY_FLAGS:
            next(remaining, None)
        elif flag.partition("=")[0] not in _VOCABULARY_FLAGS:
            kept.append(flag)
    return kept


def _learn_bpe(text: Text, size: int, lang: str) -> Callable[[str], str]:
    """Learn `size` subwords from the text, and return a function that cuts a word into them.

    A script with more characters than that gets them all, and a quarter as many merges.
    """
    from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

    characters = set("".join(text.words))
    asked_size = size - 1  # sentencepiece lacks fairseq's <pad>.
    least_size = len(characters) + size // 4 + len(SPECIALS)
    model = io.BytesIO()
    try:
        SentencePieceTrainer.train(
            sentence_iterator=(" ".join(words) for words in text),
            model_writer=model,
            model_type="bpe",
            vocab_size=max(asked_size, least_size),
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",  # Or the output would not match the references.
            minloglevel=2,
        )
    except RuntimeError as error:
        raise RareError(f"sentencepiece cannot learn {size} symbols for {lang}: {error}") from None
    processor = SentencePieceProcessor(model_proto=model.getvalue())

    @cache
    def cut(word: str) -> str:
        return " ".join(processor.encode(word, out_type=str))

    return cut
