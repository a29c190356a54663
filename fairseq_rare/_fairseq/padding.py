"""Rows of ids as a padded batch."""

from __future__ import annotations

import numpy as np
import torch

from .._rare.resources.corpus import Ragged

PAD, EOS = 1, 2


def pad(rows: Ragged, left: bool, shifted: bool = False, multiple: int = 1) -> torch.Tensor:
    """Each row with its end-of-sentence mark, which comes first if `shifted`."""
    lengths = rows.lengths
    width = -(-(int(lengths.max()) + 1) // multiple) * multiple
    starts = np.arange(len(rows)) * width + (width - lengths - 1) * left
    batch = np.full(len(rows) * width, PAD, dtype=np.int64)
    places = np.arange(len(rows.values)) + np.repeat(starts + shifted - rows.offsets[:-1], lengths)
    batch[places] = rows.values
    batch[starts if shifted else starts + lengths] = EOS
    return torch.from_numpy(batch.reshape(len(rows), width))
