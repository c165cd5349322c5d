"""Users' histories over one list of items."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from recsight.arrays import Floats, Ints

TEXT_COLUMNS = ("title", "brand", "categories", "keywords")


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Users and items are numbered by their rank in sorted id order."""

    name: str
    sequences: list[Ints]  # one array of item rows per user, oldest first
    items: pd.DataFrame  # a row per item: item_id, and any of TEXT_COLUMNS as strings
    user_ids: list[str] | None = None
    timestamps: list[Floats] | None = None  # like sequences: seconds since 1970, NaN if unknown

    def __post_init__(self) -> None:
        if "item_id" not in self.items:
            raise ValueError(f"{self.name}: the item table has no item_id column")
        if not self.items["item_id"].is_unique:
            raise ValueError(f"{self.name}: the item table repeats an item_id")
        rows = np.concatenate(self.sequences) if len(self.sequences) else np.empty(0)
        if not len(rows):
            raise ValueError(f"{self.name} has no interactions")
        if rows.min() < 0 or rows.max() >= len(self.items):
            raise ValueError(
                f"{self.name}: histories must hold item rows from 0 to {len(self.items) - 1}"
            )

    def __repr__(self) -> str:
        return (
            f"{self.name}: {len(self.sequences):,} users, {len(self.items):,} items, "
            f"{sum(map(len, self.sequences)):,} interactions"
        )

    @cached_property
    def item_hash(self) -> str:
        """Identifies the item list, which a checkpoint is bound to."""
        return hashlib.sha256("\n".join(self.items["item_id"]).encode()).hexdigest()

    @cached_property
    def sequence_hash(self) -> str:
        """Identifies the histories: results are comparable when this is equal."""
        numbers = np.concatenate([[len(sequence) for sequence in self.sequences], *self.sequences])
        return hashlib.sha256(numbers.astype("<i8").tobytes()).hexdigest()

    def item_texts(self) -> list[str]:
        """What is known about each item, as one line to embed."""
        fields = self.items.filter(TEXT_COLUMNS).to_numpy()
        return [". ".join(filter(None, row)) for row in fields]


def per_user(values: NDArray[Any], lengths: Ints) -> list[NDArray[Any]]:
    """Cut one long array into a piece per user. Several times quicker than `np.split`."""
    return [values[start:end] for start, end in pairwise([0, *np.cumsum(lengths).tolist()])]


def from_rows(name: str, rows: pd.DataFrame, items: pd.DataFrame) -> Dataset:
    """Number the rows (user_id, item_id, perhaps timestamp), keeping each user's in table order."""
    items = items.sort_values("item_id", ignore_index=True)
    users, user_ids = pd.factorize(rows["user_id"], sort=True)
    codes, item_ids = pd.factorize(rows["item_id"])
    item_rows = pd.Index(items["item_id"]).get_indexer(item_ids)
    if (item_rows < 0).any():
        raise ValueError(f"item {item_ids[item_rows < 0][0]!r} is not in the item table")
    order, lengths = np.argsort(users, kind="stable"), np.bincount(users)
    timestamps = None
    if "timestamp" in rows:
        timestamps = per_user(rows["timestamp"].to_numpy(float)[order], lengths)
    sequences = per_user(item_rows[codes[order]].astype(np.int64), lengths)
    return Dataset(name, sequences, items, user_ids.tolist(), timestamps)
