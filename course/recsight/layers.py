"""Layers that more than one model uses."""

import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """`nn.Dropout`, several times faster on a CPU, where drawing random numbers is the cost.

    One 64-bit draw decides eight values, so the rate is rounded to a multiple of 1/256.
    """

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.dropped_of_256 = min(round(rate * 256), 255)

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not self.dropped_of_256:
            return x
        draws = torch.empty(x.numel() // 8 + 1, dtype=torch.int64, device=x.device)
        random_bytes = draws.random_(-(2**63), None).view(torch.uint8)[: x.numel()].view(x.shape)
        kept = random_bytes.to(x.dtype).sub_(self.dropped_of_256 - 1).clamp_(0, 1)
        return x * kept.mul_(256 / (256 - self.dropped_of_256))
