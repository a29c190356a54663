"""Users' files, as people and tools really write them."""

import gzip
import lzma

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model
from hypothesis import given
from hypothesis import strategies as st

from fairseq_rare import RareError
from fairseq_rare._evaluation.outputs import read_translations
from fairseq_rare._files.lines import read_lines, read_sentences
from fairseq_rare._rare.folder.dictionary import read_dictionary
from fairseq_rare._rare.folder.manifest import read_manifest
from fairseq_rare._rare.formats.lexicons import read_lexicon
from fairseq_rare._rare.formats.links import read_links
from fairseq_rare._rare.formats.records import read_records
from fairseq_rare._rare.formats.vectors import read_vectors
from fairseq_rare._rare.resources.corpus import Words, as_links, stacked, text_of
from fairseq_rare._rare.tokenizer import Tokenizer
from fairseq_rare._terms.files import read_glossary

CLEAN = "a b\n\n甲 乙\n".encode()
SOURCE = text_of([["a", "b"], ["c"], ["a", "b", "c"]])
TARGET = text_of([["x", "y", "z"], ["y"], ["x"]])
LINKS = [[(0, 0), (1, 2)], [], [(2, 0)]]


@pytest.fixture
def write(tmp_path):
    def to_file(content, name="file"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return to_file


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"\xef\xbb\xbf" + CLEAN.replace(b"\n", b"\r\n"), "windows"),
        (CLEAN[:-1], "no-last-newline"),
        (gzip.compress(CLEAN, mtime=0), "text.gz"),
        (lzma.compress(CLEAN), "text.xz"),
        *((CLEAN.replace(b" ", c.encode()), "spaces") for c in "\r\t\x85\xa0\u2028\u3000"),
    ],
)
def test_text_reads_the_same_however_it_was_saved(write, content, name):
    assert list(read_sentences(write(content, name))) == [["a", "b"], [], ["甲", "乙"]]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (b"ok\ncaf\xe9\n", "text", "line 2: byte 4 is not UTF-8"),
        ("a b\n".encode("utf-16-le"), "text", "UTF-16"),
        (b"a\rb\r", "text", "CR alone"),
        (gzip.compress(CLEAN)[:-9], "text.gz", "cannot be read"),
        (b"a\n" + b"a " * 10_001, "text", "line 2: over 10,000 tokens"),
        (b"a" * 2001, "text", "over 2,000 characters"),
        (lzma.compress(b"a" * 5_000_000, preset=0), "text.xz", "over 1,048,576 bytes"),
    ],
    ids=range(7),
)
def test_bad_text_is_refused_with_its_cause(write, content, name, message):
    with pytest.raises(RareError, match=message):
        list(read_sentences(write(content, name)))


@pytest.mark.parametrize(("start", "end"), [("", ""), ("", "\n"), ("\ufeff", "\r\n")])
def test_a_line_of_exactly_the_limit_is_read(write, start, end):
    assert list(read_lines(write(f"{start}12345678{end}"), limit=8)) == ["12345678"]
    with pytest.raises(RareError, match="line 1: over 8 bytes"):
        list(read_lines(write(f"{start}123456789{end}"), limit=8))


def a3(*pairs):
    header = "# Sentence pair ({}) source length 1 target length 1 alignment score : 1e-05"
    return "".join(f"{header.format(n)}\n{a} \n{b} \n" for n, (a, b) in enumerate(pairs, 1))


@pytest.mark.parametrize(
    "content",
    [
        "0-0 1-2\n\n2-0\n",
        "1-2 0-0 \r\n \r\n2p0 2-0 \r\n\r\n",
        a3(
            ("x y z", "NULL ({ 2 }) a ({ 1 }) b ({ 3 })"),
            ("y", "NULL ({ 1 }) c ({ })"),
            ("x", "NULL ({ }) a ({ }) b ({ }) c ({ 1 })"),
        ),
        a3(
            ("a b", "NULL ({ }) x ({ 1 }) y ({ }) z ({ 2 })"),
            ("c", "NULL ({ 1 }) y ({ })"),
            ("a b c", "NULL ({ 1 2 }) x ({ 3 })"),
        ),
    ],
    ids=["pharaoh", "untidy", "a3", "a3 the other way"],
)
def test_links_are_read_as_each_aligner_writes_them(write, content):
    links = stacked(list(read_links(write(content), SOURCE, TARGET)))
    assert [as_links(links[row]) for row in range(len(links))] == LINKS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0-0 2-1\n\n0-2\n", "line 1: link 2-1 is past the end.*swapped"),
        ("1-1 2-3\n\n3-1\n", "count from 1"),
        ("0-0\n\n7-0\n", "line 3: .*another tokenisation"),
        ("0-0\n\n", "has 2 lines but the training text has 3"),
        ("0-0\n0:0\n\n", "line 2: '0:0' is not a link"),
        (a3(("x yz", "NULL ({ }) a ({ 1 }) b ({ 2 })")), "line 2: .*same tokenisation"),
    ],
)
def test_bad_links_are_refused_with_their_cause(write, content, message):
    with pytest.raises(RareError, match=message):
        list(read_links(write(content), SOURCE, TARGET))


@pytest.mark.parametrize(
    ("form", "content"),
    [
        ("moses", "x a 0.5000000\nNULL b 0.2\nx NULL 0.1\n"),
        ("moses", "a x 0.5000000\n"),
        ("fast_align", "<eps>\tx\t-1.0\na\tx\t-0.693147\na\ty\t-20\n"),
        ("pairs", "a\tx\t0.5\n\n"),
    ],
)
def test_lexicons_are_read_in_either_direction(write, form, content):
    entries = read_lexicon(write(content), form, SOURCE.words, TARGET.words)
    assert entries == [("a", "x", pytest.approx(0.5, abs=1e-5))]


def test_a_lexicon_in_another_format_is_refused(write):
    with pytest.raises(RareError, match="line 1: .*--lexicon-format"):
        read_lexicon(write("a\tx\t-0.69\n"), "moses", SOURCE.words, TARGET.words)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("v.txt", {}),
        ("v.vec.gz", {}),
        ("glove", {"write_header": False}),
        ("v.bin", {"binary": True}),
    ],
)
def test_vectors_are_read_as_word2vec_and_glove_write_them(tmp_path, name, options):
    saved = KeyedVectors(3)
    saved.add_vectors(["a", "甲"], np.array([[1, 2, 3], [0.5, -1, 0]]))
    saved.save_word2vec_format(str(tmp_path / name), **options)
    words, matrix = read_vectors(tmp_path / name, Words())
    assert (list(words), matrix.tolist()) == (["a", "甲"], [[1, 2, 3], [0.5, -1, 0]])


def test_vectors_are_read_from_a_fasttext_model(tmp_path):
    model = FastText([["abc", "abd"]] * 5, vector_size=4, min_count=1, bucket=50, workers=1)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    words, matrix = read_vectors(tmp_path / "model.bin", Words())
    np.testing.assert_allclose(matrix[words.index["abd"]], model.wv["abd"], atol=1e-6)


@pytest.mark.parametrize(
    ("content", "message"),
    [("3 2\na 1 2\n", "promises 3"), ("a 1 2\nb 1\n", "line 2"), ("a nan 1\n", "not numbers")],
)
def test_bad_vectors_are_refused(write, content, message):
    with pytest.raises(RareError, match=message):
        read_vectors(write(content), Words())


@pytest.mark.parametrize("name", ["v.txt", "v.bin"])
def test_a_word_that_word2vec_cut_inside_a_character_is_left_out(write, name):
    def file(word):
        numbers = np.ones(2, "<f4").tobytes() if name == "v.bin" else b"1 1 "
        return write(
            b"3 2\n" + b"".join(b"%s %s\n" % (w, numbers) for w in (b"a", word, b"b")), name
        )

    words, matrix = read_vectors(file("甲乙".encode()[:-1]), Words())
    assert (list(words), matrix.shape) == (["a", "b"], (2, 2))
    with pytest.raises(RareError, match="(line 3|word 2): is not UTF-8"):
        read_vectors(file("Bär".encode("latin-1")), Words())


@pytest.mark.parametrize(
    "content",
    [
        "S-0\tx\nH-0\t-1\tthe saddle , too .\nD-0\t-1\tthe saddle, too.\nP-0\t-1 -1\n",
        "H-0\t-1\tthe sad@@ dle , too .\nD-0\t-1\tthe saddle, too.\n",
        "H-0\t-1\t▁the ▁sad dle ▁ , ▁too ▁.\nD-0\t-1\tthe saddle, too.\n",
        "the s@@ ad@@ dle , too .\n",
    ],
)
def test_translations_are_read_as_whole_tokens_whatever_the_run_printed(write, content):
    assert read_translations(write(content), 1, "source") == ["the saddle , too ."]


def test_fairseq_output_is_put_in_order_and_must_be_whole(write):
    printed = "a log line\nD-1\t-0.1\tb\nD-1\t-0.9\tsecond best\nD-0\t-0.2\t\n"
    assert read_translations(write(printed), 2, "source") == ["", "b"]
    with pytest.raises(RareError, match="D-2"):
        read_translations(write(printed), 3, "source")


@pytest.mark.parametrize(
    ("lang", "line", "tokens"),
    [
        (
            "en",
            "Don't see https://a.example/x?y=1, e-mail a@b.org.",
            "Don 't see https://a.example/x?y=1 , e-mail a@b.org .",
        ),
        (
            "zh",
            "插入表格，见www.a.example/b的3.5版。",
            "插入 表格 ， 见 www.a.example/b 的 3.5 版 。",
        ),
        ("fr", "l'été & <b>", "l' été & < b >"),
    ],
)
def test_tokenising_keeps_urls_and_numbers_whole(lang, line, tokens):
    assert Tokenizer(lang).tokenize(line) == tokens.split()


def test_an_accent_stored_apart_stays_on_its_letter():
    assert Tokenizer("fr").tokenize("l'e\u0301te\u0301") == ["l'", "\xe9t\xe9"]


PARSERS = {
    "text": lambda path: list(read_sentences(path)),
    "links": lambda path: list(read_links(path, SOURCE, TARGET)),
    "lexicon": lambda path: read_lexicon(path, "fast_align", SOURCE.words, TARGET.words),
    "vectors": lambda path: read_vectors(path, Words()),
    "dictionary": read_dictionary,
    "glossary": lambda path: read_glossary(path, "de", "en"),
    "records": lambda path: list(read_records(path)),
    "manifest": read_manifest,
    "translations": lambda path: read_translations(path, 1, "source"),
}
PIECES = [
    *'0 1 9 - . , ; " { } [ ] : a x ² 甲 nan 1e999 D-0 sep= source target ({ }) NULL'.split(),
    '"version":1',
    *("# Sentence pair (1)", '"format_version":1', " ", "\t", "\n", "\r", "\ufeff", "9" * 5000),
]


@pytest.mark.parametrize("name", PARSERS)
@given(st.binary(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_a_parser_gives_a_result_or_our_own_one_line_error(write, name, content):
    path = write(content)
    try:
        PARSERS[name](path)
    except RareError as error:
        assert str(error).startswith((str(path), "source")) and "\n" not in str(error)
