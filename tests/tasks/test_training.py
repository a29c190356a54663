"""The task under `fairseq-train`."""

import re
import shutil
import socket
import subprocess
import sys

import pytest
import sacrebleu
import torch
from commands import (
    LSTM,
    PLUGIN,
    TRAINING,
    generate,
    prepare,
    rare,
    rare_recall,
    run_training,
    toy,
    train,
)
from gpu import on_gpu

from fairseq_rare._rare.folder.folder import Folder
from fairseq_rare.tasks._loading import load

ONE_EPOCH = ["--max-epoch", 1]


def weights(checkpoint):
    return torch.load(checkpoint)["model"]


def logged(result, name):
    return re.findall(rf"valid on 'valid' subset.*?\| {name} ([\d.]+)", result.out + result.err)


@pytest.mark.parametrize("method", ["bi-lm", "zero"])
def test_batches_hold_the_text_that_replace_shows(data, model, tmp_path, method):
    rare("replace", data, "--rare-method", method, "--split", "train", "--output", tmp_path / "p")
    _, task, _ = load(str(data), str(model(method)), [])
    dataset = task.setup.replaced(Folder.open(data), "train", task.layout, True, True)
    batch = dataset.collater(list(range(len(dataset))))
    order = batch["id"].argsort()
    sides = (
        ("xx", task.src_dict, batch["net_input"]["src_tokens"]),
        ("en", task.tgt_dict, batch["target"]),
    )
    for lang, dictionary, ids in sides:
        shown = (tmp_path / f"p.{lang}").read_text().splitlines()
        assert [" ".join(dictionary.tokens(row)) for row in ids[order]] == shown
    sources, targets = batch["alignments"].unbind(dim=1)
    linked = batch["net_input"]["src_tokens"][targets // batch["target"].size(1), sources]
    stops = linked == task.src_dict.index(".")
    assert (
        batch["target"].flatten()[targets][stops] == task.tgt_dict.index(".")
    ).float().mean() > 0.95


def test_resuming_and_loader_workers_change_nothing(data, tmp_path):
    whole = train(data, tmp_path / "whole", "--max-update", 70, "--eval-bleu")
    train(data, tmp_path / "parts", "--max-update", 30, "--eval-bleu")
    parts = train(data, tmp_path / "parts", "--max-update", 70, "--eval-bleu", "--num-workers", 2)
    torch.testing.assert_close(weights(parts), weights(whole), rtol=0, atol=0)
    result = run_training(data, tmp_path / "parts", "--rare-method", "simple", check=False)
    assert "was trained with --rare-method zero" in result.refusal


def test_validation_bleu_is_of_restored_output_against_the_real_references(data, model, tmp_path):
    flags = ["--rare-method", "bi-sim", "--finetune-from-model", model("bi-sim"), "--max-update", 1]
    result = run_training(data, tmp_path, *flags, "--eval-bleu", "--eval-tokenized-bleu")
    outputs = generate(
        data, tmp_path / "checkpoint_last.pt", "--restore-rare", "--gen-subset", "valid"
    )
    expected = sacrebleu.corpus_bleu(outputs.lines("H"), [toy("valid.en")], tokenize="none").score
    assert float(logged(result, "bleu")[-1]) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("method", ["posunk", "bi-sim", "zero"])
def test_a_warm_start_keeps_the_baselines_weights_and_adds_symbols_as_unk(
    data, model, tmp_path, method
):
    flags = [
        "--rare-method",
        method,
        "--finetune-from-model",
        model("unk"),
        "--max-update",
        1,
        "--lr",
        1e-9,
        "--stop-min-lr",
        -1,
    ]
    before, after = weights(model("unk")), weights(train(data, tmp_path, *flags))
    for name, value in before.items():
        torch.testing.assert_close(after[name][: len(value)], value)
    added = after["decoder.embed_tokens.weight"][64:]
    assert (len(added) == 0) == (method == "bi-sim") and (method != "posunk" or len(added) == 16)
    torch.testing.assert_close(added, before["decoder.embed_tokens.weight"][3].expand_as(added))


@on_gpu
@pytest.mark.parametrize("narrow", ["--fp16", "--memory-efficient-fp16", "--amp"])
def test_half_precision_learns_and_translates_anywhere(data, resources, tmp_path, narrow):
    checkpoint = train(data, tmp_path, narrow, "--eval-bleu")
    for flag in ("--fp16", "--cpu"):
        outputs = generate(data, checkpoint, "--restore-rare", flag).lines("H")
        assert rare_recall(outputs, resources) > 0.8


def test_guidance_brings_the_attention_to_the_links_sooner(data, tmp_path):
    def agreement(name, *flags):
        checkpoint = train(data, tmp_path / name, *ONE_EPOCH, *flags)
        return float(rare("attention", data, "--path", checkpoint).out.splitlines()[-1])

    assert agreement("guided") > agreement("free", "--rare-without", "guidance") + 10


def test_sharded_folders_are_trained_on_in_turn(data, tmp_path):
    for lang in ("xx", "en"):
        (tmp_path / f"train.{lang}").write_text("\n".join(toy(f"train.{lang}")[:64]))
    dictionaries = ["--srcdict", data / "dict.xx.txt", "--tgtdict", data / "dict.en.txt"]
    prepare(tmp_path / "second", *dictionaries, corpus=tmp_path)
    result = run_training(f"{data}:{tmp_path / 'second'}", tmp_path / "model", "--max-epoch", 2)
    first, second = map(int, logged(result, "num_updates"))
    assert first >= 1500 / 32 and second - first == 64 / 32


def test_two_processes_train_as_one_does(data, tmp_path):
    """Without dropout, two processes with a batch each take the step of one with two batches."""
    flags = ["--dropout", 0, "--max-update", 6, "--optimizer", "sgd", "--lr", 1]
    alone = train(data, tmp_path / "one", *flags, "--update-freq", 2)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    flags += [
        "--cpu",
        "--distributed-world-size",
        2,
        "--distributed-backend",
        "gloo",
        "--distributed-no-spawn",
        "--ddp-backend",
        "legacy_ddp",
    ]
    flags += [
        "--distributed-init-method",
        f"tcp://127.0.0.1:{port}",
        "--save-dir",
        tmp_path / "two",
    ]
    command = [
        sys.executable,
        "-m",
        "fairseq_cli.train",
        *map(str, [data, *PLUGIN, *LSTM, *TRAINING, *flags]),
    ]
    with open(tmp_path / "log", "w") as log:
        ranks = [
            subprocess.Popen([*command, "--distributed-rank", r], stdout=log, stderr=log)
            for r in "01"
        ]
        try:
            assert [rank.wait(180) for rank in ranks] == [0, 0], (tmp_path / "log").read_text()[
                -3000:
            ]
        finally:
            for rank in ranks:
                rank.kill()
    torch.testing.assert_close(
        weights(tmp_path / "two/checkpoint_last.pt"), weights(alone), atol=1e-5, rtol=1e-4
    )


def test_bi_lm_says_what_it_lacks(data, tmp_path):
    shutil.copytree(data, tmp_path / "data")
    prepare(tmp_path / "data", "--skip-bi-lm")
    result = run_training(
        tmp_path / "data", tmp_path / "model", "--rare-method", "bi-lm", check=False
    )
    assert "was prepared with --skip-bi-lm" in result.refusal
