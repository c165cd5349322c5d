"""Small trees and catalogues for the widgets' tests."""

import numpy as np
from scipy.special import log_softmax

from recsight.search import Catalog, score_trees

# The best item, nails/polish/red, hides under the weakest first token.
TOY = {
    "hair/shampoo/mint": 0.11,
    "hair/shampoo/argan": 0.10,
    "hair/dye/red": 0.085,
    "hair/dye/black": 0.105,
    "skin/cream/day": 0.12,
    "skin/cream/night": 0.08,
    "skin/soap/olive": 0.07,
    "skin/soap/oat": 0.06,
    "nails/polish/red": 0.24,
    "nails/file/glass": 0.03,
}
MARKUP = "</script><img src=x onerror=alert(1)> $a_{$ 香"


def random_trees(sizes=(40, 30, 8), items=600, users=5, seed=0):
    rng = np.random.default_rng(seed)
    codes = np.unique(rng.integers(sizes, size=(items, len(sizes))), axis=0)

    def scorer(users, prefixes):
        logits = rng.normal(size=(len(users), sizes[prefixes.shape[1]]))
        return log_softmax(1.5 * logits, axis=1)

    return score_trees(scorer, Catalog(codes), range(users))
