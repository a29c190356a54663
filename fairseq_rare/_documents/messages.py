"""A program's message, with the conventions that PO and XLIFF files share."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from .accelerators import Accelerator, AcceleratorFinder
from .document import Result, Results
from .languages import LanguagePair
from .message_format import Quoting, quoting_of, review_reasons
from .plurals import placeholders, rule_of

# A bar between plural forms is single, and is not inside a placeholder, a tag or brackets.
_BAR = re.compile(r"\{[^{}]*\}|<[^<>]*>|\([^()]*\)|\[[^\s\[\],]*\]|\|\|+|(\|)")
_NUMBER = r"\s*(?:[-+]?Inf|\*|-?\d+(?:\.\d+)?)\s*"
_INTERVAL = re.compile(rf"\s*(?:\{{{_NUMBER}(?:,{_NUMBER})*\}}|[\[\]]{_NUMBER},{_NUMBER}[\[\]])\s*")
_KEYS = re.compile(r"\S{1,30}(?: [A-Z+]\S{0,30}){0,4}")
_LABEL = re.compile(r"\s*[a-z_]+: ")


@dataclass(frozen=True)
class _Form:
    prefix: str
    """Symfony's `{0}`, `]1,Inf[` or `one:`, which is not translated."""
    segment: str
    accelerator: Accelerator | None
    shortcut: str = ""
    """A menu item's tab and the keys after it, which are not translated."""

    @property
    def has_words(self) -> bool:
        return any(map(str.isalnum, self.segment))


@dataclass(frozen=True)
class Message:
    forms: tuple[_Form, ...]
    """The parts between the bars of `one|other`. Most messages have one."""
    reasons: tuple[str, ...]
    """Why it needs review, however it is translated."""
    quoting: Quoting | None

    @property
    def segments(self) -> list[str]:
        return [form.segment for form in self.forms if form.has_words]

    def translated(self, results: Results) -> Result:
        texts: list[str] = []
        review: list[str] = []
        for form in self.forms:
            result = results[form.segment] if form.has_words else Result(form.segment)
            if result.text.count("|") != form.segment.count("|"):
                result = results.flag(result, [form.segment], "a bar (|) was lost or added")
            text = form.accelerator.put_on(result.text) if form.accelerator else result.text
            texts.append(form.prefix + text + form.shortcut)
            review += result.review
        text = "|".join(texts)
        result = Result(self.quoting.write(text) if self.quoting else text, tuple(review))
        for reason in self.reasons:
            result = results.flag(result, self.segments, reason)
        return result


class MessageReader:
    def __init__(self, texts: Iterable[str], languages: LanguagePair) -> None:
        """`texts` are all of a file's source texts, which show what accelerator marks it uses."""
        self._accelerators = AcceleratorFinder(texts, languages.source)
        self._target = languages.target_tag

    def read(self, text: str, is_java: bool = False) -> Message:
        reasons = list(review_reasons(text, is_java, self._target))
        if quoting := quoting_of(text, is_java):
            text = quoting.read(text)
        parts = _split_at_bars(text)
        intervals = [_INTERVAL.match(part) for part in parts]
        if len(parts) == 1 or not (any(intervals) or _are_alike(parts)):
            return Message((self._form("", text),), tuple(reasons), quoting)
        labels = [_LABEL.match(part) for part in parts]
        prefixes = [found[0] if found else "" for found in (labels if all(labels) else intervals)]
        forms = (self._form(p, part[len(p) :]) for p, part in zip(prefixes, parts, strict=True))
        rule = rule_of(self._target)
        if rule and placeholders(text) and not any(intervals) and rule.common_forms != len(parts):
            reasons.append(
                f"the source has {len(parts)} plural forms between bars, "
                f"but {self._target} has {rule.common_forms}"
            )
        return Message(tuple(forms), tuple(reasons), quoting)

    def _form(self, prefix: str, text: str) -> _Form:
        label, tab, keys = text.partition("\t")
        if _KEYS.fullmatch(keys) and (accelerator := self._accelerators.find(label)):
            return _Form(prefix, accelerator.label, accelerator, tab + keys)
        accelerator = self._accelerators.find(text)
        return _Form(prefix, accelerator.label if accelerator else text, accelerator)


def _split_at_bars(text: str) -> list[str]:
    bars = [found.start() for found in _BAR.finditer(text) if found[1]] if "|" in text else []
    return [text[a + 1 : b] for a, b in zip([-1, *bars], [*bars, len(text)], strict=True)]


def _are_alike(parts: list[str]) -> bool:
    """Whether these read as forms of one message, and not as one sentence with a bar in it."""
    if any(part.count(a) != part.count(b) for part in parts for a, b in ("()", "[]", "{}")):
        return False  # the bar is within nested brackets, as in a usage line
    if max(map(len, parts)) > 3 * min(map(len, parts)) + 10:
        return False
    stems = [{word[:3] for word in re.findall(r"\w{3,}", part.lower())} for part in parts]
    shared = set.intersection(*stems)
    return bool(shared) and 3 * len(shared) >= min(map(len, stems))
