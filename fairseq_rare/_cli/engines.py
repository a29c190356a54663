"""The flags of `translate` that name an engine, and the models that they load."""

from __future__ import annotations

import argparse
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from .._documents.languages import language_tag
from .._engines.model_files import SharedWeights
from .._errors import UsageError
from .arguments import integer

if TYPE_CHECKING:
    from .._api.models import LoadedModel

_MAX_TIMEOUT = 1_000_000


def add_engine_flags(parser: argparse.ArgumentParser) -> None:
    """Add the flags that say what translates, and how it is run."""
    group = parser.add_argument_group("the engine")
    engine = group.add_mutually_exclusive_group(required=True)
    engine.add_argument(
        "--model",
        metavar="M",
        help="a Hugging Face name or folder, a CTranslate2 folder, or a fairseq checkpoint",
    )
    engine.add_argument(
        "--command", metavar="CMD", help="a shell command that translates line for line"
    )
    add = group.add_argument
    add(
        "--data", type=Path, metavar="DIR", help="a prepared folder, or a checkpoint's dictionaries"
    )
    add("--beam", type=integer(1, 100), metavar="N", help="(default: 4; 5 with a prepared folder)")
    add("--cpu", action="store_true", help="do not use a GPU")
    add(
        "--timeout",
        type=_seconds,
        metavar="SECONDS",
        help="how long a --command may take to write its next line",
    )
    add("--plain", action="store_true", help="the model's own output, for comparison")


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= _MAX_TIMEOUT:
            return float(text)
    raise argparse.ArgumentTypeError(f"must be a number above 0, and at most {_MAX_TIMEOUT:,}")


def check_engine_flags(args: argparse.Namespace) -> None:
    """Refuse each flag that could have no effect with this engine."""
    for name in ("glossary", "memory", "placeholder"):
        if args.plain and getattr(args, name):
            raise UsageError(f"--{name} cannot go with --plain, which leaves the model to itself")
    if args.command is not None:
        for flag, value in (("--beam", args.beam), ("--cpu", args.cpu)):
            if value:
                raise UsageError(f"{flag} cannot reach a --command; put it in the command")
    elif args.timeout:
        raise UsageError("--timeout is for a --command; leave it out with --model")


class ModelLoader:
    """Loads the model that the flags name, for one pair of languages or for several."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._weights = SharedWeights()

    @property
    def files(self) -> list[Path]:
        """Return the files and folders that the engine may read. Some may not exist."""
        args = self._args
        files = []
        if args.model:
            # An ensemble's checkpoints are joined by colons.
            names = dict.fromkeys([args.model, *args.model.split(":")])
            files += [Path(name).expanduser() for name in names if name]
        if args.data:
            files.append(args.data)
        return files

    @property
    def options(self) -> list[object]:
        """Return the flags' values that may change a translation, for a job's fingerprint."""
        args = self._args
        return [args.model, args.command, args.beam, args.plain]

    def own_languages(self) -> tuple[str, str] | None:
        """Return the languages of a model that serves only one pair, without loading it."""
        if not self._args.model or not any(map(Path.exists, self.files)):
            return None
        from .._api.models import languages_of_model

        return languages_of_model(self._args.model, self._args.data)

    def load(self, source_lang: str | None, target_lang: str | None) -> LoadedModel:
        """Return the model for these languages. None stands for the model's own.

        The weights are read by the first call, so a call for another language is quick.
        """
        from .._api.models import load_model, read_lexicon, wrap_engine
        from .._engines.command import CommandEngine

        args = self._args
        source, target = _code_for_model(source_lang), _code_for_model(target_lang)
        if args.command is not None:
            assert source and target
            lexicon = read_lexicon(args.data, source, target)
            engine = CommandEngine(args.command, args.timeout)
            return wrap_engine(engine, source, target, not args.plain, lexicon)
        options = {
            "source_lang": source,
            "target_lang": target,
            "beam": args.beam,
            "restore_rare": not args.plain,
        }
        if args.cpu:
            options["cpu"] = True
        return load_model(args.model, args.data, options, self._weights)

    def usage(self) -> str | None:
        """Return a line on what the engine has used in all its work, if it counts that."""
        return None


def _code_for_model(code: str | None) -> str | None:
    """Only gettext writes sr@latin. Any other code may be the model's own, and stays as it is."""
    if code and "@" in code:
        return language_tag(code)
    return code
