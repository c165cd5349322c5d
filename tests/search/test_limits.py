"""Exact search under a model that gives it nothing to prune."""

import itertools

import numpy as np
import pytest

from recsight.search import Catalog, exact_top_k, record, score_trees, sweep
from search.reference import smooth_problem

CATALOG = Catalog(list(itertools.product(range(12), repeat=3)))
WHOLE_TREE = 1 + 12 + 144


def flat(users, prefixes):
    return np.full((len(users), 12), -np.log(12))


def test_a_flat_model_opens_the_whole_tree_and_ties_go_to_the_smaller_code():
    ranking = exact_top_k(flat, CATALOG, [0], k=3, max_expanded=WHOLE_TREE)
    assert ranking.items.tolist() == [[0, 1, 2]]
    assert ranking.expanded.tolist() == [WHOLE_TREE]


@pytest.mark.parametrize("search", [exact_top_k, record, score_trees])
def test_past_the_limit_there_is_no_answer(search):
    with pytest.raises(ValueError, match="max_expanded=156"):
        search(flat, CATALOG, [7, 8], k=3, max_expanded=WHOLE_TREE - 1)


@pytest.mark.parametrize("limit", ["MAX_BATCH_EXPANDED", "MAX_BATCH_CHILDREN"])
def test_a_batch_that_outgrows_memory_restarts_smaller(limit, monkeypatch):
    problem, batches = smooth_problem(0, (12, 12, 3), items=400, users=21, sharpness=0.1), []

    def scorer(users, prefixes):
        if not prefixes.size:
            batches.append(len(users))
        return problem(users, prefixes)

    monkeypatch.setattr(sweep, limit, 500)
    ranking = exact_top_k(scorer, problem.catalog, problem.users, k=2)
    problem.assert_ranking(ranking, [problem.exact(user, 2) for user in problem.users], 2)
    assert batches[0] == 21
    assert max(batches[1:]) <= 5


def test_a_sharp_model_leaves_most_of_the_tree_shut():
    problem = smooth_problem(0, (40, 40, 8), items=5000, users=20, sharpness=3)
    ranking = exact_top_k(problem, problem.catalog, problem.users)
    assert ranking.expanded.mean() < 0.05 * sum(problem.catalog.prefix_counts[:-1])


def test_a_thousand_items():
    problem = smooth_problem(0, (20, 20, 8), items=2500, users=2)
    ranking = exact_top_k(problem, problem.catalog, problem.users, k=1000)
    problem.assert_ranking(ranking, [problem.exact(user, 1000) for user in problem.users], 1000)
