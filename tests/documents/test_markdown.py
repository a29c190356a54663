"""Markdown files: what is translated, what stays, and that no engine can change the structure."""

import codecs
import re

import pytest
import yaml
from documents import Translator, translated
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_structure import PARSER, structure_of

from fairseq_rare._documents.passages import SHORT_TAG
from fairseq_rare._errors import RareError

PAGE = """\
Setting up
==========

Run `make all` and read [the guide](docs/guide.md "Guide"), or *ask* <b>us</b>.

> - [x] A task that is long enough to be wrapped by its writer, who then went on
>   to a second line with **bold _nested_ words** and a [reference][ref].\\
>   After the break comes ![a logo](logo.png) and <kbd>Ctrl</kbd>.

1. First, see [ref] or <https://example.org>.

   ```sh
   echo code stays
   ```

## Options ##

| name | what it does |
|------|:-------------|
| `-v` | Says more \\| less ~~now~~ |

left | right
--- | ---
one | two

    indented code stays

<details>
<summary title="stays">Click here</summary>

Hidden text.

</details>

[ref]: https://example.org/ref "Title stays"
"""


@pytest.fixture
def page(tmp_path):
    return lambda text, *rest, **options: translated(tmp_path / "page.md", text, *rest, **options)


def test_only_the_prose_of_a_page_changes(page):
    expected = """\
SETTING UP
==========

RUN `make all` AND READ [THE GUIDE](docs/guide.md "Guide"), OR *ASK* <b>US</b>.

> - [x] A TASK THAT IS LONG ENOUGH TO BE WRAPPED BY ITS WRITER, WHO THEN WENT ON
>   TO A SECOND LINE WITH **BOLD _NESTED_ WORDS** AND A [REFERENCE][ref].\\
>   AFTER THE BREAK COMES ![A LOGO](logo.png) AND <kbd>Ctrl</kbd>.

1. FIRST, SEE [REF] OR <https://example.org>.

   ```sh
   echo code stays
   ```

## OPTIONS ##

| NAME | WHAT IT DOES |
|------|:-------------|
| `-v` | SAYS MORE \\| LESS ~~NOW~~ |

LEFT | RIGHT
--- | ---
ONE | TWO

    indented code stays

<details>
<summary title="stays">CLICK HERE</summary>

HIDDEN TEXT.

</details>

[ref]: https://example.org/ref "Title stays"
"""
    assert page(PAGE) == expected


def test_the_engine_gets_whole_paragraphs_with_short_tags(page):
    translator = Translator()
    page("> Press [the `go`\n> key](u) to\n> **start**[^1] &amp; \\*stop\\*.\n", translator)
    assert translator.segments == ["Press <g1>the <x2/> key</g1> to <g3>start</g3><x4/> & *stop*."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A [^note] b[^note]\n\n[^note]: c\n", "A [^note] B[^note]\n\n[^note]: C\n"),
        ("> [!NOTE]\n> a b\n", "> [!NOTE]\n> A B\n"),
        ("> [!tip] a\n> b\n", "> [!tip] A\n> B\n"),
        ("## a {#setup .wide}\n", "## A {#setup .wide}\n"),
        ("a [b](u){: .btn} c\n{: .note}\n", "A [B](u){: .btn} C\n{: .note}\n"),
        ("a [b]({{ site.url }}/x) {{ v | f }}\n", "A [B]({{ site.url }}/x) {{ v | f }}\n"),
        ("{% if x %}\na\n{% else %}\nb\n{% endif %}", "{% if x %}\nA\n{% else %}\nB\n{% endif %}"),
        ("{% highlight c %}\nint a;\n\nb\n{% endhighlight %}", None),
        ("{{< highlight go >}}\nvar a\n\nb\n{{< /highlight >}}", None),
        ("{{% note %}}\na\n{{% /note %}}\n", "{{% note %}}\nA\n{{% /note %}}\n"),
        ('a {{< ref "x y" >}} b', 'A {{< ref "x y" >}} B'),
        ("`{{` a `}}`", "`{{` A `}}`"),
        (":::note a\nb\n:::\n", ":::note A\nB\n:::\n"),
        (":::tip[a]\nb\n:::\n", ":::tip[A]\nB\n:::\n"),
        ("::: package.module\n", None),
        ('!!! note "a"\n    b\n\n    c\n', '!!! note "A"\n    B\n\n    C\n'),
        ("!!! warning\n\n    b\n", "!!! warning\n\n    B\n"),
        ('=== "a"\n\n    ```\n    b\n    ```\n', '=== "A"\n\n    ```\n    b\n    ```\n'),
        ("a\n: b\n", "A\n: B\n"),
        ("[TOC]\n\n:warning: a [[wiki page]]", "[TOC]\n\n:warning: A [[wiki page]]"),
        ("a $x_i$ b $5-$10 c\n\n$$\nx\n$$\n", "A $x_i$ B $5-$10 C\n\n$$\nx\n$$\n"),
        ("a [b][package.function] c", "A [B][package.function] C"),
        ('a <span translate="no">b</span> <file>', 'A <span translate="no">b</span> <file>'),
        ("a <!-- b --> c<br>\nd", "A <!-- b --> C<br>\nD"),
        ("[![a](x.svg)](u)\n[![b](y.svg)](v)\n", "[![A](x.svg)](u)\n[![B](y.svg)](v)\n"),
        ("<pre>\na\n\nb\n</pre>\n", None),
        ("&copy; a&nbsp;b \\_c\\_", "&copy; A&nbsp;B \\_C\\_"),
        ("", None),
    ],
)
def test_what_renderers_and_site_generators_read_stays(page, text, expected):
    assert page(text) == (text if expected is None else expected)


def test_links_whose_text_is_their_label_get_the_label(page):
    words = {"See <g1>the guide</g1>, <g2>news</g2>.": "Siehe <g2>Neues</g2>, <g1>Hilfe</g1>."}
    definitions = "\n\n[the guide]: a.md\n[news]: b.md\n[logo]: c.png\n"
    text = page(
        "See [the guide], [news][].\n\n![logo]" + definitions,
        Translator(words | {"logo": "Zeichen"}),
    )
    assert text == "Siehe [Neues][news], [Hilfe][the guide].\n\n![Zeichen][logo]" + definitions


def test_a_translated_heading_keeps_the_anchor_that_a_link_leads_to(page):
    links = "[`1`](#whats-new-in-x) [`2`](#usage-1) [`3`](#api) [`4`](#own)\n"
    text = links + "# What's new in `x`?\n# Usage\n# Usage\n# API\n# Own {#own}\n"
    words = {"What's new in <x1/>?": "Neu in <x1/>", "Usage": "Gebrauch", "Own": "Eigen"}
    assert page(text, Translator(words)) == links + (
        '# <a id="whats-new-in-x"></a>Neu in `x`\n# Gebrauch\n# <a id="usage-1"></a>Gebrauch\n'
        "# API\n# Eigen {#own}\n"
    )


@pytest.mark.parametrize(
    ("text", "answer", "expected"),
    [
        ("May first", "1. Mai", "1\\. Mai"),
        ("Number one", "# eins", "\\# eins"),
        ("# Sharp", "C #", "# C \\#"),
        ("- Done", "[x] fertig", "- \\[x\\] fertig"),
        ("| a |\n|-|", "b | c", "| b \\| c |\n|-|"),
        ("Stars", "*viele* Sterne", "\\*viele\\* Sterne"),
        ("Product", "a * b, snake_case [y/N] & mehr", "a * b, snake_case [y/N] & mehr"),
        ("Script", "<script>x</script>", "\\<script>x\\</script>"),
        ("Value", "{{ secret }}", "\\{\\{ secret \\}\\}"),
        ("Lines", "eins\n\n- zwei", "eins - zwei"),
        ("Go [now](u)", "Los!<g1>jetzt</g1>", "Los\\![jetzt](u)"),
        ("Be _very_ fast", "要<g1>非常</g1>快", "要*非常*快"),
        ("Use **Save** now", "用<g1>「保存」</g1>吧", "用<strong>「保存」</strong>吧"),
        ("Be *very* fast", "Sei<g1> sehr </g1>schnell", "Sei *sehr* schnell"),
        ("![a](u)", "b] c", "![b\\] c](u)"),
    ],
)
def test_a_translation_is_spelt_so_that_it_is_shown_as_it_is(page, text, answer, expected):
    class Answers(Translator):
        def _translate(self, segment):
            self.table[segment] = answer
            return super()._translate(segment)

    assert page(text, Answers()) == expected


def test_a_translation_that_no_spelling_can_hold_gives_way_to_its_source(page):
    translator = Translator({"Either <x1/> or <x2/>": "<x1/><x2/> geht"})
    assert page("Either `a` or `b`", translator) == "Either `a` or `b`"
    assert "would change the page's structure" in translator.translations[0].review[0]


def test_a_paragraph_is_wrapped_as_its_source_and_no_line_starts_a_list(page):
    source = "- " + "word " * 14 + "\n  more words"
    answer = "Wort " * 14 + "1. Mai - und # mehr"
    text = page(source, Translator({" ".join(source[2:].split()): answer}))
    assert text == "- " + "Wort " * 12 + "Wort\n  Wort 1. Mai - und # mehr"


def test_a_paragraph_with_a_sentence_on_each_line_stays_so(page):
    words = {"It is short. It works.": "Es ist kurz. Es geht."}
    assert page("It is short.\nIt works.\n", Translator(words)) == "Es ist kurz.\nEs geht.\n"


def test_a_line_end_between_chinese_characters_is_no_space(page):
    translator = Translator()
    page("打开这个\n文件。", translator, source="zh", target="en")
    assert translator.segments == ["打开这个文件。"]


def test_front_matter_has_its_shown_texts_translated_and_its_language_set(page):
    text = (
        "---\ntitle: Setup # why\nslug: setup\nlang: en\ntags: [a, b]\nsubtitle: 'It''s'\n"
        "description: >\n  Two\n  lines\nsummary: 2024\nauthor:\n  title: Dr\n---\nBody\n"
    )
    result = page(text, Translator({"Setup": "Teil 1: Start", "Two lines": "no"}))
    assert yaml.safe_load(result.split("---")[1]) == {
        **yaml.safe_load(text.split("---")[1]),
        "title": "Teil 1: Start",
        "lang": "de",
        "subtitle": "IT'S",
        "description": "no",
    }
    assert "# why\n" in result
    assert result.endswith("---\nBODY\n")


def test_front_matter_in_toml_is_read_too(page):
    text = '+++\ntitle = \'Setup\'\nslug = "setup"\n[menu]\ntitle = "stays"\n+++\n'
    assert page(text, Translator({"Setup": 'Der "Start"'})) == text.replace(
        "'Setup'", '"Der \\"Start\\""'
    )


def test_a_rule_at_the_top_is_no_front_matter(page):
    assert page("---\n\nSome prose\n\n---\n") == "---\n\nSOME PROSE\n\n---\n"


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"), [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")]
)
def test_a_file_keeps_its_line_ends_and_encoding(page, newline, mark, encoding):
    def saved(text):
        return mark + text.replace("\n", newline).encode(encoding)

    text = "---\ntitle: Café\n---\n:::note ü\nb\n:::\n\n" + PAGE
    assert page(saved(text)) == saved(page(text))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"fine\ncaf\xe9", r"page.md, line 2: the text is not UTF-8"),
        (b"a\n\n" + b">" * 300 + b" b", r"page.md, line 3: .* nested over 200 deep"),
        (b"word " * 30_000, r"page.md, line 1: a text has over 100,000 characters"),
        (b"a\n\n" * 700_000, r"page.md: over 2 MB of Markdown; split it"),
    ],
    ids=["encoding", "depth", "paragraph", "size"],
)
def test_a_file_that_cannot_be_read_gets_one_error(page, content, message):
    with pytest.raises(RareError, match=message):
        page(content)


SIGNS = "* ** _ ` | # 1. - + > [ ] [x] [ref] (u) <b> <!-- \\ ! ~~ $ {% === : 字 「".split()


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.randoms(use_true_random=False))
def test_no_sign_that_an_engine_writes_changes_the_structure(tmp_path_factory, rng):
    def with_signs(word):
        before, after = (rng.choice([*SIGNS, *[""] * 40]) for _ in range(2))
        return before + rng.choice(["", " "]) + word[0].upper() + after

    class Scribbler(Translator):
        def _translate(self, segment):
            parts = SHORT_TAG.split(segment)
            parts[::2] = [re.sub(r"\w+", with_signs, part) for part in parts[::2]]
            self.table[segment] = "".join(parts)
            return super()._translate(segment)

    text = translated(tmp_path_factory.mktemp("page") / "page.md", PAGE, Scribbler())
    assert structure_of(text) == structure_of(PAGE)
    assert not re.search("Setting|guide,|writer|First|Says|Hidden", PARSER.render(text))
