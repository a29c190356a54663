"""The languages that a file names itself: in its header, its ledger or its path."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

from babel import localedata

from .._languages.codes import language_of, script_of_language
from .document import TranslatedFile
from .file_names import language_of_android_folder
from .languages import language_tag
from .ledger import read_ledger

GETTEXT_FOLDER = "LC_MESSAGES"
"""gettext looks for a language's catalogues in `LANG/LC_MESSAGES/`."""
NEAREST_PARTS = 3
"""With no source to compare it to, only a file's name and its nearest folders name its language."""

_CODE = re.compile(r"[A-Za-z0-9_.-]+(?:@[A-Za-z0-9]+)?")
_CODE_IN_NAME = re.compile(
    r"(?:^|(?<=[-_.]))[a-z]{2,3}(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Z]{2}|\d{3}))?(?![^-_.])"
)


@dataclass(frozen=True)
class NamedLanguages:
    """Each language is None if the file does not name it."""

    source: str | None = None
    target: str | None = None


def is_known(code: str | None) -> bool:
    """Tell whether this is a language's code. If so, it is also safe in a path and a command."""
    if code is None or not _CODE.fullmatch(code):
        return False
    return script_of_language(language_tag(code)) is not None


def languages_of_catalogue(path: Path, file: TranslatedFile) -> NamedLanguages:
    """Read the header. Django leaves its `Language` empty, and then gettext's folder tells."""
    source = file.source_lang if is_known(file.source_lang) else None
    if is_known(file.target_lang):
        return NamedLanguages(source, file.target_lang)
    folder = Path(os.path.abspath(path)).parent
    if folder.name == GETTEXT_FOLDER and _is_locale(folder.parent.name):
        return NamedLanguages(source, folder.parent.name)
    return NamedLanguages(source)


def languages_of_translation(path: Path, source: Path | None) -> NamedLanguages:
    """Find the languages of a file with one language, which may translate the file `source`."""
    ledger = read_ledger(path)
    if ledger:
        return NamedLanguages(ledger.languages.source, ledger.languages.target)
    android_lang = language_of_android_folder(path)
    if android_lang:
        return NamedLanguages(target=android_lang)
    if source is None:
        return NamedLanguages(target=_only(_codes_in(path, NEAREST_PARTS)))
    # A code that both paths have, as in `src/id/`, is only a name that looks like one.
    own_codes, source_codes = _codes_in(path), _codes_in(source)
    return NamedLanguages(_only(source_codes - own_codes), _only(own_codes - source_codes))


def _codes_in(path: Path, last_parts: int = 0) -> set[str]:
    """Return the codes of languages in a path's last parts, or with 0, in all of them."""
    codes: set[str] = set()
    for part in Path(os.path.abspath(path)).parts[-last_parts:]:
        codes.update(filter(_is_locale, _CODE_IN_NAME.findall(part)))
    return codes


def _is_locale(name: str) -> bool:
    """Nearly any three letters are some language's code, so only those in CLDR count."""
    return is_known(name) and localedata.exists(language_of(name))


def _only(codes: set[str]) -> str | None:
    return next(iter(codes)) if len(codes) == 1 else None
