"""One style for every figure, and the small, described images that notebooks save."""

import base64
import functools
import io
import json
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import matplotlib
from matplotlib.figure import Figure
from PIL import Image

from recsight.plots.palette import matplotlib_style, plotly_template

P = ParamSpec("P")
R = TypeVar("R")
Bundle = tuple[dict[str, Any], dict[str, Any]]  # an output's data and metadata, by MIME type

WIDTH = 7.0  # inches; at 100 pixels each, a figure fits a 700 px column
SHARPNESS = 2  # image pixels to a screen pixel, for dense screens and projectors
STYLE = {
    **matplotlib_style(),
    "font.size": 9.5,
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "axes.titlepad": 9,
    "figure.titlesize": 10.5,
    "figure.titleweight": "bold",
    "figure.constrained_layout.h_pad": 0.08,
    "figure.constrained_layout.w_pad": 0.08,
    "lines.linewidth": 2,
}


def styled(draw: Callable[P, R]) -> Callable[P, R]:
    """Draw in the course's style, and leave the reader's own matplotlib settings alone."""

    @functools.wraps(draw)
    def draw_styled(*args: P.args, **kwargs: P.kwargs) -> R:
        with matplotlib.rc_context(STYLE):
            return draw(*args, **kwargs)

    return draw_styled


def subplots(
    rows: int = 1, columns: int = 1, height: float = 3.0, **options: Any
) -> tuple[Figure, Any]:
    """Like pyplot's, but nothing is shown twice or kept alive behind the scenes."""
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


class Picture:
    """A finished figure. `alt` states its result for readers who can't see it, and for tests."""

    def __init__(self, figure: Figure, alt: str) -> None:
        self.figure = figure
        self.alt = alt
        drawn = io.BytesIO()
        figure.savefig(drawn, format="png", dpi=100 * SHARPNESS)
        self._image = Image.open(drawn).convert("RGB")

    def __repr__(self) -> str:
        return self.alt

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        # A chart needs few colours, and a PNG with a palette is a third of the size.
        few_colours = self._image.quantize(255, Image.Quantize.MAXCOVERAGE)
        return self._bundle(few_colours, "png")

    def _bundle(self, image: Image.Image, kind: str) -> Bundle:
        encoded = io.BytesIO()
        image.save(encoded, kind, optimize=True)
        mime = f"image/{kind}"
        content = {mime: base64.b64encode(encoded.getvalue()).decode(), "text/plain": self.alt}
        return content, {mime: {"width": image.width // SHARPNESS, "alt": self.alt}}


class Hoverable:
    """A plotly figure, with a picture of it for viewers that can't run plotly."""

    def __init__(self, figure: Any, still: Picture) -> None:
        self.figure = figure
        self.still = still
        figure.layout.template = plotly_template()

    def __repr__(self) -> str:
        return self.still.alt

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        # JupyterLab would prefer a PNG to the live figure, but prefers the figure to a JPEG.
        content, metadata = self.still._bundle(self.still._image, "jpeg")
        config = {"showSendToCloud": False, "displaylogo": False, "responsive": True}
        live = {**json.loads(self.figure.to_json()), "config": config}
        return {**content, "application/vnd.plotly.v1+json": live}, metadata
