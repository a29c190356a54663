"""Give a text and a person's translation of it the short tags that a passage would have."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .passages import SPACE, Role


@dataclass(frozen=True, eq=False)
class InlineCode:
    """An inline element of one text. The two halves of a pair must be well nested."""

    role: Role
    identity: str = ""
    """The same code has the same identity in a source and in its translation."""


Part = str | InlineCode


def with_short_tags(source: Sequence[Part], translation: Sequence[Part]) -> tuple[str, str]:
    """Return both texts, with one number for each code that they share.

    Formatting that only the translation has is left out, since no new file could hold it.
    """
    source, translation = _trimmed(source), _trimmed(translation)
    numbers = {code: number for number, code in enumerate(_starts_in(source), 1)}
    free = _starts_in(source)
    for must_be_identical in (True, False):
        for code in _starts_in(translation):
            if code not in numbers:
                partner = _take_partner(code, free, must_be_identical)
                if partner:
                    numbers[code] = numbers[partner]
    for code in _starts_in(translation):
        if code not in numbers and code.role is not Role.OPEN:
            numbers[code] = len(numbers) + 1
    return _written(source, numbers), _written(translation, numbers)


def _starts_in(parts: Sequence[Part]) -> list[InlineCode]:
    return [part for part in parts if isinstance(part, InlineCode) and part.role is not Role.CLOSE]


def _take_partner(
    code: InlineCode, free: list[InlineCode], must_be_identical: bool
) -> InlineCode | None:
    """Remove from the source's `free` codes the first that `code` can stand for, and return it."""
    for other in free:
        if other.role is code.role and (other.identity == code.identity or not must_be_identical):
            free.remove(other)
            return other
    return None


def _trimmed(parts: Sequence[Part]) -> Sequence[Part]:
    """Leave out the white space, breaks and anchors at either end, as a passage does."""
    content = []
    for index, part in enumerate(parts):
        if isinstance(part, str):
            if part.strip(SPACE):
                content.append(index)
        elif part.role not in (Role.BREAK, Role.ANCHOR):
            content.append(index)
    if not content:
        return []
    return parts[content[0] : content[-1] + 1]


def _written(parts: Sequence[Part], numbers: dict[InlineCode, int]) -> str:
    texts = []
    closing_tags: list[str] = []
    for part in parts:
        if isinstance(part, str):
            texts.append(part)
        elif part.role is Role.CLOSE:
            texts.append(closing_tags.pop())
        elif part not in numbers:
            closing_tags.append("")
        elif part.role is Role.OPEN:
            texts.append(f"<g{numbers[part]}>")
            closing_tags.append(f"</g{numbers[part]}>")
        elif part.role is Role.BREAK:
            texts.append(f'<br id="{numbers[part]}"/>')
        else:
            texts.append(f"<x{numbers[part]}/>")
    return "".join(texts).strip(SPACE)
