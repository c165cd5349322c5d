"""On random catalogues, every search equals the plain, slow one."""

import numpy as np
import pytest

from recsight.search import beam_search, exact_top_k, prefix_budget, record, score_trees
from search.reference import random_problem, random_widths

pytestmark = pytest.mark.parametrize("seed", range(90))


def test_beam(seed):
    problem, rng = random_problem(seed), np.random.default_rng(seed)
    widths = random_widths(rng, problem.catalog.depth)
    follow = rng.integers(len(problem.codes), size=len(problem.users))
    ranking = beam_search(
        problem,
        problem.catalog,
        problem.users,
        widths,
        follow=follow,
        exclude=problem.exclude,
        batch_size=3,
    )
    problem.assert_ranking(ranking, [problem.beam(u, widths) for u in problem.users], widths[-1])
    for user in problem.users:
        kept = map(min, map(len, problem.candidates(user, widths)), widths[:-1])
        assert ranking.expanded[user] == 1 + sum(kept) <= prefix_budget(widths)
        assert ranking.fell_at[user] == problem.fall(user, widths, problem.paths[follow[user]])[0]


def test_exact_top_k_expands_no_prefix_twice(seed):
    problem, k, asked = random_problem(seed), [1, 2, 3, 10, 70][seed % 5], []

    def scorer(users, prefixes):
        asked.extend(zip(users.tolist(), map(tuple, prefixes.tolist()), strict=True))
        return problem(users, prefixes)

    ranking = exact_top_k(
        scorer, problem.catalog, problem.users, k, exclude=problem.exclude, batch_size=3
    )
    problem.assert_ranking(ranking, [problem.exact(user, k) for user in problem.users], k)
    assert len(asked) == len(set(asked))
    assert ranking.expanded.tolist() == np.bincount([user for user, _ in asked]).tolist()


@pytest.mark.parametrize("make", [record, score_trees])
def test_a_recording_holds_the_prefixes_that_reach_the_bound(seed, make):
    problem, k = random_problem(seed), seed % 5 + 1
    recording = make(
        problem, problem.catalog, problem.users, k, exclude=problem.exclude, batch_size=2
    )
    assert recording.seen_excluded == (problem.exclude is not None)
    for user in problem.users:
        top, own, above = problem.exact(user, k), recording[user], [()]
        bound = problem.score(user, top[-1]) if make is record and len(top) == k else -np.inf
        for depth in range(recording.depth):
            level = [p for p in problem.ranked(user, depth + 1) if problem.score(user, p) >= bound]
            assert own.counts[depth].tolist() == [len(level)]
            assert own.parents[depth].tolist() == [above.index(p[:-1]) for p in level]
            if make is score_trees:
                assert own.tokens[depth].tolist() == [p[-1] for p in level]
                assert own.scores[depth].tolist() == [problem.score(user, p) for p in level]
            above = level
        if make is score_trees:
            assert [problem.paths[item] for item in own.items] == above


@pytest.mark.parametrize("make", [record, score_trees])
def test_replay_tells_what_a_real_beam_does(seed, make):
    problem, rng = random_problem(seed), np.random.default_rng(seed)
    recording = make(problem, problem.catalog, problem.users, 5, exclude=problem.exclude)
    widths, k = random_widths(rng, recording.depth), int(rng.integers(1, 6))
    outcome = recording.replay(widths, k)

    found, steps = 0, []
    for user in problem.users:
        top, returned = problem.exact(user, k), problem.beam(user, widths)[:k]
        falls = [problem.fall(user, widths, path) for path in top]
        padded = falls + [(-1, -1)] * (k - len(top))
        assert list(zip(outcome.fell_at[user], outcome.fell_rank[user], strict=True)) == padded
        assert outcome.intact[user] == (returned == top)
        hits = len(set(top) & set(returned))
        assert outcome.user_recall[user] == pytest.approx(hits / len(top) if top else 1)
        found += hits
        steps += [step for step, _ in falls]
    assert outcome.lost_at_step.tolist() == [steps.count(s + 1) for s in range(recording.depth)]
    assert outcome.search_recall == pytest.approx(
        found / len(steps) if steps else np.nan, nan_ok=True
    )
    assert outcome.budget == 1 + sum(widths[:-1])
