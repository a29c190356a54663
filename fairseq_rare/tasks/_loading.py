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

_OPTIONS = frozenset(
    "restore_rare no_restore_rare rare_method rare_glossary rare_keep_source rare_lookup "
    "rare_full_softmax rare_threshold rare_attention_layer rare_without "
    "beam lenpen unkpen unnormalized min_len max_len_a max_len_b match_source_len temperature "
    "no_repeat_ngram_size sampling sampling_topk sampling_topp diverse_beam_groups "
    "diverse_beam_strength diversity_rate no_beamable_mm retain_dropout retain_dropout_modules "
    "max_source_positions max_target_positions batch_size max_sentences max_tokens cpu fp16 seed "
    "model_overrides user_dir tokenizer bpe remove_bpe post_process".split()
)
"""The flags that a translator honours, beside those of its tokenizer and its BPE."""
_INSTEAD = {
    "replace_unk": "use restore_rare, which is the default",
    "constraints": "give a glossary, or use fairseq-interactive",
    **dict.fromkeys(["rare_records", "print_alignment"], "use translate_with_records"),
    **dict.fromkeys(
        ["nbest", "lm_path", "lm_weight", "prefix_size", "score_reference"], "use fairseq-generate"
    ),
    **dict.fromkeys(["path", "data", "task"], "name the checkpoint and its folder, in that order"),
}


@contextmanager
def _raising() -> Iterator[None]:
    """The task refuses by ending the command, and here there is none."""
    try:
        yield
    except Refusal as refusal:
        assert isinstance(refusal.__cause__, RareError)
        raise refusal.__cause__ from None


def load(data: str, path: str, flags: Sequence[str]) -> tuple[Any, RareTranslationTask, list[Any]]:
    """fairseq's config, the task, and the models ready for inference."""
    source, target = Folder.open(Path(data)).langs
    common = ["--task", "rare_translation", "--path", path, "-s", source, "-t", target]
    with _raising(), quiet():
        cfg = parse_flags(data, [*common, *flags])
        try:
            overrides = dict(ast.literal_eval(cfg.common_eval.model_overrides))
        except (ValueError, SyntaxError, TypeError):
            raise UsageError("model_overrides must be a dict of plain values") from None
        task = tasks.setup_task(cfg.task)
        paths = map(Path, utils.split_paths(path))
        return cfg, task, [ready_model(p, read_checkpoint(p, overrides), task, cfg) for p in paths]


class OwnTranslator:
    """Checkpoints and their prepared folder, loaded with the flags of `fairseq-interactive`."""

    def __init__(self, folder: Folder, path: str, options: Mapping[str, Any]) -> None:
        given = {"tokenizer": "rare", **options}
        restores = given.get("restore_rare", not given.get("no_restore_rare"))
        given["restore_rare" if restores else "no_restore_rare"] = True
        used = [name for name in given if as_flags({name: given[name]})]
        for name in used:
            if name in _INSTEAD and (name, given[name]) != ("nbest", 1):
                raise UsageError(f"a translator cannot take {name}; {_INSTEAD[name]}")
        cfg, task, models = load(str(folder.path), path, as_flags(given))
        for name in used:
            if name not in {*_OPTIONS, "nbest", *(cfg.tokenizer or ()), *(cfg.bpe or ())}:
                raise UsageError(f"{name} has no effect on a translator; leave it out")
        if "seed" in used:
            utils.set_torch_seed(cfg.common.seed)
        with _raising():
            generator = task.build_generator(models, cfg.generation)
            raw = task.build_tokenizer(cfg.tokenizer) is not None
        bpe = task.build_bpe(cfg.bpe)
        self._task, self._search = task, task.search(generator, models, raw)
        self.restores: bool = self._search.restores
        self.glossary: Glossary | None = task.translating.glossary
        # As under fairseq-interactive, a subword model with neither takes pieces and gives them.
        self._pieces = None if raw or bpe else folder.manifest.subwords
        self._post_process = cfg.common_eval.post_process
        self._limits = (cfg.dataset.batch_size or 64, cfg.dataset.max_tokens)

    def translate(self, inputs: Sequence[Input]) -> list[Result]:
        texts = [each.text for each in inputs]
        if not self._search.tokenizer:
            self._task.check_input(map(str.split, texts))
        if self._pieces:
            texts = [" ".join(group(text.split(), self._pieces)[0]) for text in texts]
        pipeline = self._task.translating.pipeline(self._search, *self._limits)
        results = pipeline.translate(
            [replace(each, text=text) for each, text in zip(inputs, texts, strict=True)]
        )
        return [self._in_pieces(result) for result in results] if self._pieces else results

    def _in_pieces(self, result: Result) -> Result:
        tokens = restored_tokens(result, self._task.setup.encoders[1])
        text = " ".join(token.text for token in tokens)
        return replace(result, text=post_process(text, self._post_process))
