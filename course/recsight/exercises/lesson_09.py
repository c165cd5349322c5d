"""Exercises of lesson 09: forward noising, the turning point and ADAR's rule."""

import numpy as np

from recsight.arrays import Floats
from recsight.exercises.checking import Exercise


def add_noise(clean: Floats, signal: float, noise: Floats) -> Floats:
    return np.sqrt(signal) * clean + np.sqrt(1 - signal) * noise


def _no_roots(clean: Floats, signal: float, noise: Floats) -> Floats:
    """The square roots are missing. `signal` is a share of the *variance*, so the vectors are
    weighted by roots."""
    return signal * clean + (1 - signal) * noise


def _swapped(clean: Floats, signal: float, noise: Floats) -> Floats:
    """The two weights are swapped. A signal of 1 should return the clean vector."""
    return add_noise(noise, signal, clean)


def _never_shrinks(clean: Floats, signal: float, noise: Floats) -> Floats:
    """You added noise but didn't shrink the clean vector, so its expected score would never
    fall."""
    return clean + np.sqrt(1 - signal) * noise


def _vectors(rng: np.random.Generator, size: int) -> tuple[Floats, float, Floats]:
    clean, noise = rng.normal(size=(2, 1 + size // 2)).round(1)
    return clean, float(rng.choice([0.04, 0.25, 0.36, 0.64, 0.81])), noise


def signal_left(betas: list[float]) -> list[float]:
    signals = [1.0]
    for beta in betas:
        signals.append(signals[-1] * (1 - beta))
    return signals


def _subtracts(betas: list[float]) -> list[float]:
    """You subtracted the betas. Each step takes its share of *what is left*, so multiply."""
    return [1.0, *(1 - np.cumsum(betas)).tolist()]


def _forgets_earlier_steps(betas: list[float]) -> list[float]:
    """That is what each step keeps on its own. Step t has been through all the earlier ones too."""
    return [1.0, *(1 - beta for beta in betas)]


def _no_step_zero(betas: list[float]) -> list[float]:
    """Step 0 is missing. The list starts with 1.0, before any noise."""
    return signal_left(betas)[1:]


def _betas(rng: np.random.Generator, size: int) -> tuple[list[float]]:
    return ((np.sort(rng.integers(1, 6, size + 1)) / 10).tolist(),)


def turning_step(signals: list[float], positive: float, level: float) -> int:
    for step, signal in enumerate(signals):
        if np.sqrt(signal) * positive <= level:
            return step
    return -1


def _decays_too_fast(signals: list[float], positive: float, level: float) -> int:
    """Your score decays with the signal itself. It decays with the signal's square root."""
    return turning_step([signal**2 for signal in signals], positive, level)


def _squares_away_the_sign(signals: list[float], positive: float, level: float) -> int:
    """Squaring lost the sign of a negative level. A positive score only sinks towards zero, so it
    never gets there."""
    return turning_step(signals, positive, abs(level))


def _settles_for_the_end(signals: list[float], positive: float, level: float) -> int:
    """Where the curve never crosses, you returned the last step. Say so with -1."""
    return turning_step(signals, positive, level) % len(signals)


def _crossings(rng: np.random.Generator, size: int) -> tuple[list[float], float, float]:
    roots = np.sort(rng.permutation(9)[: size + 1] + 1)[::-1] / 10
    positive = float(rng.choice([1, 2, 4]))
    level = positive * (rng.integers(-6, 10) + 0.5) / 10  # never exactly on the curve
    return [1.0, *(roots**2).round(2).tolist()], positive, round(float(level), 2)


def rule_step(score: float, steps: int, omega: float, k: float) -> int:
    share = 1 / (1 + np.exp(-omega * np.exp(k * score)))
    return int(share * steps)


def _no_inner_exponential(score: float, steps: int, omega: float, k: float) -> int:
    """There are two exponentials: the sigmoid's own, and exp(k * score) inside it."""
    return int(steps / (1 + np.exp(-omega * k * score)))


def _rounds_to_nearest(score: float, steps: int, omega: float, k: float) -> int:
    """You rounded to the nearest step. We round down, as `int` does."""
    return round(steps / (1 + float(np.exp(-omega * np.exp(k * score)))))


def _rules(rng: np.random.Generator, size: int) -> tuple[float, int, float, float]:
    omega, k = rng.choice([0.5, 1.0, 2.0], 2).tolist() if size > 2 else (1.0, 1.0)
    return round(rng.uniform(-1.5, 1.0), 1), int(rng.choice([20, 50])), omega, k


EXERCISES = [
    Exercise(
        add_noise,
        _vectors,
        hint="The weights are `np.sqrt(signal)` and `np.sqrt(1 - signal)`.",
        mistakes=[_no_roots, _swapped, _never_shrinks],
    ),
    Exercise(
        signal_left,
        _betas,
        hint="Start with `[1.0]`. For each beta, append the last entry times `1 - beta`.",
        mistakes=[_subtracts, _forgets_earlier_steps, _no_step_zero],
    ),
    Exercise(
        turning_step,
        _crossings,
        hint="Loop over `enumerate(signals)`, and compare the expected score with the level.",
        mistakes=[_decays_too_fast, _squares_away_the_sign, _settles_for_the_end],
    ),
    Exercise(
        rule_step,
        _rules,
        hint="Work from the inside out. The sigmoid of `x` is `1 / (1 + np.exp(-x))`.",
        mistakes=[_no_inner_exponential, _rounds_to_nearest],
    ),
]
