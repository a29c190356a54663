"""Android's strings.xml. The expected escapes are those of Android's guide to string resources."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from fairseq_rare._documents.android_strings import read_string
from fairseq_rare._documents.xml_tree import parse_xml, read_xml
from fairseq_rare._errors import RareError
from tests.support.documents import Translator
from tests.support.keyed import KeyedProject

XLIFF = 'xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2"'


def project_in(folder, target="de"):
    output = folder / f"values-{target}/strings.xml"
    return KeyedProject(folder / "values/strings.xml", output, target)


def resources(*lines, attributes=f" {XLIFF}", indent="    "):
    body = "".join(f"{indent}{line}\n" for line in lines)
    return f'<?xml version="1.0" encoding="utf-8"?>\n<resources{attributes}>\n{body}</resources>\n'


def string(content, name="a"):
    return f'<string name="{name}">{content}</string>'


@pytest.mark.parametrize(
    ("content", "segment", "translation", "written"),
    [
        (r"Don\'t say \"no\"", 'Don\'t say "no"', 'l\'a "b" \\', r"l\'a \"b\" \\"),
        ('"It\'s  here "', "It's  here ", " a  b ", r"\u0020a \u0020b\u0020"),
        ("\n  Two\n  lines\\nhere\n", "Two lines\nhere", "a\nb\tc", r"a\nb\tc"),
        ("Tom &amp; Al&#8230;", "Tom & Al…", "<T> & A…", "&lt;T&gt; &amp; A&#8230;"),
        (r"Wait\u2026 \uD83D\uDE00", "Wait… 😀", "Warte… 😀", r"Warte\u2026 😀"),
        (r"\@home now", "@home now", "?wer da", r"\?wer da"),
        ("<b>Bold</b> text", "<g1>Bold</g1> text", "Text <g1>fett</g1>", "Text <b>fett</b>"),
        ("Go<br/>on<br/>", 'Go<br id="1"/>on<x2/>', 'a<br id="1"/>b<x2/>', "a<br/>b<br/>"),
        (
            'Pay <xliff:g id="n">%1$s</xliff:g> to <xliff:g id="app">Blue Sky</xliff:g>',
            "Pay %1$s to <x1/>",
            "<x1/> erhält %1$s",
            '<xliff:g id="app">Blue Sky</xliff:g> erhält <xliff:g id="n">%1$s</xliff:g>',
        ),
        (
            '<![CDATA[See <a href="x">this</a> & <a href=\\"y\\">that</a>]]>',
            'See <a href=x>this</a> & <a href="y">that</a>',
            '<a href=x>l\'un</a> & <a href="y">b</a>]]>',
            '<![CDATA[<a href="x">l\\\'un</a> & <a href=\\"y\\">b</a>]]]]><![CDATA[>]]>',
        ),
    ],
)
def test_a_string_is_read_and_written_as_androids_build_reads_it(
    tmp_path, content, segment, translation, written
):
    project = project_in(tmp_path)
    output = project.fill(resources(string(content)), translate=Translator({segment: translation}))
    assert project.translator.segments == [segment]
    assert output == resources(string(written))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.text("a '\"\\\n\t@?&<>]u0%", max_size=8), st.sampled_from(["word", "<![CDATA[word]]>"]))
def test_whatever_is_written_is_read_back_the_same(tmp_path_factory, text, content):
    translation = f"{text}b{text}"
    project = project_in(tmp_path_factory.mktemp("res"))
    project.fill(resources(string(content)), translate=Translator({"word": translation}))
    source = read_xml(project.output)
    read_back = read_string(source, parse_xml(source).find("string"))
    assert (read_back.text, read_back.faults) == (translation, ())


NOT_FOR_TRANSLATORS = (
    '<string name="key" translatable="false">Secret words</string>',
    '<string-array name="modes" translatable="false"><item>Fast</item></string-array>',
    '<color name="accent">#ff0000</color>',
)
NO_TEXT = (
    string("@string/title", "alias"),
    string("https://example.org", "site"),
    string("dark", "pref_key_theme"),
    string('<xliff:g id="app">Blue Sky</xliff:g>', "app"),
    '<string-array name="theme_values"><item>light</item><item>dark</item></string-array>',
    '<string-array name="mode_values"><item>light</item><item>-1</item></string-array>',
    '<string-array name="nightValues"><item>Dark</item><item>follow system</item></string-array>',
    '<string name="blank"/>',
)


def test_what_is_not_translatable_is_left_to_the_default_folder(tmp_path):
    source = resources(*NOT_FOR_TRANSLATORS, *NO_TEXT, string("word"))
    assert project_in(tmp_path).fill(source) == resources(*NO_TEXT, string("WORD"))
    elsewhere = KeyedProject(tmp_path / "values/strings.xml", tmp_path / "german.xml")
    assert elsewhere.fill() == source.replace(">word<", ">WORD<")


def test_a_string_that_has_left_the_source_stays_only_if_a_person_wrote_it(tmp_path):
    project = project_in(tmp_path)
    project.fill(resources(string("red"), string("green", "b"), string("blue", "c")))
    project.edit("GREEN", "grün")
    output = project.fill(resources(string("blue", "c")))
    assert output == resources(string("grün", "b"), string("BLUE", "c"))


def test_an_array_keeps_its_length_and_its_references(tmp_path):
    array = '<string-array name="a"><item>red</item><item>@string/b</item><item/></string-array>'
    assert project_in(tmp_path).fill(resources(array)) == resources(array.replace("red", "RED"))


def plurals(**forms):
    items = [f'    <item quantity="{name}">{text}</item>' for name, text in forms.items()]
    return resources('<plurals name="files">', *items, "</plurals>")


@pytest.mark.parametrize(
    ("target", "forms"),
    [
        ("de", {"one": "ONE FILE", "other": "%d FILES"}),
        ("ja", {"other": "%d FILES"}),
        ("pl", {"one": "ONE FILE", **dict.fromkeys(["few", "many", "other"], "%d FILES")}),
        ("ru", dict.fromkeys(["one", "few", "many", "other"], "%d FILES")),
    ],
)
def test_a_plural_gets_the_targets_quantities(tmp_path, target, forms):
    source = plurals(one="One file", other="%d files")
    assert project_in(tmp_path, target).fill(source) == plurals(**forms)


def test_new_strings_join_a_translation_with_the_namespace_that_they_need(tmp_path):
    new = string('Hi <xliff:g id="n">%s</xliff:g>', "new")
    source = resources(string("Save"), "<!-- A greeting -->", new, string("Open", "empty"))
    kept = [string("Sichern") + " <!-- checked -->", string("Eigen", "own")]
    existing = resources(*kept, '<string name="empty"/>', attributes="", indent="\t")
    project = project_in(tmp_path)
    lines = kept[0], new.replace("Hi", "HI"), kept[1], string("OPEN", "empty")
    assert project.fill(source, existing) == resources(*lines, indent="\t")
    assert project.translator.inputs[0].comment == "new: A greeting"
    assert project.memory() == [("Save", "Sichern")]


def test_a_root_that_closes_itself_is_filled(tmp_path):
    output = project_in(tmp_path).fill(resources(string("word")), "<resources/>")
    assert output == f"<resources>\n    {string('WORD')}\n</resources>"


def test_a_file_becomes_utf8_if_its_encoding_lacks_a_letter(tmp_path):
    source = resources(string("<![CDATA[word]]>")).replace("utf-8", "ISO-8859-1")
    project = project_in(tmp_path, "ru")
    project.fill(source, translate=Translator({"word": "слово"}))
    assert etree.parse(project.output).findtext("string") == "слово"


@pytest.mark.parametrize("broken", ["%1$s und", "%1$s und %2$d zu 5%", "%1$s und %2$s"])
def test_a_translation_that_would_crash_the_app_gives_way_to_its_source(tmp_path, broken):
    source = resources(string("%1$s and %2$d"))
    assert project_in(tmp_path).fill(source, None, Translator({"%1$s and %2$d": broken})) == source


def test_two_per_cent_signs_are_declared_to_be_no_arguments(tmp_path):
    translate = Translator({"5 or 6 per cent": "5 % oder 6 %"})
    output = project_in(tmp_path).fill(resources(string("5 or 6 per cent")), None, translate)
    assert '<string name="a" formatted="false">5 % oder 6 %</string>' in output


def test_a_memory_has_the_tags_that_a_segment_would_have(tmp_path):
    project = project_in(tmp_path)
    project.source.write_text(resources(string("<b>Save</b> <i><xliff:g>%s</xliff:g></i>")))
    project.output.write_text(resources(string('"„"<i>%s</i>“ <b>sichern</b>')))
    assert project.memory() == [("<g1>Save</g1> <g2>%s</g2>", "„<g2>%s</g2>“ <g1>sichern</g1>")]


def test_check_finds_what_would_break_the_build_or_the_app(tmp_path):
    project = project_in(tmp_path, "fr")
    named = 'Open <xliff:g id="n">%1$s</xliff:g>'
    project.source.write_text(resources(string("Tool"), string(named, "b"), string(named, "c")))
    lines = string("L'outil"), string("Ouvrir %1$d", "b"), string("Ouvrir %1$s", "c")
    project.output.write_text(resources(*lines))
    assert {line for line, _, _ in project.faults()} == {3, 4}
    assert {line for line, certain, _ in project.faults() if certain} == {3, 4}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<manifest/>", "the root is <manifest>, and not Android's <resources>"),
        (resources(string("a & b")), "line 3: not well-formed XML"),
        (resources(string("word", "n" * 1001)), "line 3: the name has over 1,000 characters"),
    ],
    ids=["root", "ampersand", "name"],
)
def test_a_bad_file_gets_one_error_with_its_line(tmp_path, content, message):
    with pytest.raises(RareError, match=message):
        project_in(tmp_path).fill(content)


def test_a_folder_for_another_language_is_refused(tmp_path):
    project = KeyedProject(tmp_path / "values/strings.xml", tmp_path / "values-fr/strings.xml")
    with pytest.raises(RareError, match="is in fr, not de"):
        project.fill(resources(string("word")))
