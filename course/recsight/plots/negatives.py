"""Figures on BPR and on the choice of negatives."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator, PercentFormatter
from scipy.special import expit

from recsight.arrays import Floats
from recsight.plots.base import Picture, styled, subplots
from recsight.plots.palette import LIGHT

SAMPLER_NAMES = {"uniform": "Uniform", "dns": "DNS", "mixgcf": "MixGCF", "ahns": "AHNS"}
MARKED_LINES = ("o-", "s--", "^:", "D-.")


@styled
def arrows(user: Floats, items: Mapping[str, Floats]) -> Picture:
    """A user and a few items as arrows in the plane."""
    figure, axes = subplots(height=3.2)
    vectors = {"the user": user, **items}
    for name, vector in vectors.items():
        colour = LIGHT.blue if vector is user else LIGHT.muted
        arrow = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", vector, (0, 0), arrowprops=arrow)
        label = name if vector is user else f"{name}: score {user @ vector:.1f}".replace("-", "−")
        side = 1 if vector[0] >= 0 else -1
        align = {"ha": "left" if side > 0 else "right", "va": "center"}
        axes.annotate(
            label, vector, (4 * side, 0), textcoords="offset points", color=colour, **align
        )
    reach = np.abs(list(vectors.values())).max(axis=0)
    axes.set(xlim=(-1.6 * reach[0], 2 * reach[0]), ylim=(-0.9 * reach[1], 1.2 * reach[1]))
    axes.set(title="Items that point the user's way score highly", aspect="equal")
    axes.set(xlabel="First number", ylabel="Second number")
    axes.grid()
    scores = ", ".join(f"{name} {user @ vector:.1f}" for name, vector in items.items())
    return Picture(figure, alt=f"A user and {len(items)} items as arrows. Scores: {scores}.")


@styled
def loss_and_weight(margins: Mapping[str, float]) -> Picture:
    """The BPR loss and its slope against the margin, with some pairs marked."""
    figure, (left, right) = subplots(columns=2, height=2.9)
    grid = np.linspace(-4, 6, 200)
    for axes, curve in ((left, lambda m: np.logaddexp(0, -m)), (right, lambda m: expit(-m))):
        axes.plot(grid, curve(grid))
        for name, margin in margins.items():
            axes.plot(margin, curve(margin), "o", color=LIGHT.amber)
            axes.annotate(name, (margin, curve(margin)), (3, 7), textcoords="offset points")
        axes.set_xlabel("Margin: positive − negative score")
    left.set(title="A wrong order costs a lot", ylabel="BPR loss")
    right.set(title="An easy pair teaches little", ylabel="Gradient weight")
    weights = ", ".join(f"{name} {expit(-margin):.2f}" for name, margin in margins.items())
    return Picture(
        figure, alt=f"Loss and weight both fall as the margin grows. Weights: {weights}."
    )


@styled
def learning(histories: Mapping[str, pd.DataFrame], dataset: str) -> Picture:
    """Validation recall and gradient weight by epoch, for each named run."""
    figure, (recall, weight) = subplots(columns=2)
    findings = []
    for (name, history), style in zip(histories.items(), cycle(MARKED_LINES)):
        validated = history.dropna(subset="validation_recall")
        recall.plot("epoch", "validation_recall", style, data=validated, ms=4, label=name)
        weight.plot("epoch", "gradient_weight", style, data=history, ms=3)
        findings.append(
            f"{name}: Recall@10 {validated['validation_recall'].max():.4f}, "
            f"last weight {history['gradient_weight'].iloc[-1]:.3f}"
        )
    recall.set(title="The ranking improves", ylabel="Validation Recall@10")
    weight.set(title="Negatives teach ever less", ylabel="Mean gradient weight")
    for axes in (recall, weight):
        axes.set(xlabel=f"Epoch ({dataset})", xlim=(0, None), ylim=(0, 1.08 * axes.get_ylim()[1]))
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    recall.legend(loc="lower right")
    return Picture(figure, alt=f"Training on {dataset}. {'; '.join(findings)}.")


@styled
def who_teaches(weights: Floats, dataset: str) -> Picture:
    """How the total gradient weight is shared among the pairs."""
    shares = np.cumsum(np.sort(weights)[::-1]) / weights.sum()
    tenth = shares[len(shares) // 10]
    figure, axes = subplots(height=2.8)
    axes.plot(np.linspace(0, 1, len(shares) + 1), [0, *shares], label="trained LightGCN")
    axes.plot([0, 1], [0, 1], "--", color=LIGHT.muted, lw=1, label="if every pair taught the same")
    axes.plot(0.1, tenth, "o", color=LIGHT.amber)
    finding = f"The hardest tenth of the pairs carries {tenth:.0%} of the weight"
    axes.set(
        title=finding, xlabel=f"Pairs, hardest first ({dataset})", ylabel="Share of all weight"
    )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="lower right")
    return Picture(figure, alt=f"{finding}, on {dataset}.")


@styled
def price_of_hardness(table: pd.DataFrame) -> Picture:
    """One stage's rows of `negatives.hardness()`."""
    figure, (weight, wrong) = subplots(columns=2, height=3.2, sharex=True)
    findings = []
    for (sampler, name), style in zip(SAMPLER_NAMES.items(), MARKED_LINES, strict=True):
        rows = table[table["sampler"] == sampler]
        weight.plot("candidates", "gradient_weight", style, data=rows, ms=4, label=name)
        wrong.plot("candidates", "false_negative_rate", style, data=rows, ms=4)
        last = rows.iloc[-1]
        findings.append(f"{name} {last['gradient_weight']:.3f}, {last['false_negative_rate']:.2%}")
    weight.set(title="More candidates teach more...", ylabel="Mean gradient weight", xscale="log")
    wrong.set(title="...and are more often wrong", ylabel="Held-out positives picked")
    counts = table["candidates"].unique()
    for axes in (weight, wrong):
        axes.set_xticks(counts, counts)
        axes.minorticks_off()
        axes.set(xlabel="Candidates (LightGCN on Beauty)", ylim=(0, None))
    wrong.yaxis.set_major_formatter(PercentFormatter(1))
    weight.legend()
    return Picture(
        figure,
        alt=f"Gradient weight and false-negative rate on Beauty with {counts[-1]} candidates: "
        f"{'; '.join(findings)}.",
    )
