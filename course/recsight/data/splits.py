"""Which rows a model trains on, and which are held out to judge it."""

from dataclasses import dataclass

import numpy as np

from recsight.arrays import Ints
from recsight.data.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Holdout:
    """For each user, what the model may see and the one item that came next."""

    histories: list[Ints]
    targets: Ints


@dataclass(frozen=True, eq=False)
class LeaveOneOut:
    train: list[Ints]
    validation: Holdout
    test: Holdout


def leave_one_out(dataset: Dataset) -> LeaveOneOut:
    """Hold out each user's last item for the test, and the one before it for validation."""
    sequences = dataset.sequences

    def holdout(from_end: int) -> Holdout:
        targets = np.array([sequence[-from_end] for sequence in sequences])
        return Holdout([sequence[:-from_end] for sequence in sequences], targets)

    validation = holdout(2)
    return LeaveOneOut(validation.histories, validation, holdout(1))
