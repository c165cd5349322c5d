from dataclasses import asdict

import numpy as np
import plotly.graph_objects as go
import pytest
from matplotlib import rc_context
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from recsight.plots.palette import DARK, LIGHT, matplotlib_style, plotly_template


def contrast(*colours):
    rgb = np.array([to_rgb(colour) for colour in colours])
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    dark, light = sorted(linear @ [0.2126, 0.7152, 0.0722])
    return (light + 0.05) / (dark + 0.05)


@pytest.mark.parametrize("palette", [LIGHT, DARK], ids=["light", "dark"])
def test_every_text_colour_is_readable(palette):
    assert contrast("black", "white") == pytest.approx(21)
    for name, colour in asdict(palette).items():
        if name not in ("surface", "panel", "grid", "grip"):
            assert contrast(colour, palette.surface) >= 4.5, name
            assert contrast(colour, palette.panel) >= 4.5, name
    assert contrast("black", palette.grip) >= 4.5


def test_matplotlib_and_plotly_draw_with_the_same_colours():
    with rc_context(matplotlib_style()):
        lines = Figure().subplots().plot(np.eye(len(LIGHT.series)))
    layout = go.Figure(layout={"template": plotly_template()}).layout.template.layout
    assert tuple(line.get_color() for line in lines) == layout.colorway == LIGHT.series
