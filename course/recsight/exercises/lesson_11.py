"""Exercises of lesson 11: a win, a share of a gain, an honest choice, and what noise costs."""

import numpy as np

from recsight.exercises.checking import Exercise

Trials = dict[float, tuple[float, float]]


def beats(low: float, seed_gains: list[float]) -> bool:
    return low > 0 and min(seed_gains) > 0


def _forgets_the_seeds(low: float, seed_gains: list[float]) -> bool:
    """That rules out the luck of the users, but not of the seed. Look at `seed_gains` too."""
    return low > 0


def _forgets_the_users(low: float, seed_gains: list[float]) -> bool:
    """All the seeds were scored on the same users, so they share that luck. Look at `low` too."""
    return min(seed_gains) > 0


def share_of_gain(base: float, simple: float, clever: float) -> float:
    return (simple - base) / (clever - base)


def _compares_scores(base: float, simple: float, clever: float) -> float:
    """That is a share of the *score*, most of which the base had already. Subtract `base` from
    both."""
    return simple / clever


def _divides_by_the_base(base: float, simple: float, clever: float) -> float:
    """That is the simple method's relative gain. Divide by the clever method's gain instead."""
    return (simple - base) / base


def honest_score(trials: Trials) -> float:
    _, test = max(trials.values(), key=lambda scores: scores[0])
    return test


def _chooses_on_test(trials: Trials) -> float:
    """You chose by the test score, so its luck is now part of your result."""
    return max(test for _, test in trials.values())


def _reports_validation(trials: Trials) -> float:
    """That is the winner's *validation* score. It won partly by luck there, so report its test
    score."""
    return max(validation for validation, _ in trials.values())


def price_of_shaking(margin: float, shake: float) -> float:
    down, still, up = np.log(1 + np.exp(-(margin + np.array([-shake, 0, shake]))))
    return float((down + up) / 2 - still)


def _averages_the_margins(margin: float, shake: float) -> float:
    """The two *margins* average out, but the two *losses* don't. Take each loss first."""
    return 0.0


def _keeps_the_calm_loss(margin: float, shake: float) -> float:
    """That is the mean loss. We want how much it *rose*: subtract the loss with no shake."""
    return price_of_shaking(margin, shake) + float(np.log(1 + np.exp(-margin)))


def _gains(rng: np.random.Generator, size: int) -> tuple[float, list[float]]:
    gains = rng.choice([-0.1, 0.1, 0.2, 0.4], size=2 + size // 5).tolist()
    return float(rng.choice([-0.2, 0.1, 0.1])), gains


def _three_scores(rng: np.random.Generator, size: int) -> tuple[float, float, float]:
    base = int(rng.integers(2, 3 + size))
    return base, base + int(rng.integers(1, 4)), base + int(rng.integers(4, 6))


def _trials(rng: np.random.Generator, size: int) -> tuple[Trials]:
    strengths = (0.1, 0.3, 0.5, 0.8)[: 2 + size // 4]
    scores = (rng.permutation(np.arange(30, 50))[:8].reshape(4, 2) / 10).tolist()
    return ({value: tuple(pair) for value, pair in zip(strengths, scores, strict=False)},)


def _shakes(rng: np.random.Generator, size: int) -> tuple[float, float]:
    return float(rng.integers(0, 1 + size // 2)), float(rng.integers(1, 4))


EXERCISES = [
    Exercise(
        beats,
        _gains,
        hint="Two conditions, joined by `and`. The worst seed is `min(seed_gains)`.",
        mistakes=[_forgets_the_seeds, _forgets_the_users],
    ),
    Exercise(
        share_of_gain,
        _three_scores,
        hint="Work out each method's gain over `base`, then divide one by the other.",
        mistakes=[_compares_scores, _divides_by_the_base],
    ),
    Exercise(
        honest_score,
        _trials,
        hint="`max(trials.values(), key=...)` finds the pair with the best validation score.",
        mistakes=[_chooses_on_test, _reports_validation],
    ),
    Exercise(
        price_of_shaking,
        _shakes,
        hint="You need the loss, `np.log(1 + np.exp(-margin))`, at three margins.",
        mistakes=[_averages_the_margins, _keeps_the_calm_loss],
    ),
]
