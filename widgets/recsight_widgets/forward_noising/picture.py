"""Forward noising as a still picture, for a saved notebook."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from recsight.adar import NoiseSchedule
from recsight.arrays import Floats
from recsight.plots.palette import LIGHT
from recsight_widgets.forward_noising import ForwardNoising


def draw(
    noising: ForwardNoising,
    pair: dict[str, Any],
    schedule: NoiseSchedule,
    noise: Floats,
    figure: Figure,
) -> None:
    (positive, level), length, step = noising.scores, pair["length"], noising.step
    plane, decay = figure.subplots(1, 2, sharey=True, width_ratios=(2, 3))

    along, aside = schedule.add_noise(np.array([positive / length, pair["aside"]]), step, noise).T
    plane.plot(pair["unseen"][:, 1], length * pair["unseen"][:, 0], ".", ms=2, color=LIGHT.muted)
    plane.plot(aside, length * along, ".", ms=4, color=LIGHT.blue, alpha=0.6)
    plane.plot(pair["aside"], positive, "o", ms=9, color=LIGHT.green, mec=LIGHT.surface)
    plane.set(title=f"Noised copies at step {step}", xlabel="Grey: unseen items", xticks=[])
    plane.set_ylabel("Score")

    steps, mean = np.arange(schedule.steps + 1), np.sqrt(schedule.signal) * positive
    spread = np.sqrt(1 - schedule.signal) * length
    decay.fill_between(steps, mean - spread, mean + spread, color=LIGHT.blue, alpha=0.15, lw=0)
    decay.plot(steps, mean, "o-", markevery=[step], label="expected score, ± 1 deviation")
    for axes in (plane, decay):
        axes.axhline(level, color=LIGHT.amber, label=f"μ− = {level:.2f}")
    if (turn := noising.turning_step) is not None:
        decay.axvline(turn, color=LIGHT.ink, linewidth=1, label=f"theory: step {turn}")
    rule = noising.rule_step
    decay.axvline(rule, color=LIGHT.purple, linestyle="--", label=f"rule: t* = {rule}")
    verdict = "never reaches μ−" if turn is None else f"reaches μ− at step {turn}"
    decay.set(title=f"The expected score {verdict}", xlabel=f"Step t ({noising.schedule} schedule)")
    decay.legend(loc="lower left", fontsize=9, frameon=True, framealpha=1, edgecolor="none")
