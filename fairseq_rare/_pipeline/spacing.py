"""Give a model's output the white space that its source has, where decoding has changed it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import regex

from .._text.edits import Edit, apply_edits
from .._text.scripts import LETTER, WIDE
from .._text.spans import Span
from .segments import Sentence

_DOT_NAME = regex.compile(
    r"(?<=\s)(?:\.++(?![,;!?\p{Pe}\p{Quotation_Mark}])|[!?](?=[\w%{$]))(?:\w+|\S)"
)
"""Matches the start of a name that opens with a mark: `.NET`, `!important`, the `.%` of `.%(ext)s`.

Of a placeholder only the first sign is taken, since the model may have damaged the rest.
"""
_WORD_END = rf"(?:(?<!{LETTER.pattern}){LETTER.pattern}++|[.,:;\p{{Pe}}])"
"""Matches a word or a closing mark. A name needs a space after these, unlike after `(` or `"`."""


@dataclass(frozen=True)
class _Respacing:
    """What to do on one side of a span."""

    characters_to_remove: int = 0
    space: str = ""


def one_line(output: str, source: str) -> str:
    """Return an output without the line breaks that it added, which would shift all later lines."""
    for line_break in "\r\n":
        if line_break not in source:
            output = output.replace(line_break, " ")
    return output.strip()


def with_space_before_dot_names(output: str, sentence: Sentence) -> str:
    """Decoders take away the space before a full stop, and so that before .NET and .%s too."""
    names = dict.fromkeys(_DOT_NAME.findall(sentence.text))
    # The longest comes first, so that `../` is not parted as if it were `./`.
    for name in sorted(names, key=len, reverse=True):
        output = _with_space_before(name, output, sentence.text)
    return output


def _with_space_before(name: str, output: str, source: str) -> str:
    """Part a name from each word that it touches, unless the source joins them: config.env."""
    joined_in_source = {word[0] for word in _words_touching(name, source)}
    words = _words_touching(name, output)
    if not joined_in_source <= {word[0] for word in words}:
        # A word that the source joins to the name was translated, and we cannot tell which it is.
        return output
    spaces = []
    for word in words:
        is_decimal_point = word[0].isdecimal() and name[1:].isdecimal()
        if word[0] not in joined_in_source and not is_decimal_point:
            spaces.append(Edit(range(word.end(), word.end()), " "))
    return apply_edits(output, spaces)[0]


def _words_touching(name: str, text: str) -> list[regex.Match[str]]:
    """Return the words and closing marks that the name follows with no space between."""
    whole_name = regex.escape(name)
    if LETTER.match(name[-1]):
        whole_name += rf"(?!{LETTER.pattern})"
    return list(regex.finditer(rf"{_WORD_END}(?={whole_name})", text, regex.V1))


def with_links_joined(output: str, source: str) -> str:
    """Markdown's `[text](url)` is no link once a model has put a space between its halves."""
    if "](" in source and "] (" not in source:
        return output.replace("] (", "](")
    return output


def spaced_as_in_source(edit: Edit, source: str, output: str) -> Edit:
    """Keep the space, or the lack of one, between a span and a neighbour that came through too."""
    span = edit.span
    assert span is not None
    left = _respacing(source[: span.start][::-1], output[: edit.old.start][::-1])
    right = _Respacing()
    if not _has_lost_its_dot_name(source[span.end :], output[edit.old.stop :]):
        right = _respacing(source[span.end :], output[edit.old.stop :])
    start = edit.old.start - left.characters_to_remove
    stop = edit.old.stop + right.characters_to_remove
    before = left.space[::-1]
    mark = _opening_mark(span, source)
    if mark and regex.search(rf"{_WORD_END}{regex.escape(mark)}\Z", output[:start], regex.V1):
        # The model wrote `.X1` for `.%s`, which `with_space_before_dot_names` could not know.
        start -= len(mark)
        before = " " + mark
    return replace(edit, old=range(start, stop), before=before, after=right.space)


def _opening_mark(span: Span, source: str) -> str:
    """Return the mark with which a span makes a name, as in `.%s`, or else an empty string."""
    for name in _DOT_NAME.finditer(source, 0, span.start + 1):
        if name.end() > span.start:
            return source[name.start() : span.start]
    return ""


def _has_lost_its_dot_name(source: str, output: str) -> bool:
    """Tell whether a name such as .NET follows a span in the source, but not in the output.

    Both texts start after the span. A dot that follows it in the output is then another dot.
    """
    name = _DOT_NAME.match(source, len(source) - len(source.lstrip()))
    return name is not None and not output.lstrip().startswith(name[0])


def _respacing(source: str, output: str) -> _Respacing:
    """Compare one side of a span. Both texts run away from it, so the left ones are reversed."""
    source_neighbour, output_neighbour = source.lstrip()[:1], output.lstrip()[:1]
    if not source_neighbour or not output_neighbour or WIDE.match(source_neighbour):
        return _Respacing()
    source_space = source.removesuffix(source.lstrip())
    output_spaces = len(output) - len(output.lstrip())
    if not LETTER.match(source_neighbour):
        if source_neighbour == output_neighbour:
            return _Respacing(output_spaces, source_space)
    elif not source_space and LETTER.match(output_neighbour):
        return _Respacing(output_spaces)
    return _Respacing()
