"""HTML and XHTML: pages, fragments and templates."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape
from pathlib import Path

from babel import Locale, UnknownLocaleError

from .._pipeline.translation import Input
from .document import Translations, reasons_of
from .html_charset import declared_encoding
from .html_elements import language_of
from .html_passages import PassageFinder
from .html_templates import Templates
from .html_tree import read_html
from .languages import Locales
from .passages import rewrite
from .source import Source, SourceEdit, decode, insertion, read_bytes
from .tree import Element, set_attribute

XHTML_SUFFIXES = (".xhtml", ".xht")


def read(path: Path, languages: Locales) -> Page:
    data = read_bytes(path)
    is_xhtml = path.suffix.lower() in XHTML_SUFFIXES
    encoding = declared_encoding(data, is_xhtml)
    source = decode(path, data, encoding)
    if is_xhtml and "<!ENTITY" in source.text:
        message = "the page declares entities; write their text in their place"
        raise source.error(source.text.index("<!ENTITY"), message)
    return Page(source, languages, is_xhtml, declares_encoding=encoding is not None)


class Page:
    """A page or a fragment, and the passages in it that are to be translated."""

    def __init__(
        self, source: Source, languages: Locales, is_xhtml: bool, declares_encoding: bool
    ) -> None:
        self._source = source
        self._languages = languages
        self._is_xhtml = is_xhtml
        self._edits: list[SourceEdit] = []
        templates = Templates(source)
        root = read_html(source, templates.masked, is_xhtml)
        page = root.find("html")
        if page:
            _check_language(source, page, languages)
            self._edits += _language_edits(templates.masked, page, languages, is_xhtml)
        finder = PassageFinder(source, templates, root, languages)
        self._passages = finder.passages
        self._edits += finder.edits

        # An ASCII page has had no need to name its encoding, but its translation may.
        self._head: Element | None = None
        has_encoding = declares_encoding or source.byte_order_mark or is_xhtml
        if not has_encoding and source.text.isascii():
            self._head = (page or root).find("head") or page

    def segments(self) -> Iterator[Input]:
        return (Input(each.passage.segment) for each in self._passages)

    def write(self, translations: Translations) -> bytes:
        edits, texts = list(self._edits), []
        for each in self._passages:
            passage = each.passage
            target = passage.checked(translations.target_of(Input(passage.segment)), translations)
            texts.append((passage, target.text))
            for reason in reasons_of([target]):
                edits.append(insertion(each.comment_at, _review_comment(reason)))
        if self._head and not all(text.isascii() for _, text in texts):
            edits.insert(0, insertion(self._head.content_start, '<meta charset="utf-8">'))
        edits = rewrite(self._source, texts, edits)
        return self._source.encode_markup(self._source.edited(edits))

    def passages_in(self, translation: Source) -> list[tuple[int, int]]:
        templates = Templates(translation)
        root = read_html(translation, templates.masked, self._is_xhtml)
        target = self._languages.target
        finder = PassageFinder(translation, templates, root, Locales(target, target))
        return [(each.passage.start, each.passage.end) for each in finder.passages]

    def decode(self, path: Path, content: bytes) -> Source:
        return decode(path, content, declared_encoding(content, self._is_xhtml))


def _review_comment(reason: str) -> str:
    """Return a comment that neither HTML nor a template engine reads anything from."""
    text = escape(reason, quote=False).replace("--", "-&#45;").replace("{", "&#123;")
    return f"<!-- Review: {text} -->"


def _check_language(source: Source, page: Element, languages: Locales) -> None:
    lang = language_of(page)
    if lang is not None and not languages.is_source(lang):
        message = f"the page is in {lang}, not {languages.source}; give that, or correct its lang"
        raise source.error(page.start, message)


def _language_edits(
    source: Source, page: Element, languages: Locales, is_xhtml: bool
) -> Iterator[SourceEdit]:
    """Name the target language where the page names none, and set its direction."""
    attributes = page.attributes
    if not attributes.get("lang") and not (is_xhtml and attributes.get("xml:lang")):
        yield set_attribute(source, page, "lang", languages.target_tag)
    try:
        direction = Locale.parse(languages.target_tag, sep="-").text_direction
    except (ValueError, UnknownLocaleError):
        return
    present = attributes.get("dir", "ltr").lower()
    if present in ("ltr", "rtl", "") and present != direction:
        yield set_attribute(source, page, "dir", direction)
