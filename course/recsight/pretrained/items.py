"""What we computed about items, by row number: no title or product id ships."""

import numpy as np
from safetensors.numpy import load_file

from recsight.arrays import Floats
from recsight.pretrained.files import ROOT, model_folder
from recsight.storage import Format

LABELS_FORMAT = Format("token labels", 1)


def item_vectors(dataset: str = "beauty") -> Floats:
    """(items, 128) text embeddings of length about 1, which Beauty's codes were made from."""
    if dataset != "beauty":
        raise ValueError(f"item vectors ship for 'beauty' alone, not for {dataset!r}")
    return load_file(ROOT / dataset / "vectors.safetensors")["vectors"].astype(np.float32)


def token_labels(dataset: str = "beauty", tokenizer: str = "rq-kmeans") -> list[str]:
    """For each first token, the commonest category among its items."""
    return LABELS_FORMAT.read_json(model_folder(dataset, tokenizer) / "labels.json")["labels"]
