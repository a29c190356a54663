"""Reading a glossary, finding its terms, and getting them into the output."""

import json

import pytest
from commands import interactive, rare, toy, xx
from handmade import style

from fairseq_rare import RareError
from fairseq_rare._formats.glossaries import read_glossary
from fairseq_rare._text.glossary import Entry, Glossary, Term

GERMAN, ENGLISH = style("de"), style("en")


def marked(glossary, sentence):
    units = (unit for _, unit in glossary.cut(sentence.split()))
    return " ".join(f"[{' '.join(u.target)}]" if isinstance(u, Term) else u for u in units)


def glossary_of(terms, source=GERMAN, target=ENGLISH):
    return Glossary(
        [Entry(a, b, n) for n, (a, b) in enumerate(terms.items(), 1)], "f", source, target
    )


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
    glossary = read_glossary(tmp_path / name, GERMAN, ENGLISH)
    assert len(glossary) == 2
    assert marked(glossary, "die rote Bete GmbH") == "die [beet , red] [GmbH]"


def test_a_term_may_have_its_accents_stored_apart():
    glossary = glossary_of({"Ba\u0308ckerei": "pa\u0302tisserie"})
    assert marked(glossary, "die B\xe4ckerei") == "die [p\xe2tisserie]"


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
        read_glossary(tmp_path / "g.csv", GERMAN, ENGLISH)


def test_the_longest_match_wins_and_words_are_not_cut():
    glossary = glossary_of({"a b": "first", "b c d": "second", "tor": "gate"})
    assert marked(glossary, "a b c d a b motor") == "a [second] [first] motor"


def test_an_entry_with_capitals_matches_only_them():
    glossary = glossary_of({"Apple": None, "haus": "house"})
    assert marked(glossary, "apple Apple Haus") == "apple [Apple] [house]"


def test_entries_are_cased_and_escaped_as_the_models_text_is():
    moses = [style(lang, lowercased=True, escaped=True) for lang in ("fr", "en")]
    glossary = glossary_of({"L’Arc-en-ciel": "Iris's Bow-tie"}, *moses)
    assert marked(glossary, "l&apos; arc @-@ en @-@ ciel") == "[iris &apos;s bow @-@ tie]"


@pytest.mark.parametrize("sentence", ["新 数据透视表 里", "新 数据 透视 表 里", "新数 据透 视表里"])
def test_a_chinese_term_matches_wherever_the_segmenter_cut(sentence):
    glossary = glossary_of({"数据透视表": "pivot table"}, style("zh", "CJK"))
    assert marked(glossary, sentence) == "新 [pivot table] 里"


@pytest.fixture
def terms(tmp_path):
    entries = {
        xx("dog"): "Irish setter",  # a common word, against the lexicon
        xx("cat red"): "ocelot",
        xx("oyster"): "",
    }
    (tmp_path / "terms.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in entries.items()))
    return tmp_path / "terms.tsv"


@pytest.mark.parametrize("method", ["unk", "posunk", "bi-sim", "zero"])
def test_terms_reach_the_output_under_any_method(data, model, terms, method):
    lines = [xx("dog un cat red sees ."), xx("oyster cat finds .")]
    result = interactive(data, model(method), lines, "--restore-rare", "--rare-glossary", terms)
    assert result.lines("H") == [
        "the Irish setter sees an ocelot .",
        f"the {xx('oyster')} finds the cat .",
    ]


def test_a_term_with_no_place_is_inserted_and_reported(data, model, terms, tmp_path):
    records = tmp_path / "records.jsonl"
    flags = ["--restore-rare", "--rare-glossary", terms, "--rare-records", records]
    result = interactive(data, model("zero"), [xx("dog cat red oyster")], *flags, "--max-len-b", 2)
    assert all(result.lines("H")[0].count(t) == 1 for t in ("Irish setter", "ocelot", xx("oyster")))
    statuses = [entry["restoration"] for entry in json.loads(records.read_text())["rare"]]
    inserted = sum(status.startswith("inserted") for status in statuses)
    assert inserted == (result.out + result.err).count("gave no place for the term") > 0


def test_the_pipes_work_around_a_translator_that_shows_no_attention(data, terms, tmp_path):
    records = ["--rare-records", tmp_path / "records.jsonl"]
    source = xx("dog badger sees 8128 ko .") + "\n\n"
    replaced = rare("replace", data, *records, "--rare-glossary", terms, stdin=source).out
    words = dict(line.split("\t") for line in toy("words.tsv"))
    subject, thing, verb, number = (words.get(word, word) for word in replaced.split()[:4])
    translation = f"a {subject} {verb} the {thing} {number} times .\n\n"
    restored = rare("restore", data, *records, stdin=translation).out
    assert restored == "an Irish setter sees the badger 8128 times .\n\n"
    refusal = rare("restore", data, *records, stdin="one line\n", check=False).refusal
    assert "has 2 lines but standard input has 1" in refusal


@pytest.mark.parametrize(
    ("lines", "swapped"),
    [
        (["oyster,{oyster}", "Irish setter,{dog}"], True),
        (["{oyster},oyster", "{dog},Irish setter"], False),
        (["en,xx", "oyster,{oyster}"], False),
        (["oyster,", "Anna,Anna"], False),
    ],
)
def test_swapped_columns_get_a_warning(data, tmp_path, lines, swapped):
    text = "\n".join(lines).format(oyster=xx("oyster"), dog=xx("dog"))
    (tmp_path / "terms.csv").write_text(text)
    result = rare("replace", data, "--rare-glossary", tmp_path / "terms.csv")
    assert ("the columns look swapped; put xx first" in result.err) == swapped
