import base64
import io

import matplotlib
import plotly.graph_objects as go
from PIL import Image

from recsight.plots.base import Hoverable, Picture, styled, subplots


@styled
def line():
    figure, axes = subplots()
    axes.plot([0, 1, 4])
    axes.set(title="It rises", xlabel="x", ylabel="y")
    return Picture(figure, alt="A rising line.")


def test_a_picture_is_small_described_and_light_whatever_the_readers_style():
    with matplotlib.rc_context({"figure.facecolor": "black", "savefig.facecolor": "black"}):
        content, metadata = line()._repr_mimebundle_()
        assert matplotlib.rcParams["figure.facecolor"] == "black"
    png = base64.b64decode(content["image/png"])
    assert len(png) < 30_000
    assert Image.open(io.BytesIO(png)).convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)
    assert content["text/plain"] == "A rising line."
    assert metadata == {"image/png": {"width": 700, "alt": "A rising line."}}


def test_a_plotly_figure_carries_a_jpeg_and_no_cloud_button():
    content, _ = Hoverable(go.Figure(go.Scatter(y=[0, 1, 4])), line())._repr_mimebundle_()
    assert set(content) == {"application/vnd.plotly.v1+json", "image/jpeg", "text/plain"}
    assert content["application/vnd.plotly.v1+json"]["config"]["showSendToCloud"] is False
