"""The measured figures, laid out for reading.

Brackets hold 95% intervals over users, or for batched times, over batches.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress

import pandas as pd

from recsight.experiments.beam.claims import CLAIMS
from recsight.experiments.beam.figures import find, label
from recsight.experiments.beam.schedules import CONTROL, EXACT, SCHEDULES, TUNED
from recsight.experiments.verdicts import NotMeasured
from recsight.pretrained.files import EARLY, SETTINGS

# A column is (schedule, measure, format). A format in brackets adds the interval.
Columns = Mapping[str, tuple[str, str, str]]
STEPS = (1, 2, 3, 4)


def _timing(how: str) -> Columns:
    names = ("Beam-50", "Front-151", CONTROL, EXACT)
    saved = f"time saved against {CONTROL}, {how}"
    return {
        **{f"{name}, ms a user": (name, f"total ms, {how}", ".2f") for name in names},
        f"Front-151 saves against {CONTROL}": ("Front-151", saved, "[.1%]"),
        "Exact saves against Beam-50": (EXACT, f"time saved against Beam-50, {how}", "[.1%]"),
    }


def _profile(hows: Iterable[str]) -> Columns:
    return {
        f"{part} ms, {how}": ("Front-151", f"{part} ms, {how}", ".3f")
        for how in hows
        for part in ("encoder", "decoder", "search")
    }


LAYOUTS: dict[str, Columns] = {
    "accuracy": {
        "Recall@10, Beam-50": ("Beam-50", "recall@10", "[.4f]"),
        "NDCG@10, Beam-50": ("Beam-50", "ndcg@10", ".4f"),
        "Recall@10, Front-151": ("Front-151", "recall@10", ".4f"),
        "Recall@10, exact": (EXACT, "recall@10", ".4f"),
    },
    "search-recall": {name: (name, "search recall@10", ".4f") for name in SCHEDULES},
    "first-prune": {
        f"{name}, step {step}": (name, f"top-10 items lost at step {step}", ",.0f")
        for name in ("Beam-50", "Front-151")
        for step in STEPS[:-1]
    },
    "tuned": {
        **{name: (name, "search recall@10", ".4f") for name in ("Beam-50", "Front-151", TUNED)},
        "tuned minus Beam-50": (TUNED, "search recall@10 minus Beam-50", "[+.4f]"),
        "tuned minus Front-151": (TUNED, "search recall@10 minus Front-151", "[+.4f]"),
    },
    "prefixes": {
        f"step {step}, {name}": (EXACT, f"{of}prefixes above the tenth item at step {step}", style)
        for step in STEPS[:-1]
        for name, of, style in (("mean", "", ".1f"), ("99%", "99th percentile of ", ".0f"))
    },
    "exact": {
        "mean prefixes": (EXACT, "prefixes expanded", "[.1f]"),
        "99th percentile": (EXACT, "99th percentile of prefixes expanded", ".0f"),
        "worst user": (EXACT, "most prefixes expanded", ".0f"),
    },
    "time-one-per-call": _timing("one per call"),
    "time-in-batches": _timing("in batches"),
    "time-profile": _profile(["one per call", "in batches"]),
    "long-outputs": {
        f"K = {k}": ("Width-100", f"search recall@{k}", "[.3f]") for k in (10, 20, 50, 100)
    },
}


def tables(results: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The verdicts, then a table per layout with a row per setting that has been measured."""
    built = {name: _table(results, columns) for name, columns in LAYOUTS.items()}
    if not built["tuned"].empty:
        tuned = results[results["schedule"] == TUNED].groupby(["dataset", "tokenizer"])["widths"]
        widths = {label(setting): values.iloc[0] for setting, values in tuned}  # type: ignore[arg-type]
        built["tuned"].insert(0, "tuned on validation", pd.Series(widths))
    measured = {name: table for name, table in built.items() if not table.empty}
    return {"claims": CLAIMS.table(results), **measured}


def _table(results: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    rows = {}
    for setting in (*SETTINGS, EARLY):
        with suppress(NotMeasured):
            cells = {}
            for heading, (schedule, measure, style) in columns.items():
                figure = find(results, setting, schedule, measure)
                shown = figure if style.startswith("[") else figure.value
                cells[heading] = format(shown, style.strip("[]"))
            rows[label(setting)] = cells
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("setting")
