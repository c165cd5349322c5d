"""Figures on what a prefix budget buys."""

from collections.abc import Collection, Mapping, Sequence
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.patheffects import withStroke
from matplotlib.ticker import NullLocator, PercentFormatter
from numpy.typing import ArrayLike

from recsight.plots.base import Picture, styled, subplots
from recsight.plots.palette import LIGHT
from recsight.search import Outcome, Recording
from recsight.search.schedules import Schedule

Line = tuple[ArrayLike, ArrayLike]  # budgets, and the Search Recall at each

FINEST_LOSS = 5e-5  # smaller shares share the top of the axis with no loss at all
HALO = [withStroke(linewidth=3, foreground=LIGHT.surface)]


def _recall_axis(axes: Any, k: int, total: int) -> None:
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
    """Two lines and some named schedules, for users who have `total` exact items in all."""
    _recall_axis(axes, k, total)
    axes.plot(*tuned, color=LIGHT.blue, clip_on=False, label=f"Best, tuned on {tuned_on}")
    axes.plot(*uniform, "--", color=LIGHT.muted, clip_on=False, label="Same width at every step")
    end = 1.02 * np.max(tuned[0])
    axes.set(xlim=(0, end), xlabel="Prefix budget")
    axes.legend(loc="lower right", fontsize=9)
    marks: dict[tuple[int, float], list[str]] = {}  # a pin may lie exactly on a preset
    for name, outcome in named.items():
        marks.setdefault((outcome.budget, outcome.search_recall), []).append(name)
    for place, names in marks.items():
        name, outcome = " = ".join(names), named[names[0]]
        lost = outcome.lost_at_step.sum()
        # A name hangs under its mark, unless a slightly worse schedule needs that room.
        crowded = any(
            other.budget == outcome.budget and lost < other.lost_at_step.sum() < 2 * lost
            for other in named.values()
        )
        offset = (-30, -19) if outcome.budget > 0.85 * end else (7, 2 if crowded else -12)
        axes.plot(*place, "D", color=LIGHT.ink, markersize=5, clip_on=outcome.budget > end)
        axes.annotate(name, place, offset, textcoords="offset points", size=9, path_effects=HALO)


@styled
def frontier(
    recording: Recording, tuned: Sequence[ArrayLike], named: Mapping[str, Schedule]
) -> Picture:
    """Schedules that were tuned on validation users, beside uniform beams, on these users."""
    outcomes = [recording.replay(np.asarray(widths)) for widths in tuned]
    widest = (outcomes[-1].budget - 1) // (recording.depth - 1)
    widths = np.linspace(recording.k, widest, 20).round().astype(int)
    uniform = [recording.replay((width,) * recording.depth) for width in widths]
    best, alike = (
        ([each.budget for each in line], [each.search_recall for each in line])
        for line in (outcomes, uniform)
    )
    marks = {name: recording.replay(widths) for name, widths in named.items()}
    total = int(np.minimum(recording.counts[-1], recording.k).sum())

    figure, axes = subplots(height=3.7)
    draw_frontier(axes, best, alike, marks, recording.k, total, "validation users")
    axes.set_title("Tuned widths reach the same Search Recall on a much smaller budget")
    return Picture(
        figure,
        alt=f"Search Recall against budget. Near budget {best[0][-1]}, tuned widths reach "
        f"{best[1][-1]:.4f} and uniform ones {alike[1][-1]:.4f}.",
    )


@styled
def boxes(ranks: Sequence[tuple[int, int]], schedules: Sequence[tuple[int, int]]) -> Picture:
    """Items placed by their ranks at two steps, and each schedule as the box that it keeps."""
    places = np.array(ranks)
    figure, panels = subplots(columns=len(schedules), height=2.6, sharey=True)
    counts = []
    for axes, (first, second) in zip(panels, schedules, strict=True):
        kept = (places[:, 0] <= first) & (places[:, 1] <= second)
        counts.append(int(kept.sum()))
        box = ([0, first + 0.5, first + 0.5, 0], [0, 0, second + 0.5, second + 0.5])
        axes.fill(*box, facecolor=(LIGHT.blue, 0.12), edgecolor=LIGHT.amber, linewidth=2)
        axes.plot(*places[kept].T, "o", color=LIGHT.green, markersize=11)
        axes.plot(*places[~kept].T, "o", color=LIGHT.red, markersize=11, fillstyle="none")
        for letter, place, inside in zip(ascii_uppercase, ranks, kept, strict=False):
            colour = LIGHT.surface if inside else LIGHT.red
            axes.text(*place, letter, color=colour, size=8, ha="center", va="center_baseline")
        axes.set_title(f"{(first, second)} keeps {counts[-1]}", weight="normal")
        across, up = np.max([*ranks, *schedules], axis=0) + 1
        axes.set(xlim=(0.4, across), xticks=range(1, across), ylim=(0.4, up), yticks=range(1, up))
        axes.set_xlabel("Rank at step 1")
    panels[0].set_ylabel("Rank at step 2")
    figure.suptitle("One budget, and boxes of different shapes", x=0.012, ha="left")
    return Picture(figure, alt=f"Of {len(ranks)} items, widths {list(schedules)} keep {counts}.")


@styled
def lost_by_step(recording: Recording, named: Mapping[str, Schedule], title: str) -> Picture:
    """A bar for each four-step schedule's losses, divided by the step that pruned them."""
    lost = np.array([recording.replay(widths).lost_at_step for widths in named.values()])
    labels = [f"{name}\n{widths}" for name, widths in named.items()]
    figure, axes = subplots(height=1.2 + 0.5 * len(named))
    styles = zip((LIGHT.red, LIGHT.purple, LIGHT.teal), ("", "///", "..."), strict=True)
    for step, (colour, hatch) in enumerate(styles):
        look = {"color": colour, "hatch": hatch, "edgecolor": LIGHT.surface, "linewidth": 0}
        left = lost[:, :step].sum(axis=1)
        bars = axes.barh(labels, lost[:, step], 0.6, left, label=f"Step {step + 1}", **look)
    axes.bar_label(bars, [f"{total:,}" for total in lost.sum(axis=1)], padding=5)
    axes.set(xlim=(0, 1.12 * lost.sum(axis=1).max()), ylim=(len(named) - 0.5, -0.5))
    axes.set_xlabel(f"Items lost from the top {recording.k} of {len(recording):,} users")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.tick_params(axis="y", length=0, labelcolor=LIGHT.ink)
    axes.legend(title="Pruned at", loc="upper left", bbox_to_anchor=(1, 1))
    figure.suptitle(title, x=0.012, ha="left")
    findings = [f"{name}: {steps}" for name, steps in zip(named, lost.tolist(), strict=True)]
    return Picture(figure, alt=f"Items lost at each step. {'. '.join(findings)}.")


@styled
def landscape(lost: Mapping[Schedule, int], named: Mapping[str, Schedule]) -> Picture:
    """What every four-step schedule of one budget loses, placed by its first two widths."""
    first, second = np.array(list(lost))[:, :2].T
    table = np.full((second.max(), first.max()), np.nan)
    table[second - 1, first - 1] = np.maximum(list(lost.values()), 1)
    shades = LinearSegmentedColormap.from_list("", [LIGHT.blue, LIGHT.panel, LIGHT.red])
    figure, axes = subplots(height=4.2)
    edges = (0.5, first.max() + 0.5, 0.5, second.max() + 0.5)
    image = axes.imshow(table, shades, LogNorm(), origin="lower", extent=edges, aspect="auto")
    figure.colorbar(image, label="Items lost", format="{x:,.0f}")
    for name, widths in named.items():
        axes.plot(*widths[:2], "D", color=LIGHT.ink, markeredgecolor=LIGHT.surface)
        place = {"xytext": (0, -15), "textcoords": "offset points", "ha": "center"}
        axes.annotate(name, widths[:2], path_effects=HALO, **place)
    axes.text(0.56, 0.56, "Nothing left\nfor step 3", color=LIGHT.muted, transform=axes.transAxes)
    axes.set(xlabel="Width of step 1", ylabel="Width of step 2")
    axes.set_title("The good schedules lie together in one small valley")
    return Picture(
        figure,
        alt=f"A map of {len(lost):,} schedules of one budget, which lose from "
        f"{min(lost.values()):,} to {max(lost.values()):,} items.",
    )


@styled
def time_by_decoder(timings: Mapping[str, pd.DataFrame], names: Collection[str]) -> Picture:
    """For each way of calling, each decoder's median time as a share of the first one's."""
    figure, panels = subplots(columns=len(timings), height=2.4, sharey=True)
    findings = []
    for axes, (how, table) in zip(panels, timings.items(), strict=True):
        times = table["total"].groupby("name").median().loc[list(names)]
        shares = times / times.iloc[0]
        bars = axes.barh(times.index, shares, 0.6, color=LIGHT.blue)
        axes.bar_label(bars, [f"{time:.2f} ms" for time in times], padding=4)
        axes.set_title(how, weight="normal")
        axes.set(xlim=(0, 1.35 * shares.max()), xticks=[0, 0.5, 1], ylim=(len(times) - 0.5, -0.5))
        axes.set_xlabel("Time per user, against the top bar")
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.tick_params(axis="y", length=0, labelcolor=LIGHT.ink)
        findings.append(f"{how}: {times.round(2).to_dict()}")
    figure.suptitle("What a smaller budget saves depends on the batch", x=0.012, ha="left")
    return Picture(figure, alt=f"Milliseconds per user. {'. '.join(findings)}.")
