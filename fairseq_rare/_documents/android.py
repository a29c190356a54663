"""Android's `strings.xml`, with its plurals and arrays.

It is read with expat, which tells the place of every tag. moz.l10n writes a file anew, and refuses
one that also has a colour or another resource.
"""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from .._errors import RareError
from .android_strings import AndroidString, read_string
from .document import FillOptions, FinishedPairs, TranslatedFile
from .file_names import language_of_android_folder
from .keyed import KeyedCatalogue, check_named_language, read_finished_keys, read_translated_keys
from .keyed_plurals import CARDINAL, forms_by_category
from .keyed_tree import KeyedValue, Resource, Shape, line_break_of, rename_shadowed
from .languages import Locales
from .prose import could_be_identifier, is_prose
from .source import Source
from .tree import Element
from .xml_tree import parse_xml, read_xml

MAX_NAME_CHARACTERS = 1000

_SHAPES = {
    "string": Shape.VALUE,
    "plurals": Shape.GROUP,
    "string-array": Shape.LIST,
    "array": Shape.LIST,
}
"""These are the resources that can hold text."""
_NAME_OF_IDENTIFIERS = re.compile(r"(?i)pref(?:erence)?s?_?key|_key$|values(?: \(.*\))?$")
"""By custom such a resource holds what a preference stores, which must not change."""
_COMMENTS_ON_SAME_LINE = re.compile(r"(?:[ \t]*<!--(?:(?!-->).)*-->)+(?=[ \t]*[\r\n])")
_COMMENT = re.compile(r"<!--(.*?)-->", re.DOTALL)
_NAMESPACE = re.compile(r"""\sxmlns:(?P<prefix>[\w.-]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
_TOOLS_LOCALE = re.compile(r"""(\stools:locale\s*=\s*["'])([\w-]+)""")
_ENCODING = re.compile(r"""(<\?xml\s[^>]*?encoding\s*=\s*["'])[\w.:-]+""")


class AndroidSyntax:
    separator = ""

    def decode(self, path: Path) -> Source:
        return read_xml(path)

    def parse(self, source: Source) -> Resource:
        element = parse_xml(source)
        if element.name != "resources":
            raise source.error(
                element.start,
                f"the root is <{element.name}>, and not Android's <resources>; give --format "
                "xliff if it is XLIFF, or else convert it to XLIFF or PO",
            )
        root = _read_resource(source, element, "", Shape.GROUP)
        root.lead, root.trail = source.text[: element.start], source.text[element.end :]
        is_named_untranslatable = source.path.name.startswith("donottranslate")
        if is_named_untranslatable or element.attributes.get("translatable") == "false":
            root.copy_whole(is_optional=True)
        return root

    def check_language(self, source: Source, root: Resource, lang: str, is_source: bool) -> None:
        named = language_of_android_folder(source.path)
        declared = _TOOLS_LOCALE.search(root.opening)
        if not named and declared and is_source:
            named = declared[2]
        if named:
            check_named_language(source, root.start, named, lang, is_source)

    def make_template(self, root: Resource, languages: Locales, output: Path | None) -> None:
        root.opening = _TOOLS_LOCALE.sub(rf"\g<1>{languages.target_tag}", root.opening)
        named = language_of_android_folder(output) if output else None
        if named and not languages.is_target(named):
            raise RareError(f"{output}: is in {named}, not {languages.target}; name another folder")
        if named:
            # Android takes these from `values`. A copy would hide any later change to them.
            root.children = [child for child in root.children if not child.is_optional]
        for resource in root.children:
            _mark_what_is_no_text(resource)
            if resource.shape is Shape.GROUP and not resource.is_optional:
                _fit_plural(resource, languages)

    def encode(self, source: Source) -> bytes:
        text = source.text
        try:
            return source.byte_order_mark + text.encode(source.encoding)
        except UnicodeEncodeError:
            # CDATA has no way to write a character that the encoding lacks.
            return _ENCODING.sub(r"\g<1>utf-8", text, count=1).encode()

    def completed(self, root: Resource, template: Resource) -> Resource:
        """Declare the namespaces that new strings have brought from the source, such as xliff."""
        declared = {found["prefix"] for found in _NAMESPACE.finditer(root.opening)}
        children = "".join(child.written(self.separator) for child in root.children)
        used = set(re.findall(r"[<\s]([\w.-]+):[\w.-]+(?=[\s/>=])", _COMMENT.sub("", children)))
        opening = root.opening
        for found in _NAMESPACE.finditer(template.opening):
            if found["prefix"] in used and found["prefix"] not in declared:
                opening = f"{opening.removesuffix('>')} {found[0].lstrip()}>"
        return replace(root, opening=opening)


def _read_resource(source: Source, element: Element, name: str, shape: Shape) -> Resource:
    text = source.text
    if len(name) > MAX_NAME_CHARACTERS:
        message = f"the name has over {MAX_NAME_CHARACTERS:,} characters; shorten it"
        raise source.error(element.start, message)
    resource = Resource(name, shape, element.start)
    resource.opening = text[element.start : element.content_start]
    resource.closing = text[element.content_end : element.end]
    if not element.has_end_tag:
        resource.when_empty = resource.opening
        resource.opening = resource.opening.removesuffix("/>").rstrip() + ">"
        resource.closing = f"</{element.name}>"
    if shape is Shape.VALUE:
        resource.content = text[element.content_start : element.content_end]
        resource.value = read_string(source, element)
        return resource

    position = element.content_start
    for child_element in element.elements():
        child = _read_child(source, element, child_element)
        child.lead = text[position : child_element.start]
        comments = _COMMENTS_ON_SAME_LINE.match(text, child_element.end, element.content_end)
        child.trail = comments[0] if comments else ""
        position = child_element.end + len(child.trail)
        resource.children.append(child)
    resource.tail = text[position : element.content_end]
    if shape is Shape.GROUP:
        rename_shadowed(resource)
    return resource


def _read_child(source: Source, parent: Element, element: Element) -> Resource:
    attributes = element.attributes
    if parent.name != "resources":
        name = attributes.get("quantity", element.name)
        item = _read_resource(source, element, name, Shape.VALUE)
        if element.name != "item" or attributes.get("translatable") == "false":
            item.copy_whole(is_optional=False)
        return item

    kind = element.name
    if kind == "item" and attributes.get("type") == "string":
        kind = "string"
    # The name is as Android refers to it, with a colon for the slash.
    name = attributes.get("name", "")
    if kind != "string":
        name = f"{kind.removeprefix('string-')}:{name}"
    if attributes.get("product", "default") != "default":
        name += f" ({attributes['product']})"
    resource = _read_resource(source, element, name, _SHAPES.get(kind, Shape.VALUE))
    if kind not in _SHAPES or attributes.get("translatable") == "false":
        resource.copy_whole(is_optional=True)
    return resource


def _mark_what_is_no_text(resource: Resource) -> None:
    """Work out which of a resource's values are text, and give those the comment before it."""
    values: list[KeyedValue] = [each.value for _, each in resource.walk() if each.value]
    if _is_stored_by_a_preference(resource, [value.text for value in values]):
        resource.copy_whole(resource.is_optional)
    comments = _COMMENT.findall(resource.trail) or _COMMENT.findall(resource.lead)
    for value in values:
        assert isinstance(value, AndroidString)
        if value.is_text:
            value.is_text = value.has_own_words and is_prose(value.text, value.formats)
        if comments:
            value.comment = " ".join(comments[-1].split())


def _is_stored_by_a_preference(resource: Resource, texts: list[str]) -> bool:
    if not _NAME_OF_IDENTIFIERS.search(resource.name):
        return False
    if resource.shape is Shape.LIST:
        # A preference may store any text. Only a list of sentences is surely there to be read.
        return not all(text[:1].isupper() and text.endswith((".", "!", "?")) for text in texts)
    return all(map(could_be_identifier, texts))


def _fit_plural(plural: Resource, languages: Locales) -> None:
    """Give a plural the quantities that the target language has."""
    sources = {item.name: item for item in plural.children}
    if "other" not in sources:
        return
    # Each form goes through `String.format` if any of them has an argument.
    values = [item.value for item in plural.children if item.value]
    formats = frozenset(name for value in values for name in value.formats)
    for value in values:
        value.formats = formats
    forms = forms_by_category(sources, "", languages, CARDINAL, has_zero=False)
    plural.children = []
    for quantity, form in forms.items():
        if quantity != form.name:
            form.opening = re.sub(rf"""(?<=["']){form.name}(?=["'])""", quantity, form.opening)
            form.name, form.lead, form.trail = quantity, line_break_of(form.lead), ""
        plural.children.append(form)


_SYNTAX = AndroidSyntax()


def read(path: Path, languages: Locales, options: FillOptions) -> KeyedCatalogue:
    return KeyedCatalogue(_SYNTAX, path, languages, options)


def read_translated_pair(source: Path, translation: Path, languages: Locales) -> TranslatedFile:
    return read_translated_keys(_SYNTAX, source, translation, languages)


def read_finished_pair(source: Path, translation: Path, languages: Locales) -> FinishedPairs:
    return read_finished_keys(_SYNTAX, source, translation, languages)
