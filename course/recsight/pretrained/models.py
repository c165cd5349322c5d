"""The shipped TIGER models, and what was recorded from them."""

from typing import TYPE_CHECKING

from recsight.pretrained.files import DATASETS, model_folder
from recsight.search import Catalog, Recording
from recsight.tiger_files import read_checkpoint, read_description

if TYPE_CHECKING:
    from recsight.tiger import Tiger


def tiger(dataset: str = "beauty", tokenizer: str = "rq-kmeans") -> "Tiger":
    """A trained model. If the data set is on disk, its item list must be the model's."""
    from recsight import data
    from recsight.tiger import Tiger

    folder = model_folder(dataset, tokenizer)
    return Tiger.load(folder, data.load(dataset) if data.available(dataset) else None)


def catalog(dataset: str = "beauty", tokenizer: str = "rq-kmeans") -> Catalog:
    """A model's semantic IDs, a row per item."""
    _, codes, _ = read_checkpoint(model_folder(dataset, tokenizer))
    return Catalog(codes)


def recording(
    dataset: str = "beauty", tokenizer: str = "rq-kmeans", split: str = "test"
) -> Recording:
    """Every user's exact top 10 and the prefixes that compete with it. Tune on "validation"."""
    if split not in ("validation", "test"):
        raise ValueError(f"split must be 'validation' or 'test', not {split!r}")
    return Recording.load(model_folder(dataset, tokenizer) / f"{split}.npz")


def trees() -> Recording:
    """Whole scored trees from the Beauty RQ-KMeans model, for a few random, unnamed test users."""
    return Recording.load(model_folder("beauty", "rq-kmeans") / "trees.npz")


def shipped_dataset(item_hash: str) -> str | None:
    """The name of the data set with this item list, if models ship for it."""
    for name in DATASETS:
        if read_description(model_folder(name, "rq-kmeans"))["item_hash"] == item_hash:
            return name
    return None
