import itertools

import numpy as np
import pytest

from recsight.search import prefix_budget, record, score_trees, tuning
from search.reference import Problem, random_problem, smooth_problem


def recorded(problem, k):
    return record(problem, problem.catalog, problem.users, k, exclude=problem.exclude)


def exhaustive(recording, max_budget, k):
    """The best recall within each budget, by replaying every schedule."""
    best = np.zeros(max_budget + 1)
    for widths in itertools.product(range(1, max_budget), repeat=recording.depth - 1):
        if (budget := 1 + sum(widths)) <= max_budget:
            best[budget] = max(best[budget], recording.replay((*widths, k), k).search_recall)
    return np.maximum.accumulate(best)[recording.depth :]


@pytest.fixture(scope="module")
def large():
    return recorded(smooth_problem(0, (24, 8, 4, 2), items=500, users=600), k=5)


@pytest.mark.parametrize("seed", range(60))
def test_the_frontier_equals_exhaustive_search(seed):
    recording, k = recorded(random_problem(seed), k=5), seed % 5 + 1
    if not recording.counts[-1].any():
        with pytest.raises(ValueError, match="nothing to tune on"):
            recording.frontier(13, k)
        return
    frontier = recording.frontier(13, k)
    assert frontier.budgets.tolist() == list(range(recording.depth, 14))
    assert frontier.search_recall.tolist() == exhaustive(recording, 13, k).tolist()
    for row, budget in enumerate(frontier.budgets):
        widths = recording.tune(budget, k)
        assert widths == tuple(frontier.widths[row])
        assert {type(width) for width in widths} == {int}
        assert prefix_budget(widths) <= budget
        assert recording.replay(widths, k).search_recall == frontier.search_recall[row]


def test_a_wider_step_can_lose_more():
    # The best item is (0, 0, 0). Step 1's runner-up has a child that outranks its prefix.
    codes = np.array([[0, 0, 0], [1, 0, 0], [1, 0, 1]])
    tables = [np.log([[0.6, 0.4]]), np.log([[[0.5], [1.0]]]), np.log([[[[1, 1]], [[0.5, 0.5]]]])]
    recording = recorded(Problem(codes, tables), k=1)
    assert recording.replay((1, 1, 1)).search_recall == 1
    assert recording.replay((2, 1, 1)).search_recall == 0
    assert recording.tune(3) == (1, 1, 1)
    assert recording.smallest_budget(1) == 3
    assert recording.replay(recording.tune(4)).search_recall == 1


def test_the_shortest_shortlist_stays_near_the_optimum(large, monkeypatch):
    optimum = exhaustive(large, 26, k=5)
    assert large.frontier(26).search_recall.tolist() == optimum.tolist()
    monkeypatch.setattr(tuning, "NODE_VISITS_PER_STEP", 0)
    assert large.frontier(26).search_recall == pytest.approx(optimum, abs=0.0005)


def test_a_coarse_grid_still_gives_every_budget_a_true_figure(large, monkeypatch):
    monkeypatch.setattr(tuning, "FINE_GRID", 4)
    frontier = large.frontier(40)
    assert (np.diff(frontier.search_recall) >= 0).all()
    for budget, widths, recall in zip(*vars(frontier).values(), strict=True):
        outcome = large.replay(widths)
        assert (outcome.budget, outcome.search_recall) == (budget, recall)


@pytest.mark.parametrize("recall", [0, 0.5, 0.9, 0.99, 1])
def test_smallest_budget(large, recall):
    budget = large.smallest_budget(recall)
    assert large.replay(large.tune(budget)).search_recall >= recall
    if budget > large.depth:
        assert large.replay(large.tune(budget - 1)).search_recall < recall


def test_slack_is_shared_among_the_steps(large):
    few = large[:10]
    tight = few.tune(few.smallest_budget(1))
    roomy = few.tune(2 * prefix_budget(tight))
    assert all(after > before for before, after in zip(tight[:-1], roomy, strict=False))
    assert large.replay(roomy).search_recall > large.replay(tight).search_recall


def test_a_huge_budget_loses_nothing(large):
    assert large.replay(large.tune(10**30)).search_recall == 1


def test_whole_trees_tune_like_their_recording():
    problem = smooth_problem(1, (12, 6, 3), items=100, users=20)
    trees = score_trees(problem, problem.catalog, problem.users, k=3)
    assert trees.tune(14, k=8) == recorded(problem, k=8).tune(14)


def test_depth_eight_beats_a_uniform_beam():
    recording = recorded(smooth_problem(2, (9, 3, 2, 2, 2, 2, 2, 2), items=400, users=40), k=4)
    uniform = recording.replay((6,) * 8)
    assert recording.replay(recording.tune(uniform.budget)).search_recall > uniform.search_recall


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda r: r.tune(3), "even greedy search expands 4"),
        (lambda r: r.tune(20.5), "whole number"),
        (lambda r: r.frontier(0), "at least 1"),
        (lambda r: r.tune(30, k=6), "past the recorded k=5"),
        (lambda r: r.smallest_budget(99), "between 0 and 1"),
        (lambda r: r.smallest_budget(float("nan")), "between 0 and 1"),
        (lambda r: r[:0].tune(30), "nothing to tune on"),
    ],
)
def test_refusals(large, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(large)
