"""A scored tree written down by hand."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from recsight.arrays import Floats, Ints
from recsight.search import Catalog, Recording, score_trees


def toy_tree(items: Mapping[Any, float]) -> tuple[Recording, list[list[str]]]:
    """One user's tree and its token names, from each item's tokens and probability.

    A prefix's probability is the sum of its items'. Tokens are numbered as they first appear.
    """
    paths = [[str(name).strip() for name in _tokens(item)] for item in items]
    chances = np.array(list(items.values()), dtype=float)
    if len({len(path) for path in paths}) != 1:
        raise ValueError("give at least one item, and the same number of tokens for each")
    if not (np.all(chances > 0) and chances.sum() <= 1 + 1e-6):
        raise ValueError(
            "probabilities must be above 0 and add up to at most 1, but the least is "
            f"{chances.min():g} and their sum is {chances.sum():g}"
        )
    labels = [list(dict.fromkeys(step)) for step in zip(*paths, strict=True)]
    codes = [[step.index(name) for step, name in zip(labels, path, strict=True)] for path in paths]

    mass: dict[tuple[int, ...], float] = defaultdict(float, {(): 1.0})
    for code, chance in zip(codes, chances, strict=True):
        for length in range(1, len(code) + 1):
            mass[tuple(code[:length])] += chance

    def scorer(users: Ints, prefixes: Ints) -> Floats:
        tokens = range(len(labels[prefixes.shape[1]]))
        shares = [[mass[*p, token] / mass[*p,] for token in tokens] for p in prefixes.tolist()]
        with np.errstate(divide="ignore"):
            return np.log(np.minimum(shares, 1))

    return score_trees(scorer, Catalog(codes), [0]), labels


def _tokens(item: Any) -> Any:
    return item if isinstance(item, tuple) else str(item).split("/")
