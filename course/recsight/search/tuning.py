"""The best schedule for each budget, by dynamic programming over the steps.

Search Recall isn't monotone in a width: a wider step lets in rivals that can push an item out at
the next. So no width is chosen greedily. Step by step, and for each amount of budget spent so far,
we shortlist the partial schedules that have kept most items, and try every next width on each.
One replay of a step scores all of its widths at once, since it gives every item's rank there.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recsight.arrays import Floats, Ints
from recsight.search.checks import at_least_one
from recsight.search.replay import Paths
from recsight.search.schedules import Schedule

# Shortlists are as long as this much work allows: on a small recording, they leave nothing out.
NODE_VISITS_PER_STEP = 400_000_000
NODE_VISITS_PER_CALL = 30_000  # the fixed cost of a few NumPy calls
SHORTEST_SHORTLIST = 2
# Past this much spent, partial schedules are tried at every second amount, then every third...
FINE_GRID = 400
# Ties go to the smallest sum of (rank / width) ** power, in which items near a cut count most.
CROWDING_POWER = 8


@dataclass(frozen=True, eq=False)
class Frontier:
    """The best schedule found for each budget, from the smallest possible one up."""

    budgets: Ints
    """(n,) consecutive prefix budgets."""
    widths: Ints
    """(n, depth) the schedule for each."""
    search_recall: Floats
    """(n,) what it reaches on the users that it was tuned on."""


class Tuner:
    """Chooses every width but the last, which costs no budget and need only be k."""

    def __init__(self, paths: Paths) -> None:
        self.total = int(paths.lengths.sum())
        if not self.total:
            raise ValueError("there is nothing to tune on: the recording holds no items")
        self.k = paths.k
        self.users = paths.users
        self.levels = paths.trimmed().levels[:-1]
        self.min_budget = len(self.levels) + 1

        # Pruning only improves a survivor's rank, so the worst unpruned ranks are safe widths.
        ranks = [level.targets - level.starts.repeat(paths.lengths) + 1 for level in self.levels]
        self.safe_widths = np.array([rank.max() for rank in ranks], dtype=np.int64)
        self.safe_budget = 1 + int(self.safe_widths.sum())
        self.crowding = [(rank.astype(float) ** CROWDING_POWER).sum() for rank in ranks]

        nodes = max((len(level.parents) for level in self.levels[1:]), default=0)
        replay_cost = nodes + NODE_VISITS_PER_CALL + 20 * self.safe_budget
        affordable = NODE_VISITS_PER_STEP // (replay_cost * self.safe_budget)
        self.shortlist = max(SHORTEST_SHORTLIST, affordable)

    def tune(self, budget: int) -> Schedule:
        if self._checked(budget) >= self.safe_budget:
            spent = min(budget, 2**31)  # any more could overflow, and buys nothing
            return tuple(self._lossless(np.array([spent]))[0].tolist())
        return tuple(self.frontier(budget).widths[-1].tolist())

    def frontier(self, max_budget: int) -> Frontier:
        budgets = np.arange(self.min_budget, self._checked(max_budget) + 1)
        widths, kept = self._lossless(budgets), np.full(len(budgets), self.total)
        tight = np.count_nonzero(budgets < self.safe_budget)
        if tight:
            widths[:tight, :-1], kept[:tight] = self._search(int(budgets[tight - 1]))
        return Frontier(budgets, widths, kept / self.total)

    def smallest_budget(self, recall: float) -> int:
        if not 0 <= recall <= 1:
            raise ValueError(f"recall must be between 0 and 1, not {recall}")
        frontier = self.frontier(self.safe_budget)
        return int(frontier.budgets[np.argmax(frontier.search_recall >= recall)])

    def _search(self, max_budget: int) -> tuple[Ints, Ints]:
        """For each budget up to this one, the best widths and how many items they keep."""
        partials: Ints = np.empty((1, 0), dtype=np.int64)
        steps = len(self.levels)
        for step in range(1, steps):
            most = max_budget - 1 - (steps - step)  # the root and later steps need 1 each
            amounts = [n for n in range(step, most + 1) if n % (1 + (n - step) // FINE_GRID) == 0]
            partials, _ = self._extend(partials, amounts, self.shortlist)
        return self._extend(partials, list(range(steps, max_budget)), shortlist=1)

    def _extend(self, partials: Ints, amounts: list[int], shortlist: int) -> tuple[Ints, Ints]:
        """For each amount to spend in all, the best ways to add one width to a partial schedule."""
        step = partials.shape[1]
        partials = partials[np.lexsort(partials.T[::-1])] if step else partials
        # Widths that leave room for every user's every prefix all act alike, and share a replay.
        widest = np.array([level.counts.max() for level in self.levels[:step]], dtype=np.int64)
        distinct, replay_of = np.unique(np.minimum(partials, widest), axis=0, return_inverse=True)
        kept_by_width = np.array(list(self._kept_by_width(distinct)), dtype=np.int32)
        kept_by_width = kept_by_width[replay_of.ravel()]
        spent = partials.sum(axis=1)
        crowding = (self.crowding[:step] / partials.astype(float) ** CROWDING_POWER).sum(axis=1)

        schedules, items_kept = [], []
        for amount in amounts:
            rows = np.flatnonzero(spent < amount)
            widths = amount - spent[rows]
            kept = kept_by_width[rows, np.minimum(widths, self.safe_widths[step])]
            crowded = crowding[rows] + self.crowding[step] / widths.astype(float) ** CROWDING_POWER
            best = np.lexsort((crowded, -kept))[:shortlist]
            schedules.append(np.column_stack([partials[rows[best]], widths[best]]))
            items_kept.append(kept[best])
        return np.concatenate(schedules), np.concatenate(items_kept)

    def _kept_by_width(self, partials: Ints) -> Iterator[Ints]:
        """For each partial schedule, how many items the next step keeps at widths 0, 1, 2, ..."""
        step = partials.shape[1]
        # ranked[d] is step d's replay. Partials come sorted, so neighbours share most of them.
        ranked = [self.levels[0].rank(np.ones(self.users, dtype=bool))]
        previous = np.zeros(step, dtype=np.int64)
        for widths in partials:
            shared = int(np.cumprod(widths == previous).sum())
            del ranked[shared + 1 :]
            for depth in range(shared, step):
                candidates, rank = ranked[depth]
                ranked.append(
                    self.levels[depth + 1].rank(candidates & (rank <= int(widths[depth])))
                )
            previous = widths

            candidates, rank = ranked[step]
            item_ranks = (rank * candidates).take(self.levels[step].targets)
            items_at_rank = np.bincount(item_ranks, minlength=self.safe_widths[step] + 1)
            items_at_rank[0] = 0  # those that an earlier step lost
            yield items_at_rank.cumsum()

    def _lossless(self, budgets: Ints) -> Ints:
        """The safe widths, scaled to spend each budget, so that every step shares the slack."""
        edges = np.append(0, self.safe_widths.cumsum())
        scaled = edges * (budgets[:, None] - 1) // max(edges[-1], 1)
        return np.column_stack([np.diff(scaled), np.full(len(budgets), self.k)])

    def _checked(self, budget: int) -> int:
        if at_least_one(budget, "the budget") < self.min_budget:
            raise ValueError(
                f"a budget of {budget} is too small: even greedy search expands "
                f"{self.min_budget} prefixes"
            )
        return int(budget)
