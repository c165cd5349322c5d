"""The settings of one training run."""

import math
import operator
from collections.abc import Callable, Collection
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any

from recsight.adar.schedule import SCHEDULES

Part = str | Callable[..., Any]  # a built-in part's name, or your own part

# Each built-in part, with the settings that only some parts read.
_NETWORK = ("layers", "dropout", "layer_pace")
_ATTENTION = (*_NETWORK, "max_length", "hidden", "heads")
_DIFFUSION = ("strength", "schedule", "steps")
PARTS: dict[str, dict[str, tuple[str, ...]]] = {
    "encoder": {
        "mf": (),
        "lightgcn": ("layers",),
        "ngcf": _NETWORK,
        "gru4rec": (*_NETWORK, "max_length", "hidden"),
        "sasrec": _ATTENTION,
        "cl4srec": (*_ATTENTION, "contrast", "crop", "mask", "reorder"),
    },
    "sampler": {
        "uniform": (),
        "dns": ("candidates",),
        "mixgcf": ("candidates",),
        "ahns": ("candidates", "alpha", "beta"),
    },
    "synthetic": {
        "none": (),
        "adaptive": (*_DIFFUSION, "omega", "k"),
        "random": _DIFFUSION,
        "fixed": _DIFFUSION,
        "mixed": _DIFFUSION,
        "noise": ("strength",),
        "noised-positive": (*_DIFFUSION, "omega", "k"),
        "interpolation": ("strength",),
    },
}
_MAY_BE_ZERO = {"l2", "dropout", "contrast", "crop", "mask", "reorder", "alpha", "beta"}
_MAY_BE_ZERO |= {"strength", "k", "seed", "split_seed"}
_UPPER_LIMITS = {"dropout": 0.99, "crop": 1, "mask": 1, "reorder": 1, "strength": 1}
_UPPER_LIMITS |= {"seed": 2**32 - 1, "split_seed": 2**32 - 1}


@dataclass(frozen=True)
class Config:
    """Start from `preset`, which fills in settings that suit each backbone."""

    encoder: Part = "mf"
    sampler: Part = "uniform"
    synthetic: Part = "none"

    dim: int = 64
    layers: int = 3
    dropout: float = 0.0
    max_length: int = 50
    hidden: int = 128  # width of the GRU, or of the feed-forward layers
    heads: int = 2
    contrast: float = 0.1  # weight of CL4SRec's InfoNCE loss
    crop: float = 0.2  # share of a history that a cropped view keeps
    mask: float = 0.4
    reorder: float = 0.2

    candidates: int = 32
    alpha: float = 1.0  # AHNS aims for a negative that scores beta / (positive score + alpha)
    beta: float = 0.1

    strength: float = 0.3  # lambda, the weight of the synthetic negative's score
    schedule: str = "linear"
    steps: int = 50  # T
    omega: float = 1.0
    k: float = 1.0

    batch_size: int = 2048  # (user, positive) pairs per update
    learning_rate: float = 1e-3
    layer_pace: float = 1.0  # share of the learning rate for all but the user and item tables
    l2: float = 0.0
    epochs: int = 300  # at most
    patience: int = 10  # epochs without a better validation Recall@10 before stopping
    validate_every: int = 1
    seed: int = 0
    split_seed: int = 0  # separate, so that runs with different seeds share their test rows

    def __post_init__(self) -> None:
        for kind, names in PARTS.items():
            if not callable(part := getattr(self, kind)):
                require_choice(kind, part, names)
        require_choice("schedule", self.schedule, SCHEDULES)
        for field in fields(self):
            if field.type in (int, float):
                number = _checked(field.name, getattr(self, field.name), field.type is int)
                object.__setattr__(self, field.name, number)
        if "heads" in PARTS["encoder"].get(self.name_of("encoder"), ()) and self.dim % self.heads:
            raise ValueError(f"dim ({self.dim}) must be a multiple of heads ({self.heads})")

    def name_of(self, kind: str) -> str:
        """The name of the encoder, sampler or synthetic negative."""
        part = getattr(self, kind)
        if isinstance(part, str):
            return part
        return f"custom:{getattr(part, '__name__', type(part).__name__)}"

    @property
    def backbone(self) -> str:
        """The encoder and sampler under the name that the literature gives them."""
        encoder, sampler = self.name_of("encoder"), self.name_of("sampler")
        if sampler == "uniform":
            return encoder
        return sampler if encoder == "lightgcn" else f"{encoder}+{sampler}"

    def settings(self) -> dict[str, Any]:
        """The settings that the chosen parts read, as JSON values."""
        unread: set[str] = set()
        for kind, names in PARTS.items():
            optional = {setting for settings in names.values() for setting in settings}
            unread |= optional.difference(names.get(self.name_of(kind), optional))
        return {
            field.name: self.name_of(field.name)
            if field.name in PARTS
            else getattr(self, field.name)
            for field in fields(self)
            if field.name not in unread
        }


def require_choice(kind: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"unknown {kind} {value!r}: choose from {', '.join(choices)}")


def _checked(name: str, value: Any, whole: bool) -> int | float:
    """`value` as a plain Python number, if it is in the setting's range."""
    if isinstance(value, bool) or not isinstance(value, Integral if whole else Real):
        raise ValueError(f"{name} must be a {'whole ' if whole else ''}number, not {value!r}")
    number = operator.index(value) if isinstance(value, Integral) and whole else float(value)
    if not math.isfinite(number):
        raise ValueError(f"{name} must be finite, not {number}")
    if number < 0 or (number == 0 and name not in _MAY_BE_ZERO):
        least = "0 or more" if name in _MAY_BE_ZERO else "more than 0"
        raise ValueError(f"{name} must be {least}, not {number}")
    if number > _UPPER_LIMITS.get(name, math.inf):
        raise ValueError(f"{name} must be at most {_UPPER_LIMITS[name]}, not {number}")
    return number
