"""The tuner as a saved notebook shows it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from recsight.plots.budget import draw_frontier
from recsight.plots.palette import LIGHT
from recsight.search import Outcome
from recsight.search.schedules import Schedule
from recsight_widgets.schedule_tuner.models import Model


def draw_tuner(
    figure: Figure, model: Model, outcome: Outcome, marked: Mapping[str, Schedule]
) -> None:
    recording, k = model.recording, outcome.k
    total = int(np.minimum(recording.counts[-1], k).sum())
    steps, chart = figure.subplots(1, 2, width_ratios=(1, 2), gridspec_kw={"wspace": 0.06})
    figure.suptitle(
        f"{model.name}, {model.users}: budget {outcome.budget}, "
        f"Search Recall@{k} {outcome.search_recall:.4f}",
        x=0.01,
        ha="left",
        weight="bold",
    )
    _draw_steps(steps, outcome)

    lines = {
        name: (1 + table[:, :-2].sum(axis=1), 1 - table[:, -1] / total)
        for name, table in model.curves[k].items()
    }
    named = {name: recording.replay(widths, k) for name, widths in marked.items()}
    draw_frontier(chart, lines["tuned"], lines["uniform"], named, k, total, model.tuned_on)
    chart.plot(
        min(outcome.budget, chart.get_xlim()[1]),
        outcome.search_recall,
        marker="o" if outcome.budget <= chart.get_xlim()[1] else ">",
        markersize=11,
        color=LIGHT.grip,
        markeredgecolor=LIGHT.ink,
        clip_on=False,
    )


def _draw_steps(axes: Any, outcome: Outcome) -> None:
    rows = np.arange(len(outcome.widths))
    bars = axes.barh(rows, outcome.widths, 0.55, color=LIGHT.blue, alpha=0.3)
    axes.vlines(outcome.widths, rows - 0.34, rows + 0.34, color=LIGHT.amber, linewidth=2.5)
    axes.bar_label(bars, [f"{width:,}" for width in outcome.widths], padding=5, weight="bold")
    for row, lost in zip(rows, outcome.lost_at_step, strict=True):
        words, colour = (f"loses {lost:,}", LIGHT.red) if lost else ("loses none", LIGHT.muted)
        place = axes.get_yaxis_transform()
        axes.text(1, row, words, color=colour, ha="right", va="center", transform=place)
    axes.set_yticks(rows, [f"Step {row + 1}" for row in rows], color=LIGHT.ink)
    axes.set(xlim=(0, 2.5 * max(outcome.widths)), ylim=(len(rows) - 0.5, -0.5), xticks=[])
    axes.set_title(f"Widths, and top-{outcome.k} items lost", fontsize=10)
    axes.tick_params(length=0)
    axes.spines["bottom"].set_visible(False)
