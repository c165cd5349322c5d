import numpy as np
import pandas as pd
import pytest

from recsight import data, metrics
from recsight.popularity import most_popular


@pytest.fixture(scope="module")
def shop():
    return data.practice_shop()


def dataset(*sequences):
    items = pd.DataFrame({"item_id": list("abcdefghij")})
    return data.Dataset("toy", list(map(np.array, sequences)), items)


def lists(arrays):
    return [array.tolist() for array in arrays]


def test_leave_one_out(capsys):
    split = data.leave_one_out(dataset([4, 3, 2, 1], [5, 6], [7, 8, 9]))
    assert lists(split.train) == lists(split.validation.histories) == [[4, 3], [7]]
    assert lists(split.test.histories) == [[4, 3, 2], [7, 8]]
    assert lists([split.validation.targets, split.test.targets]) == [[2, 8], [1, 9]]
    assert split.users.tolist() == [0, 2]
    assert "fewer than 3 rows: 1" in capsys.readouterr().err
    with pytest.raises(ValueError, match="no user with the 3 rows"):
        data.leave_one_out(dataset([1, 2]))


@pytest.mark.parametrize("seed", range(20))
def test_random_split_deals_each_distinct_item_once(seed):
    toy = dataset([1], [2, 2, 2], [3, 4], [1, 2, 1, 3, 4, 5, 2], range(10))
    split = data.random_split(toy, seed)
    for sequence, *parts in zip(
        toy.sequences, split.train, split.validation, split.test, strict=True
    ):
        assert sorted(np.concatenate(parts)) == sorted(set(sequence))
        assert len(parts[0])
    assert [len(split.test[3]), len(split.test[4])] == [1, 2]


def test_random_split_shares_and_seed(shop):
    split = data.random_split(shop, 0)
    sizes = np.array([sum(map(len, part)) for part in (split.train, split.validation, split.test)])
    assert sizes / sizes.sum() == pytest.approx([0.72, 0.08, 0.2], abs=0.005)
    assert lists(data.random_split(shop, 0).test) == lists(split.test)
    assert lists(data.random_split(shop, 1).test) != lists(split.test)
    assert np.concatenate(split.test).mean() == pytest.approx(
        np.concatenate(split.train).mean(), rel=0.03
    )


def test_the_practice_shop_is_the_same_everywhere(shop):
    assert repr(shop) == "practice-shop: 3,000 users, 600 items, 28,071 interactions"
    assert shop.sequence_hash.startswith("5e26174e3f60ce5d")
    assert shop.items["title"].is_unique


def test_the_practice_shop_has_order_to_learn(shop):
    split = data.leave_one_out(shop)
    follows = np.zeros((600, 600))
    for sequence in split.train:
        np.add.at(follows, (sequence[:-1], sequence[1:]), 1)
    ranked = np.argsort(-follows)[[history[-1] for history in split.test.histories]]
    learned, popular = (
        metrics.recall(top, split.test.targets).mean()
        for top in (ranked, most_popular(split.train))
    )
    assert learned > 3 * popular


def test_the_practice_shop_has_taste_to_learn(shop):
    split = data.random_split(shop, 0)
    bought = np.zeros((3000, 600))
    for user, items in enumerate(split.train):
        bought[user, items] = 1
    ranked = np.argsort(np.where(bought, 1, -bought @ (bought.T @ bought)))
    learned, popular = (
        metrics.recall(top, split.test).mean()
        for top in (ranked, most_popular(split.train, exclude=split.train))
    )
    assert learned > 3 * popular
