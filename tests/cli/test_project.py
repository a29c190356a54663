"""`translate` and `check` on many files and languages."""

import json
import re
import shutil
from pathlib import Path

import polib
import pytest
from light_commands import ROOT
from projects import Project

from fairseq_rare._cli.engines import ModelLoader

PAGE = "<h1>apple</h1>\n<p>pear</p>\n<p>plum</p>\n"


@pytest.fixture
def project(tmp_path, monkeypatch, capfd):
    return Project(tmp_path, monkeypatch, capfd)


def test_a_template_fills_new_folders_that_are_named_as_gettext_expects(project):
    project.catalogue("messages.pot", {"pear": ""})
    project.translate("messages.pot -t de,pt-BR -o locale/{lang}/LC_MESSAGES/{name}")
    for folder, lang in (("de", "de"), ("pt_BR", "pt-BR")):
        path = f"locale/{folder}/LC_MESSAGES/messages.po"
        assert project.translations(path) == {"pear": "PEAR"}
        assert f"Language: {folder}" in project.read(path)
        assert project.take_seen(lang)[0] == "pear"


@pytest.mark.parametrize(
    ("source", "pattern", "output"),
    [
        ("docs/en/a/x.txt", "docs/{lang}/{path}", "docs/pt-BR/a/x.txt"),
        ("docs/a/x.txt", "docs/{lang}/{path}", "docs/pt-BR/a/x.txt"),
        ("docs/a/x.txt", "out/{locale}/{path}", "out/pt_BR/docs/a/x.txt"),
        ("a/x.y.txt", "{dir}/{name}.{lang}.{ext}", "a/x.y.pt-BR.txt"),
        ("res/values/x.txt", "res/values-{lang}/{name}", "res/values-pt-rBR/x.txt"),
    ],
)
def test_the_fields_of_an_output_are_filled_in(project, source, pattern, output):
    project.write(source, "pear\n\nplum\n")
    project.translate(f"{source} -s en -t pt-BR -o {pattern}")
    assert project.read(output) == "PEAR\n\nPLUM\n"


def test_catalogues_are_filled_in_place_in_their_own_languages(project):
    project.catalogue("locale/de/LC_MESSAGES/app.po", {"pear": "", "plum": "Pflaume"}, "de")
    project.catalogue("locale/fr/LC_MESSAGES/app.po", {"fig": ""})  # Django names no language.
    project.catalogue("locale/en/LC_MESSAGES/app.po", {"pear": ""}, "en")
    english = project.read("locale/en/LC_MESSAGES/app.po")
    assert "since it is for fr" in project.translate("locale/*/*/app.po -t de")
    assert not project.take_seen("fr")
    assert "2 files: 1 written, 1 up to date" in project.translate("locale")
    assert (project.take_seen("de")[0], project.take_seen("fr")[0]) == ("pear", "fig")
    assert project.translations("locale/de/LC_MESSAGES/app.po")["plum"] == "Pflaume"
    assert project.read("locale/en/LC_MESSAGES/app.po") == english


def test_one_catalogue_is_filled_in_place_only_on_request(project):
    project.catalogue("de.po", {"pear": ""}, "de")
    assert "--in-place" in project.translate("de.po")
    assert "PEAR" in project.out and project.translations("de.po") == {"pear": ""}
    project.translate("de.po --in-place")
    assert project.translations("de.po") == {"pear": "PEAR"}


def test_a_header_that_is_no_language_reaches_neither_a_path_nor_the_command(project):
    project.catalogue("a.po", {"pear": ""}, "de;touch hit")
    project.catalogue("b.po", {"pear": ""}, "../de")
    before = project.snapshot()
    assert project.translate("a.po b.po -o {lang}/{name}", status=1).count("names no target") == 2
    assert project.snapshot() == before


def test_a_second_run_changes_no_byte_and_loads_no_model(project, monkeypatch):
    project.catalogue("en/a.pot", {"pear": ""})
    project.write("en/b.html", PAGE)
    project.write("en/c.txt", "fig\n")
    arguments = "en/* -s en -t de,fr -o {lang}/{name} --records r.jsonl --report r.html"
    project.translate(arguments)
    records = [json.loads(line) for line in project.read("r.jsonl").splitlines()]
    assert len(records) == 10
    last = [records[-1][key] for key in ("input", "input_file", "output_file", "target_lang")]
    assert last == ["fig", "en/c.txt", "fr/c.txt", "fr"]

    # A fresh clone has new dates, and on Windows other line ends.
    for name in ("en/b.html", "de/b.html", "de/.b.html.fairseq-rare"):
        project.edit(name, "\n", "\r\n")
    before = project.snapshot()
    monkeypatch.delattr(ModelLoader, "load")
    assert "6 files: 0 written, 6 up to date" in project.translate(arguments)
    assert project.snapshot() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a/x.txt b/x.txt -t de -o {lang}/{name}", "from both a/x.txt and b/x.txt; put {path}"),
        ("a/x.txt -t de,fr -o out.txt", "for both de and fr; put {lang}"),
        ("a/x.txt -t de,fr", "need an output for each"),
        ("a/x.txt -t de -o {language}.txt", "no field {language}"),
        ("a/x.txt -t de -o {dir}/{name}", "is also an input"),
        ("a/x.txt -t de -o {lang}.txt --report {lang}.html", "one file for the whole run"),
        ("-t de,fr -o {lang}.txt", "can be read only once"),
    ],
)
def test_a_plan_that_would_lose_a_file_is_refused_before_any_work(project, arguments, message):
    project.write("a/x.txt", "pear\n")
    project.write("b/x.txt", "plum\n")
    before = project.snapshot()
    assert message in project.translate(f"-s en {arguments}", status=2)
    assert project.snapshot() == before


def test_a_pattern_that_matches_earlier_outputs_leaves_them_out(project):
    project.write("a.html", PAGE)
    for languages in ("de,fr", "de", "de"):
        project.translate(f"*.html -s en -t {languages} -o {{name}}.{{lang}}.html")
    assert sorted(map(str, Path().glob("*.html"))) == ["a.de.html", "a.fr.html", "a.html"]


def test_one_bad_file_or_language_does_not_stop_the_others(project):
    project.write("a.pot", "msgid")
    project.catalogue("b.pot", {"pear": ""})
    engine = "test {lang} = fr && tr a-z A-Z"
    log = project.translate("*.pot missing.pot -t de,fr -o {lang}/{name}", 1, engine)
    assert log.count("a.pot, line 1") == 1 and "missing.pot: cannot be read" in log
    assert "1 written, 0 up to date, 3 failed" in log
    assert project.translations("fr/b.po") == {"pear": "PEAR"} and not Path("de/b.po").exists()


def test_an_interrupted_run_keeps_and_reports_its_finished_files(project, monkeypatch):
    project.write("a.html", PAGE)
    arguments = "a.html -s en -t de,fr -o {lang}/{name} --report r.html"
    load = ModelLoader.load

    def interrupt_french(loader, source, target):
        if target == "fr":
            raise KeyboardInterrupt
        return load(loader, source, target)

    with monkeypatch.context() as patch:
        patch.setattr(ModelLoader, "load", interrupt_french)
        project.translate(arguments, status=130)
    assert "PEAR" in project.read("r.html")
    assert "1 written, 1 up to date" in project.translate(arguments)


def test_a_correction_teaches_the_other_files_and_each_file_prefers_its_own(project):
    project.catalogue("a.po", {"Close the tab": "Reiter schließen", "Close the tab\\n": ""}, "de")
    project.catalogue("b.po", {"Close the tab": "Tab schließen"}, "de")
    project.catalogue("c.po", {"Close the tab": ""}, "de")
    project.catalogue("d.po", {"Close the tab": ""}, "fr")
    project.translate("*.po")
    assert project.translations("a.po")["Close the tab\n"] == "Reiter schließen\n"
    assert project.translations("c.po") == {"Close the tab": "Tab schließen"}
    assert project.translations("d.po") == {"Close the tab": "CLOSE THE TAB"}


@pytest.mark.parametrize(
    "flag",
    [
        "--glossary both.csv",
        "--glossary {lang}.csv",
        "--memory both.csv",
        "--memory {lang}.csv",
        "--memory old.{lang}",
        "--memory old-de.po --memory old-fr.po",
    ],
)
def test_each_language_gets_its_own_words_and_one_may_have_none(project, flag):
    project.write("both.csv", "en,de,fr\npear,Birne,poire\n")
    project.write("old.en", "pear\n")
    for lang, word in (("de", "Birne"), ("fr", "poire")):
        project.write(f"{lang}.csv", f"pear,{word}\n")
        project.write(f"old.{lang}", f"{word}\n")
        project.catalogue(f"old-{lang}.po", {"pear": word}, lang)
    project.write("a.txt", "pear\n")
    log = project.translate(f"a.txt -s en -t de,fr,ro -o out/{{lang}}.txt {flag}")
    written = [project.read(f"out/{lang}.txt").lower() for lang in ("de", "fr", "ro")]
    assert written == ["birne\n", "poire\n", "pear\n"]
    assert ("ro goes without it" in log) == (".po" not in flag)


@pytest.mark.parametrize("flag", ["--glossary", "--memory"])
def test_a_file_that_names_no_language_is_not_shared_by_several(project, flag):
    project.write("words.csv", "pear,Birne\n")
    project.write("a.txt", "pear\n")
    arguments = f"a.txt -s en -t de,fr -o {{lang}}.txt {flag}"
    assert "cannot share it" in project.translate(f"{arguments} words.csv", status=2)
    assert "not there for any" in project.translate(f"{arguments} x/{{lang}}.csv", status=1)


def test_a_page_keeps_a_persons_edits_and_only_its_new_text_is_translated(project):
    project.write("a.html", PAGE)
    arguments = "a.html -s en -t de -o de.html"
    project.translate(arguments)
    project.write("de.html", "<h1>Apfel</h1>\n<p>PEAR</p>\n<p>Pflaume</p>\n")
    project.write("a.html", "<h1>apple</h1>\n<p>fig</p>\n<p>peach</p>\n")
    project.take_seen("de")
    assert "de.html.replaced" in project.translate(arguments)
    assert set(project.take_seen("de")) == {"fig", "peach"}
    assert project.read("de.html") == "<h1>Apfel</h1>\n<p>FIG</p>\n<p>PEACH</p>\n"
    assert project.read("de.html.replaced") == "<p>Pflaume</p>\n"
    project.translate(arguments + " --overwrite")
    assert "APPLE" in project.read("de.html")


def test_a_new_glossary_renews_the_pages_that_no_one_has_edited(project):
    for name in ("a.txt", "b.txt"):
        project.write(name, "pear\nplum\n")
    arguments = "a.txt b.txt -s en -t de -o de/{name}"
    project.translate(arguments)
    project.edit("de/b.txt", "PLUM", "Pflaume")
    project.write("terms.csv", "en,de\npear,Birne\n")
    project.translate(arguments + " --glossary terms.csv")
    assert project.read("de/a.txt").lower() == "birne\nplum\n"
    assert project.read("de/b.txt") == "PEAR\nPflaume\n"


def test_a_page_that_we_did_not_write_is_not_replaced_through_a_pattern(project):
    project.write("a.html", PAGE)
    project.write("de/a.html", "<h1>Apfel</h1>\n")
    log = project.translate("a.html -s en -t de,fr -o {lang}/{name}", status=1)
    assert "may be a person's translation" in log and Path("fr/a.html").exists()
    assert project.read("de/a.html") == "<h1>Apfel</h1>\n"


def test_check_gives_each_catalogue_of_a_folder_its_own_terms(project):
    project.catalogue("locale/de/LC_MESSAGES/a.po", {"Eat the pear": "Iss die Birne"})
    project.catalogue("locale/fr/LC_MESSAGES/a.po", {"Eat the pear": "Mangez la pomme"}, "fr")
    project.catalogue("locale/ro/LC_MESSAGES/a.po", {"Eat the pear": "Mănâncă para"}, "ro")
    project.write("terms.csv", "en,de,fr\npear,Birne,poire\n")
    log = project.run("check locale --glossary terms.csv", status=1)
    assert project.out.startswith("locale/fr/LC_MESSAGES/a.po:5: wrong")
    assert "3 checked, 1 wrong" in log and "ro goes without it" in log


@pytest.mark.parametrize("files", ["app_{lang}.txt -t de,fr", "app_*.txt"])
def test_check_finds_the_languages_of_files_by_a_pattern_or_by_their_names(project, files):
    project.write("app_en.txt", "Wait 1,500 days.\n")
    project.write("app_de.txt", "Warte 1.500 Tage.\n")
    project.write("app_fr.txt", "Attendez 15 jours.\n")
    assert "2 checked, 1 wrong" in project.run(f"check --source app_en.txt {files}", status=1)
    assert project.out.startswith("app_fr.txt:1: wrong")


def test_the_pre_commit_hook_checks_the_files_that_it_matches(project):
    hook = dict(re.findall(r"(\w+): (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text()))
    project.catalogue("de.po", {"Wait 5 days.": "Warte 50 Tage."}, "de")
    staged = [name for name in ("de.po", "a.pot", "a.py") if re.search(hook["files"], name)]
    project.run(" ".join([hook["entry"].removeprefix("fairseq-rare"), *staged]), status=1)
    assert project.out.startswith("de.po:5: wrong")


def test_check_passes_over_the_source_among_files_with_one_language(project):
    project.write("locales/en.json", '{"a": "Hello {name}"}')
    project.write("locales/de.json", '{"a": "Hallo {Name}"}')
    assert "1 checked, 1 wrong" in project.run("check locales/*.json", status=1)
    project.write("a.md", "pear\n")
    project.translate("a.md -s en -t de -o {name}.{lang}.md --memory {name}.{lang}.md")
    assert "1 checked" in project.run("check *.md")


def test_the_manuals_project_keeps_corrections_and_learns_from_them(project):
    shutil.copytree(ROOT / "examples/project", ".", dirs_exist_ok=True)
    arguments = "-s en -t de,fr,ro --glossary terms.csv locales/en -o locales/{lang}/{path}"
    # This engine adds an o to most words, and writes the term in all three languages.
    engine = r"tee -a .seen-{lang} | sed -E 's/(^| )([A-Za-z]{0,20}[a-gijl-qsu-z])\b/\1\2o/g'"
    engine += " | sed 's/notebook/Notizbuch, carnet, caiet/'"
    log = project.translate(arguments, engine=engine)
    assert "9 files: 9 written, 0 up to date; 36 filled; 12 terms found" in log

    catalogue = polib.pofile("locales/de/server.po")
    entry = catalogue.find("Move to trash")
    entry.msgstr, entry.tcomment, entry.flags = "In den Papierkorb verschieben", "", []
    catalogue.save()
    project.edit("locales/de/app.json", "Pino thiso noteo", "Diese Notiz anheften")
    corrected = "Gelöschte Notizen bleiben 30 Tage im Papierkorb."
    project.edit(
        "locales/de/help/start.md", "Deletedo noteso stayo ino theo trash for 30 dayso.", corrected
    )

    new_keys = '"trash": "Move to trash", "kept": "Deleted notes stay in the trash for 90 days."'
    project.edit("locales/en/app.json", '20 pictures."', f'50 pictures.",\n  {new_keys}')
    project.edit("locales/en/help/start.md", "Read the", "Share a note.\n\nRead the")
    project.take_seen("de")
    assert "6 written, 3 up to date" in project.translate(arguments, engine=engine)
    assert set(project.take_seen("de")) == {"A note can have 50 pictures.", "Share a note."}
    texts = json.loads(project.read("locales/de/app.json"))
    assert texts["pin"] == "Diese Notiz anheften"
    assert texts["trash"] == "In den Papierkorb verschieben"
    assert texts["kept"] == corrected.replace("30", "90")
    assert f"{corrected}\n\nShareo ao noteo.\n" in project.read("locales/de/help/start.md")

    before = project.snapshot()
    project.translate(arguments, engine=engine)
    assert project.snapshot() == before
    project.run("check locales --glossary terms.csv")
    project.edit("locales/de/app.json", "{name}", "{Name}")
    project.run("check locales --glossary terms.csv", status=1)
    assert "locales/de/app.json:2: wrong" in project.out


def test_a_pages_ledger_of_the_first_format_is_still_read(project):
    """A change of the format, or of a segment's digest, would cost users their pages' history."""
    project.write("a.md", "# First steps\n\nnew\n")
    project.write("de.md", "# Erste Schritte\n\nVon Hand\n")
    project.write(
        ".de.md.fairseq-rare",
        '{"format_version": 1, "source_file": "a.md", "source_lang": "en", "target_lang": "de", '
        '"source": "e5bee14ab881", "settings": "96c9"}\n'
        '{"segment": "7cd63035a8aa", "text": "Erste Schritte"}\n{"lines": "7b7855d25c58"}\n',
    )
    project.translate("a.md -s en -t de -o de.md")
    assert project.read("de.md") == "# Erste Schritte\n\nVon Hand\n\nNEW\n"
