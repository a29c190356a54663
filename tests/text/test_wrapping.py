"""Sentences that were wrapped by hand are joined, and their translations are wrapped again."""

import pytest

from fairseq_rare._text.wrapping import line_break, unwrapped, wrap_points

WRAPPED = [
    "The changes have not\nbeen saved.",
    "The file was written by a newer version of\nLibreOffice and cannot be opened.",
    "If the disk is full,\nnothing is saved",
    "    We have sent you a link to set\n    your password again.",
    "You can use the link in this message to set\n      your password again.",
]
NOT_WRAPPED = [
    "The file is gone.\nTry again.",
    "Choose one of these:\n- red\n- green",
    "You can do any of these\n1. save the file\n2. close it.",
    "Usage: cp [OPTION]... SOURCE DEST\nor cp [OPTION]... SOURCE",
    "Name of the file: %s\nSize: %d",
    "Saving the file failed\nThe disk is full.",
    "cannot switch branch while cherry-picking\nConsider quitting it, or add a worktree.",
    "To undo it you can run\n  git reset --hard.",
    "You can choose\n  the red one\n  the green one",
    "Warning\nthe disk is full.",
    "The first paragraph is here\n\nand the second is here.",
    "-a    show all the files\n-l    use a long listing",
]


@pytest.mark.parametrize("text", WRAPPED)
def test_a_break_inside_a_sentence_becomes_a_space(text):
    assert unwrapped(text) == text.replace("\n", " ")


@pytest.mark.parametrize("text", NOT_WRAPPED)
def test_a_break_that_lays_out_the_text_stays(text):
    assert unwrapped(text) == text


@pytest.mark.parametrize("text", WRAPPED)
def test_a_copy_of_the_source_gets_its_own_breaks_back(text):
    assert wrap_points(unwrapped(text), text, ()) == [text.index("\n")]


def test_a_translation_is_broken_about_where_its_source_was():
    translation = "Die Änderungen wurden nicht gespeichert."
    [point] = wrap_points(translation, "The changes have not\nbeen saved.", ())
    assert translation[:point] == "Die Änderungen wurden nicht"


def test_a_new_line_gets_the_sources_indent_once():
    assert line_break("aa bb", 2, "xx\n   yy") == "\n   "
    assert line_break("xx    yy", 2, "xx\n   yy") == "\n"


def test_no_break_falls_at_a_closed_offset():
    assert wrap_points("aa bb cc", "xx\nyy zz", {2}) == [5]
    assert wrap_points("aa bb cc", "xx\nyy zz", {2, 5}) == []


def test_chinese_is_broken_between_characters_but_not_before_punctuation():
    assert wrap_points("更改，未存", "abcde\nfghij", ()) == [3]
