"""Find what a translation must copy letter for letter: placeholders, tags, URLs, code, emoji."""

from __future__ import annotations

from functools import cache

import regex

from .icu import find_skeletons
from .kinds import URL, Kind
from .placeholders import Placeholders
from .scripts import UNSPACED
from .spans import Span

# Repeats are bounded or possessive, so that no text makes the search quadratic.
_WORD = rf"[[\p{{L}}\p{{N}}\p{{M}}_]--[{UNSPACED}]]"
_START, _END = rf"(?<!{_WORD})", rf"(?!{_WORD})"
_NAME = r"[A-Za-z_][A-Za-z0-9_]*+"
_FILE = rf"(?:{_WORD}|[-~*]|\.(?={_WORD}|\*)){{1,255}}+"
_FOLDER = rf"(?:(?:{_FILE}|[{UNSPACED}]{{1,20}}+){{1,4}}(?: [(\w][\w()]*+){{0,3}})"
"""It may have spaces and Chinese, since a separator tells where it ends."""
_LAST = rf"(?:[{UNSPACED}]{{1,20}}+(?=\.[a-z]))?{_FILE}"
_LAST += rf"(?:(?<=[\\/]\p{{Lu}}\p{{Ll}}+)(?: (?=\p{{Lu}}\p{{Ll}}){_FILE}){{1,3}})?"
"""The end of a path. A capitalised word runs on into the next, as in `Program Files`."""
_ATTRIBUTE = r"""\s++[\w:@.-]++(?:\s*+=\s*+(?:"[^"]{0,9999}+"|'[^']{0,9999}+'|[^\s"'<>]++))?"""
_CONVERSION = r"[-+#0']{0,4}(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*))?(?:hh|ll|[hlLqjzt])?"
_CONVERSION += "[diouxXeEfFgGaAcspnr@]"
_ESCAPE = r"\\[nrt](?![a-z]{0,40}+\.[a-z])"
"""A line break or tab as a program spells it; but not the start of a name in `docs\\readme.txt`."""
_BLOCKS = (
    "address article aside blockquote body br caption dd div dl dt figcaption figure footer h1 h2 "
    "h3 h4 h5 h6 head header hr html li main nav ol option p section table tbody td tfoot th "
    "thead title tr ul"
).split()

_PATTERNS: list[tuple[Kind, str]] = [
    (Kind.CODE, r"<(?P<code>code|kbd|samp|tt|pre|script|style)\b[^<>]*+>.{0,9999}?</(?P=code)>"),
    (
        Kind.CODE,
        r"""<(?P<no>\w+)\s[^<>]*?\btranslate=["']?no\b[^<>]*+(?<!/)>.{0,9999}?</(?P=no)>""",
    ),
    (Kind.CODE, r"(?P<ticks>`{1,3})(?![`\s])[^`\n]{1,200}+(?P=ticks)"),
    (Kind.TAG, r"<!--.{0,9999}?-->|<\?\w[^<>]*+>|</?\d{1,3}/?>|</?[A-Za-z][\w:.-]*+\s*+/?>"),
    # Without an attribute's value, `a <b and c> d` would be a tag.
    (Kind.TAG, rf"<[A-Za-z][\w:.-]*+(?=[^<>=]*+=)(?:{_ATTRIBUTE})++(?:\s*+…)?\s*+/?>"),
    (Kind.URL, URL.pattern),
    (Kind.PLACEHOLDER, r"\{\{.{0,200}?\}\}\}?|\{%.{0,200}?%\}|[$%#]\{[^{}\n]{1,100}+\}"),
    (
        Kind.PLACEHOLDER,
        r"\{ ?[\w.$\[\]-]{0,100}+(?: \w++){0,2}(?:![rsa])?(?:[:,](?:[^{}\n]|\{\w*\}){0,80}+)? ?\}",
    ),
    (Kind.PLACEHOLDER, r"<%.{0,200}?%>|\\\([\w.]++\)|\*\|[\w:]++\|\*|\[\[[\w.]++\]\](?!\])"),
    (Kind.PLACEHOLDER, r"""(?<![^\s("'“]):[a-z][a-z_]{2,}+\b:?"""),
    (Kind.PLACEHOLDER, r"%%|%[A-Z][A-Z0-9_]{2,}+%?|%[A-Za-z_]{3,}+%(?![sd]\b)"),
    (Kind.PLACEHOLDER, rf"%(?:\d{{1,2}}\$|\([^()\s]{{1,100}}+\)|<\w+>){_CONVERSION}"),
    # After a digit, a per cent sign is prose if a word goes on from it: 50%off, 100%ig.
    (Kind.PLACEHOLDER, rf"(?<!\d)%(?:{_CONVERSION}|L?\d{{1,2}}(?!\d))|%-?[A-Za-z](?![A-Za-z])"),
    (
        Kind.PLACEHOLDER,
        rf"\$t\([^()\n]{{1,100}}+\)|\${_NAME}(?:\$(?![\w{{]))?|\$\([^()\n]{{1,100}}+\)|\$[@#*]",
    ),
    (Kind.PLACEHOLDER, rf"{_START}\$\d(?![.,]?\d|\w|[ -](?:[mb]illion|trillion|thousand))"),
    (Kind.SYMBOL, r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});"),
    # Paths.
    (Kind.CODE, rf"{_START}(?:[A-Za-z]:|\\)\\(?:{_FOLDER}\\)*+(?:{_LAST})?"),
    (Kind.PLACEHOLDER, _ESCAPE),
    (Kind.CODE, rf"{_START}(?:(?<![-.~*]){_FILE})?(?:(?!{_ESCAPE})\\{_FILE})++"),
    (
        Kind.CODE,
        rf"{_START}(?<![/)\]}}])(?:~|\.\.?)?/(?={_FILE})"
        rf"(?:(?:{_FILE}(?: \p{{Lu}}\w*+){{0,3}}|[{UNSPACED}]{{1,20}}+)/)*+(?:{_LAST})?",
    ),
    (Kind.CODE, rf"{_START}(?<![-/.])(?:{_FILE}/){{1,20}}+{_FILE}(?<=[._][\w-]*[A-Za-z]\w*)"),
    # Formats such as YYYY-MM-DD and HH:MM[:ss], settings such as DEBUG=True, and items[0].
    (
        Kind.CODE,
        rf"{_START}(?<![\[:.-])(?=[\[YMDH]{{0,3}}(?:YY|MM|DD|HH)[\]\[/:.-])(?![-/.Md]*+yy)"
        rf"[\]\[YMDHTZSsmu/:.-]{{2,80}}(?<![.:]){_END}",
    ),
    (
        Kind.CODE,
        rf"{_START}(?=[dMy]{{1,4}}[-/., ]+[dMy])(?=[-/., dMy]{{0,12}}yy)"
        rf"[dMy]++(?:[-/., ]{{1,2}}[dMy]++){{1,2}}{_END}",
    ),
    (Kind.CODE, r"[\[(][yY]/[nN](?:/\w)*+[\])]"),
    (Kind.CODE, rf"{_START}{_NAME}(?:=\w++|(?:\[\w*+\])++){_END}"),
    (Kind.CODE, r"(?<=(?:\p{Ll}|[Ee]),? )(?:True|False|None)\b(?! of| \p{Lu})"),
    # Versions, IP addresses, dates, fractions and times. 1.000.000 and 5:30 pm are numbers.
    (
        Kind.CODE,
        rf"{_START}(?<![.,])(?!\d{{1,3}}(?:\.\d{{3}}){{2}}(?!\.?\d))(?!\d+(?:\.000){{2}})"
        rf"(?:v\d++(?:\.\d++)++|\d++(?:\.\d++){{2,}}+)(?:-(?:alpha|beta|rc|dev)[.\d]*\d|[a-z]\w*+)?",
    ),
    (Kind.CODE, rf"{_START}(?<![.,])(?:\d{{4}}-\d\d-\d\d|\d++(?:/\d++)++){_END}(?![.,]\d)"),
    (
        Kind.CODE,
        rf"{_START}(?<![上下中]午 ?|[早晚]上 ?|凌晨 ?|傍晚 ?)\d\d?(?::\d\d){{1,2}}+{_END}"
        r"(?!\s?(?i:[ap]\.? ?m\b))",
    ),
    # File names, domains and dotted names; but not e.g., a.m. or a missing space before a Word.
    (
        Kind.CODE,
        rf"{_START}(?<![-.])(?:(?:{_WORD}|-){{2,99}}+|\*|(?<!\S))(?:\.(?:{_WORD}|-){{1,99}}+){{1,20}}"
        r"(?<=\.[a-z][a-z0-9_]\w*|\w{3}\.[ch]|\w\w\.\w\w+\.[A-Z]\w+|(?<!\S)\.[A-Z]{2,})(?:\(\)|(?:/"
        + _FILE
        + ")++/?)?",
    ),
    (Kind.CODE, rf"{_START}{_NAME}(?:(?:::{_NAME})++(?:\(\))?|\(\)|\([\d.%]++(?:, ?[\d.%]++)++\))"),
    (Kind.CODE, rf"{_START}\d++\.\d++(?:r?em|px|pt|v[hw]){_END}"),
    # Tokenizers read 10⁶ as 106, and m² as m2.
    (Kind.SYMBOL, rf"{_START}(?:\d[\d.,]{{0,20}}+|[a-z]{{1,2}}+)?⁻?[²³¹⁰⁴-⁹¼-¾⅐-⅞]++"),
    (Kind.SYMBOL, r"\([&_~][A-Z0-9]\)"),  # the accelerator of a Chinese or Japanese menu
    (Kind.CODE, rf"{_START}(?=_*+[^\W_]{_WORD}*?_|__\w){_WORD}++"),
    (Kind.CODE, rf"{_START}(?:[A-Za-z]?[a-z]{{2,}}+|[a-z])[A-Z][A-Za-z0-9]++{_END}"),
    (Kind.CODE, rf"{_START}(?:[A-Za-z]++\d[A-Za-z0-9]*+|0x[0-9A-Fa-f]++){_END}"),
    (
        Kind.CODE,
        rf"{_START}(?:[A-Z]{{1,2}}(?:\+\+|#){_END}|(?<![-.,!?])--[a-z][a-z0-9-]*+|(?<!\S)-[a-zA-Z]{_END})",
    ),
    (Kind.CODE, rf"{_START}(?<!&)[@#](?:{_NAME}|\d[0-9A-Fa-f]{{5}}\b)"),
    (Kind.SYMBOL, r"(?=[\p{Extended_Pictographic}\p{Regional_Indicator}]|[\d#*]\ufe0f?\u20e3)\X"),
]
_TAG_NAME = regex.compile(r"</?([\w:.-]+)")
_UNNUMBERED = regex.compile(rf"%%|(%{_CONVERSION}|(?<!\{{)\{{(?:[!:][^{{}}]*)?\}})")
_COUNT = regex.compile(
    r"#|%(?:\([^()]*\))?[^a-zA-Z%]*(?:hh|ll|[hlLjzt])?[diuf]|\{[^{}]*:[^{}]*[dfn]\}|\{.*, ?number.*"
    r"|[%${(\s]+(?i:n|(?:\w+_)?(?:count|num|number|total|limit|min|max|size|length)(?:_\w+)?)[)}%\s]*s?"
)


@cache
def _pattern() -> regex.Pattern[str]:
    choices = (f"(?P<p{k}>{pattern})" for k, (_, pattern) in enumerate(_PATTERNS))
    # No span starts at a space or inside a word, and to ask so first saves most of the time.
    start = r"(?!\s|(?<=[A-Za-z])[A-Za-z])"
    return regex.compile(f"{start}(?:{'|'.join(choices)})", regex.V1 | regex.DOTALL)


def find_protected(text: str, placeholders: Placeholders = Placeholders()) -> list[Span]:
    """The protected spans of raw text, in order. They do not overlap."""
    spans, start = [], 0
    for fixed in [*find_skeletons(text), None]:
        for match in _pattern().finditer(text, start, fixed.start if fixed else len(text)):
            kind = _PATTERNS[int(str(match.lastgroup)[1:])][0]
            spans.append(
                Span(match.start(), match.end(), kind, match[0], breaks=_breaks(match[0], kind))
            )
        if fixed:
            spans.append(fixed)
            start = fixed.end
    return spans


def tag_name(tag: str) -> str:
    """In lower case; empty for a comment."""
    match = _TAG_NAME.match(tag)
    return str(match[1].lower()) if match else ""


def is_positional(span: Span) -> bool:
    """Whether a program fills it by its place among the others, as it does `%s` and `{}`."""
    return span.kind is Kind.PLACEHOLDER and any(_UNNUMBERED.findall(span.text))


def is_count(span: Span) -> bool:
    """Whether a placeholder is likely to hold a number: `%d`, or `{count}` by its name."""
    return span.kind is Kind.PLACEHOLDER and _COUNT.fullmatch(span.text) is not None


def _breaks(text: str, kind: Kind) -> bool:
    if kind is Kind.TAG:
        return tag_name(text) in _BLOCKS
    return text in (r"\n", r"\r", r"\t") or text.startswith("{%")
