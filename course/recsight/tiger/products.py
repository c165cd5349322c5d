"""Attention and linear layers, arranged for a CPU and for matrices as small as TIGER's.

Each gives what torch's own version gives, up to rounding.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

TINY_ATTENTION = 16  # queries x keys, up to which starting a product costs more than doing it
MANY_ROWS = 256  # from which oneDNN repays its slower start
WIDE_VECTORS = (
    torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
)


def attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    """Multi-head attention over (batch, positions, width), always in float32.

    `bias` is (batch or 1, heads, queries, keys).
    """
    heads = bias.shape[1]
    q, k, v = (x.unflatten(-1, (heads, -1)) for x in (queries, keys, values))
    # These matrices are too small for bfloat16 to pay.
    with torch.autocast(q.device.type, enabled=False):
        if q.shape[1] * k.shape[1] <= TINY_ATTENTION and q.requires_grad:
            # One product serves all heads, if each is a position and masked from the others.
            apart = bias.new_full((heads, heads), -torch.inf).fill_diagonal_(0)
            bias = (bias.transpose(1, 2)[..., None] + apart[:, None]).flatten(3).flatten(1, 2)
            q, k, v = (x.float().flatten(1, 2) for x in (q, k, v))
            return _written_out(q, k, v, bias).reshape(queries.shape)
        # torch's fused kernel is the faster one forwards, and the slower one backwards.
        kernel = _written_out if q.requires_grad else functional.scaled_dot_product_attention
        layout = torch.contiguous_format
        q, k, v = (x.transpose(1, 2).to(torch.float32, memory_format=layout) for x in (q, k, v))
        mixed = kernel(q, k, v, bias)
    return mixed.transpose(1, 2).flatten(2)


def _written_out(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    # Keys go down the rows, since a softmax along a short last axis isn't vectorised.
    logits = torch.add(bias.mT, keys @ queries.mT, alpha=queries.shape[-1] ** -0.5)
    return logits.softmax(dim=-2).mT @ values


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`functional.linear`, through oneDNN when a search sends many rows.

    torch's default for float32 is MKL, which runs at half of oneDNN's speed on AMD processors.
    """
    rows = x.numel() // x.shape[-1]
    pays = rows >= MANY_ROWS and WIDE_VECTORS and x.is_cpu and x.dtype == torch.float32
    if not (pays and torch.is_inference_mode_enabled()):  # that route has no backward pass
        return functional.linear(x, weight, bias)
    # oneDNN compiles a kernel for each new shape, so keep to a few row counts.
    spare = -rows % max(64, 2 ** (rows.bit_length() - 4))
    flat = x.reshape(rows, -1)
    if spare:
        flat = torch.cat([flat, flat[:spare]])
    product = torch.ops.mkldnn._linear_pointwise(flat, weight, bias, "none", [], "")
    return product[:rows].view(*x.shape[:-1], -1)


class Linear(nn.Linear):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs, bias=False)

    def forward(self, x: Tensor) -> Tensor:
        return linear(x, self.weight)
