"""Load a checkpoint under our task, as fairseq's commands would."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from fairseq import tasks, utils
from fairseq.data.data_utils import post_process

from .._errors import RareError, UsageError
from .._fairseq.checkpoint import read_checkpoint
from .._fairseq.steps import as_flags, parse_flags, quiet, ready_model
from .._pipeline.result import Result
from .._pipeline.translation import Input
from .._rare.folder.folder import Folder
from .._rare.subwords import group
from .._terms.glossary import Glossary
from ._hypotheses import restored_tokens
from ._reporting import Refusal
from .rare_translation import RareTranslationTask

_TRANSLATOR_OPTIONS = frozenset(
    "restore_rare no_restore_rare rare_method rare_glossary rare_keep_source rare_lookup "
    "rare_full_softmax rare_threshold rare_attention_layer rare_without "
    "beam lenpen unkpen unnormalized min_len max_len_a max_len_b match_source_len temperature "
    "no_repeat_ngram_size sampling sampling_topk sampling_topp diverse_beam_groups "
    "diverse_beam_strength diversity_rate no_beamable_mm retain_dropout retain_dropout_modules "
    "max_source_positions max_target_positions batch_size max_sentences max_tokens cpu fp16 seed "
    "model_overrides user_dir tokenizer bpe remove_bpe post_process nbest".split()
)
"""A translator honours these flags, beside those of its tokenizer and its BPE."""

_WHAT_TO_USE_INSTEAD = {
    "replace_unk": "use restore_rare, which is the default",
    "constraints": "give a glossary, or use fairseq-interactive",
    **dict.fromkeys(["rare_records", "print_alignment"], "use translate_with_records"),
    **dict.fromkeys(
        ["nbest", "lm_path", "lm_weight", "prefix_size", "score_reference"], "use fairseq-generate"
    ),
    **dict.fromkeys(["path", "data", "task"], "name the checkpoint and its folder, in that order"),
}

DEFAULT_BATCH_SIZE = 64


@contextmanager
def _raising_errors() -> Iterator[None]:
    """Raise the cause of a refusal. A refusal ends a command, and here there is none."""
    try:
        yield
    except Refusal as refusal:
        assert isinstance(refusal.__cause__, RareError)
        raise refusal.__cause__ from None


def load(data: str, path: str, flags: Sequence[str]) -> tuple[Any, RareTranslationTask, list[Any]]:
    """Return fairseq's config, the task, and the models ready for inference.

    `data` is a prepared folder, `path` is as for --path, and `flags` are more of fairseq's.
    """
    source, target = Folder.open(Path(data)).langs
    common = ["--task", "rare_translation", "--path", path, "-s", source, "-t", target]
    with _raising_errors(), quiet():
        cfg = parse_flags(data, [*common, *flags])
        try:
            overrides = dict(ast.literal_eval(cfg.common_eval.model_overrides))
        except (ValueError, SyntaxError, TypeError):
            raise UsageError("model_overrides must be a dict of plain values") from None
        task = tasks.setup_task(cfg.task)
        models = []
        for checkpoint in map(Path, utils.split_paths(path)):
            state = read_checkpoint(checkpoint, overrides)
            models.append(ready_model(checkpoint, state, task, cfg))
        return cfg, task, models


class OwnTranslator:
    """Checkpoints and their prepared folder, loaded with the flags of `fairseq-interactive`."""

    def __init__(self, folder: Folder, path: str, options: Mapping[str, Any]) -> None:
        options = _with_defaults(options)
        given = [name for name, value in options.items() if as_flags({name: value})]
        for name in given:
            is_harmless = name == "nbest" and options[name] == 1
            if name in _WHAT_TO_USE_INSTEAD and not is_harmless:
                raise UsageError(f"a translator cannot take {name}; {_WHAT_TO_USE_INSTEAD[name]}")

        cfg, task, models = load(str(folder.path), path, as_flags(options))
        honoured = {*_TRANSLATOR_OPTIONS, *(cfg.tokenizer or ()), *(cfg.bpe or ())}
        for name in given:
            if name not in honoured:
                raise UsageError(f"{name} has no effect on a translator; leave it out")
        if "seed" in given:
            utils.set_torch_seed(cfg.common.seed)

        with _raising_errors():
            generator = task.build_generator(models, cfg.generation)
            is_raw = task.build_tokenizer(cfg.tokenizer) is not None
        bpe = task.build_bpe(cfg.bpe)
        self._task = task
        self._search = task.search(generator, models, is_raw)
        self.restores: bool = self._search.restores
        self.glossary: Glossary | None = task.translating.glossary
        # As under fairseq-interactive, a subword model with neither takes subwords and gives them.
        self._subword_scheme = None if is_raw or bpe else folder.manifest.subwords
        self._post_process = cfg.common_eval.post_process
        self._batch_size = cfg.dataset.batch_size or DEFAULT_BATCH_SIZE
        self._batch_tokens = cfg.dataset.max_tokens

    def translate(self, inputs: Sequence[Input]) -> list[Result]:
        if not self._search.tokenizer:
            self._task.check_input(each.text.split() for each in inputs)
        pipeline = self._task.translating.pipeline(
            self._search, self._batch_size, self._batch_tokens
        )
        if not self._subword_scheme:
            return pipeline.translate(inputs)
        results = pipeline.translate([self._in_whole_words(each) for each in inputs])
        return [self._in_subwords(result) for result in results]

    def _in_whole_words(self, given: Input) -> Input:
        words, _ = group(given.text.split(), self._subword_scheme)
        return replace(given, text=" ".join(words))

    def _in_subwords(self, result: Result) -> Result:
        _, encoder = self._task.setup.encoders
        text = " ".join(token.text for token in restored_tokens(result, encoder))
        return replace(result, text=post_process(text, self._post_process))


def _with_defaults(options: Mapping[str, Any]) -> dict[str, Any]:
    """Unlike fairseq's commands, a translator takes raw text and restores, unless told not to."""
    filled = {"tokenizer": "rare", **options}
    if filled.get("restore_rare", not filled.get("no_restore_rare")):
        filled["restore_rare"] = True
    else:
        filled["no_restore_rare"] = True
    return filled
