"""Models that stock fairseq trained, on folders that `fairseq-preprocess` wrote."""

import functools
import random
import re

import pytest
from commands import (
    SIZES,
    TOY,
    contents,
    generate,
    interactive,
    prepare,
    rare_recall,
    run,
    share_right,
    toy,
    train,
    xx,
)
from fairseq.data.data_utils import post_process

import fairseq_rare
from fairseq_rare._text.subwords import group

SPLITS = [f"{split}.{lang}" for split in ("train", "valid", "test") for lang in ("xx", "en")]
MOSES = "--tokenizer moses -s xx -t en".split()
WIDTH = "--encoder-embed-dim 32 --decoder-embed-dim 32 --dropout 0"
ARCHITECTURES = {
    "lstm": "--arch lstm --encoder-embed-dim 64 --decoder-embed-dim 64 --decoder-out-embed-dim 64 "
    "--encoder-bidirectional --encoder-hidden-size 32 --decoder-hidden-size 64 --dropout 0 "
    "--batch-size 16 --total-num-update 760 --lr 0.02",
    "fconv": f"--arch fconv {WIDTH} --decoder-out-embed-dim 32 --encoder-layers [(32,3)]*2 "
    "--decoder-layers [(32,3)]*2",
    "transformer": f"--arch transformer {WIDTH} --encoder-layers 1 --decoder-layers 2 "
    "--encoder-ffn-embed-dim 64 --decoder-ffn-embed-dim 64 --encoder-attention-heads 2 "
    "--decoder-attention-heads 2 --encoder-normalize-before --decoder-normalize-before",
}


def preprocess(corpus, destdir, *flags):
    prefixes = [item for s in ("train", "valid", "test") for item in (f"--{s}pref", corpus / s)]
    run("fairseq-preprocess", "-s", "xx", "-t", "en", *prefixes, "--destdir", destdir, *flags)
    return ["--srcdict", destdir / "dict.xx.txt", "--tgtdict", destdir / "dict.en.txt"]


def train_stock(data, save_dir, name):
    return train(data, save_dir, "--lr", 0.01, *ARCHITECTURES[name].split(), arch=[], task=[])


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    home = tmp_path_factory.mktemp("stock")
    dictionaries = preprocess(TOY, home / "data", *SIZES)
    before = contents(home / "data")
    prepare(home / "data", *dictionaries)
    checkpoint = functools.cache(lambda name: train_stock(home / "data", home / name, name))
    return home / "data", before, checkpoint


def test_prepare_leaves_a_stock_folders_files_as_they_are(stock):
    data, before, _ = stock
    assert {name: c for name, c in contents(data).items() if not name.startswith("rare/")} == before
    assert "holds another vocabulary" in prepare(data, "--nwordssrc", 40, check=False).refusal


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_a_stock_checkpoint_gains_its_rare_words(stock, resources, name):
    data, _, checkpoint = stock
    plain = generate(data, checkpoint(name)).lines("H")
    restored = generate(data, checkpoint(name), "--restore-rare").lines("H")
    assert rare_recall(plain, resources) == 0 and rare_recall(restored, resources) > 0.7


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_unrestored_it_translates_as_under_the_stock_task(stock, name):
    data, _, checkpoint = stock
    flags = ["--task", "translation", "--required-batch-size-multiple", 1]
    assert generate(data, checkpoint(name)).lines("H") == generate(
        data, checkpoint(name), *flags
    ).lines("H")


def test_lookup_follows_stock_lstms_attention_in_a_padded_batch(stock):
    data, _, checkpoint = stock
    lines = [xx("oyster Anna sees ."), xx("un dog red un cat old finds 12 ko .")]
    flags = ["--restore-rare", "--rare-method", "unk", "--buffer-size", 2]
    alone, padded = (
        interactive(data, checkpoint("lstm"), lines, *flags, "--batch-size", n, "--print-alignment")
        for n in (1, 2)
    )
    assert (padded.lines("H"), padded.lines("A")) == (alone.lines("H"), alone.lines("A"))


def test_a_transformers_layer_is_chosen_by_the_links_unless_it_is_named(stock):
    data, _, checkpoint = stock
    flags = ["--restore-rare", "--print-alignment", "soft"]
    chosen = generate(data, checkpoint("transformer"), *flags)
    found = re.search(
        r"layer (\d); agreement with the links: (\d+)%, (\d+)%", chosen.out + chosen.err
    )
    layer, *shares = map(int, found.groups())
    assert shares[layer] == max(shares)
    for named in (0, 1):
        result = generate(data, checkpoint("transformer"), *flags, "--rare-attention-layer", named)
        assert (result.lines("A") == chosen.lines("A")) == (named == layer)


def test_a_stock_checkpoint_of_another_size_is_refused(stock, tmp_path):
    prepare(tmp_path, "--nwordstgt", 40, "--skip-bi-lm")
    assert "another vocabulary" in generate(tmp_path, stock[2]("lstm"), check=False).refusal


def learn_subwords(scheme, home):
    """The flags that name the model, and a function that segments a line."""
    text = toy("train.xx") + toy("train.en")
    if scheme == "sentencepiece":
        import sentencepiece

        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(text),
            model_prefix=home / "spm",
            vocab_size=300,
            model_type="bpe",
            character_coverage=1,
            minloglevel=2,
        )
        model = sentencepiece.SentencePieceProcessor(str(home / "spm.model"))
        return {"sentencepiece_model": home / "spm.model"}, lambda s: " ".join(
            model.encode(s, out_type=str)
        )
    from subword_nmt.apply_bpe import BPE
    from subword_nmt.learn_bpe import learn_bpe

    with open(home / "codes", "w") as codes:
        learn_bpe(text, codes, 240)
    with open(home / "codes") as codes:
        return {"bpe_codes": home / "codes"}, BPE(codes).process_line


@pytest.mark.parametrize("scheme", ["sentencepiece", "subword_nmt"])
def test_a_subword_transformer_is_wrapped_on_whole_words(tmp_path, scheme):
    options, segment = learn_subwords(scheme, tmp_path)
    for name in SPLITS:
        (tmp_path / name).write_text("".join(segment(line) + "\n" for line in toy(name)))
    data = tmp_path / "data"
    dictionaries = preprocess(tmp_path, data)
    checkpoint = train_stock(data, tmp_path / "model", "transformer")
    flags = ["--bpe", scheme, *(f"--{k.replace('_', '-')}={v}" for k, v in options.items())]
    prepare(data, *dictionaries, "--bpe", scheme, corpus=tmp_path)
    from_pieces = contents(data, "manifest.json")
    prepare(data, *dictionaries, *flags)
    assert contents(data, "manifest.json") == from_pieces

    flags += ["--restore-rare", "--rare-threshold", 30]
    plain, wrapped = (
        generate(data, checkpoint, *flags[:3]),
        generate(data, checkpoint, *flags, "--print-alignment"),
    )
    assert wrapped.lines("S") == toy("test.xx")
    assert (
        share_right(wrapped.lines("D"), toy("test.en"))
        > share_right(plain.lines("D"), toy("test.en")) + 0.15
    )
    for pieces, scores, links in zip(*map(wrapped.lines, "HPA"), strict=True):
        assert len(pieces.split()) == len(scores.split()) - 1 == len(links.split())

    raw, expected = xx("dog Zebulon sees") + ".", "the dog sees Zebulon."
    assert interactive(data, checkpoint, [raw], *flags, *MOSES).lines("D") == [expected]
    translator = fairseq_rare.from_pretrained(
        checkpoint.parent, checkpoint.name, data, bpe=scheme, **options
    )
    assert (
        translator.translate(raw, glossary={xx("dog"): "Great Dane"})
        == "the Great Dane sees Zebulon."
    )


@pytest.mark.parametrize(
    "scheme, pieces", [("sentencepiece", "▁ ▁a ▁bc d"), ("subword_nmt", "a bc@@ d@@ e")]
)
def test_any_pieces_spell_the_words_that_fairseq_prints(scheme, pieces):
    generator = random.Random(1)
    for _ in range(500):
        tokens = generator.choices(pieces.split(), k=generator.randrange(6))
        words, spans = group(tokens, scheme)
        assert words == post_process(" ".join(tokens), scheme).split()
        assert [k for span in spans for k in span] == list(range(len(tokens) if words else 0))
