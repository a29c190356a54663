"""The flags of fairseq's that cannot do what they say here, each with what to use."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .._errors import UsageError
from .._fairseq.patches import read_input_as_it_is
from .._fairseq.steps import flag_of
from .._files.atomic import check_outputs
from .._rare.folder.folder import Folder
from .._rare.methods.base import Method
from ..models.rare_lstm import RareLstmModel

_ITERATIVE = (
    "print_step retain_iter_history decoding_format iter_decode_eos_penalty iter_decode_max_iter "
    "iter_decode_force_max_iter iter_decode_with_beam iter_decode_with_external_reranker"
).split()
_FOR_SPEECH = "beam_mt max_len_a_mt max_len_b_mt lenpen_mt eos_token".split()
_REPLACE_UNK = "is not needed: --restore-rare puts the rare words' own translations in"
_EVERYWHERE = {
    "replace_unk": f"{_REPLACE_UNK}, and --rare-glossary F takes your dictionary",
    "truncate_source": "would lose words; leave it out. `fairseq-rare prepare --max-words` limits "
    "the training pairs, and a long line is translated in parts",
    "num_batch_buckets": "is not supported; use --required-seq-len-multiple for fewer shapes",
    **dict.fromkeys(_ITERATIVE, "is for iterative decoders; use --task translation_lev"),
    **dict.fromkeys(_FOR_SPEECH, "is for fairseq's speech tasks; leave it out"),
}
_TRAIN = dict.fromkeys(["rare_records"], "is for translating; give it to fairseq-generate")
_GENERATE = {
    "constraints": "is read from the lines of fairseq-interactive; use that, or --rare-glossary F"
}
_INTERACTIVE = dict.fromkeys(
    "score_reference prefix_size lm_path lm_weight results_path num_shards shard_id".split(),
    "is ignored by fairseq-interactive; use fairseq-generate",
)


def check_command(parser: ArgumentParser, args: Namespace) -> None:
    """As soon as the flags of one of fairseq's three commands have been parsed."""
    trains, reads = hasattr(args, "max_epoch"), hasattr(args, "buffer_size")
    refused = {**_EVERYWHERE, **(_TRAIN if trains else _INTERACTIVE if reads else _GENERATE)}
    for name, reason in refused.items():
        if getattr(args, name, None) != parser.get_default(name):
            raise UsageError(f"{flag_of(name)} {reason}")
    if args.restore_rare and args.no_restore_rare:
        raise UsageError("give --restore-rare or --no-restore-rare, not both")
    if getattr(args, "ignore_prefix_size", 0) and args.arch.startswith("rare_lstm"):
        raise UsageError(
            f"--ignore-prefix-size cannot go with {args.arch}; use a stock --arch, or leave it out"
        )
    if args.rare_records:
        if args.score_reference:
            raise UsageError("--score-reference restores nothing; leave --rare-records out")
        inputs = [args.rare_glossary, getattr(args, "input", None), *_paths(args.path)]
        check_outputs([Path(p) for p in inputs if p and p != "-"], [Path(args.rare_records)])
    if reads:
        if args.print_alignment == "soft":
            raise UsageError("--print-alignment soft needs fairseq-generate; or give hard")
        read_input_as_it_is(args)
        return
    for path in _paths(args.data):  # only fairseq-interactive can do without a prepared folder
        Folder.open(Path(path))
    if getattr(args, "sacrebleu", False) and args.scoring == "bleu":
        args.scoring = "sacrebleu"  # fairseq still offers the old flag, and ignores it


def _paths(joined: str | None) -> list[str]:
    return joined.split(os.pathsep) if joined else []


def check_search(
    args: Any, models: Sequence[Any], method: Method, restores: bool, extra: Mapping[str, Any]
) -> None:
    """The settings of the search, which the hub interface changes with each call.

    `extra` are the other arguments of `build_generator`.
    """

    def given(name: str, default: Any = None) -> Any:
        return getattr(args, name, default)

    if given("replace_unk") is not None:
        raise UsageError(f"--replace-unk {_REPLACE_UNK}")
    if given("match_source_len") and restores:
        raise UsageError("--match-source-len cannot hold for restored words; add --no-restore-rare")
    if given("unkpen") and (method.symbols or method.forbids_unk):
        raise UsageError(f"--unkpen has no effect: {method.name} writes no <unk>; leave it out")
    if given("retain_dropout") and any(isinstance(model, RareLstmModel) for model in models):
        raise UsageError("--retain-dropout cannot go with rare_lstm; use --sampling for variety")
    diverse = given("diverse_beam_groups", -1) > 0 or given("diversity_rate", -1) > -1
    if given("constraints") and (diverse or given("sampling") or given("match_source_len")):
        raise UsageError("--constraints needs plain beam search; for another, use --rare-glossary")
    if extra.get("prefix_allowed_tokens_fn") or given("prefix_allowed_tokens_fn"):
        raise UsageError("prefix_allowed_tokens_fn would see substitutes; use rare_glossary")
    if (extra.get("extra_gen_cls_kwargs") or {}).get("lm_model") and method.symbols:
        raise UsageError(
            f"--lm-path cannot score the symbols that {method.name} adds; leave it out, or train "
            "with --rare-method bi-sim"
        )
