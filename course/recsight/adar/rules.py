"""Where a noised positive turns negative: the theory's answer, and the rule that ADAR uses."""

import math

import numpy as np

from recsight.adar._numbers import Numbers, like, to_numpy


def turning_signal(positive_score: Numbers, negative_level: Numbers) -> Numbers:
    """The abar at which a positive's expected score, sqrt(abar) mu+, has fallen to mu-.

    It is 1 where the positive is already at or under the level. Otherwise it is 0 where the
    level is not positive, since the expected score never gets there.
    """
    positive, level = np.broadcast_arrays(to_numpy(positive_score), to_numpy(negative_level))
    if np.isnan(positive).any() or np.isnan(level).any():
        raise ValueError("a score is NaN")
    ratio = np.where(positive <= level, 1.0, 0.0)
    np.divide(level, positive, out=ratio, where=(level > 0) & (level < positive))
    return like(ratio**2, positive_score, negative_level)


def adaptive_step(scores: Numbers, steps: int, omega: float = 1.0, k: float = 1.0) -> Numbers:
    """t* = sigmoid(omega exp(k score)) steps, rounded down to a whole number in 0..steps."""
    require_steps(steps)
    values = to_numpy(scores)
    if np.isnan(values).any() or not (math.isfinite(omega) and math.isfinite(k)):
        raise ValueError("scores must not be NaN, and omega and k must be finite")
    with np.errstate(over="ignore", under="ignore"):  # infinity is harmless inside tanh
        logit = omega * np.exp(np.minimum(k * np.nan_to_num(values), 700))
        share = (1 + np.tanh(logit / 2)) / 2
    return like(np.floor(share * steps).astype(np.int64), scores)


def require_steps(steps: int) -> None:
    if not isinstance(steps, int | np.integer) or steps < 1:
        raise ValueError(f"steps must be a whole number, at least 1, not {steps!r}")
