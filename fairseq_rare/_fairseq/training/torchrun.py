"""Let `torchrun` start fairseq's training on a machine that has no GPU."""

from __future__ import annotations

import os
from typing import Any

import torch
from fairseq.distributed import utils as distributed_utils


def allow_torchrun_without_gpus() -> None:
    """Upstream main and fairseq-fixed divide the process's rank by the number of GPUs."""
    stock = distributed_utils._infer_torch_distributed_launch_init

    def read_environment(cfg: Any) -> None:
        if torch.cuda.device_count():
            stock(cfg)
            return
        cfg.distributed_init_method = "env://"
        cfg.distributed_world_size = int(os.environ["WORLD_SIZE"])
        cfg.distributed_rank = int(os.environ["RANK"])
        cfg.device_id = 0
        cfg.distributed_no_spawn = True

    distributed_utils._infer_torch_distributed_launch_init = read_environment
