"""Exercises of lesson 05: the prefix bound, Search Recall, first-prune depth and blame."""

import numpy as np

from recsight.exercises.checking import Exercise

Items = list[int]


def worth_opening(prefixes: dict[str, float], found: list[float], k: int) -> set[str]:
    if len(found) < k:  # the list is not full, so any item would get in
        return set(prefixes)
    bar = sorted(found, reverse=True)[k - 1]
    return {prefix for prefix, score in prefixes.items() if score >= bar}


def _bar_is_the_best(prefixes: dict[str, float], found: list[float], k: int) -> set[str]:
    """You set the bar at the best item so far. To enter the top `k`, an item only has to match
    the `k`-th best."""
    return worth_opening(prefixes, found, 1) if len(found) >= k else set(prefixes)


def _drops_ties(prefixes: dict[str, float], found: list[float], k: int) -> set[str]:
    """You dropped a prefix that exactly meets the bar. If its next token is certain, its item
    ties with the `k`-th best, so use `>=`."""
    return worth_opening(prefixes, [score + 0.01 for score in found], k)


def _bar_before_the_list_is_full(
    prefixes: dict[str, float], found: list[float], k: int
) -> set[str]:
    """With fewer than `k` items found there is no bar yet: every prefix is worth opening."""
    return worth_opening(prefixes, found, min(k, len(found)))


def _indexes_past_the_end(prefixes: dict[str, float], found: list[float], k: int) -> set[str]:
    """There may be no `k`-th best item yet. Then every prefix is worth opening."""
    bar = sorted(found, reverse=True)[k - 1]
    return {prefix for prefix, score in prefixes.items() if score >= bar}


def _frontiers(rng: np.random.Generator, size: int) -> tuple[dict[str, float], list[float], int]:
    scores = (-rng.integers(1, 9, size) / 2).tolist()
    found = (-rng.integers(1, 9, 1 + size // 2) / 2).tolist()
    return dict(zip("abcdefgh", scores, strict=False)), found, int(rng.integers(1, 4))


def search_recall(beam_items: Items, exact_items: Items) -> float:
    return len(set(beam_items) & set(exact_items)) / len(exact_items)


def _compares_places(beam_items: Items, exact_items: Items) -> float:
    """You compared the lists place by place. When one item is lost, those below it move up a
    place, but they have still been found."""
    return float(np.mean(np.equal(beam_items, exact_items)))


def _divides_by_the_union(beam_items: Items, exact_items: Items) -> float:
    """You divided by the items in either list. Divide by the exact items: they are what the beam
    should have found."""
    return len({*beam_items} & {*exact_items}) / len({*beam_items, *exact_items})


def _share_lost(beam_items: Items, exact_items: Items) -> float:
    """That is the share that was lost. Search Recall is the share that was found."""
    return 1 - search_recall(beam_items, exact_items)


def _lists(rng: np.random.Generator, size: int) -> tuple[Items, Items]:
    best_first = rng.permutation(30)[: size + 2]
    survivors = np.sort(rng.choice(size + 2, size, replace=False))
    return best_first[survivors].tolist(), best_first[:size].tolist()


def first_prune_depth(item: str, beams: list[list[str]]) -> int:
    for step, beam in enumerate(beams, start=1):
        if item[:step] not in beam:
            return step
    return 0


def _steps_from_zero(item: str, beams: list[list[str]]) -> int:
    """That is the last step that the item survived, or else an index. Steps count from 1, and
    we want the first one that it is missing from."""
    return max(first_prune_depth(item, beams) - 1, 0)


def _last_missing_step(item: str, beams: list[list[str]]) -> int:
    """Once pruned, an item is missing from every later step too. Return at the first."""
    return len(beams) if first_prune_depth(item, beams) else 0


def _looks_for_the_whole_item(item: str, beams: list[list[str]]) -> int:
    """You looked for the whole item at every step. After step `d`, the beam holds prefixes of
    `d` tokens: compare `item[:d]`."""
    return next((step for step, beam in enumerate(beams, 1) if item not in beam), 0)


def _traces(rng: np.random.Generator, size: int) -> tuple[str, list[list[str]]]:
    beams = [[""]]
    for _ in range(2 + size // 4):
        pool = [prefix + token for prefix in beams[-1] for token in "abc"]
        beams.append(rng.choice(pool, 2, replace=False).tolist())
    # An item that follows a survivor for a while, so that it can fall at any step.
    start = str(rng.choice(beams[rng.integers(len(beams))]))
    ending = "".join(rng.choice(list("abc"), len(beams) - 1 - len(start)))
    return start + ending, beams[1:]


def blame(target: int, beam_items: Items, exact_items: Items) -> str:
    if target in beam_items:
        return "hit"
    return "search" if target in exact_items else "model"


def _swaps_the_culprits(target: int, beam_items: Items, exact_items: Items) -> str:
    """The culprits are swapped. If the target is in the exact list, the model did its job."""
    culprit = blame(target, beam_items, exact_items)
    return {"search": "model", "model": "search"}.get(culprit, culprit)


def _denies_lucky_hits(target: int, beam_items: Items, exact_items: Items) -> str:
    """A target can be in the beam's list without being in the exact one, by taking the place of
    a lost item. The user still sees it, so it is a hit."""
    return blame(target, beam_items, exact_items) if target in exact_items else "model"


def _blames_any_loss(target: int, beam_items: Items, exact_items: Items) -> str:
    """You blamed the search whenever the lists differ. It is to blame only if what it lost was
    the target."""
    if target in beam_items:
        return "hit"
    return "model" if beam_items == exact_items else "search"


def _outcomes(rng: np.random.Generator, size: int) -> tuple[int, Items, Items]:
    beam_items, exact_items = _lists(rng, 1 + size // 3)
    return int(rng.choice([*beam_items, *exact_items, 30, 31])), beam_items, exact_items


EXERCISES = [
    Exercise(
        worth_opening,
        _frontiers,
        hint="Sort `found` from best to worst: the bar is at index `k - 1`, if there is one.",
        mistakes=[
            _bar_is_the_best,
            _drops_ties,
            _bar_before_the_list_is_full,
            _indexes_past_the_end,
        ],
    ),
    Exercise(
        search_recall,
        _lists,
        hint="`set(a) & set(b)` holds the items that are in both lists.",
        mistakes=[_compares_places, _divides_by_the_union, _share_lost],
    ),
    Exercise(
        first_prune_depth,
        _traces,
        hint="`enumerate(beams, start=1)` gives each step with its survivors, and `item[:step]` "
        "is the prefix that has to be among them.",
        mistakes=[_steps_from_zero, _last_missing_step, _looks_for_the_whole_item],
    ),
    Exercise(
        blame,
        _outcomes,
        hint="Ask first whether the user saw the target. If not, would a perfect search have "
        "shown it?",
        mistakes=[_swaps_the_culprits, _denies_lucky_hits, _blames_any_loss],
    ),
]
