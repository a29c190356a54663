"""The data folders of an experiment."""

from __future__ import annotations

import io
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import __version__
from .._errors import RareError
from .._method.corpus import Text, Words
from .._method.kinds import SPECIALS
from .._storage.atomic import write_lines
from .._storage.folder import SOURCE, TARGET, Folder
from .._storage.lines import find_text
from .._storage.manifest import sha256_of
from .commands import Commands, Marker
from .systems import BPE, FEWER_WORDS, WORDS


@dataclass(frozen=True)
class Corpus:
    langs: tuple[str, str]
    prefixes: tuple[str, str, str]
    """Of the training, validation and test text."""
    sizes: tuple[int, int]
    flags: Sequence[str]
    """More for `prepare`, such as the monolingual text."""


def prepare_folders(
    corpus: Corpus, names: set[str], work: Path, commands: Commands, workers: int
) -> dict[str, Folder]:
    def prepare(
        name: str, prefixes: Sequence[object], sizes: Sequence[int], *flags: object
    ) -> Folder:
        arguments = [
            "prepare",
            "-s",
            corpus.langs[0],
            "-t",
            corpus.langs[1],
            "--destdir",
            work / name,
        ]
        for flag, value in zip(_FLAGS, (*prefixes, *sizes, workers), strict=True):
            arguments += [flag, str(value)]
        files = [find_text(str(prefix), lang) for prefix in prefixes for lang in corpus.langs]
        files += [Path(str(flag).rpartition("=")[2]) for flag in flags]
        contents = [sha256_of(file) for file in files if file and file.is_file()]
        marker = Marker(
            work / f"{name}.done", [__version__, *corpus.langs, *sizes, *flags, *contents]
        )
        if not (marker.current and (work / name).exists()):
            commands.run("fairseq_rare", [*arguments, *flags], work / f"{name}.log")
            marker.write()
        return Folder.open(work / name)

    words = prepare(WORDS, corpus.prefixes, corpus.sizes, *corpus.flags)
    folders = {WORDS: words}
    for name in sorted(names - {WORDS}):
        if name == FEWER_WORDS:
            if not (work / name).exists():  # so that `prepare` need not align again
                shutil.copytree(words.path, work / f"{name}.partial", dirs_exist_ok=True)
                (work / f"{name}.partial").rename(work / name)
            size = len(words.dictionaries[1]) + len(SPECIALS) - len(words.load("blanks", Words))
            sizes = (corpus.sizes[0], max(size, len(SPECIALS) + 1))
            folders[name] = prepare(name, corpus.prefixes, sizes, *corpus.flags, "--skip-bi-lm")
            continue
        given = name.removeprefix(BPE)
        prefixes = [work / f"{name}-text" / split for split in ("train", "valid", "test")]
        for side, lang, entries in zip(
            (SOURCE, TARGET), corpus.langs, words.dictionaries, strict=True
        ):
            size = int(given) if given else len(entries) + len(SPECIALS)
            _segment([words.text(p.name, side) for p in prefixes], size, prefixes, lang)
        flags = ("--bpe", "sentencepiece", "--skip-bi-lm", "--max-words", "1000")
        folders[name] = prepare(name, prefixes, (-1, -1), *flags)
    return folders


_FLAGS = ("--trainpref", "--validpref", "--testpref", "--nwordssrc", "--nwordstgt", "--workers")


def _segment(texts: list[Text], size: int, prefixes: list[Path], lang: str) -> None:
    """Learn BPE on the first text. A script with many characters gets them and size/4 merges."""
    from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

    characters = len({character for word in texts[0].words for character in word})
    model = io.BytesIO()
    try:
        SentencePieceTrainer.train(
            sentence_iterator=(" ".join(words) for words in texts[0]),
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
    for text, prefix in zip(texts, prefixes, strict=True):
        pieces = (processor.encode(" ".join(words), out_type=str) for words in text)
        write_lines(Path(f"{prefix}.{lang}"), map(" ".join, pieces))
