"""Residual quantisation, in two dimensions and on real items."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes

from recsight.arrays import Floats, Ints
from recsight.plots.base import Picture, styled, subplots
from recsight.plots.palette import LIGHT


@styled
def walk_to_item(vector: Floats, codebooks: Floats, code: Sequence[int]) -> Picture:
    """One panel per level: the moves on offer from where we stand, and the one taken."""
    figure, panels = subplots(columns=len(code), height=3.2)
    here = np.zeros(2)
    for level, (axes, codebook, token) in enumerate(zip(panels, codebooks, code, strict=True)):
        for number, move in enumerate(codebook):
            _arrow(axes, here, move, str(number), taken=number == token)
        axes.plot(*vector, "*", color=LIGHT.red, markersize=12, label="the item")
        reach = 1.6 * max(np.abs(codebook).max(), np.abs(vector - here).max())
        axes.set(xlim=here[0] + [-reach, reach], ylim=here[1] + [-reach, reach], aspect="equal")
        axes.set_title(f"Level {level + 1}: token {token}", weight="normal")
        axes.set_xlabel("For hair →")
        here = here + codebook[token]
    panels[0].set_ylabel("Luxurious →")
    panels[0].legend(loc="lower center", handletextpad=0, borderaxespad=0)
    figure.suptitle("Each move is shorter, and ends nearer the item", x=0.012, ha="left")
    return Picture(figure, f"Ever smaller moves {tuple(code)} lead from the origin to the item.")


def _arrow(axes: Axes, start: Floats, move: Floats, name: str, *, taken: bool) -> None:
    colour = LIGHT.blue if taken else LIGHT.muted
    style = {"arrowstyle": "-|>", "color": colour, "lw": 2.4 if taken else 0.8, "shrinkA": 0}
    axes.annotate("", tuple(start + move), tuple(start), arrowprops=style)
    beside = start + 0.62 * move + 0.2 * np.array([-move[1], move[0]])
    weight = "bold" if taken else None
    axes.annotate(name, tuple(beside), color=colour, ha="center", va="center", weight=weight)


@styled
def rebuilt_points(points: Floats, codes: Ints, codebooks: Floats) -> Picture:
    """The points, and the places that their codes can name after each level."""
    figure, panels = subplots(columns=len(codebooks), height=3.1, sharex=True, sharey=True)
    rebuilt, errors = np.zeros_like(points), []
    for level, axes in enumerate(panels):
        rebuilt = rebuilt + codebooks[level][codes[:, level]]
        places = np.unique(rebuilt, axis=0)
        errors.append(f"{np.linalg.norm(points - rebuilt, axis=1).mean():.2f}")
        axes.scatter(*points.T, s=4, color=LIGHT.grid, label="items")
        axes.scatter(*places.T, s=40 / (level + 1), marker="x", lw=1.2, label="named places")
        axes.set_title(f"{len(places)} places, error {errors[-1]}", weight="normal")
        axes.set_xlabel("For hair →")
    panels[0].set_ylabel("Luxurious →")
    figure.suptitle("Each level names more places, and the error shrinks", x=0.012, ha="left")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return Picture(figure, f"With each level, the mean error falls: {', '.join(errors)}.")


@styled
def similarity_by_prefix(vectors: Floats, codes: Ints) -> Picture:
    """How alike two items are, by the number of leading tokens that they share."""
    shuffled = np.random.default_rng(0).permutation(len(codes))
    means = []
    for shared in range(codes.shape[1]):
        # Sorted by prefix and otherwise at random, neighbours make random pairs.
        order = np.lexsort([shuffled, *codes[:, :shared].T[::-1]])
        first, second = order[:-1], order[1:]
        same = codes[first] == codes[second]
        pairs = same[:, :shared].all(axis=1) & ~same[:, shared]
        means.append(float((vectors[first] * vectors[second]).sum(axis=1)[pairs].mean()))
    figure, axes = subplots(height=2.6)
    axes.bar_label(axes.bar(list(map(str, range(len(means)))), means, width=0.55), fmt="{:z.2f}")
    axes.set(title="The longer the shared prefix, the more alike two Beauty items are")
    axes.set(xlabel="Leading tokens in common", ylabel="Mean cosine similarity", ylim=(-0.1, 1))
    shown = ", ".join(f"{mean:z.2f}" for mean in means)
    return Picture(figure, f"Mean similarity of items that share 0, 1, 2... tokens: {shown}.")


@styled
def items_per_token(tokens: Mapping[str, Ints], title: str, size: int = 256) -> Picture:
    """For each quantiser, how many items each first token holds, fullest first."""
    figure, panels = subplots(columns=len(tokens), height=3.0, sharey=True)
    used = []
    for axes, (name, column) in zip(panels, tokens.items(), strict=True):
        counts = np.sort(np.bincount(column, minlength=size))[::-1]
        used.append(f"{name}: {np.count_nonzero(counts)} of {size} used")
        axes.stairs(counts, fill=True, edgecolor=LIGHT.blue, linewidth=1.5)
        axes.set_title(used[-1], weight="normal")
        axes.set(xlabel="First tokens, fullest first", yscale="symlog")
        axes.yaxis.set_major_formatter("{x:,.0f}")
    panels[0].set_ylabel("Items (log scale)")
    figure.suptitle(title, x=0.012, ha="left")
    return Picture(figure, f"Items per first token. {'; '.join(used)}.")
