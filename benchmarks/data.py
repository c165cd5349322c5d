"""Time reading a million rows, and what follows it. Run: python benchmarks/data.py"""

import json
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from tabulate import tabulate

from recsight import data, metrics
from recsight.provenance import environment

ROWS = 1_000_000
READ_TARGET = 5.0  # seconds


def logs(folder: Path) -> Iterator[Path]:
    """One random click log, saved in each format."""
    rng = np.random.default_rng(0)
    log = pd.DataFrame(
        {
            "user_id": rng.integers(100_000, size=ROWS).astype(str),
            "item_id": rng.integers(20_000, size=ROWS).astype(str),
            "timestamp": rng.integers(1_600_000_000, 1_700_000_000, ROWS),
        }
    )
    dated = log.assign(timestamp=pd.to_datetime(log["timestamp"], unit="s"))
    titled = log.assign(title="Crème brûlée, size " + log["item_id"])
    histories = log.groupby("user_id")["item_id"].agg(" ".join)
    writers: dict[str, Callable[[Path], object]] = {
        "epoch.csv": partial(log.to_csv, index=False),
        "epoch.csv.gz": partial(log.to_csv, index=False),
        "iso-dates.csv": partial(dated.to_csv, index=False),
        "day-first.csv": partial(dated.to_csv, index=False, date_format="%d/%m/%Y %H:%M:%S"),
        "with-titles.csv": partial(titled.to_csv, index=False),
        "log.parquet": log.to_parquet,
        "log.jsonl": partial(log.to_json, orient="records", lines=True),
        "sequences.txt": lambda path: path.write_text(
            "\n".join(histories.index + " " + histories), encoding="utf-8"
        ),
    }
    for name, write in writers.items():
        write(folder / name)
        yield folder / name


def seconds(task: Callable[[], object]) -> tuple[float, float]:
    wall, processor = time.perf_counter(), time.process_time()
    task()
    return time.perf_counter() - wall, time.process_time() - processor


def main() -> None:
    table = []
    with tempfile.TemporaryDirectory() as scratch:
        for path in logs(Path(scratch)):
            wall, processor = seconds(partial(data.read, path))
            table.append(
                (f"read {path.name}", wall, processor, "met" if wall < READ_TARGET else "MISSED")
            )
        dataset = data.read(Path(scratch) / "log.parquet")
    split = data.random_split(dataset)
    ranked = np.random.default_rng(0).integers(20_000, size=(len(split.test), 20))
    tasks: dict[str, Callable[[], object]] = {
        "leave_one_out": partial(data.leave_one_out, dataset),
        "random_split": partial(data.random_split, dataset),
        "ndcg@20": partial(metrics.ndcg, ranked, split.test, 20),
        **{f"load {name}": partial(data.load, name) for name in data.names()},
    }
    table += [(name, *seconds(task), "") for name, task in tasks.items()]
    headers = ["task", "wall s", "CPU s", f"under {READ_TARGET:g} s"]
    print(tabulate(table, headers, "github", floatfmt=".2f"))
    print(json.dumps(environment()))


if __name__ == "__main__":
    main()
