"""Our measurements of the ADAR paper, beside its published figures."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from recsight.experiments.adar import design
from recsight.experiments.adar.comparisons import (
    Comparison,
    compare,
    lambda_curve,
    runs_of,
    validation_curve,
)
from recsight.experiments.adar.design import BACKBONES, NAMES, STUDIED_BY_THE_PAPER
from recsight.experiments.verdicts import NotMeasured
from recsight.plots.base import Picture, styled, subplots
from recsight.plots.palette import LIGHT
from recsight.pretrained import published

RULES = {"adaptive": "Adaptive", "random": "Random", "fixed": "Fixed at T/2", "mixed": "Mixed"}
RIVALS = {
    "adaptive": "ADAR",
    "adaptive-steep": "ADAR, steep schedule",
    "noise": "Plain noise",
    "noised-positive": "Noised positive",
    "interpolation": "Interpolation",
    "regularised": "Tuned L2 instead",
}
GAIN = "Gain over the base, in points of test Recall@10"


@styled
def gains(results: pd.DataFrame, title: str, datasets: Sequence[str] = ("beauty",)) -> Picture:
    """ADAR's gain for each backbone, with a panel per data set."""
    figure, panels = subplots(columns=len(datasets), height=3.8, sharex=True, sharey=True)
    findings = []
    for axes, dataset in zip(np.atleast_1d(panels), datasets, strict=True):
        rows = {NAMES[b]: compare(results, b, "adaptive", dataset=dataset) for b in BACKBONES}
        findings.append(f"{dataset.capitalize()}: {_gain_rows(axes, rows, list(rows))}")
        _published_gains(axes, [(name, "adaptive") for name in BACKBONES], dataset)
        axes.set_title(dataset.capitalize(), weight="normal")
    figure.axes[len(datasets) // 2].set_xlabel(GAIN)
    return _finish(figure, title, f"ADAR's gain in points. {'. '.join(findings)}.")


@styled
def gain_against_strength(results: pd.DataFrame, title: str) -> Picture:
    """Relative gain against the base's share of the best base that sat the same exam."""
    figure, panels = subplots(columns=2, height=3.3, sharex=True, sharey=True)
    findings = []
    sources = {"Published": published("adar"), "Ours": results}
    for axes, (source, runs) in zip(panels, sources.items(), strict=True):
        points = _strength_and_gain(runs)
        for backbone, marker in zip(BACKBONES, "o^v<sDP", strict=True):
            own = points[points["backbone"] == backbone]
            colour = LIGHT.purple if backbone in design.SEQUENTIAL else LIGHT.teal
            axes.plot(own["strength"], own["gain"], marker, c=colour, label=NAMES[backbone])
        axes.axhline(0, color=LIGHT.muted, lw=1)
        axes.set_title(source, weight="normal")
        axes.set_xlabel("Base, as a share of the best of its kind")
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_formatter(PercentFormatter(1, decimals=0))
        findings.append(f"{source}, {points['gain'].min():+.0%} to {points['gain'].max():+.0%}")
    panels[0].set_ylabel("ADAR's relative gain")
    return _finish(figure, title, f"Relative gain against base strength. {'; '.join(findings)}.")


@styled
def step_rules(results: pd.DataFrame, title: str) -> Picture:
    figure, panels, found = _panels(results, STUDIED_BY_THE_PAPER, RULES)
    for axes, backbone in zip(panels, STUDIED_BY_THE_PAPER, strict=True):
        _published_gains(axes, [(backbone, rule) for rule in RULES])
    return _finish(figure, title, f"Gain in points for each step rule. {found}.")


@styled
def controls(results: pd.DataFrame, title: str) -> Picture:
    figure, _, found = _panels(results, design.CONTROLLED, RIVALS)
    return _finish(figure, title, f"Gain in points for ADAR and its controls. {found}.")


@styled
def lambda_curves(results: pd.DataFrame, trials: pd.DataFrame, title: str) -> Picture:
    figure, panels = subplots(columns=2, height=3.1)
    findings = []
    for axes, backbone in zip(panels, STUDIED_BY_THE_PAPER, strict=True):
        for variant, style in (("adaptive", "o-"), ("noise", "s--")):
            with suppress(NotMeasured):
                curve = 100 * lambda_curve(results, trials, backbone, variant)
                axes.plot(curve, style, label=RIVALS[variant])
                findings.append(f"{NAMES[backbone]} with {RIVALS[variant]}, {curve.idxmax():g}")
        axes.axhline(curve[0], color=LIGHT.muted, lw=1, ls=":", label="Base")
        axes.set_title(NAMES[backbone], weight="normal")
        axes.set_xlabel("Strength λ")
    panels[0].set_ylabel("Validation Recall@10 (%)")
    return _finish(figure, title, f"The best lambda on validation: {'; '.join(findings)}.")


@styled
def patience(results: pd.DataFrame, title: str) -> Picture:
    """GRU4Rec's validation curves with a long patience, and where the usual one ends them."""
    figure, panels = subplots(columns=len(design.SEEDS), height=3.3, sharex=True, sharey=True)
    findings = []
    for seed, axes in zip(design.SEEDS, panels, strict=True):
        runs, stops = results[results["seed"] == seed], {}
        for (patient, usual), name, colour in zip(
            design.PATIENT.items(), ("Base", "With ADAR"), (LIGHT.amber, LIGHT.blue), strict=True
        ):
            curve = 100 * validation_curve(runs, "gru4rec", patient)
            axes.plot(curve, c=colour, lw=1.5, label=name)
            stop = runs_of(runs, "gru4rec", usual)["epochs"].item()
            stops[name] = (stop, curve[stop])
            findings.append(f"{name} {curve.loc[:stop].max():.2f} to {curve.max():.2f}")
        label = "Where the usual patience stops it"
        axes.plot(*zip(*stops.values(), strict=True), "x", c=LIGHT.ink, ms=7, mew=2, label=label)
        axes.set_title(f"Seed {seed}", weight="normal")
        axes.set_xlabel("Epoch")
    panels[0].set_ylabel("Validation Recall@10 (%)")
    return _finish(figure, title, f"What waiting adds, seed by seed: {'; '.join(findings)}.")


@styled
def gain_against_time(results: pd.DataFrame, title: str) -> Picture:
    """Each measured variant's gain, against its training time as a multiple of the base's."""
    variants, colours = RIVALS | {"random": "ADAR, random step"}, (*LIGHT.series, LIGHT.amber)
    figure, panels = subplots(columns=3, height=3.6, sharex=True, sharey=True)
    findings = []
    for axes, backbone in zip(panels, design.CONTROLLED, strict=True):
        rows = _measured(results, backbone, variants)
        for name, marker, colour in zip(variants.values(), "oPs^vD*", colours, strict=True):
            if row := rows.get(name):
                time = row.ratio("training cpu seconds")
                axes.plot(time, 100 * row.gain.value, marker, c=colour, ms=7, label=name)
        axes.plot(1, 0, "x", c=LIGHT.ink, label="Base")
        axes.axhline(0, color=LIGHT.muted, lw=1)
        axes.set_title(NAMES[backbone], weight="normal")
        findings.append(f"{NAMES[backbone]} {rows['ADAR'].ratio('training cpu seconds'):.1f}")
    panels[0].set(ylabel="Gain, in points", xlim=(0, 1.05 * panels[0].get_xlim()[1]))
    panels[1].set_xlabel("Training time until the run stops, as a multiple of the base's")
    return _finish(figure, title, f"ADAR's time over the base's: {'; '.join(findings)}.", columns=3)


def _panels(
    results: pd.DataFrame, backbones: Iterable[str], variants: Mapping[str, str]
) -> tuple[Figure, list[Axes], str]:
    """A panel per backbone, with a row per variant."""
    names = list(backbones)
    height = 1.6 + 0.36 * len(variants)
    figure, panels = subplots(columns=len(names), height=height, sharex=True, sharey=True)
    findings = []
    for axes, backbone in zip(panels, names, strict=True):
        found = _gain_rows(axes, _measured(results, backbone, variants), list(variants.values()))
        axes.set_title(NAMES[backbone], weight="normal")
        axes.set_xlabel("Gain, in points")
        findings.append(f"{NAMES[backbone]}: {found}")
    return figure, list(panels), ". ".join(findings)


def _gain_rows(axes: Axes, rows: Mapping[str, Comparison], names: list[str]) -> str:
    """A dot and an interval for each row, and under it a tick for each of several seeds."""
    for place, name in enumerate(names):
        if name not in rows:
            axes.text(0, place, " not run", va="center", color=LIGHT.muted, style="italic")
            continue
        value, low, high, _ = 100 * np.array(rows[name].gain)
        label = "Ours, with its 95% interval over users"
        axes.errorbar(value, place, xerr=(high - low) / 2, fmt="o", c=LIGHT.blue, label=label)
        if len(seeds := 100 * rows[name].gain_by_seed) > 1:
            axes.plot(seeds, [place + 0.28] * len(seeds), "|", c=LIGHT.ink, ms=6, label="One seed")
    axes.axvline(0, color=LIGHT.muted, lw=1)
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0, labelcolor=LIGHT.ink)
    axes.xaxis.set_major_locator(MaxNLocator(5))
    return ", ".join(f"{name} {100 * row.gain.value:+.2f}" for name, row in rows.items())


def _measured(
    results: pd.DataFrame, backbone: str, variants: Mapping[str, str]
) -> dict[str, Comparison]:
    rows = {}
    for variant, name in variants.items():
        with suppress(NotMeasured):
            rows[name] = compare(results, backbone, variant)
    return rows


def _published_gains(axes: Axes, rows: list[tuple[str, str]], dataset: str = "beauty") -> None:
    """A diamond in each row, for its backbone and variant."""
    paper = published("adar")

    def recall(backbone: str, variant: str) -> float:
        return runs_of(paper, backbone, variant, dataset)["recall@10"].item()

    points = [100 * (recall(name, variant) - recall(name, "none")) for name, variant in rows]
    axes.plot(points, range(len(rows)), "D", mfc="none", c=LIGHT.amber, label="Published")


def _strength_and_gain(runs: pd.DataFrame) -> pd.DataFrame:
    means = runs.pivot_table("recall@10", ["dataset", "backbone"], "variant").reset_index()
    # Sequential and graph models are split differently, so each kind has its own best.
    kinds = [means["dataset"], means["backbone"].isin(design.SEQUENTIAL)]
    best = means["none"].groupby(kinds).transform("max")
    points = means.assign(strength=means["none"] / best, gain=means["adaptive"] / means["none"] - 1)
    return points.dropna(subset="gain")


def _finish(figure: Figure, title: str, alt: str, columns: int = 4) -> Picture:
    legend: dict[str, Artist] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        legend |= dict(zip(labels, handles, strict=True))
    figure.legend(list(legend.values()), list(legend), loc="outside lower center", ncols=columns)
    figure.suptitle(title, x=0.012, ha="left")
    return Picture(figure, alt)
