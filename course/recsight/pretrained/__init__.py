"""What ships with the course: models, recordings and results. Only `tiger` imports torch."""

from recsight.pretrained.files import DATASETS, EARLY, SETTINGS, TOKENIZERS
from recsight.pretrained.items import item_vectors, token_labels
from recsight.pretrained.measured import published, results, trials, true_item_losses
from recsight.pretrained.models import catalog, recording, tiger, trees

__all__ = [
    "DATASETS",
    "EARLY",
    "SETTINGS",
    "TOKENIZERS",
    "catalog",
    "item_vectors",
    "published",
    "recording",
    "results",
    "tiger",
    "token_labels",
    "trees",
    "trials",
    "true_item_losses",
]
