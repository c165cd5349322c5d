"""Encoders that learn a vector for each user: MF, LightGCN and NGCF."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from recsight.bpr.config import Config
from recsight.bpr.encoders.base import Encoder, Encoding, look_up, xavier_table
from recsight.bpr.encoders.graph import Graph
from recsight.bpr.tasks import Batch, Task
from recsight.layers import Dropout


class MF(Encoder):
    """Matrix factorisation: two tables."""

    def __init__(self, task: Task, config: Config) -> None:
        super().__init__(task, config)
        self.users = xavier_table(task.n_users, config.dim)
        self.items = xavier_table(task.n_items, config.dim)

    def forward(self, batch: Batch) -> Encoding:
        return Encoding(look_up(self.users, batch.users), self.items)


class LightGCN(MF):
    """Each layer averages the neighbours' vectors; the output is the mean of all layers."""

    def __init__(self, task: Task, config: Config) -> None:
        super().__init__(task, config)
        self.graph = Graph(task.seen)
        self.depth = config.layers

    def forward(self, batch: Batch) -> Encoding:
        user_layers = [look_up(self.users, batch.users)]
        item_layers: list[Tensor] = [self.items]
        with self.fast_training():
            users, items = _in_working_precision(self.users, self.items)
            for _ in range(self.depth):
                users, items = self.graph(users, items)
                user_layers.append(look_up(users, batch.users).float())
                item_layers.append(items.float())
        return Encoding(
            _mean(user_layers), _mean(item_layers), item_layers, (user_layers[0], self.items)
        )


class NGCF(MF):
    """Each layer transforms its messages; the output joins all layers end to end."""

    def __init__(self, task: Task, config: Config) -> None:
        super().__init__(task, config)
        self.graph = Graph(task.seen)
        self.layers = nn.ModuleList(_NGCFLayer(config) for _ in range(config.layers))

    def forward(self, batch: Batch) -> Encoding:
        user_layers = [look_up(self.users, batch.users)]
        item_layers: list[Tensor] = [self.items]
        with self.fast_training():
            users, items = _in_working_precision(self.users, self.items)
            for layer in self.layers:
                to_users, to_items = self.graph(users, items)
                items = layer(items, to_items)
                if layer is self.layers[-1]:  # no later layer needs the other users
                    wanted = layer(look_up(users, batch.users), look_up(to_users, batch.users))
                else:
                    users = layer(users, to_users)
                    wanted = look_up(users, batch.users)
                user_layers.append(_unit_rows(wanted))
                item_layers.append(_unit_rows(items))
        return Encoding(
            torch.cat(user_layers, dim=1),
            torch.cat(item_layers, dim=1),
            penalised=(user_layers[0], self.items),
        )


class _NGCFLayer(nn.Module):
    def __init__(self, config: Config) -> None:
        super().__init__()
        self.of_sum = xavier_table(config.dim, config.dim)
        self.of_product = xavier_table(config.dim, config.dim)
        self.dropout = Dropout(config.dropout)

    def forward(self, own: Tensor, messages: Tensor) -> Tensor:
        mixed = (messages + own) @ self.of_sum + (messages * own) @ self.of_product
        return self.dropout(F.leaky_relu(mixed, 0.2))


def _in_working_precision(*tables: Tensor) -> list[Tensor]:
    """Autocast leaves sparse products alone, though half the bytes make them much faster."""
    device = tables[0].device.type
    if not torch.is_autocast_enabled(device):
        return list(tables)
    return [table.to(torch.get_autocast_dtype(device)) for table in tables]


def _mean(layers: list[Tensor]) -> Tensor:
    return sum(layers[1:], start=layers[0]) / len(layers)


def _unit_rows(vectors: Tensor) -> Tensor:
    vectors = vectors.float()
    return vectors * (vectors * vectors).sum(dim=1, keepdim=True).add(1e-12).rsqrt()
