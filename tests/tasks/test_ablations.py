"""A model keeps the method and the settings that its training began with, and says which."""

import shutil

import pytest
import torch
from commands import generate, run_training, toy, train

from fairseq_rare._fairseq.patches import allow_checkpoint_types

ABLATION = ["--rare-without", "pool", "--rare-without", "guidance"]


def saved(checkpoint):
    allow_checkpoint_types()
    return torch.load(checkpoint)


@pytest.fixture(scope="module")
def ablated(data, once):
    """This is the folder of an ablation that has had two updates."""
    return once("ablated", lambda path: train(data, path, *ABLATION, "--max-update", 2))


def test_an_ablation_that_is_resumed_without_its_flags_trains_as_if_never_stopped(
    data, ablated, tmp_path
):
    whole = saved(train(data, tmp_path / "whole", *ABLATION, "--max-update", 4))
    shutil.copytree(ablated, tmp_path / "resumed")
    result = run_training(data, tmp_path / "resumed", "--max-update", 4)
    resumed = saved(tmp_path / "resumed/checkpoint_last.pt")
    torch.testing.assert_close(resumed["model"], whole["model"], rtol=0, atol=0)
    assert resumed["task_state"]["fairseq_rare"]["without"] == ["guidance", "pool"]
    assert "with --rare-method zero --rare-without guidance,pool" in result.out


def test_resuming_as_another_ablation_is_refused(data, ablated, tmp_path):
    shutil.copytree(ablated, tmp_path / "model")
    result = run_training(data, tmp_path / "model", "--rare-without", "pool", check=False)
    assert "was trained with --rare-method zero --rare-without guidance,pool" in result.refusal


def test_fine_tuning_starts_a_training_of_its_own(data, ablated, tmp_path):
    flags = ["--finetune-from-model", ablated / "checkpoint_last.pt", "--max-update", 1]
    assert saved(train(data, tmp_path, *flags))["task_state"]["fairseq_rare"]["without"] == []


def test_an_ensemble_of_an_ablation_and_the_full_method_is_refused(data, ablated, model):
    members = [str(ablated / "checkpoint_last.pt"), str(model("zero"))]
    for order in (members, members[::-1]):
        refusal = generate(data, ":".join(order), check=False).refusal
        assert "--rare-without guidance,pool" in refusal and "ensemble" in refusal


def test_parts_of_zero_are_refused_for_a_method_that_has_none(data, tmp_path):
    result = run_training(data, tmp_path, "--rare-method", "bi-sim", *ABLATION, check=False)
    assert "parts of zero, and the method is bi-sim" in result.refusal


def test_a_threshold_is_refused_for_a_model_of_whole_words(data, tmp_path):
    result = run_training(data, tmp_path, "--rare-threshold", 5, check=False)
    assert "--rare-threshold is for subword models" in result.refusal


def test_the_training_log_names_the_method_and_what_it_replaced(data, resources, tmp_path):
    log = run_training(data, tmp_path, "--max-update", 1).out
    assert "'rare_method': 'zero'" in log and "'rare_method': None" not in log
    assert "training on 1,500 pairs with --rare-method zero\n" in log
    rare_tokens = 0
    for name, side in (("train.xx", resources.source), ("train.en", resources.target)):
        rare_tokens += sum(word not in side.known for word in " ".join(toy(name)).split())
    assert f"zero handles 100.0% of the {rare_tokens:,} rare tokens" in log
