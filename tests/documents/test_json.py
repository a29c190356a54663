"""JSON files: what is translated, what stays, and the keys of plurals."""

import codecs
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_rare._errors import RareError
from tests.support.documents import Translator
from tests.support.keyed import KeyedProject


def project_in(folder, target="de", suffix=".json", source_lang="en"):
    source, output = folder / f"{source_lang}{suffix}", folder / f"{target}{suffix}"
    return KeyedProject(source, output, target, source_lang)


def filled(folder, messages, target="de", **options):
    return json.loads(project_in(folder, target).fill(json.dumps(messages), **options))


def test_keys_order_layout_and_other_values_stay(tmp_path):
    source = (
        '{\r\n\t"z" : "Save" ,\r\n\t"a": {"n": 1.50, "on": true, "no": null, "e": {}},\r\n\r\n'
        '\t"list": [ "Red", 1e3, [] ]\r\n}'
    )
    expected = source.replace("Save", "SAVE").replace("Red", "RED")
    assert project_in(tmp_path).fill(source) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_and_its_encoding_stay(tmp_path, encoding):
    project = project_in(tmp_path)
    project.fill('{"a": "café"}'.encode(encoding))
    assert project.output.read_bytes() == '{"a": "CAFÉ"}'.encode(encoding)


def test_comments_stay(tmp_path):
    source = '// top\n{\n  // "x": "y",\n  "a" /* k */ : "see // this" // last\n}'
    assert project_in(tmp_path).fill(source) == source.replace("see // this", "SEE // THIS")


def test_a_translation_is_escaped_as_its_source_is(tmp_path):
    table = {"Wait…": 'Größe "x"\n…', "a <b>and/or</b>": "<b>und/oder</b>"}
    source = r'{"a": "Wait\u2026", "b": "a \u003cb>and\/or\u003c\/b>"}'
    expected = r'{"a": "Gr\u00f6\u00dfe \"x\"\n\u2026", "b": "\u003cb>und\/oder\u003c\/b>"}'
    assert project_in(tmp_path).fill(source, translate=Translator(table)) == expected


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("help", "https://example.org/help"),
        ("brand", "#fff"),
        ("shade", "rgba(0, 0, 0, 0.5)"),
        ("logo", "images/logo.png"),
        ("session", "123e4567-e89b-12d3-a456-426614174000"),
        ("event", "user_signed_in"),
        ("icon", "arrow-left"),
        ("range", "{{from}} – {{to}}"),
        ("alias", "$t(common.save)"),
        ("link", "@:common.save"),
        ("version", "1.5"),
        ("dir", "ltr"),
    ],
)
def test_a_value_that_is_no_text_is_copied(tmp_path, key, value):
    messages = {key: value, "word": "save", "type": "type"}
    assert filled(tmp_path, messages) == {key: value, "word": "SAVE", "type": "TYPE"}


def test_of_two_equal_keys_the_one_that_a_program_reads_is_translated(tmp_path):
    project = project_in(tmp_path)
    assert project.fill('{"a": "one", "a": "two"}') == '{"a": "one", "a": "TWO"}'
    assert project.fill(existing='{"a": "zwei"}') == '{"a": "zwei"}'


FILES = {"file_one": "{{count}} file", "file_other": "{{count}} files"}
ONE, MANY = "{{count}} FILE", "{{count}} FILES"


@pytest.mark.parametrize(
    ("target", "forms"),
    [
        ("de", {"one": ONE, "other": MANY}),
        ("ja", {"other": MANY}),
        ("fr", {"one": ONE, "many": MANY, "other": MANY}),
        ("ru", {"one": ONE, "few": MANY, "many": MANY, "other": MANY}),
        ("ar", {"zero": MANY, "one": ONE, "two": MANY, "few": MANY, "many": MANY, "other": MANY}),
    ],
)
def test_plural_keys_follow_the_targets_categories(tmp_path, target, forms):
    nested = {"one": FILES["file_one"], "other": FILES["file_other"]}
    output = filled(tmp_path, {"a": "x", **FILES, "nested": nested}, target)
    suffixed = [(f"file_{category}", text) for category, text in forms.items()]
    assert list(output.items()) == [("a", "X"), *suffixed, ("nested", forms)]


@pytest.mark.parametrize(("target", "needs_review"), [("de", False), ("fr", False), ("ru", True)])
def test_one_text_for_several_forms_needs_review(tmp_path, target, needs_review):
    project = project_in(tmp_path, target)
    project.fill(json.dumps(FILES))
    assert any("several forms" in reason for reason in project.reviews) == needs_review


def test_a_singular_with_no_count_does_not_fill_the_form_for_twenty_one(tmp_path):
    messages = {**FILES, "file_one": "One file", "file_zero": "No files"}
    output = filled(tmp_path, messages, "ru")
    assert (output["file_one"], output["file_zero"]) == (MANY, "NO FILES")
    assert filled(tmp_path, messages, "de")["file_one"] == "ONE FILE"


def test_a_source_with_one_form_fills_both_of_the_targets(tmp_path):
    project = project_in(tmp_path, "en", source_lang="zh")
    output = project.fill('{"file_other": "{{count}} 个文件"}')
    assert list(json.loads(output)) == ["file_one", "file_other"]


def test_ordinals_have_categories_of_their_own(tmp_path):
    endings = {"one": "st", "two": "nd", "few": "rd", "other": "th"}
    messages = {f"place_ordinal_{name}": "{{count}}" + end for name, end in endings.items()}
    assert list(filled(tmp_path, messages, "de")) == ["place_ordinal_other"]
    assert list(filled(tmp_path, messages, "fr")) == ["place_ordinal_one", "place_ordinal_other"]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("de", {"file": ONE, "file_plural": MANY}),
        ("fr", {"file": ONE, "file_plural": MANY}),
        ("ja", {"file": ONE}),
        ("pl", {"file": ONE, "file_0": ONE, "file_1": MANY, "file_2": MANY}),
        ("he", {"file": ONE, "file_0": ONE, "file_1": MANY, "file_2": MANY, "file_3": MANY}),
    ],
)
def test_the_older_plural_keys_are_numbered_where_there_are_more_than_two(
    tmp_path, target, expected
):
    messages = {"file": "{{count}} file", "file_plural": "{{count}} files"}
    assert filled(tmp_path, messages, target) == expected


def test_keys_that_only_look_like_a_plural_stay(tmp_path):
    keys = ["gender_other", "step_one", "step_two", "step_other", "one", "other"]
    assert list(filled(tmp_path, dict.fromkeys(keys, "word"), "ja")) == keys


ARB = """{
  "@@locale": "en",
  "open": "Open {thing}",
  "@open": {
    "description": "A button",
    "placeholders": {"thing": {"type": "String", "example": "the door"}}
  }
}
"""


def test_arb_gets_the_targets_locale_and_gives_its_descriptions_to_the_engine(tmp_path):
    project = project_in(tmp_path, "pt-BR", ".arb")
    assert project.fill(ARB) == ARB.replace('"en"', '"pt_BR"').replace("Open {", "OPEN {")
    assert [each.comment for each in project.translator.inputs] == ["open: A button"]


def test_descriptions_are_not_added_to_a_translation_that_does_without(tmp_path):
    existing = '{"@@locale": "de", "open": "{thing} öffnen"}'
    assert project_in(tmp_path, suffix=".arb").fill(ARB, existing) == existing


def test_arb_in_another_language_is_refused(tmp_path):
    with pytest.raises(RareError, match=r"de.arb, line 1: the file is in fr, not de"):
        project_in(tmp_path, suffix=".arb").fill(ARB, '{"@@locale": "fr"}')


def test_no_apostrophe_is_doubled_for_flutter_which_would_show_both(tmp_path):
    source = "{n, plural, one {the {thing}} other {all}}"
    translate = Translator({source: "{n, plural, one {l'{thing}} other {tout}}"})
    output = project_in(tmp_path, "fr", ".arb").fill(json.dumps({"a": source}), None, translate)
    assert json.loads(output)["a"] == "{n, plural, one {l’{thing}} other {tout}}"


def test_only_the_messages_of_a_browser_extension_are_translated(tmp_path):
    message = {"message": "Hi $WHO$", "description": "Top", "placeholders": {"who": {"x": "Al"}}}
    assert filled(tmp_path, {"hi": message}) == {"hi": {**message, "message": "HI $WHO$"}}


def test_a_description_beside_a_message_is_text_in_any_other_file(tmp_path):
    output = filled(tmp_path, {"title": "a", "error": {"message": "b", "description": "c"}})
    assert output["error"] == {"message": "B", "description": "C"}


def test_a_translation_that_breaks_a_placeholder_gives_way_to_its_source(tmp_path):
    source = 'See {{name}} and $t(files, {"count": {{n}} })'
    project = project_in(tmp_path)
    broken = Translator({source: 'Siehe {{name}} und $t(Dateien, {"count": {{n}} })'})
    assert json.loads(project.fill(json.dumps({"a": source}), None, broken)) == {"a": source}
    assert "so the source is kept" in project.reviews[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{\n"a": "b",\n}', "line [23]: not valid JSON.*(no comma after the last|trailing comma)"),
        ('{"a": "b"}\n{"a": "c"}', "line 2: .*more follows the first value"),
        ('"text"', "is a single value"),
        ("", "the file is empty"),
        ("[" * 51 + "]" * 51, "nested over 50 deep"),
        ("[" * 100_000, "nested over 50 deep"),
        (json.dumps({"k" * 1001: {}}), "over 1,000 characters"),
        (json.dumps({"a": "word " * 20_001}), "over 100,000 characters"),
        (codecs.encode('{"a": "é"}', "latin-1"), "line 1: the text is not UTF-8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_gets_one_error_with_its_line(tmp_path, content, message):
    with pytest.raises(RareError, match=message):
        project_in(tmp_path).fill(content)


_TEXTS = st.text('ab é"\\/\n~\ud83d😀', max_size=4)
_VALUES = st.recursive(
    st.none() | st.integers() | _TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_TEXTS, inner, max_size=3),
    max_leaves=8,
)
_FILES = st.dictionaries(_TEXTS, _VALUES, max_size=4)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(_FILES, _FILES, st.sampled_from([None, 2, "\t"]))
def test_any_translation_keeps_its_keys_and_a_second_run_changes_nothing(
    tmp_path_factory, source, existing, indent
):
    project = project_in(tmp_path_factory.mktemp("json"))
    first = project.fill(json.dumps(source, indent=indent), json.dumps(existing, indent=4))
    assert set(json.loads(first)) == {*source, *existing}
    for key, value in existing.items():
        if isinstance(value, str) and value:
            assert json.loads(first)[key] == value
    assert project.fill() == first
    assert project.translator.segments == []
