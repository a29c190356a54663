"""Memories are read as people save them, in the form of a document's segments."""

import gzip
import os
import stat

import pytest
from memories import PROJECT
from termbases import xlsx

from fairseq_rare._documents.document import FillOptions
from fairseq_rare._documents.formats import format_of
from fairseq_rare._documents.languages import Locales
from fairseq_rare._documents.memories import cache, read_memory, read_pairs
from fairseq_rare._errors import RareError
from fairseq_rare._languages.pair import Languages
from fairseq_rare._memory.index import MAX_MATCHES, Index
from fairseq_rare._memory.pairs import MemoryPair, keys_of, tokens_of

EN_DE = Languages("en", "de")
TWO = [("Open the file", "Die Datei öffnen"), ('Delete "%s", or not', '"%s" löschen, oder nicht')]


@pytest.fixture
def read(tmp_path):
    def read(name, content, languages=EN_DE):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return [(pair.source, pair.translation) for pair in read_pairs([path], languages)]

    return read


def unit(source, translation, attributes="", inside="", tags=("EN-US", "de-DE")):
    return (
        f'<tu {attributes}>{inside}<tuv xml:lang="{tags[0]}"><seg>{source}</seg></tuv>'
        f'<tuv xml:lang="{tags[1]}"><seg>{translation}</seg></tuv></tu>\n'
    )


def tmx(*units, prologue=""):
    return f'{prologue}<tmx version="1.4"><header/><body>\n{"".join(units)}</body></tmx>'


def tsv(pairs):
    return "".join(f"{source}\t{translation}\n" for source, translation in pairs)


def po(body, language="de", plural="nplurals=2; plural=n != 1;"):
    return f'msgid ""\nmsgstr "Language: {language}\\nPlural-Forms: {plural}\\n"\n\n{body}'


def xliff(*units):
    file = '<file source-language="en" target-language="de"><body>'
    return f'<xliff version="1.2">{file}{"".join(units)}</body></file></xliff>'


def test_tmx_is_read_in_any_encoding_version_and_direction(read):
    text = tmx(*(unit(*pair) for pair in TWO), prologue='<!DOCTYPE tmx SYSTEM "tmx14.dtd">')
    assert read("a.tmx", text) == TWO
    assert read("a.TMX", text.replace("xml:lang", "lang").encode("utf-16")) == TWO
    assert read("a.tmx.gz", gzip.compress(text.encode())) == TWO
    assert read("a.tmx", text, Languages("de", "en")) == [pair[::-1] for pair in TWO]


def test_the_latest_unit_comes_last_whatever_its_place(read):
    new = unit("Save", "Speichern", 'creationdate="20010101T000000Z" changedate="20240101T000000Z"')
    old = unit("Save", "Sichern", 'creationdate="20100101T000000Z"')
    assert read("a.tmx", tmx(new, old)) == [("Save", "Sichern"), ("Save", "Speichern")]


@pytest.mark.parametrize(
    ("target", "nearest", "further"),
    [("de", "de", "de-CH"), ("de", "de-DE", "de-CH"), ("de_CH", "de-CH", "de")],
)
def test_the_nearest_variety_hides_even_a_later_unit_of_another(read, target, nearest, further):
    text = tmx(
        unit("Close", "Nah und neu", 'creationdate="20100101T000000Z"', tags=("en", nearest)),
        unit("Close", "Nah und alt", 'creationdate="20010101T000000Z"', tags=("en", nearest)),
        unit("Close", "Fern", 'creationdate="20240101T000000Z"', tags=("en", further)),
    )
    pairs = read("a.tmx", text, Languages("en", target))
    assert [translation for _, translation in pairs] == ["Nah und alt", "Nah und neu"]


def test_a_further_variety_is_read_where_no_nearer_one_has_a_translation(read):
    text = tmx(
        unit("Bicycle", "Velo", tags=("en", "de-CH")),
        unit("Bicycle", " ", tags=("en", "de")),
        unit("Close", "Schließen", tags=("en", "de")),
    )
    assert read("a.tmx", text) == [("Bicycle", "Velo"), ("Close", "Schließen")]


def test_only_the_wanted_variety_of_a_language_is_read(read):
    text = tmx(
        unit("File", "Arquivo", tags=("en", "pt-BR")),
        unit("File", "Ficheiro", tags=("en", "pt-PT")),
    )
    assert read("a.tmx", text, Languages("en", "pt-BR")) == [("File", "Arquivo")]


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        (
            '<bpt i="1" x="1"/>A<ept i="1"/> or <bpt i="2" x="2"/>B<ept i="2"/>',
            '<bpt i="1" x="2"/>B<ept i="1"/> oder <bpt i="2" x="1"/>A<ept i="2"/>',
            ("<g1>A</g1> or <g2>B</g2>", "<g2>B</g2> oder <g1>A</g1>"),
        ),
        (
            r'A <bpt i="1">{\b </bpt>word<ept i="1">}</ept><ph>\emdash </ph>yes',
            r'<bpt i="1">{\f4 </bpt>Ein<ept i="1">}</ept> '
            r'<bpt i="2">{\b </bpt>Wort<ept i="2">}</ept>',
            ("A <g1>word</g1>—yes", "Ein <g1>Wort</g1>"),
        ),
        (
            "Hi <ph>%s</ph> <ph>&lt;img/&gt;</ph><ph>&lt;br&gt;</ph>",
            "<ph>&lt;img/&gt;</ph> Hallo <ph>%s</ph><ph>&lt;br&gt;</ph>",
            ("Hi %s <x1/>", "<x1/> Hallo %s"),
        ),
        ("&amp;Save", "S&amp;peichern", ("Save", "Speichern")),
    ],
)
def test_inline_codes_become_short_tags_and_never_words(read, source, translation, expected):
    assert read("a.tmx", tmx(unit(source, translation))) == [expected]


def test_machine_translations_in_tmx_are_left_out(read):
    text = tmx(
        unit("One", "Eins", 'creationid="MT!"'),
        unit("Two", "Zwei", inside='<prop type="x-Origin">MT</prop>'),
        unit("Three", "Drei", inside='<prop type="origin">MT:[DeepL]</prop>'),
        unit("Four", "Vier", 'creationid="MT!" changeid="mtaylor"'),
    )
    assert read("a.tmx", text) == [("Four", "Vier")]


def test_only_what_a_person_finished_is_read_from_po(read):
    body = """
msgid "&Open"\nmsgstr "Ö&ffnen"
#, fuzzy\nmsgid "Fuzzy"\nmsgstr "Unklar"
# Machine translation by fairseq-rare, accepted unread (1d1e6e6d)\nmsgid "Ours"\nmsgstr "Unser"
# Machine translation by fairseq-rare, accepted unread (1d1e6e6d)\nmsgid "Our"\nmsgstr "Korrigiert"
# Machine translation by fairseq-rare\nmsgid "Read"\nmsgstr "Gelesen"
# Reused by fairseq-rare from a.tmx:3, accepted unread\nmsgid "Again"\nmsgstr "Wieder"
msgid "Empty"\nmsgstr ""
msgid "translator-credits"\nmsgstr "Erika"
msgid "One file"\nmsgid_plural "%d files"\nmsgstr[0] "Eine Datei"\nmsgstr[1] "%d Dateien"
msgid "One page|{n} pages"\nmsgstr "Eine Seite|{n} Seiten"
"""
    assert read("de.po", po(body)) == [
        ("Open", "Öffnen"),
        ("Our", "Korrigiert"),
        ("Read", "Gelesen"),
        ("One file", "Eine Datei"),
        ("%d files", "%d Dateien"),
        ("One page", "Eine Seite"),
        ("{n} pages", "{n} Seiten"),
    ]


def test_a_row_that_is_still_to_be_translated_is_no_pair(read):
    rows = ["en,de,status", "Open,Öffnen,approved", "Close,#N/A,", "Save,TODO,", "Up,Ab,Draft"]
    assert read("a.csv", "\n".join([*rows, "Down,Auf,rejected"])) == [("Open", "Öffnen")]


def test_xliff_pairs_have_the_very_segments_that_translate_would_send(read, tmp_path):
    text = xliff(
        '<trans-unit id="1"><source>Move <x id="a"/> to <g id="b">the <x id="c"/></g></source>'
        '<target><g id="b">Zu <x id="c"/></g> <x id="a"/> schieben</target></trans-unit>',
        '<trans-unit id="2"><source>No</source>'
        '<target state="needs-review-translation">Nein</target></trans-unit>',
        '<trans-unit id="3"><source>Yes</source>'
        '<target state-qualifier="mt-suggestion">Ja</target></trans-unit>',
        '<trans-unit id="4"><source>Up</source><target state="translated">Auf</target>'
        "<note>Machine translation by fairseq-rare, accepted unread</note></trans-unit>",
        '<trans-unit id="5"><source>Down</source><target state="signed-off">Ab</target>'
        "<note>Machine translation by fairseq-rare, accepted unread</note></trans-unit>",
    )
    source = "Move <x1/> to <g2>the <x3/></g2>"
    assert read("a.xlf", text) == [(source, "<g2>Zu <x3/></g2> <x1/> schieben"), ("Down", "Ab")]
    path = tmp_path / "new.xlf"
    path.write_text(text.replace("target>", "note>", 2))
    catalogue = format_of(path).read_catalogue(path, Locales("en", "de"), FillOptions())
    assert [segment.text for segment in catalogue.segments()] == [source]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", tsv(TWO)),
        ("a.txt", ("\r\n" + tsv(TWO).replace("\n", "\r\n\r\n")).encode("utf-16")),
        ("a.tsv", "My memory\nGerman\tEnglish\n" + tsv(pair[::-1] for pair in TWO)),
        (
            "a.tsv",
            "Open the file\tDie Datei öffnen\n"
            '"Delete ""%s"", or not"\t"""%s"" löschen, oder nicht"',
        ),
        (
            "a.csv",
            "\ufeffen;de\nOpen the file;Die Datei öffnen\n"
            '"Delete ""%s"", or not";"""%s"" löschen, oder nicht"',
        ),
        (
            "a.xlsx",
            xlsx({"Notes": [["Read me"]], "Pairs": [["source", "target"], *map(list, TWO)]}),
        ),
    ],
)
def test_a_table_is_read_however_it_was_saved(read, name, content):
    assert read(name, content) == TWO


def test_a_message_in_unquoted_tsv_keeps_its_first_sign(read):
    pairs = [
        ('"Title"', '"Titel"'),
        ("# of pages", "# der Seiten"),
        ('"Open', '"Auf'),
        ('Shut"', 'Zu"'),
    ]
    assert read("a.tsv", tsv(pairs)) == pairs


def test_parallel_text_goes_by_either_file_or_its_prefix(tmp_path):
    (tmp_path / "corpus.en").write_text("Yes\n\nNo\n\n")
    (tmp_path / "corpus.de.gz").write_bytes(gzip.compress(b"Ja\nLeer\nNein\n"))
    for name in ("corpus", "corpus.en", "corpus.de.gz"):
        pairs = read_pairs([tmp_path / name], EN_DE)
        assert [(pair.source, pair.translation) for pair in pairs] == [
            ("Yes", "Ja"),
            ("No", "Nein"),
        ]
    (tmp_path / "corpus.en").write_text("Yes\n")
    with pytest.raises(RareError, match="has 1 lines but .* has 3"):
        list(read_pairs([tmp_path / "corpus"], EN_DE))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tmx", tmx(unit("Yes", "Oui", tags=("en", "fr-FR"))), "its languages are en, fr-FR"),
        ("a.tmx", tmx(prologue='<!DOCTYPE tmx [<!ENTITY a "b">]>'), "line 1: has the entity a"),
        ("a.tmx", tmx(unit("A & B", "A")), "line 2: is not well-formed"),
        ("a.tmx", "<xliff/>", "the root is <xliff>"),
        ("a.po", po('msgid "Yes"\nmsgstr "Oui"', "fr"), "the file is for fr"),
        ("a.po", po('#, fuzzy\nmsgid "Yes"\nmsgstr "Ja"'), "no text with a finished translation"),
        ("a.tsv", tsv(pair[::-1] for pair in PROJECT), "look swapped"),
        ("a.tsv", "en\tfr\nYes\tOui\n", "names en, fr.*give a memory"),
        ("a.tsv", "Yes\tJa\n7\tNo\tNein\n", "line 2: has more than 2 cells"),
        ("a.csv", "Yes\nNo\n", "only one column"),
        ("a.tsv", "Yes, please\n", "has no tab"),
        ("a.en", "Yes\n", r"there is no .*a\.de"),
        ("a.json", '{"Yes": "Ja"}', "its source was not found"),
        ("a.toml", 'Yes = "Ja"', "is not named as a memory"),
    ],
)
def test_a_memory_that_cannot_be_used_is_refused_with_the_cause(read, name, content, cause):
    with pytest.raises(RareError, match=cause):
        read(name, content)


def test_a_table_in_another_script_is_refused(read):
    sources = [f"word{a}{b}" for a in "abcdefg" for b in "abcdefg"]
    pairs = [("the page", "".join(chr(0x430 + ord(c) - 97) for c in word)) for word in sources]
    with pytest.raises(RareError, match="translations do not read as de"):
        read("a.tsv", tsv([*pairs, *PROJECT[:3]]))


def best_match(memory, source):
    return memory.matches(source, tokens_of(source))[0]


def test_given_pairs_outrank_the_files_and_a_later_file_an_earlier(tmp_path):
    first, second = tmp_path / "1.tsv", tmp_path / "2.tsv"
    first.write_text("Save\tSichern\nOpen\tAufmachen\n")
    second.write_text("Save\tSpeichern\nOpen\tAuftun\n")
    memory = read_memory([first, second], EN_DE, [MemoryPair("Open", "Öffnen")])
    assert best_match(memory, "Save").translation == "Speichern"
    assert best_match(memory, "Open").translation == "Öffnen"


def test_a_look_up_does_no_more_work_when_thousands_of_pairs_share_its_key():
    pairs = [MemoryPair(f"Page {number}", f"Seite {number}") for number in range(5000)]
    index = Index.build(pairs, EN_DE)
    steps = []
    index._database.set_progress_handler(lambda: steps.append(1), 1)
    matches = index.matches("Page 7", keys_of(tokens_of("Page 7")))
    assert [pair.source for pair in matches[:2]] == ["Page 7", "Page 4999"]
    assert len(matches) == MAX_MATCHES
    assert len(steps) < 1000


@pytest.fixture
def cached(tmp_path, monkeypatch):
    """Return the cache's folder. Every memory counts as large."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "MIN_BYTES", 0)
    (tmp_path / "a.tsv").write_text(tsv(PROJECT))
    return tmp_path / "cache" / "fairseq-rare" / "memories"


def test_a_large_memory_is_indexed_once_by_its_content_and_privately(cached, tmp_path):
    read_memory([tmp_path / "a.tsv"], EN_DE)
    (index,) = cached.iterdir()
    inode = index.stat().st_ino
    renamed = (tmp_path / "a.tsv").rename(tmp_path / "b.tsv")
    memory = read_memory([renamed], EN_DE)
    assert [each.stat().st_ino for each in cached.iterdir()] == [inode]
    assert best_match(memory, PROJECT[1][0]).origin == f"{renamed}:2"
    assert memory.translations("snippet")[0].spelling == "Schnipsel"
    assert [stat.S_IMODE(each.stat().st_mode) for each in (cached, index)] == [0o700, 0o600]


def test_a_damaged_index_is_built_again(cached, tmp_path):
    read_memory([tmp_path / "a.tsv"], EN_DE)
    (index,) = cached.iterdir()
    index.write_bytes(index.read_bytes().replace(b"Schnipsel", b"Schnitzel"))
    memory = read_memory([tmp_path / "a.tsv"], EN_DE)
    assert best_match(memory, "snippet").translation == "Schnipsel"


def test_the_cache_keeps_only_the_latest_indexes_and_nothing_of_a_failure(
    cached, tmp_path, monkeypatch
):
    monkeypatch.setattr(cache, "MAX_INDEXES", 2)
    path = tmp_path / "a.tsv"
    for translation in ("Sichern", "Speichern", "Ablegen"):
        path.write_text(f"Save\t{translation}\n")
        assert best_match(read_memory([path], EN_DE), "Save").translation == translation
    path.write_text("Save\tSichern\tmore\n")
    with pytest.raises(RareError):
        read_memory([path], EN_DE)
    assert len(os.listdir(cached)) == 2


def test_a_memory_works_where_no_cache_can_be_written(cached, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "a.tsv"))
    assert len(read_memory([tmp_path / "a.tsv"], EN_DE)) == len(PROJECT)
