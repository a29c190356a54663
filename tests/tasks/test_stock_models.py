"""Models that stock fairseq trained, on folders that `fairseq-preprocess` wrote."""

import json
import random
import re
import shutil
from argparse import Namespace

import pytest
from commands import (
    SIZES,
    TOY,
    contents,
    generate,
    interactive,
    prepare,
    rare,
    rare_recall,
    run,
    run_training,
    share_right,
    toy,
    train,
    xx,
)
from fairseq.data.data_utils import post_process

import fairseq_rare
from fairseq_rare._rare.subwords import group
from fairseq_rare.tasks._loading import load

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
def stock(once):
    def make(home):
        dictionaries = preprocess(TOY, home / "bare", *SIZES)
        prepare(shutil.copytree(home / "bare", home / "data"), *dictionaries)

    def checkpoint(name):
        folder = once(f"stock-{name}", lambda path: train_stock(home / "data", path, name))
        return folder / "checkpoint_last.pt"

    home = once("stock", make)
    return home / "data", contents(home / "bare"), checkpoint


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


def test_lightconv_shows_its_attention_unasked(stock, tmp_path):
    flags = ARCHITECTURES["transformer"].replace("transformer", "lightconv").split()
    flags += "--encoder-kernel-size-list [3] --decoder-kernel-size-list [3,3]".split()
    flags += "--encoder-conv-dim 32 --decoder-conv-dim 32 --max-update 1".split()
    checkpoint = train(stock[0], tmp_path, *flags, arch=[], task=[])
    cfg, task, models = load(str(stock[0]), str(checkpoint), ["--restore-rare", "--max-len-b=3"])
    search = task.search(task.build_generator(models, cfg.generation), models)
    ((result,),) = task.translating.translate(search, [xx("dog oyster sees .").split()])
    assert all(piece.candidate.output.attention is not None for piece in result.pieces)


def test_without_a_prepared_folder_interactive_checks_terms_and_numbers(stock, tmp_path):
    bare, checkpoint = stock[0].with_name("bare"), stock[2]("transformer")
    (tmp_path / "terms.csv").write_text(f"{xx('oyster')},pearl oyster\n")
    lines = [xx(line) + "." for line in ("dog cat sees", "dog oyster sees", "dog cat sees 8128 ko")]
    flags = ["--rare-glossary", tmp_path / "terms.csv", "--rare-records", tmp_path / "records"]
    result = interactive(bare, checkpoint, [*lines, ""], "--restore-rare", *MOSES, *flags)
    records = list(map(json.loads, (tmp_path / "records").read_text().splitlines()))
    assert [record["translation"] for record in records] == result.lines("D")
    plain, term, number, empty = records
    assert empty["translation"] == "" and plain["translation"].startswith("the dog sees")
    # The model knows neither, and whether it carries a substitute is luck. It must not lose them
    # in silence.
    for record, wanted in ((term, "pearl oyster"), (number, "8128")):
        assert len(record["tries"]) > 1
        assert wanted in record["translation"].replace(",", "") + " ".join(record["review"])

    own = interactive(bare, checkpoint, lines[:1], *MOSES, "--task", "translation")
    assert [plain["translation"], result.lines("H")[0]] == own.lines("D") + own.lines("H")
    ours, theirs = (list(map(float, r.lines("P")[0].split())) for r in (result, own))
    assert ours == pytest.approx(theirs, abs=1e-3)


def test_without_a_prepared_folder_all_else_is_refused(stock, tmp_path):
    bare, checkpoint = stock[0].with_name("bare"), stock[2]("transformer")
    for result in (
        generate(bare, checkpoint, "--restore-rare", check=False),
        run_training(bare, tmp_path, "--restore-rare", check=False),
        interactive(bare, checkpoint, ["a"], "--restore-rare", "--constraints", check=False),
    ):
        assert "run `fairseq-rare prepare" in result.refusal
    assert "add --restore-rare" in interactive(bare, checkpoint, ["a"], check=False).refusal


def learn_subwords(scheme, home):
    """A function that segments a line."""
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
        return lambda line: " ".join(model.encode(line, out_type=str))
    from subword_nmt.apply_bpe import BPE
    from subword_nmt.learn_bpe import learn_bpe

    with open(home / "codes", "w") as codes:
        learn_bpe(text, codes, 240)
    with open(home / "codes") as codes:
        return BPE(codes).process_line


@pytest.fixture(scope="module", params=["sentencepiece", "subword_nmt"])
def subwords(request, once):
    """A stock Transformer on pieces. `bare` is its folder before `prepare`, and `data` after."""
    scheme = request.param

    def make(home):
        home.mkdir(exist_ok=True)
        segment = learn_subwords(scheme, home)
        for name in SPLITS:
            (home / name).write_text("".join(segment(line) + "\n" for line in toy(name)))
        dictionaries = preprocess(home, home / "bare")
        train_stock(home / "bare", home, "transformer")
        data = shutil.copytree(home / "bare", home / "data")
        prepare(data, *dictionaries, "--bpe", scheme, "--skip-bi-lm", corpus=home)

    home = once(scheme, make)
    key, name = (
        ("bpe_codes", "codes") if scheme == "subword_nmt" else ("sentencepiece_model", "spm.model")
    )
    return Namespace(
        scheme=scheme,
        home=home,
        data=home / "data",
        checkpoint=home / "checkpoint_last.pt",
        options={"bpe": scheme, key: home / name},
        flags=["--bpe", scheme, f"--{key.replace('_', '-')}={home / name}"],
    )


def test_a_folder_is_the_same_from_pieces_as_from_words_and_the_segmenter(subwords, tmp_path):
    data = shutil.copytree(subwords.data, tmp_path / "data")
    dictionaries = ["--srcdict", data / "dict.xx.txt", "--tgtdict", data / "dict.en.txt"]
    prepare(data, *dictionaries, *subwords.flags, "--skip-bi-lm")
    assert contents(data, "manifest.json") == contents(subwords.data, "manifest.json")


def test_a_subword_transformer_is_wrapped_on_whole_words(subwords):
    data, checkpoint = subwords.data, subwords.checkpoint
    flags = [*subwords.flags, "--restore-rare", "--rare-threshold", 30]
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
        checkpoint.parent, checkpoint.name, data, **subwords.options
    )
    assert (
        translator.translate(raw, glossary={xx("dog"): "Great Dane"})
        == "the Great Dane sees Zebulon."
    )


def test_guides_and_references_hold_piece_by_piece(subwords):
    model = (subwords.data, subwords.checkpoint)
    references = (subwords.home / "test.en").read_text().splitlines()
    scored = generate(*model, "--restore-rare", "--score-reference")
    assert scored.lines("H") == references
    assert [len(p.split()) - 1 for p in scored.lines("P")] == [len(r.split()) for r in references]

    outputs = generate(*model, "--restore-rare", "--prefix-size", 3).lines("H")
    assert [o.split()[:3] for o in outputs] == [r.split()[:3] for r in references]
    assert share_right(outputs, references) > 0.5

    phrases = ["oyster", "mollusc", "Жук"]
    lines = [f"{xx('dog oyster sees .')}\t{phrase}" for phrase in phrases]
    found = interactive(*model, lines, "--restore-rare", "--constraints", *subwords.flags)
    assert all(phrase in text for phrase, text in zip(phrases, found.lines("D"), strict=True))


def test_a_translator_of_pieces_can_join_them(subwords):
    options = {"tokenizer": None, "remove_bpe": subwords.scheme}
    translator = fairseq_rare.from_pretrained(subwords.checkpoint, None, subwords.data, **options)
    lines = (subwords.home / "test.xx").read_text().splitlines()
    assert share_right(translator.translate(lines), toy("test.en")) > 0.5


def test_a_subword_model_needs_only_its_segmenter_under_interactive(subwords, tmp_path):
    model = (subwords.home / "bare", subwords.checkpoint)
    (tmp_path / "terms.csv").write_text(f"{xx('cat')},Maine Coon\n")
    flags = ["--restore-rare", "--rare-glossary", tmp_path / "terms.csv"]
    lines = [xx("dog cat sees ."), xx("dog %s sees .")]
    records = tmp_path / "records"
    result = interactive(*model, lines, *flags, *subwords.flags, "--rare-records", records)
    assert "%s" in result.lines("D")[1]
    # Whether so small a model carries a substitute is luck, but the term must have been tried.
    record = json.loads(records.read_text().splitlines()[0])
    assert [entry["required"] for entry in record["rare"]] == [["Maine", "Coon"]]
    assert len(record["tries"]) > 1
    assert [post_process(h, subwords.scheme) for h in result.lines("H")] == result.lines("D")
    assert "--bpe" in interactive(*model, lines, *flags, check=False).refusal


@pytest.mark.parametrize("subwords", ["sentencepiece"], indirect=True)
def test_restored_words_are_pieces_that_sentencepiece_decodes(subwords):
    import sentencepiece

    processor = sentencepiece.SentencePieceProcessor(str(subwords.home / "spm.model"))
    outputs = generate(subwords.data, subwords.checkpoint, "--restore-rare").lines("H")
    decoded = [processor.decode_pieces(output.split()) for output in outputs]
    assert decoded == [post_process(output, "sentencepiece") for output in outputs]
    assert share_right(decoded, toy("test.en")) > 0.5


def test_pipes_leave_the_mark_that_sentencepiece_normalised(tmp_path):
    for name in SPLITS:
        lines = toy(name)
        lines[::2] = [line.removesuffix(".") + "!" for line in lines[::2]]
        (tmp_path / name).write_text("\n".join(lines) + "\n")
    learn_subwords("sentencepiece", tmp_path)
    flags = ["--bpe", "sentencepiece", "--sentencepiece-model", tmp_path / "spm.model"]
    prepare(
        tmp_path / "data",
        *flags,
        "--nwordssrc",
        400,
        "--nwordstgt",
        400,
        "--skip-bi-lm",
        corpus=tmp_path,
    )
    common = [tmp_path / "data", "--rare-records", tmp_path / "records"]
    assert rare("replace", *common, stdin=xx("dog cat sees ！")).out == xx("dog cat sees !") + "\n"
    assert (
        rare("restore", *common, stdin="the dog sees the cat !").out == "the dog sees the cat !\n"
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
