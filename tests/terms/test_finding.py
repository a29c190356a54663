"""The check of a translation's terms: right, wrong or unclear."""

import pytest

from fairseq_rare._terms.finding import find_terms_in
from fairseq_rare._terms.glossary import Entry, Glossary


def judged(source, translation, entries, langs="en de"):
    """Return each term's verdict, with the words of the translation that it points to."""
    source_lang, target_lang = langs.split()
    terms = Glossary(entries, "terms", source_lang).find(source)
    verdicts = []
    for finding in find_terms_in(terms, source, translation, source_lang, target_lang):
        words = translation[finding.place.start : finding.place.stop] if finding.place else None
        verdicts.append((finding.verdict.value, words))
    return verdicts


def entry(source, target, forbidden=()):
    return Entry(source, (target,), 1, forbidden)


@pytest.mark.parametrize(
    ("langs", "term", "target", "source", "translation", "expected"),
    [
        ("en de", "folder", "Ablage", "two folders", "zwei Ablagen", ("right", "Ablagen")),
        ("en de", "folder", "Ablage", "two folders", "zwei Ordner", ("wrong", None)),
        ("en de", "folder", "Ablage", "NEW FOLDER", "NEUE ABLAGE", ("right", "ABLAGE")),
        ("en es", "check", "Verificar", "to check it", "para verificar", ("right", "verificar")),
        ("en es", "Sol", "Sol", "ask Sol", "pide sol", ("wrong", None)),
        ("en ro", "delete", "șterge", "were deleted", "au fost şterse", ("right", "şterse")),
        ("en ro", "delete", "şterge", "to delete", "a șterge", ("right", "șterge")),
        (
            *("en de", "publish", "veröffentlichen", "for publishing", "für die Veröffentlichung"),
            ("unclear", "Veröffentlichung"),
        ),
        ("en es", "save", "guardar", "Save it", "Guárdalo", ("unclear", "Guárdalo")),
        ("en es", "part", "parte", "a part", "para una pieza", ("wrong", None)),
        (
            "en sv",
            "account",
            "konto",
            "the account",
            "användarkontot",
            ("unclear", "användarkontot"),
        ),
        ("en tr", "permission", "izin", "permission", "İzniniz", ("unclear", "İzniniz")),
        ("en ja", "delete", "削除する", "Delete it", "削除してください", ("unclear", "削除")),
        ("en ko", "delete", "삭제하다", "was deleted", "삭제되었습니다", ("unclear", "삭제")),
        ("en ja", "log", "ログ", "the log", "ブログを表示", ("unclear", "ログ")),
        ("en de", "use", "Benutzung", "its use", "sein Benutzer", ("wrong", None)),
        ("en zu", "person", "umuntu", "two persons", "abantu ababili", ("unclear", None)),
        ("en zu", "person", "umuntu", "a person", "indoda", ("wrong", None)),
        ("en ja", "folder", "フォルダー", "two folders", "二つのディレクトリ", ("wrong", None)),
        ("th en", "ตา", "eye", "ผ้าตากลม", "cloth airing", ("unclear", None)),
        ("ko en", "폴더", "folder", "폴더를 여세요", "Open the folder", ("right", "folder")),
    ],
)
def test_a_term_is_wrong_only_where_we_can_tell(langs, term, target, source, translation, expected):
    assert judged(source, translation, [entry(term, target)], langs) == [expected]


def test_a_forbidden_translation_is_laid_to_the_term_that_has_no_allowed_one():
    entries = [entry("folder", "Ablage", ("Mappe",))]
    assert judged("a folder in a folder", "eine Ablage in einer Mappe", entries) == [
        ("right", "Ablage"),
        ("wrong", "Mappe"),
    ]


def test_a_word_that_one_term_forbids_may_translate_another():
    entries = [entry("folder", "Ablage", ("Mappe",)), entry("portfolio", "Mappe")]
    assert judged("a folder in a portfolio", "eine Ablage in einer Mappe", entries) == [
        ("right", "Ablage"),
        ("right", "Mappe"),
    ]


def test_an_empty_translation_lacks_its_term():
    assert judged("a folder", "", [entry("folder", "Ablage")]) == [("wrong", None)]
