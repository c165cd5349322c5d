"""What the tuner can show: the shipped settings, or a recording of the reader's own."""

from dataclasses import dataclass
from typing import Any

from recsight import pretrained
from recsight.pretrained import frontiers
from recsight.pretrained.frontiers import Curves
from recsight.search import Recording
from recsight.search.checks import at_least_one
from recsight_widgets.base import pack
from recsight_widgets.schedule_tuner.curves import budget_worth_showing, measure_curves

Setting = tuple[str, str]

MOST_NODES = 30_000_000
TOKENIZER_NAMES = {
    "rq-kmeans": "RQ-KMeans",
    "rq-vae": "RQ-VAE",
    "rq-kmeans-early": "RQ-KMeans, early",
}


@dataclass(frozen=True)
class Model:
    """One recording with its curves for each K, and the words that say where they come from."""

    recording: Recording
    curves: dict[int, Curves]
    name: str
    users: str
    tuned_on: str

    def packed(self) -> dict[str, Any]:
        return pack(
            {
                "name": self.name,
                "users": self.users,
                "tunedOn": self.tuned_on,
                "counts": self.recording.counts,
                "parents": self.recording.parents[1:],  # the first step's are all the root
                "curves": {str(k): curves for k, curves in self.curves.items()},
            }
        )


def shipped_model(dataset: str, tokenizer: str) -> Model:
    recording = pretrained.recording(dataset, tokenizer)
    return Model(
        recording,
        frontiers.load(dataset, tokenizer),
        name=f"{dataset.title()} {TOKENIZER_NAMES[tokenizer]}",
        users=f"{len(recording):,} test users",
        tuned_on="validation users",
    )


def own_model(
    recording: Recording, tune_on: Recording | None, k: int | None, max_budget: int | None
) -> Model:
    """Its curves are for `k`, and for the shipped values of K that are smaller."""
    _check(recording, "recording")
    k = recording.k if k is None else at_least_one(k, "k")
    if tune_on is None:
        tune_on, tuned_on = recording, "these same users"
    else:
        _check(tune_on, "tune_on")
        for name in ("depth", "softmax", "seen_excluded"):
            if getattr(tune_on, name) != getattr(recording, name):
                raise ValueError(f"tune_on and recording differ in {name}: {tune_on}, {recording}")
        tuned_on = "a separate recording"
    for each in (recording, tune_on):
        each[:1].replay((1,) * each.depth, k)  # refuses a k that was not recorded
    if max_budget is None:
        max_budget = budget_worth_showing(tune_on, k)
    ks = [*(shorter for shorter in frontiers.KS if shorter < k), k]
    return Model(
        recording,
        {length: measure_curves(recording, tune_on, length, max_budget) for length in ks},
        name="Your recording",
        users=f"{len(recording):,} user{'s' * (len(recording) != 1)}",
        tuned_on=tuned_on,
    )


def _check(recording: Recording, name: str) -> None:
    if not isinstance(recording, Recording):
        raise ValueError(
            f"{name} must be a Recording, from recsight.search.record or Recording.load, "
            f"not a {type(recording).__name__}"
        )
    if not recording.counts[-1].any():
        raise ValueError(f"{name} holds no items")
    if (nodes := sum(map(len, recording.parents))) > MOST_NODES:
        raise ValueError(
            f"{name} has {nodes:,} prefixes and the tuner takes {MOST_NODES:,}: "
            f"choose fewer users, as in {name}[::{nodes // MOST_NODES + 1}]"
        )
