"""What a diagnosis found."""

from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from recsight.arrays import Floats, Ints
from recsight.diagnosis.codes import SharedCodes
from recsight.diagnosis.words import summary
from recsight.metrics import mean_interval
from recsight.search import Outcome, Recording
from recsight.search.schedules import Schedule
from recsight.storage import Format

FORMAT = Format("diagnosis", 1)


@dataclass(frozen=True)
class Trial:
    """One schedule, replayed on one set of users. Intervals are 95%, over users."""

    widths: Schedule
    budget: int
    users: int
    search_recall: float
    interval: tuple[float, float]
    lost_at_step: tuple[int, ...]
    intact: float
    """The share of users who get their exact top k, in order."""
    gain: float
    """In Search Recall, over the current widths on the same users."""
    gain_interval: tuple[float, float]
    same_top_k: tuple[float, float]
    """The least and the greatest share of users whose ordered top k can be that of the current
    widths. With a model they are equal; a recording can't say what replaces a lost item."""

    @classmethod
    def of(cls, outcome: Outcome, current: Outcome, same_top_k: tuple[float, float]) -> Self:
        recall, gain = outcome.search_recall, outcome.search_recall - current.search_recall
        margin = _margin(outcome.user_recall)
        compared = outcome.widths != current.widths
        gain_margin = _margin(outcome.user_recall - current.user_recall) if compared else 0.0
        return cls(
            widths=outcome.widths,
            budget=outcome.budget,
            users=len(outcome.user_recall),
            search_recall=recall,
            interval=(max(0.0, recall - margin), min(1.0, recall + margin)),
            lost_at_step=tuple(outcome.lost_at_step.tolist()),
            intact=float(outcome.intact.mean()),
            gain=gain,
            gain_interval=(gain - gain_margin, gain + gain_margin),
            same_top_k=same_top_k,
        )


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis:
    """Print it for a summary."""

    recording: Recording
    tuning_users: Ints
    held_out_users: Ints
    """Like `tuning_users`, positions in `recording`."""
    k: int
    current: Trial
    """The current widths on all the users."""
    held_out: dict[str, Trial]
    """By name: "current", "recommended", and "cheaper" if a smaller budget did as well."""
    frontier: pd.DataFrame
    """A row per budget: its tuned widths, and their Search Recall on each half of the users."""
    latency: pd.DataFrame | None = None
    """A row per decoder, in milliseconds a user. It takes a model, as does `codes`."""
    codes: SharedCodes | None = None

    @property
    def recommended(self) -> Trial:
        return self.held_out["recommended"]

    def __repr__(self) -> str:
        return summary(self)

    def to_dict(self) -> dict[str, Any]:
        """Everything but the recording, as `recsight diagnose --json` prints it."""
        return {
            **FORMAT.stamp,
            "users": len(self.recording),
            "tuning_users": len(self.tuning_users),
            "held_out_users": len(self.held_out_users),
            "k": self.k,
            "softmax": self.recording.softmax,
            "seen_excluded": self.recording.seen_excluded,
            "codes": None if self.codes is None else asdict(self.codes),
            "current": asdict(self.current),
            "held_out": {name: asdict(trial) for name, trial in self.held_out.items()},
            "frontier": self.frontier.to_dict("records"),
            "latency": None if self.latency is None else self.latency.to_dict("index"),
        }


def _margin(per_user: Floats) -> float:
    if np.ptp(per_user) == 0:
        # Alike so far isn't alike for ever: up to 3 / n of all users may differ (rule of three).
        return min(1.0, 3 / len(per_user))
    mean, low, _ = mean_interval(per_user)
    return mean - low
