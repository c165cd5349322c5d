import numpy as np
import pandas as pd
import pytest

from recsight.data import Dataset


@pytest.fixture(scope="session")
def dataset_of():
    def build(sequences, n_items=240):
        items = pd.DataFrame({"item_id": [f"item {row:03}" for row in range(n_items)]})
        return Dataset("toy", [np.array(sequence) for sequence in sequences], items)

    return build


@pytest.fixture(scope="session")
def toy(dataset_of):
    """Each user buys a run of neighbouring items, which any working model can learn."""
    rng = np.random.default_rng(0)
    return dataset_of(
        [(rng.integers(240) + np.arange(rng.integers(5, 12))) % 240 for _ in range(300)]
    )
