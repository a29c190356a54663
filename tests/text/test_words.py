"""Where words end, and which language a code names."""

import pytest

from fairseq_rare._languages.codes import language_of
from fairseq_rare._rare.tokenizer import Tokenizer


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
