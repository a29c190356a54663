"""Reading a glossary, finding its terms, and getting them into the output."""

import pytest
from commands import interactive, rare, toy, xx

from fairseq_rare._terms.glossary import Entry, Glossary


def marked(glossary, text, **options):
    for term in reversed(glossary.find(text, **options)):
        text = f"{text[: term.start]}[{term.target}]{text[term.end :]}"
    return text


def glossary_of(terms, lang="de"):
    entries = [Entry(a, (b,) if b else (), n) for n, (a, b) in enumerate(terms.items(), 1)]
    return Glossary(entries, "f", lang)


def test_a_term_may_have_its_accents_stored_apart():
    glossary = glossary_of({"Ba\u0308ckerei": "pa\u0302tisserie"})
    assert marked(glossary, "die B\xe4ckerei") == "die [pa\u0302tisserie]"


def test_the_longest_match_wins_and_words_are_not_cut():
    glossary = glossary_of({"a b": "first", "b c d": "second", "tor": "gate"})
    assert marked(glossary, "a b c d a b motor") == "a [second] [first] motor"


def test_an_entry_with_capitals_matches_only_them():
    glossary = glossary_of({"Apple": None, "haus": "house"})
    assert marked(glossary, "apple Apple Haus") == "apple [Apple] [house]"


def test_a_term_is_found_in_text_that_moses_has_escaped_and_lower_cased():
    glossary = glossary_of({"L’Arc-en-ciel": "rainbow"}, "fr")
    assert marked(glossary, "l&apos; arc @-@ en @-@ ciel", any_case=True) == "[rainbow]"


@pytest.mark.parametrize("sentence", ["新 数据透视表 里", "新 数据 透视 表 里", "新数 据透 视表里"])
def test_a_chinese_term_matches_wherever_the_segmenter_cut(sentence):
    glossary = glossary_of({"数据透视表": "pivot table"}, "zh")
    assert marked(glossary, sentence).replace(" ", "") == "新[pivottable]里"


@pytest.mark.parametrize(
    ("lang", "entry", "text"),
    [
        ("en", "spreadsheet", "Spreadsheets"),
        ("en", "query", "queries"),
        ("en", "share", "shared"),
        ("en", "log in", "logging in"),
        ("en", "state of emergency", "states of emergency"),
        ("de", "Ordner", "Ordnern"),
        ("de", "offener Posten", "offenen Posten"),
        ("fr", "compte bancaire", "comptes bancaires"),
        ("es", "cuenta bancaria", "cuentas bancarias"),
        ("hi", "फ़ाइल", "फ़ाइलें"),
        ("ro", "ședință", "şedinţa"),
    ],
)
def test_an_entry_matches_its_inflections(lang, entry, text):
    assert marked(glossary_of({entry: "term"}, lang), f"( {text} )") == "( [term] )"


@pytest.mark.parametrize(
    ("entry", "target", "text"),
    [
        ("Window", "Fenster", "Windows"),
        ("API", "Schnittstelle", "APIs"),
        ("aid", "Hilfe", "AIDS"),
        ("new", "neu", "news"),
        ("settings", "Einstellungen", "setting"),
        ("end user", "Endbenutzer", "ended users"),
        ("pipeline", None, "pipelines"),
        ("config.yaml", "Konfiguration", "configs.yaml"),
    ],
)
def test_names_copies_and_other_words_are_not_taken_for_inflections(entry, target, text):
    assert not glossary_of({entry: target}, "en").find(text)


def test_an_entry_for_the_very_form_wins_over_its_lemma():
    glossary = glossary_of({"good": "gut", "goods": "Waren"}, "en")
    assert marked(glossary, "good goods") == "[gut] [Waren]"


def test_a_chinese_term_does_not_match_inside_another_word():
    glossary = glossary_of({"水": "water", "和服": "kimono", "数据": "data"}, "zh")
    assert not glossary.find("提高产品和服务的水平，更新数据库")
    assert marked(glossary, "她穿着和服看数据，要一些水") == "她穿着[kimono]看[data]，要一些[water]"


@pytest.mark.parametrize(
    ("lang", "entry", "text", "expected"),
    [
        ("ja", "京都", "東京都に住む", []),
        ("ja", "京都", "私は京都に住む", ["sure"]),
        ("ja", "ファイル", "プロファイルとファイル名", ["sure"]),
        ("ko", "폴더", "폴더 열기", ["sure"]),
        ("ko", "폴더", "폴더를 여세요", ["unsure"]),
        ("ko", "API", "API를 호출", ["sure"]),
        ("ko", "사과", "감사과정", []),
        ("th", "ตา", "ผ้าตากลม", ["unsure"]),
        ("th", "กม", "เล่นเกม", []),
        ("th", "โฟลเดอร์", "เปิดโฟลเดอร์ใหม่", ["sure"]),
    ],
)
def test_a_match_is_sure_only_where_the_edges_of_its_word_show(lang, entry, text, expected):
    terms = glossary_of({entry: "term"}, lang).find(text)
    assert ["sure" if term.strict else "unsure" for term in terms] == expected
    assert all(term.text == entry for term in terms)


def test_a_glossary_whose_translations_are_in_the_source_looks_swapped():
    glossary = glossary_of({"Ablage": "folder", "Mappe": "folder"}, "en")
    assert glossary.looks_swapped(["Hello.", "Open the folders."])
    assert not glossary.looks_swapped(["Open the file."])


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


def test_replace_reads_every_glossary_that_it_is_given(data, tmp_path):
    flags = ["--rare-records", tmp_path / "records.jsonl"]
    for word, translation in (("dog", "setter"), ("cat", "ocelot")):
        (tmp_path / f"{word}.csv").write_text(f"{xx(word)},{translation}\n")
        flags += ["--rare-glossary", tmp_path / f"{word}.csv"]
    rare("replace", data, *flags, stdin=xx("dog cat sees .") + "\n")
    record = (tmp_path / "records.jsonl").read_text()
    assert "setter" in record and "ocelot" in record
