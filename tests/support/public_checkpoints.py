"""Toy checkpoints under fairseq's own tasks, laid out as the published ones are."""

import shutil

import commands
import sentencepiece
from subword_nmt import apply_bpe, learn_bpe
from toy_models import toy_lines, train_sentencepiece

# Eleven, since some builds drop what is past a multiple of eight.
SOURCES = [line.replace(" .", ".") for line in toy_lines("valid.xx")[:11]]
NETWORK = ["--arch", "transformer", "--dropout", 0] + [
    f"--{side}-{size}"
    for side in ("encoder", "decoder")
    for size in ("layers=1", "embed-dim=32", "ffn-embed-dim=32", "attention-heads=2")
]
TRAINING = "--optimizer adam --lr 0.01 --batch-size 16 --num-workers 0 --disable-validation".split()
MENDED = ["--user-dir", commands.ROOT / "tests/mended_fairseq"]
MULTILINGUAL = (
    "--task translation_multi_simple_epoch --lang-pairs de-en --langs de,en,fr "
    "--encoder-langtok src --decoder-langtok"
).split()


def train(folder, encode, *flags):
    """The toy language, called German, into English."""
    work = folder / "work"
    work.mkdir()
    for language, name in (("de", "train.xx"), ("en", "train.en")):
        lines = map(encode, toy_lines(name)[:480])
        (work / f"train.{language}").write_text("\n".join(lines) + "\n")
    corpus = ["--trainpref", work / "train", "--validpref", work / "train", "--joined-dictionary"]
    commands.run("fairseq-preprocess", "-s", "de", "-t", "en", *corpus, "--destdir", work)
    save = ["--max-epoch", 3, "--save-dir", work]
    commands.run("fairseq-train", work, *NETWORK, *TRAINING, *MENDED, *save, *flags)
    shutil.move(work / "checkpoint3.pt", folder / "model1.pt")
    shutil.move(work / "checkpoint2.pt", folder / "model2.pt")
    for language in ("de", "en"):
        shutil.move(work / f"dict.{language}.txt", folder)
    shutil.rmtree(work)


def with_sentencepiece(folder, *flags):
    folder.mkdir()
    train_sentencepiece(folder / "sentencepiece.bpe.model")
    model = sentencepiece.SentencePieceProcessor(str(folder / "sentencepiece.bpe.model"))
    train(folder, lambda line: " ".join(model.encode(line, out_type=str)), *flags)


def with_bpe(folder):
    folder.mkdir()
    with (folder / "bpecodes").open("w") as codes:
        learn_bpe.learn_bpe(toy_lines("train.xx") + toy_lines("train.en"), codes, 150)
    with (folder / "bpecodes").open() as codes:
        train(folder, apply_bpe.BPE(codes).segment, "-s", "de", "-t", "en")


def plain_checkpoints(once):
    return once("public-bpe", with_bpe)


def pieces_checkpoints(once):
    return once("public-pieces", lambda path: with_sentencepiece(path, "-s", "de", "-t", "en"))


def multilingual_checkpoints(once):
    return once("public-multilingual", lambda path: with_sentencepiece(path, *MULTILINGUAL))
