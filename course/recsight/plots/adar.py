"""Figures on ADAR's reverse chain, the steps that it uses, and what it gains."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.ticker import MaxNLocator, PercentFormatter

from recsight.arrays import Floats, Ints
from recsight.plots.base import Picture, styled, subplots
from recsight.plots.palette import LIGHT

VARIANT_NAMES = {
    "none": "No synthetic negative",
    "adaptive": "ADAR",
    "noise": "Plain noise",
    "l2": "L2 penalty instead",
}


@styled
def chain_scores(scores: Mapping[str, Floats], positive: float) -> Picture:
    """Mean scores along a chain, each indexed by step, and that of the real positives."""
    figure, axes = subplots()
    for (name, values), style in zip(scores.items(), cycle(("-", "-."))):
        axes.plot(values, style, label=name)
    axes.axhline(positive, color=LIGHT.green, linestyle="--", lw=1.5, label="the real positives")
    axes.set(
        title="The further the chain runs, the harder the negative",
        ylabel="Mean score (Beauty vectors)",
    )
    axes.set_xlabel("Step t: from noise to a finished vector")
    axes.invert_xaxis()
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.legend(loc="center left")
    ends = "; ".join(f"{name}: {values[0]:.1f}" for name, values in scores.items())
    return Picture(
        figure, alt=f"Scores at the chain's end. {ends}; real positives: {positive:.1f}."
    )


@styled
def steps_used(counts: Mapping[str, Ints]) -> Picture:
    """For each named run, its (epochs, steps + 1) counts of t*."""
    figure, panels = subplots(columns=len(counts), height=3.2, sharey=True, squeeze=False)
    shades = LinearSegmentedColormap.from_list("share", [LIGHT.panel, LIGHT.purple])
    findings = []
    for axes, (name, table) in zip(panels[0], counts.items(), strict=True):
        shares, last = table / table.sum(axis=1, keepdims=True), table.shape[1] - 1
        epochs, steps = np.arange(1, len(table) + 1), np.arange(last + 1)
        mesh = axes.pcolormesh(epochs, steps, shares.T, cmap=shades, norm=PowerNorm(0.6, 0, 1))
        axes.set_title(name, weight="normal")
        axes.set_xlabel("Epoch")
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        findings.append(f"{name}: {shares[-1, -2:].sum():.0%}")
    ticks = {0: "finished: 0", last // 2: str(last // 2), last: f"pure noise: {last}"}
    panels[0, 0].set_yticks(list(ticks), list(ticks.values()))
    panels[0, 0].set_ylabel("Step t*", labelpad=-30)
    figure.colorbar(mesh, label="Share of pairs", format=PercentFormatter(1))
    figure.suptitle("The rule drifts to the noisy end, and stays there", x=0.012, ha="left")
    return Picture(
        figure, alt=f"Last epoch's share of the two noisiest steps. {'; '.join(findings)}."
    )


@styled
def seeds(recalls: pd.DataFrame, dataset: str) -> Picture:
    """Recall@10 with a row per seed and a column per variant."""
    figure, axes = subplots(height=1.3 + 0.4 * recalls.shape[1])
    names = [VARIANT_NAMES.get(variant, variant) for variant in recalls.columns]
    for (seed, row), marker in zip(recalls.iterrows(), cycle("os^Dv")):
        axes.plot(row.to_numpy(), names, marker, ms=7, alpha=0.8, label=f"seed {seed}")
    axes.set(xlabel=f"Test Recall@10 ({dataset})", ylim=(len(names) - 0.5, -0.5))
    axes.tick_params(axis="y", length=0, labelcolor=LIGHT.ink)
    axes.grid(axis="y")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    figure.suptitle("The seed alone moves the score", x=0.012, ha="left")
    ranges = "; ".join(
        f"{name} {low:.4f} to {high:.4f}"
        for name, low, high in zip(names, recalls.min(), recalls.max(), strict=True)
    )
    return Picture(figure, alt=f"Test Recall@10 over {len(recalls)} seeds ({dataset}): {ranges}.")


@styled
def recorded_runs(runs: pd.DataFrame, title: str) -> Picture:
    """Rows of `negatives.runs()`, indexed by variant: their test scores and what they cost."""
    names = [VARIANT_NAMES[variant] for variant in runs.index]
    figure, (recall, cost) = subplots(
        columns=2, height=1.2 + 0.4 * len(runs), sharey=True, width_ratios=(2, 1)
    )
    bars = recall.barh(names, runs["recall@10"], 0.6, xerr=runs["margin"], capsize=3)
    recall.bar_label(bars, fmt="%.4f", padding=5)
    recall.set(xlabel="Test Recall@10 on Beauty, 95% intervals", ylim=(len(runs) - 0.5, -0.5))
    recall.tick_params(axis="y", labelcolor=LIGHT.ink)
    bars = cost.barh(names, runs["epoch_cpu_seconds"], 0.6, color=LIGHT.muted)
    cost.bar_label(bars, fmt="%.1f", padding=5)
    cost.set_xlabel("CPU seconds an epoch")
    for axes in (recall, cost):
        axes.set_xlim(0, 1.22 * axes.get_xlim()[1])
        axes.tick_params(axis="y", length=0)
    figure.suptitle(title, x=0.012, ha="left")
    figures = "; ".join(f"{n}: {r:.4f}" for n, r in zip(names, runs["recall@10"], strict=True))
    return Picture(figure, alt=f"GRU4Rec's test Recall@10 on Beauty. {figures}.")
