"""Synthetic negatives: ADAR, and three controls that have no diffusion model.

Each maps detached (users, positives, negatives), all (rows, dim), to one extra vector per row.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from recsight.adar.diffusion import Diffusion
from recsight.adar.rules import adaptive_step
from recsight.adar.schedule import NoiseSchedule
from recsight.training import mixed_precision

STEP_RULES = ("adaptive", "random", "fixed", "mixed")
MIXED_WEIGHTS = {10: 1.0, 8: 0.9, 4: 0.8, 2: 0.7}  # the state at T / key, as in DMNS
DENOISER_ROWS = 256  # of each batch; the denoiser is far smaller than the recommender


class Adar(nn.Module):
    """The reverse chain's state at the step t* that `rule` picks."""

    def __init__(
        self,
        dim: int,
        schedule: NoiseSchedule,
        rule: str = "adaptive",
        omega: float = 1.0,
        k: float = 1.0,
    ) -> None:
        super().__init__()
        if rule not in STEP_RULES:
            raise ValueError(f"unknown step rule {rule!r}: choose from {', '.join(STEP_RULES)}")
        self.diffusion = Diffusion(dim, schedule)
        self.steps, self.rule, self.omega, self.k = schedule.steps, rule, omega, k
        self.last_steps = torch.empty(0, dtype=torch.int64)  # the t* of the latest call

    def loss(self, users: Tensor, positives: Tensor) -> Tensor:
        rows = torch.randperm(len(users), device=users.device)[:DENOISER_ROWS]
        return self.diffusion.loss(users[rows], positives[rows])

    def forward(self, users: Tensor, positives: Tensor, negatives: Tensor) -> Tensor:
        scores = torch.linalg.vecdot(users, positives)
        with mixed_precision(users.device):
            if self.rule == "mixed":
                return self._mixed(users)
            self.last_steps = self._pick_steps(scores)
            return self.diffusion.sample(users, self.last_steps)

    def _pick_steps(self, scores: Tensor) -> Tensor:
        if self.rule == "adaptive":
            return adaptive_step(scores, self.steps, self.omega, self.k)
        if self.rule == "random":
            return torch.randint(1, self.steps + 1, scores.shape, device=scores.device)
        return torch.full(scores.shape, self.steps // 2, device=scores.device)

    def _mixed(self, users: Tensor) -> Tensor:
        levels = [(self.steps // divisor, weight) for divisor, weight in MIXED_WEIGHTS.items()]
        self.last_steps = torch.tensor([level for level, _ in levels]).repeat(len(users))
        total, start = torch.zeros_like(users), None
        for level, weight in sorted(levels, reverse=True):
            start = level, self.diffusion.sample(users, torch.full((len(users),), level), start)
            total.add_(start[1], alpha=weight)
        return total / sum(MIXED_WEIGHTS.values())


def plain_noise(users: Tensor, positives: Tensor, negatives: Tensor) -> Tensor:
    """Where the reverse chain starts."""
    return torch.randn_like(positives)


@dataclass(frozen=True)
class NoisedPositive:
    """What the theory describes: the positive, noised forward to the adaptive t*."""

    schedule: NoiseSchedule
    omega: float = 1.0
    k: float = 1.0

    def __call__(self, users: Tensor, positives: Tensor, negatives: Tensor) -> Tensor:
        scores = torch.linalg.vecdot(users, positives)
        step = adaptive_step(scores, self.schedule.steps, self.omega, self.k)
        return self.schedule.add_noise(positives, step, torch.randn_like(positives))


def interpolation(users: Tensor, positives: Tensor, negatives: Tensor) -> Tensor:
    """A point drawn uniformly on the line from the sampled negative to the positive."""
    return torch.lerp(negatives, positives, torch.rand_like(positives[:, :1]))
