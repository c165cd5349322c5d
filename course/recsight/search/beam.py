"""Beam search with a width per step."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from recsight.arrays import Ints
from recsight.search.catalog import Catalog
from recsight.search.checks import one_per_user
from recsight.search.expansion import BATCH_SIZE, Expander, Job, Seen
from recsight.search.prefixes import Prefixes
from recsight.search.ranking import Ranking
from recsight.search.schedules import Schedule, checked_schedule
from recsight.search.scorers import Scorer


def beam_search(
    scorer: Scorer,
    catalog: Catalog,
    users: ArrayLike,
    widths: Iterable[int],
    *,
    follow: ArrayLike | None = None,
    exclude: Seen | None = None,
    softmax: str | None = None,
    batch_size: int = BATCH_SIZE,
) -> Ranking:
    """At each step, pool the children of all kept prefixes and keep that step's width of them.

    `follow` names an item for each user, and `fell_at` then says which step pruned it.
    `exclude` lists items for each user that the last step may not return.
    `softmax` is "vocabulary", "level" or "children"; by default, the scorer's own.
    """
    job = Job(scorer, catalog, users, exclude, softmax)
    widths = checked_schedule(widths, catalog.depth)
    followed = fell_at = None
    if follow is not None:
        followed = catalog.leaves(follow, "follow")
        one_per_user(followed, len(job.users), "follow")
        fell_at = np.zeros(len(job.users), dtype=np.int64)

    ranking = Ranking._blank(len(job.users), widths[-1], fell_at)
    size = job.fitting_batch(batch_size, widths)
    for start in range(0, len(job.users), size):
        batch = slice(start, start + size)
        expander = Expander(job, batch)
        beams = _beams(expander, widths)
        ranking._fill(batch, catalog, beams[-1], expander.expanded)
        if followed is not None and fell_at is not None:
            fell_at[batch] = _first_prune(beams, catalog.paths(followed[batch]))
    return ranking


def _beams(expander: Expander, widths: Schedule) -> list[Prefixes]:
    """What each step keeps."""
    beams = [Prefixes.roots(len(expander.users))]
    for depth, width in enumerate(widths):
        children = expander.expand(depth, beams[-1])
        beams.append(children[children.best(width)])
    return beams[1:]


def _first_prune(beams: list[Prefixes], path: list[Ints]) -> Ints:
    """The first step whose beam lacks each user's node on the path, or 0 if none does."""
    steps_survived = np.zeros(beams[0].users, dtype=np.int64)
    for beam, nodes in zip(beams, path, strict=True):
        steps_survived[beam.user[beam.node == nodes[beam.user]]] += 1
    return np.where(steps_survived == len(beams), 0, steps_survived + 1)
