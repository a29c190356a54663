"""Checking and inflecting terms around a model that has no prepared folder."""

import re
import subprocess
import sys

import pytest
from functions import (
    ScoredEngine,
    careless,
    chaotic,
    identity,
    phrasebook,
    silent,
    translator_of,
    wrap,
)
from hypothesis import given
from hypothesis import strategies as st
from toy_models import converted_t5

import fairseq_rare
from fairseq_rare._engines.engine import Hypothesis
from fairseq_rare._languages.morphology import morphology_of

GERMAN = phrasebook(
    {
        "Open": "Öffne",
        "Put": "Lege",
        "the folder": "den Ordner",
        "folder": "Ordner",
        "the X1": "den X1",
        "in the tray": "in die Ablage",
        "tray": "Ablage",
        "The name of the account": "Der Name des Kontos",
        "account": "Konto",
    }
)


@pytest.fixture(scope="module")
def t5(once):
    return {
        lang: fairseq_rare.from_pretrained(converted_t5(once), source_lang="en", target_lang=lang)
        for lang in ("de", "fr", "ro")
    }


@pytest.mark.parametrize(
    ("lang", "source", "glossary", "expected"),
    [
        ("de", "Open the folder.", {"folder": "Ablage"}, "die Ablage"),
        ("de", "It is in an empty folder.", {"folder": "Ablage"}, "in einer leeren Ablage"),
        ("de", "Enter the name of the user.", {"user": "Konto"}, "des Kontos"),
        ("de", "We work with two spreadsheets.", {"spreadsheet": "Blatt"}, "mit zwei Blättern"),
        ("de", "The file was shared.", {"share": "freigeben"}, "wurde freigegeben"),
        ("de", "Create a new file.", {"create": "anlegen"}, "Legen Sie eine neue Datei an."),
        ("de", "This is an old file.", {"old": "veraltet"}, "eine veraltete Datei"),
        ("de", "Change the folder name.", {"folder": "Sammlung"}, "Sammlungsnamen|der Sammlung"),
        ("de", "Clean the kitchen tables.", {"kitchen tables": "Arbeitsplatte"}, "Arbeitsplatten"),
        ("de", "NEW FOLDER", {"folder": "Ablage"}, "NEUE ABLAGE"),
        ("fr", "You haven't uploaded any documents.", {"upload": "téléverser"}, "pas téléversé"),
        ("fr", "Open the folder.", {"folder": "archive"}, "l'archive"),
        ("fr", "Create a new folder.", {"folder": "chemise"}, "une nouvelle chemise"),
        ("fr", "Delete the old logs.", {"log": "journal système"}, "journaux système"),
    ],
)
def test_a_term_gets_the_form_and_the_article_that_its_sentence_needs(
    t5, lang, source, glossary, expected
):
    (found,) = t5[lang].translate_with_records(source, glossary=glossary)
    text = found.text.replace("’", "'")
    assert any(right in text for right in expected.split("|"))
    assert all("may have another sense" in reason for reason in found.review)


def test_a_form_that_only_the_scores_chose_is_marked_for_review(t5):
    source = "Delete the two folders."
    (found,) = t5["ro"].translate_with_records(source, glossary={"folder": "colecție"})
    assert re.search("colec[țţ]ii", found.text)
    assert "the form of 'colecție' is the model's guess" in found.review


def test_a_verb_that_the_model_only_copies_is_not_shipped_in_its_dictionary_form(t5):
    source = "The file has been removed."
    (found,) = t5["ro"].translate_with_records(source, glossary={"remove": "șterge"})
    assert found.text == t5["ro"].translate(source) and found.review


@pytest.mark.parametrize(
    ("source", "glossary"),
    [
        ("Our market share is growing.", {"share": "freigeben"}),
        ("We take your wishes into account.", {"account": "Benutzerkonto"}),
    ],
)
def test_a_word_in_another_sense_keeps_the_models_translation(t5, source, glossary):
    (found,) = t5["de"].translate_with_records(source, glossary=glossary)
    assert found.text == t5["de"].translate(source)
    assert "may have another sense" in found.review[0]


def test_without_scores_a_repair_that_may_be_of_another_sense_is_marked():
    phrases = {"Book a room": "Reserva una sala", "a room": "una sala", "book": "libro"}
    translator = wrap(phrasebook(phrases), "en", "es")
    (found,) = translator.translate_with_records("Book a room.", glossary={"book": "libro"})
    assert found.review == ["'Book' may have another sense here than 'libro'"]


@pytest.mark.parametrize(("verb", "searches"), [("Öffne", 1), ("Öffnen Sie", 2)])
def test_a_second_substitute_is_asked_only_if_the_first_differs_from_the_edit(verb, searches):
    beams = {
        "Open the folder.": [("Öffne den Ordner.", -0.1)],
        "folder": [("Ordner", -0.1)],
        "Open the Ablage.": [(f"{verb} die Ablage.", -0.1)],
    }
    translator = translator_of(ScoredEngine(beams))
    (found,) = translator.translate_with_records("Open the folder.", glossary={"folder": "Ablage"})
    strategies = [each["strategy"] for each in found.record["tries"]]
    assert found.text.endswith("die Ablage.") and strategies.count("substitute") == searches


def test_what_one_terms_repair_costs_is_not_laid_to_another_term():
    source, first = "The user opens the folder.", "Der Benutzer öffnet den Ordner."
    beams = {
        source: [(first, -0.1)],
        "user": [("Benutzer", -0.1)],
        "The Kunde opens the Pfad.": [("Der Kunde öffnet den Pfad.", -0.1)],
    }
    scores = {"Der Kunde öffnet den Ordner.": -3.0, "Der Kunde öffnet den Pfad.": -3.5}
    translator = translator_of(ScoredEngine(beams, scores))
    glossary = {"user": "Kunde", "folder": "Pfad"}
    (found,) = translator.translate_with_records(source, glossary=glossary)
    assert (found.text, found.review) == ("Der Kunde öffnet den Pfad.", [])


def test_a_term_that_the_model_has_right_leaves_its_output_alone(t5):
    source = "Open the folders of the user."
    glossary = {"folder": ["Ablage", "Ordner"], "user": "Benutzer"}
    assert t5["de"].translate(source, glossary=glossary) == t5["de"].translate(source)


def test_a_line_is_translated_the_same_whatever_its_neighbours(t5):
    lines = ["Open the folder.", "Delete two folders and a list.", "The folder is empty."]
    glossary = {"folder": "Mappe", "delete": "entfernen"}
    together = t5["de"].translate(lines, glossary=glossary)
    assert together == [t5["de"].translate(line, glossary=glossary) for line in lines]


def test_a_translation_of_another_word_does_not_count_for_the_term():
    glossary = {"folder": "Ablage"}
    found = wrap(GERMAN).translate("Put the folder in the tray.", glossary=glossary)
    assert found == "Lege die Ablage in die Ablage."


def test_a_term_that_passed_is_looked_up_with_a_beam_of_one_and_one_that_failed_with_all():
    source = "Move the folder to the desk."
    translation = "Verschiebe den Ordner zum Tisch."
    engine = ScoredEngine({source: [(translation, -0.1)], "folder": [("Ordner", -0.1)]})
    translator_of(engine).translate(source, glossary={"folder": "Pfad", "desk": "Tisch"})
    beams = {request.text: request.beam for call in engine.calls for request in call}
    assert (beams["desk"], beams["folder"]) == (1, None)


def test_a_term_that_the_model_translates_so_by_itself_is_not_doubted():
    source, translation = "The damage is a loss.", "Der Schaden ist ein Schaden."
    engine = ScoredEngine({source: [(translation, -0.1)], "damage": [("Schaden", -0.1)]})
    assert translator_of(engine).translate(source, glossary={"damage": "Schaden"}) == translation
    assert engine.seen == [source, "damage"]


def test_a_term_takes_the_place_and_the_case_of_the_models_own_word():
    found = wrap(GERMAN).translate("The name of the account", glossary={"account": "Profil"})
    assert found == "Der Name des Profils"


def test_a_noun_of_the_same_gender_is_replaced_with_no_second_search():
    (found,) = wrap(GERMAN).translate_with_records("Open the folder.", glossary={"folder": "Pfad"})
    assert found.text == "Öffne den Pfad."
    assert [each["strategy"] for each in found.record["tries"]] == ["as it is", "replace in place"]


def test_a_term_does_not_follow_a_substitute_into_the_plural():
    phrases = {"Internal link": "Interne Verbindung", "Internal project": "Interne Projekte"}
    phrases |= {"project": "Projekt", "projects": "Projekte", "Here": "Hier", "We": "Wir"}
    engine = phrasebook({**phrases, "link": "Verbindung"})
    assert wrap(engine).translate("Internal link", glossary={"link": "Ziel"}) == "Internes Ziel"


def test_a_forbidden_translation_is_replaced(tmp_path):
    (tmp_path / "terms.csv").write_text("source,target,forbidden\nfolder,Ablage,Mappe\n")
    stubborn = wrap(lambda text: "Öffne die Mappe." if " " in text else "Ordner")
    found = stubborn.translate("Open the folder.", glossary=tmp_path / "terms.csv")
    assert found == "Öffne die Ablage."


@pytest.mark.parametrize(
    ("term", "look_alike"), [("Nacht", "nachdem"), ("Konto", "Kontakt"), ("Ablage", "Ablauf")]
)
def test_a_word_that_only_starts_like_the_term_does_not_excuse_it(term, look_alike):
    (fault,) = fairseq_rare.check(
        "Open the folder.", f"Öffne {look_alike}.", "en", "de", glossary={"folder": term}
    )
    assert fault.certain


def test_a_term_that_has_no_place_is_only_reported():
    deaf = wrap(lambda text: "Hallo Welt." if " " in text else "Ordner")
    (found,) = deaf.translate_with_records("Open the folder.", glossary={"folder": "Ablage"})
    assert found.text == "Hallo Welt."
    assert found.review == ["'folder' is not translated as 'Ablage'"]


@pytest.mark.parametrize(
    ("lang", "source", "glossary", "phrases"),
    [
        (
            *("de", "It is ready for publishing.", {"publish": "veröffentlichen"}),
            {"It is ready for": "Es ist bereit für die", "publishing": "Veröffentlichung"},
        ),
        (
            *("de", "The pages were unpublished.", {"unpublish": "Veröffentlichung aufheben"}),
            {"The pages were": "Die Seiten wurden", "unpublished": "entfernt"},
        ),
        (
            *("fr", "You have uploaded it.", {"upload": "téléverser"}),
            {"You have": "Vous avez", "uploaded": "envoyé", "it": "cela"},
        ),
        (
            *("ro", "The files have been removed.", {"remove": "șterge"}),
            {"The files have been": "Fișierele au fost", "removed": "eliminate"},
        ),
        ("ro", "%d images", {"image": "imagine"}, {"images": "poze"}),
    ],
)
def test_the_engines_words_stay_where_we_cannot_make_the_terms_form(
    lang, source, glossary, phrases
):
    engine = phrasebook(phrases)
    (found,) = wrap(engine, "en", lang).translate_with_records(source, glossary=glossary)
    assert found.text == engine(source)
    assert [fault["kind"] for fault in found.record["faults"]] == ["term"]


def test_a_related_word_is_not_doubted_as_a_chance_match():
    def engine(text):
        return text.replace(" it.", "してください。").replace("Delete", "削除")

    translator = wrap(engine, "en", "ja")
    (found,) = translator.translate_with_records("Delete it.", glossary={"delete": "削除する"})
    assert found.text == "削除してください。"
    assert [fault["certain"] for fault in found.record["faults"]] == [False]


def test_a_match_with_unseen_edges_is_mended_only_if_the_engine_took_it_for_the_term():
    answers = {
        "폴더": "folder",
        "폴더를 여세요.": "Open the folder.",
        "폴더폰 주세요.": "A flip phone.",
    }
    translator = wrap(lambda text: answers.get(text, "What?"), "ko", "en")
    sources = ["폴더를 여세요.", "폴더폰 주세요."]
    word, part = translator.translate_with_records(sources, glossary={"폴더": "directory"})
    assert (word.text, word.review) == ("Open the directory.", [])
    assert part.text == "A flip phone." and "may be part of another word" in part.review[0]


def test_a_term_inside_a_longer_japanese_word_is_left_alone():
    translator = wrap(lambda text: "I live in Tokyo.", "ja", "en")
    (found,) = translator.translate_with_records(
        "東京都に住んでいます。", glossary={"京都": "Kyoto"}
    )
    assert (found.text, found.review) == ("I live in Tokyo.", [])


def test_a_label_of_two_terms_gets_its_order_from_the_engine():
    engine = phrasebook({"Delete folder": "Ordner löschen", "folder": "Ordner"})
    glossary = {"delete": "löschen", "folder": "Pfad"}
    assert wrap(engine).translate("Delete folder", glossary=glossary) == "Pfad löschen"


@pytest.mark.parametrize(
    ("lang", "source", "glossary", "expected"),
    [
        ("de", "Folders", {"folder": "Ablage"}, "Ablagen"),
        ("de", "Shared:", {"share": "freigeben"}, "Freigegeben:"),
        ("fr", "Logs (%d)", {"log": "journal"}, "Journaux (%d)"),
        ("fr", "Shared", {"share": "partager"}, "Partagé"),
        ("es", "Folders", {"folder": "carpeta"}, "Carpetas"),
        ("de", "Settings", {"setting": "config.yaml"}, "config.yaml"),
    ],
)
def test_a_segment_that_is_only_a_term_is_inflected(lang, source, glossary, expected):
    assert wrap(silent, "en", lang).translate(source, glossary=glossary) == expected


def test_an_entry_for_a_noun_leaves_the_verb_alone():
    found = wrap(identity).translate("We ordered two orders.", glossary={"order": "Auftrag"})
    assert found == "We ordered two Aufträge."
    terms = {"can": "Büchse", "brake": "Bremse"}
    verbs = ["You can eat now.", "Brake gently.", "Please brake here.", "Do it, and you can go."]
    assert wrap(identity).translate(verbs, glossary=terms) == verbs
    assert wrap(identity).translate("Open a can.", glossary=terms) == "Open a Büchse."


TERMS = {"folder": "Ablage", "language": "C++", "LibreOffice": None, "user account": "Konto"}
TRANSLATED = {**TERMS, "LibreOffice": "LibreOffice", "folders": "Ablagen", "languages": "C++"}
WORDS = [*TRANSLATED, "the", "die", "an", "des", "open", "%s", "{count}", "42", ",", "(now)"]
word_lists = st.lists(st.sampled_from(WORDS), max_size=8)


@given(word_lists)
def test_an_engine_that_returns_its_input_changes_only_the_terms(words):
    expected = " ".join(TRANSLATED.get(word, word) for word in words)
    assert wrap(identity).translate(" ".join(words), glossary=TERMS) == expected


@given(word_lists, st.sampled_from([careless, chaotic, silent, str.upper, GERMAN]))
def test_each_term_arrives_or_is_reported_whatever_the_engine_does(words, engine):
    record = wrap(engine).translate_with_records(" ".join(words), glossary=TERMS)[0].record
    marks = [mark for mark in record["marks"] if mark["kind"] == "term"]
    if not any(fault["kind"] == "term" for fault in record["faults"]):
        assert len(marks) == sum(word in TRANSLATED for word in words)
    for mark in marks:
        source, target = (record[side][slice(*mark[side])] for side in ("input", "translation"))
        assert TRANSLATED[source][:4].lower() in target.lower()
    assert record["translation"].count("{count}") == words.count("{count}")


def test_text_with_no_glossary_loads_no_lemma_table():
    program = (
        "import sys, fairseq_rare\n"
        "engine = lambda texts: ['Öffne die %d Ordner.' for _ in texts]\n"
        "fairseq_rare.from_function(engine, 'en', 'de').translate('Open the %d folders.')\n"
        "assert 'fairseq_rare._languages.lemma_tables' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize(
    ("lang", "before", "term", "plural", "model", "expected"),
    [
        ("de", "Öffnen Sie den ", "Ablage", False, ("Ordner", "Ordner"), "Öffnen Sie die Ablage"),
        ("de", "im neuen ", "Ablage", False, ("Ordner", "Ordner"), "in der neuen Ablage"),
        ("de", "Der Name der ", "Konto", False, ("Liste", "Liste"), "Der Name des Kontos"),
        ("de", "mit den ", "Blatt", True, ("", "X1"), "mit den Blättern"),
        ("de", "Dateien, die ", "Ablage", False, ("Raum", "Raum"), "Dateien, die Ablage"),
        ("fr", "le nom du ", "chemise", False, ("dossier", "dossier"), "le nom de la chemise"),
        ("en", "two ", "pivot table", True, ("", "X1"), "two pivot tables"),
    ],
)
def test_the_words_before_a_term_are_made_to_agree(lang, before, term, plural, model, expected):
    assert "".join(morphology_of(lang).fit(before, term, plural, *model)[0]) == expected


def test_a_term_that_the_model_lacks_takes_the_place_of_its_unk():
    translator = wrap(lambda text: "Öffne den <unk>." if "Open" in text else "den <unk>")
    found = translator.translate("Open the folder.", glossary={"folder": "Pfad"})
    assert found == "Öffne den Pfad."


def test_a_model_that_garbles_every_substitute_is_left_its_own_word():
    class WithoutCapitals(ScoredEngine):
        knows_alphabet = True

        def unwritable(self, characters):
            return "".join(filter(str.isupper, characters))

        def translate(self, requests):
            texts = ["he sees a cat." if "Katze" in r.text else "he sees met." for r in requests]
            return [[Hypothesis(text, -0.1)] for text in texts]

    translator = translator_of(WithoutCapitals({}), "de", "en")
    (found,) = translator.translate_with_records(
        "Er sieht Katze.", glossary={"Katze": "Maine Coon"}
    )
    assert found.text == "he sees a cat."
    assert found.review == ["'Katze' is not translated as 'Maine Coon'"]


def test_a_name_that_the_model_was_given_keeps_the_glossarys_capitals():
    phrases = {"Er sieht": "He sees", "Maine Coon": "Maine coon"}
    translator = wrap(lambda text: phrasebook(phrases)(text).replace(" Katze", ""), "de", "en")
    found = translator.translate("Er sieht Katze.", glossary={"Katze": "Maine Coon"})
    assert found == "He sees Maine Coon."
