"""Long vectors to short ones of length 1, keeping the directions in which items differ most."""

import numpy as np
from scipy.sparse import spmatrix
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.preprocessing import normalize

from recsight.arrays import Floats

DIMENSIONS = 128


def main_axes(vectors: Floats) -> Floats:
    projection = PCA(min(DIMENSIONS, *vectors.shape), svd_solver="covariance_eigh")
    return normalize(projection.fit_transform(vectors)).astype(np.float32)


def sparse_main_axes(weights: spmatrix) -> Floats:
    projection = TruncatedSVD(min(DIMENSIONS, *weights.shape), random_state=0)
    return normalize(projection.fit_transform(weights)).astype(np.float32)
