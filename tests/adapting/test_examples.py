"""What a model is trained on, and when the unadapted model is heard."""

import pytest
from functions import ScoredEngine, translator_of
from memories import PROJECT

from fairseq_rare._adapting.characters import missing_characters
from fairseq_rare._adapting.examples import Example, examples_of, hold_out
from fairseq_rare._adapting.second_opinion import SecondOpinion
from fairseq_rare._languages.pair import Languages
from fairseq_rare._memory.memory import Memory
from fairseq_rare._memory.pairs import MemoryPair


class WithoutBraces(ScoredEngine):
    """Like T5, it has no braces, no arrow and no Ö."""

    knows_alphabet = True

    def unreadable(self, characters):
        return "".join(character for character in characters if character in "{}→Ö‚")

    unwritable = unreadable


def examples(*pairs):
    memory = [MemoryPair(*pair) for pair in pairs]
    return examples_of(memory, WithoutBraces({}), Languages("en", "de"))


def test_a_substitute_goes_where_the_translator_put_its_placeholder():
    found = examples(("Move {page} to {site}.", "Nach {site} wird {page} verschoben."))
    assert found == [Example("Move X1 to X2.", "Nach X2 wird X1 verschoben.")]


def test_the_source_is_the_very_text_that_the_first_try_sends():
    source = "Show <b>%(count)d pages</b> of {site} to %(user)s."
    engine = WithoutBraces({})
    translator_of(engine).translate(source)
    (example,) = examples((source, "Zeige %(user)s <b>%(count)d Seiten</b> von {site}."))
    assert example.source == engine.seen[0]
    assert example.target == "Zeige %(user)s 37 Seiten von X1."


def test_a_pair_is_cut_into_sentences_without_their_tags():
    found = examples(
        ("It is <a href='x'>gone</a>. Try again.", "Es ist <a href='x'>weg</a>. Versuche es neu.")
    )
    assert found == [
        Example("It is gone.", "Es ist weg."),
        Example("Try again.", "Versuche es neu."),
    ]


def test_a_pair_that_would_teach_a_fault_is_left_out():
    lost_placeholder = ("Delete %(name)s now.", "Jetzt löschen.")
    wrong_number = ("Keep 250 pages.", "Behalte 520 Seiten.")
    no_words = ("%(a)s: %(b)s", "%(a)s: %(b)s")
    assert examples(lost_placeholder, wrong_number, no_words) == []


def test_no_held_out_sentence_is_trained_on_in_another_spelling():
    words = [first + second for first in "bcdfghklmn" for second in ("an", "en", "in", "on", "un")]
    everything = []
    for word in words:
        everything += [Example(f"Add {word}", "a"), Example(f"add {word}.", "b")]
    split = hold_out(everything)
    held = {example.source.lower().strip(".") for example in split.held_out}
    trained = {example.source.lower().strip(".") for example in split.training}
    assert (len(split.held_out), len(split.training)) == (20, 80)
    assert not held & trained


def test_letters_and_marks_are_worth_adding_but_not_the_signs_of_code():
    translations = ["‚Öl‘ → {a}", "‚Öfen‘ → {b}"]
    assert missing_characters(translations, WithoutBraces({})) == ["Ö", "‚"]
    assert missing_characters(translations[:1], WithoutBraces({})) == []


@pytest.mark.parametrize(
    ("source", "adapted", "unadapted", "expected"),
    [
        ("Issues found", "Seiten gefunden", "Probleme gefunden", "Probleme gefunden"),
        ("Delete no page", "Seite löschen", "Keine Seite löschen", "Keine Seite löschen"),
        ("The page", "Die Seite", "Das Blatt", "Die Seite"),
    ],
)
def test_the_unadapted_model_is_heard_on_a_rare_word_or_a_lost_negation(
    source, adapted, unadapted, expected
):
    memory = Memory.of_pairs([MemoryPair(*pair) for pair in PROJECT], Languages("en", "de"))
    second = ScoredEngine({source: [(unadapted, -0.1)]})
    engine = SecondOpinion(ScoredEngine({source: [(adapted, -0.1)]}), lambda: second, memory)
    assert engine.translate_texts([source])[0][0].text == expected
