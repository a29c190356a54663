"""Check a translation that a catalogue holds, allowing for the conventions of messages."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from .._checks.check import check_text
from .._checks.faults import Fault, FaultKind, severity
from .._languages.pair import Languages
from .._memory.checking import check_against_memory
from .._memory.memory import Memory
from .._terms.glossary import Glossary
from .._text.placeholders import Placeholders
from .._text.protected import is_count
from .accelerators import AcceleratorFinder
from .apostrophes import find_quoting_fault, quoting_of, unquote
from .bar_plurals import find_forms, split_at_bars
from .document import TranslatedEntry
from .icu_braces import find_brace_error
from .plurals import placeholders_in

BAR_FORM_NUMBER = 1
"""A form between bars does not say which numbers it serves, so any may be the one for this."""


class EntryChecker:
    def __init__(
        self,
        entries: Iterable[TranslatedEntry],
        languages: Languages,
        glossary: Glossary | None,
        patterns: tuple[str, ...],
        memory: Memory | None = None,
    ) -> None:
        """`entries` are all of a file's, whose sources show what accelerator marks it uses."""
        sources = (source for entry in entries for source in entry.sources)
        self._accelerators = AcceleratorFinder(sources, languages.source)
        self._languages = languages
        self._glossary = glossary
        self._patterns = patterns
        self._memory = memory

    def check(self, entry: TranslatedEntry) -> list[Fault]:
        """Return the entry's distinct faults, the worst first."""
        placeholders = replace(entry.placeholders, patterns=self._patterns)
        faults = list(entry.faults)
        quoting = quoting_of(entry.sources[0], placeholders.formats)
        quoting_fault = find_quoting_fault(
            entry.translation, quoting, "java" in placeholders.formats
        )
        if quoting_fault:
            faults.append(quoting_fault)
        brace_error = find_brace_error(entry.sources[0], entry.translation, placeholders.formats)
        if brace_error:
            faults.append(Fault(FaultKind.FORMAT, brace_error))
        sources = [unquote(source, quoting) for source in entry.sources]
        translation = unquote(entry.translation, quoting)

        source_forms = find_forms(sources[0])
        if len(source_forms) == 1 or len(sources) > 1:
            faults.extend(self._check_form(sources, translation, placeholders, entry.only_number))
        else:
            sources = [form.text for form in source_forms]
            for form in split_at_bars(translation):
                faults.extend(self._check_form(sources, form.text, placeholders, BAR_FORM_NUMBER))
        by_message = {fault.message: fault for fault in faults}
        return sorted(by_message.values(), key=severity)

    def _check_form(
        self,
        sources: Sequence[str],
        translation: str,
        placeholders: Placeholders,
        only_number: int | None,
    ) -> list[Fault]:
        """Return the faults against whichever source the translation follows best."""
        candidates = list(reversed(sources))  # Most forms follow the plural.
        if only_number is not None:
            for source in sources:
                candidates.extend(_without_count(source, placeholders, only_number))
        outcomes = []
        for source in candidates:
            faults = self._check_text(source, translation, placeholders)
            if not faults:
                return []
            outcomes.append(faults)
        return min(outcomes, key=_weight)

    def _check_text(self, source: str, translation: str, placeholders: Placeholders) -> list[Fault]:
        accelerator = self._accelerators.find(source, placeholders)
        if accelerator:
            source, translation = accelerator.label, accelerator.take_off(translation)
        faults = check_text(source, translation, self._languages, self._glossary, placeholders)
        if self._memory:
            faults += check_against_memory(self._memory, source, translation, self._glossary)
        return faults


def _weight(faults: list[Fault]) -> tuple[int, int]:
    """One fault that is certain weighs more than any number that are unclear."""
    return sum(fault.certain for fault in faults), len(faults)


def _without_count(source: str, placeholders: Placeholders, number: int) -> list[str]:
    """Return the source as it may be read for one number: with that number, or with none."""
    spans = placeholders_in(source, placeholders)
    counts = [span for span in spans if is_count(span)] or spans
    readings = []
    for count in counts:
        for written in ("", str(number)):
            readings.append(source[: count.start] + written + source[count.end :])
    return readings
