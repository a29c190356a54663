"""A program's message, with the conventions that PO and XLIFF files share."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from .._checks.faults import Fault, FaultKind
from .._memory.pairs import MemoryPair
from .._pipeline.translation import Input
from .._text.placeholders import Placeholders
from .accelerators import Accelerator, AcceleratorFinder
from .apostrophes import Quoting, find_quoting_fault, quote, quoting_of, unquote
from .bar_plurals import BarForm, find_forms, split_at_bars
from .document import Target, Translations, joined
from .icu_messages import find_message_faults, with_whole_sentences
from .languages import Locales
from .plurals import placeholders_in, rule_of

_SHORTCUT_KEYS = re.compile(r"\S{1,30}(?: [A-Z+]\S{0,30}){0,4}")
"""This matches the keys after the tab of a menu item, such as `Ctrl + Page Down`."""


@dataclass(frozen=True)
class MessageForm:
    """A message, or one of its plural forms between bars."""

    prefix: str
    """This is the form's interval or label, which is not translated."""
    segment: Input
    accelerator: Accelerator | None
    shortcut: str = ""
    """This is a menu item's tab and the keys after it, which are not translated."""

    @property
    def has_words(self) -> bool:
        return any(map(str.isalnum, self.segment.text))

    def translated(self, translations: Translations) -> Target:
        target = Target(self.segment.text)
        if self.has_words:
            target = translations.target_of(self.segment)
        if target.text.count("|") != self.segment.text.count("|"):
            fault = Fault(FaultKind.FORMAT, "a bar (|) was lost or added")
            target = translations.flag(target, fault)
        text = target.text
        if self.accelerator:
            text = self.accelerator.put_on(text)
        return joined(self.prefix + text + self.shortcut, [target])


@dataclass(frozen=True)
class Message:
    source: str
    forms: tuple[MessageForm, ...]
    faults: tuple[Fault, ...]
    """These say why it needs review, however it is translated."""
    quoting: Quoting

    @property
    def segments(self) -> list[Input]:
        return [form.segment for form in self.forms if form.has_words]

    def translated(self, translations: Translations) -> Target:
        parts = [form.translated(translations) for form in self.forms]
        text = quote("|".join(part.text for part in parts), self.source, self.quoting)
        target = joined(text, parts)
        for fault in self.faults:
            target = translations.flag(target, fault)
        quoting_fault = find_quoting_fault(text, self.quoting, is_java=False)
        if quoting_fault:
            target = translations.flag(target, quoting_fault)
        return target


class MessageReader:
    def __init__(self, texts: Iterable[str], languages: Locales) -> None:
        """`texts` are all of a file's source texts, which show what accelerator marks it uses."""
        self._accelerators = AcceleratorFinder(texts, languages.source)
        self._target_lang = languages.target_tag

    def read(
        self,
        source: str,
        placeholders: Placeholders,
        context: str = "",
        comment: str = "",
        max_length: int | None = None,
    ) -> Message:
        """Take a message apart into what is translated, and what is put back afterwards.

        `context`, `comment` and `max_length` go to each of its segments, as `Input` describes them.
        """
        quoting = quoting_of(source, placeholders.formats)
        faults = []
        if quoting is Quoting.BY_HAND:
            text = source
            reason = "an apostrophe in the source quotes a brace or #; double those that are text"
            faults.append(Fault(FaultKind.FORMAT, reason, certain=False))
        else:
            text = with_whole_sentences(unquote(source, quoting))
        faults.extend(find_message_faults(text, self._target_lang))
        if placeholders.formats:
            faults.extend(_find_accidental_placeholders(text, placeholders))

        bar_forms = find_forms(text)
        if len(bar_forms) > 1 and placeholders_in(text, placeholders):
            faults.extend(self._count_faults(bar_forms))
        placeholders = replace(placeholders, is_message=True)
        whole = Input(
            text, placeholders=placeholders, context=context, comment=comment, max_length=max_length
        )
        forms = [self._read_form(form, whole) for form in bar_forms]
        return Message(source, tuple(forms), tuple(faults), quoting)

    def segment_pairs(self, pair: MemoryPair, placeholders: Placeholders) -> Iterator[MemoryPair]:
        """Take a person's translation apart as its source is, and yield a pair for each segment."""
        message = self.read(pair.source, placeholders)
        translation = pair.translation
        if message.quoting is not Quoting.BY_HAND:
            translation = with_whole_sentences(unquote(translation, message.quoting))
        texts = [translation]
        if len(message.forms) > 1:
            bar_forms = split_at_bars(translation)
            prefixes = [form.prefix.strip() for form in message.forms]
            if [form.prefix.strip() for form in bar_forms] != prefixes:
                return  # We cannot tell which form translates which.
            texts = [form.text for form in bar_forms]
        for form, text in zip(message.forms, texts, strict=True):
            if form.shortcut:
                text = text.partition("\t")[0]
            if form.accelerator:
                text = form.accelerator.take_off(text)
            if form.has_words and text.strip():
                yield replace(pair, source=form.segment.text, translation=text)

    def _count_faults(self, forms: list[BarForm]) -> list[Fault]:
        """Return a fault if the target language needs another number of forms between bars."""
        rule = rule_of(self._target_lang)
        if not rule or rule.common_forms == len(forms) or any(form.has_interval for form in forms):
            return []
        reason = (
            f"the source has {len(forms)} plural forms between bars, "
            f"but {self._target_lang} has {rule.common_forms}"
        )
        return [Fault(FaultKind.FORMAT, reason)]

    def _read_form(self, form: BarForm, whole: Input) -> MessageForm:
        placeholders = whole.placeholders
        label, tab, keys = form.text.partition("\t")
        if _SHORTCUT_KEYS.fullmatch(keys):
            accelerator = self._accelerators.find(label, placeholders)
            if accelerator:
                segment = replace(whole, text=accelerator.label)
                return MessageForm(form.prefix, segment, accelerator, tab + keys)
        accelerator = self._accelerators.find(form.text, placeholders)
        text = accelerator.label if accelerator else form.text
        return MessageForm(form.prefix, replace(whole, text=text), accelerator)


def _find_accidental_placeholders(text: str, placeholders: Placeholders) -> list[Fault]:
    """xgettext reads `90% full` as a C format with `% f` in it, which msgfmt then demands."""
    faults = []
    for span in placeholders_in(text, placeholders):
        if span.text.startswith("% "):
            reason = (
                f"'{span.text}' is a placeholder in the declared format, so it was copied; "
                "if it is prose, correct the message's format flag"
            )
            faults.append(Fault(FaultKind.FORMAT, reason, certain=False))
    return faults


def length_fault(length: int, limit: int | None, setting: str) -> Fault | None:
    """Return a fault if a translation is longer than the file's `setting` allows."""
    if limit is None or length <= limit:
        return None
    reason = f"the target has {length} characters, but {setting} is {limit}; shorten it"
    return Fault(FaultKind.FORMAT, reason)
