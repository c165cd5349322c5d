"""ADAR: synthetic negatives from a diffusion model.

The names here need no torch. The trainable parts are in `diffusion` and `negatives`.
"""

from recsight.adar.rules import adaptive_step, turning_signal
from recsight.adar.schedule import NoiseSchedule, noise_schedule

__all__ = ["NoiseSchedule", "adaptive_step", "noise_schedule", "turning_signal"]
