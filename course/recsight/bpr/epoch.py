"""One pass of BPR over the training pairs."""

from collections import defaultdict
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from recsight.adar.negatives import Adar
from recsight.arrays import Ints
from recsight.bpr.encoders.base import Encoding, look_up
from recsight.bpr.item_sets import ItemSets
from recsight.bpr.model import Model
from recsight.bpr.parts import build_sampler
from recsight.bpr.samplers import Negatives, Pairs
from recsight.bpr.tasks import Batch
from recsight.training import require_finite, seeded

Optimizers = dict[str, torch.optim.Optimizer]


class EpochRun:
    """Trains one epoch, and keeps the figures that describe it."""

    def __init__(self, model: Model, optimizers: Optimizers, epoch: int) -> None:
        self.model, self.config, self.optimizers = model, model.config, optimizers
        self.epoch = epoch
        self.sampler = build_sampler(model.config)
        self.rng = np.random.default_rng([model.config.seed, epoch])
        self.synthetic_rng = self.rng.spawn(1)[0]
        self.log: dict[str, list[Tensor]] = defaultdict(list)

    def run(self) -> dict[str, Any]:
        self.model.weights.train()
        with seeded(self.config.seed, self.epoch):
            for batch, positives in self.model.task.batches(self.config.batch_size, self.rng):
                self._update(batch, positives.to(self.model.device))
        self.model.weights.eval()
        return self._summary()

    def _update(self, batch: Batch, positive_items: Tensor) -> None:
        encoding = self.model.encoder(batch.to(self.model.device))
        draw = partial(self._draw, batch.users.numpy())
        picked = self.sampler(Pairs(encoding, positive_items, draw, self.config))
        if not isinstance(picked, Negatives) or picked.items.shape != positive_items.shape:
            raise ValueError("a sampler must return bpr.Negatives with one item for each pair")

        items = torch.stack([positive_items, picked.items])
        users, item_vectors = encoding.users, look_up(encoding.items, items)
        positives, negatives = item_vectors
        if picked.vectors is not None:
            negatives = picked.vectors
        margin = torch.linalg.vecdot(users, positives - negatives)
        require_finite(margin.sum().item(), self.epoch)
        if self.model.synthetic is not None:
            extra = self._synthesise(users.detach(), positives.detach(), negatives.detach())
            margin = margin - self.config.strength * torch.linalg.vecdot(users, extra)

        loss = F.softplus(-margin).mean() + encoding.extra_loss
        if self.config.l2:
            loss = loss + self.config.l2 * _penalty(encoding, items, item_vectors)
        self._descend("encoder", loss)
        self._note(margins=margin, users=batch.users, negatives=picked.items)

    def _draw(self, users: Ints, count: int) -> Tensor:
        items = self.model.task.seen.draw_others(users, count, self.rng)
        return torch.from_numpy(items).to(self.model.device)

    def _synthesise(self, users: Tensor, positives: Tensor, negatives: Tensor) -> Tensor:
        """Update the generator, if it learns, and then ask it for negatives."""
        synthetic: Any = self.model.synthetic
        # Its own random stream: a run with it and one without draw the same everything else.
        with seeded(int(self.synthetic_rng.integers(2**40))):
            if "synthetic" in self.optimizers:
                loss = synthetic.loss(users, positives)
                self._descend("synthetic", loss)
                self._note(denoiser_losses=loss[None])
            with torch.no_grad():
                extra = synthetic(users, positives, negatives)
        if not isinstance(extra, Tensor) or extra.shape != users.shape:
            raise ValueError(f"a synthetic negative must be a tensor of shape {tuple(users.shape)}")
        if isinstance(synthetic, Adar):
            self._note(steps=synthetic.last_steps)
        return extra

    def _descend(self, part: str, loss: Tensor) -> None:
        require_finite(loss.item(), self.epoch)
        self.optimizers[part].zero_grad()
        loss.backward()
        self.optimizers[part].step()

    def _note(self, **values: Tensor) -> None:
        for name, value in values.items():
            self.log[name].append(value.detach())

    def _summary(self) -> dict[str, Any]:
        if not self.log:
            raise ValueError("there is nothing to train on: no user has a positive and a negative")
        log = {name: torch.cat(values).cpu() for name, values in self.log.items()}
        task, users, negatives = self.model.task, log["users"].numpy(), log["negatives"].numpy()
        if task.seen.contains(users, negatives).any():
            raise ValueError("the sampler chose a user's own training item: pick from pairs.draw")
        held_out = ItemSets(task.validation.targets, task.n_items)
        summary: dict[str, Any] = {
            "loss": F.softplus(-log["margins"]).mean().item(),
            "gradient_weight": torch.sigmoid(-log["margins"]).mean().item(),
            "false_negative_rate": float(held_out.contains(users, negatives).mean()),
            "denoiser_loss": None,
            "step_counts": None,
        }
        if "denoiser_losses" in log:
            summary["denoiser_loss"] = log["denoiser_losses"].mean().item()
        if isinstance(adar := self.model.synthetic, Adar):
            summary["step_counts"] = log["steps"].bincount(minlength=adar.steps + 1).tolist()
        return summary


def _penalty(encoding: Encoding, items: Tensor, item_vectors: Tensor) -> Tensor:
    """Half the squared length of a pair's user, positive and negative, averaged over pairs."""
    users = encoding.users
    if encoding.penalised is not None:
        users, table = encoding.penalised
        item_vectors = look_up(table, items)
    return ((users * users).sum() + (item_vectors * item_vectors).sum()) / (2 * len(users))
