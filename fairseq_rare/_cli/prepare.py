"""`prepare` and `user-dir`."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from .._errors import UsageError
from .._files.atomic import check_outputs
from .._files.lines import find_text
from .._rare.folder.folder import RARE
from .._rare.folder.manifest import shards_of
from .._rare.folder.staging import STAGING
from .._rare.formats.lexicons import LEXICON_FORMATS
from .._rare.methods.training.bitext import Tally
from .._rare.preparation.settings import Settings, SideSettings, VectorSettings
from .._rare.subwords import SCHEMES, SENTENCEPIECE, SUBWORD_NMT
from .._text.kinds import SPECIALS
from .arguments import Commands, add_command, comma_list, format_table, integer, language

_SIDES = ("src", "tgt")


def add_commands(commands: Commands) -> None:
    add_command(commands, "user-dir", _user_dir, "print the folder to give to fairseq's --user-dir")
    parser = add_command(
        commands, "prepare", _prepare, "make a fairseq data folder, with the rare-word resources"
    )
    _add_text_flags(parser)
    _add_vocabulary_flags(parser)
    _add_resource_flags(parser)
    _add_size_flags(parser)
    _add_trained_model_flags(parser)
    _add_own_resource_flags(parser)


def add_vocabulary_sizes(parser: argparse._ActionsContainer) -> None:
    """Add --nwordssrc and --nwordstgt. Their default, None, lets `prepare` choose."""
    for side in _SIDES:
        parser.add_argument(
            f"--nwords{side}",
            type=integer(-1),
            metavar="N",
            help="size of the vocabulary, with fairseq's four symbols; -1 keeps every word "
            "(default: 30000 for a large corpus, and fewer for a small one)",
        )


def _add_number(
    parser: argparse._ActionsContainer, flag: str, default: int, allowed: range, text: str
) -> None:
    kind = integer(allowed.start, allowed.stop - 1)
    help_text = f"{text} (default: {default})"
    parser.add_argument(flag, type=kind, default=default, metavar="N", help=help_text)


def _add_text_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-s", "--source-lang", required=True, type=language, metavar="LANG")
    add("-t", "--target-lang", required=True, type=language, metavar="LANG")
    add("--trainpref", required=True, metavar="P", help="tokenised text in P.LANG, or .gz or .xz")
    add("--validpref", type=comma_list, default=[], metavar="P[,P]")
    add("--testpref", type=comma_list, default=[], metavar="P[,P]", help="references are optional")
    add("--destdir", type=Path, default=Path("data-bin"), metavar="DIR")
    add("--seed", type=integer(0), default=Settings.seed, metavar="N")
    text = "drop the training pairs with a longer side"
    _add_number(parser, "--max-words", Settings.max_words, range(1, 1001), text)


def _add_vocabulary_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("vocabularies, as in fairseq-preprocess")
    add_vocabulary_sizes(group)
    for side in _SIDES:
        text = "leave out the words that are seen fewer times"
        group.add_argument(f"--threshold{side}", type=integer(-1), metavar="N", help=text)
    text = "one vocabulary for both languages, by --nwordssrc and --thresholdsrc"
    group.add_argument("--joined-dictionary", action="store_true", help=text)


def _add_resource_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the paper's settings")
    text = "known words that are candidates for a rare one: the paper's N"
    _add_number(group, "--neighbours", Settings.neighbours, range(1, 1001), text)
    text = "dimensions of the word vectors"
    _add_number(group, "--vector-size", VectorSettings.size, range(1, 2001), text)
    text = "context words on each side"
    _add_number(group, "--vector-window", VectorSettings.window, range(1, 101), text)
    text = "times that monolingual text must have a word for it to get a vector"
    _add_number(group, "--vector-min-count", VectorSettings.min_count, range(1, 10_001), text)
    _add_number(group, "--lm-order", Settings.lm_order, range(2, 7), "of the n-gram models")
    group.add_argument("--skip-bi-lm", action="store_true", help="leave out what only bi-lm needs")


def _add_size_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("for a large corpus")
    text = "processes; the result is the same (default: one for each core)"
    group.add_argument("--workers", type=integer(1, 256), metavar="N", help=text)
    text = "deal the training text out to DIR/shard1, DIR/shard2 and so on"
    _add_number(group, "--shards", Settings.shards, range(1, 1001), text)
    sizes = range(1000, 2**31)
    text = "words, of both sides together, that the aligner is trained on"
    _add_number(group, "--aligner-sample", Settings.aligner_sample_words, sizes, text)
    text = "words that word2vec is trained on, beside the contexts of rarer words"
    _add_number(group, "--vector-sample", VectorSettings.sample_words, sizes, text)
    text = "words that each language model is trained on"
    _add_number(group, "--lm-sample", Settings.lm_sample_words, sizes, text)


def _add_trained_model_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("for a model that is already trained").add_argument
    add("--srcdict", type=Path, metavar="F", help="its source dictionary")
    add("--tgtdict", type=Path, metavar="F", help="its target dictionary")
    add("--bpe", choices=SCHEMES, help="how its subwords are marked")
    add("--sentencepiece-model", type=Path, metavar="F", help="if the text is not yet in pieces")
    add("--bpe-codes", type=Path, metavar="F", help="the same, for subword_nmt")


def _add_own_resource_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("your own resources").add_argument
    add("--alignments", type=Path, metavar="F", help="Pharaoh i-j or GIZA++ A3, for --trainpref")
    add("--lexicon", type=Path, metavar="F", help="entries to add to those counted from the links")
    add("--lexicon-format", choices=LEXICON_FORMATS, default=Settings.lexicon_format)
    for side in _SIDES:
        add(f"--{side}-mono", type=Path, metavar="F", help="more text for vectors and n-grams")
        add(f"--{side}-vectors", type=Path, metavar="F", help="word2vec, GloVe or fastText")
        add(f"--{side}-lm", type=Path, metavar="F", help="ARPA or kenlm binary")
        add(f"--{side}-backward-lm", type=Path, metavar="F", help="one of reversed sentences")


def _user_dir(_: argparse.Namespace) -> None:
    print(Path(__file__).absolute().parents[1])


def _prepare(args: argparse.Namespace) -> None:
    settings = _settings(args)
    _check_files(args)
    from .._rare.preparation.prepare import prepare

    _print_summary(prepare(settings), settings)
    if shards := shards_of(settings.shards):
        data_path = os.pathsep.join(str(settings.destdir / shard.name) for shard in shards)
        print(f"\nTo train on the shards, give fairseq-train {data_path}")


def _print_summary(tallies: list[Tally], settings: Settings) -> None:
    if not any(tally.total for tally in tallies):
        print(
            "\nNo training word is rare, so a model would learn nothing of replacement. To leave "
            "some rare, give a smaller --nwordssrc and --nwordstgt, or leave them out and choose "
            "a new --destdir."
        )
        return
    head = ("case or cause", settings.source.lang, settings.target.lang)
    for tally in tallies:
        share = f"{tally.handled:.1%} of the {tally.total:,} rare training tokens"
        print(f"\n{tally.method} handles {share}.\n")
        print(format_table([head, *tally.rows()]))


def _check_files(args: argparse.Namespace) -> None:
    """`rare/` is replaced as a whole, with whatever a user has put there."""
    inputs: list[Path | None] = []
    for prefix in (args.trainpref, *args.validpref, *args.testpref):
        inputs += [find_text(prefix, args.source_lang), find_text(prefix, args.target_lang)]
    inputs += [value for value in vars(args).values() if isinstance(value, Path)]
    check_outputs(inputs, [])
    for replaced in (args.destdir / RARE, args.destdir / STAGING):
        for path in inputs:
            if path and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(replaced)):
                raise UsageError(f"{path}: is in {replaced}, which is replaced; move it out")


def _settings(args: argparse.Namespace) -> Settings:
    if args.source_lang == args.target_lang:
        raise UsageError("-s and -t must differ, since they name the files")
    subword_models = {SENTENCEPIECE: args.sentencepiece_model, SUBWORD_NMT: args.bpe_codes}
    for scheme, model in subword_models.items():
        if model and args.bpe != scheme:
            raise UsageError(f"{model} needs --bpe {scheme}")
    if args.joined_dictionary:
        _check_joined_dictionary(args)
    return Settings(
        source=_side_settings(args, "src", args.source_lang),
        target=_side_settings(args, "tgt", args.target_lang),
        destdir=args.destdir,
        trainpref=args.trainpref,
        validprefs=args.validpref,
        testprefs=args.testpref,
        joined_dictionary=args.joined_dictionary,
        shards=args.shards,
        alignments=args.alignments,
        lexicon=args.lexicon,
        lexicon_format=args.lexicon_format,
        subwords=args.bpe,
        subword_model=subword_models.get(args.bpe),
        max_words=args.max_words,
        vectors=VectorSettings(
            args.vector_size, args.vector_window, args.vector_min_count, args.vector_sample
        ),
        neighbours=args.neighbours,
        lm_order=args.lm_order,
        lm_sample_words=args.lm_sample,
        aligner_sample_words=args.aligner_sample,
        skip_bi_lm=args.skip_bi_lm,
        workers=args.workers,
        seed=args.seed,
    )


def _check_joined_dictionary(args: argparse.Namespace) -> None:
    """fairseq ignores the target's limits here. We refuse those that would have had an effect."""
    if args.srcdict and args.tgtdict:
        raise UsageError("--joined-dictionary takes --srcdict or --tgtdict, but not both")
    for limit in ("nwords", "threshold"):
        if getattr(args, f"{limit}tgt") not in (None, getattr(args, f"{limit}src")):
            raise UsageError(
                f"--joined-dictionary goes by --{limit}src; give that, and leave --{limit}tgt out"
            )


def _side_settings(args: argparse.Namespace, side: str, lang: str) -> SideSettings:
    settings = SideSettings(
        lang,
        nwords=getattr(args, f"nwords{side}"),
        threshold=getattr(args, f"threshold{side}"),
        dictionary=getattr(args, f"{side}dict"),
        mono=getattr(args, f"{side}_mono"),
        vectors=getattr(args, f"{side}_vectors"),
        forward_lm=getattr(args, f"{side}_lm"),
        backward_lm=getattr(args, f"{side}_backward_lm"),
    )
    if settings.nwords is not None and 0 <= settings.nwords <= len(SPECIALS):
        raise UsageError("--nwordssrc and --nwordstgt count fairseq's four symbols; give more")
    if settings.dictionary and (settings.threshold or 0) > 0:
        raise UsageError(f"--threshold{side} cannot change --{side}dict; leave one of them out")
    return settings
