"""Glossaries as people save them."""

import pytest

from fairseq_rare import RareError
from fairseq_rare._formats.glossaries import read_glossary


def marked(glossary, text, **options):
    for term in reversed(glossary.find(text, **options)):
        text = f"{text[: term.start]}[{term.target}]{text[term.end :]}"
    return text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.tsv", "rote Bete\tbeet, red\nGmbH\n"),
        ("g.csv", '\ufeffrote Bete,"beet, red"\r\n,\r\nGmbH,\r\n'),
        ("g.csv", "de;en\nrote\xa0Bete ;beet, red\nGmbH;GmbH"),
        (
            "g.csv",
            'sep=;\nMy terms;;\n;;\nNote;Target;Source\n"a\nb";beet, red;rote Bete\n;;GmbH\n',
        ),
        ("g.txt", 'rote Bete\t"beet, red"\nrote Bete\tbeet, red\nGmbH\t\n'),
    ],
)
def test_a_glossary_reads_the_same_from_any_spreadsheet(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    glossary = read_glossary(tmp_path / name, "de", "en")
    assert len(glossary) == 2
    assert marked(glossary, "die rote Bete GmbH") == "die [beet, red] [GmbH]"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "Bank,bank\nHaus,house\nBank,bench\n",
            "lines 1 and 3: 'Bank' is translated as 'bank' and as 'bench'",
        ),
        ("Haus,house\nBete,beet, red\n", "line 2: has more than two cells"),
        ("source,target\n", "has no entries"),
        ("Haus,house\n,bench\n", "line 2: has no source term"),
        ('Haus,house\n"Bank,bench\nTor,gate\n', "line 2: .*quote"),
        ("a " * 101 + ",b\n", "line 1: a term must have 1 to 100"),
    ],
)
def test_an_ambiguous_glossary_is_refused(tmp_path, content, message):
    (tmp_path / "g.csv").write_text(content)
    with pytest.raises(RareError, match=message):
        read_glossary(tmp_path / "g.csv", "de", "en")
