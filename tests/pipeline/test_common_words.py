"""A model's translations of the common words are kept in a cache."""

import json

import pytest
from functions import (
    phrasebook,
)

from fairseq_rare._engines.function import FunctionEngine
from fairseq_rare._pipeline.terms.common_words import CommonWords


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


def common_nouns(calls):
    translate = phrasebook({"list": "Liste", "lists": "Listen", "Here": "Hier", "We": "Wir"})
    engine = FunctionEngine(lambda texts: calls.append(texts) or map(translate, texts))
    engine.fingerprint = "one model"
    words = CommonWords(engine, "en", "de").of("noun")
    return {word.text: translation for word, translation in words.items()}


def test_a_model_is_tried_on_the_common_words_once(cache):
    calls = []
    assert common_nouns(calls)["list"] == common_nouns(calls)["list"] == "Liste"
    assert len(calls) == 1


@pytest.mark.parametrize("damage", [b"", b"[1", b"{}", b'["Liste"]', b"\xff\xfe"])
def test_a_damaged_cache_is_made_again(cache, damage):
    expected = common_nouns([])
    (file,) = cache.rglob("*.json")
    file.write_bytes(damage)
    assert common_nouns([]) == expected and "Liste" in json.loads(file.read_text())


def test_a_cache_that_cannot_be_written_is_done_without(cache):
    cache.write_text("a file in the folder's place")
    assert common_nouns([])["list"] == "Liste"
