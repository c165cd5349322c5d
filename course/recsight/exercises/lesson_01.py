"""Exercises of lesson 01: the split, the metrics and the popularity baseline."""

import numpy as np

from recsight.exercises.checking import Exercise

Items = list[int]


def split_history(history: Items) -> tuple[Items, int, int]:
    return history[:-2], history[-2], history[-1]


def _trains_on_validation(history: Items) -> tuple[Items, int, int]:
    """The validation item is still in the training part. The model would be quizzed on an
    answer that it has studied."""
    return history[:-1], history[-2], history[-1]


def _swaps_the_held_out(history: Items) -> tuple[Items, int, int]:
    """The two held-out items are swapped. The test item is the very last one."""
    return history[:-2], history[-1], history[-2]


def _holds_out_the_oldest(history: Items) -> tuple[Items, int, int]:
    """You held out the oldest items, which asks the model to predict the past. A history
    runs from oldest to newest."""
    return history[2:], history[1], history[0]


def _histories(rng: np.random.Generator, size: int) -> tuple[Items]:
    return (rng.permutation(30)[: size + 2].tolist(),)


def recall_at_k(rankings: list[Items], targets: Items, k: int) -> float:
    hits = [target in ranking[:k] for ranking, target in zip(rankings, targets, strict=True)]
    return sum(hits) / len(hits)


def _recall_of_whole_list(rankings: list[Items], targets: Items, k: int) -> float:
    """You looked through the whole ranking. Only its first `k` items are shown to the user."""
    return recall_at_k(rankings, targets, len(rankings[0]))


def _precision(rankings: list[Items], targets: Items, k: int) -> float:
    """You also divided by `k`, which gives *precision*. Recall divides by the number of right
    answers, and each user has one."""
    return recall_at_k(rankings, targets, k) / k


def _counts_hits(rankings: list[Items], targets: Items, k: int) -> float:
    """That is the number of hits. Divide it by the number of users."""
    return recall_at_k(rankings, targets, k) * len(targets)


def _one_too_many(rankings: list[Items], targets: Items, k: int) -> float:
    """You let in one item too many. Python counts from 0, so index `k` is rank `k + 1`."""
    return recall_at_k(rankings, targets, k + 1)


def _rankings(rng: np.random.Generator, size: int) -> tuple[list[Items], Items, int]:
    rankings = [rng.permutation(6)[:4].tolist() for _ in range(size)]
    return rankings, rng.integers(6, size=size).tolist(), int(rng.integers(1, 4))


def ndcg_at_k(ranking: Items, target: int, k: int) -> float:
    if target not in ranking[:k]:
        return 0.0
    rank = ranking.index(target) + 1  # ranks count from 1
    return 1 / np.log2(rank + 1)


def _natural_logarithm(ranking: Items, target: int, k: int) -> float:
    """You used the natural logarithm. Base 2 is what makes rank 1 worth exactly 1."""
    return ndcg_at_k(ranking, target, k) / np.log(2)


def _ranks_from_zero(ranking: Items, target: int, k: int) -> float:
    """You used the index as the rank, so first place divides by log2(1) = 0. Ranks count
    from 1."""
    return 1 / np.log2(ranking.index(target) + 1) if target in ranking[:k] else 0.0


def _ndcg_of_whole_list(ranking: Items, target: int, k: int) -> float:
    """A target below rank `k` earns nothing: the user never sees it."""
    return ndcg_at_k(ranking, target, len(ranking))


def _ranking(rng: np.random.Generator, size: int) -> tuple[Items, int, int]:
    items = rng.permutation(20)[: size + 2].tolist()
    return items[:-1], int(rng.choice(items)), int(rng.integers(1, size + 2))


def bestsellers(histories: list[Items], k: int) -> Items:
    training = [item for history in histories for item in history[:-2]]
    return np.argsort(-np.bincount(training))[:k].tolist()


def _counts_the_test(histories: list[Items], k: int) -> Items:
    """You counted the held-out items too. That is a leak: the answers helped to build the list."""
    return bestsellers([[*history, 0, 0] for history in histories], k)


def _counts_validation(histories: list[Items], k: int) -> Items:
    """You left out the test item but counted the validation item. Both are held out."""
    return bestsellers([[*history, 0] for history in histories], k)


def _least_popular_first(histories: list[Items], k: int) -> Items:
    """These are the worst sellers. `np.argsort` puts the smallest count first."""
    return np.argsort(np.bincount([item for past in histories for item in past[:-2]]))[:k].tolist()


def _shops(rng: np.random.Generator, size: int) -> tuple[list[Items], int]:
    # Every user ends on the same two items, so counting them always shows. No counts are tied.
    *sold, validation, test = rng.permutation(20)[: size + 2].tolist()
    histories = [
        [*rng.permutation(sold[:n]).tolist(), validation, test] for n in range(1, size + 1)
    ]
    return [histories[user] for user in rng.permutation(size)], int(rng.integers(1, size + 1))


EXERCISES = [
    Exercise(
        split_history,
        _histories,
        hint="Negative indices count from the end: `history[-1]` is the newest item, and "
        "`history[:-1]` is everything before it.",
        mistakes=[_trains_on_validation, _swaps_the_held_out, _holds_out_the_oldest],
    ),
    Exercise(
        recall_at_k,
        _rankings,
        hint="For one user, `target in ranking[:k]` says whether it is a hit. Python adds up "
        "`True` and `False` as 1 and 0.",
        mistakes=[_recall_of_whole_list, _precision, _counts_hits, _one_too_many],
    ),
    Exercise(
        ndcg_at_k,
        _ranking,
        hint="Deal with the miss first. After that, `ranking.index(target)` is one less than the "
        "rank, and `np.log2` is the logarithm you need.",
        mistakes=[_natural_logarithm, _ranks_from_zero, _ndcg_of_whole_list],
    ),
    Exercise(
        bestsellers,
        _shops,
        hint="Cut the last two items off each history, and count the rest with `np.bincount`. "
        "`np.argsort` of minus the counts puts the most popular item first.",
        mistakes=[_counts_the_test, _counts_validation, _least_popular_first],
    ),
]
