"""From the stored text to batches."""

import mmap
from argparse import Namespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from fairseq_rare._fairseq.dictionary import OpenDictionary
from fairseq_rare._fairseq.subword_encoder import SubwordEncoder
from fairseq_rare._fairseq.training.datasets import Layout, PairDataset
from fairseq_rare._fairseq.training.metadata import Choice
from fairseq_rare._fairseq.training.rows import replaced_sentences
from fairseq_rare._fairseq.training.setup import MethodSetup
from fairseq_rare._rare.folder.folder import Folder
from fairseq_rare._rare.methods.base import Options
from fairseq_rare._rare.methods.training.bitext import Changes
from fairseq_rare._rare.resources.corpus import Pair, Words, bitext_of

WORDS = st.lists(st.text("abc", min_size=1, max_size=3), max_size=4)


@st.composite
def pairs(draw):
    source, target = draw(WORDS), draw(WORDS)
    links = [(i, j) for i in range(len(source)) for j in range(len(target)) if draw(st.booleans())]
    return Pair(source, target, links)


@given(st.lists(st.tuples(pairs(), st.none() | pairs()), min_size=1, max_size=5), st.booleans())
def test_a_batch_spells_each_pair_and_links_all_pieces_of_linked_words(rows, left):
    """Here every letter is a piece. The second of each two pairs, if any, replaces the first."""
    dictionary = OpenDictionary((piece, 1) for piece in "a b c a@@ b@@ c@@".split())
    encoder = SubwordEncoder(dictionary, "subword_nmt", {})
    changed = np.flatnonzero([new is not None for _, new in rows])
    changes = Changes(changed, bitext_of(new for _, new in rows if new), Words(), np.zeros((0, 2)))
    sentences = replaced_sentences(bitext_of(old for old, _ in rows), changes, [encoder] * 2)
    dataset = PairDataset(Layout(left, not left), *sentences)
    batch = dataset.collater(list(range(len(rows))))
    source, target = batch["net_input"]["src_tokens"], batch["target"]
    links = []
    for line, row in enumerate(batch["id"].tolist()):
        pair = rows[row][1] or rows[row][0]
        (source_ids, source_spans), (ids, spans) = map(encoder.encode, (pair.source, pair.target))
        assert dataset.size(row) == (len(source_ids) + 1, len(ids) + 1)
        here, there = ((side[line] != 1).nonzero()[:, 0].tolist() for side in (source, target))
        assert source[line, here].tolist() == [*source_ids, 2]
        assert target[line, there].tolist() == [*ids, 2]
        links += [
            [here[a], line * target.size(1) + there[b]]
            for i, j in pair.links
            for a in source_spans[i]
            for b in spans[j]
        ]
    assert batch["alignments"].tolist() == links


def training_set(data, method, without=frozenset(), stored=True):
    folder = Folder.open(data)
    if not stored:
        del folder.manifest.steps[f"changes.{method}"]
    dictionaries = tuple(map(OpenDictionary, folder.dictionaries))
    choice = Choice(method, without, None, None)
    setup = MethodSetup(folder, dictionaries, choice, Options(without=without))
    dataset = setup.replaced(folder, "train", Layout(), True, True)
    batch = dataset.collater(list(range(len(dataset))))
    tensors = [batch["net_input"]["src_tokens"], batch["target"], batch["alignments"]]
    return Namespace(dataset=dataset, tensors=tensors)


@pytest.mark.parametrize(
    ("method", "without"),
    [("bi-sim", ""), ("zero", ""), ("zero", "phrases"), ("zero", "matching context nudging")],
)
def test_a_folder_without_stored_changes_gives_the_same_batches(data, method, without):
    stored, live = (
        training_set(data, method, frozenset(without.split()), s) for s in (True, False)
    )
    torch.testing.assert_close(stored.tensors, live.tensors)


def test_the_training_text_stays_mapped_so_that_workers_share_it(data):
    dataset = training_set(data, "zero").dataset
    for rows in (dataset._source.rows, dataset._target.rows, dataset._links):
        values = rows.stored.values
        while isinstance(values, np.ndarray):
            values = values.base
        assert isinstance(values, mmap.mmap)
