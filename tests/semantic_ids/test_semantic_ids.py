import sys
import types

import numpy as np
import pytest
import torch

from recsight import data
from recsight.semantic_ids import (
    CollapseError,
    Quantization,
    add_collision_token,
    collisions,
    item_vectors,
    quantize,
    rq_kmeans,
    rq_vae,
    sentence_vectors,
    usage,
    vae,
)


@pytest.fixture(scope="module")
def blobs():
    random = np.random.default_rng(0)
    groups = random.integers(8, size=600)
    return 4 * random.normal(size=(8, 16))[groups] + random.normal(size=(600, 16)), groups


def purity(tokens, groups):
    """The share of items whose group is the commonest under their token."""
    counts = [np.bincount(groups[tokens == token]).max() for token in np.unique(tokens)]
    return sum(counts) / len(groups)


def test_each_level_of_rq_kmeans_explains_more(blobs):
    vectors, groups = blobs
    result = rq_kmeans(vectors, levels=3, size=16)
    rebuilt = np.cumsum([result.codebooks[d][result.codes[:, d]] for d in range(3)], axis=0)
    errors = ((rebuilt - vectors) ** 2).mean(axis=(1, 2))
    assert errors[2] < errors[1] < errors[0] < 0.1 * vectors.var()
    assert purity(result.codes[:, 0], groups) == 1


def test_rq_vae_uses_its_codebooks_unless_the_guards_are_off(blobs):
    vectors, groups = blobs
    guarded = rq_vae(vectors, size=32, epochs=20)
    assert guarded.usage()["share used"].min() >= 0.8
    assert purity(guarded.codes[:, 0], groups) > 0.95
    bare = rq_vae(vectors, size=32, epochs=20, prevent_collapse=False)
    assert bare.usage()["share used"].min() < 0.5


def test_a_catalogue_gets_the_same_codes_in_pieces_as_whole(blobs, monkeypatch):
    vectors = torch.tensor(blobs[0], dtype=torch.float64)
    model = vae.ResidualAutoencoder(vectors.shape[1], levels=3, size=16).double()
    model.start_from_kmeans(vectors, seed=0)
    monkeypatch.setattr(vae, "ITEMS_AT_ONCE", 70)
    torch.testing.assert_close(model.assign(vectors), model.quantize(model.encoder(vectors))[:2])


@pytest.mark.parametrize("quantiser", [rq_kmeans, lambda *a, **k: rq_vae(*a, **k, epochs=2)])
def test_the_seed_decides_the_codes(blobs, quantiser):
    first, again, other = (quantiser(blobs[0], size=16, seed=seed).codes for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_usage_and_collisions_by_hand():
    codes = np.array([[0, 1], [0, 1], [2, 1], [3, 1]])
    table = usage(codes, size=4)
    assert table["share used"].tolist() == [0.75, 0.25]
    assert table["entropy (bits)"].tolist() == pytest.approx([1.5, 0])
    found = collisions(codes)
    assert (found.distinct_codes, found.sharing, found.largest_group) == (3, 2, 2)


def test_identical_vectors_get_distinct_ids(blobs):
    ids = rq_kmeans(np.repeat(blobs[0][:100], 4, axis=0), size=16).semantic_ids()
    assert len(np.unique(ids, axis=0)) == 400


def test_a_collapsed_quantiser_is_an_error():
    with pytest.raises(CollapseError, match="level 1 uses 1 of its 32"):
        rq_kmeans(np.ones((300, 4)), size=32).semantic_ids()
    codes = np.column_stack([np.arange(300) % 32, np.zeros(300, dtype=int)])
    with pytest.raises(CollapseError, match="level 2"):
        Quantization(codes, np.zeros((2, 32, 4))).semantic_ids()


def test_the_collision_token_does_not_follow_row_order():
    last = add_collision_token(np.repeat(np.arange(500), 2)[:, None])[:, -1].reshape(500, 2)
    assert (last.sum(axis=1) == 1).all()
    assert 0.4 < last[:, 0].mean() < 0.6


@pytest.mark.parametrize(
    ("vectors", "cause"), [(np.full((300, 2), np.nan), "finite"), (np.eye(5), "codebook size")]
)
def test_bad_vectors_are_refused(vectors, cause):
    with pytest.raises(ValueError, match=cause):
        rq_kmeans(vectors)


@pytest.mark.parametrize("source", ["tfidf", "clicks"])
def test_similar_products_share_a_first_token(source):
    shop = data.practice_shop()
    groups = shop.items["categories"].factorize()[0]
    tokens = quantize(item_vectors(shop, source)).codes[:, 0]
    assert purity(tokens, groups) > 1.5 * purity(
        np.random.default_rng(0).permutation(tokens), groups
    )


def test_click_vectors_never_see_held_out_items():
    shop = data.practice_shop()
    bare = shop.items[["item_id"]]
    changed = [np.append(sequence[:-2], [0, 1]) for sequence in shop.sequences]
    first, second = (item_vectors(data.Dataset("a", s, bare)) for s in (shop.sequences, changed))
    assert np.array_equal(first, second)


def test_a_missing_extra_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ValueError, match="'text' extra"):
        sentence_vectors(["soap"])


def test_sentence_vectors_are_shortened_and_keep_neighbours(monkeypatch):
    long = np.random.default_rng(0).normal(size=(200, 384))
    long[1] = long[0] + 0.01
    model = types.SimpleNamespace(encode=lambda texts, **_: long)
    library = types.SimpleNamespace(SentenceTransformer=lambda name, **_: model)
    monkeypatch.setitem(sys.modules, "sentence_transformers", library)
    short = sentence_vectors(["soap"] * 200)
    assert short.shape == (200, 128)
    assert short[0] @ short[1] > 0.99 > 0.5 > short[0] @ short[2]


def test_items_left_out_of_the_fit_still_get_their_nearest_code(monkeypatch):
    monkeypatch.setattr("recsight.semantic_ids.kmeans.MOST_FITTED", 300)
    groups = np.arange(2000) // 500  # in order, so the first 300 rows would hold just one group
    vectors = 10 * np.eye(4)[groups] + np.random.default_rng(0).normal(size=(2000, 4))
    codes = quantize(vectors, levels=1, size=4).codes[:, 0]
    assert len(set(zip(groups, codes, strict=True))) == len(set(codes)) == 4
