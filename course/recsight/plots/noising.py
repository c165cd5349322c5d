"""Figures on forward noising and its turning point."""

from collections.abc import Mapping

import numpy as np
from matplotlib.ticker import PercentFormatter

from recsight.adar import NoiseSchedule, adaptive_step
from recsight.arrays import Floats, Ints
from recsight.plots.base import Picture, styled, subplots
from recsight.plots.palette import LIGHT


@styled
def clouds(clean: Floats, copies: Mapping[float, Floats]) -> Picture:
    """Noised copies of a two-number vector, in a panel for each amount of signal."""
    figure, panels = subplots(columns=len(copies), height=2.4, sharex=True, sharey=True)
    for axes, (signal, points) in zip(panels, copies.items(), strict=True):
        axes.plot(*points.T, ".", ms=3, alpha=0.5)
        axes.plot(*clean, "o", color=LIGHT.green, mec=LIGHT.surface, ms=8)
        axes.plot(*points.mean(axis=0), "+", color=LIGHT.ink, ms=9, mew=1.5)
        axes.set(xlim=(-3.5, 3.5), ylim=(-3.5, 3.5), aspect="equal", xlabel="First number")
        axes.set_title(f"signal {signal:g}", weight="normal", loc="center")
        axes.grid()
    panels[0].set_ylabel("Second number")
    figure.suptitle("The cloud spreads, and its centre (+) slides to zero", x=0.012, ha="left")
    signals = ", ".join(f"{signal:g}" for signal in copies)
    return Picture(
        figure, alt=f"Noised copies of one vector at signal {signals}: ever more spread."
    )


@styled
def schedules(named: Mapping[str, NoiseSchedule]) -> Picture:
    """The signal that is left after each step."""
    figure, axes = subplots(height=2.7)
    for (name, schedule), style in zip(named.items(), ("-", "--", ":"), strict=False):
        axes.plot(schedule.signal, style, label=name)
    axes.set(title="Not every schedule gets to pure noise", ylim=(0, 1.03))
    axes.set(xlabel="Step t", ylabel="Signal left")
    axes.legend(loc="lower left")
    ends = ", ".join(f"{name} {schedule.signal[-1]:.3f}" for name, schedule in named.items())
    return Picture(figure, alt=f"Signal by step. At the last step: {ends}.")


@styled
def score_decay(simulated: Floats, mean: Floats, spread: Floats) -> Picture:
    """(steps + 1, copies) simulated scores, over the theory's curve and band."""
    figure, axes = subplots(height=3.1)
    steps = np.arange(len(mean))
    axes.fill_between(steps, mean - spread, mean + spread, alpha=0.16, lw=0)
    axes.plot(steps, mean, label="formula: mean ± spread")
    some = simulated[::2]
    marks = {"fmt": "o", "ms": 3.5, "color": LIGHT.ink, "elinewidth": 0.8}
    axes.errorbar(steps[::2], some.mean(axis=1), some.std(axis=1), label="simulation", **marks)
    axes.set(title="The simulation lands on the formula", xlabel="Step t (steep schedule)")
    axes.set_ylabel("Score of a noised Beauty item")
    axes.legend(loc="lower left")
    return Picture(
        figure,
        alt=f"The mean score falls from {mean[0]:.1f} to {mean[-1]:.1f}, and its spread grows to "
        f"{spread[-1]:.1f}. Simulated means and spreads lie on the formula's.",
    )


@styled
def rule_and_theory(schedule: NoiseSchedule, levels: tuple[float, ...]) -> Picture:
    """The step that each of them names, against the positive's score."""
    figure, axes = subplots(height=3.2)
    scores, steps = np.linspace(-2, 8, 1000), schedule.steps
    rule = adaptive_step(scores, steps)
    axes.axhspan(0, steps / 2, color=LIGHT.panel, zorder=0)
    axes.text(-1.9, steps / 2 - 4, "the rule never\ncomes down here", color=LIGHT.muted, va="top")
    axes.plot(scores, rule, color=LIGHT.purple, lw=2.5, label="rule")
    for level, style in zip(levels, ("--", "-.", ":"), strict=False):
        turn = schedule.turning_step(scores, level)
        label = f"theory, μ− = {level:g}"
        axes.plot(scores, np.where(turn < 0, np.nan, turn), style, lw=1.5, label=label)
    axes.set(
        title="The rule is near the theory only for small scores and a low level",
        ylim=(0, steps + 2),
    )
    axes.set(xlabel="The positive's score μ+", ylabel="Step (steep schedule)", xlim=(-2, 8))
    axes.legend(loc="lower right")
    return Picture(
        figure,
        alt=f"Step against score. The rule runs from {rule.min()} to {rule.max()} of {steps}; "
        "the theory starts at 0, rises more slowly and depends on the negative level.",
    )


@styled
def steps_of_pairs(stages: Mapping[str, tuple[Ints, Ints]], steps: int) -> Picture:
    """For each named model, histograms of (the theory's step or -1, the rule's step)."""
    figure, panels = subplots(columns=len(stages), sharey=True)
    findings, never, edges = [], steps + 8, np.arange(-0.5, steps + 12, 3)
    for axes, (name, (theory, rule)) in zip(panels, stages.items(), strict=True):
        each = np.full(len(rule), 1 / len(rule))
        axes.hist(
            np.where(theory < 0, never, theory), edges, weights=each, alpha=0.7, label="theory"
        )
        hatched = {"histtype": "step", "hatch": "////", "color": LIGHT.purple}
        axes.hist(rule, edges, weights=each, label="rule", **hatched)
        axes.set_xticks([*range(0, steps + 1, 10), never], [*range(0, steps + 1, 10), "  never"])
        axes.set_title(name, weight="normal")
        axes.set_xlabel("Step (steep schedule)")
        turns = np.median(theory[theory >= 0])
        findings.append(f"{name}: theory {turns:.0f}, rule {np.median(rule):.0f}")
    panels[0].set_ylabel("Share of Beauty pairs")
    panels[0].yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    panels[0].legend(loc="upper left")
    figure.suptitle("On real pairs, the rule asks for far more noise", x=0.012, ha="left")
    return Picture(figure, alt=f"Median steps of Beauty pairs. {'; '.join(findings)}.")
