"""How often a model finds the item that really came next."""

import numpy as np

from recsight import metrics
from recsight.data import Dataset, leave_one_out
from recsight.search import beam_search
from recsight.tiger.model import Tiger


def evaluate(
    tiger: Tiger,
    dataset: Dataset,
    split: str = "test",
    width: int = 50,
) -> dict[str, float]:
    """Recall and NDCG at 5 and 10: all users, the whole catalogue, seen items left in."""
    tiger.require_items(dataset)
    if split not in ("validation", "test"):
        raise ValueError(f"split must be 'validation' or 'test', not {split!r}")
    holdout = getattr(leave_one_out(dataset), split)
    users = np.arange(len(holdout.targets))
    widths = (*[width] * (tiger.catalog.codes.shape[1] - 1), 10)
    ranked = beam_search(tiger.scorer(holdout.histories), tiger.catalog, users, widths).items
    figures = {
        f"{metric.__name__}@{k}": float(metric(ranked, holdout.targets, k).mean())
        for k in (5, 10)
        for metric in (metrics.recall, metrics.ndcg)
    }
    return {"users": len(users), **figures}
