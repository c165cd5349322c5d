"""Every user's recall as one short string, so that any two runs can be compared user by user."""

import base64
import zlib

import numpy as np
from numpy.typing import ArrayLike

from recsight.arrays import Floats


def pack(scores: ArrayLike) -> str:
    return base64.b64encode(zlib.compress(np.asarray(scores, "<f4").tobytes(), 9)).decode()


def unpack(text: str) -> Floats:
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), "<f4").astype(float)
