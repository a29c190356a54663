"""Take the translation out of what a chat model has said around it.

Each step looks at the source too, since a text may itself have a label, quotation marks or a fence.
"""

from __future__ import annotations

import json

import regex

from ..._checks.faults import Fault, FaultKind, quoted
from ..._languages.codes import language_of
from ..._languages.commentary import NOTE, PREAMBLE, REFUSAL, REFUSALS_LANGUAGE, TRANSLATING
from ..._languages.names import bare_names
from ..._languages.pair import Languages
from ..engine import Hypothesis
from .model import Reply

MAX_PREAMBLE_CHARACTERS = 120

_REASONING_NAMES = "think|thinking|thought|reasoning"
_REASONING_START = regex.compile(rf"(?i)\s*(?:<(?:{_REASONING_NAMES})>|\[THINK\])")
_REASONING_END = regex.compile(rf"(?ir)</(?:{_REASONING_NAMES})>|\[/THINK\]")
"""The start may be missing, as some chat templates write it into the prompt."""
_FENCE = regex.compile(r"(?s)```(?:[\w-]*[ \t]*\n)?(.*?)(?:```|\Z)")
_LABEL = regex.compile(rf"([^:：\n]{{1,{MAX_PREAMBLE_CHARACTERS}}})[:：](?:\*\*)?\s*")
_COLON = regex.compile("[:：]")
_JSON_START = regex.compile(r'(?:\[\s*)?\{\s*"|\[\s*"')
_ELEMENT = regex.compile(r"(?s)<([\w-]+)>(.*)</\1>")
_BLOCK_MARK = regex.compile(r"([>#*•→=-])\1* +")
_BLANK_LINE = regex.compile(r"\n\s*\n")
_LAST_BRACKETS = regex.compile(r"\s*\([^()]*\)\.?\Z")
_ENCLOSING_MARKS = (
    *(('"', '"'), ("“", "”"), ("„", "“"), ("„", "”"), ("«", "»"), ("»", "«"), ("「", "」")),
    *(("'", "'"), ("‘", "’"), ("`", "`"), ("**", "**")),
)
_QUOTATION_MARK = regex.compile(r"""["“”„«»「」`]|(?<!\w)['‘’]|['’](?!\w)|\*\*""")


def has_reasoning(reply: Reply) -> bool:
    """Tell whether the model has spent tokens on reasoning, wherever its server puts that."""
    return reply.shows_reasoning or _REASONING_START.match(reply.text) is not None


class ReplyReader:
    def __init__(self, languages: Languages) -> None:
        self._target_names = [name.lower() for name in bare_names(languages.target)]
        self._source_names = [name.lower() for name in bare_names(languages.source)]
        self._english_stands_out = language_of(languages.target) != REFUSALS_LANGUAGE

    def translation_in(self, reply: Reply, source: str) -> Hypothesis:
        """Return the translation of `source`, with the faults that only the reply itself shows."""
        text = _without_reasoning(reply.text.replace("\r\n", "\n"), source).strip()
        if reply.is_refused or self._is_refusal(text, source):
            message = "the model refused to translate the text"
            return Hypothesis(text, faults=[Fault(FaultKind.COMMENTARY, message)])
        text = _inside_fence(text, source)
        text = self._without_preamble(text, source)
        unwrapped = _inside_json(text, source)
        if unwrapped is None:
            message = "the model wrote JSON, in which no one text is the translation"
            return Hypothesis(text, faults=[Fault(FaultKind.COMMENTARY, message)])
        text = _without_own_markup(unwrapped, source)
        text, faults = _without_afterword(text, source)
        return Hypothesis(_without_enclosing_marks(text, source), cut=reply.is_cut, faults=faults)

    def _is_refusal(self, text: str, source: str) -> bool:
        if not self._english_stands_out or REFUSAL.match(source.lower()):
            return False
        return REFUSAL.match(text.lower()) is not None

    def _without_preamble(self, text: str, source: str) -> str:
        """Remove the lines and the labels that come before the translation."""
        lines = text.split("\n")
        while len(lines) > 1 + source.count("\n") and self._is_preamble(lines[0], source):
            del lines[0]
        text = "\n".join(lines).strip()
        label = _LABEL.match(text)
        has_own_colon = len(_COLON.findall(text)) > len(_COLON.findall(source))
        if (
            label
            and has_own_colon
            and not _JSON_START.match(text)
            and self._announces(label[1], source)
        ):
            return text[label.end() :]
        return text

    def _is_preamble(self, line: str, source: str) -> bool:
        """Tell whether a line that has another after it is no part of the translation."""
        line = line.strip(" \t*#-")
        if not line:
            return True
        label = _LABEL.match(line)
        if label and label[1].lower() in self._source_names and line[label.end() :] == source:
            return True
        if len(line) > MAX_PREAMBLE_CHARACTERS:
            return False
        if line.endswith((":", "：")):
            return not _COLON.search(source) or self._announces(line[:-1], source)
        return label is None and self._is_english_chatter(line.lower(), source)

    def _announces(self, label: str, source: str) -> bool:
        """Tell whether the words before a colon are like *Translation* or *Spanish*."""
        words = label.strip(" *#").lower()
        if TRANSLATING.search(words) and not TRANSLATING.search(source.lower()):
            return True
        if words.partition(" (")[0] in self._target_names:
            return True
        return self._is_english_chatter(words, source)

    def _is_english_chatter(self, words: str, source: str) -> bool:
        """Tell whether some words announce an answer, and cannot be the start of a translation."""
        if not self._english_stands_out or source.lower().startswith(words):
            return False
        return PREAMBLE.fullmatch(words) is not None


def _without_reasoning(text: str, source: str) -> str:
    end = _REASONING_END.search(text)
    if end and end[0] in source:
        # The translation has such a tag too, so reasoning can only be told by its start.
        start = _REASONING_START.match(text)
        if start and text.count(end[0]) > source.count(end[0]):
            return text.partition(end[0])[2]
        return text
    if end:
        return text[end.end() :]
    if _REASONING_START.match(text) and not _REASONING_START.search(source):
        return ""
    return text


def _inside_fence(text: str, source: str) -> str:
    fence = _FENCE.search(text)
    if fence and fence[1].strip() and "```" not in source:
        return str(fence[1].strip())
    return text


def _inside_json(text: str, source: str) -> str | None:
    """Return the translation in a reply that is JSON, or None if there is no telling which it is.

    Any other reply is returned as it is.
    """
    if not _JSON_START.match(text) or _JSON_START.search(source):
        return text
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    while isinstance(value, dict | list):
        members = value.values() if isinstance(value, dict) else value
        others = [member for member in members if member != source]
        if len(others) != 1:
            return None
        value = others[0]
    if not isinstance(value, str):
        return None
    # JSON can hold half a character, which could not be written to a file.
    return value.encode(errors="ignore").decode().strip()


def _without_own_markup(text: str, source: str) -> str:
    """Remove an element around the whole text, and the sign of a quote, a heading or a list."""
    element = _ELEMENT.fullmatch(text)
    if element and "<" not in source:
        text = element[2].strip()
    mark = _BLOCK_MARK.match(text)
    if mark and source[:1].isalnum():
        return text[mark.end() :]
    return text


def _without_afterword(text: str, source: str) -> tuple[str, list[Fault]]:
    """Remove what follows the translation. A text that we send never has a blank line.

    What we cannot recognise as a remark may have been a part of the translation, and is reported.
    """
    if _BLANK_LINE.search(source):
        return text, []
    text, *rest = _BLANK_LINE.split(text, maxsplit=1)
    lines = text.split("\n")
    for index in range(1 + source.count("\n"), len(lines)):
        if _is_remark(lines[index], source):
            text = "\n".join(lines[:index])
            break
    brackets = _LAST_BRACKETS.search(text)
    if brackets and brackets.start() and "(" not in source and _is_remark(brackets[0], source):
        text = text[: brackets.start()]
    if rest and not _is_remark(rest[0], source):
        message = f"the reply went on with {quoted(rest[0])}, which was left out"
        return text.strip(), [Fault(FaultKind.COMMENTARY, message, certain=False)]
    return text.strip(), []


def _is_remark(text: str, source: str) -> bool:
    text, source = text.lower(), source.lower()
    if NOTE.match(text) and not _COLON.search(source):
        return True
    return bool(TRANSLATING.search(text)) and not TRANSLATING.search(source)


def _without_enclosing_marks(text: str, source: str) -> str:
    """Remove quotation marks around the whole text, unless they may translate the source's."""
    if len(_QUOTATION_MARK.findall(text)) < len(_QUOTATION_MARK.findall(source)) + 2:
        return text
    for opening, closing in _ENCLOSING_MARKS:
        if text.startswith(opening) and text.endswith(closing):
            inside = text[len(opening) : -len(closing)]
            # In `"Save" replaces "Open"` the first mark is closed long before the end.
            has_marks_of_its_own = closing in inside and not _QUOTATION_MARK.search(source)
            if not has_marks_of_its_own:
                return inside.strip()
    return text
