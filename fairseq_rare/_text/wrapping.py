"""Line breaks that only wrap a sentence: take them out to translate it, and put some back."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection

import regex

from .scripts import UNSPACED

MIN_WORDS_IN_WRAPPED_LINE = 3
"""A line with fewer words is a heading or a label, since nobody wraps a sentence so early."""
MIN_FULL_LINE_WIDTH = 40
"""A shorter line is not taken to have run out of room, however short its neighbours are."""
FULL_LINE_SHARE = 0.85
"""A line is full if it would take this share of the widest line with the next word added."""

_WORD = regex.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]*\p{{L}}[^\s{UNSPACED}]*")
_SENTENCE_END = regex.compile(r"""[\p{Sentence_Terminal}…]["'”’»)\]」]*(?:</\w+>)*\s*$""")
_OPEN_END = regex.compile(r"""[\p{L}\p{M}\p{N},;，、،"'”’»)}%>`–—] ?$""")
_LIST_ITEM = regex.compile(r"[-+*•·–—#>|=]|\(?(?:\d{1,2}|\p{L})[.)]\s")
_LABEL = regex.compile(r"[^\s:：]+(?: [^\s:：]+)? ?(?::\s|:$|：)")
_USAGE = regex.compile(r"\[-|\[[A-Z]{2}|\]\.\.\.| \| ")
_COLUMNS = regex.compile(r"\t|[^\s.!?:]  +\S|\S   +\S")
_LOWER_CASE_START = regex.compile(r"""["'“‘„«(`]?\p{Ll}""")
_BREAK_PLACE = regex.compile(
    r"(?<=\S) (?=[^\s:;!?»%]|%\S)"
    rf"|(?<=[{UNSPACED}，、])(?=[{UNSPACED}])(?![\p{{M}}\p{{Lm}}\p{{P}}])"
)


def unwrapped(text: str) -> str:
    """Return the text with a space for each line break that only wraps a sentence.

    The result is as long as `text`, so an offset means the same in both. Breaks between
    sentences, list items, usage lines, headings and labels stay.
    """
    if "\n" not in text:
        return text
    lines = text.split("\n")
    widest = max(len(line) for line in lines)
    ends_as_sentence = _paragraph_ends_as_sentence(lines)
    parts = [lines[0]]
    for index in range(1, len(lines)):
        if _is_wrapped(lines[index - 1], lines[index], widest, ends_as_sentence[index]):
            parts.append(" ")
        else:
            parts.append("\n")
        parts.append(lines[index])
    return "".join(parts)


def wrap_points(translation: str, source: str, closed: Collection[int]) -> list[int]:
    """Return where to break a translation so that it is wrapped about as its source was.

    `source` is one sentence with its line breaks, and no break falls at an offset in `closed`.
    The offsets are in order. Where one holds a space, the break replaces the space; in a
    script without spaces, the break goes in before the character at the offset.
    """
    breaks = [match.start() for match in regex.finditer("\n", source)]
    if translation == source.replace("\n", " "):
        return [offset for offset in breaks if offset not in closed]

    places = [match.start() for match in _BREAK_PLACE.finditer(translation)]
    places = [offset for offset in places if offset not in closed]
    if not places:
        return []
    chosen = set()
    for offset in breaks:
        chosen.add(_nearest(places, offset * len(translation) / len(source)))
    return sorted(chosen)


def _paragraph_ends_as_sentence(lines: list[str]) -> list[bool]:
    """Tell for each line whether it, or a later line of its paragraph, ends a sentence."""
    answers = []
    has_ended = False
    for line in reversed(lines):
        if not line.strip():
            has_ended = False
        elif _SENTENCE_END.search(line):
            has_ended = True
        answers.append(has_ended)
    return answers[::-1]


def _is_wrapped(line: str, next_line: str, widest: int, ends_as_sentence: bool) -> bool:
    """Tell whether the sentence on `line` runs on into `next_line`."""
    if not next_line or next_line[0].isspace() or not _OPEN_END.search(line):
        return False
    if len(_WORD.findall(line)) < MIN_WORDS_IN_WRAPPED_LINE:
        return False
    if _LIST_ITEM.match(next_line) or _is_layout(line) or _is_layout(next_line):
        return False

    next_word = next_line.split()[0]
    width = len(line) + 1 + len(next_word)
    is_full = width >= max(MIN_FULL_LINE_WIDTH, FULL_LINE_SHARE * widest)
    if _LABEL.match(next_line) and (_LABEL.match(line) or not is_full):
        return False
    if _LOWER_CASE_START.match(next_line):
        return ends_as_sentence or is_full or line[0].isupper()
    return ends_as_sentence and is_full


def _is_layout(line: str) -> bool:
    """Tell whether a line is a row of a table or shows how a command is used."""
    return bool(_COLUMNS.search(line) or _USAGE.search(line))


def _nearest(places: list[int], wanted: float) -> int:
    index = bisect_left(places, wanted)
    neighbours = places[max(index - 1, 0) : index + 1]
    return min(neighbours, key=lambda place: abs(place - wanted))
