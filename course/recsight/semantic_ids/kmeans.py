"""RQ-KMeans: cluster the vectors, then cluster what the clusters missed, and so on."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from recsight.arrays import Floats
from recsight.semantic_ids.quantization import Quantization, checked_vectors

# More items barely move the centres, and k-means needs ever more rounds to settle on them.
MOST_FITTED, FEWEST_PER_CODE = 32_768, 64


def rq_kmeans(vectors: Floats, levels: int = 3, size: int = 256, seed: int = 0) -> Quantization:
    residuals = checked_vectors(vectors, levels, size)
    codes, codebooks = [], []
    count = min(len(residuals), max(MOST_FITTED, FEWEST_PER_CODE * size))
    fitted = np.sort(np.random.default_rng(seed).choice(len(residuals), count, replace=False))
    for level in range(levels):
        # Threads add up the centres in a varying order, and the same seed must give the same IDs.
        with threadpool_limits(1), warnings.catch_warnings():
            # Fewer distinct vectors than codes is reported by `usage`, and refused if severe.
            warnings.simplefilter("ignore", ConvergenceWarning)
            clusters = KMeans(size, n_init=1, random_state=seed + level).fit(residuals[fitted])
            labels = clusters.predict(residuals)
        residuals = residuals - clusters.cluster_centers_[labels]
        codes.append(labels)
        codebooks.append(clusters.cluster_centers_)
    return Quantization(np.column_stack(codes).astype(np.int64), np.stack(codebooks))
