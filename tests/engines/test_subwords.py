"""Spelling a piece that a model's vocabulary lacks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_rare._engines.subwords import fit_to_vocabulary, open_bpe


def test_a_missing_piece_is_spelt_in_the_fewest_known_ones():
    vocabulary = {"▁I", "▁", "▁per", "▁perh", "haps", *"perhas"}
    assert fit_to_vocabulary(["▁I", "▁perhaps"], vocabulary) == ["▁I", "▁per", "haps"]


def test_a_piece_with_a_letter_that_the_model_lacks_is_one_unk():
    assert fit_to_vocabulary(["▁", "aЖЖ"], {"▁", "a"}) == ["▁", "<unk>"]


def test_bpe_tokens_keep_their_place_in_the_word():
    vocabulary = {"lo@@", "w@@", "w", "er"}
    assert fit_to_vocabulary(["low@@", "er", "low"], vocabulary, "@@") == (
        "lo@@ w@@ er lo@@ w".split()
    )


@given(st.lists(st.text("abc", min_size=1)), st.sets(st.text("abc", min_size=1, max_size=3)))
def test_a_vocabulary_with_every_letter_spells_any_text(pieces, longer):
    vocabulary = {*"abc", *longer}
    tokens = fit_to_vocabulary(pieces, vocabulary)
    assert "".join(tokens) == "".join(pieces)
    assert set(tokens) <= vocabulary


@pytest.mark.parametrize("codes", ["#version: 0.2\nl o\nlo w</w>\n", "l o 9\nlo w</w> 8\n"])
def test_codes_saved_with_a_byte_order_mark_crlf_and_an_empty_line_are_read(tmp_path, codes):
    (tmp_path / "codes").write_text(codes + "\n", encoding="utf-8-sig", newline="\r\n")
    assert open_bpe(tmp_path / "codes").segment("low lot") == "low lo@@ t"
