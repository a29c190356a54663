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
USUAL_LINE_WIDTH = 60
"""Few people wrap their text before this column."""
FULL_LINE_SHARE = 0.85
"""A line is full if it would take this share of the widest line with the next word added."""

_INDENT = regex.compile(r"\n *")
_WORD = regex.compile(rf"[{UNSPACED}]{{1,2}}|[^\s{UNSPACED}]*\p{{L}}[^\s{UNSPACED}]*")
_SENTENCE_END = regex.compile(r"""[\p{Sentence_Terminal}…]["'”’»)\]」]*(?:</\w+>)*\s*$""")
_OPEN_END = regex.compile(r"""[\p{L}\p{M}\p{N},;，、،"'”’»)}%>`–—] ?$""")
_LIST_ITEM = regex.compile(r"[-+*•·–—#>|=]|\(?(?:\d{1,2}|\p{L})[.)]\s|\S - ")
_LABEL = regex.compile(r"[^\s:：]+(?: [^\s:：]+)? ?(?::\s|:$|：)")
_USAGE = regex.compile(r"\[-|\[[A-Z]{2}|\]\.\.\.| \| ")
_COLUMNS = regex.compile(r"\t|[^\s.!?:]  +\S|\S   +\S")
_LOWER_CASE_START = regex.compile(r"""["'“‘„«(`]?(?:--)?\p{Ll}""")
_BREAK_PLACE = regex.compile(
    r"(?<=\S) (?=[^:;!?»%]|%\S)"
    rf"|(?<=[{UNSPACED}，、])(?=[{UNSPACED}])(?![\p{{M}}\p{{Lm}}\p{{P}}])"
)


def unwrapped(text: str) -> str:
    """Return the text with a space for each line break that only wraps a sentence.

    The result is as long as `text`, so an offset means the same in both, and the indent after such
    a break stays. So do the breaks between sentences, list items, usage lines, headings and labels.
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


def line_break(translation: str, offset: int, source: str) -> str:
    """Return what to write at one of the `wrap_points`: a line break, and the source's indent."""
    if translation.startswith("  ", offset) or translation == source.replace("\n", " "):
        return "\n"  # The indent has come through.
    indent = _INDENT.search(source)
    return str(indent[0]) if indent else "\n"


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
    first, second = line.lstrip(" "), next_line.lstrip(" ")
    if not _may_run_on(first, second):
        return False
    next_word = second.split()[0]
    width = len(line) + 1 + len(next_word)
    is_full = width >= max(MIN_FULL_LINE_WIDTH, FULL_LINE_SHARE * widest)
    if _LABEL.match(second) and (_LABEL.match(first) or not is_full):
        return False

    starts_in_lower_case = bool(_LOWER_CASE_START.match(second))
    indent, next_indent = len(line) - len(first), len(next_line) - len(second)
    if next_indent != indent:
        return ends_as_sentence and is_full and starts_in_lower_case
    if starts_in_lower_case and indent:
        return ends_as_sentence
    if starts_in_lower_case:
        return ends_as_sentence or is_full or first[0].isupper()
    if first[0].islower() and next_word.istitle() and width < USUAL_LINE_WIDTH:
        return False  # An error message has neither capital nor full stop, and advice follows it.
    return ends_as_sentence and is_full


def _may_run_on(line: str, next_line: str) -> bool:
    """Tell whether two lines, without their indents, are prose with no stop between them."""
    if not next_line[:1].strip() or not _OPEN_END.search(line):
        return False
    if len(_WORD.findall(line)) < MIN_WORDS_IN_WRAPPED_LINE:
        return False
    return not (_LIST_ITEM.match(next_line) or _is_layout(line) or _is_layout(next_line))


def _is_layout(line: str) -> bool:
    """Tell whether a line is a row of a table or shows how a command is used."""
    return bool(_COLUMNS.search(line) or _USAGE.search(line))


def _nearest(places: list[int], wanted: float) -> int:
    index = bisect_left(places, wanted)
    neighbours = places[max(index - 1, 0) : index + 1]
    return min(neighbours, key=lambda place: abs(place - wanted))
