"""Record a model once, then tune its widths on half of the users and judge them on the rest."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from recsight.arrays import Ints
from recsight.diagnosis.codes import CodeTable
from recsight.diagnosis.result import Diagnosis, Trial
from recsight.diagnosis.running import Runner
from recsight.search import Catalog, Frontier, Outcome, Recording, Scorer, prefix_budget
from recsight.search.checks import at_least_one
from recsight.search.exact import MAX_EXPANDED
from recsight.search.expansion import BATCH_SIZE, Seen
from recsight.search.schedules import Schedule, checked_schedule

FEWEST_USERS = 4  # an interval takes two in each half
MAX_BUDGET = 100_000
FRONTIER_POINTS = 12


def diagnose(
    source: Recording | Scorer,
    catalog: Catalog | CodeTable | ArrayLike | None = None,
    users: ArrayLike | None = None,
    *,
    widths: int | Iterable[int] = 50,
    k: int | None = None,
    budget: int | None = None,
    exclude: Seen | None = None,
    softmax: str | None = None,
    timed_users: int = 32,
    seed: int = 0,
    batch_size: int = BATCH_SIZE,
    max_expanded: int = MAX_EXPANDED,
) -> Diagnosis:
    """Where a beam of these `widths` loses its exact top k, and which widths would lose less.

    `source` is a recording, or a scorer with its `catalog` and `users` as `beam_search` takes
    them, except that codes may repeat. One number for `widths` means that width at every step.
    `k` is 10, or the last width or a recording's k if that is less. The recommended schedule spends
    `budget`, by default that of `widths`. `seed` splits the users. `timed_users=0` skips timing.
    """
    table, runner = None, None
    if isinstance(source, Recording):
        _check_recording(source, catalog is not None or users is not None, exclude, softmax)
        depth, longest = source.depth, source.k
    else:
        table = _table(source, catalog, users)
        depth, longest = table.catalog.depth, 10
    current = checked_schedule(widths if isinstance(widths, Iterable) else [widths] * depth, depth)
    k = min(10, longest, current[-1]) if k is None else at_least_one(k, "k")
    budget = _checked_budget(budget, current)
    if timed_users:
        at_least_one(timed_users, "timed_users")

    if isinstance(source, Recording):
        recording = source
        tuning_users, held_out_users = _halves(len(recording), seed)
    else:
        assert table is not None
        runner = Runner(source, table, users, k, exclude, softmax, batch_size, max_expanded)
        tuning_users, held_out_users = _halves(len(runner.users), seed)
        recording = runner.record()

    tuning, held_out = recording[tuning_users], recording[held_out_users]
    if not (tuning.counts[-1].any() and held_out.counts[-1].any()):
        raise ValueError("too few users have any item that the search may return")
    frontier = tuning.frontier(2 * max(budget, prefix_budget(current)), k)
    schedules = _choose(frontier, tuning.replay(current, k), budget)
    outcomes = {name: held_out.replay(each, k) for name, each in schedules.items()}
    before, everyone = outcomes["current"], recording.replay(current, k)
    timed = held_out_users[:timed_users]
    return Diagnosis(
        recording,
        tuning_users,
        held_out_users,
        k,
        current=Trial.of(everyone, everyone, same_top_k=(1.0, 1.0)),
        held_out={
            name: Trial.of(after, before, _same_top_k(before, after, runner, held_out_users))
            for name, after in outcomes.items()
        },
        frontier=_frontier_table(frontier, held_out, k, budget),
        latency=runner.latency(timed, schedules) if runner and timed_users else None,
        codes=table.shared() if table else None,
    )


def _halves(users: int, seed: int) -> tuple[Ints, Ints]:
    if users < FEWEST_USERS:
        raise ValueError(f"a diagnosis needs at least {FEWEST_USERS} users, not {users}")
    shuffled = np.random.default_rng(seed).permutation(users)
    return shuffled[: users // 2], shuffled[users // 2 :]


def _choose(frontier: Frontier, current: Outcome, budget: int) -> dict[str, Schedule]:
    """The schedules to compare, chosen by what they do for the tuning users alone."""
    as_good = frontier.search_recall >= current.search_recall
    row = budget - frontier.budgets[0]
    recommended = tuple(frontier.widths[row].tolist())
    if current.budget <= budget and not as_good[row]:  # the tuner's search isn't exhaustive
        recommended = current.widths
    schedules = {"current": current.widths, "recommended": recommended}
    if len(cheaper := frontier.widths[as_good & (frontier.budgets < min(budget, current.budget))]):
        schedules["cheaper"] = tuple(cheaper[0].tolist())
    return schedules


def _same_top_k(
    before: Outcome, after: Outcome, runner: Runner | None, places: Ints
) -> tuple[float, float]:
    """Bounds on the share of users to whom two beams show the same ordered list."""
    if before.widths == after.widths:
        return 1.0, 1.0
    # Beams that find different exact items differ, and two that find them all agree. Where they
    # lose the very same ones, only the model knows what each puts in their place.
    may_agree = ((before.fell_at == 0) == (after.fell_at == 0)).all(axis=1)
    agree = may_agree & before.intact
    if runner is not None:
        unsure = may_agree & ~agree
        agree[unsure] = runner.same_top_k(places[unsure], before.widths, after.widths)
        may_agree = agree
    return float(agree.mean()), float(may_agree.mean())


def _frontier_table(frontier: Frontier, held_out: Recording, k: int, budget: int) -> pd.DataFrame:
    """Evenly spaced budgets, up to the first that loses nothing, and the one to be spent."""
    lossless = np.flatnonzero(frontier.search_recall == 1)
    last = lossless[0] if len(lossless) else len(frontier.budgets) - 1
    spaced = np.linspace(0, last, FRONTIER_POINTS + 1)[1:].round().astype(int)
    rows = np.union1d(spaced, [budget - frontier.budgets[0]])
    schedules = [tuple(widths) for widths in frontier.widths[rows].tolist()]
    return pd.DataFrame(
        {
            "budget": frontier.budgets[rows],
            "widths": schedules,
            "tuning_recall": frontier.search_recall[rows],
            "held_out_recall": [held_out.replay(each, k).search_recall for each in schedules],
        }
    )


def _table(
    scorer: Scorer, catalog: Catalog | CodeTable | ArrayLike | None, users: ArrayLike | None
) -> CodeTable:
    if not (callable(scorer) or hasattr(scorer, "start")):
        raise ValueError(f"diagnose takes a Recording or a scorer, not a {type(scorer).__name__}")
    if catalog is None or users is None:
        raise ValueError("a scorer needs its catalogue and users: diagnose(scorer, catalog, users)")
    return CodeTable.of(catalog)


def _check_recording(
    recording: Recording, with_model: bool, exclude: Seen | None, softmax: str | None
) -> None:
    if with_model:
        raise ValueError("a recording takes no catalogue or users: diagnose(recording, widths=...)")
    if exclude is not None or softmax not in (None, recording.softmax):
        raise ValueError(
            "the softmax and the seen items were settled when this was recorded "
            f"({recording}): to change them, diagnose the model"
        )


def _checked_budget(budget: int | None, current: Schedule) -> int:
    budget = prefix_budget(current) if budget is None else at_least_one(budget, "the budget")
    if budget < len(current):
        raise ValueError(f"a budget of {budget} is too small: greedy search takes {len(current)}")
    if max(budget, prefix_budget(current), current[-1]) > MAX_BUDGET:
        raise ValueError(f"budgets and widths past {MAX_BUDGET:,} are not supported")
    return budget
