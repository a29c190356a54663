"""A memory's pair is reused if it fits, and only then."""

import pytest
from functions import table, wrap

from fairseq_rare import RareError
from fairseq_rare._languages.pair import Languages
from fairseq_rare._memory.drafts import Drafter
from fairseq_rare._memory.memory import Memory, PhraseTranslation
from fairseq_rare._memory.pairs import MemoryPair, tokens_of
from fairseq_rare._text.protected import find_protected


def engine(text):
    return "Aus der Maschine"


def translated(source, memory, target="de", **options):
    translator = wrap(engine, target=target)
    (found,) = translator.translate_with_records(source, memory=memory, **options)
    return found


def test_an_exact_match_is_reused_without_the_engine_and_named_in_the_record():
    translator = wrap(engine)
    memory = [("Open", "Auf"), ("Save <b>%s</b>.", "<b>%s</b> sichern.")]
    (found,) = translator.translate_with_records(" Save <b>%s</b>.\n", memory=memory)
    assert (found.text, found.review, translator.seen) == (" <b>%s</b> sichern.\n", [], [])
    assert found.record["match"] == {
        "source": "Save <b>%s</b>.",
        "translation": "<b>%s</b> sichern.",
        "origin": "pair 2",
        "exact": True,
    }


@pytest.mark.parametrize(
    ("source", "pair", "expected"),
    [
        ("{b} sent {a}.", ("%(x)s sent %(y)s.", "%(y)s kam von %(x)s."), "{a} kam von {b}."),
        ("Wait 1,500 days.", ("Wait 3 days.", "3 Tage warten."), "1.500 Tage warten."),
        ("See <i>it</i>.", ("See <b>it</b>.", "Sieh <b>es</b>."), "Sieh <i>es</i>."),
    ],
)
def test_a_match_gets_the_new_placeholders_numbers_and_tags(source, pair, expected):
    found = translated(source, [pair])
    assert (found.text, found.record["match"]["exact"]) == (expected, False)


def test_a_match_gets_the_new_term_in_its_form():
    memory = [("Open the folder now.", "Jetzt den Ordner öffnen.")]
    found = translated("Open the list now.", memory, glossary={"folder": "Ordner", "list": "Liste"})
    assert found.text == "Jetzt die Liste öffnen."


@pytest.mark.parametrize(
    ("source", "pair", "target", "glossary"),
    [
        ("Open %(name)s.", ("Open %(name)s.", "%(Name)s öffnen."), "de", None),
        ("Open the folder.", ("Open the folder.", "Ordner öffnen."), "de", {"folder": "Ablage"}),
        ("It has 5 files.", ("It has 2 files.", "В нём 2 файла."), "ru", None),
        ("Due on day 3.", ("Due on day 2.", "Fällig am 2ten Tag."), "de", None),
        ("Really delete?", ("Really delete.", "Wirklich löschen."), "de", None),
        ("Wait %s days.", ("Wait 3 days.", "Drei Tage warten."), "de", None),
    ],
)
def test_a_match_that_would_be_wrong_is_not_reused(source, pair, target, glossary):
    assert translated(source, [pair], target, glossary=glossary).record["match"] is None


def test_a_match_whose_words_may_not_agree_with_the_new_term_is_marked():
    memory = [("The folder was deleted", "Le dossier a été supprimé")]
    glossary = {"folder": "dossier", "page": "page"}
    found = translated("The page was deleted", memory, "fr", glossary=glossary)
    assert "were written for another term" in found.review[0]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("%(date)s", "%(site)s"),
        ("{date:>8}", "{site}"),
        ("{{ post.date }}", "{{ post.site }}"),
        ("$date", ":site"),
        ("%date%", "%{site}"),
        ("{d}", "%(s)s"),
    ],
)
def test_a_match_whose_placeholder_has_another_name_is_marked(old, new):
    found = translated(f"Posted on {new}", [(f"Posted on {old}", f"Veröffentlicht am {old}")])
    assert found.text == f"Veröffentlicht am {new}"
    assert found.review == [f"the words around '{new}' were written for '{old}'"]


@pytest.mark.parametrize(
    "old", ["{due_date}", "{dueDate:>8}", "{{ due_date }}", "%s", "%lld", "%1$s", "{0}", "{:s}"]
)
def test_a_match_whose_placeholder_has_the_same_name_or_none_is_not_marked(old):
    found = translated("Due on %(due_date)s", [(f"Due on {old}", f"Fällig am {old}")])
    assert (found.text, found.review) == ("Fällig am %(due_date)s", [])


def test_a_match_whose_placeholder_has_the_same_name_outranks_later_and_commoner_ones():
    memory = [
        ("Posted on {site}", "Veröffentlicht auf {site}"),
        ("Posted on %(date)s", "Veröffentlicht am %(date)s"),
        ("Posted on %(day)s", "Veröffentlicht am %(day)s"),
    ]
    found = translated("Posted on %(site)s", memory)
    assert (found.text, found.review) == ("Veröffentlicht auf %(site)s", [])


def test_the_latest_of_two_translations_is_taken_and_the_line_is_marked():
    found = translated("Home", [("Home", "Start"), ("Home", "Zuhause")])
    assert found.text == "Zuhause" and "'Start'" in found.review[0]


def test_a_slip_in_one_of_several_matches_is_not_carried_on():
    memory = {"Edit {a}": "{a} ändern", "Edit {b}": "{b} ändern", "Edit {c}": "{c}ändern"}
    assert translated("Edit {d}", memory).text == "{d} ändern"


def test_a_changed_memory_is_read_again():
    translator = wrap(table({}))
    memory = [("Home", "Start")]
    assert translator.translate("Home", memory=memory) == "Start"
    memory[0] = ("Home", "Heim")
    assert translator.translate("Home", memory=memory) == "Heim"


@pytest.mark.parametrize(
    ("memory", "message"), [(7, "is a int"), ([("a",)], "pair 1"), ([("a", None)], "NoneType")]
)
def test_a_bad_memory_is_refused(memory, message):
    with pytest.raises(RareError, match=message):
        translated("Home", memory)


MOVING = ("Move {src} to {dst}", "Nach {dst} {src} verschieben")


@pytest.mark.parametrize(
    ("first", "second"),
    [("%s", "%s"), ("%s", "%d"), ("{}", "{}"), ("{}", "{:d}"), ("%@", "%@"), ("~a", "~a")],
)
@pytest.mark.parametrize("pair", [MOVING, ("Move %1$s to %2$s", "Nach %2$s %1$s verschieben")])
def test_a_match_never_swaps_placeholders_that_are_filled_in_order(first, second, pair):
    own = f"{first} nach {second} schieben"
    source = f"Move {first} to {second}"
    assert wrap(table({source: own})).translate(source, memory=[pair]) == own


def test_a_match_never_swaps_two_equal_placeholders_of_the_users_own_syntax():
    found = translated("Move @@ to @@", [MOVING], placeholders=["@@"])
    assert found.record["match"] is None


def test_a_match_never_swaps_a_placeholder_with_one_inside_a_tag():
    pair = ('{who} sent <a href="{url}">it</a>', '<a href="{url}">Es</a> kam von {who}')
    assert translated('%s sent <a href="%s">it</a>', [pair]).record["match"] is None


@pytest.mark.parametrize(
    ("source", "pair", "expected"),
    [
        ("Move {a} to {b}", ("Move %s to %s", "%s nach %s"), "{a} nach {b}"),
        ("Move {a} to {b}", ("Move %s to %s", "Nach %2$s %1$s"), "Nach {b} {a}"),
        ("Move {a} to {b}", ("Move {} to {}", "Nach {1} {0}"), "Nach {b} {a}"),
        ("Move %s to %s", ("Move {a} to {b}", "{a} nach {b}"), "%s nach %s"),
        ("Move %s to {b}", MOVING, "Nach {b} %s verschieben"),
        ("Move %s to %s 5", ("Move %s to %s 3", "Nach %2$s 3 %1$s"), "Nach %2$s 5 %1$s"),
    ],
)
def test_each_new_placeholder_takes_the_place_of_its_own_value(source, pair, expected):
    assert translated(source, [pair]).text == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Move %s to %s", set()),
        ("Move %s to %s!", set()),
        ("Move {a} to {b}!", {"Nach {b} {a} verschieben!"}),
    ],
)
def test_a_draft_never_swaps_the_values_of_placeholders(source, expected):
    pair = MemoryPair("Move {src} to {dst}!", "Nach {dst} {src} verschieben!")
    memory = Memory.of_pairs([pair, pair], Languages("en", "de"))
    tokens = tokens_of(source)
    drafter = Drafter(
        memory, source, find_protected(source), tokens, memory.fuzzy_matches(tokens, 1)
    )
    assert {draft.text for draft in drafter.drafts(str)} == expected


@pytest.mark.parametrize(
    ("spelling", "expected"), [("{a} ersetzt {b}", ["{x} ersetzt {y}"]), ("{b} weicht {a}", [])]
)
def test_a_draft_from_the_lexicon_never_swaps_the_values_of_placeholders(spelling, expected):
    pair = MemoryPair("{a} replaces {b}", spelling)
    memory = Memory.of_pairs([pair], Languages("en", "de"))
    memory.translations = lambda phrase: [PhraseTranslation((), spelling, 2, 0.9, pair)]
    source = "{x} replaces {y}"
    drafter = Drafter(memory, source, find_protected(source), tokens_of(source), [])
    assert [draft.text for draft in drafter.drafts(str)] == expected
