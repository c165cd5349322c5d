"""Figures on how a beam walks a tree of prefixes."""

from collections.abc import Collection, Mapping

import numpy as np

from recsight.arrays import Ints
from recsight.plots.base import Picture, styled, subplots
from recsight.plots.palette import LIGHT
from recsight.search import Recording

Prefix = tuple[str, ...]
Tree = Mapping[Prefix, Mapping[str, float]]  # each prefix's next tokens, with their probabilities


@styled
def probability_tree(
    tree: Tree, title: str, opened: Collection[Prefix] | None = None, totals: bool = False
) -> Picture:
    """A small tree, left to right.

    Branches carry the next token's probability or, with `totals`, boxes carry their prefix's.
    Only the branches of `opened` prefixes are drawn in full, if those are given.
    """
    chances, rows = _laid_out(tree)
    depth = max(map(len, rows))
    figure, axes = subplots(height=0.9 + 0.33 * (max(rows.values()) + 1))
    for prefix, row in rows.items():
        step = len(prefix)
        seen = not prefix or opened is None or prefix[:-1] in opened
        filled = opened is not None and prefix in opened
        name = prefix[-1] if prefix else "start"
        box = {
            "boxstyle": "round,pad=0.3",
            "facecolor": LIGHT.blue if filled else LIGHT.panel if seen else LIGHT.surface,
            "edgecolor": LIGHT.blue if seen else LIGHT.grid,
        }
        label = f"{name}  {chances[prefix]:.3g}" if totals and prefix and seen else name
        ink = LIGHT.surface if filled else LIGHT.ink if seen else LIGHT.muted
        axes.text(step, row, label, ha="center", va="center", color=ink, bbox=box, size=9)
        if not prefix:
            continue
        share = tree[prefix[:-1]][name]
        bend = step - 0.66
        xs, ys = [step - 1, bend, bend, step], [rows[prefix[:-1]]] * 2 + [row] * 2
        axes.plot(xs, ys, "-" if seen else ":", color=LIGHT.blue if seen else LIGHT.muted, lw=1)
        if not totals:
            axes.text(
                bend + 0.05, row - 0.08, f"{share:g}", color=LIGHT.amber, weight="bold", size=9
            )
    axes.set_xticks(range(1, depth + 1), [f"Step {step}" for step in range(1, depth + 1)])
    axes.set(
        title=title, xlim=(-0.2, depth + 0.3), ylim=(max(rows.values()) + 0.5, -0.7), yticks=[]
    )
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    items = sum(prefix not in tree for prefix in rows)
    return Picture(figure, alt=f"A tree of {items} items and {depth} steps. {title}.")


def _laid_out(tree: Tree) -> tuple[dict[Prefix, float], dict[Prefix, float]]:
    """Each prefix's probability, and its row: items in turn, with parents amid their children."""
    chances: dict[Prefix, float] = {(): 1.0}
    rows: dict[Prefix, float] = {}

    def place(prefix: Prefix) -> float:
        children = {(*prefix, token): share for token, share in tree.get(prefix, {}).items()}
        chances.update({child: chances[prefix] * share for child, share in children.items()})
        if children:
            rows[prefix] = float(np.mean([place(child) for child in children]))
        else:
            rows[prefix] = sum(placed not in tree for placed in rows)
        return rows[prefix]

    place(())
    return chances, rows


@styled
def families_and_favourites(tree: Recording, width: int) -> Picture:
    """For one user's whole tree: each first token's probability, and that of its best item."""
    assert tree.scores is not None
    family: Ints = np.arange(len(tree.scores[-1]))
    for parents in tree.parents[:0:-1]:
        family = parents[family]
    totals, items = np.exp(tree.scores[0]), np.exp(tree.scores[-1])
    _, best = np.unique(family, return_index=True)  # items run best first
    ranks, top = family + 1, np.arange(tree.k)
    found, lost = top[ranks[top] <= width], top[ranks[top] > width]

    figure, axes = subplots(height=3.5)
    axes.plot(np.arange(len(totals)) + 1, totals, label="The first token: its whole family")
    axes.plot(ranks[best], items[best], ".", color=LIGHT.muted, ms=4, label="Its best item")
    axes.plot(ranks[found], items[found], "o", color=LIGHT.green, label=f"Top {tree.k}, kept")
    axes.plot(ranks[lost], items[lost], "X", color=LIGHT.red, ms=9, label=f"Top {tree.k}, pruned")
    axes.axvline(width + 0.5, color=LIGHT.amber, linestyle="--", linewidth=1.5)
    axes.text(width + 2, totals[0], f"width {width}", color=LIGHT.amber, va="top")
    shown = max(2.6 * width, 1.2 * ranks[top].max())
    floor = items[best][: int(shown)].min()
    axes.set(yscale="log", xlim=(-1, shown), ylim=(floor / 1.3, 1.6 * totals[0]))
    axes.set(title="The beam judges the line; we care about the dots", ylabel="Probability")
    axes.yaxis.set_major_formatter("{x:g}")
    axes.set_xlabel("First tokens, likeliest first")
    axes.legend(loc="upper right", fontsize=8.5)
    return Picture(
        figure,
        alt=f"Each first token's probability beside that of its best item. {len(lost)} of the top "
        f"{tree.k} items lie beyond width {width}, the furthest at rank {ranks[top].max()}.",
    )
