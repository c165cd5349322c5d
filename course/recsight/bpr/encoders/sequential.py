"""Encoders that read a user's history in order: GRU4Rec and SASRec."""

import torch
from torch import Tensor, nn

from recsight.bpr.config import Config
from recsight.bpr.encoders.base import Encoder, Encoding, look_up, xavier_table
from recsight.bpr.tasks import HistoryBatch, Task
from recsight.layers import Dropout


class SequentialEncoder(Encoder):
    """One item table serves as input and output. Subclasses write `read`."""

    sequential = True

    def __init__(self, task: Task, config: Config) -> None:
        super().__init__(task, config)
        self.items = xavier_table(task.n_items, config.dim)
        self.dropout = Dropout(config.dropout)

    def read(self, vectors: Tensor) -> Tensor:
        """(histories, length, dim) to the same shape. No position may see a later one."""
        raise NotImplementedError

    def forward(self, batch: HistoryBatch) -> Encoding:
        with self.fast_training():
            states = self.read(look_up(self.items, batch.histories))
        return Encoding(look_up(states.float().flatten(0, 1), batch.positions), self.items)


class GRU4Rec(SequentialEncoder):
    def __init__(self, task: Task, config: Config) -> None:
        super().__init__(task, config)
        self.gru = nn.GRU(config.dim, config.hidden, config.layers, bias=False, batch_first=True)
        self.output = nn.Linear(config.hidden, config.dim)

    def read(self, vectors: Tensor) -> Tensor:
        states, _ = self.gru(self.dropout(vectors))
        return self.output(states)


class SASRec(SequentialEncoder):
    def __init__(self, task: Task, config: Config) -> None:
        super().__init__(task, config)
        self.positions = nn.Parameter(xavier_table(config.max_length, config.dim).data * 0.1)
        self.input_norm = nn.LayerNorm(config.dim)
        self.blocks = nn.Sequential(*(_Block(config) for _ in range(config.layers)))
        for layer in self.blocks.modules():  # small, so that each block starts near the identity
            if isinstance(layer, nn.Linear):
                nn.init.normal_(layer.weight, std=0.02)
                nn.init.zeros_(layer.bias)

    def read(self, vectors: Tensor) -> Tensor:
        vectors = vectors + self.positions[: vectors.shape[1]]
        return self.blocks(self.dropout(self.input_norm(vectors)))


class _Block(nn.Module):
    """Causal self-attention, then a feed-forward layer, each followed by a layer norm."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        dim, self.heads = config.dim, config.heads
        self.query_key_value = nn.Linear(dim, 3 * dim)
        self.merge_heads = nn.Linear(dim, dim)
        self.feed_forward = nn.Sequential(
            nn.Linear(dim, config.hidden), nn.GELU(), nn.Linear(config.hidden, dim)
        )
        self.attention_norm, self.output_norm = nn.LayerNorm(dim), nn.LayerNorm(dim)
        self.dropout = Dropout(config.dropout)

    def forward(self, x: Tensor) -> Tensor:
        split = self.query_key_value(x).unflatten(2, (3, self.heads, -1))
        query, key, value = split.permute(2, 0, 3, 1, 4)  # each (histories, heads, length, width)
        # Padding is on the right, so the causal mask hides it too, and no row is fully masked.
        future = query.new_full((x.shape[1], x.shape[1]), -torch.inf).triu(1)
        # Written out: on short histories, torch's fused CPU attention is several times slower.
        weights = (query @ key.mT / query.shape[-1] ** 0.5 + future).softmax(dim=-1)
        attended = self.merge_heads((weights @ value).transpose(1, 2).flatten(2))
        x = self.attention_norm(x + self.dropout(attended))
        return self.output_norm(x + self.dropout(self.feed_forward(x)))
