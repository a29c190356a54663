"""Termbases and workbooks: TBX, xlsx and ods."""

import gzip
import os
from pathlib import Path

import pytest
from termbases import archive, ods, tbx, xlsx

from fairseq_rare import RareError
from fairseq_rare._terms.files import read_entries, read_glossary

FOLDER = {"folder": ["Ordner"]}


@pytest.mark.parametrize("style", ["2", "ntig", "dca", "dct"])
def test_a_termbase_gives_its_translations_by_their_status(read_terms, style):
    german = ["Ablage:admitted", "Mappe:deprecated", "Ordner:preferred", "Akte:superseded"]
    content = tbx(
        {"en-US": ["folder", "directory:deprecated"], "de-DE": german, "fr": ["dossier"]},
        {"en-US": ["bank"], "de-DE": ["Bank", "Ufer:deprecated"], "de-CH": ["Kasse"]},
        {"en": ["bank"], "de": ["<hi>Ufer</hi>"]},
        {"en-US": ["glyph"], "de-DE": [""]},
        {"en-US": ["voxel"]},
        style=style,
    )
    wanted = ["Ordner", "Ablage", "!Mappe", "!Akte"]
    assert read_terms(content) == {"folder": wanted, "directory": wanted, "bank": ["Bank", "Ufer"]}
    assert read_terms(content, "fr en") == {"dossier": ["folder", "!directory"]}


def test_weblates_flags_forbid_a_translation_or_keep_a_term_as_it_is(read_terms):
    content = tbx(
        {"en": ["folder"], "de": ["Mappe"], "flags": "terminology, forbidden"},
        {"en": ["folder"], "de": ["Ordner"]},
        {"en": ["file"], "de": ["Akte"], "flags": "forbidden"},
        {"en": ["Slicer"], "de": [""], "flags": "read-only"},
    )
    assert read_terms(content) == {"folder": ["Ordner", "!Mappe"], "Slicer": []}


def test_a_termbase_cannot_bring_in_another_file(read_terms, tmp_path):
    (tmp_path / "private").write_text("secret")
    prologue = f'<!DOCTYPE martif [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    with pytest.raises(RareError, match="line 2: entities such as &e; are not read"):
        read_terms(tbx({"en": ["folder"], "de": ["&e;"]}, prologue=prologue))


@pytest.mark.parametrize("write", [xlsx, ods])
def test_a_workbook_gives_the_terms_of_each_sheet_for_the_pair(read_terms, write):
    sheets = {
        "About": [["Owner", "Anna"]],
        "Files": [[], [None, "Terms"], [None, "Deutsch", "English"], [None, "Ordner", "folder"]],
        "Numbers": [["source", "target"], [404, "nicht gefunden"], ["pi", 3.14], ["GmbH"]],
        "Other": [["en", "fr"], ["folder", "dossier"]],
        "Spanish": [["source", "target"], ["folder", "carpeta"]],
        "Empty": [],
    }
    numbers = {"404": ["nicht gefunden"], "pi": ["3.14"], "GmbH": []}
    assert read_terms(write(sheets)) == FOLDER | numbers
    assert read_terms(write({"Sheet1": [["folder", "Ordner"]], "Sheet2": []})) == FOLDER
    with pytest.raises(RareError, match="sheet 'Files', line 4 and .*sheet 'More', line 2"):
        read_terms(write({**sheets, "More": [["en", "de"], ["folder", "Mappe"]]}))
    with pytest.raises(RareError, match="several sheets with no header"):
        read_terms(write({"Terms": [["folder", "Ordner"]], "About": sheets["About"]}))


def test_a_hidden_sheet_is_left_out(read_terms):
    sheets = {"Old": [["folder", "Mappe"]], "New": [["folder", "Ordner"]]}
    assert read_terms(xlsx(sheets, hidden=["Old"])) == FOLDER


@pytest.mark.parametrize(
    ("write", "cell", "message"),
    [
        (xlsx, b'<c r="B1" t="e"><v>#N/A</v></c>', "formula's error"),
        (xlsx, b'<c r="B1" t="d"><v>2024-03-01</v></c>', "stored as a date"),
        (xlsx, b'<c r="B1"><f>VLOOKUP(A1,X:Y,2)</f><v></v></c>', "formula with no stored value"),
        (xlsx, b'<c r="B1" t="str"><f t="shared" si="0"/></c>', "formula with no stored value"),
        (ods, b'<table:table-cell table:formula="of:=[.C1]"/>', "formula with no stored value"),
        (xlsx, b'<c r="XFD1048576"><v>1</v></c>', "spans over 10,000,000 cells"),
        (
            ods,
            b'<table:table-cell office:value-type="string" office:string-value="">'
            b"<text:p>#N/A</text:p></table:table-cell>",
            "formula's error",
        ),
        (
            ods,
            b'<table:table-cell table:number-columns-repeated="99999999" '
            b'office:value-type="float" office:value="1"/>',
            "spans over",
        ),
    ],
    ids=range(8),
)
def test_a_cell_that_is_no_term_is_refused(read_terms, write, cell, message):
    with pytest.raises(RareError, match=message):
        read_terms(write({"Terms": [["folder", cell]]}))


def test_a_file_that_unpacks_past_the_limit_is_refused(read_terms):
    with pytest.raises(RareError, match="holds over 200,000,000 bytes"):
        read_terms(gzip.compress(bytes(10_000_000)) * 21, name="g.csv.gz")
    declared = bytearray(archive({"content.xml": "<a/>"}))
    size = declared.index(b"PK\x01\x02") + 24
    declared[size : size + 4] = (200_000_001).to_bytes(4, "little")
    with pytest.raises(RareError, match="unpacks to over 200,000,000 bytes"):
        read_terms(bytes(declared))


@pytest.mark.parametrize(
    "content",
    [
        b"folder\tOrdner\n",
        xlsx({"a": [["folder", "Ordner"]]}),
        tbx({"en": ["folder"], "de": ["Ordner"]}).encode(),
    ],
    ids=["tsv", "xlsx", "tbx"],
)
def test_any_kind_of_glossary_is_read_from_a_pipe(content):
    reading, writing = os.pipe()
    os.write(writing, content)
    os.close(writing)
    (entry,) = read_entries(Path(f"/dev/fd/{reading}"), "en", "de")
    os.close(reading)
    assert (entry.source, entry.targets) == ("folder", ("Ordner",))


@pytest.mark.parametrize(
    ("other", "own"),
    [("French terms", "German terms"), ("Terms_FR", "Terms_DE"), ("Glossary (French)", "IT terms")],
)
def test_a_sheet_with_another_language_in_its_name_is_left_out(read_terms, other, own):
    sheets = {other: [["Source", "Target"], ["file", "fichier"]]}
    assert read_terms(xlsx({**sheets, own: [["Source", "Target"], ["folder", "Ordner"]]})) == FOLDER


def test_a_formula_is_read_as_its_stored_value(read_terms):
    cell = b'<c r="B1" t="str"><f>C1</f><v>Ordner</v></c>'
    assert read_terms(xlsx({"Terms": [["folder", cell]]})) == FOLDER


def ods_cell(text, spans):
    return (
        f'<table:table-cell table:{spans}="2" office:value-type="string">'
        f"<text:p>{text}</text:p></table:table-cell>"
    ).encode()


COVERED = b"<table:covered-table-cell/>"


@pytest.mark.parametrize(
    "content",
    [
        xlsx({"a": [[], [None, "folder", "Ordner"], [None, "directory"]]}, merged="C2:C3"),
        ods({"a": [["folder", ods_cell("Ordner", "number-rows-spanned")], ["directory", COVERED]]}),
    ],
    ids=["xlsx", "ods"],
)
def test_a_translation_that_is_merged_over_two_rows_serves_both(read_terms, content):
    assert read_terms(content) == {**FOLDER, "directory": ["Ordner"]}


@pytest.mark.parametrize(
    "content",
    [
        xlsx({"a": [["en", "de"], ["Files"], ["folder", "Ordner"]]}, merged="A2:B2"),
        ods(
            {
                "a": [
                    ["en", "de"],
                    [ods_cell("Files", "number-columns-spanned"), COVERED],
                    ["folder", "Ordner"],
                ]
            }
        ),
    ],
    ids=["xlsx", "ods"],
)
def test_a_cell_that_is_merged_across_both_languages_is_a_title(read_terms, content, caplog):
    assert read_terms(content) == FOLDER
    assert "line 2: is merged across both languages" in caplog.text


def test_a_termbase_gives_its_part_of_speech(tmp_path):
    content = tbx({"en": ["order"], "es": ["pedido"]})
    note = '<termNote type="partOfSpeech">noun</termNote>'
    (tmp_path / "g.tbx").write_text(content.replace("order</term>", f"order</term>{note}"))
    glossary = read_glossary(tmp_path / "g.tbx", "en", "es")
    assert [term.text for term in glossary.find("We ordered two orders.")] == ["orders"]
