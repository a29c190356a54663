"""`fairseq-rare prepare`, `replace` and the preprocessing script."""

import gzip
import json
import os
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from commands import ROOT, SIZES, TOY, contents, prepare, prepare_arguments, rare, run, toy, xx

from fairseq_rare._rare.folder.folder import Folder
from fairseq_rare._rare.preparation.settings import VectorSettings
from fairseq_rare._rare.preparation.vectors import train_vectors
from fairseq_rare._rare.resources.corpus import text_of


@pytest.fixture
def corpus(tmp_path):
    """The first 40 training pairs, as a corpus of their own."""
    (tmp_path / "corpus").mkdir()
    for lang in ("xx", "en"):
        (tmp_path / f"corpus/train.{lang}").write_text("\n".join(toy(f"train.{lang}")[:40]) + "\n")
    return tmp_path / "corpus"


def test_the_stock_files_are_those_of_fairseq_preprocess(data, tmp_path):
    prefixes = [item for s in ("train", "valid", "test") for item in (f"--{s}pref", TOY / s)]
    run("fairseq-preprocess", "-s", "xx", "-t", "en", *prefixes, *SIZES, "--destdir", tmp_path)
    stock = contents(tmp_path, "preprocess.log")
    assert len(stock) == 14
    assert stock == {name: content for name, content in contents(data).items() if "/" not in name}


def test_the_aligner_finds_the_toy_languages_words(resources):
    words = dict(line.split("\t") for line in toy("words.tsv"))
    found = [
        next(
            iter(
                resources.lexicon.phrases.translations(word)
                or [resources.lexicon.forward.best(word)]
            )
        )
        == english
        for word, english in words.items()
    ]
    assert sum(found) >= 0.95 * len(words)


def test_the_alignment_benchmark_runs_as_the_docs_give_it(tmp_path):
    """The gold links leave out one word in four, so the error rate is 1 - 2 * 3 / (4 + 3)."""
    numbers = [range(start, start + 4) for start in range(20)]
    for name, letter in (("source", "s"), ("target", "t")):
        lines = [" ".join(f"{letter}{number}" for number in row) for row in numbers]
        (tmp_path / name).write_text("\n".join(lines * 5))
    (tmp_path / "gold").write_text("1-1 2-2 3-3\n" * 100)
    command = [sys.executable, ROOT / "benchmarks/alignment.py", "source", "target", "gold"]
    shown = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    _, rate, *rest = shown.stdout.split()
    assert float(rate) == pytest.approx(1 / 7, abs=0.03) and rest == "on 100 of 100 pairs".split()


def test_the_papers_settings_are_flags(corpus, tmp_path):
    (tmp_path / "mono").write_text("the zebra sees .\n" * 2)
    flags = ["--nwordssrc", 24, "--skip-bi-lm", "--tgt-mono", tmp_path / "mono"]
    flags += ["--neighbours", 3, "--vector-size", 7, "--vector-min-count", 2]
    prepare(tmp_path / "data", *flags, corpus=corpus)
    resources = Folder.open(tmp_path / "data").resources()
    assert resources.neighbours.rows.lengths.max() == 3
    assert resources.target.vectors.get("zebra").shape == (7,)
    again = prepare(tmp_path / "data", *flags, "--vector-window", 1, corpus=corpus)
    assert "train.links: unchanged" in again.err
    narrow = Folder.open(tmp_path / "data").resources().source.vectors
    assert (narrow.matrix != resources.source.vectors.matrix).any()


def test_a_new_segmentation_keeps_the_links_and_reads_mono_text_in_whole_words(corpus, tmp_path):
    (tmp_path / "mono").write_text("the zebra sees .\n" * 5)
    prepare(tmp_path / "data", corpus=corpus)
    for path in corpus.iterdir():
        lines = (line.split() for line in path.read_text().splitlines())
        path.write_text("\n".join(" ".join(f"▁{w[0]} {w[1:]}" for w in words) for words in lines))
    flags = ["--bpe", "sentencepiece", "--tgt-mono", tmp_path / "mono"]
    assert "train.links: unchanged" in prepare(tmp_path / "data", *flags, corpus=corpus).err
    assert "zebra" in Folder.open(tmp_path / "data").resources().target.vectors.words


def test_files_saved_untidily_and_more_workers_give_the_same_folder(data, tmp_path):
    for path in [*TOY.glob("*.xx"), *TOY.glob("*.en")]:
        untidy = b"\xef\xbb\xbf" + path.read_bytes().rstrip().replace(b"\n", b"\r\n")
        (tmp_path / f"{path.name}.gz").write_bytes(gzip.compress(untidy))
    # A plain process, since a forked one would wait minutes for its idle workers.
    arguments = prepare_arguments(tmp_path / "data", "--workers", 2, corpus=tmp_path)
    subprocess.run(["fairseq-rare", *map(str, arguments)], check=True, capture_output=True)
    assert contents(tmp_path / "data", "manifest.json") == contents(data, "manifest.json")


def test_forty_lines_are_enough_and_dropped_pairs_are_counted(corpus, tmp_path):
    for lang, extra in (("xx", "a " * 51 + "\n\n"), ("en", "b\nb\n")):
        (corpus / f"train.{lang}").write_text(extra + (corpus / f"train.{lang}").read_text())
    result = prepare(tmp_path / "data", "--nwordssrc", 24, corpus=corpus)
    assert "40 kept, 1 dropped for having over 50 words, 1 for an empty side" in result.err
    assert "zero handles 100.0%" in result.out and "left: no vector" not in result.out
    assert (
        list(Folder.open(tmp_path / "data").text("train", "target"))[0]
        == toy("train.en")[0].split()
    )


def test_every_word_of_the_bitext_has_a_vector_and_zero_does_not_trust_a_seldom_one():
    bitext = [["the", "dog", "sleeps"]] * 5 + [["the", "dogs", "sleeps"]]
    mono = [["the", "zebra", "sleeps"]] * 5 + [["the", "okapi", "sleeps"]] * 4
    vectors = train_vectors(text_of(bitext + mono), text_of(bitext).words, VectorSettings(), seed=1)
    assert set(vectors.words) == {"the", "dog", "dogs", "sleeps", "zebra"}
    assert list(vectors.seldom) == ["dogs"]
    assert vectors.infer("dogs") @ vectors.get("dog") == pytest.approx(1, abs=1e-3)


def test_the_summary_counts_every_rare_token_once(data, resources, tmp_path):
    shutil.copytree(data, tmp_path / "data")
    result = prepare(tmp_path / "data")
    assert "…" not in result.err  # no step had to run again
    rare_tokens = sum(w not in resources.source.known for w in " ".join(toy("train.xx")).split())
    for table in result.out.split("handles")[1:]:
        rows = [line.split("|") for line in table.splitlines() if line.startswith("|")][2:]
        assert sum(int(row[2]) for row in rows) == rare_tokens


def test_a_users_own_resources_are_used(corpus, tmp_path):
    for lang, line in (("xx", "w " * 60), ("en", "w")):  # a dropped pair must not shift the links
        (corpus / f"train.{lang}").write_text(f"{line}\n" + (corpus / f"train.{lang}").read_text())
    (tmp_path / "links").write_text("59-0\n" + "0-1\n" * 40)
    (tmp_path / "lexicon").write_text("neu novel\n")
    (tmp_path / "mono").write_text("the zebra sees .\n" * 5)
    (tmp_path / "vectors").write_text("2 2\n. 0 2\nun 3 0\n")
    arpa = (
        "\\data\\\nngram 1=3\nngram 2=1\n\n\\1-grams:\n-7\t<unk>\n-99\t<s>\t0\n-1\t</s>\n\n"
        "\\2-grams:\n-1\t<s> </s>\n\n\\end\\\n"
    )
    (tmp_path / "lm.gz").write_bytes(gzip.compress(arpa.encode()))
    files = {
        "alignments": "links",
        "lexicon": "lexicon",
        "tgt-mono": "mono",
        "src-vectors": "vectors",
        "src-lm": "lm.gz",
    }
    prepare(
        tmp_path / "data",
        *(f"--{flag}={tmp_path / name}" for flag, name in files.items()),
        corpus=corpus,
    )
    found = Folder.open(tmp_path / "data").resources()
    pairs = zip(toy("train.xx")[:40], toy("train.en"), strict=False)
    linked = Counter(target.split()[1] for source, target in pairs if source.startswith("un "))
    assert found.lexicon.forward.translations("un").keys() == linked.keys()
    assert found.lexicon.forward.best("neu") == "novel"
    assert "zebra" in found.target.vectors.words
    assert found.source.vectors.get("un").tolist() == [1, 0]
    assert found.source.lm.score([], ["un"]) == -7


@pytest.mark.parametrize(
    ("name", "content", "flag", "message"),
    [
        ("train.en", b"one line\n", None, "train.xx has 40 lines but"),
        ("train.en", b"ok\n\xff\n", None, "train.en, line 2: byte 1 is not UTF-8"),
        (
            "links",
            b"0-0\n" * 39 + b"0-99\n",
            "--alignments",
            "links, line 40: link 0-99 is past the end",
        ),
        ("lm", b"not a model\n", "--tgt-lm", "lm: kenlm cannot load it"),
        ("dict", b"ab@@ 1\ncd@@ 1\nef@@ 1\n", "--srcdict", "add --bpe subword_nmt"),
    ],
    ids=range(5),
)
def test_bad_input_gets_one_line_and_leaves_the_folder_whole(
    data, corpus, tmp_path, name, content, flag, message
):
    shutil.copytree(data, tmp_path / "data")
    (corpus / name).write_bytes(content)
    result = prepare(
        tmp_path / "data", *([flag, corpus / name] if flag else []), corpus=corpus, check=False
    )
    assert result.status == 1 and message in result.refusal
    assert contents(tmp_path / "data") == contents(data)


def test_replace_shows_the_training_text_as_the_model_sees_it(data, resources, tmp_path):
    rare("replace", data, "--rare-method", "bi-sim", "--split", "train", "--output", tmp_path / "p")
    for lang, side in (("xx", resources.source), ("en", resources.target)):
        lines = (tmp_path / f"p.{lang}").read_text().splitlines()
        assert set(" ".join(lines).split()) <= side.known | {"<unk>"}
        assert len(lines) == 1500 and 500 < len(set(lines) - set(toy(f"train.{lang}"))) < 1000


def test_replace_warns_of_input_that_is_not_tokenised(data):
    result = rare("replace", data, "--rare-method", "unk", stdin=xx("dog cat sees") + ".\n")
    assert result.out == xx("dog cat <unk>") + "\n" and "looks untokenised" in result.err


def test_replace_warns_of_input_in_another_case(data):
    assert "has no capitals" in rare("replace", data, stdin="\n".join(toy("test.xx")).lower()).err


def test_the_script_goes_from_raw_text_to_a_folder(tmp_path):
    (tmp_path / "a").write_text("插入表格。\n删除Calc文档。\n" * 20)
    (tmp_path / "b").write_text("Insert a table.\nDelete the Calc document.\n" * 20)
    rare(
        "split",
        tmp_path / "a",
        tmp_path / "b",
        "-s",
        "zh",
        "-t",
        "en",
        "--destdir",
        tmp_path / "raw text",
    )
    script = [
        ROOT / "scripts/preprocess.sh",
        "--lowercase",
        "zh",
        "en",
        tmp_path / "raw text",
        tmp_path / "data",
    ]
    subprocess.run([*script, "--seed", "3"], check=True, capture_output=True)
    folder = Folder.open(tmp_path / "data")
    assert folder.bitext("train")[1].source == ["删除", "calc", "文档", "。"]
    assert [len(folder.bitext(split)) for split in ("train", "valid", "test")] == [36, 2, 2]
    manifest = json.loads((tmp_path / "data/rare/manifest.json").read_text())
    assert (manifest["format_version"], manifest["settings"]["seed"]) == (2, 3)


def test_help_needs_no_torch_and_bad_usage_exits_with_2():
    environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    shown = subprocess.run(
        ["fairseq-rare", "--help"], capture_output=True, text=True, env=environment
    )
    assert "prepare" in shown.stdout and "numpy" in shown.stderr and "torch" not in shown.stderr
    assert rare("replace", "x", "--split", "train", check=False).status == 2
