"""One measured figure with its interval: how a study stores it, and how a table finds it."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from recsight.experiments.runs import Row
from recsight.experiments.verdicts import Figure, NotMeasured
from recsight.metrics import mean_interval

Setting = tuple[str, str]
NAMES = {"rq-kmeans": "RQ-KMeans", "rq-vae": "RQ-VAE", "rq-kmeans-early": "RQ-KMeans, early"}


def label(setting: Setting) -> str:
    return f"{setting[0].capitalize()} {NAMES[setting[1]]}"


def mean_row(schedule: str, measure: str, per_user: ArrayLike) -> Row:
    """A mean over users with its 95% interval. A difference is paired: subtract user by user."""
    values = np.asarray(per_user, dtype=float)
    value, low, high = (round(number, 8) for number in mean_interval(values))
    if ((values >= 0) & (values <= 1)).all():  # the normal approximation can leave this range
        low, high = max(low, 0), min(high, 1)
    return plain_row(schedule, measure, value, len(values)) | {"low": low, "high": high}


def plain_row(schedule: str, measure: str, value: float, users: int) -> Row:
    return {"schedule": schedule, "measure": measure, "value": float(value), "users": users}


def find(results: pd.DataFrame, setting: Setting, schedule: str, measure: str) -> Figure:
    keys = results.reindex(columns=["dataset", "tokenizer", "schedule", "measure"])
    rows = results[(keys == [*setting, schedule, measure]).all(axis=1)]
    if rows.empty:
        raise NotMeasured(f"{measure} of {schedule} on {label(setting)}")
    return Figure(*rows[list(Figure._fields)].iloc[0])
