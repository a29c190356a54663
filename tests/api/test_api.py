"""`fairseq_rare.from_pretrained`, and what a release promises to go on reading."""

import ast
import gc
import inspect
import json
import sys
import tarfile

import pytest
from commands import ROOT, generate, interactive, share_right, toy, train, xx

import fairseq_rare
from fairseq_rare.tasks._loading import load


@pytest.fixture(scope="module")
def translator(data, model):
    return fairseq_rare.from_pretrained(
        model("zero").parent, "checkpoint_last.pt", data, beam=2, max_len_b=20
    )


def test_raw_sentences_come_back_in_their_order(translator):
    sentences = [xx("dog oyster sees 8128 ko") + ".", "", xx("Anna cat finds") + "."]
    assert translator.translate(sentences) == [
        "the dog sees the oyster 8128 times.",
        "",
        "Anna finds the cat.",
    ]
    assert translator.translate([]) == []


def test_the_command_cuts_raw_text_as_the_api_does(data, model, translator):
    raw = xx("dog oyster sees") + "."
    result = interactive(data, model("zero"), [raw], "--restore-rare", "--tokenizer", "rare")
    assert result.lines("D") == [translator.translate(raw)] == ["the dog sees the oyster."]


def test_a_glossary_holds_for_one_call(translator, tmp_path):
    raw = xx("Anna cat finds") + "."
    for term in ("lynx", "snow leopard"):  # a changed file is read again
        (tmp_path / "terms.csv").write_text(f"{xx('cat')},{term}\n")
        assert (
            translator.translate(raw, glossary=tmp_path / "terms.csv") == f"Anna finds the {term}."
        )
    (found,) = translator.translate_with_records([raw], glossary={xx("cat"): None})
    assert found.text == f"Anna finds the {xx('cat')}."
    assert [(e["kind"], e["output_position"]) for e in found.record["rare"]] == [("term", 3)]
    assert translator.translate(raw) == "Anna finds the cat."


def test_errors_are_exceptions(data, model, translator, tmp_path):
    with pytest.raises(fairseq_rare.RareError, match="has no rare/ folder"):
        fairseq_rare.from_pretrained(model("zero").parent)
    with pytest.raises(fairseq_rare.RareError, match="no option --beams"):
        fairseq_rare.from_pretrained(model("zero").parent, "checkpoint_last.pt", data, beams=3)
    with pytest.raises(fairseq_rare.RareError, match="cannot be read"):
        translator.translate("a", glossary=tmp_path / "missing.tsv")


def held_strings():
    """The collector does not list a dictionary's string keys, nor tuples of strings alone."""
    strings, seen, waiting = set(), set(), gc.get_objects()
    while waiting:
        thing = waiting.pop()
        if type(thing) is str:
            strings.add(thing)
        elif id(thing) not in seen:
            seen.add(id(thing))
            waiting += [*gc.get_referents(thing), *(thing if type(thing) is dict else ())]
    return strings


def test_a_long_lived_translator_keeps_nothing_of_its_input(translator):
    """Our caches are bounded, so once they are emptied no word may be held anywhere."""
    translator.translate([xx(f"dog cat sees {n} ko .") for n in range(77_000, 77_020)])
    for thing in gc.get_objects():
        if type(thing).__name__ == "_lru_cache_wrapper" and thing.cache_info().maxsize:
            thing.cache_clear()
    gc.collect()
    assert not held_strings() & set(map(str, range(77_000, 77_020)))
    translator.leak = {(str(77_003),): {str(77_004): None}}
    assert set(map(str, (77_003, 77_004))) <= held_strings()
    del translator.leak


def test_interactive_forgets_the_words_of_earlier_lines(data, model):
    _, task, _ = load(str(data), str(model("zero")), [])
    ids = [task.get_interactive_tokens_and_lengths([f"new{n}"], str)[0] for n in range(3)]
    assert ids == [[[len(task.src_dict)]]] * 3


@pytest.fixture(
    params=sorted((ROOT / "tests/frozen").glob("format-*.tar.xz")), ids=lambda p: p.name
)
def frozen(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path, **({"filter": "data"} if sys.version_info >= (3, 12) else {}))
    return tmp_path / "data", tmp_path / "model.pt"


def test_a_frozen_folder_and_checkpoint_translate_as_they_did(frozen, tmp_path):
    expected = json.loads((tmp_path / "translations.json").read_text())
    assert generate(*frozen, "--restore-rare").lines("H") == expected
    assert len(expected) == len(toy("test.en"))


def test_a_frozen_checkpoint_can_be_trained_further_on_its_folder(frozen, tmp_path):
    data, checkpoint = frozen
    flags = ["--finetune-from-model", checkpoint, "--max-epoch", 1, "--lr", 0.002]
    result = generate(data, train(data, tmp_path / "further", *flags), "--restore-rare")
    assert share_right(result.lines("H"), toy("test.en")) > 0.8


@pytest.mark.parametrize("method", ["bi-sim", "simple"])
def test_a_frozen_folder_trains_the_papers_methods(frozen, tmp_path, method):
    flags = ["--rare-method", method, "--finetune-from-model", frozen[1], "--max-epoch", 1]
    result = generate(frozen[0], train(frozen[0], tmp_path / "paper", *flags, "--lr", 0.002))
    assert share_right(result.lines("H"), toy("test.en")) > 0.4


def test_each_overload_of_translate_takes_all_of_its_keywords():
    (translator_class,) = ast.parse(inspect.getsource(fairseq_rare.Translator)).body
    keywords = []
    for node in translator_class.body:
        if isinstance(node, ast.FunctionDef) and node.name == "translate":
            keywords.append([argument.arg for argument in node.args.kwonlyargs])
    assert keywords == [["glossary", "memory", "placeholders"]] * 3
