"""Exercises of lesson 10: ADAR's loss, undoing noise, the steps in use and a fair comparison."""

import numpy as np

from recsight.arrays import Floats
from recsight.exercises.checking import Exercise


def adar_loss(positive: float, negative: float, synthetic: float, strength: float) -> float:
    margin = positive - (negative + strength * synthetic)
    return float(np.log(1 + np.exp(-margin)))


def _helps_the_positive(positive: float, negative: float, synthetic: float, weight: float) -> float:
    """Your synthetic score is on the positive's side. Mind the bracket: both negatives are
    subtracted."""
    return adar_loss(positive, negative, -synthetic, weight)


def _blends(positive: float, negative: float, synthetic: float, strength: float) -> float:
    """You blended the two negatives. The real one keeps its whole score, and the synthetic one
    comes on top."""
    return adar_loss(positive, (1 - strength) * negative, synthetic, strength)


def _two_losses(positive: float, negative: float, synthetic: float, strength: float) -> float:
    """You added a second BPR loss. ADAR has just one, with both negatives in the same margin."""
    return adar_loss(positive, negative, 0, 0) + strength * adar_loss(positive, synthetic, 0, 0)


def _scores(rng: np.random.Generator, size: int) -> tuple[float, ...]:
    return *rng.uniform(-size, size, 3).round(1).tolist(), float(rng.choice([0.1, 0.3, 0.8]))


def clean_guess(noisy: Floats, signal: float, predicted: Floats) -> Floats:
    return (noisy - np.sqrt(1 - signal) * predicted) / np.sqrt(signal)


def _still_shrunk(noisy: Floats, signal: float, predicted: Floats) -> Floats:
    """The noise is gone, but the vector is still shrunk. Divide by the root of the signal."""
    return noisy - np.sqrt(1 - signal) * predicted


def _removes_too_much(noisy: Floats, signal: float, predicted: Floats) -> Floats:
    """You took away the whole noise vector, but only sqrt(1 - signal) times it was added."""
    return (noisy - predicted) / np.sqrt(signal)


def _noisy_vectors(rng: np.random.Generator, size: int) -> tuple[Floats, float, Floats]:
    noisy, predicted = rng.normal(size=(2, 1 + size // 2)).round(1)
    return noisy, float(rng.choice([0.25, 0.36, 0.64])), predicted


def mean_denoising_steps(counts: list[int]) -> float:
    last = len(counts) - 1
    return sum((last - step) * count for step, count in enumerate(counts)) / sum(counts)


def _mean_stop(counts: list[int]) -> float:
    """That is the mean of t*. The chain runs *down* from T, so stopping at t* takes T - t*
    steps."""
    return mean_denoising_steps(counts[::-1])


def _one_too_many(counts: list[int]) -> float:
    """You are out by one. The list covers steps 0 to T, so T is `len(counts) - 1`."""
    return mean_denoising_steps(counts) + 1


def _histograms(rng: np.random.Generator, size: int) -> tuple[list[int]]:
    return ([*rng.integers(0, 4, size + 1).tolist(), int(rng.integers(4, 10))],)


def paired_gain(base: Floats, new: Floats) -> tuple[float, float]:
    gains = new - base
    return gains.mean(), 1.96 * gains.std(ddof=1) / np.sqrt(len(gains))


def _unpaired(base: Floats, new: Floats) -> tuple[float, float]:
    """You treated the two as different groups of users. They are the same users: subtract first,
    then take the deviation."""
    variance = base.var(ddof=1) + new.var(ddof=1)
    return (new - base).mean(), 1.96 * np.sqrt(variance / len(base))


def _spread_of_users(base: Floats, new: Floats) -> tuple[float, float]:
    """That is how much single users vary. Their *mean* is steadier: divide by the root of their
    number."""
    return (new - base).mean(), 1.96 * (new - base).std(ddof=1)


def _divides_by_n(base: Floats, new: Floats) -> tuple[float, float]:
    """Nearly. Pass `ddof=1` to `std`, since these users are only a sample."""
    return (new - base).mean(), 1.96 * (new - base).std() / np.sqrt(len(base))


def _hits(rng: np.random.Generator, size: int) -> tuple[Floats, ...]:
    return tuple(rng.integers(0, 2, (2, size + 2)).astype(float))


EXERCISES = [
    Exercise(
        adar_loss,
        _scores,
        hint="It is the BPR loss, `np.log(1 + np.exp(-margin))`, with a smaller margin.",
        mistakes=[_helps_the_positive, _blends, _two_losses],
    ),
    Exercise(
        clean_guess,
        _noisy_vectors,
        hint="Undo the two operations in reverse order: subtract the scaled noise, then divide.",
        mistakes=[_still_shrunk, _removes_too_much],
    ),
    Exercise(
        mean_denoising_steps,
        _histograms,
        hint="`counts[t]` chains took `T - t` steps each. Add those up, and divide by all chains.",
        mistakes=[_mean_stop, _one_too_many],
    ),
    Exercise(
        paired_gain,
        _hits,
        hint="Start with `gains = new - base`. You need its `.mean()` and its `.std(ddof=1)`.",
        mistakes=[_unpaired, _spread_of_users, _divides_by_n],
    ),
]
