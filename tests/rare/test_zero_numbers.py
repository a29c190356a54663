"""Numbers keep their value on their way through `zero`."""

import pytest
from handmade import make_resources, output, style

from fairseq_rare._rare.methods.review import faults_of
from fairseq_rare._rare.methods.swaps import FixedWords
from fairseq_rare._rare.methods.zero import Zero
from fairseq_rare._text.kinds import Kind

ENTRIES = {
    **dict.fromkeys(["2|2", "3|3", "5|5", "7|7", "15|15", "人|people", "个|units", "，|,"], 30),
    **dict.fromkeys(["万|million", "月|months", "uhr|pm", "次|times", "7|seven"], 30),
    "次|3": 2,
    "4th|fourth": 3,
    "次|occasions": 3,
}
KNOWN = "2 3 5 7 15 人 个 ， 万 月 uhr 次 people units , million months pm times seven July 50,000"


def zero_for(lang):
    source_style = style(lang, "CJK" if lang == "zh" else "LATIN")
    blanks = ["<rare:*>", "<rare:*0>"]
    return Zero(make_resources(ENTRIES, KNOWN, blanks=blanks, source_style=source_style))


def restored(lang, source, written, attended):
    """`{0}` in `written` is the first word that the model read."""
    zero = zero_for(lang)
    replacement = zero.replace(source.split())
    model = output(written.format(*replacement.words), attended, len(replacement.words))
    restoration = zero.restore(replacement, model)
    review = [fault.message for fault in faults_of(replacement, restoration)]
    return " ".join(restoration.words), review


@pytest.mark.parametrize(
    ("lang", "source", "written", "attended", "expected"),
    [
        ("zh", "5 万 人", "50,000 people", [0, 2], "50,000 people"),
        ("zh", "5 万 人", "5 million people", [0, 1, 2], "50,000 people"),
        ("zh", "5 万 人", "5 people", [0, 2], "50,000 people"),
        ("de", "15 uhr", "3 pm", [0, 1], "3 pm"),
        ("de", "15 uhr", "15 pm", [0, 1], "3 pm"),
        ("zh", "7 月", "July", [0], "July"),
        ("zh", "7 月", "seven months", [0, 1], "July"),
        ("zh", "35 亿个 人", "{0} people", [0, 2], "3.5 billion people"),
        ("zh", "三百五十个 人", "{0} people", [0, 2], "350 people"),
        ("zh", "３５０ 人", "{0} people", [0, 1], "350 people"),
        ("zh", "3 次", "<rare:*0> 3 times", [0, 0, 1], "3 times"),
        ("zh", "3 次", "3 3 times", [0, 0, 1], "3 times"),
        ("zh", "3 次", "3 <rare:*0>", [0, 1], "3 times"),
        ("de", "4th 人", "people", [1], "fourth people"),
        ("de", "0", "<rare:*0>", [0], "0"),
    ],
)
def test_zero_lets_a_right_number_stand_and_overwrites_a_wrong_one(
    lang, source, written, attended, expected
):
    assert restored(lang, source, written, attended)[0] == expected


def test_a_long_list_of_numbers_keeps_its_order():
    numbers = [str(k * 37 % 101) for k in range(50)]
    assert restored("zh", " ， ".join(numbers) + " 人", "{0} people", [0, 1]) == (
        " , ".join(numbers) + " people",
        [],
    )


def test_a_forced_number_is_marked_for_review():
    assert restored("zh", "42 人", "people", [1]) == ("42 people", ["'42' was put in by force"])


def test_a_number_inside_a_term_is_the_terms():
    term = FixedWords(range(2), Kind.TERM, ("Five", "Myriad"))
    swaps = zero_for("zh").replace(["5", "万", "人"], [term]).swaps
    assert [swap.translation for swap in swaps.values()] == [("Five", "Myriad")]
