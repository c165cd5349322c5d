"""CL4SRec: SASRec, which also learns to match two distorted views of one history."""

from dataclasses import replace

import torch
from torch import Tensor
from torch.nn import functional as F

from recsight.bpr.config import Config
from recsight.bpr.encoders.base import Encoding, look_up, xavier_table
from recsight.bpr.encoders.sequential import SASRec
from recsight.bpr.tasks import HistoryBatch, Task


class CL4SRec(SASRec):
    def __init__(self, task: Task, config: Config) -> None:
        super().__init__(task, config)
        self.mask_vector = torch.nn.Parameter(xavier_table(1, config.dim).data * 0.1)
        self.config = config

    def forward(self, batch: HistoryBatch) -> Encoding:
        encoding = super().forward(batch)
        if not self.training:
            return encoding
        return replace(encoding, extra_loss=self.config.contrast * self._contrastive_loss(batch))

    def _contrastive_loss(self, batch: HistoryBatch) -> Tensor:
        views, masked, real = distort(
            batch.histories.repeat(2, 1), batch.lengths.repeat(2), self.config
        )
        vectors = torch.where(masked[..., None], self.mask_vector, look_up(self.items, views))
        with self.fast_training():
            states = self.read(vectors)
        weights = real / real.sum(dim=1, keepdim=True)
        return info_nce((states.float() * weights[..., None]).sum(dim=1))


def info_nce(views: Tensor) -> Tensor:
    """Each row must pick out its twin, half the batch away, from all the other rows."""
    rows = torch.arange(len(views), device=views.device)
    similarity = (views @ views.T).fill_diagonal_(-torch.inf)
    return F.cross_entropy(similarity, rows.roll(len(views) // 2))


def distort(histories: Tensor, lengths: Tensor, config: Config) -> tuple[Tensor, Tensor, Tensor]:
    """Crop, mask or reorder each history, chosen at random.

    Returns the new item rows, which of them are masked, and which are not padding.
    """
    device, lengths = histories.device, lengths[:, None]
    place = torch.arange(histories.shape[1], device=device)
    operation = torch.randint(3, lengths.shape, device=device)
    crops, masks, reorders = (operation == number for number in range(3))

    share = torch.tensor([config.crop, config.mask, config.reorder], device=device)[operation]
    span = (share * lengths).long()
    span = torch.where(crops, span.clamp(min=1), span)
    start = (torch.rand(lengths.shape, device=device) * (lengths - span + 1)).long()
    in_span = (place >= start) & (place < start + span)

    # Sorting by these keys moves a cropped span to the front, and shuffles a reordered one.
    chance = torch.rand(histories.shape, device=device)
    keys = torch.where(crops & in_span, place - len(place), place)
    keys = torch.where(reorders & in_span, start + chance / 2, keys)
    views = histories.gather(1, keys.argsort(dim=1))

    random_rank = chance.masked_fill(place >= lengths, 2).argsort(dim=1).argsort(dim=1)
    return views, masks & (random_rank < span), place < torch.where(crops, span, lengths)
