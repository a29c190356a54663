"""JSON and Android files through the commands, and the formats that have to be converted."""

import json

import pytest

from tests.support.projects import Project

GERMAN = "tee -a .seen-{lang} | sed 's/Save/Sichern/; s/Open/Öffnen/; s/files/Dateien/'"


@pytest.fixture
def project(tmp_path, monkeypatch, capfd):
    return Project(tmp_path, monkeypatch, capfd)


def test_a_json_file_is_filled_corrected_updated_and_checked(project):
    command = "-s en -t de locales/en/app.json -o locales/{lang}/app.json"
    project.write("locales/en/app.json", '{"a": "Save {{n}} files", "b": "Open"}')
    project.translate(command, engine=GERMAN)
    project.take_seen("de")
    before = project.snapshot()
    project.translate(command, engine=GERMAN)
    assert project.snapshot() == before

    project.edit("locales/de/app.json", "Sichern {{n}} Dateien", "{{n}} Dateien speichern")
    project.edit("locales/en/app.json", '"Open"', '"Open files", "c": "Save {{all}} files"')
    project.run("check locales/de/app.json", status=1)
    assert project.out.startswith("locales/de/app.json:1: wrong: the source has changed")
    project.translate(command, engine=GERMAN)
    assert list(json.loads(project.read("locales/de/app.json")).values()) == [
        "{{n}} Dateien speichern",
        "Öffnen Dateien",
        "{{all}} Dateien speichern",
    ]
    assert project.take_seen("de") == ["Open files"]
    project.run("check locales/de/app.json")


def test_androids_strings_learn_from_a_json_file_and_go_into_the_right_folder(project):
    project.write("web/en.json", '{"a": "Save"}')
    project.write("web/de-AT.json", '{"a": "Abspeichern"}')
    project.write("res/values/strings.xml", '<resources><string name="s">Save</string></resources>')
    files = "res/values/strings.xml -o res/values-{lang}/strings.xml --memory web/{lang}.json"
    project.translate(f"-s en -t de-AT {files}")
    assert ">Abspeichern<" in project.read("res/values-de-rAT/strings.xml")
    project.run("check --source res/values/strings.xml res/values-de-rAT/strings.xml -s en -t de")
    assert "1 checked, 0 wrong" in project.err


@pytest.mark.parametrize(
    ("name", "converter"),
    [
        ("Localizable.strings", "prop2po"),
        ("messages.properties", "prop2po"),
        ("en.yml", "yaml2po"),
        ("app.ts", "lconvert"),
        ("letter.docx", "odf2xliff"),
    ],
)
def test_a_format_that_is_not_read_is_refused_with_its_converter(project, name, converter):
    project.write(name, "a = b\n")
    project.write("in.txt", "Save\n")
    assert converter in project.translate(f"-s en -t de {name}", status=2)
    assert converter in project.run(f"check {name}", status=2)
    assert converter in project.translate(f"-s en -t de in.txt --memory {name}", status=1)
