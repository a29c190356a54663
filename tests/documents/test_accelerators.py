"""An accelerator is taken off a message, and put on a letter of its translation."""

import polib
import pytest
from catalogues import catalogue, entry_for
from documents import Translator, translated


@pytest.fixture
def po(tmp_path):
    return tmp_path / "messages.po"


@pytest.mark.parametrize(
    ("message", "segment", "translation", "expected"),
    [
        ("&Save", "Save", "Speichern", "&Speichern"),
        ("Save &As...", "Save As...", "Datei ablegen...", "Datei &ablegen..."),
        ("_Open", "Open", "Öffnen", "Ö_ffnen"),
        ("~Open", "Open", "Открыть", "~Открыть"),
        ("E&xit", "Exit", "Beenden", "&Beenden"),
        ("Pre_ferences", "Preferences", "Optionen", "_Optionen"),
        ("&Open…", "Open…", "打开…", "打开(&O)…"),
        ("Open (&O)", "Open", "Los", "L&os"),
        ("&Show %s in {s}", "Show %s in {s}", "%s in {s} zeigen", "%s &in {s} zeigen"),
        ("&Find and edit", "Find and edit", "Finden & ändern", "&Finden && ändern"),
        ("&Cut && paste", "Cut && paste", "Cut && Paste", "&Cut && Paste"),
    ],
)
def test_an_accelerator_is_taken_off_and_put_on_a_letter(
    po, message, segment, translation, expected
):
    (entry,) = polib.pofile(translated(po, catalogue(message), Translator({segment: translation})))
    assert entry.msgstr == expected


def test_other_signs_are_not_taken_for_accelerators_even_beside_real_ones(po):
    others = (
        "A & B|a &amp; b|&copy; Us|a && b|R&D|AT&T|Q&A|file_name|Enter the user_id|MAX_SIZE|"
        "_POSIX_SOURCE|Open ~/docs|About ~5 MB|http://a.org/?x=1&y=2|%(_count)s|_Really_ now|"
        '_Two words_|Drag&drop|<a href="?a &b">x</a>|__init__|Call _exit()|my_file.txt'
    ).split("|")
    translate = Translator()
    translated(
        po, catalogue("&Save", "_Open", "~Close", "Select _all", "For_mat", *others), translate
    )
    assert translate.segments == ["Save", "Open", "Close", "Select all", "Format", *others]


def test_a_leading_underscore_is_a_name_where_no_label_has_one(po):
    translate = Translator()
    translated(po, catalogue("Set _private", "Home of ~user"), translate)
    assert translate.segments == ["Set _private", "Home of ~user"]


@pytest.mark.parametrize(
    ("message", "translation", "expected"),
    [
        ("&Delete\tDel", "Supprimer", "&Supprimer\tDel"),
        ("&Delete\tCtrl + Page Down", "Supprimer", "&Supprimer\tCtrl + Page Down"),
        ("&Delete\tDel", "删除…", "删除(&D)…\tDel"),
        ("Delete(&D)\tDel", "Supprimer", "&Supprimer\tDel"),
    ],
)
def test_an_accelerator_stays_out_of_the_shortcut(po, message, translation, expected):
    assert entry_for(po, message, {"Delete": translation}).msgstr == expected
