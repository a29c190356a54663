"""The engines on real weights: t5-small, from the Hub and converted for CTranslate2."""

import subprocess
import sys
import unicodedata

import ctranslate2
import pytest
import transformers
from hypothesis import given
from hypothesis import strategies as st
from toy_models import T5, converted_t5, linked_copy

from fairseq_rare._api.loading import load_engine
from fairseq_rare._engines.engine import Request
from fairseq_rare._errors import RareError

SOURCES = ["Is the house small?", "Hello!", "The children, who were tired, went home early."]


@pytest.fixture(scope="module")
def converted(once):
    return converted_t5(once)


@pytest.fixture(scope="module", params=["transformers", "ctranslate2"])
def engine(request, converted):
    return load_engine(T5 if request.param == "transformers" else str(converted), "en-US", "deu")


def best(engine, sources):
    return [beam[0].text for beam in engine.translate_texts(sources)]


def test_each_engine_writes_what_its_library_does(converted):
    # French, where transformers takes away the space before a question mark.
    tokenizer = transformers.AutoTokenizer.from_pretrained(T5)
    inputs = [tokenizer(f"translate English to French: {s}", return_tensors="pt") for s in SOURCES]
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(T5)
    ids = [model.generate(**each, num_beams=4, max_new_tokens=60)[0] for each in inputs]
    assert best(load_engine(T5, "en", "fr"), SOURCES) == [
        tokenizer.decode(each, skip_special_tokens=True) for each in ids
    ]
    tokens = [tokenizer.convert_ids_to_tokens(each.input_ids[0]) for each in inputs]
    results = ctranslate2.Translator(str(converted)).translate_batch(tokens, beam_size=4)
    assert best(load_engine(str(converted), "en", "fr"), SOURCES) == [
        tokenizer.decode(tokenizer.convert_tokens_to_ids(r.hypotheses[0])) for r in results
    ]


def test_an_unk_stays_in_its_word_and_is_scored_as_it_was_written(engine):
    (beam,) = engine.translate_texts(["Open the file."])
    assert beam[0].text == "<unk>ffnen Sie die Datei."
    assert len(beam) == 4
    scores = engine.score(["Open the file."] * 2, [hypothesis.text for hypothesis in beam[:2]])
    assert scores == pytest.approx([hypothesis.score for hypothesis in beam[:2]], abs=0.05)
    assert scores[0] > engine.score(["Open the file."], ["Der Hund schläft."])[0] + 1


def test_a_translation_does_not_depend_on_its_batch(engine):
    alone = [best(engine, [source])[0] for source in SOURCES]
    assert best(engine, [*SOURCES[::-1], SOURCES[0]]) == [*alone[::-1], alone[0]]
    assert engine.translate_texts([]) == engine.score([], []) == []


def test_a_search_that_loops_is_cut_at_the_same_length_in_any_batch(converted):
    engine = load_engine(str(converted), "en", "de", beam=1)
    looping, long = "no " * 20, "The children went home early and the dog slept. " * 4
    alone, (beside, other) = (
        engine.translate_texts([looping])[0],
        engine.translate_texts([looping, long]),
    )
    assert alone[0].cut and not other[0].cut
    assert (beside[0].text, beside[0].length) == (alone[0].text, alone[0].length)


def test_a_short_and_a_long_source_share_one_search(converted, monkeypatch):
    engine = load_engine(str(converted), "en", "de", beam=1)
    engine.workers = 1
    sizes, search = [], engine._search

    def counted(sources, beam, cap):
        sizes.append(len(sources))
        return search(sources, beam, cap)

    monkeypatch.setattr(engine, "_search", counted)
    engine.translate_texts(["Hello!", "The children went home early and the dog slept. " * 4])
    assert sizes == [2]


def test_the_tokenizer_says_what_the_model_cannot_read_or_write(engine):
    assert engine.unreadable("aÖ <{ä東\u200b\x01…\xa0\t") == "Ö<{東\u200b\x01"
    assert engine.unwritable("öÖß") == "Ö"
    assert engine.fits("word " * 400) and not engine.fits("word " * 600)


@given(st.characters(max_codepoint=0x24F, categories=["L", "N", "P", "S"]))
def test_a_readable_character_survives_tokenising(engine, character):
    text = engine.tokenizer.decode(engine.tokenizer.encode_source(f"a{character}a"))
    survives = text == unicodedata.normalize("NFKC", f"a{character}a")
    assert survives == (not engine.unreadable(character))


@pytest.mark.parametrize("without", [["tokenizer*"], ["tokenizer*", "spiece.model"]])
def test_a_conversion_works_with_part_of_its_tokenizer_or_none(converted, tmp_path, without):
    sources = [*SOURCES, "Open {it}."]
    engine = load_engine(str(linked_copy(converted, tmp_path, without)), "en", "fr")
    assert best(engine, sources) == best(load_engine(str(converted), "en", "fr"), sources)


def test_a_pair_that_t5_lacks_is_refused(converted):
    for model in (T5, str(converted)):
        with pytest.raises(RareError, match="into es, only into de, fr, ro"):
            load_engine(model, "en", "es")
        with pytest.raises(RareError, match="from de, only from en"):
            load_engine(model, "de", "en")


def test_a_hint_narrows_the_beam_of_its_own_source_only(engine):
    beams = engine.translate([Request(SOURCES[0], beam) for beam in (2, None, 9)])
    assert list(map(len, beams)) == [2, 4, 4]


def test_batches_side_by_side_give_what_one_core_gives(converted, monkeypatch):
    results = []
    for cores in (1, 3):
        monkeypatch.setenv("OMP_NUM_THREADS", str(cores))
        engine = load_engine(str(converted), "en", "de")
        texts = best(engine, SOURCES)
        results.append((texts, engine.score(SOURCES, texts)))
        assert engine.workers == cores
    assert results[0][0] == results[1][0]
    assert results[0][1] == pytest.approx(results[1][1], abs=0.05)


def test_the_fingerprint_follows_the_model_the_languages_and_the_beam(converted):
    def fingerprint(model=str(converted), target="de", beam=None):
        return load_engine(model, "en", target, beam).fingerprint

    assert fingerprint() == fingerprint(beam=4)
    assert len({fingerprint(), fingerprint(T5), fingerprint(target="fr"), fingerprint(beam=2)}) == 4


def test_ctranslate2_needs_no_torch_and_prints_nothing(converted):
    program = f"""
import sys
sys.modules.update(torch=None, transformers=None, fairseq=None)
from fairseq_rare._api.loading import load_engine
print(load_engine({str(converted)!r}, "en", "de").translate_texts(["Thank you."])[0][0].text)
for model in ({T5!r}, sys.executable):
    try:
        load_engine(model, "en", "de")
    except Exception as error:
        print(error)
"""
    load_engine(T5, "en", "de")
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    translation, first, second = result.stdout.splitlines()
    assert "Dank" in translation and not result.stderr
    assert "pip install '.[transformers]'" in first and "pip install '.[fairseq]'" in second


def test_a_cached_model_prints_nothing(engine, capfd, recwarn):
    load_engine(T5, "en", "de").translate_texts(["Hello."])
    assert capfd.readouterr() == ("", "") and not recwarn


def test_a_language_that_a_model_lacks_is_refused_before_its_weights_are_downloaded(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(RareError, match="does not translate into es"):
        load_engine(T5, "en", "es")
    downloaded = {path.name for path in tmp_path.glob("*/snapshots/*/*")}
    assert "config.json" in downloaded
    assert "model.safetensors" not in downloaded
