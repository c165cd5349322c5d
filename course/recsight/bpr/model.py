"""A recommender bound to its data: ranking, scoring, saving and loading."""

from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from recsight import metrics
from recsight.arrays import Floats, Ints
from recsight.bpr.config import PARTS, Config, Part
from recsight.bpr.item_sets import ItemSets
from recsight.bpr.parts import build_synthetic, encoder_class
from recsight.bpr.ranking import top_items
from recsight.bpr.tasks import PairTask, SequenceTask
from recsight.data import Dataset
from recsight.storage import Format, replacing
from recsight.training import pick_device, seeded

MODEL_FORMAT = Format("BPR model", 1)


@dataclass(frozen=True)
class Epoch:
    """What one pass over the training pairs measured."""

    epoch: int  # counted from 1
    loss: float  # the BPR loss, without L2 or an encoder's extra loss
    gradient_weight: float  # mean sigmoid(negative - positive score): how much a pair teaches
    false_negative_rate: float  # share of the negatives that are their user's validation items
    denoiser_loss: float | None
    step_counts: list[int] | None  # how often ADAR stopped at each step 0..T
    validation_recall: float | None  # Recall@10, if this epoch was validated
    seconds: float  # wall clock, training alone
    cpu_seconds: float
    validation_seconds: float
    validation_cpu_seconds: float


class Model:
    """Made by `train` or `load`. Built directly, it is untrained."""

    def __init__(self, dataset: Dataset, config: Config, device: str | None = None) -> None:
        self.dataset, self.config, self.device = dataset, config, pick_device(device)
        kind = encoder_class(config)
        self.task = (SequenceTask if kind.sequential else PairTask)(dataset, config)
        self.epochs: list[Epoch] = []
        with seeded(config.seed), torch.no_grad():
            self.encoder = kind(self.task, config).eval()
            width = self.encoder(next(self.task.queries("validation"))).items.shape[1]
            self.synthetic = build_synthetic(config, width)
        self.weights = nn.ModuleDict({"encoder": self.encoder})  # all that is learned
        if isinstance(self.synthetic, nn.Module):
            self.weights["synthetic"] = self.synthetic
        self.weights.to(self.device).eval()

    def __repr__(self) -> str:
        name = f"{self.config.backbone}, synthetic {self.config.name_of('synthetic')}"
        return f"<BPR model: {name}, {len(self.epochs)} epochs on {self.dataset.name}>"

    @property
    def history(self) -> pd.DataFrame:
        """A row per epoch, with the fields of `Epoch` as columns."""
        columns = [field.name for field in fields(Epoch)]
        table = pd.DataFrame(map(asdict, self.epochs), columns=columns)
        return table.astype({"validation_recall": float, "denoiser_loss": float})

    @property
    def best_epoch(self) -> int:
        """The first epoch with the best validation Recall@10, or 0 before any validation."""
        recalls = {
            e.epoch: e.validation_recall for e in self.epochs if e.validation_recall is not None
        }
        return max(recalls, key=recalls.__getitem__, default=0)

    def vectors(self, split: str = "validation") -> tuple[Floats, Floats]:
        """Every user's and every item's vector. A sequential user's depends on the split."""
        users, items = self._encode(split)
        return users.cpu().numpy(), items.cpu().numpy().copy()

    def recommend(self, split: str = "validation", k: int = 10) -> Ints:
        """(users, k) item rows, best first, without each user's known items; -1 pads."""
        return self._rank(split, np.arange(self.task.n_users), k)

    def evaluate(self, split: str = "validation", ks: tuple[int, ...] = (10, 20)) -> pd.DataFrame:
        """Recall and NDCG, with a row for each user who has an item in the split."""
        targets = self.task.held_out(split).targets
        users = np.flatnonzero([len(items) for items in targets])
        if not len(users):
            raise ValueError(f"no user of {self.dataset.name} has enough items for a {split} row")
        ranked, relevant = (
            self._rank(split, users, max(ks)),
            [targets[user] for user in users.tolist()],
        )
        columns = {
            f"{metric.__name__}@{k}": metric(ranked, relevant, k)
            for metric in (metrics.recall, metrics.ndcg)
            for k in ks
        }
        return pd.DataFrame(columns, index=pd.Index(self.task.users[users], name="user"))

    def identity(self) -> dict[str, Any]:
        """What makes this run the one it is."""
        hashes = {"item_hash": self.dataset.item_hash, "sequence_hash": self.dataset.sequence_hash}
        return {"dataset": self.dataset.name, **hashes, "config": self.config.settings()}

    def save(self, folder: str | Path) -> None:
        """Write model.safetensors and model.json. They hold no row of the data."""
        tensors = {key: value.cpu().clone() for key, value in self.weights.state_dict().items()}
        with replacing(Path(folder, "model.safetensors")) as scratch:
            save_file(tensors, scratch)
        header = {**self.identity(), "history": [asdict(epoch) for epoch in self.epochs]}
        MODEL_FORMAT.write_json(Path(folder, "model.json"), header)

    @torch.no_grad()
    def _encode(self, split: str) -> tuple[Tensor, Tensor]:
        self.task.held_out(split)
        self.weights.eval()
        numbers, vectors = [], []
        for batch in self.task.queries(split):
            encoding = self.encoder(batch.to(self.device))
            numbers.append(batch.users)
            vectors.append(encoding.users)
        return torch.cat(vectors)[torch.cat(numbers).argsort()], encoding.items.detach()

    def _rank(self, split: str, users: Ints, k: int) -> Ints:
        if k < 1:
            raise ValueError(f"k must be at least 1, not {k}")
        user_vectors, item_vectors = self._encode(split)
        known = ItemSets(self.task.held_out(split).known, self.task.n_items).matrix[users]
        return top_items(user_vectors[torch.from_numpy(users)], item_vectors, known, k)


def load(folder: str | Path, dataset: Dataset, device: str | None = None, **parts: Part) -> Model:
    """Read a saved model. If it was trained with parts of your own, pass them again by name."""
    header = MODEL_FORMAT.read_json(Path(folder, "model.json"))
    if header["item_hash"] != dataset.item_hash:
        raise ValueError(f"{folder} was trained on other items than those of {dataset.name}")
    settings = header["config"] | parts
    for kind in PARTS:
        if str(settings[kind]).startswith("custom:"):
            raise ValueError(f"{folder} was trained with {settings[kind]}: pass it as {kind}=")
    config = Config(**settings)
    if header["sequence_hash"] != dataset.sequence_hash and not encoder_class(config).sequential:
        raise ValueError(
            f"{folder} was trained on other histories than those of {dataset.name}, "
            "so its user vectors and held-out rows don't apply"
        )
    model = Model(dataset, config, device)
    weights = Path(folder, "model.safetensors")
    try:
        model.weights.load_state_dict(load_file(weights))
    except (SafetensorError, RuntimeError) as error:
        raise ValueError(f"{weights} is damaged, or belongs to another model") from error
    model.epochs = [Epoch(**epoch) for epoch in header["history"]]
    return model
