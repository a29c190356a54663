"""JSON files of messages: flat or nested, and those of i18next, Flutter and browser extensions."""

from __future__ import annotations

import json
import re
from pathlib import Path

from .._text.icu import find_skeletons
from .document import FillOptions, FinishedPairs, TranslatedFile
from .json_plurals import fit_plurals
from .json_tree import JsonValue, parse_json
from .keyed import KeyedCatalogue, check_named_language, read_finished_keys, read_translated_keys
from .keyed_tree import Resource, Shape
from .languages import Locales
from .prose import could_be_identifier, is_prose
from .source import Source, decode, read_bytes

ARB_LOCALE = "@@locale"

_KEYS_OF_IDENTIFIERS = frozenset(
    "class classname code color colour href icon id key kind lang locale path route slug src "
    "type url variant".split()
)
"""Under one of these keys, a single word in lower case is no text, unless it is the key itself."""
_MESSAGE_KEYS = ("message", "defaultMessage")
_KEYS_BESIDE_MESSAGE = frozenset("description placeholders id meaning file start end".split())
"""Browser extensions and FormatJS make each message an object, with these keys beside its text."""
_SIGN_OF_I18NEXT = re.compile(r"\{\{|\$t\(|^\(\d+(?:-\w+)?\)\[")
_SIGN_OF_VUE_I18N = re.compile(r"@(?:\.[a-z]+)?:\S")


class JsonSyntax:
    separator = ","

    def __init__(self, is_arb: bool) -> None:
        self._is_arb = is_arb

    def decode(self, path: Path) -> Source:
        return decode(path, read_bytes(path), None)

    def parse(self, source: Source) -> Resource:
        return parse_json(source)

    def check_language(self, source: Source, root: Resource, lang: str, is_source: bool) -> None:
        locale = _child(root, ARB_LOCALE)
        if locale and locale.value and locale.value.text:
            check_named_language(source, locale.start, locale.value.text, lang, is_source)

    def make_template(self, root: Resource, languages: Locales, output: Path | None) -> None:
        locale = _child(root, ARB_LOCALE)
        is_arb = self._is_arb or locale is not None
        _mark_metadata(root, is_arb)
        if locale and locale.value:
            name = languages.target_tag.replace("-", "_")
            locale.content = json.dumps(name)
            locale.value = JsonValue(name, is_text=False)
        if all(map(_is_message_object, _without_metadata(root))):
            for message in _without_metadata(root):
                _mark_message_object(message)
        for _, resource in root.walk():
            _read_value(resource, is_arb)
        if not is_arb:
            for _, resource in root.walk():
                if resource.shape is Shape.GROUP and not resource.is_optional:
                    fit_plurals(resource, languages)

    def completed(self, root: Resource, template: Resource) -> Resource:
        return root

    def encode(self, source: Source) -> bytes:
        return source.byte_order_mark + source.text.encode(source.encoding)


def _child(group: Resource, name: str) -> Resource | None:
    return next((child for child in group.children if child.name == name), None)


def _text_of_child(group: Resource, name: str) -> str:
    child = _child(group, name)
    return child.value.text if child and child.value else ""


def _without_metadata(root: Resource) -> list[Resource]:
    return [child for child in root.children if not child.is_optional]


def _mark_metadata(root: Resource, is_arb: bool) -> None:
    """Mark ARB's `@key` and the like, and give each message the description that it has there."""
    by_name = {child.name: child for child in root.children}
    for child in root.children:
        is_described = child.name.startswith("@") and (is_arb or child.shape is Shape.GROUP)
        if not is_described and child.name != "$schema":
            continue
        child.copy_whole(is_optional=True)
        message = by_name.get(child.name[1:])
        if message and message.value:
            message.value.comment = _text_of_child(child, "description")
            if _text_of_child(child, "type") in ("image", "css"):
                message.copy_whole(is_optional=False)


def _is_message_object(resource: Resource) -> bool:
    names = {child.name for child in resource.children} - _KEYS_BESIDE_MESSAGE
    return len(names) == 1 and names.pop() in _MESSAGE_KEYS


def _mark_message_object(message: Resource) -> None:
    for child in message.children:
        if child.name not in _MESSAGE_KEYS:
            # A browser looks a message's placeholders up in the translation.
            child.copy_whole(is_optional=child.name not in ("placeholders", "id"))
        elif child.value:
            child.value.comment = _text_of_child(message, "description")


def _read_value(resource: Resource, is_arb: bool) -> None:
    """Work out a value's format, and whether it is text."""
    value = resource.value
    if not value or not value.is_text:
        return
    value.formats = _formats_of(value.text, is_arb)
    key = resource.name.lower()
    is_identifier = key in _KEYS_OF_IDENTIFIERS and could_be_identifier(value.text)
    if is_identifier and value.text != key and not is_arb:
        value.is_text = False
    else:
        value.is_text = is_prose(value.text, value.formats)


def _formats_of(text: str, is_arb: bool) -> frozenset[str]:
    """A JSON file does not name the library that reads it, so each message has to show that."""
    if is_arb:
        return frozenset({"arb"})
    if _SIGN_OF_I18NEXT.search(text) and not find_skeletons(text):
        return frozenset({"i18next"})
    if _SIGN_OF_VUE_I18N.search(text):
        return frozenset({"vue-i18n"})
    return frozenset()


_SYNTAX = JsonSyntax(is_arb=False)


def read(path: Path, languages: Locales, options: FillOptions) -> KeyedCatalogue:
    return KeyedCatalogue(_SYNTAX, path, languages, options)


def read_translated_pair(source: Path, translation: Path, languages: Locales) -> TranslatedFile:
    return read_translated_keys(_SYNTAX, source, translation, languages)


def read_finished_pair(source: Path, translation: Path, languages: Locales) -> FinishedPairs:
    return read_finished_keys(_SYNTAX, source, translation, languages)
