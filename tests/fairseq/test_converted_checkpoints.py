"""Checkpoints that are converted by CTranslate2's recipes, or packed as Argos packs them."""

import json
import re
import shutil
from importlib.util import find_spec

import pytest
import sentencepiece
from public_checkpoints import (
    SOURCES,
    multilingual_checkpoints,
    pieces_checkpoints,
    plain_checkpoints,
)
from toy_models import linked_copy

from fairseq_rare._api.loading import load_engine
from fairseq_rare._errors import RareError


@pytest.fixture(scope="module")
def plain(once):
    return plain_checkpoints(once)


@pytest.fixture(scope="module")
def pieces(once):
    return pieces_checkpoints(once)


@pytest.fixture(scope="module")
def multilingual(once):
    return multilingual_checkpoints(once)


def converted(checkpoints, folder, **options):
    """Convert a model as CTranslate2's guide to fairseq does, which copies no tokenizer."""
    from ctranslate2.converters import FairseqConverter

    from fairseq_rare._fairseq.patches import allow_checkpoint_types

    allow_checkpoint_types()
    model = str(checkpoints / "model1.pt")
    FairseqConverter(model, str(checkpoints), "de", "en", **options).convert(str(folder))
    return folder


def assert_scores_as_the_checkpoint(model, checkpoints):
    original = load_engine(str(checkpoints / "model1.pt"), "de", "en", beam=1)
    engine = load_engine(str(model), "de", "en", beam=1)
    texts = [hypotheses[0].text for hypotheses in original.translate_texts(SOURCES)]
    assert [hypotheses[0].text for hypotheses in engine.translate_texts(SOURCES)] == texts
    assert engine.score(SOURCES, texts) == pytest.approx(original.score(SOURCES, texts), abs=1e-3)


needs_ctranslate2 = pytest.mark.skipif(not find_spec("ctranslate2"), reason="is not installed")


@needs_ctranslate2
def test_m2m_100_converted_by_ctranslate2s_recipe_finds_its_tokenizer_beside_it(
    multilingual, tmp_path
):
    shutil.copy(multilingual / "sentencepiece.bpe.model", tmp_path / "spm.128k.model")
    assert_scores_as_the_checkpoint(converted(multilingual, tmp_path / "m2m_ct2"), multilingual)


@needs_ctranslate2
def test_mbart_50_converted_by_ctranslate2s_recipe_has_its_tags_in_brackets(multilingual, tmp_path):
    folder = converted(multilingual, tmp_path / "mbart50_ct2")
    vocabulary = (folder / "shared_vocabulary.json").read_text()
    (folder / "shared_vocabulary.json").write_text(re.sub(r"__(\w\w)__", r"[\1_XX]", vocabulary))
    with pytest.raises(RareError, match="has no tokenizer"):
        load_engine(str(folder), "de", "en")
    beside = tmp_path / "mbart50.ft.nn"
    beside.mkdir()
    shutil.copy(multilingual / "sentencepiece.bpe.model", beside / "sentence.bpe.model")
    assert_scores_as_the_checkpoint(folder, multilingual)


@needs_ctranslate2
def test_wmt16_converted_by_ctranslate2s_recipe_gets_moses_and_bpe(plain, tmp_path):
    linked_copy(plain, tmp_path / "wmt16.en-de.joined-dict.transformer")
    assert_scores_as_the_checkpoint(converted(plain, tmp_path / "ende_ctranslate2"), plain)


def argos_package(checkpoints, folder):
    folder.mkdir()
    converted(checkpoints, folder / "model")
    metadata = {"package_version": "1.9", "from_code": "de", "to_code": "en"}
    (folder / "metadata.json").write_text(json.dumps(metadata))
    (folder / "stanza/de/tokenize").mkdir(parents=True)
    (folder / "stanza/de/tokenize/gsd.pt").write_text("Argos's own sentence splitter")
    if (checkpoints / "bpecodes").exists():
        shutil.copy(checkpoints / "bpecodes", folder / "bpe.model")
    else:
        shutil.copy(checkpoints / "sentencepiece.bpe.model", folder / "sentencepiece.model")
    return folder


@needs_ctranslate2
@pytest.mark.parametrize("kind", ["plain", "pieces"])
def test_an_argos_package_runs_zipped_or_unzipped(request, tmp_path, kind):
    checkpoints = request.getfixturevalue(kind)
    package = argos_package(checkpoints, tmp_path / "translate-de_en-1_9")
    zipped = shutil.make_archive(tmp_path / "archive", "zip", tmp_path, package.name)
    archive = shutil.move(zipped, tmp_path / "translate-de_en-1_9.argosmodel")
    for model in (package, package / "model", archive, archive):
        assert_scores_as_the_checkpoint(model, checkpoints)
    with pytest.raises(RareError, match="into fr, only into en"):
        load_engine(str(archive), "de", "fr")


@needs_ctranslate2
def test_an_old_argos_package_with_no_config_is_called_as_argos_calls_it(pieces, tmp_path):
    import ctranslate2

    package = argos_package(pieces, tmp_path / "de_en")
    # A model of binary version 5, which its first byte says, needs no config.json.
    weights = package / "model/model.bin"
    weights.write_bytes(b"\x05" + weights.read_bytes()[1:])
    (package / "model/config.json").unlink()
    tokens = json.loads((package / "model/shared_vocabulary.json").read_text())
    (package / "model/shared_vocabulary.json").unlink()
    (package / "model/shared_vocabulary.txt").write_text("\n".join(tokens) + "\n")

    splitter = sentencepiece.SentencePieceProcessor(str(package / "sentencepiece.model"))
    results = ctranslate2.Translator(str(package / "model")).translate_batch(
        splitter.encode(SOURCES, out_type=str), beam_size=1, max_decoding_length=96
    )
    engine = load_engine(str(package), "de", "en", beam=1)
    assert [hypotheses[0].text for hypotheses in engine.translate_texts(SOURCES)] == [
        splitter.decode(result.hypotheses[0]) for result in results
    ]
    assert engine.translate_texts([""])[0][0].text == ""
