"""Samplers choose the negative that each (user, positive) pair is trained against."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from recsight.bpr.config import Config
from recsight.bpr.encoders.base import Encoding, look_up

VECTORS_AT_ONCE = 8192


@dataclass(frozen=True)
class Pairs:
    """A batch of (user, positive) pairs, as a sampler sees it."""

    encoding: Encoding  # .users has a row per pair
    positives: Tensor  # (pairs,) item rows
    draw: Callable[[int], Tensor]  # (pairs, count) uniform items that the user hasn't trained on
    config: Config

    @torch.no_grad()
    def scores(self, candidates: Tensor, table: Tensor | None = None) -> Tensor:
        """Each pair's user against its own row of (pairs, count) items."""
        table = self.encoding.items if table is None else table
        # In pieces that stay in a CPU's cache; a GPU is better off with one large piece.
        rows = len(candidates) if table.is_cuda else max(1, VECTORS_AT_ONCE // candidates.shape[1])
        pieces = zip(self.encoding.users.split(rows), candidates.split(rows), strict=True)
        return torch.cat([users[:, None] @ look_up(table, own).mT for users, own in pieces])[:, 0]


@dataclass(frozen=True)
class Negatives:
    items: Tensor  # (pairs,) item rows
    vectors: Tensor | None = None  # (pairs, width) to train against, if not those items' own


def uniform(pairs: Pairs) -> Negatives:
    return Negatives(pairs.draw(1)[:, 0])


def dns(pairs: Pairs) -> Negatives:
    """Dynamic negative sampling: the highest-scoring candidate."""
    candidates = pairs.draw(pairs.config.candidates)
    return Negatives(_best(candidates, pairs.scores(candidates)))


def ahns(pairs: Pairs) -> Negatives:
    """Adaptive hardness: the better the positive scores, the easier its negative."""
    candidates = pairs.draw(pairs.config.candidates)
    positive_scores = pairs.scores(pairs.positives[:, None])
    # At the pole and past it the positive is ranked badly, which asks for the hardest candidate.
    wanted = pairs.config.beta / (positive_scores + pairs.config.alpha).clamp(min=1e-3)
    return Negatives(_best(candidates, -(pairs.scores(candidates) - wanted).abs()))


def mixgcf(pairs: Pairs) -> Negatives:
    """In each layer, mix the positive into the hardest candidate; then pool the layers."""
    candidates = pairs.draw(pairs.config.candidates)
    picks, mixes = [], []
    for layer in pairs.encoding.item_layers or [pairs.encoding.items]:
        # A pair's candidates all get the same share of the positive, so the best candidate
        # makes the best mix, and only that one needs mixing.
        picks.append(_best(candidates, pairs.scores(candidates, layer)))
        negative, positive = look_up(layer, torch.stack([picks[-1], pairs.positives]))
        mixes.append(torch.lerp(negative, positive, torch.rand_like(positive[:, :1])))
    return Negatives(picks[0], torch.stack(mixes).mean(dim=0))


def _best(candidates: Tensor, merit: Tensor) -> Tensor:
    return candidates.gather(1, merit.argmax(dim=1, keepdim=True))[:, 0]


SAMPLERS = {sampler.__name__: sampler for sampler in (uniform, dns, mixgcf, ahns)}
