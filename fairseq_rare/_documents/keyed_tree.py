"""A file of texts under keys, as a tree that holds every character of it.

JSON and Android's XML are both read into this tree. Its pieces, joined in order, are the file.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from .._checks.faults import Fault
from .document import Target, Translations
from .inline_codes import Part

WHITE_SPACE = " \t\r\n"


@dataclass
class KeyedValue:
    """What one key stands for. Each format has a subclass, which knows its escapes."""

    text: str
    """This is the value as the program gets it, without the file's escapes."""
    is_text: bool
    """A value that is no text, such as a URL or a number, is copied."""
    comment: str = ""
    formats: frozenset[str] = frozenset()
    faults: tuple[Fault, ...] = ()
    """These say why a program could not read the value as it is written."""

    @property
    def message(self) -> str:
        """Return the text to translate, with short tags for its inline elements."""
        return self.text

    @property
    def parts(self) -> Sequence[Part]:
        return [self.text]

    def checked(self, target: Target, translations: Translations) -> Target:
        """Return a translation of `message` that can be written, whatever the engine wrote."""
        return target

    def written_into(self, resource: Resource, translation: str) -> Resource:
        """Return `resource` with a checked translation of `message` for its content."""
        raise NotImplementedError

    def opening_when_moved(self, old_opening: str, new_opening: str) -> str:
        """Return the opening that the value needs under another key."""
        return new_opening


@dataclass(frozen=True)
class PluralForm:
    """What it takes to fill and to check one form of a plural."""

    sources: tuple[str, ...]
    """These are the texts of all the source's forms, since a translator may follow any."""
    numbers: tuple[int, ...]
    """These are the sample numbers that take it. A form for fractions or millions has none."""
    context: str
    """Where one text fills several forms, this tells a memory's translations of it apart."""
    plural: str
    """The forms of one plural have this in common, within their group."""
    fault: Fault | None = None


class Shape(Enum):
    VALUE = auto()
    GROUP = auto()
    """Its children are told apart by their names."""
    LIST = auto()
    """Its children are told apart by their places."""


@dataclass(eq=False)
class Resource:
    """A key with its value, an item of a list, or the whole file."""

    name: str
    shape: Shape
    start: int
    lead: str = ""
    """This is the white space and the comments before it."""
    opening: str = ""
    """This is all that comes before its content or its children: a key, or a start tag."""
    content: str = ""
    children: list[Resource] = field(default_factory=list)
    tail: str = ""
    """This is the white space and the comments after its last child."""
    closing: str = ""
    trail: str = ""
    """This follows it on its own line."""
    when_empty: str = ""
    """This is how the file writes it, if that is as an element that closes itself."""
    value: KeyedValue | None = None
    form: PluralForm | None = None
    is_optional: bool = False
    """A translation does not need it, so it goes into a new file but is added to no other."""

    def written(self, separator: str) -> str:
        inner = self.content + separator.join(child.written(separator) for child in self.children)
        if self.when_empty and not inner:
            return self.lead + self.when_empty + self.trail
        return self.lead + self.opening + inner + self.tail + self.closing + self.trail

    def walk(self, key: str = "") -> Iterator[tuple[str, Resource]]:
        """Yield it and all that it holds, each with its key."""
        yield key, self
        for index, child in enumerate(self.children):
            yield from child.walk(self.key_of_child(key, index))

    def key_of_child(self, own_key: str, index: int) -> str:
        """Return a child's key, which is a JSON pointer such as `/menu/items/0`."""
        if self.shape is Shape.LIST:
            return f"{own_key}/{index}"
        return key_in_group(own_key, self.children[index].name)

    def copy_whole(self, is_optional: bool) -> None:
        """Say that nothing in it is to be translated."""
        for _, resource in self.walk():
            resource.is_optional = is_optional
            if resource.value:
                resource.value.is_text = False


def key_in_group(group_key: str, name: str) -> str:
    return group_key + "/" + name.replace("~", "~0").replace("/", "~1")


def rename_shadowed(group: Resource) -> None:
    """Of children with one name a program reads the last, so the others get names of their own."""
    last_with_name = {child.name: child for child in group.children}
    counts: dict[str, int] = {}
    for child in group.children:
        if child is not last_with_name[child.name]:
            counts[child.name] = counts.get(child.name, 0) + 1
            child.name += f" (shadowed {counts[child.name]})"
            child.copy_whole(is_optional=True)


def line_break_of(space: str) -> str:
    """Return the last line end and indentation of a lead or a tail, or else its last spaces."""
    white = space[len(space.rstrip(WHITE_SPACE)) :]
    before, line_feed, indentation = white.rpartition("\n")
    return ("\r" if before.endswith("\r") else "") + line_feed + indentation


@dataclass(frozen=True)
class Indentation:
    """How a file lays out its keys."""

    newline: str
    unit: str

    def applied_to(self, space: str, depth: int) -> str:
        """Return the white space that this file has where another has `space`."""
        if "\n" in space:
            return self.newline + self.unit * depth
        return line_break_of(space)

    def adopt(self, resource: Resource, depth: int) -> Resource:
        """Return another file's resource as this file would lay it out, without its comments."""
        lead = self.applied_to(resource.lead, depth)
        return replace(resource, lead=lead, tail=self.applied_to(resource.tail, depth), trail="")
