"""The encoding that a page declares, read as browsers read it."""

from __future__ import annotations

import re

import webencodings

_META_TAG = re.compile(
    rb"<!--.*?(?:-->|\Z)|<script\b.*?(?:</script|\Z)|<meta\s(?P<attributes>[^<>]*)", re.I | re.S
)
"""Comments and scripts are matched so that a tag inside them is passed over."""
_ATTRIBUTE = re.compile(rb"""(?<![\w-])([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_CHARSET_IN_CONTENT = re.compile(rb"""charset\s*=\s*["']?([\w.:-]+)""", re.I)
_XML_DECLARATION = re.compile(rb"""<\?xml\s[^<>]*?encoding\s*=\s*["']([\w.:-]+)""")

_READ_AS = {
    "utf-16le": "utf-8",
    "utf-16be": "utf-8",
    "x-user-defined": "windows-1252",
    "gbk": "gb18030",
}
"""The HTML standard reads a page that declares one of these in another encoding."""


def declared_encoding(data: bytes, is_xhtml: bool) -> str | None:
    """Return Python's name for the encoding that a page declares, if it declares one."""
    label = _meta_label(data)
    declaration = _XML_DECLARATION.match(data)
    if declaration and (is_xhtml or not label):
        label = declaration[1]
    if not label:
        return None
    name = label.decode("ascii", "replace")
    encoding = webencodings.lookup(name)
    if encoding is None:
        return name
    return _READ_AS.get(encoding.name, str(encoding.codec_info.name))


def _meta_label(data: bytes) -> bytes | None:
    for tag in _META_TAG.finditer(data):
        attributes = {}
        for name, *spellings in _ATTRIBUTE.findall(tag["attributes"] or b""):
            attributes[name.lower()] = b"".join(spellings)
        if attributes.get(b"charset"):
            return attributes[b"charset"].rstrip(b"/")
        is_content_type = attributes.get(b"http-equiv", b"").lower() == b"content-type"
        if is_content_type and (found := _CHARSET_IN_CONTENT.search(tag["attributes"])):
            return found[1]
    return None
