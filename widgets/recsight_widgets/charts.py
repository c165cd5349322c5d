"""What the widgets that draw with shared/chart.js have in common on the Python side."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from recsight_widgets import assets


def chart_style() -> str:
    """To be added to such a widget's stylesheet."""
    return (assets.SHARED / "chart.css").read_text(encoding="utf-8")


def one_of(name: str, value: Any, choices: Sequence[Any]) -> Any:
    """The choice that equals `value`, as a plain Python value."""
    if isinstance(value, str | int | np.integer) and value in choices:
        return choices[choices.index(value)]
    if isinstance(choices, range):
        wanted = f"a whole number from {choices[0]} to {choices[-1]}"
    else:
        wanted = f"one of {', '.join(map(repr, choices))}"
    raise ValueError(f"{name} must be {wanted}, not {value!r}")
