"""How much noise each step of the forward process adds."""

import numpy as np

from recsight.adar._numbers import Numbers, like, to_numpy
from recsight.adar.rules import require_steps, turning_signal
from recsight.arrays import Floats

SCHEDULES = ("linear", "steep")


class NoiseSchedule:
    """Steps run from 0 (clean) to `steps`, and both arrays are indexed by step."""

    def __init__(self, betas: Numbers) -> None:
        betas = to_numpy(betas)
        if betas.ndim != 1 or not len(betas) or not ((betas > 0) & (betas < 1)).all():
            raise ValueError("betas must be a list of numbers strictly between 0 and 1")
        self.steps = len(betas)
        self.betas: Floats = np.concatenate([[0.0], betas])
        self.signal: Floats = np.cumprod(1 - self.betas)  # abar

    def add_noise(self, clean: Numbers, step: Numbers, noise: Numbers) -> Numbers:
        """x_t = sqrt(abar_t) x_0 + sqrt(1 - abar_t) noise, for one step or for a step per row."""
        signal = self._signal_at(step)
        if signal.ndim and max(np.ndim(clean), np.ndim(noise)) > 1:
            signal = signal[..., None]
        kept, added = (like(np.sqrt(share), clean, noise) for share in (signal, 1 - signal))
        return kept * clean + added * noise

    def turning_step(self, positive_score: Numbers, negative_level: Numbers) -> Numbers:
        """The first step whose expected score is at or under the level, or -1 if none is."""
        wanted = turning_signal(to_numpy(positive_score), to_numpy(negative_level))
        step = np.searchsorted(-self.signal, -np.asarray(wanted))
        return like(np.where(step > self.steps, -1, step), positive_score, negative_level)

    def _signal_at(self, step: Numbers) -> Floats:
        step = to_numpy(step)
        if not ((step >= 0) & (step <= self.steps) & (step == np.floor(step))).all():
            raise ValueError(f"a step must be a whole number in 0..{self.steps}")
        return np.asarray(self.signal[step.astype(int)])


def noise_schedule(name: str = "linear", steps: int = 50) -> NoiseSchedule:
    """A schedule by name.

    "linear" has betas from 1e-4 to 0.02, and leaves most of the signal at its last step.
    "steep" has abar_t = exp(-5 (t / T)^2), and ends near pure noise however many steps it has.
    """
    require_steps(steps)
    if name == "linear":
        return NoiseSchedule(np.linspace(1e-4, 0.02, steps))
    if name == "steep":
        log_signal = -5 * np.linspace(0, 1, steps + 1) ** 2
        return NoiseSchedule(1 - np.exp(np.diff(log_signal)))
    raise ValueError(f"unknown schedule {name!r}: choose from {', '.join(SCHEDULES)}")
