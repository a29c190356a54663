"""`fairseq-rare check`: its output and its exit status."""

import json
import subprocess
import sys

import pytest
from light_commands import ROOT, run_rare

PO = r"""msgid ""
msgstr "Language: de\n"

#, python-format
msgid "Hello %(name)s"
msgstr "Hallo {}"

msgid "Not yet translated"
msgstr ""
"""
XLIFF = """<xliff version="2.0" srcLang="en" trgLang="de"><file id="f"><unit id="1"><segment>
<source>Open the <pc id="1">folder</pc>.</source>
<target>Öffne den Ordner.</target>
</segment></unit></file></xliff>"""
LANGS = ["-s", "en", "-t", "de"]


def write(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def test_a_sound_catalogue_passes_and_no_model_library_is_imported(tmp_path):
    good = write(tmp_path / "de.po", PO.format("%(name)s"))
    done = run_rare("check", good)
    assert (done.stdout, done.stderr) == ("", "1 checked, 0 wrong, 0 unclear\n")
    program = (
        "import sys; from fairseq_rare._cli.main import main; main(sys.argv[1:]); "
        "assert not {'torch', 'fairseq', 'transformers', 'ctranslate2'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, "check", good], check=True, cwd=ROOT)


def test_each_fault_is_printed_with_its_file_and_line(tmp_path):
    po, xliff = write(tmp_path / "de.po", PO.format("%(nom)s")), write(tmp_path / "de.xlf", XLIFF)
    lines = run_rare("check", po, xliff, status=1).stdout.splitlines()
    assert {line.partition(" ")[0] for line in lines} == {f"{po}:6:", f"{xliff}:3:"}
    assert all(": wrong: " in line for line in lines)


def test_lines_are_checked_against_a_glossary_and_the_users_patterns(tmp_path):
    source = write(tmp_path / "en", "Wait 5 days.\nOpen the folder.\nGreet «user» now.\nYes.\n")
    target = write(tmp_path / "de", "Warte 50 Tage.\nÖffne den Ordner.\nGrüße «Nutzer».\nJa.\n")
    flags = ["--glossary", write(tmp_path / "g.csv", "en,de\nfolder,Ablage\n")]
    flags += ["--placeholder", "«[a-z]+»", "--json"]
    done = run_rare("check", "--source", source, target, *LANGS, *flags, status=1)
    found = {(fault["line"], fault["kind"]) for fault in json.loads(done.stdout)}
    assert found >= {(1, "number"), (2, "term"), (3, "placeholder")}
    assert 4 not in dict(found)


def test_a_glossary_that_matches_nothing_is_pointed_out(tmp_path):
    po = write(tmp_path / "de.po", PO.format("%(name)s"))
    glossary = write(tmp_path / "g.csv", "en,de\nfolder,Ablage\n")
    assert "nothing in" in run_rare("check", po, "--glossary", glossary).stderr


def test_what_is_unclear_is_printed_but_passes(tmp_path):
    text = 'msgid "See the {thing}"\nmsgstr "Voir \'{thing}\'"\n'
    assert ":2: unclear: " in run_rare("check", write(tmp_path / "fr.po", text), "-t", "fr").stdout


def test_fuzzy_entries_are_checked_unless_they_are_skipped(tmp_path):
    po = write(tmp_path / "de.po", PO.format("du").replace("#, ", "#, fuzzy, "))
    run_rare("check", po, status=1)
    run_rare("check", po, "--skip-fuzzy")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.po", "cannot be read"),
        ("de.po -t fr", "is for de, not fr"),
        ("bare.po", "give it with -t"),
        ("one.txt", "--source"),
        ("--source one.txt two.txt -s en -t de", "line 2 has no partner"),
        ("de.po --glossary missing.csv", "cannot be read"),
    ],
)
def test_the_status_is_two_whenever_the_check_cannot_run(tmp_path, arguments, message):
    write(tmp_path / "de.po", PO.format("%(name)s"))
    write(tmp_path / "bare.po", 'msgid "Yes"\nmsgstr "Ja"\n')
    write(tmp_path / "one.txt", "a\n")
    write(tmp_path / "two.txt", "a\nb\n")
    words = [tmp_path / word if "." in word else word for word in arguments.split()]
    done = run_rare("check", *words, status=2)
    assert message in done.stderr and not done.stdout


def test_a_broken_file_does_not_hide_the_faults_of_the_next(tmp_path):
    broken, bad = write(tmp_path / "a.po", "msgid"), write(tmp_path / "b.po", PO.format("du"))
    done = run_rare("check", broken, bad, status=2)
    assert "a.po, line 1" in done.stderr and done.stdout.startswith(f"{bad}:6: wrong")
