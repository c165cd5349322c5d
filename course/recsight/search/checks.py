"""Refusals of bad arguments that several searches share."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from recsight.arrays import Ints


def at_least_one(value: Any, name: str) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < 1:
        raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}")
    return int(value)


def whole_numbers(values: Any, name: str) -> Ints:
    """A flat int64 array, from an array, a range, a list or a set."""
    array = np.asarray(list(values) if isinstance(values, set | frozenset) else values)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise ValueError(
            f"{name} must be a flat list of whole numbers, not {array.dtype} of shape {array.shape}"
        )
    return array.astype(np.int64, copy=False)


def one_per_user(values: Any, users: int, name: str) -> None:
    if isinstance(values, Mapping):
        raise ValueError(f"{name} must be a list in the order of the users searched, not a mapping")
    if len(values) != users:
        raise ValueError(
            f"{name} needs one entry for each of the {users:,} users searched, in their order, "
            f"but has {len(values):,}"
        )
