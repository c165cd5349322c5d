"""Exact search, and the recordings made from it."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from recsight.search.catalog import Catalog
from recsight.search.checks import at_least_one
from recsight.search.expansion import BATCH_SIZE, Job, Seen
from recsight.search.prefixes import Prefixes
from recsight.search.ranking import Ranking
from recsight.search.recording import Recording
from recsight.search.scorers import Scorer
from recsight.search.sweep import Sweep, finished_sweeps

MAX_EXPANDED = 100_000


def exact_top_k(
    scorer: Scorer,
    catalog: Catalog,
    users: ArrayLike,
    k: int = 10,
    *,
    exclude: Seen | None = None,
    softmax: str | None = None,
    max_expanded: int = MAX_EXPANDED,
    batch_size: int = BATCH_SIZE,
) -> Ranking:
    """Each user's k best items, as scoring the whole catalogue would find them.

    Raises ValueError if a user needs more than `max_expanded` prefixes.
    `exclude` and `softmax` are as in `beam_search`.
    """
    job = Job(scorer, catalog, users, exclude, softmax)
    k = at_least_one(k, "k")
    ranking = Ranking._blank(len(job.users), k)
    for sweep in finished_sweeps(job, k, max_expanded, batch_size):
        ranking._fill(sweep.batch, catalog, sweep.leaves, sweep.expander.expanded)
    return ranking


def record(
    scorer: Scorer,
    catalog: Catalog,
    users: ArrayLike,
    k: int = 10,
    *,
    exclude: Seen | None = None,
    softmax: str | None = None,
    max_expanded: int = MAX_EXPANDED,
    batch_size: int = BATCH_SIZE,
) -> Recording:
    """Run `exact_top_k`, and keep what it takes to replay any beam without the model."""
    job = Job(scorer, catalog, users, exclude, softmax)
    k = at_least_one(k, "k")
    sweeps = finished_sweeps(job, k, max_expanded, batch_size)
    return _recording(job, k, sweeps, whole_trees=False)


def score_trees(
    scorer: Scorer,
    catalog: Catalog,
    users: ArrayLike,
    k: int = 10,
    *,
    exclude: Seen | None = None,
    softmax: str | None = None,
    max_expanded: int = MAX_EXPANDED,
    batch_size: int = BATCH_SIZE,
) -> Recording:
    """Score every prefix: a recording with no bound, which keeps tokens, scores and items too."""
    job = Job(scorer, catalog, users, exclude, softmax)
    k = at_least_one(k, "k")
    prefixes = 1 + sum(catalog.prefix_counts[:-1])
    if prefixes > at_least_one(max_expanded, "max_expanded"):
        raise ValueError(
            f"a whole tree takes {prefixes:,} prefixes, past max_expanded={max_expanded:,}: "
            "raise the limit, or use record"
        )
    # Asking for more items than there are means that no bound is ever found.
    sweeps = finished_sweeps(job, len(catalog) + 1, max_expanded, batch_size)
    return _recording(job, k, sweeps, whole_trees=True)


def _recording(job: Job, k: int, sweeps: Iterable[Sweep], whole_trees: bool) -> Recording:
    catalog = job.catalog

    def recorded(levels: list[Prefixes]) -> Recording:
        recording = Recording(
            counts=tuple(level.counts() for level in levels),
            parents=tuple(level.parent.astype(np.int32) for level in levels),
            k=k,
            softmax=job.softmax,
            seen_excluded=job.exclude is not None,
        )
        if not whole_trees:
            return recording
        nodes = [level.node for level in levels]
        return replace(
            recording,
            tokens=tuple(catalog.tokens[d][nodes[d]].astype(np.int64) for d in range(len(nodes))),
            scores=tuple(level.score for level in levels),
            items=catalog.leaf_items[nodes[-1]],
        )

    parts = [recorded(sweep.ranked_levels()) for sweep in sweeps]
    return Recording.concatenate(parts or [recorded([Prefixes.roots(0)] * catalog.depth)])
