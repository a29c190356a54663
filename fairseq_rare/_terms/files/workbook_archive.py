"""Unpack a workbook within our limits, and bring out what calamine would not show of it.

calamine sets aside memory for every cell up to the last, empty or not, so a sheet's extent is
measured first. It also reads a formula's error, and a formula with no stored value, as an empty
cell, which would mean "copy the term". Such cells are rewritten as text.
"""

from __future__ import annotations

import io
import re
import zipfile
from dataclasses import dataclass, field
from typing import Any

from ..._errors import RareError
from .rows import MAX_CELLS

UNCALCULATED = "#UNCALCULATED!"
"""A formula with no stored value is given this text."""

_XLSX_FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)([0-9]{1,9})["'][^<>]*(?<!/)>"""
)
_XLSX_ERROR_TYPE = re.compile(rb'(<(?:\w+:)?c\s[^<>]*?\bt=)"e"')
_XLSX_UNCALCULATED = re.compile(
    rb"""
    <((?:\w+:)?)c\b([^<>]*)>\s*
    <\1f\b[^<>]*?(?:/>|>[^<]*</\1f>)\s*     # the formula
    (?:<\1v\s*/>|<\1v></\1v>)?\s*           # no value, or an empty one
    </\1c>
    """,
    re.VERBOSE,
)
_XLSX_CELL_NAME = re.compile(rb"""\sr=["'][^"']*["']""")
_ODS_EMPTY_STRING = b' office:string-value=""'
"""LibreOffice writes this beside the text of an error."""
_ODS_UNCALCULATED = re.compile(
    rb"""
    <table:table-cell\b(?=[^<>]*\btable:formula=)(?![^<>]*\boffice:(?:\w+-)?value=)
    [^<>]*?(?:/>|>\s*(?:<text:p\s*/>\s*)?</table:table-cell>)
    """,
    re.VERBOSE,
)
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass(frozen=True)
class MergedRange:
    """The rows and the columns of one merged cell, counted from 0."""

    rows: range
    columns: range


@dataclass
class UnpackedWorkbook:
    archive: io.BytesIO = field(default_factory=io.BytesIO)
    """This is the workbook again, with nothing compressed."""
    merged_ranges: dict[str, list[MergedRange]] = field(default_factory=dict)
    """These are an .ods file's, by the name of their sheet."""


@dataclass
class _OdsSheet:
    """What has been seen of a sheet so far."""

    rows_read: int = 0
    height: int = 0
    width: int = 0
    merged_ranges: list[MergedRange] = field(default_factory=list)

    def read_row(self, row: Any) -> None:
        top = self.rows_read
        self.rows_read += _count(row, "number-rows-repeated")
        columns_read = 0
        for cell in row:
            rows = range(top, top + _count(cell, "number-rows-spanned"))
            columns = range(columns_read, columns_read + _count(cell, "number-columns-spanned"))
            if len(rows) > 1 or len(columns) > 1:
                self.merged_ranges.append(MergedRange(rows, columns))
            columns_read += _count(cell, "number-columns-repeated")
            if len(cell) or any("value" in attribute for attribute in cell.attrib):
                self.height = self.rows_read
                self.width = max(self.width, columns_read)


def unpack_workbook(data: bytes, name: str, max_bytes: int) -> UnpackedWorkbook:
    unpacked = UnpackedWorkbook()
    cells = 0
    with (
        zipfile.ZipFile(io.BytesIO(data)) as packed,
        zipfile.ZipFile(unpacked.archive, "w") as copy,
    ):
        # zipfile holds each member to its declared size.
        if sum(member.file_size for member in packed.infolist()) > max_bytes:
            raise RareError(f"{name}: unpacks to over {max_bytes:,} bytes; keep the terms you need")
        members = {member.filename: member for member in packed.infolist()}
        for filename, member in members.items():
            with packed.open(member) as stream:
                content = stream.read(member.file_size)
            if filename == "content.xml":
                content = _with_ods_formulas_shown(content)
                for title, sheet in _ods_sheets(content):
                    cells += sheet.height * sheet.width
                    unpacked.merged_ranges[title] = sheet.merged_ranges
            elif filename.lower().endswith(".xml"):
                cells += _xlsx_extent(content)
                content = _with_xlsx_formulas_shown(content)
            if cells > MAX_CELLS or filename.lower() == "xl/workbook.bin":
                raise RareError(
                    f"{name}: spans over {MAX_CELLS:,} cells, or is an .xlsb file; copy the terms "
                    "into a new .xlsx file"
                )
            copy.writestr(filename, content)
    unpacked.archive.seek(0)
    return unpacked


def _with_xlsx_formulas_shown(xml: bytes) -> bytes:
    def as_text(cell: re.Match[bytes]) -> bytes:
        prefix = cell[1]
        cell_name = b"".join(_XLSX_CELL_NAME.findall(cell[2]))
        value = b"<%sv>%s</%sv>" % (prefix, UNCALCULATED.encode(), prefix)
        return b'<%sc%s t="str">%s</%sc>' % (prefix, cell_name, value, prefix)

    if b'"e"' in xml:
        xml = _XLSX_ERROR_TYPE.sub(rb'\1"str"', xml)
    return _XLSX_UNCALCULATED.sub(as_text, xml)


def _with_ods_formulas_shown(xml: bytes) -> bytes:
    as_text = (
        f'<table:table-cell office:value-type="string" office:string-value="{UNCALCULATED}"/>'
    ).encode()
    return _ODS_UNCALCULATED.sub(as_text, xml.replace(_ODS_EMPTY_STRING, b""))


def _xlsx_extent(xml: bytes) -> int:
    """Count the cells up to the last row and the last column that hold something."""
    column_names = set()
    height = 0
    for cell in _XLSX_FILLED_CELL.finditer(xml):
        column_names.add(cell[1])
        height = max(height, int(cell[2]))
    return height * max(map(_column_number, column_names), default=0)


def _column_number(letters: bytes) -> int:
    """Return 1 for A and 27 for AA. Nine letters are already far beyond any limit."""
    number = 0
    for letter in letters[:9].upper():
        number = number * 26 + letter - ord("A") + 1
    return number


def _ods_sheets(xml: bytes) -> list[tuple[str, _OdsSheet]]:
    from lxml import etree

    sheet_tag = f"{_ODS_TABLE}table"
    tags = (sheet_tag, f"{_ODS_TABLE}table-row")
    sheets = []
    sheet = _OdsSheet()
    for _, element in etree.iterparse(io.BytesIO(xml), tag=tags, resolve_entities=False):
        if element.tag == sheet_tag:  # An element is seen when it ends.
            sheets.append((element.get(f"{_ODS_TABLE}name", ""), sheet))
            sheet = _OdsSheet()
        else:
            sheet.read_row(element)
        element.clear()
    return sheets


def _count(element: Any, attribute: str) -> int:
    return int(element.get(_ODS_TABLE + attribute, 1))
