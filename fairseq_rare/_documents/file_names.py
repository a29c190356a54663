"""How projects put a language into a path, and so where the source of a translation lies."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

import langcodes

from .._errors import NoPairsError
from .._languages.codes import language_of
from .languages import Locales, language_tag
from .ledger import read_ledger

MAX_PARTS = 4
"""A language is looked for in a file's name, and in the folders that make up this many parts."""

_ANDROID_FOLDER = re.compile(
    r"values(?:-mcc\d+)?(?:-mnc\d+)?-"
    r"(?:(?!car\b)(?P<language>[a-z]{2,3})(?:-r(?P<region>[A-Z]{2}))?|b\+(?P<tag>[\w+]+))(?:-.*)?"
)


def android_qualifier(lang: str) -> str:
    """Return a language as Android's folders name it: de, pt-rBR, b+sr+Latn or b+es+419."""
    tag = language_tag(lang)
    if re.fullmatch("[a-z]{2}(?:-[A-Z]{2})?", tag):
        return tag.replace("-", "-r")
    return "b+" + tag.replace("-", "+")


def language_of_android_folder(path: Path) -> str | None:
    """Return the language of a file such as `values-pt-rBR/strings.xml`, if it has one."""
    found = _ANDROID_FOLDER.fullmatch(path.absolute().parent.name)
    if not found:
        return None
    tag = (found["tag"] or "").replace("+", "-") or found["language"]
    if found["region"]:
        tag += "-" + found["region"]
    return language_tag(tag) if langcodes.tag_is_valid(tag) else None


def find_source(translation: Path, languages: Locales) -> Path:
    """Return the file that a file with one language translates.

    Its ledger names it. A file that we have not written has its source under the same path, with
    the source's language or with none: `en/app.json`, `app_en.arb`, `values/strings.xml`.
    """
    ledger = read_ledger(translation)
    if ledger and ledger.source and ledger.source.is_file():
        return ledger.source
    for candidate in _possible_sources(translation, languages):
        if candidate.is_file() and not candidate.samefile(translation):
            return Path(os.path.relpath(candidate))
    raise NoPairsError(
        f"{translation}: holds one language, and its source was not found; name the two files "
        f"alike, with {languages.target} in the path of the translation where the source has "
        f"{languages.source}"
    )


def _possible_sources(translation: Path, languages: Locales) -> Iterator[Path]:
    targets = "|".join(map(re.escape, _spellings(languages.target)))
    region = r"(?:[-_](?:r?[A-Z]{2}|[A-Z][a-z]{3})(?![A-Za-z]))*"
    in_part = re.compile(rf"(?P<separator>^|[-_.])(?i:{targets}){region}(?![^-_.])")
    sources = _spellings(languages.source)
    if language_of(languages.source) == "en":
        sources += ["en-US", "en_US"]

    parts = Path(os.path.abspath(translation)).parts
    for index in reversed(range(len(parts))[-MAX_PARTS:]):
        part = parts[index]
        for found in in_part.finditer(part):
            replacements = [found["separator"] + source for source in sources]
            for replacement in [*replacements, ""]:
                renamed = part[: found.start()] + replacement + part[found.end() :]
                yield Path(*parts[:index], renamed, *parts[index + 1 :])


def _spellings(lang: str) -> list[str]:
    """Return the ways to name a language in a path, the fullest first."""
    tag = language_tag(lang)
    spellings = [lang, tag, tag.replace("-", "_"), android_qualifier(lang), language_of(lang)]
    return list(dict.fromkeys(spellings))
