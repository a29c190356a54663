"""Markdown's emphasis and links inside a message or a line."""

import pytest
from functions import identity, table, wrap

import fairseq_rare
from fairseq_rare._pipeline.segments import parse_raw
from fairseq_rare._text.placeholders import Placeholders


def faults_of(source, translation, target="de"):
    faults = fairseq_rare.check(source, translation, source_lang="en", target_lang=target)
    return [(fault.message, fault.certain) for fault in faults if fault.kind in ("tag", "url")]


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("**", "**"),
        ("_", "_"),
        ("~~", "~~"),
        ("***", "***"),
        ("[", "](https://example.org/a%20b_(c))"),
        ("[", '](../report.md "The title")'),
        ("[", "](%s)"),
        ("[**", "**]({url})"),
        ("![", "](report.png)"),
    ],
)
def test_emphasis_and_links_move_with_their_words(opening, closing):
    words = {"Please open the report now.": "Den Bericht bitte jetzt öffnen.", "report": "Bericht"}
    translator = wrap(table(words))
    (result,) = translator.translate_with_records(f"Please open the {opening}report{closing} now.")
    assert result.text == f"Den {opening}Bericht{closing} bitte jetzt öffnen."
    assert result.review == []
    assert translator.seen[0] == "Please open the report now."


def test_single_asterisks_are_emphasis_in_a_message_and_prose_in_a_line():
    source = "Please open the *report* now."
    for is_message, given in ((True, "Please open the report now."), (False, source)):
        segment = parse_raw(source, "en", None, Placeholders(is_message=is_message))
        assert segment.text == given


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("This is _very important_ for you.", "Das ist _sehr wichtig_ für dich."),
        ("The browser shows each <contents> now.", "Der Browser zeigt jetzt alle <contents>."),
    ],
)
def test_signs_that_the_engine_wrote_by_itself_are_not_doubled(source, translation):
    assert wrap(lambda text: translation).translate(source) == translation


@pytest.mark.parametrize(
    "text",
    [
        "The area is a * b * c here.",
        "The area is width*height*depth here.",
        "Set snake_case and other_name here.",
        "Delete *.txt and *.md files.",
        "Continue? [y/N](default is no)",
        "Use '*' for all or '*' for none.",
        "Fields with (*) are required, and (*) is shown.",
        "Call items[index](value) first.",
        "Call items[row][column](value) first.",
        "Pass *args and **kwargs on.",
        "*** Warning: the disk is full ***",
        "Define __init__ first.",
        "Match `*a*` or `[b](c)` here.",
        "Copy ~/one~ to the disk.",
    ],
)
def test_signs_that_are_no_markup_reach_the_engine_and_raise_no_alarm(text):
    translator = wrap(identity)
    assert translator.translate(text) == text
    assert " ".join(translator.seen).startswith(text)
    assert faults_of(text, "Etwas ganz anderes steht hier.") == []


@pytest.mark.parametrize(
    ("source", "translation", "message", "certain"),
    [
        ("Read **the terms**.", "Lies **die Regeln.", "a '**' has lost its partner", True),
        ("Read _the terms_.", "Lies _die Regeln.", "a '_' has lost its partner", True),
        ("Read **the terms**.", "Lies ** die Regeln **.", "'**' is shown as it is", True),
        ("Read **the terms**.", "Lies die Regeln.", "an emphasis with '**' is missing", False),
        ("Read _the terms_.", "Lies _ die Regeln _.", "'_' is shown as it is", False),
        ("Read [the terms](%s).", "Lies [die Regeln] (%s).", "'%s' is broken or missing", True),
        ("Read [the terms](terms).", "Lies [die Regeln](Regeln).", "leads to 'Regeln'", True),
        ("Read [the terms](#terms).", "Lies [die Regeln](#regeln).", "leads to '#regeln'", False),
    ],
)
def test_the_check_finds_markdown_that_no_longer_renders(source, translation, message, certain):
    ((found, is_certain),) = faults_of(source, translation)
    assert message in found
    assert is_certain is certain


def test_a_translator_may_choose_other_delimiters_and_another_order():
    source = "Read _the terms_ in [the book](book.md 'A book') **now**."
    assert faults_of(source, "Lies **jetzt** im [Buch](book.md 'Ein Buch') *die Regeln*.") == []


def test_underscores_between_chinese_characters_become_asterisks():
    translator = wrap(
        table({"Open the report now.": "现在打开报告吧。", "report": "报告"}), target="zh"
    )
    (result,) = translator.translate_with_records("Open the _report_ now.")
    assert (result.text, result.review) == ("现在打开*报告*吧。", [])


def test_emphasis_that_cannot_render_beside_its_punctuation_is_marked():
    words = {'Open "report" now.': '现在打开"报告"吧。', "report": "报告"}
    (result,) = wrap(table(words), target="zh").translate_with_records('Open **"report"** now.')
    assert result.text == '现在打开**"报告"**吧。'
    assert "'**' is shown as it is" in result.review[0]


def test_a_link_whose_target_is_filled_by_its_order_does_not_pass_another_placeholder():
    translator = wrap(identity)
    translator.translate("Ask %s about [the terms](%s).")
    assert translator.seen[0] == "Ask %s about [the terms](%s)."
