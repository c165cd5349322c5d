"""Exercises of lesson 12: from items to tokens, unchanged lists, and the cheapest schedule."""

import numpy as np

from recsight.exercises.checking import Exercise

Chances = dict[str, float]
Lists = list[list[int]]
Frontier = list[tuple[int, float, float]]


def next_token(chances: Chances, prefix: str) -> Chances:
    totals: Chances = {}
    for item, chance in chances.items():
        if item.startswith(prefix):
            token = item[len(prefix)]
            totals[token] = totals.get(token, 0) + chance
    return {token: total / sum(totals.values()) for token, total in totals.items()}


def _families(chances: Chances, prefix: str) -> dict[str, list[float]]:
    return {
        token: [chance for item, chance in chances.items() if item.startswith(prefix + token)]
        for token in next_token(chances, prefix)
    }


def _not_divided(chances: Chances, prefix: str) -> Chances:
    """Those are the probabilities of the longer prefixes. The search has already counted
    `prefix` itself, so divide by its total: your answers should add up to 1."""
    return {token: sum(family) for token, family in _families(chances, prefix).items()}


def _best_member(chances: Chances, prefix: str) -> Chances:
    """You kept only each family's best item. A token stands for all the items under it, so add
    them up."""
    best = {token: max(family) for token, family in _families(chances, prefix).items()}
    return {token: chance / sum(best.values()) for token, chance in best.items()}


def _shops(rng: np.random.Generator, size: int) -> tuple[Chances, str]:
    every = [a + b + c for a in "ab" for b in "xy" for c in "123"]
    items = sorted(rng.choice(every, size + 2, replace=False).tolist())
    twentieths = 1 + rng.multinomial(20 - len(items), np.full(len(items), 1 / len(items)))
    prefix = items[rng.integers(len(items))][: rng.integers(3)]
    return dict(zip(items, (twentieths / 20).tolist(), strict=True)), prefix


def same_list(before: Lists, after: Lists, k: int) -> float:
    same = [old[:k] == new[:k] for old, new in zip(before, after, strict=True)]
    return sum(same) / len(same)


def _ignores_order(before: Lists, after: Lists, k: int) -> float:
    """You compared sets. The same items in another order are another page to the user."""
    return same_list([sorted(old[:k]) for old in before], [sorted(new[:k]) for new in after], k)


def _counts_places(before: Lists, after: Lists, k: int) -> float:
    """That is the share of places that match. Count users: one changed place changes a list."""
    return float(np.equal(before, after)[:, :k].mean())


def _compares_everything(before: Lists, after: Lists, k: int) -> float:
    """You compared the whole lists. Nobody sees what comes after the first `k` items."""
    return same_list(before, after, len(before[0]))


def _pages(rng: np.random.Generator, size: int) -> tuple[Lists, Lists, int]:
    before = [rng.permutation(9)[:3].tolist() for _ in range(size)]
    changes = [[0, 1, 2], [1, 0, 2], [0, 1, 3], [0, 2, 3]]
    after = [[[*old, 9][place] for place in changes[rng.integers(4)]] for old in before]
    return before, after, 2


def cheapest(frontier: Frontier, target: float) -> tuple[int, float]:
    enough = [(budget, held_out) for budget, tuning, held_out in frontier if tuning >= target]
    return min(enough)


def _chooses_on_held_out(frontier: Frontier, target: float) -> tuple[int, float]:
    """You chose by the held-out figure. Once those users have had a say in the choice, their
    figure flatters it too. Choose by the tuning users."""
    return cheapest([(budget, held_out, held_out) for budget, _, held_out in frontier], target)


def _reports_tuning(frontier: Frontier, target: float) -> tuple[int, float]:
    """That is the right budget, but the tuning users' figure. Report the held-out one, even when
    it misses the target."""
    return cheapest([(budget, tuning, tuning) for budget, tuning, _ in frontier], target)


def _must_exceed(frontier: Frontier, target: float) -> tuple[int, float]:
    """A budget that exactly meets the target is enough, so use `>=`."""
    return cheapest(frontier, target + 1e-6)


def _frontiers(rng: np.random.Generator, size: int) -> tuple[Frontier, float]:
    tuning = np.sort(rng.choice(np.arange(85, 99), size, replace=False)).tolist()
    rows = [
        (10 * place, percent / 100, (percent - int(rng.integers(1, 3))) / 100)
        for place, percent in enumerate([*tuning, 100], start=1)
    ]
    return rows, (int(rng.choice(tuning)) - int(rng.integers(2))) / 100


EXERCISES = [
    Exercise(
        next_token,
        _shops,
        hint="Keep the items that start with `prefix`, and add up their chances by the letter "
        "that comes next, `item[len(prefix)]`. What should the answers add up to?",
        mistakes=[_not_divided, _best_member],
    ),
    Exercise(
        same_list,
        _pages,
        hint="`zip(before, after)` pairs up each user's lists, and `==` on two lists compares "
        "them in order.",
        mistakes=[_ignores_order, _counts_places, _compares_everything],
    ),
    Exercise(
        cheapest,
        _frontiers,
        hint="One of the two figures may take part in the choice. The other may only be read out.",
        mistakes=[_chooses_on_held_out, _reports_tuning, _must_exceed],
    ),
]
