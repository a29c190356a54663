"""The content of one Android string, to a message and back."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from .._checks.faults import Fault, FaultKind
from .android_escapes import ESCAPED_SPACE, Unescaper, escape
from .document import Target, Translations
from .inline_codes import InlineCode, Part
from .keyed_tree import WHITE_SPACE, KeyedValue, Resource
from .passages import SHORT_TAG, Code, Passage, Piece, Role, make_passage
from .source import Source
from .tree import Element, TextNode

_CONVERSION = r"[-+#0,(]{0,5}\d{0,3}(?:\.\d{1,3})?"
_NUMBERED_ARGUMENT = rf"%\d{{1,2}}\${_CONVERSION}[tT]?[A-Za-z]"
_PLAIN_ARGUMENT = re.compile(rf"(?<![\d%])%{_CONVERSION}[sSdfxX]")
_ARGUMENT = re.compile(rf"{_NUMBERED_ARGUMENT}|{_PLAIN_ARGUMENT.pattern}")
"""Only a string with one of these goes through `String.format`. In others, % is a per cent sign."""
_REFERENCE = re.compile(r"@(?:null|empty)|@\+?\*?(?:[\w.]+:)?\w+/[\w.]+|\?[\w.:/]+")
_TAG_WITH_QUOTES = re.compile(r'<[A-Za-z][^<>"\\]*(?:"[^<>"\\]*"[^<>"\\]*)+>')
_XML_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


@dataclass
class AndroidString(KeyedValue):
    """Its `text` has the tags of its styles, but not those of `xliff:g`, which the build drops."""

    source: Source | None = None
    pieces: list[Piece] = field(default_factory=list)
    wrapped_arguments: list[tuple[str, str]] = field(default_factory=list)
    """Each is an argument such as `%1$s`, and the `xliff:g` element that holds just that."""
    quoted_tags: dict[str, str] = field(default_factory=dict)
    """The build drops the bare quotes of an HTML tag in the text. This has each with them."""
    spellings: dict[str, str] = field(default_factory=dict)
    references: dict[str, str] = field(default_factory=dict)
    is_cdata: bool = False
    has_styles: bool = False

    @cached_property
    def _passage(self) -> Passage | None:
        assert self.source
        return make_passage(self.source, self.pieces, None)

    @property
    def has_own_words(self) -> bool:
        """Tell whether there is a letter outside `xliff:g`."""
        texts = [piece.text for piece in self.pieces if isinstance(piece, TextNode)]
        return any(map(str.isalpha, _ARGUMENT.sub("", "".join(texts))))

    @property
    def message(self) -> str:
        assert self._passage
        return self._passage.segment

    @property
    def parts(self) -> Sequence[Part]:
        parts: list[Part] = []
        for piece in self.pieces:
            if isinstance(piece, TextNode):
                parts.append(piece.text)
            else:
                parts.append(InlineCode(piece.role, self._markup_of(piece)))
        return parts

    def checked(self, target: Target, translations: Translations) -> Target:
        assert self._passage
        return self._passage.checked(target, translations)

    def written_into(self, resource: Resource, translation: str) -> Resource:
        assert self._passage
        codes = self._passage.codes
        elements: dict[str, deque[str]] = {}
        for argument, element in self.wrapped_arguments:
            elements.setdefault(argument, deque()).append(element)
        known = "|".join(map(re.escape, [*elements, *self.quoted_tags])) or "(?!)"

        written: list[str] = []
        text = ""
        for part in re.split(rf"({SHORT_TAG.pattern[1:-1]}|{known})", translation):
            if part in codes:
                written += text, self._markup_of(codes[part])
                text = ""
            elif elements.get(part):
                written += text, elements[part].popleft()
                text = ""
            else:
                text += self.quoted_tags.get(part) or escape(part, self.spellings)
        written.append(text)

        # The texts are now at the even places, between the elements.
        if written[0].startswith(("@", "?")):
            written[0] = "\\" + written[0]
        if not self.has_styles:
            # The build trims a string that has no styles.
            written[0] = re.sub("^ ", lambda _: ESCAPED_SPACE, written[0])
            written[-1] = re.sub(r" \Z", lambda _: ESCAPED_SPACE, written[-1])
        written[::2] = map(self._as_xml, written[::2])
        opening = self._opening_for(resource.opening, translation)
        return replace(resource, opening=opening, content="".join(written))

    def opening_when_moved(self, old_opening: str, new_opening: str) -> str:
        if 'formatted="false"' in old_opening:
            return self._opening_for(new_opening, self.text)
        return new_opening

    def _opening_for(self, opening: str, translation: str) -> str:
        """The build takes two per cent signs for arguments with no numbers, and refuses them."""
        is_verified = re.match(r"<string\s", opening) and not re.search(r"\sformatted\b", opening)
        if is_verified and not self.formats and translation.count("%") > 1:
            return opening.removesuffix(">") + ' formatted="false">'
        return opening

    def _as_xml(self, text: str) -> str:
        if self.is_cdata and text:
            return "<![CDATA[" + text.replace("]]>", "]]]]><![CDATA[>") + "]]>"
        return text.translate(str.maketrans({**_XML_ESCAPES, **self.references}))

    def _markup_of(self, code: Code) -> str:
        assert self.source
        return self.source.text[code.start : code.end]


def read_string(source: Source, element: Element) -> AndroidString:
    """Read what a `string` or an `item` holds."""
    return _StringReader(source, element).read()


class _StringReader:
    def __init__(self, source: Source, element: Element) -> None:
        self._source = source
        self._element = element
        self._unescaper = Unescaper()
        self._texts: list[str] = []
        self._string = AndroidString("", is_text=True, source=source)
        self._trimmed: dict[int, str] = {}
        """This has, by their starts, the texts at the string's ends without their white space."""

    def read(self) -> AndroidString:
        string, element = self._string, self._element
        content = self._source.text[element.content_start : element.content_end]
        string.is_cdata = "<![CDATA[" in content
        string.has_styles = not all(map(_is_xliff_g, element.descendants()))
        if not string.has_styles:
            self._trim(list(_text_nodes(element)))
        self._read_children(element)

        string.text = "".join(self._texts)
        string.spellings = self._unescaper.spellings
        string.pieces = _with_words_at_ends(string.pieces)
        if _ARGUMENT.search(string.text):
            string.formats = frozenset({"java-printf"})
        if _REFERENCE.fullmatch(content.strip()):
            string.is_text = False
        if self._unescaper.error:
            string.faults = (Fault(FaultKind.FORMAT, self._unescaper.error),)
        return string

    def _trim(self, nodes: list[TextNode]) -> None:
        if nodes:
            first, last = nodes[0], nodes[-1]
            self._trimmed[first.start] = first.text.lstrip(WHITE_SPACE)
            self._trimmed[last.start] = self._trimmed.get(last.start, last.text).rstrip(WHITE_SPACE)

    def _read_children(self, parent: Element) -> None:
        """A comment inside a string means nothing, and is left out of its translation."""
        for child in parent.children:
            if isinstance(child, TextNode):
                self._add_text(child.start, self._read_text(child))
            elif isinstance(child, Element) and _is_xliff_g(child):
                self._read_xliff_g(child)
            elif isinstance(child, Element):
                self._read_style(child)

    def _read_text(self, node: TextNode) -> str:
        for character, reference in node.references.items():
            if not character.isalnum() and character not in " \t\n\\'\"":
                self._string.references[character] = reference
        for tag in _TAG_WITH_QUOTES.findall(node.text):
            if "'" not in tag:
                self._string.quoted_tags[Unescaper().read(tag)] = tag
        text = self._unescaper.read(self._trimmed.get(node.start, node.text))
        self._texts.append(text)
        return text

    def _add_text(self, start: int, text: str) -> None:
        # With no length in the file, its white space stays in the message, where it has a meaning.
        self._string.pieces.append(TextNode(start, start, text, {}))

    def _read_xliff_g(self, element: Element) -> None:
        text = "".join(self._read_text(node) for node in _text_nodes(element))
        if _ARGUMENT.fullmatch(text):
            # The engine and the checks know more of `%1$d` than they would of a tag.
            markup = self._source.text[element.start : element.end]
            self._string.wrapped_arguments.append((text, markup))
            self._add_text(element.start, text)
        else:
            keeps_order = _PLAIN_ARGUMENT.search(text) is not None
            self._string.pieces.append(Code(element.start, element.end, Role.WORD, keeps_order))

    def _read_style(self, element: Element) -> None:
        if not element.children:
            role = Role.BREAK if element.name == "br" else Role.WORD
            self._add_tag(Code(element.start, element.end, role))
            return
        self._add_tag(Code(element.start, element.content_start, Role.OPEN))
        self._read_children(element)
        self._add_tag(Code(element.content_end, element.end, Role.CLOSE))

    def _add_tag(self, code: Code) -> None:
        self._unescaper.reset()
        self._string.pieces.append(code)
        self._texts.append(self._source.text[code.start : code.end])


def _is_xliff_g(element: Element) -> bool:
    return element.name.endswith(":g")


def _text_nodes(element: Element) -> Iterator[TextNode]:
    for child in element.children:
        if isinstance(child, TextNode):
            yield child
        elif isinstance(child, Element):
            yield from _text_nodes(child)


def _with_words_at_ends(pieces: list[Piece]) -> list[Piece]:
    """A passage leaves out the breaks at its ends, but we write the whole string anew."""
    pieces = list(pieces)
    for indexes in (range(len(pieces)), reversed(range(len(pieces)))):
        for index in indexes:
            piece = pieces[index]
            if isinstance(piece, Code) and piece.role is Role.BREAK:
                pieces[index] = replace(piece, role=Role.WORD)
            elif isinstance(piece, Code) or piece.text.strip():
                break
    return pieces
