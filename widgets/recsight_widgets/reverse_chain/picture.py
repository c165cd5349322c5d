"""The reverse chain as a still picture, for a saved notebook."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from recsight.plots.palette import LIGHT
from recsight_widgets.reverse_chain import ReverseChain


def draw(widget: ReverseChain, figure: Figure) -> None:
    chains, pair = widget.chains, widget.pair
    steps, stops = np.arange(chains.scores.shape[1]), widget.stops(pair)
    score, rules, used = figure.subplots(3, sharex=True, height_ratios=(5, 2, 2))

    score.fill_between(steps, *chains.band[pair].T, alpha=0.15, lw=0, label="80% of chains")
    score.plot(steps, chains.scores[pair], "o-", markevery=[widget.step], label="this chain")
    score.axhline(chains.positive_scores[pair], color=LIGHT.green, ls="--", label="the positive")
    score.set(title="One Beauty user's chain, from noise to a finished vector", ylabel="Score")
    score.legend(loc="lower right", ncols=3, fontsize=9)

    for lane, picked in enumerate(stops.values()):
        rules.plot(picked, [lane] * len(picked), "D", color=LIGHT.purple, markersize=5)
    rules.set_yticks(range(len(stops)), list(stops))
    rules.set(title="Where each rule stops", ylim=(len(stops) - 0.4, -0.6))
    rules.grid(axis="y")

    counts = chains.step_counts[widget.epoch - 1]
    used.bar(steps, counts / counts.sum(), color=LIGHT.purple)
    used.set(title=f"The adaptive t* of all training pairs in epoch {widget.epoch}", ylim=(0, 1))
    used.set(xlabel="Step t (noise on the left)", xlim=(len(steps) - 0.4, -0.6))
    used.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[5]))
    used.yaxis.set_major_formatter(PercentFormatter(1))
