"""Exercises of lesson 08: the BPR loss, its gradient, hard negatives and false ones."""

import numpy as np

from recsight.arrays import Floats
from recsight.exercises.checking import Exercise


def bpr_loss(user: Floats, positive: Floats, negative: Floats) -> float:
    margin = user @ positive - user @ negative
    return float(np.log(1 + np.exp(-margin)))


def _rewards_the_negative(user: Floats, positive: Floats, negative: Floats) -> float:
    """The sign is the wrong way round: your loss is small when the *negative* scores higher."""
    return bpr_loss(user, negative, positive)


def _log_probability(user: Floats, positive: Floats, negative: Floats) -> float:
    """That is the log-probability, which we want to be large. A loss is minus that."""
    return -bpr_loss(user, positive, negative)


def _probability(user: Floats, positive: Floats, negative: Floats) -> float:
    """That is the probability of the right order. The loss is minus its logarithm."""
    return float(np.exp(-bpr_loss(user, positive, negative)))


def _triples(rng: np.random.Generator, size: int) -> tuple[Floats, ...]:
    return tuple(rng.uniform(-1.5, 1.5, (3, 1 + size // 2)).round(1))


def updated_user(user: Floats, positive: Floats, negative: Floats, rate: float) -> Floats:
    margin = user @ positive - user @ negative
    weight = 1 / (1 + np.exp(margin))
    return user + rate * weight * (positive - negative)


def _no_weight(user: Floats, positive: Floats, negative: Floats, rate: float) -> Floats:
    """You left out the gradient weight, so a pair that is already right moves the user as far as
    one that is badly wrong."""
    return user + rate * (positive - negative)


def _weight_upside_down(user: Floats, positive: Floats, negative: Floats, rate: float) -> Floats:
    """Your weight is sigmoid(margin), which is largest for the easiest pairs. It should be
    sigmoid(-margin)."""
    return user + rate * (positive - negative) / (1 + np.exp(user @ (negative - positive)))


def _climbs(user: Floats, positive: Floats, negative: Floats, rate: float) -> Floats:
    """You moved the user towards the negative, which makes the loss larger."""
    return updated_user(user, positive, negative, -rate)


def _updates(rng: np.random.Generator, size: int) -> tuple[Floats | float, ...]:
    return *_triples(rng, size), float(rng.choice([0.1, 0.5, 1.0]))


def hardest(scores: list[float], candidates: list[int]) -> int:
    return max(candidates, key=lambda item: scores[item])


def _place_in_the_pool(scores: list[float], candidates: list[int]) -> int:
    """You returned the winner's place among the candidates. Return the item itself."""
    return candidates.index(hardest(scores, candidates))


def _easiest(scores: list[float], candidates: list[int]) -> int:
    """That is the easiest candidate. A hard negative is one that the model scores *highly*."""
    return min(candidates, key=lambda item: scores[item])


def _best_of_all(scores: list[float], candidates: list[int]) -> int:
    """You searched the whole catalogue, which may well turn up one of the user's own items. Look
    only at the candidates."""
    return int(np.argmax(scores))


def _pools(rng: np.random.Generator, size: int) -> tuple[list[float], list[int]]:
    scores = (rng.permutation(40)[: size + 3] - 20) / 10
    return scores.tolist(), rng.permutation(size + 3)[: 2 + size // 2].tolist()


def false_negative_rate(picks: list[tuple[int, int]], held_out: list[list[int]]) -> float:
    wrong = [item in held_out[user] for user, item in picks]
    return sum(wrong) / len(wrong)


def _anyones_items(picks: list[tuple[int, int]], held_out: list[list[int]]) -> float:
    """You counted items that *any* user has held out. A negative is false only for the user who
    really chose it."""
    return sum(any(item in own for own in held_out) for _, item in picks) / len(picks)


def _counts(picks: list[tuple[int, int]], held_out: list[list[int]]) -> float:
    """That is the number of false negatives. Divide it by the number of picks."""
    return false_negative_rate(picks, held_out) * len(picks)


def _picks(rng: np.random.Generator, size: int) -> tuple[list[tuple[int, int]], list[list[int]]]:
    held_out = [rng.permutation(6)[:2].tolist() for _ in range(2 + size // 4)]
    picks = [(int(rng.integers(len(held_out))), int(rng.integers(6))) for _ in range(size + 1)]
    return picks, held_out


EXERCISES = [
    Exercise(
        bpr_loss,
        _triples,
        hint="`user @ positive` is a score. Find the margin, then use `np.log` and `np.exp`.",
        mistakes=[_rewards_the_negative, _log_probability, _probability],
    ),
    Exercise(
        updated_user,
        _updates,
        hint="The weight is `1 / (1 + np.exp(margin))`, and the direction `positive - negative`.",
        mistakes=[_no_weight, _weight_upside_down, _climbs],
    ),
    Exercise(
        hardest,
        _pools,
        hint="`max` takes a `key`: a function that says what to compare the candidates by.",
        mistakes=[_place_in_the_pool, _easiest, _best_of_all],
    ),
    Exercise(
        false_negative_rate,
        _picks,
        hint="For each `user, item` in `picks`, ask whether `item in held_out[user]`.",
        mistakes=[_anyones_items, _counts],
    ),
]
