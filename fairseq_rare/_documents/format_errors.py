"""Notice a translation that would break its message's declared format."""

from __future__ import annotations

from .._checks.locating import numbered
from .._text.edits import masked
from .._text.placeholders import Placeholders
from .._text.protected import is_positional
from .._text.spans import Span
from .icu_braces import find_brace_error
from .messages import Message
from .plurals import placeholders_in

_SIGNS_OF_FORMAT = {
    **dict.fromkeys(("python-brace", "perl-brace", "csharp", "java", "rust", "c++"), "{}"),
    **dict.fromkeys(("lisp", "scheme", "librep"), "~"),
    "sh": "$",
    "i18next": "{}",
    "vue-i18n": "@",
    # ICU's braces have a check of their own, since its branches may be moved.
    **dict.fromkeys(("icu-message", "arb"), ""),
}
"""These characters start or end a placeholder. In every other format, a per cent sign does."""
_FORMATS_WITH_NUMBERS = frozenset({"c", "objc", "php", "perl", "java-printf", "python-brace"})
"""In these, a translator may change the order by writing `%2$s … %1$s`, or `{1} … {0}`."""


def find_format_error(message: Message, text: str, placeholders: Placeholders) -> str | None:
    """Say why a translation would break a declared format, and so crash the program.

    This guards the file itself, so it holds under `--plain` too, when no check is run.
    """
    brace_error = find_brace_error(message.source, text, placeholders.formats)
    if brace_error:
        return brace_error
    formats = [name for name in sorted(placeholders.formats) if not name.startswith("no-")]
    if not formats:
        return None
    source = "|".join(form.prefix + form.segment.text + form.shortcut for form in message.forms)
    in_source = placeholders_in(source, placeholders)
    in_text = placeholders_in(text, placeholders)
    allowed = [_arguments_of(in_source)]
    if _FORMATS_WITH_NUMBERS.issuperset(formats):
        allowed.append(_arguments_with_numbers(in_source))
    if _arguments_of(in_text) not in allowed:
        return "the translation's placeholders did not fit the message's format"

    accelerator_marks = {form.accelerator.mark for form in message.forms if form.accelerator}
    source_prose = masked(source, [span.place for span in in_source])
    prose = masked(text, [span.place for span in in_text])
    for name in formats:
        for sign in _SIGNS_OF_FORMAT.get(name, "%"):
            # The model may add a sign, such as % for "per cent".
            if sign not in accelerator_marks and prose.count(sign) > source_prose.count(sign):
                return f"the translation had a {sign} too many"
    return None


def _arguments_of(spans: list[Span]) -> tuple[set[str], list[str]]:
    """Return the distinct placeholders, and the sequence of those that are filled by order."""
    return {span.text for span in spans}, [span.text for span in spans if is_positional(span)]


def _arguments_with_numbers(spans: list[Span]) -> tuple[set[str], list[str]]:
    """Return what `_arguments_of` would, once each of the source's `%s` has got its number."""
    texts = {numbered(span, spans) if is_positional(span) else span.text for span in spans}
    return texts, []
