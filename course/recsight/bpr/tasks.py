"""A data set as training batches and held-out items, for each of the two protocols."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from recsight import data
from recsight.arrays import Ints
from recsight.bpr.config import Config
from recsight.bpr.item_sets import ItemSets

SCORING_POSITIONS = 8192  # history items encoded at once when ranking


@dataclass(frozen=True)
class Batch:
    """Asks an encoder for one vector per entry of `users`."""

    users: Tensor

    def to(self, device: torch.device) -> "Batch":
        return type(self)(**{name: value.to(device) for name, value in vars(self).items()})


@dataclass(frozen=True)
class HistoryBatch(Batch):
    histories: Tensor  # (histories, longest) item rows, oldest first, padded on the right
    lengths: Tensor  # (histories,)
    positions: Tensor  # for each entry of `users`, its latest item's place in histories.flatten()


@dataclass(frozen=True, eq=False)
class HeldOut:
    """For each user, the items known when ranking (never recommended) and the ones to find."""

    known: Sequence[Ints]
    targets: Sequence[Ints]


class Task(ABC):
    protocol: str

    def __init__(
        self, n_items: int, train: Sequence[Ints], validation: HeldOut, test: HeldOut
    ) -> None:
        self.n_users, self.n_items = len(train), n_items
        self.users: Ints = np.arange(len(train))  # each user's number in the data set
        self.train, self.validation, self.test = train, validation, test
        self.seen = ItemSets(train, n_items)  # all that graphs and samplers may know
        self._has_negative = self.seen.counts < n_items

    def held_out(self, split: str) -> HeldOut:
        if split not in ("validation", "test"):
            raise ValueError(f"unknown split {split!r}: choose from validation, test")
        return getattr(self, split)

    @abstractmethod
    def batches(self, size: int, rng: np.random.Generator) -> Iterator[tuple[Batch, Tensor]]:
        """One shuffled epoch, as batches and the positive item of each of their entries."""

    @abstractmethod
    def queries(self, split: str) -> Iterator[Batch]:
        """Batches that ask for each user's vector once."""


class PairTask(Task):
    """Collaborative filtering: order is ignored, and random rows are held out."""

    protocol = "random split, whole catalogue, seen items masked"

    def __init__(self, dataset: data.Dataset, config: Config) -> None:
        split = data.random_split(dataset, config.split_seed)
        known = [np.concatenate(both) for both in zip(split.train, split.validation, strict=True)]
        validation, test = HeldOut(split.train, split.validation), HeldOut(known, split.test)
        super().__init__(len(dataset.items), split.train, validation, test)

    def batches(self, size: int, rng: np.random.Generator) -> Iterator[tuple[Batch, Tensor]]:
        users, items = self.seen.users, self.seen.items
        order = rng.permutation(np.flatnonzero(self._has_negative[users]))
        for start in range(0, len(order), size):
            pairs = order[start : start + size]
            yield Batch(torch.from_numpy(users[pairs])), torch.from_numpy(items[pairs])

    def queries(self, split: str) -> Iterator[Batch]:
        yield Batch(torch.arange(self.n_users))


class SequenceTask(Task):
    """Next-item prediction: each user's last two items are held out."""

    protocol = "leave one out, whole catalogue, seen items masked"

    def __init__(self, dataset: data.Dataset, config: Config) -> None:
        split = data.leave_one_out(dataset)
        validation, test = (
            HeldOut(part.histories, list(part.targets[:, None]))
            for part in (split.validation, split.test)
        )
        super().__init__(len(dataset.items), split.train, validation, test)
        self.users = split.users  # those with too few rows are left out
        self.max_length = config.max_length
        self._windows, self._lengths = _latest(split.train, self.max_length + 1)

    def batches(self, size: int, rng: np.random.Generator) -> Iterator[tuple[Batch, Tensor]]:
        """One causal pass over a history trains all its positions."""
        lengths = self._lengths - 1  # the last item is only ever a target
        users = rng.permutation(np.flatnonzero(self._has_negative & (lengths > 0)))
        groups = _similar_lengths(users, lengths, size)
        for index in rng.permutation(len(groups)):
            group = groups[index]
            longest = lengths[group].max()
            windows = self._windows[group, : longest + 1]
            real = np.arange(longest) < lengths[group, None]
            arrays = group.repeat(lengths[group]), windows[:, :-1], lengths[group]
            batch = HistoryBatch(*map(torch.tensor, (*arrays, np.flatnonzero(real))))
            yield batch, torch.from_numpy(windows[:, 1:][real])

    def queries(self, split: str) -> Iterator[Batch]:
        windows, lengths = _latest(self.held_out(split).known, self.max_length)
        for group in _similar_lengths(np.arange(self.n_users), lengths, SCORING_POSITIONS):
            longest = lengths[group].max()
            last = np.arange(len(group)) * longest + lengths[group] - 1
            arrays = group, windows[group, :longest], lengths[group], last
            yield HistoryBatch(*map(torch.tensor, arrays))


def _latest(sequences: Sequence[Ints], limit: int) -> tuple[Ints, Ints]:
    """Each sequence's last `limit` items as rows padded with item 0, and their lengths."""
    tails = [sequence[-limit:] for sequence in sequences]
    lengths = np.array([len(tail) for tail in tails], dtype=np.int64)
    windows = np.zeros((len(tails), lengths.max()), dtype=np.int64)
    windows[np.arange(lengths.max()) < lengths[:, None]] = np.concatenate(tails)
    return windows, lengths


def _similar_lengths(users: Ints, lengths: Ints, size: int) -> list[Ints]:
    """Cut users into groups of about `size` positions that need almost no padding."""
    users = users[np.argsort(lengths[users], kind="stable")]
    group_of_user = (np.cumsum(lengths[users]) - 1) // size
    return np.split(users, np.flatnonzero(np.diff(group_of_user)) + 1) if len(users) else []
