"""The schedule tuner's curves for each shipped model, stored so that the widget opens at once.

`python tools/build_frontiers.py` remakes them from the shipped recordings.
"""

from collections.abc import Mapping

import numpy as np

from recsight.arrays import Ints
from recsight.pretrained.files import model_folder
from recsight.storage import Format, replacing

FORMAT = Format("frontier", 1)
KS = (5, 10)
MAX_BUDGET = 320

Curves = dict[str, Ints]
"""Tables named "tuned" and "uniform". A row is a schedule's widths, then the items it loses."""


def load(dataset: str, tokenizer: str) -> dict[int, Curves]:
    """For each K: schedules chosen on validation users, and their losses on test users."""
    path = model_folder(dataset, tokenizer) / "frontier.npz"
    with np.load(path) as arrays:
        FORMAT.check({name: arrays[name].item() for name in FORMAT.stamp}, path)
        return {k: {name: arrays[f"{name}_{k}"] for name in ("tuned", "uniform")} for k in KS}


def save(dataset: str, tokenizer: str, curves: Mapping[int, Curves]) -> None:
    arrays = FORMAT.stamp
    for k in KS:
        arrays |= {f"{name}_{k}": table for name, table in curves[k].items()}
    with replacing(model_folder(dataset, tokenizer) / "frontier.npz") as scratch:
        np.savez_compressed(scratch, **arrays)
