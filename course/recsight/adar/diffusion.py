"""The denoiser, its loss, and the reverse chain from noise to an item-like vector."""

import math
from collections.abc import Iterator

import torch
from torch import Tensor, nn

from recsight.adar.schedule import NoiseSchedule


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
        condition = (self.from_user(users) + self.from_step(self.encoding[step])).relu()
        return torch.addcmul(self.eta(condition), self.gamma(condition), noisy)


class Diffusion(nn.Module):
    """A diffusion model of the items that a user likes.

    `noise`, where a method takes it, is (steps + 1, rows, dim): `noise[t]` is the draw that makes
    x_t, so `noise[steps]` is where the chain starts. Left out, it is drawn as needed.
    """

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
        beta = self.schedule.betas[step]
        signal, earlier_signal = self.schedule.signal[step], self.schedule.signal[step - 1]
        predicted = self.denoiser(noisy, step, users)
        mean = noisy.sub(predicted, alpha=beta / math.sqrt(1 - signal)).div_(math.sqrt(1 - beta))
        return mean.add_(noise, alpha=math.sqrt(beta * (1 - earlier_signal) / (1 - signal)))

    @torch.no_grad()
    def walk(self, users: Tensor, noise: Tensor | None = None) -> Iterator[tuple[int, Tensor]]:
        """Yield (t, x_t) from the last step down to 0."""
        last = self.schedule.steps
        state = torch.randn_like(users) if noise is None else noise[last]
        yield last, state
        for step in range(last, 0, -1):
            fresh = torch.randn_like(users) if noise is None else noise[step - 1]
            state = self.step_back(state, step, users, fresh)
            yield step - 1, state

    def chain(self, users: Tensor, noise: Tensor | None = None) -> Tensor:
        """The whole reverse chain as (steps + 1, rows, dim), indexed by step."""
        return torch.stack([state for _, state in self.walk(users, noise)][::-1])

    @torch.no_grad()
    def sample(self, users: Tensor, stops: Tensor, noise: Tensor | None = None) -> Tensor:
        """Each row's state at its own step `stops[row]`, computing no step that isn't needed."""
        last = self.schedule.steps
        if stops.shape != users.shape[:1] or ((stops < 0) | (stops > last)).any():
            raise ValueError(f"stops must hold a step in 0..{last} for each of {len(users)} rows")
        # Sorted by stop, the rows that are still moving are always the first ones.
        stops, order = stops.to(users.device).sort(stable=True)
        users = users.index_select(0, order)
        state = torch.randn_like(users) if noise is None else noise[last, order]
        moving = torch.searchsorted(stops, torch.arange(last + 1, device=stops.device)).tolist()
        for step in range(last, int(stops[0]), -1):
            rows = slice(moving[step])
            fresh = torch.randn_like(users[rows]) if noise is None else noise[step - 1, order[rows]]
            state[rows] = self.step_back(state[rows], step, users[rows], fresh)
        return torch.empty_like(state).index_copy_(0, order, state)
