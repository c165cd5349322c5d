from math import log2

import numpy as np
import pytest

from recsight import metrics
from recsight.popularity import most_popular


def test_one_target_per_user():
    ranked, targets = np.array([[5, 6, 7], [5, 6, 7], [5, 6, 7]]), np.array([5, 7, 9])
    assert metrics.recall(ranked, targets).tolist() == [1, 1, 0]
    assert metrics.recall(ranked, targets, k=2).tolist() == [1, 0, 0]
    assert metrics.ndcg(ranked, targets).tolist() == [1, 0.5, 0]


def test_the_ideal_ranking_counts_relevant_items_not_hits():
    ranked = [[1, 8, 9], [1, 2, 3]]
    relevant = [[1, 2], [1, 2, 3, 4, 5]]
    assert metrics.recall(ranked, relevant, 3).tolist() == [0.5, 0.6]
    assert metrics.ndcg(ranked, relevant, 3) == pytest.approx([1 / (1 + 1 / log2(3)), 1])


def test_a_short_list_is_not_a_perfect_one():
    assert metrics.ndcg([[1]], [[1, 2]], 10) == pytest.approx([1 / (1 + 1 / log2(3))])


def test_padding_never_hits_and_a_repeat_hits_once():
    assert metrics.recall([[3, -1]], [-1]).tolist() == [0]
    assert metrics.recall([[0, 1], [-1, -1]], [[1], [0]]).tolist() == [1, 0]
    assert metrics.ndcg([[3, 3]], [3]).tolist() == metrics.ndcg([[3, 3]], [[3]]).tolist() == [1]


def test_against_plain_loops():
    rng = np.random.default_rng(0)
    ranked = np.array([rng.permutation(np.arange(-1, 19))[:8] for _ in range(300)])
    relevant = [rng.permutation(19)[: rng.integers(1, 12)] for _ in ranked]
    recalls, ndcgs = metrics.recall(ranked, relevant, 5), metrics.ndcg(ranked, relevant, 5)
    for top, items, recall, ndcg in zip(ranked, relevant, recalls, ndcgs, strict=True):
        gains = [1 / log2(place + 2) for place in range(5) if top[place] in items]
        ideal = sum(1 / log2(place + 2) for place in range(min(5, len(items))))
        assert (recall, ndcg) == pytest.approx((len(gains) / len(items), sum(gains) / ideal))


def test_a_user_with_nothing_held_out_is_not_averaged():
    scores = metrics.recall([[1], [1], [1]], [[], [1], [2]])
    assert np.isnan(scores[0])
    assert metrics.mean_interval(scores)[0] == 0.5
    with pytest.raises(ValueError, match="no user has a score"):
        metrics.mean_interval(metrics.ndcg([[1]], [[]]))


def test_mean_interval():
    margin = 1.96 * (0.25 / 99) ** 0.5
    expected = (0.5, 0.5 - margin, 0.5 + margin)
    assert metrics.mean_interval([0, 1] * 50) == pytest.approx(expected, abs=1e-5)


def test_mismatched_input_is_refused():
    with pytest.raises(ValueError, match="each of 2 users"):
        metrics.recall([[1, 2]], [1, 2])
    with pytest.raises(ValueError, match="k must be"):
        metrics.ndcg([[1]], [1], k=0)


def test_popularity():
    train = [np.array([4, 2, 1]), np.array([4, 2]), np.array([4, 0])]
    assert most_popular(train, 3).tolist() == [[4, 2, 0]] * 3
    assert most_popular(train, 5)[0].tolist() == [4, 2, 0, 1, -1]
    assert most_popular(train, 2, exclude=train).tolist() == [[0, -1], [0, 1], [2, 1]]
