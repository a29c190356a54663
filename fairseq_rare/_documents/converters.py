"""Formats that we do not read, and the programs that convert them to one that we do."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from .._files.lines import plain_suffix


@dataclass(frozen=True)
class Converter:
    """One of the recipes in docs/converters.md."""

    title: str
    suffixes: tuple[str, ...]
    there: str
    back: str


CONVERTERS = (
    Converter("Apple's strings", (".strings",), "prop2po --personality strings", "po2prop"),
    Converter("Java's properties", (".properties",), "prop2po", "po2prop"),
    Converter("YAML", (".yaml", ".yml"), "yaml2po", "po2yaml"),
    Converter("Qt's TS", (".ts",), "Qt's lconvert", "lconvert"),
    Converter("Word", (".docx",), "odf2xliff", "xliff2odf"),
)


def refusal_of(path: Path) -> str | None:
    """Return the error for a file whose name says that it has to be converted first."""
    for converter in CONVERTERS:
        if plain_suffix(path) in converter.suffixes:
            return (
                f"{path}: is named as {converter.title}, which is not read; convert it with "
                f"{converter.there}, and the translation back with {converter.back}, as "
                "docs/converters.md shows"
            )
    return None
