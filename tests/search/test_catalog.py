import numpy as np
import pytest

from recsight.search import Catalog, beam_search


def test_a_small_tree_by_hand():
    catalog = Catalog([[2, 1], [0, 3], [2, 0]])
    assert (len(catalog), catalog.depth) == (3, 2)
    assert catalog.sizes == (3, 4)
    assert catalog.prefix_counts == (2, 3)


def test_repeated_codes_are_named():
    with pytest.raises(ValueError, match=r"1 of them repeat.*items 0 and 2 share \(4, 1\)"):
        Catalog([[4, 1], [0, 3], [4, 1]])


def test_distinct_merges_repeats_in_order_of_first_appearance():
    codes = np.random.default_rng(0).integers(3, size=(40, 3))
    catalog, items = Catalog.distinct(codes)
    assert list(map(tuple, catalog.codes)) == list(dict.fromkeys(map(tuple, codes)))
    assert (catalog.codes[items] == codes).all()


@pytest.mark.parametrize(
    ("codes", "cause"),
    [
        ([], "non-empty"),
        ([1, 2, 3], r"\(items, depth\)"),
        ([[1, 2], [3]], "same number of tokens"),
        ([[0.5, 1]], "whole numbers"),
        ([["a", "b"]], "whole numbers"),
        ([[0, -1]], "negative"),
    ],
)
def test_bad_codes(codes, cause):
    with pytest.raises(ValueError, match=cause):
        Catalog(codes)


@pytest.mark.parametrize("size", [256, 65_536, 70_000])
def test_depth_eight_up_to_the_last_token_of_a_codebook(size):
    rng = np.random.default_rng(0)
    codes = np.vstack([rng.integers(size, size=(29, 8)), np.full(8, size - 1)])
    table = -rng.random((8, size), dtype=np.float32)

    def scorer(users, prefixes):
        return np.broadcast_to(table[prefixes.shape[1]], (len(users), size))

    catalog = Catalog(codes.astype(np.min_scalar_type(size - 1)))
    ranking = beam_search(scorer, catalog, [0], (30,) * 8)
    assert (ranking.items[0] == np.argsort(-table[np.arange(8), codes].sum(axis=1))).all()
