"""Glossaries as people save them."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from termbases import archive, tbx, xlsx

from fairseq_rare import RareError
from fairseq_rare._terms.files import read_glossary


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


OTTER = {"水獭": ["otter"]}
FOLDER = {"folder": ["Ordner"]}


@pytest.mark.parametrize(
    "content",
    [
        '"水獭","otter","ZH","EN"\n',
        '"水獭","otter","ZH","EN-US"\n"水獭","Otter","ZH","DE"\n"otter","獭","EN","ZH"\n',
        "otter,水獭,EN,ZH\n",
        *(
            f"{header}\n水獭,otter\n"
            for header in (
                *("Chinese,English", "中文,英文", "汉语,英语", "zh-CN,en-US", "zho_Hans,eng_Latn"),
                *("CN,EN", "原文,译文", "中文术语,英文术语", "Chinese (Simplified),English (UK)"),
                *("Term [zh],Term [en]", "Source language,Target language", "Term,English"),
                *("Glossary,version 2\nzh,en", "source,target\nChinese,English", "zh,en\nzh,en"),
                *("Chinese,English\nTerm,Translation", "Source language:,Chinese\n\nzh,en"),
            )
        ),
        "source,zh,en\nWikipedia,水獭,otter\n",
        "Term,Translation,Source\n水獭,otter,Wikipedia\n",
        "English,Chinese,Comment\notter,水獭,an animal\n",
        "Category,Comment,zh,en\nanimals,wet,水獭,otter\n",
        "No.,zh-TW,zh-CN,en\n1,水獺,水獭,otter\n",
        "en,fr,zh,pos,description\notter,loutre,水獭,noun,\n,castor,河狸,noun,\nelk,élan,,noun,\n",
        "id,sourceLang,targetLang,sourceString,targetString\n1,zh,en_XX,水獭,otter\n2,zh,fr,水獭,x\n",
        "Chinese_descr,Chinese_word,English (definition),English_word\n动物,水獭,an animal,otter\n",
        "```csv\nzh,en\n水獭,otter\n```\n",
        "zh,en\r水獭,otter\r",
        "Chinesischer Begriff;Englische Übersetzung\n水獭;otter\n",
        tbx({"zh": ["水獭"], "en": ["otter"]}).encode("utf-16"),
        "# animals\n水獭\totter\n",
    ],
)
def test_a_header_or_a_layout_is_read_as_its_maker_meant(read_terms, content):
    assert read_terms(content, "zh en") == OTTER


@pytest.mark.parametrize(
    "first",
    ["German,Deutsch", "English,Englisch", "source,Quelle", "target,Ziel", "no,nein", "IT,IT"],
)
def test_a_first_entry_is_not_taken_for_a_header(read_terms, first):
    term, translation = first.split(",")
    assert read_terms(f"{first}\nfolder,Ordner\n") == {term: [translation], **FOLDER}
    assert read_terms(f"{first},EN,DE\nfolder,Ordner,EN,DE\n") == {term: [translation], **FOLDER}


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("en,de,fr", "artificial intelligence,KI,IA", {"artificial intelligence": ["KI"]}),
        ("en,de,fr", "IT,IT,TI", {"IT": ["IT"]}),
        ("en,de,fr", "no,nein,non", {"no": ["nein"]}),
        ("en,de,fr", "ID,ID,ID", {"ID": ["ID"]}),
        ("en,de,fr", "German,Deutsch,allemand", {"German": ["Deutsch"]}),
        ("en,de,fr,es", "computing,IT,TI,IT", {"computing": ["IT"]}),
        ("en,de,fr,es", "folder,Ordner", FOLDER),
        ("fr,es,en,de", "IA,intelecto,IT,KI", {"IT": ["KI"]}),
        ("id,en,de", "1,IT,IT", {"IT": ["IT"]}),
        ("en,de,note", "IT,IT,a department", {"IT": ["IT"]}),
        ("note,domain,en,de", "short,office,ID,ID", {"ID": ["ID"]}),
    ],
)
def test_terms_that_look_like_languages_are_read_under_a_header(read_terms, header, row, expected):
    assert read_terms(f"{header}\n{row}\n") == expected


def test_a_first_entry_with_its_languages_may_be_followed_by_those_of_other_pairs(read_terms):
    assert read_terms("folder,Ordner,EN,DE\nfolder,dossier,EN,FR\n") == FOLDER


@pytest.mark.parametrize(
    ("content", "entries"),
    [
        ('table,"pivot table; data pilot"\n', {"table": ["pivot table; data pilot"]}),
        ("table,pivot table; data pilot\n", {"table": ["pivot table; data pilot"]}),
        ("beet, red;rote Bete\n", {"beet, red": ["rote Bete"]}),
        ('"Save As" dialog\tDialog\n', {'"Save As" dialog': ["Dialog"]}),
        ('"""Save As"" dialog"\tDialog\n', {'"Save As" dialog': ["Dialog"]}),
        ('inch\t"\nfolder\tOrdner\nditto\t"\n', {"inch": ['"'], **FOLDER, "ditto": ['"']}),
        ('en\tde\tnote\nfolder\tOrdner\t"two\nlines"\n', FOLDER),
        ("Acme, Inc.\nFoo, Ltd.\nfolder\tOrdner\n", {"Acme, Inc.": [], "Foo, Ltd.": [], **FOLDER}),
        ('"Acme, Inc."\nLibreOffice\n', {"Acme, Inc.": [], "LibreOffice": []}),
        ("https://a.example/?a=b\n", {"https://a.example/?a=b": []}),
        ("English\nLibreOffice\n", {"LibreOffice": []}),
        ("folder, Ordner\nfile, Datei\n", {**FOLDER, "file": ["Datei"]}),
        ("en, de, forbidden, note\nfolder, Ordner, , a place\n", FOLDER),
        ("en,de,\nterm,Begriff,a note\n", {"term": ["Begriff"]}),
        (
            "en,de,forbidden\nGmbH,,-\nfolder,Ordner,Mappe\n",
            {"GmbH": [], "folder": ["Ordner", "!Mappe"]},
        ),
        ("source,target\nit,es\n", {"it": ["es"]}),
        ("folder,Ordner\nit,es\n", {**FOLDER, "it": ["es"]}),
    ],
)
def test_a_cell_is_one_term_whatever_marks_it_holds(read_terms, content, entries):
    assert read_terms(content) == entries


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("source,target\n北京,Beijing, China\n", "line 2: has more cells than the header"),
        ("source,target,note\n北京,Beijing, China\n", "line 2: 'China' may be the rest of"),
        ("数据透视表，pivot table\n", "line 1: .* is one cell"),
        ("数据透视表 pivot table\n", "line 1: .* is one cell"),
        ("表,table\n行;row\n列,column\n", "line 2: .* is one cell"),
        ("Acme, Inc.\n", "line 1: may be one term"),
        ("LibreOffice\nSmith, John\n", "line 2: may be one term"),
        ("表,table\nAcme, Inc.\n", "line 2: may be one term"),
        ('寸,"\n表,table\n同上,"\n', "line 1: a term holds a line break"),
        ("English,German\nfolder,Ordner\n", "line 1: names en, de, but .* from zh to en"),
        ("Français,Español\ndossier,carpeta\n", "names fr, es"),
        ("source,de\n表,Tabelle\n", "names de"),
        ("表,Tabelle,ZH,DE\n", "names zh to de"),
        (
            "表,table,ZH,EN\n行,row,or,line\n列,column,ZH,EN\n",
            "line 2: 'or' and 'line' are not two languages",
        ),
        ("Terms,\n,\n表,table\n行,row\n", "line 1: may be a title"),
        ("Smith, John\nParis, Texas\n", "line 1: may be one term"),
        ("Term,Definition\n表,rows and columns\n", "names no column of translations"),
        ("Chinese,Englsh\n表,table\n", "line 1: looks like a header"),
        ("word,term,translation\n表,格,table\n", "both 'word' and 'term'"),
        ("zh,en\n表,#N/A\n", "line 2: has a formula's error"),
        ("zh,en,note\n表,table,\n表,watch,\n", "lines 2 and 3"),
        ("term,translation,language\n表,tableau,fr\n", "names fr"),
        ("term,translation,language\n表,table,en\nrow,行,zh\n", "line 3: 'zh' is not the language"),
        ("zh,en,Do not translate\n表,table,LibreOffice\n", "line 2: .* write yes or no"),
        ("Term,Do not translate\n表,yes\n", "names no column of translations"),
        ("zh,,en,\nID,Label,Status,Label\n7,表,ok,table\n", "line 2: is a second row"),
        ("zh,en,fr\n表,,tableau\n", "has no entries"),
        ("".join(f"{k}号,no. {k}\n" for k in range(9)) + "zh,en\n", "line 10: is a header below"),
        ('{"表": "table", "行": "row"}', "not a table or a termbase"),
        ('<?xml version="1.0"?><tmx/>', "is XML but not TBX"),
        (b"\xd0\xcf\x11\xe0" + bytes(20), "save it as a plain .xlsx"),
        (archive({"word/document.xml": "<a/>"}), "not a whole .xlsx or .ods"),
        (xlsx({"a": [["表", "table"]]})[:-30], "not a whole .xlsx or .ods"),
        (tbx({"zh": ["表"], "en": ["table"]})[:-9], "line 2: is not well-formed"),
        (tbx({"zh": ["表"], "de": ["Tabelle"]}), "names zh, de"),
        (tbx({"zh": ["表"], "en": [""]}), "has no entries"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_file_that_could_be_misread_is_refused_with_its_cause(read_terms, content, message):
    with pytest.raises(RareError, match=message):
        read_terms(content, "zh en")


def test_terms_parted_only_by_a_space_are_noticed_by_the_models_words(tmp_path):
    (tmp_path / "g").write_text("folder Ordner\nuser account Benutzerkonto\n")
    with pytest.raises(RareError, match="line 1: 'folder Ordner' reads as a term and its"):
        read_glossary(tmp_path / "g", "en", "de", ({"folder"}, {"ordner"}))


@pytest.mark.parametrize(
    "content",
    [
        "source,target,target,forbidden\nfolder,Ordner,Ablage,Mappe\n",
        "forbidden,en,de 1,de 2,English forbidden\nMappe,folder,Ordner,Ablage,dir\n",
        "id,en,de,forbidden\n1,folder,Ordner,no\n2,folder,Mappe,yes\n3,folder,Ablage,\n",
        "en,de,status\nfolder,Ablage,admitted\nfolder,Mappe,deprecated\nfolder,Ordner,preferred\n",
        "en,status,de,status,de,status,de,status\n"
        "folder,obsolete,Mappe,obsolete,Ordner,approved,Ablage,new\n",
    ],
)
def test_a_table_lists_several_translations_and_forbidden_ones(read_terms, content):
    assert read_terms(content) == {"folder": ["Ordner", "Ablage", "!Mappe"]}


def test_a_table_for_two_varieties_of_one_language_is_read(read_terms):
    assert read_terms("en-GB,en-US\ncolour,color\n", "en_US en_GB") == {"color": ["colour"]}


_TERM = st.text("ab\"',;|/ 甲", min_size=1, max_size=8).map(lambda text: " ".join(text.split()))


@given(
    st.lists(st.tuples(_TERM, _TERM.filter(bool)), min_size=1, max_size=5), st.sampled_from("\t;,")
)
def test_what_a_csv_writer_wrote_under_a_header_is_read_back(read_terms, pairs, delimiter):
    entries = {f"{source}{k}": target for k, (source, target) in enumerate(pairs)}
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("en", "de"), *entries.items()])
    assert read_terms(text.getvalue()) == {source: [target] for source, target in entries.items()}


@pytest.mark.parametrize(
    "content",
    [
        "term,translation,language\nfolder,Ordner,de\nfile,fichier,fr\n",
        "Target language,Source,Target\nFrench,folder,dossier\nGerman,folder,Ordner\n",
        "term,translation,language\nfolder,Ordner,en\n",
        "term,translation,language\nfolder,Ordner,Python\n",
        "term,translation,code\nfolder,Ordner,IT\n",
        "English,,German,\nID,Term,Status,Term\n7,folder,ok,Ordner\n",
        "English,,German,\nTerm,Definition,Term,Definition\nfolder,a place,Ordner,Ort\n",
        "Source,,Target,\nStatus,Term,Status,Term\nobsolete,folder,ok,Ordner\n",
        "No.,French,,German,English\n,ID,Term,Term,Term\n1,7,dossier,Ordner,folder\n",
    ],
)
def test_a_language_is_read_from_its_column_or_from_above_the_headings(read_terms, content, caplog):
    assert read_terms(content) == FOLDER and not caplog.text


@pytest.mark.parametrize(
    "content",
    [
        "source,target,explanation,source_flags\nfolder,Mappe,,forbidden\nfolder,Ordner,,\n",
        'source,source_flags,target,target_flags\nfolder,"a, forbidden",Mappe,\nfolder,,Ordner,\n',
        '<martif><termEntry><langSet lang="en"><tig><term>folder</term></tig></langSet>'
        '<langSet lang="de"><tig><term>Mappe</term><termNote type="forbidden">true</termNote></tig>'
        '<tig><term>Ordner</term><termNote type="forbidden">false</termNote></tig></langSet>'
        "</termEntry></martif>",
    ],
)
def test_a_flag_or_a_note_forbids_a_translation(read_terms, content):
    assert read_terms(content) == {"folder": ["Ordner", "!Mappe"]}


@pytest.mark.parametrize(
    ("heading", "translated", "copied"),
    [
        ("Do not translate", "no", "yes"),
        ("Don't translate?", "", "X"),
        ("translatable", "", "FALSE"),
        ("source_flags", "terminology", "read-only"),
    ],
)
def test_a_column_says_which_terms_are_not_translated(read_terms, heading, translated, copied):
    content = f"en,de,{heading}\nfolder,Ordner,{translated}\nWriter,Autor,{copied}\n"
    assert read_terms(content) == {**FOLDER, "Writer": []}


def test_a_mark_for_no_translation_leaves_the_term_to_the_model(read_terms, caplog):
    content = "en,de,forbidden\nfolder,Ordner,-\nfile,N/A,\nrow,-,\nn/a,N/A,\n"
    assert read_terms(content) == {**FOLDER, "n/a": ["N/A"]}
    assert "2 of its 4 terms" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("separator", ["\t", ";"])
def test_a_glossary_in_utf_16_is_read_by_its_mark(read_terms, encoding, separator):
    content = f"\ufeffen{separator}de\r\nsize{separator}Größe\r\n".encode(encoding)
    assert read_terms(content) == {"size": ["Größe"]}


def test_a_glossary_in_a_legacy_encoding_is_refused_at_its_line(read_terms):
    with pytest.raises(RareError, match="line 2: is not UTF-8; save the file as UTF-8"):
        read_terms("folder,Ordner\nsize,Größe\n".encode("cp1252"))


@pytest.fixture
def glossary_from(tmp_path):
    def read(*contents, target_lang="de"):
        paths = [tmp_path / f"{number}.csv" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_text(content, encoding="utf-8")
        return read_glossary(paths, "en", target_lang)

    return read


def test_several_files_make_one_glossary(glossary_from):
    glossary = glossary_from("folder,Ablage\nfile,Datei\n", "de;en\nDatei;file\nZeile;row\n")
    assert marked(glossary, "folder, file, row") == "[Ablage], [Datei], [Zeile]"


def test_a_conflict_between_two_files_names_both_places(glossary_from):
    with pytest.raises(RareError, match=r"0.csv, line 2 and .*1.csv, line 1: 'folder' is"):
        glossary_from("file,Datei\nfolder,Ablage\n", "folder,Mappe\n")


@pytest.mark.parametrize(
    ("content", "lang", "text", "expected"),
    [
        ("Folder,Ablage\n", "de", "two folders", "two [Ablage]"),
        ("User Account,Konto\nOld,Veraltet\n", "de", "old user account", "[veraltet] [Konto]"),
        ("Check,Verificar\nAPI,API\n", "es", "check the api", "[verificar] the api"),
        ("check,Verificar\n", "es", "check it", "[verificar] it"),
        ("en,de,pos\nPublish,Veröffentlichen,verb\n", "de", "publish", "[veröffentlichen]"),
        # These capitals are meant.
        ("File,Datei\nRow,Zeile\nTurkey,Türkei\n", "de", "turkey Turkey", "turkey [Türkei]"),
        ("Folder,Ablage\nWord,MS Word\nWriter,\n", "de", "word writer", "word writer"),
        ("Window,Fenster\nfile,Datei\n", "de", "window Windows", "window Windows"),
        ("Apple,苹果\nZorvatek,佐瓦\nQuorbis,阔比\n", "zh", "an apple", "an apple"),
        ("file,archivo\ncloud,Nube\n", "es", "cloud", "[Nube]"),
    ],
)
def test_a_capital_counts_unless_every_entry_has_one(glossary_from, content, lang, text, expected):
    assert marked(glossary_from(content, target_lang=lang), text) == expected


@pytest.mark.parametrize("heading", ["pos", "Part of speech"])
def test_a_part_of_speech_chooses_among_the_senses_of_a_word(glossary_from, heading):
    content = f"en,es,{heading}\norder,pedido,noun\norder,pedir,verb\nupload,subir,v.\n"
    glossary = glossary_from(content, target_lang="es")
    assert marked(glossary, "We ordered it. The order came.") == "We [pedir] it. The [pedido] came."
    assert marked(glossary, "Upload the file. The upload ends.") == (
        "[subir] the file. The upload ends."
    )
    (unsure,) = glossary.find("Customers order online.")
    assert unsure.targets == ("pedido", "pedir")


def test_a_name_keeps_its_capitals_though_it_is_the_only_translation(read_terms):
    assert read_terms("gato,Maine Coon\ncruz,Red Cross\n", "es en") == {
        "gato": ["Maine Coon"],
        "cruz": ["Red Cross"],
    }
