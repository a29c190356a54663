"""Turn rows of ids into a padded batch."""

from __future__ import annotations

import math

import numpy as np
import torch

from .._rare.resources.corpus import Ragged

PAD, EOS = 1, 2


def pad(rows: Ragged, left: bool, shifted: bool = False, multiple: int = 1) -> torch.Tensor:
    """Return the rows with their end-of-sentence marks, as a tensor of (rows, width).

    `left` puts the padding first. `shifted` puts the mark before the words, as a decoder reads
    them. The width is rounded up to a `multiple`.
    """
    lengths = rows.lengths
    width = math.ceil((int(lengths.max()) + 1) / multiple) * multiple
    batch = np.full(len(rows) * width, PAD, dtype=np.int64)
    starts = np.arange(len(rows)) * width
    if left:
        starts += width - lengths - 1
    if shifted:
        first_words, marks = starts + 1, starts
    else:
        first_words, marks = starts, starts + lengths
    # Each value moves as far as the first word of its row does.
    moves = np.repeat(first_words - rows.offsets[:-1], lengths)
    batch[np.arange(len(rows.values)) + moves] = rows.values
    batch[marks] = EOS
    return torch.from_numpy(batch.reshape(len(rows), width))
