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
    converts_to: str
    programs: str


CONVERTERS = (
    Converter("Apple's strings", (".strings",), "PO", "translate-toolkit's prop2po"),
    Converter("Java's properties", (".properties",), "PO", "translate-toolkit's prop2po"),
    Converter("YAML", (".yaml", ".yml"), "PO", "translate-toolkit's yaml2po"),
    Converter("Qt's TS", (".ts",), "PO", "Qt's lconvert"),
    Converter("Word", (".docx",), "XLIFF", "LibreOffice and translate-toolkit's odf2xliff"),
)


def refusal_of(path: Path) -> str | None:
    """Return the error for a file whose name says that it has to be converted first."""
    for converter in CONVERTERS:
        if plain_suffix(path) in converter.suffixes:
            return (
                f"{path}: is named as {converter.title}, which is not read; convert it to "
                f"{converter.converts_to} with {converter.programs}. docs/converters.md has the "
                "commands, there and back"
            )
    return None
