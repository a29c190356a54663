"""The line with which a command ends."""

from fairseq_rare._rare.translating.notices import ReviewCount


def test_the_first_line_to_review_is_named_as_an_editor_and_as_fairseq_count_it():
    count = ReviewCount(None)
    count.add(0, [])
    count.add(4, ["'hoguhok' is unknown"])
    assert str(count) == (
        "1 of 2 lines to review; the first is line 5 (fairseq's S-4): 'hoguhok' is unknown"
    )
