"""A person's edits of a page are carried over to its new translation, or else handed back."""

import random

from fairseq_rare._documents.ledger import line_digests
from fairseq_rare._documents.merging import merge_edits


def merged(ancestor, edited, new, wraps=False):
    """Each letter stands for a line."""
    texts = ["".join(letter + "\n" for letter in each).encode() for each in (ancestor, edited, new)]
    page = merge_edits(line_digests(texts[0]), texts[1], texts[2], wraps)
    return "".join(page.content.decode().split()), "".join(
        b"".join(page.displaced).decode().split()
    )


def test_changes_of_different_lines_are_both_made():
    assert merged("abcd", "Abd", "abcXd") == ("AbXd", "")
    assert merged("abc", "ABc", "aXc") == ("AXc", "B")


def test_the_lines_of_a_wrapped_sentence_are_not_mixed():
    assert merged("abc", "ABc", "aXc", wraps=True) == ("aXc", "AB")


def test_an_edited_last_line_with_no_line_end_is_not_joined_to_the_next():
    page = merge_edits(line_digests(b"a\n"), b"A", b"a\nb\n", wraps=False)
    assert page.content == b"A\nb\n"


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
    for _ in range(2000):
        ancestor = "abcdefgh"[: rng.randrange(9)]
        edited = changed(ancestor, iter("ABCDEFGH"), rng)
        new = changed(ancestor, iter("12345678"), rng)
        content, displaced = merged(ancestor, edited, new, wraps=rng.random() < 0.5)
        assert sorted(filter(str.isupper, content + displaced)) == sorted(
            filter(str.isupper, edited)
        )
        assert list(filter(str.isdigit, content)) == list(filter(str.isdigit, new))
        assert set(filter(str.islower, content)) <= set(new)
        assert set(content) >= set(edited) & set(new)
        assert merged(ancestor, edited, ancestor) == (edited, "")
