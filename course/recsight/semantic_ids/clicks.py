"""Item vectors for a catalogue with no text: items are alike if the same users choose them."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfTransformer

from recsight.arrays import Floats, Ints
from recsight.semantic_ids.reduction import sparse_main_axes


def click_vectors(training_sequences: Sequence[Ints], item_count: int) -> Floats:
    """Give it training rows alone, or the IDs would know the held-out items."""
    items = np.concatenate(training_sequences)
    users = np.repeat(np.arange(len(training_sequences)), list(map(len, training_sequences)))
    shape = (item_count, len(training_sequences))
    clicks = csr_array((np.ones(len(items)), (items, users)), shape=shape)
    # An item is a document whose words are its users, so a user who clicks everything says little.
    return sparse_main_axes(TfidfTransformer(sublinear_tf=True).fit_transform(clicks))
