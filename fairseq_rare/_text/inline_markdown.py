"""Find the emphasis and the links of Markdown in a message, which may as well be plain text."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from .kinds import Kind
from .markdown_events import EMPHASES, MarkdownEvent, delimiter_length, parse_markdown
from .protected import find_protected
from .scripts import LETTER
from .spans import Span

_MAY_HAVE_MARKUP = regex.compile(r"\*[^*]++\*|_[^_]++_|~~|\]\(")
_NOT_FOR_THE_PARSER = regex.compile(r"[\0\ud800-\udfff$<]")
"""UTF-8 has no surrogates. A dollar or an angle bracket would hide the markup that follows it."""
_INDENT = regex.compile(r"^[ \t]++", regex.MULTILINE)
_SIGN_IN_QUOTES = regex.compile(r"""["'(\[][*_~]++["')\]]""")
_WORD_CHARACTER = regex.compile(r"[\p{L}\p{N}]")


@dataclass(frozen=True)
class MarkdownPair:
    """The two halves of an emphasis or a link, such as `[` and `](url)`."""

    opening: Span
    closing: Span

    @property
    def is_link(self) -> bool:
        """Tell whether it is a link or an image."""
        return self.opening.text.endswith("[")

    @property
    def target(self) -> str:
        """Return where a link leads, without its title."""
        words = self.closing.text.removeprefix("](").removesuffix(")").split()
        return words[0] if words else ""


def find_markdown(text: str, spans: Sequence[Span] | None = None) -> list[MarkdownPair]:
    """Return the pairs that a writer can only have meant as Markdown.

    `spans` are the text's protected spans. No sign inside one is markup, as in `*.txt` or `[y/N]`.
    """
    pairs = []
    for pair in parse_pairs(text, spans):
        if _is_meant_as_markup(pair, text):
            pairs.append(pair)
    return pairs


def parse_pairs(text: str, spans: Sequence[Span] | None = None) -> list[MarkdownPair]:
    """Return all the pairs that a renderer would find outside the protected spans."""
    if not _MAY_HAVE_MARKUP.search(text):
        return []
    plain = _without_other_syntax(text, find_protected(text) if spans is None else spans)
    pairs = []
    content_end = 0
    for event in parse_markdown(plain):
        if event.edge == "End" and event.name in EMPHASES:
            length = delimiter_length(event, text)
            pairs.append(_pair(text, event, event.start + length, event.end - length))
        elif event.edge == "End" and event.name in ("Link", "Image"):
            content_start = text.index("[", event.start) + 1
            content_end = text.find("](", max(content_start, content_end), event.end)
            if content_end >= 0:
                pairs.append(_pair(text, event, content_start, content_end))
        if event.edge != "Start":
            content_end = event.end
    return sorted(pairs, key=lambda pair: pair.opening.start)


def _without_other_syntax(text: str, spans: Sequence[Span]) -> str:
    """Return the text at its own length, with nothing left in it that would mislead the parser."""
    characters = list(_NOT_FOR_THE_PARSER.sub("%", text))
    for sign in _SIGN_IN_QUOTES.finditer(text):
        characters[sign.start() + 1 : sign.end() - 1] = "%" * (len(sign[0]) - 2)
    # An indent would make code of a line.
    for indent in _INDENT.finditer(text):
        characters[indent.start() : indent.end()] = "\xa0" * len(indent[0])
    for span in spans:
        is_word = span.kind is not Kind.TAG and not span.breaks
        characters[span.start : span.end] = ("x" if is_word else "%") * len(span.text)
    return "".join(characters)


def _pair(text: str, element: MarkdownEvent, content_start: int, content_end: int) -> MarkdownPair:
    opening = Span(element.start, content_start, Kind.TAG, text[element.start : content_start])
    closing = Span(content_end, element.end, Kind.TAG, text[content_end : element.end])
    return MarkdownPair(opening, closing)


def _is_meant_as_markup(pair: MarkdownPair, text: str) -> bool:
    """CommonMark also finds markup in `2*3*4`, `items[i][j](x)` and `~/a~`."""
    opening, closing = pair.opening, pair.closing
    if opening.text == "~" or not _WORD_CHARACTER.search(text, opening.end, closing.start):
        return False
    before, after = text[opening.start - 1 : opening.start], text[closing.end : closing.end + 1]
    if before == "]" or (before != "_" and LETTER.match(before)):
        return False
    if before + after == "><" and text[opening.end] == "<":  # It is like `<name>_<version>_<arch>`.
        return False
    return not (closing.text == "*" and after != "_" and LETTER.match(after))
