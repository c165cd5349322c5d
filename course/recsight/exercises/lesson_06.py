"""Exercises of lesson 06: what a schedule keeps, all schedules, the frontier and time saved."""

from itertools import product
from typing import Any

import numpy as np

from recsight.exercises.checking import Exercise

Row = tuple[int, ...]
Point = tuple[int, int]


def items_kept(ranks: list[Row], widths: Row) -> int:
    return sum(
        all(rank <= width for rank, width in zip(item, widths, strict=True)) for item in ranks
    )


def _drops_the_last_place(ranks: list[Row], widths: Row) -> int:
    """Ranks count from 1, so a width of 3 keeps rank 3 as well. Use `<=`."""
    return items_kept(ranks, tuple(width - 1 for width in widths))


def _one_step_is_enough(ranks: list[Row], widths: Row) -> int:
    """You kept an item that fits at any one step. It has to get through all of them."""
    return int(np.less_equal(ranks, widths).any(axis=1).sum())


def _compares_whole_tuples(ranks: list[Row], widths: Row) -> int:
    """Python compares tuples like words in a dictionary, so `(1, 9) <= (2, 2)` is true. Compare
    each step's rank with that step's width."""
    return sum(item <= widths for item in ranks)


def _rank_tables(rng: np.random.Generator, size: int) -> tuple[list[Row], Row]:
    steps = 2 + size // 5
    ranks = rng.integers(1, 6, (size, steps)).tolist()
    return [tuple(item) for item in ranks], tuple(rng.integers(2, 6, steps).tolist())


def ways_to_spend(budget: int, k: int) -> list[Row]:
    places = budget - 1  # the empty prefix takes one question
    return [
        (first, second, places - first - second, k)
        for first in range(1, places)
        for second in range(1, places - first)
    ]


def _forgets_the_root(budget: int, k: int) -> list[Row]:
    """Each of these is one over budget: the question about the empty prefix counts too."""
    return ways_to_spend(budget + 1, k)


def _allows_empty_steps(budget: int, k: int) -> list[Row]:
    """Some of your steps have width 0. A beam that keeps nothing finds nothing."""
    return [(a - 1, b - 1, c - 1, k) for a, b, c, _ in ways_to_spend(budget + 3, k)]


def _leaves_some_unspent(budget: int, k: int) -> list[Row]:
    """Some of your schedules cost less than the budget. We want those that spend all of it."""
    return [(*paid, k) for paid in product(range(1, budget), repeat=3) if sum(paid) < budget]


def _in_any_order(answer: Any, budget: int, k: int) -> bool:
    return sorted(map(tuple, answer)) == ways_to_spend(budget, k)


def _budgets(rng: np.random.Generator, size: int) -> tuple[int, int]:
    return 3 + size, int(rng.choice([5, 10]))


def worth_buying(offers: list[Point]) -> list[Point]:
    chosen: list[Point] = []
    for budget, lost in sorted(offers):  # cheapest first; at one budget, fewest lost first
        if not chosen or lost < chosen[-1][1]:
            chosen.append((budget, lost))
    return chosen


def _pays_more_for_the_same(offers: list[Point]) -> list[Point]:
    """You kept an offer that costs more and loses just as many. It has to lose fewer."""
    ordered = sorted(offers)
    return [offer for i, offer in enumerate(ordered) if all(offer[1] <= o[1] for o in ordered[:i])]


def _looks_only_next_door(offers: list[Point]) -> list[Point]:
    """You compared each offer with the one just before it, which may itself be a bad one. Compare
    it with the best so far."""
    ordered = sorted(offers)
    return [offer for i, offer in enumerate(ordered) if i == 0 or offer[1] < ordered[i - 1][1]]


def _best_of_each_budget(offers: list[Point]) -> list[Point]:
    """You kept the best offer at every budget. Drop it too if a cheaper one does as well."""
    return sorted(dict(sorted(offers, reverse=True)).items())


def _offers(rng: np.random.Generator, size: int) -> tuple[list[Point]]:
    cells = rng.choice(25, size + 1, replace=False).tolist()
    return ([(10 * (1 + cell // 5), cell % 5) for cell in cells],)


def time_saved(fixed: float, per_prefix: float, before: int, after: int) -> float:
    old, new = fixed + per_prefix * before, fixed + per_prefix * after
    return (old - new) / old


def _ignores_the_fixed_cost(fixed: float, per_prefix: float, before: int, after: int) -> float:
    """That is the share of the budget saved. The fixed cost is paid both before and after."""
    return 1 - after / before


def _divides_by_the_new_time(fixed: float, per_prefix: float, before: int, after: int) -> float:
    """You divided by the new time. A saving is a share of what you used to pay."""
    return -time_saved(fixed, per_prefix, after, before)


def _share_that_remains(fixed: float, per_prefix: float, before: int, after: int) -> float:
    """That is the share of the time that remains. We want the share that has gone."""
    return 1 - time_saved(fixed, per_prefix, before, after)


def _costs(rng: np.random.Generator, size: int) -> tuple[float, float, int, int]:
    after, cut = (50 * rng.integers(1, size + 1, 2)).tolist()
    return float(rng.integers(1, 10)), float(rng.choice([0.01, 0.02, 0.1])), after + cut, after


EXERCISES = [
    Exercise(
        items_kept,
        _rank_tables,
        hint="`zip(item, widths)` pairs each rank with its step's width, and `all(...)` says "
        "whether every pair fits.",
        mistakes=[_drops_the_last_place, _one_step_is_enough, _compares_whole_tuples],
    ),
    Exercise(
        ways_to_spend,
        _budgets,
        hint="Loop over the first two widths. The third is whatever is left, if that is 1 or more.",
        mistakes=[_forgets_the_root, _allows_empty_steps, _leaves_some_unspent],
        accepts=_in_any_order,
    ),
    Exercise(
        worth_buying,
        _offers,
        hint="Go through `sorted(offers)`, and remember the fewest items lost so far.",
        mistakes=[_pays_more_for_the_same, _looks_only_next_door, _best_of_each_budget],
    ),
    Exercise(
        time_saved,
        _costs,
        hint="Work out both times in full, then divide their difference by the old one.",
        mistakes=[_ignores_the_fixed_cost, _divides_by_the_new_time, _share_that_remains],
    ),
]
