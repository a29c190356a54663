"""What a token is, judged by its characters alone."""

from __future__ import annotations

import unicodedata
from enum import Enum
from functools import lru_cache

import regex

UNK = "<unk>"
SPECIALS = ("<s>", "<pad>", "</s>", UNK)
"""These are fairseq's own symbols, in the order of their ids."""

_IN_URL = r"[[!#-&*-;=?-Z_a-z~\p{Latin}\p{Cyrillic}\p{Greek}]--[()]]"
URL = regex.compile(
    r"(?<![A-Za-z0-9])(?:[A-Za-z][A-Za-z0-9+]{1,15}://|www\.|mailto:)"
    rf"(?:{_IN_URL}|\({_IN_URL}*+\)|\{{{_IN_URL}*+\}}|\[{_IN_URL}*+\])+(?<![.,;:!?*])"
    r"|(?<![\w.+\-&&\p{ASCII}])[\w.+\-&&\p{ASCII}]{1,64}@(?:[A-Za-z0-9\-]+\.)+[A-Za-z]{2,}",
    regex.V1,
)
"""This matches a URL or an e-mail address as one token. Brackets belong to it only in pairs."""
HAN = regex.compile(r"\p{Han}+")

_RESERVED = regex.compile(r"<s>|<pad>|</s>|<unk>|madeupword\d{4}|<(?:unk|rare):\S*>")
_NUMBER = regex.compile(r"[-+−]?[.,]?\d+(?:[-.,:/]\d+)*%?")
_PUNCTUATION = regex.compile(r"(?:[^\p{L}\p{N}]|&(?:amp|lt|gt|quot|apos|#\d+);)+")
_CODE = regex.compile(r"\d|[_/\\=<>#$@]|\p{L}\.\p{L}{2}|\p{Ll}\p{Lu}")


class Kind(str, Enum):
    """What a token or a span is."""

    WORD = "word"
    NAME = "name"
    NUMBER = "number"
    URL = "url"
    CODE = "code"
    FOREIGN = "foreign"
    """A word that is not in the source language's script."""
    PUNCTUATION = "punctuation"
    TERM = "term"
    """A glossary entry."""
    PLACEHOLDER = "placeholder"
    """What a program fills in, such as `%s` or `{count}`."""
    TAG = "tag"
    SYMBOL = "symbol"
    """An emoji, an entity such as `&amp;`, or a sign that the model cannot read."""


@lru_cache(maxsize=1 << 16)
def is_reserved(token: str) -> bool:
    """Tell whether fairseq or a method gives `token` a meaning. In text it is a rare word."""
    return _RESERVED.fullmatch(token) is not None


@lru_cache(maxsize=1 << 16)
def is_punctuation(token: str) -> bool:
    return _PUNCTUATION.fullmatch(token) is not None


@lru_cache(maxsize=1 << 16)
def script_of(token: str) -> str:
    """Return the script of the first letter, such as LATIN, or nothing if there is no letter."""
    for character in token:
        if character.isalpha():
            name = unicodedata.name(unicodedata.normalize("NFKC", character)[0], "?")
            script = name.split()[0]
            # Japanese and Korean mix these within one language.
            if script.startswith(("HIRAGANA", "KATAKANA", "HANGUL")):
                return "CJK"
            return script
    return ""


@lru_cache(maxsize=1 << 16)
def kind_of(token: str, script: str) -> Kind:
    """Return the kind of `token` in a language written in `script`. It cannot tell a name."""
    if _NUMBER.fullmatch(token):
        return Kind.NUMBER
    if is_punctuation(token):
        return Kind.PUNCTUATION
    if URL.fullmatch(token):
        return Kind.URL
    if _CODE.search(token) and not HAN.search(token):
        return Kind.CODE
    if script_of(token) != script:
        return Kind.FOREIGN
    return Kind.WORD
