"""A translation with keys over time: new keys, corrections, changed sources, memory and check."""

import json
import shutil

import pytest

from fairseq_rare._documents.file_names import find_source
from fairseq_rare._documents.formats import FORMATS
from fairseq_rare._documents.languages import Locales
from fairseq_rare._documents.ledger import ledger_path
from fairseq_rare._errors import NoPairsError, RareError
from tests.support.documents import Translator
from tests.support.keyed import KeyedProject

SOURCE = '{\n  "save": "Save",\n  "open": "Open"\n}\n'


@pytest.fixture
def project(tmp_path):
    return KeyedProject(tmp_path / "app/en.json", tmp_path / "app/de.json")


def test_new_keys_go_into_the_translations_own_order_and_layout(project):
    source = {"new": "a", "save": "Save", "menu": {"items": ["b"]}, "open": "Open", "empty": "c"}
    existing = (
        '{\r\n\t"open": "Öffnen",\r\n\t"own": "x",\r\n\t"save": "Sichern",\r\n\t"empty": ""\r\n}'
    )
    assert project.fill(json.dumps(source, indent=2), existing).split("\r\n") == [
        "{",
        '\t"new": "A",',
        '\t"open": "Öffnen",',
        '\t"own": "x",',
        '\t"save": "Sichern",',
        '\t"menu": {',
        '\t\t"items": [',
        '\t\t\t"B"',
        "\t\t]",
        "\t},",
        '\t"empty": "C"',
        "}",
    ]
    assert (project.catalogue.counts.filled, project.catalogue.counts.kept) == (3, 2)


def test_an_empty_object_is_filled_as_the_source_is_laid_out(project):
    assert project.fill(SOURCE, "{}\n") == '{\n  "save": "SAVE",\n  "open": "OPEN"\n}\n'


def test_only_a_correction_makes_a_machines_text_a_memory(project):
    project.fill(SOURCE, accept=True)
    with pytest.raises(NoPairsError, match="machine translations do not count"):
        project.memory()
    project.edit("SAVE", "Sichern")
    assert project.memory() == [("Save", "Sichern")]
    project.fill()
    assert [pair.origin for pair in project.catalogue.finished] == [f"{project.output}:2"]


def test_deleting_its_line_from_the_ledger_approves_a_text(project):
    project.fill(SOURCE)
    ledger = ledger_path(project.output)
    lines = ledger.read_text().splitlines(keepends=True)
    ledger.write_text("".join(line for line in lines if '"/open"' not in line))
    assert project.memory() == [("Open", "OPEN")]


def test_a_changed_source_renews_a_machines_text_and_never_a_persons(project):
    project.fill(SOURCE)
    project.edit("SAVE", "Sichern")
    project.fill()
    project.source.write_text(SOURCE.replace("Save", "Save all").replace("Open", "Open all"))
    assert [(line, certain) for line, certain, _ in project.faults()] == [(2, False), (3, True)]

    for _ in range(2):
        assert json.loads(project.fill()) == {"save": "Sichern", "open": "OPEN ALL"}
        (warning,) = project.catalogue.warnings
        assert warning.startswith(f"{project.output}:2: 'save' was translated by a person")
        assert list(project.catalogue.finished) == []

    project.edit("Sichern", "Alles sichern")
    project.fill()
    assert project.catalogue.warnings == []
    assert project.memory() == [("Save all", "Alles sichern")]


def test_a_copied_value_follows_its_source_unless_a_person_has_changed_it(project):
    source = '{"a": "https://a.org/1", "b": "https://b.org/1"}'
    project.fill(source, source.replace("b.org", "b.de"))
    output = project.fill(source.replace("/1", "/2"))
    assert output == '{"a": "https://a.org/2", "b": "https://b.de/1"}'


def test_redo_fuzzy_takes_only_what_no_one_has_read_or_accepted(project):
    doubting = Translator(review={"Open": ["a doubt"], "Close": ["a doubt"]})
    project.fill('{"a": "Save", "b": "Open", "c": "Close"}', None, doubting, accept=True)
    project.edit("CLOSE", "Schließen")
    project.fill(redo_fuzzy=True)
    assert project.translator.segments == ["Open"]


def test_a_lists_items_move_with_their_sources(project):
    project.fill('{"a": ["red", "green", "blue"]}')
    project.edit("GREEN", "grün")
    assert json.loads(project.fill('{"a": ["pink", "blue", "green"]}')) == {
        "a": ["PINK", "BLUE", "grün"]
    }
    assert project.translator.segments == ["pink"]
    assert project.memory() == [("green", "grün")]
    assert json.loads(project.fill('{"a": ["blue"]}')) == {"a": ["BLUE", "grün"]}
    assert "no longer in the source's list" in project.catalogue.warnings[0]


def test_a_persons_list_of_another_length_or_structure_stays_with_a_warning(project):
    existing = '{"a": ["grün"], "b": "Wort"}'
    assert project.fill('{"a": ["red", "green"], "b": {"c": "word"}}', existing) == existing
    assert len(project.catalogue.warnings) == len(project.faults()) == 2
    assert list(project.catalogue.finished) == []


def test_a_correction_moves_to_a_renamed_key_and_a_machines_text_leaves_with_its_key(project):
    project.fill('{"a": "Save", "b": "Open", "c": "Close", "d": {"e": "Quit"}}')
    project.edit("SAVE", "Sichern")
    project.edit("CLOSE", "Zu")
    output = project.fill('{"menu": {"save": "Save"}}')
    assert json.loads(output) == {"menu": {"save": "Sichern"}, "c": "Zu"}
    assert project.translator.segments == []
    assert project.memory() == [("Save", "Sichern")]
    assert project.fill() == output


def test_each_form_of_a_renamed_plural_keeps_its_own_correction(tmp_path):
    project = KeyedProject(tmp_path / "en.json", tmp_path / "pl.json", "pl")
    source = '{"a_one": "{{count}} file", "a_other": "{{count}} files"}'
    existing = '{"a_other": "pliku", "a_many": "plików", "a_few": "pliki", "a_one": "plik"}'
    project.fill(source, existing)
    output = project.fill(source.replace("a_", "b_"))
    assert json.loads(output) == json.loads(existing.replace("a_", "b_"))


def test_a_dropped_key_leaves_the_comments_and_the_layout(project):
    project.fill('{\n  "a": "Save",\n  "b": "Open", // Why\n  "c": "Close"\n}\n')
    assert project.fill('{"b": "Open"}') == '{\n  "b": "OPEN" // Why\n}\n'


@pytest.mark.parametrize("kept", ["OURS", "THEIRS"])
def test_of_both_sides_of_a_merge_the_entry_counts_that_fits_the_output(project, kept):
    ledger, sides = ledger_path(project.output), []
    for word in ("ours", "theirs"):
        project.fill(json.dumps({"a": word}))
        sides.append(ledger.read_text())
    ledger.write_text(f"<<<<<<< HEAD\n{sides[0]}=======\n{sides[1]}>>>>>>> other\n")
    assert project.fill('{"a": "newer"}', json.dumps({"a": kept})) == '{"a": "NEWER"}'
    assert "<<<" not in ledger.read_text()


def test_what_an_interrupted_job_left_is_filled_by_the_next(project):
    assert json.loads(project.fill(SOURCE, stop_after=1)) == {"save": "SAVE", "open": "Open"}
    assert json.loads(project.fill()) == {"save": "SAVE", "open": "OPEN"}
    assert project.translator.segments == ["Open"]


def test_the_ledger_holds_in_a_checkout_with_other_line_ends_and_indentation(project, tmp_path):
    project.fill(SOURCE)
    project.edit("SAVE", "Sichern")
    project.fill()
    checkout = shutil.move(project.source.parent, tmp_path / "elsewhere")
    for path in checkout.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n").replace(b"  ", b"\t"))
    before = {path: path.read_bytes() for path in checkout.iterdir()}
    colleague = KeyedProject(checkout / "en.json", checkout / "de.json")
    colleague.fill()
    assert {path: path.read_bytes() for path in checkout.iterdir()} == before
    assert colleague.memory() == [("Save", "Sichern")]


def test_a_ledger_of_the_first_format_is_still_read(project):
    project.source.write_text(SOURCE)
    project.output.write_text('{"save": "Sichern", "open": "Offen"}')
    # The digests are the first 12 digits that sha256sum gives for Open and Offen.
    ledger_path(project.output).write_text(
        '{"format_version": 1, "source_file": "en.json", '
        '"source_lang": "en", "target_lang": "de"}\n'
        '{"key": "/open", "by": "machine", '
        '"source": "ed077f3d8125", "translation": "64509e1af49c"}\n'
    )
    assert project.memory() == [("Save", "Sichern")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('{"key": "/open"', '{key: "/open"', "line 3: .*restore the file from version control"),
        ('"format_version": 1', '"format_version": 2', "later fairseq-rare"),
        ('"target_lang": "de"', '"target_lang": "fr"', "was translated from en to fr"),
    ],
)
def test_a_ledger_that_cannot_be_trusted_stops_the_job(project, old, new, message):
    project.fill(SOURCE)
    ledger = ledger_path(project.output)
    ledger.write_text(ledger.read_text().replace(old, new))
    with pytest.raises(RareError, match=message):
        project.fill()


def test_check_names_the_translations_lines_and_knows_plurals(tmp_path):
    project = KeyedProject(tmp_path / "en.json", tmp_path / "pl.json", "pl")
    source = {
        "n_one": "{{count}} file",
        "n_other": "{{count}} files",
        "hi": "Hi {{name}}",
        "x": "y",
    }
    project.source.write_text(json.dumps(source))
    translation = {"hi": "Cześć {{imie}}", "n_one": "Jeden plik", "n_many": "{{count}} plików"}
    project.output.write_text(json.dumps(translation, indent=1))
    faults = project.faults()
    assert {(line, certain) for line, certain, _ in faults} == {(2, True), (3, False)}
    assert faults[-1][2].endswith("lacks forms that the language has: n_few")


def test_check_refuses_a_file_that_translates_another_source(project):
    project.source.write_text(SOURCE)
    project.output.write_text('{"other": "Wort"}')
    with pytest.raises(RareError, match="has no key of"):
        project.faults()


@pytest.mark.parametrize(
    ("source", "translation", "lang"),
    [
        ("locales/en.json", "locales/de.json", "de"),
        ("locales/en/common.json", "locales/pt-BR/common.json", "pt"),
        ("de/en-US/app.json", "de/de-DE/app.json", "de"),
        ("l10n/app_en.arb", "l10n/app_pt_BR.arb", "pt-BR"),
        ("package.nls.json", "package.nls.zh-cn.json", "zh-CN"),
        ("res/values/strings.xml", "res/values-pt-rBR/strings.xml", "pt-BR"),
        ("res/values/strings.xml", "res/values-b+sr+Latn/strings.xml", "sr@latin"),
    ],
)
def test_a_source_is_found_by_its_translations_path(tmp_path, source, translation, lang):
    for name in (source, translation):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert find_source(tmp_path / translation, Locales("en", lang)).samefile(tmp_path / source)


def test_a_language_is_spelt_in_a_path_as_the_formats_programs_expect():
    languages = ["de", "pt-BR", "zh-Hant", "es-419"]
    android = [FORMATS["android"].spell_in_path(lang) for lang in languages]
    assert android == ["de", "pt-rBR", "b+zh+Hant", "b+es+419"]
    assert FORMATS["arb"].spell_in_path("pt-BR") == "pt_BR"
