import codecs
import os
import shutil
import subprocess
import zlib
from pathlib import Path

import polib
import pytest
from catalogues import HEADER, TEMPLATE, catalogue, entry_for
from documents import Translator, translated
from hypothesis import given
from hypothesis import strategies as st

from fairseq_rare._documents.formats import format_of
from fairseq_rare._errors import RareError

MACHINE = "# Machine translation by fairseq-rare\n"


def accepted(msgstr):
    checksum = zlib.crc32(msgstr.encode())
    return f"# Machine translation by fairseq-rare, accepted unread ({checksum:08x})\n"


PLURAL = '#, c-format\nmsgid "{}"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n'


@pytest.fixture
def po(tmp_path):
    return tmp_path / "messages.po"


def test_a_document_is_known_by_its_suffix_in_any_case():
    assert all(format_of(Path(f"a.{s}")) for s in "po POT Xlf xliff html HTM".split())
    assert not any(format_of(Path(name)) for name in ("a.txt", "po", "a.po.bak"))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_empty_translations_change_and_a_context_sets_a_string_apart(po, newline):
    body = """#comment
{1}#: a.c:1   b.c:2
msgctxt "verb"
msgid   "Op" "en"
msgstr "{0}"


#, fuzzy
#~ msgid "Old"
#~ msgstr ""

{1}msgid "Open"
msgstr "{0}"
#, fuzzy
#| msgid "Shut"
msgid "Close"
msgstr ""
"Zu"
"machen"

msgid "Save"
msgstr "Sichern\""""
    translate = Translator()
    before = (HEADER + body.format("", "")).replace("\n", newline)
    after = (HEADER + body.format("OPEN", accepted("OPEN"))).replace("\n", newline)
    assert translated(po, before, translate) == after
    assert [(each.text, each.context) for each in translate.inputs] == [
        ("Open", "verb"),
        ("Open", ""),
    ]


def test_a_template_gets_the_language_the_charset_and_the_plural_rule(po):
    assert translated(po, TEMPLATE, target="de-CH") == (
        TEMPLATE.replace("#, fuzzy\n", "")
        .replace("Language: ", "Language: de_CH")
        .replace("CHARSET", "UTF-8")
        .replace("INTEGER; plural=EXPRESSION", "2; plural=(n != 1)")
    )


def test_a_file_with_no_header_gets_one(po):
    output = polib.pofile(translated(po, 'msgid "Size"\nmsgstr ""\n', target="deu_Latn"))
    assert output.metadata["Language"] == "de" and output[0].msgstr == "SIZE"
    assert output.metadata["Content-Type"] == "text/plain; charset=UTF-8"


def test_the_source_languages_empty_catalogue_is_a_template(po):
    output = polib.pofile(translated(po, HEADER.replace(": de", ": en"), target="ja"))
    assert output.metadata["Language"] == "ja"
    assert output.metadata["Plural-Forms"] == "nplurals=1; plural=0;"


@pytest.mark.parametrize(
    ("target", "singular", "forms", "fuzzy"),
    [
        ("de", "One file", ["ONE FILE", "%d FILES"], False),
        ("ja", "%d file", ["%d FILES"], False),
        ("ru", "%d file", ["%d FILE", "%d FILES", "%d FILES"], True),
        ("ru", "One file", ["%d FILES"] * 3, True),  # the first form also serves 21
        ("ar", "One file", ["%d FILES", "ONE FILE", *["%d FILES"] * 4], True),
    ],
)
def test_plural_forms_follow_the_targets_rule(po, target, singular, forms, fuzzy):
    translate = Translator()
    (entry,) = polib.pofile(
        translated(po, TEMPLATE + PLURAL.format(singular), translate, "en", target)
    )
    assert list(entry.msgstr_plural.values()) == forms
    assert entry.fuzzy == ("plural" in entry.tcomment) == fuzzy
    assert any(t.review for t in translate.translations) == fuzzy


def test_a_catalogues_own_plural_rule_is_kept(po):
    header = HEADER.replace("nplurals=2; plural=(n != 1)", "nplurals=2; plural=(n == 1)")
    (entry,) = polib.pofile(translated(po, header + PLURAL.format("One file")))
    assert entry.msgstr_plural == {0: "%d FILES", 1: "ONE FILE"}


def test_an_entry_to_review_is_fuzzy_and_has_its_reasons(po):
    body = '# mine\n#. note\n#, c-format\nmsgid "a %s"\nmsgstr ""\n\n'
    body += '#| msgid "c"\nmsgid "b"\nmsgstr ""\n'
    translate = Translator(review={"a %s": ['one\nmsgid "x"', "two"], "b": ["three"]})
    assert translated(po, HEADER + body, translate) == HEADER + (
        f'# mine\n{MACHINE}# Review: one msgid "x"\n# Review: two\n#. note\n#, fuzzy, c-format\n'
        'msgid "a %s"\nmsgstr "A %s"\n\n'
        f'{MACHINE}# Review: three\n#, fuzzy\nmsgid "b"\nmsgstr "B"\n'
    )


def test_a_translation_that_would_break_a_format_string_is_not_used(po):
    body = '#, c-format\nmsgid "%d per cent"\nmsgstr ""\n\n'
    body += 'msgctxt "text"\nmsgid "%d per cent"\nmsgstr ""\n'
    checked, free = polib.pofile(translated(po, HEADER + body, Translator({"%d per cent": "%d %"})))
    assert (checked.msgstr, checked.fuzzy) == ("%d per cent", True)
    assert (free.msgstr, free.fuzzy) == ("%d %", False)


@pytest.mark.parametrize(
    ("flags", "message", "translation", "is_used"),
    [
        ("python-format", "%(a)s or %(a)s", "nur %(a)s", True),
        ("python-format", "%(first name)s", "%(Vorname)s", False),
        ("c-format", "%s of %d", "%d von %s", False),
        ("c-format", "%s of %d", "%2$d von %1$s", True),
        ("c-format", "%s of %d", "%1$d von %2$s", False),
        ("c-format", "%s of %d", "%2$d von %s", False),
        ("python-format", "%s of %d", "%2$d von %1$s", False),
        ("python-brace-format", "{} of {}", "{1} von {0}", True),
        ("c-format", "90% full", "90% voll", False),
        ("no-c-format", "90% full", "90% voll", True),
        ("python-brace-format", "Hi {a}", "Hallo {a} }", False),
    ],
)
def test_a_translation_is_used_only_if_it_fits_the_declared_format(
    po, flags, message, translation, is_used
):
    entry = entry_for(po, message, {message: translation}, flags)
    assert (entry.msgstr, entry.fuzzy) == ((translation, False) if is_used else (message, True))


def test_a_word_that_the_declared_format_makes_a_placeholder_is_marked(po):
    entry = entry_for(po, "It is 90% full", {"It is 90% full": "Il est 90% full"}, "c-format")
    assert entry.msgstr == "Il est 90% full" and entry.fuzzy and "format flag" in entry.tcomment


def test_escapes_and_unusual_line_separators_are_read_as_gettext_reads_them(po):
    translate = Translator()
    output = translated(
        po, HEADER + 'msgid "\\033a\\303\\244\\\\\u2028\\"\\n"\nmsgstr ""\n', translate
    )
    assert translate.segments == ['\x1baä\\\u2028"\n']
    assert output.endswith('msgstr "\\033AÄ\\\\\u2028\\"\\n"\n')


def test_the_charset_is_kept_until_a_translation_does_not_fit_it(po):
    latin = catalogue("café").replace("UTF-8", "ISO-8859-1").encode("latin-1")
    expected = HEADER.replace("UTF-8", "ISO-8859-1")
    expected += accepted("CAFÉ") + 'msgid "café"\nmsgstr "CAFÉ"\n\n'
    assert translated(po, latin) == expected.encode("latin-1")
    output = translated(po, latin, Translator({"café": "Łódź"})).decode()
    assert output == HEADER + accepted("Łódź") + 'msgid "café"\nmsgstr "Łódź"\n\n'


def test_a_file_with_a_byte_order_mark_gives_what_a_clean_one_does(po):
    text = catalogue("café")
    for data in (codecs.BOM_UTF8 + text.encode(), text.encode("utf-16")):
        assert translated(po, data) == translated(po, text.encode())


def test_plural_forms_between_bars_are_translated_apart(po):
    messages = [
        "One {{ a|b }} file.|{{ n }} files.",
        "{0} None|{1} One|]1,Inf[ %n% apples",
        "one: an apple|more: some apples",
        "Use | to part the names",
        "Answer [yes|no]",
        "The option %s is not known here; try --term-good|--term-old.",
        "run [--file <file> | --no-file]",
    ]
    translate = Translator()
    output = polib.pofile(translated(po, catalogue(*messages), translate))
    assert translate.segments == [
        *("One {{ a|b }} file.", "{{ n }} files.", "None", "One", "%n% apples"),
        *("an apple", "some apples", *messages[3:]),
    ]
    assert output[1].msgstr == "{0} NONE|{1} ONE|]1,Inf[ %n% APPLES"
    assert output[2].msgstr == "one: AN APPLE|more: SOME APPLES" and not output.fuzzy_entries()
    russian = catalogue(*messages).replace(": de", ": ru")
    assert [
        e.msgid for e in polib.pofile(translated(po, russian, target="ru")) if e.fuzzy
    ] == messages[:1]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (HEADER + 'msgid "a\nmsgstr ""\n', 7, "quotes"),
        (HEADER + 'msgid ""\n"a" b"\nmsgstr ""\n', 8, "quotes"),
        (HEADER + 'msgid "a"\n\nmsgid "b"\nmsgstr ""\n', 7, "no msgstr"),
        (HEADER + 'msgid "a"\nmsgid_plural "b"\nmsgstr ""\n', 8, r"no msgstr\[0\]"),
        ("", 1, "no entries"),
        (HEADER + 'msgid "a"', 7, "no msgstr"),
        (HEADER + 'msgstr "a"\n', 7, "out of place"),
        (HEADER + 'msgid "C:\\dir"\nmsgstr ""\n', 7, "backslash"),
        (HEADER.encode() + b'msgid "\xe4"\nmsgstr ""\n', 7, "not UTF-8"),
        (HEADER.replace("UTF-8", "klingon"), 3, "unknown"),
        (HEADER.replace(": de", ": fr"), 4, "for fr, not de"),
        (HEADER.replace("(n != 1)", "n") + PLURAL.format("a"), 5, "plural rule"),
        (catalogue("a" * 100_001), 7, "100,000 characters"),
    ],
    ids=range(13),
)
def test_a_broken_file_gets_one_error_with_its_line_before_any_translation(
    po, content, line, cause
):
    translate = Translator()
    with pytest.raises(RareError, match=f"messages.po, line {line}: .*{cause}"):
        translated(po, content, translate)
    assert not translate.calls


def test_a_file_past_the_size_limit_is_refused(po):
    with pytest.raises(RareError, match="over 20 MB"):
        translated(po, b"\n" * 20_000_001)


@given(st.text(' \t\n\\"#äab-', min_size=1, max_size=300).filter(str.strip))
def test_another_reader_gets_back_any_translation(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.po"
    output = translated(path, catalogue("a"), Translator({"a": text}))
    assert polib.pofile(output)[0].msgstr == text.strip("\n")  # msgfmt would refuse those.


@pytest.mark.parametrize("target", ["de", "fr", "ru", "ar", "zh"])
def test_msgfmt_accepts_the_output(po, target):
    if not shutil.which("msgfmt") and not os.environ.get("CI"):
        pytest.skip("needs gettext")
    long = 'msgid "\\n' + "many words " * 20 + '\\n"\nmsgstr ""\n'
    template = TEMPLATE + PLURAL.format("One file") + long
    output = translated(po, template.encode(), target=target)
    command = ["msgfmt", "-c", "--use-fuzzy", "-o", po.with_suffix(".mo"), "-"]
    done = subprocess.run(command, input=output, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert len(polib.mofile(str(po.with_suffix(".mo")))) == 2


def test_the_empty_forms_of_a_plural_are_filled_and_counted_for_review(po):
    plural = PLURAL.format("%d file").replace('[0] ""', '[0]  "%d " "Datei"')
    translate = Translator()
    output = translated(po, HEADER + plural, translate)
    assert output.endswith('msgstr[0]  "%d " "Datei"\nmsgstr[1] "%d FILES"\n')
    assert polib.pofile(output)[0].fuzzy and translate.segments == ["%d files"]
    assert "msgstr[1]" in translate.translations[0].review[0]
    assert translated(po, output) == output


def test_the_reason_says_why_the_singular_is_not_used(po):
    (entry,) = polib.pofile(translated(po, TEMPLATE + PLURAL.format("One file"), target="fr"))
    assert "fills all forms" in entry.tcomment and "fr uses its form for 0 too" in entry.tcomment


def test_the_translators_credits_are_left_empty(po):
    content = catalogue("translator-credits")
    content += 'msgctxt "NAME OF TRANSLATORS"\nmsgid "Your names"\nmsgstr ""\n'
    assert translated(po, content) == content


def test_a_machines_translation_is_fuzzy_and_says_whether_it_failed_a_check(po):
    translate = Translator(review={"b": ["why"]})
    assert translated(po, catalogue("a", "b"), translate, accept=False) == HEADER + (
        f'{MACHINE}#, fuzzy\nmsgid "a"\nmsgstr "A"\n\n'
        f'{MACHINE}# Review: why\n#, fuzzy\nmsgid "b"\nmsgstr "B"\n\n'
    )


def test_a_fuzzy_entry_is_redone_on_request_and_its_text_stays_in_a_comment(po):
    guess = f'{MACHINE}# Review: old\n#, fuzzy\n#| msgid "Shut"\nmsgid "Open"\nmsgstr "Zu"\n'
    assert translated(po, HEADER + guess) == HEADER + guess
    assert translated(po, HEADER + guess, redo_fuzzy=True) == (
        f'{HEADER}# Replaced: "Zu"\n{accepted("OPEN")}msgid "Open"\nmsgstr "OPEN"\n'
    )


def test_the_declared_formats_reach_the_pipeline(po):
    translate = Translator()
    translated(po, HEADER + PLURAL.format("%d file"), translate)
    declared = {
        (each.placeholders.formats, each.placeholders.is_plural) for each in translate.inputs
    }
    assert declared == {(frozenset({"c"}), True)}


@pytest.mark.parametrize("count", ["$count", "${count}", "%{count}", "{{ count }}", ":count"])
def test_the_french_form_that_serves_zero_shows_the_count_in_any_syntax(po, count):
    body = f'msgid "One file"\nmsgid_plural "{count} files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    translate = Translator({f"{count} files": f"{count} fichiers"})
    (entry,) = polib.pofile(translated(po, TEMPLATE + body, translate, target="fr"))
    assert entry.msgstr_plural[0] == f"{count} fichiers" and entry.fuzzy


def test_read_only_and_max_length_are_obeyed(po):
    assert entry_for(po, "Brand", flags="read-only").msgstr == ""
    assert not entry_for(po, "Save", {"Save": "Sauvegarde"}, "max-length:10").fuzzy
    assert "has 11 char" in entry_for(po, "Save", {"Save": "Enregistrer"}, "max-length:10").tcomment


@pytest.mark.parametrize(
    ("language", "target", "fits"),
    [
        *(("zh_TW", "zh", False), ("zh_TW", "zh-Hant", True), ("zh_CN", "zh", True)),
        *(("pt_BR", "pt-PT", False), ("pt_BR", "pt", True), ("es_MX", "es-419", True)),
        *(("sr@latin", "sr@latin", True), ("sr@latin", "sr-Latn", True)),
        *(("sr@latin", "sr", False), ("sr", "sr@latin", False)),
    ],
)
def test_a_file_for_another_script_or_country_is_refused(po, language, target, fits):
    content = catalogue("a").replace(": de", f": {language}")
    if fits:
        assert f"Language: {language}\\n" in translated(po, content, target=target)
    else:
        with pytest.raises(RareError, match=f"the file is for {language}, not {target}"):
            translated(po, content, target=target)
