"""Messages in the formats of ICU and Java: their apostrophes, plurals and branches."""

import pytest
from catalogues import entry_for


@pytest.fixture
def po(tmp_path):
    return tmp_path / "messages.po"


@pytest.mark.parametrize(
    ("flags", "message", "segment", "translation", "expected"),
    [
        ("java-format", "No user {0}", None, "L'ami {0} n'est", "L''ami {0} n''est"),
        ("java-format", "Can''t: ''{0}''", "Can't: '{0}'", "Non: '{0}'", "Non: ''{0}''"),
        ("java-format", "At {0,time,H'h'}", None, "L'an {0,time,H'h'}", "L''an {0,time,H'h'}"),
        ("python-brace-format", "The {0}", None, "L'{0}", "L'{0}"),
        ("icu-message-format", "See the {a}", None, "C'est l'{a}", "C'est l''{a}"),
        ("", "See the {thing}", None, "C'est l'{thing}", "C'est l’{thing}"),
        ("", "See the {0}", None, "C'est l'{0}", "C’est l’{0}"),
        (
            "",
            "{n, plural, one {The {a} of #} other {all}}",
            None,
            "{n, plural, one {C'est l'{a} d'#} other {l'}}",
            "{n, plural, one {C'est l''{a} d''#} other {l''}}",
        ),
        (
            "",
            "{g, select, other {It''s {a}}}",
            "{g, select, other {It's {a}}}",
            "{g, select, other {C'est l'{a}}}",
            "{g, select, other {C''est l''{a}}}",
        ),
    ],
)
def test_an_apostrophe_is_doubled_where_it_would_quote(
    po, flags, message, segment, translation, expected
):
    entry = entry_for(po, message, {segment or message: translation}, flags)
    assert (entry.msgstr, entry.fuzzy) == (expected, False)


@pytest.mark.parametrize(
    ("message", "reason"),
    [("Type '{'x'}' in {0}", "quotes a brace"), ("See {0,choice,0#it''s|1<{0} files}", "choice")],
)
def test_a_java_message_with_quoted_braces_or_a_choice_needs_review(po, message, reason):
    entry = entry_for(po, message, {message: message + "!"}, "java-format")
    assert entry.fuzzy and reason in entry.tcomment and entry.msgstr == message + "!"


@pytest.mark.parametrize(
    ("target", "message", "missing"),
    [
        ("ru", "{n, plural, one {a} other {b}}", "few, many"),
        ("ru", "{g, select, other {{n, plural, offset:1 one {a} few {b} other {c}}}}", "many"),
        ("ar", "{n, plural, =0 {a} =1 {b} two {c} other {d}}", "few, many"),
        ("it", "{n, selectordinal, one {a} two {b} few {c} other {d}}", "many"),
        ("ru", "{n, selectordinal, other {a}}", None),
        ("ru", "{g, select, one {a} other {b}}", None),
        ("de", "{n, plural, =1 {a} other {b}}", None),
        ("fr", "{n, plural, one {a} other {b}}", None),  # `many` is for whole millions
    ],
)
def test_an_icu_plural_without_the_targets_categories_needs_review(po, target, message, missing):
    entry = entry_for(po, message, {message: message.replace("{a}", "{A}")}, target=target)
    assert (entry.tcomment.partition(" has: ")[2] if entry.fuzzy else None) == missing


@pytest.mark.parametrize(
    ("message", "segment"),
    [
        (
            "{g, select, male {He} other {They}} replied.\n",
            "{g, select, male {He replied.} other {They replied.}}\n",
        ),
        (
            "{g, select, male {He} other {It}} ate {n, plural, one {# nut} other {# nuts}}",
            "{g, select, male {{n, plural, one {He ate # nut} other {He ate # nuts}}} "
            "other {{n, plural, one {It ate # nut} other {It ate # nuts}}}}",
        ),
    ],
)
def test_the_engine_sees_each_branch_of_an_icu_message_as_a_whole_sentence(po, message, segment):
    entry = entry_for(po, message, {segment: segment.replace("He", "Il")})
    assert (entry.msgstr, entry.fuzzy) == (segment.replace("He", "Il"), False)


@pytest.mark.parametrize(
    "message",
    [
        "Ticket #5 has {n, plural, one {a reply} other {replies}}",
        "{a, plural, one {# cat} other {# cats}} and {b, plural, one {# dog} other {# dogs}}",
        "%s {g, select, male {thanks him} other {thanks them}}",
    ],
)
def test_text_that_cannot_move_into_the_branches_stays_and_is_marked(po, message):
    entry = entry_for(po, message, {message: message + "!"})
    assert entry.msgstr == message + "!" and "translated apart" in entry.tcomment
