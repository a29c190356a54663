"""Load checkpoints under their own task, as `fairseq-interactive` would."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fairseq import tasks
from fairseq.data.encoders.moses_tokenizer import MosesTokenizer, MosesTokenizerConfig

from .._engines.model_files import fingerprint_of, reading
from .._engines.subwords import BPE_MARK, moses_escapes, moses_splits_hyphens
from .._errors import RareError, UsageError
from .._languages.codes import language_of
from .checkpoint import read_checkpoint, stored_settings
from .fastbpe import FastBPE
from .patches import mend_mbart_task
from .public_engine import PublicEngine
from .public_flags import MBART, OPTIONS, FlagFinder
from .steps import as_flags, parse_flags, quiet, ready_model

_CORPUS_TAGS = 3
"""NLLB's branch of fairseq ends the dictionary with this many tags that only training uses."""
_LENGTH_OPTIONS = {"min_len", "max_len_a", "max_len_b"}
"""A user who gives one of these gets fairseq's length cap in place of ours."""
_MAX_SHARE_MARKED = 1 / 20
"""A dictionary in which a larger share of the tokens have a subword's mark is one of subwords."""


def load_checkpoints(
    paths: Sequence[Path],
    source_lang: str,
    target_lang: str,
    beam: int,
    data: Path | None,
    options: Mapping[str, Any],
) -> PublicEngine:
    """Load one checkpoint, or an ensemble of several.

    `data` is a folder to search for the dictionaries and the tokenizer, before the first
    checkpoint's own. `options` are flags of `fairseq-interactive`.
    """
    name = str(paths[0])
    if refused := sorted(set(options) - OPTIONS):
        raise UsageError(f"{name}: cannot be run with the option {refused[0]}; leave it out")
    folders = [paths[0].parent]
    if data is not None:
        if not data.is_dir():
            raise RareError(f"{data}: no such folder")
        folders.insert(0, data)

    with quiet():
        state = read_checkpoint(paths[0])
        stored = stored_settings(state)
        flags = FlagFinder(name, folders, stored, options).flags(source_lang, target_lang)
        cfg = parse_flags(flags["data"], as_flags({**flags, "data": None, "beam": beam}))
        with reading(flags["data"]):
            task = tasks.setup_task(cfg.task)
        if flags["task"] == MBART:
            mend_mbart_task(task)
        if stored.get("add_data_source_prefix_tags"):
            _add_corpus_tags(task, state)
        bpe = _bpe(name, task, cfg, flags, options)
        tokenizer = task.build_tokenizer(cfg.tokenizer)
        if not (tokenizer or "tokenizer" in options or flags["bpe"] == "sentencepiece"):
            tokenizer = _moses_for(task, source_lang, target_lang)
        models = [_model(paths[0], state, task, cfg)]
        # Only one checkpoint is held in memory at a time.
        del state
        for path in paths[1:]:
            models.append(_model(path, read_checkpoint(path), task, cfg))
        generator = task.build_generator(models, cfg.generation)

    files = [*paths, *flags["data"].glob("dict.*.txt")]
    for value in flags.values():
        if isinstance(value, Path) and value.is_file():
            files.append(value)
    engine = PublicEngine(
        task,
        models,
        generator,
        tokenizer,
        bpe,
        fingerprint=fingerprint_of(files, source_lang, target_lang, beam, sorted(flags.items())),
        cap_by_source=_LENGTH_OPTIONS.isdisjoint(options),
    )
    engine.batch_size = cfg.dataset.batch_size
    if cfg.dataset.max_tokens:
        engine.batch_tokens = cfg.dataset.max_tokens * beam
    return engine


def _model(path: Path, state: dict[str, Any], task: Any, cfg: Any) -> Any:
    """Build a checkpoint's model, once it is clear that the dictionaries are its own."""
    dictionaries = {"encoder": task.source_dictionary, "decoder": task.target_dictionary}
    for side, dictionary in dictionaries.items():
        weights = state["model"].get(f"{side}.embed_tokens.weight")
        if weights is not None and len(weights) != len(dictionary):
            raise RareError(
                f"{path}: its {side} has {len(weights)} symbols, but the dictionary with its "
                f"language tags has {len(dictionary)}; give the model's own with --data"
            )
    return ready_model(path, state, task, cfg)


def _add_corpus_tags(task: Any, state: dict[str, Any]) -> None:
    """Pad the dictionaries to the size of NLLB's embeddings."""
    size = len(state["model"]["decoder.embed_tokens.weight"])
    for dictionary in (task.source_dictionary, task.target_dictionary):
        for number in range(min(_CORPUS_TAGS, size - len(dictionary))):
            dictionary.add_symbol(f"madeupword_corpus{number}")


def _bpe(name: str, task: Any, cfg: Any, flags: dict[str, Any], options: Mapping[str, Any]) -> Any:
    """Build what cuts words into subwords, or return None for a model of whole words."""
    if flags["bpe"] == "fastbpe":
        return FastBPE(flags["bpe_codes"])
    if flags["bpe"]:
        with reading(flags.get("bpe_codes") or flags["sentencepiece_model"]):
            try:
                return task.build_bpe(cfg.bpe)
            except SystemExit:  # This is how subword-nmt refuses a line.
                raise ValueError("a line is not two tokens") from None
    symbols = task.source_dictionary.symbols
    marked = sum(symbol.startswith("▁") or symbol.endswith(BPE_MARK) for symbol in symbols)
    if marked > len(symbols) * _MAX_SHARE_MARKED and "bpe" not in options:
        raise RareError(
            f"{name}: reads subwords, but has no bpecodes or sentencepiece model beside it; "
            "copy it into the checkpoint's folder, or give the folder that holds it with --data"
        )
    return None


def _moses_for(task: Any, source_lang: str, target_lang: str) -> MosesTokenizer:
    """Set up Moses as the dictionary shows that it was, since checkpoints seldom say."""
    dictionary = task.source_dictionary
    return MosesTokenizer(
        MosesTokenizerConfig(
            source_lang=language_of(source_lang),
            target_lang=language_of(target_lang),
            moses_no_dash_splits=not moses_splits_hyphens(dictionary),
            moses_no_escape=not moses_escapes(dictionary),
        )
    )
