"""Paths with fields, such as `locale/{lang}/{name}`, and the input files that fill them."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from .._documents.file_names import android_qualifier
from .._documents.formats import Format
from .._documents.languages import Locales, language_tag
from .._documents.named_languages import GETTEXT_FOLDER
from .._errors import RareError, UsageError
from .._files.lines import is_compressed

LANGUAGE_FIELDS = ("lang", "locale")
INPUT_FIELDS = ("name", "path", "dir", "ext")

_FIELD = re.compile(r"(?<![{$])\{(\w+)\}")
"""A shell's `${name}` and a template's `{{name}}` are no fields."""


@dataclass(frozen=True)
class InputFile:
    path: Path
    folder: Path | None = None
    """If the file was found in a folder that the user named, this is that folder."""


def find_inputs(paths: Iterable[Path], is_wanted: Callable[[Path], bool]) -> list[InputFile]:
    """Return each file once. A folder stands for the wanted files in it that are not hidden."""
    found: dict[str, InputFile] = {}
    for path in paths:
        files = [InputFile(path)]
        if path.is_dir():
            files = [InputFile(member, path) for member in _files_in(path) if is_wanted(member)]
        if not files:
            raise RareError(f"{path}: is a folder with no file that can be read; name the files")
        for file in files:
            found.setdefault(os.path.realpath(file.path), file)
    return list(found.values())


def _files_in(folder: Path) -> list[Path]:
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(files)


def fields_in(pattern: Path | str | None) -> set[str]:
    return set(_FIELD.findall(str(pattern or "")))


def has_language_field(pattern: Path | str | None) -> bool:
    return not fields_in(pattern).isdisjoint(LANGUAGE_FIELDS)


def check_fields(flag: str, pattern: Path | None, allowed: tuple[str, ...]) -> None:
    unknown = sorted(fields_in(pattern) - set(allowed))
    if unknown and allowed:
        listed = ", ".join(f"{{{name}}}" for name in allowed)
        raise UsageError(
            f"{pattern}: {flag} has no field {{{unknown[0]}}}; its fields are {listed}"
        )
    if unknown:
        raise UsageError(f"{pattern}: {flag} is one file for the whole run, and has no fields")


def with_language(text: str, lang: str) -> str:
    """Fill in the fields for the language, and leave any others as they are."""

    def value(field: re.Match[str]) -> str:
        if field[1] not in LANGUAGE_FIELDS:
            return field[0]
        # Android and gettext would not find a folder that is spelt in any other way.
        if text[: field.start()].endswith("values-"):
            return android_qualifier(lang)
        if field[1] == "locale" or text[field.end() :].startswith(f"/{GETTEXT_FOLDER}/"):
            return Locales("", lang).target_locale
        return lang

    return _FIELD.sub(value, text)


def path_for_language(pattern: Path, lang: str) -> Path:
    """Return the path for a language. What is there as `pt_BR` is also found for `pt-BR`."""
    tag = language_tag(lang)
    paths = []
    for spelling in (lang, tag, tag.replace("-", "_")):
        paths.append(Path(with_language(str(pattern), spelling)))
    return next((path for path in paths if path.exists()), paths[0])


def matches_some_language(pattern: Path) -> bool:
    """Tell whether any file has the pattern's name, or starts so as a parallel text does."""
    return any(glob.iglob(_FIELD.sub("*", glob.escape(str(pattern))) + "*"))


def output_path(
    pattern: Path, file: InputFile, document_format: Format | None, languages: Locales
) -> Path:
    """Return the place of one file's translation into one language."""
    name = Path(file.path.stem if is_compressed(file.path) else file.path.name)
    if name.suffix.lower() == ".pot":
        name = name.with_suffix(".po")
    below = _folder_below(file, pattern, languages)

    def value(field: re.Match[str]) -> str:
        # A pattern that goes on after the name, as `{name}.{lang}.md` does, has its own suffix.
        own_name = name.name if field.end() == len(field.string) else name.stem
        values = {
            "name": own_name,
            "path": str(below / own_name),
            "dir": str(file.path.parent),
            "ext": name.suffix.removeprefix("."),
        }
        return values[field[1]]

    lang = languages.target
    if document_format and document_format.name != "android":
        lang = document_format.spell_in_path(lang)
    return Path(_FIELD.sub(value, with_language(str(pattern), lang)))


def _folder_below(file: InputFile, pattern: Path, languages: Locales) -> Path:
    """Return the folders of `{path}`. They do not depend on what other inputs a run has."""
    if file.folder:
        return file.path.parent.relative_to(file.folder)
    folders = Path(os.path.abspath(file.path)).parent
    shared = Path(os.path.commonpath([folders, Path(os.path.abspath(pattern)).parent]))
    if folders.is_relative_to(Path.cwd()) and not shared.is_relative_to(Path.cwd()):
        shared = Path.cwd()
    parts = folders.relative_to(shared).parts
    if languages.source in parts:
        parts = parts[parts.index(languages.source) + 1 :]
    return Path(*parts)
