"""Exercises of lesson 07: a paired difference, a verdict, and identical lists."""

import numpy as np

from recsight.exercises.checking import Exercise

Interval = tuple[float, float]


def paired_interval(before: list[float], after: list[float]) -> Interval:
    gains = np.subtract(after, before)
    margin = 1.96 * gains.std(ddof=1) / np.sqrt(len(gains))
    return gains.mean() - margin, gains.mean() + margin


def _treats_users_as_strangers(before: list[float], after: list[float]) -> Interval:
    """You added up the spreads of the two lists, as if they came from different users. They are
    the same users: subtract first, then take the spread of the differences."""
    margin = 1.96 * np.sqrt((np.var(before, ddof=1) + np.var(after, ddof=1)) / len(before))
    gain = np.mean(after) - np.mean(before)
    return gain - margin, gain + margin


def _forgets_the_root(before: list[float], after: list[float]) -> Interval:
    """That is the spread of single users. The mean of n users is steadier: divide by √n."""
    gains = np.subtract(after, before)
    return gains.mean() - 1.96 * gains.std(ddof=1), gains.mean() + 1.96 * gains.std(ddof=1)


def _divides_by_n(before: list[float], after: list[float]) -> Interval:
    """Nearly. NumPy's `std` needs `ddof=1` when the mean comes from the same sample."""
    gains = np.subtract(after, before)
    margin = 1.96 * gains.std() / np.sqrt(len(gains))
    return gains.mean() - margin, gains.mean() + margin


def _subtracts_backwards(before: list[float], after: list[float]) -> Interval:
    """The sign is the wrong way round. The gain is `after` minus `before`."""
    return paired_interval(after, before)


def verdict(intervals: list[Interval]) -> str:
    wins = [low > 0 for low, high in intervals]
    if all(wins):
        return "holds"
    return "holds in part" if any(wins) else "does not hold"


def _trusts_the_middle(intervals: list[Interval]) -> str:
    """You counted a positive *mean* as a win. While the interval includes 0, it could be luck."""
    return verdict([((low + high) / 2, high) for low, high in intervals])


def _trusts_the_top(intervals: list[Interval]) -> str:
    """You looked at the upper end. A gain is clear only if the *lower* end is above 0."""
    return verdict([(high, high) for _, high in intervals])


def _needs_one_win(intervals: list[Interval]) -> str:
    """One win is not enough. The claim holds only if it wins in every setting."""
    return verdict(intervals).replace(" in part", "")


def same_list_share(lists: list[list[int]], others: list[list[int]]) -> float:
    return sum(a == b for a, b in zip(lists, others, strict=True)) / len(lists)


def _ignores_the_order(lists: list[list[int]], others: list[list[int]]) -> float:
    """You compared sets. The same items in another order make another page."""
    return same_list_share(list(map(sorted, lists)), list(map(sorted, others)))


def _counts_places(lists: list[list[int]], others: list[list[int]]) -> float:
    """You counted matching places. One different place makes a user's whole list different."""
    return float(np.mean(np.equal(lists, others)))


def _user_recalls(rng: np.random.Generator, size: int) -> tuple[list[float], list[float]]:
    before, after = (rng.integers(5, 11, size=(2, size + 1)) / 10).tolist()
    return before, after


def _intervals(rng: np.random.Generator, size: int) -> tuple[list[Interval]]:
    lows = rng.choice([-4, -2, -1, 1, 2], size=1 + size // 3).tolist()
    return ([(low, low + 3) for low in lows],)


def _two_beams(rng: np.random.Generator, size: int) -> tuple[list[list[int]], list[list[int]]]:
    rows = [rng.permutation(9)[:4] for _ in range(1 + size // 2)]
    changes = [[0, 1, 2], [0, 2, 1], [0, 1, 3]]  # none, a swap, another item
    others = [row[changes[rng.integers(3)]].tolist() for row in rows]
    return [row[:3].tolist() for row in rows], others


EXERCISES = [
    Exercise(
        paired_interval,
        _user_recalls,
        hint="Start with `gains = np.subtract(after, before)`. The rest needs only `gains`.",
        mistakes=[
            _treats_users_as_strangers,
            _forgets_the_root,
            _divides_by_n,
            _subtracts_backwards,
        ],
    ),
    Exercise(
        verdict,
        _intervals,
        hint="Make a list of `True` and `False`, one per setting. Then use `all` and `any`.",
        mistakes=[_trusts_the_middle, _trusts_the_top, _needs_one_win],
    ),
    Exercise(
        same_list_share,
        _two_beams,
        hint="`==` on two Python lists compares their order too.",
        mistakes=[_ignores_the_order, _counts_places],
    ),
]
