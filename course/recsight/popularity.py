"""The baseline every recommender has to beat: offer everyone the best sellers."""

from collections.abc import Sequence

import numpy as np

from recsight.arrays import Ints


def most_popular(train: Sequence[Ints], k: int = 10, exclude: Sequence[Ints] | None = None) -> Ints:
    """For each user, the k items with most training rows: (users, k), ties to the smaller row.

    `exclude` names each user's items to skip, usually those already seen. -1 pads a short list.
    """
    if k < 1:
        raise ValueError(f"k must be at least 1, not {k}")
    counts = np.bincount(np.concatenate(train))
    chart = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].tolist()
    ranked = np.full((len(train if exclude is None else exclude), k), -1)
    if exclude is None:
        ranked[:, : len(chart)] = chart[:k]
        return ranked
    for user, items in enumerate(exclude):
        skipped = set(items.tolist())
        best = [item for item in chart[: k + len(skipped)] if item not in skipped][:k]
        ranked[user, : len(best)] = best
    return ranked
