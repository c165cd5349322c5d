"""The negative picker as a still picture, for a saved notebook."""

import numpy as np
from matplotlib.figure import Figure
from scipy.special import expit

from recsight.plots.palette import LIGHT
from recsight.pretrained import negatives
from recsight_widgets.negative_picker import NAMES, NegativePicker, bin_edges


def draw(picker: NegativePicker, picks: negatives.Picks, figure: Figure) -> None:
    scores, kinds = picks.scores[picker.user], picks.kinds[picker.user]
    positive, edges = picks.positive_scores[picker.user], bin_edges(picks, picker.user)
    catalogue, picked, gradient = panels = figure.subplots(3, sharex=True, height_ratios=(3, 3, 2))

    catalogue.hist(scores, edges, log=True, color=LIGHT.grid)
    for kind, height, marker, colour in (
        (negatives.TRAINING, 8, "o", LIGHT.green),
        (negatives.HELD_OUT, 60, "D", LIGHT.red),
    ):
        own = scores[kinds == kind]
        label = negatives.KINDS[kind]
        catalogue.plot(own, np.full(len(own), height), marker, color=colour, ms=5, label=label)
    catalogue.legend(loc="upper right", ncols=2, fontsize=9, handletextpad=0, borderaxespad=0)
    catalogue.set_yticks([1, 10, 100, 1000], ["1", "10", "100", "1,000"])
    catalogue.set(title=f"One Beauty user's {len(scores):,} items, by score", ylabel="Items")
    catalogue.set_ylim(0.7, 30_000)  # room for the legend

    wrong = picker.held_out
    picked.hist(
        [picker.scores[wrong], picker.scores[~wrong]],
        edges,
        stacked=True,
        rwidth=0.9,
        color=[LIGHT.red, LIGHT.blue],
    )
    title = (
        f"{len(wrong):,} {NAMES[picker.sampler]} picks, of which held-out positives: {wrong.sum()}"
    )
    picked.set(title=title, ylabel="Picks")

    gradient.plot(edges, expit(edges - positive), color=LIGHT.muted)
    gradient.plot(picker.scores, expit(picker.scores - positive), ".", color=LIGHT.blue)
    gradient.set(title=f"Mean gradient weight {picker.gradient_weight:.3f}", ylabel="Weight")
    gradient.set(xlabel="Score (dashed: the positive of the pair)", ylim=(-0.08, 1.08))
    for axes in panels:
        axes.axvline(positive, color=LIGHT.green, linestyle="--", linewidth=1, zorder=0)
    figure.align_ylabels()
