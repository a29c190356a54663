"""Flutter's ARB: JSON whose messages are ICU's, and whose keys with an @ describe them."""

from __future__ import annotations

from pathlib import Path

from .document import FillOptions, FinishedPairs, TranslatedFile
from .json import JsonSyntax
from .keyed import KeyedCatalogue, read_finished_keys, read_translated_keys
from .languages import Locales

_SYNTAX = JsonSyntax(is_arb=True)


def read(path: Path, languages: Locales, options: FillOptions) -> KeyedCatalogue:
    return KeyedCatalogue(_SYNTAX, path, languages, options)


def read_translated_pair(source: Path, translation: Path, languages: Locales) -> TranslatedFile:
    return read_translated_keys(_SYNTAX, source, translation, languages)


def read_finished_pair(source: Path, translation: Path, languages: Locales) -> FinishedPairs:
    return read_finished_keys(_SYNTAX, source, translation, languages)
