"""Checkpoints under fairseq's own tasks, against what fairseq-interactive prints for them."""

import math
import re
import shutil
import subprocess
import sys
from argparse import Namespace

import commands
import pytest
import torch
from public_checkpoints import (
    MENDED,
    MULTILINGUAL,
    SOURCES,
    multilingual_checkpoints,
    pieces_checkpoints,
    plain_checkpoints,
    with_sentencepiece,
)
from toy_models import linked_copy, toy_lines

from fairseq_rare._api.loading import load_engine
from fairseq_rare._engines.engine import Request
from fairseq_rare._errors import RareError
from fairseq_rare._fairseq.fastbpe import FastBPE


@pytest.fixture(scope="module")
def plain(once):
    return plain_checkpoints(once)


@pytest.fixture(scope="module")
def pieces(once):
    return pieces_checkpoints(once)


@pytest.fixture(scope="module")
def multilingual(once):
    return multilingual_checkpoints(once)


def interactive(folder, path, *flags):
    """Each line's best text, and the natural log probabilities of its tokens."""
    argv = [folder, "--path", path, "-s", "de", "-t", "en", "--beam", 4, "--max-len-b", 95]
    result = commands.run(
        "fairseq-interactive", *argv, *MENDED, *flags, stdin="\n".join(SOURCES) + "\n"
    )
    tokens = [[float(p) * math.log(2) for p in line.split()] for line in result.lines("P")]
    return result.lines("D"), tokens


def sentencepiece_flags(folder):
    return ["--bpe", "sentencepiece", "--sentencepiece-model", folder / "sentencepiece.bpe.model"]


def assert_same(engine, texts, log_probabilities, forced=0):
    best = [beam[0] for beam in engine.translate_texts(SOURCES)]
    assert [hypothesis.text for hypothesis in best] == texts
    means = [sum(each[forced:]) / len(each) for each in log_probabilities]
    assert [hypothesis.score for hypothesis in best] == pytest.approx(means, abs=1e-3)
    # A toy model can spell a word in tokens that its tokenizer would not choose.
    scores = engine.score(SOURCES, texts)
    assert sum(abs(a - b) < 1e-3 for a, b in zip(scores, means, strict=True)) > len(SOURCES) / 2


def edited(checkpoint, path, edit):
    state = torch.load(checkpoint, weights_only=False)
    edit(state)
    path.unlink(missing_ok=True)
    torch.save(state, path)
    return str(path)


def test_a_folder_like_wmt19s_is_an_ensemble_with_moses_and_bpe(plain):
    path = f"{plain}/model1.pt:{plain}/model2.pt"
    flags = ["--tokenizer", "moses", "--bpe", "subword_nmt", "--bpe-codes", plain / "bpecodes"]
    expected = interactive(plain, path, *flags)
    assert_same(load_engine(str(plain), "deu", "en-GB"), *expected)
    assert_same(load_engine(path, "de", "en", options={"batch_size": 2}), *expected)


def test_a_narrow_search_leaves_the_next_one_its_whole_beam(plain):
    engine = load_engine(str(plain), "de", "en")
    assert len(engine.translate([Request(SOURCES[0], beam=2)])[0]) == 2
    assert len(engine.translate_texts(SOURCES[:1])[0]) == engine._generator.beam_size == 4


def test_fastbpes_codes_give_the_same_translations(plain, tmp_path):
    linked_copy(plain, tmp_path, without=["bpecodes"])
    merges = (plain / "bpecodes").read_text().splitlines()[1:]
    (tmp_path / "bpecodes").write_text("".join(f"{merge} 9\n" for merge in merges))
    engines = [load_engine(str(folder), "de", "en") for folder in (plain, tmp_path)]
    assert engines[0].translate_texts(SOURCES) == engines[1].translate_texts(SOURCES)


def test_fastbpe_merges_in_the_files_order_and_knows_a_words_end(tmp_path):
    (tmp_path / "codes").write_text("l o 9\nlo w</w> 8\ne r</w> 7\no w 6\n")
    bpe = FastBPE(tmp_path / "codes")
    assert bpe.encode("low lower owl") == "low lo@@ w@@ er ow@@ l"
    assert bpe.decode("low lo@@ w@@ er ow@@ l") == "low lower owl"


def test_sentencepiece_reads_raw_text(pieces):
    expected = interactive(pieces, pieces / "model1.pt", *sentencepiece_flags(pieces))
    engine = load_engine(str(pieces / "model1.pt"), "de", "en")
    assert_same(engine, *expected)
    assert engine.unreadable("a Ж.") == engine.unwritable("a Ж.") == "Ж"


@pytest.mark.parametrize("replacing", [False, True])
def test_the_multilingual_task_gets_its_tags(multilingual, replacing):
    path = multilingual / "model1.pt"
    flags = [*MULTILINGUAL, *sentencepiece_flags(multilingual)]
    flags += ["--lang-tok-replacing-bos-eos"] * replacing
    options = {"lang_tok_replacing_bos_eos": replacing}
    engine = load_engine(str(path), "deu_Latn", "en", options=options)
    texts, log_probabilities = interactive(multilingual, path, *flags)
    # Where the tag is not forced the model writes it, and fairseq's text lacks it as ours does.
    if replacing:
        assert [beam[0].text for beam in engine.translate_texts(SOURCES)] == texts
    else:
        assert_same(engine, texts, log_probabilities, forced=1)
    with pytest.raises(RareError, match="into fr, only into en"):
        load_engine(str(path), "de", "fr")


def test_files_laid_out_like_m2m_100s_are_found(multilingual, tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(multilingual / "dict.de.txt", tmp_path / "data/model_dict.128k.txt")
    shutil.copy(multilingual / "sentencepiece.bpe.model", tmp_path / "data/spm.128k.model")
    (tmp_path / "data/language_pairs.txt").write_text("de-en,en-fr\n")

    def as_published(state):
        state["cfg"]["task"].lang_pairs = None
        state["cfg"]["task"].fixed_dictionary = "/private/home/someone/dict.100langs.txt"

    path = edited(multilingual / "model1.pt", tmp_path / "418M.pt", as_published)
    expected = load_engine(str(multilingual / "model1.pt"), "de", "en").translate_texts(SOURCES)
    for options in ({}, {"lang_pairs": "language_pairs.txt"}, {"lang_pairs": "de-en"}):
        engine = load_engine(path, "de", "en", data=tmp_path / "data", options=options)
        assert engine.translate_texts(SOURCES) == expected


def test_nllbs_tags_for_its_corpora_do_not_stop_it_loading(multilingual, tmp_path):
    def as_nllb(state):
        state["cfg"]["task"].add_data_source_prefix_tags = True
        for name, weights in state["model"].items():
            if name.endswith(("embed_tokens.weight", "output_projection.weight")):
                state["model"][name] = torch.cat([weights, weights[:1].expand(3, -1)])

    path = edited(multilingual / "model1.pt", tmp_path / "nllb.pt", as_nllb)
    engines = [
        load_engine(p, "de", "en", 1, multilingual) for p in (path, f"{multilingual}/model1.pt")
    ]
    assert len({engine.translate_texts(SOURCES)[0][0].text for engine in engines}) == 1


def test_mbart_ends_the_source_with_its_tag_and_starts_the_decoder_with_the_targets(once):
    flags = ["--task", "translation_from_pretrained_bart", "--langs", "de,en,fr"]
    folder = once("public-mbart", lambda p: with_sentencepiece(p, *flags, "-s", "de", "-t", "en"))
    expected = interactive(folder, folder / "model1.pt", *flags, *sentencepiece_flags(folder))
    assert_same(load_engine(str(folder / "model1.pt"), "de_DE", "en"), *expected)


def test_a_checkpoint_of_2019_loads_without_its_user_dir(plain, tmp_path, monkeypatch):
    from fairseq import meters

    def as_old(state):
        settings = state.pop("cfg")
        state["args"] = Namespace(**vars(settings["model"]))
        state["args"].user_dir = str(tmp_path / "plugin")
        state["extra_state"]["train_meters"] = {"loss": meters.AverageMeter()}

    (tmp_path / "plugin").mkdir()
    (tmp_path / "plugin/__init__.py").write_text("raise SystemExit('the plugin was run')")
    with monkeypatch.context() as old_names:
        old_names.setattr(meters.AverageMeter, "__module__", "fairseq.meters")
        path = edited(plain / "model1.pt", tmp_path / "old.pt", as_old)
    expected = load_engine(str(plain / "model1.pt"), "de", "en").translate_texts(SOURCES)
    assert load_engine(path, "de", "en", data=plain).translate_texts(SOURCES) == expected


def test_no_code_in_a_checkpoint_is_run(plain, tmp_path):
    marker = tmp_path / "marker"

    class Touch:
        def __reduce__(self):
            return open, (str(marker), "w")

    path = edited(plain / "model1.pt", tmp_path / "a.pt", lambda state: state.update(x=Touch()))
    with pytest.raises(RareError, match="open, which could run code"):
        load_engine(path, "de", "en", data=plain)

    def with_call(state):
        state["cfg"]["model"].adaptive_softmax_cutoff = f"open({str(marker)!r}, 'w')"

    load_engine(edited(plain / "model1.pt", tmp_path / "b.pt", with_call), "de", "en", data=plain)
    assert not marker.exists()


def test_loaded_pieces_make_an_engine_that_keeps_the_generators_length_cap(plain):
    from fairseq import checkpoint_utils

    from fairseq_rare._fairseq.patches import allow_checkpoint_types
    from fairseq_rare._fairseq.public_engine import PublicEngine

    allow_checkpoint_types()
    models, _, task = checkpoint_utils.load_model_ensemble_and_task(
        [str(plain / "model1.pt")], {"data": str(plain)}
    )
    generator = task.build_generator(models, Namespace(beam=2, max_len_a=1, max_len_b=0))
    engine = PublicEngine(task, models, generator)
    short, long = engine.translate_texts(["un", "un un un"])
    assert (short[0].length, short[0].cut, long[0].length) == (3, True, 5)
    assert (generator.max_len_a, generator.max_len_b) == (1, 0)
    assert engine.unreadable("az Ж@") == "Ж@"


@pytest.mark.parametrize(
    ("without", "message"),
    [
        ("dict.en.txt", "cannot find its dictionaries, dict.de.txt and dict.en.txt"),
        ("bpecodes", "reads subwords, but has no bpecodes"),
    ],
)
def test_a_missing_file_is_named(plain, tmp_path, without, message):
    with pytest.raises(RareError, match=message):
        load_engine(str(linked_copy(plain, tmp_path, [without])), "de", "en")


@pytest.mark.parametrize("name", ["model1.pt", "dict.en.txt"])
def test_a_cut_file_gives_one_line(plain, tmp_path, name):
    linked_copy(plain, tmp_path, [name])
    (tmp_path / name).write_bytes((plain / name).read_bytes()[:500])
    with pytest.raises(RareError, match=re.escape(str(tmp_path))) as refusal:
        load_engine(str(tmp_path), "de", "en")
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("languages", "options", "message"),
    [
        (("en", "de"), {}, "does not translate from en, only from de"),
        (("de", "en"), {"sampling": True}, "option sampling"),
        (("de", "en"), {"lenpen": "long"}, "--lenpen"),
        (("de", "en"), {"bpe": "sentencepiece"}, "cannot find its sentencepiece model"),
        (("de", "en"), {"task": "language_modeling"}, "the tasks that can be run"),
    ],
)
def test_what_cannot_be_honoured_is_refused(plain, capfd, languages, options, message):
    with pytest.raises(RareError, match=message):
        load_engine(str(plain), *languages, options=options)
    assert capfd.readouterr() == ("", "")


def test_a_checkpoint_translates_with_nothing_on_standard_error(plain):
    program = f"""
from fairseq_rare._api.loading import load_engine
engine = load_engine({str(plain)!r}, "de", "en")
print(len(engine.translate_texts({SOURCES!r})), len(engine.score({SOURCES!r}, {SOURCES!r})))
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("11 11\n", "")


def test_a_source_is_encoded_once_for_all_its_targets(plain):
    engine = load_engine(str(plain / "model1.pt"), "de", "en", options={"cpu": True})
    sources = SOURCES[:3] * 4
    targets = toy_lines("valid.en")[:12]
    alone = [
        engine.score([source], [target])[0] for source, target in zip(sources, targets, strict=True)
    ]
    encoded = []
    (model,) = engine._models
    model.encoder.register_forward_hook(
        lambda _, __, states: encoded.append(states["encoder_out"][0].size(1))
    )
    assert engine.score(sources, targets) == pytest.approx(alone, abs=1e-4)
    assert encoded == [3]
