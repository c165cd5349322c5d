"""The prefixes that decide every schedule, kept so that the model isn't needed again."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from recsight.arrays import Floats, Ints
from recsight.search import recording_file
from recsight.search.checks import at_least_one
from recsight.search.ragged import offsets, ranges
from recsight.search.replay import Outcome, Paths
from recsight.search.schedules import Schedule, checked_schedule
from recsight.search.tuning import Frontier, Tuner


@dataclass(frozen=True, eq=False, repr=False)
class Recording:
    """Each user's prefixes that score at least as much as their k-th best item.

    Tuples have an entry per step. Within one, nodes run user by user, best first, with ties to
    the smaller code, so a user's first k leaves are their exact top k.
    """

    counts: tuple[Ints, ...]
    """(users,) how many nodes each user has."""
    parents: tuple[Ints, ...]
    """(nodes,) the parent's rank, from 0, among that user's nodes of the step before."""
    k: int
    softmax: str = "level"
    seen_excluded: bool = False
    # Only the whole trees of `score_trees` have these three.
    tokens: tuple[Ints, ...] | None = None
    scores: tuple[Floats, ...] | None = None
    items: Ints | None = None

    _paths: dict[int, Paths] = field(default_factory=dict, init=False)

    @property
    def depth(self) -> int:
        return len(self.counts)

    def __len__(self) -> int:
        return len(self.counts[0])

    def __repr__(self) -> str:
        nodes = sum(map(len, self.parents)) / max(len(self), 1)
        return f"Recording({len(self):,} users, {nodes:,.0f} nodes a user, {self._settings})"

    def replay(self, widths: Iterable[int], k: int | None = None) -> Outcome:
        """What a beam of these widths would keep of every user's exact top k."""
        return self._paths_to(k).replay(checked_schedule(widths, self.depth))

    def tune(self, budget: int, k: int | None = None) -> Schedule:
        """The widths that keep most of these users' top k within a prefix budget.

        Tune on one set of users, and judge the schedule by replaying it on another.
        """
        return Tuner(self._paths_to(k)).tune(budget)

    def frontier(self, max_budget: int = 320, k: int | None = None) -> Frontier:
        """What `tune` gives at every budget up to this one, and its Search Recall."""
        return Tuner(self._paths_to(k)).frontier(max_budget)

    def smallest_budget(self, recall: float, k: int | None = None) -> int:
        """The first budget at which `tune` reaches this Search Recall."""
        return Tuner(self._paths_to(k)).smallest_budget(recall)

    def __getitem__(self, users: Any) -> Self:
        """The recording of one user, or of a slice, a list or a mask of them."""
        chosen = np.atleast_1d(np.arange(len(self))[users])
        nodes = [ranges(offsets(counts)[chosen], counts[chosen]) for counts in self.counts]
        return self._rebuilt(
            [self],
            counts=tuple(counts[chosen] for counts in self.counts),
            combine=lambda step, arrays: arrays[0][nodes[step]],
        )

    @classmethod
    def concatenate(cls, recordings: Iterable[Self]) -> Self:
        """The users of several recordings, one after another."""
        parts = list(recordings)
        if not parts:
            raise ValueError("there are no recordings to concatenate")
        for part in parts:
            if part._settings != parts[0]._settings:
                raise ValueError(
                    f"can't concatenate recordings made differently: one has {parts[0]._settings}; "
                    f"another has {part._settings}"
                )
        counts = zip(*(part.counts for part in parts), strict=True)
        return cls._rebuilt(
            parts,
            counts=tuple(map(np.concatenate, counts)),
            combine=lambda step, arrays: np.concatenate(arrays),
        )

    def save(self, path: str | Path) -> None:
        """Write a compressed .npz file of plain arrays, whole or not at all."""
        recording_file.write(self, path)

    @classmethod
    def load(cls, path: str | Path, *, max_bytes: int = recording_file.MAX_BYTES) -> Self:
        """Read and check a file, unless it unpacks to more than `max_bytes`."""
        return cls(**recording_file.read(path, max_bytes))

    @property
    def _settings(self) -> str:
        return (
            f"depth {self.depth}, k={self.k}, softmax over the {self.softmax}"
            + (", seen items excluded" if self.seen_excluded else "")
            + (", whole trees" if self.items is not None else "")
        )

    def _paths_to(self, k: int | None) -> Paths:
        k = self.k if k is None else at_least_one(k, "k")
        if k > self.k and self.items is None:
            raise ValueError(f"k={k} is past the recorded k={self.k}: record again with a larger k")
        if k not in self._paths:
            self._paths.clear()  # an index is larger than the recording, so keep just one
            self._paths[k] = Paths(self.counts, self.parents, k)
        return self._paths[k]

    @classmethod
    def _rebuilt(
        cls,
        parts: Sequence[Self],
        counts: tuple[Ints, ...],
        combine: Callable[[int, list[Any]], Any],
    ) -> Self:
        """A recording like the first part, each node array being `combine(step, the parts')`."""
        first = parts[0]

        def per_step(name: str) -> tuple[Any, ...]:
            arrays = zip(*(getattr(part, name) for part in parts), strict=True)
            return tuple(combine(step, list(group)) for step, group in enumerate(arrays))

        plain = replace(first, counts=counts, parents=per_step("parents"))
        if first.items is None:
            return plain
        items = combine(first.depth - 1, [part.items for part in parts])
        return replace(plain, tokens=per_step("tokens"), scores=per_step("scores"), items=items)
