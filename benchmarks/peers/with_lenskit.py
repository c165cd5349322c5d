"""LensKit's LightGCN."""

import pandas as pd
from lenskit.data import from_interactions_df
from lenskit.graphs.lightgcn import LightGCNScorer
from lenskit.training import TrainingOptions

from recsight import bpr
from rows import seconds


def epoch_seconds(ours: bpr.Model) -> float:
    """One whole epoch, on the pairs and with the sizes of our model."""
    config, seen = ours.config, ours.task.seen
    pairs = from_interactions_df(pd.DataFrame({"user_id": seen.users, "item_id": seen.items}))
    model = LightGCNScorer(
        embedding_size=config.dim, layer_count=config.layers, batch_size=config.batch_size
    )
    trainer = model.create_trainer(pairs, TrainingOptions(device="cpu", rng=0))
    return seconds(trainer.train_epoch)
