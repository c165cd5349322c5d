"""The BPR-MF of `implicit`."""

import numpy as np
import torch
from implicit.cpu.bpr import BayesianPersonalizedRanking
from scipy.sparse import csr_matrix

from recsight import bpr, metrics
from recsight.bpr.ranking import top_items
from rows import seconds

EPOCHS_PER_FIT, FITS = 40, 16


def learning_curve(ours: bpr.Model) -> list[tuple[int, float, float]]:
    """Epochs, training seconds and validation Recall@10, on the pairs of our model."""
    task = ours.task
    model = BayesianPersonalizedRanking(
        ours.config.dim,
        learning_rate=0.1,  # with the next, the best of five pairs tried on validation
        regularization=0.01,
        iterations=EPOCHS_PER_FIT,
        random_state=np.random.default_rng(0),  # a plain seed would repeat its draws in each fit
        num_threads=torch.get_num_threads(),
    )
    pairs, spent, curve = csr_matrix(task.seen.matrix, dtype=np.float32), 0.0, []
    for fit in range(1, FITS + 1):
        spent += seconds(lambda: model.fit(pairs, show_progress=False))  # it carries on each time
        users, items = map(torch.from_numpy, (model.user_factors, model.item_factors))
        ranked = top_items(users, items, task.seen.matrix, 10)
        recall = float(np.nanmean(metrics.recall(ranked, task.validation.targets)))
        curve.append((fit * EPOCHS_PER_FIT, spent, recall))
    return curve
