"""A researcher's own method, which is one class in their own `--user-dir`."""

import json
import subprocess
import sys

import pytest
from commands import ROOT, generate, rare_recall, run_training, toy, train

from fairseq_rare._errors import RareError
from fairseq_rare._rare.methods.registry import import_user_dir
from fairseq_rare.methods import BiLm, PaperMethod, Simple, Spot, register_method

EXAMPLE = ["--user-dir", ROOT / "examples/own_method"]

ALPHABETICAL = '''
from fairseq_rare.methods import BiLm, register_method


@register_method("alphabetical")
class Alphabetical(BiLm):
    """The substitute is the neighbour that comes first in the alphabet."""

    def score(self, neighbours, source, target):
        order = sorted(neighbour.word for neighbour in neighbours)
        return [-order.index(neighbour.word) for neighbour in neighbours]
'''


def test_the_example_trains_and_its_checkpoint_brings_the_method_along(
    data, model, resources, tmp_path
):
    flags = ["--rare-method", "spelling", "--finetune-from-model", model("bi-sim"), "--lr", 0.001]
    checkpoint = train(data, tmp_path, *EXAMPLE, *flags, "--max-update", 10)
    records = tmp_path / "records.jsonl"
    result = generate(data, checkpoint, *EXAMPLE, "--rare-records", records)
    assert {json.loads(line)["method"] for line in records.read_text().splitlines()} == {"spelling"}
    assert rare_recall(result.lines("H"), resources) > 0.4
    assert (
        "give the --user-dir that registers it" in generate(data, checkpoint, check=False).refusal
    )


def test_the_users_score_chooses_the_substitutes(data, tmp_path):
    """It derives from `bi-lm`, whose training text `prepare` stored, and must not be given that."""
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/__init__.py").write_text(ALPHABETICAL)
    user_dir = ["--user-dir", tmp_path / "mine"]
    checkpoint = train(
        data, tmp_path, *user_dir, "--rare-method", "alphabetical", "--max-update", 1
    )
    records = tmp_path / "records.jsonl"
    generate(data, checkpoint, *user_dir, "--rare-records", records, "--max-len-b", 2)
    entries = []
    for line in records.read_text().splitlines():
        entries += [entry for entry in json.loads(line)["rare"] if entry["candidates"]]
    assert len(entries) > 20
    for entry in entries:
        assert entry["substitute"] == min(word for word, _ in entry["candidates"])


def test_a_method_that_nobody_registered_is_refused_with_the_choices(data, tmp_path):
    result = run_training(data, tmp_path, "--rare-method", "spelling", check=False)
    assert "there is no method 'spelling'; choose from unk, posunk" in result.refusal


def test_a_method_can_bring_its_own_neighbours_of_which_only_known_words_count(resources):
    words = {english: word for word, english in (line.split("\t") for line in toy("words.tsv"))}

    class AlwaysDog(Simple):
        def nearest(self, source):
            return [(words["oyster"], 1.0), (words["dog"], 0.5)]

    ranked = AlwaysDog(resources).rank(Spot("unseen", ["unseen"], 0), None)
    assert ranked == [(words["dog"], 0.5)]


def test_mistakes_in_registering_say_what_to_do():
    with pytest.raises(RareError, match="by another name"):
        register_method("zero")(BiLm)
    with pytest.raises(RareError, match="define `score`"):
        register_method("unfinished")(type("Unfinished", (PaperMethod,), {}))
    with pytest.raises(RareError, match="cannot name a method"):
        register_method("../up")
    assert BiLm.name == "bi-lm"


def test_a_user_dir_that_python_cannot_import_as_itself_is_refused(tmp_path):
    with pytest.raises(RareError, match="has no __init__.py"):
        import_user_dir(tmp_path)
    (tmp_path / "json").mkdir()
    (tmp_path / "json/__init__.py").touch()
    with pytest.raises(RareError, match="rename the folder"):
        import_user_dir(tmp_path / "json")


def test_the_public_module_loads_no_torch():
    code = "import sys, fairseq_rare.methods; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0
