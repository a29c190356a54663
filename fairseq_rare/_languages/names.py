"""What a language is called, by CLDR."""

from __future__ import annotations

import langcodes
from babel import Locale, UnknownLocaleError

from .codes import language_of

_ENGLISH = "en"
_WRITTEN_IN_SEVERAL_SCRIPTS = ("zh", "sr")
"""A model that is not told the script of these chooses one by chance."""


def english_name(code: str) -> str:
    """Return a name such as *Portuguese (Brazil)*. An unknown code is its own name."""
    names = Locale(_ENGLISH)
    language = language_of(code)
    if language not in names.languages:
        return code
    details = []
    if langcodes.tag_is_valid(code):
        tag = langcodes.Language.get(code)
        script = tag.script
        if language in _WRITTEN_IN_SEVERAL_SCRIPTS:
            script = tag.maximize().script
        if script:
            details.append(names.scripts.get(script, script))
        if tag.territory:
            details.append(names.territories.get(tag.territory, tag.territory))
    if details:
        return f"{names.languages[language]} ({', '.join(details)})"
    return str(names.languages[language])


def bare_names(code: str) -> list[str]:
    """Return the language's name in English and in itself, without a script or a region."""
    language = language_of(code)
    names = []
    for speaker in (_ENGLISH, language):
        try:
            name = Locale.parse(speaker).languages.get(language)
        except (UnknownLocaleError, ValueError):
            continue
        if name:
            names.append(name)
    return names
