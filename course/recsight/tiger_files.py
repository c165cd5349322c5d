"""The two files of a TIGER checkpoint, apart from the model: reading them needs no torch."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from recsight.arrays import Floats, Ints
from recsight.storage import Format, replacing

CHECKPOINT_FORMAT = Format("TIGER checkpoint", 1)
DESCRIPTION_FILE = "model.json"
WEIGHTS_FILE = "model.safetensors"


def write_checkpoint(
    folder: Path, description: Mapping[str, Any], codes: Ints, weights: Mapping[str, Floats]
) -> None:
    small_codes = np.ascontiguousarray(codes, dtype=np.min_scalar_type(codes.max()))
    content = safetensors.numpy.save({"codes": small_codes, **weights})
    with replacing(folder / WEIGHTS_FILE) as scratch:
        scratch.write_bytes(content)
    digest = hashlib.sha256(content).hexdigest()
    CHECKPOINT_FORMAT.write_json(folder / DESCRIPTION_FILE, {"sha256": digest, **description})


def read_description(folder: Path) -> dict[str, Any]:
    if not (folder / DESCRIPTION_FILE).is_file():
        raise ValueError(f"{folder} is not a checkpoint folder: it has no {DESCRIPTION_FILE}")
    return CHECKPOINT_FORMAT.read_json(folder / DESCRIPTION_FILE)


def read_checkpoint(folder: Path) -> tuple[dict[str, Any], Ints, dict[str, Floats]]:
    """The description, the semantic IDs and the weights."""
    description = read_description(folder)
    content = (folder / WEIGHTS_FILE).read_bytes()
    if hashlib.sha256(content).hexdigest() != description.pop("sha256", None):
        raise ValueError(f"{folder / WEIGHTS_FILE} is cut off, or belongs to another checkpoint")
    arrays = safetensors.numpy.load(content)
    return description, arrays.pop("codes").astype(np.int64), arrays
