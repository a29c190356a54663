"""`adapt` on toy models, which write only the commonest words until they are adapted."""

import json
import re
import shutil
from pathlib import Path

import pytest
from commands import ROOT, rare
from toy_models import (
    library_inputs,
    library_tokenizer,
    toy_lines,
    toy_model,
)

import fairseq_rare
from fairseq_rare._adapting.adapt import BaseModel, adapt
from fairseq_rare._adapting.examples import Example
from fairseq_rare._adapting.learner import Learner
from fairseq_rare._adapting.workspace import workspace_for
from fairseq_rare._documents.memories import read_memory
from fairseq_rare._errors import RareError
from fairseq_rare._languages.pair import Languages

UPDATES = 80
PAIRS = [
    (source, re.sub("[a-z]", "þ", target))
    for source, target in zip(toy_lines("train.xx")[:200], toy_lines("train.en"), strict=False)
]
"""The project of these tests writes only a letter that the model lacks.

So the unadapted model's chrF is near 0, and a gain does not hang on the luck of a few words.
"""


def write_memory(path, pairs):
    lines = [f"{source}\t{target}\n" for source, target in [("de", "en"), *pairs]]
    path.write_text("".join(lines), encoding="utf-8")
    return path


def arguments(model, memory, output):
    flags = ["--model", model, "-s", "de", "-t", "en", "--memory", memory, "-o", output]
    return ["adapt", *map(str, flags), "--cpu", "--max-updates", str(UPDATES)]


@pytest.fixture(scope="module")
def base(once):
    return toy_model(once, "madlad")


@pytest.fixture(scope="module")
def made(once, base):
    """This folder has a memory, the model that was adapted to it, and what the command printed."""

    def make(path):
        path.mkdir()
        done = rare(*arguments(base, write_memory(path / "memory.tsv", PAIRS), path / "model"))
        (path / "printed").write_text(done.out, encoding="utf-8")

    return once("adapted", make)


@pytest.fixture
def copy(made, tmp_path):
    return Path(shutil.copytree(made / "model", tmp_path / "copy"))


def test_the_held_out_scores_are_printed_and_have_risen(made):
    printed = (made / "printed").read_text(encoding="utf-8")
    rows = {}
    for line in printed.splitlines()[2:4]:
        name, loss, chrf, _ = line.strip("| ").split("|")
        rows[name.strip()] = float(loss), float(chrf)
    assert rows["after"][0] < rows["before"][0]
    assert rows["after"][1] > 3 * rows["before"][1]
    assert "holds the memory's text" in printed


def test_only_the_folder_is_left_and_it_has_no_pickles(made):
    assert sorted(path.name for path in made.iterdir()) == ["memory.tsv", "model", "printed"]
    suffixes = {path.suffix for path in (made / "model").rglob("*") if path.is_file()}
    assert suffixes == {".json", ".jsonl", ".safetensors", ".model"}


def test_the_model_reads_and_writes_a_letter_that_it_lacked(made, base):
    languages = Languages("de", "en")
    before = Learner("toy", base, languages, cpu=True)
    after = Learner("toy", made / "model", languages, cpu=True)
    assert (before.unwritable("þe"), after.unwritable("þe")) == ("þ", "")
    assert after.tokenizer.decode(after.tokenizer.encode_target("aþe þe")) == "aþe þe"
    source, target = next(pair for pair in PAIRS if "þ" in pair[1])
    learnt, unknown = after.score([source] * 2, [target, target.replace("þ", "<unk>")])
    assert learnt > unknown


def test_the_folder_has_its_memory_and_a_further_one_is_preferred(made):
    translator = fairseq_rare.from_pretrained(made / "model")
    (first, own), (second, other) = PAIRS[:2]
    (found,) = translator.translate_with_records(first)
    assert found.text == own
    assert found.record["match"]["origin"].endswith("memory.jsonl:1")
    newer = toy_lines("train.en")[0]
    assert translator.translate([first, second], memory={first: newer}) == [newer, other]


def test_translate_takes_the_folder_without_languages(made):
    done = rare("translate", "--model", made / "model", stdin=f"{PAIRS[0][0]}\n")
    assert done.out == f"{PAIRS[0][1]}\n"


def test_a_run_that_is_stopped_goes_on_to_the_same_weights(made, base, tmp_path):
    def stop_in_round_two(learner, batches, rate, seed, on_update):
        train(learner, batches, rate, seed, on_update)
        if seed == 1:
            raise KeyboardInterrupt

    train = Learner.train
    memory = read_memory([made / "memory.tsv"], Languages("de", "en"))
    with pytest.MonkeyPatch.context() as patch, workspace_for(tmp_path / "model") as workspace:
        patch.setattr(Learner, "train", stop_in_round_two)
        with pytest.raises(KeyboardInterrupt):
            adapt(BaseModel("toy", base, on_cpu=True), memory, workspace, UPDATES)
    left = [path.relative_to(tmp_path).as_posix() for path in sorted(tmp_path.rglob("*"))]
    assert left == [".model.adapting", ".model.adapting/checkpoint.safetensors"]

    done = rare(*arguments(base, made / "memory.tsv", tmp_path / "model"))
    assert "going on after round 1" in done.err
    weights = [(path / "model/model.safetensors").read_bytes() for path in (made, tmp_path)]
    assert weights[0] == weights[1]


def test_a_model_that_gains_nothing_is_not_written(base, tmp_path):
    sources = toy_lines("train.xx")[:600]
    own = fairseq_rare.from_pretrained(
        base, source_lang="de", target_lang="en", beam=1, restore_rare=False
    ).translate(sources)
    memory = write_memory(tmp_path / "memory.tsv", zip(sources, own, strict=True))
    done = rare(*arguments(base, memory, tmp_path / "model"), check=False)
    assert "gained nothing" in done.refusal
    assert "before" in done.out
    assert list(tmp_path.iterdir()) == [memory]


def test_a_small_memory_is_refused_with_the_other_way_to_use_it(base, tmp_path):
    memory = write_memory(tmp_path / "memory.tsv", PAIRS[:30])
    refusal = rare(*arguments(base, memory, tmp_path / "model"), check=False).refusal
    assert "30 pairs" in refusal
    assert "translate --memory" in refusal
    assert list(tmp_path.iterdir()) == [memory]


@pytest.mark.parametrize("name", ["notes.txt", "."])
def test_nothing_is_overwritten(made, base, tmp_path, name):
    (tmp_path / "notes.txt").write_text("mine")
    done = rare(*arguments(base, made / "memory.tsv", tmp_path / name), check=False)
    assert "never overwritten" in done.refusal
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_output_that_appears_during_the_run_is_not_overwritten(tmp_path):
    output = tmp_path / "model"
    with workspace_for(output) as workspace:
        output.mkdir()
        (output / "notes.txt").write_text("mine")
        with pytest.raises(RareError, match="never overwritten"):
            workspace.publish()
    assert (output / "notes.txt").read_text() == "mine"


def test_two_runs_cannot_make_one_folder(tmp_path):
    with workspace_for(tmp_path / "model") as first:
        with pytest.raises(RareError, match="another run"), workspace_for(tmp_path / "model"):
            pass
        assert first.model.is_dir()


def test_an_adapted_model_is_not_adapted_again(made, tmp_path):
    done = rare(*arguments(made / "model", made / "memory.tsv", tmp_path / "new"), check=False)
    assert "model/unadapted" in done.refusal


def test_a_folder_for_other_languages_is_refused(made):
    with pytest.raises(RareError, match="was adapted for de to en, not de to zh"):
        fairseq_rare.from_pretrained(made / "model", target_lang="zh")


def test_the_frozen_folder_of_format_1_opens_whole(tmp_path):
    shutil.unpack_archive(ROOT / "tests/frozen/adapted-1.tar.xz", tmp_path)
    translator = fairseq_rare.from_pretrained(tmp_path / "model")
    sources, targets = map(list, zip(*dict(PAIRS).items(), strict=True))
    assert translator.translate(sources) == targets
    assert translator.translate(toy_lines("test.xx")[0])
    for name, missing in (("model", ""), ("model/unadapted", "þ")):
        learner = Learner("toy", tmp_path / name, Languages("de", "en"), cpu=True)
        assert learner.unwritable("þ") == missing


def test_a_folder_of_a_later_format_is_refused(copy):
    (copy / "adapted.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(RareError, match=r"has format 2.*upgrade"):
        fairseq_rare.from_pretrained(copy)


@pytest.mark.parametrize("share_left", [None, 0, 0.5])
@pytest.mark.parametrize(
    "name", ["adapted.json", "memory.jsonl", "model.safetensors", "unadapted/model.safetensors"]
)
def test_a_file_that_is_missing_or_cut_short_is_named(copy, name, share_left):
    content = (copy / name).read_bytes()
    (copy / name).unlink()
    if share_left is not None:
        (copy / name).write_bytes(content[: int(len(content) * share_left)])
    with pytest.raises(RareError, match=f"is damaged.*{name}"):
        fairseq_rare.from_pretrained(copy)


@pytest.mark.parametrize("family", ["marian-two", "nllb", "mbart", "madlad"])
def test_an_example_is_framed_as_the_library_frames_it(once, family):
    folder = toy_model(once, family)
    source, target = "un derubo un legiki buzuma .", "a teacher wants a bird ."
    tokenizer = library_tokenizer(family, folder)
    expected = library_inputs(family, tokenizer, [source], [target])
    learner = Learner("toy", folder, Languages("de", "en"), cpu=True)
    encoded = learner.encode(Example(source, target))
    labels = expected["labels"][0].tolist()
    assert encoded.source == expected["input_ids"][0].tolist()
    if family == "mbart":  # Its labels end in the tag with which its decoder starts.
        assert encoded.target == [labels[-1], *labels[:-1]]
    else:
        assert encoded.target[1:] == labels

    before = learner.loss([[encoded]])
    learner.train([[encoded]] * 5, rate=0.02, seed=0, on_update=lambda: None)
    assert learner.loss([[encoded]]) < before
