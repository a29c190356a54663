"""The search is held to the lexicon's count."""

import pytest
import torch
from handmade import make_resources
from hypothesis import given
from hypothesis import strategies as st

from fairseq_rare._fairseq.coverage import WEIGHTS, Coverage
from fairseq_rare._fairseq.padding import EOS
from fairseq_rare._rare.methods.base import Options
from fairseq_rare._rare.methods.zero import Zero

ENTRIES = {"hund|dog": 30, "katze|cat": 30, "sieht|sees": 30, "sieht|seeing": 10, "ja|": 5}
KNOWN = "hund katze sieht ja dog cat sees"
SYMBOLS = ["<s>", "<pad>", "</s>", "<unk>", "sees", "dog", "cat", "<rare:*ing>"]
ZERO = Zero(make_resources(ENTRIES, KNOWN, blanks=["<rare:*>", "<rare:*ing>"]))


def costs(sources, beams, rows=None):
    """For each hypothesis of each sentence in `rows`, what each next symbol costs."""
    coverage = Coverage(
        [ZERO.hints(ZERO.replace(source), False).coverage for source in sources],
        lambda _, symbols: [SYMBOLS.index(symbol) for symbol in symbols],
        torch.device("cpu"),
    )
    tokens = torch.tensor([[EOS, *map(SYMBOLS.index, h)] for beam in beams for h in beam])
    lprobs = torch.zeros(len(beams), len(beams[0]), len(SYMBOLS))
    coverage.adjust(lprobs, tokens, torch.tensor(rows or range(len(sources))))
    return -lprobs


def cost(source, written, symbol):
    return float(costs([source.split()], [[written.split()]])[0, 0, SYMBOLS.index(symbol)])


def test_a_word_is_free_as_often_as_the_source_calls_for_it():
    assert cost("hund katze", "cat", "dog") == 0
    assert cost("hund katze", "dog", "dog") == pytest.approx(WEIGHTS.repeat_penalty)
    assert cost("hund hund", "dog", "dog") == 0
    assert cost("hund hund", "dog dog", "dog") == pytest.approx(WEIGHTS.repeat_penalty)


def test_ending_costs_for_each_word_that_is_left_out():
    assert cost("hund katze", "sees", "</s>") == pytest.approx(2 * WEIGHTS.omission_penalty)
    assert cost("hund katze", "dog", "</s>") == pytest.approx(WEIGHTS.omission_penalty)
    assert cost("hund katze", "cat dog", "</s>") == 0


def test_a_word_that_is_never_translated_is_not_missed():
    assert cost("ja", "dog", "</s>") == 0


def test_a_blank_counts_as_the_rare_translation_that_it_stands_for():
    assert cost("sieht", "<rare:*ing>", "</s>") == 0 < cost("sieht", "dog", "</s>")


def test_a_model_without_blanks_keeps_its_own_search():
    stock = Zero(make_resources(ENTRIES, KNOWN))
    switched_off = Zero(ZERO.resources, Options(without=frozenset({"coverage"})))
    assert not any(
        method.hints(method.replace(["hund"]), False).coverage for method in (stock, switched_off)
    )


sentence = st.lists(st.sampled_from(["hund", "katze", "sieht", "ja", "neu"]), max_size=5)
hypothesis = st.lists(st.sampled_from(SYMBOLS[3:]), min_size=3, max_size=3)


@given(st.lists(st.tuples(sentence, hypothesis, hypothesis), min_size=2, max_size=4))
def test_a_cost_is_never_a_reward_and_does_not_depend_on_the_batch(drawn):
    """The first sentence has left the search."""
    sources, beams = [row[0] for row in drawn], [row[1:] for row in drawn]
    together = costs(sources, beams[1:], range(1, len(drawn)))
    assert (together >= 0).all()
    for source, beam, found in zip(sources[1:], beams[1:], together, strict=True):
        alone = torch.cat([costs([source], [[written]])[0] for written in beam])
        torch.testing.assert_close(found, alone)
