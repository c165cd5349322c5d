"""What a search returns."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recsight.arrays import Floats, Ints
from recsight.search.catalog import Catalog
from recsight.search.prefixes import Prefixes


@dataclass(frozen=True, eq=False)
class Ranking:
    """Each user's items, best first. -1 and -inf pad a short list."""

    items: Ints
    """(users, length) row numbers in the catalogue."""
    scores: Floats
    """(users, length) sums of log-probabilities."""
    expanded: Ints
    """(users,) prefixes sent to the model, the root included."""
    fell_at: Ints | None = None
    """(users,) the step, from 1, that pruned a beam's followed item; 0 if it was returned."""

    @classmethod
    def _blank(cls, users: int, length: int, fell_at: Ints | None = None) -> Self:
        items = np.full((users, length), -1, dtype=np.int64)
        scores = np.full((users, length), -np.inf, dtype=np.float32)
        return cls(items, scores, np.zeros(users, dtype=np.int64), fell_at)

    def _fill(self, batch: slice, catalog: Catalog, leaves: Prefixes, expanded: Ints) -> None:
        leaves = leaves[leaves.best(self.items.shape[1])]
        leaves = leaves[leaves.order()]
        cells = leaves.user, leaves.places()
        self.items[batch][cells] = catalog.leaf_items[leaves.node]
        self.scores[batch][cells] = leaves.score
        self.expanded[batch] = expanded
