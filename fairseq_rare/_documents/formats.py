"""The formats that can be read, and how a file's name or first lines tell which one it has."""

from __future__ import annotations

import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from .._files.lines import plain_suffix
from .._languages.codes import language_of
from .document import (
    Catalogue,
    FillOptions,
    FinishedPairs,
    OneLanguageCatalogue,
    PageDocument,
    TranslatedFile,
)
from .file_names import android_qualifier
from .languages import Locales, language_tag

PLAIN_TEXT_SUFFIXES = ("", ".txt", ".text", ".src", ".source", ".raw", ".tok", ".detok")
"""A file is taken for plain text if it has one of these suffixes, or its language for a suffix."""

_START_OF_DATA = re.compile(r'\s*(?:<\?xml\s|(?:\[\s*)?\{\s*"[^"\n]*"\s*:)')
"""This matches the start of an XML or JSON file."""
_TITLES = {"android": "Android's XML", "markdown": "Markdown"}
"""Every other format's title is its name in capitals."""


@dataclass(frozen=True)
class Format:
    name: str
    """This is the value of `--format`, and the name of the module that reads the format."""
    suffixes: tuple[str, ...]
    sign: re.Pattern[str]
    """It matches in the first lines of such a file, but not in prose that mentions the format."""
    is_catalogue: bool
    """A catalogue holds both languages, so it can be updated in place, and checked by itself."""
    is_paired: bool = False
    """Such a file holds one language under keys, and its output keeps the keys that it has.

    A format that is neither a catalogue nor paired is translated as a whole.
    """
    can_pair: bool = False
    """Such a file holds one language, and with its source it can be checked, or be a memory."""

    @property
    def title(self) -> str:
        return _TITLES.get(self.name, self.name.upper())

    def spell_in_path(self, lang: str) -> str:
        """Return a language as the programs that read this format expect it in a path."""
        if self.name == "android":
            return android_qualifier(lang)
        if self.name == "arb":
            return language_tag(lang).replace("-", "_")
        return lang

    def read(self, path: Path, languages: Locales) -> PageDocument:
        """Read a file that is translated as a whole."""
        document: PageDocument = import_module(f".{self.name}", __package__).read(path, languages)
        return document

    def read_catalogue(self, path: Path, languages: Locales, options: FillOptions) -> Catalogue:
        """Read a catalogue, to fill the entries that have no translation."""
        module = import_module(f".{self.name}", __package__)
        catalogue: Catalogue = module.read(path, languages, options)
        return catalogue

    def read_translated(self, path: Path) -> TranslatedFile:
        """Read the translations that a catalogue holds."""
        module = import_module(f".{self.name}", __package__)
        translated: TranslatedFile = module.read_translated(path)
        return translated

    def read_finished(self, path: Path, languages: Locales) -> FinishedPairs:
        """Read a catalogue as a memory. One that is for other languages is refused."""
        module = import_module(f".{self.name}", __package__)
        finished: FinishedPairs = module.read_finished(path, languages)
        return finished

    def read_with_output(
        self, path: Path, languages: Locales, options: FillOptions
    ) -> OneLanguageCatalogue:
        """Read the source file of a paired format, to fill what `options.existing` lacks."""
        module = import_module(f".{self.name}", __package__)
        catalogue: OneLanguageCatalogue = module.read(path, languages, options)
        return catalogue

    def read_translated_pair(
        self, source: Path, translation: Path, languages: Locales
    ) -> TranslatedFile:
        """Read a translation with its source, to check it. The lines are the translation's."""
        module = import_module(f".{self.name}", __package__)
        translated: TranslatedFile = module.read_translated_pair(source, translation, languages)
        return translated

    def read_finished_pair(
        self, source: Path, translation: Path, languages: Locales
    ) -> FinishedPairs:
        """Read a translation with its source as a memory, without what a machine wrote."""
        module = import_module(f".{self.name}", __package__)
        finished: FinishedPairs = module.read_finished_pair(source, translation, languages)
        return finished


FORMATS = {
    "po": Format(
        "po",
        (".po", ".pot"),
        re.compile(r'^msgid +".*\n(?:(?:"|msgid_plural ).*\n)*msgstr(?:\[0\])? +"', re.M),
        is_catalogue=True,
    ),
    "xliff": Format(
        "xliff",
        (".xlf", ".xliff", ".sdlxliff", ".mxliff"),
        re.compile(r"(?:^|>)[ \t]*<(?:\w+:)?xliff\s", re.M),
        is_catalogue=True,
    ),
    "json": Format(
        "json",
        (".json",),
        re.compile(r'\A\s*\{\s*\n\s*"[^"\n]*"\s*:'),
        is_catalogue=False,
        is_paired=True,
        can_pair=True,
    ),
    "arb": Format(
        "arb",
        (".arb",),
        re.compile(r'^\s*"@@locale"\s*:', re.M),
        is_catalogue=False,
        is_paired=True,
        can_pair=True,
    ),
    "android": Format(
        "android",
        (".xml",),
        re.compile(r"(?:^|>)[ \t]*<resources[\s>]", re.M),
        is_catalogue=False,
        is_paired=True,
        can_pair=True,
    ),
    "html": Format(
        "html",
        (".html", ".htm", ".xhtml", ".xht"),
        re.compile(r"(?:^|>)[ \t]*<!doctype html", re.M | re.I),
        is_catalogue=False,
    ),
    "markdown": Format(
        "markdown",
        (".md", ".markdown", ".mdown", ".mkd"),
        re.compile(r"\A# .*\n(?s:.*?)^```", re.M),
        is_catalogue=False,
        can_pair=True,
    ),
}


def format_of(path: Path) -> Format | None:
    """Return the format that a file's suffix names, if it names one."""
    for candidate in FORMATS.values():
        if path.suffix.lower() in candidate.suffixes:
            return candidate
    return None


def format_shown_by(start: str) -> Format | None:
    """Return the format that the first lines of an input plainly have, if there is one."""
    for candidate in FORMATS.values():
        if candidate.sign.search(start):
            return candidate
    return None


def starts_as_data(start: str) -> bool:
    """Tell whether the first lines of an input are those of an XML or JSON file."""
    return _START_OF_DATA.match(start) is not None


def is_named_as_plain_text(path: Path, lang: str) -> bool:
    """Tell whether a name is like `in.txt`, or like `test.zh` or `test.zh.gz` for Chinese.

    Only the text's own language counts, for `.ts`, `.cs` and `.pl` are language codes too.
    """
    suffix = plain_suffix(path)
    if suffix in PLAIN_TEXT_SUFFIXES:
        return True
    return language_of(suffix.removeprefix(".")) == language_of(lang)
