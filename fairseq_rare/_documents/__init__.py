"""Files that translators have, to segments and back.

A file is never written anew from its parsed form: translations are spliced into its own text, so
all the rest stays as it was.
"""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .._pipeline.translation import Translation

SUFFIXES = {
    "PO": (".po", ".pot"),
    "XLIFF": (".xlf", ".xliff", ".sdlxliff", ".mxliff"),
    "HTML": (".html", ".htm"),
}
_SIGNS = {
    "PO": re.compile(rb'^msgid +".*\n(?:(?:"|msgid_plural ).*\n)*msgstr(?:\[0\])? +"', re.M),
    "XLIFF": re.compile(rb"(?:^|>)[ \t]*<(?:\w+:)?xliff\s", re.M),
    "HTML": re.compile(rb"(?:^|>)[ \t]*<!doctype html", re.M | re.I),
}


def format_of(path: Path) -> str | None:
    return next((name for name, own in SUFFIXES.items() if path.suffix.lower() in own), None)


def is_document(path: Path) -> bool:
    return format_of(path) is not None


def looks_like_document(start: bytes) -> str | None:
    """The format that an input's first few KB plainly have. Prose that mentions one has none."""
    start = start.removeprefix(BOM_UTF8)
    return next((name for name, sign in _SIGNS.items() if sign.search(start)), None)


def translate_document(
    path: Path,
    source_lang: str,
    target_lang: str,
    translate: Callable[[list[str]], list[Translation]],
) -> bytes:
    """The whole translated file.

    `translate` is called once, after the file has been checked, with each distinct segment. Reasons
    for review that only the format knows, such as a missing plural form, are then added to the
    records that it returned, so that a report shows every entry that the file marks.
    """
    from .document import Document, Results
    from .languages import LanguagePair

    module = import_module(f".{format_of(path)}".lower(), __name__)
    document: Document = module.read(path, LanguagePair(source_lang, target_lang))
    segments = list(dict.fromkeys(document.segments()))
    results = Results(dict(zip(segments, translate(segments), strict=True)))
    content = document.write(results)
    results.update_records()
    return content
