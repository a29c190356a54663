"""A Markdown file as a document: its segments, and the file with their translations in it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from ..._checks.faults import Fault, FaultKind
from ..._pipeline.translation import Input
from ..document import Translations
from ..languages import Locales
from ..passages import SHORT_TAG, Passage, rewrite
from ..source import Source, SourceEdit, decode, insertion
from .anchors import anchor_element, anchor_key, heading_anchors
from .blocks import FRONT_MATTER, HTML_TEXT, MarkdownFile
from .front_matter import spell_value
from .runs import Run
from .spelling import Speller, end_with_label

_LINE_ENDS = re.compile(r"[\t\n\r\x85\u2028\u2029]+")


class MarkdownPage:
    def __init__(self, file: MarkdownFile, languages: Locales) -> None:
        self._file = file
        self._source = file.source
        self._languages = languages

    def segments(self) -> Iterator[Input]:
        for block in self._file.blocks:
            if block.passage:
                yield Input(block.passage.segment)

    def write(self, translations: Translations) -> bytes:
        anchors = heading_anchors(self._file)
        edits = list(self._language_edits())
        texts = []
        for block in self._file.blocks:
            run, passage = block.run, block.passage
            if passage is None:
                continue
            target = passage.checked(translations.target_of(Input(passage.segment)), translations)
            translation = _LINE_ENDS.sub(" ", target.text).strip(" ")
            if translation == passage.segment:
                continue
            spelling = self._spell(translation, run, passage)
            if spelling is None:
                reason = "the translation would change the page's structure, so the source is kept"
                translations.flag(target, Fault(FaultKind.FORMAT, reason))
                continue
            texts.append((passage, spelling))
            edits += self._label_edits(run)
            if _words_of(translation) != _words_of(passage.segment):
                for anchor in anchors.get(run.start, ()):
                    edits.append(insertion(run.start, anchor_element(anchor)))
        edits = rewrite(self._source, texts, edits)
        return self._source.encode_markup(self._source.edited(edits))

    def passages_in(self, translation: Source) -> list[tuple[int, int]]:
        target = self._languages.target
        content = translation.encode_markup(translation.text)
        blocks = MarkdownFile(translation.path, Locales(target, target), content).blocks
        return [(block.passage.start, block.passage.end) for block in blocks if block.passage]

    def decode(self, path: Path, content: bytes) -> Source:
        return decode(path, content, None)

    def _spell(self, translation: str, run: Run, passage: Passage) -> str | None:
        if run.element == HTML_TEXT:
            return translation  # Its passage escapes it as HTML.
        if run.element == FRONT_MATTER:
            return self._spell_value(translation, run.start, run.end)
        return Speller(self._file, run, passage, self._languages.target).spell(translation)

    def _spell_value(self, text: str, start: int, end: int) -> str:
        page = self._source.text
        return spell_value(text, page[start:end], is_toml=page.startswith("+++"))

    def _language_edits(self) -> Iterator[SourceEdit]:
        setting = self._file.language_setting
        if setting and self._languages.is_source(setting.text):
            spelling = self._spell_value(self._languages.target_tag, setting.start, setting.end)
            yield SourceEdit(setting.start, setting.end, spelling)

    def _label_edits(self, run: Run) -> Iterator[SourceEdit]:
        """`![logo]` finds its picture by its alt text, so a translation must name the label."""
        if run.image and run.image.label:
            old_end = self._source.text[run.end : run.image.end]
            yield SourceEdit(run.end, run.image.end, end_with_label(run.image.label, old_end))


def _words_of(segment: str) -> str:
    return anchor_key(SHORT_TAG.sub("", segment))
