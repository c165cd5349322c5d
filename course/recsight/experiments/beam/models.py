"""Train one setting's model from the rows, and record its validation and test users."""

from pathlib import Path

import numpy as np

from recsight import data
from recsight.arrays import Ints
from recsight.pretrained.files import EARLY, EARLY_EPOCH
from recsight.search import record
from recsight.tiger import Tiger, train


def train_setting(root: Path, dataset: str, tokenizer: str, codes: Ints) -> None:
    """Fill ROOT/DATASET/TOKENIZER, and the early model's folder if this run passes through it."""
    early_folder = root.joinpath(*EARLY)
    has_early = (dataset, f"{tokenizer}-early") == EARLY

    def keep_early(tiger: Tiger) -> None:
        if has_early and len(tiger.log) == EARLY_EPOCH:
            tiger.save(early_folder)

    rows, folder = data.load(dataset), root / dataset / tokenizer
    train(rows, codes, folder=folder, on_epoch=keep_early)
    for model in (folder, early_folder) if has_early else (folder,):
        _record(model, rows)


def _record(folder: Path, dataset: data.Dataset) -> None:
    tiger, split = Tiger.load(folder, dataset), data.leave_one_out(dataset)
    for name, holdout in (("test", split.test), ("validation", split.validation)):
        path = folder / f"{name}.npz"
        if not path.exists():
            users = np.arange(len(holdout.targets))
            record(tiger.scorer(holdout.histories), tiger.catalog, users).save(path)
