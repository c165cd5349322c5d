"""Training batches with no padding: each holds windows of one length."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from recsight.arrays import Ints


def windows_by_length(sequences: Sequence[Ints], history: int) -> list[Tensor]:
    """Cut sequences, from the end, into windows in which each later item is a target once."""
    groups = defaultdict(list)
    for sequence in sequences:
        for end in range(len(sequence), 1, -history):
            window = sequence[max(0, end - history - 1) : end]
            groups[len(window)].append(window)
    return [torch.from_numpy(np.stack(groups[length])).long() for length in sorted(groups)]


def shuffled_batches(groups: Sequence[Tensor], batch_size: int) -> list[Tensor]:
    """One epoch of (windows, length) batches, each with about `batch_size` targets."""
    batches: list[Tensor] = []
    for windows in groups:
        count, length = windows.shape
        pieces = min(count, max(1, round(count * (length - 1) / batch_size)))
        batches += windows[torch.randperm(count)].tensor_split(pieces)
    return [batches[index] for index in torch.randperm(len(batches)).tolist()]
