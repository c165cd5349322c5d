"""The explorer as a still picture, for a saved notebook."""

from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from recsight.arrays import Floats, Ints
from recsight.plots.palette import LIGHT
from recsight.search import Outcome, Recording
from recsight.search.replay import Paths
from recsight_widgets.names import shortened

_GRIP = {"boxstyle": "round,pad=0.3", "facecolor": LIGHT.grip, "linewidth": 0}
_ALONG = np.linspace(0, 1, 17)
_EASED = _ALONG**2 * (3 - 2 * _ALONG)


class Picture:
    """Step d's column starts at x = d, and y runs from 0 at the first rank to 1 at the last."""

    def __init__(
        self,
        tree: Recording,
        outcome: Outcome,
        token_labels: list[list[str]],
        roomy: bool,
    ) -> None:
        assert tree.tokens is not None and tree.scores is not None and tree.items is not None
        self.tokens, self.scores, self.items = tree.tokens, tree.scores, tree.items
        self.parents, self.depth, self.outcome = tree.parents, tree.depth, outcome
        self.token_labels, self.roomy = token_labels, roomy
        self.rows = min(max(map(len, tree.parents)), max(256, *outcome.widths))
        self.band = 0.66 if roomy else 0.5

        levels = Paths(tree.counts, tree.parents, outcome.k).levels
        self.paths = np.stack([level.targets for level in levels], axis=1)
        self.ranks: list[Ints] = []  # 0 for a node that is never scored
        kept = np.ones(1, dtype=bool)
        for level, width in zip(levels, outcome.widths, strict=True):
            candidates, rank = level.rank(kept)
            self.ranks.append(np.where(candidates, rank, 0))
            kept = candidates & (rank <= width)

    def draw(self, figure: Figure) -> None:
        figure.set_layout_engine("none")
        self.axes = figure.add_axes((0.0, 0.0, 1.0, 1.0))
        self.axes.set(xlim=(-0.19 * self.depth, self.depth * 1.4), ylim=(1.06, -0.27))
        self.axes.set_axis_off()
        self.root = (-0.09 * self.depth, 0.2)
        self.axes.plot(*self.root, "o", color=LIGHT.ink, zorder=4)

        found = np.sum(self.outcome.fell_at == 0)
        title = f"The beam finds {found} of the exact top {len(self.paths)}"
        self._text(-0.17 * self.depth, -0.21, title, size=13, weight="bold")
        budget = f"Prefix budget {self.outcome.budget}. Run the cell to drag the orange lines."
        self._text(self.depth * 1.38, -0.21, budget, ha="right", color=LIGHT.muted)
        self._text(-0.12 * self.depth, -0.04, "rank", ha="right", color=LIGHT.muted, size=8)
        for rank in range(1, self.rows + 1) if self.roomy else (1, 5, 10, 20, 50, 100, 256):
            if rank <= self.rows:
                y = float(self._middle(rank))
                self._text(-0.12 * self.depth, y, str(rank), ha="right", color=LIGHT.muted, size=8)

        for d in range(self.depth):
            self._column(d)
        self._text(self.depth, -0.11, f"Exact top {len(self.paths)}", weight="bold", size=10)
        for leaf in np.argsort(-self.outcome.fell_at[0, : len(self.paths)], kind="stable"):
            self._trace(int(leaf))

    def _column(self, d: int) -> None:
        ranks, width = self.ranks[d], self.outcome.widths[d]
        nodes = np.arange(len(ranks)) if self.roomy else np.flatnonzero(ranks)[: self.rows]
        count = np.count_nonzero(ranks)
        self._text(d, -0.11, f"Step {d + 1}", weight="bold", size=10)
        if self.depth < 7:
            self._text(d, -0.055, f"{count:,} candidate{'s' * int(count != 1)}", color=LIGHT.muted)

        links = [self._link(d, node) for node in (nodes if self.roomy else nodes[:width])]
        self.axes.add_collection(LineCollection(links, color=LIGHT.blue, alpha=0.3, lw=0.7))
        if self.roomy:
            for node in nodes:
                self._chip(d, node, kept=0 < ranks[node] <= width)
        else:
            self.axes.bar(d, 1, self.band, align="edge", color=LIGHT.panel, zorder=0)
            low = min(level[: self.rows].min() for level in self.scores) - 0.5
            lengths = np.clip((self.scores[d][nodes] - low) / (self.scores[0][0] - low), 0.04, 1)
            edges, right = self._edge(np.arange(len(nodes) + 1)), d + self.band * lengths
            for part, colour in ((slice(width), LIGHT.blue), (slice(width, None), LIGHT.muted)):
                ys = np.column_stack([edges[:-1], edges[1:]])[part].ravel()
                self.axes.fill_betweenx(ys, d, right[part].repeat(2), color=colour, alpha=0.4, lw=0)

        cut = float(self._edge(width))
        end, y = (d + 0.94, cut) if self.roomy else (d + self.band + 0.02, cut + 0.028)
        self.axes.plot([d - 0.03, end], [cut, cut], color=LIGHT.amber, lw=1.8, zorder=5)
        self._text(end, y, f"keep {width}", bbox=_GRIP, ha="right", weight="bold", size=8)

    def _chip(self, d: int, node: int, kept: bool) -> None:
        y, height = self._y(d, node), min(0.075, 0.8 / self.rows)
        fill, edge = (LIGHT.surface, LIGHT.blue) if kept else (LIGHT.panel, LIGHT.grid)
        box: dict[str, Any] = {"color": fill, "edgecolor": edge}
        if not self.ranks[d][node]:
            box = {"color": LIGHT.surface, "edgecolor": LIGHT.muted, "linestyle": ":"}
        self.axes.barh(y, self.band, height, left=d, zorder=3, **box)
        name = shortened(self._token(d, node), max(4, 36 // self.depth))
        self._text(d + 0.05, y, name, color=LIGHT.ink if kept else LIGHT.muted)
        chance = f"{np.exp(self.scores[d][node]):.3f}".removesuffix("0")
        self._text(d + self.band - 0.02, y, chance, ha="right", color=LIGHT.muted, size=8)

    def _trace(self, leaf: int) -> None:
        fell, rank = self.outcome.fell_at[0, leaf], self.outcome.fell_rank[0, leaf]
        y = (leaf + 0.5) * min(0.12, 1.04 / len(self.paths))
        path = self.paths[leaf][: fell or self.depth]
        line = np.concatenate([self._link(d, node) for d, node in enumerate(path)])
        if fell:
            self.axes.plot(*line.T, "--", color=LIGHT.red, lw=1.5)
            self.axes.plot(*line[-1], "X", color=LIGHT.red, mec=LIGHT.surface, ms=10, zorder=7)
        else:
            onward = _curve(
                (self.depth - 1 + self.band, line[-1, 1]), (self.depth - 0.03, y - 0.02)
            )
            self.axes.plot(*np.concatenate([line, onward]).T, color=LIGHT.green, lw=1.5)

        name = f"{leaf + 1}  {shortened(self._item(leaf), 29)}"
        if len(self.paths) > 12:
            self._text(self.depth, y, f"✕ {name}" if fell else name)
        else:
            self._text(self.depth, y - 0.02, name)
            fate = f"✕ lost at step {fell}, rank {rank:,}" if fell else "✓ found"
            self._text(
                self.depth, y + 0.024, fate, size=8, color=LIGHT.red if fell else LIGHT.green
            )

    def _token(self, d: int, node: int) -> str:
        token = self.tokens[d][node]
        return (self.token_labels[d][token] if d < len(self.token_labels) else "") or str(token)

    def _item(self, leaf: int) -> str:
        if len(self.token_labels) == self.depth:
            return " › ".join(self._token(d, node) for d, node in enumerate(self.paths[leaf]))
        if self.token_labels:
            return f"{shortened(self._token(0, self.paths[leaf][0]), 15)} › item {self.items[leaf]}"
        return f"Item {self.items[leaf]}"

    def _edge(self, rank: Any) -> Floats:
        rank = np.minimum(rank, self.rows)
        return rank / self.rows if self.roomy else np.log1p(rank / 5) / np.log1p(self.rows / 5)

    def _middle(self, rank: Any) -> Floats:
        return (self._edge(rank - 1) + self._edge(rank)) / 2

    def _y(self, d: int, node: int) -> float:
        """Nodes that are never scored stand at the foot of their column."""
        rank = self.ranks[d][node] or self.rows - np.sum(self.ranks[d][node + 1 :] == 0)
        return float(self._middle(rank))

    def _link(self, d: int, node: int) -> Floats:
        start = self.root
        if d:
            start = (d - 1 + self.band, self._y(d - 1, self.parents[d][node]))
        return _curve(start, (d, self._y(d, node)))

    def _text(self, x: float, y: float, text: str, **style: Any) -> None:
        self.axes.text(x, y, text, **{"va": "center", "size": 9, "zorder": 6, **style})


def _curve(start: tuple[float, float], end: tuple[float, float]) -> Floats:
    return start + np.subtract(end, start) * np.column_stack([_ALONG, _EASED])
