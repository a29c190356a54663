"""Finding a term in any form, and writing it in the form that a sentence needs."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_rare._languages.lemmas import has_words, is_word, lemmas
from fairseq_rare._languages.morphology import Analysis, SourceForm, morphology_of

GERMAN = morphology_of("de")


def found(lang, term, text):
    return [text[span.start : span.stop] for span in morphology_of(lang).find(term, text)]


def test_a_word_has_itself_and_its_dictionary_form_as_lemmas():
    assert lemmas("Children", "en") == {"children", "child"}
    assert lemmas("Häuser", "deu_Latn") == {"häuser", "haus"}
    assert lemmas("news", "en-GB") == {"news"}


def test_a_language_with_no_word_list_has_only_the_word():
    assert lemmas("Abantu", "zu") == {"abantu"}
    assert not has_words("zu")
    assert not is_word("abantu", "zu")


def test_the_word_list_is_found_by_any_code_for_its_language():
    assert all(has_words(code) for code in ("de-CH", "fra_Latn", "nb", "no", "hr", "tl"))
    assert is_word("Table", "en")
    assert not is_word("fairseq", "en")


def test_no_table_loads_before_it_is_needed():
    code = (
        "import sys; from fairseq_rare._languages.morphology import morphology_of;"
        "morphology_of('de'); morphology_of('fr');"
        "print(sorted({'simplemma', 'pyrealb'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("lang", "term", "text", "expected"),
    [
        ("en", "spreadsheet", "Spreadsheets and a spreadsheet", ["Spreadsheets", "spreadsheet"]),
        ("en", "workspace", "two workspaces", ["workspaces"]),
        ("en", "user account", "All user-accounts", ["user-accounts"]),
        ("en", "share", "It was shared.", ["shared"]),
        ("en", "API", "APIs, not api", ["APIs"]),
        ("en", "C++", "C and C++", ["C++"]),
        ("es", "cuenta bancaria", "sus cuentas bancarias", ["cuentas bancarias"]),
        ("zh", "账户", "打开用户账户。", ["账户"]),
        ("zh", "API", "调用API。", ["API"]),
        ("ko", "계정", "계정을 여세요", ["계정"]),
        ("de", "Konto", "des Benutzerkontos, die Konten", ["kontos", "Konten"]),
        ("de", "Einstellung", "im Einstellungsdialog", ["Einstellungs"]),
        ("de", "Gruppe", "Benutzergruppenliste und SAP-Gruppe", ["gruppen", "Gruppe"]),
        ("de", "Sprache", "die Sprachauswahl", ["Sprach"]),
        ("de", "Zugriff", "Zugriffs- und Schreibrechte", ["Zugriffs"]),
        ("de", "Haus", "in den Häusern", ["Häusern"]),
        ("de", "Haus", "Ha\u0308user", ["Ha\u0308user"]),
        ("de", "Frobber", "des Frobbers", ["Frobbers"]),
        (
            "de",
            "offener Posten",
            "Offene Posten, den offenen Posten",
            ["Offene Posten", "offenen Posten"],
        ),
        ("de", "Cloud-Dienst", "des Clouddienstes", ["Clouddienstes"]),
        ("de", "zuweisen", "die zugewiesenen, um zuzuweisen", ["zugewiesenen", "zuzuweisen"]),
        ("de", "zuweisen", "Weisen Sie die Rolle zu.", ["Weisen"]),
        ("de", "speichern", "beim Speichern", ["Speichern"]),
        ("de", "sich anmelden", "Melden Sie sich an.", ["Melden"]),
        ("de", "Rechnung stellen", "um eine Rechnung zu stellen", ["Rechnung zu stellen"]),
        ("fr", "masque chirurgical", "des masques chirurgicaux", ["masques chirurgicaux"]),
        ("fr", "épidémie", "Epidémies : l’épidémie", ["Epidémies", "épidémie"]),
        ("fr", "chef d'équipe", "les chefs d’équipe", ["chefs d’équipe"]),
        ("fr", "se propager", "elle s'est propagée", ["propagée"]),
        ("fr", "prendre en charge", "il ne prend pas en charge", ["prend pas en charge"]),
    ],
)
def test_a_term_is_found_in_any_form(lang, term, text, expected):
    assert found(lang, term, text) == expected


@pytest.mark.parametrize(
    ("lang", "term", "text"),
    [
        ("en", "settings", "set a setting"),
        ("en", "accounting", "an account, two accounts"),
        ("en", "set", "the settings"),
        ("en", "Windows", "windows, a Window"),
        ("en", "IT", "It is it"),
        ("en", "who", "the WHO"),
        ("en", "user account", "the user - account"),
        ("de", "Art", "einzigartig Start Partei Artikel Karte Artist"),
        ("de", "Lage", "Anlage Vorlage Lager Klage"),
        ("de", "Rolle", "Kontrolle Protokolle"),
        ("de", "Ziel", "ein spezielles"),
        ("de", "Ende", "Folgende Kalender"),
        ("de", "Stelle", "ich stelle"),
        ("de", "teilen", "Teil der Datei"),
        ("de", "zuweisen", "Sie weisen darauf hin, um zu helfen. Die Tür ist zu."),
        ("de", "Rechnung stellen", "Die Rechnung fehlt. Wir stellen Fragen."),
        ("fr", "port", "la porte, un rapport"),
        ("fr", "infecter", "les infections"),
    ],
)
def test_a_term_is_not_found_in_another_word(lang, term, text):
    assert found(lang, term, text) == []


@pytest.mark.parametrize(
    ("lang", "term", "expected"),
    [
        ("de", "Ablage", Analysis("noun", "feminine")),
        ("de", "Testbenutzerkonto", Analysis("noun", "neuter")),
        ("de", "Steuer", Analysis("noun", "feminine")),
        ("de", "Frobbelung", Analysis("noun", "feminine")),
        ("de", "offener Posten", Analysis("noun", "masculine")),
        ("de", "Recht auf Auskunft", Analysis("noun", "neuter")),
        ("de", "Einstellungen", Analysis("noun", "feminine", plural=True)),
        ("de", "Speichern", Analysis("noun", "neuter")),
        ("de", "hochladen", Analysis("verb")),
        ("de", "zugewiesen", Analysis("adjective")),
        ("de", "Abgeschlossen", Analysis("adjective")),
        ("de", "obsolet", Analysis("adjective")),
        ("de", "offen", Analysis("adjective")),
        ("fr", "base de données", Analysis("noun", "feminine")),
        ("fr", "nouveau coronavirus", Analysis("noun", "masculine")),
        ("fr", "cas confirmés", Analysis("noun", "masculine", plural=True)),
        ("fr", "pouvoir d'achat", Analysis("noun", "masculine")),
        ("fr", "s'isoler", Analysis("verb")),
        ("fr", "contagieux", Analysis("adjective")),
        ("es", "cuenta", Analysis("other")),
    ],
)
def test_a_term_has_the_grammar_of_its_head_word(lang, term, expected):
    assert morphology_of(lang).analyse(term) == expected


@pytest.mark.parametrize(
    ("lang", "term", "expected"),
    [
        ("de", "Benutzerkonto", ["Benutzerkonto", "Benutzerkontos", "Benutzerkonten"]),
        ("de", "Haus", ["Haus", "Hauses", "Häuser", "Häusern"]),
        ("de", "Dashboard", ["Dashboard", "Dashboards"]),
        ("de", "Faktura", ["Faktura", "Fakturen"]),
        (
            "de",
            "neue Rolle",
            [
                "neue Rolle",
                "neuen Rolle",
                "neuer Rolle",
                "neuen Rollen",
                "neue Rollen",
                "neuer Rollen",
            ],
        ),
        ("fr", "masque chirurgical", ["masque chirurgical", "masques chirurgicaux"]),
        ("fr", "mot de passe", ["mot de passe", "mots de passe"]),
        ("fr", "œil", ["œil", "yeux"]),
        ("fr", "viral", ["viral", "viraux", "virale", "virales"]),
        ("es", "cuenta", ["cuenta", "cuentas"]),
    ],
)
def test_forms_start_with_the_dictionary_form_and_agree(lang, term, expected):
    assert morphology_of(lang).forms(term) == expected


@pytest.mark.parametrize(
    ("verb", "participle", "third_person"),
    [
        ("freigeben", "freigegeben", "freigibt"),
        ("herunterladen", "heruntergeladen", "herunterlädt"),
        ("beschreiben", "beschrieben", "beschreibt"),
        ("verstehen", "verstanden", "versteht"),
        ("übernehmen", "übernommen", "übernimmt"),
        ("umbenennen", "umbenannt", "umbenennt"),
        ("zulassen", "zugelassen", "zulässt"),
        ("verlieren", "verloren", "verliert"),
        ("ausfallen", "ausgefallen", "ausfällt"),
        ("denken", "gedacht", "denkt"),
        ("öffnen", "geöffnet", "öffnet"),
        ("frobben", "gefrobbt", "frobbt"),
    ],
)
def test_german_verbs_have_their_principal_parts(verb, participle, third_person):
    assert GERMAN.forms(verb)[:3] == [verb, participle, third_person]


@pytest.mark.parametrize(
    ("lang", "term", "lemma", "form", "before", "expected"),
    [
        ("de", "Benutzerkonto", "Haus", "Hauses", "", "Benutzerkontos"),
        ("de", "Ablage", "Tür", "Türen", "", "Ablagen"),
        ("de", "Kreditor", "Tisch", "Tisch", "für den ", "Kreditor"),
        ("de", "Mandant", "Tisch", "Tisch", "für den ", "Mandanten"),
        ("de", "Mandant", "Tisch", "Tisch", "Der ", "Mandant"),
        ("de", "Beleg", "Tür", "Türen", "mit den ", "Belegen"),
        ("de", "Beleg", "Fenster", "Fenster", "alle ", "Belege"),
        ("de", "offener Posten", "Tisch", "Tisch", "Der ", "offene Posten"),
        ("de", "offener Posten", "Tisch", "Tisch", "Ein ", "offener Posten"),
        ("de", "Vorgesetzter", "Tisch", "Tisch", "beim ", "Vorgesetzten"),
        ("de", "dunkel", "rot", "roten", "", "dunklen"),
        ("de", "zuweisen", "erstellen", "erstellt", "Es wird ", "zugewiesen"),
        ("de", "zuweisen", "erstellen", "erstellt", "Das System ", "zuweist"),
        ("de", "speichern", "anlegen", "anzulegen", "", "zu speichern"),
        ("fr", "masque chirurgical", "livre", "livres", "", "masques chirurgicaux"),
        ("fr", "hôpital", "pays", "pays", "les ", "hôpitaux"),
        ("fr", "contagieux", "rouge", "rouge", "une maladie ", "contagieuse"),
        ("fr", "infecter", "manger", "mangées", "", "infectées"),
        ("fr", "s'isoler", "manger", "mangez", "vous ", "vous isolez"),
        ("es", "cuenta", "casa", "casas", "", "cuentas"),
    ],
)
def test_a_term_takes_the_form_of_its_substitute(lang, term, lemma, form, before, expected):
    assert morphology_of(lang).inflect_like(term, lemma, form, before)[0] == expected


@pytest.mark.parametrize(
    ("lang", "pieces", "expected"),
    [
        ("de", "der |Einstellung|dialog", "der [Einstellungs]dialog"),
        ("de", "die |Rolle|sliste", "die [Rollen]liste"),
        ("de", "der |Ablage|schlüssel", "der [Ablage]schlüssel"),
        ("de", "das Benutzer|Konto| ist", "das Benutzer[konto] ist"),
        ("de", "die |API|sverwaltung", "die [API]-Verwaltung"),
        ("de", "das Test|Joint Venture|.", "das Test-[Joint-Venture]."),
        ("de", "die |offener Posten|liste", "die [Offene-Posten]-Liste"),
        ("de", "Gut. |offen| ist", "Gut. [Offen] ist"),
        ("de", "z. B. |offen|", "z. B. [offen]"),
        ("de", "|iPhone|", "[iPhone]"),
        ("de", "|zuweisen| Sie die Rolle. Gut.", "[Weisen] Sie die Rolle zu. Gut."),
        ("de", "um sie zu |zuweisen|.", "um sie [zuzuweisen]."),
        ("de", "Er |umfasst| alles.", "Er [umfasst] alles."),
        ("de", "um es zu |durchsuchen|.", "um es zu [durchsuchen]."),
        ("de", "um es zu |durchführen|.", "um es [durchzuführen]."),
        ("de", "wenn er sie |zuweist|.", "wenn er sie [zuweist]."),
        ("fr", "de la |épidémie|", "de l'[épidémie]"),
        ("fr", "de l’|masque|", "du [masque]"),
        ("fr", "L'|toux|", "La [toux]"),
        ("fr", "au |hôpital|", "à l'[hôpital]"),
        ("fr", "l'|héros|", "le [héros]"),
        ("fr", "Ce |hôpital|", "Cet [hôpital]"),
        ("fr", "peu d'|masques|", "peu de [masques]"),
        ("fr", "afin de l'|tester|", "afin de le [tester]"),
        ("en", "Open a |account|.", "Open an [account]."),
        ("en", "An |user|", "A [user]"),
    ],
)
def test_joining_mends_what_touches_the_term(lang, pieces, expected):
    joined = morphology_of(lang).join(*pieces.split("|"))
    text, span = joined.text, joined.span
    assert f"{text[: span.start]}[{text[span.start : span.stop]}]{text[span.stop :]}" == expected


@pytest.mark.parametrize(
    ("lang", "before", "term", "lemma", "expected"),
    [
        ("de", "Öffnen Sie den ", "Ablage", "Tisch", "Öffnen Sie die "),
        ("de", "im neuen ", "Ablage", "Haus", "in der neuen "),
        ("de", "einen relativen ", "Zeitintervall", "Tisch", "ein relatives "),
        ("de", "Status der ", "Konto", "Tür", "Status des "),
        ("de", "mit der ", "Daten", "Tür", "mit den "),
        ("fr", "dans le nouveau ", "épidémie", "livre", "dans la nouvelle "),
        ("fr", "une belle ", "hôpital", "table", "un bel "),
    ],
)
def test_articles_and_adjectives_turn_to_the_terms_gender(lang, before, term, lemma, expected):
    assert morphology_of(lang).fit(before, term, False, lemma, lemma)[0].before == expected


PIECES = [
    *"Konto offener zuweisen sich Sie zu den im API Häuser".split(),
    *"se le l' de masque nouveau isoler".split(),
    *"  - . , ( ’ ß İ 7 ² 账 🙂 s en E \u0301 \n \ud800".split(" "),
    " ",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
LANGUAGES = st.sampled_from(["de", "fr", "en", "zh"])
QUICK = settings(max_examples=120, deadline=None, derandomize=True)


@QUICK
@given(LANGUAGES, TEXTS, TEXTS)
def test_ranges_are_in_order_and_inside_the_text(lang, term, text):
    text = f"{text} {term} {text}"
    spans = morphology_of(lang).find(term, text)
    edges = [0, *(edge for span in spans for edge in (span.start, span.stop)), len(text)]
    assert edges == sorted(edges)
    assert all(spans)


@QUICK
@given(LANGUAGES, TEXTS.filter(lambda term: any(map(str.isalnum, term))))
def test_any_term_is_found_in_itself(lang, term):
    assert morphology_of(lang).find(term, term)


@QUICK
@given(LANGUAGES, TEXTS, TEXTS, TEXTS)
def test_any_term_can_be_inflected_and_joined(lang, term, before, other):
    morphology = morphology_of(lang)
    forms = morphology.forms(term)
    assert forms[0] == term
    assert len(set(forms)) == len(forms) <= 12
    assert morphology.inflect_like(term, other, other + "en", before)
    assert morphology.fit(before, term, None, other, other)
    assert morphology.form_choice(term, SourceForm(inflected=True), other, other + "en")
    assert morphology.spellings_in_sentence(term)
    assert all(morphology.find_related(term, before))
    joined = morphology.join(before, term, other)
    assert joined.span.stop <= len(joined.text)
    assert bool(joined.span) == bool(term)


@pytest.mark.parametrize(
    ("term", "text", "expected"),
    [
        ("Haus", "Die Häuser und ein Rathaus", ["Häuser", "haus"]),
        ("Sprache", "Die Sprachwahl", ["Sprach"]),
        ("Straße", "Die Hauptstraßen", ["straßen"]),
        ("dunkles Haus", "Haus und dunkle Häuser, dunkle", ["dunkle Häuser"]),
    ],
)
def test_a_german_form_is_found_where_its_stem_differs_from_the_terms(term, text, expected):
    assert found("de", term, text) == expected
