"""Which words `prepare` takes into the vocabularies."""

import pytest
from commands import TOY, contents, rare, run, toy

from fairseq_rare._rare.folder.folder import Folder
from fairseq_rare._rare.preparation.vocabulary import choose_known_words

LANGUAGES = ["-s", "xx", "-t", "en"]


def prepare_without_sizes(destdir, *flags, prefix=TOY / "train", **options):
    paths = ["--trainpref", prefix, "--destdir", destdir]
    return rare("prepare", *LANGUAGES, *paths, "--skip-bi-lm", *flags, **options)


@pytest.fixture
def small(tmp_path):
    """The prefix of the first 100 training pairs."""
    for lang in ("xx", "en"):
        (tmp_path / f"small.{lang}").write_text("\n".join(toy(f"train.{lang}")[:100]) + "\n")
    return tmp_path / "small"


@pytest.mark.parametrize(
    ("counts", "pairs", "known"),
    [
        ([100] * 20_000 + [2] * 20_000, 600_000, 29_996),
        ([100] * 20_000 + [2] * 20_000, 100_000, 20_000),
        ([100] * 50_000 + [1] * 50_000, 100_000, 29_996),
        ([100] * 50 + [25] * 10 + [24] * 10 + [1] * 100, 500, 60),
        ([1000] * 1000, 600_000, 995),
        ([5] * 2 + [2] * 20 + [1] * 50, 10, 22),
        ([1, 1, 1], 1, 1),
    ],
    ids=["large", "middling", "capped", "small", "all frequent", "tiny", "one line"],
)
def test_the_chosen_vocabulary_leaves_rare_words(counts, pairs, known):
    assert choose_known_words(counts, pairs) == known


def test_with_no_sizes_a_small_corpus_has_rare_words_to_replace(small, tmp_path):
    result = prepare_without_sizes(tmp_path / "data", prefix=small)
    folder = Folder.open(tmp_path / "data")
    known = folder.known("source")
    assert known < set(" ".join(toy("train.xx")[:100]).split())
    assert f"xx vocabulary: {len(known) + 4} symbols" in result.err
    assert len(folder.changes("zero").rows) > 20


def test_a_vocabulary_that_holds_every_word_is_not_called_a_success(small, tmp_path):
    sizes = ["--nwordssrc", 30_000, "--nwordstgt", 30_000]
    result = prepare_without_sizes(tmp_path / "data", *sizes, prefix=small)
    assert "No training word is rare" in result.out and "%" not in result.out
    # That was once the default, so the same text without the flags must not lose its vocabulary.
    before = contents(tmp_path / "data")
    assert "keeping --nwordssrc 30000" in prepare_without_sizes(tmp_path / "data", prefix=small).err
    assert contents(tmp_path / "data") == before


@pytest.mark.parametrize(
    "flags",
    [
        "--joined-dictionary --nwordssrc 90 --thresholdsrc 3",
        "--joined-dictionary --thresholdsrc 4 --thresholdtgt 4",
        "--thresholdsrc 3 --thresholdtgt 0",
        "--thresholdsrc 2 --nwordssrc 20 --thresholdtgt 9 --nwordstgt 500",
    ],
)
def test_limits_and_joined_dictionaries_are_those_of_fairseq_preprocess(small, tmp_path, flags):
    prepare_without_sizes(tmp_path / "ours", *flags.split(), prefix=small)
    paths = ["--trainpref", small, "--destdir", tmp_path / "stock"]
    run("fairseq-preprocess", *LANGUAGES, *paths, *flags.split())
    stock = contents(tmp_path / "stock", "preprocess.log")
    assert len(stock) == 6 and stock.items() <= contents(tmp_path / "ours").items()


def test_a_given_dictionary_serves_both_sides_when_they_are_joined(data, small, tmp_path):
    flags = ["--joined-dictionary", "--tgtdict", data / "dict.en.txt"]
    prepare_without_sizes(tmp_path / "data", *flags, prefix=small)
    assert (tmp_path / "data/dict.xx.txt").read_bytes() == (data / "dict.en.txt").read_bytes()


def test_a_threshold_that_leaves_no_word_is_refused(small, tmp_path):
    result = prepare_without_sizes(
        tmp_path / "data", "--thresholdsrc", 9999, prefix=small, check=False
    )
    assert "lower the threshold" in result.refusal


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        ("--joined-dictionary --srcdict a --tgtdict b", "but not both"),
        ("--joined-dictionary --nwordstgt 50", "goes by --nwordssrc"),
        ("--srcdict a --thresholdsrc 3", "--thresholdsrc cannot change --srcdict"),
    ],
)
def test_a_limit_that_would_be_ignored_is_refused(tmp_path, flags, remedy):
    result = prepare_without_sizes(tmp_path, *flags.split(), check=False)
    assert result.status == 2 and remedy in result.refusal
