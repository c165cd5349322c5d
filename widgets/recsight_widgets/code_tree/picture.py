"""The code tree as a still picture, for a saved notebook."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from recsight.plots.palette import LIGHT
from recsight_widgets.names import shortened

if TYPE_CHECKING:
    from recsight_widgets.code_tree import CodeTree

ROWS = 10
COLOURS = (*LIGHT.series, LIGHT.muted)  # the last is for every other category


def draw(tree: "CodeTree", figure: Figure) -> None:
    """A panel per step: the largest branches after the chosen prefix, split by category."""
    steps = min(len(tree.prefix) + 1, tree.codes.shape[1])
    for d, axes in enumerate(figure.subplots(1, steps, squeeze=False)[0]):
        _step(tree, d, axes)
    chosen = " › ".join(map(str, tree.prefix)) or "(empty)"
    title = f"Prefix {chosen} holds {len(tree.items):,} of {len(tree.codes):,} items"
    figure.suptitle(title, x=0.01, ha="left", weight="bold")

    named = tree.categories.names[:-1]
    labels = [shortened(name, 18) for name in named[: len(LIGHT.series)]]
    labels += ["other"] * (len(named) > len(labels))
    if labels:
        keys = [Patch(color=colour) for colour in COLOURS[: len(labels)]]
        figure.legend(keys, labels, loc="outside lower center", ncols=len(labels), fontsize=8)


def _step(tree: "CodeTree", d: int, axes: Axes) -> None:
    before, chosen = tree.prefix[:d], tree.prefix[d : d + 1]
    tokens = tree.branches(before)[0].tolist()
    shown = tokens[:ROWS]
    if chosen and chosen[0] not in shown:
        shown[-1] = chosen[0]

    coloured = np.clip(len(tree.categories.names) - 1, 1, len(LIGHT.series))
    groups = np.where(
        tree.categories.numbers < coloured, tree.categories.numbers, len(LIGHT.series)
    )
    mix = np.array(
        [np.bincount(groups[tree.under((*before, t))], minlength=len(COLOURS)) for t in shown]
    )
    for counts, ends, colour in zip(mix.T, mix.cumsum(axis=1).T, COLOURS, strict=True):
        if counts.any():
            axes.barh(range(len(shown)), counts, left=ends - counts, color=colour)
    gloss = [
        shortened(tree.token_labels[t], 24) if tree.token_labels and not d else "" for t in shown
    ]
    ticks = [f"{'▸ ' * (t in chosen)}{name} {t}" for t, name in zip(shown, gloss, strict=True)]
    axes.set_yticks(range(len(shown)), ticks)
    axes.set(ylim=(ROWS - 0.5, -0.5), xlabel="items", ylabel="token")
    axes.locator_params(axis="x", integer=True, nbins=4)
    axes.set_title(f"Step {d + 1}: {len(shown)} of {len(tokens):,} tokens", size=10)
