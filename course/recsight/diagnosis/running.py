"""The parts of a diagnosis that run the model."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from recsight.arrays import Bools, Ints
from recsight.diagnosis.codes import CodeTable
from recsight.search import Recording, Scorer, record
from recsight.search.checks import at_least_one, one_per_user, whole_numbers
from recsight.search.expansion import Seen
from recsight.search.schedules import Schedule
from recsight.timing import Widths, decode, time_decoders


class Runner:
    """A model and its users, searched the same way every time. `places` index into `users`."""

    def __init__(
        self,
        scorer: Scorer,
        table: CodeTable,
        users: Any,
        k: int,
        exclude: Seen | None,
        softmax: str | None,
        batch_size: int,
        max_expanded: int,
    ) -> None:
        self.scorer, self.catalog, self.k = scorer, table.catalog, k
        self.users = whole_numbers(users, "users")
        self.softmax, self.max_expanded = softmax, max_expanded
        self.batch_size = at_least_one(batch_size, "batch_size")
        self.seen = None
        if exclude is not None:
            one_per_user(exclude, len(self.users), "exclude")
            self.seen = [table.items(rows) for rows in exclude]

    def record(self) -> Recording:
        parts, size = [], self.batch_size
        # The bar appears only in a terminal.
        with tqdm(desc="Exact search", total=len(self.users), leave=False, disable=None) as bar:
            for places in np.split(np.arange(len(self.users)), range(size, len(self.users), size)):
                options = self._options(places, widths=None)
                parts.append(
                    record(
                        self.scorer,
                        self.catalog,
                        self.users[places],
                        self.k,
                        batch_size=size,
                        **options,
                    )
                )
                bar.update(len(places))
        return Recording.concatenate(parts)

    def same_top_k(self, places: Ints, first: Schedule, second: Schedule) -> Bools:
        """Whether two beams show each of these users the same items in the same order."""
        lists = np.full((2, len(places), self.k), -1)
        for shown, widths in zip(lists, (first, second), strict=True):
            shown[:, : widths[-1]] = self._decode(places, widths).items[:, : self.k]
        return np.all(lists[0] == lists[1], axis=1)

    def latency(self, places: Ints, schedules: Mapping[str, Schedule]) -> pd.DataFrame:
        """Per decoder: the prefixes it expands, and its milliseconds alone and in a batch."""
        decoders: dict[str, Widths] = {**schedules, "exact": None}
        expanded = {
            name: self._decode(places, widths).expanded.mean() for name, widths in decoders.items()
        }

        def times(places: Ints, per_call: int) -> Any:
            users, options = self.users[places], self._options(places, widths=None)
            calls = time_decoders(
                self.scorer, self.catalog, users, decoders, per_call, self.k, **options
            )
            return calls["total"].groupby("name")

        alone = times(places, per_call=1)
        batch = places[: self.batch_size]
        columns = {
            "prefixes": expanded,
            "median_ms": alone.median(),
            "p95_ms": alone.quantile(0.95),
            "batched_ms": times(np.tile(batch, 3), per_call=len(batch)).median(),
        }
        table = pd.DataFrame(columns).loc[list(decoders)]
        return table.assign(users=len(places), batch_size=len(batch))

    def _decode(self, places: Ints, widths: Widths) -> Any:
        options = self._options(places, widths) | {"batch_size": self.batch_size}
        return decode(self.scorer, self.catalog, self.users[places], widths, self.k, **options)

    def _options(self, places: Ints, widths: Widths) -> dict[str, Any]:
        seen = None if self.seen is None else [self.seen[place] for place in places]
        limit = {"max_expanded": self.max_expanded} if widths is None else {}
        return {"exclude": seen, "softmax": self.softmax, **limit}
