"""Check a command's flags. One of fairseq's that cannot work here is refused, with what to use."""

from __future__ import annotations

import os
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from .._errors import UsageError
from .._fairseq.patches import read_input_as_it_is
from .._fairseq.steps import flag_of
from .._files.atomic import check_outputs
from .._rare.folder.folder import Folder
from .._rare.methods.base import Method
from .._rare.methods.registry import method_named
from ..models.rare_lstm import RareLstmModel
from ._checkpoints import choose_for_training, find_starting_point
from ._config import RareTranslationConfig

_FLAGS_OF_ITERATIVE_DECODERS = (
    "print_step retain_iter_history decoding_format iter_decode_eos_penalty iter_decode_max_iter "
    "iter_decode_force_max_iter iter_decode_with_beam iter_decode_with_external_reranker"
).split()
_FLAGS_OF_SPEECH_TASKS = "beam_mt max_len_a_mt max_len_b_mt lenpen_mt eos_token".split()
_FLAGS_OF_GENERATE_ALONE = (
    "score_reference prefix_size lm_path lm_weight results_path num_shards shard_id".split()
)
_WHY_NOT_REPLACE_UNK = "is not needed: --restore-rare puts the rare words' own translations in"

# Each of these tables maps a flag to the rest of the sentence that refuses it.
_REFUSED_EVERYWHERE = {
    "replace_unk": f"{_WHY_NOT_REPLACE_UNK}, and --rare-glossary F takes your dictionary",
    "truncate_source": "would lose words; leave it out. `fairseq-rare prepare --max-words` limits "
    "the training pairs, and a long line is translated in parts",
    "num_batch_buckets": "is not supported; use --required-seq-len-multiple for fewer shapes",
    **dict.fromkeys(
        _FLAGS_OF_ITERATIVE_DECODERS, "is for iterative decoders; use --task translation_lev"
    ),
    **dict.fromkeys(_FLAGS_OF_SPEECH_TASKS, "is for fairseq's speech tasks; leave it out"),
}
_REFUSED_IN_TRAIN = {"rare_records": "is for translating; give it to fairseq-generate"}
_REFUSED_IN_GENERATE = {
    "constraints": "is read from the lines of fairseq-interactive; use that, or --rare-glossary F"
}
_REFUSED_IN_INTERACTIVE = dict.fromkeys(
    _FLAGS_OF_GENERATE_ALONE, "is ignored by fairseq-interactive; use fairseq-generate"
)


class _Repeatable(Action):
    """This keeps every value of a flag in one string, since fairseq's config holds no lists."""

    def __call__(self, parser: Any, namespace: Namespace, value: Any, flag: Any = None) -> None:
        earlier = getattr(namespace, self.dest)
        setattr(namespace, self.dest, f"{earlier}{self.const}{value}" if earlier else value)


def allow_repeats(parser: ArgumentParser) -> None:
    """Let --rare-glossary and --rare-without be repeated. fairseq would keep the last value."""
    group = parser.add_argument_group(conflict_handler="resolve")
    flags = {field.name: field for field in fields(RareTranslationConfig)}
    for name, separator in (("rare_glossary", os.pathsep), ("rare_without", ",")):
        group.add_argument(
            flag_of(name),
            action=_Repeatable,
            const=separator,
            default=flags[name].default,
            help=flags[name].metadata["help"],
        )


def glossary_paths(joined: str | None) -> list[Path]:
    """Return the files of --rare-glossary. The name of a single file may hold the separator."""
    if joined and os.path.exists(joined):
        return [Path(joined)]
    return _split_paths(joined)


def check_command(parser: ArgumentParser, args: Namespace) -> None:
    """Check the flags of one of fairseq's commands, as soon as they have been parsed."""
    _refuse_flags(parser, args, _REFUSED_EVERYWHERE)
    if args.restore_rare and args.no_restore_rare:
        raise UsageError("give --restore-rare or --no-restore-rare, not both")
    if args.rare_method is not None:
        method_named(args.rare_method)

    # fairseq does not say which command is running, but each has flags of its own.
    if hasattr(args, "max_epoch"):
        _check_train(parser, args)
    elif hasattr(args, "buffer_size"):
        _check_interactive(parser, args)
    else:
        _check_generate(parser, args)


def _check_train(parser: ArgumentParser, args: Namespace) -> None:
    _refuse_flags(parser, args, _REFUSED_IN_TRAIN)
    if getattr(args, "ignore_prefix_size", 0) and args.arch.startswith("rare_lstm"):
        raise UsageError(
            f"--ignore-prefix-size cannot go with {args.arch}; use a stock --arch, or leave it out"
        )
    _check_folders(args)

    # fairseq logs the flags and stores them in each checkpoint, so they must say what is trained.
    choice = choose_for_training(args, find_starting_point(args))
    args.rare_method = choice.method
    args.rare_without = ",".join(sorted(choice.without))
    args.rare_threshold = choice.threshold


def _check_interactive(parser: ArgumentParser, args: Namespace) -> None:
    """This command alone can do without a prepared folder."""
    _refuse_flags(parser, args, _REFUSED_IN_INTERACTIVE)
    _check_records(args)
    if args.print_alignment == "soft":
        raise UsageError("--print-alignment soft needs fairseq-generate; or give hard")
    read_input_as_it_is(args)


def _check_generate(parser: ArgumentParser, args: Namespace) -> None:
    _refuse_flags(parser, args, _REFUSED_IN_GENERATE)
    _check_records(args)
    if not 0 <= args.shard_id < args.num_shards:
        raise UsageError("--shard-id counts from 0, and must be less than --num-shards")
    _check_folders(args)
    if getattr(args, "sacrebleu", False) and args.scoring == "bleu":
        args.scoring = "sacrebleu"  # fairseq still offers the old flag, and ignores it.


def _refuse_flags(parser: ArgumentParser, args: Namespace, reasons: Mapping[str, str]) -> None:
    for name, reason in reasons.items():
        if getattr(args, name, None) != parser.get_default(name):
            raise UsageError(f"{flag_of(name)} {reason}")


def _check_records(args: Namespace) -> None:
    """Refuse a file for the records that cannot be written, or that is one of the inputs."""
    if not args.rare_records:
        return
    if args.score_reference:
        raise UsageError("--score-reference restores nothing; leave --rare-records out")
    inputs = _split_paths(args.path) + glossary_paths(args.rare_glossary)
    if getattr(args, "input", "-") != "-":
        inputs.append(Path(args.input))
    check_outputs(inputs, [Path(args.rare_records)])


def _check_folders(args: Namespace) -> None:
    for path in _split_paths(args.data):
        Folder.open(path)


def _split_paths(joined: str | None) -> list[Path]:
    if not joined:
        return []
    return [Path(path) for path in joined.split(os.pathsep)]


def check_search(
    args: Any, models: Sequence[Any], method: Method, restores: bool, extra: Mapping[str, Any]
) -> None:
    """Check the settings of the search, which the hub interface changes with each call.

    `args` holds fairseq's generation flags, and `extra` the other arguments of `build_generator`.
    """

    def given(name: str, default: Any = None) -> Any:
        return getattr(args, name, default)

    if given("replace_unk") is not None:
        raise UsageError(f"--replace-unk {_WHY_NOT_REPLACE_UNK}")
    if given("match_source_len") and restores:
        raise UsageError("--match-source-len cannot hold for restored words; add --no-restore-rare")
    if given("unkpen") and (method.symbols or method.forbids_unk):
        raise UsageError(f"--unkpen has no effect: {method.name} writes no <unk>; leave it out")
    if given("retain_dropout") and any(isinstance(model, RareLstmModel) for model in models):
        raise UsageError("--retain-dropout cannot go with rare_lstm; use --sampling for variety")

    is_diverse = given("diverse_beam_groups", -1) > 0 or given("diversity_rate", -1) > -1
    if given("constraints") and (is_diverse or given("sampling") or given("match_source_len")):
        raise UsageError("--constraints needs plain beam search; for another, use --rare-glossary")
    if extra.get("prefix_allowed_tokens_fn") or given("prefix_allowed_tokens_fn"):
        raise UsageError("prefix_allowed_tokens_fn would see substitutes; use rare_glossary")

    generator_arguments = extra.get("extra_gen_cls_kwargs") or {}
    if generator_arguments.get("lm_model") and method.symbols:
        raise UsageError(
            f"--lm-path cannot score the symbols that {method.name} adds; leave it out, or train "
            "with --rare-method bi-sim"
        )
