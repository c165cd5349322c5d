"""Builds the parts that a configuration names."""

import copy
from collections.abc import Callable

from torch import Tensor, nn

from recsight.adar import noise_schedule
from recsight.adar.negatives import Adar, NoisedPositive, interpolation, plain_noise
from recsight.bpr.config import Config
from recsight.bpr.encoders import ENCODERS, Encoder
from recsight.bpr.samplers import SAMPLERS, Negatives, Pairs

Synthetic = Callable[[Tensor, Tensor, Tensor], Tensor]


def encoder_class(config: Config) -> type[Encoder]:
    if isinstance(config.encoder, str):
        return ENCODERS[config.encoder]
    if isinstance(config.encoder, type) and issubclass(config.encoder, Encoder):
        return config.encoder
    raise ValueError("your own encoder must be a subclass of bpr.Encoder: pass the class itself")


def build_sampler(config: Config) -> Callable[[Pairs], Negatives]:
    return SAMPLERS[config.sampler] if isinstance(config.sampler, str) else config.sampler


def build_synthetic(config: Config, width: int) -> Synthetic | None:
    """`width` is that of the encoder's output, which for NGCF is more than `config.dim`."""
    if isinstance(config.synthetic, nn.Module):
        return copy.deepcopy(config.synthetic)  # so that a second run starts where the first did
    if not isinstance(config.synthetic, str):
        return config.synthetic
    schedule = noise_schedule(config.schedule, config.steps)
    match config.synthetic:
        case "none":
            return None
        case "noise":
            return plain_noise
        case "interpolation":
            return interpolation
        case "noised-positive":
            return NoisedPositive(schedule, config.omega, config.k)
        case rule:
            return Adar(width, schedule, rule, config.omega, config.k)
