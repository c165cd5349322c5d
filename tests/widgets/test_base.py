import base64
import subprocess
import sys

import numpy as np
import pytest

import recsight_widgets
from recsight import data
from recsight_widgets import BeamExplorer, CodeTree
from recsight_widgets.base import pack
from widgets.samples import MARKUP, TOY, random_trees


def test_the_display_bundle_is_live_a_picture_and_a_headline():
    first, second = (BeamExplorer.from_probabilities(TOY)._repr_mimebundle_()[0] for _ in "12")
    assert "application/vnd.jupyter.widget-view+json" in first
    assert base64.b64decode(first["image/png"]).startswith(b"\x89PNG")
    assert first["image/png"] == second["image/png"]
    assert first["text/plain"] == second["text/plain"]
    assert "finds 3 of the exact top 3" in first["text/plain"]


@pytest.mark.parametrize(
    "make",
    [
        lambda names: BeamExplorer(random_trees(items=50), item_names=names),
        lambda names: CodeTree(np.arange(100).reshape(50, 2), item_names=names),
    ],
)
def test_item_names_reach_the_live_view_and_nothing_that_is_saved(make):
    named, plain = make([f"Secret title {row}" for row in range(50)]), make(None)
    assert "Secret title 7" in str(named.get_state())
    assert named.to_html() == plain.to_html()
    assert named.to_png() == plain.to_png()
    assert repr(named) == repr(plain)


@pytest.mark.skipif(not data.available("beauty"), reason="Amazon Beauty is not on disk")
@pytest.mark.parametrize("make", [BeamExplorer, CodeTree])
def test_the_data_on_disk_changes_only_the_live_form(make, tmp_path, monkeypatch):
    with_data, title = make(), data.load("beauty").items["title"][0]
    monkeypatch.setenv("RECSIGHT_DATA", str(tmp_path))
    without = make()
    assert title in with_data.get_state()["_item_names"]
    assert not without.get_state()["_item_names"]
    saved = [(each.to_html(), each.to_png(), repr(each)) for each in (with_data, without)]
    assert len(set(saved)) == 1


@pytest.mark.filterwarnings("ignore:Glyph")
def test_markup_in_a_label_is_neither_html_nor_a_formula(tmp_path):
    explorer = BeamExplorer.from_probabilities({(MARKUP, "$_$"): 0.6, ("b", "c"): 0.4})
    path = tmp_path / "我的 课程" / "toy.html"
    explorer.save_html(path)
    assert "<img" not in path.read_text(encoding="utf-8")
    assert explorer.to_png().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("values", "dtype"),
    [
        ([0, 255], "uint8"),
        ([256], "uint16"),
        ([-1], "int32"),
        ([0.5], "float32"),
        ([True], "uint8"),
    ],
)
def test_arrays_travel_in_the_smallest_type_that_holds_them(values, dtype):
    packed = pack({"nested": [np.array(values)]})["nested"][0]
    assert packed["dtype"] == dtype
    assert np.frombuffer(packed["bytes"], dtype).tolist() == values


def test_integers_that_would_wrap_are_refused():
    with pytest.raises(ValueError, match="32-bit"):
        pack(np.array([2**31]))


def test_a_misspelt_widget_lists_the_real_ones():
    with pytest.raises(AttributeError, match="BeamExplorer"):
        _ = recsight_widgets.BeamExploder


def test_showing_the_shipped_widgets_needs_neither_torch_nor_pyplot():
    code = """
import sys
from recsight_widgets import BeamExplorer, CodeTree
BeamExplorer()._repr_mimebundle_(), CodeTree()._repr_mimebundle_()
print([name for name in ("torch", "matplotlib.pyplot") if name in sys.modules])
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.strip() == "[]", result.stderr
