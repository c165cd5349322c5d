"""Branch and bound, for a batch of users at a time.

A log-probability is never positive, so no item scores above any of its prefixes. Once k items are
known, the worst of them is a *bound*: a prefix that scores less can't lead to the top k.

A sweep walks down the tree like a beam, but the prefixes that it passes over wait instead of being
pruned. Each sweep is wider than the last and raises the bound, until no waiting prefix reaches it.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from recsight.search.checks import at_least_one
from recsight.search.expansion import MAX_BATCH_CHILDREN, MAX_BATCH_EXPANDED, Expander, Job
from recsight.search.prefixes import Prefixes

# A narrow first sweep finds a good bound cheaply, and fast growth keeps model calls few.
FIRST_WIDTH_PER_ITEM = 2
WIDTH_GROWTH = 4


class BatchTooLargeError(Exception):
    """These users need more memory together than a batch may take."""


class Sweep:
    """The state of one batch's exact search."""

    def __init__(self, job: Job, batch: slice, k: int, max_expanded: int) -> None:
        self.catalog = job.catalog
        self.batch = batch
        self.k = k
        self.max_expanded = max_expanded
        self.expander = Expander(job, batch)

        roots = Prefixes.roots(len(self.expander.users))
        self.bound = np.full(roots.users, -np.inf, dtype=np.float32)
        # By prefix length. Leaves have nothing to expand, so they wait for good.
        self.waiting = [roots] + [roots[:0]] * self.catalog.depth
        self.opened = [[roots[:0]] for _ in range(self.catalog.depth)]

    @property
    def leaves(self) -> Prefixes:
        return self.waiting[-1]

    def finish(self) -> None:
        width = FIRST_WIDTH_PER_ITEM * self.k
        while any(len(prefixes) for prefixes in self.waiting[:-1]):
            for depth in range(self.catalog.depth):
                if len(self.waiting[depth]):
                    self._open_best(depth, width)
            self.bound = self.leaves.nth_score(self.k)
            self.waiting = [self._promising(prefixes) for prefixes in self.waiting]
            width *= WIDTH_GROWTH

    def ranked_levels(self) -> list[Prefixes]:
        """Each depth's prefixes that reach the bound, in rank order, with parents as ranks."""
        levels = []
        rank_of_row = np.zeros(self.leaves.users, dtype=np.int64)
        for parts in [*self.opened[1:], [self.leaves]]:
            scored = Prefixes.joined(parts)  # in the order of the session's rows
            rows = np.flatnonzero(scored.score >= self.bound[scored.user])
            rows = rows[scored[rows].order()]
            level = scored[rows]
            levels.append(replace(level, parent=rank_of_row[level.parent]))
            rank_of_row = np.zeros(len(scored), dtype=np.int64)
            rank_of_row[rows] = level.places()
        return levels

    def _open_best(self, depth: int, width: int) -> None:
        waiting = self.waiting[depth]
        rows = waiting.best(width)
        chosen = waiting[rows]
        self._check_limits(depth, chosen)
        self.opened[depth].append(chosen)
        self.waiting[depth] = waiting.without(rows)

        children = self._promising(self.expander.expand(depth, chosen))
        if len(self.waiting[depth + 1]):
            children = Prefixes.joined([self.waiting[depth + 1], children]).grouped()
        self.waiting[depth + 1] = children

    def _promising(self, prefixes: Prefixes) -> Prefixes:
        # A prefix that only equals the bound stays: its item could win the tie by a smaller code.
        return prefixes.where(prefixes.reaching(self.bound)) if len(prefixes) else prefixes

    def _check_limits(self, depth: int, chosen: Prefixes) -> None:
        expanded = self.expander.expanded + chosen.counts()
        if expanded.max() > self.max_expanded:
            raise ValueError(
                f"exact search stopped: user {self.expander.users[expanded.argmax()]} needs more "
                f"than max_expanded={self.max_expanded:,} prefixes, as happens when a model's "
                "scores are nearly flat. Raise the limit, lower k, or use beam_search"
            )
        if chosen.users > 1:
            held = sum(map(len, self.waiting)) + self.catalog.child_counts(depth, chosen.node).sum()
            if expanded.sum() > MAX_BATCH_EXPANDED or held > MAX_BATCH_CHILDREN:
                raise BatchTooLargeError


def finished_sweeps(job: Job, k: int, max_expanded: int, batch_size: int) -> Iterator[Sweep]:
    """Search the job's users batch by batch. A batch that outgrows memory restarts smaller."""
    max_expanded = at_least_one(max_expanded, "max_expanded")
    size = job.fitting_batch(batch_size, [FIRST_WIDTH_PER_ITEM * k] * job.catalog.depth)
    start = 0
    while start < len(job.users):
        sweep = Sweep(job, slice(start, start + size), k, max_expanded)
        try:
            sweep.finish()
        except BatchTooLargeError:
            size = max(1, len(sweep.expander.users) // 4)
        else:
            yield sweep
            start += size
