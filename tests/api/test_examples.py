"""The recipes in `examples/`."""

import subprocess

import torch
from commands import ROOT, TINY


def shell(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]
    return result.stdout


def test_the_recipe_for_an_existing_model_gives_the_same_by_every_route(tmp_path):
    assert shell(ROOT / "examples/existing_model.sh", tmp_path).splitlines() == [
        "stock:     the dog sees the <unk> .",
        "restored:  the dog sees the oyster .",
        "glossary:  the Irish setter sees the oyster .",
        "pipes:     the Irish setter sees the oyster .",
        "python:    the Irish setter sees the oyster.",
    ]


def test_the_papers_recipe_starts_from_the_baseline(data, tmp_path):
    flags = [
        *TINY.split(),
        "--max-update",
        2,
        "--num-workers",
        0,
        "--eval-bleu-args",
        '{"max_len_b": 5}',
    ]
    shell(ROOT / "examples/paper_recipe.sh", data, tmp_path, "posunk", *flags)
    from fairseq_rare._fairseq.patches import allow_checkpoint_types

    allow_checkpoint_types()
    state = torch.load(tmp_path / "posunk/checkpoint_best.pt")
    assert state["cfg"]["checkpoint"]["finetune_from_model"].endswith("unk/checkpoint_best.pt")
    assert state["optimizer_history"][-1]["optimizer_name"] == "Adadelta"
