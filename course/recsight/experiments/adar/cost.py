"""How long runs will take, judged by the shipped ones."""

from collections.abc import Sequence

import pandas as pd

from recsight import data, pretrained
from recsight.experiments.runs import Run

BEAUTY_ROWS = 198_502


def cpu_seconds(runs: Sequence[Run]) -> float:
    shipped = pd.concat([pretrained.results("adar"), pretrained.trials("adar")])
    shipped = shipped[shipped["dataset"] == "beauty"]
    seconds = shipped["training cpu seconds"] + shipped["validation cpu seconds"]
    by_variant = seconds.groupby([shipped["backbone"], shipped["variant"]]).mean()
    by_backbone = seconds.groupby(shipped["backbone"]).mean()

    rows = {name: _rows(name) for name in {run.labels["dataset"] for run in runs}}
    total = 0.0
    for run in runs:
        if any(run.labels.items() <= trial.labels.items() for trial in run.after):
            continue  # it only scores the winning trial's model
        backbone, variant = run.labels["backbone"], run.labels["variant"]
        on_beauty = by_variant.get((backbone, variant), by_backbone[backbone])
        total += on_beauty * rows[run.labels["dataset"]] / BEAUTY_ROWS
    return total


def _rows(dataset: str) -> int:
    return sum(map(len, data.load(dataset).sequences))
