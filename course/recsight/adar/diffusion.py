"""The denoiser, its loss, and the reverse chain from noise to an item-like vector."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from recsight.adar.schedule import NoiseSchedule

Start = tuple[int, Tensor]  # a step, and every row's state at it
VALUES_AT_ONCE = 2**17  # small enough to stay in a CPU's cache for a whole chain
ROW_BLOCK = 128  # torch compiles a bfloat16 kernel for each new row count, so keep to a few


def step_encoding(steps: int, width: int) -> Tensor:
    """Sines and cosines of each step 0..steps at `width / 2` frequencies."""
    frequencies = 10_000 ** -torch.linspace(0, 1, width // 2)
    angles = torch.arange(steps + 1)[:, None] * frequencies
    return torch.cat([angles.sin(), angles.cos()], dim=1)


class Denoiser(nn.Module):
    """FiLM: the predicted noise is gamma(t, user) * x_t + eta(t, user), element by element."""

    encoding: Tensor

    def __init__(self, dim: int, steps: int, hidden: int = 64) -> None:
        super().__init__()
        self.register_buffer("encoding", step_encoding(steps, 32), persistent=False)
        self.from_step = nn.Linear(32, hidden)
        self.from_user = nn.Linear(dim, hidden, bias=False)
        self.gamma = nn.Linear(hidden, dim)
        self.eta = nn.Linear(hidden, dim)

    def forward(self, noisy: Tensor, step: int | Tensor, users: Tensor) -> Tensor:
        gamma, eta = self.film(step, self.from_user(users))
        return torch.addcmul(eta, gamma, noisy)

    def film(self, step: int | Tensor, user_part: Tensor) -> tuple[Tensor, Tensor]:
        """gamma and eta. `user_part` is `from_user(users)`, which all steps of a chain share."""
        condition = (user_part + self.from_step(self.encoding[step])).relu()
        return self.gamma(condition), self.eta(condition)


class Diffusion(nn.Module):
    """A diffusion model of the items that a user likes."""

    def __init__(self, dim: int, schedule: NoiseSchedule) -> None:
        super().__init__()
        self.schedule = schedule
        self.denoiser = Denoiser(dim, schedule.steps)

    def loss(self, users: Tensor, positives: Tensor) -> Tensor:
        """The error of the predicted noise, plus that of the clean vector which it implies."""
        step = torch.randint(1, self.schedule.steps + 1, (len(users),), device=users.device)
        noise = torch.randn_like(positives)
        noisy = self.schedule.add_noise(positives, step, noise)
        noise_error = (self.denoiser(noisy, step, users) - noise).square().mean(dim=1)
        # Solving x_t for x_0 scales the noise's error by sqrt((1 - abar) / abar).
        signal = noise.new_tensor(self.schedule.signal)[step]
        clean_error = noise_error * (1 - signal) / signal
        return (noise_error + clean_error).mean()

    def step_back(self, noisy: Tensor, step: int, users: Tensor, noise: Tensor) -> Tensor:
        """x_(t-1) from x_t: remove some predicted noise, and add a little fresh noise."""
        removed, growth, fresh_variance = self._step_sizes(step)
        predicted = self.denoiser(noisy, step, users)
        return growth * (noisy - removed * predicted) + math.sqrt(fresh_variance) * noise

    @torch.no_grad()
    def chain(self, users: Tensor, noise: Tensor | None = None) -> Tensor:
        """The whole reverse chain as (steps + 1, rows, dim), indexed by step.

        `noise` has that shape too. `noise[t]` is the draw that makes x_t, so the last is where the
        chain starts.
        """
        last = self.schedule.steps
        if noise is None:
            noise = torch.randn(last + 1, *users.shape, device=users.device)
        states = [noise[last]]
        for step in range(last, 0, -1):
            states.append(self.step_back(states[-1], step, users, noise[step - 1]))
        return torch.stack(states[::-1])

    @torch.no_grad()
    def sample(self, users: Tensor, stops: Tensor, start: Start | None = None) -> Tensor:
        """Each row's state at its own step `stops[row]`, computing no step that isn't needed.

        The chain begins at pure noise, or goes on from `start`.
        """
        first = self.schedule.steps if start is None else start[0]
        if stops.shape != users.shape[:1] or ((stops < 0) | (stops > first)).any():
            raise ValueError(f"stops must hold a step in 0..{first} for each of {len(users)} rows")
        stops, order = stops.to(users.device).sort(stable=True)
        user_part, result = self.denoiser.from_user(users), torch.empty_like(users)
        size = len(users) if users.is_cuda else VALUES_AT_ONCE // users.shape[1]
        for rows, own_stops in zip(order.split(size), stops.split(size), strict=True):
            shape = len(rows), users.shape[1]
            mean = users.new_zeros(shape) if start is None else start[1][rows]
            variance = users.new_full(shape, 1.0 if start is None else 0.0)
            self._advance(mean, variance, first, own_stops, user_part.index_select(0, rows))
            result.index_copy_(0, rows, mean.addcmul_(variance.sqrt_(), torch.randn_like(mean)))
        return result

    def _advance(
        self, mean: Tensor, variance: Tensor, first: int, stops: Tensor, user_part: Tensor
    ) -> None:
        """Move each row's mean and variance, in place, from step `first` down to its stop.

        FiLM only scales and shifts x_t, so every state is Gaussian. Tracking these two leaves one
        random draw for the whole chain, and drawing is the slowest part of a step.
        """
        # Sorted by stop, the rows that are still moving are always the first ones.
        moving = torch.searchsorted(stops, torch.arange(first + 1, device=stops.device)).tolist()
        user_part = F.pad(user_part, (0, 0, 0, -len(user_part) % ROW_BLOCK))
        for step in range(first, int(stops[0]), -1):
            rows, blocks = slice(moving[step]), math.ceil(moving[step] / ROW_BLOCK)
            removed, growth, fresh_variance = self._step_sizes(step)
            gamma, eta = self.denoiser.film(step, user_part[: blocks * ROW_BLOCK])
            gain = gamma[rows].float().mul_(-growth * removed).add_(growth)
            mean[rows].mul_(gain).sub_(eta[rows].float(), alpha=growth * removed)
            variance[rows].mul_(gain.square_()).add_(fresh_variance)

    def _step_sizes(self, step: int) -> tuple[float, float, float]:
        """The share of predicted noise to remove, the rescaling, and the fresh noise's variance."""
        beta = self.schedule.betas[step]
        signal, earlier_signal = self.schedule.signal[step], self.schedule.signal[step - 1]
        fresh_variance = beta * (1 - earlier_signal) / (1 - signal)
        return beta / math.sqrt(1 - signal), 1 / math.sqrt(1 - beta), fresh_variance
