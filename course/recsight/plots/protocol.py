"""Figures on the data and on how a recommender is judged."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from recsight.arrays import Bools, Floats, Ints
from recsight.data import Dataset
from recsight.metrics import mean_interval
from recsight.plots.base import Picture, styled, subplots
from recsight.plots.palette import LIGHT

LONG_HISTORY = 30  # longer ones share the last bar


@styled
def shape_of_data(dataset: Dataset) -> Picture:
    """How long histories are, and how unevenly the items are chosen."""
    lengths = np.array([len(sequence) for sequence in dataset.sequences])
    counts = np.sort(np.bincount(np.concatenate(dataset.sequences)))[::-1]
    tenth = len(counts) // 10
    share, median = counts[:tenth].sum() / counts.sum(), np.median(lengths)

    figure, (users, items) = subplots(columns=2)
    users.bar(*np.unique(np.minimum(lengths, LONG_HISTORY), return_counts=True))
    users.set_xticks([5, 10, 15, 20, 25, LONG_HISTORY], [5, 10, 15, 20, 25, f"{LONG_HISTORY}+"])
    users.set(title=f"The median user has {median:.0f} items", ylabel="Users")
    users.set_xlabel(f"Items in the history ({dataset.name})")
    ranks = np.arange(1, len(counts) + 1)
    items.fill_between(ranks, counts, linewidth=0)
    items.fill_between(ranks[:tenth], counts[:tenth], color=LIGHT.amber, linewidth=0)
    items.annotate(
        f"The top tenth takes\n{share:.0%} of the interactions",
        (tenth / 2, counts[tenth // 2]),
        (0.25, 0.6),
        textcoords="axes fraction",
        color=LIGHT.amber,
        arrowprops={"arrowstyle": "-", "color": LIGHT.amber},
    )
    items.set(title="A few favourites, a long tail", ylabel="Interactions", ylim=(0, None))
    items.set_xlabel(f"Items, most popular first ({dataset.name})")
    for axis in (users.yaxis, items.xaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    items.locator_params(axis="x", nbins=4)
    return Picture(
        figure,
        alt=f"Two charts of {dataset.name}. The median history has {median:.0f} items, and the "
        f"most popular tenth of the items takes {share:.0%} of the interactions.",
    )


@styled
def split_of_history(names: Sequence[str]) -> Picture:
    """What the model sees, and what it is asked for, in each part of a leave-one-out split."""
    figure, axes = subplots(height=2.7)
    seen = {"Training": len(names) - 2, "Validation": len(names) - 2, "Test": len(names) - 1}
    for row, (part, count) in enumerate(seen.items()):
        for place, name in enumerate(names):
            if place < count:
                text, fill, ink = textwrap.fill(name, 11), LIGHT.panel, LIGHT.ink
            elif place == count and part != "Training":
                text, fill, ink = "guess\nthis one", LIGHT.amber, LIGHT.surface
            else:
                text, fill, ink = "hidden", LIGHT.surface, LIGHT.muted
            axes.barh(row, 0.94, 0.86, place - 0.47, color=fill, edgecolor=LIGHT.grid)
            axes.text(place, row, text, ha="center", va="center", color=ink, fontsize=8.5)
    axes.set_yticks(range(len(seen)), seen, color=LIGHT.ink)
    axes.set(title="The two newest items become exam questions", xticks=[], ylim=(2.5, -0.5))
    axes.set(xlabel="One shopper's history, from oldest to newest →", xlim=(-0.5, len(names) - 0.5))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return Picture(
        figure,
        alt=f"A history of {len(names)} items. Training sees all but the last two, validation asks "
        "for the second last, and the test asks for the last.",
    )


@styled
def credit_by_rank(recall: Floats, ndcg: Floats) -> Picture:
    """What each metric pays when the target is at rank 1, 2, ..."""
    figure, axes = subplots(height=2.6)
    ranks, k = np.arange(1, len(recall) + 1), int(recall.sum())
    axes.bar(ranks - 0.2, recall, 0.4, label=f"Recall@{k}")
    axes.bar(ranks + 0.2, ndcg, 0.4, label=f"NDCG@{k}", hatch="///", edgecolor=LIGHT.surface)
    axes.set(title="Recall asks whether; NDCG also asks how high", xticks=ranks)
    axes.set(xlabel="Rank of the true next item", ylabel="Credit", xlim=(0.4, len(ranks) + 0.6))
    axes.legend()
    return Picture(
        figure,
        alt=f"Credit by rank. Recall pays 1 down to rank {k}; NDCG falls from 1 to "
        f"{ndcg[k - 1]:.2f}. Below that, both pay nothing.",
    )


@styled
def recall_bars(hits: Mapping[str, Floats], dataset: Dataset, title: str) -> Picture:
    """Mean Recall@10 with its 95% interval, for each named array of per-user scores."""
    means, _, highs = np.array([mean_interval(values) for values in hits.values()]).T
    figure, axes = subplots(height=1.2 + 0.4 * len(hits))
    bars = axes.barh(list(hits), means, 0.6, xerr=highs - means, ecolor=LIGHT.ink, capsize=3)
    axes.bar_label(bars, [f"{mean:.4f}" for mean in means], padding=5)
    axes.set(xlim=(0, 1.15 * highs.max()), ylim=(len(hits) - 0.5, -0.5))
    axes.set_xlabel(f"Recall@10 on {dataset.name}, with 95% intervals")
    axes.tick_params(axis="y", length=0, labelcolor=LIGHT.ink)
    figure.suptitle(title, x=0.012, ha="left")
    figures = "; ".join(f"{name}: {mean:.4f}" for name, mean in zip(hits, means, strict=True))
    return Picture(figure, alt=f"Recall@10 on {dataset.name}. {figures}.")


@styled
def id_jumps(jumps: Ints, same_day: Bools, dataset: Dataset) -> Picture:
    """How far the item number moves from one interaction to the next."""
    figure, panels = subplots(columns=2, height=2.8, sharey=True)
    edges = np.linspace(-1, 1, 41) * len(dataset.items)
    findings = []
    for axes, when, chosen in zip(
        panels, ("On a later day", "On the same day"), (~same_day, same_day), strict=True
    ):
        axes.hist(jumps[chosen], edges, weights=np.full(chosen.sum(), 1 / chosen.sum()))
        axes.axvline(0, color=LIGHT.muted, linewidth=0.8)
        findings.append(f"{when}: {np.mean(jumps[chosen] > 0):.0%} go up")
        axes.set(title=findings[-1], xlabel=f"Change in item number ({dataset.name})")
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.locator_params(nbins=5)
    panels[0].set_ylabel("Share of users")
    panels[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return Picture(
        figure,
        alt=f"Change from one item number to the next in {dataset.name}. {'. '.join(findings)}.",
    )
