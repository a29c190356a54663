"""Each of fairseq's flags does what its docs say, in the real words, or is refused in one line."""

import json
import re
import shutil
import subprocess
import sys
import zipfile

import pytest
import torch
from commands import (
    PLUGIN,
    ROOT,
    TOY,
    generate,
    interactive,
    prepare,
    rare,
    run,
    run_training,
    share_right,
    toy,
    train,
    xx,
)
from hypothesis import given
from hypothesis import strategies as st

import fairseq_rare
from fairseq_rare._engines.engine import Hypothesis
from fairseq_rare._fairseq.guides import SearchGuide
from fairseq_rare._fairseq.patches import allow_checkpoint_types
from fairseq_rare._pipeline.segments import Sentence
from fairseq_rare._rare.methods.registry import METHODS
from fairseq_rare._rare.translating.lexical import replace_words
from fairseq_rare._rare.translating.reader import FolderReader

LINE, ENGLISH = xx("dog oyster sees ."), "the dog sees the oyster ."
UNCHANGED = ["--max-update", 1, "--lr", 1e-9, "--stop-min-lr", -1]


def holds(output, phrases):
    """Whether it has them all, as whole words and in their order."""
    pattern = ".*".join(rf"(?<!\S){re.escape(phrase)}(?!\S)" for phrase in phrases)
    return re.search(pattern, output) is not None


def with_test_set(data, home, pairs):
    for name in ("train.xx", "train.en", "valid.xx", "valid.en"):
        shutil.copy(TOY / name, home)
    for lang, lines in zip(("xx", "en"), zip(*pairs, strict=True), strict=True):
        (home / f"test.{lang}").write_text("\n".join(lines) + "\n")
    shutil.copytree(data, home / "data")
    prepare(home / "data", corpus=home)
    return home / "data"


@pytest.fixture(scope="module")
def substitute(data, resources):
    """The translation of what stands for the oyster, when nothing speaks against it."""
    return resources.lexicon.forward.best(rare("replace", data, stdin=LINE).out.split()[1])


@pytest.mark.parametrize("method", ["zero", "posunk", "bi-sim"])
def test_the_pair_that_was_given_is_scored_and_printed(data, model, method):
    result = generate(data, model(method), "--score-reference", "--print-alignment")
    assert result.lines("S") == toy("test.xx")
    assert result.lines("H") == result.lines("T") == toy("test.en")
    for words, scores, links in zip(*map(result.lines, "HPA"), strict=True):
        assert len(words.split()) == len(scores.split()) - 1 == len(links.split())


def test_a_wrong_rare_word_scores_below_the_right_one(data, model, substitute, tmp_path):
    words = ["oyster", "badger", "zzyzx", substitute]
    pairs = [(LINE, ENGLISH.replace("oyster", word)) for word in words]
    pairs += [
        (xx("dog cat sees 8128 ko ."), f"the dog sees the cat {n} times .") for n in (8128, 77)
    ]
    folder = with_test_set(data, tmp_path, pairs)
    for method, flags in (("zero", []), ("unk", ["--restore-rare"])):
        result = generate(folder, model(method), "--score-reference", *flags)
        right, *wrong, number, other = (sum(map(float, p.split())) for p in result.lines("P"))
        assert right > -3 and right > max(wrong) + 3
        assert number > other + 3


@pytest.mark.parametrize(("method", "size"), [("zero", 2), ("zero", 5), ("bi-sim", 5), ("unk", 9)])
def test_the_output_starts_with_the_references_real_words(data, model, method, size):
    outputs = generate(data, model(method), "--prefix-size", size).lines("H")
    for output, reference in zip(outputs, toy("test.en"), strict=True):
        assert output.split()[:size] == reference.split()[:size]
    assert share_right(outputs, toy("test.en")) > (0.85 if method == "zero" else 0.6)


@pytest.mark.parametrize("method", ["zero", "bi-sim", "unk"])
def test_constraints_are_met_in_real_words(data, model, substitute, method):
    cases = [
        (LINE, ["oyster"]),
        (xx("polar_bear cat sees 8128 ko ."), ["the polar bear", "8128 times"]),
        (LINE, ["mollusc"]),
        (LINE, [substitute]),
        (LINE, ["Rex", "big mollusc"]),
        (LINE, []),
        (LINE, [" ".join(["cat"] * 50)]),
    ]
    lines = ["\t".join([line, *phrases]) for line, phrases in cases]
    flags = ["--constraints", "--restore-rare", "--buffer-size", 3, "--batch-size", 3]
    result = interactive(data, model(method), lines, *flags)
    outputs = result.lines("H")
    assert result.lines("C") == [phrase for _, phrases in cases for phrase in phrases]
    for output, (_, phrases) in zip(outputs, cases, strict=True):
        assert holds(output, phrases) and "<rare" not in output
    assert outputs[0] == outputs[5] == ENGLISH
    if method == "zero":
        assert outputs[1] == "the polar bear sees the cat 8128 times ."


def test_another_form_of_a_rare_words_translation_takes_its_place(data, model):
    result = interactive(data, model("zero"), [f"{LINE}\toysters"], "--constraints")
    assert result.lines("H") == ["the dog sees the oysters ."]


def test_a_guide_wins_over_the_ban_on_repeats(data, model):
    flags = ["--no-repeat-ngram-size", 1]
    outputs = generate(data, model("zero"), "--prefix-size", 5, *flags).lines("H")
    assert [o.split()[:5] for o in outputs] == [r.split()[:5] for r in toy("test.en")]
    result = interactive(data, model("zero"), [f"{LINE}\tcat\tcat"], "--constraints", *flags)
    assert holds(result.lines("H")[0], ["cat", "cat"]) and "1 of 1 lines to review" in result.err


def test_a_diverse_search_prints_no_end_marks(data, model):
    flags = ["--beam", 4, "--nbest", 4, "--diverse-beam-groups", 2]
    outputs = interactive(data, model("zero"), [LINE], *flags).lines("H")
    assert len(outputs) == 4 and outputs[0] == ENGLISH and "</s>" not in " ".join(outputs)


def test_a_language_model_is_fused_unless_the_method_has_its_own_symbols(data, model, tmp_path):
    folder = shutil.copytree(data, tmp_path / "data")
    shutil.copy(folder / "dict.en.txt", folder / "dict.txt")
    for name in ("train.bin", "train.idx", "valid.bin", "valid.idx"):
        shutil.copy(folder / f"valid.xx-en.en.{name[-3:]}", folder / name)
    arch = "--arch transformer_lm --decoder-layers 1 --decoder-embed-dim 8 --decoder-input-dim 8"
    flags = f"{arch} --decoder-output-dim 8 --decoder-ffn-embed-dim 8 --disable-validation".split()
    task = ["--task", "language_modeling", "--tokens-per-sample", 8, *PLUGIN[:2]]
    fused = ["--lm-path", train(folder, tmp_path, "--max-update", 1, arch=flags, task=task)]
    fused += ["--lm-weight", 0.05]
    alone, both = (generate(folder, model("bi-sim"), *flags) for flags in ([], fused))
    assert both.lines("P") != alone.lines("P")
    assert share_right(both.lines("H"), alone.lines("H")) > 0.9
    assert "--lm-path" in generate(folder, model("zero"), *fused, check=False).refusal


@pytest.mark.parametrize("order", ["ordered", "unordered"])
def test_each_constraint_goes_to_the_sentence_that_calls_for_it(data, model, order):
    line = f"{xx('Anna cat finds')}. {xx('Boris oyster sees')}."
    phrases = ["cat", "oyster"][:: 1 if order == "ordered" else -1]
    flags = ["--tokenizer", "rare", "--constraints", order]
    result = interactive(data, model("zero"), ["\t".join([line, *phrases])], *flags)
    assert result.lines("D") == ["Anna finds the cat. Boris sees the oyster."]


WORDS = st.sampled_from("the a dog cat sees oyster polar bear 8128 12 Anna mollusc .".split())
PHRASES = st.lists(WORDS, min_size=1, max_size=3)


@given(st.sampled_from(list(METHODS)), PHRASES, st.lists(PHRASES, max_size=2), st.data())
def test_a_guide_holds_whatever_else_the_model_writes(resources, name, prefix, phrases, data):
    unwritable = {w for phrase in (prefix, *phrases) for w in phrase} - resources.target.known
    guide = SearchGuide(prefix, phrases, unwritable=unwritable)
    sentence = Sentence(0, xx("polar_bear oyster sees 8128 ko ."), guide=guide)
    replaced = replace_words(FolderReader(METHODS[name](resources), None), sentence)
    filler = st.lists(st.sampled_from(sorted(resources.target.known)), max_size=2)
    written = list(replaced.hints.prefix)
    for phrase in replaced.hints.constraints:
        written += [*data.draw(filler), *phrase]
    text = next(replaced.restore([Hypothesis(" ".join(written))], 1)).text
    assert text.split()[: len(prefix)] == prefix
    assert all(holds(text, [" ".join(phrase)]) for phrase in phrases)
    assert name != "zero" or "8128" in text.split()


@pytest.mark.parametrize(
    ("command", "flags", "remedy"),
    [
        ("generate", "--replace-unk", "--restore-rare"),
        ("generate", "--constraints", "fairseq-interactive"),
        ("generate", "--print-step", "translation_lev"),
        ("generate", "--retain-dropout", "--sampling"),
        ("generate", "--unkpen 2", "writes no <unk>"),
        ("generate", "--match-source-len", "--no-restore-rare"),
        ("generate", "--score-reference --rare-records r", "leave --rare-records out"),
        ("interactive", "--replace-unk", "--restore-rare"),
        ("interactive", "--prefix-size 2", "fairseq-generate"),
        ("interactive", "--score-reference", "fairseq-generate"),
        ("interactive", "--lm-path lm.pt", "fairseq-generate"),
        ("interactive", "--print-alignment soft", "fairseq-generate"),
        ("interactive", "--constraints --sampling --nbest 5", "--rare-glossary"),
        ("interactive", "--input a --rare-records a", "is also an input"),
        ("interactive", "--input missing", "check --input"),
        ("train", "--truncate-source", "--max-words"),
        ("train", "--num-batch-buckets 4", "--required-seq-len-multiple"),
        ("train", "--criterion label_smoothed_cross_entropy --ignore-prefix-size 1", "--arch"),
        ("train", "--rare-records r", "fairseq-generate"),
    ],
)
def test_a_flag_that_cannot_work_names_what_does(data, model, tmp_path, command, flags, remedy):
    if command == "train":
        result = run_training(data, tmp_path, *flags.split(), check=False)
    else:
        flags = [*PLUGIN, "--path", model("zero"), *flags.split()]
        result = run(f"fairseq-{command}", data, *flags, check=False)
    assert remedy in result.refusal


def test_overlong_lines_are_skipped_only_if_that_is_asked_for(data, model):
    flags = ["--max-source-positions", 7, "--skip-invalid-size-inputs-valid-test"]
    short = [line for line in toy("test.xx") if len(line.split()) < 7]
    assert generate(data, model("zero"), *flags).lines("S") == short != toy("test.xx")


def test_sacrebleu_scores_when_it_is_asked_for(data, model):
    assert "with beam=5: BLEU = " in generate(data, model("zero"), "--sacrebleu").out


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{LINE}\r{LINE}\r{LINE}\r".encode(), "line 1: holds a CR"),
        (f"{LINE}\n{LINE}\n".encode("utf-16"), "line 1: holds a NUL byte, as UTF-16"),
        (f"{LINE}\nZo\xeb\n".encode("cp1252"), "line 2: is not UTF-8"),
    ],
    ids=["CR", "UTF-16", "Windows-1252"],
)
def test_input_that_is_not_lines_of_utf8_gets_one_line(data, model, tmp_path, content, cause):
    records, path = tmp_path / "records.jsonl", tmp_path / "input"
    records.write_text("earlier\n")
    path.write_bytes(content)
    command = ["fairseq-interactive", data, *PLUGIN, "--path", model("zero")]
    for name, flags in (("standard input", []), (path, ["--input", path])):
        result = run(*command, "--rare-records", records, *flags, stdin=content, check=False)
        assert f"{name}, {cause}" in result.refusal and "to review" not in result.err
        assert records.read_text() == "earlier\n"


def test_a_file_with_a_mark_and_crlf_is_read_as_a_clean_one(data, model, tmp_path):
    (tmp_path / "input").write_bytes(f"{LINE}\r\n{LINE}".encode("utf-8-sig"))
    result = interactive(data, model("zero"), [], "--input", tmp_path / "input")
    assert result.lines("H") == [ENGLISH] * 2 and "0 of 2 lines to review" in result.err


def test_combined_validation_sets_count_as_one(data, model, tmp_path):
    shutil.copytree(data, tmp_path / "data")
    prepare(tmp_path / "data", "--validpref", f"{TOY / 'valid'},{TOY / 'test'}")

    def validated(*flags):
        flags = [*flags, *UNCHANGED, "--finetune-from-model", model("zero"), "--no-save"]
        result = run_training(tmp_path / "data", tmp_path, *flags, "--eval-bleu")
        (line,) = re.findall(r"valid on 'valid\d?' subset \| loss.*", result.out + result.err)
        return [float(re.search(rf"\| {n} ([\d.]+)", line)[1]) for n in ("loss", "bsz", "bleu")]

    whole = ["--batch-size-valid", 1000, "--required-batch-size-multiple", 1]
    loss, size, bleu = validated("--combine-val", *whole)
    assert size == len(toy("valid.en")) + len(toy("test.en"))
    assert loss < 0.5 and bleu > 85


def test_restore_file_makes_a_warm_start_and_checks_the_vocabulary(data, model, tmp_path):
    allow_checkpoint_types()
    flags = ["--restore-file", model("unk"), "--rare-method", "zero", *UNCHANGED]
    assert "--reset-optimizer" in run_training(data, tmp_path, *flags, check=False).refusal
    flags += ["--reset-optimizer", "--reset-dataloader", "--reset-meters"]
    before, after = (torch.load(p)["model"] for p in (model("unk"), train(data, tmp_path, *flags)))
    for name, value in before.items():
        torch.testing.assert_close(after[name][: len(value)], value)

    lines = (data / "dict.en.txt").read_text().splitlines(keepends=True)
    (tmp_path / "dict").write_text("".join(lines[::-1]))
    shutil.copytree(data, tmp_path / "other")
    prepare(tmp_path / "other", "--tgtdict", tmp_path / "dict", "--skip-bi-lm")
    result = run_training(tmp_path / "other", tmp_path / "new", *flags, check=False)
    assert f"{model('unk')}: was trained with another vocabulary" in result.refusal


def test_text_that_only_fairseq_preprocess_has_seen_is_not_passed_over(data, model, tmp_path):
    folder = shutil.copytree(data, tmp_path / "data")
    for lang in ("xx", "en"):
        (tmp_path / f"new.{lang}").write_text("\n".join(toy(f"test.{lang}")[::-1]) + "\n")
    flags = ["--srcdict", data / "dict.xx.txt", "--tgtdict", data / "dict.en.txt"]
    flags += ["-s", "xx", "-t", "en", "--testpref", tmp_path / "new", "--destdir", folder]
    run("fairseq-preprocess", *flags)
    refusal = generate(folder, model("zero"), check=False).refusal
    assert "`fairseq-rare prepare` as --testpref" in refusal
    prepare(folder, "--testpref", tmp_path / "new")
    assert generate(folder, model("zero")).lines("S") == toy("test.xx")[::-1]
    shutil.copy(folder / "test.xx-en.xx.idx", folder / "train1.xx-en.xx.idx")
    assert "as --trainpref" in run_training(folder, tmp_path / "model", check=False).refusal


def test_a_checkpoint_with_numpy_1s_arrays_loads(data, model, tmp_path):
    flags = ["--rare-method", "unk", "--finetune-from-model", model("unk"), "--eval-bleu"]
    new, old = train(data, tmp_path, *flags, *UNCHANGED), tmp_path / "old.pt"
    with zipfile.ZipFile(new) as source, zipfile.ZipFile(old, "w") as archive:
        for name in source.namelist():
            archive.writestr(name, source.read(name).replace(b"numpy._core.", b"numpy.core."))
    assert b"numpy.core.multiarray\n_reconstruct" in old.read_bytes()
    assert interactive(data, old, [LINE], "--restore-rare").lines("H") == [ENGLISH]


def test_the_hub_interface_restores_after_the_package_was_imported(data, model):
    program = f"""
import json, sys
import fairseq_rare
assert "torch" not in sys.modules
from fairseq.models import BaseFairseqModel
def load(**options):
    return BaseFairseqModel.from_pretrained(
        {str(model("zero").parent)!r}, "checkpoint_last.pt", {str(data)!r},
        user_dir={str(ROOT / "fairseq_rare")!r}, **options,
    )
hub = load()
found = hub.translate({[LINE, xx("Zebulon dog finds 8128 ko .")]!r})
found += [len(hub.generate(hub.encode({LINE!r}), beam=3))]
found += [load(tokenizer="rare").translate({" ".join([LINE.replace(" .", ".")] * 2)!r})]
print(json.dumps(found))
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.returncode == 0 and "to review" not in result.stderr, result.stderr[-2000:]
    expected = [ENGLISH, "Zebulon finds the dog 8128 times .", 3]
    expected.append("the dog sees the oyster. the dog sees the oyster.")
    assert json.loads(result.stdout.splitlines()[-1]) == expected


@pytest.fixture
def load(data, model):
    return lambda **options: fairseq_rare.from_pretrained(model("zero"), None, data, **options)


def test_a_translators_samples_follow_its_seed(load):
    def samples(seed):
        options = {"sampling": True, "beam": 1, "temperature": 5, "max_len_b": 8}
        return load(seed=seed, restore_rare=False, **options).translate([LINE] * 3)

    assert samples(1) == samples(1) != samples(2)


def test_a_translator_takes_model_overrides_and_a_batch_in_tokens(load):
    assert load(max_tokens=7).translate([LINE] * 3) == ["the dog sees the oyster."] * 3
    with pytest.raises(fairseq_rare.RareError, match="loading state_dict"):
        load(model_overrides={"decoder_hidden_size": 7})


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"lm_path": "lm.pt"}, "fairseq-generate"),
        ({"nbest": 3}, "fairseq-generate"),
        ({"rare_records": "r.jsonl"}, "translate_with_records"),
        ({"replace_unk": True}, "restore_rare"),
        ({"num_workers": 2}, "leave it out"),
        ({"unkpen": 1}, "leave it out"),
        ({"lenpen": "long"}, "--lenpen"),
    ],
)
def test_an_option_that_a_translator_would_drop_is_refused(load, options, remedy):
    with pytest.raises(fairseq_rare.RareError, match=remedy):
        load(**options)


def test_a_checkpoint_of_our_task_asks_for_its_folder(data, model, tmp_path):
    command = ["translate", "--model", model("zero"), "-s", "xx", "-t", "en"]
    assert "--data DIR" in rare(*command, check=False).refusal
    bare = shutil.copytree(data, tmp_path / "bare", ignore=shutil.ignore_patterns("rare"))
    result = interactive(bare, model("unk"), [LINE], "--restore-rare", check=False)
    assert "give its prepared folder" in result.refusal
