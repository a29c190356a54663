"""Writing a term in place of the engine's word, where we can make its form."""

import pytest

from fairseq_rare._terms.glossary import Entry, Glossary
from fairseq_rare._terms.writing import EngineWord, can_write, writings
from fairseq_rare._text.edits import apply_edits


def written(lang, entry, source, marked, lemma, scored=False):
    """Return each way to write the term in place of the [word], or none if we cannot."""
    source_term, target = entry.split(" → ")
    (term,) = Glossary([Entry(source_term, (target,), 1)], "terms", "en").find(source)
    translation = marked.replace("[", "").replace("]", "")
    word = EngineWord(range(marked.index("["), marked.index("]") - 1), lemma)
    if not can_write(term, word, translation, "en", lang, scored):
        return []
    found = writings({term: word}, translation, [], "en", lang)
    return [apply_edits(translation, writing.edits)[0] for writing in found]


@pytest.mark.parametrize(
    ("lang", "entry", "source", "marked", "lemma", "expected"),
    [
        ("de", "folder → Ablage", "NEW FOLDER", "NEUER [ORDNER]", "Ordner", "NEUE ABLAGE"),
        ("de", "share → freigeben", "was shared", "wurde [geteilt]", "teilen", "wurde freigegeben"),
        ("fr", "upload → téléverser", "has uploaded", "a [envoyé]", "envoyer", "a téléversé"),
        ("fr", "get → télécharger", "we get", "nous [avons]", "avoir", "nous téléchargeons"),
        ("ro", "image → imagine", "5 images", "5 [fotografii]", "fotografie", "5 imagini"),
        ("ro", "meeting → ședință", "a meeting", "şi o [adunără]", "adunără", "şi o şedinţă"),
        ("ro", "image → imagine", "of the image", "[pâinii]", "pâine", "Imaginii"),
        ("es", "folder → carpeta", "two folders", "dos [X1]", "", "dos carpetas"),
        ("ja", "folder → フォルダー", "two folders", "二つの[X1]", "", "二つのフォルダー"),
        ("ro", "tool → C++", "with tools", "cu [X1]", "", "cu C++"),
    ],
)
def test_a_term_gets_the_form_of_the_engines_word(lang, entry, source, marked, lemma, expected):
    assert written(lang, entry, source, marked, lemma)[0] == expected


@pytest.mark.parametrize(
    ("lang", "entry", "source", "marked", "lemma"),
    [
        ("de", "publish → veröffentlichen", "for publishing", "für [X1]", ""),
        ("de", "publish → veröffentlichen", "for publishing", "zur [Ausgabe]", "Ausgabe"),
        ("de", "unpublish → Freigabe aufheben", "were unpublished", "wurden [gelöscht]", "löschen"),
        ("fr", "upload → téléverser", "has uploaded", "a [X1]", ""),
        ("fr", "upload → téléverser", "we upload", "nous [X1]", ""),
        ("ro", "delete → șterge", "have been deleted", "au fost [X1]", ""),
        ("ro", "image → imagine", "5 images", "5 [X1]", ""),
        ("ja", "delete → 削除する", "Delete it", "[消去]してください", "消去"),
        ("ro", "folder → colecție", "the folder", "[dosarul]", "dosar"),
        ("es", "folder → carpeta", "the folder", "el [directorio]", "directorio"),
        ("es", "account → cuenta bancaria", "two accounts", "dos [X1]", ""),
    ],
)
def test_a_term_whose_form_we_cannot_make_is_not_written(lang, entry, source, marked, lemma):
    assert written(lang, entry, source, marked, lemma) == []


def test_an_engine_with_scores_chooses_among_a_nouns_forms_but_for_the_singular():
    found = written("ro", "image → imagine", "5 images", "5 [X1]", "", scored=True)
    assert "5 imagini" in found and "5 imagine" not in found
