"""Random search problems, and the plain, slow searches that the fast ones must equal."""

import itertools
from dataclasses import dataclass

import numpy as np

from recsight.search import Catalog


@dataclass
class Problem:
    """A catalogue and a scorer that looks its answers up in tables[d][user, *prefix, token]."""

    codes: np.ndarray
    tables: list[np.ndarray]
    exclude: list[list[int]] | None = None

    def __post_init__(self):
        self.catalog = Catalog(self.codes)
        self.users = range(len(self.tables[0]))
        self.paths = [tuple(code) for code in self.codes.tolist()]

    def __call__(self, users, prefixes):
        return self.tables[prefixes.shape[1]][users, *prefixes.T]

    def score(self, user, prefix):
        total = np.float32(0)
        for depth in range(len(prefix)):
            total += self.tables[depth][user, *prefix[: depth + 1]]
        return total

    def ranked(self, user, length, under=None):
        """The possible prefixes of one length, best first; only children of `under` if given."""
        prefixes = {path[:length] for path in self.paths}
        if self.exclude:
            prefixes -= {self.paths[item] for item in self.exclude[user]}
        scored = sorted((-self.score(user, prefix), prefix) for prefix in prefixes)
        return [p for cost, p in scored if cost < np.inf and (under is None or p[:-1] in under)]

    def candidates(self, user, widths):
        """What each step of a beam chooses from, best first."""
        steps, beam = [], [()]
        for length, width in enumerate(widths, start=1):
            steps.append(self.ranked(user, length, under=beam))
            beam = steps[-1][:width]
        return steps

    def beam(self, user, widths):
        return self.candidates(user, widths)[-1][: widths[-1]]

    def exact(self, user, k):
        return self.ranked(user, self.catalog.depth)[:k]

    def fall(self, user, widths, path):
        """The step that prunes a path, and its rank there if it has one; (0, 0) if none does."""
        for step, candidates in enumerate(self.candidates(user, widths), start=1):
            prefix = path[:step]
            if prefix not in candidates[: widths[step - 1]]:
                return step, candidates.index(prefix) + 1 if prefix in candidates else None
        return 0, 0

    def assert_ranking(self, ranking, expected, length):
        assert ranking.items.shape == ranking.scores.shape == (len(expected), length)
        for user, paths in enumerate(expected):
            padding = length - len(paths)
            items = [self.paths.index(path) for path in paths]
            scores = [self.score(user, path) for path in paths]
            assert ranking.items[user].tolist() == items + [-1] * padding
            assert ranking.scores[user].tolist() == scores + [-np.inf] * padding


def log_softmax(logits):
    shifted = logits - logits.max(axis=-1, keepdims=True)
    return (shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))).astype(np.float32)


def smooth_problem(seed, sizes, items, users, sharpness=1.5):
    rng = np.random.default_rng(seed)
    every_code = np.array(list(itertools.product(*map(range, sizes))))
    tables = [
        log_softmax(sharpness * rng.normal(size=(users, *sizes[: depth + 1])))
        for depth in range(len(sizes))
    ]
    return Problem(rng.permutation(every_code)[:items], tables)


def random_problem(seed):
    """Depth 1 to 5. By turns smooth, full of ties and zeros, and with impossible tokens."""
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, 6, size=rng.integers(1, 6))
    problem = smooth_problem(seed, sizes, items=rng.integers(1, 60), users=rng.integers(1, 6))
    for table in problem.tables:
        if seed % 3:
            table[:] = -rng.integers(0, 3, size=table.shape) / 2
        if seed % 3 == 2:
            table[rng.random(table.shape) < 0.2] = -np.inf
    if seed % 2:
        items = len(problem.codes)
        problem.exclude = [
            rng.integers(items, size=rng.integers(items + 1)).tolist() for _ in problem.users
        ]
    return problem


def random_widths(rng, depth):
    return tuple(rng.choice([1, 2, 3, 4, 6, 9, 100], size=depth).tolist())
