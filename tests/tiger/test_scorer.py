import numpy as np
import pytest
import torch

from recsight.layers import Dropout
from recsight.search import beam_search, exact_top_k
from recsight.tiger import Tiger


@torch.no_grad()
def teacher_forced(tiger, history):
    """Every item's score, by the training code path: no cache and no padding."""
    network = tiger.network.eval()
    codes = torch.tensor(tiger.catalog.codes, device=network.tokens.device)
    window = codes[history[-tiger.config.history :]].expand(len(codes), -1, -1)
    targets = torch.cat([window[:, 1:], codes[:, None]], dim=1)
    return network(window, targets)[:, -1].sum(dim=1).cpu().numpy()


HISTORIES = [np.array([7]), np.arange(30), np.array([5, 90, 5, 200])]


def test_cached_scores_equal_teacher_forced_ones(trained):
    scorer = trained.scorer(HISTORIES)
    exact = exact_top_k(scorer, trained.catalog, [0, 1, 2], k=25)
    beam = beam_search(scorer, trained.catalog, [2, 1, 0], (5, 9, 4, 10))
    for user, history in enumerate(HISTORIES):
        scores = teacher_forced(trained, history)
        np.testing.assert_allclose(exact.scores[user], np.sort(scores)[::-1][:25], atol=1e-4)
        np.testing.assert_allclose(exact.scores[user], scores[exact.items[user]], atol=1e-4)
        found = beam.items[2 - user] >= 0
        expected = scores[beam.items[2 - user][found]]
        np.testing.assert_allclose(beam.scores[2 - user][found], expected, atol=1e-4)


def test_the_plain_call_takes_rows_in_any_order(trained):
    scorer = trained.scorer(HISTORIES)
    users, items = np.array([2, 0, 2, 1, 2]), np.array([3, 3, 400, 17, 3])
    codes = trained.catalog.codes[items]
    total = sum(scorer(users, codes[:, :d])[np.arange(5), codes[:, d]] for d in range(4))
    expected = [teacher_forced(trained, HISTORIES[u])[i] for u, i in zip(users, items, strict=True)]
    np.testing.assert_allclose(total, expected, atol=1e-4)


def test_scores_do_not_depend_on_batch_mates(trained):
    root = np.empty((3, 0), dtype=int)
    together = trained.scorer(HISTORIES)(np.arange(3), root)
    alone = trained.scorer(HISTORIES[:1])(np.arange(1), root[:1])
    assert np.isfinite(together).all()
    np.testing.assert_allclose(together[:1], alone, atol=1e-5)
    assert not np.allclose(together[0], together[1], atol=0.1)


@pytest.mark.parametrize("depth", [1, 2, 6])
def test_any_depth_works(corner_shop, small, depth):
    count = len(corner_shop.items)
    base = int(np.ceil(count ** (1 / depth))) + 1
    codes = np.arange(count)[:, None] // base ** np.arange(depth) % base
    tiger = Tiger.untrained(corner_shop, codes, small)
    exact = exact_top_k(tiger.scorer(HISTORIES), tiger.catalog, [2], k=5)
    best = np.sort(teacher_forced(tiger, HISTORIES[2]))[::-1][:5]
    np.testing.assert_allclose(exact.scores[0], best, atol=1e-4)


@pytest.mark.parametrize(
    ("histories", "cause"),
    [([[1], []], "user 1 has an empty"), ([[-1]], "item rows"), ([[10**6]], "item rows"),
     ([[1.5]], "item rows")],
)  # fmt: skip
def test_bad_histories_are_refused(trained, histories, cause):
    with pytest.raises(ValueError, match=cause):
        trained.scorer(histories)


def test_unknown_users_and_tokens_are_refused(trained):
    scorer = trained.scorer(HISTORIES)
    with pytest.raises(ValueError, match=r"users are 0 \.\. 2"):
        exact_top_k(scorer, trained.catalog, [3])
    with pytest.raises(ValueError, match="token outside"):
        scorer(np.array([0]), np.array([[999]]))


def test_recommendations_carry_the_data_sets_own_ids(trained, shop):
    table = trained.recommend(shop, HISTORIES, k=3)
    exact = exact_top_k(trained.scorer(HISTORIES), trained.catalog, range(3), k=3)
    assert table["item_id"].tolist() == shop.items["item_id"][exact.items.ravel()].tolist()
    assert table["rank"].tolist() == [1, 2, 3] * 3


def test_simulated_shoppers_are_seeded_and_follow_the_model(trained):
    shoppers = trained.simulate_shoppers(40, seed=1, length=2)
    assert np.array_equal(shoppers, trained.simulate_shoppers(40, seed=1, length=2))
    assert not np.array_equal(shoppers, trained.simulate_shoppers(40, seed=2, length=2))
    scores = [teacher_forced(trained, shopper[:1])[shopper[1]] for shopper in shoppers]
    assert np.mean(scores) > -np.log(len(trained.catalog))


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_dropout_drops_its_rate_and_keeps_the_mean(dtype):
    torch.manual_seed(0)
    dropped = Dropout(0.25)(torch.ones(100_001, dtype=dtype)).float()
    assert (dropped == 0).float().mean() == pytest.approx(0.25, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.01)
