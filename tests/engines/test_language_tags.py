"""How the user's language codes find a model's own."""

import pytest

from fairseq_rare._engines.families import marian_prompt, multilingual_prompt
from fairseq_rare._engines.language_tags import find_language, is_one_language
from fairseq_rare._errors import RareError

NLLB = "acm_Arab arb_Arab deu_Latn nno_Latn nob_Latn pes_Arab srp_Cyrl zho_Hans zho_Hant".split()
MARIAN_CHINESE = ["cmn", "cmn_Hans", "cmn_Hant", "yue"]


@pytest.mark.parametrize(
    ("code", "offered", "expected"),
    [
        *[(code, NLLB, "deu_Latn") for code in ("de", "DE", "de-CH", "de_DE", "deu", "ger")],
        ("zh", NLLB, "zho_Hans"),
        ("zh-TW", NLLB, "zho_Hant"),
        ("ar", NLLB, "arb_Arab"),
        ("acm", NLLB, "acm_Arab"),
        ("fa", NLLB, "pes_Arab"),
        ("no", NLLB, "nob_Latn"),
        ("sr-Latn", NLLB, None),
        ("nb", ["da", "no"], "no"),
        ("fil", ["tl", "tr"], "tl"),
        ("eng_Latn", ["de_DE", "en_XX"], "en_XX"),
        *[(code, MARIAN_CHINESE, "cmn_Hans") for code in ("zh", "zh-CN", "zh_SG", "zh-Hans")],
        *[(code, MARIAN_CHINESE, "cmn_Hant") for code in ("zh-Hant", "zh_TW", "zh-HK")],
        ("cmn", MARIAN_CHINESE, "cmn"),
        ("zh", ["yue"], None),
        ("zh-TW", ["en", "zh"], None),
        ("zh-TW", ["en_XX", "zh_CN"], None),
        ("zh-CN", ["en", "zh"], "zh"),
        ("zh-TW", ["zt"], "zt"),
        ("pt-BR", ["pob", "por"], "pob"),
        ("pt_BR.UTF-8", ["pob", "por"], "pob"),
        ("pt-PT", ["pob", "por"], "por"),
        ("pt", ["pob", "por"], "por"),
        ("pt-BR", ["pt_XX"], "pt_XX"),
        ("pt-AO", ["pt", "pt_BR", "pt_PT"], "pt_PT"),
        ("fr-FR", ["fr", "fr_BE", "fr_CA"], "fr"),
        ("fr-CA", ["fr", "fr_BE", "fr_CA"], "fr_CA"),
        ("ms", ["en_XX", "id_ID"], None),
        ("ms", ["ind", "min", "zlm_Latn"], "zlm_Latn"),
        ("ms", ["ind_Latn", "zsm_Latn"], "zsm_Latn"),
        ("no", ["nno"], None),
        ("ar", ["arz", "ary"], None),
        ("ps", ["pbt_Arab"], "pbt_Arab"),
        ("nso", ["ns"], "ns"),
        ("ko-KR", ["kor_Hang"], "kor_Hang"),
        ("ja-JP", ["jpn", "jpn_Hira", "jpn_Latn"], "jpn"),
        ("sr@latin", ["srp_Cyrl", "srp_Latn"], "srp_Latn"),
        ("sr_RS", ["srp_Cyrl", "srp_Latn"], "srp_Cyrl"),
        ("sr", ["srp_Latn"], "srp_Latn"),
        ("pt-BR", ["pt", "pt_BR", "pt_PT"], "pt_BR"),
        ("", NLLB, None),
        ("no such thing", NLLB, None),
    ],
)
def test_any_spelling_of_a_language_finds_the_models_own(code, offered, expected):
    assert find_language(code, offered) == expected


def test_marian_is_held_to_the_languages_that_it_names_but_not_to_a_group():
    def prompt(source, target, declared):
        settings = dict(zip(("source_lang", "target_lang"), declared, strict=True))
        return marian_prompt("m", source, target, ["</s>"], settings)

    for declared in [("en", "de"), ("eng", "nl+de"), ("gem", "deu"), ("ROMANCE", "mul")]:
        assert prompt("en", "de", declared).before == ()
    with pytest.raises(RareError, match="from de, only from en"):
        prompt("de", "en", ("en", "de"))
    with pytest.raises(RareError, match="into fr, only into de"):
        prompt("en", "fr", ("en", "de"))


def test_marian_gets_the_tag_for_the_region():
    settings = {"source_lang": "en", "target_lang": "pt"}
    prompt = marian_prompt("m", "en", "pt-BR", [">>por<<", ">>pob<<"], settings)
    assert prompt.before == (">>pob<<",)


def test_a_model_with_one_chinese_reads_either_script_but_is_not_asked_to_write_the_other():
    vocabulary = ["__en__", "__zh__"]
    assert multilingual_prompt("m", "zh-TW", "en", vocabulary, {}).before == ("__zh__",)
    with pytest.raises(RareError, match="into zh-TW, only into zh, which is in the script Hans"):
        multilingual_prompt("m", "en", "zh-TW", vocabulary, {})


@pytest.mark.parametrize("style", ["__{}__", "[{}]", "{}"])
def test_fairseqs_spellings_of_a_tag_are_known(style):
    tags = [style.format(code) for code in ("en_XX", "ro_RO")]
    prompt = multilingual_prompt("m", "en", "ro", ["[sic]", *tags], {}, ends_with_eos=True)
    assert (prompt.before, prompt.target_tag) == ((tags[0],), tags[1])


def test_the_name_of_a_side_or_of_a_group_is_no_language():
    codes = "de deu pob src tgt trg source gem mul ROMANCE".split()
    assert [code for code in codes if is_one_language(code)] == ["de", "deu", "pob"]
