"""A person's edits of a page are carried over to its new translation, or else handed back."""

import random
from pathlib import Path

from fairseq_rare._documents.merging import merge_edits
from fairseq_rare._documents.page_units import cut_page
from fairseq_rare._documents.source import Source


def page(text):
    return cut_page(Source(Path("a.txt"), text, "utf-8", b""), [])


def merged_texts(ancestor, edited, new):
    return merge_edits([unit.digests for unit in page(ancestor).units], page(edited), page(new))


def merged(ancestor, edited, new):
    """Each letter stands for a line."""
    texts = ["".join(letter + "\n" for letter in each) for each in (ancestor, edited, new)]
    result = merged_texts(*texts)
    return "".join(result.content.decode().split()), "".join("".join(result.displaced).split())


def test_changes_of_different_lines_are_both_made():
    assert merged("abcd", "Abd", "abcXd") == ("AbXd", "")
    assert merged("abc", "ABc", "aXc") == ("AXc", "B")


def test_an_edit_follows_its_line_wherever_either_side_moves_it():
    assert merged("abc", "ABc", "cba") == ("cBA", "")
    assert merged("axbxc", "aXbYc", "cxxab") == ("cXYab", "")
    assert merged("abcd", "bcda", "1bcd") == ("bcd1", "")


def test_a_line_that_both_sides_have_added_is_there_once():
    assert merged("ab", "aXb", "aXb") == ("aXb", "")


def test_an_edited_last_line_with_no_line_end_is_not_joined_to_the_next():
    assert merged_texts("a\n", "A", "a\nb\n").content == b"A\nb"


def test_a_note_in_a_long_corrected_page_does_not_shift_the_corrections():
    ancestor = [f"line {number} of many\n" for number in range(300)]
    edited = ["A note\n", *(line.replace("many", "MANY") for line in ancestor)]
    new = [*ancestor[:200], "changed\n", *ancestor[201:]]
    result = merged_texts(*map("".join, (ancestor, edited, new)))
    assert result.displaced == ["line 200 of MANY\n"]


def changed(lines, new_lines, rng):
    result = []
    for line in lines:
        if rng.random() < 0.2:
            result.append(next(new_lines))
        if rng.random() < 0.75:
            result.append(line)
    return "".join(result)


def test_no_line_of_a_persons_and_no_new_line_is_ever_lost():
    rng = random.Random(1)
    for _ in range(500):
        ancestor = "abcdefgh"[: rng.randrange(9)]
        edited = changed(ancestor, iter("ABCDEFGH"), rng)
        new = changed(ancestor, iter("12345678"), rng)
        content, displaced = merged(ancestor, edited, new)
        assert sorted(filter(str.isupper, content + displaced)) == sorted(
            filter(str.isupper, edited)
        )
        assert list(filter(str.isdigit, content)) == list(filter(str.isdigit, new))
        assert set(filter(str.islower, content)) <= set(new)
        assert set(content) >= set(edited) & set(new)
        assert merged(ancestor, edited, ancestor) == (edited, "")
