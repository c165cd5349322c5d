"""A beam's fate, worked out from a recording instead of a model.

Whether a prefix survives depends only on the better prefixes of its depth, and a recording holds
them all in rank order. So one step is: keep each user's first `width` nodes whose parent was kept.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recsight.arrays import Bools, Floats, Ints
from recsight.search.ragged import offsets, ranges
from recsight.search.schedules import Schedule, prefix_budget


@dataclass(frozen=True)
class Level:
    """One depth of a recording, with nodes numbered across all users."""

    counts: Ints  # (users,)
    starts: Ints  # (users,) each user's first node
    parents: Ints  # (nodes,) numbers at the depth before
    targets: Ints  # (exact items,) the node on each one's path

    def rank(self, kept_parents: Bools) -> tuple[Bools, Ints]:
        """Which nodes are candidates, and their rank, from 1, among their user's candidates."""
        candidates = kept_parents.take(self.parents)
        running = np.zeros(len(candidates) + 1, dtype=np.int32)
        running[1:] = candidates
        running.cumsum(out=running)
        return candidates, running[1:] - running[self.starts].repeat(self.counts)


class Paths:
    """A recording, indexed for following each user's exact top k from root to leaf."""

    def __init__(self, counts: Sequence[Ints], parents: Sequence[Ints], k: int) -> None:
        self.k = k
        self.users = len(counts[0])
        self.lengths = np.minimum(counts[-1], k)
        starts = [np.arange(self.users), *(offsets(count)[:-1] for count in counts)]
        self.levels: list[Level] = []
        targets = ranges(starts[-1], self.lengths)
        for depth in reversed(range(len(counts))):
            links = parents[depth] + starts[depth].repeat(counts[depth])
            self.levels.insert(0, Level(counts[depth], starts[depth + 1], links, targets))
            targets = links[targets]

    def trimmed(self) -> "Paths":
        """The same paths, without the nodes that rank too low to ever stand in their way."""
        counts, parents = [], []
        needed = self.lengths
        starts = [np.arange(self.users), *(level.starts for level in self.levels)]
        for depth in reversed(range(len(self.levels))):
            level = self.levels[depth]
            ranks = level.parents[ranges(level.starts, needed)] - starts[depth].repeat(needed)
            counts.append(needed)
            parents.append(ranks)
            owners, needed = np.arange(self.users).repeat(needed), np.zeros_like(needed)
            np.maximum.at(needed, owners, ranks + 1)
        return Paths(counts[::-1], parents[::-1], self.k)

    def replay(self, widths: Schedule) -> "Outcome":
        kept = np.ones(self.users, dtype=bool)
        ranks = []
        for level, width in zip(self.levels, widths, strict=True):
            candidates, rank = level.rank(kept)
            kept = candidates & (rank <= width)
            ranks.append(rank.take(level.targets))
        return Outcome(widths, self.k, self.lengths, ranks)


@dataclass(frozen=True, eq=False, repr=False)
class Outcome:
    """What one schedule does to every user's exact top k.

    Tables are (users, k), with the best item first; -1 pads a user who has fewer than k items.
    """

    widths: Schedule
    k: int
    _lengths: Ints
    _ranks: list[Ints]  # per step and exact item; void once the item has fallen

    def __repr__(self) -> str:
        return (
            f"Outcome(widths={self.widths}, budget={self.budget}, "
            f"search_recall={self.search_recall:.4f}, lost_at_step={self.lost_at_step.tolist()})"
        )

    @property
    def budget(self) -> int:
        return prefix_budget(self.widths)

    @property
    def search_recall(self) -> float:
        """The share of all exact top-k items that the beam returns; NaN if there are none."""
        total = int(self._lengths.sum())
        return (total - int(self.lost_at_step.sum())) / total if total else float("nan")

    @cached_property
    def lost_at_step(self) -> Ints:
        """(depth,) how many exact top-k items each step is the first to prune."""
        return np.array([np.count_nonzero(falls) for falls in self._falls])

    @cached_property
    def fell_at(self) -> Ints:
        """The step, from 1, that pruned each exact item, or 0 if the beam returns it."""
        return self._at_fall(range(1, len(self.widths) + 1))

    @cached_property
    def fell_rank(self) -> Ints:
        """A lost item's rank, from 1, at the step that pruned it: the width it needed. Else 0."""
        return self._at_fall(self._ranks)

    @cached_property
    def user_recall(self) -> Floats:
        """(users,) each user's own Search Recall; 1 for a user with nothing to find."""
        return 1 - np.count_nonzero(self.fell_at > 0, axis=1) / np.maximum(self._lengths, 1)

    @property
    def intact(self) -> Bools:
        """(users,) whether the beam's top k is the exact top k, in the same order."""
        return self.user_recall == 1

    @cached_property
    def _falls(self) -> list[Bools]:
        """For each step, the exact items that it is the first to prune."""
        alive = np.ones(len(self._ranks[0]), dtype=bool)
        falls = []
        for rank, width in zip(self._ranks, self.widths, strict=True):
            falls.append(alive & (rank > width))
            alive ^= falls[-1]
        return falls

    def _at_fall(self, per_step: Sequence[int] | Sequence[Ints]) -> Ints:
        table = np.full((len(self._lengths), self.k), -1)
        table[np.arange(self.k) < self._lengths[:, None]] = np.select(self._falls, per_step)
        return table
