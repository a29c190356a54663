"""`evaluate` counts a glossary's terms in translations that have no prepared folder."""

import json
import re

import pytest
from commands import rare


@pytest.fixture
def files(tmp_path, monkeypatch):
    texts = {
        "terms.csv": "source,target,forbidden\nfolder,Ablage,Mappe\ntype,Art,\n",
        "source.txt": "Open the folders.\nA unique type.\nA folder in a folder.\n",
        "good.txt": "Öffne die Ablagen.\nEine einzigartige Art.\nEine Ablage in einer Ablage.\n",
        "bad.txt": "Öffne die Mappen.\nEin einzigartiger Typ.\nEine Ablage im Ordner.\n",
        "short.txt": "Öffne die Ablagen.\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


def evaluate(files, *arguments, **options):
    flags = ["--glossary", files / "terms.csv", "--source", files / "source.txt"]
    return rare("evaluate", *flags, *arguments, **options)


def test_evaluate_counts_terms_and_lists_the_misses_with_no_folder(files):
    out = evaluate(files, "-s", "en", "-t", "de", files / "good.txt", files / "bad.txt").out
    assert "4/4 = 100.0%" in out and "1/4 = 25.0%" in out
    assert re.findall(r"bad.txt, (line.*)", out) == [
        "line 1: folders → Ablage, not Mappen",
        "line 2: type → Art",
        "line 3: folder → Ablage",
    ]


def test_evaluate_scores_against_references_if_there_are_any(files):
    flags = ["-s", "en", "-t", "de", "--json", "--reference", files / "good.txt"]
    (use,) = json.loads(evaluate(files, *flags, files / "good.txt").out)
    assert (use["used"], use["of"], round(use["bleu"]), round(use["chrf"])) == (4, 4, 100, 100)


def test_evaluate_says_what_it_lacks(files):
    assert "needs -s and -t" in evaluate(files, files / "good.txt", check=False).refusal
    result = evaluate(files, "-s", "en", "-t", "de", files / "short.txt", check=False)
    assert "has 3 lines" in result.refusal
