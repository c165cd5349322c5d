"""Figures on how much a beam loses, and at which step."""

from collections.abc import Iterable, Mapping

import numpy as np
import plotly.graph_objects as go
from matplotlib.ticker import NullLocator, PercentFormatter
from numpy.typing import ArrayLike

from recsight.plots.base import Hoverable, Picture, styled, subplots
from recsight.plots.palette import LIGHT
from recsight.search import Recording

LINE_STYLES = ("-", "--", "-.", ":")


@styled
def search_recall_by_width(recording: Recording, widths: Iterable[int]) -> Hoverable:
    """Search Recall when every step has the same width. Hovering shows each step's losses."""
    widths = list(widths)
    outcomes = [recording.replay((width,) * recording.depth) for width in widths]
    recalls = [outcome.search_recall for outcome in outcomes]
    title = "The first places in the beam buy a lot, and the last ones very little"
    across, up = "Width of every step", f"Search Recall@{recording.k}"

    figure, axes = subplots()
    axes.plot(widths, recalls, "o-")
    axes.axhline(1, color=LIGHT.muted, linestyle=":", linewidth=1)
    axes.set(title=title, xlabel=across, ylabel=up)
    ends = [f"{recalls[end]:.4f} at width {widths[end]}" for end in (0, -1)]
    still = Picture(figure, alt=f"{up} rises from {ends[0]} to {ends[1]}.")

    notes = [
        f"<b>Width {outcome.widths[0]}</b>, budget {outcome.budget}"
        f"<br>Search Recall {outcome.search_recall:.4f}"
        + "".join(f"<br>Lost at step {d}: {n:,}" for d, n in enumerate(outcome.lost_at_step, 1))
        for outcome in outcomes
    ]
    live = go.Figure(go.Scatter(x=widths, y=recalls, mode="lines+markers", hovertext=notes))
    live.update_traces(hoverinfo="text", marker_size=8)
    live.add_hline(1, line={"color": LIGHT.muted, "dash": "dot", "width": 1})
    live.update_layout(
        title={"text": f"<b>{title}</b>", "font_size": 14, "x": 0.02},
        xaxis_title=across,
        yaxis_title=up,
        height=340,
        margin={"l": 60, "r": 20, "t": 50, "b": 50},
    )
    return Hoverable(live, still)


@styled
def first_prune_depths(lost: Mapping[str, ArrayLike], title: str) -> Picture:
    """Side by side, for each named set of items, how its losses divide among the steps."""
    figure, panels = subplots(columns=len(lost), height=3.2, sharey=True, squeeze=False)
    findings = []
    for axes, (name, per_step) in zip(panels[0], lost.items(), strict=True):
        counts = np.asarray(per_step)
        steps = np.arange(1, len(counts) + 1)
        bars = axes.bar(steps, counts / max(counts.sum(), 1), 0.65, color=LIGHT.red)
        axes.bar_label(bars, [f"{count:,}" for count in counts], padding=2)
        axes.set_title(name, weight="normal")
        axes.set(xticks=steps, xlabel="Step that pruned it", ylim=(0, 1.1))
        findings.append(f"{name}: {counts.tolist()}")
    panels[0, 0].set_ylabel("Share of the losses")
    panels[0, 0].yaxis.set_major_formatter(PercentFormatter(1))
    figure.suptitle(title, x=0.012, ha="left")
    return Picture(figure, alt=f"Items lost at each step. {'. '.join(findings)}.")


@styled
def room_needed(recording: Recording) -> Picture:
    """For each step, how many exact items it would lose at each width, were it the only cut."""
    figure, axes = subplots(height=3.3)
    unlimited = max(int(counts.max()) for counts in recording.counts)
    widths = np.arange(1, 201)
    needs = []
    for step in range(recording.depth):
        # A width of 1 fells every item whose prefix is not first, and so reports its rank.
        schedule = [1 if other == step else unlimited for other in range(recording.depth)]
        ranks = recording.replay(schedule).fell_rank
        ranks = np.sort(ranks[ranks >= 0])
        lost = 1 - np.searchsorted(ranks, widths, side="right") / len(ranks)
        style = LINE_STYLES[step % len(LINE_STYLES)]
        axes.plot(widths, lost, style, label=f"Step {step + 1}")
        needs.append(int(np.quantile(ranks, 0.999, method="higher")))
    axes.set(yscale="log", ylim=(1e-4, 1), xlim=(0, widths[-1]), xlabel="Width of that step")
    axes.set_yticks([1e-4, 1e-3, 1e-2, 0.1, 1], ["0.01%", "0.1%", "1%", "10%", "100%"])
    axes.yaxis.set_minor_locator(NullLocator())
    axes.set(title="To lose almost nothing, step 1 needs by far the most room")
    axes.set_ylabel(f"Exact top-{recording.k} items lost")
    axes.grid(axis="y")
    axes.legend(title="If the only cut is at")
    return Picture(
        figure,
        alt=f"Share of exact items lost against width, a line per step. To keep 99.9% of them, "
        f"the steps need widths of {needs}.",
    )


@styled
def lost_by_schedule(recording: Recording, schedules: Iterable[Iterable[int]]) -> Picture:
    """How many of all users' best items each schedule loses."""
    outcomes = [recording.replay(widths) for widths in schedules]
    names = [f"Keep {', '.join(map(str, o.widths))}\n(budget {o.budget})" for o in outcomes]
    lost = [int(outcome.lost_at_step.sum()) for outcome in outcomes]
    figure, axes = subplots(height=1.1 + 0.5 * len(lost))
    bars = axes.barh(names, lost, 0.6, color=LIGHT.red)
    axes.bar_label(bars, [f"{count:,}" for count in lost], padding=5)
    axes.set(title="Where the room goes decides what is lost", ylim=(len(lost) - 0.5, -0.5))
    axes.set_xlabel(f"Items lost from the top {recording.k} of {len(recording):,} users")
    axes.margins(x=0.12)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.tick_params(axis="y", length=0, labelcolor=LIGHT.ink)
    findings = [f"{o.widths} loses {n:,}" for o, n in zip(outcomes, lost, strict=True)]
    return Picture(figure, alt=f"Of all users' top {recording.k} items, {'; '.join(findings)}.")
