"""What a scorer may return, what it is promised, and what is refused."""

import subprocess
import sys

import numpy as np
import pytest
import torch

from recsight.search import Catalog, beam_search, exact_top_k, expansion, record, score_trees
from search.reference import Problem, log_softmax, smooth_problem

WIDTHS = (4, 3, 5)
SEARCHES = [
    lambda *job, **options: beam_search(*job, WIDTHS, **options),
    lambda *job, **options: exact_top_k(*job, 5, **options),
]


@pytest.fixture
def problem():
    return smooth_problem(0, (9, 5, 4), items=70, users=7)


@pytest.fixture(params=SEARCHES, ids=["beam", "exact"])
def search(request, problem):
    def run(scorer, users=problem.users, **options):
        return request.param(scorer, problem.catalog, users, **options)

    return run


def assert_same(ranking, expected):
    assert (ranking.items == expected.items).all()
    assert ranking.scores == pytest.approx(expected.scores, abs=1e-5)


class StrictSessions:
    """A stateful scorer that knows prefixes only by their numbers, and checks each promise."""

    def __init__(self, problem):
        self.problem = problem
        self.largest_call = 0

    def start(self, users):
        self.users = users
        self.rows = {0: [(position,) for position in range(len(users))]}
        return self

    def root(self):
        return self.problem(self.users, np.empty((len(self.users), 0), dtype=int))

    def extend(self, depth, parents, tokens):
        assert len(parents) == len(tokens) >= 1
        new = [(*self.rows[depth - 1][p], t) for p, t in zip(parents, tokens, strict=True)]
        self.rows.setdefault(depth, []).extend(new)
        self.largest_call = max(self.largest_call, len(new))
        table = np.array(new)
        assert (np.diff(table[:, 0]) >= 0).all()
        return self.problem(self.users[table[:, 0]], table[:, 1:])


def test_a_stateful_scorer_equals_its_plain_form(problem, search):
    users = [5, 0, 5, 3]
    assert_same(search(StrictSessions(problem), users), search(problem, users))


def test_large_steps_are_split_into_calls(problem, search, monkeypatch):
    expected, scorer = search(problem), StrictSessions(problem)
    monkeypatch.setattr(expansion, "MAX_CALL_SCORES", 2 * 9)
    assert_same(search(scorer), expected)
    assert scorer.largest_call == 2


@pytest.mark.parametrize(
    "convert",
    [
        lambda table: table.astype(float),
        lambda table: table.tolist(),
        np.asfortranarray,
        lambda table: np.pad(table, [(0, 0), (0, 3)]),
        lambda table: torch.tensor(table, requires_grad=True),
    ],
    ids=["float64", "list", "column-major", "wider", "grad"],
)
def test_output_forms(problem, search, convert):
    assert_same(search(lambda *rows: convert(problem(*rows))), search(problem))


def test_bfloat16(problem, search):
    def rounded(*rows):
        return torch.tensor(problem(*rows)).bfloat16()

    assert_same(search(rounded), search(lambda *rows: rounded(*rows).float().numpy()))


def test_rounding_above_zero_counts_as_zero_and_the_output_is_left_alone():
    table = np.array([[1e-6, 0, -0.0]], dtype=np.float32)
    ranking = exact_top_k(lambda *rows: table, Catalog([[2], [1], [0]]), [0], k=3)
    assert ranking.items.tolist() == [[2, 1, 0]]
    assert ranking.scores.tolist() == [[0, 0, 0]]
    assert table[0, 0] > 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("mask", [np.finfo(np.float32).min, np.finfo(float).min, -np.inf])
def test_masks_do_not_overflow_aloud(mask):
    def scorer(users, prefixes):
        return np.tile([0, mask], (len(users), 1))

    assert exact_top_k(scorer, Catalog([[1, 1], [0, 0]]), [0], k=2).items.tolist() == [[1, -1]]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda table: table + 5, "step 1.*raw logits"),
        (lambda table: table * np.nan, "NaN"),
        (lambda table: table[:, :2], r"shape \(7, 2\), not \(7, 9\)"),
        (lambda table: table[:1], "a row for each prefix"),
        (lambda table: table[:, None], "a row for each prefix"),
    ],
)
def test_bad_output(problem, search, spoil, cause):
    with pytest.raises(ValueError, match=cause):
        search(lambda *rows: spoil(problem(*rows)))


@pytest.mark.filterwarnings("error")
def test_softmax_over_the_children(problem, search):
    problem.tables[1][0, 0] = -np.inf  # a prefix with no possible child
    tables = []
    for depth, table in enumerate(problem.tables):
        valid = np.zeros(table.shape[1:], dtype=bool)
        valid[*problem.codes[:, : depth + 1].T] = True
        with np.errstate(invalid="ignore"):
            normalised = log_softmax(np.where(valid, table, -np.inf))
        tables.append(np.where(np.isnan(normalised), -np.inf, normalised))
    seen = search(problem).items[:, :1]  # masked after the softmax, so no other score moves
    ranking = search(problem, softmax="children", exclude=seen)
    assert_same(ranking, search(Problem(problem.codes, tables), exclude=seen))
    assert (ranking.items != search(problem, exclude=seen).items).any()


def test_a_scorer_names_its_own_softmax(problem, search):
    def scorer(*rows):
        return problem(*rows) - 1  # the rest of the vocabulary holds some of the mass

    scorer.softmax = "vocabulary"
    assert search(scorer).scores == pytest.approx(search(problem).scores - 3)
    assert_same(search(scorer, softmax="level"), search(problem))
    assert record(scorer, problem.catalog, [0]).softmax == "vocabulary"
    scorer.softmax = "level"
    with pytest.raises(ValueError, match="can't widen to the vocabulary"):
        search(scorer, softmax="vocabulary")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"users": [0.5]}, "whole numbers"),
        ({"users": 3}, "flat list"),
        ({"softmax": "all"}, "one of vocabulary, level, children"),
        ({"exclude": [[1]]}, "each of the 7 users"),
        ({"exclude": dict.fromkeys(range(7), ())}, "not a mapping"),
        ({"exclude": [[70]] * 7}, "item 70"),
        ({"exclude": [[-1]] * 7}, "item -1"),
        ({"batch_size": 0}, "batch_size"),
    ],
)
def test_bad_arguments(problem, search, options, cause):
    with pytest.raises(ValueError, match=cause):
        search(problem, **options)


@pytest.mark.parametrize(
    ("widths", "follow", "cause"),
    [
        ((4, 0, 5), None, "at least 1, not 0"),
        ((4, 2.5, 5), None, "whole number"),
        ((4, 5), None, "need 3 widths"),
        (5, None, r"such as \(5, 5, 5\)"),
        (WIDTHS, [1, 2], "each of the 7 users"),
        (WIDTHS, [99] * 7, "follow holds item 99"),
    ],
)
def test_bad_beams(problem, widths, follow, cause):
    with pytest.raises(ValueError, match=cause):
        beam_search(problem, problem.catalog, problem.users, widths, follow=follow)


def test_no_users_means_no_model_call(problem, search):
    def scorer(users, prefixes):
        raise AssertionError

    assert search(scorer, []).items.shape == (0, 5)
    assert len(record(scorer, problem.catalog, [])) == 0
    assert len(score_trees(scorer, problem.catalog, [])) == 0


def test_search_imports_no_torch():
    check = "import sys, recsight.search; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
