"""Checking the translations in a catalogue, by the conventions of its messages."""

import polib
import pytest

from fairseq_rare._documents.checking import EntryChecker
from fairseq_rare._documents.formats import format_of
from fairseq_rare._languages.pair import Languages


def wrong_entries(path, content):
    """Return the translations that are certainly wrong."""
    path.write_text(content, encoding="utf-8")
    file = format_of(path).read_translated(path)
    checker = EntryChecker(file.entries, Languages("en", file.target_lang), None, ())
    return [e.translation for e in file.entries if any(f.certain for f in checker.check(e))]


def po(lang, flags, sources, translations):
    entry = polib.POEntry(msgid=sources[0], msgstr=translations[0], flags=flags.split())
    if len(sources) > 1:
        entry.msgid_plural, entry.msgstr_plural = sources[1], dict(enumerate(translations))
    return f'msgid ""\nmsgstr "Language: {lang}\\n"\n\n{entry}'


@pytest.mark.parametrize(
    ("lang", "singular", "forms", "wrong"),
    [
        ("de", "%d file", ["Eine Datei", "%d Dateien"], []),
        ("de", "%d file", ["1 Datei", "Dateien"], ["Dateien"]),
        ("de", "One file", ["%d Datei", "%d Dateien"], []),
        ("de", "%d file", ["%d Datei", ""], []),
        ("ru", "%d file", ["Один файл", "%d файла", "%d файлов"], ["Один файл"]),
        ("ar", "%d file", ["لا ملفات", "ملف واحد", "ملفان", "%d ملفات", "%d ملفًا", "%d ملف"], []),
    ],
)
def test_only_a_form_for_a_single_number_may_leave_the_count_out(
    tmp_path, lang, singular, forms, wrong
):
    content = po(lang, "c-format", [singular, "%d files"], forms)
    assert wrong_entries(tmp_path / "a.po", content) == wrong


def test_a_form_for_a_single_number_must_keep_its_other_placeholders(tmp_path):
    sources = ["%(user)s has %(count)d file", "%(user)s has %(count)d files"]
    forms = ["Er hat %(count)d Datei", "%(user)s hat %(count)d Dateien"]
    assert wrong_entries(tmp_path / "a.po", po("de", "python-format", sources, forms)) == forms[:1]


@pytest.mark.parametrize(
    ("flags", "source", "translation", "is_wrong"),
    [
        ("", "_Open file", "Datei ö_ffnen", False),
        ("", "One apple|%count% apples", "Ein Apfel|%count% Äpfel", False),
        ("", "%count% apple|%count% apples", "%count% Apfel|%Anzahl% Äpfel", True),
        ("java-format", "How is {0}?", "Wie geht''s {0}?", False),
        ("java-format", "How is {0}?", "Wie geht's {0}?", True),
        ("max-length:6", "Save", "Speichern", True),
        ("", "Save\n", "Speichern", True),
        ("", "translator-credits", "Eva <eva@example.org>, 2020", False),
    ],
)
def test_a_message_is_checked_by_its_conventions(tmp_path, flags, source, translation, is_wrong):
    content = po("de", flags, [source], [translation])
    assert bool(wrong_entries(tmp_path / "a.po", content)) == is_wrong


@pytest.mark.parametrize(
    ("target", "is_wrong"),
    [
        ('<target>An <ph id="2">%s</ph> <g id="1">das</g> senden</target>', False),
        ('<target><g id="1"><mrk mtype="term">Das</mrk></g> an <ph id="2"/></target>', False),
        ('<target>Sende <g id="1">das</g></target>', True),
        ('<target>Sende <g id="7">das</g> an <ph id="2">%s</ph></target>', True),
        ('<target state="new"><ph id="2">%s</ph></target>', False),
        ("<target/>", False),
    ],
)
def test_an_xliff_target_must_have_its_sources_inline_codes(tmp_path, target, is_wrong):
    content = (
        '<xliff version="1.2"><file source-language="en" target-language="de"><body>'
        '<trans-unit id="1"><source>Send <g id="1">this</g> to <ph id="2">%s</ph></source>'
        f"{target}</trans-unit></body></file></xliff>"
    )
    assert bool(wrong_entries(tmp_path / "a.xlf", content)) == is_wrong
