"""Training on shards, and on changes that `prepare` stored."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
from argparse import Namespace

import pytest
from commands import LSTM, PLUGIN, ROOT, TRAINING, generate, prepare, run_training, toy

from fairseq_rare._fairseq.dictionary import OpenDictionary
from fairseq_rare._fairseq.training.datasets import Layout
from fairseq_rare._fairseq.training.metadata import Choice
from fairseq_rare._fairseq.training.setup import MethodSetup
from fairseq_rare._rare.folder import method_code
from fairseq_rare._rare.folder.folder import Folder
from fairseq_rare._rare.methods.base import Options
from fairseq_rare._rare.methods.paper import BiLm, BiSim
from fairseq_rare._rare.methods.registry import METHODS
from fairseq_rare._rare.resources.resources import Resources
from fairseq_rare.tasks._splits import open_shards


@pytest.fixture(scope="module")
def sharded(data, once):
    def make(path):
        prepare(shutil.copytree(data, path), "--shards", 2)

    return once("sharded", make)


def data_path(*folders):
    return os.pathsep.join(map(str, folders))


def open_path(*folders):
    return open_shards(Namespace(data=data_path(*folders), source_lang=None, target_lang=None))


def training_text(method, *folders):
    """Return each folder's pairs as a model that is trained on all of them sees them."""
    shards = open_path(*folders)
    dictionaries = tuple(map(OpenDictionary, shards[0].dictionaries))
    setup = MethodSetup(shards[0], dictionaries, Choice(method, frozenset(), None, None), Options())
    texts = []
    for shard in shards:
        dataset = setup.replaced(shard, "train", Layout(), True, True)
        batch = dataset.collater(list(range(len(dataset))))
        order = batch["id"].argsort()
        sources = map(dictionaries[0].tokens, batch["net_input"]["src_tokens"][order])
        targets = map(dictionaries[1].tokens, batch["target"][order])
        texts.append(list(zip(sources, targets, strict=True)))
    return texts


@pytest.mark.parametrize("method", ["unk", "posunk", "simple", "bi-lm", "bi-sim", "zero"])
def test_shards_hold_the_very_pairs_that_the_whole_folder_does(data, sharded, method):
    (whole,) = training_text(method, data)
    assert training_text(method, sharded / "shard1", sharded / "shard2") == [
        whole[::2],
        whole[1::2],
    ]


def test_folders_that_were_prepared_apart_all_lend_their_lexicons(data, tmp_path):
    """The second folder has a word that the first has never seen."""
    word, meaning = toy("words.tsv")[0].split("\t")
    source = "\n".join(toy("train.xx")[:300]).replace(f" {word} ", " okapo ")
    (tmp_path / "train.xx").write_text(source)
    (tmp_path / "train.en").write_text("\n".join(toy("train.en")[:300]))
    dictionaries = ["--srcdict", data / "dict.xx.txt", "--tgtdict", data / "dict.en.txt"]
    second = tmp_path / "second"
    prepare(second, *dictionaries, "--skip-bi-lm", corpus=tmp_path)
    alone = training_text("bi-sim", data) + training_text("bi-sim", second)
    assert training_text("bi-sim", data, second) == alone
    resources = open_path(data, second)[0].resources()
    assert resources.lexicon.forward.best("okapo") == meaning
    assert resources.nearest("okapo")


def test_frozen_shards_still_hold_their_pairs(tmp_path):
    with tarfile.open(ROOT / "tests/frozen/format-2-shards.tar.xz") as archive:
        archive.extractall(tmp_path, **({"filter": "data"} if sys.version_info >= (3, 12) else {}))
    folder = tmp_path / "data"
    texts = training_text("unk", folder / "shard1", folder / "shard2")
    known = Folder.open(folder).known("target")
    expected = []
    for line in toy("train.en")[1::2]:
        expected.append([word if word in known else "<unk>" for word in line.split()])
    assert [target for _, target in texts[1]] == expected


def updates_at_each_validation(log):
    return re.findall(r"valid on 'valid' subset.*?num_updates (\d+)", log)


def test_two_processes_train_on_shards_under_torchrun(sharded, tmp_path):
    path = data_path(sharded / "shard1", sharded / "shard2")
    flags = "--cpu --distributed-world-size 2 --distributed-backend gloo --ddp-backend legacy_ddp"
    flags += " --max-epoch 2 --batch-size 125 --required-batch-size-multiple 1"
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
    torchrun += ["--local-addr", "127.0.0.1", "--nproc-per-node", 2, "-m", "fairseq_cli.train"]
    command = [*torchrun, path, *PLUGIN, *LSTM, *TRAINING, *flags.split(), "--save-dir", tmp_path]
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600)
    log = result.stdout + result.stderr
    assert result.returncode == 0, log[-3000:]
    # A shard has 750 pairs, and an update takes 125 from each process.
    assert updates_at_each_validation(log) == ["3", "6"]
    assert len(generate(path, tmp_path / "checkpoint_last.pt").lines("H")) == len(toy("test.xx"))


def test_the_stock_task_trains_on_the_shards_too(sharded, tmp_path):
    path = data_path(sharded / "shard1", sharded / "shard2")
    task = ["--user-dir", ROOT / "fairseq_rare", "--task", "translation"]
    flags = ["--max-epoch", 2, "--batch-size", 250, "--required-batch-size-multiple", 1]
    result = run_training(path, tmp_path, *flags, task=task)
    assert updates_at_each_validation(result.out + result.err) == ["3", "6"]


@pytest.mark.parametrize("method", ["bi-lm", "bi-sim", "zero"])
def test_stored_changes_are_used_while_nothing_has_changed(data, monkeypatch, method):
    monkeypatch.delattr("fairseq_rare._fairseq.training.setup.find_changes")
    assert len(training_text(method, data)[0]) == 1500


def test_an_edit_to_a_methods_source_makes_the_stored_changes_stale(data, tmp_path, monkeypatch):
    copy = shutil.copytree(ROOT / "fairseq_rare", tmp_path / "fairseq_rare")
    monkeypatch.setattr(method_code, "_PACKAGE", copy)
    monkeypatch.setattr(method_code, "_source_digest", method_code._source_digest.__wrapped__)
    assert Folder.open(data).changes("bi-sim") is not None
    with open(copy / "_rare/methods/paper.py", "a") as source:
        source.write("BiSim.edited = True\n")
    assert Folder.open(data).changes("bi-sim") is None


@pytest.mark.parametrize("base", [BiSim, BiLm])
def test_a_subclass_is_not_trained_on_what_its_base_stored(data, monkeypatch, base):
    class WorstFirst(base):
        def rank(self, source, target):
            return super().rank(source, target)[::-1]

    stored = training_text(base.name, data)
    monkeypatch.setitem(METHODS, base.name, WorstFirst)
    assert Folder.open(data).changes(base.name) is None
    assert training_text(base.name, data) != stored


def test_a_change_that_no_fingerprint_shows_is_found_by_replacing_some_pairs(data, monkeypatch):
    stored = training_text("bi-sim", data)
    nearest = Resources.nearest
    monkeypatch.setattr(Resources, "nearest", lambda self, word: nearest(self, word)[-1:])
    assert Folder.open(data).changes("bi-sim") is not None
    assert training_text("bi-sim", data) != stored
