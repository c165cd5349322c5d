"""The two lines of the tuner's chart: tuned schedules, and beams of one width."""

import numpy as np

from recsight.arrays import Ints
from recsight.pretrained.frontiers import MAX_BUDGET, Curves
from recsight.search import Recording
from recsight.search.replay import Paths

MOST_POINTS = 1000  # on a line; a longer one skips budgets
BLOCK = 16  # neighbouring schedules, which put much the same users at risk


def measure_curves(recording: Recording, tune_on: Recording, k: int, max_budget: int) -> Curves:
    """Schedules up to a budget, chosen on `tune_on`, and what each loses in `recording`."""
    paid_steps = recording.depth - 1
    alike = np.arange(1, (max_budget - 1) // max(paid_steps, 1) + 1)
    schedules = {
        "tuned": tune_on.frontier(max_budget, k).widths,
        "uniform": np.column_stack([*[alike] * paid_steps, np.maximum(alike, k)]),
    }
    safe = _safe_widths(recording, k)
    return {
        name: _with_losses(_thinned(widths), recording, k, safe)
        for name, widths in schedules.items()
    }


def budget_worth_showing(recording: Recording, k: int) -> int:
    """A little past the budget that loses nothing, within limits that suit real models."""
    lossless = 1 + int(_safe_widths(recording, k).max(axis=0)[:-1].sum())
    enough = lossless + lossless // 10 + recording.depth
    if enough < MAX_BUDGET / 3:  # a toy
        return enough
    return max(MAX_BUDGET, min(enough, 10 * k * (recording.depth - 1)))


def _safe_widths(recording: Recording, k: int) -> Ints:
    """(users, depth) widths at which each user is sure to lose nothing."""
    levels = Paths(recording.counts, recording.parents, k).trimmed().levels
    return np.column_stack([level.counts for level in levels])


def _thinned(schedules: Ints) -> Ints:
    rows = np.linspace(0, len(schedules) - 1, min(len(schedules), MOST_POINTS))
    return schedules[rows.round().astype(int)]


def _with_losses(schedules: Ints, recording: Recording, k: int, safe: Ints) -> Ints:
    lost = []
    for block in np.split(schedules, range(BLOCK, len(schedules), BLOCK)):
        at_risk = recording[(safe > block.min(axis=0)).any(axis=1)]
        lost += [at_risk.replay(widths, k).lost_at_step.sum() for widths in block]
    return np.column_stack([schedules, lost])
