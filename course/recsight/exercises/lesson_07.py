"""Exercises of lesson 07: a paired difference, a verdict, and a ceiling on the time saved."""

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


def time_saved(fixed: float, per_prefix: float, old_budget: int, new_budget: int) -> float:
    return 1 - (fixed + per_prefix * new_budget) / (fixed + per_prefix * old_budget)


def _forgets_the_fixed_cost(_: float, per_prefix: float, old_budget: int, new_budget: int) -> float:
    """That is the share of the *budget* saved. The fixed cost is paid either way."""
    return time_saved(0, per_prefix, old_budget, new_budget)


def _gives_the_share_left(fixed: float, per_prefix: float, old: int, new: int) -> float:
    """That is the share of the time that is left. The share saved is 1 minus that."""
    return 1 - time_saved(fixed, per_prefix, old, new)


def _user_recalls(rng: np.random.Generator, size: int) -> tuple[list[float], list[float]]:
    before, after = (rng.integers(5, 11, size=(2, size + 1)) / 10).tolist()
    return before, after


def _intervals(rng: np.random.Generator, size: int) -> tuple[list[Interval]]:
    lows = rng.choice([-4, -2, -1, 1, 2], size=1 + size // 3).tolist()
    return ([(low, low + 3) for low in lows],)


def _costs(rng: np.random.Generator, size: int) -> tuple[float, float, int, int]:
    new, extra = (10 * rng.integers(1, size + 2, size=2)).tolist()
    return float(rng.integers(1, 5)), int(rng.integers(1, 5)) / 100, new + extra, new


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
        time_saved,
        _costs,
        hint="Work out the time of one call at each budget, then compare the two.",
        mistakes=[_forgets_the_fixed_cost, _gives_the_share_left],
    ),
]
