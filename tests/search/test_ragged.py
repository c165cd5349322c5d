import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from recsight.search.ragged import tiles


@given(st.lists(st.integers(0, 40), min_size=1).filter(any))
def test_each_row_gets_its_own_cell_in_a_tile_of_its_owner(counts):
    owners = np.arange(len(counts)).repeat(counts)
    tile_owners, cells, size = tiles(owners)
    assert (np.diff(cells) > 0).all()
    assert np.array_equal(tile_owners[cells // size], owners)
    assert len(tile_owners) * size <= 2 * len(owners)
