"""From tokenised text to a data folder."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from ..._errors import RareError
from ..folder.dictionary import (
    build_dictionary,
    dictionary_text,
    read_dictionary,
    vocabulary_fingerprint,
)
from ..folder.folder import SOURCE, TARGET, Folder, changes_step, dictionary_name
from ..folder.manifest import Manifest, sha256_of
from ..folder.staging import Staging, staging
from ..methods.training.bitext import Changes, Tally
from ..resources.corpus import Text
from ..resources.style import style_of
from ..subwords import scheme_of
from .reading import TextReader, split_files
from .resources import REPLACED_AHEAD, ResourceBuilder
from .settings import Settings, SideSettings
from .steps import Runner

Binarize = Callable[[Text, Path, Path], Iterable[Path]]
"""Write a text, by a dictionary file, as fairseq's stock task reads it under a prefix."""


def prepare(settings: Settings, binarize: Binarize) -> list[Tally]:
    """Returns what becomes of the training text's rare words."""
    prefixes = _prefixes(settings)
    inputs = _fingerprint_inputs(settings, prefixes)
    with staging(settings.destdir) as stage:
        runner = Runner(stage, settings.workers)
        manifest = _store_text(settings, prefixes, inputs, stage, runner)
        folder = Folder(stage.path, manifest)
        ResourceBuilder(settings, folder).run(
            runner, [split for split in prefixes if folder.has(f"{split}.{TARGET}")]
        )
        manifest.own_files.extend(_write_stock_files(folder, prefixes, stage, binarize))
        tallies = [folder.load(changes_step(m), Changes).tally(m) for m in REPLACED_AHEAD]
        stage.commit(manifest)
    return tallies


def _prefixes(settings: Settings) -> dict[str, str]:
    """By the split's name. Further ones are numbered as fairseq does: valid, valid1, …"""
    prefixes = {"train": settings.trainpref}
    for name, given in (("valid", settings.validprefs), ("test", settings.testprefs)):
        prefixes |= {f"{name}{k or ''}": prefix for k, prefix in enumerate(given)}
    return prefixes


def _fingerprint_inputs(settings: Settings, prefixes: dict[str, str]) -> dict[str, str]:
    files: dict[str, object] = dict(vars(settings), destdir=None)
    for name, side in ((SOURCE, settings.source), (TARGET, settings.target)):
        files |= {f"{name}.{role}": value for role, value in vars(side).items()}
    for split, prefix in prefixes.items():
        found = split_files(settings, prefix, needs_target=not split.startswith("test"))
        files[f"{split}.{SOURCE}"], files[f"{split}.{TARGET}"] = found
    inputs = {}
    for role, path in files.items():
        if isinstance(path, Path):
            if path.exists() and not path.is_file():
                raise RareError(f"{path}: is not a file; it is read twice, so save it as one")
            inputs[role] = sha256_of(path)
    return inputs


def _store_text(
    settings: Settings,
    prefixes: dict[str, str],
    inputs: dict[str, str],
    stage: Staging,
    runner: Runner,
) -> Manifest:
    reader = TextReader(settings)
    train = reader.training_split()
    assert train.target is not None
    sides = ((settings.source, train.source), (settings.target, train.target))
    vocabularies = [_stage_dictionary(side, text, settings, stage) for side, text in sides]
    for name, prefix in prefixes.items():
        split = train if name == "train" else reader.split(prefix, name.startswith("valid"))
        for part, value in ((SOURCE, split.source), (TARGET, split.target), ("links", split.links)):
            if value is not None:
                runner.store(f"{name}.{part}", value)
    recorded = {
        "nwordssrc": settings.source.nwords,
        "nwordstgt": settings.target.nwords,
        **{
            name: getattr(settings, name)
            for name in ("max_words", "lm_order", "skip_bi_lm", "seed")
        },
    }
    source, target = (style_of(text, side.lang) for side, text in sides)
    return Manifest(source, target, settings.subwords, vocabularies, recorded, inputs, stage.steps)


def _stage_dictionary(side: SideSettings, text: Text, settings: Settings, stage: Staging) -> str:
    if side.dictionary:
        entries = read_dictionary(side.dictionary)
    else:
        entries = build_dictionary(text, side.nwords)
    scheme = scheme_of([symbol for symbol, _ in entries])
    origin = side.dictionary or f"{settings.trainpref}.{side.lang}"
    if scheme and scheme != settings.subwords:
        raise RareError(f"{origin}: holds subword pieces; add --bpe {scheme}")
    if scheme and not any(" " in spelling for spelling in text.spellings):
        raise RareError(
            f"{settings.trainpref}.{side.lang}: is not cut into the pieces of {origin}; give the "
            "segmented text, or add --sentencepiece-model or --bpe-codes"
        )
    name = dictionary_name(side.lang)
    fingerprint = vocabulary_fingerprint(entries)
    existing = stage.destination / name
    if stage.is_foreign(name) and vocabulary_fingerprint(read_dictionary(existing)) != fingerprint:
        raise RareError(
            f"{existing}: holds another vocabulary, which a model may need; pass it as --srcdict "
            "or --tgtdict, or choose another --destdir"
        )
    (stage.path / name).write_bytes(dictionary_text(entries).encode("utf-8"))
    return fingerprint


def _write_stock_files(
    folder: Folder, splits: Iterable[str], stage: Staging, binarize: Binarize
) -> list[str]:
    """The names of the files to move in: all that would not replace one of the user's own."""
    names = []
    for side, lang in zip((SOURCE, TARGET), folder.langs, strict=True):
        dictionary = stage.path / dictionary_name(lang)
        names.append(dictionary.name)
        for split in splits:
            stem = f"{split}.{'-'.join(folder.langs)}.{lang}"
            if folder.has(f"{split}.{side}") and not stage.is_foreign(f"{stem}.idx"):
                written = binarize(folder.text(split, side), dictionary, stage.path / stem)
                names += [path.name for path in written]
    return sorted(name for name in names if not stage.is_foreign(name))
