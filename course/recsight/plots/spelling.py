"""How TIGER spells an item: its parts, and its odds at each step."""

from collections.abc import Sequence

import numpy as np

from recsight.arrays import Floats, Ints
from recsight.plots.base import Picture, styled, subplots
from recsight.plots.palette import LIGHT

TOKENS_SHOWN = 4


@styled
def token_odds(log_probabilities: Sequence[Floats], code: Sequence[int], title: str) -> Picture:
    """A panel per step with its likeliest tokens. The chosen one is filled."""
    figure, panels = subplots(columns=len(code), height=2.8, sharey=True)
    for step, (axes, scores, token) in enumerate(zip(panels, log_probabilities, code, strict=True)):
        likeliest = np.argsort(-scores)[:TOKENS_SHOWN]
        fills = [LIGHT.blue if shown == token else LIGHT.surface for shown in likeliest]
        names = list(map(str, likeliest))
        bars = axes.bar(names, np.exp(scores[likeliest]), color=fills, edgecolor=LIGHT.blue)
        axes.bar_label(bars, [f"{np.exp(scores[t]):.2f}" if t == token else "" for t in likeliest])
        prefix = " ".join(map(str, code[:step]))
        axes.set_title(f"After {prefix or 'nothing'}", weight="normal")
        axes.set(xlabel=f"Token {step + 1}", ylim=(0, 1.12))
    panels[0].set_ylabel("Probability")
    figure.suptitle(title, x=0.012, ha="left")
    odds = ", ".join(f"{np.exp(s[t]):.2f}" for s, t in zip(log_probabilities, code, strict=True))
    return Picture(figure, f"The tokens of {tuple(code)} have probabilities {odds}.")


@styled
def architecture(history: Ints, target: Ints) -> Picture:
    """The encoder under a few items' IDs, and the decoder as it is taught to spell the next."""
    figure, axes = subplots(height=2.7)
    axes.set(xlim=(0, 14), ylim=(0, 5.2))
    axes.set_axis_off()

    def write(x: float, y: float, text: str, colour: str = LIGHT.ink) -> None:
        axes.text(x, y, text, ha="center", va="center", color=colour)

    def arrow(start: tuple[float, float], end: tuple[float, float]) -> None:
        axes.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": LIGHT.muted})

    for left, right, text in (
        (0.1, 6.7, "ENCODER\nEach item looks at the items before it"),
        (8.2, 13.9, "DECODER\nEach token looks at the tokens\nbefore it, and at the history"),
    ):
        axes.fill_between([left, right], 1.9, 3.5, color=LIGHT.panel, edgecolor=LIGHT.muted)
        write((left + right) / 2, 2.7, text)
    arrow((6.7, 2.7), (8.2, 2.7))
    for x, code in zip(np.linspace(1.15, 5.65, len(history)), history, strict=True):
        write(x, 1, " ".join(map(str, code)), LIGHT.blue)
        arrow((x, 1.25), (x, 1.9))
    inputs = ["start", *map(str, target[:-1])]
    for x, given, wanted in zip(np.linspace(9, 13.1, len(target)), inputs, target, strict=True):
        write(x, 1, given, LIGHT.green)
        arrow((x, 1.25), (x, 1.9))
        arrow((x, 3.5), (x, 4.1))
        write(x, 4.35, f"{wanted}?", LIGHT.green)
    write(3.4, 0.3, "The history: one position per item", LIGHT.muted)
    write(11.05, 0.3, "The next item's ID, shifted right", LIGHT.muted)
    write(11.05, 4.95, "Four softmaxes, one per token", LIGHT.muted)
    return Picture(figure, "An encoder reads the history. A decoder predicts each token in turn.")
