"""How a TIGER run is going."""

import pandas as pd
from matplotlib.ticker import MaxNLocator

from recsight.plots.base import Picture, styled, subplots


@styled
def loss_curve(history: pd.DataFrame, epochs: int | None = None) -> Picture:
    """Training and validation loss by epoch. `epochs` fixes the axis while a run is under way."""
    figure, axes = subplots()
    axes.plot("epoch", "loss", "o-", data=history, markersize=3, label="training items")
    axes.plot(
        "epoch", "validation_loss", "s--", data=history, markersize=3, label="validation items"
    )
    axes.set(
        title="The lower the loss, the better the model guesses the next item",
        xlabel="Epoch",
        ylabel="Loss (nats per item)",
    )
    axes.set_xlim(0.5, (epochs or len(history)) + 0.5)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend()
    last = history.iloc[-1]
    return Picture(
        figure,
        f"Loss curve: after epoch {last['epoch']:.0f}, {last['loss']:.2f} nats on training items "
        f"and {last['validation_loss']:.2f} on validation items.",
    )
