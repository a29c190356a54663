"""`prepare` and `user-dir`."""

from __future__ import annotations

import argparse
import os
from pathlib import Path

from .._errors import UsageError
from .._files.atomic import check_outputs
from .._files.lines import find_text
from .._rare.folder.folder import RARE
from .._rare.formats.lexicons import LEXICON_FORMATS
from .._rare.preparation.settings import Settings, SideSettings
from .._rare.subwords import SCHEMES, SENTENCEPIECE, SUBWORD_NMT
from .arguments import Commands, add_command, add_languages, comma_list, format_table, integer


def add_commands(commands: Commands) -> None:
    add_command(commands, "user-dir", _user_dir, "print the folder to give to fairseq's --user-dir")
    parser = add_command(
        commands, "prepare", _prepare, "make a fairseq data folder, with the rare-word resources"
    )
    add = parser.add_argument
    add_languages(parser)
    add("--trainpref", required=True, metavar="P", help="tokenised text in P.LANG, or .gz or .xz")
    add("--validpref", type=comma_list, default=[], metavar="P[,P]")
    add("--testpref", type=comma_list, default=[], metavar="P[,P]", help="references are optional")
    add("--destdir", type=Path, default=Path("data-bin"), metavar="DIR")
    add("--workers", type=integer(1, 256), default=1, metavar="N", help="the result is the same")
    add("--seed", type=integer(0), default=1, metavar="N")
    add(
        "--max-words",
        type=integer(1, 1000),
        default=50,
        metavar="N",
        help="drop the training pairs with a longer side (default: %(default)s)",
    )
    add("--lm-order", type=integer(2, 6), default=3, metavar="N", help="(default: %(default)s)")
    add("--skip-bi-lm", action="store_true", help="leave out what only bi-lm needs")

    add = parser.add_argument_group("for a model that is already trained").add_argument
    add("--srcdict", type=Path, metavar="F", help="its source dictionary")
    add("--tgtdict", type=Path, metavar="F", help="its target dictionary")
    add("--bpe", choices=SCHEMES, help="how its subwords are marked")
    add("--sentencepiece-model", type=Path, metavar="F", help="if the text is not yet in pieces")
    add("--bpe-codes", type=Path, metavar="F", help="the same, for subword_nmt")

    add = parser.add_argument_group("your own resources").add_argument
    add("--alignments", type=Path, metavar="F", help="Pharaoh i-j or GIZA++ A3, for --trainpref")
    add("--lexicon", type=Path, metavar="F", help="entries to add to those counted from the links")
    add("--lexicon-format", choices=LEXICON_FORMATS, default="pairs")
    for side in ("src", "tgt"):
        add(f"--{side}-mono", type=Path, metavar="F", help="more text for vectors and n-grams")
        add(f"--{side}-vectors", type=Path, metavar="F", help="word2vec, GloVe or fastText")
        add(f"--{side}-lm", type=Path, metavar="F", help="ARPA or kenlm binary")
        add(f"--{side}-backward-lm", type=Path, metavar="F", help="one of reversed sentences")


def _user_dir(_: argparse.Namespace) -> None:
    print(Path(__file__).absolute().parents[1])


def _prepare(args: argparse.Namespace) -> None:
    settings = _settings(args)
    _check_files(args)
    from .._fairseq.dictionary import binarize
    from .._rare.preparation.prepare import prepare

    for tally in prepare(settings, binarize):
        print(f"\n{tally.method} handles {tally.handled:.1%} of the rare training tokens.\n")
        print(
            format_table([("case or cause", *(args.source_lang, args.target_lang)), *tally.rows()])
        )


def _check_files(args: argparse.Namespace) -> None:
    """`rare/` is replaced as a whole, with whatever a user has put there."""
    prefixes = [args.trainpref, *args.validpref, *args.testpref]
    inputs = [find_text(p, lang) for p in prefixes for lang in (args.source_lang, args.target_lang)]
    inputs += [value for value in vars(args).values() if isinstance(value, Path)]
    check_outputs(inputs, [])
    replaced = Path(os.path.realpath(args.destdir / RARE))
    for path in inputs:
        if path and Path(os.path.realpath(path)).is_relative_to(replaced):
            raise UsageError(f"{path}: is in {args.destdir / RARE}, which is replaced; move it out")


def _settings(args: argparse.Namespace) -> Settings:
    if args.source_lang == args.target_lang:
        raise UsageError("-s and -t must differ, since they name the files")
    models = {SENTENCEPIECE: args.sentencepiece_model, SUBWORD_NMT: args.bpe_codes}
    for scheme, model in models.items():
        if model and args.bpe != scheme:
            raise UsageError(f"{model} needs --bpe {scheme}")
    values = vars(args)
    source, target = (
        SideSettings(
            lang,
            values[f"nwords{side}"],
            values[f"{side}dict"],
            *(values[f"{side}_{name}"] for name in ("mono", "vectors", "lm", "backward_lm")),
        )
        for side, lang in (("src", args.source_lang), ("tgt", args.target_lang))
    )
    if 0 <= min(source.nwords, target.nwords) <= 4:
        raise UsageError("--nwordssrc and --nwordstgt count fairseq's four symbols; give more")
    return Settings(
        source,
        target,
        args.destdir,
        args.trainpref,
        validprefs=args.validpref,
        testprefs=args.testpref,
        alignments=args.alignments,
        lexicon=args.lexicon,
        lexicon_format=args.lexicon_format,
        subwords=args.bpe,
        subword_model=models.get(args.bpe),
        max_words=args.max_words,
        lm_order=args.lm_order,
        skip_bi_lm=args.skip_bi_lm,
        workers=args.workers,
        seed=args.seed,
    )
