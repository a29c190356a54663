"""`fairseq_rare.check` on translations that we did not make."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from protected_examples import CASES

import fairseq_rare
from fairseq_rare import RareError, check
from fairseq_rare._text.protected import find_protected


def verdicts(source, translation, target="de", **options):
    faults = check(source, translation, "en", target, **options)
    return {(fault.kind, fault.certain) for fault in faults}


LONG = "The committee met on Monday and decided to postpone the vote until the end of the year."


@pytest.mark.parametrize(
    ("source", "translation", "kind"),
    [
        ("%(count)s files", "%(compte)s Dateien", "placeholder"),
        ("Open {name}.", "Öffne es.", "placeholder"),
        ("Open {name}.", "Öffne {{name}}.", "placeholder"),
        ("Hello %s.", "Hallo %%s.", "placeholder"),
        ("Hello {name}.", "Hallo {name}}.", "placeholder"),
        ("Copy {} to {}.", "Kopiere {1} nach {}.", "order"),
        ("Copy %s to %d.", "Kopiere %2$d nach %s.", "order"),
        ("{n, plural, other {# of 10 MB}}", "{n, plural, other {# von 99 MB}}", "number"),
        ("{n, plural, other {# files}}", "{n, plural, one {# Datei}}", "placeholder"),
        ("Open the file.", "打开这个文件。", "untranslated"),
        ("The size", "Gr\ufffd\ufffde", "unknown-word"),
        ("The size", "Die GrÃ¶ÃŸe", "unknown-word"),
        ("The file.", "Die Datei.</s><pad>", "unknown-word"),
        ("{n, plural, other {# files}}", "{n, plural, other {Dateien}}", "placeholder"),
        ("Open it.", "Öffne %s.", "placeholder"),
        ("Open %s.", "Öffne %s und %s.", "placeholder"),
        ("%d files", "%d-Dateien", "placeholder"),
        ("%s has %d files", "%d Dateien hat %s", "order"),
        ("Click <b>Save</b>.", "Klicke <b>Speichern.", "tag"),
        ("Click <b>Save</b>.", "Klicke </b>Speichern<b>.", "tag"),
        ("<b><i>New</i></b>", "<b><i>Neu</b></i>", "tag"),
        ('<a href="/a">Go</a>', '<a href="/b">Los</a>', "tag"),
        ('<a title="By %s">Go</a>', '<a title="Von">Los</a>', "tag"),
        ("See https://example.org/a.", "Siehe https://example.org/b.", "url"),
        ("See https://example.org/a.", "Siehe https://example.org/a/de.", "url"),
        ("See the manual.", "Siehe https://example.org/handbuch.", "url"),
        ("Thanks, @user1!", "Danke, @user12!", "code"),
        ("Edit config.yaml now.", "Ändere konfig.yaml jetzt.", "code"),
        ("It has 25 m² now.", "Es hat nun 25 m2.", "symbol"),
        ("Wait 5 days.", "Warte 50 Tage.", "number"),
        ("Łukasz came.", "ukasz kam.", "name"),
        ("Good morning.", " ", "empty"),
        ("Tray %d", "%d", "incomplete"),
        ("malformed value for %s: %s", "%s: %s", "incomplete"),
        ("Thank you.", "♪", "incomplete"),
        (LONG, "Der Ausschuss trat am Montag zusammen und", "incomplete"),
        (LONG, LONG, "untranslated"),
        ("Delete it.", "Lösche es es es es es es.", "loop"),
        (LONG, "Der Ausschuss " + "der Ausschuss, " * 5 + "tagte.", "loop"),
        (LONG, "I'm sorry, but I cannot help you with that request of yours.", "commentary"),
        ("Great.", "Hier ist die Übersetzung: Toll.", "commentary"),
        ("Great.", "Toll.``` or ```Super.", "commentary"),
        ("Yay", "Das Bild einer Berglandschaft ist ab zwei Credits erhältlich.", "addition"),
        (
            "{n, plural, one {# file} other {# files}}",
            "{x, plural, other {# Stück}}",
            "placeholder",
        ),
        ("{n, plural, other {# by {who}}}", "{n, plural, other {# von {who}}", "placeholder"),
    ],
)
def test_what_can_be_pointed_to_is_wrong(source, translation, kind):
    assert (kind, True) in verdicts(source, translation)


@pytest.mark.parametrize(
    ("source", "translation", "target", "kind"),
    [
        ("{a} likes what {a} sees", "{a} mag das Gesehene", "de", "placeholder"),
        ("It is ~ 5 km away.", "Es ist ca. 5 km weg.", "de", "symbol"),
        ("Open the file", "Error: rate limit exceeded", "de", "commentary"),
        ("Open the app", "Ouvrez l&#39;application", "fr", "unknown-word"),
        ('See <a href="/t">terms</a>', 'Siehe Regeln <a href="/t"></a>', "de", "tag"),
        ("Read **the terms**.", "Lies die Regeln.", "de", "tag"),
        ("Name:", "Benutzername", "de", "punctuation"),
        ("Save as…", "Speichern unter", "de", "punctuation"),
        ("She works at Zorvatek.", "Sie arbeitet bei Zorbatec.", "de", "name"),
        ("I met Rose Baker.", "Conocí a Rose Panadero.", "es", "name"),
        ("Watch it on YouTube.", "इसे यूट्यूब पर देखें।", "hi", "code"),
        ("Delete page", "Delete page", "de", "untranslated"),
        ("Hit them hard.", "Es tut mir leid, das geht nicht.", "de", "commentary"),
        ("See our %1$sterms of use%2$s.", "Siehe %1$s%2$s unsere Bedingungen.", "de", "tag"),
    ],
)
def test_what_no_program_could_know_is_unclear(source, translation, target, kind):
    assert verdicts(source, translation, target) == {(kind, False)}


@pytest.mark.parametrize(
    ("source", "translation", "target"),
    [
        ("%s has %d files", "%2$d Dateien hat %1$s", "de"),
        ("{} by {}", "{1}: {0}", "de"),
        ("%d of %d", "%d/%d", "de"),
        ("A %d day limit", "Eine %d-Tage-Frist", "de"),
        ("Delete %s?", "%s을 삭제할까요?", "ko"),
        ("One<br>two", "Eins<br />zwei", "de"),
        ('<a title="Home" href="/">Go</a>', '<a title="Start" href="/">Los</a>', "de"),
        ("<b>Red</b> <i>cars</i>", "<i>Voitures</i> <b>rouges</b>", "fr"),
        ("Watch it on YouTube.", "Sleduj to na YouTubu.", "cs"),
        ("He lives in Kraków.", "Er wohnt in Krakau.", "de"),
        ("Status", "Status", "de"),
        ("Open the file.", "Otvorite datoteku.", "sr"),
        ("%d%% complete", "%%%d tamamlandı", "tr"),
        ("No, no, no, no!", "Nein, nein, nein, nein!", "de"),
        ("Translate this page", "Diese Seite übersetzen", "de"),
        (LONG, "委员会周一开会，决定将表决推迟到年底。", "zh"),
        (LONG, LONG, "en-GB"),
        (
            "{n, plural, one {# file} other {# files}}",
            "{n, plural, one {# файл} few {# файла} many {# файлов} other {# файла}}",
            "ru",
        ),
    ],
)
def test_what_a_translator_may_do_is_no_fault(source, translation, target):
    assert verdicts(source, translation, target) == set()


def test_a_text_without_capitals_is_untranslated_only_if_its_own_script_came_back():
    assert check("libreoffice base 数据库", "libreoffice base database", "zh", "en") == []
    source = "请先关闭所有打开的文档再继续。"
    (fault,) = check(source, source, "zh", "en")
    assert (fault.kind, fault.certain) == ("untranslated", True)


def test_terms_are_checked_by_a_mapping_or_by_files(tmp_path):
    (tmp_path / "a.csv").write_text("en,de\nfolder,Ablage\n")
    (tmp_path / "b.csv").write_text("en,de\nuser,Anwender\n")
    source = "The folders of the user"
    for glossary in ({"folder": "Ablage", "user": "Anwender"}, sorted(tmp_path.glob("*.csv"))):
        assert check(source, "Die Ablagen des Anwenders", "en", "de", glossary) == []
        faults = check(source, "Die Ordner des Nutzers", "en", "de", glossary)
        assert [(fault.kind, fault.certain) for fault in faults] == [("term", True)] * 2


def test_a_users_own_placeholders_are_checked():
    assert verdicts("Hello ~~user~~", "Hallo ~~Nutzer~~", placeholders=[r"~~\w+~~"]) == {
        ("placeholder", True)
    }


def test_a_fault_says_what_is_amiss_and_the_worst_comes_first():
    wrong, unclear = check("%(count)s new files:", "%(compte)s neue Dateien", "en", "de")
    assert isinstance(wrong, fairseq_rare.Fault) and f"{wrong.kind}" == "placeholder"
    assert wrong.message == "'%(count)s' has become '%(compte)s'" and not unclear.certain


STRICT = [text for _, text in CASES if all(span.strict for span in find_protected(text))]


@given(st.lists(st.sampled_from(STRICT), min_size=1, max_size=4, unique=True), st.data())
def test_a_copy_of_every_span_passes_and_the_loss_of_any_is_found(spans, data):
    source = "Please use " + " and ".join(spans) + " now"
    assert verdicts(source, "Bitte nun " + " und ".join(spans) + " nehmen") == set()
    spans.remove(data.draw(st.sampled_from(spans)))
    faults = check(source, "Bitte nun " + " und ".join(spans) + " nehmen", "en", "de")
    assert any(fault.certain and fault.span for fault in faults)


@given(st.text(max_size=30), st.text(max_size=30), st.sampled_from(["de", "ja", "ar", "xx"]))
def test_any_two_texts_can_be_checked(source, translation, target):
    assert all(fault.message for fault in check(source, translation, "en", target))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((b"a", "b", "en", "de"), "the source is a bytes"),
        (("a", "b", "en", "German"), "no language"),
    ],
)
def test_bad_arguments_are_refused(arguments, message):
    with pytest.raises(RareError, match=message):
        check(*arguments)


def test_checking_imports_no_engine_and_no_model_library():
    script = (
        "import sys, fairseq_rare; fairseq_rare.check('Open %s.', 'Öffne %s.', 'en', 'de');"
        "print({'torch', 'numpy', 'fairseq_rare._engines'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
