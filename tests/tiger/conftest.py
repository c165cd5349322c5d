from dataclasses import replace

import pytest

from recsight import data
from recsight.semantic_ids import item_vectors, quantize
from recsight.tiger import TigerConfig, train


@pytest.fixture(scope="package")
def shop():
    return data.practice_shop()


@pytest.fixture(scope="package")
def corner_shop(shop):
    """Few enough users that an epoch takes a blink."""
    return data.Dataset("corner", shop.sequences[:60], shop.items)


@pytest.fixture(scope="package")
def codes(shop):
    return quantize(item_vectors(shop)).semantic_ids()


@pytest.fixture(scope="package")
def small():
    return TigerConfig(width=32, heads=2, feed_forward=64, epochs=3, batch_size=256)


@pytest.fixture(scope="package")
def trained(shop, codes, small):
    return train(shop, codes, replace(small, epochs=4, learning_rate=1e-2), progress=False)
