"""What every widget shares: it is live, a picture in a saved notebook, and one offline page."""

import base64
import html
import inspect
import io
import json
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING, Any, ClassVar

import anywidget
import numpy as np
import traitlets

from recsight.plots.palette import matplotlib_style
from recsight.storage import replacing
from recsight_widgets import assets

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Validated(traitlets.Any):
    """A trait that its widget validates. A plain `Any` would let None past the validator."""

    allow_none = False


class Widget(anywidget.AnyWidget):
    """Subclass this in a folder that also holds `view.js` and `view.css`.

    A trait tagged `live_only=True` reaches the live view, but is saved as its default value.
    Product titles go in such traits, and stay out of `headline` and `draw`.
    """

    title: ClassVar[str]
    figure_size: ClassVar[tuple[float, float]] = (9.0, 4.5)  # inches, at 100 pixels each

    def __init__(self, **traits: Any) -> None:
        unknown = sorted(set(traits) - set(self.trait_names()))
        if unknown:
            raise TypeError(f"{type(self).__name__} has no setting {', '.join(unknown)}")
        owner = next(cls for cls in type(self).__mro__ if Widget in cls.__bases__)
        folder = Path(inspect.getfile(owner)).parent
        self._esm = assets.script(folder / "view.js")
        self._css = assets.stylesheet(folder / "view.css")
        super().__init__(**traits)

    def headline(self) -> str:
        """The main result in one line, the same on every run: the repr and the picture's alt."""
        raise NotImplementedError

    def draw(self, figure: "Figure") -> None:
        """Draw the present state on an empty figure, without pyplot."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.headline()

    def to_png(self) -> bytes:
        """The picture that a saved notebook shows until it is run."""
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        # Users' text stays text: a name with two dollar signs is not a formula.
        with rc_context({**matplotlib_style(), "text.parse_math": False}):
            figure = Figure(figsize=self.figure_size, layout="constrained")
            self.draw(figure)
            png = io.BytesIO()
            figure.savefig(png, format="png", dpi=100, metadata={"Software": None})
        return png.getvalue()

    def to_html(self) -> str:
        """A page that holds the live widget in its present state, and needs no other file."""
        state = self.get_state([name for name in self.keys if name not in _HOST_TRAITS])
        for name in self.trait_names(live_only=True):
            state[name] = self.trait_defaults(name)
        content = json.dumps({"script": self._esm, "state": state}, default=_base64)
        page = Template((assets.SHARED / "page.html").read_text(encoding="utf-8"))
        return page.substitute(
            title=html.escape(self.title),
            style=self._css,
            content=content.replace("<", "\\u003c"),  # so that no text can close the script
        )

    def save_html(self, path: str | Path) -> None:
        """Write `to_html()` to a file, which opens with no kernel and no network."""
        with replacing(path) as scratch:
            scratch.write_text(self.to_html(), encoding="utf-8")

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        data["image/png"] = _base64(self.to_png())
        return data, {**metadata, "image/png": {"alt": self.headline()}}


_HOST_TRAITS = {"_esm", "_css", "_anywidget_id", *anywidget.AnyWidget.class_trait_names()}


def pack(value: Any) -> Any:
    """Make NumPy arrays, also inside dicts and lists, fit for a trait; `unpack` reads them.

    They travel as flat binary buffers: floats as float32, the rest in the smallest integer type.
    """
    if isinstance(value, dict):
        return {key: pack(part) for key, part in value.items()}
    if isinstance(value, list | tuple):
        return [pack(part) for part in value]
    if not isinstance(value, np.ndarray):
        return value.item() if isinstance(value, np.generic) else value
    dtype = "float32" if value.dtype.kind == "f" else _smallest_integer_type(value)
    return {"dtype": dtype, "bytes": value.astype(dtype).tobytes()}


def _smallest_integer_type(array: "np.ndarray[Any, Any]") -> str:
    low, high = int(array.min(initial=0)), int(array.max(initial=0))
    for dtype in ("uint8", "uint16", "int32"):
        if np.iinfo(dtype).min <= low and high <= np.iinfo(dtype).max:
            return dtype
    raise ValueError(f"a widget takes 32-bit integers, but these run from {low} to {high}")


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode("ascii")
