"""Each family's tags, on both libraries, against the way that transformers' docs call it."""

import json

import pytest
import torch
import transformers
from toy_models import (
    CODES,
    library_inputs,
    library_options,
    library_tokenizer,
    linked_copy,
    toy_lines,
    toy_model,
    write_json,
)

from fairseq_rare._api.loading import load_engine
from fairseq_rare._errors import RareError

SOURCES = toy_lines("valid.xx")[:5]
# transformers would make the piece that M2M-100 lacks an <unk>, and we do not.
TARGETS = [line.replace("teacher", "dog") for line in toy_lines("valid.en")[:5]]
each_family = pytest.mark.parametrize("family", CODES)
each_library = pytest.mark.parametrize("library", ["transformers", "ctranslate2"])


def original(once, family):
    folder = toy_model(once, family)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    return model, library_tokenizer(family, folder)


@each_family
@pytest.mark.parametrize(
    ("library", "beam"), [("transformers", 3), ("transformers", 1), ("ctranslate2", 1)]
)
def test_the_best_hypothesis_is_what_transformers_writes(once, family, library, beam):
    model, tokenizer = original(once, family)
    options = library_options(family, tokenizer) | {"num_beams": beam, "max_new_tokens": 96}
    ids = model.generate(**library_inputs(family, tokenizer, SOURCES), **options)
    expected = tokenizer.batch_decode(ids, skip_special_tokens=True)
    engine = load_engine(str(toy_model(once, family, library)), "de-AT", "eng", beam)
    assert all(expected)
    assert [beam[0].text for beam in engine.translate_texts(SOURCES)] == expected


@each_family
@each_library
def test_a_score_is_the_models_log_probability_under_the_right_tags(once, family, library):
    model, tokenizer = original(once, family)
    expected = []
    for source, target in zip(SOURCES, TARGETS, strict=True):
        batch = library_inputs(family, tokenizer, [source], [target])
        with torch.no_grad():
            logits = model(**batch).logits[0]
        if family == "marian" and library == "ctranslate2":
            logits = logits[:, :-1]  # the converter removes <pad>
        each = logits.log_softmax(-1).gather(1, batch["labels"].T)[:, 0].tolist()
        if family == "mbart":
            each.pop()  # the tag after </s> is never searched for
        elif family not in ("marian", "madlad"):
            each[0] = 0  # the tag is forced
        expected.append(sum(each) / len(each))
    engine = load_engine(str(toy_model(once, family, library)), "deu", "en_XX")
    assert engine.score(SOURCES, TARGETS) == pytest.approx(expected, abs=2e-4)


@each_family
@each_library
def test_the_search_and_the_scorer_agree(once, family, library):
    engine = load_engine(str(toy_model(once, family, library)), "de", "en")
    beams = engine.translate_texts(SOURCES)
    assert [len(beam) for beam in beams] == [4] * len(SOURCES)
    best = [beam[0] for beam in beams]
    assert not any(hypothesis.cut for hypothesis in best)
    scores = engine.score(SOURCES, [hypothesis.text for hypothesis in best])
    # CTranslate2's search shares out the probability of ending at once, which it forbids.
    margin = 1e-4 if library == "transformers" else 0.02
    assert scores == pytest.approx([hypothesis.score for hypothesis in best], abs=margin)


@each_family
@each_library
def test_a_language_that_the_model_lacks_is_refused(once, family, library):
    model = str(toy_model(once, family, library))
    with pytest.raises(RareError, match="does not translate into tlh"):
        load_engine(model, "de", "tlh")
    with pytest.raises(RareError, match="does not translate from tlh"):
        load_engine(model, "tlh", "en")


@each_family
@each_library
def test_a_source_past_the_models_positions_is_marked_as_cut(once, family, library):
    engine = load_engine(str(toy_model(once, family, library)), "de", "en", beam=1)
    long = " ".join(toy_lines("train.xx")[:300])
    assert engine.fits(SOURCES[0]) and not engine.fits(long)
    assert engine.translate_texts([long])[0][0].cut
    assert engine.score([long], [long])[0] < 0
    assert engine.unreadable("a Ж.") == engine.unwritable("a Ж.") == "Ж"


@pytest.mark.parametrize("family", ["nllb", "mbart", "mbart50", "madlad"])
def test_a_sentencepiece_model_alone_serves_ctranslate2(once, tmp_path, family):
    whole = toy_model(once, family, "ctranslate2")
    bare = linked_copy(whole, tmp_path, without=["tokenizer*"])
    scores = [load_engine(str(m), "de", "en").score(SOURCES, TARGETS) for m in (whole, bare)]
    assert scores[1] == pytest.approx(scores[0], abs=1e-5)


def test_an_mbart_50_that_does_not_name_its_tokenizer_is_not_run_as_an_mbart(once, tmp_path):
    folder = linked_copy(toy_model(once, "mbart50"), tmp_path, ["special_tokens_map.json"])
    config = json.loads((folder / "config.json").read_text())
    del config["tokenizer_class"]
    write_json(folder / "config.json", config)
    with pytest.raises(RareError, match='put "tokenizer_class": "MBart50Tokenizer"'):
        load_engine(str(folder), "de", "en")


def test_an_mbart_tuned_for_one_language_refuses_the_others(once, tmp_path):
    folder = toy_model(once, "mbart")
    config = json.loads((folder / "config.json").read_text())
    config["decoder_start_token_id"] = original(once, "mbart")[1].lang_code_to_id["en_XX"]
    write_json(linked_copy(folder, tmp_path) / "config.json", config)
    with pytest.raises(RareError, match="into fr, only into en_XX"):
        load_engine(str(tmp_path), "de", "fr")
