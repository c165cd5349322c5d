"""Scored prefixes of one depth, and the ways to choose among them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from recsight.arrays import Bools, Floats, Ints


@dataclass(eq=False, slots=True)
class Prefixes:
    """A table with a row per prefix, for a whole batch of users. Rows are grouped by user."""

    users: int  # how many the batch holds, with rows here or without
    user: Ints  # whose prefix it is, as a position in the batch
    node: Ints  # which prefix it is, in the catalogue
    score: Floats  # the sum of its tokens' log-probabilities, in float32
    parent: Ints  # its parent's row in the scorer's session

    @classmethod
    def roots(cls, users: int) -> Self:
        zeros = np.zeros(users, dtype=np.int64)
        return cls(users, np.arange(users), zeros, zeros.astype(np.float32), zeros)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """One table after another. If their users interleave, follow with `grouped`."""
        if len(parts) == 1:
            return parts[0]
        columns = zip(*((p.user, p.node, p.score, p.parent) for p in parts), strict=True)
        return cls(parts[0].users, *map(np.concatenate, columns))

    def __len__(self) -> int:
        return len(self.user)

    def __getitem__(self, rows: Ints | slice) -> Self:
        columns = self.user[rows], self.node[rows], self.score[rows], self.parent[rows]
        return type(self)(self.users, *columns)

    def where(self, chosen: Bools) -> Self:
        rows = chosen.nonzero()[0]
        return self if len(rows) == len(chosen) else self[rows]

    def without(self, rows: Ints) -> Self:
        if len(rows) == len(self):
            return self[:0]
        kept = np.ones(len(self), dtype=bool)
        kept[rows] = False
        return self.where(kept)

    def grouped(self) -> Self:
        return self[self.user.argsort(kind="stable")]

    def edges(self) -> Ints:
        """User u has the rows from edges[u] up to edges[u + 1]."""
        return self.user.searchsorted(np.arange(self.users + 1))

    def counts(self) -> Ints:
        edges = self.edges()
        return edges[1:] - edges[:-1]

    def places(self) -> Ints:
        """Each row's position among its own user's rows."""
        return np.arange(len(self)) - self.edges()[self.user]

    def order(self) -> Ints:
        """The rows user by user, best first, with ties to the smaller code."""
        return np.lexsort((self.node, -self.score, self.user))

    def nth_score(self, n: int) -> Floats:
        """Each user's n-th best score, or -inf for a user with fewer rows."""
        scores = np.full(self.users, -np.inf, dtype=np.float32)
        # A partition per user is faster than one sort, or than padding users to equal length.
        for user, (start, stop) in enumerate(pairwise(self.edges().tolist())):
            if stop - start >= n:
                own = self.score[start:stop].copy()
                own.partition(-n)
                scores[user] = own[-n]
        return scores

    def reaching(self, bounds: Floats) -> Bools:
        """Which rows score at least their user's bound."""
        return self.score >= bounds.repeat(self.counts())

    def best(self, width: int) -> Ints:
        """The rows of each user's `width` best prefixes, grouped by user but not ranked."""
        if len(self) <= width:
            return np.arange(len(self))
        rows = self.reaching(self.nth_score(width)).nonzero()[0]
        owners = self.user[rows]
        if (owners[width:] == owners[:-width]).any():  # a tie at the cut let too many through
            contenders = self[rows]
            rows = rows[contenders.order()[contenders.places() < width]]
        return rows
