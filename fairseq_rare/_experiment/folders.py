"""The data folders of an experiment."""

from __future__ import annotations

import io
import shutil
from collections.abc import Callable, Sequence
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
from .commands import Commands, Marker
from .systems import ALL_WORDS, BPE, FEWER_WORDS, WORDS

_NO_LIMIT = (-1, -1)


@dataclass(frozen=True)
class Corpus:
    langs: tuple[str, str]
    prefixes: Sequence[str]
    """Of the training text, the validation text, and each test set."""
    sizes: tuple[int, int]
    flags: Sequence[str]
    """More for `prepare`, such as the monolingual text."""


class Folders:
    """All hold the same pairs. Each starts as a copy of the first, so none aligns them again."""

    def __init__(self, corpus: Corpus, work: Path, commands: Commands, workers: int) -> None:
        self._corpus = corpus
        self._work = work
        self._commands = commands
        self._workers = workers
        self.words = self._prepare(WORDS, corpus)

    def get(self, name: str) -> Folder:
        corpus, words = self._corpus, self.words
        if name == WORDS:
            return words
        if not (self._work / name).exists():
            partial = shutil.copytree(words.path, self._work / "partial", dirs_exist_ok=True)
            Path(partial).rename(self._work / name)
        flags = [*_without_dictionaries(corpus.flags), "--skip-bi-lm"]
        if name == ALL_WORDS:
            return self._prepare(name, replace(corpus, sizes=_NO_LIMIT, flags=flags))
        if name == FEWER_WORDS:
            size = len(words.dictionaries[1]) + len(SPECIALS) - len(words.load("blanks", Words))
            sizes = (corpus.sizes[0], max(size, len(SPECIALS) + 1))
            flags = [*corpus.flags, "--skip-bi-lm"]
            return self._prepare(name, replace(corpus, sizes=sizes, flags=flags))
        flags += ["--bpe", "sentencepiece"]
        return self._prepare(name, Corpus(corpus.langs, self._segmented(name), _NO_LIMIT, flags))

    def _prepare(self, name: str, corpus: Corpus) -> Folder:
        (source, target), (train, valid, *tests) = corpus.langs, corpus.prefixes
        arguments: list[object] = ["prepare", "-s", source, "-t", target, "--trainpref", train]
        arguments += ["--validpref", valid, "--testpref", ",".join(tests)]
        arguments += ["--nwordssrc", corpus.sizes[0], "--nwordstgt", corpus.sizes[1]]
        arguments += ["--destdir", self._work / name, "--workers", self._workers, *corpus.flags]
        files = [find_text(prefix, lang) for prefix in corpus.prefixes for lang in corpus.langs]
        files += [Path(flag.rpartition("=")[2]) for flag in corpus.flags]
        contents = [sha256_of(file) for file in files if file and file.is_file()]
        inputs = [__version__, *corpus.langs, *corpus.sizes, *corpus.flags, *contents]
        marker = Marker(self._work / f"{name}.done", inputs)
        if not (marker.current and (self._work / name).exists()):
            self._commands.run("fairseq_rare", arguments, self._work / f"{name}.log")
            marker.write()
        return Folder.open(self._work / name)

    def _segmented(self, name: str) -> list[str]:
        """The prefixes of the text in the pieces that `name` asks for."""
        corpus, given = self._corpus, name.removeprefix(BPE)
        prefixes = [f"{self._work / name}-text/{k}" for k in range(len(corpus.prefixes))]
        sides = zip((SOURCE, TARGET), corpus.langs, self.words.dictionaries, strict=True)
        for side, lang, entries in sides:
            size = int(given) if given else len(entries) + len(SPECIALS)
            files = [find_text(prefix, lang) for prefix in corpus.prefixes]
            inputs = [__version__, size, *corpus.flags, *(sha256_of(f) for f in files if f)]
            marker = Marker(Path(f"{self._work / name}-text/done.{lang}"), inputs)
            if not marker.current:
                cut = _learn_bpe(self.words.text("train", side), size, lang)
                for file, prefix in zip(files, prefixes, strict=True):
                    lines = (" ".join(map(cut, words)) for words in read_sentences(file))
                    write_lines(Path(f"{prefix}.{lang}"), lines)
                marker.write()
        return prefixes


def _without_dictionaries(flags: Sequence[str]) -> list[str]:
    parts = (
        part for flag in flags for part in (flag.split("=", 1) if flag[:2] == "--" else [flag])
    )
    kept = []
    for part in parts:
        if part in ("--srcdict", "--tgtdict"):
            next(parts, None)
        else:
            kept.append(part)
    return kept


def _learn_bpe(text: Text, size: int, lang: str) -> Callable[[str], str]:
    """Returns what cuts a word. A script with many characters gets them and size/4 merges."""
    from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

    characters = len({character for word in text.words for character in word})
    model = io.BytesIO()
    try:
        SentencePieceTrainer.train(
            sentence_iterator=(" ".join(words) for words in text),
            model_writer=model,
            model_type="bpe",
            vocab_size=max(size - 1, characters + size // 4 + 4),  # it lacks fairseq's <pad>
            hard_vocab_limit=False,
            character_coverage=1.0,
            normalization_rule_name="identity",  # or its output would not match the references
            minloglevel=2,
        )
    except RuntimeError as error:
        raise RareError(f"sentencepiece cannot learn {size} symbols for {lang}: {error}") from None
    processor = SentencePieceProcessor(model_proto=model.getvalue())
    return cache(lambda word: " ".join(processor.encode(word, out_type=str)))
