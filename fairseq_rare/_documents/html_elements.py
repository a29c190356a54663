"""Which of an element's attributes hold text, and whether its content is to be translated."""

from __future__ import annotations

import re
from dataclasses import dataclass

from .._text.markup import CODE_ELEMENTS, ICON_CLASS, ICON_ELEMENTS
from .languages import Locales
from .tree import Element

LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]+)*")

RAW_TEXT_ELEMENTS = frozenset(("script", "style", "textarea"))
"""Nothing inside these elements is markup, and nothing is translated."""

_NOT_PROSE = RAW_TEXT_ELEMENTS | {*CODE_ELEMENTS, "math", "xmp"}
_ICON_CLASS = re.compile(ICON_CLASS)

_TEXT_ATTRIBUTES = frozenset(
    "alt aria-description aria-label aria-placeholder aria-roledescription aria-valuetext "
    "placeholder title".split()
)
_OWN_TEXT_ATTRIBUTE = {
    "optgroup": "label",
    "option": "label",
    "table": "summary",
    "th": "abbr",
    "track": "label",
}
_META_WITH_TEXT = re.compile(r"keywords|(?:og:|twitter:)?(?:description|title|image:alt)")


@dataclass(frozen=True)
class Translatable:
    """Which parts of an element are to be translated."""

    attributes: bool
    content: bool


def translatable(element: Element, inherited: bool, languages: Locales) -> Translatable:
    """Tell what to translate of an element. `inherited` is the answer for its parent's content."""
    translate = element.attributes.get("translate", "inherit").lower()
    lang = language_of(element)
    is_foreign = lang is not None and not languages.is_source(lang)
    if translate == "no" or "notranslate" in _classes(element) or is_foreign:
        return Translatable(attributes=False, content=False)
    if translate in ("yes", ""):
        is_verbatim = element.name in RAW_TEXT_ELEMENTS or element.name == "pre"
        return Translatable(attributes=True, content=not is_verbatim)
    is_prose = element.name not in _NOT_PROSE and not is_icon(element)
    return Translatable(attributes=inherited, content=inherited and is_prose)


def language_of(element: Element) -> str | None:
    """Return the language that an element names itself, if it names one."""
    lang = element.attributes.get("lang") or element.attributes.get("xml:lang", "")
    return lang if LANGUAGE_TAG.fullmatch(lang) else None


def is_icon(element: Element) -> bool:
    """Tell whether an icon font draws the element's text as a picture."""
    if element.name in ICON_ELEMENTS:
        return True
    return any(_ICON_CLASS.match(name) for name in _classes(element))


def text_attributes(element: Element) -> set[str]:
    """Return the names of those of an element's attributes that a reader sees or hears."""
    if element.name in ("link", "style"):  # Their title names a set of style sheets.
        return set()
    attributes = element.attributes
    names = set(_TEXT_ATTRIBUTES)
    if element.name in _OWN_TEXT_ATTRIBUTE:
        names.add(_OWN_TEXT_ATTRIBUTE[element.name])
    if element.name == "input" and _value_is_a_label(element):
        names.add("value")
    meta_name = attributes.get("name") or attributes.get("property", "")
    if element.name == "meta" and _META_WITH_TEXT.fullmatch(meta_name.lower()):
        names.add("content")
    return names & set(attributes)


def _value_is_a_label(field: Element) -> bool:
    kind = field.attributes.get("type", "").lower()
    if kind == "submit":
        return "name" not in field.attributes  # With a name, it sends its value to the server.
    return kind in ("button", "reset")


def _classes(element: Element) -> list[str]:
    return element.attributes.get("class", "").split()
