"""The fast forms of each part, against the plain formulas."""

import numpy as np
import pytest
import torch
from torch.nn import functional as F

from recsight import bpr
from recsight.bpr import samplers
from recsight.bpr.encoders.contrastive import distort, info_nce
from recsight.bpr.item_sets import ItemSets
from recsight.bpr.ranking import top_items
from recsight.bpr.tasks import Batch
from recsight.training import seeded


@pytest.fixture(autouse=True)
def _seed():
    with seeded(0):
        yield


def test_draws_are_uniform_over_exactly_the_lacking_items():
    owned = [[0, 1, 2], [7, 3, 3], [], [0, 1, 2, 3, 5, 6, 7], [1, 3, 5, 7]]
    sets = ItemSets([np.array(items) for items in owned], 8)
    draws = sets.draw_others(np.arange(5), 20_000, np.random.default_rng(0))
    for items, row in zip(owned, draws, strict=True):
        lacking = ~np.isin(np.arange(8), items)
        shares = np.bincount(row, minlength=8) / len(row)
        assert not shares[~lacking].any()
        np.testing.assert_allclose(shares[lacking], 1 / lacking.sum(), atol=0.015)


@pytest.mark.parametrize(("n_items", "k"), [(3, 5), (17, 10), (1000, 20), (40_001, 10)])
def test_top_items_equals_a_full_sort(n_items, k):
    rng = np.random.default_rng(0)
    users, items = torch.randn(70, 4).double(), torch.randn(n_items, 4).double()
    scores = (users @ items.T).numpy()
    known = [np.argsort(-row)[: rng.integers(12)] for row in scores]
    ranked = top_items(users, items, ItemSets(known, n_items).matrix, k)
    for row, own, found in zip(scores, known, ranked, strict=True):
        assert found.tolist() == [*np.argsort(-row)[len(own) :][:k], *[-1] * k][:k]


@pytest.mark.parametrize("backbone", ["lightgcn", "ngcf"])
def test_graph_encoders_and_their_gradients_equal_the_dense_formula(toy, backbone):
    model = bpr.Model(toy, bpr.preset(backbone, dim=8), "cpu")
    encoder, n_users = model.encoder, model.task.n_users
    adjacency = torch.zeros(n_users + 240, n_users + 240)
    adjacency[:n_users, n_users:] = torch.tensor(model.task.seen.matrix.toarray())
    adjacency = adjacency + adjacency.T
    scale = adjacency.sum(dim=1).clamp(min=1).rsqrt()
    adjacency = scale[:, None] * adjacency * scale

    layers = [vectors := torch.cat([encoder.users, encoder.items])]
    for depth in range(model.config.layers):
        messages = adjacency @ vectors
        if backbone == "lightgcn":
            layers.append(vectors := messages)
        else:
            layer = encoder.layers[depth]
            mixed = (messages + vectors) @ layer.of_sum + (messages * vectors) @ layer.of_product
            layers.append(F.normalize(vectors := F.leaky_relu(mixed, 0.2)))
    dense = torch.stack(layers).mean(dim=0) if backbone == "lightgcn" else torch.cat(layers, dim=1)

    users = torch.tensor([5, 0, 5, 299])
    encoding = encoder(Batch(users))
    ours, wanted = encoding.users @ encoding.items.T, dense[users] @ dense[n_users:].T
    torch.testing.assert_close(ours, wanted)
    gradients = [torch.autograd.grad(s.mean(), [*encoder.parameters()]) for s in (ours, wanted)]
    torch.testing.assert_close(*gradients, atol=1e-6, rtol=1e-3)


@pytest.mark.parametrize("backbone", ["gru4rec", "sasrec"])
def test_a_history_is_encoded_the_same_alone_and_in_any_batch(toy, backbone):
    model = bpr.Model(toy, bpr.preset(backbone, dim=8, hidden=8, max_length=6), "cpu")
    users, _ = model.vectors("test")
    for user in range(20):
        history = model.encoder.items[torch.tensor(toy.sequences[user][:-1][-6:])]
        alone = model.encoder.read(history[None])[0, -1].detach()
        np.testing.assert_allclose(users[user], alone, atol=1e-5)


def test_an_epoch_of_histories_predicts_each_next_training_item_once(toy):
    task, found = bpr.Model(toy, bpr.preset("sasrec", max_length=4), "cpu").task, []
    for batch, positives in task.batches(100, np.random.default_rng(0)):
        latest = batch.histories.flatten()[batch.positions]
        found += zip(batch.users.tolist(), latest.tolist(), positives.tolist(), strict=True)
    windows = [sequence[:-2][-5:] for sequence in toy.sequences]
    wanted = [(u, w[i], w[i + 1]) for u, w in enumerate(windows) for i in range(len(w) - 1)]
    assert sorted(found) == sorted(wanted)


def pairs_with(item_scores, positives, **settings):
    """Users who score item i as item_scores[i], and draw items 0..3."""
    encoding = bpr.Encoding(torch.ones(len(positives), 1), torch.tensor(item_scores)[:, None])
    candidates = torch.arange(4).expand(len(positives), 4)
    return bpr.Pairs(
        encoding, torch.tensor(positives), lambda _: candidates, bpr.Config(**settings)
    )


def test_dns_and_ahns_by_hand():
    scores = [0.1, 0.9, 0.5, -0.3, 1.0, 9.0, -1.0, -5.0]
    pairs = pairs_with(scores, [4, 5, 6, 7], alpha=1, beta=1)
    assert samplers.dns(pairs).items.tolist() == [1, 1, 1, 1]
    # Aims of 1/2 and 1/10, and then the pole and beyond it.
    assert samplers.ahns(pairs).items.tolist() == [2, 0, 1, 1]


def test_mixgcf_equals_mixing_every_candidate():
    layers, users = list(torch.randn(3, 30, 4)), torch.randn(6, 4)
    positives, candidates = torch.arange(6), torch.randint(6, 30, (6, 8))
    encoding = bpr.Encoding(users, sum(layers) / 3, layers)
    with seeded(1):
        ours = samplers.mixgcf(bpr.Pairs(encoding, positives, lambda _: candidates, bpr.Config()))
    kept = []
    with seeded(1):
        for layer in layers:
            share = torch.rand(6, 1)[..., None]
            mixes = share * layer[positives, None] + (1 - share) * layer[candidates]
            kept.append(mixes[range(6), (mixes * users[:, None]).sum(dim=2).argmax(dim=1)])
    torch.testing.assert_close(ours.vectors, sum(kept) / 3)


def test_each_view_is_a_crop_a_mask_or_a_reordering():
    lengths, kinds = torch.randint(1, 11, (300,)), set()
    config = bpr.Config(crop=0.5, mask=0.5, reorder=0.5)
    views = distort(torch.arange(10).expand(300, 10), lengths, config)
    for length, view, masked, real in zip(lengths.tolist(), *views, strict=True):
        view, whole = view[real].tolist(), list(range(length))
        if len(view) < length:
            kinds.add("crop")
            assert view == whole[view[0] :][: length // 2] and not masked.any()
        elif masked.any():
            kinds.add("mask")
            assert view == whole and masked[real].sum() == masked.sum() == length // 2
        elif moved := [place for place in whole if view[place] != place]:
            kinds.add("reorder")
            assert sorted(view) == whole and moved[-1] - moved[0] < length // 2
    assert kinds == {"crop", "mask", "reorder"}


def test_info_nce_by_hand():
    views = torch.eye(2).repeat(2, 1)  # each has a twin at similarity 1, and two others at 0
    assert info_nce(views).item() == pytest.approx(np.log(1 + 2 / np.e))
