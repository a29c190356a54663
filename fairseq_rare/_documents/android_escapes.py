"""The escapes of an Android string, which apply after those of XML, even inside CDATA."""

from __future__ import annotations

import re
from collections.abc import Mapping

_TOKEN = re.compile(r"""\\u[0-9A-Fa-f]{4}|\\.?|["']|[ \t\r\n]+|[^\\"' \t\r\n]+""", re.DOTALL)
_CONTROLS = {"n": "\n", "t": "\t"}
_ESCAPES = {"\\": "\\\\", "'": "\\'", '"': '\\"', "\n": "\\n", "\t": "\\t"}
_UNWRITABLE = re.compile("[\0-\x1f\ud800-\udfff\ufffe\uffff]")
_SPACE_AFTER_SPACE = re.compile("(?<= ) ")
ESCAPED_SPACE = "\\u0020"


class Unescaper:
    """Reads the texts of one string in turn, as aapt2 does."""

    def __init__(self) -> None:
        self.error: str | None = None
        """This says why aapt2 would refuse the string."""
        self.spellings: dict[str, str] = {}
        """This has the characters that the string writes as `\\u2026` and the like."""
        self.reset()

    def reset(self) -> None:
        """Start afresh, as at a style's tag, which ends a quotation."""
        self._is_quoted = False
        self._is_after_space = False

    def read(self, text: str) -> str:
        pieces = []
        for token in _TOKEN.findall(text):
            is_layout = token[0] in " \t\r\n" and not self._is_quoted
            if not is_layout:
                pieces.append(self._read_token(token))
            elif not self._is_after_space:
                pieces.append(" ")
            self._is_after_space = is_layout
        # An emoji is written as two escapes, which make one character.
        encoded = "".join(pieces).encode("utf-16-le", "surrogatepass")
        return encoded.decode("utf-16-le", "surrogatepass")

    def _read_token(self, token: str) -> str:
        if token == '"':
            self._is_quoted = not self._is_quoted
            return ""
        if token == "'" and not self._is_quoted:
            self.error = "Android's build refuses a bare apostrophe; write \\'"
        if token == "\\u":
            self.error = "Android's build refuses \\u without four hexadecimal digits"
        if not token.startswith("\\"):
            return token
        if len(token) == len(ESCAPED_SPACE):
            character = chr(int(token[2:], 16))
            if not character.isalnum() and character != " ":
                self.spellings[character] = token
            return character
        return _CONTROLS.get(token[1:], token[1:])


def escape(text: str, spellings: Mapping[str, str]) -> str:
    """Write a text so that Android reads it as it is, but for what stands at a string's ends."""
    escaped = text.translate(str.maketrans({**_ESCAPES, **spellings}))
    escaped = _UNWRITABLE.sub(lambda found: f"\\u{ord(found[0]):04X}", escaped)
    return _SPACE_AFTER_SPACE.sub(lambda _: ESCAPED_SPACE, escaped)
