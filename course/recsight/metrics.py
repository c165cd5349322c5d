"""Ranking quality. Each function gives one figure per user; average them for the usual number.

`ranked` is (users, at least k) item rows, best first, with -1 padding a short list. `relevant` is
one item per user, or one array of items per user. A user with no relevant item has no score: the
figure is NaN, which `mean_interval` skips.
"""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from recsight.arrays import Bools, Floats, Ints

Relevant = Ints | Sequence[int] | Sequence[Ints] | Sequence[Sequence[int]]


def recall(ranked: ArrayLike, relevant: Relevant, k: int = 10) -> Floats:
    """The share of a user's relevant items that are in the top k."""
    hits, counts = _hits(ranked, relevant, k)
    return hits.sum(axis=1) / np.where(counts, counts, np.nan)


def ndcg(ranked: ArrayLike, relevant: Relevant, k: int = 10) -> Floats:
    """Hits weighted by 1 / log2(rank + 1), as a share of what a perfect top k would get."""
    hits, counts = _hits(ranked, relevant, k)
    discounts = 1 / np.log2(np.arange(k) + 2)
    ideal = np.concatenate([[np.nan], np.cumsum(discounts)])[np.minimum(counts, k)]
    return hits @ discounts[: hits.shape[1]] / ideal


def mean_interval(values: ArrayLike) -> tuple[float, float, float]:
    """The mean over users and the ends of its 95% interval, by the normal approximation."""
    scores = np.asarray(values, dtype=float)
    scores = scores[~np.isnan(scores)]
    if not len(scores):
        raise ValueError("no user has a score to average")
    mean = float(scores.mean())
    spread = scores.std(ddof=1) if len(scores) > 1 else np.nan
    margin = float(NormalDist().inv_cdf(0.975) * spread / np.sqrt(len(scores)))
    return mean, mean - margin, mean + margin


def _hits(ranked: ArrayLike, relevant: Relevant, k: int) -> tuple[Bools, Ints]:
    """Which of the top k places hold a relevant item, and how many such items each user has."""
    if k < 1:
        raise ValueError(f"k must be at least 1, not {k}")
    top = np.asarray(ranked)
    if top.ndim != 2 or len(top) != len(relevant) or not len(top):
        raise ValueError(
            f"expected a row of ranked items for each of {len(relevant)} users, "
            f"got shape {top.shape}"
        )
    top = top[:, :k]
    if np.ndim(relevant[0]) == 0:
        hits = (top == np.asarray(relevant)[:, None]) & (top >= 0)
        return hits & (hits.cumsum(axis=1) == 1), np.ones(len(top), dtype=int)

    # One number per (user, item) pair, so that a single sorted search serves all users.
    users = np.arange(len(top))
    owners = np.repeat(users, [np.size(items) for items in relevant])
    items = np.concatenate(relevant).astype(np.int64)
    stride = max(int(items.max(initial=0)), int(top.max(initial=0))) + 1
    wanted = np.sort((owners * stride + items)[items >= 0])
    wanted = wanted[np.diff(wanted, prepend=-1) > 0]
    offered = np.where(top >= 0, users[:, None] * stride + top, -1).ravel()
    found = np.flatnonzero(np.append(wanted, -2)[np.searchsorted(wanted, offered)] == offered)
    hits = np.zeros(top.size, dtype=bool)
    hits[found[np.unique(offered[found], return_index=True)[1]]] = True  # a repeat counts once
    return hits.reshape(top.shape), np.bincount(wanted // stride, minlength=len(top))
