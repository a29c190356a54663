"""A short run does not load what it has no use for. `benchmarks/speed/scaling.py` times it."""

import subprocess
import sys

import pytest
from light_commands import ROOT

PROGRAM = """
import sys
from fairseq_rare._cli.main import main
main(sys.argv[1:])
print(*sys.modules)
print(*sys.modules["babel.localedata"]._cache)
"""
SLOW_TO_IMPORT = {
    "torch",
    "numpy",
    "jinja2",
    "tqdm",
    "rapidfuzz",
    "simplemma",
    "unicode_rbnf",
    "fairseq_rare._rare",
    "fairseq_rare._pipeline.chat",
    "fairseq_rare._documents.po",
    "fairseq_rare._documents.markdown",
    "fairseq_rare._terms.files.spreadsheets",
}


@pytest.mark.parametrize("command", ["translate", "check"])
def test_a_second_run_on_one_line_loads_no_slow_library_and_no_other_language(tmp_path, command):
    source, translation, terms = tmp_path / "en", tmp_path / "de", tmp_path / "terms.csv"
    source.write_text("Copy 3 files to the server.\n")
    translation.write_text("Kopieren Sie 3 Dateien auf den Server.\n")
    terms.write_text("folder,Ablage\nserver,server\n")
    arguments = [command, "-s", "en", "-t", "de", "--glossary", terms]
    if command == "translate":
        arguments += ["--command", "cat", source]
    else:
        arguments += ["--source", source, translation]

    for _ in range(2):  # The first run fills the cache.
        done = subprocess.run(
            [sys.executable, "-c", PROGRAM, *arguments],
            capture_output=True,
            text=True,
            check=True,
            cwd=ROOT,
        )
    *_, modules, locales = done.stdout.splitlines()
    assert not SLOW_TO_IMPORT & set(modules.split())
    assert set(locales.split()) <= {"root", "en", "de"}
