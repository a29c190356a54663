"""What is protected in raw text, and what is ordinary prose."""

import random

import pytest
from protected_examples import CASES

from fairseq_rare._text.formats import FORMATS
from fairseq_rare._text.placeholders import Placeholders
from fairseq_rare._text.protected import find_protected, is_count, is_positional
from fairseq_rare._text.syntaxes import SYNTAXES


def texts_of(text, *formats, patterns=()):
    return [span.text for span in find_protected(text, Placeholders(frozenset(formats), patterns))]


@pytest.mark.parametrize("syntax", SYNTAXES, ids=lambda syntax: syntax.name)
def test_each_syntax_is_the_one_that_finds_its_examples(syntax):
    assert syntax.examples
    for example in syntax.examples:
        text = f"Use {example} now"
        spans = find_protected(text)
        assert " ".join(span.text for span in spans) in (example, example[1:-1])
        assert {(span.kind, span.strict) for span in spans} == {(syntax.kind, syntax.strict)}
        assert syntax.compiled.match(text, spans[-1].start)[0] == spans[-1].text


@pytest.mark.parametrize("name", FORMATS)
def test_each_declared_format_finds_its_examples(name):
    for example in FORMATS[name].examples:
        assert texts_of(f"Use {example} now", name) == [example]


@pytest.mark.parametrize(("kind", "text"), CASES)
@pytest.mark.parametrize(
    "around", ["{}", "Use {} now", "Use {}.", "(see {})", "请用{}。", "“{}”, then"]
)
def test_a_span_is_found_whole_wherever_it_stands(kind, text, around):
    found = find_protected(around.replace("{}", text))
    assert [(span.kind.value, span.text) for span in found] == [(kind, text)]


@pytest.mark.parametrize(
    "prose",
    [
        "50% of the users, or 5 % of them, got 20%off and a 100%ige cure.",
        "If a < b and c > d, or a <b and c> d, then x<3.",
        "It costs $10, $5 million or US$5.",
        "Yes and/or no; he/she/they drove at 50 km/h.",
        "E.g. the U.S. at 5:30 p.m., i.e. late. Wait...and see.Then go.",
        "R&D at AT&T; Q&A with a PhD from McGill in the 1990s, the 7th time.",
        "It was 1.000.000 or 1,234.56 or 3.11.",
        "None of it is true. 下午3:30 开会。",
        "Well--that is #1 (really).",
        "This is _very important_ and __quite so__ for _you_.",
        "Select None to skip.",
        "It costs $5, or %50 less in Turkish; see [this](x), [Applause] or ~about.",
        "At 10:30 on 03/04/2020, 31.12.2020 or 2024-01-31, 3/4 of them.",
    ],
)
def test_ordinary_prose_has_no_span(prose):
    assert find_protected(prose) == []


def test_an_icu_message_keeps_its_skeleton_and_leaves_its_branches_to_translate():
    text = "{n, plural, =0 {No files} one {# file in {dir}} other {# files}} left"
    assert [(span.text, span.breaks) for span in find_protected(text)] == [
        ("{n, plural, =0 {", True),
        ("} one {", True),
        ("#", False),
        ("{dir}", False),
        ("} other {", True),
        ("#", False),
        ("}}", True),
    ]


def test_a_programs_constants_are_code_inside_a_sentence():
    found = find_protected("True, it must be True, False or None.")
    assert [span.text for span in found] == ["True", "False", "None"] and found[0].start > 0


def test_some_spans_need_a_space_before_them():
    found = find_protected("Hi :name, use -v with .NET and .env; note:this, well-a")
    assert [span.text for span in found] == [":name", "-v", ".NET", ".env"]


def test_a_block_tag_that_a_sentence_speaks_of_does_not_break_it():
    for text in ("From the start up to <body>", "Put a <p> tag here", "Open the <table>."):
        assert not find_protected(text)[0].breaks
    for text in ("one <br> two", "one <li>two", "one <p> Two", "one <p> two</p>", "<p> one"):
        assert find_protected(text)[0].breaks


def test_a_spelt_line_break_is_no_path():
    assert [span.text for span in find_protected(r"one\ntwo\nthree")] == [r"\n", r"\n"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Cannot copy `%s' into the folder `%s'", ["%s", "%s"]),
        ("`%s'を`%d'に", ["%s", "%d"]),
        ("Use `all' or `none' here", []),
        ("Run `make` if it's `old`", ["`make`", "`old`"]),
        ("  -0, --null    end each line", ["-0", "--null"]),
        ("It fell to -5 today", []),
        ("a <b and c> d</b>", ["<b and c>", "</b>"]),
    ],
)
def test_what_is_around_a_piece_of_text_decides_whether_it_is_a_span(text, expected):
    assert texts_of(text) == expected


@pytest.mark.parametrize(
    ("before", "url", "after"),
    [
        ("See ", "https://zh.wikipedia.org/wiki/北京", "."),
        ("See ", "https://example.org/产品/手机2", " for more."),
        ("详见", "https://zh.wikipedia.org/wiki/北京", "。"),
        ("请打开", "https://example.org/文档/a.html", "了解详情。"),
        ("请访问", "https://example.org/", "获取更多信息。"),
        ("请访问 ", "https://example.org/help", "获取更多信息"),
        ("", "https://example.org/", "をご覧ください"),
        ("詳細は", "https://ja.wikipedia.org/wiki/東京", "を参照してください。"),
        ("", "https://example.org", "에서 확인하세요."),
    ],
)
def test_a_url_takes_the_words_of_its_path_but_not_the_prose_after_it(before, url, after):
    assert texts_of(before + url + after) == [url]


def test_a_declared_format_is_read_as_its_program_reads_it():
    assert texts_of("90% full") == []
    assert texts_of("90% full", "c") == ["% f"]
    assert texts_of("%d%% of 90% voll", "c") == ["%d", "%%", "%"]
    assert texts_of("%d %B %Y", "python") == ["%d", "%B", "%Y"]
    assert texts_of("%sfoo%d", "c") == ["%s", "%d"]
    assert texts_of("%1 of %s", "c", "qt") == ["%1", "%s"]
    assert texts_of("{{a}} {0}", "python-brace") == ["{{a}}", "{0}"]


def test_a_format_that_a_message_denies_has_no_placeholders():
    denied = Placeholders(frozenset({"no-c"}))
    assert find_protected("5%d off, %sure", denied) == []
    [span] = find_protected("%s is the size", denied)
    assert span.kind.value == "code" and not span.strict and not is_positional(span)
    [span] = find_protected("%s is the size", Placeholders(frozenset({"no-c", "python"})))
    assert span.strict


def test_the_users_patterns_come_first_but_leave_tags_and_urls_whole():
    patterns = (r"@@\w+@@", r"<<.*?>>", "z*")
    text = 'Hi @@first_name@@, <a href="@@url@@">see</a> <<b>> at http://x.org/@@id@@/ a_@@b@@'
    assert texts_of(text, patterns=patterns) == [
        "@@first_name@@",
        '<a href="@@url@@">',
        "</a>",
        "<<b>>",
        "http://x.org/@@id@@/",
        "@@b@@",
    ]
    [span] = find_protected("Hi [user]", Placeholders(patterns=(r"\[\w+\]",)))
    assert span.strict and span.kind.value == "placeholder"


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("Add %(counter)s images to %(name)s", ["%(counter)s"]),
        ("%(name)s has %(numFiles)s files", ["%(numFiles)s"]),
        ("'%s' has %s files", ["%s"]),
        ("%s has %d files", ["%d"]),
        ("Files: %s", []),
    ],
)
def test_one_placeholder_of_a_plural_message_holds_the_count(text, counts):
    spans = find_protected(text, Placeholders(is_plural=True))
    assert [span.text for span in spans if is_count(span)] == counts


def test_only_fields_without_a_number_or_a_name_are_filled_by_their_order():
    ordered = "%s %-5d %+v %,d %qD %<PRIu64> {} {:d} ~a `%s`".split()
    free = "%1$s %[1]s %(a)s %<a>s {0} {a} %% %1 %count% %APPDATA% %name $a".split()
    spans = find_protected(" ".join(ordered + free))
    assert [span.text for span in spans if is_positional(span)] == ordered
    assert not any(is_positional(span) or is_count(span) for span in find_protected("%d %B %Y"))


def test_spans_are_in_order_apart_and_never_hold_a_masked_character():
    generator = random.Random(0)
    parts = [example for syntax in SYNTAXES for example in syntax.examples]
    parts += [*"\0 <>{}%`'\"/.", "{n, plural, one {", "} other {", "}}", "word"] * 8
    for _ in range(500):
        text = "".join(generator.choices(parts, k=8))
        formats = frozenset(generator.sample(["c", "no-c", "python-brace", "lisp", "x"], 1))
        patterns = generator.choice([(), ("o.",)])
        end = 0
        for span in find_protected(text, Placeholders(formats, patterns, is_plural=True)):
            assert end <= span.start < span.end
            assert span.text == text[span.start : span.end] and "\0" not in span.text
            end = span.end
