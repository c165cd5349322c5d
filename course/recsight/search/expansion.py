"""The one step that every search shares: ask the model about prefixes, and get their children."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from recsight.arrays import Bools, Floats, Ints
from recsight.search.catalog import Catalog
from recsight.search.checks import at_least_one, one_per_user, whole_numbers
from recsight.search.prefixes import Prefixes
from recsight.search.scorers import (
    Scorer,
    log_probabilities,
    renormalised,
    resolve_softmax,
    start_session,
)

Seen = Sequence[Any]
"""For each user searched, the items to leave out."""

BATCH_SIZE = 128

# What keeps memory flat. A batch of a single user may pass the last two.
MAX_CALL_SCORES = 2**24  # log-probabilities that one call returns
MAX_BATCH_EXPANDED = 2**18  # prefixes in the scorer's cache
MAX_BATCH_CHILDREN = 2**22  # prefixes that the search itself holds


class Job:
    """The checked arguments of one search."""

    def __init__(
        self,
        scorer: Scorer,
        catalog: Catalog,
        users: Any,
        exclude: Seen | None,
        softmax: str | None,
    ) -> None:
        self.scorer = scorer
        self.catalog = catalog
        self.users = whole_numbers(users, "users")
        self.exclude = exclude
        self.softmax, self.renormalise = resolve_softmax(scorer, softmax)
        self.rows_per_call = max(1, MAX_CALL_SCORES // max(catalog.sizes))
        if exclude is not None:
            one_per_user(exclude, len(self.users), "exclude")

    def fitting_batch(self, batch_size: int, widths: Sequence[int]) -> int:
        """`batch_size`, or fewer users if beams of these widths would take too much memory."""
        kept, expanded, children = 1, 0, 0
        for width, fanout, prefixes in zip(
            widths, self.catalog.fanouts, self.catalog.prefix_counts, strict=True
        ):
            candidates = min(kept * fanout, prefixes)
            expanded, children = expanded + kept, children + candidates
            kept = min(width, candidates)
        room = min(MAX_BATCH_EXPANDED // expanded, MAX_BATCH_CHILDREN // children)
        return max(1, min(at_least_one(batch_size, "batch_size"), room, self.rows_per_call))


class Expander:
    """Expands prefixes for one batch of a job's users, within one session of its scorer."""

    def __init__(self, job: Job, batch: slice) -> None:
        self.job = job
        self.users = job.users[batch]
        self.expanded = np.zeros(len(self.users), dtype=np.int64)
        self._seen = None if job.exclude is None else self._seen_keys(job.exclude[batch])
        self._session = start_session(job.scorer, self.users)
        self._session_rows = [0] * job.catalog.depth

    def expand(self, depth: int, parents: Prefixes) -> Prefixes:
        """Every possible child of these prefixes of length `depth`, with its cumulative score."""
        if not len(parents):
            return parents
        self.expanded += parents.counts()
        size = self.job.rows_per_call
        calls = [parents[start : start + size] for start in range(0, len(parents), size)]
        children = Prefixes.joined([self._children(depth, call) for call in calls])
        if self._seen is not None and depth + 1 == self.job.catalog.depth:
            children.score[self._is_seen(children, self._seen)] = -np.inf
        return children.where(children.score > -np.inf)

    def _children(self, depth: int, parents: Prefixes) -> Prefixes:
        catalog = self.job.catalog
        table = self._ask(depth, parents)
        nodes, counts = catalog.children(depth, parents.node)
        rows = np.arange(len(parents)).repeat(counts)

        # table[rows, tokens], by flat position, which NumPy does faster.
        cells = rows * table.shape[1]
        cells += catalog.tokens[depth].take(nodes)
        scores = table.take(cells)
        if self.job.renormalise and self.job.softmax == "children":
            scores = renormalised(scores, counts)
        with np.errstate(over="ignore"):  # masks made of float32's lowest value add up to -inf
            scores += parents.score.repeat(counts)

        rows += self._session_rows[depth]
        self._session_rows[depth] += len(parents)
        return Prefixes(parents.users, parents.user.repeat(counts), nodes, scores, rows)

    def _ask(self, depth: int, prefixes: Prefixes) -> Floats:
        """The model's log-probabilities for the token after each prefix."""
        catalog = self.job.catalog
        if depth == 0:
            output = self._session.root()
        else:
            tokens = catalog.tokens[depth - 1][prefixes.node].astype(np.int64)
            output = self._session.extend(depth, prefixes.parent, tokens)
        table = log_probabilities(output, len(prefixes), catalog.sizes[depth], step=depth + 1)
        if self.job.renormalise and self.job.softmax == "level":
            counts = np.full(len(table), table.shape[1])
            table = renormalised(table.ravel(), counts).reshape(table.shape)
        return table

    def _seen_keys(self, seen: Seen) -> Ints:
        """A sorted number for each (user, seen leaf), then one that is past them all."""
        lists = [whole_numbers(items, "each entry of exclude") for items in seen]
        leaves = self.job.catalog.leaves(np.concatenate(lists), "exclude")
        owners = np.arange(len(lists)).repeat([len(items) for items in lists])
        items = len(self.job.catalog)
        return np.append(np.sort(owners * items + leaves), len(lists) * items)

    def _is_seen(self, leaves: Prefixes, seen_keys: Ints) -> Bools:
        keys = leaves.user * len(self.job.catalog) + leaves.node
        return seen_keys[seen_keys.searchsorted(keys)] == keys
