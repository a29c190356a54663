"""Our Kneser–Ney estimates, read back through kenlm."""

import itertools
import struct
from math import log10

import kenlm
import pytest
from commands import ROOT, toy
from hypothesis import given
from hypothesis import strategies as st

from fairseq_rare._rare.formats.language_model import KenLm, copy_model
from fairseq_rare._rare.preparation.kneser_ney import write_language_model
from fairseq_rare._rare.resources.corpus import text_of


def estimate(folder, lines, order, backward=False):
    write_language_model(text_of(line.split() for line in lines), order, folder / "lm", backward)
    return KenLm(lambda: folder / "lm")


def total(model, history, vocabulary):
    words = sum(10 ** model.score(history, [word]) for word in {*vocabulary, "<unk>"})
    return words + 10 ** model.score(history, [], end=True)


def test_a_bigram_model_agrees_with_a_case_worked_on_paper(tmp_path):
    """The text is too small for its own discounts, so they are 0.5, 1 and 1.5.

    Distinct words before: a 1 (<s>), b 2 (<s>, a), </s> 1 (b); 4 in all, of which 2 are freed and
    shared by a, b, </s> and <unk>. So p(a) = 0.5/4 + 1/8 = 1/4, p(b) = 3/8, p(<unk>) = 1/8.
    After <s> come a twice and b once, which frees 1.5 of 3. After a comes b twice: 1 of 2.
    """
    model = estimate(tmp_path, ["a b", "a b", "b"], 2)
    expected = {
        ((), "a"): 1 / 3 + 1 / 2 * 1 / 4,
        ((), "b"): 0.5 / 3 + 1 / 2 * 3 / 8,
        (("a",), "b"): 1 / 2 + 1 / 2 * 3 / 8,
        (("a",), "a"): 1 / 2 * 1 / 4,
        (("a",), "new"): 1 / 2 * 1 / 8,
    }
    for (history, word), probability in expected.items():
        assert 10 ** model.score(history, [word]) == pytest.approx(probability, rel=1e-4)


def test_discounts_come_from_the_counts_of_counts(tmp_path):
    """One-word lines give each bigram count twice: n1 = 8, n2 = 4, n3 = n4 = 2.

    So Y = 1/2, D1 = 1/2, D2 = 5/4 and D3+ = 1. Word e is followed by </s> twice and by nothing
    else, so it frees 5/8 for the unigrams, of which f has the share that it has after a new word.
    """
    model = estimate(tmp_path, [*"abcd", *"ef" * 2, *"ggg", *"hhhh"], 2)
    assert 10 ** (model.score(["e"], ["f"]) - model.score(["new"], ["f"])) == pytest.approx(
        5 / 8, rel=1e-4
    )


def test_the_backward_model_is_that_of_the_reversed_text(tmp_path):
    lines = toy("train.en")[:200]
    (tmp_path / "other").mkdir()
    backward = estimate(tmp_path, lines, 3, backward=True)
    plain = estimate(tmp_path / "other", [" ".join(line.split()[::-1]) for line in lines], 3)
    for line in toy("test.en")[:10]:
        words = line.split()[::-1]
        assert backward.score([], words, True) == pytest.approx(
            plain.score([], words, True), abs=1e-4
        )


def test_each_context_of_real_text_sums_to_one(tmp_path):
    model = estimate(tmp_path, toy("train.en"), 4)
    vocabulary = set(" ".join(toy("train.en")).split())
    for words in map(str.split, toy("test.en")[:8]):
        for end in range(len(words) + 1):
            assert total(model, words[:end], vocabulary) == pytest.approx(1, abs=1e-4)


@given(
    st.lists(
        st.lists(st.sampled_from(["a", "b", "c", "</s>"]), max_size=5), min_size=1, max_size=8
    ),
    st.integers(2, 5),
)
def test_each_context_of_any_text_sums_to_one(tmp_path, sentences, order):
    model = estimate(tmp_path, map(" ".join, sentences), order)
    vocabulary = {word for words in sentences for word in words} - {"</s>"}
    for history in (h for n in range(3) for h in itertools.product("abcz", repeat=n)):
        assert total(model, history, vocabulary) == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("name", ["model.arpa", "model.probing", "model.trie"])
def test_a_users_model_is_read_as_arpa_or_as_kenlms_binary(tmp_path, name):
    copy_model(ROOT / "tests/kenlm" / name, tmp_path / "lm")
    model = KenLm(lambda: tmp_path / "lm")
    assert model.score([], ["a", "b"], end=True) == pytest.approx(-0.25 - 0.125 - 0.5)
    assert model.score(["b"], ["a"]) == pytest.approx(-0.25 - 0.75)


def test_an_arpa_file_with_no_sentence_end_is_read_as_irstlm_writes_it(tmp_path):
    (tmp_path / "given").write_text(
        "\n\\data\\\nngram  1=         3\nngram  2=         1\n\n\n\\1-grams:\n"
        "-3\t<s>\t-0.5\n-2\ta\t-0.25\n-4\t<unk>\n\n\\2-grams:\n-0.5\t<s> a\n\\end\\\n"
    )
    copy_model(tmp_path / "given", tmp_path / "lm")
    assert KenLm(lambda: tmp_path / "lm").score([], ["a", "a"]) == -0.5 - 0.25 - 2


@pytest.mark.parametrize("unknown", ["", "-99\t<unk>\n"])
@pytest.mark.parametrize("copied", [True, False])
def test_a_closed_vocabulary_model_takes_a_new_word_for_its_rarest(tmp_path, unknown, copied):
    path = tmp_path / "given"
    path.write_text(
        f"\\data\\\nngram 1={4 + bool(unknown)}\nngram 2=1\n\n\\1-grams:\n{unknown}-1\t</s>\n"
        "-99\t<s>\t-0.5\n-2\ta\t-0.25\n-3\tb\n\n\\2-grams:\n-0.5\t<s> a\n\n\\end\\\n"
    )
    if copied:
        copy_model(path, tmp_path / "lm")
    model = KenLm(lambda: tmp_path / "lm" if copied else path)
    assert model.score(["a"], ["new"]) == pytest.approx(-0.25 - 3)
    assert model.score(["new"], ["a", "other", "b"]) == pytest.approx(-2 - 0.25 - 3 - 3)


def test_a_closed_vocabulary_binary_model_gives_a_new_word_a_share_by_its_size(tmp_path):
    whole = (ROOT / "tests/kenlm/model.probing").read_bytes()
    (tmp_path / "lm").write_bytes(whole.replace(struct.pack("f", -2), struct.pack("f", -100)))
    assert KenLm(lambda: tmp_path / "lm").score(["new"], ["new"]) == pytest.approx(
        log10(1 / 50), abs=1e-4
    )


@given(st.lists(st.text(min_size=1, max_size=20).map("w{}".format), min_size=1, unique=True))
def test_kenlm_finds_every_word_of_a_model_that_we_wrote(tmp_path, words):
    words = [word for word in words if word.isprintable() and " " not in word] + ["last"]
    write_language_model(text_of([words]), 2, tmp_path / "lm")
    model = kenlm.Model(str(tmp_path / "lm"))
    assert [found[1:] for found in model.full_scores(" ".join(words))] == [(2, False)] * (
        len(words) + 1
    )
