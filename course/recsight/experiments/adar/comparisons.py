"""One variant against another, with both kinds of luck: the users' and the seeds'."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from recsight.experiments.adar.user_scores import unpack
from recsight.experiments.verdicts import Figure, NotMeasured
from recsight.metrics import mean_interval


@dataclass(frozen=True)
class Comparison:
    """Test Recall@10 of two variants, on the seeds that both have."""

    runs: pd.DataFrame  # a row per seed
    rivals: pd.DataFrame
    gain: Figure  # each user's gain is averaged over seeds; the 95% interval is over users

    @property
    def gain_by_seed(self) -> pd.Series:
        return self.runs["recall@10"] - self.rivals["recall@10"]

    @property
    def relative_gain(self) -> float:
        return self.gain.value / self.rivals["recall@10"].mean()

    @property
    def wins(self) -> bool:
        return bool(self.gain.low > 0 and (self.gain_by_seed > 0).all())

    def ratio(self, column: str) -> float:
        return float(self.runs[column].sum() / self.rivals[column].sum())


def compare(
    results: pd.DataFrame, backbone: str, variant: str, rival: str = "none", dataset: str = "beauty"
) -> Comparison:
    runs, rivals = (
        runs_of(results, backbone, name, dataset).set_index("seed") for name in (variant, rival)
    )
    runs, rivals = runs.align(rivals, join="inner", axis=0)
    if runs.empty:
        raise NotMeasured(f"{variant} and {rival} with one seed, for {backbone} on {dataset}")
    ours, theirs = (
        np.mean([unpack(text) for text in side["user recall@10"]], axis=0)
        for side in (runs, rivals)
    )
    return Comparison(runs, rivals, Figure(*mean_interval(ours - theirs), len(ours)))


def compare_patient(results: pd.DataFrame) -> Comparison:
    """GRU4Rec with ADAR against its base, when both wait longer before they stop."""
    return compare(results, "gru4rec", "adaptive-patient", rival="none-patient")


def runs_of(
    results: pd.DataFrame, backbone: str, variant: str, dataset: str = "beauty"
) -> pd.DataFrame:
    keys = results.reindex(columns=["dataset", "backbone", "variant"])
    runs = results[(keys == [dataset, backbone, variant]).all(axis=1)]
    if runs.empty:
        raise NotMeasured(f"{variant} for {backbone} on {dataset}")
    return runs


def share_of_gain(results: pd.DataFrame, backbone: str, variant: str) -> float:
    """The variant's gain as a share of ADAR's on the same seeds, or NaN if ADAR doesn't win."""
    seeds = runs_of(results, backbone, variant)["seed"]
    adar = compare(results[results["seed"].isin(seeds)], backbone, "adaptive")
    own = compare(results[results["seed"].isin(adar.runs.index)], backbone, variant)
    wins = adar.wins and compare(results, backbone, "adaptive").wins  # other seeds may deny it
    return own.gain.value / adar.gain.value if wins else np.nan


def lambda_curve(
    results: pd.DataFrame, trials: pd.DataFrame, backbone: str, variant: str = "adaptive"
) -> pd.Series:
    """Validation Recall@10 by lambda, with the trials' seed. Lambda 0 is the base run."""
    tried = runs_of(trials, backbone, variant)
    base = runs_of(results[results["seed"].isin(tried["seed"])], backbone, "none")
    return pd.concat([base, tried]).set_index("strength")["validation recall@10"].sort_index()


def validation_curve(results: pd.DataFrame, backbone: str, variant: str) -> pd.Series:
    """Validation Recall@10 by epoch, from the results of one seed."""
    return pd.Series(dict(runs_of(results, backbone, variant)["validation curve"].item()))
