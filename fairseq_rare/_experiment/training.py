"""How experiments and the quickstart train a model. Run with a budget, it prints the flags."""

from __future__ import annotations

import sys

_FLAGS = (
    "--arch rare_lstm_small --optimizer adam --adam-betas (0.9,0.98) --lr 0.003 --clip-norm 1 "
    "--lr-scheduler polynomial_decay --batch-size 64 --criterion label_smoothed_cross_entropy "
    "--label-smoothing 0.1 --no-epoch-checkpoints --num-workers 0 --log-format simple"
)


def training_flags(updates: int) -> list[object]:
    """For `fairseq-train`. None holds a space."""
    budget = ["--max-update", updates, "--total-num-update", updates]
    return [*_FLAGS.split(), *budget, "--warmup-updates", updates // 20]


if __name__ == "__main__":
    print(*training_flags(int(sys.argv[1])))
