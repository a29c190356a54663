"""Files that translators have, to segments and back.

A file is never written anew from its parsed form: translations are spliced into its own text, so
all the rest stays as it was.
"""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .._pipeline.translation import Translation

_MODULES = {
    ".po": "po",
    ".pot": "po",
    ".xlf": "xliff",
    ".xliff": "xliff",
    ".html": "html",
    ".htm": "html",
}


def is_document(path: Path) -> bool:
    return path.suffix.lower() in _MODULES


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

    module = import_module(f".{_MODULES[path.suffix.lower()]}", __name__)
    document: Document = module.read(path, LanguagePair(source_lang, target_lang))
    segments = list(dict.fromkeys(document.segments()))
    results = Results(dict(zip(segments, translate(segments), strict=True)))
    content = document.write(results)
    results.update_records()
    return content
