"""Read a translation beside its source, to check it or to use it as a memory."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..._checks.faults import Fault, FaultKind
from ..._errors import RareError
from ..._memory.pairs import MemoryPair
from ..document import TranslatedEntry
from ..inline_codes import InlineCode, Part, with_short_tags
from ..languages import Locales
from ..ledger import machine_lines, read_ledger
from ..line_numbers import LineNumbers
from ..passages import SHORT_TAG, Passage, Role
from .alignment import Stretch, align
from .blocks import LAYOUT, Block, MarkdownFile
from .markup_faults import markup_faults
from .runs import InlineMarkup


class TranslatedPage:
    def __init__(self, source: Path, translation: Path, languages: Locales) -> None:
        self._source = MarkdownFile(source, languages)
        self._translation = MarkdownFile(translation, Locales(languages.target, languages.target))
        self._source_lines = LineNumbers(self._source.source.text)
        self._lines = LineNumbers(self._translation.source.text)
        self._stretches = list(align(self._source.blocks, self._translation.blocks))

        self._machine_lines = machine_lines(translation, self._translation.content)
        self._machine_words = set()
        ledger = read_ledger(translation)
        if ledger and ledger.page:
            for stored in ledger.page.translations.values():
                self._machine_words.add(_letters_and_digits(stored.text))

    def entries(self) -> Iterator[TranslatedEntry]:
        """Yield an entry for each pair of blocks, and one for each stretch that has no pairs."""
        line = 1
        for stretch in self._stretches:
            if not stretch.is_paired:
                if stretch.translation:
                    line = self._lines.at(stretch.translation[0].run.start)
                yield TranslatedEntry(line, ("",), "", faults=(self._unpaired_fault(stretch),))
                continue
            for source, translation in zip(stretch.source, stretch.translation, strict=True):
                line = self._lines.at(translation.run.start)
                faults = tuple(markup_faults(source.run, translation.run))
                if source.passage or faults:
                    texts = (_words(source),), _words(translation)
                    is_fuzzy = self._is_by_a_machine(translation)
                    yield TranslatedEntry(line, *texts, is_fuzzy=is_fuzzy, faults=faults)

    def finished_pairs(self) -> Iterator[MemoryPair]:
        """Yield what a person has translated, in the form in which a page gives its segments."""
        path = self._translation.source.path
        paired = [stretch for stretch in self._stretches if stretch.is_paired]
        if self._stretches and not paired:
            raise RareError(
                f"{path}: has other headings and blocks than {self._source.source.path}, so none "
                "can be paired; give a translation of that very version, or leave the memory out"
            )
        for stretch in paired:
            for source, translation in zip(stretch.source, stretch.translation, strict=True):
                if not source.passage or not translation.passage:
                    continue
                faults = markup_faults(source.run, translation.run)
                if any(fault.certain for fault in faults) or self._is_by_a_machine(translation):
                    continue
                texts = with_short_tags(_parts(source.passage), _parts(translation.passage))
                if texts[0] != texts[1]:
                    yield MemoryPair(*texts, f"{path}:{self._lines.at(translation.run.start)}")

    def _is_by_a_machine(self, block: Block) -> bool:
        """The words are compared as well as the lines, since a formatter may have wrapped them."""
        if block.passage and _letters_and_digits(block.passage.segment) in self._machine_words:
            return True
        first, last = self._lines.at(block.run.start), self._lines.at(block.run.end - 1)
        return self._machine_lines.issuperset(range(first, last + 1))

    def _unpaired_fault(self, stretch: Stretch) -> Fault:
        if not stretch.source:
            message = f"the source has nothing for {_lines_of(stretch.translation, self._lines)}"
            return Fault(FaultKind.ADDITION, message, certain=False)
        in_source = f"{_lines_of(stretch.source, self._source_lines)} of the source"
        if not stretch.translation:
            return Fault(FaultKind.INCOMPLETE, f"nothing translates {in_source}", certain=False)
        message = (
            f"the blocks of {_lines_of(stretch.translation, self._lines)} differ from those of "
            f"{in_source}, so they were not checked"
        )
        return Fault(FaultKind.FORMAT, message, certain=False)


def _lines_of(blocks: Sequence[Block], lines: LineNumbers) -> str:
    first, last = lines.at(blocks[0].run.start), lines.at(blocks[-1].run.end - 1)
    return f"lines {first} to {last}" if first < last else f"line {first}"


def _letters_and_digits(segment: str) -> str:
    return "".join(filter(str.isalnum, SHORT_TAG.sub("", segment)))


def _words(block: Block) -> str:
    """Return a block's text without its markup, which has been compared already."""
    if block.passage is None:
        return ""
    text = ""
    for part in _parts(block.passage):
        if isinstance(part, str):
            text += part
        elif part.role in (Role.WORD, Role.BREAK):
            text += " "
    return LAYOUT.sub(" ", text).strip()


def _parts(passage: Passage) -> list[Part]:
    parts: list[Part] = []
    for part in SHORT_TAG.split(passage.segment):
        code = passage.codes.get(part)
        if code is None:
            parts.append(part)
        else:
            identity = code.identity if isinstance(code, InlineMarkup) else ""
            parts.append(InlineCode(code.role, identity))
    return parts
