import pytest
from documents import Translator, translated
from functions import wrap
from hypothesis import given
from hypothesis import strategies as st

from fairseq_rare._errors import RareError


@pytest.fixture
def page(tmp_path):
    return tmp_path / "page.html"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_a_pages_text_and_language_change(page, newline):
    template = """<!DOCTYPE html>
<HTML LANG='{lang}'><head><meta charset=utf-8>
<title>{}</title><meta name=description content="{}"><meta name="author" content="Ann">
<style>p > a {{ content: "text" }}</style><script>if (a<b) write("<p>text</p>")</script>
<body><!-- text -->
<P class=a title='{}'>
   {}
<pre>some <b>text</b></pre>
<ul><li>{}<li translate=no>text <img alt="text"> <i translate=yes>{}</i></ul>
<p lang="fr">texte</p><p class="notranslate">text</p><textarea>text</textarea>
"""
    texts = ["Fish &amp; chips", "About", "Hint", "Caf&eacute; &copy;&nbsp;us", "One", "Two"]
    shouted = ["FISH &amp; CHIPS", "ABOUT", "HINT", "CAFÉ &copy;&nbsp;US", "ONE", "TWO"]
    before = template.format(*texts, lang="en-GB").replace("\n", newline)
    assert translated(page, before) == template.format(*shouted, lang="de").replace("\n", newline)


def test_inline_elements_move_with_their_words_and_their_attributes_are_translated(page):
    before = '<p>Run <code>ls</code> in\n  <a href="?a&b" title=it>the <img alt="red"> box</a>.</p>'
    table = {
        "Run <x1/> in <g2>the <x3/> box</g2>.": "<g2>Im <x3/> Feld</g2> <x1/> & los.",
        "it": 'e "s"',
    }
    assert translated(page, before, Translator(table)) == (
        '<p><a href="?a&b" title="e &quot;s&quot;">Im <img alt="RED"> Feld</a> '
        "<code>ls</code> &amp; los.</p>"
    )


@pytest.mark.parametrize(
    ("fragment", "segments"),
    [
        ("Just text &", ["Just text &"]),
        ("<li><a href=a><i class=icon></i> Home</a></li>", ["Home"]),
        ("<a href=a>Home</a> | <a href=b>Help</a>", ["Home", "Help"]),
        ("<span>This is </span><b>one</b>", ["<g1>This is </g1><g2>one</g2>"]),
        ("<div>Before<p>in</p>after</div>", ["Before", "in", "after"]),
        ("<a href=a><h2>Head</h2>Card</a>", ["Head", "Card"]),
        ("One<br>two<br>", ['One<br id="1"/>two']),
        ("<p translate=no>a<p>b<table><tr><td translate=no>c<td>d</table>", ["b", "d"]),
        ("a <b>b <i>c</b> d</i> e", ["a <g1>b <x2/>c</g1> d<x3/> e"]),
        ("Show <select><option>all</select> rows", ["Show <x1/> rows", "all"]),
        ("<input type=submit value=Go><input type=submit name=n value=No><input value=v>", ["Go"]),
        ("<svg><title>Chart</title><text>Year</text><path d='M0 0'/></svg>", ["Chart", "Year"]),
        ("<p>&nbsp;</p><p>-</p><p><code>a</code></p>", []),
        ("a {% if b > 1 %}c", ['a <br id="1"/>c']),
        ("<p>a" * 1000, ["a"]),
    ],
    ids=range(15),
)
def test_a_fragment_is_cut_into_passages_as_a_reader_sees_them(page, fragment, segments):
    translate = Translator()
    translated(page, fragment, translate)
    assert translate.segments == segments


@pytest.mark.parametrize("name", ["b", "div", "object"])
def test_nesting_up_to_the_limit_is_translated(page, name):
    fragment = f"<{name}>x " * 200 + f"</{name}>" * 200
    assert translated(page, fragment) == fragment.replace("x", "X")


def test_an_option_goes_on_sending_its_old_text(page):
    assert translated(page, "<select><option>red<option value=b>blue</select>") == (
        '<select><option value="red">RED<option value=b>BLUE</select>'
    )


def test_a_passage_to_review_gets_a_comment_where_one_can_stand(page):
    translate = Translator(review={"a": ["--><b>"]})
    note = "<!-- Review: -&#45;&gt;&lt;b&gt; -->"
    assert translated(page, '<title>a</title><p>a</p><p>b <img alt="a"> c</p>', translate) == (
        f'{note}<title>A</title><p>{note}A</p><p>B {note}<img alt="A"> C</p>'
    )


def test_a_page_gets_the_language_direction_and_charset_that_its_translation_needs(page):
    assert translated(page, "<html><head></head>a", Translator({"a": "أ"}), target="ar") == (
        '<html lang="ar" dir="rtl"><head><meta charset="utf-8"></head>أ'
    )


def test_the_encoding_is_kept(page):
    meta = b'<meta http-equiv="Content-Type" content="text/html; charset=iso-8859-1">'
    output = translated(page, meta + b"\x93a\x94", Translator({"“a”": "„äŁ“"}))
    assert output == meta + b"\x84\xe4&#321;\x93"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<p>\n<a href='a>text", "never ends"),
        ("<title>a</title>\n<!-- text", "never ends"),
        ("<p>\n<script>a\n\nb", "never ends"),
        ("\n" + "<div>" * 201, "200 deep"),
        ("\n<html lang=fr>", "in fr, not en"),
        (b"\n\xe4", "not UTF-8"),
    ],
    ids=range(6),
)
def test_a_broken_file_gets_one_error_with_its_line_before_any_translation(page, content, cause):
    translate = Translator()
    with pytest.raises(RareError, match=f"page.html, line 2: .*{cause}"):
        translated(page, content, translate)
    assert not translate.calls


@pytest.mark.parametrize(
    ("template", "segments"),
    [
        ("<p>Hello <%= user.name %>, hi</p>", ["Hello <x1/>, hi"]),
        ("<p>Hello <?php echo $user->name; ?>, hi</p>", ["Hello <x1/>, hi"]),
        ("<p><% if a < b %>yes<% else %>no<% end %></p>", ['yes<br id="1"/>no']),
        ("<?php // it's code\n$a = '?> <p>'; ?>\n<p>text</p>\n<?php foo($a->b);", ["text"]),
        ('<a <?= $a->b ? "c" : "" ?> title="see <%= t("x") %>">go</a>', ["see <x1/>", "go"]),
        ('<img alt="{% trans "a" %}"><p>{# b > c #}d</p>', ["d"]),
        ("<select><option>size <%= n %></select>", []),
        ("---\ntitle: a <b>\ntags:\n  - c\n---\ntext <b>here</b>", ["text <g1>here</g1>"]),
        ("---\r\n---\r\n<p>text</p>", ["text"]),
        ("+++\ra = 1\r+++\rtext", ["text"]),
        ('<a><i class="material-icons">delete</i> remove</a>', ["remove"]),
        ('<mat-icon title="start">home</mat-icon>', ["start"]),
        ("use &lt;b&gt; or &amp;nbsp; if a &lt; b &gt; c", ["use <x1/> or <x2/> if a < b > c"]),
    ],
    ids=range(13),
)
def test_template_code_front_matter_icons_and_shown_markup_are_copied(page, template, segments):
    table = {segment: segment.replace("e", "ä", 1) + "!" for segment in segments}
    translate = Translator(table)
    output = translated(page, template, translate)
    assert translate.segments == segments
    assert output.count("!") == len(segments)
    assert output.replace("ä", "e").replace("!", "") == template


def test_a_template_engine_reads_nothing_in_a_review_comment(page):
    translate = Translator(review={"a": ["'{% if' and '<%' are missing"]})
    assert translated(page, "a", translate) == (
        "<!-- Review: '&#123;% if' and '&lt;%' are missing -->A"
    )


def test_an_error_after_template_code_names_its_own_line(page):
    with pytest.raises(RareError, match="line 4: .*never ends"):
        translated(page, "<?php\n\n?>\n<a href='")


@pytest.mark.parametrize(
    ("head", "codec", "text"),
    [
        ('<!-- <meta charset="koi8-r"> --><meta charset=utf-8>', "utf-8", "é"),
        ('<meta name="author" content="charset=koi8-r">', "utf-8", "é"),
        ("<meta charset=Shift_JIS />", "cp932", "①髙"),
        ("<meta charset='gb2312'>", "gb18030", "镕𠀀"),
        ('<meta charset="iso-8859-9">', "cp1254", "ş€"),
        ('<meta charset="utf-16">', "utf-8", "é"),
    ],
)
def test_a_charset_is_read_as_browsers_read_it(page, head, codec, text):
    translate = Translator({text: text * 2})
    output = translated(page, (head + text).encode(codec), translate)
    assert output == (head + text * 2).encode(codec)


def test_xhtml_is_read_as_its_tags_and_its_declaration_say(tmp_path):
    template = (
        '<?xml version="1.0" encoding="ISO-8859-1"?>\n'
        '<html xmlns="http://www.w3.org/1999/xhtml" xml:lang="{lang}"><head><script src="a"/>'
        "<style><![CDATA[ a > b {{}} ]]></style></head>"
        "<body><p>{} <b>{}<div/>{}</b></p><p>{}<br></br>{}</p></body></html>"
    )
    before = template.format(*"äbcde", lang="en").encode("latin-1")
    output = translated(tmp_path / "page.xhtml", before)
    assert output == template.format(*"ÄBCDE", lang="de").encode("latin-1")


def test_a_term_is_escaped_once_in_a_page_that_shows_markup(page):
    translator = wrap(lambda text: text.replace("Ask research about", "Frage F&E nach"))
    before = "<p>Ask research about &lt;b&gt;this&lt;/b&gt; and &amp;nbsp;.</p>"
    translate = Translator()
    translated(page, before, translate)
    table = dict(zip(translate.segments, translator.translate(translate.segments), strict=True))
    output = translated(page, before, Translator(table))
    assert output == before.replace("Ask research about", "Frage F&amp;E nach")


SOUP = (
    "<p>|</p>|<b>|</b>|<i title=w>|</i>|<li>|<br>|<code>|</code>|<img alt='w'>|<!--c-->|<td>|"
    "</div>|<select>|<span translate=no>|<u translate=yes>|</span>|w|w|w|w w|&amp;|&lt;x1/&gt;"
).split("|")


@given(st.lists(st.sampled_from(SOUP), max_size=30))
def test_in_any_soup_of_tags_only_words_change(tmp_path_factory, parts):
    before = "".join(parts)
    after = translated(tmp_path_factory.getbasetemp() / "any.html", before)
    assert after.replace("W", "w").replace('"', "") == before


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("Mr.~Smith pays (10~€)", "Mr.~Smith zahlt (10~€)"),
        ("5 files of 5~GB", "5~GB in 5 Dateien"),
        ("2.5~GB, not 15 GB", "2,5~Go, pas 15 Go"),
        ("€~10 for Mr.~Smith", "€~10 für Herrn Smith"),
    ],
)
def test_a_no_break_space_comes_back_after_its_word(page, source, translation):
    translate = Translator({source.replace("~", "\xa0"): translation.replace("~", " ")})
    output = translated(page, source.replace("~", "&nbsp;"), translate)
    assert output == translation.replace("~", "&nbsp;")
