"""Inline tags, which are taken out of a text so that the model reads it whole."""

from __future__ import annotations

import html
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import regex

from .inline_markdown import MarkdownPair, find_markdown
from .kinds import Kind
from .pairing import is_inline_tag, pair_tags, placeholder_pairs
from .protected import BracketedWords, is_positional
from .scripts import UNSPACED
from .spans import Span, with_spans

CONTEXT_CHARACTERS = 40
"""This much text on either side of a lone tag is read to tell whether it stands for a word."""

_XLIFF_HALF = regex.compile(r"<(?:bx|ex|sc|ec|sm|em)\b[^<>]*/>")
_NEVER_A_WORD = regex.compile(rf"<[!?]|<(?i:wbr)\b|{_XLIFF_HALF.pattern}")
_LETTER = regex.compile(rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]", regex.V1)
_AFTER_PUNCTUATION = regex.compile(r"(?r)\w[.!?,;)”]+\Z")
_AFTER_A_SENTENCE = regex.compile(r"""(?r)(?:\A|[\n.!?。！？]["'”’)」）]*)\s*\Z""")
_BEFORE_A_SENTENCE = regex.compile(r"""\s*(?:\n|\Z|["'“‘(]?\p{Lu})""")


@dataclass(frozen=True)
class TagPair:
    """A pair of tags, a lone tag, or an entity that is part of a word's spelling."""

    opening: Span
    closing: Span | None
    """Only a pair has one. Both spans have the offsets of the tagged source."""
    words: range
    """This is what the tags enclose, in the untagged text. A lone tag that is out has nothing."""
    children: tuple[TagPair, ...] = ()

    @property
    def is_entity(self) -> bool:
        """Tell whether the text has, at `words`, the character that it stands for."""
        return self.opening.kind is Kind.SYMBOL

    @property
    def is_word(self) -> bool:
        """Tell whether it plays a word's part, and so was left in the text, at `words`."""
        return bool(self.words) and not (self.closing or self.is_entity)

    @property
    def is_half(self) -> bool:
        """Tell whether it may open or close something whose other end is a lone tag too."""
        if self.closing or self.words:
            return False
        tag = self.opening.text
        return not tag.endswith("/>") or bool(_XLIFF_HALF.match(tag))

    @property
    def is_placeholder(self) -> bool:
        """Tell whether it is made of placeholders, which a program fills with tags."""
        return not self.is_entity and not self.opening.text.startswith("<")


def take_out_pairs(
    source: str, spans: Sequence[Span], is_message: bool = False
) -> tuple[str, list[Span], list[TagPair]]:
    """Return the untagged text, the other spans at their new offsets, and the outermost pairs.

    `spans` are the protected spans of `source`. Tags that part sentences stay in the text, and so
    do those that play a word's part. Placeholders that act as a pair of tags are taken out too, and
    so are the brackets of `<Untitled>`, and Markdown's emphasis and links. Single asterisks are
    taken for emphasis only if the text `is_message`.
    """
    spans, brackets = _with_brackets_as_tags(source, spans, is_message)
    placeholders = placeholder_pairs(source, spans) | brackets
    for index in (*placeholders, *placeholders.values()):
        spans[index] = replace(spans[index], kind=Kind.TAG)
    pairing = pair_tags(spans, placeholders)
    closings = set(pairing.closing_of.values())
    surroundings = _Surroundings(source, spans)

    untagged = _UntaggedText(source)
    for index, span in enumerate(spans):
        if span.end <= untagged.done_up_to:
            continue  # It closes an empty pair that was kept as one span.
        if letter := _letter_of_entity(source, span):
            untagged.replace_entity(span, letter)
        elif not is_inline_tag(span):
            untagged.keep(span)
        elif index in pairing.closing_of:
            closing = spans[pairing.closing_of[index]]
            if closing.start == span.end and surroundings.make_it_a_word(span):
                untagged.keep(replace(span, end=closing.end, text=span.text + closing.text))
            else:
                untagged.open_pair(span)
        elif index in closings:
            untagged.close_pair(span)
        elif index not in pairing.too_deep and surroundings.make_it_a_word(span):
            untagged.keep(span)
        else:
            untagged.take_out_lone_tag(span)
    return untagged.finished(), untagged.kept_spans, untagged.outermost_pairs


def _with_brackets_as_tags(
    source: str, spans: Sequence[Span], is_message: bool
) -> tuple[list[Span], dict[int, int]]:
    """Make two tags of the brackets or delimiters around words, so that the words are prose.

    Return the spans, and the index of each closing tag for that of its opening one.
    """
    closing_at = {}
    delimiters: list[Span] = []
    for pair in _movable_markdown(source, spans):
        is_single = pair.opening.text == "*" and source[pair.opening.end] != "*"
        if is_single and not is_message:
            continue
        delimiters += (pair.opening, pair.closing)
        closing_at[pair.opening.start] = pair.closing.start

    parted: list[Span] = []
    for span in with_spans(delimiters, spans):  # The end of a link takes in its target's spans.
        if isinstance(span, BracketedWords):
            closing_at[span.start] = span.end - 1
            parted.append(Span(span.start, span.start + 1, Kind.TAG, "<"))
            parted.append(Span(span.end - 1, span.end, Kind.TAG, ">"))
        else:
            parted.append(span)
    index_at = {span.start: index for index, span in enumerate(parted)}
    return parted, {index_at[start]: index_at[end] for start, end in closing_at.items()}


def _movable_markdown(source: str, spans: Sequence[Span]) -> list[MarkdownPair]:
    """A program fills `[terms](%s)` and another `%s` in order, so such a link stays in the text."""
    pairs = find_markdown(source, spans)
    if not pairs:
        return pairs
    in_targets: set[int] = set()
    for pair in pairs:
        in_targets.update(pair.closing.place)
    positional = [span.start for span in spans if is_positional(span)]
    if in_targets.issuperset(positional) or in_targets.isdisjoint(positional):
        return pairs
    return [pair for pair in pairs if not pair.is_link]


@dataclass
class _OpenPair:
    opening: Span
    start: int
    children: list[TagPair] = field(default_factory=list)


class _UntaggedText:
    """Builds the text without its tags. It is given the source's spans in their order."""

    def __init__(self, source: str) -> None:
        self.kept_spans: list[Span] = []
        self.outermost_pairs: list[TagPair] = []
        self.done_up_to = 0
        self._source = source
        self._pieces: list[str] = []
        self._removed = 0
        self._open_pairs: list[_OpenPair] = []

    def keep(self, span: Span) -> None:
        kept = span.moved(-self._removed)
        self.kept_spans.append(kept)
        if span.text.startswith("<") and span.kind in (Kind.TAG, Kind.CODE) and not span.breaks:
            self._add(TagPair(span, None, kept.place))
        self._write(span, span.text)

    def replace_entity(self, span: Span, letter: str) -> None:
        start = self._write(span, letter)
        self._add(TagPair(span, None, range(start, start + 1)))

    def take_out_lone_tag(self, span: Span) -> None:
        start = self._write(span, "")
        self._add(TagPair(span, None, range(start, start)))

    def open_pair(self, span: Span) -> None:
        self._open_pairs.append(_OpenPair(span, self._write(span, "")))

    def close_pair(self, span: Span) -> None:
        pair = self._open_pairs.pop()
        words = range(pair.start, self._write(span, ""))
        self._add(TagPair(pair.opening, span, words, tuple(pair.children)))

    def finished(self) -> str:
        return "".join(self._pieces) + self._source[self.done_up_to :]

    def _write(self, span: Span, text: str) -> int:
        """Write `text` in place of the span, and return its offset in the untagged text."""
        start = span.start - self._removed
        self._pieces += (self._source[self.done_up_to : span.start], text)
        self._removed += len(span.text) - len(text)
        self.done_up_to = span.end
        return start

    def _add(self, pair: TagPair) -> None:
        if self._open_pairs:
            self._open_pairs[-1].children.append(pair)
        else:
            self.outermost_pairs.append(pair)


class _Surroundings:
    """What stands around each tag of a text, if the other tags are overlooked."""

    def __init__(self, source: str, spans: Sequence[Span]) -> None:
        self._offsets: dict[int, int] = {}
        pieces = []
        copied_up_to = 0
        length = 0
        for span in spans:
            if span.kind is not Kind.TAG and not span.breaks:
                continue
            piece = source[copied_up_to : span.start]
            if span.breaks:
                piece += "\n"
            pieces.append(piece)
            length += len(piece)
            self._offsets[span.start] = length
            copied_up_to = span.end
        self._text = "".join(pieces) + source[copied_up_to:]

    def make_it_a_word(self, tag: Span) -> bool:
        """Tell whether a lone tag stands for a word, as in `Delete <x1/> now?`."""
        if _NEVER_A_WORD.match(tag.text):
            return False
        offset = self._offsets[tag.start]
        before = self._text[max(offset - CONTEXT_CHARACTERS, 0) : offset]
        after = self._text[offset : offset + CONTEXT_CHARACTERS]

        follows_a_letter = _LETTER.match(before[-1:])
        precedes_a_letter = _LETTER.match(after)
        if follows_a_letter and precedes_a_letter:
            # To take it out from between two words would make them one.
            return tag.text.endswith("/>")
        if follows_a_letter or precedes_a_letter or _AFTER_PUNCTUATION.search(before):
            return False
        return not (_AFTER_A_SENTENCE.search(before) and _BEFORE_A_SENTENCE.match(after))


def _letter_of_entity(source: str, span: Span) -> str:
    """Return what an entity stands for inside a word, as in `caf&eacute;` or `isn&#39;t`.

    A model must read such a word whole. For any other span, the result is empty.
    """
    if span.kind is not Kind.SYMBOL:
        return ""
    character = html.unescape(span.text)
    if len(character) != 1 or character == span.text:
        return ""
    follows_a_letter = source[span.start - 1 : span.start].isalpha()
    precedes_a_letter = source[span.end : span.end + 1].isalpha()
    if character in "'’":
        is_in_word = follows_a_letter and precedes_a_letter
    else:
        is_in_word = character.isalpha() and (follows_a_letter or precedes_a_letter)
    return character if is_in_word else ""
