"""Users' histories over one list of items."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from recsight.arrays import Ints

TEXT_COLUMNS = ("title", "brand", "categories", "keywords")


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Users and items are numbered by their rank in sorted id order."""

    name: str
    sequences: list[Ints]  # one array of item rows per user, oldest first
    items: pd.DataFrame  # a row per item: item_id, and any of TEXT_COLUMNS as strings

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
