"""The course's colours, for widgets, matplotlib and plotly alike.

No colour reaches a contrast of 4.5:1 on both white and near-black, so each has a light and a dark
form. Widgets follow the page's theme. Saved figures can't, so they carry their own light surface.
"""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Palette:
    """All but the first four colours can be read as text on `surface` and on `panel`."""

    surface: str  # the background
    panel: str  # a second background, for controls and bands
    grid: str  # hairlines, never text
    grip: str  # the fill of a handle, under black text
    ink: str
    muted: str
    blue: str  # kept, chosen, ours
    red: str  # lost, wrong
    green: str  # found, right
    amber: str  # what the reader moves
    purple: str
    teal: str

    @property
    def series(self) -> tuple[str, ...]:
        """Colours for categories, in an order that keeps neighbours easy to tell apart."""
        return (self.blue, self.amber, self.green, self.purple, self.red, self.teal)


LIGHT = Palette(
    surface="#ffffff",
    panel="#f2f4f7",
    grid="#d5dae1",
    grip="#ffb03a",
    ink="#1b2330",
    muted="#5d6878",
    blue="#1b62c9",
    red="#c92a35",
    green="#12784f",
    amber="#a85a00",
    purple="#8044c4",
    teal="#08758a",
)
DARK = Palette(
    surface="#14171c",
    panel="#222730",
    grid="#3a424e",
    grip="#f5b54a",
    ink="#e9edf2",
    muted="#9ba6b5",
    blue="#6eaeff",
    red="#ff7d82",
    green="#4fd1a0",
    amber="#f5b54a",
    purple="#c5a0ff",
    teal="#4ecbe0",
)


def matplotlib_style(palette: Palette = LIGHT) -> dict[Any, Any]:
    """Settings for `matplotlib.rc_context` or `matplotlib.rcParams.update`."""
    return {
        "figure.facecolor": palette.surface,
        "savefig.facecolor": palette.surface,
        "axes.facecolor": palette.surface,
        "axes.edgecolor": palette.muted,
        "axes.labelcolor": palette.ink,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlelocation": "left",
        "axes.axisbelow": True,
        "axes.prop_cycle": f"cycler('color', {list(palette.series)})",
        "grid.color": palette.grid,
        "text.color": palette.ink,
        "xtick.color": palette.muted,
        "ytick.color": palette.muted,
        "legend.frameon": False,
    }


def plotly_template(palette: Palette = LIGHT) -> dict[str, Any]:
    """A template for `figure.update_layout(template=...)`."""
    axis = {
        "gridcolor": palette.grid,
        "zerolinecolor": palette.grid,
        "linecolor": palette.muted,
        "automargin": True,
    }
    return {
        "layout": {
            "paper_bgcolor": palette.surface,
            "plot_bgcolor": palette.surface,
            "font": {"color": palette.ink},
            "colorway": list(palette.series),
            "xaxis": axis,
            "yaxis": axis,
        }
    }
