"""The paper's methods and its baselines, against answers worked out from its rules."""

from dataclasses import replace

import pytest
from handmade import Bigrams, make_resources, output, pair
from hypothesis import given
from hypothesis import strategies as st

from fairseq_rare._rare.methods.base import Options
from fairseq_rare._rare.methods.baselines import PosUnk, Unk
from fairseq_rare._rare.methods.paper import BiLm, BiSim, Simple
from fairseq_rare._rare.methods.swaps import ReplaceStatus, RestoreStatus
from fairseq_rare._rare.methods.training.bitext import replace_pair

ENTRIES = {
    "der|the": 9,
    "bellt|barks": 9,
    "hund|dog": 9,
    "katze|cat": 9,
    "fuchs|fox": 3,  # rare on both sides
    "köter|dog": 2,  # a rare word for a known one
    "hund|hound": 2,  # a known word's rare translation
    "wal|whale": 9,  # a known word whose translation is rare
    "dachs|badger": 1,  # rare, and without a vector
}
KNOWN = "der bellt hund katze wal the barks dog cat"
# fuchs is 10° from katze and 30° from hund, but fox is 10° from dog and 70° from cat.
ANGLES = {
    "fuchs": 0,
    "katze": 10,
    "hund": 30,
    "wal": 5,
    "köter": 31,
    "fox": 0,
    "dog": 10,
    "cat": 70,
}


@pytest.fixture(scope="module")
def world():
    return make_resources(ENTRIES, KNOWN, ANGLES)


def seen(method, *arguments):
    replaced = replace_pair(method, pair(*arguments))
    texts = " ".join(replaced.pair.source), " ".join(replaced.pair.target)
    return *texts, replaced.source_statuses + replaced.target_statuses


def test_rare_to_rare_takes_a_similar_word_and_its_translation(world):
    result = seen(Simple(world), "der fuchs", "the fox", "0-0 1-1")
    assert result == ("der katze", "the cat", [ReplaceStatus.RARE_RARE] * 2)


def test_rare_to_known_takes_the_translation_of_the_target_word(world):
    result = seen(Simple(world), "der köter", "the dog", "0-0 1-1")
    assert result == ("der hund", "the dog", [ReplaceStatus.RARE_KNOWN])


def test_known_to_rare_takes_the_translation_of_the_source_word(world):
    result = seen(Simple(world), "der hund", "the hound", "0-0 1-1")
    assert result == ("der hund", "the dog", [ReplaceStatus.KNOWN_RARE])


def test_known_to_known_is_left_even_if_the_lexicon_disagrees(world):
    assert seen(Simple(world), "der hund", "the cat", "0-0 1-1") == ("der hund", "the cat", [])


def test_an_unaligned_rare_word_is_removed_and_the_links_close_up(world):
    replaced = replace_pair(Simple(world), pair("fuchs der hund", "the hound dog", "1-0 2-2"))
    assert replaced.pair == pair("der hund", "the dog", "0-0 1-1")
    assert replaced.source_statuses == replaced.target_statuses == [ReplaceStatus.REMOVED]


@pytest.mark.parametrize(
    ("linked", "expected"),
    [
        (("fuchs", "the fox", "0-0 0-1"), ("katze", "the cat")),
        (("der fuchs", "fox", "0-0 1-0"), ("der katze", "cat")),
        (("der fuchs", "the fox", "0-0 0-1 1-0 1-1"), ("der katze", "the cat")),
    ],
)
def test_a_complex_link_is_cut_down_to_its_strongest_pair(world, linked, expected):
    assert seen(Simple(world), *linked) == (*expected, [ReplaceStatus.RARE_RARE] * 2)


@pytest.mark.parametrize(
    ("linked", "expected"),
    [
        (("köter hund", "dog", "0-0 1-0"), ("<unk> hund", "dog", [ReplaceStatus.COMPLEX_LINK])),
        (("hund", "hound dog", "0-0 0-1"), ("hund", "<unk> dog", [ReplaceStatus.COMPLEX_LINK])),
        (("dachs", "badger", "0-0"), ("<unk>", "<unk>", [ReplaceStatus.NO_VECTOR] * 2)),
        (("wal", "whale", "0-0"), ("wal", "<unk>", [ReplaceStatus.RARE_TRANSLATION])),
    ],
)
def test_what_the_cases_cannot_reach_stays_unk_with_its_cause(world, linked, expected):
    assert seen(Simple(world), *linked) == expected


@given(st.sets(st.tuples(st.integers(0, 3), st.integers(0, 3))))
def test_cutting_keeps_each_word_once_and_drops_no_link_that_could_stay(world, links):
    words = pair("der fuchs hund köter", "the fox dog hound", "")
    kept = world.lexicon.one_to_one(replace(words, links=sorted(links)))
    sources, targets = {i for i, _ in kept}, {j for _, j in kept}
    assert links.issuperset(kept) and len(sources) == len(targets) == len(kept)
    assert all(i in sources or j in targets for i, j in links)


def test_bi_sim_weighs_both_sides(world):
    assert seen(BiSim(world), "fuchs", "fox", "0-0")[:2] == ("hund", "dog")
    candidates = dict(BiSim(world).replace(["fuchs"]).swaps[0].candidates)
    # (cos 30° + cos 10°) / 2 and (cos 10° + cos 70°) / 2
    assert candidates == pytest.approx({"hund": 0.9254, "katze": 0.6634}, abs=1e-4)


def test_bi_lm_sums_four_terms_in_training_and_two_when_translating():
    models = {
        "source forward": Bigrams("der katze"),
        "target forward": Bigrams("the dog"),
        "target backward": Bigrams("barks dog"),
    }
    method = BiLm(make_resources(ENTRIES, KNOWN, ANGLES, models))
    # hund/dog scores −1 −1 + 0 + 0, and katze/cat 0 −1 −1 −1.
    assert seen(method, "der fuchs bellt", "the fox barks", "0-0 1-1 2-2")[0] == "der hund bellt"
    swap = method.replace(["der", "fuchs", "bellt"]).swaps[1]
    assert dict(swap.candidates) == {"katze": -1, "hund": -2}


@pytest.mark.parametrize(
    ("words", "attended", "expected", "status", "false_word"),
    [
        ("the cat", [0, 1], "the fox", RestoreStatus.RESTORED, None),
        ("the dog", [0, 1], "the dog", RestoreStatus.NOT_IN_LEXICON, None),
        ("the cat", [0, 0], "the cat", RestoreStatus.NOT_ATTENDED, "cat"),
    ],
)
def test_restoring_needs_both_attention_and_lexicon(
    world, words, attended, expected, status, false_word
):
    method = Simple(world)
    restoration = method.restore(method.replace(["der", "fuchs"]), output(words, attended, 2))
    assert restoration.words == expected.split()
    assert (restoration.outcomes[1].status, restoration.outcomes[1].false_word) == (
        status,
        false_word,
    )


def test_lookup_writes_the_attended_words_translation_or_the_word(world):
    translated = output("<unk> <unk> the", [2, 1, 0], 3)
    for method in (Unk(world), Simple(world, Options(lookup=True))):
        replacement = method.replace(["der", "dachs", "Ulm"])
        assert replacement.words == ["der", "<unk>", "<unk>"]
        assert method.restore(replacement, translated).words == ["Ulm", "badger", "the"]


def test_posunk_writes_the_offset_to_the_linked_source_word(world):
    far = "der " * 8 + "fuchs"
    assert (
        seen(PosUnk(world), "der der fuchs", "fox the hound", "2-0")[1] == "<unk:2> the <unk:null>"
    )
    assert seen(PosUnk(world), far, "fox", "8-0")[1] == "<unk:null>"
    assert seen(PosUnk(world), far, "the fox", "8-1")[1] == "the <unk:7>"


def test_posunk_follows_the_offset_and_not_the_attention(world):
    method = PosUnk(world)
    translated = output("<unk:1> <unk:-1> <unk:null>", [0, 1, 1], 2)
    assert method.restore(method.replace(["Ulm", "fuchs"]), translated).words == ["fox", "Ulm"]
