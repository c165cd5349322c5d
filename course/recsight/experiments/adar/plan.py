"""The runs behind a cell: trials on validation users, then the chosen value on test users."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from recsight import bpr, data
from recsight.experiments.adar import design
from recsight.experiments.adar.design import Cell, Tuning
from recsight.experiments.adar.measuring import measure
from recsight.experiments.runs import Row, Run

_load = cache(data.load)


def plan(cells: Iterable[Cell], out: Path) -> list[Run]:
    """Each cell's run, after the trials that it needs. Trained models go to OUT/models."""
    runs: dict[str, Run] = {}
    for cell in cells:
        run = _test_run(cell, out)
        runs |= {each.name: each for each in (*run.after, run)}
    return list(runs.values())


def _test_run(cell: Cell, out: Path) -> Run:
    config, tuning = _config(cell), design.tuning(cell.backbone, cell.variant)
    configuration, trials = _configuration(cell.dataset, config), []
    if tuning:
        configuration[tuning.setting] = {"best on validation of": tuning.values}
        trials = [_trial(cell.backbone, tuning, value, out) for value in tuning.values]
    score = partial(_score_the_best, cell.dataset, config, trials, out)
    return Run(cell._asdict(), configuration, score, after=trials)


def _trial(backbone: str, tuning: Tuning, value: float, out: Path) -> Run:
    cell = Cell("beauty", backbone, tuning.variant, design.SEEDS[0])
    config = _config(cell, **{tuning.setting: value})
    return Run(
        cell._asdict() | {"setting": tuning.setting, "value": value},
        _configuration(cell.dataset, config),
        partial(measure, cell.dataset, config, out / "models", test=False),
        subfolder="trials",
    )


def _score_the_best(
    dataset: str, config: bpr.Config, trials: Sequence[Run], out: Path
) -> list[Row]:
    if trials:
        best = max(trials, key=lambda run: run.rows(out / "results")[0]["validation recall@10"])
        config = replace(config, **{best.labels["setting"]: best.labels["value"]})
    return measure(dataset, config, out / "models", test=True)


def _config(cell: Cell, **more: float) -> bpr.Config:
    changes = design.changes(cell.backbone, cell.variant) | more
    return bpr.preset(cell.backbone, cell.dataset, seed=cell.seed, **changes)


def _configuration(dataset: str, config: bpr.Config) -> Row:
    return config.settings() | {"histories": _load(dataset).sequence_hash}
