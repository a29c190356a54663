"""A project over time: corrections of pages, merges in git, and an engine that fails."""

import json
import subprocess
from pathlib import Path

import pytest
from projects import Project

ARGUMENTS = "a.md -s en -t de -o de.md"
TABLE = "| 1 | 2 |\n|---|---|\n"


@pytest.fixture
def project(tmp_path, monkeypatch, capfd):
    return Project(tmp_path, monkeypatch, capfd)


@pytest.mark.parametrize(
    ("source", "corrected", "changed", "expected", "displaced"),
    [
        (
            "- red\n- green\n- blue\n",
            "- rot\n- grün\n- blau\n",
            "- red\n- pink\n- blue\n",
            "- rot\n- PINK\n- blau\n",
            "- grün\n",
        ),
        (
            TABLE + "| red | stop |\n| green | go |\n",
            TABLE + "| rot | Halt |\n| grün | Los |\n",
            TABLE + "| red | stop |\n| amber | wait |\n| green | go |\n",
            TABLE + "| rot | Halt |\n| AMBER | WAIT |\n| grün | Los |\n",
            "",
        ),
        (
            TABLE + "| red | stop |\n",
            TABLE + "| rot | STOP |\n",
            TABLE + "| amber | wait |\n| red   | halt |\n",
            TABLE + "| AMBER | WAIT |\n| rot   | HALT |\n",
            "",
        ),
        (
            "1. red\n2. blue\n",
            "1. rot\n2. blau\n",
            "1. pink\n2. blue\n3. red\n",
            "1. PINK\n2. blau\n3. rot\n",
            "",
        ),
        (
            "red and\nblue\n\ngreen\n",
            "rot und\nblau\n\ngrün\n\nNotiz\n",
            "red and\npink\n\ngreen\n\ngrey\n",
            "RED AND\nPINK\n\ngrün\n\nNotiz\n\nGREY\n",
            "rot und\nblau\n",
        ),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_correction_stays_while_its_own_source_does(
    project, source, corrected, changed, expected, displaced, line_end
):
    project.write("a.md", source)
    project.translate(ARGUMENTS)
    project.write("de.md", corrected.replace("\n", line_end))
    project.write("a.md", changed)
    assert (".replaced" in project.translate(ARGUMENTS)) == bool(displaced)
    assert project.read("de.md").replace(line_end, "\n").split() == expected.split()
    assert project.read("de.md").count(line_end * 2) == expected.count("\n\n")
    if displaced:
        assert project.read("de.md.replaced") == displaced


def test_a_corrected_cell_of_html_stays_when_its_neighbour_changes(project):
    project.write("a.html", "<table><tr><td>red</td><td>stop</td></tr></table>\n")
    project.translate("a.html -s en -t de -o de.html")
    project.edit("de.html", "RED", "rot")
    project.edit("a.html", "stop", "halt")
    project.translate("a.html -s en -t de -o de.html")
    assert project.read("de.html") == "<table><tr><td>rot</td><td>HALT</td></tr></table>\n"


def test_git_merges_the_ledgers_of_two_changes_of_neighbouring_paragraphs(project):
    for name, text in (("base", "red\n\nblue\n"), ("x", "pink\n\nblue\n"), ("y", "red\n\ngrey\n")):
        project.write("a.md", text)
        project.translate(ARGUMENTS)
        project.write(name, project.read(".de.md.fairseq-rare"))
    subprocess.run(["git", "merge-file", "x", "base", "y"], check=True)
    project.write("a.md", "pink\n\ngrey\n")
    project.translate(ARGUMENTS)
    assert project.read("x") == project.read(".de.md.fairseq-rare")


@pytest.mark.parametrize("layout", ["{}{}", "<<<<<<< HEAD\n{}=======\n{}>>>>>>> x\n"])
def test_a_pages_ledger_with_both_sides_of_a_merge_is_read(project, layout):
    sides = []
    for text in ("red\n\npink\n", "red\n\ngrey\n"):
        project.write("a.md", text)
        project.translate(ARGUMENTS)
        sides.append(project.read(".de.md.fairseq-rare"))
    project.write(".de.md.fairseq-rare", layout.format(*sides))
    project.write("a.md", "red\n\npink\n\ngrey\n\nblue\n")
    if "<<<" in layout:
        project.write("de.md", layout.format("PINK\n", "GREY\n"))
        assert "resolve it as in the source" in project.translate(ARGUMENTS, status=1)
    project.write("de.md", "rot\n\nPINK\n\nGREY\n")
    project.translate(ARGUMENTS)
    assert project.read("de.md") == "rot\n\nPINK\n\nGREY\n\nBLUE\n"


@pytest.mark.parametrize("output", ["de.json", "{lang}.json"])
def test_what_a_failed_run_wrote_is_in_its_records_and_in_those_of_the_next(project, output):
    words = ["red", "green", "blue", "pink", "grey"]
    project.write("en.json", json.dumps({f"key{n}": word for n, word in enumerate(words)}))
    arguments = f"en.json -s en -t de -o {output} --records r.jsonl --report r.html"
    engine = "if test -e dead; then sed '/pink/Q1'; else cat; fi | tr a-z A-Z"

    def recorded():
        return sorted(json.loads(line)["input"] for line in project.read("r.jsonl").splitlines())

    project.write("dead", "")
    log = project.translate(arguments, 1, engine)
    assert "3 filled" in log and "0 filled" not in log
    assert recorded() == sorted(words[:3]) and "GREEN" in project.read("r.html")
    Path("dead").unlink()
    assert "2 filled, 3 kept" in project.translate(arguments, 0, engine)
    assert recorded() == sorted(words) and "GREEN" in project.read("r.html")


@pytest.mark.parametrize(
    ("suffix", "source", "broken"),
    [
        ("arb", "Open it now", "Jetzt {öffnen"),
        ("arb", "Open it now", "Jetzt} öffnen"),
        ("arb", "Open it now", "{Jetzt öffnen}"),
        ("json", "{g, select, other {Open it now}}", "Jetzt {öffnen"),
    ],
)
def test_a_stray_brace_in_an_icu_message_is_not_written_and_fails_the_check(
    project, suffix, source, broken
):
    project.write(f"en.{suffix}", json.dumps({"a": source}))
    engine = f"sed 's/Open it now/{broken}/'"
    log = project.translate(f"en.{suffix} -s en -t de -o de.{suffix}", 0, engine)
    assert "1 of 1 segments to review" in log
    assert json.loads(project.read(f"de.{suffix}")) == {"a": source}
    project.edit(f"de.{suffix}", "Open it now", broken)
    project.run(f"check de.{suffix}", status=1)
    assert "a brace in the translation" in project.out
