"""The parts of `zero`, one at a time, and its invariants."""

import numpy as np
import pytest
from handmade import Bigrams, make_resources, output, pair, style
from hypothesis import given
from hypothesis import strategies as st

from fairseq_rare._rare.methods.swaps import Output, RestoreStatus
from fairseq_rare._rare.methods.training.bitext import replace_pair
from fairseq_rare._rare.methods.zero import Zero
from fairseq_rare._text.kinds import Kind, is_punctuation, is_reserved, kind_of

ENTRIES = {
    **dict.fromkeys(["der|the", "ein|a", "sieht|sees", "hund|dog", "katze|cat", "haus|house"], 30),
    **dict.fromkeys(
        ["boot|boat", "Berlin|Berlin", "Paris|Paris", "2|2", "3|3", "x1|x1", ".|."], 30
    ),
    **dict.fromkeys(["ding|thing", "ding|item", "ding|matter"], 10),  # no reliable translation
    "eine|an": 1,
    "eule|owl": 3,
    "eule|owls": 2,
    "eisbär|polar bear": 3,
    "sieht|seeing": 2,
    "sieht|spotted": 3,
}
KNOWN = (
    "der ein sieht hund katze haus boot ding Berlin Paris 2 3 x1 . "
    "the a an sees dog cat house boat thing item matter"
)
ANGLES = {
    "eule": 0,
    "ding": 1,
    "katze": 10,
    "hund": 20,
    "haus": 170,
    "owl": 0,
    "thing": 0,
    "cat": 10,
    "dog": 20,
}
BLANKS = ["<rare:*>", "<rare:*ing>", "<rare:*ed>"]


@pytest.fixture(scope="module")
def zero():
    models = {"target forward": Bigrams("3 owls", "owls .")}
    return Zero(make_resources(ENTRIES, KNOWN, ANGLES, models, BLANKS))


def translate(method, source, words, attended):
    replacement = method.replace(source.split())
    return method.restore(replacement, output(words, attended, len(replacement.words)))


def test_an_unseen_word_gets_the_vector_of_the_words_that_it_resembles(zero):
    vectors = zero.source.vectors
    assert vectors.infer("hauses") @ vectors.get("haus") == pytest.approx(1, abs=1e-3)
    assert not vectors.infer("☃").any()


def test_the_nearest_word_is_passed_over_if_its_translation_is_unreliable(zero):
    assert zero.replace(["eule"]).words == ["katze"]


def test_substitutes_differ_from_each_other_and_from_the_sentence(zero):
    assert zero.replace(["eule", "eule"]).words == ["katze", "hund"]
    assert zero.replace(["eule", "katze"]).words == ["hund", "katze"]


def test_a_phrase_is_one_word_in_training_and_a_phrase_again_afterwards(zero):
    replaced = replace_pair(zero, pair("der eisbär .", "the polar bear .", "0-0 1-1 1-2 2-3")).pair
    substitute = replaced.source[1]
    translation = zero.lexicon.forward.best(substitute)
    assert replaced == pair(f"der {substitute} .", f"the {translation} .", "0-0 1-1 2-2")
    assert translate(zero, "der eisbär", f"the {translation}", [0, 1]).words == [
        "the",
        "polar",
        "bear",
    ]


def test_in_training_the_article_agrees_with_the_substitute(zero):
    assert replace_pair(zero, pair("ein eule", "an owl", "0-0 1-1")).pair.target == ["a", "cat"]


def test_a_phrase_takes_in_the_words_of_it_that_the_model_wrote(zero):
    written = zero.lexicon.forward.best(zero.replace(["eisbär"]).words[0])
    assert translate(zero, "eisbär", f"polar {written}", [0, 0]).words == ["polar", "bear"]


def test_an_unaligned_rare_word_is_not_deleted(zero):
    replaced = replace_pair(zero, pair("eule sieht", "sees seeing", "1-0")).pair
    assert (replaced.source, replaced.target) == (["katze", "sieht"], ["sees", "<rare:*ing>"])


def test_matching_finds_a_substitute_whose_attention_peaks_elsewhere(zero):
    assert translate(zero, "der eule sieht", "the cat sees", [0, 2, 2]).words == [
        "the",
        "owl",
        "sees",
    ]


@pytest.mark.parametrize(
    ("word", "family"),
    [("1984", "2 3"), ("Ulm", "Berlin Paris"), ("https://a.example/b", "x1"), ("get_Name", "x1")],
)
def test_numbers_names_urls_and_code_take_their_own_kind_and_are_copied(zero, word, family):
    (substitute,) = zero.replace([word]).words
    assert substitute in family.split()
    assert translate(zero, word, substitute, [0]).words == [word]


def test_a_name_or_number_is_never_left_as_another(zero):
    name, number = zero.replace(["Ulm", "1984"]).words
    other = ({"2", "3"} - {number}).pop()
    assert translate(zero, "Ulm 1984", f"{name} {other} {name}", [0, 1, 1]).words == ["Ulm", "1984"]
    assert translate(zero, "2 hund", "3 dog", [0, 1]).words == ["2", "dog"]


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        ("-10,08%", "-10.08%"),
        ("7.4", "7.4"),
        ("80,000", "80.000"),
        ("80.000", "80,000"),
        ("12.500.000", "12,500,000"),
        ("1.2.2000", "1.2.2000"),
        ("1,5-2,5", "1.5-2.5"),
    ],
)
@pytest.mark.parametrize("known", [False, True])
def test_a_number_takes_the_marks_of_the_target_language(number, expected, known):
    entries = {**ENTRIES, f"{number}|thing": known}
    method = Zero(make_resources(entries, f"{KNOWN} {number * known}", ANGLES))
    assert translate(method, f"haus {number} .", "house .", [0, 2]).words[1] == expected


def test_a_dropped_number_is_put_back_after_its_neighbour(zero):
    restoration = translate(zero, "haus 1984 .", "house .", [0, 2])
    assert restoration.words == ["house", "1984", "."]
    assert restoration.outcomes[1].status is RestoreStatus.INSERTED


@pytest.mark.parametrize(
    ("source", "written", "attended", "expected"),
    [
        ("hund haus 1984 .", "dog .", [0, 1], "dog 1984 ."),
        ("hund haus 1984 1985 .", 'dog . "', [0, 0, 1], 'dog 1984 1985 . "'),
        ("hund . 1984", "dog .", [0, 1], "dog . 1984"),
    ],
)
def test_a_number_is_put_back_on_its_own_side_of_the_full_stop(
    zero, source, written, attended, expected
):
    assert translate(zero, source, written, attended).words == expected.split()


def test_a_number_put_beside_a_blank_survives_its_filling(zero):
    written = Output(["<rare:*ing>"], np.array([[1.0, 0.0]]))
    replacement = zero.replace(["sieht", "2"])
    assert zero.restore(replacement, written).words == ["seeing", "2"]


def test_a_blank_does_not_repeat_what_has_been_restored(zero):
    assert translate(zero, "2", "2 <rare:*>", [0, 0]).words == ["2"]
    assert translate(zero, "eule", "cat <rare:*>", [0, 0]).words.count("owl") == 1


@pytest.fixture(scope="module")
def spelling():
    entries = {
        "7|7": 9,
        "7|seven": 9,
        "7|7th": 4,
        "7|70": 4,
        "7|in": 4,
        "in|in": 200,
        "haus|house": 9,
    }
    return Zero(make_resources(entries, "7 in haus seven 7th 70 house"))


@pytest.mark.parametrize(
    ("written", "restored"),
    [("seven", "seven"), ("7th", "7th"), ("70", "7"), ("in", "7 in"), ("house", "7 house")],
)
def test_a_number_may_be_written_as_the_training_text_writes_it(spelling, written, restored):
    assert translate(spelling, "7", written, [0]).words == restored.split()


def test_a_rare_number_takes_the_place_of_its_substitutes_name(spelling):
    assert translate(spelling, "1984", "seven", [0]).words == ["1984"]


@pytest.mark.parametrize("word", ["get_Name", "Привет"])
def test_code_and_foreign_words_are_put_back_if_dropped(zero, word):
    assert translate(zero, f"haus {word} .", "house .", [0, 2]).words == ["house", word, "."]


def test_a_chinese_name_is_written_in_pinyin():
    entries = {"柏林|Berlin": 30, "看见|sees": 30}
    resources = make_resources(entries, "柏林 Berlin 看见 sees", source_style=style("zh", "CJK"))
    assert translate(Zero(resources), "王小明 看见", "Berlin sees", [0, 1]).words == [
        "Wang",
        "Xiaoming",
        "sees",
    ]


def test_an_unseen_compound_is_split(zero):
    assert zero.replace(["hausboot", "hund-katze"]).words == ["haus", "boot", "hund", "katze"]


def test_the_context_picks_the_form(zero):
    assert translate(zero, "3 eule .", "3 cat .", [0, 1, 2]).words == ["3", "owls", "."]
    assert translate(zero, "der eule", "the cat", [0, 1]).words == ["the", "owl"]


def test_the_article_and_the_capital_follow(zero):
    assert translate(zero, "ein eule", "a cat", [0, 1]).words == ["an", "owl"]
    assert translate(zero, "eule", "Cat", [0]).words == ["Owl"]


@pytest.mark.parametrize(("blank", "word"), [("<rare:*ing>", "seeing"), ("<rare:*ed>", "spotted")])
def test_a_blank_is_filled_with_a_rare_translation_of_its_shape(zero, blank, word):
    assert translate(zero, "hund sieht", f"dog {blank}", [0, 1]).words == ["dog", word]


ODD = [
    "<unk>",
    "</s>",
    "madeupword0001",
    "<rare:*>",
    "😀",
    "王小明",
    "مرحبا",
    "1,5",
    "a@b.cd",
    "-",
    "@@",
]


def sentences(resources, rare=True):
    known = st.sampled_from(sorted(resources.source.known))
    odd = st.sampled_from(ODD + list(resources.lexicon.forward.words)) | st.text(
        min_size=1, max_size=9
    )
    words = st.lists(known | odd if rare else known, max_size=12)
    return words.map(lambda tokens: " ".join(tokens).split())


@given(st.data())
def test_replaced_text_holds_only_known_words_and_loses_none(resources, drawn):
    words = drawn.draw(sentences(resources))
    replacement = Zero(resources).replace(words)
    assert set(replacement.words) <= resources.source.known
    assert {k for span in replacement.spans for k in span} == set(range(len(words)))
    for swap in replacement.swaps.values():
        assert is_punctuation(swap.word) or not is_punctuation(swap.substitute)


def test_a_line_of_more_rare_words_than_substitutes_is_still_all_known(resources):
    words = [f"w{k}" for k in range(300)]
    assert set(Zero(resources).replace(words).words) <= resources.source.known


@given(st.data())
def test_a_sentence_without_rare_words_passes_unchanged(resources, drawn):
    words = drawn.draw(sentences(resources, rare=False))
    method = Zero(resources)
    replacement = method.replace(words)
    assert replacement.words == words
    literal = [resources.lexicon.forward.best(word) or "the" for word in words]
    assert method.restore(replacement, Output(literal, np.eye(len(words)))).words == literal


@given(st.data())
def test_whatever_the_model_writes_no_blank_is_left_and_every_number_arrives(resources, drawn):
    words = [word for word in drawn.draw(sentences(resources)) if not is_reserved(word)]
    method = Zero(resources)
    replacement = method.replace(words)
    vocabulary = st.sampled_from([*sorted(resources.target.known), *method.symbols, "<unk>"])
    written = drawn.draw(st.lists(vocabulary, max_size=10))
    rng = np.random.default_rng(len(written))
    attention = rng.dirichlet(np.full(len(replacement.words) + 1, 0.3), len(written))[:, :-1]
    restored = method.restore(
        replacement, Output(written, attention if drawn.draw(st.booleans()) else None)
    ).words
    assert not any(map(is_reserved, restored))
    for word in words:
        if word.isascii() and kind_of(word, "LATIN") in (Kind.NUMBER, Kind.URL):
            assert restored.count(word) >= words.count(word)


@given(st.data())
def test_a_training_pair_holds_only_the_models_symbols_and_links_inside_it(resources, drawn):
    source, target = drawn.draw(sentences(resources)), drawn.draw(sentences(resources))
    cells = [f"{i}-{j}" for i in range(len(source)) for j in range(len(target))]
    links = drawn.draw(st.sets(st.sampled_from(cells), max_size=12)) if cells else ()
    method = Zero(resources)
    replaced = replace_pair(
        method, pair(" ".join(source), " ".join(target), " ".join(sorted(links)))
    ).pair
    assert set(replaced.source) <= resources.source.known and len(replaced.source) >= len(source)
    assert set(replaced.target) <= {*resources.target.known, *method.symbols}
    assert all(i < len(replaced.source) and j < len(replaced.target) for i, j in replaced.links)
