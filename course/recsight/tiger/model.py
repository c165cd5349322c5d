"""A trained TIGER: its network, its catalogue, and the item list that both were built for."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
import torch
from scipy.special import log_softmax

from recsight.arrays import Floats, Ints
from recsight.data import Dataset
from recsight.search import Catalog, beam_search, exact_top_k
from recsight.tiger.config import TigerConfig
from recsight.tiger.network import Network
from recsight.tiger.scorer import TigerScorer
from recsight.tiger_files import read_checkpoint, write_checkpoint
from recsight.training import pick_device, seeded


@dataclass(eq=False, repr=False)
class Tiger:
    network: Network
    catalog: Catalog
    item_hash: str
    sequence_hash: str
    log: list[dict[str, float]] = field(default_factory=list)  # a row per finished epoch
    trained_on: dict[str, Any] = field(default_factory=dict)  # versions and hardware

    @classmethod
    def untrained(cls, dataset: Dataset, codes: Ints, config: TigerConfig | None = None) -> Self:
        """A model with random weights, for items with these semantic IDs."""
        config = config or TigerConfig()
        catalog = Catalog(codes)
        if len(catalog.codes) != len(dataset.items):
            raise ValueError(
                f"there are {len(catalog.codes):,} codes for the {len(dataset.items):,} items "
                f"of {dataset.name}"
            )
        return cls(_network(config, catalog), catalog, dataset.item_hash, dataset.sequence_hash)

    @property
    def config(self) -> TigerConfig:
        return self.network.config

    @property
    def history(self) -> pd.DataFrame:
        """Per epoch: training and validation loss in nats per item, and the time it took."""
        return pd.DataFrame(self.log)

    def __repr__(self) -> str:
        weights = sum(parameter.numel() for parameter in self.network.parameters())
        items = len(self.catalog.codes)
        return f"Tiger({items:,} items, {weights:,} weights, trained for {len(self.log)} epochs)"

    def scorer(self, histories: Sequence[Ints]) -> TigerScorer:
        """A scorer for `recsight.search`, whose users are 0 .. len(histories) - 1."""
        return TigerScorer(self.network.eval(), self.catalog.codes, histories)

    def require_items(self, dataset: Dataset) -> None:
        """Refuse another item list, on which the same row numbers would mean other products."""
        if dataset.item_hash != self.item_hash:
            raise ValueError(
                f"this model was built for another item list ({len(self.catalog.codes):,} items) "
                f"than that of {dataset.name} ({len(dataset.items):,} items): use the data that "
                "it was trained on, or train a new model"
            )

    def recommend(self, dataset: Dataset, histories: Sequence[Ints], k: int = 10) -> pd.DataFrame:
        """Each history's exact top k, as rows that carry the data set's own item ids."""
        self.require_items(dataset)
        ranking = exact_top_k(self.scorer(histories), self.catalog, np.arange(len(histories)), k=k)
        users, places = np.nonzero(ranking.items >= 0)
        found = {"user": users, "rank": places + 1, "score": ranking.scores[users, places]}
        items = dataset.items.iloc[ranking.items[users, places]].reset_index(names="item")
        return pd.DataFrame(found).join(items)

    def simulate_shoppers(self, count: int, seed: int = 0, length: int = 6) -> list[Ints]:
        """Invented histories: a random first item, then items drawn from the model's own odds."""
        random = np.random.default_rng(seed)
        histories = random.integers(len(self.catalog.codes), size=(count, 1))
        greedy = (1,) * self.catalog.codes.shape[1]

        def noisy(users: Ints, prefixes: Ints) -> Floats:
            # The best token after Gumbel noise is a fair draw from the softmax.
            scores = self.scorer(list(histories))(users, prefixes)
            return log_softmax(scores + random.gumbel(size=scores.shape), axis=1)

        for _ in range(length - 1):
            drawn = beam_search(noisy, self.catalog, np.arange(count), greedy).items
            histories = np.column_stack([histories, drawn])
        return list(histories)

    def save(self, folder: str | Path) -> None:
        """Write model.json and model.safetensors. Weights are stored as 16-bit floats."""
        weights = {name: w.half().cpu().numpy() for name, w in self.network.state_dict().items()}
        description = {
            "config": asdict(self.config),
            "item_hash": self.item_hash,
            "sequence_hash": self.sequence_hash,
            "trained_on": self.trained_on,
            "log": self.log,
        }
        write_checkpoint(Path(folder), description, self.catalog.codes, weights)

    @classmethod
    def load(
        cls, folder: str | Path, dataset: Dataset | None = None, device: str | None = None
    ) -> Self:
        """Open a saved model. Given a data set, refuse one that it wasn't built for."""
        description, codes, weights = read_checkpoint(Path(folder))
        catalog = Catalog(codes)
        try:
            network = _network(TigerConfig(**description.pop("config")), catalog)
            network.load_state_dict({name: torch.tensor(w) for name, w in weights.items()})
            tiger = cls(network, catalog, **description)
        except (KeyError, TypeError, RuntimeError) as error:
            raise ValueError(f"{folder}: model.json doesn't describe these weights") from error
        network.to(pick_device(device))
        if dataset is not None:
            tiger.require_items(dataset)
        return tiger


def _network(config: TigerConfig, catalog: Catalog) -> Network:
    with seeded(config.seed):
        return Network(config, (catalog.codes.max(axis=0).astype(int) + 1).tolist())
