"""Figures on tuning the beam of a model of one's own."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import NullLocator
from numpy.typing import ArrayLike

from recsight.plots.base import Picture, styled, subplots
from recsight.plots.palette import LIGHT


@styled
def promised_and_delivered(sizes: Sequence[int], recalls: ArrayLike, untuned: float) -> Picture:
    """Search Recall against the number of tuning users: a (tuning, held-out) pair for each size."""
    promised, delivered = np.transpose(recalls)
    figure, axes = subplots(height=3.3)
    axes.fill_between(sizes, promised, delivered, color=LIGHT.amber, alpha=0.12, linewidth=0)
    axes.plot(sizes, promised, "s--", color=LIGHT.amber, label="Promised: on the tuning users")
    axes.plot(sizes, delivered, "o-", color=LIGHT.blue, label="Delivered: on held-out users")
    axes.axhline(untuned, color=LIGHT.muted, linestyle=":", label="With no tuning")
    axes.set(xscale="log", xlabel="Users that the widths were tuned on", ylabel="Search Recall@10")
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_title("Tuned on a few users, a schedule promises more and delivers less")
    axes.legend(loc="upper right")
    ends = [
        f"{sizes[end]:,} users promises {promised[end]:.4f} and delivers {delivered[end]:.4f}"
        for end in (0, -1)
    ]
    return Picture(figure, alt=f"Tuning on {ends[0]}; tuning on {ends[1]}.")
