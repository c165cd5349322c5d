"""Ranking quality. Each function gives one figure per user; average them for the usual number."""

import numpy as np

from recsight.arrays import Floats, Ints


def recall(ranked: Ints, relevant: Ints, k: int = 10) -> Floats:
    return (ranked[:, :k] == relevant[:, None]).any(axis=1).astype(float)


def ndcg(ranked: Ints, relevant: Ints, k: int = 10) -> Floats:
    hits = ranked[:, :k] == relevant[:, None]
    return hits @ (1 / np.log2(np.arange(hits.shape[1]) + 2))
