"""The table of syntaxes that are not prose: placeholders, tags, URLs, code and symbols.

To add one, add a row. `tests/text/test_protected.py` tests each row by its examples. Every repeat
in a pattern is bounded or possessive, so that no text makes the search quadratic.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import regex

from .kinds import Kind
from .markup import (
    BLOCK_ELEMENTS,
    BOOLEAN_ATTRIBUTES,
    CODE_ELEMENTS,
    ICON_CLASS,
    ICON_ELEMENTS,
    KNOWN_ELEMENTS,
)
from .scripts import UNSPACED


@dataclass(frozen=True)
class Syntax:
    """One way to write something that a translation should copy."""

    name: str
    kind: Kind
    needs: str
    """The syntax is looked for only in a text where this cheap pattern of `re` is found."""
    pattern: str
    """This pattern of `regex` matches the whole span."""
    examples: tuple[str, ...]
    """Each is a span of this syntax, or a text that holds one if it needs its neighbours."""
    strict: bool = True
    """It is false for what only looks like code, and may rightly be respelt or translated."""
    flags: int = regex.V1 | regex.DOTALL

    @cached_property
    def compiled(self) -> regex.Pattern[str]:
        """Return the pattern, which is compiled when a text first needs it."""
        return regex.compile(self.pattern, self.flags)


# Parts that several patterns share.

_WORD = rf"[\w--[{UNSPACED}]]"
_START = rf"(?<!{_WORD})"
_END = rf"(?!{_WORD})"
_NAME = r"[A-Za-z_][A-Za-z0-9_]*+"

_FILE = rf"(?:{_WORD}|[-~*]|\.(?={_WORD}|\*)){{1,255}}+"
_FOLDER = rf"(?:(?:{_FILE}|[{UNSPACED}]{{1,20}}+){{1,4}}(?: [(\w][\w()]*+){{0,3}})"
"""A folder's name may have spaces and Chinese, since a separator tells where it ends."""
_PATH_END = (
    rf"(?:[{UNSPACED}]{{1,20}}+(?=\.[a-z]))?{_FILE}"
    rf"(?:(?<=[\\/]\p{{Lu}}\p{{Ll}}+)(?: (?=\p{{Lu}}\p{{Ll}}){_FILE}){{1,3}})?"
)
"""At the end of a path, a capitalised word runs on into the next, as in `Program Files`."""
_ESCAPE = r"\\[nrt](?![a-z]{0,40}+\.[a-z])"
"""A program spells a line break or a tab so. In `docs\\readme.txt` it starts a name instead."""

_TAG_NAME = r"[A-Za-z][\w:.-]*+"
_ATTRIBUTE = r"""\s++[\w:@.-]++(?:\s*+=\s*+(?:"[^"]{0,9999}+"|'[^']{0,9999}+'|[^\s"'<>]++))?"""
_REST_OF_ELEMENT = (
    r"[^<>]*+(?<!/)>"
    r"(?:[^<]++|<(?P=name)\b[^<>]*+>[^<]*+</(?P=name)>|<(?!/(?P=name)>)){0,400}+</(?P=name)>"
)
"""This follows a group called `name`, and passes over inner elements of the same name."""

_WIDTH = r"(?:\d{1,3}|\*(?:\d{1,2}\$)?)"
WIDTH_AND_PRECISION = rf"{_WIDTH}?(?:\.{_WIDTH})?"
C_CONVERSION = r"(?:<PRI\w{2,12}>|(?:hh|ll|I64|I32|[hlLqjzt])?[diouxXeEfFgGaAcspnr@])"
_PRINTF = rf"[-+#0']{{0,4}}{WIDTH_AND_PRECISION}{C_CONVERSION}"
"""This is what follows the per cent sign and the argument's number or name."""

_SCHEME = r"(?<![A-Za-z0-9])(?:[A-Za-z][A-Za-z0-9+]{1,15}://|www\.|mailto:)"
_IN_URL = r"[[!#-&*-;=?-Z_a-z~\p{Latin}\p{Cyrillic}\p{Greek}]--[()]]"
_BRACKETS_IN_URL = rf"\({_IN_URL}*+\)|\{{{_IN_URL}*+\}}|\[{_IN_URL}*+\]"
_OTHER_SCRIPT = r"[[\p{L}\p{M}]--[\p{Latin}\p{Cyrillic}\p{Greek}]]"
_WORD_IN_URL = rf"(?<=[-/=#_+:(])(?<!://)(?!\p{{Hiragana}})(?:{_OTHER_SCRIPT}|\d){{1,80}}+"
"""Chinese, Japanese or Korean prose may follow a URL with no space, so more must be asked of it."""
_INNER_WORD_IN_URL = rf"{_WORD_IN_URL}(?=[/_#]|\.[a-z]|-\w|[?&]\w+=)"
_TITLE_IN_URL = rf"(?<=/wiki/|=)[{_OTHER_SCRIPT}--\p{{Hiragana}}]{{1,40}}+"
_URL_PARTS = rf"(?:{_IN_URL}|{_BRACKETS_IN_URL}|{_INNER_WORD_IN_URL})"

_PLAIN_WORD = r"\p{L}[\p{Ll}\p{Lo}\p{Lm}\p{M}]"
"""This starts a word that has no digit, no sign and no capital inside."""

BRACKETED_WORDS = Syntax(
    # A tag has a closer or a known name, or touches a word as in `List<String>`.
    name="words in angle brackets",
    kind=Kind.TAG,
    needs="<",
    pattern=rf"(?<!{_WORD}|<)<(?!(?:{'|'.join(sorted(KNOWN_ELEMENTS))})[ >]|[A-Za-z]{{2}}>)"
    rf"(?P<name>{_PLAIN_WORD}{{1,30}}+)(?: {_PLAIN_WORD}{{0,30}}+){{0,4}}+>(?!{_WORD}|>)"
    r"(?!.{0,9999}?</(?i:(?P=name))\s*+>)",
    examples=("<Untitled>", "<no name>", "<無題>"),
    strict=False,
)

_MARKUP = (
    Syntax(
        name="element that holds code",
        kind=Kind.CODE,
        needs="</",
        pattern=rf"<(?P<name>(?i:{'|'.join(CODE_ELEMENTS + ICON_ELEMENTS)}))(?=[\s>])"
        + _REST_OF_ELEMENT,
        examples=("<code>a b</code>", "<var>file name</var>", "<mat-icon>home</mat-icon>"),
    ),
    Syntax(
        name="element that is marked as not to be translated",
        kind=Kind.CODE,
        needs="translate|class=",
        pattern=rf"<(?P<name>{_TAG_NAME})\s[^<>]*?(?<![\w-])"
        rf"""(?:translate=["']?no\b|class=(?:["'](?:[^"'<>]*\s)?)?(?:notranslate\b|{ICON_CLASS}))"""
        + _REST_OF_ELEMENT,
        examples=(
            '<span translate="no">a <span>b</span> c</span>',
            '<b class="brand notranslate">Blue Sky</b>',
            '<i class="material-icons">delete</i>',
        ),
    ),
    Syntax(
        # Beside a flag, a tag that nothing closes names an argument, and translators translate it.
        name="argument in a usage line",
        kind=Kind.TAG,
        needs=r"-(?<![^\s\[(|]-)-?[a-z]|\[<|>\.\.\.",
        pattern=rf"<(?!(?:{'|'.join(sorted(BLOCK_ELEMENTS))})>)(?P<name>[a-z][a-z_-]*+)>"
        r"(?!.{0,999}?</(?P=name)>)",
        examples=("[<branch>]",),
        strict=False,
    ),
    BRACKETED_WORDS,
    Syntax(
        name="tag, comment or processing instruction",
        kind=Kind.TAG,
        needs="<",
        pattern=rf"<!--.{{0,9999}}?-->|<\?(?!php)\w[^<>]*+>|</?\d{{1,3}}/?>|</?{_TAG_NAME}\s*+/?>",
        examples=("<b>", "</a>", "<br/>", "<0>", "<!-- note -->", "<x:y-z/>"),
    ),
    Syntax(
        # One attribute must have a value, or else `a <b and c> d` would be a tag.
        name="tag with attributes",
        kind=Kind.TAG,
        needs="<",
        pattern=rf"<{_TAG_NAME}(?=[^<>=]*+=)(?:{_ATTRIBUTE})++(?:\s*+…)?\s*+/?>",
        examples=('<a href="x>y" download>',),
    ),
    Syntax(
        name="tag whose attributes have no values",
        kind=Kind.TAG,
        needs="<",
        pattern=rf"<(?P<name>{_TAG_NAME})(?:"
        rf"(?:\s++(?:{'|'.join(BOOLEAN_ATTRIBUTES)}|data-[\w-]++)\b)++\s*+>"
        r"|(?:\s++[\w:@.-]++)++\s*+(?:/>|>(?=.{0,999}?</(?P=name)>)))",
        examples=("<video controls>", "<td data-total>", "<Spinner small />"),
    ),
    Syntax(
        # Older programs quote as in `this', so a backtick before a word opens a quotation.
        name="code between backticks",
        kind=Kind.CODE,
        needs="`",
        pattern=r"(?P<ticks>`{1,3}+)(?![`\s])(?:[^`'\n]{1,200}+(?<!\s)(?P=ticks)"
        r"|[^`\n]{1,200}+(?<!\s)(?P=ticks)(?![^`\s]{1,80}'|[A-Za-z0-9%$<{]))",
        examples=("`git add`", "``print('a')``"),
    ),
)

_ADDRESSES = (
    Syntax(
        name="URL that stands apart and ends in another script",
        kind=Kind.URL,
        needs=r"://|www\.",
        pattern=rf"""(?<![^\s("'<“（「：:]){_SCHEME}{_URL_PARTS}++{_WORD_IN_URL}"""
        r"""(?=[.,;:!?]?(?:\s|$)|[)"'>”）」])""",
        examples=("https://example.org/docs/安装指南", "https://example.org/ar/مرحبا_بكم"),
    ),
    Syntax(
        name="URL",
        kind=Kind.URL,
        needs=r"://|www\.|mailto:",
        pattern=rf"{_SCHEME}(?:{_URL_PARTS}|{_TITLE_IN_URL})+(?<![.,;:!?*])",
        examples=(
            "https://example.org/wiki/Chart_(type)",
            "https://example.org/?a=1&amp;b=2#Top",
            "https://example.org/%(lang)s/{page}/",
            "https://de.example.org/wiki/Größe",
            "https://example.org/文档/安装.html",
            "www.example.org",
        ),
    ),
    Syntax(
        name="e-mail address",
        kind=Kind.URL,
        needs="@",
        pattern=r"(?<![A-Za-z0-9_.+-])[A-Za-z0-9_.+-]{1,64}+@(?:[A-Za-z0-9-]++\.)+[A-Za-z]{2,}",
        examples=("first.last+tag@example.org",),
    ),
    Syntax(
        name="handle",
        kind=Kind.CODE,
        needs="@",
        pattern=rf"{_START}@{_NAME}(?:@[A-Za-z0-9-]++(?:\.[A-Za-z0-9-]++)++)?",
        examples=("@anna", "@anna@example.social"),
    ),
)

DATE_FIELD = Syntax(
    # Beside a year or an hour, `%d` is the day of the month and no argument of printf.
    name="field of strftime",
    kind=Kind.PLACEHOLDER,
    needs=r"%[-_0^]?[YyBHM](?![A-Za-z])|%b %-?[de]\b|%-?[de]\.? %b\b",
    pattern=r"%[-_0^:]?[EO]?[A-Za-z](?![A-Za-z])",
    examples=("%Y", "%-H"),
)

BRACE_SYNTAXES = (
    Syntax(
        name="template variable or statement",
        kind=Kind.PLACEHOLDER,
        needs=r"\{",
        pattern=r"\{\{.{0,200}?\}\}\}?|\{%.{0,200}?%\}|[$%#]\{[^{}\n]{1,100}+\}",
        examples=("{{ user.name|title }}", "{% endif %}", "%{name}", "#{name}", "${x:-y}"),
    ),
    Syntax(
        name="field in braces",
        kind=Kind.PLACEHOLDER,
        needs=r"\{",
        pattern=r"\{ ?[#/]?[\w.$\[\]-]{0,100}+(?: \w++){0,2}(?:![rsa])?"
        r"(?:[:,](?:[^{}\n]|\{\w*\}){0,80}+)? ?\}",
        examples=("{}", "{0:>8.2f}", "{x!r}", "{ $count }", "{n, number, integer}", "{user name}"),
    ),
)
"""These are in doubt in a message that says it is no format string with braces."""

QT_ARGUMENT = Syntax(
    name="numbered argument of Qt",
    kind=Kind.PLACEHOLDER,
    needs="%",
    pattern=r"(?<!\d)%L?\d(?!\d)",
    examples=("%1", "%L2"),
)

LATER_QT_ARGUMENT = Syntax(
    # Without a ninth argument, `%50` is a percentage as Turkish writes it.
    name="numbered argument of Qt, from the tenth on",
    kind=Kind.PLACEHOLDER,
    needs=r"%9(?!\d)",
    pattern=r"(?<!\d)%L?\d\d(?!\d)",
    examples=("%9 %10",),
)

PERCENT_SYNTAXES = (
    Syntax(
        name="name after a per cent sign",
        kind=Kind.PLACEHOLDER,
        needs="%",
        pattern=r"%%|%(?!I64|I32)[A-Z][A-Z0-9_]{2,}+%?|%[A-Za-z_]{3,}+%(?![sd]\b|\d\$)"
        r"|%#@\w++@|(?<!\d)%(?![sdluz])[a-z][a-z_]{3,}+",
        examples=("%%", "%APPDATA%", "%PRODUCTNAME", "%count%", "%#@files@", "%name"),
    ),
    Syntax(
        name="printf conversion with a number or a name",
        kind=Kind.PLACEHOLDER,
        needs="%",
        pattern=rf"%(?:\d{{1,2}}\$|\[\d{{1,2}}\]|\([^()\s]{{1,100}}+\)|<(?!PRI)\w++>)"
        rf"(?:[tT][A-Za-z](?![a-z])|q[+#]?[A-Z]|,?{_PRINTF}|[-+#]?[A-Za-z])"
        rf"|(?<!\d)%\(\w[\w ]{{1,100}}+\){_PRINTF}|%\d!\w{{1,5}}!",
        examples=("%1$d", "%(count)05d", "%(first name)s", "%[1]s", "%<name>s", "%1$tY", "%1!s!"),
    ),
    Syntax(
        name="conversion of Go, Java or GCC",
        kind=Kind.PLACEHOLDER,
        needs="%",
        pattern=rf"(?<!\d)%(?:[-+#]{{1,2}}\d{{0,3}}[vqT]|,{WIDTH_AND_PRECISION}[df]|q[+#]?[A-Z])",
        examples=("%+v", "%#v", "%,d", "%,.2f", "%qD"),
    ),
    Syntax(
        # After a digit, a per cent sign is prose if a word goes on from it: 50%off, 100%ig.
        name="printf conversion",
        kind=Kind.PLACEHOLDER,
        needs="%",
        pattern=rf"(?<!\d)%{_PRINTF}|%(?!L\d)-?[A-Za-z](?![A-Za-z])",
        examples=("%s", "%.2f", "%-10s", "%lld", "%.*s", "%@", "%v", "%<PRIu64>"),
    ),
    QT_ARGUMENT,
    LATER_QT_ARGUMENT,
)
"""These are in doubt in a message that says it is no format string of printf."""

_OTHER_PLACEHOLDERS = (
    Syntax(
        name="embedded program",
        kind=Kind.PLACEHOLDER,
        needs="<",
        pattern=r"(?<!%)<%(?![sd]>).{0,200}?%>|<\?(?:php\b|=).{0,999}?\?>",
        examples=("<%= name %>", "<?php echo $user->name; ?>"),
    ),
    Syntax(
        name="variable of Swift, Mailchimp or a wiki",
        kind=Kind.PLACEHOLDER,
        needs=r"[\\|\[]",
        pattern=r"\\\([\w.]++\)|\*\|[\w:]++\|\*|\[\[[\w.]++\]\](?!\])",
        examples=(r"\(name)", "*|FNAME|*", "[[name]]"),
    ),
    Syntax(
        name="name after a colon",
        kind=Kind.PLACEHOLDER,
        needs=":[a-z]",
        pattern=r"""(?<![^\s("'“„«]):[a-z][a-z_]{2,}+\b:?""",
        examples=(":name",),
    ),
    Syntax(
        name="variable of a shell",
        kind=Kind.PLACEHOLDER,
        needs=r"\$",
        pattern=rf"\$t?\([^()\n]{{1,100}}+\)|\${_NAME}(?:\$(?![\w{{]))?|\$[@#*]",
        examples=("$HOME", "$name$", "$(pwd)", "$t(help)", "$@"),
    ),
    Syntax(
        # Without a first argument, `$5` is a price.
        name="numbered argument of a shell",
        kind=Kind.PLACEHOLDER,
        needs=r"\$1(?![.,]?\d)",
        pattern=rf"{_START}\$\d(?![.,]?\d|{_WORD}|[ -](?:[mb]illion|trillion|thousand))",
        examples=("$1",),
    ),
    Syntax(
        name="directive of Lisp or Scheme",
        kind=Kind.PLACEHOLDER,
        needs="~",
        pattern=rf"{_START}~[:@]?[adsADS]{_END}|~%",
        examples=("~a", "~S", "~%"),
    ),
    Syntax(
        name="identifier in square brackets",
        kind=Kind.PLACEHOLDER,
        needs=r"\[",
        pattern=r"\[[A-Za-z][A-Za-z0-9]*+(?:[_:][A-Za-z][A-Za-z0-9-]*+)++\](?![(\]])",
        examples=("[first_name]", "[site:name]"),
    ),
    Syntax(
        name="tag of BBCode",
        kind=Kind.PLACEHOLDER,
        needs=r"\[/",
        pattern=r"\[(?P<name>[a-z]++)(?:=[^\[\]]{1,999}+)?\](?=.{0,999}?\[/(?P=name)\])"
        r"|\[/[a-z]++\]",
        examples=("[b] [/b]",),
    ),
    Syntax(
        # It may as well be a stage direction, or an argument in a usage line.
        name="word in square brackets",
        kind=Kind.PLACEHOLDER,
        needs=r"\[",
        pattern=rf"{_START}\[[a-z]{{2,30}}+\](?![(\[]|{_WORD})",
        examples=("[user]",),
        strict=False,
    ),
)

_PATHS = (
    Syntax(
        name="absolute path of Windows",
        kind=Kind.CODE,
        needs=r"\\",
        pattern=rf"{_START}(?:[A-Za-z]:|\\)\\(?:{_FOLDER}\\)*+(?:{_PATH_END})?",
        examples=(
            r"C:\Program Files (x86)\App\run.exe",
            r"C:\Program Files",
            r"C:\Users\张三\报告.docx",
            r"\\server\share",
        ),
    ),
    Syntax(
        name="escaped line break or tab",
        kind=Kind.PLACEHOLDER,
        needs=r"\\",
        pattern=_ESCAPE,
        examples=(r"\n", r"\t"),
    ),
    Syntax(
        name="relative path of Windows",
        kind=Kind.CODE,
        needs=r"\\",
        pattern=rf"{_START}(?:(?<![-.~*]){_FILE})?(?:(?!{_ESCAPE})\\{_FILE})++",
        examples=(r"docs\readme.txt",),
    ),
    Syntax(
        # It is as often prose, as in `$5 /month` or `and /or`.
        name="word after a slash",
        kind=Kind.CODE,
        needs="/",
        pattern=rf"{_START}(?<![/)\]}}.~<])/\p{{L}}++(?![-~*/]|\.?{_WORD})"
        rf"(?<=/{_WORD}+)(?<!/\p{{Lu}}\p{{Ll}}+(?= \p{{Lu}}))",
        examples=("/help",),
        strict=False,
    ),
    Syntax(
        name="path from the root, the home or the current folder",
        kind=Kind.CODE,
        needs="/",
        pattern=rf"{_START}(?<![/)\]}}])(?:~|\.\.?)?/(?={_FILE})(?!\d++{_END}(?!/))"
        rf"(?:(?:{_FILE}(?: \p{{Lu}}\w*+){{0,3}}|[{UNSPACED}]{{1,20}}+)/)*+(?:{_PATH_END})?",
        examples=(
            "/usr/local/bin",
            "../src/main.py",
            "~/My Documents/Annual Report.pdf",
            "/home/用户/文档/a.txt",
        ),
    ),
    Syntax(
        name="relative path to a file",
        kind=Kind.CODE,
        needs="/",
        pattern=rf"{_START}(?<![-/.])(?:{_FILE}/){{1,20}}+{_FILE}(?<=[._][\w-]*[A-Za-z]\w*)",
        examples=("src/main.c",),
    ),
)

_CODE = (
    Syntax(
        name="date or time format in capitals",
        kind=Kind.CODE,
        needs="YY|MM|DD|HH",
        pattern=rf"{_START}(?<![\[:.-])(?=[\[YMDH]{{0,3}}(?:YY|MM|DD|HH)[\]\[/:.-])(?![-/.Md]*+yy)"
        rf"[\]\[YMDHTZSsmu/:.-]{{2,80}}(?<![.:]){_END}",
        examples=("YYYY-MM-DD", "HH:MM[:ss[.uuuuuu]]", "[[HH:]MM:]ss"),
        strict=False,
    ),
    Syntax(
        name="date format of Unicode",
        kind=Kind.CODE,
        needs="yy",
        pattern=rf"{_START}(?=[dMy]{{1,4}}[-/., ]+[dMy])(?=[-/., dMy]{{0,12}}yy)"
        rf"[dMy]++(?:[-/., ]{{1,2}}[dMy]++){{1,2}}{_END}",
        examples=("yyyy-MM-dd", "dd/MM/yyyy", "MMMM d, yyyy"),
        strict=False,
    ),
    Syntax(
        name="keys that answer a question",
        kind=Kind.CODE,
        needs="/",
        pattern=r"[\[(][yY]/[nN](?:/\w)*+[\])]",
        examples=("[y/N]",),
        strict=False,
    ),
    Syntax(
        name="flag",
        kind=Kind.CODE,
        needs=r"-(?<!\w-)\S",
        pattern=rf"{_START}(?<![-.,!?])--(?:\[no-\])?[a-z][a-zA-Z0-9]*+(?:[-_][a-zA-Z0-9]++)*+"
        rf"""|(?<![^\s(\["'`“‘„«])-(?:[a-zA-Z]{_END}|[0-9?#](?=,? --[a-z]))""",
        examples=("--force", "--[no-]dry-run", "-v", "-0 --null"),
    ),
    Syntax(
        # In `size=SIZE`, translators translate the second word.
        name="setting whose value is a word in capitals",
        kind=Kind.CODE,
        needs=r"[=\[]",
        pattern=rf"{_START}[A-Za-z]++(?:=[A-Z]{{2,}}+|\[[A-Z]{{2,}}+\]){_END}",
        examples=("size=BYTES",),
        strict=False,
    ),
    Syntax(
        name="setting or subscript",
        kind=Kind.CODE,
        needs=r"[=\[]",
        pattern=rf"{_START}{_NAME}(?:={_WORD}++|(?:\[\w*+\])++){_END}",
        examples=("DEBUG=True", "items[0]"),
    ),
    Syntax(
        # Alone, *None* is more often a label on the screen.
        name="constant inside a sentence",
        kind=Kind.CODE,
        needs="True|False",
        pattern=r"(?<=(?:\p{Ll}|[Ee]),? )(?:True|False|None)\b(?! of| \p{Lu})",
        examples=("True",),
        strict=False,
    ),
    Syntax(
        # 1.000.000 is a number, and 31.12.2020 is a date.
        name="version or IP address",
        kind=Kind.CODE,
        needs=r"\.\d",
        pattern=rf"{_START}(?<![.,])(?!\d{{1,3}}(?:\.\d{{3}}){{2}}(?!\.?\d))(?!\d+(?:\.000){{2}})"
        r"(?!(?:[0-3]?\d\.){2}(?:19|20)\d\d(?!\.?\d))"
        r"(?:v\d++(?:\.\d++)++|\d++(?:\.\d++){2,}+)(?:-(?:alpha|beta|rc|dev)[.\d]*\d|[a-z]\w*+)?",
        examples=("1.2.3", "v2.0", "192.168.100.200"),
    ),
    Syntax(
        # The lookbehind leaves out e.g., a.m. and a missing space before a capital.
        name="file name, domain or dotted name",
        kind=Kind.CODE,
        needs=r"\.[A-Za-z]",
        pattern=rf"{_START}(?<![-.])(?:(?:{_WORD}|-){{2,99}}+|\*|(?<!\S))"
        rf"(?:\.(?:{_WORD}|-){{1,99}}+){{1,20}}"
        r"(?<=\.[a-z][a-z0-9_]\w*|\w{3}\.[ch]|\w\w\.\w\w+\.[A-Z]\w+|(?<!\S)\.[A-Z]{2,})"
        rf"(?:\(\)|(?:/{_FILE})++/?)?",
        examples=("config.yaml", "*.txt", ".NET", "os.path.join()", "example.com/help"),
    ),
    Syntax(
        name="call or qualified name",
        kind=Kind.CODE,
        needs=r"\([)\d.]|::",
        pattern=rf"{_START}{_NAME}"
        rf"(?:(?:::{_NAME})++(?:\(\))?|\(\)|\([\d.%]++(?:, ?[\d.%]++)++\))",
        examples=("print()", "std::vector", "rgb(100,200,300)"),
    ),
    Syntax(
        name="length of CSS",
        kind=Kind.CODE,
        needs=r"\.\d",
        pattern=rf"{_START}\d++\.\d++(?:r?em|px|pt|v[hw]){_END}",
        examples=("1.5em",),
    ),
    Syntax(
        # Programs seldom name things so, and German writes both genders of a noun so.
        name="capitalised word with an underscore before its ending",
        kind=Kind.CODE,
        needs="_",
        pattern=rf"{_START}\p{{Lu}}\p{{Ll}}{{3,}}+_\p{{Ll}}{{1,5}}+{_END}",
        examples=("Mitarbeiter_innen",),
        strict=False,
    ),
    Syntax(
        # An underscore at only the ends of words is Markdown's emphasis: _very important_.
        name="identifier with underscores",
        kind=Kind.CODE,
        needs="_",
        pattern=rf"{_START}(?=_*+[{_WORD}--_]++_++{_WORD}|__{_WORD}++(?:(?<=__)|(?![^_]{{1,200}}+__)))"
        rf"{_WORD}++",
        examples=("file_name", "__init__", "MAX_SIZE"),
    ),
    Syntax(
        name="identifier in camel case",
        kind=Kind.CODE,
        needs="[A-Z](?<=[a-z].)",
        pattern=rf"{_START}[a-z]{{2,}}+[A-Z][a-z][A-Za-z0-9]*+{_END}",
        examples=("getName",),
    ),
    Syntax(
        name="name with a capital inside",
        kind=Kind.CODE,
        needs="[A-Z](?<=[a-z].)",
        pattern=rf"{_START}(?:[A-Za-z]?[a-z]{{2,}}+|[a-z])[A-Z][A-Za-z0-9]++{_END}",
        examples=("iPhone", "YouTube", "macOS"),
        strict=False,
    ),
    Syntax(
        name="hexadecimal number or colour",
        kind=Kind.CODE,
        needs="0x|#",
        pattern=rf"{_START}(?:0x[0-9A-Fa-f]++|(?<!&)#(?:[0-9A-Fa-f]{{2}}){{3,4}}){_END}",
        examples=("0x1F", "#ff8800"),
    ),
    Syntax(
        # A quarter of the year, such as Q3, is read as a number.
        name="name with digits",
        kind=Kind.CODE,
        needs=r"[0-9](?<=[A-Za-z-].)",
        pattern=rf"{_START}(?![QT][1-4]{_END})"
        rf"(?:[A-Za-z]++\d[A-Za-z0-9]*+|[A-Z]++-\d{{1,4}}+[A-Za-z]?(?![.,]\d)){_END}",
        examples=("MP3", "COVID-19"),
        strict=False,
    ),
    Syntax(
        name="name of a programming language",
        kind=Kind.CODE,
        needs="[+#]",
        pattern=rf"{_START}[A-Z]{{1,2}}(?:\+\+|#){_END}",
        examples=("C++", "C#"),
    ),
    Syntax(
        name="hashtag",
        kind=Kind.CODE,
        needs="#",
        pattern=rf"{_START}(?<!&)#[A-Za-z_]{_WORD}*+",
        examples=("#release",),
        strict=False,
    ),
)

_SYMBOLS = (
    Syntax(
        name="entity",
        kind=Kind.SYMBOL,
        needs="&",
        pattern=r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#\d{1,7}|#[xX][0-9A-Fa-f]{1,6});",
        examples=("&amp;", "&#39;", "&#x1F600;"),
        strict=False,
    ),
    Syntax(
        # Tokenizers read 10⁶ as 106, and m² as m2.
        name="superscript or vulgar fraction",
        kind=Kind.SYMBOL,
        needs="[²³¹⁰⁴-⁹¼-¾⅐-⅞]",
        pattern=rf"{_START}(?:\d[\d.,]{{0,20}}+|[a-z]{{1,2}}+)?⁻?[²³¹⁰⁴-⁹¼-¾⅐-⅞]++",
        examples=("10⁶", "m²", "½"),
        strict=False,
    ),
    Syntax(
        name="accelerator of a Chinese or Japanese menu",
        kind=Kind.SYMBOL,
        needs=r"\([&_~]",
        pattern=r"\([&_~][A-Z0-9]\)",
        examples=("(&S)",),
        strict=False,
    ),
    Syntax(
        name="emoji",
        kind=Kind.SYMBOL,
        needs="[©®\u203c-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001ffff]",
        pattern=r"(?=[\p{Extended_Pictographic}\p{Regional_Indicator}]|[\d#*]\ufe0f?\u20e3)\X",
        examples=("👍🏽", "👨‍👩‍👧", "🇩🇪", "1️⃣"),
    ),
)

SYNTAXES = (
    *_MARKUP,
    *_ADDRESSES,
    *BRACE_SYNTAXES,
    DATE_FIELD,
    *PERCENT_SYNTAXES,
    *_OTHER_PLACEHOLDERS,
    *_PATHS,
    *_CODE,
    *_SYMBOLS,
)
"""The match that starts first wins. Of two that start together, the earlier row wins."""
