"""The measured figures, laid out for reading. Recall is in per cent, and gains are in points.

"±" is a standard deviation over seeds. Brackets hold a paired 95% interval over users.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import product

import pandas as pd

from recsight import pretrained
from recsight.experiments.adar import design
from recsight.experiments.adar.claims import CLAIMS
from recsight.experiments.adar.comparisons import (
    Comparison,
    compare,
    compare_patient,
    lambda_curve,
    runs_of,
    share_of_gain,
)
from recsight.experiments.adar.design import BACKBONES, DATASETS, NAMES
from recsight.experiments.verdicts import NotMeasured

Cells = dict[str, object]
METRICS = ("recall@10", "recall@20", "ndcg@10", "ndcg@20")


def tables(results: pd.DataFrame, trials: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The verdicts, then each table that has a measured row."""
    adar, dr4sr = pretrained.published("adar"), pretrained.published("dr4sr").assign(variant="none")
    rules = ("adaptive", *design.OTHER_RULES)
    by_dataset = partial(_table, results, dataset=DATASETS, backbone=BACKBONES)
    built = {
        "main": by_dataset(partial(_main, adar)),
        "bases": by_dataset(partial(_base, adar, dr4sr)),
        "rules": _table(
            results, partial(_rule, adar), backbone=design.STUDIED_BY_THE_PAPER, variant=rules
        ),
        "lambda": _table(results, partial(_lambdas, trials), backbone=BACKBONES),
        "controls": _table(
            results, _control, backbone=design.CONTROLLED, variant=("adaptive", *design.CONTROLS)
        ),
        "patience": _table(results, _patience, backbone=["gru4rec"], patience=["usual", "long"]),
        "cost": by_dataset(_cost),
        "all-metrics": by_dataset(_all_metrics, variant=design.VARIANTS),
    }
    measured = {name: table for name, table in built.items() if not table.empty}
    return {"claims": CLAIMS.table(results, trials), **measured}


def _table(
    results: pd.DataFrame, cells: Callable[..., Cells], **labels: Iterable[str]
) -> pd.DataFrame:
    """A row for each combination of the labels that has been measured."""
    rows = []
    for values in product(*labels.values()):
        case = dict(zip(labels, values, strict=True))
        with suppress(NotMeasured):
            rows.append(case | {"backbone": NAMES[case["backbone"]]} | cells(results, **case))
    return pd.DataFrame(rows).fillna("").set_index(list(labels)) if rows else pd.DataFrame()


def _main(paper: pd.DataFrame, results: pd.DataFrame, dataset: str, backbone: str) -> Cells:
    adar = compare(results, backbone, "adaptive", dataset=dataset)
    before, after = (_recall(runs_of(paper, backbone, v, dataset)) for v in ("none", "adaptive"))
    return {
        "published": f"{before} → {after}",
        "base": _recall(adar.rivals),
        "with ADAR": _recall(adar.runs),
        **_gain(adar),
        "lambda": f"{adar.runs['strength'].iloc[0]:g}",
    }


def _base(
    paper: pd.DataFrame, dr4sr: pd.DataFrame, results: pd.DataFrame, dataset: str, backbone: str
) -> Cells:
    source, figures = ("DR4SR", dr4sr) if backbone in design.SEQUENTIAL else ("ADAR", paper)
    ours, theirs = (runs_of(side, backbone, "none", dataset) for side in (results, figures))
    return {
        "ours": _recall(ours),
        "published": _recall(theirs),
        "source": source,
        "share": f"{ours['recall@10'].mean() / theirs['recall@10'].mean():.1%}",
    }


def _rule(paper: pd.DataFrame, results: pd.DataFrame, backbone: str, variant: str) -> Cells:
    rule, share = compare(results, backbone, variant), share_of_gain(results, backbone, variant)
    return {
        "published": _recall(runs_of(paper, backbone, variant)),
        "ours": _recall(rule.runs),
        **_gain(rule),
        "share of adaptive's gain": "" if pd.isna(share) else f"{share:.0%}",
    }


def _lambdas(trials: pd.DataFrame, results: pd.DataFrame, backbone: str) -> Cells:
    curve = lambda_curve(results, trials, backbone)
    return {f"validation, lambda {value:g}": f"{100 * curve[value]:.2f}" for value in curve.index}


def _control(results: pd.DataFrame, backbone: str, variant: str) -> Cells:
    control = compare(results, backbone, variant)
    name, column = ("L2", "l2") if variant == "regularised" else ("lambda", "strength")
    lead = compare(results, backbone, "adaptive", variant).gain.points
    return {
        "chosen": f"{name} {control.runs[column].iloc[0]:g}",
        "ours": _recall(control.runs),
        **_gain(control),
        "ADAR's lead [users]": "" if variant == "adaptive" else lead,
        "time against base": f"{control.ratio('training cpu seconds'):.1f}×",
    }


def _patience(results: pd.DataFrame, backbone: str, patience: str) -> Cells:
    usual = patience == "usual"
    adar = compare(results, backbone, "adaptive") if usual else compare_patient(results)
    return {
        "base": _recall(adar.rivals),
        "with ADAR": _recall(adar.runs),
        **_gain(adar),
        "base's best epochs": ", ".join(map(str, adar.rivals["best epoch"])),
        "ADAR's best epochs": ", ".join(map(str, adar.runs["best epoch"])),
    }


def _cost(results: pd.DataFrame, dataset: str, backbone: str) -> Cells:
    adar = compare(results, backbone, "adaptive", dataset=dataset)
    return {
        "base epochs": f"{adar.rivals['epochs'].mean():.0f}",
        "ADAR epochs": f"{adar.runs['epochs'].mean():.0f}",
        "base CPU seconds": f"{adar.rivals['training cpu seconds'].mean():.0f}",
        "ADAR CPU seconds": f"{adar.runs['training cpu seconds'].mean():.0f}",
        "extra per epoch": f"{adar.ratio('training cpu seconds') / adar.ratio('epochs') - 1:+.0%}",
    }


def _all_metrics(results: pd.DataFrame, dataset: str, backbone: str, variant: str) -> Cells:
    runs = runs_of(results, backbone, variant, dataset)
    return {
        **{metric: _recall(runs, metric) for metric in METRICS},
        "seeds": len(runs),
        "training CPU seconds": f"{runs['training cpu seconds'].mean():.0f}",
    }


def _recall(runs: pd.DataFrame, metric: str = "recall@10") -> str:
    values = 100 * runs[metric]
    return f"{values.mean():.2f}" + (f" ± {values.std():.2f}" if len(values) > 1 else "")


def _gain(comparison: Comparison) -> Cells:
    return {
        "gain [users]": comparison.gain.points,
        "gain by seed": ", ".join(f"{100 * gain:+.2f}" for gain in comparison.gain_by_seed),
    }
