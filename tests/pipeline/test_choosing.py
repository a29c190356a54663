"""The loop's choices, through an engine whose n-best lists and scores are written down."""

import pytest
from functions import ScoredEngine, table, translator_of, wrap
from hypothesis import given
from hypothesis import strategies as st

import fairseq_rare

SOURCE = "Delete {name} now."
BROKEN = [("Name jetzt löschen.", -0.2)]


def test_a_hypothesis_just_below_the_best_is_taken_if_it_passes():
    engine = ScoredEngine({SOURCE: [*BROKEN, ("{name} jetzt löschen.", -0.25)]})
    assert translator_of(engine).translate(SOURCE) == "{name} jetzt löschen."
    assert engine.seen == [SOURCE] and not engine.scored


@pytest.mark.parametrize("best", ["Weg mit {name}.", "{name} jetzt löschen.", "Lösche nun {name}."])
def test_the_score_against_the_real_source_chooses_among_what_passes(best):
    beams = {
        SOURCE: [*BROKEN, ("Weg mit {name}.", -0.9)],
        "Delete X1 now.": [("X1 jetzt löschen.", -0.1)],
        "Delete Peter now.": [("Lösche nun Peter.", -0.3)],
    }
    assert translator_of(ScoredEngine(beams, {best: -0.5})).translate(SOURCE) == best


def test_text_that_came_back_untranslated_never_wins():
    source = "Collection '%(object)s' created."
    beams = {source: [("Sammlung '%(Objekt)s' erstellt.", -0.2)]}
    engine = ScoredEngine(beams, {source: -0.01})
    (found,) = translator_of(engine).translate_with_records(source)
    assert found.text == "Sammlung '%(object)s' erstellt." and len(engine.seen) > 1
    assert [fault.kind for fault in found.faults] == ["forced"]


def test_a_repair_that_breaks_something_else_is_refused():
    known = {"Copy {name} in 5 days.": "Name in 5 Tagen kopieren."}
    translator = wrap(lambda text: known.get(text, "X1 in 6 Tagen kopieren."))
    found = translator.translate("Copy {name} in 5 days.")
    assert "5 Tagen" in found and found.count("{name}") == 1


def test_a_number_that_no_try_could_place_is_reported_and_not_forced():
    (found,) = wrap(lambda _: "Warte einige Tage.").translate_with_records("Wait 17 days.")
    assert found.text == "Warte einige Tage."
    assert [fault.kind for fault in found.faults] == ["number"]


def test_what_is_unclear_stays_and_gets_no_second_try():
    translator = wrap(lambda _: "इसे यूट्यूब पर देखें।", target="hi")
    (found,) = translator.translate_with_records("Watch it on YouTube.")
    assert found.text == "इसे यूट्यूब पर देखें।" and found.review and len(translator.seen) == 1


def test_spans_that_broke_a_sentence_get_substitutes():
    translator = wrap(table({"Tray %s": "%s", "Tray X1": "Fach X1"}))
    (found,) = translator.translate_with_records("Tray %s")
    assert (found.text, found.review) == ("Fach %s", [])


def test_force_goes_only_between_words():
    found = wrap(lambda _: "ソーセージを削除します。", target="ja").translate(
        "Delete the %s sausage."
    )
    assert "ソーセージ" in found and "削除します" in found and "%s" in found


def test_a_record_lists_the_tries_and_why_each_failed():
    translator = wrap(table({SOURCE: "Nun löschen.", "Delete X1 now.": "X1 jetzt löschen."}))
    first, second = translator.translate_with_records(SOURCE)[0].record["tries"]
    assert (first["strategy"], first["request"], first["chosen"]) == ("as it is", SOURCE, False)
    assert first["faults"] == [
        {"kind": "placeholder", "message": "'{name}' is missing", "certain": True}
    ]
    assert (second["strategy"], second["faults"], second["chosen"]) == ("substitute", [], True)


def test_a_request_holds_the_terms_and_the_rejected_tries():
    source = "Put {name} in Zorp."
    engine = ScoredEngine({source: [("Lege es in Zorp.", -0.2)]})
    translator_of(engine).translate(source, glossary={"Zorp": None})
    request = next(r for call in engine.calls for r in call if r.text == "Put X1 in Zorp.")
    (rejected,) = request.rejected
    assert [term.text for term in request.terms] == ["Zorp"]
    assert (rejected.translation, rejected.faults[0].kind) == ("Lege es in Zorp.", "placeholder")


def test_each_round_of_tries_is_one_call_for_all_sentences():
    sources = [f"Delete {{{name}}} now." for name in "abcdef"]
    beams = {source: [("Nun löschen.", -0.2)] for source in sources}
    engine = ScoredEngine({**beams, "Delete X1 now.": [("X1 jetzt löschen.", -0.1)]})
    translator_of(engine).translate(sources)
    assert len(engine.calls) == 2


def test_a_record_has_the_score_of_its_least_sure_sentence():
    engine = ScoredEngine({"Go home.": [("Geh heim.", -0.3)], "Sleep.": [("Schlaf.", -0.7)]})
    assert (
        translator_of(engine).translate_with_records("Go home. Sleep.")[0].record["score"] == -0.7
    )
    assert wrap(str.upper).translate_with_records("Go.")[0].record["score"] is None


PAIRS = [
    ("open", "öffne"),
    ("the folder", "die  Ablage"),
    ("%(name)s", "„%(name)s“"),
    ("{0}", "{0}"),
    ("1,250.5 km", "1 250,5 km"),
    ("3 days", "drei Tage"),
    ("www.example.org", "www.example.org"),
    ("on YouTube", "bei Youtube"),
    ("and", "&"),
    ("soon", "bald ,"),
]


@given(st.lists(st.sampled_from(PAIRS), max_size=6, unique=True), st.randoms(use_true_random=False))
def test_a_first_try_that_passes_is_returned_letter_for_letter(pairs, random):
    source = " ".join(["Please", *(english for english, _ in pairs), "today"])
    random.shuffle(pairs)
    answer = " ".join(["Bitte", *(german for _, german in pairs), "heute"])
    glossary = {"folder": "Ablage"}
    assert not any(f.certain for f in fairseq_rare.check(source, answer, "en", "de", glossary))
    translator = wrap(table({source: answer, "folder": "Ablage"}))
    assert translator.translate(source, glossary=glossary) == answer


def test_a_line_stays_marked_if_the_engines_first_answer_made_something_up():
    engine = ScoredEngine({"Come early.": [("Komm um 9 Uhr.", -0.5), ("Komm doch.", -0.55)]})
    (found,) = translator_of(engine).translate_with_records("Come early.")
    assert found.text == "Komm doch." and "second choice" in found.review[0]


def test_a_number_that_we_wrote_is_still_checked_for_its_unit():
    translator = wrap(lambda text: text.replace("It has", "Es hat").replace("acres", "Hektar"))
    (found,) = translator.translate_with_records("It has 40 acres.")
    assert [fault.kind for fault in found.faults] == ["number"]


@pytest.mark.parametrize(("target", "answer"), [("tr", "%%%d tamamlandı"), ("fr", "%d %% terminé")])
def test_a_per_cent_sign_may_go_where_the_language_has_it(target, answer):
    assert (
        wrap(table({"%d%% complete": answer}), target=target).translate("%d%% complete") == answer
    )


def test_a_markdown_link_that_the_model_parted_is_joined():
    translator = wrap(lambda _: "Lies [das Buch] (https://example.org/g).")
    assert "](https" in translator.translate("Read [the book](https://example.org/g).")


def test_a_word_that_only_resembles_the_term_is_no_repair():
    beam = [("Dosarul a fost eliminat.", -0.1), ("Dosarul a fost ştears.", -0.12)]
    translator = translator_of(ScoredEngine({"The file has been removed.": beam}), "en", "ro")
    found = translator.translate("The file has been removed.", glossary={"remove": "șterge"})
    assert found == "Dosarul a fost eliminat."


def test_no_translation_is_scored_twice():
    engine = ScoredEngine({"Open the folder.": [("Öffne den Ordner.", -0.1)]})
    engine.beams["Open the Ablage."] = [("Öffne jene Ablage.", -0.2)]
    translator_of(engine).translate("Open the folder.", glossary={"folder": "Ablage"})
    assert "Öffne den Ordner." not in engine.scored
    assert engine.scored and len(engine.scored) == len(set(engine.scored))
