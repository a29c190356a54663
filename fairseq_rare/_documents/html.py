"""HTML pages and fragments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

from babel import Locale, UnknownLocaleError

from .document import Results, reasons_of
from .html_passages import LANGUAGE_TAG, PassageFinder
from .html_tree import read_html
from .languages import LanguagePair
from .passages import rewrite
from .source import Edit, Source, decode, insertion, read_bytes
from .tree import Element, set_attribute

_CHARSET = re.compile(rb"""<meta\s[^<>]{0,200}?charset\s*=\s*["']?([\w.:-]+)""", re.I)
# HTML gives these labels another meaning than Python does.
_LABELS = dict.fromkeys(("iso-8859-1", "latin1", "us-ascii", "ascii"), "windows-1252") | {
    "utf-16": "utf-8",
    "gb2312": "gbk",
}


def read(path: Path, languages: LanguagePair) -> Page:
    data = read_bytes(path)
    found = _CHARSET.search(data)
    label = found[1].decode().lower() if found else ""
    return Page(decode(path, data, _LABELS.get(label, label)), bool(label), languages)


class Page:
    def __init__(self, source: Source, has_charset: bool, languages: LanguagePair) -> None:
        self._source = source
        root = read_html(source)
        page = root.find("html")
        self._edits = list(_page_language(source, page, languages)) if page else []
        finder = PassageFinder(source, root, languages)
        self._places = finder.places
        self._edits += finder.edits
        # An ASCII page has had no need to name its encoding, but its translation may.
        needs_charset = not has_charset and not source.byte_order_mark and source.text.isascii()
        self._head = ((page or root).find("head") or page) if needs_charset else None

    def segments(self) -> Iterator[str]:
        return (place.passage.segment for place in self._places)

    def write(self, results: Results) -> bytes:
        edits, translations = list(self._edits), []
        for place in self._places:
            passage = place.passage
            result = passage.check(results[passage.segment], [passage.segment], results)
            translations.append((passage, result.text))
            for reason in reasons_of([result]):
                text = escape(reason, quote=False).replace("--", "-&#45;")
                edits.append(insertion(place.comment_at, f"<!-- Review: {text} -->"))
        if self._head and not all(text.isascii() for _, text in translations):
            edits.insert(0, insertion(self._head.content_start, '<meta charset="utf-8">'))
        edits = rewrite(self._source, translations, edits)
        return self._source.encode_markup(self._source.edited(edits))


def _page_language(source: Source, page: Element, languages: LanguagePair) -> Iterator[Edit]:
    """Refuse a page in another language. Name the target where none is named, and its direction."""
    lang = page.attributes.get("lang") or page.attributes.get("xml:lang", "")
    if LANGUAGE_TAG.fullmatch(lang) and not languages.is_source(lang):
        message = f"the page is in {lang}, not {languages.source}; give that, or correct its lang"
        raise source.error(page.start, message)
    if not page.attributes.get("lang"):
        yield set_attribute(source, page, "lang", languages.target_tag)
    try:
        direction = Locale.parse(languages.target_tag, sep="-").text_direction
    except (ValueError, UnknownLocaleError):
        return
    if page.attributes.get("dir", "ltr").lower() not in (direction, "auto"):
        yield set_attribute(source, page, "dir", direction)
