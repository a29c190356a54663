"""`fairseq_rare.check`, for a translation that anyone made."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, partial

from .._checks.check import check_text
from .._checks.faults import Fault
from .._languages.pair import Languages
from .._memory.checking import check_against_memory
from .._terms.files import read_glossary
from .arguments import (
    GlossaryArgument,
    GlossaryLike,
    MemoryArgument,
    MemoryLike,
    placeholders_of,
    valid_text,
)


def check(
    source: str,
    translation: str,
    source_lang: str,
    target_lang: str,
    glossary: GlossaryLike = None,
    *,
    memory: MemoryLike = None,
    placeholders: Sequence[str] = (),
) -> list[Fault]:
    """Return what is wrong or unclear in a translation, the worst first. It needs no model.

    Args:
        source: The text that was translated. It may be a paragraph.
        translation: Its translation.
        source_lang: The code of the source's language, such as "en".
        target_lang: The code of the translation's language.
        glossary: A file, a list of files, or a mapping from each term to its translation.
        memory: Earlier translations, as a file, a list of files or a list of pairs. A word that
            they nearly always translate otherwise is reported as unclear.
        placeholders: Regular expressions for placeholders of your own.
    """
    languages = Languages(source_lang, target_lang)
    languages.check_codes()
    source, translation = (
        valid_text(source, "the source"),
        valid_text(translation, "the translation"),
    )
    (terms,) = _glossary_argument(languages).resolve(glossary, count=1)
    faults = check_text(source, translation, languages, terms, placeholders_of(placeholders))
    if known := _memory_argument(languages).resolve(memory):
        faults += check_against_memory(known, source, translation, terms)
    return faults


@lru_cache(maxsize=8)
def _memory_argument(languages: Languages) -> MemoryArgument:
    return MemoryArgument(languages)


@lru_cache(maxsize=8)
def _glossary_argument(languages: Languages) -> GlossaryArgument:
    """Keep one for each pair of languages, so that a file is not read again for each line."""
    read = partial(read_glossary, source_lang=languages.source, target_lang=languages.target)
    return GlossaryArgument(read, languages.source)
