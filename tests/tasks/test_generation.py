"""The hook, through `fairseq-generate` and `fairseq-interactive`."""

import json
import re
import shutil
from itertools import pairwise

import pytest
from commands import generate, interactive, prepare, rare_recall, share_right, toy, train, xx

from fairseq_rare._rare.methods.registry import METHODS


@pytest.fixture(scope="module")
def restored(data, model):
    return generate(data, model("zero"), "--restore-rare")


@pytest.mark.parametrize("method", METHODS)
def test_words_outside_the_models_vocabulary_come_out_translated(data, model, resources, method):
    outputs = generate(data, model(method), "--restore-rare").lines("H")
    assert rare_recall(outputs, resources) > (0.95 if method == "zero" else 0.5)


@pytest.mark.parametrize("method", ["unk", "posunk", "bi-sim"])
def test_without_restoration_no_rare_word_comes_out(data, model, resources, method):
    outputs = generate(data, model(method), "--no-restore-rare").lines("H")
    assert rare_recall(outputs, resources) == 0
    assert not any("<unk:" in output for output in outputs)


def test_without_restoration_the_substitutes_translation_stays_and_is_marked(data, model, tmp_path):
    records = tmp_path / "records.jsonl"
    flags = ["--no-restore-rare", "--rare-records", records]
    result = interactive(data, model("zero"), [xx("dog oyster sees .")], *flags)
    (entry,) = json.loads(records.read_text())["rare"]
    assert result.lines("H") == [f"the dog sees the {entry['false_word']} ."]
    assert xx(entry["false_word"]) == entry["substitute"] != xx("oyster")


@pytest.mark.parametrize("method", ["posunk", "bi-sim", "zero"])
def test_a_model_that_learnt_replaced_text_is_restored_unasked(data, model, method):
    asked = generate(data, model(method), "--restore-rare").lines("H")
    assert generate(data, model(method)).lines("H") == asked


def test_zero_gets_whole_sentences_right(restored):
    assert share_right(restored.lines("H"), toy("test.en")) > 0.85


def test_phrases_articles_names_and_numbers_are_restored(data, model):
    pairs = {
        xx("un oyster un post_office sees ."): "an oyster sees a post office .",
        xx("Zebulon dog finds 8128 ko ."): "Zebulon finds the dog 8128 times .",
        xx("cat un dog ancient hides ."): "the cat hides an ancient dog .",
    }
    assert interactive(data, model("zero"), pairs, "--restore-rare").lines("H") == [*pairs.values()]


def test_every_sentence_comes_out_with_its_real_words(restored):
    assert len(toy("test.xx")) % 8  # some builds drop such a last batch
    assert restored.lines("S") == toy("test.xx")
    assert restored.lines("T") == toy("test.en")


def test_the_printed_bleu_is_against_the_real_references(data, model):
    import sacrebleu

    result = generate(data, model("unk"))
    expected = sacrebleu.corpus_bleu(result.lines("H"), [toy("test.en")], tokenize="none").score
    assert float(re.search(r"BLEU4 = ([\d.]+)", result.out)[1]) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("flags", [["--batch-size", 1], ["--max-tokens", 7], ["--num-workers", 2]])
def test_the_output_does_not_depend_on_the_batch(data, model, restored, flags):
    assert generate(data, model("zero"), "--restore-rare", *flags).lines("H") == restored.lines("H")


def test_interactive_translates_as_generate_does(data, model, restored):
    flags = ["--restore-rare", "--buffer-size", 10, "--batch-size", 4]
    result = interactive(data, model("zero"), toy("test.xx"), *flags)
    assert result.lines("S") == toy("test.xx")
    assert result.lines("H") == restored.lines("H")


def test_shards_hold_each_sentence_once(data, model, restored):
    """The whole test set fits into one batch, so there are more shards than batches."""
    shards = [generate(data, model("zero"), "--num-shards", 3, "--shard-id", k) for k in range(3)]
    assert [len(shard.lines("H")) for shard in shards] == [21, 20, 20]
    joined = type(restored)(0, "".join(shard.out for shard in shards), "")
    assert joined.lines("H") == restored.lines("H")


def test_a_shard_that_cannot_exist_is_refused(data, model):
    def refusal(count, number):
        flags = ["--num-shards", count, "--shard-id", number]
        return generate(data, model("zero"), *flags, check=False).refusal

    assert "less than --num-shards" in refusal(4, 4)
    assert "none of the 61 sentences" in refusal(100, 99)


def test_each_hypothesis_of_an_nbest_list_is_restored(data, model):
    flags = ["--restore-rare", "--nbest", 3]
    result = interactive(data, model("zero"), [xx("dog oyster sees .")], *flags)
    scores = [float(score) for score in re.findall(r"^H-0\t(\S+)", result.out, re.MULTILINE)]
    assert len(scores) == 3 and scores == sorted(scores, reverse=True)
    assert all("oyster" in output for output in result.lines("H"))


def test_an_ensemble_is_restored(data, model, tmp_path):
    second = train(data, tmp_path, "--seed", 2, "--max-epoch", 4)
    result = generate(data, f"{model('zero')}:{second}", "--restore-rare")
    assert share_right(result.lines("H"), toy("test.en")) > 0.85


def test_scores_and_links_stay_in_step_with_a_phrase(data, model):
    lines = [xx("polar_bear cat sees ."), xx("Anna Boris sees .")]
    flags = ["--restore-rare", "--print-alignment", "--buffer-size", 2, "--batch-size", 2]
    result = interactive(data, model("zero"), lines, *flags)
    assert result.lines("H")[0] == "the polar bear sees the cat ."
    scores = [float(score) for score in result.lines("P")[0].split()]
    assert len(scores) == 8 and scores[2] == 0 and max(scores) <= 0
    assert {"0-1", "0-2", "2-3", "1-5", "3-6"} <= set(result.lines("A")[0].split())
    assert result.lines("A")[1] == "0-0 2-1 1-2 3-3"


def test_soft_links_have_a_row_for_each_restored_word(data, model):
    result = generate(data, model("zero"), "--restore-rare", "--print-alignment", "soft")
    for source, output, rows in zip(*map(result.lines, "SHA"), strict=True):
        shape = [len(row.split(",")) for row in rows.split()]
        assert shape == [len(source.split()) + 1] * (len(output.split()) + 1)


def test_empty_overlong_and_odd_lines_keep_their_places(data, model):
    plain = xx("dog cat sees .")
    lines = [
        "\ufeff" + plain,
        "",
        " ".join([xx("dog cat sees .")] * 12 + [xx("dog oyster sees .")]),
        "</s> <pad> madeupword0000 <unk>",
        plain,
    ]
    result = interactive(data, model("zero"), lines, "--restore-rare", "--max-source-positions", 20)
    outputs = result.lines("H")
    assert len(outputs) == 5 and outputs[1] == ""
    assert outputs[0] == outputs[4] == "the dog sees the cat ."
    assert result.lines("S")[2:4] == lines[2:4]
    assert outputs[2] == "the dog sees the cat . " * 12 + "the dog sees the oyster ."


def test_an_output_that_reaches_the_length_cap_is_translated_again_in_parts(data, model):
    line = xx("un dog red cat sees . Anna Boris sees 12 ko .")
    flags = ["--max-len-b", 8, "--print-alignment"]
    cut = interactive(data, model("zero"), [line], *flags, "--no-restore-rare")
    whole = interactive(data, model("zero"), [line], *flags)
    assert len(cut.lines("H")[0].split()) == 8 and "cut at the length cap" in cut.err
    assert whole.lines("H") == ["a red dog sees the cat . Anna sees Boris 12 times ."]
    assert {"2-1", "9-10"} <= set(whole.lines("A")[0].split())
    assert len(whole.lines("P")[0].split()) == 14


def test_a_short_sentence_that_reaches_the_cap_is_marked_and_not_cut_into_words(data, model):
    result = interactive(data, model("zero"), [xx("dog cat sees .")], "--max-len-b", 3)
    assert result.lines("H") == ["the dog sees"] and "cut at the length cap" in result.err


def test_keeping_the_source_leaves_unk_in_the_input(data, model, tmp_path):
    records = tmp_path / "records.jsonl"
    flags = ["--rare-keep-source", "--rare-records", records]
    interactive(data, model("bi-sim"), [xx("dog oyster sees .")], *flags)
    assert json.loads(records.read_text())["replaced"] == xx("dog <unk> sees .").split()


def test_lookup_fills_the_unk_that_the_papers_method_leaves(data, model, resources):
    left, looked_up = (
        generate(data, model("bi-sim"), "--restore-rare", *flags).lines("H")
        for flags in ([], ["--rare-lookup"])
    )
    assert "<unk>" in " ".join(left) and "<unk>" not in " ".join(looked_up)
    assert rare_recall(looked_up, resources) > rare_recall(left, resources)


def test_the_record_tells_the_story_of_each_rare_word(data, model, tmp_path):
    records = tmp_path / "records.jsonl"
    lines = [xx("dog cat sees ."), xx("dog oyster sees ."), xx("dog cat sees .")]
    flags = ["--restore-rare", "--rare-records", records, "--buffer-size", 2, "--batch-size", 2]
    interactive(data, model("bi-sim"), lines, *flags)
    found = {r["id"]: r for r in map(json.loads, records.read_text().splitlines())}
    assert sorted(found) == [0, 1, 2] and not found[0]["rare"]
    (entry,) = found[1]["rare"]
    assert (entry["word"], entry["position"]) == (xx("oyster"), 1)
    assert entry["substitute"] == entry["candidates"][0][0] == found[1]["replaced"][1]
    assert (entry["restoration"], entry["output_position"]) == ("restored", 4)
    assert found[1]["restored"][4] == "oyster" != found[1]["output"][4]


def test_every_glossary_that_is_given_counts(data, model, tmp_path):
    (tmp_path / "a.tsv").write_text(f"{xx('dog')}\tterrier\n")
    (tmp_path / "b.tsv").write_text(f"{xx('cat')}\ttabby\n")
    flags = ["--rare-glossary", tmp_path / "a.tsv", "--rare-glossary", tmp_path / "b.tsv"]
    result = interactive(data, model("zero"), [xx("dog cat sees .")], *flags)
    assert result.lines("H") == ["the terrier sees the tabby ."]


def test_repeated_ngrams_can_be_blocked(data, model):
    def words(size):
        flags = ["--no-repeat-ngram-size", size]
        return interactive(data, model("unk"), [xx("dog dog sees .")], *flags).lines("H")[0].split()

    assert words(3) == "the dog sees the dog .".split()
    bigrams = list(pairwise(words(2)))
    assert len(set(bigrams)) == len(bigrams) > 2


def test_a_hypothesis_that_leaves_words_out_pays_for_them_at_its_end(data, model):
    def last_score(*flags):
        result = interactive(data, model("zero"), [xx("dog")], "--max-len-b", 1, *flags)
        assert result.lines("H") == ["the"]
        return float(result.lines("P")[0].split()[-1])

    assert last_score("--beam", 1) < last_score("--beam", 1, "--rare-without", "coverage") - 0.5


def test_a_folder_that_was_not_prepared_is_refused(data, model, tmp_path):
    shutil.copytree(data, tmp_path / "stock", ignore=shutil.ignore_patterns("rare"))
    refusal = generate(tmp_path / "stock", model("unk"), check=False).refusal
    assert f"{tmp_path / 'stock'}: has no rare/ folder; run `fairseq-rare prepare" in refusal


def test_a_checkpoint_of_another_vocabulary_of_the_same_size_is_refused(data, model, tmp_path):
    lines = (data / "dict.en.txt").read_text().splitlines(keepends=True)
    (tmp_path / "dict").write_text("".join(lines[::-1]))
    shutil.copytree(data, tmp_path / "other")
    prepare(tmp_path / "other", "--tgtdict", tmp_path / "dict")
    records = tmp_path / "records.jsonl"
    records.write_text("earlier\n")
    result = generate(tmp_path / "other", model("unk"), "--rare-records", records, check=False)
    assert f"{model('unk')}: was trained with another vocabulary" in result.refusal
    assert records.read_text() == "earlier\n"


def test_mistaken_options_get_one_line(data, model):
    def refusal(checkpoint, *flags):
        return generate(data, checkpoint, *flags, check=False).refusal

    assert "different methods" in refusal(f"{model('unk')}:{model('zero')}")
    assert "trained with zero, not unk" in refusal(model("zero"), "--rare-method", "unk")
    assert "no such checkpoint" in refusal(data / "missing.pt")
    assert "no source text for the split 'test7'" in refusal(model("unk"), "--gen-subset", "test7")
    assert "not both" in refusal(model("zero"), "--restore-rare", "--no-restore-rare")
    assert "needs --restore-rare" in refusal(model("unk"), "--rare-glossary", "terms.tsv")
