"""The flags of `translate` that name an engine, and the models that they load."""

from __future__ import annotations

import argparse
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._documents.languages import language_tag
from .._engines.chat.settings import (
    DEFAULT_PARALLEL,
    KEY_VARIABLE,
    MAX_PARALLEL,
    MAX_TIMEOUT,
    check_url,
)
from .._engines.model_files import SharedWeights
from .._errors import UsageError
from .arguments import integer

if TYPE_CHECKING:
    from .._api.models import LoadedModel
    from .._engines.chat.model import Usage


def add_engine_flags(parser: argparse.ArgumentParser) -> None:
    """Add the flags that say what translates, and how it is run."""
    group = parser.add_argument_group("the engine")
    engine = group.add_mutually_exclusive_group(required=True)
    engine.add_argument(
        "--model",
        metavar="M",
        help="a Hugging Face name or folder, a CTranslate2 folder, a fairseq checkpoint, "
        "or the name of a model at --url",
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
        help="how long a --command may take for its next line, or a server for a reply",
    )
    add("--plain", action="store_true", help="the model's own output, for comparison")

    add = parser.add_argument_group("chat models").add_argument
    add(
        "--url",
        metavar="URL",
        help=f"an OpenAI-compatible server, such as http://localhost:11434/v1; "
        f"its key is read from {KEY_VARIABLE}",
    )
    add(
        "--style",
        action="append",
        metavar="TEXT",
        help="an instruction such as 'Say du.'; may be repeated",
    )
    add("--prompt", type=Path, metavar="F", help="a Jinja template, in place of our own prompt")
    add("--temperature", type=float, metavar="T", help="for a server (default: 0)")
    add(
        "--parallel",
        type=integer(1, MAX_PARALLEL),
        metavar="N",
        help=f"how many requests a server gets at once (default: {DEFAULT_PARALLEL})",
    )


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) <= MAX_TIMEOUT:
            return float(text)
    raise argparse.ArgumentTypeError(f"must be a number above 0, and at most {MAX_TIMEOUT:,}")


def check_engine_flags(args: argparse.Namespace) -> None:
    """Refuse each flag that could have no effect with this engine."""
    for name in ("glossary", "memory", "placeholder"):
        if args.plain and getattr(args, name):
            raise UsageError(f"--{name} cannot go with --plain, which leaves the model to itself")
    if args.command is not None:
        _refuse(args, "url", "cannot go with --command; name the server's model with --model")
        _refuse(args, "beam cpu style prompt", "cannot reach a --command; put it in the command")
    elif args.url is None:
        _refuse(args, "timeout", "is for a --command or a server at --url; leave it out")
    else:
        check_url(args.url)
        _refuse(args, "beam cpu data", "cannot reach a server; leave it out with --url")
    if args.url is None:
        _refuse(args, "temperature parallel", "is for a server at --url; leave it out")


def _refuse(args: argparse.Namespace, names: str, reason: str) -> None:
    for name in names.split():
        value = getattr(args, name)
        if value is not None and value is not False:
            raise UsageError(f"--{name} {reason}")


class ModelLoader:
    """Loads the model that the flags name, for one pair of languages or for several."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._weights = SharedWeights()
        self._usage: Usage | None = None

    @property
    def files(self) -> list[Path]:
        """Return the files and folders that the engine may read. Some may not exist."""
        args = self._args
        files = []
        if args.model and not args.url:
            # An ensemble's checkpoints are joined by colons.
            names = dict.fromkeys([args.model, *args.model.split(":")])
            files += [Path(name).expanduser() for name in names if name]
        return files + [path for path in (args.data, args.prompt) if path]

    @property
    def options(self) -> list[object]:
        """Return the flags' values that may change a translation, for a job's fingerprint."""
        args = self._args
        options = [args.model, args.command, args.beam, args.plain]
        return [*options, args.url, args.style, args.temperature]

    def own_languages(self) -> tuple[str, str] | None:
        """Return the languages of a model that serves only one pair, without loading it."""
        if self._args.url or not self._args.model or not any(map(Path.exists, self.files)):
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
        source, target = code_for_model(source_lang), code_for_model(target_lang)
        if args.command is not None:
            assert source and target
            lexicon = read_lexicon(args.data, source, target)
            engine = CommandEngine(args.command, args.timeout)
            return wrap_engine(engine, source, target, not args.plain, lexicon)
        options = {"source_lang": source, "target_lang": target, "restore_rare": not args.plain}
        options.update(self._engine_options())
        model = load_model(args.model, args.data, options, self._weights)
        self._usage = model.usage
        return model

    def usage(self) -> str | None:
        """Return a line on what a chat model has been asked in all its work, if there was any."""
        if self._usage is None or self._usage.requests == 0:
            return None
        return str(self._usage)

    def _engine_options(self) -> dict[str, Any]:
        """Return the flags that were given, by the names that `from_pretrained` has for them."""
        args = self._args
        options = {"beam": args.beam}
        for name in ("url", "prompt", "temperature", "parallel", "timeout"):
            if getattr(args, name) is not None:
                options[name] = getattr(args, name)
        if args.cpu:
            options["cpu"] = True
        if args.style:
            options["style"] = "\n".join(args.style)
        if args.url:
            options["gives_up"] = True
        return options


def code_for_model(code: str | None) -> str | None:
    """Only gettext writes sr@latin. Any other code may be the model's own, and stays as it is."""
    if code and "@" in code:
        return language_tag(code)
    return code
