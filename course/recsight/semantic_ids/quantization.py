"""What a quantiser returns, and how its codes become one-to-one semantic IDs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import entropy

from recsight.arrays import Floats, Ints

COLLAPSE_SHARE = 0.1  # a level that uses less of its codebook than this has collapsed


class CollapseError(ValueError):
    """A quantiser put nearly all items on a few codes."""


@dataclass(frozen=True, eq=False)
class Quantization:
    codes: Ints  # (items, levels); items may share a code
    codebooks: Floats  # (levels, codebook size, dimensions)

    def usage(self) -> pd.DataFrame:
        return usage(self.codes, self.codebooks.shape[1])

    def semantic_ids(self, seed: int = 0) -> Ints:
        """(items, levels + 1) distinct IDs. A collapsed quantiser is refused."""
        size = self.codebooks.shape[1]
        # With few items, the deeper levels have nothing left to tell apart.
        needed = COLLAPSE_SHARE * min(size, len(self.codes))
        for level, used in enumerate(self.usage()["tokens used"], start=1):
            if used < needed and collisions(self.codes[:, : level - 1]).sharing > size:
                raise CollapseError(
                    f"the quantiser collapsed: level {level} uses {used} of its {size} tokens. "
                    "Check that the item vectors differ, or use a smaller codebook"
                )
        return add_collision_token(self.codes, seed)


@dataclass(frozen=True)
class Collisions:
    items: int
    distinct_codes: int
    sharing: int  # items whose code is also another item's
    largest_group: int


def usage(codes: Ints, size: int) -> pd.DataFrame:
    """Per level: how much of the codebook is used, and how evenly (at most log2(size) bits)."""
    counts = np.stack([np.bincount(tokens, minlength=size) for tokens in codes.T])
    table = {
        "tokens used": np.count_nonzero(counts, axis=1),
        "share used": np.count_nonzero(counts, axis=1) / size,
        "entropy (bits)": entropy(counts, base=2, axis=1),
    }
    return pd.DataFrame(table, index=pd.RangeIndex(1, len(counts) + 1, name="level"))


def collisions(codes: Ints) -> Collisions:
    sizes = np.unique(codes, axis=0, return_counts=True)[1]
    return Collisions(len(codes), len(sizes), int(sizes[sizes > 1].sum()), int(sizes.max()))


def add_collision_token(codes: Ints, seed: int = 0) -> Ints:
    """Append a token that counts 0, 1, 2, ... among the items that share a code.

    The order is random: Amazon lists one day's purchases by item id, so row order leaks the label.
    """
    shuffled = pd.DataFrame(codes).iloc[np.random.default_rng(seed).permutation(len(codes))]
    places = shuffled.groupby(list(shuffled.columns)).cumcount().sort_index()
    return np.column_stack([codes, places.to_numpy()])


def checked_vectors(vectors: Floats, levels: int, size: int) -> Floats:
    vectors = np.array(vectors, dtype=np.float32)
    if vectors.ndim != 2 or not vectors.size or not np.isfinite(vectors).all():
        raise ValueError("vectors must be an (items, dimensions) array of finite numbers")
    if levels < 1 or not 1 <= size <= len(vectors):
        raise ValueError(
            f"need at least 1 level and a codebook size in 1 .. {len(vectors)} (the number of "
            f"items), not {levels} levels of {size}"
        )
    return vectors
