"""The visible sheets of an .xlsx or .ods file."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from ..._errors import RareError
from .rows import MAX_CELLS, Row, Table

_XLSX_CELL = re.compile(
    rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)([0-9]{1,9})["'][^<>]*(?<!/)>"""
)
# calamine reads a formula's error as an empty cell, which would mean "copy the term".
_ERROR_TYPE = re.compile(rb'(<(?:\w+:)?c\s[^<>]*?\bt=)"e"')
_ERROR_VALUE = b' office:string-value=""'


def read_sheets(data: bytes, name: str, limit: int) -> list[Table]:
    """`limit` is the most bytes that the archive may unpack to."""
    from lxml.etree import XMLSyntaxError
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with CalamineWorkbook.from_filelike(_unpacked(data, name, limit)) as book:
            sheets = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
                and sheet.typ == SheetTypeEnum.WorkSheet
            ]
            return [
                Table(
                    f"{name}, sheet {sheet!r}" if len(sheets) > 1 else name,
                    list(_rows(book.get_sheet_by_name(sheet))),
                    sheet,
                )
                for sheet in sheets
            ]
    except (
        *(CalamineError, XMLSyntaxError, zipfile.BadZipFile, zlib.error),
        *(EOFError, OSError, RuntimeError, ValueError),
    ) as error:
        reason = " ".join(str(error).split())[:100]
        raise RareError(
            f"{name}: is not a whole .xlsx or .ods file ({reason}); save it again as one"
        ) from None


def _unpacked(data: bytes, name: str, limit: int) -> io.BytesIO:
    """The archive with nothing compressed. zipfile holds each member to its declared size."""
    copy = io.BytesIO()
    cells = 0
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as plain:
        if sum(member.file_size for member in archive.infolist()) > limit:
            raise RareError(f"{name}: unpacks to over {limit:,} bytes; keep the terms you need")
        for member in {member.filename: member for member in archive.infolist()}.values():
            with archive.open(member) as stream:
                content = stream.read(member.file_size)
            # calamine sets aside memory for every cell up to the last, empty or not.
            if member.filename == "content.xml":
                cells += _ods_extent(content)
                content = content.replace(_ERROR_VALUE, b"")
            elif member.filename.lower().endswith(".xml"):
                cells += _xlsx_extent(content)
                content = _ERROR_TYPE.sub(rb'\1"str"', content) if b'"e"' in content else content
            if cells > MAX_CELLS or member.filename.lower() == "xl/workbook.bin":
                raise RareError(
                    f"{name}: spans over {MAX_CELLS:,} cells, or is an .xlsb file; copy the terms "
                    "into a new .xlsx file"
                )
            plain.writestr(member.filename, content)
    copy.seek(0)
    return copy


def _xlsx_extent(xml: bytes) -> int:
    columns, height = set(), 0
    for cell in _XLSX_CELL.finditer(xml):
        columns.add(cell[1])
        height = max(height, int(cell[2]))
    return height * max(map(_column_number, columns), default=0)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**k for k, letter in enumerate(letters[:9].upper()[::-1]))


def _ods_extent(xml: bytes) -> int:
    from lxml import etree

    table = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
    tags = (f"{table}table", f"{table}table-row")
    total = rows = height = width = 0
    for _, element in etree.iterparse(io.BytesIO(xml), tag=tags, resolve_entities=False):
        if element.tag == tags[0]:
            total, rows, height, width = total + height * width, 0, 0, 0
        else:
            rows += int(element.get(f"{table}number-rows-repeated", 1))
            columns = 0
            for cell in element:
                columns += int(cell.get(f"{table}number-columns-repeated", 1))
                if len(cell) or any("value" in key for key in cell.attrib):
                    height, width = rows, max(width, columns)
        element.clear()
    return total


def _rows(sheet: Any) -> Iterator[Row]:
    for line, values in enumerate(sheet.to_python(), sheet.start[0] + 1 if sheet.start else 1):
        dates = frozenset(k for k, v in enumerate(values) if not isinstance(v, (str, int, float)))
        row = Row(line, list(map(_text, values)), dates=dates)
        if row.filled:
            yield row


def _text(value: object) -> str:
    """As a spreadsheet shows a cell that has no format: 404, not 404.0."""
    if isinstance(value, bool):
        return str(value).upper()
    return f"{value:.15g}" if isinstance(value, float) else str(value)
