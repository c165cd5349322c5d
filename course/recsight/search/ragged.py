"""Lists of unequal length, laid end to end in one flat array."""

import numpy as np

from recsight.arrays import Ints


def offsets(counts: Ints) -> Ints:
    """Where each list starts, then where the last one ends: [2, 3] gives [0, 2, 5]."""
    edges = np.zeros(len(counts) + 1, dtype=np.int64)
    counts.cumsum(out=edges[1:])
    return edges


def ranges(starts: Ints, counts: Ints) -> Ints:
    """Several ranges, joined: starts [7, 0] and counts [2, 3] give [7, 8, 0, 1, 2]."""
    joined = (starts + counts - counts.cumsum(dtype=np.int64)).repeat(counts)
    joined += np.arange(len(joined))
    return joined
