"""Figures on what a prefix budget buys."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.patheffects import withStroke
from matplotlib.ticker import NullLocator
from numpy.typing import ArrayLike

from recsight.plots.palette import LIGHT
from recsight.search import Outcome

Line = tuple[ArrayLike, ArrayLike]  # budgets, and the Search Recall at each

FINEST_LOSS = 5e-5  # smaller shares share the top of the axis with no loss at all


def recall_axis(axes: Any, k: int, total: int) -> None:
    """Give each tenfold fall in the share of `total` items lost the same height."""
    floor = max(FINEST_LOSS, 0.5 / total)
    axes.set_yscale(
        "function",
        functions=(
            lambda recall: -np.log10(np.maximum(1 - recall, 0) + floor),
            lambda height: 1 + floor - 10.0**-height,
        ),
    )
    one_in = [10**power for power in range(1, 5) if 10**power <= total]
    labels = [f"{1 - 1 / n:g}\n1 in {n:,}" for n in one_in]
    axes.set_yticks([0, *(1 - 1 / n for n in one_in), 1], ["0", *labels, "1"], fontsize=8.5)
    axes.yaxis.set_minor_locator(NullLocator())
    axes.set(ylim=(0, 1), ylabel=f"Search Recall@{k}, and items lost")
    axes.grid(axis="y")


def draw_frontier(
    axes: Any,
    tuned: Line,
    uniform: Line,
    named: Mapping[str, Outcome],
    k: int,
    total: int,
    tuned_on: str,
) -> None:
    recall_axis(axes, k, total)
    axes.plot(*tuned, color=LIGHT.blue, clip_on=False, label=f"Best, tuned on {tuned_on}")
    axes.plot(*uniform, "--", color=LIGHT.muted, clip_on=False, label="Same width at every step")
    end = 1.02 * np.max(tuned[0])
    axes.set(xlim=(0, end), xlabel="Prefix budget")
    axes.legend(loc="lower right", fontsize=9)
    for name, outcome in named.items():
        place, at_edge = (outcome.budget, outcome.search_recall), outcome.budget > 0.85 * end
        # Of two at one budget, the better is named above its mark, so that they never collide.
        rivals = [other.search_recall for other in named.values() if other.budget == place[0]]
        lift = 4 if len(rivals) > 1 and 1 > place[1] > min(rivals) else -12
        axes.plot(*place, "D", color=LIGHT.ink, markersize=5, clip_on=place[0] > end)
        axes.annotate(
            name,
            place,
            (-6 if at_edge else 7, lift),
            textcoords="offset points",
            ha="right" if at_edge else "left",
            fontsize=9,
            path_effects=[withStroke(linewidth=3, foreground=LIGHT.surface)],
        )
