"""What published models do that a model saved by today's libraries would not."""

import json

import ctranslate2
import pytest
import torch
import transformers
from toy_models import (
    CODES,
    MISSING_PIECE,
    library_inputs,
    library_tokenizer,
    linked_copy,
    toy_lines,
    toy_model,
    write_json,
)

import fairseq_rare
from fairseq_rare._api.loading import load_engine
from fairseq_rare._errors import RareError

SOURCES = toy_lines("valid.xx")[:5]
TARGETS = toy_lines("valid.en")[:5]
each_library = pytest.mark.parametrize("library", ["transformers", "ctranslate2"])


def best(engine):
    return [hypotheses[0].text for hypotheses in engine.translate_texts(SOURCES)]


@pytest.mark.parametrize("family", CODES)
def test_a_placeholder_and_a_number_go_through_a_tokenizer_with_no_languages_set(once, family):
    folder = toy_model(once, family)
    assert json.loads((folder / "tokenizer_config.json").read_text()).get("tgt_lang") is None
    translator = fairseq_rare.from_pretrained(folder, source_lang="de", target_lang="en", beam=2)
    assert "{count}" in translator.translate("un derubo 25 {count} .")


@each_library
def test_a_piece_that_m2m_100s_dictionary_lacks_is_spelt_in_smaller_ones(once, library):
    original = library_tokenizer("m2m", toy_model(once, "m2m"))
    assert original.tokenize("teacher") == [MISSING_PIECE]
    assert original.unk_token_id in original("teacher").input_ids

    tokenizer = load_engine(str(toy_model(once, "m2m", library)), "de", "en").tokenizer
    for tokens in (tokenizer.encode_source("teacher"), tokenizer.encode_target("teacher")):
        assert len(tokens) > 1
        assert "".join(tokens) == MISSING_PIECE


def test_weights_in_half_precision_run_in_single_precision_on_a_cpu(once, tmp_path):
    whole = toy_model(once, "marian")
    folder = linked_copy(whole, tmp_path, without=["*.bin", "config.json"])
    weights = torch.load(whole / "pytorch_model.bin")
    torch.save({name: each.half() for name, each in weights.items()}, folder / "pytorch_model.bin")
    config = json.loads((whole / "config.json").read_text())
    del config["dtype"]
    write_json(folder / "config.json", config | {"torch_dtype": "float16"})
    assert transformers.AutoModelForSeq2SeqLM.from_pretrained(folder).dtype == torch.float16

    engine = load_engine(str(folder), "de", "en", options={"cpu": True})
    assert engine._model.dtype == torch.float32


@pytest.mark.skipif(ctranslate2.get_cuda_device_count() > 0, reason="this GPU may work")
def test_a_gpu_that_cannot_be_used_gives_way_to_the_cpu(once, monkeypatch, caplog):
    model = str(toy_model(once, "marian", "ctranslate2"))
    expected = best(load_engine(model, "de", "en"))
    caplog.clear()
    # The library is made to count a GPU, and then really fails on it.
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    assert best(load_engine(model, "de", "en", options={"cpu": True})) == expected
    assert not caplog.messages
    assert best(load_engine(model, "de", "en")) == expected
    (warning,) = caplog.messages
    assert "GPU cannot be used" in warning


@pytest.mark.skipif(torch.cuda.is_available(), reason="this GPU may work")
def test_cpu_keeps_transformers_off_a_gpu(once, monkeypatch):
    model = str(toy_model(once, "marian"))
    expected = best(load_engine(model, "de", "en"))
    with monkeypatch.context() as machine:
        machine.setattr(torch.cuda, "is_available", lambda: True)
        engine = load_engine(model, "de", "en", options={"cpu": True})
        with pytest.raises(RareError, match="give --cpu"):
            load_engine(model, "de", "en")
    assert best(engine) == expected


def test_a_marian_with_two_vocabularies_gives_the_same_under_both_libraries(once, tmp_path):
    original = toy_model(once, "marian-two")
    tokenizer = library_tokenizer("marian-two", original)
    ids = transformers.AutoModelForSeq2SeqLM.from_pretrained(original).generate(
        **library_inputs("marian-two", tokenizer, SOURCES), num_beams=1
    )
    expected = tokenizer.batch_decode(ids, skip_special_tokens=True)
    assert all(expected)

    converted = linked_copy(toy_model(once, "marian-two", "ctranslate2"), tmp_path)
    (converted / "target_vocab.json").symlink_to(original / "target_vocab.json")
    first, second = (load_engine(str(each), "de", "en", 1) for each in (original, converted))
    assert best(first) == best(second) == expected
    # The converter removes <pad>, and so shares out its probability.
    assert second.score(SOURCES, expected) == pytest.approx(
        first.score(SOURCES, expected), abs=0.02
    )


@pytest.mark.parametrize("without", [[], ["tokenizer_config.json"]])
def test_a_conversion_that_lost_its_target_vocabulary_is_refused(once, tmp_path, without):
    linked_copy(toy_model(once, "marian-two", "ctranslate2"), tmp_path, without)
    with pytest.raises(RareError, match="copy the original's target_vocab.json"):
        load_engine(str(tmp_path), "de", "en")


def test_a_marian_that_was_saved_with_one_of_its_two_vocabularies_is_refused(once, tmp_path):
    linked_copy(toy_model(once, "marian-two"), tmp_path, ["target_vocab.json"])
    write_json(tmp_path / "tokenizer_config.json", {"source_lang": "de", "target_lang": "en"})
    with pytest.raises(RareError, match="not that of its target.spm"):
        load_engine(str(tmp_path), "de", "en")


@each_library
def test_madlad_gets_the_tag_for_the_script_and_no_end_of_sentence_for_a_strange_letter(
    once, library
):
    engine = load_engine(str(toy_model(once, "madlad", library)), "de", "zh-TW")
    assert engine.prompt.text == "<2zh_Hant> "
    assert engine.tokenizer.encode_source("Ж")[-1] == "<unk>"
