"""A row of the speed table: our figure, the peers' from the same run, and a target."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Any, NamedTuple

from tabulate import tabulate


class Peer(NamedTuple):
    name: str
    cost: float  # in its row's unit
    how: str = ""  # the batch size that served it best, and so on


@dataclass(frozen=True)
class Row:
    work: str
    ours: float
    unit: str
    peers: Sequence[Peer] = ()
    times: float | None = None  # the target, as a speed-up over the fastest peer
    at_most: float | None = None
    at_least: float | None = None
    notes: dict[str, Any] = field(default_factory=dict)  # recorded, but not in the table

    @property
    def ratio(self) -> float | None:
        return min(peer.cost for peer in self.peers) / self.ours if self.peers else None

    @property
    def verdict(self) -> tuple[str, str]:
        """The target in words, and whether it was reached."""
        if self.times is not None:
            target, met = f"{self.times:g}x", (self.ratio or 0) >= self.times
        elif self.at_most is not None:
            target, met = f"at most {self.at_most:g}", self.ours <= self.at_most
        elif self.at_least is not None:
            target, met = f"at least {self.at_least:g}", self.ours >= self.at_least
        else:
            return "", ""
        return target, "met" if met else "**missed**"


def table(rows: Iterable[Row]) -> str:
    """Markdown, without the columns that these rows leave empty."""
    lines = [
        (
            row.work,
            f"{_short(row.ours)} {row.unit}".strip(),
            "; ".join(map(_describe, sorted(row.peers, key=lambda peer: peer.cost))),
            "" if row.ratio is None else f"{_short(row.ratio)}x",
            *row.verdict,
        )
        for row in rows
    ]
    names = ("Work", "Recsight", "Peers, fastest first", "Ratio", "Target", "Result")
    columns = zip(names, zip(*lines, strict=True), strict=True)
    filled = {name: cells for name, cells in columns if any(cells)}
    return tabulate(filled, "keys", "github", stralign=None, disable_numparse=True)


def seconds(task: Callable[[], object], repeats: int = 1) -> float:
    """Wall-clock time, as the median of the repeats."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        task()
        times.append(time.perf_counter() - started)
    return median(times)


def at_best_batch(name: str, cost: Callable[[int], float], sizes: Iterable[int]) -> Peer:
    lowest, size = min((cost(size), size) for size in sizes)
    return Peer(name, lowest, f"batch {size}")


def _describe(peer: Peer) -> str:
    return f"{peer.name} {_short(peer.cost)}" + (f" ({peer.how})" if peer.how else "")


def _short(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"
