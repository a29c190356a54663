"""How experiments and the quickstart train a model. Run with a budget, it prints the flags."""

from __future__ import annotations

import sys

_FLAGS = (
    "--arch rare_lstm_small --optimizer adam --adam-betas (0.9,0.98) --lr 0.003 --clip-norm 1 "
    "--lr-scheduler polynomial_decay --batch-size 64 --criterion label_smoothed_cross_entropy "
    "--label-smoothing 0.1 --no-epoch-checkpoints --num-workers 0 --log-format simple"
)
_UPDATES_PER_WARMUP_UPDATE = 20


def training_flags(updates: int) -> list[object]:
    """Return the flags of `fairseq-train` for this many updates. None of them holds a space."""
    budget = ["--max-update", updates, "--total-num-update", updates]
    warmup = ["--warmup-updates", updates // _UPDATES_PER_WARMUP_UPDATE]
    return [*_FLAGS.split(), *budget, *warmup]


if __name__ == "__main__":
    print(*training_flags(int(sys.argv[1])))
