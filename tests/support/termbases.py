"""Write small termbases and spreadsheets, as their formats' specifications lay them out."""

import io
import zipfile
from xml.sax.saxutils import escape

_OFFICE = "http://schemas.openxmlformats.org"
_OASIS = "urn:oasis:names:tc:opendocument:xmlns"


def archive(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return data.getvalue()


def xlsx(sheets, hidden=(), merged=None):
    """Sheets by name, each a list of rows. A cell of bytes is XML that stands as it is."""

    def cell(place, value):
        if isinstance(value, bytes):
            return value.decode()
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return "" if value is None else f'<c r="{place}"><v>{value}</v></c>'

    merges = f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>' if merged else ""
    members, listed, links = {}, "", ""
    for k, (name, rows) in enumerate(sheets.items(), 1):
        body = "".join(
            f'<row r="{r}">{"".join(cell(f"{chr(65 + c)}{r}", v) for c, v in enumerate(row))}</row>'
            for r, row in enumerate(rows, 1)
        )
        members[f"xl/worksheets/sheet{k}.xml"] = (
            f"<worksheet><sheetData>{body}</sheetData>{merges}</worksheet>"
        )
        state = "hidden" if name in hidden else "visible"
        listed += f'<sheet name="{name}" sheetId="{k}" state="{state}" r:id="r{k}"/>'
        links += (
            f'<Relationship Id="r{k}" Target="worksheets/sheet{k}.xml" '
            f'Type="{_OFFICE}/officeDocument/2006/relationships/worksheet"/>'
        )
    members["xl/workbook.xml"] = (
        f'<workbook xmlns:r="{_OFFICE}/officeDocument/2006/relationships">'
        f"<sheets>{listed}</sheets></workbook>"
    )
    members["xl/_rels/workbook.xml.rels"] = f"<Relationships>{links}</Relationships>"
    members["_rels/.rels"] = (
        '<Relationships><Relationship Id="r" Target="xl/workbook.xml" '
        f'Type="{_OFFICE}/officeDocument/2006/relationships/officeDocument"/></Relationships>'
    )
    return archive(members)


def ods(sheets):
    def cell(value):
        if isinstance(value, bytes):
            return value.decode()
        if isinstance(value, str):
            text = f"<text:p>{escape(value)}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        number = "" if value is None else f' office:value-type="float" office:value="{value}"'
        return f"<table:table-cell{number}/>"

    # LibreOffice fills a sheet out to its last row and column.
    rest = (
        '<table:table-row table:number-rows-repeated="1048000">'
        '<table:table-cell table:number-columns-repeated="16384"/></table:table-row>'
    )
    body = "".join(
        f'<table:table table:name="{name}">'
        + "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        + f"{rest}</table:table>"
        for name, rows in sheets.items()
    )
    spaces = " ".join(f'xmlns:{n}="{_OASIS}:{n}:1.0"' for n in ("office", "table", "text"))
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f"{body}</office:spreadsheet></office:body></office:document-content>",
        }
    )


def tbx(*entries, style="2", prologue=""):
    """Each entry has terms by language, as `term` or `term:status`, and perhaps Weblate's flags."""
    entry, section, holder = {
        "2": ("termEntry", "langSet", "<tig>{}</tig>"),
        "ntig": ("termEntry", "langSet", "<ntig><termGrp>{}</termGrp></ntig>"),
    }.get(style, ("conceptEntry", "langSec", "<termSec>{}</termSec>"))
    note = '<termNote type="administrativeStatus">{}Term-admn-sts</termNote>'
    if style == "dct":
        note = "<min:administrativeStatus>{}Term-admn-sts</min:administrativeStatus>"

    def term(written):
        text, _, status = written.partition(":")
        return holder.format(f"<term>{text}</term>{note.format(status) if status else ''}")

    body = "\n".join(
        f'<{entry} weblate-flags="{terms.get("flags", "")}">'
        + "".join(
            f'<{section} xml:lang="{lang}">{"".join(map(term, listed))}</{section}>'
            for lang, listed in terms.items()
            if lang != "flags"
        )
        + f"</{entry}>"
        for terms in entries
    )
    root = "martif" if entry == "termEntry" else "tbx"
    spaces = ' xmlns="urn:iso:std:iso:30042:ed-2" xmlns:min="http://www.tbxinfo.net/ns/min"'
    return (
        f'<?xml version="1.0"?>{prologue}<{root}{spaces * (root == "tbx")}><text><body>\n'
        f"{body}</body></text></{root}>"
    )
