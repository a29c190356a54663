"""JSON, read with Python's own decoder, which is asked for one key or value at a time.

That gives each its place in the text. moz.l10n writes a file anew, with its own indentation and
escapes, and refuses numbers and lists.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, replace

from .keyed_tree import KeyedValue, Resource, Shape, rename_shadowed
from .source import Source

MAX_DEPTH = 50
MAX_PATH_CHARACTERS = 1000
"""The keys that lead to an object may be this long in all, since each of its values has them."""

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)
_COMMENT = r"//[^\r\n]*|/\*.*?(?:\*/|\Z)"
"""JSON has no comments, but browsers allow them in an extension's messages."""
_SPACE = re.compile(rf"(?:[ \t\r\n]+|{_COMMENT})*", re.DOTALL)
_STRING_OR_COMMENT = re.compile(rf'"[^"\\]*(?:\\.[^"\\]*)*"?|(?P<comment>{_COMMENT})', re.DOTALL)
_ESCAPE = re.compile(r"\\(?:u[dD][89abAB]..\\u....|u....|.)")
_UNICODE_ESCAPE = re.compile(r"\\u(?!00[0-7])")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass
class JsonValue(KeyedValue):
    written: str = ""
    """This is the value as the source file writes it."""
    is_ascii_file: bool = False
    """This says that the file writes every other character as an escape."""

    @property
    def is_string(self) -> bool:
        return self.written.startswith('"')

    def written_into(self, resource: Resource, translation: str) -> Resource:
        """Write a translation with the escapes that its source has, such as `\\u00a0` or `\\/`."""
        escapes = {}
        for escape in _ESCAPE.findall(self.written):
            character = json.loads(f'"{escape}"')
            if not character.isalnum():
                escapes[character] = escape
        characters = []
        for character in translation:
            must_escape = self.is_ascii_file or bool(_SURROGATE.match(character))
            usual = json.dumps(character, ensure_ascii=must_escape)[1:-1]
            characters.append(escapes.get(character, usual))
        return replace(resource, content='"' + "".join(characters) + '"')


def parse_json(source: Source) -> Resource:
    _check_syntax(source)
    return _JsonReader(source).read_file()


def _blanked_if_comment(found: re.Match[str]) -> str:
    if found["comment"]:
        return re.sub(r"[^\r\n]", " ", found[0])
    return found[0]


def _check_syntax(source: Source) -> None:
    text = _STRING_OR_COMMENT.sub(_blanked_if_comment, source.text)
    if not text.strip():
        raise source.error(0, "the file is empty; extract the messages again")
    try:
        _DECODER.decode(text)
    except RecursionError:
        raise source.error(0, f"is nested over {MAX_DEPTH} deep; flatten it") from None
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at').lower()}; correct it"
        if text.startswith(("}", "]"), error.pos) and text[: error.pos].rstrip().endswith(","):
            cause = "JSON has no comma after the last value; remove it"
        elif error.msg == "Extra data":
            cause = "more follows the first value; put all the texts into one object"
        raise source.error(error.pos, f"not valid JSON at column {error.colno}: {cause}") from None


class _JsonReader:
    """Reads a text that is known to be valid."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._text = source.text
        self._position = 0
        self._is_ascii_file = self._text.isascii() and bool(_UNICODE_ESCAPE.search(self._text))

    def read_file(self) -> Resource:
        root = self._read_resource(has_key=False, depth=0, path_length=0)
        if root.shape is Shape.VALUE:
            raise self._source.error(root.start, "is a single value; put the texts under keys")
        root.trail = self._read_space()
        return root

    def _read_space(self) -> str:
        space = _SPACE.match(self._text, self._position)
        assert space
        self._position = space.end()
        return space[0]

    def _read_scalar(self) -> tuple[object, str]:
        start = self._position
        decoded, self._position = _DECODER.raw_decode(self._text, start)
        return decoded, self._text[start : self._position]

    def _read_resource(self, has_key: bool, depth: int, path_length: int) -> Resource:
        lead = self._read_space()
        resource = Resource("", Shape.VALUE, self._position, lead)
        if has_key:
            resource.name = str(self._read_scalar()[0])
            self._source.check_length(resource.start, resource.name)
            self._read_space()
            self._position += len(":")
            self._read_space()
        bracket = self._text[self._position]
        if bracket in "{[":
            resource.shape = Shape.GROUP if bracket == "{" else Shape.LIST
            self._position += 1
        resource.opening = self._text[resource.start : self._position]

        if resource.shape is Shape.VALUE:
            decoded, resource.content = self._read_scalar()
            is_string = resource.content.startswith('"')
            # Some tools write null for a key that has no translation yet.
            text = str(decoded) if is_string else resource.content.replace("null", "")
            resource.value = JsonValue(
                text, is_string, written=resource.content, is_ascii_file=self._is_ascii_file
            )
        else:
            self._read_children(resource, depth + 1, path_length + len(resource.name))
        return resource

    def _read_children(self, parent: Resource, depth: int, path_length: int) -> None:
        if depth > MAX_DEPTH:
            raise self._source.error(parent.start, f"is nested over {MAX_DEPTH} deep; flatten it")
        if path_length > MAX_PATH_CHARACTERS:
            message = f"the keys that lead here have over {MAX_PATH_CHARACTERS:,} characters"
            raise self._source.error(parent.start, f"{message}; shorten them")
        start = self._position
        space = self._read_space()
        if self._text[self._position] not in "}]":
            self._position = start
            while True:
                child = self._read_resource(parent.shape is Shape.GROUP, depth, path_length)
                parent.children.append(child)
                space = self._read_space()
                if self._text[self._position] != ",":
                    break
                child.trail = space
                self._position += len(",")
        parent.tail, parent.closing = space, self._text[self._position]
        self._position += 1
        if parent.shape is Shape.GROUP:
            rename_shadowed(parent)


def renamed(resource: Resource, name: str) -> Resource:
    """Return a copy of a resource under another key."""
    if name == resource.name:
        return replace(resource)
    _, end_of_key = _DECODER.raw_decode(resource.opening)
    key = json.dumps(name, ensure_ascii=resource.opening.isascii())
    return replace(resource, name=name, opening=key + resource.opening[end_of_key:])
