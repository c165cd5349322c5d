"""Our measured results, and the papers' published figures, kept apart."""

from pathlib import Path

import pandas as pd

from recsight.experiments.runs import read_results
from recsight.pretrained.files import RESULTS, ROOT, model_folder


def results(experiment: str) -> pd.DataFrame:
    """What `recsight reproduce EXPERIMENT` measured for this release."""
    return read_results(_folder(experiment))


def trials(experiment: str) -> pd.DataFrame:
    """The runs from which its settings were chosen. They were scored on validation users alone."""
    return read_results(_folder(experiment) / "trials")


def _folder(experiment: str) -> Path:
    known = sorted(folder.name for folder in RESULTS.iterdir())
    if experiment not in known:
        raise ValueError(f"results ship for {', '.join(known)}, not for {experiment!r}")
    return RESULTS / experiment


def published(paper: str) -> pd.DataFrame:
    """The figures that we know from a paper. Those that we don't know are left out."""
    tables = {path.stem: path for path in (ROOT / "published").glob("*.csv")}
    if paper not in tables:
        raise ValueError(f"figures ship for {', '.join(sorted(tables))}, not for {paper!r}")
    return pd.read_csv(tables[paper], comment="#", encoding="utf-8")


def true_item_losses(dataset: str = "beauty", tokenizer: str = "rq-kmeans") -> pd.DataFrame:
    """Per schedule, counts over all test users: where the item that came next was pruned.

    `hits` and `exact_hits` count the users for whom it is in the beam's and in the exact top 10.
    """
    model_folder(dataset, tokenizer)  # refuses an unknown model
    rows = results("beam").query("dataset == @dataset and tokenizer == @tokenizer")
    rows = rows[rows["study"] == "decoding"]
    counts = rows.assign(count=(rows["value"] * rows["users"]).round())
    table = counts.pivot_table("count", "schedule", "measure", sort=False)
    steps = table.filter(like="true item lost").dropna().astype(int)
    steps.columns = pd.Index([f"step {name.split()[-1]}" for name in steps.columns])
    hits = table["recall@10"].astype(int)
    return steps.assign(hits=hits, exact_hits=hits["Exact"], users=int(rows["users"].max()))
