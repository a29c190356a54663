"""What is protected in raw text, and what is ordinary prose."""

import pytest
from protected_examples import CASES

from fairseq_rare._languages.codes import language_of
from fairseq_rare._rare.tokenizer import Tokenizer
from fairseq_rare._text.protected import find_protected


@pytest.mark.parametrize(("kind", "text"), CASES)
@pytest.mark.parametrize(
    "around", ["{}", "Use {} now", "Use {}.", "(see {})", "请用{}。", "“{}”, then"]
)
def test_a_span_is_found_whole_wherever_it_stands(kind, text, around):
    found = find_protected(around.replace("{}", text))
    assert [(span.kind.value, span.text) for span in found] == [(kind, text)]


@pytest.mark.parametrize(
    "prose",
    [
        "50% of the users, or 5 % of them, got 20%off and a 100%ige cure.",
        "If a < b and c > d, or a <b and c> d, then x<3.",
        "It costs $10, $5 million or US$5.",
        "Yes and/or no; he/she/they drove at 50 km/h.",
        "E.g. the U.S. at 5:30 p.m., i.e. late. Wait...and see.Then go.",
        "R&D at AT&T; Q&A with a PhD from McGill in the 1990s, the 7th time.",
        "It was 1.000.000 or 1,234.56 or 3.11.",
        "None of it is true. 下午3:30 开会。",
        "Well--that is #1 (really).",
    ],
)
def test_ordinary_prose_has_no_span(prose):
    assert find_protected(prose) == []


def test_an_icu_message_keeps_its_skeleton_and_leaves_its_branches_to_translate():
    text = "{n, plural, =0 {No files} one {# file in {dir}} other {# files}} left"
    assert [(span.text, span.breaks) for span in find_protected(text)] == [
        ("{n, plural, =0 {", True),
        ("} one {", True),
        ("#", False),
        ("{dir}", False),
        ("} other {", True),
        ("#", False),
        ("}}", True),
    ]


def test_a_programs_constants_are_code_inside_a_sentence():
    found = find_protected("True, it must be True, False or None.")
    assert [span.text for span in found] == ["True", "False", "None"] and found[0].start > 0


def test_some_spans_need_a_space_before_them():
    found = find_protected("Hi :name, use -v with .NET and .env; note:this, well-a")
    assert [span.text for span in found] == [":name", "-v", ".NET", ".env"]


def test_a_spelt_line_break_is_no_path():
    assert [span.text for span in find_protected(r"one\ntwo\nthree")] == [r"\n", r"\n"]


@pytest.mark.parametrize(
    ("lang", "word"),
    [
        ("th", "ที่นี่"),
        ("fa", "می\u200cخواهم"),
        ("km", "ភាសាខ្មែរ"),
        ("yo", "ọ̀rọ̀"),
        ("de", "Tabel\xadle"),
    ],
)
def test_marks_and_joiners_do_not_cut_a_word(lang, word):
    assert Tokenizer(lang).tokenize(f"{word}, {word}") == [word, ",", word]


@pytest.mark.parametrize(
    ("codes", "language"),
    [("kor kor_Hang ko-KR", "ko"), ("zho_Hans cmn ZH zh_CN", "zh"), ("eng_Latn en_XX", "en")],
)
def test_a_language_is_known_by_any_of_its_codes(codes, language):
    assert set(map(language_of, codes.split())) == {language}


def test_a_long_code_gets_its_languages_tokeniser():
    korean = Tokenizer("kor")
    assert korean.detokenize(korean.tokenize("나는 학교에 간다.")) == "나는 학교에 간다."
    assert Tokenizer("zho_Hans").tokenize("插入表格") == ["插入", "表格"]
