"""Lets one NumPy formula serve floats, arrays and tensors, without importing torch."""

from typing import Any

import numpy as np

from recsight.arrays import Floats

Numbers = Any  # a number, a sequence, a NumPy array or a torch tensor


def to_numpy(values: Numbers) -> Floats:
    if _is_tensor(values):
        values = values.detach().cpu().double().numpy()
    return np.asarray(values, dtype=np.float64)


def like(result: Any, *inputs: Numbers) -> Numbers:
    """`result` as a tensor if an input was one, and otherwise as an array or a plain number."""
    result = np.asarray(result)
    for tensor in filter(_is_tensor, inputs):
        if result.dtype.kind == "i":
            return tensor.long().new_tensor(result)
        return (tensor if tensor.is_floating_point() else tensor.float()).new_tensor(result)
    return result if result.ndim else result.item()


def _is_tensor(values: Numbers) -> bool:
    return hasattr(values, "new_tensor")
