"""A model small enough to search in a blink, whose beam loses items at the first step."""

import numpy as np
from scipy.special import log_softmax

from recsight.search import Catalog

_random = np.random.default_rng(0)
catalog, _ = Catalog.distinct(_random.integers((20, 6, 4), size=(300, 3)))
USERS = np.arange(120)
_LOGITS = _random.normal(size=(len(USERS), 20, 6, 20)) * 2


def scorer(users, prefixes):
    depth = prefixes.shape[1]
    if depth == 0:
        return log_softmax(_LOGITS[users, :, 0, -1] / 4, axis=1)
    logits = _LOGITS[users, prefixes[:, 0]]
    logits = logits[:, :, -2] if depth == 1 else logits[np.arange(len(users)), prefixes[:, 1], :4]
    return log_softmax(logits, axis=1)


def from_histories(histories):
    return lambda users, prefixes: scorer(np.array([histories[u][-1] for u in users]), prefixes)


def logits(users, prefixes):
    return scorer(users, prefixes) + 5
