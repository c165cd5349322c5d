"""What the trainer expects of an encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor, nn

from recsight.bpr.config import Config
from recsight.bpr.tasks import Task
from recsight.training import mixed_precision


@dataclass(frozen=True)
class Encoding:
    users: Tensor  # (entries of the batch, width)
    items: Tensor  # (all items, width)
    item_layers: Sequence[Tensor] = ()  # tables whose mean is `items`, for MixGCF
    penalised: tuple[Tensor, Tensor] | None = None  # what L2 shrinks, if not (users, items)
    extra_loss: Tensor | float = 0.0


class Encoder(nn.Module):
    """Subclass it, and write `forward(batch) -> Encoding`.

    A sequential encoder is given `HistoryBatch`es and is judged on each user's last item.
    """

    sequential: ClassVar[bool] = False

    def __init__(self, task: Task, config: Config) -> None:
        super().__init__()

    def fast_training(self) -> torch.autocast:
        """Mixed precision while training. Ranking always uses full precision."""
        device = next(self.parameters()).device
        return (
            mixed_precision(device) if self.training else torch.autocast(device.type, enabled=False)
        )


def xavier_table(rows: int, dim: int) -> nn.Parameter:
    return nn.Parameter(nn.init.xavier_uniform_(torch.empty(rows, dim)))


def look_up(table: Tensor, rows: Tensor) -> Tensor:
    """`table[rows]`, in the form whose backward pass is fastest on a CPU."""
    return table.index_select(0, rows.flatten()).view(*rows.shape, table.shape[1])
