"""Raw text through a model of our own, which has a closed vocabulary and a tokeniser."""

import json
import subprocess

import pytest
from commands import interactive, rare, toy, xx
from hypothesis import given, settings
from hypothesis import strategies as st
from protected_examples import CASES

import fairseq_rare
from fairseq_rare._engines.function import FunctionEngine
from fairseq_rare._pipeline.translation import Input
from fairseq_rare._rare.methods.zero import Zero
from fairseq_rare._rare.translating.lexical import method_pipeline
from fairseq_rare._rare.translating.reader import FolderReader
from fairseq_rare._terms.glossary import Entry, Glossary


@pytest.fixture(scope="module")
def translator(data, model):
    return fairseq_rare.from_pretrained(model("zero"), data_name_or_path=data, max_len_b=30)


@pytest.mark.parametrize(
    "span",
    [
        *"%s %1$s {name} $TARGET_DIR </a> file_name 👍🏽 config.yaml &amp; € °C AT&T".split(),
        r"C:\Users\Public\report.docx",
        "https://example.org/wiki/Chart_(type)?a=1&amp;B=2",
        "{{ user.name }}",
    ],
)
def test_a_span_takes_a_nouns_place_letter_for_letter(translator, span):
    found = translator.translate(f"{xx('dog')} {span} {xx('sees')}.")
    assert found in (f"the dog sees {span}.", f"the dog sees the {span}.")


@pytest.mark.parametrize("span", ["%1$d", "{count}", "10:30", "3/4"])
def test_a_span_takes_a_numbers_place(translator, span):
    found = translator.translate(xx(f"dog cat sees {span} ko") + ".")
    assert found == f"the dog sees the cat {span} times."


def test_a_chinese_percentage_keeps_its_value(translator):
    found = translator.translate(xx("dog cat sees 百分之十二点五 ko") + ".")
    assert found == "the dog sees the cat 12.5% times."


@settings(max_examples=40)
@given(st.lists(st.sampled_from([text for _, text in CASES]), max_size=4), st.randoms())
def test_each_protected_span_comes_out_as_often_as_it_went_in(translator, spans, rng):
    words = [*xx("un dog cat oyster sees").split(), *spans]
    rng.shuffle(words)
    source = " ".join(words) + "."
    found = translator.translate(source)
    assert [found.count(span) for span in spans] == [source.count(span) for span in spans]


def test_tags_go_around_the_translation_of_their_words(translator):
    source = f"{xx('dog')} <b>Anna</b> {xx('sees')}."
    assert translator.translate(source) == "the dog sees <b>Anna</b>."


@pytest.mark.parametrize("target", ["C++", "AT&T", "TCP/IP"])
def test_a_term_is_written_as_the_glossary_has_it(translator, target):
    found = translator.translate(xx("dog cat sees") + ".", glossary={xx("cat"): target})
    assert found == f"the dog sees the {target}."


def test_a_glossary_finds_a_file_name_before_a_full_stop_and_nothing_in_a_placeholder(translator):
    terms = {"config.yaml": "settings.yaml", "folder": "tray"}
    found = translator.translate(f"{{folder}} {xx('sees')} config.yaml.", glossary=terms)
    assert "{folder}" in found and "settings.yaml" in found and "tray" not in found


def test_white_space_and_line_breaks_are_kept(translator):
    one, other = xx("Anna cat sees") + ".", xx("Boris dog finds") + "."
    found = translator.translate(f"\ufeff {one}  {other}\r\n\r\n\t{one}\n")
    assert found == " Anna sees the cat.  Boris finds the dog.\r\n\r\n\tAnna sees the cat.\n"


def test_a_line_of_many_sentences_gives_what_they_give_apart(translator):
    sentences = [line.replace(" .", ".") for line in toy("test.xx")]
    assert translator.translate(" ".join(sentences)) == " ".join(translator.translate(sentences))


def test_a_term_past_the_models_limit_arrives(data, model):
    translator = fairseq_rare.from_pretrained(
        model("zero"), data_name_or_path=data, max_source_positions=6
    )
    # One clause fits at a time, which is all that the toy model has learnt to translate.
    source = ", ".join([xx("dog cat sees")] * 5 + [xx("dog bird sees")]) + "."
    found = translator.translate(source, glossary={xx("bird"): "finch"})
    assert found.endswith("the dog sees the finch.") and found.count("cat") == 5


def test_a_second_try_with_another_substitute_mends_a_sentence(resources):
    english, seen = dict(line.split("\t") for line in toy("words.tsv")), []

    def forgetful(sentences):
        """It never translates the first substitute that it meets."""
        seen.extend(sentence.split()[1] for sentence in sentences)
        return [
            "the dog sees ." if seen[-1] == seen[0] else f"the dog sees a {english[seen[-1]]} ."
        ]

    pipeline = method_pipeline(FunctionEngine(forgetful), FolderReader(Zero(resources), None))
    glossary = Glossary([Entry(xx("oyster"), ("pearl",), 1)], "terms", "xx")
    (result,) = pipeline.translate([Input(xx("dog oyster sees ."), glossary)])
    assert (result.text, result.review) == ("the dog sees a pearl .", [])
    assert len(seen) == len(set(seen)) == 2


def test_fairseq_interactive_prints_the_same_as_the_api_and_the_command(data, model, translator):
    lines = [f"{xx('dog')} <b>{{name}}</b> {xx('sees')}.  {xx('Anna cat sees')}.", "", "%s"]
    lines.append(lines[0].replace("  ", " "))  # the same tokens as the first, and other spacing
    expected = translator.translate(lines)
    flags = ["--tokenizer", "rare", "--buffer-size", 4, "--batch-size", 2, "--print-alignment"]
    assert interactive(data, model("zero"), lines, *flags).lines("D") == expected
    stdin = "".join(line + "\n" for line in lines)
    result = rare("translate", "--model", model("zero"), "--data", data, stdin=stdin)
    assert result.out.splitlines() == expected and result.err.endswith("0 of 4 lines to review\n")
    assert "<b>{name}</b>" in expected[0]


def test_a_folder_for_other_languages_is_refused(data, model):
    flags = ["--model", model("zero"), "--data", data, "-s", "xx", "-t", "de"]
    assert "was prepared for xx to en" in rare("translate", *flags, check=False).refusal


def test_restore_matches_records_to_lines_by_their_ids(data, tmp_path):
    records = tmp_path / "records.jsonl"
    source = "".join(xx(f"dog cat sees {number} ko .\n") + "\n" for number in (8128, 496))
    replaced = rare("replace", data, "--rare-records", records, stdin=source).out.splitlines()
    translations = "".join(f"the dog sees the cat {line.split()[3]} times .\n" for line in replaced)
    first, second = records.read_text().splitlines(keepends=True)
    records.write_text(second + first)
    flags = ["--rare-records", records, "--output-records", tmp_path / "out.jsonl"]
    restored = rare("restore", data, *flags, stdin=translations).out
    assert [line.split()[5] for line in restored.splitlines()] == ["8128", "496"]
    assert json.loads((tmp_path / "out.jsonl").read_text().splitlines()[1])["review"] == []
    records.write_text(first + first)
    assert (
        "has the id 0 twice"
        in rare("restore", data, *flags, stdin=translations, check=False).refusal
    )


def test_the_pipes_take_records_from_a_pipe_and_blame_the_stream_that_failed(data, tmp_path):
    script = """set -e
        echo "$1" | fairseq-rare replace "$0" --rare-records r >/dev/full 2>errors || ls -A >left
        echo "$1" | fairseq-rare replace "$0" --rare-records r >replaced
        fairseq-rare restore "$0" --rare-records <(cat r) <replaced"""
    command = ["bash", "-c", script, data, "8128"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "8128\n"
    assert (tmp_path / "errors").read_text().startswith("fairseq-rare: standard output: ")
    assert (tmp_path / "left").read_text().split() == ["errors", "left"]
