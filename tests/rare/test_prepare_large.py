"""What `prepare` does for a large corpus, tried on the toy with small chunks and samples."""

import itertools
import shutil
from collections import Counter

import numpy as np
import pytest
from commands import contents, prepare, prepare_arguments, rare, run, toy
from hypothesis import given
from hypothesis import strategies as st

from fairseq_rare._cli.main import main
from fairseq_rare._rare.folder.folder import Folder
from fairseq_rare._rare.formats import binarized
from fairseq_rare._rare.preparation import hmm, steps
from fairseq_rare._rare.preparation.align import SampleAligner
from fairseq_rare._rare.preparation.sampling import Sampler
from fairseq_rare._rare.preparation.settings import VectorSettings
from fairseq_rare._rare.resources import corpus
from fairseq_rare._rare.resources.corpus import as_links, ragged_of, text_of

SAMPLES = ["--aligner-sample", 6000, "--vector-sample", 2000, "--lm-sample", 2000]
"""These are about a third and a fifth of the toy's words."""


@pytest.fixture
def small_chunks(monkeypatch):
    monkeypatch.setattr(steps, "CHUNK_PAIRS", 400)
    for module in (corpus, binarized):
        monkeypatch.setattr(module, "BLOCK_ROWS", 170)


def prepare_here(folder, *flags):
    return main([str(argument) for argument in prepare_arguments(folder, *flags)])


def test_the_size_of_the_chunks_changes_nothing(data, tmp_path, small_chunks):
    assert prepare_here(tmp_path) == 0
    assert contents(tmp_path) == contents(data)


def test_samples_still_give_every_rare_word_its_translation_and_a_vector(tmp_path, small_chunks):
    assert prepare_here(tmp_path, *SAMPLES, "--skip-bi-lm") == 0
    folder = Folder.open(tmp_path)
    resources = folder.resources()
    assert len(folder.bitext("train").links) == 1500
    assert set(resources.source.vectors.words) == set(" ".join(toy("train.xx")).split())
    words = dict(line.split("\t") for line in toy("words.tsv"))
    right = [resources.lexicon.forward.best(word) in words[word].split() for word in words]
    assert sum(right) >= 0.95 * len(words)


def test_an_interrupted_run_goes_on_from_its_last_chunk(
    data, tmp_path, small_chunks, monkeypatch, capsys
):
    build, built = steps._build, []

    def interrupted_once(name, *arguments):
        built.append(name)
        if built.count("changes.zero.chunk3") == 1 and name == "changes.zero.chunk3":
            raise KeyboardInterrupt
        return build(name, *arguments)

    monkeypatch.setattr(steps, "_build", interrupted_once)
    assert prepare_here(tmp_path) == 130
    assert prepare_here(tmp_path) == 0
    assert [name for name, times in Counter(built).items() if times > 1] == ["changes.zero.chunk3"]
    assert "changes.zero.chunk2: kept from the run that was stopped" in capsys.readouterr().err
    assert contents(tmp_path) == contents(data)


def test_words_that_the_sample_lacks_are_linked_by_their_place_and_their_spelling():
    source = text_of([["le", "chat", "dort"]] * 30 + [["le", "okapi", "dort"], ["7", "le", "9"]])
    target = text_of([["the", "cat", "sleeps"]] * 30 + [["the", "x", "sleeps"], ["9", "the", "7"]])
    positions = ragged_of([[1, 2, 3]] * 30)
    aligner = SampleAligner.count(source, target, np.arange(30), positions, positions)
    links = aligner.link(source.sentences, target.sentences)
    assert as_links(links[30]) == [(0, 0), (1, 1), (2, 2)]
    assert {(0, 2), (2, 0)} <= set(as_links(links[31]))


def test_the_posteriors_are_those_of_summing_over_every_alignment():
    """Two given and three generated words have 27 alignments, with no link as a third choice."""
    jumps = np.zeros(2 * hmm.MAX_JUMP + 1, dtype=int)
    jumps[hmm.MAX_JUMP - 1 : hmm.MAX_JUMP + 3] = [1, 2, 8, 3]
    given_side = hmm.SideCounts(np.array([9, 4, 0]), np.zeros(3), jumps)
    generated_side = hmm.SideCounts(np.array([5, 2, 3]), np.array([2, 0, 0]), jumps)
    link_counts = np.array([[3.0, 0.0], [0.0, 2.0], [1.0, 1.0]], dtype=np.float32)
    direction = hmm._Direction(given_side, generated_side)
    found = direction.posteriors(np.c_[[0, 1]], np.c_[[0, 1, 2]], link_counts[:, :, None])

    unlinked_share = 3 / 12
    frequency = [6 / 10, 3 / 10, 4 / 10]
    move = {-1: [9 / 13, 4 / 13], 0: [3 / 12, 9 / 12], 1: [2 / 5, 3 / 5]}
    expected = np.zeros((3, 2))
    total = 0.0
    for start, *alignment in itertools.product([0, 1], *[[None, 0, 1]] * 3):
        # The first word's position is drawn whether or not that word is linked.
        if alignment[0] not in (None, start):
            continue
        weight, position = move[-1][start], start
        for j, i in enumerate(alignment):
            if i is None:
                weight *= ([2, 0, 0][j] + unlinked_share) / 10
                continue
            if j > 0:
                weight *= move[position][i]
            weight *= (1 - unlinked_share) * (link_counts[j, i] + frequency[j]) / ([9, 4][i] + 1)
            position = i
        total += weight
        for j, i in enumerate(alignment):
            if i is not None:
                expected[j, i] += weight
    assert found[:, :, 0] == pytest.approx(expected / total, rel=1e-4)


SENTENCES = st.lists(st.lists(st.sampled_from("aaaaaaabbbcdefg"), min_size=1), min_size=1)


@given(SENTENCES, SENTENCES, st.integers(1, 60))
def test_word2vec_is_shown_true_contexts_and_enough_of_each_word(bitext, mono, sample_words):
    settings = VectorSettings(window=2, min_count=3, sample_words=sample_words)
    sample = Sampler([text_of(bitext), text_of(mono)]).for_vectors(settings)
    lines = ["".join(words) for words in bitext + mono]
    shown = Counter(itertools.chain(*sample))
    for word, count in Counter("".join(lines)).items():
        assert shown[word] <= count
        if count >= 3 or word in itertools.chain(*bitext):
            assert shown[word] >= min(count, 10)
    for words in sample:
        assert any("".join(words) in line for line in lines)


def test_a_long_text_is_cut_down_to_its_sample_and_a_window_for_each_rare_word():
    lines = [["a"] * 10] * 1000
    lines[501] = "a a a b c okapi d e a a".split()
    sampler = Sampler([text_of(lines)])
    assert len(sampler.sentences(200)) == 20
    sample = sampler.for_vectors(VectorSettings(window=1, sample_words=200))
    assert list(sample)[20:] == ["a b c okapi d e a".split()]


@pytest.fixture
def sharded(data, tmp_path):
    folder = shutil.copytree(data, tmp_path / "data")
    result = prepare(folder, "--shards", 2)
    assert f"{folder}/shard1:{folder}/shard2" in result.out
    return folder


def test_each_shard_is_what_fairseq_preprocess_makes_of_its_pairs(sharded, tmp_path):
    for lang in ("xx", "en"):
        (tmp_path / f"train.{lang}").write_text("\n".join(toy(f"train.{lang}")[1::2]) + "\n")
    dictionaries = ["--srcdict", sharded / "dict.xx.txt", "--tgtdict", sharded / "dict.en.txt"]
    flags = ["--trainpref", tmp_path / "train", "--destdir", tmp_path / "stock", *dictionaries]
    run("fairseq-preprocess", "-s", "xx", "-t", "en", *flags)
    stock = contents(tmp_path / "stock", "preprocess.log")
    assert len(stock) == 6 and contents(sharded / "shard2", "shard.json") == stock
    assert (sharded / "shard1/valid.xx-en.en.idx").exists()


def test_going_back_to_one_piece_removes_the_shards_but_no_file_of_the_users(data, sharded):
    (sharded / "shard1/checkpoint.pt").write_text("mine")
    prepare(sharded)
    assert contents(sharded) == {**contents(data), "shard1/checkpoint.pt": b"mine"}
    assert not (sharded / "shard2").exists()


def test_a_shard_that_has_left_its_folder_is_refused(sharded, tmp_path):
    moved = (sharded / "shard2").rename(tmp_path / "moved")
    assert "copy or move the whole --destdir" in rare("replace", moved, check=False).refusal


def test_more_shards_than_pairs_are_refused(tmp_path):
    for lang in ("xx", "en"):
        (tmp_path / f"train.{lang}").write_text("\n".join(toy(f"train.{lang}")[:3]))
    result = prepare(tmp_path / "data", "--shards", 4, corpus=tmp_path, check=False)
    assert "lower --shards" in result.refusal
