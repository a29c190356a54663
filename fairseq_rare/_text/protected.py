"""Find what a translation should copy: placeholders, tags, URLs, code and symbols."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import regex

from .edits import MASK, masked
from .formats import FORMATS, LONE_PERCENT_SIGN, STRICT_PERCENT_FORMATS
from .icu import find_skeletons
from .kinds import Kind
from .markup import BLOCK_ELEMENTS
from .placeholders import Placeholders
from .spans import Span
from .syntaxes import (
    BRACE_SYNTAXES,
    BRACKETED_WORDS,
    DATE_FIELD,
    LATER_QT_ARGUMENT,
    PERCENT_SYNTAXES,
    QT_ARGUMENT,
    SYNTAXES,
    Syntax,
)

_MASKED = re.compile(f"{MASK}+")
_TAG_NAME = re.compile(r"</?([\w:.-]+)")
_TAG_AS_A_WORD = regex.compile(r"(?<=\p{L} )<(?![bBhH][rR]>)\w++>(?=$|[.,;:!?)]| \p{Ll})")
_POSITIONAL = re.compile(
    r"%%|%[mn](?![A-Za-z])|%[A-Za-z_]{3,}%(?![-+#0-9.]*[a-z])|%[A-Z][A-Z0-9_]{2,}|%#@"
    r"|%(?![sdluz])[a-z][a-z_]{3,}"
    r"|(?P<field>%[-+ #',]{0,5}[\d*]{0,3}(?:\.[\d*]{0,3})?(?:[A-Za-z@]|<PRI)"
    r"|(?<!\{)\{(?:[!:][^{}]*)?\}|~[:@]?[adsADS](?![A-Za-z]))"
)
"""What comes before the group `field` only looks like an unnumbered field, and is passed over."""
_NUMERIC_FIELD = re.compile(
    r"#|~:?[dD]|%L?n"
    r"|%(?:\([^()]*\)|<\w+>)?[^a-zA-Z%]*(?:(?:hh|ll|I64|[hlLjzt])?[diuf]|<PRI[diu]\w+>)"
    r"|\{[^{}]*:[^{}]*[dfn]\}|\{.*, ?number.*"
)
_COUNT_NAME = re.compile(
    r"[%${(\s:<]+(?i:n|(?:\w+_)?(?:count|num|number|total|limit|min|max|size|length)(?:_\w+)?)"
    r"[)}%>\s]*s?"
)
_PART_OF_COUNT_NAME = re.compile(r"(?i)(?<![a-z])(?:count(?!r|y)|num|cnt|qty|quantity|amount)")
_FIRST_QT_ARGUMENT = re.compile(r"%L?1(?![.,]?\d)")
_LONG_WORD = re.compile(r"[^\W\d]{4}")
"""A date format has only short words between its fields, such as *at* and *Uhr*."""
_SPACE_AND_WORD = re.compile(r"\s[^\W\d]")


@dataclass(frozen=True)
class CountSpan(Span):
    """The placeholder that most likely holds the count of a message with plural forms."""


@dataclass(frozen=True)
class DateFieldSpan(Span):
    """A field of a date, such as `%d` in `%d %B %Y`. It may go anywhere, and is no count."""


@dataclass(frozen=True)
class BracketedWords(Span):
    """Words in angle brackets, such as `<Untitled>`, which look like a tag and are prose."""


_SPAN_TYPES: dict[str, type[Span]] = {
    DATE_FIELD.name: DateFieldSpan,
    BRACKETED_WORDS.name: BracketedWords,
}


def find_protected(
    text: str, placeholders: Placeholders = Placeholders(), lang: str = ""
) -> list[Span]:
    """Return the protected spans of raw text, in order. They do not overlap.

    `placeholders` adds the user's patterns and the message's declared formats to the common
    syntaxes. `lang` is the text's language, which tells whether `%8` may be a percentage. No span
    holds a masked character.
    """
    syntaxes = _table(placeholders.formats).needed_for(text)
    if QT_ARGUMENT in syntaxes and _has_only_percentages(text, lang):
        syntaxes = [each for each in syntaxes if each not in (QT_ARGUMENT, LATER_QT_ARGUMENT)]
    fixed = find_skeletons(text)
    if MASK in text:
        fixed += [_span(match, Kind.SYMBOL) for match in _MASKED.finditer(text)]
        fixed.sort(key=lambda span: span.start)

    spans: list[Span] = []
    start = 0
    for span in fixed:
        spans += _spans_between(text, start, span.start, syntaxes, placeholders.patterns)
        if span.text[0] != MASK:
            spans.append(span)
        start = span.end
    spans += _spans_between(text, start, len(text), syntaxes, placeholders.patterns)

    if "<" in text:
        spans = _with_mentioned_tags(text, spans)
    if DATE_FIELD in syntaxes and _is_date_format(text, spans):
        return [replace(span, strict=False) for span in spans]
    if placeholders.is_plural:
        return _with_count(text, spans)
    return spans


def tag_name(tag: str) -> str:
    """Return a tag's name in lower case. A comment's name is empty."""
    match = _TAG_NAME.match(tag)
    return match[1].lower() if match else ""


def is_positional(span: Span) -> bool:
    """Tell whether a program fills the span by its place among others, as it does `%s` and `{}`."""
    if not span.strict or isinstance(span, DateFieldSpan):
        return False
    if span.kind is not Kind.PLACEHOLDER and not span.text.startswith("`"):
        return False
    return any(match["field"] for match in _POSITIONAL.finditer(span.text))


def is_count(span: Span) -> bool:
    """Tell whether a placeholder is likely to hold a number: `%d`, or `{count}` by its name."""
    if isinstance(span, CountSpan):
        return True
    if span.kind is not Kind.PLACEHOLDER or isinstance(span, DateFieldSpan):
        return False
    return bool(_NUMERIC_FIELD.fullmatch(span.text) or _COUNT_NAME.fullmatch(span.text))


class _SyntaxIndex:
    """Syntaxes in the order of their priority, with a quick way to rule out most of them."""

    def __init__(self, syntaxes: Sequence[Syntax]) -> None:
        self._syntaxes = syntaxes
        rows_by_need: dict[str, list[int]] = {}
        for row, syntax in enumerate(syntaxes):
            rows_by_need.setdefault(syntax.needs, []).append(row)
        self._tests = [(re.compile(needs).search, rows) for needs, rows in rows_by_need.items()]

    def needed_for(self, text: str) -> list[Syntax]:
        needed: list[int] = []
        for test, rows in self._tests:
            if test(text):
                needed += rows
        return [self._syntaxes[row] for row in sorted(needed)]


@lru_cache(maxsize=256)
def _table(formats: frozenset[str]) -> _SyntaxIndex:
    """Return the declared formats, then the common syntaxes as far as the formats leave them."""
    declared = [FORMATS[name] for name in sorted(formats) if name in FORMATS]

    denied = [FORMATS.get(name[3:]) for name in formats if name.startswith("no-")]
    denied_signs = {syntax.needs for syntax in denied if syntax}
    denied_signs -= {syntax.needs for syntax in declared}
    doubtful: list[Syntax] = []
    if FORMATS["c"].needs in denied_signs:
        doubtful += PERCENT_SYNTAXES
    if FORMATS["python-brace"].needs in denied_signs:
        doubtful += BRACE_SYNTAXES

    common = [_doubted(syntax) if syntax in doubtful else syntax for syntax in SYNTAXES]
    if formats & STRICT_PERCENT_FORMATS:
        common.append(LONE_PERCENT_SIGN)
    return _SyntaxIndex(declared + common)


def _has_only_percentages(text: str, lang: str) -> bool:
    """Tell whether `%8` is a percentage, as in Turkish. A message of Qt would have a `%1` too."""
    return bool(lang) and not _FIRST_QT_ARGUMENT.search(text) and _puts_percent_sign_first(lang)


@lru_cache(maxsize=256)
def _puts_percent_sign_first(lang: str) -> bool:
    from babel import Locale, localedata

    language = re.split("[-_.@]", lang)[0].lower()
    if not language.isalpha() or not localedata.exists(language):
        return False
    return bool(Locale.parse(language).percent_formats[None].pattern.startswith("%"))


def _is_date_format(text: str, spans: Sequence[Span]) -> bool:
    """Tell whether a text is only a format of strftime, whose fields each language chooses anew."""
    if len(spans) < 2:
        return False
    for span in spans:
        if not isinstance(span, DateFieldSpan) or span.text == "%s":
            return False
    return not _LONG_WORD.search(masked(text, [span.place for span in spans]))


@cache
def _doubted(syntax: Syntax) -> Syntax:
    """Return a syntax for a message that denies it. A manual's `%s` is still better copied."""
    pattern = rf"(?<!\d)(?>{syntax.pattern})(?![A-Za-z])"
    return replace(syntax, kind=Kind.CODE, pattern=pattern, strict=False)


def _spans_between(
    text: str, start: int, end: int, syntaxes: Sequence[Syntax], user_patterns: Sequence[str]
) -> list[Span]:
    """Return the spans of a stretch of text that has no ICU skeleton and no masked character."""
    if not user_patterns:
        return list(_scan(text, start, end, syntaxes))

    # A tag or a URL keeps the user's placeholders that it holds. All else gives way to them.
    containers = []
    for span in _scan(text, start, end, syntaxes):
        if span.kind is Kind.URL or span.text.startswith("<"):
            containers.append(span)
    user_syntaxes = [_user_syntax(pattern) for pattern in user_patterns]
    own = list(_scan(text, start, end, user_syntaxes))

    result: list[Span] = []
    for span in _outermost(containers, own):
        result += _scan(text, start, span.start, syntaxes)
        result.append(span)
        start = span.end
    result += _scan(text, start, end, syntaxes)
    return result


@lru_cache(maxsize=256)
def _user_syntax(pattern: str) -> Syntax:
    return Syntax("the user's pattern", Kind.PLACEHOLDER, "", pattern, (), flags=regex.V0)


def _outermost(containers: list[Span], own: list[Span]) -> list[Span]:
    """Return the user's spans that no container holds, and the containers that none overlaps."""
    kept: list[Span] = []
    own_ranges = {(span.start, span.end) for span in own}
    others = [span for span in containers if (span.start, span.end) not in own_ranges]
    for span in sorted(own + others, key=lambda span: (span.start, -span.end)):
        if not kept or kept[-1].end <= span.start:
            kept.append(span)
        elif span.end > kept[-1].end and (span.start, span.end) in own_ranges:
            kept[-1] = span
    return kept


def _scan(text: str, start: int, end: int, syntaxes: Sequence[Syntax]) -> Iterator[Span]:
    """Yield the match that starts first, of the earliest syntax, and go on from its end."""
    upcoming = []
    for syntax in syntaxes:
        if match := _next_match(syntax, text, start, end):
            upcoming.append((syntax, match))

    while upcoming:
        syntax, first = min(upcoming, key=lambda each: each[1].start())
        yield _span(first, syntax.kind, syntax.strict, _SPAN_TYPES.get(syntax.name, Span))
        remaining = []
        for syntax, match in upcoming:
            if match.start() < first.end():
                match = _next_match(syntax, text, first.end(), end)
            if match:
                remaining.append((syntax, match))
        upcoming = remaining


def _next_match(syntax: Syntax, text: str, start: int, end: int) -> regex.Match[str] | None:
    match = syntax.compiled.search(text, start, end)
    if match is None or match.end() > match.start():
        return match
    # A user's pattern may match the empty string, which is no span.
    return next((each for each in syntax.compiled.finditer(text, start, end) if each[0]), None)


def _span(
    match: regex.Match[str] | re.Match[str],
    kind: Kind,
    strict: bool = True,
    span_type: type[Span] = Span,
) -> Span:
    breaks = span_type is not BracketedWords and _breaks_sentences(match[0], kind)
    return span_type(match.start(), match.end(), kind, match[0], breaks=breaks, strict=strict)


def _breaks_sentences(text: str, kind: Kind) -> bool:
    if kind is Kind.TAG:
        return tag_name(text) in BLOCK_ELEMENTS
    return text in (r"\n", r"\r", r"\t", "~%") or text.startswith("{%")


def _with_mentioned_tags(text: str, spans: list[Span]) -> list[Span]:
    """A block tag that a sentence only speaks of, as in *up to <body>*, does not break it."""
    closed_names = {tag_name(span.text) for span in spans if span.text.startswith("</")}
    result = []
    for span in spans:
        is_mentioned = (
            span.breaks
            and span.kind is Kind.TAG
            and tag_name(span.text) not in closed_names
            and _TAG_AS_A_WORD.match(text, span.start)
        )
        result.append(replace(span, breaks=False) if is_mentioned else span)
    return result


def _with_count(text: str, spans: list[Span]) -> list[Span]:
    """Return the spans of a plural message, with a `CountSpan` unless the count is plain to see.

    The count is the placeholder whose name says so, or else the first that a word follows.
    """
    fields = [span for span in spans if span.kind is Kind.PLACEHOLDER and span.strict]
    fields = [span for span in fields if not span.breaks and span.text != "%%"]
    if any(is_count(span) for span in fields):
        return spans
    likely = [span for span in fields if _PART_OF_COUNT_NAME.search(span.text)]
    likely += [span for span in fields if _SPACE_AND_WORD.match(text, span.end)]
    if not likely:
        return spans
    chosen = likely[0]
    count = CountSpan(chosen.start, chosen.end, chosen.kind, chosen.text)
    return [count if span is chosen else span for span in spans]
