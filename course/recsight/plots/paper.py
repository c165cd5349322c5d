"""Our measurements of the beam-search paper, setting by setting."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from recsight.experiments.beam.figures import Setting, find, label
from recsight.experiments.beam.schedules import TIMED, TUNED
from recsight.plots.base import Picture, styled, subplots
from recsight.plots.palette import LIGHT
from recsight.pretrained import EARLY, SETTINGS, published

HATCHES = ("", "///", "...")
STEP_COLOURS = (LIGHT.red, LIGHT.purple, LIGHT.teal)


def _stack(
    axes: Axes,
    rows: Sequence[str],
    parts: dict[str, list[float]],
    colours: Sequence[str] = LIGHT.series,
) -> None:
    """A horizontal bar per row, cut into named parts, the first row on top."""
    left = np.zeros(len(rows))
    for (name, values), hatch, colour in zip(parts.items(), HATCHES, colours, strict=False):
        axes.barh(rows, values, 0.62, left, label=name, hatch=hatch, fc=colour, ec=LIGHT.surface)
        left = left + values
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0, labelcolor=LIGHT.ink)


def _lost_by_step(results: pd.DataFrame, setting: Setting, schedule: str, k: int) -> list[float]:
    """The share of exact top-k items that each of the first three steps loses."""
    lost = [find(results, setting, schedule, f"top-{k} items lost at step {s}") for s in (1, 2, 3)]
    return [step.value / (k * step.users) for step in lost]


def _by_step(shares: Sequence[Sequence[float]]) -> dict[str, list[float]]:
    columns = zip(*shares, strict=True)
    return {f"Step {step}": list(column) for step, column in enumerate(columns, start=1)}


@styled
def losses_by_step(results: pd.DataFrame, title: str) -> Picture:
    """Where Beam-50, Front-151 and the tuned schedule lose, in the six settings."""
    schedules = ("Beam-50", "Front-151", TUNED)
    figure, panels = subplots(columns=3, height=3.3, sharex=True, sharey=True)
    findings = []
    for axes, schedule in zip(panels, schedules, strict=True):
        shares = [_lost_by_step(results, setting, schedule, 10) for setting in SETTINGS]
        _stack(axes, list(map(label, SETTINGS)), _by_step(shares), STEP_COLOURS)
        totals = [f"{sum(share):.2%}" for share in shares]
        axes.bar_label(axes.containers[-1], totals, padding=3, fontsize=8.5)
        axes.set_title(schedule, weight="normal")
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        findings.append(f"{schedule} {', '.join(totals)}")
    panels[0].set_xlim(0, 1.4 * panels[0].get_xlim()[1])
    panels[1].set_xlabel("Exact top-10 items lost")
    figure.suptitle(title, x=0.012, ha="left")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return Picture(figure, f"Items lost in the six settings: {'; '.join(findings)}.")


@styled
def contenders(results: pd.DataFrame, title: str) -> Picture:
    """How many prefixes score above the tenth item at each step: the mean and the 99th centile."""
    figure, panels = subplots(columns=3, height=3.0, sharex=True, sharey=True)
    rows, tops = list(map(label, SETTINGS)), []
    for step, axes in enumerate(panels, start=1):
        measure = f"prefixes above the tenth item at step {step}"
        means, highs = (
            np.array(
                [find(results, setting, "Exact", prefix + measure).value for setting in SETTINGS]
            )
            for prefix in ("", "99th percentile of ")
        )
        _stack(axes, rows, {"Average user": list(means), "One user in 100": list(highs - means)})
        axes.set_title(f"Step {step}", weight="normal")
        tops.append(f"step {step}, {means.min():.0f} to {means.max():.0f}")
    panels[1].set_xlabel("Prefixes that score at least as much as the tenth item")
    figure.suptitle(title, x=0.012, ha="left")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return Picture(figure, f"Mean prefixes above the tenth item: {'; '.join(tops)}.")


@styled
def weaker_model(results: pd.DataFrame) -> Picture:
    """Beauty RQ-KMeans early and late in training, beside the paper's model."""
    schedules = ("Beam-50", "Front-151")
    paper = published("beam").set_index(["dataset", "tokenizer", "schedule", "measure"])["value"]
    recalls = {
        name: [find(results, setting, schedule, "search recall@10").value for schedule in schedules]
        for name, setting in (("Ours, fully trained", SETTINGS[0]), ("Ours, early", EARLY))
    }
    recalls["Published"] = [paper.at[(*SETTINGS[0], s, "search recall@10")] for s in schedules]
    figure, axes = subplots(height=2.8)
    for place, (schedule, hatch) in enumerate(zip(schedules, HATCHES, strict=False)):
        lost = [1 - pair[place] for pair in recalls.values()]
        places = np.arange(len(lost)) + 0.36 * (place - 0.5)
        bars = axes.bar(places, lost, 0.34, label=schedule, hatch=hatch, edgecolor=LIGHT.surface)
        axes.bar_label(bars, fmt="{:.1%}")
    axes.set_xticks(range(len(recalls)), list(recalls))
    axes.set(title="An undertrained model loses as much as the paper's", ymargin=0.12)
    axes.set_ylabel("Exact top-10 items lost")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(loc="upper left")
    shown = "; ".join(f"{name} {a:.4f} and {b:.4f}" for name, (a, b) in recalls.items())
    return Picture(figure, f"Search Recall@10 of Beam-50 and Front-151 on Beauty: {shown}.")


@styled
def where_time_goes(results: pd.DataFrame, setting: Setting, title: str) -> Picture:
    """Each decoder's milliseconds per user, split into encoder, decoder and search."""
    figure, panels = subplots(columns=2, height=2.9, sharey=True)
    findings = []
    headings = {"one per call": "One user per call", "in batches": "Users in batches"}
    for axes, how in zip(panels, headings, strict=True):
        parts = {
            name: [find(results, setting, decoder, f"{part} ms, {how}").value for decoder in TIMED]
            for part, name in (("encoder", "Encoder"), ("decoder", "Decoder"), ("search", "Search"))
        }
        _stack(axes, list(TIMED), parts)
        totals = [f"{total:.2f}" for total in np.sum(list(parts.values()), axis=0)]
        axes.bar_label(axes.containers[-1], totals, padding=3)
        axes.set_title(headings[how], weight="normal")
        axes.set(xlabel="Milliseconds per user", xlim=(0, 1.18 * max(map(float, totals))))
        findings.append(f"{how}, {', '.join(map(' '.join, zip(TIMED, totals, strict=True)))}")
    figure.suptitle(title, x=0.012, ha="left")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return Picture(figure, f"Milliseconds per user on {label(setting)}: {'; '.join(findings)}.")


@styled
def longer_lists(results: pd.DataFrame, setting: Setting, title: str) -> Picture:
    """Where a beam of width 100 loses, as the list gets longer."""
    lengths = (10, 20, 50, 100)
    shares = [_lost_by_step(results, setting, "Width-100", k) for k in lengths]
    figure, axes = subplots(height=2.4)
    _stack(axes, [f"Top {k}" for k in lengths], _by_step(shares), STEP_COLOURS)
    totals = [f"{sum(share):.1%}" for share in shares]
    axes.bar_label(axes.containers[-1], totals, padding=3)
    axes.set(title=title, xlabel=f"Exact items lost at width 100, {label(setting)}")
    axes.set_xlim(0, 1.12 * sum(shares[-1]))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(loc="upper right")
    return Picture(figure, f"Share lost from the top {lengths}: {', '.join(totals)}.")
