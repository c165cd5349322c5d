"""Which items each user has, and uniform draws from the ones they don't."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from recsight.arrays import Bools, Ints


class ItemSets:
    def __init__(self, items_of_users: Sequence[Ints], n_items: int) -> None:
        n_users = len(items_of_users)
        users = np.repeat(np.arange(n_users), [len(items) for items in items_of_users])
        items = np.concatenate(items_of_users).astype(np.int64)
        self.matrix = csr_array((np.ones(len(users), bool), (users, items)), (n_users, n_items))
        self.matrix.sum_duplicates()  # which also sorts each user's items
        self.n_items = n_items
        self.counts: Ints = np.diff(self.matrix.indptr)
        self.users: Ints = np.repeat(np.arange(n_users), self.counts)  # distinct pairs, in order
        self.items: Ints = self.matrix.indices.astype(np.int64)

        own_items_below = np.arange(len(self.items)) - self.matrix.indptr[self.users]
        # For each pair, how many smaller items the user lacks; offset to sort user by user.
        self._gaps = self.users * n_items + self.items - own_items_below

    def contains(self, users: Ints, items: Ints) -> Bools:
        return self.matrix[np.array(users), np.array(items)]  # SciPy refuses views of tensors

    def draw_others(self, users: Ints, count: int, rng: np.random.Generator) -> Ints:
        """(users, count) items, each uniform over those that its user doesn't have.

        Nothing is rejected and redrawn: the r-th lacking item is r plus the number of the user's
        own items that come before it.
        """
        lacking = self.n_items - self.counts[users]
        if not lacking.all():
            raise ValueError(f"user {users[lacking.argmin()]} has every item, so has no negative")
        users = np.asarray(users, dtype=np.int64)[:, None]
        ranks = rng.integers(lacking[:, None], size=(len(users), count))
        own_items_before = np.searchsorted(self._gaps, users * self.n_items + ranks, side="right")
        return ranks + own_items_before - self.matrix.indptr[users]
