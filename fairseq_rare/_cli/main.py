"""Run a command, and turn its end into an exit status."""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import logging
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

from .. import __version__
from .._errors import RareError, UsageError
from .._extras import needs
from .._files.atomic import exit_on_termination

MODULES = (
    "translate",
    "check",
    "terms",
    "adapt",
    "prepare",
    "corpus",
    "pipes",
    "evaluate",
    "experiment",
)
"""Each of these modules adds its commands to the parser."""
SOLE_COMMANDS = ("translate", "check", "terms")
"""Each of these has a module to itself, so it can start without importing the others."""
USAGE_STATUS = 2
"""A command ends with this status if its options do not go together, as argparse's does."""
SIGNAL_STATUS = 128
"""A shell reports that a signal ended a command by this status plus the signal's number."""
OBJECTS_BETWEEN_COLLECTIONS = 10_000
"""At Python's 700, the imports alone set off a hundred garbage collections, which free nothing."""


def build_parser(modules: Sequence[str] = MODULES) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fairseq-rare", description="Translate the words that a model does not know."
    )
    parser.add_argument("--version", action="version", version=f"fairseq-rare {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in modules:
        import_module(f".{module}", __package__).add_commands(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        argv = sys.argv[1:]
        _collect_garbage_less_often()
    modules = argv[:1] if argv and argv[0] in SOLE_COMMANDS else MODULES
    args = build_parser(modules).parse_args(argv)
    _set_up_streams()
    try:
        with exit_on_termination(), needs("train"):  # An engine names its own extra.
            status = args.run(args)
            sys.stdout.flush()
        return status or 0
    except UsageError as error:
        print(f"fairseq-rare: {error}", file=sys.stderr)
        return USAGE_STATUS
    except RareError as error:
        print(f"fairseq-rare: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        return SIGNAL_STATUS + signal.SIGINT
    except OSError as error:
        # Python flushes standard output once more at exit, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return SIGNAL_STATUS + signal.SIGPIPE
        place = error.filename or "standard output"
        print(f"fairseq-rare: {place}: {error.strerror or error}", file=sys.stderr)
    except Exception:
        # This is a bug of ours. Python would end with 1, which for `check` means "found a fault".
        traceback.print_exc()
    return int(args.failure_status)


def _collect_garbage_less_often() -> None:
    """Save a tenth of a second in a short run. This is only for a process that is all our own."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # The last collection would only free memory that the exit frees anyway.
    atexit.register(gc.freeze)


def _set_up_streams() -> None:
    """Write UTF-8 to standard output, and only our own log to standard error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    logger = logging.getLogger("fairseq_rare")
    logger.handlers = [logging.StreamHandler()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
    # Importing fairseq would otherwise turn on every library's log.
    logging.getLogger().handlers = [logging.NullHandler()]
