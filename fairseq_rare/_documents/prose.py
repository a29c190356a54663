"""Tell a value that people read from one that a program reads, such as a URL or a colour."""

from __future__ import annotations

import re

from .._text.edits import masked
from .._text.kinds import Kind
from .._text.placeholders import Placeholders
from .._text.protected import find_protected

_DATA = re.compile(
    r"#[0-9A-Fa-f]{3,8}|(?:rgb|hsl)a?\([^()]*\)"  # A colour
    r"|-?[\d.]+(?:px|r?em|pt|v[hw]|dp|dip|sp)"  # A length
    r"|(?=[a-fA-F-]*\d)[0-9a-fA-F-]{16,}"  # A UUID or a hash
    r"|\d{4}-\d\d-\d\dT[\d:.+Z-]+"  # A time as programs write it
    r"|(?:application|audio|font|image|text|video)/[a-z0-9.+-]+"  # A media type
    r"|(?:data|tel|sms|geo|urn):\S+"  # A URL with no host
    r"|sans-serif(?:-[a-z]+)*|ltr|rtl"
)
_LOWER_CASE_NAME = re.compile(r"[a-z0-9][A-Za-z0-9_.:-]*")


def is_prose(value: str, formats: frozenset[str]) -> bool:
    """Tell whether a value has a word that is not to be copied anyway."""
    if _DATA.fullmatch(value.strip()):
        return False
    copied = []
    for span in find_protected(value, Placeholders(formats)):
        if span.strict or span.kind is Kind.SYMBOL:
            copied.append(span.place)
    return any(map(str.isalpha, masked(value, copied)))


def could_be_identifier(value: str) -> bool:
    """Tell whether a value is like `dark` or `arrow-left`. Only its key can tell if it is text."""
    return _LOWER_CASE_NAME.fullmatch(value) is not None
