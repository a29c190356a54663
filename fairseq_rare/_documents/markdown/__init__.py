"""Markdown: CommonMark with GitHub's extensions, front matter and the tags of site generators.

`masks` hides what the parser does not know, `runs` reads the parser's events, and `blocks` makes
passages of them. `page` splices their translations into the file, each as `spelling` writes it.
`translated` reads a translation beside its source, once `alignment` has paired their blocks.
"""

from __future__ import annotations

from pathlib import Path

from ..document import FinishedPairs, TranslatedFile
from ..languages import Locales
from .blocks import MarkdownFile
from .page import MarkdownPage
from .translated import TranslatedPage


def read(path: Path, languages: Locales) -> MarkdownPage:
    return MarkdownPage(MarkdownFile(path, languages), languages)


def read_translated_pair(source: Path, translation: Path, languages: Locales) -> TranslatedFile:
    entries = TranslatedPage(source, translation, languages).entries()
    return TranslatedFile(None, None, list(entries))


def read_finished_pair(source: Path, translation: Path, languages: Locales) -> FinishedPairs:
    pairs = TranslatedPage(source, translation, languages).finished_pairs()
    return FinishedPairs(list(pairs), names_languages=False)
