"""Scores and vectors from Beauty models, for the lessons and widgets on negatives.

Nothing here says which user or item it came from. `tools/build_negatives.py` makes the files.
"""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from recsight.arrays import Bools, Floats, Ints
from recsight.pretrained.files import ROOT
from recsight.storage import Format

FOLDER = ROOT / "negatives"
FORMAT = Format("negatives", 1)

STAGES = ("early", "trained")  # LightGCN after one epoch, and at its best epoch
SAMPLERS = ("uniform", "dns", "mixgcf", "ahns")
CANDIDATES = (1, 2, 4, 8, 16, 32, 64, 128)
PERCENTILES = (50, 90, 99)
KINDS = ("unseen", "training positive", "held-out positive")
UNSEEN, TRAINING, HELD_OUT = range(len(KINDS))
EXAMPLES = 8  # users, pairs or chains that a widget can show


@dataclass(frozen=True, eq=False)
class Picks:
    """A few users' catalogues, and what the samplers picked from them. All are sorted by score."""

    scores: Floats  # (users, items)
    kinds: Ints  # (users, items) places in KINDS
    positive_scores: Floats  # (users,) the median training item, which every pick is paired with
    picked: Floats  # (users, SAMPLERS, CANDIDATES, draws) scores
    held_out: Bools  # whether each pick is one of its user's validation or test items


@dataclass(frozen=True, eq=False)
class Pairs:
    """Random (user, training item) pairs."""

    users: Floats  # (pairs, 64)
    positives: Floats  # (pairs, 64)
    levels: Floats  # (pairs, PERCENTILES) of the user's scores on items outside their training set
    unseen: Floats  # (EXAMPLES, items, 2) some such items, in the plane of the pair's two vectors

    @property
    def scores(self) -> Floats:
        return (self.users * self.positives).sum(axis=1)

    def level(self, percentile: int = 99) -> Floats:
        """For each pair, the score that this share of the user's unseen items stay under."""
        if percentile not in PERCENTILES:
            raise ValueError(f"percentile must be one of {PERCENTILES}, not {percentile!r}")
        return self.levels[:, PERCENTILES.index(percentile)]


@dataclass(frozen=True, eq=False)
class Chains:
    """Reverse chains of GRU4Rec trained with ADAR, indexed by example and then by step."""

    states: Floats  # (EXAMPLES, steps + 1, 64)
    scores: Floats  # (EXAMPLES, steps + 1)
    band: Floats  # (EXAMPLES, steps + 1, 2) 10th and 90th percentile over many chains of that user
    positives: Floats  # (EXAMPLES, 64)
    positive_scores: Floats  # (EXAMPLES,)
    nearest_similarity: Floats  # (EXAMPLES, steps + 1, 5) cosines of the nearest real items
    nearest_scores: Floats
    nearest_kinds: Ints
    adaptive_steps: Ints  # (EXAMPLES,)
    random_steps: Ints  # (EXAMPLES,) one draw each
    fixed_steps: Ints  # (1,)
    mixed_steps: Ints  # the distinct ones, rising
    step_counts: Ints  # (epochs, steps + 1) how often t* was each step in training


def picks(stage: str = "trained") -> Picks:
    return Picks(**_arrays(f"picks-{_checked(stage)}"))


def pairs(stage: str = "trained") -> Pairs:
    return Pairs(**_arrays(f"pairs-{_checked(stage)}"))


def chains() -> Chains:
    return Chains(**_arrays("chains"))


def hardness() -> pd.DataFrame:
    """Per stage, sampler and number of candidates: one pick for every training pair of Beauty."""
    return pd.DataFrame(_measured()["hardness"])


def runs() -> pd.DataFrame:
    """A row per recorded run, with its test scores at the epoch that validation chose."""
    return pd.DataFrame(_measured()["runs"]).drop(columns=["config", "history"])


def gains() -> pd.DataFrame:
    """Test Recall@10 of one GRU4Rec variant minus that of another, paired by user."""
    return pd.DataFrame(_measured()["gains"])


def history(run: str) -> pd.DataFrame:
    """A row per epoch of the run with this name."""
    histories = {each["run"]: each["history"] for each in _measured()["runs"]}
    if run not in histories:
        raise ValueError(f"there is no run {run!r}: choose from {', '.join(histories)}")
    return pd.DataFrame(histories[run]).astype({"validation_recall": float})


def _checked(stage: str) -> str:
    if stage not in STAGES:
        raise ValueError(f"stage must be one of {STAGES}, not {stage!r}")
    return stage


def _measured() -> dict[str, Any]:
    return FORMAT.read_json(FOLDER / "measured.json")


def _arrays(name: str) -> dict[str, Any]:
    path = FOLDER / f"{name}.npz"
    with np.load(path) as file:
        arrays = dict(file)
    FORMAT.check(json.loads(arrays.pop("header").item()), path)
    return {key: a.astype(np.float32) if a.dtype.kind == "f" else a for key, a in arrays.items()}
