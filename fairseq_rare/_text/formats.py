"""The format strings that a gettext message can declare, as in `#, c-format`.

A declared format is read as its program reads it, without the caution that prose calls for.
So in C, `90% full` has the conversion `% f`.
"""

from __future__ import annotations

from .kinds import Kind
from .syntaxes import C_CONVERSION, WIDTH_AND_PRECISION, Syntax

_ARGUMENT = r"(?:\d{1,2}\$)?"
_FLAGS = r"[-+ #0']{0,5}"


def _format(name: str, needs: str, pattern: str, *examples: str) -> Syntax:
    return Syntax(name, Kind.PLACEHOLDER, needs, pattern, examples)


_C = _format(
    "format of C",
    "%",
    rf"%(?:%|{_ARGUMENT}{_FLAGS}I?{WIDTH_AND_PRECISION}(?:{C_CONVERSION}|[mCS]))",
    "% f",
    "%2$-*3$lu",
    "%08<PRIx64>",
    "%m",
)
_PRINTF = _format(
    "format like that of C",
    "%",
    rf"%(?:%|{_ARGUMENT}(?:'.)?{_FLAGS}{WIDTH_AND_PRECISION}l{{0,2}}[A-Za-z])",
    "%b",
    "%'*10s",
)
_PYTHON = _format(
    "format of Python",
    "%",
    rf"%(?:%|(?:\((?:[^()]|\([^()]{{0,100}}+\)){{0,100}}+\))?{_FLAGS}{WIDTH_AND_PRECISION}"
    r"[hlL]?[diouxXeEfFgGcrsa])",
    "%(first name, or nick)s",
    "% d",
)
_JAVA_PRINTF = _format(
    "printf format of Java",
    "%",
    rf"%(?:%|(?:<|{_ARGUMENT})[-+ #0,(]{{0,5}}{WIDTH_AND_PRECISION}[tT]?[A-Za-z])",
    "%(,.2f",
    "%<tY",
)
_GO = _format(
    "format of Go",
    "%",
    rf"%(?:%|{_FLAGS}(?:\[\d{{1,2}}\]|[\d.*]){{0,12}}+[A-Za-z])",
    "%[3]*.[2]*[1]f",
)
_GCC = _format(
    "diagnostic format of GCC",
    "%",
    rf"%(?:[%<>']|{_ARGUMENT}[q+#]{{0,3}}{WIDTH_AND_PRECISION}(?:ll|[lwzt])?[A-Za-z@])",
    "%q+#D",
    "%<",
    "%wd",
)
_RUBY = _format(
    "format of Ruby",
    "%",
    rf"%(?:%|{_FLAGS}{WIDTH_AND_PRECISION}"
    rf"(?:\{{\w++\}}|(?:<\w++>|{_ARGUMENT}){_FLAGS}{WIDTH_AND_PRECISION}[A-Za-z]))",
    "%-5<size>d",
)
_QT = _format("format of Qt", "%", r"%L?(?:\d{1,2}|n)", "%12", "%Ln")
_BOOST = _format("format of Boost", "%", r"%\d{1,2}%|%\|[^|]{1,20}+\|", "%1%", "%|1$5|")
_BRACES = _format(
    "format with braces",
    r"[{}]",
    r"\{\{(?:[^{}]{0,200}+\}\})?|\}\}|\{(?:[^{}]|\{[^{}]{0,100}+\}){0,200}+\}",
    "{size:{width}.{digits}f}",
    "{0[first name]}",
)
_SHELL = _format("format of a shell", r"\$", r"\$(?:\{\w++\}|[A-Za-z_]\w*+|\d)", "$5")
_LISP = _format(
    "format of Lisp or Scheme",
    "~",
    r"~(?:[-+\d,#vV]|'.){0,20}[:@]{0,2}[^\s\d]",
    "~10,'0D",
    "~:P",
    "~{",
)
_I18NEXT = _format(
    "nesting or interval of i18next",
    r"\$t\(|\)\[",
    r"\$t\((?:[^()]|\([^()]{0,100}+\)){1,300}+\)"
    r"|(?:\]; ?)?\(\d++(?:-(?:\d++|inf))?\)\[|\];$",
    '$t(files, {"count": {{n, number(style: unit)}} })',
    "(2-inf)[",
)
_VUE_I18N = _format(
    "linked message of Vue I18n",
    "@",
    r"@(?:\.[a-z]++)?:(?:\([\w.-]++\)|\{[^{}]{1,100}+\}|[\w-]++(?:\.[\w-]++)*+)",
    "@:common.save",
    "@.lower:(user.name)",
)

LONE_PERCENT_SIGN = _format("per cent sign that starts nothing", "%", "%", "%")
STRICT_PERCENT_FORMATS = frozenset(("c", "go", "java-printf", "objc", "python"))
"""In these formats a lone per cent sign is a span, so that no translation may add one."""

FORMATS = {
    "c": _C,
    "objc": _C,
    "python": _PYTHON,
    "java-printf": _JAVA_PRINTF,
    "go": _GO,
    "gcc-internal": _GCC,
    "gfc-internal": _GCC,
    "ruby": _RUBY,
    **dict.fromkeys("awk d elisp javascript librep lua perl php tcl".split(), _PRINTF),
    **dict.fromkeys("qt qt-plural kde kde-kuit smalltalk ycp".split(), _QT),
    "boost": _BOOST,
    **dict.fromkeys("python-brace csharp c++ rust".split(), _BRACES),
    "sh": _SHELL,
    "lisp": _LISP,
    "scheme": _LISP,
    # gettext has no names for these, which JSON files use.
    "i18next": _I18NEXT,
    "vue-i18n": _VUE_I18N,
}
"""The keys are gettext's names, without `-format`. The common syntaxes cover those not listed."""
