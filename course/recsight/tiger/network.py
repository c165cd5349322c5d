"""The Transformer: an encoder reads the history, and a decoder spells the next item's code.

Shapes are written with U users, L history positions, D tokens in a code, W the model's width
and H heads.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional

from recsight.layers import Dropout
from recsight.tiger.config import TigerConfig
from recsight.tiger.products import Linear, attend, linear


class DistanceBias(nn.Module):
    """How much each head likes an item by how long ago it came. The future is masked."""

    def __init__(self, config: TigerConfig) -> None:
        super().__init__()
        slopes = torch.linspace(1, 0, config.heads)[:, None]  # at first, some heads prefer recency
        self.table = nn.Parameter(-slopes * torch.arange(config.history).log1p())

    def forward(self, now: Tensor, length: int) -> Tensor:
        """(H, len(now), length): the bias on each history position, seen from those in `now`."""
        distance = now[:, None] - torch.arange(length, device=now.device)
        return self.table[:, distance.clamp(min=0)].masked_fill(distance < 0, -torch.inf)


class Block(nn.Module):
    """Self-attention, then (in the decoder) attention to the history, then a feed-forward net.

    The caller says what each attention looks at, so training and cached decoding share this code.
    """

    def __init__(self, config: TigerConfig, *, decoder: bool) -> None:
        super().__init__()
        width = config.width

        def normed(outputs: int) -> nn.Sequential:
            return nn.Sequential(nn.LayerNorm(width), Linear(width, outputs))

        self.self_in = normed(3 * width)
        self.self_out = Linear(width, width)
        if decoder:
            self.history_query = normed(width)
            self.history_keys_values = Linear(width, 2 * width)
            self.history_out = Linear(width, width)
        self.widen = normed(config.feed_forward)
        self.narrow = Linear(config.feed_forward, width)
        self.dropout = Dropout(config.dropout)

    def forward(
        self,
        x: Tensor,
        attend_to_self: Callable[[Tensor, Tensor, Tensor], Tensor],
        attend_to_history: Callable[[Tensor], Tensor] | None = None,
    ) -> Tensor:
        x = x + self.dropout(self.self_out(attend_to_self(*self.self_in(x).chunk(3, dim=-1))))
        if attend_to_history:
            x = x + self.dropout(self.history_out(attend_to_history(self.history_query(x))))
        return x + self.dropout(self.narrow(self.widen(x).relu_()))


class Network(nn.Module):
    def __init__(self, config: TigerConfig, level_sizes: Sequence[int]) -> None:
        super().__init__()
        self.config = config
        # One table holds every level's tokens, level after level.
        self.level_starts = [0, *accumulate(level_sizes)]
        self.tokens = nn.Parameter(0.05 * torch.randn(sum(level_sizes), config.width))
        self.token_bias = nn.Parameter(torch.zeros(sum(level_sizes)))
        self.start = nn.Parameter(torch.zeros(config.width))
        self.input_dropout = Dropout(config.input_dropout)

        self.encoder = nn.ModuleList(
            Block(config, decoder=False) for _ in range(config.encoder_layers)
        )
        self.encoder_bias = DistanceBias(config)
        self.encoder_norm = nn.LayerNorm(config.width)
        self.decoder = nn.ModuleList(
            Block(config, decoder=True) for _ in range(config.decoder_layers)
        )
        self.history_bias = DistanceBias(config)
        self.decoder_norm = nn.LayerNorm(config.width)

    def embed(self, tokens: Tensor, level: int | None = None) -> Tensor:
        """Vectors for tokens of one level, or for whole codes along the last axis."""
        start = tokens.new_tensor(
            self.level_starts[:-1] if level is None else self.level_starts[level]
        )
        return functional.embedding(tokens + start, self.tokens) * self.config.width**0.5

    def encode(self, histories: Tensor) -> Tensor:
        """(U, L, D) codes to (U, L, W) states. A state knows only the items up to its own."""
        length = histories.shape[1]
        bias = self.encoder_bias(torch.arange(length, device=histories.device), length)
        x = self.input_dropout(self.embed(histories).sum(dim=2))  # one position per item
        for block in self.encoder:
            x = block(x, partial(attend, bias=bias[None]))
        return self.encoder_norm(x)

    def log_probabilities(self, x: Tensor, level: int) -> Tensor:
        """Decoder outputs to a softmax over one whole level, through the same token table."""
        rows = slice(self.level_starts[level], self.level_starts[level + 1])
        logits = linear(self.decoder_norm(x), self.tokens[rows], self.token_bias[rows])
        return logits.float().log_softmax(dim=-1)

    def forward(self, histories: Tensor, targets: Tensor) -> Tensor:
        """Teacher forcing at every position at once: the log-probability of each target token.

        `targets[u, i]` is the code that follows `histories[u, : i + 1]`. All three are (U, L, D).
        """
        users, length, depth = targets.shape
        states = self.encode(histories)
        first = (self.start + states)[:, :, None]
        x = torch.cat([first, self.embed(targets)[:, :, :-1]], dim=2).flatten(1, 2)  # (U, L * D, W)

        causal = states.new_full((1, self.config.heads, depth, depth), -torch.inf).triu(1)
        now = torch.arange(length, device=x.device).repeat_interleave(depth)
        bias = self.history_bias(now, length)[None]

        def attend_within_code(*inputs: Tensor) -> Tensor:
            queries, keys, values = (part.reshape(users * length, depth, -1) for part in inputs)
            return attend(queries, keys, values, causal).reshape(users, length * depth, -1)

        for block in self.decoder:
            keys, values = block.get_submodule("history_keys_values")(states).chunk(2, dim=-1)
            x = block(x, attend_within_code, partial(attend, keys=keys, values=values, bias=bias))

        steps = x.unflatten(1, (length, depth)).unbind(dim=2)
        chosen = [
            self.log_probabilities(step, level).gather(-1, targets[:, :, level, None])
            for level, step in enumerate(steps)
        ]
        return torch.cat(chosen, dim=-1)
