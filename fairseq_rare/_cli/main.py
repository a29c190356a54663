"""Run a command, and turn its end into an exit status."""

from __future__ import annotations

import argparse
import io
import logging
import os
import sys
from collections.abc import Sequence

from .. import __version__
from .._errors import RareError, UsageError
from .._extras import needs
from .._files.atomic import exit_on_termination
from . import corpus, evaluate, experiment, pipes, prepare, translate


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fairseq-rare", description="Translate the words that a model does not know."
    )
    parser.add_argument("--version", action="version", version=f"fairseq-rare {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (translate, prepare, corpus, pipes, evaluate, experiment):
        module.add_commands(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    logger = logging.getLogger("fairseq_rare")
    logger.handlers = [logging.StreamHandler()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
    # Importing fairseq would otherwise turn on every library's log.
    logging.getLogger().handlers = [logging.NullHandler()]
    try:
        with exit_on_termination(), needs("train"):  # an engine names its own extra
            args.run(args)
            sys.stdout.flush()
    except RareError as error:
        print(f"fairseq-rare: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Python flushes standard output once more at exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 141
        place = error.filename or "standard output"
        print(f"fairseq-rare: {place}: {error.strerror or error}", file=sys.stderr)
        return 1
    return 0
