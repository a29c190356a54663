"""Languages that lack spaces, or have a lower case of their own."""

import pytest
from commands import rare

from fairseq_rare._languages.tokenizing import SpacingCheck
from fairseq_rare._rare.tokenizer import Tokenizer

THAI = "ฉันชอบกินข้าวผัดกับไข่ดาว"
SEGMENTED_THAI = "ฉัน ชอบ กิน ข้าวผัด กับ ไข่ดาว"


@pytest.mark.parametrize(
    "tokens",
    [
        "私 は 東京 で 寿司 を 食べ まし た 。",
        "サーバー に PDF を 3 件 保存 する",
    ],
)
def test_japanese_is_cut_into_words_and_joined_again(tokens):
    tokenizer = Tokenizer("ja-JP")
    assert tokenizer.tokenize(tokens.replace(" ", "")) == tokens.split()
    assert tokenizer.detokenize(tokens.split()) == tokens.replace(" ", "")


@pytest.mark.parametrize(
    ("lang", "line", "tokens"),
    [
        ("tr", "ILIK İSTANBUL", "ılık istanbul"),
        ("az", "BAKI", "bakı"),
        ("tr", "İZ https://X.org/INDEX", "iz https://x.org/index"),
        ("en", "IN İSTANBUL", "in istanbul"),
    ],
)
def test_lower_case_follows_the_language(lang, line, tokens):
    assert Tokenizer(lang, lowercase=True).tokenize(line) == tokens.split()


@pytest.mark.parametrize(
    ("line", "lacks_spaces"),
    [
        (THAI, True),
        (SEGMENTED_THAI, False),
        ("บันทึกไฟล์", True),
        ("ຂ້ອຍມັກກິນເຂົ້າໜຽວ", True),
        ("ខ្ញុំចូលចិត្តញ៉ាំបាយ", True),
        ("ကျွန်တော်ထမင်းစားသည်။", True),
        ("我哋今日去邊度食飯？", True),
        ("我哋 今日 去 邊度 食飯 ？", False),
        ("ファイルを保存できませんでした。", True),
        ("アプリケーション を ダウンロード する", False),
        ("파일을 저장할 수 없습니다", False),
        ("Donaudampfschifffahrtsgesellschaftskapitän", False),
        ("The sign said 中华人民共和国 in red letters .", False),
    ],
)
def test_text_is_known_to_lack_spaces_by_its_script_and_not_its_code(line, lacks_spaces):
    check = SpacingCheck()
    for _ in range(20):
        check.add(line.split())
    assert check.lacks_spaces() == lacks_spaces


def test_tokenize_refuses_thai_until_it_has_been_segmented(tmp_path):
    arguments = ["tokenize", "--lang", "th", "--output", tmp_path / "out"]
    refusal = rare(*arguments, stdin=THAI + "\n", check=False).refusal
    assert "has no spaces between its words" in refusal and "word segmenter" in refusal
    assert not (tmp_path / "out").exists()
    rare(*arguments, stdin=SEGMENTED_THAI + "\n")
    assert (tmp_path / "out").read_text() == SEGMENTED_THAI + "\n"


@pytest.mark.parametrize(
    ("lang", "line", "remedy"),
    [("th", THAI, "word segmenter"), ("ja", "私は東京で寿司を食べました。", "tokenize --lang ja")],
)
def test_prepare_refuses_text_without_spaces(tmp_path, lang, line, remedy):
    (tmp_path / "train.en").write_text("I like it .\n" * 3)
    (tmp_path / f"train.{lang}").write_text(f"{line}\n" * 3)
    paths = ["--trainpref", tmp_path / "train", "--destdir", tmp_path / "data"]
    refusal = rare("prepare", "-s", "en", "-t", lang, *paths, check=False).refusal
    assert f"train.{lang}: has no spaces" in refusal and remedy in refusal
