"""The sampled vocabulary in training, and the shortlist in the search."""

import re
import shutil

import pytest
from commands import generate, interactive, prepare, share_right, toy, train, xx

from fairseq_rare._fairseq.shortlist import COMMON_IDS, MIN_VOCABULARY, Shortlists


@pytest.fixture(scope="module")
def large(data, tmp_path_factory):
    """The toy words lie in a large dictionary, and only the ten commonest are near its start."""
    home = tmp_path_factory.mktemp("large")
    words = (data / "dict.en.txt").read_text().splitlines()
    unused = [f"unused{k} 1" for k in range(MIN_VOCABULARY)]
    entries = [*words[:10], *unused[:COMMON_IDS], *words[10:], *unused[COMMON_IDS:]]
    (home / "dict").write_text("\n".join(entries))
    shutil.copytree(data, home / "data")
    prepare(home / "data", "--tgtdict", home / "dict", "--skip-bi-lm")
    return home / "data", train(home / "data", home, "--sampled-vocabulary", 256, "--amp")


@pytest.fixture(scope="module")
def listed(large):
    return generate(*large, "--restore-rare")


def scores(result):
    found = re.findall(r"^H-(\d+)\t(\S+)", result.out, re.MULTILINE)
    return [float(score) for _, score in sorted(found)]


def test_a_model_learns_from_a_sampled_vocabulary_in_narrow_types(listed):
    assert share_right(listed.lines("H"), toy("test.en")) > 0.85


def test_the_shortlist_loses_no_right_translation_of_the_full_softmax(large, listed):
    whole = generate(*large, "--restore-rare", "--rare-full-softmax")
    ours, theirs = listed.lines("H"), whole.lines("H")
    right = {k: line for k, line in enumerate(toy("test.en")) if line == theirs[k]}
    assert len(right) > 45
    # Scores are normalised over the list, so two that are close may change places.
    assert sum(ours[k] != line for k, line in right.items()) <= 2
    beams = generate(*large, "--restore-rare", "--nbest", 5).out
    found = re.findall(r"^H-(\d+)\t\S+\t(.*)", beams, re.MULTILINE)
    assert right.items() <= {(int(k), line) for k, line in found}
    assert sum(scores(listed)) > sum(scores(whole))  # fewer words share the probability


def test_the_shortlist_does_not_depend_on_the_batch(large, listed):
    alone = generate(*large, "--restore-rare", "--batch-size", 1)
    assert alone.lines("H") == listed.lines("H")
    assert scores(alone) == pytest.approx(scores(listed), abs=1e-4)


def test_a_second_try_for_a_term_keeps_to_the_shortlist(large, tmp_path):
    """The limit on the length leaves some term out at first."""
    (tmp_path / "terms.csv").write_text(f"{xx('oyster')},pearl\n{xx('badger')},brock\n")
    flags = ["--restore-rare", "--rare-glossary", tmp_path / "terms.csv", "--max-len-b", 3]
    result = interactive(*large, [xx("oyster badger sees .")], *flags)
    assert {"pearl", "brock"} <= set(result.lines("H")[0].split())
    assert max(map(float, result.lines("P")[0].split())) <= 0  # the bonuses are taken off again


def test_a_word_is_found_in_the_columns_of_its_own_sentence():
    lists = Shortlists(None, None, [[*range(COMMON_IDS), *own] for own in ([7000, 9000], [9000])])
    found = [lists.columns(row, [9000, 7000, 1]) for row in (0, 1)]
    assert found == [[COMMON_IDS + 1, COMMON_IDS, 1], [COMMON_IDS, 1]]


def test_what_counts_in_the_dictionarys_ids_gets_the_full_softmax(large):
    line = xx("dog cat sees .")
    assert "cat" in interactive(*large, [f"{line}\tcat"], "--constraints").lines("H")[0]
    prefixed = generate(*large, "--restore-rare", "--prefix-size", 2)
    assert share_right(prefixed.lines("H"), toy("test.en")) > 0.4
