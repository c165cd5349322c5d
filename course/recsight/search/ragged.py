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


def tiles(owners: Ints) -> tuple[Ints, Ints, int]:
    """Deal rows, grouped by owner, into equal tiles of one owner each.

    Returns each tile's owner, each row's cell among all the tiles, and the cells in a tile.
    An owner with many rows takes several tiles, which keeps the empty cells under a half.
    """
    edges = np.flatnonzero(np.concatenate([[True], owners[1:] != owners[:-1], [True]]))
    counts = edges[1:] - edges[:-1]
    size = -(-len(owners) // len(counts))
    if counts.max() * len(counts) < 1.5 * len(owners):  # nearly equal: a tile each wastes less
        size = int(counts.max())
    taken = -(-counts // size)
    return owners[edges[:-1]].repeat(taken), ranges((taken.cumsum() - taken) * size, counts), size
