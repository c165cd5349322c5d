"""What is measured on one model. Each study returns rows of (schedule, measure, value)."""

from collections.abc import Collection
from pathlib import Path

import numpy as np

from recsight import data, metrics
from recsight.arrays import Bools, Ints
from recsight.data import Holdout
from recsight.experiments.beam.figures import mean_row, plain_row
from recsight.experiments.beam.schedules import (
    CONTROL,
    EVERY_TOKEN,
    EXACT,
    OPEN_FIRST,
    SCHEDULES,
    TIMED,
    TUNED,
    WIDE,
)
from recsight.experiments.runs import Row
from recsight.search import Outcome, Recording, beam_search, exact_top_k, record
from recsight.tiger import Tiger
from recsight.timing import Widths, decode, time_decoders

SEED = 0  # draws the users of the studies that take a sample
LONG_OUTPUT_USERS = 256
TIMED_USERS = 512
BATCH, BATCHES = 64, 32


def replaying(folder: Path) -> list[Row]:
    """Search Recall of each schedule over all test users. It needs no model and no rows."""
    test = Recording.load(folder / "test.npz")
    schedules = SCHEDULES | {TUNED: Recording.load(folder / "validation.npz").tune(budget=151)}
    rows = []
    for k in (5, 10):
        outcomes = {name: test.replay(widths, k=k) for name, widths in schedules.items()}
        for name, outcome in outcomes.items():
            rows += _outcome_rows(name, outcome)
            for base in sorted({"Beam-50", "Beam-100", "Front-151"} - {name}):
                gain = outcome.user_recall - outcomes[base].user_recall
                rows.append(mean_row(name, f"search recall@{k} minus {base}", gain))
    for step, counts in enumerate(test.counts, start=1):
        measure = f"prefixes above the tenth item at step {step}"
        rows.append(mean_row(EXACT, measure, counts))
        rows.append(plain_row(EXACT, f"99th percentile of {measure}", _p99(counts), len(test)))
    return rows


def decoding(folder: Path, dataset: str, followed: Collection[str] = ("Beam-50",)) -> list[Row]:
    """Accuracy over all test users, and where the `followed` beams prune the true next item."""
    tiger, test = _model_and_users(folder, dataset)
    scorer, users = tiger.scorer(test.histories), np.arange(len(test.targets))
    recording = Recording.load(folder / "test.npz")
    exact = exact_top_k(scorer, tiger.catalog, users)
    rows = [
        mean_row(EXACT, "prefixes expanded", exact.expanded),
        plain_row(EXACT, "99th percentile of prefixes expanded", _p99(exact.expanded), len(users)),
        plain_row(EXACT, "most prefixes expanded", exact.expanded.max(), len(users)),
    ]
    lists = {EXACT: exact.items}
    for name in ("Beam-50", "Front-151", "Beam-100"):
        # Only the top 10 is used, so an item that ranks lower counts as lost at the last step.
        widths = (*SCHEDULES[name][:-1], 10)
        # A beam that loses none of a user's exact top 10 returns just that, and need not be run.
        run = users if name in followed else users[~recording.replay(widths).intact]
        beam = beam_search(scorer, tiger.catalog, run, widths, follow=test.targets[run])
        lists[name] = exact.items.copy()
        lists[name][run] = beam.items
        found = metrics.recall(lists[name], exact.items)
        rows.append(mean_row(name, "share of the exact top 10", found))
        if name in followed:
            for step in range(1, len(widths) + 1):
                rows.append(mean_row(name, f"true item lost at step {step}", beam.fell_at == step))

    base_hits = metrics.recall(lists["Beam-50"], test.targets)
    for name, items in lists.items():
        for k in (5, 10):
            rows.append(mean_row(name, f"recall@{k}", metrics.recall(items, test.targets, k)))
            rows.append(mean_row(name, f"ndcg@{k}", metrics.ndcg(items, test.targets, k)))
        gain = metrics.recall(items, test.targets) - base_hits
        rows.append(mean_row(name, "recall@10 minus Beam-50", gain))
        rows.append(mean_row(name, "same top 10 as Beam-100", _same(items, lists["Beam-100"])))
    return rows


def long_outputs(folder: Path, dataset: str) -> list[Row]:
    """Lists of up to 200 items, and beams that keep every first token, for a sample of users."""
    tiger, test = _model_and_users(folder, dataset)
    scorer, users = tiger.scorer(test.histories), _sample(test, LONG_OUTPUT_USERS)

    def top(k: int, widths: Widths) -> Ints:
        return decode(scorer, tiger.catalog, users, widths).items[:, :k]

    recording = record(scorer, tiger.catalog, users, k=100)
    rows = []
    for k in (10, 20, 50, 100):
        rows += _outcome_rows("Width-100", recording.replay((100,) * 4, k=k))
    for k in (100, 200):
        lean, wide = top(k, (EVERY_TOKEN, 3 * k // 2, 3 * k // 2, k)), top(k, (2 * k,) * 4)
        rows.append(mean_row("All-1.5K", f"same top {k} as width 2K", _same(lean, wide)))
        rows.append(
            mean_row("All-1.5K", f"share of width 2K's top {k}", metrics.recall(lean, wide, k))
        )
    lists = {name: top(10, widths) for name, widths in WIDE.items()}
    open_first = lists.pop(OPEN_FIRST)
    for name, items in lists.items():
        rows.append(mean_row(OPEN_FIRST, f"same top 10 as {name}", _same(open_first, items)))
    return rows


def timing(folder: Path, dataset: str) -> list[Row]:
    """Milliseconds per user in 32-bit floats, alone and in batches. Run it on an idle machine."""
    tiger, test = _model_and_users(folder, dataset)
    scorer = tiger.scorer(test.histories)
    trials = [
        ("one per call", TIMED, TIMED_USERS, 1, [CONTROL, "Beam-50"]),
        ("in batches", TIMED, BATCH * BATCHES, BATCH, [CONTROL, "Beam-50"]),
    ]
    if dataset == "sports":
        trials.append(("one per call", WIDE, LONG_OUTPUT_USERS, 1, ["Beam-200", "Beam-800"]))
    rows = []
    for how, decoders, count, per_call, bases in trials:
        times = time_decoders(scorer, tiger.catalog, _sample(test, count), decoders, per_call)
        searching = (times["total"] - times["encoder"]).unstack("name")  # as the paper times it
        for name in decoders:
            rows += [mean_row(name, f"{part} ms, {how}", times[part][name]) for part in times]
            for base in bases:
                saved = (searching[base] - searching[name]) / searching[base].mean()
                rows.append(mean_row(name, f"time saved against {base}, {how}", saved))
    return rows


def _outcome_rows(name: str, outcome: Outcome) -> list[Row]:
    users, k = len(outcome.user_recall), outcome.k
    rows = [mean_row(name, f"search recall@{k}", outcome.user_recall)]
    for step, lost in enumerate(outcome.lost_at_step, start=1):
        rows.append(plain_row(name, f"top-{k} items lost at step {step}", lost, users))
    return [row | {"widths": str(outcome.widths), "budget": outcome.budget} for row in rows]


def _model_and_users(folder: Path, name: str) -> tuple[Tiger, Holdout]:
    dataset = data.load(name)
    return Tiger.load(folder, dataset), data.leave_one_out(dataset).test


def _sample(test: Holdout, count: int) -> Ints:
    return np.random.default_rng(SEED).permutation(len(test.targets))[:count]


def _same(lists: Ints, others: Ints) -> Bools:
    return (lists == others).all(axis=1)


def _p99(counts: Ints) -> float:
    return float(np.quantile(counts, 0.99, method="higher"))
